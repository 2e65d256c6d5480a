"""Kakuro: a sum for each run. In its text, `0` is a white cell, and a clue is `down,across`."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

import attrs

from gridkit import Look, Position, Preset, Random, hookimpl, option
from gridkit.puzzles import AllDifferent, Cell, Clues, Constraint, Digits, Form, Genre, Sum

WHITE = "0"


def runs(clues: Clues) -> Iterator[tuple[Position, int, str, tuple[Position, ...]]]:
    """Each run of white cells, after the place of its clue and its half of that clue."""
    for way, found in clues.stretches(lambda at: clues.cells.get(at) == WHITE).items():
        half = int(way == "across")
        for cells in found:
            yield Position(cells[0].row - 1 + half, cells[0].col - half), half, way, cells


@attrs.frozen
class Kakuro(Genre):
    """Fill the white cells with 1 to 9, so that each run adds up to its clue with no digit twice.

    A clue above the diagonal is the sum of the run to its right. A clue below the diagonal is the
    sum of the run beneath it.
    """

    size: int = option(7, low=6, high=12)

    presets: ClassVar = {f"{n}x{n}": Preset(f"{n} x {n}", size=n) for n in (6, 7, 8)}
    form = Form(cells="0|[0-9]{0,2},[0-9]{0,2}")
    is_sparse = False

    def unknowns(self, clues: Clues) -> Digits:
        return Digits([at for at, clue in clues.cells.items() if clue == WHITE], range(1, 10))

    def constraints(self, clues: Clues) -> Iterator[Constraint]:
        for at, half, way, cells in runs(clues):
            says = f"the run {way} from {cells[0].notation} needs different digits"
            if total := clues.cells.get(at, ",").split(",")[half]:
                says += f" that add up to {total}"
                yield Sum(says, cells, int(total), different=True, at=at)
            else:
                yield AllDifferent(says, cells)

    def why_invalid(self, clues: Clues) -> str | None:
        heads = {(at, half) for at, half, _, _ in runs(clues)}
        for at, clue in clues.cells.items():
            for half, total in enumerate(clue.split(",") if clue != WHITE else ()):
                if total and (at, half) not in heads:
                    return f"the {total} at {at.notation} has no run {('down', 'across')[half]}"
        return None

    def blank(self, random: Random) -> Clues:
        """Symmetric pairs of walls break up long runs, but leave no run of one and no island."""
        size = self.size
        grid = Clues(size, size, {at: WHITE for at in Clues(size, size).positions if min(at)})
        for row, col in random.sample(list(grid.cells), len(grid.cells)):
            white = grid.cells.keys() - {(row, col), (size - row, size - col)}
            fewer = grid.replace(cells=dict.fromkeys(white, WHITE))
            is_long = any(len(run) > 4 and (row, col) in run for *_, run in runs(grid))
            if is_long and grid.is_joined(white) and all(len(run) > 1 for *_, run in runs(fewer)):
                grid = fewer
        return grid

    def derive(self, blank: Clues, solution: Mapping[Position, int], random: Random) -> Clues:
        sums: dict[Position, list[str]] = {}
        for at, half, _, cells in runs(blank):
            sums.setdefault(at, ["", ""])[half] = str(sum(solution[cell] for cell in cells))
        return blank.replace(cells={**blank.cells, **{at: ",".join(s) for at, s in sums.items()}})

    def clue_look(self, position: Position, cell: Cell) -> Look:
        if cell.clue == WHITE:
            return Look()
        down, across = (cell.clue or ",").split(",")
        name = f"wall, {down or 'none'} down, {across or 'none'} across"
        return Look(split=(down, across) if cell.clue else (), color=0x2A3347, name=name)


@hookimpl
def gridkit_game() -> type[Kakuro]:
    return Kakuro
