"""Solving and generating many puzzles: on compiled kernels and several workers, if asked or apt."""

import functools
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from gridkit import BudgetError, Random, as_integer
from gridkit.bulk import Backend, map_chunks, use_compiled
from gridkit_sudoku._difficulty import with_usual_defaults
from gridkit_sudoku._generating import digging
from gridkit_sudoku._generating.generate import make_puzzle
from gridkit_sudoku._generating.order import Order, checked_order
from gridkit_sudoku._geometry import Box
from gridkit_sudoku._kernels import compiled_digging, compiled_solver
from gridkit_sudoku._puzzle import Puzzle, checked_puzzle, trusted_puzzle
from gridkit_sudoku._solving.solver import BUDGET, solutions

if TYPE_CHECKING:
    from concurrent.futures import Executor

_WORTH_SOLVING = 500  # In pure Python, this many hard puzzles take as long as loading the kernel.
_KERNEL_STEPS = 20_000  # More than any proper puzzle needs.


class Solved(NamedTuple):
    """What `solve_many` finds for one puzzle."""

    solution: Puzzle | None
    """What `solve` gives; `None` too if it is over budget."""
    count: int | None  # type: ignore[assignment]
    """The number of solutions: 0, 1, 2 for two or more, or `None` if it is over budget."""


def solve_many(
    puzzles: Iterable[Puzzle],
    *,
    budget: int = BUDGET,
    backend: Backend = "auto",
    executor: "Executor | None" = None,
    progress: Callable[[int], object] | None = None,
) -> Iterator[Solved]:
    """Stream the solution of each puzzle, in order, with the proof that it is the only one.

    A puzzle over its `budget` does not end the batch. The kernel takes classic 9x9 puzzles, and
    "auto" turns to it for a large batch, unless a small budget makes the count of steps matter.
    `executor` and `progress` are as for `gridkit.bulk.map_chunks`.

    Examples:
        >>> [solved.count for solved in solve_many([Puzzle([0] * 16), Puzzle([1] * 16)])]
        [2, 0]
    """
    budget = as_integer(budget, "budget", low=0)
    use_compiled(backend, worthwhile=False)
    if budget < BUDGET and backend == "auto":
        backend = "python"
    work = functools.partial(_solve_chunk, budget, backend, operator.length_hint(puzzles))
    return map_chunks(
        work, enumerate(puzzles), chunk_size=250, executor=executor, progress=progress
    )


def _solve_chunk(
    budget: int, backend: Backend, expected: int, chunk: list[tuple[int, Puzzle]]
) -> list[Solved]:
    puzzles = [checked_puzzle(puzzle) for _, puzzle in chunk]
    classic = [bytes(puzzle.cells) for puzzle in puzzles if _suits_kernel(puzzle)]
    is_large = max(expected, chunk[0][0]) >= _WORTH_SOLVING
    kernel = compiled_solver.get(backend, worthwhile=is_large) if classic else None
    if kernel is None:
        return [_solve_one(puzzle, budget) for puzzle in puzzles]
    grids, counts = kernel.solve_all(b"".join(classic), min(budget, _KERNEL_STEPS))
    answers, results = enumerate(counts), []
    for puzzle in puzzles:
        index, count = next(answers) if _suits_kernel(puzzle) else (0, -1)
        if count == 1:
            cells = tuple(grids[81 * index : 81 * index + 81])
            results.append(Solved(trusted_puzzle(cells, puzzle.box), 1))
        else:
            # Of several solutions, it must be the one that Python finds; and Python probes.
            results.append(_solve_one(puzzle, budget) if count else Solved(None, 0))
    return results


def _suits_kernel(puzzle: Puzzle) -> bool:
    return puzzle.box == (3, 3) and not (puzzle.diagonals or puzzle.cages)


def _solve_one(puzzle: Puzzle, budget: int) -> Solved:
    try:
        found = list(itertools.islice(solutions(puzzle, budget), 2))
    except BudgetError:
        return Solved(None, None)
    return Solved(found[0] if found else None, len(found))


@with_usual_defaults
def generate_many(
    count: int,
    size: int = 9,
    difficulty: str = "easy",
    seed: int | None = None,
    *,
    box: Box | None = None,
    symmetric: bool = False,
    variant: str | None = None,
    minimal: bool = False,
    givens: int | tuple[int, int] | range | None = None,
    technique: str | None = None,
    budget: int | None = None,
    backend: Backend = "auto",
    executor: "Executor | None" = None,
    progress: Callable[[int], object] | None = None,
) -> Iterator[Puzzle]:
    """Stream `count` puzzles as `generate` makes them, from seeds that `seed` decides.

    They are the same on any back end and executor, and a larger count only adds to the end.
    `executor` and `progress` are as for `gridkit.bulk.map_chunks`.
    """
    count = as_integer(count, "count", low=0)
    order = checked_order(
        size, difficulty, box, symmetric, variant, minimal, givens, technique, budget
    )
    use_compiled(backend, worthwhile=False)
    is_dug = order.is_plain and variant != "killer"  # The kernels do little for the others.
    at_size_9 = 200 if not is_dug else 2 if difficulty == "easy" else 30
    milliseconds = (order.box[0] * order.box[1] / 9) ** 5 * at_size_9  # A puzzle, roughly.
    is_large = is_dug and count * milliseconds > 2000
    work = functools.partial(_generate_chunk, order, backend, is_large)
    random = Random(seed)
    seeds = (random.below(2**53) for _ in range(count))
    chunk_size = max(min(int(200 / milliseconds), count // 16), 1)
    return map_chunks(work, seeds, chunk_size=chunk_size, executor=executor, progress=progress)


def _generate_chunk(
    order: Order, backend: Backend, is_large: bool, seeds: list[int]
) -> list[Puzzle]:
    tools = compiled_digging.get(backend, worthwhile=is_large) or digging
    return [make_puzzle(order, Random(seed), tools) for seed in seeds]
