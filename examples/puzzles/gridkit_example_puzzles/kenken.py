"""KenKen: a Latin square, and a table for each cage. Its text has the clues, and then the cages."""

import functools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import ClassVar

import attrs

from gridkit import Layout, Look, Position, Preset, Random, hookimpl, option
from gridkit.puzzles import AllDifferent, Cell, Clues, Constraint, Digits, Form, Genre, Table

SIGNS = str.maketrans("*x/", "\xd7\xd7\xf7")  # As they are printed.
CAGE_SIZES = {"easy": [1, 2, 2, 2, 2, 3], "medium": [2, 2, 2, 3], "hard": [2, 3]}
OPERATIONS: dict[str, Callable[[Sequence[int]], float]] = {  # On digits that are sorted.
    "+": sum,
    "*": math.prod,
    "-": lambda digits: 2 * digits[-1] - sum(digits),
    "/": lambda digits: digits[-1] ** 2 / math.prod(digits),
}


@functools.lru_cache(maxsize=1000)
def makes(clue: str) -> Callable[..., bool]:
    target, sign = int(clue.rstrip("+-*x/")), clue[-1].replace("x", "*")
    if operation := OPERATIONS.get(sign):
        return lambda *digits: operation(digits) == target
    return lambda *digits: any(each(digits) == target for each in OPERATIONS.values())


def clue_for(cells: Sequence[Position], solution: Mapping[Position, int], random: Random) -> str:
    digits, signs = sorted(solution[at] for at in cells), "+*-/" if len(cells) == 2 else "+*"
    sign = random.choice([sign for sign in signs if OPERATIONS[sign](digits) % 1 == 0])
    return f"{OPERATIONS[sign](digits):.0f}{sign * (len(cells) > 1)}"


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
        grid = blank.replace(regions=blank.tile(CAGE_SIZES[self.difficulty or "easy"], random))
        return grid.replace(cells={c[0]: clue_for(c, solution, random) for c in grid.regions})

    def mend(
        self, clues: Clues, solution: Mapping[Position, int], unknown: Position, random: Random
    ) -> Clues:
        """The cell in doubt joins another cage, and both cages get new clues."""
        moved = clues.handed_over(unknown, random)
        kept = {c[0]: clues.cells[c[0]] for c in moved.regions if c in clues.regions}
        texts = {c[0]: kept.get(c[0]) or clue_for(c, solution, random) for c in moved.regions}
        return moved.replace(cells=texts) if max(map(len, moved.regions)) <= 4 else clues

    def clue_look(self, position: Position, cell: Cell) -> Look:
        return Look(name=f"cage {cell.clue}" if cell.clue else "")

    def layout(self, clues: Clues) -> Layout:
        corners = {at: clue.translate(SIGNS) for at, clue in clues.cells.items()}
        return attrs.evolve(super().layout(clues), corners=corners)


@hookimpl
def gridkit_game() -> type[KenKen]:
    return KenKen
