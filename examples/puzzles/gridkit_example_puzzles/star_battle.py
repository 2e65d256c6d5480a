"""Star Battle: counts in rows, columns and regions. Its text opens with rows, columns and stars."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

import attrs

from gridkit import Layout, Look, Position, Preset, Random, hookimpl, option
from gridkit.puzzles import Clues, Constraint, Count, Form, Genre, Shading

STAR = Look(disc=0xE8A200, shape="star")


@attrs.frozen
class StarBattle(Genre):
    """Place stars so that every row, column and outlined region has the same number of them.

    Stars must not touch, not even at a corner.
    """

    size: int = option(8, low=5, high=11)

    presets: ClassVar = {f"{n}x{n}": Preset(f"{n} x {n}", size=n) for n in (6, 8)}
    form = Form(regions=True, numbers="stars")
    is_sparse = False

    @property
    def stars(self) -> int:
        return int(self.puzzle.split()[2]) if self.puzzle else 1 if self.size < 10 else 2

    @property
    def depths(self) -> tuple[int, int, int]:
        return (1, 2, 6) if self.stars == 1 else (2, 3, 6)

    def unknowns(self, clues: Clues) -> Shading:
        return Shading(clues.positions, "star", STAR)

    def constraints(self, clues: Clues) -> Iterator[Constraint]:
        stars = self.stars
        regions = {f"the region at {cells[0].notation}": cells for cells in clues.regions}
        for name, cells in (regions | clues.lines()).items():
            yield Count(f"{name} needs exactly {stars} star{'s' * (stars != 1)}", cells, stars)
        for block in clues.blocks(2, 2):
            yield Count("stars must not touch", block, at_most=1)

    def why_invalid(self, clues: Clues) -> str | None:
        counts = clues.rows, clues.cols, len(clues.regions)
        shape = "it has {} rows, {} columns and {} region(s), and needs as many of each"
        return shape.format(*counts) if len(set(counts)) > 1 else None

    def blank(self, random: Random) -> Clues:
        return Clues(self.size, self.size, numbers=[self.stars])

    def derive(
        self, blank: Clues, solution: Mapping[Position, int], random: Random
    ) -> Clues | None:
        regions = blank.surround([at for at in solution if solution[at]], self.stars, random)
        return None if regions is None else blank.replace(regions=regions)

    def mend(
        self, clues: Clues, solution: Mapping[Position, int], unknown: Position, random: Random
    ) -> Clues:
        """The cell in doubt, or else one beside it, joins another region."""
        sizes = {at: len(cells) for cells in clues.regions for at in cells}
        least = 2 * self.stars - (self.difficulty == "easy")
        for at in [unknown, *sorted(clues.neighbors(unknown), key=sizes.__getitem__)]:
            is_spare = not solution[at] and sizes[at] > least
            if is_spare and (changed := clues.handed_over(at, random)) != clues:
                return changed
        return clues

    def layout(self, clues: Clues) -> Layout:
        usual, each = super().layout(clues), f"exactly {clues.numbers[0]}"
        same = "the same number"
        return attrs.evolve(
            usual, help=usual.help.replace(same, each), rules=usual.rules.replace(same, each)
        )


@hookimpl
def gridkit_game() -> type[StarBattle]:
    return StarBattle
