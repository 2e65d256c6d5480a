"""The shape of a grid.

A *box* is (rows, cols), and their product is the grid's *size*. A box one cell thick adds nothing
to rows and columns, so that grid is a plain Latin square. A *unit* is a row, a column or a box; a
cell's *peers* are the other cells of its units. Cells are numbered row by row from 0.
"""

import contextlib
import functools
import math
from typing import Any, NamedTuple

from gridkit import OptionsError, as_integer

MIN_SIZE = 3
MAX_SIZE = 25

Box = tuple[int, int]
Cells = tuple[int, ...]


def checked_box(size: Any, box: Any = None) -> Box:
    """The box of a grid of `size`: `box` if it fits, or by default the squarest wide one."""
    size = as_integer(size, "size", low=MIN_SIZE, high=MAX_SIZE)
    fitting = [(rows, size // rows) for rows in range(1, size + 1) if size % rows == 0]
    if box is None:
        return max(shape for shape in fitting if shape[0] <= math.isqrt(size))
    if (pair := _as_pair(box)) and pair in fitting:
        return pair
    choices = ", ".join(map(str, fitting))
    raise OptionsError(f"box must be one of {choices} for size {size}, not {box!r}")


def size_of(box: Any) -> int:
    """The size that a caller means by giving only a `box`, or none."""
    return math.prod(_as_pair(box) or (3, 3))


def _as_pair(box: Any) -> Box | None:
    if isinstance(box, tuple | list) and len(box) == 2:
        with contextlib.suppress(OptionsError):
            return as_integer(box[0], "rows"), as_integer(box[1], "cols")
    return None


class Geometry(NamedTuple):
    """The units and peers of one shape of grid."""

    size: int
    box: Box
    rows: tuple[Cells, ...]
    cols: tuple[Cells, ...]
    boxes: tuple[Cells, ...]  # Empty for a Latin square.
    units: tuple[Cells, ...]  # Rows, then columns, then boxes.
    peers: tuple[Cells, ...]  # By cell.


@functools.cache
def geometry(box: Box) -> Geometry:
    """The geometry of the grid with this box, computed once."""
    high, wide = box
    size = high * wide
    rows = tuple(tuple(range(row * size, (row + 1) * size)) for row in range(size))
    cols = tuple(zip(*rows, strict=True))
    boxes = tuple(
        tuple(cell for row in rows[top : top + high] for cell in row[left : left + wide])
        for top in range(0, size, high)
        for left in range(0, size, wide)
        if 1 not in box
    )
    units = rows + cols + boxes
    seen: list[set[int]] = [set() for _ in range(size * size)]
    for unit in units:
        for cell in unit:
            seen[cell].update(unit)
    peers = tuple(tuple(sorted(cells - {cell})) for cell, cells in enumerate(seen))
    return Geometry(size, box, rows, cols, boxes, units, peers)
