"""Connect-four's rules."""

import re
from typing import TYPE_CHECKING, ClassVar, Literal

import attrs

from gridkit import (
    Board,
    Gesture,
    Layout,
    Look,
    NotationError,
    OptionsError,
    Position,
    Preset,
    Random,
    Start,
    Turn,
    option,
)
from gridkit.compiled import EMPTY, ArrayRules, Grid, State
from gridkit_connect_four._bitboard import Shape
from gridkit_connect_four._drop import Drop
from gridkit_connect_four._subclasses import changed_rule

if TYPE_CHECKING:
    from gridkit.agents import Search

Cell = Literal["X", "O"] | None

_DISCS = {None: 0xF3F5F9, "X": 0xD93636, "O": 0xF6C628}
_RULES = (
    "X, with red discs, moves first, and O has yellow ones. They take turns to drop a disc into a"
    " column that is not full, where it falls to the lowest empty cell. There is no passing.\n\n"
    "The first to have {connect} or more discs next to each other in a line, across, down or"
    " diagonally, wins. If the board fills with no such line, the game is a draw.\n\n"
    "A move is the number of a column, from 1 on the left to {cols} on the right."
)


class ConnectFourState(State):
    """An action is a column, counted from 0. Player 1 is X."""

    def __init__(self, cols: int, rows: int, connect: int) -> None:
        super().__init__(rows, cols)
        self.actions = range(cols)
        self.connect = connect
        self.room = [rows] * cols  # The empty cells in each column.
        self.discs = 0
        self.winning_disc = 0

    def is_legal(self, col: int) -> bool:
        return self.room[col] > 0

    def play(self, col: int) -> None:
        self.room[col] -= 1
        at = self.grid.at(self.room[col], col)
        self.cells[at] = self.player
        self.judge(at)
        self.end_turn()

    def judge(self, at: int) -> None:
        """Count a new disc, and end the game if it makes a line or fills the board."""
        self.discs += 1
        if self.line_through(at, self.connect):
            self.winning_disc = at
            self.win(self.cells[at])
        elif self.discs == self.grid.rows * self.grid.cols and not self.is_over:
            self.draw()

    def load(self) -> None:
        """Drop the discs of a given board, from the bottom up."""
        for at in reversed(list(self.grid)):
            if self.cells[at] != EMPTY:
                self.room[self.grid.col(at)] = self.grid.row(at)
                self.judge(at)
        self.player = 1 + self.discs % 2


@attrs.frozen
class ConnectFour(ArrayRules[Cell, Drop, ConnectFourState]):
    """A board of `cols` by `rows`, where `connect` discs in a line win."""

    cols: int = option(7, low=1, high=Board.MAX_SIDE)
    rows: int = option(6, low=1, high=Board.MAX_SIDE)
    connect: int = option(4, low=1, high=Board.MAX_SIDE)

    players = ("X", "O")
    presets: ClassVar = {
        "classic": Preset("7 x 6", cols=7, rows=6),
        "small": Preset("8 x 5", cols=8, rows=5),
        "medium": Preset("10 x 6", cols=10, rows=6),
        "large": Preset("12 x 7", cols=12, rows=7),
    }

    def new_state(self) -> ConnectFourState:
        return ConnectFourState(self.cols, self.rows, self.connect)

    def start_from(self, board: Board[Cell], random: Random) -> Start[Cell]:
        if (board.cols, board.rows) != (self.cols, self.rows):
            raise OptionsError(f"that board needs cols={board.cols}, rows={board.rows}")
        for (row, col), cell in reversed(list(board.items())):
            rests = row == self.rows - 1 or board[row + 1, col] is not None
            if cell is not None and not (rests and cell in self.players):
                where = Position(row, col).notation
                raise OptionsError(f"{where} is not an X or O that rests on something")
        start = super().start_from(board, random)
        if start.outcome is not None and len(self._owners_of_lines(board)) > 1:
            raise OptionsError(f"both players have {self.connect} in a line, so no game gets there")
        return start

    def _owners_of_lines(self, board: Board[Cell]) -> set[int]:
        state = self.new_state()
        for at, (_, cell) in zip(state.grid, board.items(), strict=True):
            state.cells[at] = self.cell_values.index(cell)
        discs = (at for at in state.grid if state.cells[at] != EMPTY)
        return {state.cells[at] for at in discs if state.line_through(at, self.connect)}

    def move_for(self, grid: Grid, action: int) -> Drop:
        return Drop(action)

    def parse(self, turn: Turn[Cell], text: str) -> Drop:
        if not re.fullmatch(r"\s*[0-9]{1,9}\s*", text):
            raise NotationError(f"{text!r} is not a column; write a number from 1 to {self.cols}")
        return Drop(int(text.strip()) - 1)

    def refusal(self, state: ConnectFourState, move: object) -> str | None:
        if type(move) is not Drop:
            return f'a {type(move).__name__} is not a connect-four move; write one like "4"'
        if not 0 <= move.col < self.cols:
            return f"there is no column {move}; they run from 1 to {self.cols}"
        return None if state.is_legal(move.col) else f"column {move} is full"

    def end_reason(self, state: ConnectFourState) -> str:
        return f"{self.connect} in a row" if state.winning_disc else "the board is full"

    def end_cells(self, state: ConnectFourState) -> range:
        at = state.winning_disc
        return state.line_through(at, self.connect) if at else range(0)

    def compiled_search(self, turn: Turn[Cell]) -> "Search[Drop] | None":
        shape = Shape.of(self.cols, self.rows, self.connect)
        if not shape.fits_kernels or changed_rule(ConnectFour, self, turn):
            return None
        from gridkit_connect_four._tree_kernel import TreeSearch

        return TreeSearch(shape, *shape.read(turn), turn.random)

    def board_layout(self) -> Layout:
        goal = f"Drop discs into the columns. {self.connect} in a line win."
        rules = _RULES.format(connect=self.connect, cols=self.cols)
        return Layout(col_names=range(1, self.cols + 1), help=goal, rules=rules)

    def look(self, position: Position, cell: Cell) -> Look:
        return Look(cell or "", color=0x2456B3, disc=_DISCS[cell])

    def gestures(self, move: Drop) -> list[Gesture]:
        clicks = [Gesture(path=(Position(row, move.col),)) for row in range(self.rows)]
        return [*clicks, Gesture(key=str(move))] if move.col < 9 else clicks
