"""Finding a grid in a table that has more: a header, labels, or empty rows and columns."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gridkit_sudoku._files.reading.symbols import BLANKS, is_numbering

_SMALLEST = 4

Table = Sequence[Sequence[str]]


class Frame(NamedTuple):
    """The rows and columns of a table that hold a grid."""

    rows: Sequence[int]
    cols: Sequence[int]
    has_labels: bool = False


def is_margin(row: Sequence[str]) -> bool:
    """Whether a row is empty, or numbers the columns after a corner or two."""
    cells = list(row)
    while cells and not cells[-1]:
        cells.pop()
    first = next((index for index, cell in enumerate(cells) if cell), 0)
    return not cells or any(is_numbering(cells[first + corner :]) for corner in range(3))


def frames(table: Table) -> Iterator[Frame]:
    """Each place where a grid could be, if the rest is margins."""
    width = len(table[0])
    for top in range(len(table)):
        if top and not is_margin(table[top - 1]):
            return
        yield from _with_spacers(table, top)
        if not top and len(table) > width and not any(table[width]):
            yield Frame(range(width), range(width))  # Empty rows follow.
        if not top and not _may_have_side_margins(table[:_SMALLEST]):
            continue
        for size in range(min(width, len(table) - top), _SMALLEST - 1, -1):
            body = table[top : top + size]
            left, right = _margins(body, range(width)), _margins(body, range(width)[::-1])
            for start in range(max(0, width - size - right), min(left, width - size) + 1):
                cols = range(start, start + size)
                header = [row[start : start + size] for row in table[:top] if any(row)]
                if (top or size < width) and all(map(is_numbering, header)):
                    labels = any(body[0][:start]) or any(body[0][start + size :])
                    yield Frame(range(top, top + size), cols, labels or bool(header))


def _may_have_side_margins(rows: Table) -> bool:
    """A quick look at the ends of the first rows, which settles it for most grids."""
    sides = ([row[0] for row in rows], [row[-1] for row in rows])
    return any(len(set(side)) in (1, _SMALLEST) for side in sides)


def _margins(body: Table, order: range) -> int:
    """How many columns, from one side, are empty, number the rows, or repeat an id."""
    for count, col in enumerate(order):
        first = body[0][col]
        if first == body[1][col] == body[-1][col] and all(row[col] == first for row in body):
            beside = [row[order[(count + 1) % len(order)]] for row in body]
            if first and first in "0" + BLANKS and not is_numbering(beside):
                return count
        elif not (body[1][col] and body[-1][col] and is_numbering([row[col] for row in body])):
            return count
    return len(order)


def _with_spacers(table: Table, top: int) -> Iterator[Frame]:
    """A grid with an empty row or column, or both, between its boxes."""
    for side in (2, 3, 4):
        kept = [index for index in range(side * side + side - 1) if index % (side + 1) != side]
        for rows, cols in ((kept, kept), (range(side * side), kept), (kept, range(side * side))):
            if cols[-1] + 1 == len(table[0]) and top + rows[-1] < len(table):
                block = enumerate(table[top : top + rows[-1] + 1])
                gaps = (
                    cell
                    for r, row in block
                    for c, cell in enumerate(row)
                    if r not in rows or c not in cols
                )
                if all(cell in ("", "|") for cell in gaps):
                    yield Frame([top + row for row in rows], cols)
