"""Light Up, or Akari: bulbs, and counts along lines of sight. In its text, `x` is a plain wall."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

import attrs

from gridkit import Look, Position, Preset, Random, hookimpl, option
from gridkit.puzzles import Cell, Clues, Constraint, Count, Form, Genre, Shading

BULB = Look(disc=0xFF9F1C)


@attrs.frozen
class LightUp(Genre):
    """Place bulbs so that every white cell is lit, and no bulb lights another.

    A bulb lights its own cell, and its row and column as far as a black wall. A number on a wall
    says how many bulbs are beside it, not counting diagonals.
    """

    size: int = option(7, low=4, high=20)

    presets: ClassVar = {f"{n}x{n}": Preset(f"{n} x {n}", size=n) for n in (7, 10, 14)}
    form = Form(cells="[x0-4]")

    def unknowns(self, clues: Clues) -> Shading:
        return Shading([at for at in clues.positions if at not in clues.cells], "bulb", BULB)

    def constraints(self, clues: Clues) -> Iterator[Constraint]:
        for at, clue in clues.cells.items():
            if clue != "x":
                says = f"the {clue} at {at.notation} needs {clue} of its neighbours to have a bulb"
                yield Count(says, clues.neighbors(at), int(clue), at=at)
        stretches = clues.stretches(lambda at: at not in clues.cells)
        for cells in stretches["across"] + stretches["down"]:
            yield Count("bulbs must not light each other", cells, at_most=1)
        across = {at: cells for cells in stretches["across"] for at in cells}
        for down in stretches["down"]:
            for index, at in enumerate(down):
                sight = across[at] + down[:index] + down[index + 1 :]
                yield Count(f"{at.notation} must be lit", sight, at_least=1, at=at)

    def blank(self, random: Random) -> Clues:
        """A fifth of the cells are walls, in a pattern that a half turn leaves the same."""
        cells = Clues(self.size, self.size).positions
        half = random.sample(range(len(cells) // 2), len(cells) // 10 + 1)
        walls = [cells[index] for each in half for index in (each, ~each)]
        return Clues(self.size, self.size, dict.fromkeys(walls, "x"))

    def wish(self, blank: Clues, unknown: Position, random: Random) -> list[int]:
        """Bulbs keep to the walls where they can, as only there does a clue pin them down."""
        return [] if any(at in blank.cells for at in blank.neighbors(unknown)) else [0]

    def derive(self, blank: Clues, solution: Mapping[Position, int], random: Random) -> Clues:
        bulbs = {at: sum(solution.get(n, 0) for n in blank.neighbors(at)) for at in blank.cells}
        return blank.replace(cells=bulbs)

    def without(self, clues: Clues, clue: Position) -> Clues:
        return clues.replace(cells={**clues.cells, clue: "x"})

    def clue_look(self, position: Position, cell: Cell) -> Look:
        if cell.clue is None:
            return Look(color=0xFFE680, name="lit") if cell.is_met else Look()
        number = cell.clue.strip("x")
        return Look(number, color=0x2A3347, name=f"wall {number}".strip())


@hookimpl
def gridkit_game() -> type[LightUp]:
    return LightUp
