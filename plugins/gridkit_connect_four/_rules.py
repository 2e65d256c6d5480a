"""Connect-four's rules."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import attrs

from gridkit import (
    Board,
    Gesture,
    Look,
    NotationError,
    OptionsError,
    Position,
    Random,
    Rules,
    Start,
    Step,
    Turn,
    option,
)
from gridkit_connect_four._bitboard import Shape
from gridkit_connect_four._drop import Drop
from gridkit_connect_four._tally import FULL, Cell, Tally, tally

if TYPE_CHECKING:
    from gridkit.agents import Search

_DISCS = {None: 0xF3F5F9, "X": 0xD93636, "O": 0xF6C628}


@attrs.frozen
class ConnectFour(Rules[Cell, Drop]):
    """A board of `cols` by `rows`, where `connect` discs in a line win."""

    cols: int = option(7, low=1, high=Board.MAX_SIDE)
    rows: int = option(6, low=1, high=Board.MAX_SIDE)
    connect: int = option(4, low=1, high=Board.MAX_SIDE)
    _tally: Tally = attrs.field(init=False, repr=False, eq=False)

    players = ("X", "O")
    presets: ClassVar = {
        "classic": {"cols": 7, "rows": 6},
        "small": {"cols": 8, "rows": 5},
        "medium": {"cols": 10, "rows": 6},
        "large": {"cols": 12, "rows": 7},
    }

    @_tally.default
    def _shared_tally(self) -> Tally:
        return tally(self.cols, self.rows, self.connect)

    def start(self, random: Random) -> Start[Cell]:
        return self._tally.start

    def start_from(self, board: Board[Cell], random: Random) -> Start[Cell]:
        if (board.cols, board.rows) != (self.cols, self.rows):
            raise OptionsError(f"that board needs cols={board.cols}, rows={board.rows}")
        state, heights, outcome = self._tally.start.state, [0] * self.cols, None
        for position, cell in reversed(list(board.items())):
            if cell is None:
                continue
            heights[position.col] += 1
            if cell not in self.players or position.row != self.rows - heights[position.col]:
                raise OptionsError(f"{position.notation} is not an X or O that rests on something")
            state += self._tally.increment(position, cell)
            if line := board.line_through(position, cell, self.connect):
                outcome = self._tally.wins[cell, position, line].outcome
        if outcome is None and min(heights) == self.rows:
            outcome = FULL
        return Start(board, state=state, player=self.players[sum(heights) % 2], outcome=outcome)

    def legal_moves(self, turn: Turn[Cell]) -> tuple[Drop, ...]:
        tally = self._tally
        return tally.open_drops[turn.state & tally.full_bits]

    def why_illegal(self, turn: Turn[Cell], move: object) -> str | None:
        if type(move) is not Drop:
            return f'a {type(move).__name__} is not a connect-four move; write one like "4"'
        if not 0 <= move.col < self.cols:
            return f"there is no column {move}; they run from 1 to {self.cols}"
        if turn.state & self._tally.full_bit[move.col]:
            return f"column {move} is full"
        return None

    def apply(self, turn: Turn[Cell], move: Drop) -> Step[Cell]:
        tally, state = self._tally, turn.state
        step, threats, position = tally.landings[turn.player][state & tally.lane[move.col]]
        if state & threats:
            disc: Any = turn.player
            if line := turn.board.line_through(position, disc, self.connect):
                return tally.wins[disc, position, line]
            if position.row == 0 and len(self.legal_moves(turn)) == 1:
                return Step(step.cells, outcome=FULL)
        return step

    def parse(self, turn: Turn[Cell], text: str) -> Drop:
        if not re.fullmatch(r"\s*[0-9]{1,9}\s*", text):
            raise NotationError(f"{text!r} is not a column; write a number from 1 to {self.cols}")
        return Drop(int(text.strip()) - 1)

    def all_moves(self) -> tuple[Drop, ...]:
        return self._tally.drops

    def compiled_search(self, turn: Turn[Cell]) -> "Search[Drop] | None":
        shape = Shape.of(self.cols, self.rows, self.connect)
        if not shape.fits_kernels:
            return None
        from gridkit_connect_four._tree_kernel import TreeSearch

        return TreeSearch(shape, *shape.read(turn), turn.random)

    def features(self, cell: Cell) -> Sequence[float]:
        return cell == "X", cell == "O"

    def look(self, position: Position, cell: Cell) -> Look:
        return Look(cell or "", color=0x2456B3, disc=_DISCS[cell])

    def gestures(self, move: Drop) -> list[Gesture]:
        clicks = [Gesture(path=(Position(row, move.col),)) for row in range(self.rows)]
        return [*clicks, Gesture(key=str(move))] if move.col < 9 else clicks
