"""Comparing two games that should be the same."""

from collections.abc import Mapping

from gridkit._engine.internal import frame_of
from gridkit.testing._trials.trial import AnyGame, BrokenLawError, Trial, random_moves
from gridkit.testing._trials.whole_states import spelt, state_fields, unequal_fields


def standing(game: AnyGame) -> dict[str, object]:
    """All that a player can tell of a position."""
    return {
        "board": game.board.snapshot(),
        "player": game.player,
        "outcome": game.outcome,
        "score": game.score,
        "status": dict(game.status),
        "legal moves": game.legal_moves(),
    }


def difference(found: Mapping[str, object], expected: Mapping[str, object]) -> str | None:
    """Say what differs first between two standings."""
    for name, value in expected.items():
        if found.get(name) != value:
            if name == "board":
                return f"the board\n{found[name]}\nnot\n{value}"
            is_short = name != "legal moves" and len(f"{found.get(name)}{value}") < 200
            return f"the {name}: {found.get(name)}, not {value}" if is_short else f"the {name}"
    return None


def require_same(game: AnyGame, expected: Mapping[str, object], when: str) -> None:
    if what := difference(standing(game), expected):
        raise BrokenLawError(f"{when}, there is a difference in {what}")


def require_same_whole(game: AnyGame, expected: AnyGame, when: str) -> None:
    """Compare what players cannot see too: the state, and the draws to come."""
    require_same(game, standing(expected), when)
    if names := unequal_fields(game, expected):
        values = f": {state_fields(game).get(names[0])}, not {state_fields(expected).get(names[0])}"
        shown = values if len(values) < 200 else ""
        raise BrokenLawError(f"{when}, there is a difference in {spelt(names[:1])}{shown}")
    if frame_of(game).drawn != frame_of(expected).drawn:
        raise BrokenLawError(f"{when}, there is a difference in the random numbers drawn")


def require_same_future(trial: Trial, one: AnyGame, other: AnyGame, when: str) -> None:
    """Play both on with the same moves: hidden state that differs shows sooner or later."""
    require_same_whole(other, one, when)
    for move in trial.within(random_moves(one, trial.random(), 4)):
        one.play(move)
        other.play(move)
        require_same(other, standing(one), f"{when} and playing on to {move}")
