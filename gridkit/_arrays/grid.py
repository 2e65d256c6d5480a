"""How array rules number cells, and the actions that name them.

Cells lie in one flat array with a border of `EDGE` around them, so a step from any cell is an
addition that needs no bounds check. One column of border serves as both the left and the right:

    #  #  #  #          0  1  2  3
    #  a  b  c          4  5  6  7
    #  d  e  f          8  9 10 11
    #  #  #  #  #      12 13 14 15 16
"""

import functools
import itertools
from collections.abc import Iterator
from typing import Any

from gridkit._values.board import Board, Pair
from gridkit._values.cell_limit import check_cells
from gridkit._values.integers import as_integer
from gridkit._values.position import Position

EMPTY = 0
"""The code of an empty cell."""
EDGE = 255
"""The code of the border around the board."""
PASS = -1
"""The action of a player who passes."""

_INDEX_BITS = 24


class Grid:
    """The geometry of a board. A cell is an index into `State.cells`, and a step is an offset.

    `for at in grid` visits the cells in reading order, and `at in grid` is false for the border.
    `border` is how far past the board a single step may land: 2 for a knight.

    Examples:
        >>> grid = Grid(2, 3)
        >>> at = grid.at(0, 1) + grid.down + grid.right
        >>> grid.row(at), grid.col(at)
        (1, 2)
    """

    rows: int
    """The number of rows."""
    cols: int
    """The number of columns."""
    up: int
    """The step towards row 0."""
    down: int
    """The step away from row 0."""
    left = -1
    """The step towards column 0."""
    right = 1
    """The step away from column 0."""

    def __init__(self, rows: int, cols: int, border: int = 1) -> None:
        self.rows = as_integer(rows, "rows", low=1, high=Board.MAX_SIDE)
        self.cols = as_integer(cols, "cols", low=1, high=Board.MAX_SIDE)
        check_cells(self.rows, self.cols)
        self._border = as_integer(border, "border", low=1, high=Board.MAX_SIDE)
        self.down = self.cols + self._border
        self.up = -self.down
        self._first = self._border * (self.down + 1)
        self._reciprocal = (1 << 32) // self.down + 1  # Compiled code multiplies to find a row.

    def at(self, row: int, col: int) -> int:
        """The cell at a row and column, both counted from 0."""
        return self._first + row * self.down + col

    def row(self, at: int) -> int:
        """A cell's row."""
        return (at - self._first) // self.down

    def col(self, at: int) -> int:
        """A cell's column."""
        return (at - self._first) % self.down

    @functools.cached_property
    def orthogonal(self) -> tuple[int, ...]:
        """The steps up, left, right and down."""
        return self.up, -1, 1, self.down

    @functools.cached_property
    def diagonal(self) -> tuple[int, ...]:
        """The four diagonal steps, in reading order."""
        return self.up - 1, self.up + 1, self.down - 1, self.down + 1

    @functools.cached_property
    def around(self) -> tuple[int, ...]:
        """All eight steps, in reading order."""
        up, down = self.up, self.down
        return up - 1, up, up + 1, -1, 1, down - 1, down, down + 1

    @functools.cached_property
    def hexagonal(self) -> tuple[int, ...]:
        """The six steps between hexagons, where each row lies half a cell right of the last."""
        return self.up, self.up + 1, -1, 1, self.down - 1, self.down

    @functools.cached_property
    def axes(self) -> tuple[int, ...]:
        """One step along each straight line: across, down and the two diagonals."""
        return 1, self.down, self.down + 1, self.down - 1

    def position(self, at: int) -> Position:
        """A cell as a `Position`, for moves and messages. Compiled code cannot call it."""
        return Position(*divmod(at - self._first, self.down))

    def index(self, position: Pair) -> int:
        """The cell at a `Position`."""
        return self.at(position[0], position[1])

    def __contains__(self, at: int) -> bool:
        return 0 <= self.row(at) < self.rows and self.col(at) < self.cols

    def __len__(self) -> int:
        return self.rows * self.cols

    def __iter__(self) -> Iterator[int]:
        return iter(self._indexes)

    @functools.cached_property
    def _indexes(self) -> tuple[int, ...]:
        starts = range(self._first, self.at(self.rows, 0), self.down)
        return tuple(itertools.chain(*(range(start, start + self.cols) for start in starts)))

    def _empty_cells(self) -> bytearray:
        edge = bytearray([EDGE])
        row = bytearray(self.cols) + edge * self._border
        return edge * self._first + row * self.rows + edge * (self._border * self.down)

    def __reduce__(self) -> tuple[Any, ...]:
        return Grid, (self.rows, self.cols, self._border)

    def __repr__(self) -> str:
        return f"Grid({self.rows}, {self.cols})"


def pair(source: int, target: int) -> int:
    """The action that goes from one cell to another."""
    return (source << _INDEX_BITS) | target


def unpair(action: int) -> tuple[int, int]:
    """The two cells of a `pair`. For an action that is a single cell, the first is 0."""
    return action >> _INDEX_BITS, action & ((1 << _INDEX_BITS) - 1)
