"""Records from JSON's and Python's values, at any depth: text, rows, flat lists, triples, cages."""

import itertools
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from gridkit import FormatError
from gridkit_sudoku._files.reading import fields as keyed
from gridkit_sudoku._files.reading.fields import as_cage, as_text, is_cell
from gridkit_sudoku._files.reading.ipuz import from_ipuz, is_ipuz
from gridkit_sudoku._files.reading.records import Grid, Record, Records, ready, record_of
from gridkit_sudoku._files.reading.soundness import from_triples
from gridkit_sudoku._files.reading.symbols import Decoder, at_line, is_numbering, is_small_puzzle
from gridkit_sudoku._files.reading.text import read_inner_text
from gridkit_sudoku._files.reading.variants import numbered_cages
from gridkit_sudoku._geometry import MAX_SIZE, Box

_MAX_DEPTH = 32
_MOST_NEIGHBOURS = 100_000
_MOST_COUNTED = 10**9  # A smaller number is a count or an id, as in "givens": 17.
_LONG_NOTE = re.compile(r"^(?!.* cages=).{5000}", re.MULTILINE)  # Longer than a puzzle's line.
_PLAIN_LINE = re.compile(r"(?=.*\d)[0-9.]{81}")


def read_values(values: Iterable[tuple[int, Any]], decoder: Decoder) -> Records:
    """The records of values and their lines. Cells, rows and cages belong with their neighbours."""
    for shape, run in itertools.groupby(values, key=lambda item: _shape(item[1])):
        if shape in ("cell", "row", "text row", "cage"):
            lines, parts = zip(*itertools.islice(run, _MOST_NEIGHBOURS + 1), strict=True)
            if len(parts) > _MOST_NEIGHBOURS:
                raise FormatError(f"line {lines[0]}: too many cells or rows for a grid")
            yield from Place(lines[0], decoder).records(list(parts), wanted=True)
        else:
            for line, value in run:
                yield from Place(line, decoder).records(value, wanted=True) if value != {} else ()


def _shape(value: Any) -> str:
    if type(value) is list and 0 < len(value) <= MAX_SIZE and {*map(type, value)} == {int}:
        return "row"  # Only a short cut.
    if is_cell(value):
        return "cell"
    if isinstance(value, str):
        return "text row" if len(re.sub(r"[\s|,]", "", value[:500])) <= MAX_SIZE else "text"
    if isinstance(value, list) and 0 < len(value) <= MAX_SIZE and all(map(is_cell, value)):
        return "row"
    return "cage" if as_cage(value) else "other"


