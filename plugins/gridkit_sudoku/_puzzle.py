"""A puzzle as a value."""

import math
from collections.abc import Iterable

import attrs

from gridkit import OptionsError, as_integer
from gridkit_sudoku._geometry import Box, checked_box

SYMBOLS = ".123456789ABCDEFGHIJKLMNOP"


@attrs.frozen(init=False, repr=False)
class Puzzle:
    """A grid's `cells`, row by row with 0 for a blank, and its `box`, (rows, cols).

    The givens may clash. `str()` is one line that `parse` reads back.

    Examples:
        >>> print(Puzzle([1, 0, 0, 0, 0, 0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 4]))
        1.....2..3.....4
    """

    cells: tuple[int, ...]
    box: Box

    def __init__(self, cells: Iterable[int], box: Box | None = None) -> None:
        values = tuple(cells)
        size = math.isqrt(len(values))
        if size * size != len(values):
            raise OptionsError(f"{len(values)} cells do not make a square grid")
        box = checked_box(size, box)
        self.__attrs_init__(tuple([as_integer(v, "a cell", low=0, high=size) for v in values]), box)

    @property
    def size(self) -> int:
        """The number of rows, of columns and of digits."""
        return self.box[0] * self.box[1]

    def __str__(self) -> str:
        line = "".join(SYMBOLS[digit] for digit in self.cells)
        if self.box == checked_box(self.size):
            return line
        return f"{line} box={self.box[0]}x{self.box[1]}"

    def __repr__(self) -> str:
        return f"<Puzzle {self}>"


_set_cells, _set_box = (vars(Puzzle)[name].__set__ for name in ("cells", "box"))


def trusted_puzzle(cells: tuple[int, ...], box: Box) -> Puzzle:
    """A puzzle from values that are known to be sound. Checking them takes longer than solving."""
    puzzle = object.__new__(Puzzle)
    _set_cells(puzzle, cells)
    _set_box(puzzle, box)
    return puzzle


def checked_puzzle(value: Puzzle) -> Puzzle:
    if not isinstance(value, Puzzle):
        raise OptionsError(f"expected a Puzzle, not a {type(value).__name__}; parse() reads text")
    return value
