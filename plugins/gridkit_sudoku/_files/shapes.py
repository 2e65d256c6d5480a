"""A variant's rules from the groups of cells that other programs list or outline."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

from gridkit import FormatError
from gridkit_sudoku._geometry import Cells, geometry
from gridkit_sudoku._puzzle import Puzzle


def edges(size: int) -> list[tuple[int, int]]:
    """Each pair of neighbouring cells: along the rows, then down the columns."""
    across = [(row, col) for row in range(size) for col in range(size - 1)]
    return [(row * size + col, row * size + col + 1) for row, col in across] + [
        (row * size + col, (row + 1) * size + col) for col, row in across
    ]


def joined_groups(size: int, is_open: Callable[[tuple[int, int]], bool]) -> list[list[int]]:
    """The groups of cells that the open edges join."""
    group_of = [[cell] for cell in range(size * size)]
    for a, b in filter(is_open, edges(size)):
        if group_of[a] is not group_of[b]:
            group_of[a] += group_of[b]
            for cell in group_of[b]:
                group_of[cell] = group_of[a]
    return [sorted(group) for cell, group in enumerate(group_of) if cell == min(group)]


def areas(labels: Sequence[Hashable]) -> list[list[int]]:
    """The groups of neighbouring cells that have the same label."""
    return joined_groups(math.isqrt(len(labels)), lambda edge: labels[edge[0]] == labels[edge[1]])


def by_label(labels: Iterable[Hashable]) -> dict[Any, list[int]]:
    """The cells that have each label."""
    groups: dict[Any, list[int]] = {}
    for cell, label in enumerate(labels):
        groups.setdefault(label, []).append(cell)
    return groups


def with_units(
    cells: Cells, units: Iterable[Iterable[int]], cages: Iterable[tuple[int, Iterable[int]]] = ()
) -> Puzzle:
    """The puzzle that has these units. Rows and columns need not be listed."""
    size = math.isqrt(len(cells))
    *lines, falling, rising = geometry((1, size), diagonals=True).units
    groups = {tuple(sorted(unit)) for unit in units} - set(lines)
    diagonals = {falling, rising} <= groups
    if diagonals:
        groups -= {falling, rising}
    for high in range(1, size):
        if size % high == 0 and groups == set(geometry((high, size // high)).boxes):
            return Puzzle(cells, (high, size // high), diagonals=diagonals, cages=cages)
    taken = {cell for group in groups for cell in group}
    groups.update(line for line in lines if taken.isdisjoint(line))  # A region may be a whole row.
    if len(groups) != size:
        raise FormatError(
            f"the puzzle has {len(groups)} regions; gridkit plays {size}, with both diagonals"
            " or neither"
        )
    return Puzzle(cells, diagonals=diagonals, regions=groups, cages=cages)
