"""Hitori: shading, counts, and one connected group."""

import functools
from collections.abc import Iterator, Mapping
from typing import ClassVar

import attrs

from gridkit import Position, Preset, Random, hookimpl, option
from gridkit.puzzles import Clues, Connected, Constraint, Count, Genre, Shading


@functools.lru_cache(maxsize=8)
def shape(rows: int, cols: int) -> list[Constraint]:
    """The rules that do not depend on the numbers."""
    grid = Clues(rows, cols)
    pairs = [*grid.blocks(1, 2), *grid.blocks(2, 1)]
    open_sides = {at: grid.neighbors(at) for at in grid.positions if min(rows, cols) > 1}
    return [
        *(Count("shaded cells must not share a side", pair, at_most=1) for pair in pairs),
        *(
            Count(f"{at.notation} must not be shut in", cells, at_least=1, value=0)
            for at, cells in open_sides.items()
        ),
        Connected("the unshaded cells must stay joined", grid.positions, value=0, depth=4),
    ]


@attrs.frozen
class Hitori(Genre):
    """Shade cells so that no row or column shows a number twice.

    Shaded cells must not share a side. The unshaded cells must all be joined, side to side.
    """

    size: int = option(8, low=5, high=15)

    presets: ClassVar = {f"{n}x{n}": Preset(f"{n} x {n}", size=n) for n in (6, 8, 10)}
    depths = (2, 3, 6)
    is_sparse = False

    def unknowns(self, clues: Clues) -> Shading:
        return Shading(clues.positions)

    def constraints(self, clues: Clues) -> Iterator[Constraint]:
        for name, line in clues.lines().items():
            places: dict[str | None, list[Position]] = {}
            for at in line:
                places.setdefault(clues.cells.get(at), []).append(at)
            for number, cells in places.items():
                if number and len(cells) > 1:
                    yield Count(f"{name} may show only one {number}", cells, at_most=1, value=0)
        yield from shape(clues.rows, clues.cols)

    def why_invalid(self, clues: Clues) -> str | None:
        blanks = (at for at in clues.positions if at not in clues.cells)
        return next((f"{at.notation} has no number" for at in blanks), None)

    def blank(self, random: Random) -> Clues:
        """A Latin square, which shows no number twice."""
        size, side = self.size, range(self.size)
        rows, cols, names = (random.sample(side, size) for _ in range(3))
        return Clues(size, size, {(r, c): names[rows[r] - cols[c]] + 1 for r in side for c in side})

    def wish(self, blank: Clues, unknown: Position, random: Random) -> list[int]:
        """Shade all that can be. If one more cell could be, that would be a second solution."""
        return [1]

    def derive(self, blank: Clues, solution: Mapping[Position, int], random: Random) -> Clues:
        """Each shaded cell repeats a number that it sees. One seen twice gives more away."""
        numbers = dict(blank.cells)
        for at in filter(solution.get, blank.positions):
            cross = blank.line("left", at.row) + blank.line("top", at.col)
            seen = [blank.cells[other] for other in cross if not solution[other]]
            once = [number for number in seen if seen.count(number) == 1]
            is_sly = once and self.difficulty != "easy" and random.below(3)
            numbers[at] = random.choice(once if is_sly else seen)
        return blank.replace(cells=numbers)

    def mend(
        self, clues: Clues, solution: Mapping[Position, int], unknown: Position, random: Random
    ) -> Clues:
        """The shaded cells at and beside the doubt repeat other numbers."""
        fresh, near = self.derive(clues, solution, random), [unknown, *clues.neighbors(unknown)]
        return clues.replace(cells={**clues.cells, **{at: fresh.cells[at] for at in near}})


@hookimpl
def gridkit_game() -> type[Hitori]:
    return Hitori
