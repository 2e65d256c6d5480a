"""Comparing a player's digits with the solution."""

import functools
import itertools

from gridkit import Board, OptionsError, Position
from gridkit_sudoku._playing.moves import Cell
from gridkit_sudoku._puzzle import Puzzle, with_cells
from gridkit_sudoku._solving.solver import BUDGET, solutions, solve


@functools.lru_cache(maxsize=64)
def only_solution(puzzle: Puzzle) -> Puzzle | None:
    found = list(itertools.islice(solutions(puzzle, BUDGET), 2))
    return found[0] if len(found) == 1 else None


def compare(board: Board[Cell], puzzle: Puzzle) -> tuple[list[Position], Puzzle]:
    """The wrong entries, and a solution that keeps all the others."""
    entries = list(board.items())
    solution = only_solution(puzzle)
    if solution is None:
        # With several solutions, an entry is wrong only if none is left that has it.
        played = tuple(cell.digit or 0 for _, cell in entries)
        solution = solve(with_cells(puzzle, played))
    if solution is None:
        kept, solution = list(puzzle.cells), solve(puzzle)
        for index, digit in enumerate(played):
            if digit and not kept[index]:
                kept[index] = digit
                better = solve(with_cells(puzzle, tuple(kept)))
                kept[index], solution = (digit, better) if better else (0, solution)
    if solution is None:
        raise OptionsError("the puzzle has no solution")
    pairs = zip(entries, solution.cells, strict=True)
    return [at for (at, cell), true in pairs if cell.digit not in (None, true)], solution
