"""Layouts of a variant's rules: a cage on each line, or a grid of labels, sums or arrows."""

import itertools
import re
from collections.abc import Sequence
from typing import Any

from gridkit import FormatError
from gridkit_sudoku._files.reading.records import Grid, Record, are_labels, record_of, role_of
from gridkit_sudoku._files.reading.text.lines import CAGE, CAGE_CELL
from gridkit_sudoku._files.reading.text.page import Kind, Line, Page
from gridkit_sudoku._files.reading.variants import WrittenCage, numbered_cages
from gridkit_sudoku._geometry import MAX_SIZE

_NUMBERS = re.compile(r"[1-9]\d{0,2}(?:[\s,;:=|]+\d{1,3})++[\s,;]*|0(?:[\s,;:=]+\d{1,3})++")
_WORD = re.compile(r"""[^\s,;|"'\[\]\u2502\u2551]+""")


def cage_lines(page: Page, line: Line) -> list[Record] | None:
    """A sum and its cells on each line. Bare numbers are cages only if they fill a grid."""
    cages, length = _named_cages(page) if CAGE.fullmatch(line.text) else ([], 0)
    if all(len(cells) == 1 for _, cells in cages):  # As in a list of moves, r1c1=5.
        is_grid = len(line.cells) > 5 and len({len(at.cells) for at in page.ahead(6)}) == 1
        if is_grid or not _NUMBERS.fullmatch(line.text):
            return None
        lines = itertools.takewhile(lambda at: _NUMBERS.fullmatch(at.text), page.ahead(MAX_SIZE**2))
        cages = numbered_cages([list(map(int, re.findall(r"\d+", at.text))) for at in lines]) or []
        length = len(cages)
    page.skip(length)
    return [Record(line.number, rules={"cages": cages})] if cages else None


def _named_cages(page: Page) -> tuple[list[WrittenCage], int]:
    """The cages ahead, and how many lines they take. After a gap, another killer's may begin."""
    cages, seen, length = list[WrittenCage](), set[str](), 0
    for place, line in enumerate(page.ahead(2 * MAX_SIZE**2)):
        if match := CAGE.fullmatch(line.text):
            cells = CAGE_CELL.findall(match["cells"] or match["before"])
            if place > length and not seen.isdisjoint(cells):
                break
            cages.append((int(match["sum"] or match["after"]), cells))
            seen, length = seen.union(cells), place + 1
        elif place == length and len(CAGE_CELL.findall(line.text)) > 1 and len(cages) > 1:
            raise FormatError(f"line {line.number}: looks like a cage, damaged")
        elif line.kind is not Kind.GAP:
            break
    return cages, length


def rule_grid(page: Page, line: Line) -> list[Record] | None:
    """A grid that holds rules, alone or with the givens to its left."""
    width = len(cells := _cells(line))
    size = 9 if width == 18 and all(len(cell) == 1 for cell in cells) else width
    if line.kind in (Kind.RULE, Kind.GAP) or not 4 <= size <= MAX_SIZE or cells[-size] == ".":
        return None
    ahead = (
        (place, at)
        for place, at in enumerate(page.ahead(4 * size))
        if at.kind is not Kind.GAP and (at.kind is not Kind.RULE or len(at.cells) == width)
    )
    places, lines = zip(*itertools.islice(ahead, size), strict=True)
    rows = [row for row in map(_cells, lines) if len(row) == width]
    if len(rows) < max(3, size - 2) or any(at.box or at.notes for at in lines):
        return None
    is_title = (
        line.text.isalpha() and line.text.istitle() and not any(map(str.__eq__, rows[0], rows[1]))
    )
    if is_title or all(re.fullmatch(r"[A-Za-z]\d+", at.text) for at in lines):  # Or codes of moves.
        return None
    numbers = [at.number for at in lines]
    grids = [
        Grid([c for row in rows for c in row[n : n + size]], numbers) for n in range(0, width, size)
    ]
    if len(rows) == size and role_of(grids[-1].cells):
        page.skip(places[-1] + 1)
        return [_with_sums(page, record_of(grids, "rows"))]
    if len(rows) < size and are_labels(grids[-1].cells, size):
        raise FormatError(
            f"line {line.number}: labels of regions or cages, but not {size} rows of {size}"
        )
    return None


def _cells(line: Line) -> Sequence[str]:
    """Unlike a row of givens, "10 10 11" is never digits in groups."""
    if (line.cells and line.group != 2 and not line.tentative) or not all(line.cells):
        return line.cells
    words = _WORD.findall(line.text[:500])
    return "".join(words) if len(words) <= 3 and len(set(map(len, words))) == 1 else words


def _with_sums(page: Page, record: Record) -> Record:
    """The record, with the sums of its labelled cages if they are listed on the lines below."""
    if not (labels := record.rules.get("labels")):
        return record
    text = ""
    for length, line in enumerate(page.ahead(len(set(labels.cells)) + 4), 1):
        text += f" {line.text}" * (line.kind is not Kind.GAP and not line.text.endswith(":"))
        goes_on = any(after.text[:1].isdecimal() for after in page.ahead(1, length))
        if (sums := written_sums(text, labels.cells)) and (
            type(sums["sums"]) is dict or not goes_on
        ):
            page.skip(length)
            record.rules |= sums
            break
    return record


def written_sums(text: str, labels: Sequence[str]) -> dict[str, Any]:
    """The rule for a text that gives every cage's sum, as in "a=12 b=5" or "12 5"."""
    words = re.findall(r"\b(?:\d{1,3}|[A-Za-z]{1,2})\b", text)
    names = set(filter(str.isalnum, labels))
    if (
        len(words) == 2 * len(names)
        and set(words[::2]) == names
        and "".join(words[1::2]).isdecimal()
    ):
        return {"sums": dict(zip(words[::2], map(int, words[1::2]), strict=True))}
    is_list = len(words) == len(names) and all(word.isdecimal() and int(word) for word in words)
    return {"sums": list(map(int, words))} if is_list else {}
