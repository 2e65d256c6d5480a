"""One cell in JSON or Python: a plain value, or an object with its place, flags and rules."""

import math
import re
from typing import Any

from gridkit_sudoku._files.reading.records import Grid
from gridkit_sudoku._files.reading.symbols import is_numbering
from gridkit_sudoku._files.reading.variants import AXES, CELL_NAME, pair
from gridkit_sudoku._files.shapes import areas

GIVEN = re.compile(
    r"(is_?)?(fixed|given|locked|read_?only|initial|clue|original|pre_?(filled|set))s?",
    re.IGNORECASE,
)
_EDITABLE = re.compile(r"(is_?)?(editable|mutable)", re.IGNORECASE)
_DIGIT_KEYS = ("value", "val", "digit", "number", "num", "v")
_IDLE_KEYS = ("id", "index", "solution", "candidates", "notes", "marks", "style")
_CELL_RULES = {
    **dict.fromkeys(("box", "block", "zone", "area", "group"), "groups"),
    **dict.fromkeys(("region", "regionid"), "regions"),
    **dict.fromkeys(("cage", "cageid"), "labels"),
    **dict.fromkeys(("sum", "cagesum"), "sums"),
}
_CELL_KEYS = {*AXES[0], *AXES[1], *_DIGIT_KEYS, *_IDLE_KEYS, *_CELL_RULES}


class RuledDigit(int):
    """The digit of a cell whose object also names its region, its cage or the cage's sum."""

    rules: dict[str, Any]


class RuledSymbol(str):
    """The same for a digit that is written as a letter."""

    rules: dict[str, Any]


def is_cell(value: Any) -> bool:
    return len(value) <= 2 if isinstance(value, str) else not isinstance(value, list | dict)


def as_text(cell: Any) -> str:
    return "" if cell is None else str(cell).strip().removesuffix(".0")


def as_number(value: Any) -> Any:
    return int(text) if re.fullmatch("[0-9]{1,3}", text := as_text(value)) else value


def cells_of(rows: list[Any]) -> list[Any]:
    """The cells of a list that may or may not be divided into rows."""
    return [cell for row in rows for cell in (row if isinstance(row, list) else [row])]


def shortened(pairs: list[tuple[str, Any]]) -> Any:
    """An object; or, if it is only a long way to write a row, a cell or triples, the short way."""
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("an object has the same key twice")
    if len(found) > 3 and all(map(is_cell, found.values())):
        if is_numbering(keys := [key for key in found if key != "index"]):
            return [found[key] for key in keys]
        if all(map(CELL_NAME.fullmatch, found)):
            return [[*pair(key), as_digit(item)] for key, item in pairs]
    fields = {key.lower().replace("_", ""): item for key, item in pairs}
    digits = [fields[key] for key in _DIGIT_KEYS if key in fields]
    if len(digits) != 1 or not is_cell(digits[0]):
        return found
    flags = [
        bool(item and item != "false") != bool(_EDITABLE.fullmatch(key))
        for key, item in fields.items()
        if (GIVEN.fullmatch(key) or _EDITABLE.fullmatch(key)) and not isinstance(item, list)
    ]
    if not (flags or _CELL_KEYS.issuperset(fields)):  # An unknown key might be such a flag.
        return found
    row, col = ([fields[key] for key in keys if key in fields] for keys in AXES)
    cell = digits[0] if all(flags) and digits[0] is not None else 0
    if rules := {rule: fields[key] for key, rule in _CELL_RULES.items() if key in fields}:
        cell = RuledDigit(digit) if type(digit := as_digit(cell)) is int else RuledSymbol(digit)
        cell.rules = rules
    return [row[0], col[0], cell if rules else as_digit(cell)] if row and col else cell


def rules_of_cells(cells: list[Any]) -> dict[str, Grid]:
    """The rules that a grid's cells carry. A key that is the same in every cell says nothing."""
    if {RuledDigit, RuledSymbol}.isdisjoint(map(type, cells)):
        return {}
    each = [getattr(cell, "rules", {}) for cell in cells]
    names = dict.fromkeys(_CELL_RULES.values())
    grids = {rule: Grid(as_text(at.get(rule)) for at in each) for rule in names}
    rules = {rule: grid for rule, grid in grids.items() if len(set(grid)) > 1}
    # Words such as "box" have other uses. They count if they draw a jigsaw, even a damaged one.
    groups, size = rules.pop("groups", Grid()), math.isqrt(len(cells))
    if len(groups) == size**2 and len(set(groups)) >= size - 1 and len(areas(groups)) <= 2 * size:
        return {"regions": groups} | rules
    return rules


def odd_cell(value: Any) -> dict[str, Any] | None:
    """In a list of cells or of their rows, the first object with a digit that is not understood."""
    cells = cells_of(value) if isinstance(value, list) else []
    objects = [cell for cell in cells if isinstance(cell, dict)]
    if objects and len(cells) >= 16 and math.isqrt(len(cells)) ** 2 == len(cells):
        has_digits = len(objects) < len(cells) or any(c.keys() & _DIGIT_KEYS for c in objects)
        return objects[0] if has_digits else None
    return None


def as_digit(cell: Any) -> Any:
    return 0 if cell in (None, "", ".", "-") else as_number(cell)
