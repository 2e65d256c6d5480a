"""Tests on decoded grids, which settle what a file with several readings means."""

import dataclasses
import itertools
import operator
from collections.abc import Iterable, Sequence

from gridkit import BudgetError, FormatError
from gridkit_sudoku._files.reading.records import Record
from gridkit_sudoku._files.reading.symbols import Decoder
from gridkit_sudoku._puzzle import Puzzle
from gridkit_sudoku._solving.solver import count_solutions, prompt_budget

MISFIT = "the solution does not fit its puzzle, so one of them is damaged"

_TRIPLE_SIZES = (4, 6, 8, 9, 10, 12, 16, 25)


def clashes(puzzle: Puzzle) -> bool:
    """Whether a unit holds a digit twice."""
    units = ([puzzle.cells[cell] for cell in unit if puzzle.cells[cell]] for unit in puzzle.units)
    return any(len(set(digits)) < len(digits) for digits in units)


def is_proper(puzzle: Puzzle) -> bool:
    """Whether it has exactly one solution, or may have, for all that a short search shows."""
    try:
        return not clashes(puzzle) and count_solutions(puzzle, budget=prompt_budget(puzzle)) == 1
    except BudgetError:
        return True


def soundest(readings: Iterable[Puzzle]) -> list[Puzzle]:
    """Those without a clash; and of several, those with one solution, if any has."""
    sound = [puzzle for puzzle in readings if not clashes(puzzle)]
    return sound if len(sound) < 2 else list(filter(is_proper, sound)) or sound


def ambiguity(readings: Iterable[str], way_out: str) -> FormatError:
    """The error that names each reading."""
    return FormatError(f"this is either {' or '.join(readings)}; {way_out}")


def solves(solution: Puzzle, puzzle: Puzzle) -> bool:
    """Whether `solution` is a full grid that keeps the givens of an unfinished `puzzle`."""
    return all(solution.cells) and not all(puzzle.cells) and not _departures(solution, puzzle)


def nearly_solves(solution: Puzzle, puzzle: Puzzle) -> bool:
    """Whether it misses by too little to be another puzzle, so that one of the two is damaged."""
    blanks = solution.cells.count(0)
    is_telling = blanks <= 2 and 10 < puzzle.cells.count(0) <= len(puzzle.cells) - 17
    return is_telling and 0 < blanks + _departures(solution, puzzle) <= 2


def follows(later: Puzzle, puzzle: Puzzle, is_played: bool) -> bool:
    """Whether a grid solves the puzzle or, if it `is_played`, is a game in progress on it."""
    if is_played and _departures(later, puzzle) in (1, 2):
        raise FormatError("the marks or the game in progress do not fit the puzzle")
    if not is_played and nearly_solves(later, puzzle):
        raise FormatError(MISFIT)
    return not _departures(later, puzzle) if is_played else solves(later, puzzle)


def without_sequels(records: list[Record]) -> list[Record]:
    """Of records that stand together, those that follow no other. Each is a puzzle of its own."""
    sequels = [
        later
        for later, start in itertools.permutations(records, 2)
        if later.puzzle and start.puzzle
        if follows(later.puzzle, start.puzzle, later.is_played and not start.is_played)
    ]
    first, *others = (record for record in records if record not in sequels)
    return [first, *(dataclasses.replace(record, is_new=True) for record in others)]


def _departures(later: Puzzle, puzzle: Puzzle) -> int:
    """How many of the puzzle's givens a later grid does not keep."""
    if later.size != puzzle.size:
        return len(puzzle.cells)
    kept = itertools.compress(later.cells, puzzle.cells)
    return sum(map(operator.ne, kept, filter(None, puzzle.cells)))


def from_triples(givens: Sequence[Sequence[int]], decoder: Decoder) -> Puzzle:
    """The puzzle. Nothing shows that a list is whole, so by default it must have one solution."""
    digit_at = {(row, col): digit for row, col, digit in givens}
    if len(digit_at) < len(givens):
        raise FormatError("the list of rows, columns and digits has a cell twice")
    indexes = {index for place in digit_at for index in place}
    names = {}
    for base, size in itertools.product((0, 1), [decoder.size] if decoder.size else _TRIPLE_SIZES):
        needed = max(max(indexes) + 1 - base, *digit_at.values())
        is_sized = needed <= size and (decoder.size or size <= needed + 1)
        if is_sized and min(indexes) >= base and min(digit_at.values()) >= 0:
            span = range(base, base + size)
            puzzle = Puzzle([digit_at.get((r, c), 0) for r in span for c in span], decoder.box)
            names[puzzle] = f"a {size}x{size} grid counted from {base}"
    best = [puzzle for puzzle in soundest(names) if decoder.size or is_proper(puzzle)]
    if len(best) > 1:
        raise ambiguity([names[puzzle] for puzzle in best], "list a corner cell, with 0 if blank")
    if not best:
        raise FormatError(
            f"as rows, columns and digits, these {len(givens)} triples make no puzzle with one"
            " solution; to allow more solutions, state size="
        )
    return best[0]
