"""Connect-four positions as integers, for search.

Each column takes rows + 1 bits, from the bottom. The spare bit on top keeps lines from wrapping:

    3  7 11      <- spare
    2  6 10
    1  5  9      A position is `own`, the discs of the player to move, and `taken`, all discs.
    0  4  8      Adding `bottom` to `taken` carries up to each column's lowest empty cell.

A *threat* is an empty cell that would complete a line.
"""

from typing import NamedTuple

from gridkit import Turn
from gridkit_connect_four._tally import Cell


class Shape(NamedTuple):
    cols: int
    rows: int
    connect: int
    bottom: int
    board: int

    @staticmethod
    def of(cols: int, rows: int, connect: int) -> "Shape":
        bottom = sum(1 << col * (rows + 1) for col in range(cols))
        return Shape(cols, rows, connect, bottom, bottom * ((1 << rows) - 1))

    @property
    def fits_kernels(self) -> bool:
        # The very top bit is a spare one, so such a position fits a signed 64-bit integer.
        return self.cols > 1 and self.cols * (self.rows + 1) <= 64

    def column(self, col: int) -> int:
        return (1 << self.rows) - 1 << col * (self.rows + 1)

    def centre_first(self) -> list[int]:
        return sorted(range(self.cols), key=lambda col: abs(2 * col - self.cols + 1))

    def threats(self, discs: int, taken: int) -> int:
        found = 0
        for step in (1, self.rows, self.rows + 1, self.rows + 2):
            # before[k] has the cells with k discs in a row on one side; after, on the other.
            before, after = [self.board], self.board
            for _ in range(self.connect - 1):
                before.append((before[-1] & discs) << step)
            for run in reversed(before):
                found |= run & after
                after = (after & discs) >> step
        return found & (self.board ^ taken)

    def read(self, turn: Turn[Cell]) -> tuple[int, int]:
        """`own` and `taken`."""
        own = taken = 0
        for (row, col), cell in turn.board.items():
            if cell is not None:
                bit = 1 << col * (self.rows + 1) + self.rows - 1 - row
                taken |= bit
                own |= bit if cell == turn.player else 0
        return own, taken
