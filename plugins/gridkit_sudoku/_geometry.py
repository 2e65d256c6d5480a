"""The shape of a grid.

A *box* is (rows, cols), and their product is the grid's *size*. A box one cell thick adds nothing
to rows and columns, so that grid is a plain Latin square. A *unit* is a row, a column or a box; a
cell's *peers* are the other cells of its units. Cells are numbered row by row from 0.
"""

import functools
import math
import operator
from typing import Any, NamedTuple

from gridkit import OptionsError

MIN_SIZE = 3
MAX_SIZE = 25

Box = tuple[int, int]
Cells = tuple[int, ...]


def is_integer(value: object) -> bool:
    """NumPy integers count; booleans do not."""
    return hasattr(value, "__index__") and not isinstance(value, bool)


def checked_box(size: Any, box: Any = None) -> Box:
    """The box of a grid of `size`: `box` if it fits, or by default the squarest wide one."""
    if not is_integer(size) or not MIN_SIZE <= size <= MAX_SIZE:
        raise OptionsError(f"size must be an integer from {MIN_SIZE} to {MAX_SIZE}, not {size!r}")
    size = operator.index(size)
    fitting = [(rows, size // rows) for rows in range(1, size + 1) if size % rows == 0]
    if box is None:
        return max(shape for shape in fitting if shape[0] <= math.isqrt(size))
    if isinstance(box, tuple | list) and all(map(is_integer, box)) and tuple(box) in fitting:
        return fitting[fitting.index(tuple(box))]
    choices = ", ".join(map(str, fitting))
    raise OptionsError(f"box must be one of {choices} for size {size}, not {box!r}")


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
