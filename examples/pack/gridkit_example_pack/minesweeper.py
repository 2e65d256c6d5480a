"""Minesweeper: the mines are a secret, kept in the state and off the board."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, Literal, NamedTuple

import attrs

from gridkit import (
    Board,
    Gesture,
    Layout,
    Look,
    OptionsError,
    Outcome,
    Position,
    Preset,
    Random,
    Rules,
    Start,
    Step,
    Turn,
    as_position,
    hookimpl,
    option,
)
from gridkit_example_pack.minefields import guess_mines

Cell = int | Literal["F", "*"] | None  # A count of mines, a flag, a mine, or still covered.

MINE: Cell = "*"
INKS = (0, 0x2456B3, 0x2E7D32, 0xC62828, 0x4527A0, 0x8D3B1B, 0x00838F, 0x1C2333, 0x667085)
LAYOUT = Layout(
    help="Open every cell that has no mine. A number counts the mines around it.",
    rules="""\
Mines lie under some of the covered cells. Open every other cell to win. If you open a mine, you \
lose. An open cell shows how many of the eight cells around it have mines, and if none has, they \
open too. The first cell that you open is safe, and so are those around it if there is room.

To open a cell, write its row and column, such as r2c3. "flag r2c3" puts a flag on a covered cell, \
or takes it off. A flag is only a note, but you cannot open a cell while it has one.""",
)


@attrs.frozen
class Reveal:
    position: Position = attrs.field(converter=as_position)

    def __str__(self) -> str:
        return self.position.notation


@attrs.frozen
class Flag:
    """Put a flag on a covered cell, or take it off: `flag r2c3`."""

    position: Position = attrs.field(converter=as_position)

    def __str__(self) -> str:
        return f"flag {self.position.notation}"


Move = Reveal | Flag


class Field(NamedTuple):
    mines: frozenset[Position]  # Empty until the first click lays them.
    safe_left: int
    flags: int


@attrs.frozen
class Minesweeper(Rules[Cell, Move]):
    rows: int = option(9, low=2, high=100)
    cols: int = option(9, low=2, high=100)
    mines: int = option(10, low=1)

    has_secrets = True
    presets: ClassVar = {
        "beginner": Preset("Beginner, 9 x 9", rows=9, cols=9, mines=10),
        "intermediate": Preset("Intermediate, 16 x 16", rows=16, cols=16, mines=40),
        "expert": Preset("Expert, 30 x 16", rows=16, cols=30, mines=99),
    }

    def __attrs_post_init__(self) -> None:
        if self.mines >= self.rows * self.cols:
            raise OptionsError(f"mines must be fewer than the {self.rows * self.cols} cells")

    def start(self, random: Random) -> Start[Cell]:
        return self.start_from(Board(self.rows, self.cols, None), random)

    def start_from(self, board: Board[Cell], random: Random) -> Start[Cell]:
        if opened := [at for at, cell in board.items() if cell not in (None, "F")]:
            raise OptionsError(f"{opened[0].notation} is open, but the first click lays the mines")
        if (board.rows, board.cols) != (self.rows, self.cols):
            raise OptionsError(f"the board must have {self.rows} rows and {self.cols} columns")
        flags = sum(cell == "F" for _, cell in board.items())
        field = Field(frozenset(), board.rows * board.cols - self.mines, flags)
        return Start(board, state=field, status=self._status(field), layout=LAYOUT)

    def _status(self, field: Field) -> dict[str, int]:
        return {"mines left": self.mines - field.flags}

    def legal_moves(self, turn: Turn[Cell]) -> Iterator[Move]:
        for position, cell in turn.board.items():
            if cell is None:
                yield Reveal(position)
            if cell in (None, "F"):
                yield Flag(position)

    def why_illegal(self, turn: Turn[Cell], move: object) -> str | None:
        if not isinstance(move, Move) or move.position not in turn.board:
            return "that is not a cell of this minefield"
        cell = turn.board[move.position]
        if cell == "F":
            return None if isinstance(move, Flag) else f"{move} has a flag; take it off first"
        return None if cell is None else f"{move.position.notation} is already open"

    def parse(self, turn: Turn[Cell], text: str) -> Move:
        text = text.strip().lower()
        kind = Flag if text.startswith("flag") else Reveal
        return kind(Position.parse(text.removeprefix("flag")))

    def apply(self, turn: Turn[Cell], move: Move) -> Step[Cell]:
        board, at = turn.board, move.position
        mines, safe_left, flags = turn.state
        if isinstance(move, Flag):
            field = Field(mines, safe_left, flags + (-1 if board[at] == "F" else 1))
            cell: Cell = None if board[at] == "F" else "F"
            return Step({at: cell}, state=field, status=self._status(field))
        mines = mines or self._lay_mines(turn, at)
        if at in mines:
            lost = Outcome(None, "a mine went off", [at])
            return Step(dict.fromkeys(sorted(mines), MINE), outcome=lost)
        opened: dict[Position, Cell] = {}
        flood = [at]
        while flood:
            at = flood.pop()
            if at not in opened and board[at] in (None, "F"):
                around = board.neighbors(at)
                opened[at] = len(mines.intersection(around))
                flood += around if opened[at] == 0 else []
        field = Field(
            mines, safe_left - len(opened), flags - sum(board[at] == "F" for at in opened)
        )
        won = None if field.safe_left else Outcome(turn.player, "the field is clear")
        return Step(opened, state=field, status=self._status(field), outcome=won, reveals=True)

    def _lay_mines(self, turn: Turn[Cell], first: Position) -> frozenset[Position]:
        """Anywhere but the first click and, if there is room, the cells around it."""
        cells, spared = turn.board.positions(), {first, *turn.board.neighbors(first)}
        if len(cells) - len(spared) < self.mines:
            spared = {first}
        return frozenset(turn.random.sample([at for at in cells if at not in spared], self.mines))

    def redeal(self, turn: Turn[Cell]) -> Field:
        field: Field = turn.state
        if not field.mines:
            return field
        return field._replace(mines=guess_mines(turn.board, self.mines, turn.random))

    def finishing_move(self, turn: Turn[Cell]) -> Move:
        mines = turn.state.mines
        return next(move for move in self.legal_moves(turn) if move.position not in mines)

    def all_moves(self) -> list[Move]:
        return [kind(at) for kind in (Reveal, Flag) for at in Board(self.rows, self.cols, None)]

    def features(self, cell: Cell) -> Sequence[float]:
        return [cell == value for value in (None, "F", "*", *range(9))]

    def look(self, position: Position, cell: Cell) -> Look:
        if isinstance(cell, int):
            return Look(str(cell or ""), color=0xF3F5F9, ink=INKS[cell], name=f"{cell} near")
        if cell == "*":
            return Look("*", color=0xF3F5F9, disc=0x1C2333, name="mine")
        text, name = ("\N{BLACK FLAG}", "flag") if cell else ("", "covered")
        return Look(text, color=0xA9B6CC, ink=0xB71C1C, name=name)

    def gestures(self, move: Move) -> list[Gesture]:
        if isinstance(move, Flag):
            return [Gesture(path=(move.position,), key="f", label="Flag")]
        return [Gesture(path=(move.position,))]


@hookimpl
def gridkit_game() -> type[Minesweeper]:
    return Minesweeper
