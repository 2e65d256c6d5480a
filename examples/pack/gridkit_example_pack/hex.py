"""Hex: black joins the top and bottom with a chain of stones, and white the left and right."""

import string
from typing import ClassVar

import attrs

from gridkit import Layout, Look, Position, Preset, hookimpl, option
from gridkit.compiled import EMPTY, ArrayRules, Grid, Groups, NamedMove, State

BLACK, WHITE = 1, 2
SWAP = -1
TOP, BOTTOM, LEFT, RIGHT = range(4)  # These lie in the border, so they can stand for the sides.
STONES = {"black": 0x1B1D22, "white": 0xF7F7F2}
RULES = """\
Black and white take turns to put a stone on any empty hexagon. Black moves first. Stones never \
move. Black wins by joining the top and bottom with a chain of black stones, and white by joining \
the left and right. There are no draws.

A move is a column letter and a row number, such as c2, and a1 is the top left. Each row lies half \
a cell to the right of the row above, so c2 touches b2, d2, c1, d1, b3 and c3."""
SWAP_RULE = """\
White may answer the first move with "swap". That replaces black's stone with a white one, \
mirrored in the long diagonal from a1."""


class HexState(State):
    caches = ("chains",)

    def __init__(self, size: int, swap: bool) -> None:
        super().__init__(size, size)
        self.actions = (*self.grid, SWAP) if swap else tuple(self.grid)
        self.chains = Groups(len(self.cells))
        self.moves = 0  # Counted up to 2, as only the second move can be a swap.

    def is_legal(self, at: int) -> bool:
        return self.moves == 1 if at == SWAP else self.cells[at] == EMPTY

    def play(self, at: int) -> None:
        if at == SWAP:  # White takes over black's first stone, mirrored to suit white's sides.
            first = self.cells.index(BLACK)
            self.cells[first] = EMPTY
            self.chains.split(first)
            at = self.grid.at(self.grid.col(first), self.grid.row(first))
        self.cells[at] = self.player
        self.link(at)
        self.moves = min(self.moves + 1, 2)
        self.end_turn()

    def link(self, at: int) -> None:
        """Join a stone to its neighbours and its owner's sides. Joining both sides wins."""
        owner, grid = self.cells[at], self.grid
        for step in grid.hexagonal:
            if self.cells[at + step] == owner:
                self.chains.join(at, at + step)
        near, far = (TOP, BOTTOM) if owner == BLACK else (LEFT, RIGHT)
        line = grid.row(at) if owner == BLACK else grid.col(at)
        if line == 0:
            self.chains.join(at, near)
        if line == grid.rows - 1:
            self.chains.join(at, far)
        if self.chains.connected(near, far):
            self.win(owner)

    def load(self) -> None:
        stones = [at for at in self.grid if self.cells[at] != EMPTY]
        for at in stones:
            self.link(at)
        self.moves = 2 if WHITE in self.cells else min(len(stones), 2)
        self.player = WHITE if self.cells.count(BLACK) > self.cells.count(WHITE) else BLACK


@attrs.frozen
class Hex(ArrayRules[str | None, NamedMove, HexState]):
    size: int = option(11, low=2, high=26)
    swap: bool = option(False)
    """Whether white may answer the first move by taking it over: the pie rule."""

    players = ("black", "white")
    presets: ClassVar = {"small": Preset("7 x 7", size=7), "classic": Preset("11 x 11", size=11)}

    def new_state(self) -> HexState:
        return HexState(self.size, self.swap)

    def move_for(self, grid: Grid, action: int) -> NamedMove:
        return NamedMove("swap") if action == SWAP else super().move_for(grid, action)

    def end_reason(self, state: HexState) -> str:
        if state.chains.connected(TOP, BOTTOM):
            return "black joined top and bottom"
        return "white joined left and right"

    def end_cells(self, state: HexState) -> list[int]:
        side = TOP if state.chains.connected(TOP, BOTTOM) else LEFT
        return sorted(at for at in state.chains.members(side) if at > RIGHT)

    def board_layout(self) -> Layout:
        black, white = STONES.values()
        return Layout(
            grid="hexagons",
            sides={"top": black, "bottom": black, "left": white, "right": white},
            col_names=string.ascii_lowercase[: self.size],
            row_names=range(1, self.size + 1),
            help="Join your two sides with a chain of stones.",
            rules=f"{RULES}\n\n{SWAP_RULE}" if self.swap else RULES,
        )

    def look(self, position: Position, cell: str | None) -> Look:
        return Look(color=0xD9B36C, disc=STONES.get(cell or ""), name=cell or "")


@hookimpl
def gridkit_game() -> type[Hex]:
    return Hex
