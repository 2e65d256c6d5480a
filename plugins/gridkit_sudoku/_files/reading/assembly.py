"""From records to puzzles.

A puzzle is held back until the next record has been seen, as that may be its regions or cages.
"""

import itertools
from collections.abc import Iterator

from gridkit import FormatError
from gridkit_sudoku._files.reading.records import Batch, Record, Records
from gridkit_sudoku._files.reading.soundness import follows, is_proper, solves
from gridkit_sudoku._files.reading.symbols import AtLine, Decoder
from gridkit_sudoku._files.reading.variants import with_rules
from gridkit_sudoku._puzzle import Puzzle


def puzzles(records: Records, decoder: Decoder) -> Iterator[Puzzle | Batch]:
    """The puzzles, with their rules, and without their solutions and games in progress."""
    held = None
    try:
        for record in itertools.chain(records, [None]):
            if held and isinstance(record, Record) and _absorbs(held, record):
                continue
            if held and (held.puzzle or held.rules):
                yield _finished(held, decoder)
            held = record if isinstance(record, Record) else None
            if isinstance(record, Batch):
                yield record
    except FormatError:
        # The damage may be the held puzzle's rules, unless it needs none.
        if held and held.puzzle and not held.rules and is_proper(held.puzzle):
            yield _finished(held, decoder)
        raise


def _absorbs(held: Record, record: Record) -> bool:
    """Whether a record is part of the held one. What that lacks is taken from it."""
    if held.puzzle and record.puzzle:
        with AtLine(record.line):
            return _is_sequel(record, record.puzzle, held.puzzle)
    is_killer = not held.rules.keys().isdisjoint(("cages", "sums"))
    if is_killer and record.puzzle and all(record.puzzle.cells) and not record.is_new:
        return True  # Its solution, as a killer needs no givens.
    if (record.is_new and "cages" in held.rules) or held.rules.keys() & record.rules:
        return False
    held.puzzle, held.unread = held.puzzle or record.puzzle, held.unread or record.unread
    held.rules |= record.rules
    return True


def _is_sequel(record: Record, later: Puzzle, puzzle: Puzzle) -> bool:
    """Whether a record's grid only solves, or plays on, the puzzle before it."""
    if record.is_new or record.rules:
        return False
    is_smaller = record.source == "line" and len(later.cells) < len(puzzle.cells)
    if is_smaller and not later.variant and len(set(later.cells) - {0}) < later.size - 1:
        raise FormatError("looks like a puzzle that is cut short")
    if record.source == "value":
        return solves(later, puzzle)
    return follows(later, puzzle, record.is_played)


def _finished(record: Record, decoder: Decoder) -> Puzzle:
    puzzle = record.puzzle
    if not puzzle or record.rules or decoder.size:
        with AtLine(record.line):
            puzzle = with_rules(puzzle, record.rules, decoder)
            decoder.check(puzzle.size, None if puzzle.regions else puzzle.box)
    if record.unread and not is_proper(puzzle):
        raise FormatError(
            f"line {record.unread[0]}: {record.unread[1][:40]!r} looks like a variant's rules,"
            " damaged or in an unknown form; without them, the puzzle beside it has no solution or"
            " several"
        )
    return puzzle
