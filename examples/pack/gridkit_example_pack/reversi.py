"""Reversi: a move changes many cells, and a player with no move must pass."""

from typing import ClassVar

import attrs

from gridkit import Gesture, Layout, Look, Position, Preset, as_position, hookimpl, option
from gridkit.compiled import EMPTY, PASS, ArrayRules, Grid, State
from gridkit_example_pack import board_helpers

Cell = str | None

BLACK, WHITE = 1, 2
DISCS = {"black": 0x1B1D22, "white": 0xF7F7F2}
RULES = """\
Black and white take turns to put a disc on an empty square. Black moves first. The new disc must \
trap an unbroken line of enemy discs between itself and another disc of its colour: across, down \
or diagonally. Every line that it traps is flipped to its colour. A player with no such move must \
pass, and may not pass otherwise. When neither can place a disc, the player with more discs wins, \
and equal numbers draw.

A move is a column letter and a row number, such as d3, or "pass". a1 is the top left."""


class ReversiState(State):
    def __init__(self, size: int) -> None:
        super().__init__(size, size)
        self.actions = (*self.grid, PASS)
        self.must_pass = False
        at, down = self.grid.at(size // 2 - 1, size // 2 - 1), self.grid.down
        self.cells[at] = self.cells[at + down + 1] = WHITE
        self.cells[at + 1] = self.cells[at + down] = BLACK

    def is_legal(self, at: int) -> bool:
        return self.must_pass if at == PASS else self.cells[at] == EMPTY and self.traps(at)

    def play(self, at: int) -> None:
        if at != PASS:
            self.cells[at] = self.player
            for step in self.grid.around:
                for distance in range(1, 1 + self.trapped(at, step)):
                    self.cells[at + distance * step] = self.player
        self.end_turn()
        self.look_ahead()

    def look_ahead(self) -> None:
        """Find whether the player to move must pass, and end the game if both must."""
        self.must_pass = not self.can_place()
        if self.must_pass:
            self.end_turn()
            if not self.can_place():
                self.rank((self.cells.count(BLACK), self.cells.count(WHITE)))
            self.end_turn()

    def trapped(self, at: int, step: int) -> int:
        """How many discs one at `at` would flip in the direction of `step`."""
        run = self.run(at, step, self.opponent)
        return run if self.cells[at + (run + 1) * step] == self.player else 0

    def traps(self, at: int) -> bool:
        cells, opponent = self.cells, self.opponent
        return any(cells[at + s] == opponent and self.trapped(at, s) for s in self.grid.around)

    def can_place(self) -> bool:
        return any(self.cells[at] == EMPTY and self.traps(at) for at in self.grid)

    def load(self) -> None:
        self.look_ahead()


@attrs.frozen
class Place:
    """A disc, written as column and row: `d3`."""

    position: Position = attrs.field(converter=as_position)

    def __str__(self) -> str:
        return f"{chr(ord('a') + self.position.col)}{self.position.row + 1}"


@attrs.frozen
class Pass:
    def __str__(self) -> str:
        return "pass"


Move = Place | Pass


@attrs.frozen
class Reversi(ArrayRules[Cell, Move, ReversiState]):
    size: int = option(8, choices=(4, 6, 8, 10))

    players = ("black", "white")
    presets: ClassVar = {"small": Preset("6 x 6", size=6), "classic": Preset("8 x 8", size=8)}

    def new_state(self) -> ReversiState:
        return ReversiState(self.size)

    def move_for(self, grid: Grid, action: int) -> Move:
        return Pass() if action == PASS else Place(grid.position(action))

    def refusal(self, state: ReversiState, move: object) -> str | None:
        if not isinstance(move, Place) or not all(0 <= n < self.size for n in move.position):
            return None
        is_empty = state.cells[state.grid.index(move.position)] == EMPTY
        return f"{move} flips nothing" if is_empty else f"{move} is taken"

    def status_of(self, state: ReversiState) -> dict[str, int]:
        return {"black": state.cells.count(BLACK), "white": state.cells.count(WHITE)}

    def end_reason(self, state: ReversiState) -> str:
        discs = state.cells.count(BLACK), state.cells.count(WHITE)
        return f"{max(discs)} discs to {min(discs)}"

    def board_layout(self) -> Layout:
        return Layout(
            col_names="abcdefghij"[: self.size],
            row_names=range(1, self.size + 1),
            help="Trap lines of your opponent's discs to flip them. The most discs win.",
            rules=RULES,
        )

    def look(self, position: Position, cell: Cell) -> Look:
        return Look(color=0x2E7D55, disc=DISCS.get(cell or ""), name=cell or "")

    def gestures(self, move: Move) -> list[Gesture]:
        if isinstance(move, Pass):
            return [Gesture(key="p", label="Pass")]
        return [Gesture(path=(move.position,))]


__getattr__ = board_helpers("OTHER", "flips", "openings")


@hookimpl
def gridkit_game() -> type[Reversi]:
    return Reversi
