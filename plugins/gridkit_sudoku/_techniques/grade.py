"""How hard a puzzle is for a person."""

import itertools
from typing import NamedTuple

import attrs

from gridkit import OptionsError, Random
from gridkit_sudoku._difficulty import difficulty_of
from gridkit_sudoku._puzzle import Puzzle
from gridkit_sudoku._solving.bits import Bits, each_bit
from gridkit_sudoku._solving.solver import BUDGET, bits_of, solutions
from gridkit_sudoku._techniques import easiest_deduction
from gridkit_sudoku._techniques.grid import Deduction, Grid
from gridkit_sudoku._techniques.singles import easiest_singles

BEYOND = 9.0

_WALKS = 4


@attrs.frozen
class Grade:
    """What `grade` finds."""

    difficulty: str
    """One of "easy", "medium", "hard" and "expert"; or "beyond" the techniques."""
    rating: float
    """The hardest step needed, on the scale of Sudoku Explainer; 9.0 if beyond the techniques."""
    effort: float
    """Grows with the time that people take. It has no unit: compare puzzles of one size."""
    techniques: tuple[str, ...]
    """Those that were needed, easiest first."""


def grade(puzzle: Puzzle, *, budget: int = BUDGET) -> Grade:
    """Solve a proper puzzle as a person would, always by the easiest step, and say how it went.

    Raises:
        OptionsError: The puzzle has no solution, or several.
        BudgetError: Finding that out took more than `budget` guesses.
    """
    proper_solution(puzzle, budget, "grade")
    bits = bits_of(puzzle)
    givens = bits.encode(puzzle.cells)
    path = solving_path(bits, givens)
    needed = {step.technique: None for step in sorted(path, key=lambda step: step.rating)}
    effort = sum(_effort(bits, givens, path, Random(seed)) for seed in range(_WALKS)) / _WALKS
    rating = rating_of(path)
    return Grade(difficulty_of(rating), rating, round(effort, 2), tuple(filter(None, needed)))


def proper_solution(puzzle: Puzzle, budget: int, wanted: str) -> Puzzle:
    """The only solution. Without one, the error says that the puzzle has no `wanted`."""
    found = list(itertools.islice(solutions(puzzle, budget), 2))
    if len(found) != 1:
        problem = "several solutions" if found else "no solution"
        raise OptionsError(f"a puzzle with {problem} has no {wanted}")
    return found[0]


class PathStep(NamedTuple):
    """A deduction, or all the singles of one kind. With no technique, it is where logic ran out."""

    technique: str
    rating: float
    grid: Grid  # Before the step.
    singles: int = 0
    deduction: Deduction | None = None

    @property
    def removes(self) -> int:
        return self.deduction.removes if self.deduction else 0


def solving_path(
    bits: Bits, placed: int, candidates: int | None = None, hardest: float = BEYOND
) -> list[PathStep]:
    """The easiest step again and again, up to a rating, in a puzzle that has one solution."""
    candidates, path = bits.place(bits.all if candidates is None else candidates, placed), []
    while candidates:
        grid = Grid(bits, candidates, placed)
        name, rating, singles = easiest_singles(bits, candidates, bits.area - placed.bit_count())
        if singles and rating <= hardest:
            path.append(PathStep(name, rating, grid, singles))
            candidates, placed = bits.place(candidates, singles), placed | singles
        elif found := easiest_deduction(grid, unique=True, hardest=hardest):
            path.append(PathStep(found.technique, found.rating, grid, 0, found))
            candidates ^= found.removes
        else:
            return [*path, PathStep("", BEYOND, grid)]
    return path


def rating_of(path: list[PathStep]) -> float:
    return max((step.rating for step in path), default=0.0)


def _effort(bits: Bits, givens: int, path: list[PathStep], random: Random) -> float:
    """Place one single at a time, at random. The fewer there are to see, the longer each takes.

    A single in a line is half as easy to see as one in a box, and a naked one half that again.
    In whatever order they are placed, singles run out at the same points, where the path's
    deductions take over. Each of those costs its rating.
    """
    candidates, blanks = bits.place(bits.all, givens), bits.area - givens.bit_count()
    deductions = (step for step in path if step.removes)
    effort = 0.0
    while blanks:
        in_boxes, in_lines = bits.hidden_singles(candidates, blanks)
        hidden = in_boxes | in_lines
        if singles := hidden | bits.naked_singles(candidates, blanks):
            effort += 4 / (1 + 2 * in_boxes.bit_count() + hidden.bit_count() + singles.bit_count())
            candidates = bits.place(candidates, 1 << random.choice(list(each_bit(singles))))
            blanks -= 1
        elif step := next(deductions, None):
            effort += step.rating
            candidates ^= step.removes
        else:
            return effort + BEYOND * blanks
    return effort
