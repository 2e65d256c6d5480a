"""Laws about positions that are set up again: from a board, or from their text.

The new game must play as the original does, once it is lent the fields of the state that depend on
history. A game names those in `from_history`. For one that does not, the kit takes them to be the
fields that setting up leaves as in a new game, unless random games show that they follow the board.
"""

import contextlib
import itertools
import warnings
from collections import Counter
from typing import Any, Literal

from gridkit._arrays.machine import machine_for
from gridkit._arrays.nodes import Node
from gridkit._arrays.parts import Seen
from gridkit._arrays.state import State
from gridkit._engine.game import Game
from gridkit._engine.internal import altered, frame_of, sealed_moves, stored_status
from gridkit._rules.positions import PositionRules
from gridkit._saving.positions import dumps_position, loads_position
from gridkit._saving.saves import dumps, loads
from gridkit._values.errors import GridkitError, OptionsError, PluginError
from gridkit._values.random import Random
from gridkit.testing._laws.transpositions import reorderings
from gridkit.testing._trials.comparing import difference, require_same, standing
from gridkit.testing._trials.indistinguishable_games import after, drew
from gridkit.testing._trials.trial import AnyGame, BrokenLawError, Trial, random_moves, written
from gridkit.testing._trials.whole_states import (
    array_state,
    differing_fields,
    spelt,
    state_fields,
    with_fields_of,
)

Nature = Literal["count", "history", "unknown"]

_LONGEST_FUTURE = 300
_SURVEYED_GAMES, _SURVEYED_MOVES = 10, 150


def own_boards_start(trial: Trial) -> None:
    """A board that is set up again is refused, or plays on as before apart from its history."""
    game = trial.game
    if game.is_over or sealed_moves(game.turn):
        return
    if _lacks_load(game):  # The engine may refuse the board. This is what it would start with.
        first = trial.subject.create(game.seed)
        _require_same_play(trial, with_fields_of(game, first, differing_fields(game, first)))
    elif (twin := _set_up(game, game.seed)) is not None:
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


def _lacks_load(game: AnyGame) -> bool:
    state = array_state(game)
    return state is not None and type(state).load is State.load


def _set_up(game: AnyGame, seed: int) -> AnyGame | None:
    """A game on the same board; `None` if the rules refuse it."""
    try:
        twin = Game(game.rules, seed=seed, board=game.board.snapshot(), player=game.player)
    except (OptionsError, PluginError) as error:
        if isinstance(error.__cause__, ValueError | NotImplementedError | None):
            return None
        raise BrokenLawError(f"start_from fails on this board: {error}") from error.__cause__
    except GridkitError:
        return None
    if type(twin.turn.state) is Node and not twin.is_over:  # Its `load` may have another mover.
        rules: Any = twin.rules
        twin = altered(twin, state=machine_for(rules).node_for(twin.turn))
    return twin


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
        # A right to castle, say, can only be guessed from the board, and the guess is no mistake.
        if declared is None and not _lacks_load(game) and not any(
            _is_number(played.get(name)) for name in suspects
        ):  # fmt: skip
            trial.advice.add(
                f"a position that is {how} may have another {spelt(suspects)}, and play otherwise;"
                " if that depends on earlier moves, name it in `from_history`"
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


def _is_number(value: Any) -> bool:
    return type(value) is int or (type(value) is tuple and {*map(type, value)} == {int})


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
        for move in random_moves(one, trial.random(), _LONGEST_FUTURE if is_doubtful else 2):
            played.append(move)
            one.play(move)
            other.play(move)
            if drew(one):  # Equal sets may list their members in other orders, for chance to pick.
                break
            if what := _difference(one, other):
                return f"after {written(played)} there is a difference in {what}"
            if trial.is_long():
                break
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
    game = trial.game
    if _lacks_load(game):
        return _nature(trial, name) == "history"
    value = state_fields(twin).get(name)
    if value == state_fields(trial.subject.create(game.seed)).get(name):
        return _nature(trial, name) != "count"
    others = (_set_up(game, seed) for seed in range(8))  # A die may be rolled anew.
    return any(other and state_fields(other).get(name) != value for other in others)


def _nature(trial: Trial, name: str) -> Nature:
    natures = trial.subject.memory.field_natures
    if name not in natures:
        natures[name] = _survey(trial, name)
    nature: Nature = natures[name]
    return nature


def _survey(trial: Trial, name: str) -> Nature:
    """Watch a field through random games, to see if it counts cells or depends on the way there."""
    lines: list[list[tuple[Any, Counter[Any]]]] = []
    for seed in range(_SURVEYED_GAMES):
        game, random, line = trial.subject.create(seed), Random(seed), []
        for move in random_moves(game, random, _SURVEYED_MOVES):
            value = state_fields(game).get(name)
            line.append((value, Counter(cell for _, cell in game.board.items())))
            for other in reorderings(game, random) if len(line) % 8 == 0 else ():
                is_same = (other.board, other.player) == (game.board, game.player)
                if is_same and not other.is_over and state_fields(other).get(name) != value:
                    return "history"
            game.play(move)
        lines.append(line)
    if _counts_cells([point for line in lines for point in line]):
        return "count"
    values = [[value for value, _ in line] for line in lines]
    steps = [pair for line in values for pair in itertools.pairwise(line)]
    comes_back = any(a != line[0] == b for line in values for a, b in itertools.pairwise(line))
    with contextlib.suppress(TypeError):
        if len({b - a for a, b in steps}) == 1:  # It counts the moves.
            return "history"
    return "history" if comes_back else "unknown"


def _counts_cells(points: list[tuple[Any, Counter[Any]]]) -> bool:
    """Whether a number, or each in a list, rises or falls with the count of one kind of cell."""
    if not all(_is_number(value) for value, _ in points) or len({v for v, _ in points}) < 3:
        return False
    rows = [value if type(value) is tuple else (value,) for value, _ in points]
    kinds = {kind for _, counts in points for kind in counts}
    return all(
        any(
            len({n + sign * counts[kind] for n, (_, counts) in zip(column, points, strict=True)})
            == 1
            for kind in kinds
            for sign in (1, -1)
        )
        for column in zip(*rows, strict=False)
    )
