"""Laws about the values that rules make: options, cells, states, moves, outcomes and status."""

import copy
import enum
import json
import math
from decimal import Decimal
from fractions import Fraction
from pathlib import PurePath
from typing import Any

from gridkit._engine.internal import frame_of
from gridkit._rules.layout import misfit
from gridkit._rules.options import option_fields
from gridkit.testing._trials.immutability import mutable_part, type_change
from gridkit.testing._trials.trial import BrokenLawError, Trial, random_moves, require, sample


def every_preset_starts(trial: Trial) -> None:
    """The game starts with each preset and allowed option, and its options come back from JSON."""
    game = trial.game
    options = json.loads(json.dumps(game.options, allow_nan=False))
    again = trial.subject.info.configure(**options)
    require(again.options == options, f"the options {options} come back as {again.options}")
    for name in option_fields(type(again)):
        before, after = getattr(game.rules, name), getattr(again, name)
        if type_change(before, after):
            raise BrokenLawError(
                f"the option {name}={before!r} comes back from a save as {after!r};"
                " give its field a converter"
            )
        if isinstance(options.get(name), str) and not _is_restored(before):
            _require_converter(game.rules, name, options[name])
    json.dumps(game.rules.score_table())
    players, version = game.players, game.rules.version
    require(players and all(isinstance(p, str) and p for p in players), "players must be names")
    require(len(set(players)) == len(players), f"the players {players} are not all different")
    require(type(version) is int, f"the version is {version!r}, and a save needs an integer")


def _is_restored(value: object) -> bool:
    """Whether gridkit itself can make any value of this type from its text."""
    return isinstance(value, str | enum.Enum | Fraction | Decimal | PurePath)


def _require_converter(rules: Any, name: str, text: str) -> None:
    """The default is known by its text, which would hide that no other value can be loaded."""
    kind: Any = type(rules)
    values = {each: getattr(rules, each) for each in option_fields(kind)}
    try:
        is_read = not isinstance(getattr(kind(**values | {name: text}), name), str)
    except Exception:
        is_read = False
    require(is_read, f'the option {name} is saved as "{text}"; give its field a converter for that')


def cells_are_immutable(trial: Trial) -> None:
    """Every cell is an immutable, hashable value that equals a copy of itself."""
    game = trial.game
    cells = (
        game.board.items()
        if trial.now_and_then(16)
        else ((c[0], c[2]) for c in frame_of(game).diff)
    )
    for position, cell in sample([*{id(c): (p, c) for p, c in cells}.values()], 24, trial.random()):
        require_value(cell, f"the cell at {position.notation}")


def require_value(cell: object, what: str) -> None:
    if part := mutable_part(cell):
        raise BrokenLawError(f"{what} is, or holds, a {part}")
    if copy.deepcopy(cell) != cell:
        raise BrokenLawError(f"{what}, {cell!r}, differs from a copy of itself")


def state_is_immutable(trial: Trial) -> None:
    """The rules' state is an immutable value, so that undo and copies can share it."""
    if part := mutable_part(trial.game.turn.state):
        raise BrokenLawError(
            f"the state is, or holds, a {part}; use tuples, frozensets and frozen classes"
        )


def moves_are_values(trial: Trial) -> None:
    """A move is immutable and hashable, equals a copy of itself, and is no tuple or number."""
    legal = trial.game.legal_moves()
    for move in [*{type(move): move for move in legal}.values(), *sample(legal, 2, trial.random())]:
        require(not isinstance(move, tuple | int), f"{move!r} would equal moves of other types")
        require_value(move, f"the move {move!r}")
        require(hash(copy.deepcopy(move)) == hash(move), f"a copy of {move!r} has another hash")


def players_are_real(trial: Trial) -> None:
    """The mover and the winner are among the players, and a game of several has no solo loss."""
    game, outcome = trial.game, trial.game.outcome
    require(game.score is None or type(game.score) is int, f"the score is {game.score!r}")
    if outcome is None:
        require(game.player in game.players, f"{game.player!r} is to move, but is no player")
    elif outcome.winner is None:
        is_settled = outcome.is_draw or outcome.ranks or len(game.players) == 1
        require(is_settled, "nobody won; use Outcome.draw()")
    else:
        require(outcome.winner in game.players, f"{outcome.winner!r} won, but is no player")
        require(not outcome.is_draw, "a draw has a winner")


def outcomes_are_consistent(trial: Trial) -> None:
    """An outcome's cells are on the board, and its ranks, winner and `returns()` agree."""
    game, outcome = trial.game, trial.game.outcome
    if outcome is None:
        return
    require(isinstance(outcome.reason, str), f"the reason {outcome.reason!r} is not text")
    for at in outcome.positions:
        is_there = at in game.board and at not in game.layout.missing
        require(is_there, f"the outcome's cell {tuple(at)} is off the board")
    if (ranks := outcome.ranks) is None:
        return
    require(set(ranks) == set(game.players), f"the ranks {ranks} are not of {game.players}")
    first = [player for player, place in ranks.items() if place == 1]
    require(first and max(ranks.values()) <= len(ranks), f"the ranks {ranks} do not run from 1")
    if len(ranks) > 1:
        winner, returns = first[0] if len(first) == 1 else None, game.returns()
        require(outcome.winner == winner, f"the winner is {outcome.winner!r}, with ranks {ranks}")
        require(
            outcome.is_draw == (len(first) == len(ranks)),
            f"is_draw is {outcome.is_draw}, with ranks {ranks}, so the returns are {returns}",
        )


def status_is_a_value(trial: Trial) -> None:
    """The status maps labels to text or finite numbers, and later moves leave it as it was."""
    require_status(trial.game.status, "the status")
    if trial.game.status and trial.now_and_then(8):
        game, statuses = trial.game.copy(), [(frame_of(trial.game).diff, dict(trial.game.status))]
        for move in random_moves(game, trial.random(), 2):
            diff = game.play(move)
            statuses.append((diff, dict(diff.status)))
        for diff, was in statuses:
            if diff.status != was:
                raise BrokenLawError(
                    f"the status {was} became {diff.status} after a later move; it must not be"
                    " edited, nor read the live board"
                )


def require_status(status: object, what: str) -> None:
    for label, value in dict(status).items():  # type: ignore[call-overload]
        is_number = isinstance(value, int | float) and math.isfinite(value)
        if not isinstance(label, str) or not (is_number or isinstance(value, str)):
            raise BrokenLawError(f"{what} has {label!r}: {value!r}")


def layout_fits_the_board(trial: Trial) -> None:
    """The layout names real cells and players, and no move changes or clicks a missing cell."""
    game, layout = trial.game, trial.game.layout
    if not game.can_undo:
        why = misfit(layout, game.board.rows, game.board.cols)
        require(why is None, str(why))
        for player in layout.flipped:
            require(player in game.players, f"the layout flips the board for {player!r}, no player")
        for side, color in layout.sides:
            require_color(color, f"the layout's {side} side")
    if layout.missing:
        for at in layout.missing.intersection(frame_of(game).diff.positions):
            raise BrokenLawError(f"the last move changed {at.notation}, which is missing")
        for move in trial.moves(16):
            paths = [gesture.path for gesture in game.rules.gestures(move)]
            is_hidden = paths and not any(map(layout.missing.isdisjoint, paths))
            require(not is_hidden, f"{move} needs a click on a missing cell", move)


def require_color(color: object, what: str) -> None:
    if not (color is None or (isinstance(color, int) and 0 <= color <= 0xFFFFFF)):
        raise BrokenLawError(f"{color!r} is not a colour, in {what}; use an integer, 0xRRGGBB")
