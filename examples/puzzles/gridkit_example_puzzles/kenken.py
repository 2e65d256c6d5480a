"""KenKen: a Latin square, and a table for each cage. Its text has the clues, and then the cages."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import ClassVar

import attrs

from gridkit import Layout, Look, Position, Preset, Random, hookimpl, option
from gridkit.puzzles import AllDifferent, Cell, Clues, Constraint, Digits, Form, Genre, Table

SIGNS = str.maketrans("*x/", "\xd7\xd7\xf7")  # As they are printed.


def results(digits: tuple[int, ...]) -> dict[str, float]:
    """What each sign makes of some digits, which are sorted."""
    top, total, product = digits[-1], sum(digits[:-1]), math.prod(digits[:-1])
    return {"+": top + total, "*": top * product, "-": top - total, "/": top / product}


def clue_for(cells: Sequence[Position], solution: Mapping[Position, int], random: Random) -> str:
    made = results(tuple(sorted(solution[at] for at in cells)))
    sign = random.choice([s for s in ("+*-/" if len(cells) == 2 else "+*") if made[s] % 1 == 0])
    return f"{made[sign]:.0f}{sign * (len(cells) > 1)}"


def makes(clue: str) -> Callable[..., bool]:
    target, signs = int(clue.rstrip("+-*x/")), clue.lstrip("0123456789").replace("x", "*")
    return lambda *digits: target in map(results(digits).get, signs or "+-*/")


@attrs.frozen
class KenKen(Genre):
    """Fill each row and column with the digits from 1 up, so that each cage makes its number.

    A cage's sign says how its digits make the number: by adding or multiplying them, or by taking
    the others from the largest or dividing it by them. Where there is no sign, any may be meant. A
    digit may repeat within a cage, but not within a row or a column.
    """

    size: int = option(6, low=4, high=9)

    name, title = "kenken", "KenKen"
    presets: ClassVar = {f"{n}x{n}": Preset(f"{n} x {n}", size=n) for n in (4, 6, 7)}
    form = Form(cells="[0-9]{1,12}[-+*x/]?", regions=True)
    depths = (1, 2, 4)
    is_sparse = False

    def unknowns(self, clues: Clues) -> Digits:
        return Digits(clues.positions, range(1, clues.rows + 1))

    def constraints(self, clues: Clues) -> Iterator[Constraint]:
        for name, line in clues.lines().items():
            yield AllDifferent(f"{name} needs each digit once", line)
        for cells in clues.regions:
            [at] = [at for at in cells if at in clues.cells]
            says = f"the cage at {at.notation} must make {clues.cells[at].translate(SIGNS)}"
            yield Table(says, cells, makes(clues.cells[at]), any_order=True, at=at)

    def why_invalid(self, clues: Clues) -> str | None:
        if not clues.rows == clues.cols <= 16:
            return f"it must be a square of at most 16 by 16, not {clues.rows} by {clues.cols}"
        for cells in clues.regions:
            if (count := sum(at in clues.cells for at in cells)) != 1:
                return f"the cage at {cells[0].notation} has {count} clues, and needs one"
        return None

    def derive(self, blank: Clues, solution: Mapping[Position, int], random: Random) -> Clues:
        cages = blank.tile([2, 2, 2, 3, 3, 4], random)
        texts = {cells[0]: clue_for(cells, solution, random) for cells in cages}
        return blank.replace(cells=texts, regions=cages)

    def mend(
        self, clues: Clues, solution: Mapping[Position, int], unknown: Position, random: Random
    ) -> Clues:
        """The cell in doubt joins another cage, and both cages get new clues."""
        moved = clues.handed_over(unknown, random)
        texts = {
            c[0]: clues.cells[c[0]] if c in clues.regions else clue_for(c, solution, random)
            for c in moved.regions
        }
        return moved.replace(cells=texts) if max(map(len, moved.regions)) <= 4 else clues

    def clue_look(self, position: Position, cell: Cell) -> Look:
        return Look(name=f"cage {cell.clue}" if cell.clue else "")

    def layout(self, clues: Clues) -> Layout:
        corners = {at: clue.translate(SIGNS) for at, clue in clues.cells.items()}
        return attrs.evolve(super().layout(clues), corners=corners)


@hookimpl
def gridkit_game() -> type[KenKen]:
    return KenKen
