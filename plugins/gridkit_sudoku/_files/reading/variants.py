"""A variant's rules, from the many ways in which files write regions, cages and cells."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from gridkit import FormatError
from gridkit_sudoku._files.reading.records import ARROWS, NO_LABEL, Grid
from gridkit_sudoku._files.reading.symbols import Decoder
from gridkit_sudoku._files.shapes import areas, by_label, joined_groups, with_units
from gridkit_sudoku._geometry import MAX_SIZE, Cage, Cells, cell_name, geometry
from gridkit_sudoku._puzzle import Puzzle

WrittenCage = tuple[Any, list[Any]]
"""A sum, and cells as indexes, as pairs of numbers, or as names such as "r1c2"."""

AXES = ("row", "r", "y"), ("col", "column", "c", "x")
CELL_NAME = re.compile(r"[(\[ ]*r?(\d\d?)(?:[ ,;:_-]+c?|c)(\d\d?)[)\] ]*", re.IGNORECASE)
_SIZE_BY_TOTAL = {size * size * (size + 1) // 2: size for size in range(4, MAX_SIZE + 1)}


def with_rules(puzzle: Puzzle | None, rules: Mapping[str, Any], decoder: Decoder) -> Puzzle:
    """The givens, if there are any, under a record's rules. Those have these keys:

    regions     a `Grid` of labels, or a list of cells for each region
    cages       a list of `WrittenCage`
    labels      a `Grid` that names each cell's cage
    sums        a `Grid` with a sum in each cage, or the sums by label, or in the labels' order
    names       the variants that the file says it has; "x" needs nothing more
    givens      a flag for each cell, false for a digit that a player entered
    """
    if puzzle and not rules:
        return puzzle
    grids = [rule for rule in rules.values() if isinstance(rule, Grid)]
    is_alone = puzzle is None and len(rules) == len(grids) == 1
    if is_alone and (clashing := decoder.trial(grids[0])):  # They may be givens after all.
        return clashing
    if puzzle is None:
        area = len(grids[0]) if grids else sum(len(c) for _, c in rules.get("cages", ()))
        if math.isqrt(area) ** 2 != area or not area:
            raise FormatError(f"there is no grid, and the cages cover {area} cells, not all of one")
        puzzle = Puzzle([0] * area, decoder.box)
    cells, size, names = puzzle.cells, puzzle.size, rules.get("names", ())
    if odd := [len(grid) for grid in grids if len(grid) != len(cells)]:
        raise FormatError(f"the regions or cages have {odd[0]} cells, and the grid {len(cells)}")
    if flags := rules.get("givens"):
        if len(flags) != len(cells):
            raise FormatError(f"{len(flags)} flags say which of {len(cells)} cells are givens")
        cells = tuple(digit if flag else 0 for digit, flag in zip(cells, flags, strict=True))
    shape = geometry(puzzle.box, "x" in names or puzzle.diagonals, puzzle.regions)
    units: list[Sequence[int]] = list(shape.units)
    if regions := rules.get("regions"):
        units = [unit for unit in units if unit not in shape.boxes]
        units += by_label(regions).values() if isinstance(regions, Grid) else indexes(regions, size)
    found = with_units(cells, units, _cages(rules, size) or puzzle.cages)
    if "killer" in names and not found.cages:
        raise FormatError('a killer needs "cages", and none were found in a form that is read')
    if "jigsaw" in names and not (regions or found.regions):
        raise FormatError('a jigsaw needs "regions", and none were found in a form that is read')
    return found


def _cages(rules: Mapping[str, Any], size: int) -> list[Cage]:
    labels, sums = rules.get("labels"), rules.get("sums")
    if written := rules.get("cages"):
        groups = indexes([cells for _, cells in written], size)
        return [(total, group) for (total, _), group in zip(written, groups, strict=True)]
    if sums is None:
        if labels:
            raise FormatError("these labels show a killer's cages, but no sums stand beside them")
        return []
    cages: dict[Any, list[int]]
    if labels is None:
        if not isinstance(sums, Grid) or ARROWS.keys().isdisjoint(sums):
            raise FormatError("these are a killer's sums, but no grid of labels shows its cages")
        steps = [ARROWS.get(cell.lower(), (0, 0)) for cell in sums]
        links = {frozenset((at, at + row * size + col)) for at, (row, col) in enumerate(steps)}
        cages = dict(enumerate(joined_groups(size, lambda edge: frozenset(edge) in links)))
    elif isinstance(sums, Grid) and len(set(labels)) <= size:  # Labels are used again.
        cages = dict(enumerate(areas(labels)))
    else:
        cages = {key: cage for key, cage in by_label(labels).items() if key not in NO_LABEL}
    if isinstance(sums, Grid):
        return [(_sum_within(sums, cage, size), tuple(cage)) for cage in cages.values()]
    order = sorted(cages, key=lambda label: (len(label), label.isupper(), label))
    if len(sums) != len(cages) or (isinstance(sums, dict) and sums.keys() != cages.keys()):
        raise FormatError(f"the {len(sums)} sums do not match the {len(cages)} labels of cages")
    totals = [sums[label] for label in order] if isinstance(sums, dict) else sums
    return [(total, tuple(cages[label])) for total, label in zip(totals, order, strict=True)]


def _sum_within(cells: Sequence[str], cage: Sequence[int], size: int) -> int:
    written = {cells[cell].removesuffix("+") for cell in cage} - {"0", "V", *NO_LABEL, *ARROWS}
    if len(written) != 1 or not re.fullmatch("[0-9]{1,3}", total := min(written)):
        found = ", ".join(sorted(written))[:40] or "none"
        raise FormatError(f"the cage at {cell_name(cage[0], size)} needs one sum, but has {found}")
    return int(total)


def numbered_cages(rows: Sequence[Sequence[int]]) -> list[WrittenCage] | None:
    """Cages from bare rows of a sum and its cells, if they cover a grid and their sums fit it."""
    for summed in (rows, [[row[-1], *row[:-1]] for row in rows]):
        area = _SIZE_BY_TOTAL.get(sum(row[0] for row in summed), 0) ** 2
        for first in (1, 2) if len(rows) < area else ():  # The number of cells may come second.
            singles = [list(row[first:]) for row in summed]
            pairs = [list(zip(cells[::2], cells[1::2], strict=False)) for cells in singles]
            for groups in list[list[list[Any]]]((singles, pairs)):
                cells = [cell for group in groups for cell in group]
                if len(set(cells)) == len(cells) == area:
                    return [(row[0], group) for row, group in zip(summed, groups, strict=True)]
    return None


def indexes(groups: Sequence[Sequence[Any]], size: int, base: int | None = None) -> list[Cells]:
    """The index of each written cell. Unless `base` is known, the numbers must show it."""
    cells = [cell for group in groups for cell in group]
    if all(type(cell) is int for cell in cells):
        if sorted(cells) == list(range(1, size * size + 1)):
            return [tuple(cell - 1 for cell in group) for group in groups]
        if size > 9 or len(cells) < size * size or sorted(cells) == list(range(size * size)):
            return [tuple(group) for group in groups]
        return indexes([[divmod(cell, 10) for cell in group] for group in groups], size)  # 12: r1c2
    numbers = {number for cell in cells for number in pair(cell)}
    if base is None:
        is_named = all(isinstance(cell, str) and cell[0] in "rR" for cell in cells)
        if not is_named and numbers.isdisjoint((0, size)):
            raise FormatError('the cells count either from 0 or from 1; name them as "r1c1" does')
        base = int(0 not in numbers or (is_named and len(cells) < size * size))
    if not all(0 <= number - base < size for number in numbers):
        raise FormatError(f"a cage or a region has a cell off a grid of size {size}")
    return [tuple((r - base) * size + c - base for r, c in map(pair, group)) for group in groups]


def pair(cell: Any) -> tuple[int, int]:
    """The row and the column of a written cell."""
    if isinstance(cell, str) and (match := CELL_NAME.fullmatch(cell)):
        return int(match[1]), int(match[2])
    if isinstance(cell, str) and re.fullmatch(r"[A-Za-z]\d\d?", cell):
        raise FormatError(f'the letter in {cell} may be a row or a column; name cells like "r1c2"')
    if isinstance(cell, dict):
        cell = [next((cell[key] for key in names if key in cell), None) for names in AXES]
    if not (isinstance(cell, list | tuple) and [type(number) for number in cell] == [int, int]):
        raise FormatError(f'{str(cell)[:40]} is not a cell, such as "r1c2" or [0, 1]')
    return cell[0], cell[1]
