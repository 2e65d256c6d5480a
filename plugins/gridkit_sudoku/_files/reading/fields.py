"""What the keys of a JSON object or a Python dict say: which hold puzzles, and which rules.

A rule that gridkit cannot play is refused, as the grid without it would be another puzzle.
"""

import functools
import re
from typing import Any

from gridkit import FormatError
from gridkit_sudoku._files.reading.cells import (
    GIVEN,
    as_digit,
    as_number,
    as_text,
    cells_of,
    is_cell,
)
from gridkit_sudoku._files.reading.leftovers import is_like_a_name
from gridkit_sudoku._files.reading.records import Grid, role_of
from gridkit_sudoku._files.reading.variants import CELL_NAME, WrittenCage, numbered_cages
from gridkit_sudoku._geometry import MAX_SIZE

_words = functools.partial(re.compile, flags=re.IGNORECASE)

PUZZLE_KEY = _words(r"(puzzle|quiz|quizze|grid|board|sudoku|given|mission)s?")
START_KEY = _words(r"(puzzle|given|clue)s?$|initial|original|start")
_SIDE_KEY = _words(
    r"save|current|progress|user|player|guess|entr(y|ies)|history|moves|mask|note|comment|descr"
    r"|title|^(columns|index)$"
)
_NO_PUZZLE_KEY = _words(r"solution|solved|answer|state|candidate|mark|url|(^|_|uu)id$")
_DIAGONALS = _words(r"(main_?|has_?)?diagonals?|diagonal[-+]|is_?x")
_AREAS = _words(
    r"regions|(region|cage)_?(map|mask|ids?|labels|grid)|jigsaw|zones|areas|(killer_?)?cages?"
)
_SUMS = _words(r"(cage_?)?(sums|totals)|cage_?values")
_RULE_KEY = _words(f"{_AREAS.pattern}|{_SUMS.pattern}|{GIVEN.pattern}")
_NAME = _words(r"variant|type|kind|mode|puzzle(_?type)?")
_KNOWN_NAME = _words(f"{_NAME.pattern}|{_DIAGONALS.pattern}|rules")
_FEW_WORDS = _words(r"\s*[^\W\d]{3,15}([ -][^\W\d]{1,15}){0,2}\.?\s*")
_PROSE = _words("[a-z]{3} [a-z]")
_UNPLAYED = _words(
    r"anti.?k(ing|night)|non.?consec|orth_adj|thermo|arrow|kropki|sandwich|windoku|hyper|disjoint"
    r"|magic.?square|little.?killer|palindrome|renban|whisper|samurai|kenken|calcudoku|futoshiki"
)
_GATHERING_KEYS = ("rules", "constraints", "killer", "variant")
_SUM_KEYS = ("sum", "total", "value", "target", "clue")
_CELLS_KEYS = ("cells", "coords", "coordinates", "positions", "squares", "indices", "indexes")


def flattened(fields: dict[str, Any]) -> dict[str, Any]:
    """The fields, with those of an inner object that only gathers the puzzle's rules."""
    for key, inner in [*fields.items()]:
        if not isinstance(inner, dict) or any(map(PUZZLE_KEY.fullmatch, inner)):
            continue
        has_areas = any(map(_AREAS.fullmatch, inner)) and not PUZZLE_KEY.fullmatch(key)
        if key in _GATHERING_KEYS or (has_areas and any(map(PUZZLE_KEY.fullmatch, fields))):
            fields = inner | {name: item for name, item in fields.items() if name != key}
    return fields


def likely_keys(fields: dict[str, Any]) -> tuple[list[str], list[str]]:
    """The keys that may hold puzzles, and those that do only if none of the first does."""
    tiers = {key: _tier(key) for key, item in fields.items() if item is not None}
    return [key for key in tiers if tiers[key] == 0], [key for key in tiers if tiers[key] == 1]


@functools.lru_cache(maxsize=256)
def _tier(key: str) -> int:
    """0 for a key that may hold a puzzle, 1 for one that seldom does, and 2 if it never does."""
    return 2 if _NO_PUZZLE_KEY.search(key) else int(bool(_SIDE_KEY.search(key)))


def must_be_puzzle(key: str, value: Any) -> bool:
    """Whether a key promises a puzzle. A few words under it may name the kind instead."""
    is_name = isinstance(value, str) and _FEW_WORDS.fullmatch(value)
    return bool(PUZZLE_KEY.fullmatch(key)) and not is_name


def _cells_under(fields: dict[str, Any]) -> Any:
    return next((fields[key] for key in _CELLS_KEYS if key in fields), None)


def are_regions(groups: list[Any]) -> bool:
    """Whether n lists of n written cells each have no cell twice, as rows of digits would."""
    if len(groups) < 4 or not all(type(g) is list and len(g) == len(groups) for g in groups):
        return False
    cells = (str(cell) for group in groups for cell in group)
    return str(groups[0][0]) not in map(str, groups[1]) and (
        len({cell for cell in cells if len(cell) < 10}) == len(groups) ** 2
    )


