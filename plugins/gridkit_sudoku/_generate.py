"""Making puzzles: fill a grid at random, then *dig*, taking out givens that logic can put back.

A given goes only if techniques that do not assume uniqueness derive it again from the rest. So the
puzzle keeps one solution, with no search that could run away on a large grid.
"""

from types import ModuleType

from gridkit import BudgetError, OptionsError, Random
from gridkit_sudoku import _digging
from gridkit_sudoku._bits import Bits, bits_for
from gridkit_sudoku._geometry import Box, checked_box
from gridkit_sudoku._grade import HARDEST, difficulty_of, rating_of, solving_path
from gridkit_sudoku._puzzle import Puzzle, trusted_puzzle
from gridkit_sudoku._techniques import easiest_deduction
from gridkit_sudoku._techniques.grid import Grid

_ATTEMPTS = 20_000


def difficulties(size: int = 9, box: Box | None = None) -> tuple[str, ...]:
    """The difficulties that `generate` has for a shape of grid, easiest first.

    Examples:
        >>> difficulties(4), difficulties(9)
        (('easy',), ('easy', 'medium', 'hard', 'expert'))
    """
    box = checked_box(size, box)
    # Singles solve every tiny puzzle, and on a huge one each harder step takes too long to find.
    return tuple(HARDEST) if 6 <= size <= 16 else ("easy",)


def check_difficulty(box: Box, difficulty: object) -> None:
    size = box[0] * box[1]
    if difficulty not in (offered := difficulties(size, box)):
        names = ", ".join(f'"{name}"' for name in offered)
        raise OptionsError(f"difficulty at size {size} must be one of {names}, not {difficulty!r}")


def generate(
    size: int = 9,
    difficulty: str = "easy",
    seed: int | None = None,
    *,
    box: Box | None = None,
    symmetric: bool = False,
) -> Puzzle:
    """A new puzzle with one solution, which `grade` gives that difficulty.

    A seed gives the same puzzle on every platform. A `symmetric` one keeps its pattern of givens
    under a half turn.

    Raises:
        OptionsError: That size does not have that difficulty; see `difficulties`.
    """
    box = checked_box(size, box)
    check_difficulty(box, difficulty)
    return make_puzzle(box, difficulty, symmetric, Random(seed), _digging)


def make_puzzle(
    box: Box, difficulty: str, symmetric: bool, random: Random, tools: ModuleType
) -> Puzzle:
    """Generate with the `fill` and `dig` of `tools`: `_digging`, or its compiled twin."""
    bits = bits_for(box)
    last = bits.area - 1
    pairs = [
        (c, last - c if symmetric else c) for c in range((last // 2 if symmetric else last) + 1)
    ]
    for _ in range(_ATTEMPTS):
        cells = tools.fill(box, [random.below(1 << 32) for _ in range(bits.area)])
        if cells is None:
            continue
        random.shuffle(pairs)
        if difficulty == "easy":
            # Dug to the end, even a puzzle of singles is slow going. This leaves 36 of 81.
            keep = bits.area * 4 // 9 if bits.size <= 9 else bits.area // 2
            cells, _ = tools.dig(box, cells, pairs, 0, keep)
            return trusted_puzzle(cells, box)
        cells, at = tools.dig(box, cells, pairs, 0, 0)
        # On a large grid each try costs more than the last, so it pays to start again early.
        tries = 12 if bits.size > 9 and difficulty != "expert" else bits.area
        while at < len(pairs) and (tries := tries - 1) >= 0:
            givens = bits.encode(cells)
            goal = givens & (bits.lane(pairs[at][0]) | bits.lane(pairs[at][1]))
            if _derives(bits, givens ^ goal, goal, HARDEST[difficulty]):
                cells = bits.decode(givens ^ goal)
                if difficulty_of(rating_of(solving_path(bits, givens ^ goal))) == difficulty:
                    return trusted_puzzle(cells, box)
            cells, at = tools.dig(box, cells, pairs, at + 1, 0)
    raise BudgetError(f"found no {difficulty} puzzle of size {bits.size} in {_ATTEMPTS} grids")


def _derives(bits: Bits, placed: int, goal: int, hardest: float) -> bool:
    candidates, placed = bits.settle(bits.place(bits.all, placed), placed, goal=goal)
    while goal & ~placed:
        found = easiest_deduction(Grid(bits, candidates), unique=False, hardest=hardest)
        if found is None:
            return False
        candidates, placed = bits.settle(candidates ^ found.removes, placed, goal=goal)
    return True
