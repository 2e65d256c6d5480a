"""Making puzzles: fill a grid at random, then *dig*, taking out givens that logic can put back.

A given goes only if techniques that do not assume uniqueness derive it again from the rest. So the
puzzle keeps one solution, with no search that could run away on a large grid. Killers are made in
`caging`, and puzzles with other demands than a difficulty in `tailoring`.
"""

import itertools
from collections.abc import Iterator
from types import ModuleType

from gridkit import BudgetError, Random
from gridkit_sudoku._difficulty import with_usual_defaults
from gridkit_sudoku._generating import digging
from gridkit_sudoku._generating.order import Order, checked_order
from gridkit_sudoku._geometry import Box
from gridkit_sudoku._puzzle import Puzzle, trusted_puzzle, with_cells
from gridkit_sudoku._solving.solver import bits_of

_ATTEMPTS = 20_000
_TAILORED_ATTEMPTS, _KILLER_ATTEMPTS = 2000, 150  # At 9x9. Either is about half a minute's work.


@with_usual_defaults
def generate(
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
) -> Puzzle:
    """A new puzzle that has one solution. A seed gives the same puzzle on every platform.

    Args:
        size: By default the box's, or else 9.
        difficulty: What `grade` will say; see `difficulties`. By default the technique's, or easy.
        seed: By default a fresh one.
        box: (rows, cols). By default the squarest.
        symmetric: Whether the pattern of givens stays the same under a half turn.
        variant: "x", "jigsaw" or "killer".
        minimal: Whether taking out any one given must leave several solutions.
        givens: How many: a number, (fewest, most), or a `range`.
        technique: One that `grade` will list. If no difficulty is stated, none is rated higher.
        budget: How many puzzles to try. The default depends on the request and the size, and is
            about half a minute's work for a killer or for any of the three demands above.

    Raises:
        OptionsError: The request is known to be impossible.
        BudgetError: None of the puzzles that were tried meets it.

    Examples:
        >>> 81 - generate(givens=30).cells.count(0)
        30
    """
    order = checked_order(
        size, difficulty, box, symmetric, variant, minimal, givens, technique, budget
    )
    return make_puzzle(order, Random(seed), digging)


def make_puzzle(order: Order, random: Random, tools: ModuleType) -> Puzzle:
    """Generate with the `fill` and `dig` of `tools`: `digging`, or its compiled twin."""
    size = order.box[0] * order.box[1]
    last = size * size - 1
    if order.symmetric:
        pairs = [(cell, last - cell) for cell in range(last // 2 + 1)]
    else:
        pairs = [(cell, cell) for cell in range(last + 1)]
    grids = _full_grids(order, random, tools)
    scale = min(9 / size, 1.5) ** 5
    # These imports wait, so that an easy game starts without the techniques.
    if order.variant == "killer":
        from gridkit_sudoku._generating.caging import caged

        attempts = (caged(order, grid, pairs, random) for grid in grids)
        budget = max(int(_KILLER_ATTEMPTS * scale), 20)
    elif not order.is_plain:
        from gridkit_sudoku._generating.tailoring import Tailor

        attempts = (found for grid in grids for found in Tailor(order, grid, pairs, random).tries())
        budget = int(_TAILORED_ATTEMPTS * scale)
    else:
        attempts, budget = (_dug(order, grid, pairs, random, tools) for grid in grids), _ATTEMPTS
    budget = order.budget or budget
    for puzzle in itertools.islice(attempts, budget):
        if puzzle is not None:
            return puzzle
    raise BudgetError(f"found no {order} in {budget} tries; ask for less, or give a larger budget=")


def _full_grids(order: Order, random: Random, tools: ModuleType) -> Iterator[Puzzle]:
    size = order.box[0] * order.box[1]
    empty = trusted_puzzle((0,) * size * size, order.box, order.variant == "x")
    failures = 0
    while (failures := failures + 1) <= _ATTEMPTS:
        if order.variant == "jigsaw":
            from gridkit_sudoku._generating.regions import random_regions

            empty = trusted_puzzle(empty.cells, order.box, False, random_regions(size, random))
        if cells := tools.fill(bits_of(empty), [random.below(1 << 32) for _ in empty.cells]):
            failures = 0
            yield with_cells(empty, cells)


def _dug(
    order: Order, grid: Puzzle, pairs: list[tuple[int, int]], random: Random, tools: ModuleType
) -> Puzzle | None:
    bits = bits_of(grid)
    random.shuffle(pairs)
    if order.difficulty == "easy":
        cells, _ = tools.dig(bits, grid.cells, pairs, 0, _easy_givens(order, random))
    else:
        from gridkit_sudoku._generating.deep_digging import dig_to

        cells = dig_to(str(order.difficulty), bits, grid.cells, pairs, tools)
    return cells and with_cells(grid, cells)


def _easy_givens(order: Order, random: Random) -> int:
    """Where to stop digging. With many givens a look at the boxes is enough, and with few it takes
    naked singles, so a spread of counts covers the band."""
    size = order.box[0] * order.box[1]
    low, high = (29, 47) if size <= 9 else (38, 52)  # In hundredths of the grid.
    if order.variant:  # Its extra rules do the work of some givens.
        low, high = low - 5, high - 5
    fewest, most = size * size * low // 100, size * size * high // 100
    return most - random.below(most - fewest + 1)
