"""Puzzles made to measure: minimal, with so many givens, or needing a technique.

First *thin* a grid until no given can go. If the count of givens is still out of reach, put a few
back and thin it again, which drifts towards rarer counts. Then, unless it is to be minimal, *ease*
it with a given wherever the allowed techniques get stuck, and *pad* it with more that do no harm.

Givens are masks here, as in `_solving.bits`. A *piece* is the givens that come and go together.
"""

import itertools
from collections.abc import Iterator

from gridkit import BudgetError, Random
from gridkit_sudoku._difficulty import HARDEST, difficulty_of
from gridkit_sudoku._generating.order import Order
from gridkit_sudoku._puzzle import Puzzle, with_cells
from gridkit_sudoku._solving.bits import each_bit
from gridkit_sudoku._solving.solver import bits_of, search_from
from gridkit_sudoku._techniques.grade import PathStep, rating_of, solving_path

_DRIFT = 150  # Tries on one grid, while its count of givens is out of reach.
_EASINGS = 4  # Of one thinned puzzle. Each gets stuck in new places, where a technique may show.
_PADDING = 20  # Padding in vain takes as long as this many tries, and counts as them.
_GLANCE, _PROOF = 30, 2000  # Guesses to look for a second solution, and to prove that there is one.


def meets(order: Order, path: list[PathStep]) -> bool:
    """Whether a puzzle with this solving path has the difficulty and the technique."""
    rating = rating_of(path)
    return (
        rating <= order.hardest
        and order.difficulty in (None, difficulty_of(rating))
        and (order.technique is None or _uses(path, order.technique))
    )


def _uses(path: list[PathStep], technique: str | None) -> bool:
    return any(step.technique == technique for step in path)


def _is_stuck(path: list[PathStep]) -> bool:
    return bool(path) and not path[-1].technique


class Tailor:
    """Works on the puzzles whose solution is one full grid."""

    def __init__(
        self, order: Order, grid: Puzzle, pairs: list[tuple[int, int]], random: Random
    ) -> None:
        self._order, self._grid, self._random = order, grid, random
        self._bits = bits = bits_of(grid)
        self._solution = bits.encode(grid.cells)
        self._pieces = [self._solution & (bits.lane(a) | bits.lane(b)) for a, b in pairs]
        self._counts = order.givens or range(bits.area)
        # Padding goes on to this count, so that puzzles spread over the range.
        self._aim = random.choice(order.givens) if order.givens else 0

    def tries(self) -> Iterator[Puzzle | None]:
        """A puzzle for each try that meets the order, and `None` for each that does not."""
        givens = self._solution
        for _ in range(_DRIFT):
            thinned = self._thin(givens)
            if givens == self._solution or self._distance(thinned) <= self._distance(givens):
                givens = thinned
            for found in [None] if self._distance(thinned) else self._finish(thinned):
                yield None if found is None else with_cells(self._grid, self._bits.decode(found))
            if not self._distance(givens) and givens.bit_count() < self._counts[-1] - 2:
                return  # The count is no obstacle, so a new grid is the better chance.

    def _distance(self, givens: int) -> int:
        """How far the count is out of reach. Too few is no matter if there is to be padding."""
        count, counts = givens.bit_count(), self._counts
        return max(count - counts[-1], counts[0] - count if self._order.minimal else 0, 0)

    def _path(self, placed: int, candidates: int | None = None) -> list[PathStep]:
        return solving_path(self._bits, placed, candidates, self._order.hardest)

    def _shuffled(self, within: int) -> list[int]:
        pieces = [piece for piece in self._pieces if piece & within]
        self._random.shuffle(pieces)
        return pieces

    def _thin(self, givens: int) -> int:
        """Put two pieces back, then take out all that can go, trying those two last."""
        present, extra = self._shuffled(givens), self._shuffled(~givens)[:2]
        givens |= sum(extra)
        guesses = _GLANCE if self._order.hardest > HARDEST["easy"] else None
        for piece in present + extra:
            if self._can_go(givens, piece, guesses):
                givens ^= piece
        return givens

    def _can_go(self, givens: int, piece: int, guesses: int | None) -> bool | None:
        """Whether the other givens force `piece`, by singles or a search. `None` if undecided."""
        bits, rest = self._bits, givens ^ piece
        candidates, placed = bits.settle(bits.place(bits.all, rest), rest, locked=False, goal=piece)
        missing = piece & ~placed
        if guesses is None:
            return not missing
        try:
            return not any(
                any(search_from(bits, candidates ^ 1 << bit, placed, guesses))
                for bit in each_bit(missing)
            )
        except BudgetError:
            return None

    def _finish(self, givens: int) -> Iterator[int | None]:
        path = self._path(givens)
        if self._order.minimal:
            proofs = (self._can_go(givens, 1 << bit, _PROOF) for bit in each_bit(givens))
            yield givens if meets(self._order, path) and all(p is False for p in proofs) else None
            return
        for _ in range(_EASINGS if _is_stuck(path) else 1):
            eased = self._ease(givens, path)
            if eased and eased.bit_count() <= self._counts[-1]:
                if (padded := self._pad(eased)).bit_count() in self._counts:
                    yield padded
                yield from itertools.repeat(None, _PADDING)
        yield None

    def _ease(self, givens: int, path: list[PathStep]) -> int | None:
        """Add givens until the allowed techniques solve it; `None` if it is then too easy."""
        technique = self._order.technique
        while _is_stuck(path):
            stuck = path[-1].grid
            pieces = self._shuffled(stuck.candidates)
            if _uses(path, technique):
                # Most givens would make the technique needless, so look for one that does not.
                paths = ((piece, self._path(givens | piece)) for piece in pieces)
                piece, path = next((pair for pair in paths if _uses(pair[1], technique)), (0, []))
            else:
                piece, path = pieces[0], self._path(stuck.placed | pieces[0], stuck.candidates)
                if _uses(path, technique):
                    path = self._path(givens | piece)
            givens |= piece
        if technique is not None and not _uses(path, technique):
            return None
        return givens if meets(self._order, self._path(givens)) else None

    def _pad(self, givens: int) -> int:
        for piece in self._shuffled(~givens):
            if givens.bit_count() >= self._aim:
                break
            more = givens | piece
            if more.bit_count() <= self._counts[-1] and meets(self._order, self._path(more)):
                givens = more
        return givens
