"""Hitori: shading, counts, and one connected group."""

from collections.abc import Iterator, Mapping

import attrs

from gridkit import Position, Random, hookimpl, option
from gridkit.puzzles import (
    AllDifferent,
    Clues,
    Connected,
    Constraint,
    Count,
    Digits,
    Genre,
    Shading,
    fill,
)


@attrs.frozen
class Hitori(Genre):
    """Shade cells so that no row or column shows a number twice.

    Shaded cells must not share a side. The unshaded cells must all be joined, side to side.
    """

    size: int = option(8, low=5, high=17)

    depths = (2, 3, 6)
    density = 1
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
        for pair in (*clues.blocks(1, 2), *clues.blocks(2, 1)):
            yield Count("shaded cells must not share a side", pair, at_most=1)
        yield Connected("the unshaded cells must stay joined", clues.positions, value=0)

    def derive(self, blank: Clues, solution: Mapping[Position, int], random: Random) -> Clues:
        """A Latin square, in which each shaded cell then repeats a number that it can see."""
        lines = [AllDifferent(name, line) for name, line in blank.lines().items()]
        square = fill(Digits(blank.positions, range(1, self.size + 1)), lines, random) or {}
        shaded = [at for at in blank.positions if solution[at]]
        repeats = {at: square[random.choice(seen(blank, solution, at))] for at in shaded}
        return blank.replace(cells=square | repeats)

    def mend(
        self, clues: Clues, solution: Mapping[Position, int], unknown: Position, random: Random
    ) -> Clues:
        """A shaded cell at or beside the doubt repeats another number."""
        near = [at for at in (unknown, *clues.neighbors(unknown)) if solution[at]]
        at = random.choice(near or [at for at in clues.positions if solution[at]])
        repeated = clues.cells[random.choice(seen(clues, solution, at))]
        return clues.replace(cells={**clues.cells, at: repeated})


def seen(clues: Clues, solution: Mapping[Position, int], cell: Position) -> list[Position]:
    """The unshaded cells in a cell's row and column."""
    cross = clues.line("left", cell.row) + clues.line("top", cell.col)
    return [at for at in cross if not solution[at]]


@hookimpl
def gridkit_game() -> type[Hitori]:
    return Hitori
