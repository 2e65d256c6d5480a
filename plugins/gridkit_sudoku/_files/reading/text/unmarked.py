"""Layouts with no mark for a blank or for the end of a row, so that they must prove sound."""

import itertools
import math
import re

from gridkit import FormatError
from gridkit_sudoku._files.reading.records import Record
from gridkit_sudoku._files.reading.soundness import clashes, from_triples, is_proper
from gridkit_sudoku._files.reading.text.page import Kind, Line, Page
from gridkit_sudoku._files.reading.text.rows import BAR, BARS, whole
from gridkit_sudoku._puzzle import Puzzle

_CELL = re.compile(r"(?:- ){0,2}(-1|\d\d?|[._]|nan|null|-?\d\d?\.0+|-?\d\.\d+e\+0[01]),?$")
_TRIPLE = re.compile(
    r"""[|" ]*(\d\d?)[\s,;|"]+(\d\d?)[\s,;:=|"]+(\d\d?)[\s,;|"]*$
    | (\d)(\d)(\d)(?:\ 0)?$  # Run together, as in the clauses for a SAT solver.
    """,
    re.VERBOSE,
)
_BOXED = re.compile(f"[1-9 ]*[{BARS}][1-9 {BARS}]*")
_BARE = re.compile("[1-9 ]*")
_COLUMNS = (("row", "r", "y", "i"), ("col", "column", "c", "x", "j"))


def triples(page: Page, line: Line) -> list[Record] | None:
    """A row, a column and a digit on each line. A header may put them in another order."""
    lines = page.run(lambda at: _TRIPLE.fullmatch(at.text))
    if len(lines) < 4 or page.decoder.size == 3:
        return None
    found = [[int(number) for number in _TRIPLE.findall(at.text)[0] if number] for at in lines]
    may_be_grids = max(map(max, found)) <= 3  # Of 3x3.
    if may_be_grids and not clashes(Puzzle(found[0] + found[1] + found[2])):
        return None
    names = re.findall("[a-z]+", page.title.lower())
    places = [index for column in _COLUMNS for index, name in enumerate(names) if name in column]
    order = [*places, 3 - sum(places)] if len(names) == 3 and len(places) == 2 else [0, 1, 2]
    try:
        puzzle = from_triples([[row[i] for i in order] for row in found], page.decoder)
    except FormatError:
        if may_be_grids:
            return None
        raise
    return page.take(lines[-1], puzzle)


def column(page: Page, line: Line) -> list[Record] | None:
    """A digit on each line, as a flat array is saved, or as YAML lists rows."""
    if len(lines := page.run(lambda at: _CELL.fullmatch(at.text.lower()))) < 16:
        return None
    cells = [whole(_CELL.sub(r"\1", at.text.lower())) for at in lines]
    if math.isqrt(len(cells)) ** 2 != len(cells) or clashes(puzzle := page.decoder.decode(cells)):
        raise FormatError(f"these {len(cells)} cells, one a line, are no puzzle")
    return page.take(lines[-1], puzzle)


def boxed_spaces(page: Page, first: Line) -> list[Record] | None:
    """A grid of up to 9x9 whose blanks are spaces, with bars between its boxes."""
    if not _BOXED.fullmatch(first.raw):
        return None
    ahead = page.run(lambda at: at.kind is Kind.RULE or _BOXED.fullmatch(at.raw), 40)
    rows = [line for line in ahead if _BOXED.fullmatch(line.raw)]
    for size in (size for size in (9, 8, 6, 4) if len(rows) % size == 0):
        parts = [_boxes(line.raw, first.raw) for line in rows[:size]]
        wide = size // max(len(parts[0]), 1)
        cells = [cell for row in parts for part in row for cell in _slots(part, wide)]
        if 1 < wide < size and _is_grid(cells, size) and page.decoder.size in (None, size):
            box = None if page.decoder.box else (size // wide, wide)
            if not clashes(puzzle := page.decoder.decode(cells, box)):
                return page.take(rows[size - 1], puzzle)
    return None


def bare_spaces(page: Page, first: Line) -> list[Record] | None:
    """A 9x9 grid of the same kind without bars. Spaces are easily lost, so it must be proper."""
    is_wide = len(first.raw) >= (1 if first.text else 9)
    if not (is_wide and page.decoder.size in (None, 9) and _BARE.fullmatch(first.raw)):
        return None
    rows = page.run(lambda at: _BARE.fullmatch(at.text), 11)
    bands = [row for index, row in enumerate(rows) if index % 4 != 3 or row.text]
    readings = [(first, list(map(str.strip, first.raw)))] + [
        (block[-1], [cell for row in block for cell in _slots(row.raw.ljust(width)[:width], 9)])
        for block, width in itertools.product((rows[:9], bands), (9, 18, 27))
        if all(len(row.raw.rstrip()) <= width for row in block)
    ]
    for last, cells in readings:
        is_grid = _is_grid(cells, 9) and sum(map(bool, cells)) >= 17
        if is_grid and is_proper(puzzle := page.decoder.decode(cells)):
            return page.take(last, puzzle)
    is_as_long = 60 < len(first.raw) <= 90 and "   " in first.text and len(rows) == 1
    if is_as_long and first.kind is not Kind.COLUMNS and len(first.cells) not in (9, 16, 25):
        raise FormatError("if spaces are blanks, this is not 81 cells with one solution")
    return None


def _boxes(text: str, model: str) -> list[str]:
    """The text between bars, at one width. Nothing, if the bars are not those of `model`."""
    if [bar.start() for bar in BAR.finditer(text)] != [bar.start() for bar in BAR.finditer(model)]:
        return []
    first, *inner, last = BAR.split(text)
    if len(inner) > 1 and not (first + last).strip() and len(first) < len(inner[0]):
        return inner  # There are bars at both ends.
    width = len(inner[0] if inner else first)
    return [first.rjust(width), *inner, last.rstrip().ljust(width)]


def _slots(text: str, count: int) -> list[str]:
    """What stands in each of `count` equal parts, which may share a space at either end."""
    step = (len(text) + 1) // count if count else 0
    if not step or text[step * count :].strip():
        return []
    return [text[start : start + step].strip() for start in range(0, step * count, step)]


def _is_grid(cells: list[str], size: int) -> bool:
    """A few spaces among digits are damage rather than blanks."""
    is_whole = len(cells) == size * size and all(len(cell) < 2 for cell in cells)
    return is_whole and size <= cells.count("") and max(cells) <= str(size)
