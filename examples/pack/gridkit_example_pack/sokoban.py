"""Sokoban: the board is no rectangle, and a careless push leaves a level that cannot be solved.

A cell's code is what stands there, plus `GOAL` if the cell is a goal.
"""

import functools
from collections.abc import Sequence
from typing import ClassVar, Self

import attrs

from gridkit import Board, Gesture, Layout, Look, Position, Preset, Turn, hookimpl, option
from gridkit.compiled import EMPTY, ArrayRules, Grid, State
from gridkit_example_pack.arrows import ARROWS, Arrow
from gridkit_example_pack.xsb import check_pieces, levels_in, read_level, write_level

Cell = str | None  # An .xsb symbol, or None for floor.
Cells = frozenset[Position]

CELLS = (None, ".", "$", "*", "@", "+", "#")
GOAL, BOX, KEEPER = 1, 2, 4

RULES = """\
You are the keeper of a warehouse. A move takes you one cell up, down, left or right, and is \
written as that word. You cannot enter a wall. If you walk into a box, you push it one cell, as \
long as no wall or other box is behind it. You cannot pull a box.

You win with a push that leaves every box on a goal. A box that is stuck does not end the game: \
undo some moves, or restart."""
LEVELS = {
    "porch": "#####\n# ..###\n#   $ #\n## $# #\n ## @ #\n  #####",
    "yard": "  ####\n###  #\n#  $ ##\n# #.$ #\n# @ . #\n###  ##\n  ####",
    "cellar": " ######\n##.@  #\n#  #  #\n# .$ ##\n## $  #\n ## $.#\n  #####",
}
BARE, GREEN, WOOD = 0xF4EFE4, 0xCDE8CF, 0xB9772F
LOOKS = {
    None: Look(color=BARE, name="floor"),
    "#": Look(color=0x5B6475, name="wall"),
    ".": Look(color=GREEN, disc=0x2E7D32, shape="dot", name="goal"),
    "$": Look(color=BARE, disc=WOOD, shape="square", name="box"),
    "*": Look("\N{CHECK MARK}", color=GREEN, disc=0x2E7D32, shape="square", name="box on a goal"),
    "@": Look("@", color=BARE, disc=0x2456B3, name="keeper"),
    "+": Look("@", color=GREEN, disc=0x2456B3, name="keeper on a goal"),
}
MAX_SOLVED = 100_000  # The most positions that `finishing_move` looks at.


class SokobanState(State):
    caches = ("keeper", "boxes_left")

    def __init__(self, board: Board[Cell]) -> None:
        super().__init__(board.rows, board.cols, players=1)
        grid = self.grid
        self.actions = (0, 1, 2, 3)
        self.steps = (grid.up, grid.down, grid.left, grid.right)
        for at, cell in board.items():
            self.cells[grid.index(at)] = CELLS.index(cell)
        self.keeper = self.boxes_left = 0
        self.count_pieces()
        if not any(map(self.is_legal, self.actions)):
            self.lose()

    def is_legal(self, way: int) -> bool:
        step = self.steps[way]
        ahead = self.cells[self.keeper + step]
        if ahead & ~GOAL == BOX:
            ahead = self.cells[self.keeper + 2 * step]
        return ahead & ~GOAL == EMPTY

    def play(self, way: int) -> None:
        cells, step = self.cells, self.steps[way]
        cells[self.keeper] &= GOAL
        self.keeper += step
        ahead = cells[self.keeper]
        cells[self.keeper] = ahead & GOAL | KEEPER
        if ahead & BOX:
            beyond = cells[self.keeper + step]
            cells[self.keeper + step] = beyond | BOX
            self.boxes_left += (ahead & GOAL) - beyond
            if self.boxes_left == 0:
                self.win(self.player)

    def count_pieces(self) -> None:
        self.keeper = next(at for at in self.grid if self.cells[at] & ~GOAL == KEEPER)
        self.boxes_left = self.cells.count(BOX)

    def load(self) -> None:
        rows = [self.grid.at(row, 0) for row in range(self.grid.rows)]
        codes = (self.cells[start : start + self.grid.cols] for start in rows)
        check_pieces(Board.from_rows([CELLS[code] for code in row] for row in codes))
        starts_on_goals, self.is_over = self.boxes_left == 0, False
        self.count_pieces()
        if self.boxes_left == 0 and not starts_on_goals:
            self.win(self.player)
        elif not any(map(self.is_legal, self.actions)):
            self.lose()