class Place(NamedTuple):
    """Where a value stands, and what is known there."""

    line: int
    decoder: Decoder
    box: Box | None = None
    depth: int = 0

    def records(self, value: Any, wanted: bool) -> list[Record | None]:
        """The records within a value. It is an error if one is `wanted` there and none is found."""
        if self.depth > _MAX_DEPTH:
            raise self._error(f"JSON nested more than {_MAX_DEPTH} deep")
        if isinstance(value, dict):
            return [None, *self._from_object(value), None]
        if isinstance(value, str):
            return self._from_text(value, wanted)
        if isinstance(value, list):
            return self._from_list(value, wanted)
        if wanted and value is None:
            raise self._error("null is not a puzzle")
        if wanted and value > _MOST_COUNTED:
            raise self._error("a puzzle as a number loses its leading zeros; quote it")
        return []

    def _error(self, cause: str) -> FormatError:
        return FormatError(f"line {self.line}: {cause}")

    def _from_text(self, text: str, wanted: bool) -> list[Record | None]:
        is_note = len(text) <= MAX_SIZE or _LONG_NOTE.search(text)
        if is_note and not (wanted or is_small_puzzle(text)):
            return []
        if _PLAIN_LINE.fullmatch(text):  # Only a short cut.
            return [record_of([Grid(text, [self.line], self.box)], is_new=True)]
        stated = f" box={self.box[0]}x{self.box[1]}" if self.box else ""
        if (
            not (found := read_inner_text(text.rstrip() + stated, self.decoder, self.line))
            and wanted
        ):
            raise self._error(f"{text[:40]!r} is not a puzzle")
        return [*found]

    def _from_list(self, items: list[Any], wanted: bool) -> list[Record | None]:
        shapes = set(map(_shape, items))
        if shapes == {"cell"}:
            return [self._from_cells(items)] if wanted or len(items) > MAX_SIZE else []
        if "cage" in shapes and "row" not in shapes and (wanted or len(items) > 3):
            with at_line(self.line):
                return [Record(self.line, rules={"cages": keyed.cages(items)})]
        if "row" in shapes and (wanted or len(items) > 3):
            return [self._from_rows(items)]
        if shapes == {"text row"}:
            return [*read_inner_text("\n".join(items), self.decoder, self.line, is_new=False)]
        inner = self._replace(depth=self.depth + 1)
        return [record for item in items for record in inner.records(item, wanted)]

    def _from_rows(self, rows: list[Any]) -> Record:
        is_square = all(_shape(row) == "row" and len(row) == len(rows) for row in rows)
        if not is_square and all(_shape(r) == "row" and {*map(type, r)} == {int} for r in rows):
            if cages := numbered_cages(rows):
                return Record(self.line, rules={"cages": cages})
            if len(rows) > 3 and set(map(len, rows)) == {3}:
                return ready(from_triples(rows, self.line, self.decoder), self.line, is_new=False)
        for number, row in enumerate(() if is_square else rows, 1):
            if _shape(row) != "row" or len(row) != len(rows):
                raise self._error(f"row {number} of {len(rows)} is not {len(rows)} cells")
        return self._from_cells([cell for row in rows for cell in row])

    def _from_cells(self, cells: list[Any]) -> Record:
        return record_of([Grid(list(map(as_text, cells)), [self.line], self.box)])

    def _from_object(self, fields: dict[str, Any]) -> list[Record | None]:
        with at_line(self.line):
            if is_ipuz(fields):
                return [ready(from_ipuz(fields, self.line), self.line)]
            rows = list(fields.values())
            is_table = is_numbering(list(fields)) and set(map(_shape, rows)) == {"row"}
            if is_table and set(map(len, rows)) == {len(rows)}:
                if all(key[0] in "rR" for key in fields):
                    return [self._from_rows(rows)]
                raise FormatError(
                    "the keys number either rows or, as pandas writes them, columns; write a list"
                    ' of rows instead, as to_json(orient="values") does'
                )
            fields = keyed.flattened(fields)
            rules, others = keyed.rules_among(fields, self.line)
            found = self._under_keys(others, has_cages="cages" in rules)
            if not (any(found) or rules.keys() & {"cages", "sums"}):
                return []
            rules |= keyed.named_rules(fields)
        if not any(record and record.grids for record in found):
            return [Record(self.line, rules=rules), *found] if rules else found
        for record in filter(None, found):
            record.rules = rules | record.rules if record.grids else record.rules
        return found

    def _under_keys(self, fields: dict[str, Any], has_cages: bool) -> list[Record | None]:
        """The records under an object's keys. A few grids may be one puzzle and games on it."""
        stated = fields.get("box")
        is_box = isinstance(stated, list) and [type(side) for side in stated] == [int, int]
        inner = self._replace(box=(*fields["box"],) if is_box else self.box, depth=self.depth + 1)
        for keys in keyed.likely_keys(fields):
            found = [
                (key, record)
                for key in keys
                for record in inner.records(fields[key], keyed.must_be_puzzle(key, fields[key]))
            ]
            if records := [(key, record) for key, record in found if record]:
                break
        if not records:
            for key in () if has_cages else filter(keyed.PUZZLE_KEY.fullmatch, fields):
                self.records(fields[key], wanted=True)  # For the error, if it is null or a word.
            return []
        if len(records) not in (2, 3) or any(record.rules for _, record in records):
            return [record for _, record in found]
        has_start = any(keyed.START_KEY.match(key) for key, _ in records)
        for key, record in records:
            for grid in record.grids:
                grid.is_played |= has_start and not keyed.START_KEY.match(key)
        return [Record(self.line, [grid for _, record in records for grid in record.grids])]
