"""Layouts of a variant's rules: a cage on each line, or a grid of labels, sums or arrows."""

import itertools
import re
from collections.abc import Sequence
from typing import Any

from gridkit import FormatError
from gridkit_sudoku._files.reading.records import Record, are_labels, record_of, role_of
from gridkit_sudoku._files.reading.symbols import is_numbering
from gridkit_sudoku._files.reading.text.lines import CAGE, CAGE_CELL
from gridkit_sudoku._files.reading.text.page import Kind, Line, Page
from gridkit_sudoku._files.reading.text.rows import BARS
from gridkit_sudoku._files.reading.variants import WrittenCage, numbered_cages
from gridkit_sudoku._geometry import MAX_SIZE

_NUMBERS = re.compile(r"[1-9]\d{0,2}(?:[\s,;:=|]+\d{1,3})++[\s,;]*|0(?:[\s,;:=]+\d{1,3})++")
_WORD = re.compile(rf"""[^\s,;"'\[\]{BARS}]+""")


def named_cages(page: Page, first: Line) -> list[Record] | None:
    """A sum and its cells on each line. After a gap, another killer's cages may begin."""
    if not _cage(first):
        return None
    cages, seen, last, is_after_gap = list[WrittenCage](), set[str](), first, False
    for line in page.ahead(2 * MAX_SIZE**2):
        if match := _cage(line):
            cells = CAGE_CELL.findall(match["cells"] or match["before"])
            if is_after_gap and not seen.isdisjoint(cells):
                break
            cages.append((int(match["sum"] or match["after"]), cells))
            seen, last = seen.union(cells), line
        elif not is_after_gap and len(CAGE_CELL.findall(line.text)) > 1 and len(cages) > 1:
            raise FormatError(f"line {line.number}: looks like a cage, damaged")
        elif line.kind is not Kind.GAP:
            break
        is_after_gap = not match
    # Neither moves, as r1c1=5, nor a header, as 7,c1,c2,c3,c4, are cages.
    are_others = all(len(cells) == 1 or is_numbering(cells) for _, cells in cages)
    return None if are_others else page.take(last, rules={"cages": cages})


def _cage(line: Line) -> re.Match[str] | None:
    """A spreadsheet may have put quotes round the line or its fields."""
    return CAGE.fullmatch(line.text.replace('",', ";").replace(',"', ";").replace('"', ""))


def bare_cages(page: Page, first: Line) -> list[Record] | None:
    """The same as bare numbers, which are cages only if they fill a grid."""
    is_grid = len(first.cells) > 5 and len({len(at.cells) for at in page.ahead(6)}) == 1
    if is_grid or not (lines := page.run(lambda at: _NUMBERS.fullmatch(at.text))):
        return None
    cages = numbered_cages([list(map(int, re.findall(r"\d+", at.text))) for at in lines])
    return page.take(lines[-1], rules={"cages": cages}) if cages else None


def rule_grid(page: Page, line: Line) -> list[Record] | None:
    """A grid that holds rules, alone or with the givens to its left."""
    width = len(cells := _cells(line))
    size = 9 if width == 18 and all(len(cell) == 1 for cell in cells) else width
    if line.kind in (Kind.RULE, Kind.GAP) or not 4 <= size <= MAX_SIZE or cells[-size] == ".":
        return None
    ahead = (at for at in page.ahead(4 * size) if at.kind is not Kind.GAP)
    ahead = (at for at in ahead if at.kind is not Kind.RULE or len(at.cells) == width)
    lines = list(itertools.islice(ahead, size))
    rows = [row for row in map(_cells, lines) if len(row) == width]
    if len(rows) < max(3, size - 2) or any(at.box or at.notes for at in lines):
        return None
    is_word = line.text.isalpha() and line.text.istitle()
    is_title = is_word and not any(map(str.__eq__, rows[0], rows[1]))
    if is_title or all(re.fullmatch(r"[A-Za-z]\d+", at.text) for at in lines):  # Or codes of moves.
        return None
    grids = [[cell for row in rows for cell in row[n : n + size]] for n in range(0, width, size)]
    if len(rows) == size and role_of(grids[-1]):
        page.take(lines[-1])
        found = [record_of(grid, line.number, page.decoder) for grid in grids]
        if labels := found[-1].rules.get("labels"):
            found[-1].rules |= _sums_below(page, labels)
        return found
    if len(rows) < size and are_labels(grids[-1], size):
        raise FormatError(f"labels of regions or cages, but not {size} rows of {size}")
    return None


def _cells(line: Line) -> Sequence[str]:
    """Unlike a row of givens, "10 10 11" is never digits in groups."""
    if (line.cells and line.group != 2 and not line.tentative) or not all(line.cells):
        return line.cells
    words = _WORD.findall(line.text[:500])
    return "".join(words) if len(words) <= 3 and len(set(map(len, words))) == 1 else words


def _sums_below(page: Page, labels: Sequence[str]) -> dict[str, Any]:
    """The rule for the sums of labelled cages, if the next lines list them. Those are taken."""
    text = ""
    for length, line in enumerate(page.ahead(len(set(labels)) + 4), 1):
        text += f" {line.text}" * (line.kind is not Kind.GAP and not line.text.endswith(":"))
        goes_on = any(after.text[:1].isdecimal() for after in page.ahead(1, length))
        if (sums := written_sums(text, labels)) and (type(sums["sums"]) is dict or not goes_on):
            page.take(line)
            return sums
    return {}


def written_sums(text: str, labels: Sequence[str]) -> dict[str, Any]:
    """The rule for a text that gives every cage's sum, as in "a=12 b=5" or "12 5"."""
    words = re.findall(r"\b(?:\d{1,3}|[A-Za-z]{1,2})\b", text)
    names, keys, totals = set(filter(str.isalnum, labels)), words[::2], words[1::2]
    if len(words) == 2 * len(names) and set(keys) == names and "".join(totals).isdecimal():
        return {"sums": dict(zip(keys, map(int, totals), strict=True))}
    is_list = len(words) == len(names) and all(word.isdecimal() and int(word) for word in words)
    return {"sums": list(map(int, words))} if is_list else {}
