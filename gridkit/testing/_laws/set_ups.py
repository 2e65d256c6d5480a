"""Laws about positions that are set up again: from a board, or from their text.

The new game must play as the original does, once it is lent the fields of the state that depend on
history. A game names those in `from_history`. For one that does not, the kit takes them to be the
fields that setting up leaves as in a new game, unless random games show that they follow the board.
Where it cannot tell which a field is, it warns.
"""

import warnings
from typing import Any

from gridkit._arrays.parts import Groups, Seen
from gridkit._arrays.state import State
from gridkit._engine.internal import altered, frame_of, sealed_moves, stored_status
from gridkit._rules.positions import PositionRules
from gridkit._saving.positions import dumps_position, loads_position
from gridkit._saving.saves import dumps, loads
from gridkit._values.errors import GridkitError
from gridkit.testing._trials.comparing import difference, require_same, standing
from gridkit.testing._trials.field_survey import is_numeric, source_of
from gridkit.testing._trials.indistinguishable_games import after, drew
from gridkit.testing._trials.reordering import lacks_load, set_up_again
from gridkit.testing._trials.trial import AnyGame, BrokenLawError, Trial, random_moves, written
from gridkit.testing._trials.whole_states import (
    array_state,
    differing_fields,
    spelt,
    state_fields,
    with_fields_of,
)


def own_boards_start(trial: Trial) -> None:
    """A board that is set up again is refused, or plays on as before apart from its history."""
    game = trial.game
    if game.is_over or sealed_moves(game.turn):
        return
    if lacks_load(game):  # The engine may refuse the board. This is what it would start with.
        first = trial.subject.create(game.seed)
        _require_same_play(trial, with_fields_of(game, first, differing_fields(game, first)))
    elif (twin := set_up_again(game, game.seed)) is not None:
        _require_same_play(trial, twin)


def positions_round_trip(trial: Trial) -> None:
    """A position's text is refused, or starts a game that plays on as before and can be saved."""
    game, registry = trial.game, trial.subject.registry
    if sealed_moves(game.turn) or trial.is_start or trial.is_large_variant:
        return
    try:
        with warnings.catch_warnings(action="ignore"):
            text = dumps_position(game)
    except GridkitError as error:
        if isinstance(game.rules, PositionRules):
            raise BrokenLawError(error) from error
        return
    try:
        with warnings.catch_warnings(action="ignore"):
            twin = loads_position(text, registry=registry)
            for move in random_moves(played := twin.copy(), trial.random(), 2):
                played.play(move)
            loaded = loads(dumps(played), registry=registry)
    except GridkitError as error:
        raise BrokenLawError(f"a game that starts from {text!r} fails: {error}") from error
    require_same(loaded, standing(played), f"in a save of a game that starts from {text!r}")
    if isinstance(game.rules, PositionRules) and not game.is_over:
        _require_same_play(trial, twin, "read from its text")


def _require_same_play(trial: Trial, twin: AnyGame, how: str = "set up again") -> None:
    game = trial.game
    differing, declared = differing_fields(game, twin), _declared(game)
    state = array_state(game)
    lent = [name for name in differing if name in (declared or ()) or _is_seen(state, name)]
    if (what := _parting(trial, twin, lent, differing)) is None:
        return
    if declared is None:
        lent += [name for name in differing if name not in lent and _is_history(trial, twin, name)]
        if (what := _parting(trial, twin, lent, differing)) is None:
            return
    message = f"when this position is {how}, {what}"
    if suspects := [name for name in differing if name not in lent]:
        played, anew = state_fields(game), state_fields(twin)
        shown = [f"{spelt([n])} is {anew.get(n)!r}, and was {played.get(n)!r}" for n in suspects]
        message += "".join(f"\nIn the new game, {text}." for text in shown if len(text) < 150)
        hook = "start_from" if state is None else "load()"
        message += (
            f"\nEither {spelt(suspects)} goes stale in play, or {hook} must work it out. If it"
            " depends on earlier moves, name it in `from_history`."
        )
        if declared is None and not any(_follows_the_board(trial, name) for name in suspects):
            trial.advice.add(
                f"a position that is {how} may have another {spelt(suspects)}, and play otherwise;"
                f" work that out in {hook}, or name it in `from_history`"
            )
            return
    raise BrokenLawError(message)


