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
    depths = (2, 3, 6)
    is_sparse = False

    def unknowns(self, clues: Clues) -> Shading:
        return Shading(clues.positions, "star", STAR)

    def constraints(self, clues: Clues) -> Iterator[Constraint]:
        [stars] = clues.numbers
        regions = {f"the region at {cells[0].notation}": cells for cells in clues.regions}
        for name, cells in (regions | clues.lines()).items():
            yield Count(f"{name} needs exactly {stars} star{'s' * (stars != 1)}", cells, stars)
        for block in clues.blocks(min(2, clues.rows), min(2, clues.cols)):
            yield Count("stars must not touch", block, at_most=1)

    def blank(self, random: Random) -> Clues:
        return Clues(self.size, self.size, numbers=[1 if self.size < 10 else 2])

    def derive(
        self, blank: Clues, solution: Mapping[Position, int], random: Random
    ) -> Clues | None:
        """A region grows round each star. For two stars each, neighbours then merge in pairs."""
        regions = blank.grow({at: at for at in blank.positions if solution[at]}, random)
        if blank.numbers == (1,):
            return blank.replace(regions=regions)
        rims = {tuple(r): {n for at in r for n in blank.neighbors(at)} for r in regions}
        merged = []
        while rims:
            near = {r: [o for o in rims if o != r and rims[r].intersection(o)] for r in rims}
            if not near[loneliest := min(near, key=lambda region: len(near[region]))]:
                return None
            merged.append(loneliest + (other := random.choice(near[loneliest])))
            del rims[loneliest], rims[other]
        return blank.replace(regions=merged)

    def mend(
        self, clues: Clues, solution: Mapping[Position, int], unknown: Position, random: Random
    ) -> Clues:
        """The cell in doubt, or else one beside it, joins another region."""
        sizes = {at: len(cells) for cells in clues.regions for at in cells}
        least = 2 * clues.numbers[0]
        for at in [unknown, *sorted(clues.neighbors(unknown), key=sizes.__getitem__)]:
            if not solution[at] and sizes[at] > least:
                if (changed := clues.handed_over(at, random)) != clues:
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
