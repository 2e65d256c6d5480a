"""Connect-four positions as integers, for search.

Each column takes rows + 1 bits, from the bottom. The spare bit on top keeps lines from wrapping:

    3  7 11      <- spare
    2  6 10
    1  5  9      A position is `own`, the discs of the player to move, and `taken`, all discs.
    0  4  8      Adding `bottom` to `taken` carries up to each column's lowest empty cell.

A *threat* is an empty cell that would complete a line.
"""

from typing import Any, NamedTuple

from gridkit import Turn


class Shape(NamedTuple):
    cols: int
    rows: int
    connect: int
    bottom: int
    board: int

    @staticmethod
    def of(cols: int, rows: int, connect: int) -> "Shape":
        bottom = int(("0" * rows + "1") * cols, 2)
        return Shape(cols, rows, connect, bottom, (bottom << rows) - bottom)

    @property
    def fits_kernels(self) -> bool:
        # The very top bit is a spare one, so such a position fits a signed 64-bit integer.
        return self.cols > 1 and self.cols * (self.rows + 1) <= 64

    @property
    def is_large(self) -> bool:
        """Whether a look at every column takes long enough to overrun a time limit."""
        return self.cols * self.rows > 400

    def column(self, col: int) -> int:
        return ((1 << self.rows) - 1) << (col * (self.rows + 1))

    def centre_first(self) -> list[int]:
        return sorted(range(self.cols), key=lambda col: abs(2 * col - self.cols + 1))

    def threats(self, discs: int, taken: int) -> int:
        if self.connect == 4:  # The same as below, in a third of the time.
            found = (discs << 1) & (discs << 2) & (discs << 3)
            for step in (self.rows, self.rows + 1, self.rows + 2):
                up, down = discs << step, discs >> step
                found |= up & (discs << 2 * step) & ((discs << 3 * step) | down)
                found |= down & (discs >> 2 * step) & ((discs >> 3 * step) | up)
            return found & (self.board ^ taken)
        if self.connect > 4 and discs.bit_count() < self.connect - 1:
            return 0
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

    def read(self, turn: Turn[Any]) -> tuple[int, int]:
        """`own` and `taken`. It looks no higher than the top of each column."""
        own, taken = (bytearray(self.cols * (self.rows + 1) // 8 + 1) for _ in range(2))
        board = turn.board
        for col in range(self.cols):
            for height in range(self.rows):
                if (cell := board[self.rows - 1 - height, col]) is None:
                    break
                byte, bit = divmod(col * (self.rows + 1) + height, 8)
                taken[byte] |= 1 << bit
                own[byte] |= (cell == turn.player) << bit
        return int.from_bytes(own, "little"), int.from_bytes(taken, "little")

    def columns_of(self, cells: int) -> set[int]:
        """The columns in which there is one of `cells`."""
        bits, height = f"{cells:b}"[::-1], self.rows + 1
        return {col for col in range(self.cols) if "1" in bits[col * height : (col + 1) * height]}

    def safe_moves(self, own: int, taken: int) -> int:
        """The cells where the player to move can play, and not lose to the next disc."""
        danger = self.threats(own ^ taken, taken)
        moves = (taken + self.bottom) & self.board
        if forced := moves & danger:
            moves = forced if forced.bit_count() == 1 else 0
        return moves & ~(danger >> 1)
