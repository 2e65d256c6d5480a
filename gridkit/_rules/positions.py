"""How rules begin at a position that was given or written down."""

import abc
from typing import Any

from gridkit._rules.rules import Rules
from gridkit._rules.turn import Turn
from gridkit._values.board import Board, CellT
from gridkit._values.diff import MoveT


class PositionRules(Rules[CellT, MoveT]):
    """Rules that say what a position's text holds of their state.

    Most games need none of this: `dumps_position` writes a state of plain values as it is. Opt in
    if the state holds other objects, or a history that a position should leave out.
    """

    __slots__ = ()

    @abc.abstractmethod
    def write_state(self, turn: Turn[CellT]) -> Any:
        """What the board does not show, as numbers, text, positions, and containers of these.

        Return `None` if `start_from` works out all that matters.
        """

    @abc.abstractmethod
    def read_state(self, board: Board[CellT], player: str, written: Any) -> Any:
        """The state, from what `write_state` gave. A user may have edited that, so check it."""