@attrs.frozen
class Sokoban(ArrayRules[Cell, Arrow, SokobanState]):
    """A dead end does not end the game: the player sees it, and undoes moves."""

    level: str = option(LEVELS["porch"])
    """The text of a level, or of a collection of them."""
    number: int = option(1, low=1)
    """Which level of a collection to play."""

    presets: ClassVar = {name: Preset(name.title(), level=text) for name, text in LEVELS.items()}
    cell_values = CELLS

    def __attrs_post_init__(self) -> None:
        read_level(self.level, self.number)

    def deal(self, seed: int) -> Self:
        if len(levels_in(self.level)) == 1:
            return self
        board = read_level(self.level, self.number).board
        return attrs.evolve(self, level=write_level(board), number=1)

    @property
    def is_custom(self) -> bool:
        return self.level not in LEVELS.values()

    def new_state(self) -> SokobanState:
        return SokobanState(read_level(self.level, self.number).board)

    def move_for(self, grid: Grid, action: int) -> Arrow:
        return ARROWS[action]

    def refusal(self, state: SokobanState, move: object) -> str:
        if not isinstance(move, Arrow) or move not in ARROWS:
            return "a move is up, down, left or right"
        ahead = state.cells[state.keeper + state.steps[ARROWS.index(move)]]
        return "that box has no room to move" if ahead & ~GOAL == BOX else "a wall is in the way"

    def status_of(self, state: SokobanState) -> dict[str, int]:
        return {"boxes left": state.boxes_left}

    def end_reason(self, state: SokobanState) -> str:
        can_move = any(map(state.is_legal, state.actions))
        return "every box is on a goal" if can_move else "the keeper cannot move"

    def board_layout(self) -> Layout:
        board, inside = read_level(self.level, self.number)
        return Layout(
            missing=[at for at, cell in board.items() if cell is None and at not in inside],
            coordinates=False,
            help="Push every box onto a goal. Boxes cannot be pulled, so undo if one gets stuck.",
            rules=RULES,
        )

    def finishing_move(self, turn: Turn[Cell]) -> Arrow | None:
        """A step of a shortest solution; `None` at a dead end, or too far from the end."""
        inside = read_level(self.level, self.number).inside
        keeper, boxes, goals = (
            frozenset(at for at in inside if turn.board[at] in tuple(symbols))
            for symbols in ("@+", "$*", ".+*")
        )
        move = ways_home(inside, goals).get((min(keeper, default=None), boxes))
        return move if move is None or self.why_illegal(turn, move) is None else None

    def features(self, cell: Cell) -> Sequence[float]:
        return [cell is not None and cell in kind for kind in ("#", ".+*", "$*", "@+")]

    def look(self, position: Position, cell: Cell) -> Look:
        return LOOKS[cell]

    def gestures(self, move: Arrow) -> list[Gesture]:
        return [move.gesture]


@functools.lru_cache(maxsize=4)
def ways_home(inside: Cells, goals: Cells) -> dict[tuple[Position | None, Cells], Arrow]:
    """The best move for a keeper and boxes: a breadth-first search back from the last push."""
    ways: dict[tuple[Position | None, Cells], Arrow] = {}
    queue = [(at, goals) for at in sorted(inside - goals)]
    ends = len(queue)
    for done, (keeper, boxes) in enumerate(queue):
        for arrow in ARROWS:
            behind, ahead = arrow.after(keeper, -1), arrow.after(keeper)
            if behind not in inside or behind in boxes:
                continue
            walked = [boxes] if done >= ends else []
            pulled = [(boxes - {ahead}) | {keeper}] if ahead in boxes else []
            for before in (*walked, *pulled):
                if (behind, before) not in ways and len(ways) < MAX_SOLVED:
                    ways[behind, before] = arrow
                    queue.append((behind, before))
    return ways


@hookimpl
def gridkit_game() -> type[Sokoban]:
    return Sokoban
