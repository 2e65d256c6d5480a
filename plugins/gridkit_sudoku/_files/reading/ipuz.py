"""The ipuz format. Its "saved" and "solution" are left alone."""

import re
from typing import Any

from gridkit import FormatError
from gridkit_sudoku._files.reading.symbols import Decoder
from gridkit_sudoku._files.reading.variants import indexes, pair
from gridkit_sudoku._files.shapes import with_units
from gridkit_sudoku._geometry import MAX_SIZE, Cells, geometry
from gridkit_sudoku._puzzle import Puzzle

_KIND = re.compile(r"ipuz\.org/([^#'/]*/?\w*)")
_KINDS = {"", "diagonalsudoku", "jigsawsudoku", "killersudoku", "latinsquare", "wordoku"}


def from_ipuz(fields: dict[str, Any]) -> Puzzle:
    written = str(fields["kind"]).lower()
    kinds = {kind.removeprefix("sudoku").strip("/") for kind in _KIND.findall(written)}
    if not kinds <= _KINDS:
        kind = min(kinds - _KINDS)[:40]
        raise FormatError(f"an ipuz puzzle of the kind {kind}, which gridkit cannot play")
    plain = _givens(fields)
    size, cages = plain.size, fields.get("cages") or []
    zones, caged = _groups(fields, "zones", size), _groups(fields, "cages", size)
    if ("killersudoku" in kinds and not cages) or ("jigsawsudoku" in kinds and not zones):
        raise FormatError('an ipuz killer needs "cages", and a jigsaw "zones"')
    if any(cage.get("operator") not in (None, "", "+") for cage in cages):
        raise FormatError("an ipuz cage must be a sum")
    sums = [int(v) if re.fullmatch("[0-9]{1,3}", str(v := c.get("value"))) else v for c in cages]
    is_boxless = kinds & {"jigsawsudoku", "latinsquare"} or len(zones) >= size
    box = plain.box if fields.get("boxes", not is_boxless) and len(zones) < size else (1, size)
    units = geometry(box, diagonals="diagonalsudoku" in written).units
    return with_units(plain.cells, [*units, *zones], zip(sums, caged, strict=True))


def _givens(fields: dict[str, Any]) -> Puzzle:
    rows = fields.get("puzzle")
    if not isinstance(rows, list) or any(type(r) is not list or len(r) != len(rows) for r in rows):
        raise FormatError('the ipuz "puzzle" must be a square list of rows')
    givens = (cell.get("given") if isinstance(cell, dict) else cell for row in rows for cell in row)
    empty = {"None", str(fields.get("empty", 0))}
    texts = ["" if str(cell) in empty else str(cell) for cell in givens]
    symbols = fields.get("charset")
    is_used = isinstance(symbols, str) and all(text in symbols for text in texts)
    return Decoder(None, None, symbols if is_used else None).decode(texts)


def _groups(fields: dict[str, Any], key: str, size: int) -> list[Cells]:
    """The cells of each zone or cage. ipuz puts the column first, and counts from 1."""
    items = fields.get(key) or []
    if not (isinstance(items, list) and all(isinstance(item, dict) for item in items)):
        raise FormatError(f'the ipuz "{key}" must be a list of objects')
    groups = []
    for item in items:
        cells = item.get("cells", [])
        pairs = [pair(cell) for cell in (cells if isinstance(cells, list) else [cells])]
        if isinstance(rect := item.get("rect"), list):
            (left, top), (right, bottom) = pair(rect[:2]), pair(rect[2:])
            if max(abs(right - left), abs(bottom - top)) < MAX_SIZE:
                pairs += [(c, r) for c in range(left, right + 1) for r in range(top, bottom + 1)]
        groups.append([(row, col) for col, row in pairs])
    is_from_zero = any(0 in cell for group in groups for cell in group)  # Some programs do so.
    return indexes(groups, size, base=0 if is_from_zero else 1)
