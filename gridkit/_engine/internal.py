"""What the outer layers may know of the engine beyond its public API. None of it is released.

A `Frame` is one point in a game's history, and a `BarePosition` is a position that a search can
step. Their members without an underscore are part of this interface. The readers below are
`attrgetter`s, which cost far less than a call of a Python function.
"""

import copy
from collections.abc import Callable, Hashable
from operator import attrgetter
from typing import Any, TypeVar

from gridkit._engine.bare import BarePosition
from gridkit._engine.frames import Frame
from gridkit._engine.game import Game, Record
from gridkit._engine.moving import Effect, Mover, SelfMoving, by_rules
from gridkit._engine.notation import MAX_NOTATION, variations
from gridkit._engine.setups import Setup, outcome_reached, start_at, written_state
from gridkit._engine.view import View
from gridkit._rules.turn import KEEP, Sealed, Turn
from gridkit._values.board import Board, Cells, Change
from gridkit._values.diff import Diff, Status
from gridkit._values.errors import PluginError
from gridkit._values.position import Position
from gridkit._values.random import Random

__all__ = [
    "MAX_NOTATION", "BarePosition", "Effect", "Frame", "Mover", "SelfMoving", "Setup", "altered",
    "bare_position", "board_key", "by_rules", "changes_of", "frame_of", "game_at", "game_of",
    "is_live", "is_seeded", "last_move", "outcome_reached", "put_cells", "random_state",
    "record_of", "restart_round", "restore", "rules_fault", "sealed_moves", "set_random_state",
    "start_at", "stored_status", "variations", "written_state",
]  # fmt: skip

GameT = TypeVar("GameT", bound=Game[Any, Any])

frame_of: Callable[[Game[Any, Any]], Frame] = attrgetter("_frame")
"""The game's present frame. It is another object after every move, undo and redo."""
bare_position: Callable[[Game[Any, Any]], BarePosition[Any, Any]] = attrgetter("_position")
"""The game's own position. Copy it before you step it."""
is_seeded: Callable[[Game[Any, Any]], bool] = attrgetter("_replayable")
"""Whether the game began from its options and seed alone: not on a given board, nor imagined."""
sealed_moves: Callable[[Turn[Any]], Sealed] = attrgetter("_sealed")
"""The players who have chosen in this round of simultaneous moves, with their moves."""
random_state: Callable[[Random], int] = attrgetter("_state")
"""The generator's whole state: `Random(random_state(random))` is a copy of it."""
changes_of: Callable[[Diff[Any, Any]], tuple[Change[Any], ...]] = attrgetter("_changes")
stored_status: Callable[[Diff[Any, Any]], Status] = attrgetter("_status")
"""The status as the rules gave it. Unlike `diff.status`, it does not work out a lazy one."""
is_live: Callable[[Board[Any]], bool] = attrgetter("_live")
"""Whether it is a game's own board, which moves change."""
board_key: Callable[[Board[Any]], Hashable] = Board._key
"""The cells as a hashable value, even those of a live board."""
put_cells: Callable[[Board[Any], Cells[Any]], None] = Board._put
"""Overwrite cells, with no diff. Use it only on a copy that nobody else holds."""
last_move: Callable[[View[Any, Any]], tuple[Any, tuple[Position, ...]] | None] = View._last_move
"""The last move as the view's seat knows it, and the public cells that it changed."""
rules_fault: Callable[[Game[Any, Any], str, Exception], PluginError] = Game._fault
"""The error for rules that raised, given what they were asked to do, such as "list the moves"."""
record_of: Callable[[Game[Any, Any]], Record] = Game._record
restore = Game._restore


def set_random_state(random: Random, state: int) -> None:
    random._state = state


def game_at(position: BarePosition[Any, Any], like: GameT) -> GameT:
    """An imagined game, with the name and layout of `like`, that takes over `position`.

    Its status is right if the position descends from that of a game that `Game.imagine` gave.
    """
    return like._at(position)


def game_of(subject: Game[Any, Any] | View[Any, Any]) -> Game[Any, Any]:
    """The game itself, or the one behind a view, secrets and all."""
    game: Any = subject._game if isinstance(subject, View) else subject
    return game  # type: ignore[no-any-return]


def restart_round(subject: Game[Any, Any] | BarePosition[Any, Any], player: str) -> None:
    """Forget the sealed moves, and let `player` choose first. A game loses its history."""
    position = subject._position if isinstance(subject, Game) else subject
    turn: Any = position.turn  # Final to rules, but the engine's to assign.
    turn.player, turn._sealed, turn._moves = player, (), None
    if isinstance(subject, Game):
        subject._start_at(position, subject.status, subject.layout)


def altered(game: GameT, *, state: Any = KEEP, drawn: int | None = None) -> GameT:
    """A copy with the same history, but another state or other random numbers to come."""
    twin = game.copy()
    frame = twin._frame = copy.copy(game._frame)
    frame.state = frame.state if state is KEEP else state
    frame.drawn = frame.drawn if drawn is None else drawn
    turn: Any = twin.turn
    turn.state, turn.random._state, turn._moves = frame.state, frame.drawn, None
    return twin
