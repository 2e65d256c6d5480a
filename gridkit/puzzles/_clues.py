"""What is printed in a puzzle, before the player begins."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import attrs

from gridkit._rules.look import Side
from gridkit._values.board import Board, Pair
from gridkit._values.position import Position, as_position
from gridkit._values.random import Random
from gridkit.puzzles._connectivity import Connected
from gridkit.puzzles._unknowns import Border, Link

Cells = tuple[Position, ...]


def _cells(texts: Mapping[Any, object]) -> dict[Position, str]:
    pairs = ((at if type(at) is Position else as_position(at), text) for at, text in texts.items())
    return {at: str(text) for at, text in sorted(pairs)}


def _regions(regions: Iterable[Iterable[Pair]]) -> tuple[Cells, ...]:
    return tuple(sorted(filter(None, (tuple(sorted(map(as_position, each))) for each in regions))))


def _labels(texts: Mapping[tuple[Side, int], object]) -> dict[tuple[Side, int], str]:
    return {place: str(text) for place, text in sorted(texts.items())}


def _paths(paths: Mapping[Any, object]) -> dict[Cells, str]:
    return dict(sorted((tuple(map(as_position, path)), str(name)) for path, name in paths.items()))


@attrs.frozen
class Clues:
    """A grid and its clues. Every clue is a text with no spaces; other values are given to `str`.

    Examples:
        >>> clues = Clues(2, 3, cells={(0, 1): 4})
        >>> clues.cells, len(clues.positions)
        ({Position(row=0, col=1): '4'}, 6)
    """

    rows: int
    cols: int
    cells: Mapping[Position, str] = attrs.field(factory=dict, converter=_cells, hash=False)
    """The clue in each cell that has one."""
    regions: tuple[Cells, ...] = attrs.field(default=(), converter=_regions)
    """Groups of cells, which together cover the grid. They are kept in reading order."""
    labels: Mapping[tuple[Side, int], str] = attrs.field(
        factory=dict, converter=_labels, hash=False
    )
    """The clues outside the grid, by side and row or column, such as `("top", 0)`."""
    paths: Mapping[Cells, str] = attrs.field(factory=dict, converter=_paths, hash=False)
    """Clues that run through several cells, each with the name of its kind."""
    numbers: tuple[int, ...] = attrs.field(default=(), converter=tuple[int, ...])
    """Numbers that apply to the whole puzzle, such as how many stars a row has."""

    def replace(self, **changes: Any) -> "Clues":
        """A copy with other values for some fields."""
        return attrs.evolve(self, **changes)

    def without(self, clue: Any) -> "Clues":
        """A copy that lacks the clue at this cell, label or path."""
        fields: dict[str, Any] = {"cells": self.cells, "labels": self.labels, "paths": self.paths}
        name = next(name for name, clues in fields.items() if clue in clues)
        return self.replace(**{name: {at: text for at, text in fields[name].items() if at != clue}})

    # The grid

    @property
    def positions(self) -> Cells:
        """Every cell, in reading order."""
        return Board(self.rows, self.cols, None).positions()

    def lines(self) -> dict[str, Cells]:
        """The cells of each row and then each column, by names such as "row 1"."""
        cells, cols = self.positions, self.cols
        rows = {f"row {r + 1}": cells[r * cols : (r + 1) * cols] for r in range(self.rows)}
        return rows | {f"column {col + 1}": cells[col::cols] for col in range(cols)}

    def line(self, side: Side, index: int) -> Cells:
        """The cells of a row or column, from the end at `side`, where a label would be."""
        cells, cols = self.positions, self.cols
        is_row = side in ("left", "right")
        line = cells[index * cols : (index + 1) * cols] if is_row else cells[index::cols]
        return line if side in ("left", "top") else line[::-1]

    def neighbors(self, cell: Pair, steps: Iterable[Pair] = Board.ORTHOGONAL) -> list[Position]:
        """The cells of the grid that are one of `steps` away."""
        (row, col), rows, cols = cell, self.rows, self.cols
        reached = [(row + down, col + right) for down, right in steps]
        return [Position(r, c) for r, c in reached if 0 <= r < rows and 0 <= c < cols]

    def blocks(self, rows: int, cols: int) -> Iterator[list[Pair]]:
        """Every rectangle of this shape, such as each square of 2 by 2 cells."""
        steps = [(down, right) for down in range(rows) for right in range(cols)]
        for row in range(self.rows - rows + 1):
            for col in range(self.cols - cols + 1):
                yield [(row + down, col + right) for down, right in steps]

    def stretches(self, is_open: Callable[[Position], object]) -> dict[str, list[Cells]]:
        """The lines of sight between walls: the runs of open cells, "across" and "down"."""
        found: dict[str, list[Cells]] = {"across": [], "down": []}
        for name, line in self.lines().items():
            runs, start = found["across" if name.startswith("row") else "down"], 0
            for end in [*(i for i, at in enumerate(line) if not is_open(at)), len(line)]:
                if start < end:
                    runs.append(line[start:end])
                start = end + 1
        return found

    def is_joined(self, cells: Iterable[Pair]) -> bool:
        """Whether some cells form one group, joined side to side."""
        group = Connected("", cells)
        return group.allows([1] * len(group.unknowns))

    def borders(self) -> list[Border]:
        """Every side of a cell, those on the rim included."""
        return list(dict.fromkeys([edge for at in self.positions for edge in Border.around(at)]))

    def links(self) -> list[Link]:
        """Every way from a cell to one beside it."""
        sides: tuple[Side, Side] = "top", "left"
        return [Link(at, sides[axis]) for at in self.positions for axis in (0, 1) if at[axis]]

    # Random regions

    def grow(
        self, seeds: Mapping[Any, Hashable], random: Random, cells: Iterable[Pair] | None = None
    ) -> list[list[Position]]:
        """Random regions that spread from seeds over the grid, or over `cells`, at unequal paces.

        `seeds` gives some cells a name, and those with one name are in one region.
        """
        owners = {as_position(at): name for at, name in seeds.items()}
        free = set(self.positions if cells is None else cells).difference(owners)
        growing, pace = (
            list(owners),
            {name: random.choice([1, 1, 2, 8]) for name in owners.values()},
        )
        while growing:
            at = growing[index := random.below(len(growing))]
            if room := [near for near in self.neighbors(at) if near in free]:
                if random.below(8) < pace[owners[at]]:
                    owners[near := random.choice(room)] = owners[at]
                    free.remove(near)
                    growing.append(near)
            else:
                growing.pop(index)
        regions: dict[Hashable, list[Position]] = {}
        for at, name in owners.items():
            regions.setdefault(name, []).append(at)
        return list(regions.values())

    def tile(self, sizes: Sequence[int], random: Random) -> list[list[Position]]:
        """Random regions that cover the grid. Each has one of `sizes`, unless it is hemmed in. A
        cell that is left alone joins a region beside it, unless 1 is one of the sizes."""
        regions: list[list[Position]] = []
        free = dict.fromkeys(random.sample(self.positions, self.rows * self.cols))
        while free:
            cells, size = [free.popitem()[0]], random.choice(sizes)
            while len(cells) < size:
                if not (room := [n for at in cells for n in self.neighbors(at) if n in free]):
                    break
                del free[near := random.choice(room)]
                cells.append(near)
            if len(cells) == 1 and 1 not in sizes and (beside := self.neighbors(cells[0])):
                min((each for each in regions if set(each) & set(beside)), key=len).extend(cells)
            else:
                regions.append(cells)
        return [sorted(cells) for cells in regions]

    def surround(
        self, cells: Iterable[Pair], count: int, random: Random
    ) -> list[list[Position]] | None:
        """Random regions that cover the grid, with `count` of `cells` in each; `None` if this
        try fails. Short paths join the cells into groups, and a region grows round each."""
        left, owners = set(map(as_position, cells)), dict[Position, Position]()
        while left:
            left.remove(first := min(left))
            owners[first] = first
            for _ in range(count - 1):
                paths = {at: [at] for at in owners if owners[at] == first}
                queue = list(paths)
                while queue and queue[0] not in left:
                    at = queue.pop(0)
                    free = [n for n in self.neighbors(at) if n not in owners and n not in paths]
                    paths |= {near: [*paths[at], near] for near in free}
                    queue += random.sample(free, len(free))
                if not queue:
                    return None
                left.remove(queue[0])
                owners |= dict.fromkeys(paths[queue[0]], first)
        return self.grow(owners, random)

    def handed_over(self, cell: Pair, random: Random) -> "Clues":
        """A copy in which a cell has joined a region beside it, unless that would split its own."""
        [own] = [cells for cells in self.regions if cell in cells]
        rest = [at for at in own if at != cell]
        beside = [at for at in self.neighbors(cell) if at not in own]
        if not beside or not self.is_joined(rest):
            return self
        near = random.choice(beside)
        others = [cells + (cell,) * (near in cells) for cells in self.regions if cells != own]
        return self.replace(regions=[rest, *others])
