"""Puzzles from gridkit's own generator, and independent checks."""

import itertools

import gridkit_sudoku as sudoku

EASY = sudoku.parse(
    "43....1859...3...4.26.....9584.2.3.6...58....1..3..4.82.38..54...8..196365...3..."
)
HARD = sudoku.parse(
    "....6.1....4......1....785...86..2....375..6....94.3..5.1..94..4.28.............9"
)
SMALL = "1.....2..3.....4"  # 1243 3421 4312 2134


def units(puzzle):
    size, (high, wide) = puzzle.size, puzzle.box
    groups = {}
    for row, col in itertools.product(range(size), repeat=2):
        for key in (("row", row), ("col", col), ("box", row // high, col // wide)):
            groups.setdefault(key, []).append(row * size + col)
    return groups.values()


def is_solution(solution, puzzle):
    digits = list(range(1, puzzle.size + 1))
    return all(sorted(solution.cells[i] for i in unit) == digits for unit in units(puzzle)) and all(
        given in (0, digit) for given, digit in zip(puzzle.cells, solution.cells, strict=True)
    )


def sat_count(puzzle, limit=2):
    """Count solutions with a SAT solver, which shares no code with gridkit."""
    from pysat.solvers import Cadical153

    size = puzzle.size
    digits = range(1, size + 1)
    choices = [[cell * size + digit for digit in digits] for cell in range(size * size)]
    choices += [
        [cell * size + digit for cell in unit] for unit in units(puzzle) for digit in digits
    ]
    with Cadical153() as solver:
        for choice in choices:
            solver.add_clause(choice)
            for a, b in itertools.combinations(choice, 2):
                solver.add_clause([-a, -b])
        for cell, digit in enumerate(puzzle.cells):
            if digit:
                solver.add_clause([cell * size + digit])
        count = 0
        while count < limit and solver.solve():
            count += 1
            solver.add_clause([-literal for literal in solver.get_model() if literal > 0])
        return count
