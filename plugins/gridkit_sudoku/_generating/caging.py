"""Making killers: cover a full grid with random cages, and split one wherever logic gets stuck.
If the puzzle is then too easy, merge cages for as long as logic can still solve it.

The techniques that a killer may use do not assume uniqueness, so one that they solve is proper.
"""

import itertools

from gridkit import Random
from gridkit_sudoku._generating.order import Order
from gridkit_sudoku._generating.regions import is_connected, neighbors
from gridkit_sudoku._generating.tailoring import meets
from gridkit_sudoku._geometry import Cells
from gridkit_sudoku._puzzle import Puzzle, trusted_puzzle
from gridkit_sudoku._solving.solver import bits_of
from gridkit_sudoku._techniques.grade import PathStep, solving_path
from gridkit_sudoku._techniques.grid import Grid

# The sizes of cage to draw from, for puzzles up to each rating. A larger cage says less.
_CAGE_SIZES = {2.3: (2, 2, 2, 3), 3.0: (2, 2, 3, 3, 4), 4.4: (3, 3, 3, 4)}
_MERGERS = 12  # To try on one grid.


def caged(
    order: Order, grid: Puzzle, pairs: list[tuple[int, int]], random: Random
) -> Puzzle | None:
    """One try at a killer whose solution is `grid`."""
    shown = _shown(order, pairs, random)
    if order.givens and len(shown) not in order.givens:
        return None
    givens = tuple(digit if cell in shown else 0 for cell, digit in enumerate(grid.cells))
    sizes = next(sizes for top, sizes in _CAGE_SIZES.items() if order.hardest <= top)
    cages = _random_cages(grid, sizes, random)

    def killer(cages: list[Cells]) -> Puzzle:
        sums = tuple((sum(grid.cells[cell] for cell in cage), cage) for cage in sorted(cages))
        return trusted_puzzle(givens, grid.box, cages=sums)

    # A cage of one cell gives its digit away. A grid that is large or has no boxes needs more.
    most_alone = len(givens) // (16 if grid.size <= 9 and 1 not in grid.box else 7)
    stuck = None
    while True:
        path = _path(order, killer(cages), stuck)
        if path[-1].technique and stuck is None:
            break
        # Go on from where it was stuck. A split also takes a rule away, so at the end start again.
        stuck = None if path[-1].technique else path[-1].grid
        if stuck and not _split_one(cages, stuck.digits, grid.size, random):
            return None
        if sum(len(cage) == 1 for cage in cages) > most_alone:
            return None
    for one, other in _mergers(grid, cages, max(sizes) + 1, random)[:_MERGERS]:
        if meets(order, path):
            break
        if one in cages and other in cages:
            merged = [*(set(cages) - {one, other}), tuple(sorted(one + other))]
            if (harder := _path(order, killer(merged), None))[-1].technique:
                cages, path = merged, harder
    return killer(cages) if meets(order, path) else None


def _path(order: Order, puzzle: Puzzle, start: Grid | None) -> list[PathStep]:
    bits = bits_of(puzzle)
    if start is None:
        return solving_path(bits, bits.encode(puzzle.cells), hardest=order.hardest)
    return solving_path(bits, start.placed, start.candidates, order.hardest)


def _mergers(
    grid: Puzzle, cages: list[Cells], largest: int, random: Random
) -> list[tuple[Cells, Cells]]:
    """The pairs of cages that could be one, those with the smallest cage first."""
    pairs = [
        (one, other)
        for one, other in itertools.combinations(cages, 2)
        if len({grid.cells[cell] for cell in one + other}) == len(one + other) <= largest
        and is_connected({*one, *other}, grid.size)
    ]
    random.shuffle(pairs)
    return sorted(pairs, key=lambda pair: min(map(len, pair)))


def _shown(order: Order, pairs: list[tuple[int, int]], random: Random) -> set[int]:
    shown: set[int] = set()
    if wanted := random.choice(order.givens) if order.givens else 0:
        for pair in random.sample(pairs, len(pairs)):
            if len(shown.union(pair)) <= wanted:
                shown.update(pair)
    return shown


def _random_cages(grid: Puzzle, sizes: tuple[int, ...], random: Random) -> list[Cells]:
    around, digits = neighbors(grid.size), grid.cells
    cages: list[list[int]] = []
    free = random.sample(range(len(digits)), len(digits))
    is_free = [True] * len(digits)

    def fits(cell: int, cage: list[int]) -> bool:
        return all(digits[cell] != digits[other] for other in cage)

    while free:
        # Starting from the most enclosed cell leaves few by themselves.
        cage = [start := min(free, key=lambda cell: sum(is_free[n] for n in around[cell]))]
        is_free[start] = False
        for _ in range(min(random.choice(sizes), grid.size - 1) - 1):
            if options := [n for c in cage for n in around[c] if is_free[n] and fits(n, cage)]:
                cage.append(random.choice(options))
                is_free[cage[-1]] = False
        free = [cell for cell in free if is_free[cell]]
        hosts = [c for c in cages if len(cage) == 1 and set(c).intersection(around[start])]
        if hosts := [host for host in hosts if fits(start, host)]:
            min(hosts, key=len).append(start)
        else:
            cages.append(cage)
    return [tuple(sorted(cage)) for cage in cages]


def _split_one(cages: list[Cells], candidates: list[int], size: int, random: Random) -> bool:
    """Cut a cage between blank cells, so that both sums are news, and if possible into no single
    cell. Return whether any cage could be cut."""
    cuts = []
    for cage in cages:
        blanks = {cell for cell in cage if candidates[cell]}
        for choice in range(1, 1 << len(cage) - 1) if len(blanks) > 1 else ():
            part = {cell for place, cell in enumerate(cage) if choice >> place & 1}
            rest = set(cage) - part
            if blanks & part and blanks & rest and all(is_connected(p, size) for p in (part, rest)):
                singles = (len(part) == 1) + (len(rest) == 1)
                cuts.append((singles, cage, part, rest))
    if not cuts:
        return False
    fewest = min(cut[0] for cut in cuts)
    _, cage, part, rest = random.choice([cut for cut in cuts if cut[0] == fewest])
    cages.remove(cage)
    cages += tuple(sorted(part)), tuple(sorted(rest))
    return True
