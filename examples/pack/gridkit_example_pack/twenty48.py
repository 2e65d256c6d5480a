"""2048: a move names no cell, shifts the whole board, scores, and draws a new tile.

A cell's code is its tile's exponent: 1 for a 2, and 11 for 2048.
"""

import enum
from collections.abc import Sequence
from typing import ClassVar

import attrs

from gridkit import Gesture, Layout, Look, Position, Preset, hookimpl, option
from gridkit.compiled import EDGE, EMPTY, ArrayRules, Grid, State
from gridkit_example_pack import board_helpers

Cell = int | None

UP, DOWN, LEFT, RIGHT = range(4)
COLORS = (
    0xD5D9E2, 0xF1F4FA, 0xDCE8FA, 0xA9CBF5, 0x74A9EC, 0x3F7FDB, 0x2456B3, 0x7BD0B0, 0x3DB58C,
    0xF6D365, 0xF5A742, 0xE8663D,
)  # fmt: skip
RULES = """\
A move slides every tile as far as it can go, and is written up, down, left or right. It must \
change the board. Two equal tiles that meet merge into their sum, which is added to the score. The \
pair nearest the wall merges first, and a tile merges only once in a move.

After each move a new tile appears on a random empty cell: a 2, or one time in ten a 4. You win by \
making a tile of {goal}, and lose when no tile can move."""


class Twenty48State(State):
    def __init__(self, size: int, goal: int) -> None:
        super().__init__(size, size, players=1, score=0)
        grid = self.grid
        self.actions = (UP, DOWN, LEFT, RIGHT)
        self.steps = (grid.up, grid.down, grid.left, grid.right)
        self.goal = goal.bit_length() - 1
        self.winning_slide = -1

    def set_up(self) -> None:
        self.add_tile()
        self.add_tile()

    def is_legal(self, slide: int) -> bool:
        cells, step = self.cells, self.steps[slide]
        return any(
            cells[at] != EMPTY and cells[at + step] in (EMPTY, cells[at]) for at in self.grid
        )

    def play(self, slide: int) -> None:
        for line in range(self.grid.rows):
            self.shift(slide, line)
        self.add_tile()
        self.lose_if_stuck()

    def load(self) -> None:
        if self.goal in self.cells:
            self.winning_slide = LEFT
            self.win(self.player)
        self.lose_if_stuck()

    def lose_if_stuck(self) -> None:
        if self.is_over or EMPTY in self.cells:
            return
        if not self.is_legal(UP) and not self.is_legal(LEFT):
            self.lose()

    def line(self, slide: int, line: int) -> range:
        """The cells of a row or column, from the wall that its tiles slide to."""
        wall = 0 if slide in (UP, LEFT) else self.grid.rows - 1
        first = self.grid.at(wall, line) if slide in (UP, DOWN) else self.grid.at(line, wall)
        return range(first, first - self.grid.rows * self.steps[slide], -self.steps[slide])

    def shift(self, slide: int, line: int) -> None:
        """Slide one line. A tile merges at most once a move."""
        cells, targets = self.cells, self.line(slide, line)
        source = self.next_tile(targets.start - targets.step, targets.step)
        for target in targets:
            tile = EMPTY
            if cells[source] != EDGE:
                tile, source = cells[source], self.next_tile(source, targets.step)
                if cells[source] == tile:
                    tile, source = tile + 1, self.next_tile(source, targets.step)
                    self.score += 1 << tile
            if cells[target] != tile:
                cells[target] = tile
                if tile == self.goal:
                    self.winning_slide = slide
                    self.win(self.player)

    def next_tile(self, at: int, step: int) -> int:
        """The first cell after `at` that holds a tile or is past the edge."""
        return at + step * (1 + self.run(at, step, EMPTY))

    def add_tile(self) -> None:
        skip = self.random.below(self.cells.count(EMPTY))
        for at in self.grid:
            skip -= self.cells[at] == EMPTY
            if skip < 0:
                self.cells[at] = 2 if self.random.below(10) == 0 else 1
                return


class Slide(enum.Enum):
    UP = "up"
    DOWN = "down"
    LEFT = "left"
    RIGHT = "right"

    def __str__(self) -> str:
        return self.value


@attrs.frozen
class Twenty48(ArrayRules[Cell, Slide, Twenty48State]):
    size: int = option(4, low=2, high=8)
    goal: int = option(2048, choices=[2**power for power in range(3, 17)])

    name = title = "2048"
    presets: ClassVar = {
        "quick": Preset("3 x 3, to 128", size=3, goal=128),
        "classic": Preset("4 x 4", size=4),
    }
    cell_values = (None, *(2**power for power in range(1, 40)))

    def new_state(self) -> Twenty48State:
        return Twenty48State(self.size, self.goal)

    def move_for(self, grid: Grid, action: int) -> Slide:
        return list(Slide)[action]

    def status_of(self, state: Twenty48State) -> dict[str, int]:
        return {"highest tile": self.cell_values[max(state.cells[at] for at in state.grid)] or 0}

    def end_reason(self, state: Twenty48State) -> str:
        return "no tile can move" if state.winning_slide < 0 else f"reached {self.goal}"

    def end_cells(self, state: Twenty48State) -> list[int]:
        lines = range(self.size if state.winning_slide >= 0 else 0)
        cells = (at for line in lines for at in state.line(state.winning_slide, line))
        return [at for at in cells if state.cells[at] == state.goal]

    def board_layout(self) -> Layout:
        goal = f"Slide the tiles. Equal ones merge; make {self.goal} to win."
        return Layout(coordinates=False, help=goal, rules=RULES.format(goal=self.goal))

    def features(self, cell: Cell) -> Sequence[float]:
        return [cell == 2**power for power in range(1, self.goal.bit_length())]

    def look(self, position: Position, cell: Cell) -> Look:
        return Look(str(cell or ""), color=COLORS[min((cell or 1).bit_length(), len(COLORS)) - 1])

    def gestures(self, move: Slide) -> list[Gesture]:
        return [Gesture(key=move.value, label=move.value.title())]


__getattr__ = board_helpers("new_tile", "shift")


@hookimpl
def gridkit_game() -> type[Twenty48]:
    return Twenty48
