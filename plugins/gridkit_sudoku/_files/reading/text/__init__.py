"""Records from plain text.

`lines` tells what each line is on its own. Then each of the `LAYOUTS` is offered the next line,
with a view of those after it, until one takes some lines and returns their records.
"""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, cast

from gridkit import FormatError
from gridkit_sudoku._files.reading import leftovers
from gridkit_sudoku._files.reading.records import Batch, Record
from gridkit_sudoku._files.reading.soundness import clashes
from gridkit_sudoku._files.reading.symbols import AtLine, Decoder
from gridkit_sudoku._files.reading.text import batches, brackets, cages, one_line, tables, unmarked
from gridkit_sudoku._files.reading.text.lines import classify
from gridkit_sudoku._files.reading.text.page import WIDEST_ROW, Kind, Line, Page

Found = Sequence[Record | Batch]

LAYOUTS: tuple[Callable[[Page, Line], Found | None], ...] = (
    one_line.whole_line,
    cages.named_cages,
    cages.bare_cages,
    cages.rule_grid,
    unmarked.triples,
    unmarked.column,
    unmarked.boxed_spaces,
    unmarked.bare_spaces,
    one_line.cell_columns,
    tables.rows,
)

_ASIDE = re.compile(r"\[(state|pencilmarks|colou?rs|solution)\]", re.IGNORECASE)
_SOLUTION_COLUMN = re.compile(r"(puzzle|quiz)\w*\W*[,;\t]\W*solution", re.IGNORECASE)
_RULE_COLUMN = re.compile(r'(?=.*[,;\t])(?:.*[,;\t])?"?(cages|regions)"?($|[,;\t])', re.IGNORECASE)
_CUT_SHORT = re.compile(r"(?:^|[\s,;:])(?!\d*\.\d*(?:$|[\s,;:]))[\d.]{5,}(?:$|[\s,;:])")
_IN_PIECES = re.compile(r"(?=.{17})[\d.]+ [\d.]+")
_RULE_IN_CODE = re.compile(r"""\b(regions|cages)['"]? ?[=:] ?[\[({]""")
_PROGRAM_LINE = re.compile(r"(?=[^\s/]{0,20}[\d_][^\s/]{0,20}[\d_])[^\s/]{25}")


def read_text(
    chunks: Iterable[str], decoder: Decoder, first_line: int = 1, *, batching: bool = True
) -> Iterator[Record | Batch]:
    batching &= not decoder.symbols and decoder.size in (None, 9) and decoder.box in (None, (3, 3))
    lines = brackets.unwrapped(batches.each_line(chunks, first_line, batching))
    page = Page(map(classify, lines, itertools.repeat(decoder.symbols or "")), decoder)
    while line := page.peek():
        above = page.title
        if _ASIDE.fullmatch(line.text):
            yield from _section(page, line)
        elif found := _next(page, line):
            yield from found
        elif line.kind in (Kind.TEXT, Kind.ROW) or line.tentative:  # A comment may say anything.
            unread = leftovers.unread(line.number, line.text, above=above)
            yield from [Record(line.number, unread=unread)] if unread else []


def read_inner_text(text: str, decoder: Decoder, line: int, *, is_new: bool = True) -> list[Record]:
    """The records of a string in JSON or XML. By default it does not solve the one before."""
    found: list[Any] = [*read_text(["\n".join(text.splitlines())], decoder, line, batching=False)]
    records = [record for record in found if record.puzzle or record.rules]
    for record in records[:1]:
        record.is_new |= is_new
        record.unread = next((other.unread for other in found if other.unread), None)
    return records


def _next(page: Page, line: Line) -> Found:
    """The records that begin at `line`. At least that line is taken."""
    with AtLine(line.number):
        for layout in LAYOUTS if line.kind is not Kind.GAP or line.raw.isspace() else ():
            if found := layout(page, line):
                page.title, page.last_kind = "", line.kind
                first = cast(Record, found[0])  # A batch never comes first.
                page.last_grids *= first.source == "line"
                first.rules |= page.promised if page.last_grids and not line.notes else {}
                return found
        page.take(line)
        if line.kind is not Kind.RULE and line.text:
            page.title = line.text
            if line.kind is not Kind.GAP:
                _note_title(page, line)
    return []


def _note_title(page: Page, line: Line) -> None:
    """A line that no layout takes is a title, unless it is much like the puzzles around it."""
    if page.last_grids and _CUT_SHORT.search(line.text) and not line.cells[WIDEST_ROW:]:
        raise FormatError("looks like a puzzle that is cut short")
    if _IN_PIECES.fullmatch(line.text) and sum(map(line.text.count, "0.")) >= 5:
        raise FormatError("looks like a puzzle with a space in it")
    if rule := _RULE_IN_CODE.search(line.text):
        raise FormatError(f"{rule[1]} in code that is not all Python literals")
    below = (after.kind for after in page.ahead(1))
    if _PROGRAM_LINE.search(line.text) and Kind.PROGRAM in (page.last_kind, *below):
        raise FormatError("looks like a puzzle's id, damaged")
    page.header, page.columns, page.promised = line, None, {}
    if match := _RULE_COLUMN.match(line.text[:2000]):
        page.promised = {"names": {"killer" if match[1].lower() == "cages" else "jigsaw"}}
    page.last_grids = 2 if _SOLUTION_COLUMN.search(line.text[:2000]) else page.last_grids


def _section(page: Page, heading: Line) -> Found:
    """Pass over one of SadMan's sections about a game, up to a heading or the next puzzle."""
    is_state = page.last_kind is not Kind.GAP and "state" in heading.text.lower()
    page.take(heading)
    while (line := page.peek()) and not re.fullmatch(r"\[[A-Za-z][\w ]*\]", line.text):
        try:
            found = _next(page, line)
        except FormatError:
            found = []
            if page.peek() is line:
                page.take(line)
        found, is_state = found[is_state:], is_state and not found
        if any(isinstance(record, Batch) or _is_puzzle(record) for record in found):
            return found
    return []


def _is_puzzle(record: Record) -> bool:
    """Whether it is more than a solution, or a grid of marks or of colours."""
    if not (puzzle := record.puzzle) or puzzle.variant or record.is_new:
        return bool(puzzle or "cages" in record.rules)
    is_open = 0 < puzzle.cells.count(0) <= 0.8 * len(puzzle.cells)
    return is_open and not record.is_played and not clashes(puzzle)
