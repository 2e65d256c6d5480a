"""Layouts with a puzzle on each line: as a string, in a program's form, or a column for each cell.

Beside cell columns may stand an id, a rating or the solution. The header or the first line settles
which columns are the cells, and the other lines must match it.
"""

import math
import re
from collections.abc import Iterator, Sequence
from typing import cast

from gridkit import FormatError
from gridkit_sudoku._files.reading.records import Batch, Grid, Record, from_grids, ready, record_of
from gridkit_sudoku._files.reading.soundness import MISFIT, ambiguity, is_proper, solves
from gridkit_sudoku._files.reading.symbols import ODD_BLANKS
from gridkit_sudoku._files.reading.text.cages import written_sums
from gridkit_sudoku._files.reading.text.page import Kind, Line, Page
from gridkit_sudoku._geometry import MAX_SIZE
from gridkit_sudoku._puzzle import Puzzle

_MOST_SPARE = 4  # Columns beside the cells that could pass for cells.
_MOST_OTHER = 16  # Columns that are not cells.


def ready_made(page: Page, line: Line) -> list[Record | Batch] | None:
    """A program's line, or a batch. Its first and last lines may belong with their neighbours."""
    if line.puzzle:
        page.skip()
        return [ready(line.puzzle, line.number)]
    if line.kind is not Kind.BATCH:
        return None
    page.skip()
    grids, page.last_grids = cast(tuple[str, ...], line.grids), 1 + bool(line.cells)
    numbers = line.number, line.number + len(grids) - 1
    ends = [
        Record(number, [Grid((), [number], puzzle=puzzle)], dict(page.promised), "line")
        for puzzle, number in zip(from_grids(grids[:1] + grids[1:][-1:]), numbers, strict=False)
    ]
    return [ends[0], Batch(grids[1:-1]), ends[1]] if len(grids) > 2 else [*ends]


def fields(page: Page, line: Line) -> list[Record] | None:
    """Whole grids, each as one field."""
    return on_line(page, line, line.grids) if line.kind is Kind.PUZZLES else None


def on_line(page: Page, line: Line, written: Sequence[Sequence[str]]) -> list[Record]:
    """The record of the grids on a line. A note of the box marks a puzzle as `write` wrote it."""
    page.skip()
    if len(written) < page.last_grids:
        found = [page.decoder.decode(cells, [line.number], line.box) for cells in written]
        if all(all(puzzle.cells) for puzzle in found):
            raise FormatError(f"line {line.number}: a solution without its puzzle")
    grids = [Grid(cells, [line.number], line.box, line.notes) for cells in written]
    if len(grids) == 1 and (line.box or line.notes):
        record = Record(line.number, grids, source="line", is_new=bool(line.box))
    else:
        record = record_of(grids, "line")
    if page.promised and not line.notes:
        record.rules |= page.promised
    if (labels := record.rules.get("labels")) and isinstance(labels.cells, str):
        record.rules |= written_sums(line.text.partition(labels.cells)[2], labels.cells)
    page.last_grids = len(record.grids) or 1
    return [record]


def cell_columns(page: Page, line: Line) -> list[Record] | None:
    if line.kind is not Kind.COLUMNS:
        return None
    if page.columns is None or len(page.columns[0].cells) != len(line.cells):
        page.columns = line, _find_columns(page, line)
    written = [*(line.cells[columns] for columns in page.columns[1]), *line.grids]
    [record] = on_line(page, line, written)
    found = (page.decoder.decode(grid.cells, grid.lines, grid.box) for grid in record.grids)
    if len(record.grids) > 1 and len({puzzle for puzzle in found if not all(puzzle.cells)}) > 1:
        raise FormatError(f"line {line.number}: {MISFIT}")
    return [record]


def _find_columns(page: Page, line: Line) -> list[slice]:
    """The puzzle's columns, and the solution's if it has them."""
    width, names = len(line.cells), page.header.cells
    numbered = (n for n, name in enumerate(names) if re.fullmatch(r"\w*\d\w*", name))  # As r1c1.
    start = next(numbered, None) if len(names) == width else None
    if math.isqrt(width) ** 2 == width and not start and not line.grids:
        return [slice(None)]
    if page.columns and abs(len((first := page.columns[0]).cells) - width) <= _MOST_SPARE:
        raise FormatError(
            f"line {line.number}: {width} fields, but line {first.number} has {len(first.cells)}"
        )
    choices = list(_choices(line.cells))
    choices = [columns for columns in choices if columns[0].start == start] or choices
    if len(choices) < 2:
        return choices[0] if choices else [slice(None)]
    readings = {p: columns for columns in choices if (p := _proper_puzzle(page, line, columns))}
    if len(readings) == 1:
        return readings.popitem()[1]
    if named := {p: f"the cells from column {at[0].start + 1}" for p, at in readings.items()}:
        raise ambiguity(line.number, named, "add a header, or remove the other columns")
    count = choices[0][0].stop - choices[0][0].start
    raise FormatError(
        f"line {line.number}: {width} cells, and no {count} in a row are a puzzle with one"
        " solution; if some are ids or ratings, add a header"
    )


def _proper_puzzle(page: Page, line: Line, columns: list[slice]) -> Puzzle | None:
    parts = [*(line.cells[part] for part in columns), *line.grids]
    if len(grids := list(filter(None, map(page.decoder.trial, parts)))) < len(parts):
        return None
    *solutions, puzzle = sorted(grids, key=lambda grid: grid.cells.count(0))
    is_sound = all(solves(full, puzzle) for full in solutions) if solutions else is_proper(puzzle)
    return puzzle if is_sound else None


def _choices(cells: Sequence[str]) -> Iterator[list[slice]]:
    """Each way to place one grid, or two, in the longest run of fields that could be cells."""
    marks = "".join("c" if len(f) <= 2 or f.lower() in ODD_BLANKS else " " for f in cells)
    run = max(marks.split(), key=len, default="")
    first = marks.index(run)
    for size in range(4, MAX_SIZE + 1) if len(cells) - len(run) <= _MOST_OTHER else ():
        for count in (1, 2):
            area = size * size
            if (spare := len(run) - count * area) <= _MOST_SPARE:
                for start in range(first, first + spare + 1):
                    yield [slice(start + n * area, start + (n + 1) * area) for n in range(count)]
