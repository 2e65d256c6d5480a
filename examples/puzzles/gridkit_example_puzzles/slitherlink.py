"""Slitherlink: lines on the sides of cells, one loop, and a count for each clue."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

import attrs

from gridkit import Preset, Random, hookimpl, option
from gridkit.puzzles import Border, Clues, Constraint, Count, Form, Genre, Lines, OneLoop


@attrs.frozen
class Slitherlink(Genre):
    """Join the dots into one loop, so that each number has that many lines round it.

    Lines run along the sides of the cells. The loop never branches, and never touches or crosses
    itself. A cell with no number may have any number of lines round it.
    """

    size: int = option(7, low=4, high=20)

    presets: ClassVar = {f"{n}x{n}": Preset(f"{n} x {n}", size=n) for n in (5, 7, 10)}
    form = Form(cells="[0-4]")
    depths = (2, 3, 5)

    def unknowns(self, clues: Clues) -> Lines:
        return Lines(clues.borders())

    def constraints(self, clues: Clues) -> Iterator[Constraint]:
        yield OneLoop("the lines must form a single loop", clues.borders())
        for at, clue in clues.cells.items():
            says = f"the {clue} at {at.notation} needs {clue} of its sides drawn"
            yield Count(says, Border.around(at), int(clue), at=at)

    def derive(self, blank: Clues, solution: Mapping[Border, int], random: Random) -> Clues:
        counts = {at: sum(solution[side] for side in Border.around(at)) for at in blank.positions}
        return blank.replace(cells=counts)


@hookimpl
def gridkit_game() -> type[Slitherlink]:
    return Slitherlink