def as_cage(value: Any) -> WrittenCage | None:
    """The sum and the cells of an object or a list that has the shape of a cage."""
    total, cells = None, None
    if isinstance(value, dict):
        total = next((value[key] for key in _SUM_KEYS if key in value), None)
        cells = _cells_under(value)
    elif isinstance(value, list) and 1 < len(value) <= MAX_SIZE + 1:
        total, *cells = value if is_cell(value[0]) else [value[-1], *value[:-1]]
        if any(not isinstance(c, list | dict) and not CELL_NAME.fullmatch(str(c)) for c in cells):
            return None
        if len(cells) == 1 and isinstance(cells[0], list):
            cells = cells[0]
    if isinstance(cells, str):
        cells = re.findall(r"[rR]\d+[cC]\d+|[^\s,;+]+", cells)
    is_sum = type(total := as_number(total)) is int
    if not (is_sum and isinstance(cells, list) and 0 < len(cells) <= MAX_SIZE):
        return None
    return (total, cells) if all(len(c) == 2 for c in cells if isinstance(c, list)) else None


def cages(items: list[Any]) -> list[WrittenCage]:
    written = [cage for item in items if (cage := as_cage(item))]
    operators = [i.get("operator", i.get("op")) for i in items if isinstance(i, dict)]
    if len(written) < len(items) or any(sign not in (None, "", "+") for sign in operators):
        raise FormatError('a cage must be a sum, written as {"sum": 3, "cells": ["r1c1", "r1c2"]}')
    # Among pairs, [4, [3, 3]] is one cell, and not two indexes.
    has_pairs = any(isinstance(cell, list) for _, cells in written for cell in cells)
    return [(total, [c] if has_pairs and type(c[0]) is int else c) for total, c in written]


def rule_under(key: str, value: Any) -> dict[str, Any]:
    """The regions, cages, sums or flags for givens that a field holds, if any."""
    if not (value and isinstance(value, list | str | dict) and _RULE_KEY.fullmatch(key)):
        return {}
    if isinstance(value, dict):
        are_cages = "cage" in key.lower()
        if _SUMS.fullmatch(key) or (are_cages and not any(map(as_cage, value.values()))):
            return {"sums": {label: as_number(total) for label, total in value.items()}}
        if are_cages:
            return {"cages": cages(list(value.values()))}
        return {"regions": groups} if are_regions(groups := list(value.values())) else {}
    items = re.findall(r"[^\s,;|]+", value) if isinstance(value, str) else value
    if len(items) <= MAX_SIZE and all(isinstance(item, str) and len(item) > 3 for item in items):
        items = [row.replace(",", " ").split() if " " in row else list(row) for row in items]
    flat = cells_of(items)
    if GIVEN.fullmatch(key):
        return {"givens": flat} if all(f in (0, 1) for f in flat) and flat.count(1) > 3 else {}
    grid, are_cells = Grid(map(as_text, flat)), all(map(is_cell, flat))
    if _SUMS.fullmatch(key):
        is_grid = flat != items or not all(map(as_digit, flat))
        return {"sums": grid if is_grid else list(map(as_number, flat))} if items else {}
    if are_cells and (role := role_of(grid)):
        return {role: grid}
    if "cage" in key.lower() or as_cage(items[0] if items else None):
        is_bare = all(isinstance(row, list) and {*map(type, row)} == {int} for row in items)
        return {"cages": (is_bare and numbered_cages(items)) or cages(items)}
    if are_cells and len(set(flat)) <= MAX_SIZE and len(set(flat)) < len(flat):
        return {"regions": grid}
    groups = [_cells_under(group) if isinstance(group, dict) else group for group in items]
    if key.lower() == "jigsaw" and None in groups:  # A list of jigsaws.
        return {}
    return {"regions": [group if isinstance(group, list) else [group] for group in groups]}


def named_rules(fields: dict[str, Any]) -> dict[str, Any]:
    """The variants that the fields name or switch on, as a record's rule."""
    flags = [key for key, value in fields.items() if value]
    texts = ((key, value) for key, value in fields.items() if isinstance(value, str))
    names = [text for key, text in texts if _NAME.fullmatch(key) and not must_be_puzzle(key, text)]
    if unplayed := next(filter(_UNPLAYED.match, flags + names), None):
        raise FormatError(f"the puzzle has the rule {unplayed[:40]!r}, which gridkit cannot play")
    if ("diagonal+" in flags) != ("diagonal-" in flags):
        raise FormatError("the puzzle has one diagonal; gridkit plays both or neither")
    words = set(re.findall("[a-z]+", " ".join(names).lower().replace("sudoku", " ")))
    if "diagonal" in words or any(map(_DIAGONALS.fullmatch, flags)):
        words.add("x")
    return {"names": named} if (named := words & {"x", "jigsaw", "killer"}) else {}


def stray_rule(fields: dict[str, Any], area: int) -> str:
    """Of fields that nothing has read, one that nearly names a rule, or seems to list cells."""
    for key, value in fields.items():
        if value and is_like_a_name(key) and not _KNOWN_NAME.fullmatch(key):
            return key
        if (not _tier(key) or "mask" in key) and _lists_cells(value, area):
            return key
    return ""


def _lists_cells(value: Any, area: int) -> bool:
    if len(text := str(value)) < 16 or (text is value and _PROSE.search(text)):
        return False
    numbers = re.findall(r"\d+", text)
    has_numbers = len(numbers) >= area and len(set(numbers)) > 3
    return has_numbers or "'cells': [" in text or (len(text) == area and bool(role_of(text)))
