"""Finding a grid in a table that has more: a header, labels, or empty rows and columns."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gridkit_sudoku._files.reading.symbols import BLANKS, is_numbering

_SMALLEST = 4
_BLANKS = {"0", *BLANKS}

Table = Sequence[Sequence[str]]


class Frame(NamedTuple):
    """The rows and columns of a table that hold a grid."""

    rows: Sequence[int]
    cols: Sequence[int]
    has_labels: bool = False


def is_margin(row: Sequence[str]) -> bool:
    """Whether a row is empty, or numbers the columns after a corner or two."""
    filled = [index for index, cell in enumerate(row) if cell]
    return not filled or any(is_numbering(row[filled[0] + n : filled[-1] + 1]) for n in range(3))


def frames(table: Table) -> Iterator[Frame]:
    """Each place where a grid could be, if the rest is margins."""
    width = len(table[0])
    # A quick look at the ends of the first rows rules out side margins for most grids.
    has_sides = any(len({row[at] for row in table[:_SMALLEST]}) in (1, _SMALLEST) for at in (0, -1))
    for top in range(len(table)):
        yield from _with_spacers(table, top)
        if not top and len(table) > width and not any(table[width]):
            yield Frame(range(width), range(width))  # Empty rows follow.
        largest = min(width, len(table) - top) if top or has_sides else 0
        for size in range(largest, _SMALLEST - 1, -1):
            columns = list(zip(*table[top : top + size], strict=True))
            left, right = _margins(columns), _margins(columns[::-1])
            for start in range(max(0, width - size - right), min(left, width - size) + 1):
                header = [row[start : start + size] for row in table[:top] if any(row)]
                if (top or size < width) and all(map(is_numbering, header)):
                    labels = header or any(table[top][:start]) or any(table[top][start + size :])
                    yield Frame(range(top, top + size), range(start, start + size), bool(labels))
        if not is_margin(table[top]):
            return


def _margins(columns: Table) -> int:
    """How many columns, from the first, are empty, number the rows, or repeat an id."""
    for count, (column, beside) in enumerate(itertools.pairwise(columns)):
        is_id = len(set(column)) == 1 and (column[0] not in _BLANKS or is_numbering(beside))
        if not (is_id or is_numbering(column)):
            return count
    return len(columns)


def _with_spacers(table: Table, top: int) -> Iterator[Frame]:
    """A grid with an empty row or column, or both, between its boxes."""
    for side in (2, 3, 4):
        kept = [index for index in range(side * side + side - 1) if index % (side + 1) != side]
        for rows, cols in ((kept, kept), (range(side * side), kept), (kept, range(side * side))):
            if cols[-1] + 1 == len(table[0]) and top + rows[-1] < len(table):
                cells = itertools.product(range(rows[-1] + 1), range(cols[-1] + 1))
                gaps = (table[top + r][c] for r, c in cells if r not in rows or c not in cols)
                if all(cell in ("", "|") for cell in gaps):
                    yield Frame([top + row for row in rows], cols)
