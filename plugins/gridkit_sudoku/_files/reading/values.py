"""Records from JSON's and Python's values, at any depth: text, rows, flat lists, triples, cages."""

import itertools
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from gridkit import FormatError
from gridkit_sudoku._files.reading import fields as keyed
from gridkit_sudoku._files.reading.cells import (
    RuledDigit,
    as_text,
    is_cell,
    odd_cell,
    rules_of_cells,
)
from gridkit_sudoku._files.reading.fields import as_cage
from gridkit_sudoku._files.reading.ipuz import from_ipuz
from gridkit_sudoku._files.reading.records import Record, Records, record_of, role_of
from gridkit_sudoku._files.reading.soundness import from_triples, without_sequels
from gridkit_sudoku._files.reading.symbols import AtLine, Decoder, is_numbering, is_small_puzzle
from gridkit_sudoku._files.reading.text import read_inner_text
from gridkit_sudoku._files.reading.variants import numbered_cages
from gridkit_sudoku._geometry import MAX_SIZE, Box

_MAX_DEPTH = 32
_MOST_NEIGHBOURS = 100_000
_MOST_COUNTED = 10**9  # A smaller number is a count or an id, as in "givens": 17.
_LONG_NOTE = re.compile(r"^(?!.* cages=).{5000}", re.MULTILINE)  # Longer than a puzzle's line.
_NUMBERS = {int, RuledDigit}
_PLAIN_LINE = re.compile(r"(?=.*\d)[0-9.]{81}")


def read_values(values: Iterable[tuple[int, Any]], decoder: Decoder) -> Records:
    """The records of values and their lines. Cells, rows and cages belong with their neighbours."""
    for shape, run in itertools.groupby(values, key=lambda item: _shape(item[1])):
        if shape in ("cell", "row", "text row", "cage"):
            lines, parts = zip(*itertools.islice(run, _MOST_NEIGHBOURS + 1), strict=True)
            if len(parts) > _MOST_NEIGHBOURS:
                raise FormatError(f"line {lines[0]}: too many cells or rows for a grid")
            run = iter([(lines[0], list(parts))])
        for line, value in run:
            with AtLine(line):
                yield from Place(line, decoder).records(value, wanted=True) if value != {} else ()