def _declared(game: AnyGame) -> list[str] | None:
    for owner in (array_state(game), game.rules):
        names = getattr(type(owner), "from_history", None)
        if isinstance(names, str | tuple | list):
            fields = list(state_fields(game))
            names = [names] if isinstance(names, str) else list(map(str, names))
            return [*fields, "state"] if "state" in names else names
    return None


def _is_seen(state: State | None, name: str) -> bool:
    return isinstance(getattr(state, name, None), Seen)


def _parting(trial: Trial, twin: AnyGame, lent: list[str], differing: list[str]) -> str | None:
    """Play both games on, and say where they first differ."""
    one = trial.game.copy()
    other = altered(with_fields_of(twin, one, lent), drawn=frame_of(one).drawn)
    is_doubtful, played = len(lent) < len(differing), list[Any]()
    try:
        if what := _difference(one, other):
            return f"there is a difference in {what}"
        for move in trial.moves(4) if is_doubtful else ():
            played = [move]
            if not drew(ahead := after(one, move)) and (
                what := _difference(ahead, after(other, move))
            ):
                return f"{move} makes a difference in {what}"
        played = []
        for move in trial.long_game(one) if is_doubtful else random_moves(one, trial.random(), 2):
            played.append(move)
            one.play(move)
            other.play(move)
            if drew(one):  # Equal sets may list their members in other orders, for chance to pick.
                break
            if what := _difference(one, other):
                return f"after {written(played)} there is a difference in {what}"
    except GridkitError as error:
        return f"{written(played)} fails: {error}"
    return None


def _difference(one: AnyGame, other: AnyGame) -> str | None:
    """A set-up has its own score and first status, so only what moves make of them is compared."""
    facts = []
    for game in (other, one):
        frame, outcome = frame_of(game), game.outcome
        before = frame.previous.diff if other.can_undo and frame.previous else None
        is_new = before is not None and stored_status(before) is not stored_status(frame.diff)
        facts.append({
            "board": game.board.snapshot(),
            "winner": outcome and (outcome.winner, outcome.is_draw, outcome.ranks),
            "player": game.player,
            "legal moves": set(game.legal_moves()),
            "points": before and (game.score or 0) - (before.score or 0),
            "status": dict(game.status) if is_new and not game.score else None,
        })  # fmt: skip
    if one.score is not None:  # The score so far may decide the result, or be in the status.
        for each in facts:
            each["status"], each["winner"] = None, each["winner"] is not None
    return difference(*facts)


def _is_history(trial: Trial, twin: AnyGame, name: str) -> bool:
    """Whether to excuse a field in a game that has no `from_history`."""
    game, subject = trial.game, trial.subject
    if lacks_load(game):
        return source_of(subject, name) == "history"
    value = state_fields(twin).get(name)
    if value == state_fields(subject.create(game.seed)).get(name):
        return source_of(subject, name) != "board"
    others = (set_up_again(game, seed) for seed in range(8))  # A die may be rolled anew.
    return any(other and state_fields(other).get(name) != value for other in others)


def _follows_the_board(trial: Trial, name: str) -> bool:
    """Whether a field that was not excused is surely wrong, and not history that went unnamed."""
    if not lacks_load(trial.game):  # A right to castle, say, can only be guessed from the board.
        return is_numeric(state_fields(trial.game).get(name))
    state: Any = array_state(trial.game)
    is_derived = name in state.caches or isinstance(getattr(state, name, None), Groups)
    return is_derived or source_of(trial.subject, name) == "board"
