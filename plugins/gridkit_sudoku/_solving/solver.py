"""Solving by search, at any size. A *step* is one guess."""

import functools
from collections.abc import Iterator

from gridkit import BudgetError, as_integer
from gridkit_sudoku._puzzle import Puzzle, checked_puzzle, with_cells
from gridkit_sudoku._solving.bits import Bits, DeadEndError, bits_for, each_bit

BUDGET = 100_000
_PATIENCE = 1000  # Steps without a solution before the search probes, and starts again.


def solve(puzzle: Puzzle, *, budget: int = BUDGET) -> Puzzle | None:
    """A solution, always the same one; `None` if there is none.

    Examples:
        >>> print(solve(Puzzle([1, 0, 0, 0, 0, 0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 4])))
        1243342143122134

    Raises:
        BudgetError: It made `budget` guesses without an answer.
    """
    return next(solutions(puzzle, budget), None)


def count_solutions(puzzle: Puzzle, limit: int = 2, *, budget: int = BUDGET) -> int:
    """The number of solutions, counting no further than `limit`. A proper puzzle has one.

    Raises:
        BudgetError: It made `budget` guesses without an answer.
    """
    limit = as_integer(limit, "limit", low=1)
    found = search(bits_of(checked_puzzle(puzzle)), puzzle, budget)
    return sum(1 for _ in zip(range(limit), found, strict=False))


def prompt_budget(puzzle: Puzzle) -> int:
    """About a second's worth of guesses, for searches that a new game waits for.

    On top of those it allows for probing every candidate, which is cheap, and is what shows that a
    sparse grid has no solution.
    """
    if puzzle.cages:  # Each step costs more, and the sums soon show most contradictions.
        return 40_000 // len(puzzle.cells)
    bits = bits_of(puzzle)
    try:
        probes = bits.place(bits.all, bits.encode(puzzle.cells)).bit_count()
    except DeadEndError:
        return 0
    return max(400_000 // bits.area, _PATIENCE + 100) + probes


def solutions(puzzle: Puzzle, budget: int) -> Iterator[Puzzle]:
    bits = bits_of(checked_puzzle(puzzle))
    for placed in search(bits, puzzle, budget):
        yield with_cells(puzzle, bits.decode(placed))


def search(bits: Bits, puzzle: Puzzle, budget: int) -> Iterator[int]:
    budget = as_integer(budget, "budget", low=0)
    givens = bits.encode(puzzle.cells)
    try:
        return search_from(bits, bits.place(bits.all, givens), givens, budget)
    except DeadEndError:
        return iter(())


def search_from(bits: Bits, candidates: int, placed: int, budget: int) -> Iterator[int]:
    """Every solution, depth first: a guess is true, or else it is false."""
    steps = _steps(budget)
    root = candidates, placed
    stack, solved = [root], False
    while stack:
        candidates, placed = stack.pop()
        try:
            while True:
                candidates, placed = bits.settle(candidates, placed)
                if not candidates:
                    solved = True
                    yield placed
                    break
                if next(steps) == _PATIENCE and not solved:
                    stack.clear()
                    candidates, placed = _probe(bits, *root, steps)
                    continue
                guess = 1 << _best_guess(bits, candidates)
                stack.append((candidates ^ guess, placed))
                candidates, placed = bits.place(candidates, guess), placed | guess
        except DeadEndError:
            pass


def _steps(budget: int) -> Iterator[int]:
    yield from range(budget)
    raise BudgetError(f"no answer within {budget} steps; give a larger budget=")


def _probe(bits: Bits, candidates: int, placed: int, steps: Iterator[int]) -> tuple[int, int]:
    """Try each candidate by itself, and remove those that fail at once.

    A sparse grid may have a contradiction in one corner while the search guesses in another.
    """
    for bit in each_bit(candidates):
        if guess := candidates & 1 << bit:
            next(steps)
            try:
                bits.settle(bits.place(candidates, guess), placed | guess)
            except DeadEndError:
                candidates, placed = bits.settle(candidates ^ guess, placed)
    return candidates, placed


def _best_guess(bits: Bits, candidates: int) -> int:
    """Of the candidates in the emptiest cells, the one that rules out most of the others."""
    few = fewest(bits, candidates)
    rivals = bits.rivals
    return max(each_bit(few), key=lambda bit: (rivals[bit] & few).bit_count())


def fewest(bits: Bits, candidates: int) -> int:
    """The candidates of the cells that have fewest, if none has just one."""
    rest = bits.without_lowest(candidates)
    while True:
        rest = bits.without_lowest(rest)
        if few := candidates ^ candidates & bits.lanes(rest):
            return few


def bits_of(puzzle: Puzzle) -> Bits:
    """The masks for a puzzle's rules."""
    if puzzle.diagonals or puzzle.regions or puzzle.cages:
        return _variant_bits(with_cells(puzzle, ()))
    return bits_for(puzzle.box)


@functools.lru_cache(maxsize=4)
def _variant_bits(rules: Puzzle) -> Bits:
    from gridkit_sudoku._solving.variant_bits import VariantBits  # Kept out of start-up.

    return VariantBits(rules)