def _shape(value: Any) -> str:
    is_short = isinstance(value, list) and 0 < len(value) <= MAX_SIZE
    if is_short and ({*map(type, value)} == {int} or all(map(is_cell, value))):
        return "row"
    if is_cell(value):
        return "cell"
    if isinstance(value, str):
        return "text row" if len(re.sub(r"[\s|,]", "", value[:500])) <= MAX_SIZE else "text"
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
            raise FormatError(f"JSON nested more than {_MAX_DEPTH} deep")
        if isinstance(value, dict):
            return [None, *self._from_object(value), None]
        if isinstance(value, str):
            return self._from_text(value, wanted)
        if isinstance(value, list):
            return self._from_list(value, wanted)
        if wanted and value is None:
            raise FormatError("null is not a puzzle")
        if wanted and value > _MOST_COUNTED:
            raise FormatError("a puzzle as a number loses its leading zeros; quote it")
        return []

    def _from_text(self, text: str, wanted: bool) -> list[Record | None]:
        is_note = len(text) <= MAX_SIZE or _LONG_NOTE.search(text)
        if is_note and not (wanted or is_small_puzzle(text)):
            return []
        if _PLAIN_LINE.fullmatch(text) and not role_of(text):  # Only a short cut.
            return [Record(self.line, self.decoder.decode(text, self.box), is_new=True)]
        stated = f" box={self.box[0]}x{self.box[1]}" if self.box else ""
        found = read_inner_text(text.rstrip() + stated, self.decoder, self.line)
        if wanted and not found:
            raise FormatError(f"{text[:40]!r} is not a puzzle")
        return [*found]

    def _from_list(self, items: list[Any], wanted: bool) -> list[Record | None]:
        shapes = set(map(_shape, items))
        if shapes == {"cell"}:
            return [self._from_cells(items)] if wanted or len(items) > MAX_SIZE else []
        if keyed.are_regions(items):
            return [Record(self.line, rules={"regions": items})]
        if "cage" in shapes and "row" not in shapes and (wanted or len(items) > 3):
            return [Record(self.line, rules={"cages": keyed.cages(items)})]
        if "row" in shapes and (wanted or len(items) > 3):
            return [self._from_rows(items)]
        if shapes == {"text row"}:
            return [*read_inner_text("\n".join(items), self.decoder, self.line, is_new=False)]
        inner = self._replace(depth=self.depth + 1)
        return [record for item in items for record in inner.records(item, wanted)]

    def _from_rows(self, rows: list[Any]) -> Record:
        odd = [n for n, row in enumerate(rows, 1) if _shape(row) != "row" or len(row) != len(rows)]
        if not odd:
            return self._from_cells([cell for row in rows for cell in row])
        if all(_shape(row) == "row" and {*map(type, row)} <= _NUMBERS for row in rows):
            if cages := numbered_cages(rows):
                return Record(self.line, rules={"cages": cages})
            if len(rows) > 3 and set(map(len, rows)) == {3}:
                down, across, cells = map(list, zip(*sorted(rows), strict=True))
                if across == sorted(set(across)) * len(set(down)) and rules_of_cells(cells):
                    return self._from_cells(cells)
                return Record(self.line, from_triples(rows, self.decoder))
        raise FormatError(f"row {odd[0]} of {len(rows)} is not {len(rows)} cells")

    def _from_cells(self, cells: list[Any]) -> Record:
        record = record_of(list(map(as_text, cells)), self.line, self.decoder, self.box)
        record.rules |= rules_of_cells(cells)
        return record

    def _from_object(self, fields: dict[str, Any]) -> list[Record | None]:
        if isinstance(fields.get("kind"), list) and "ipuz.org/" in str(fields["kind"]).lower():
            return [Record(self.line, from_ipuz(fields), is_new=True)]
        rows = list(fields.values())
        is_table = is_numbering(list(fields)) and set(map(_shape, rows)) == {"row"}
        if is_table and set(map(len, rows)) == {len(rows)}:
            if all(key[0] in "rR" for key in fields):
                return [self._from_rows(rows)]
            raise FormatError(
                "the keys number either rows or, as pandas writes them, columns; write a list of"
                ' rows instead, as to_json(orient="values") does'
            )
        fields = keyed.flattened(fields)
        stated = {key: keyed.rule_under(key, value) for key, value in fields.items()}
        rules = {name: rule for each in stated.values() for name, rule in each.items()}
        others = {key: value for key, value in fields.items() if not stated[key]}
        found, others = self._under_keys(others, has_cages="cages" in rules)
        if not (any(found) or rules.keys() & {"cages", "sums"}):
            return []
        rules |= keyed.named_rules(fields)
        if not (with_givens := [record for record in found if record and record.puzzle]):
            return [Record(self.line, rules=rules), *found] if rules else found
        only = with_givens[0].puzzle if len(with_givens) == 1 else None
        unread = only and keyed.stray_rule(others, len(only.cells))
        for record in with_givens:
            record.rules = rules | record.rules
            record.unread = (self.line, unread) if unread else record.unread
        return found

    def _under_keys(
        self, fields: dict[str, Any], has_cages: bool
    ) -> tuple[list[Record | None], dict[str, Any]]:
        """The records under an object's keys, and the fields that have none.

        A few grids may be one puzzle and games on it.
        """
        stated = fields.get("box")
        is_box = isinstance(stated, list) and [type(side) for side in stated] == [int, int]
        inner = self._replace(box=(*fields["box"],) if is_box else self.box, depth=self.depth + 1)
        for keys in keyed.likely_keys(fields):
            wanted = {key: keyed.must_be_puzzle(key, fields[key]) for key in keys}
            found = [(key, r) for key in keys for r in inner.records(fields[key], wanted[key])]
            if records := [(key, record) for key, record in found if record]:
                break
        read = dict(records)
        others = {key: value for key, value in fields.items() if key not in read}
        if not records:
            for value in fields.values() if has_cages or not self.depth else ():
                if (cell := odd_cell(value)) is not None:
                    example = '{"value": 5, "given": true}'
                    raise FormatError(f"the cell {str(cell)[:60]} is not of a form like {example}")
            for key in () if has_cages else filter(keyed.PUZZLE_KEY.fullmatch, fields):
                self.records(fields[key], wanted=True)  # For the error, if it is null or a word.
            return [], others
        if len(records) not in (2, 3) or any(record.rules for _, record in records):
            return [record for _, record in found], others
        has_start = any(keyed.START_KEY.match(key) for key, _ in records)
        for key, record in records:
            record.is_played |= has_start and not keyed.START_KEY.match(key)
        return [*without_sequels([record for _, record in records])], others
