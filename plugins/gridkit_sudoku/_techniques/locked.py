"""Locked candidates: a unit has a digit only where it crosses another."""

from collections.abc import Iterator

from gridkit_sudoku._techniques.grid import Deduction, Grid


def locked_candidates(grid: Grid, name: str, rating: float) -> Iterator[Deduction]:
    """Pointing goes from a box to a line, and claiming from a line to a box."""
    bits, size = grid.bits, grid.size
    if not (doomed := bits.locked_out(grid.candidates)):
        return
    boxes, lines = range(2 * size, 3 * size), range(2 * size)
    sources, targets = (boxes, lines) if name == "pointing" else (lines, boxes)
    for digit in range(size):
        if not doomed & bits.ones << digit:
            continue
        for source in sources:
            needs = bits.units[source] << digit
            pattern = grid.candidates & needs
            if pattern and (removes := grid.seen_by_all(pattern) & bits.ones << digit):
                target = next(t for t in targets if bits.units[t] << digit & pattern == pattern)
                why = (
                    f"in {grid.name_unit(source)}, {grid.name_digits(pattern)} can only go in"
                    f" {grid.name_cells(pattern, 'or')}, which all lie in {grid.name_unit(target)}"
                )
                yield Deduction(name, rating, removes, pattern, needs, why)
