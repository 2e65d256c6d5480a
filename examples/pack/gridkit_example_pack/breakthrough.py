"""Breakthrough: a race to the far row, with pieces that move forward and capture diagonally."""

import attrs

from gridkit import Layout, Look, Position, hookimpl
from gridkit.compiled import EMPTY, ArrayRules, NamedMove, State, pair, unpair

BLACK, WHITE = 1, 2
SIZE = 8
DISCS = {"black": 0x22242A, "white": 0xFBF7EE}
RULES = """\
Black starts on rows 7 and 8, white on rows 1 and 2, and black moves first. A piece moves one \
square forward, straight or diagonally, to an empty square. It may also move diagonally forward \
onto an enemy piece, which is captured. Capturing is never forced. The first to reach the far row \
wins, and so does a player who captures every enemy piece.

A move is written as its two squares, such as b7-b6."""


class BreakthroughState(State):
    def __init__(self) -> None:
        super().__init__(SIZE, SIZE)
        grid = self.grid
        for col in range(SIZE):
            self.cells[grid.at(0, col)] = self.cells[grid.at(1, col)] = BLACK
            self.cells[grid.at(SIZE - 2, col)] = self.cells[grid.at(SIZE - 1, col)] = WHITE
        steps = [ahead + side for ahead in (grid.up, grid.down) for side in (-1, 0, 1)]
        self.actions = tuple(pair(at, at + s) for at in grid for s in steps if at + s in grid)

    def is_legal(self, action: int) -> bool:
        source, target = unpair(action)
        ahead = source + (self.grid.down if self.player == BLACK else self.grid.up)
        if self.cells[source] != self.player or abs(target - ahead) > 1:
            return False
        return self.cells[target] == EMPTY or (
            target != ahead and self.cells[target] != self.player
        )

    def play(self, action: int) -> None:
        source, target = unpair(action)
        captures = self.cells[target] != EMPTY
        self.cells[source], self.cells[target] = EMPTY, self.player
        if self.grid.row(target) in (0, SIZE - 1) or (captures and self.opponent not in self.cells):
            self.win(self.player)
        self.end_turn()

    def load(self) -> None:
        for side, far_row in ((BLACK, SIZE - 1), (WHITE, 0)):
            has_arrived = any(self.cells[self.grid.at(far_row, c)] == side for c in range(SIZE))
            if has_arrived or BLACK + WHITE - side not in self.cells:
                self.win(side)
                self.player = BLACK + WHITE - side


@attrs.frozen
class Breakthrough(ArrayRules[str | None, NamedMove, BreakthroughState]):
    players = ("black", "white")

    def new_state(self) -> BreakthroughState:
        return BreakthroughState()

    def board_layout(self) -> Layout:
        goal = "Reach the far row. A piece moves one square forward, and captures diagonally."
        return Layout(
            col_names="abcdefgh", row_names="87654321", flipped=["black"], help=goal, rules=RULES
        )

    def end_reason(self, state: BreakthroughState) -> str:
        how = "broke through" if state.player in state.cells else "captured every piece"
        return f"{self.players[state.opponent - 1]} {how}"

    def look(self, position: Position, cell: str | None) -> Look:
        square = 0x8A6244 if (position.row + position.col) % 2 else 0xD9BF94
        return Look(color=square, disc=DISCS.get(cell or ""), name=cell or "")


@hookimpl
def gridkit_game() -> type[Breakthrough]:
    return Breakthrough
