"""From records to puzzles.

A puzzle is held back until the next record has been seen, as that may be its regions or cages.
"""

import itertools
from collections.abc import Iterator

from gridkit import FormatError
from gridkit_sudoku._files.reading.records import Batch, Grid, Record, Records
from gridkit_sudoku._files.reading.soundness import (
    MISFIT,
    departures,
    is_proper,
    nearly_solves,
    solves,
)
from gridkit_sudoku._files.reading.symbols import Decoder, at_line
from gridkit_sudoku._files.reading.variants import with_rules
from gridkit_sudoku._notes import with_notes
from gridkit_sudoku._puzzle import Puzzle


def puzzles(records: Records, decoder: Decoder) -> Iterator[Puzzle | Batch]:
    """The puzzles, with their rules, and without their solutions and games in progress."""
    held, givens = None, list[Puzzle]()
    while True:
        try:
            record = next(records, False)
            found = _givens(record, decoder) if isinstance(record, Record) else []
            if held and isinstance(record, Record):
                if _is_sequel(record, found, held, givens):
                    continue
                if _belong_together(held, record):
                    held.grids, givens = held.grids or record.grids, givens or found
                    held.rules |= record.rules
                    continue
        except FormatError:
            if held and not held.rules:  # The damage may be its rules, unless it needs none.
                yield from filter(is_proper, givens)
            raise
        if held:
            yield from _finished(held, givens, decoder) if held.rules else givens
        held, givens = record if isinstance(record, Record) else None, found
        if isinstance(record, Batch):
            yield record
        elif record is False:
            return


def _belong_together(held: Record, record: Record) -> bool:
    """Whether each has what the other lacks: givens, regions, cages or their sums."""
    if (held.grids and record.grids) or (record.is_new and "cages" in held.rules):
        return False
    return held.rules.keys().isdisjoint(record.rules)


def _finished(record: Record, givens: list[Puzzle], decoder: Decoder) -> list[Puzzle]:
    with at_line(record.line):
        found = [with_rules(puzzle, record.rules, decoder) for puzzle in givens]
        found = found or [with_rules(None, record.rules, decoder)]
    return [decoder.checked(puzzle, record.line) for puzzle in found]


def _decoded(grid: Grid, decoder: Decoder) -> Puzzle:
    if grid.puzzle is None:
        puzzle = decoder.decode(grid.cells, grid.lines, grid.box)
    else:
        puzzle = decoder.checked(grid.puzzle, grid.lines[0])
    if not grid.notes:
        return puzzle
    with at_line(grid.lines[-1]):
        return with_notes(puzzle, grid.notes)


def _givens(record: Record, decoder: Decoder) -> list[Puzzle]:
    """The record's grids, but for those that solve or play on another of them."""
    found = [_decoded(grid, decoder) for grid in record.grids]
    if len(found) < 2:
        return found
    unsolved = [puzzle for puzzle in found if not all(puzzle.cells)]
    if record.source == "line" and not unsolved:
        return list(dict.fromkeys(found))
    pairs = (
        itertools.pairwise(found) if record.source == "line" else itertools.permutations(found, 2)
    )
    if any(nearly_solves(later, puzzle) for puzzle, later in pairs):
        raise FormatError(f"line {record.line}: {MISFIT}")
    grids = list(zip(record.grids, found, strict=True))
    starts = [puzzle for grid, puzzle in grids if not grid.is_played]
    kept = [
        puzzle
        for grid, puzzle in grids
        if not any(solves(puzzle, other) for other in unsolved if all(puzzle.cells))
        if not (grid.is_played and any(_plays_on(puzzle, start, record) for start in starts))
    ]
    if record.source == "line" and len(kept) > len(unsolved):
        raise FormatError(f"line {record.line}: {MISFIT}")
    return kept


def _plays_on(played: Puzzle, start: Puzzle, record: Record) -> bool:
    if (missed := departures(played, start)) in (1, 2):
        raise FormatError(
            f"line {record.line}: the marks or the game in progress do not fit the puzzle"
        )
    return missed == 0


def _is_sequel(record: Record, found: list[Puzzle], held: Record, givens: list[Puzzle]) -> bool:
    """Whether a record only solves, or plays on, the puzzle that is held."""
    if record.is_new or record.rules or not found:
        return False
    grid, puzzle = record.grids[0], found[0]
    if not givens:  # A killer needs none.
        return not held.rules.keys().isdisjoint(("cages", "sums")) and all(puzzle.cells)
    last = givens[-1]
    is_short = (
        len(puzzle.cells) < len(last.cells) and len(set(puzzle.cells) - {0}) < puzzle.size - 1
    )
    if is_short and record.source == "line" and not grid.notes:
        raise FormatError(f"line {record.line}: looks like a puzzle that is cut short")
    if grid.is_played and _plays_on(puzzle, last, record):
        return True
    if record.source != "value" and nearly_solves(puzzle, last):
        raise FormatError(f"line {record.line}: {MISFIT}")
    return len(found) == 1 and solves(puzzle, last)
