"""Layouts with a puzzle on each line: as a string, in a program's form, or a column for each cell.

Beside cell columns may stand an id, a rating or the solution. The header or the first line settles
which columns are the cells, and the other lines must match it.
"""

import math
import re
from collections.abc import Iterator, Sequence

from gridkit import FormatError
from gridkit_sudoku._files.reading import leftovers, soundness
from gridkit_sudoku._files.reading.records import Batch, Record, record_of
from gridkit_sudoku._files.reading.symbols import ODD_BLANKS
from gridkit_sudoku._files.reading.text.cages import written_sums
from gridkit_sudoku._files.reading.text.page import Kind, Line, Page
from gridkit_sudoku._geometry import MAX_SIZE
from gridkit_sudoku._notes import with_notes
from gridkit_sudoku._puzzle import Puzzle

_MOST_SPARE = 4  # Columns beside the cells that could pass for cells.
_MOST_OTHER = 16  # Columns that are not cells.


def whole_line(page: Page, line: Line) -> Sequence[Record | Batch] | None:
    """Whole grids, each as one field; or a line that is already decoded."""
    if not line.ready:
        return on_line(page, line, line.grids) if line.kind is Kind.PUZZLES else None
    page.take(line)
    page.last_grids = len(line.grids)
    return line.ready


def on_line(page: Page, line: Line, grids: Sequence[Sequence[str]]) -> list[Record]:
    """The records of the grids on a line, without their solutions."""
    page.take(line)
    records = [_record(page, line, cells, len(grids) == 1) for cells in grids]
    found = [record.puzzle for record in records if record.puzzle]
    if len(grids) < page.last_grids and all(all(puzzle.cells) for puzzle in found):
        raise FormatError("a solution without its puzzle")
    page.last_grids = len(found) or 1
    if len(found) == len(grids):
        records[0].unread = leftovers.unread(line.number, line.text, "".join(grids[0]))
    if len(found) < 2:
        return records
    if len(set(found)) == 1 and all(found[0].cells):  # A full grid is its own solution.
        return records[:1]
    records = soundness.without_sequels(records)
    kept = {record.puzzle.cells for record in records if record.puzzle}
    if 0 < sum(0 in cells for cells in kept) < len(kept):
        raise FormatError(soundness.MISFIT)
    return records


def _record(page: Page, line: Line, cells: Sequence[str], is_alone: bool) -> Record:
    """The record of one grid. A note of the box marks a puzzle as `write` wrote it."""
    if is_alone and (line.box or line.notes):
        record = Record(line.number, page.decoder.decode(cells, line.box), is_new=bool(line.box))
    else:
        record = record_of(cells, line.number, page.decoder, line.box)
    if record.puzzle and line.notes:
        record.puzzle = with_notes(record.puzzle, line.notes)
    if "labels" in record.rules:
        record.rules |= written_sums(line.text.partition("".join(cells))[2], cells)
    record.source = "line"
    return record


def cell_columns(page: Page, line: Line) -> list[Record] | None:
    if line.kind is not Kind.COLUMNS:
        return None
    if page.columns is None or len(page.columns[0].cells) != len(line.cells):
        page.columns = line, _find_columns(page, line)
    records = on_line(page, line, [*(line.cells[part] for part in page.columns[1]), *line.grids])
    if records[1:] and len({r.puzzle for r in records if r.puzzle and 0 in r.puzzle.cells}) > 1:
        raise FormatError(soundness.MISFIT)
    return records


def _find_columns(page: Page, line: Line) -> list[slice]:
    """The puzzle's columns, and the solution's if it has them."""
    width, names = len(line.cells), page.header.cells
    numbered = (n for n, name in enumerate(names) if re.fullmatch(r"\w*\d\w*", name))  # As r1c1.
    start = next(numbered, None) if len(names) == width else None
    if math.isqrt(width) ** 2 == width and not start and not line.grids:
        return [slice(None)]
    if page.columns and abs(len((first := page.columns[0]).cells) - width) <= _MOST_SPARE:
        raise FormatError(f"{width} fields, but line {first.number} has {len(first.cells)}")
    choices = list(_choices(line.cells))
    choices = [columns for columns in choices if columns[0].start == start] or choices
    if len(choices) < 2:
        return choices[0] if choices else [slice(None)]
    readings = {p: columns for columns in choices if (p := _proper_puzzle(page, line, columns))}
    if len(readings) == 1:
        return readings.popitem()[1]
    if named := [f"the cells from column {at[0].start + 1}" for at in readings.values()]:
        raise soundness.ambiguity(named, "add a header, or remove the other columns")
    raise FormatError(
        f"{width} cells, and no {len(line.cells[choices[0][0]])} in a row are a puzzle with one"
        " solution; if some are ids or ratings, add a header"
    )


def _proper_puzzle(page: Page, line: Line, columns: list[slice]) -> Puzzle | None:
    parts = [*(line.cells[part] for part in columns), *line.grids]
    if len(grids := list(filter(None, map(page.decoder.trial, parts)))) < len(parts):
        return None
    *solutions, puzzle = sorted(grids, key=lambda grid: grid.cells.count(0))
    is_solved = all(soundness.solves(full, puzzle) for full in solutions)
    return puzzle if is_solved and (solutions or soundness.is_proper(puzzle)) else None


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
