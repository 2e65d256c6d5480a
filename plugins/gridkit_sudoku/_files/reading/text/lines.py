"""Telling what one line of a text file is.

Whatever is much like puzzle data counts as data, so that damage is an error and never a title.
"""

import re
import unicodedata
from collections.abc import Sequence

from gridkit import FormatError
from gridkit_sudoku._files.reading import leftovers, programs
from gridkit_sudoku._files.reading.records import Record, role_of
from gridkit_sudoku._files.reading.symbols import BLANKS, AtLine, fits, is_small_puzzle
from gridkit_sudoku._files.reading.text import rows
from gridkit_sudoku._files.reading.text.batches import HASH
from gridkit_sudoku._files.reading.text.page import WIDEST_ROW, Kind, Line
from gridkit_sudoku._geometry import MAX_SIZE
from gridkit_sudoku._notes import NOTE

_RULE = re.compile(f"[-+=*_~:.'\\s{rows.BARS}\u2500-\u257f\u2013\u2014]+")
_FIELD = re.compile(r"""[^\s,;:|/="'`\[\](){}]+""")
_REMARK = re.compile(r"\s(#|//|ED=).*", re.IGNORECASE)
_BOX = re.compile(r"\sbox=(\d{1,2})x(\d{1,2})\b", re.IGNORECASE)
_NOTE = re.compile(NOTE.pattern, re.IGNORECASE)
_IS_A_RULE = re.compile(r"variant=x\b|regions=\w{9}|cages=\d+:")
_LIKE_A_NOTE = re.compile(
    r"(?<!\S)(\S{4,9})=(?:x\b|[\w:+/]{16})|\svariant.?\W?x\b|\d:r\d\d?c\d\d?\+r|/\d\d?:r\d\d?c"
)
_NUMBERED_GRID = re.compile(r"\s*#\d+[\s,;:]+[\w.]{36}")  # An id, and not a comment.
_DATE = re.compile(r"((19|20)\d\d([-./]\d\d?){2}|(\d\d?[-./]){2}(19|20)\d\d)([ T][\d:.]+Z?)?")
_ROUNDED = re.compile(r"\b\d([.,]\d+)?E\+[1-9]\d", re.IGNORECASE)
_SHEET_ERROR = re.compile(r"""(?:^|[,;\t])"?(#(?:N/A|(?:DIV/0|VALUE|REF|NUM|NULL)!|NAME\?))""")
_USUAL_GRID = re.compile(r"(?:^|[\s,;])[0-9.]{81}(?:$|[\s,;:])")
_BARE_GRID = re.compile(r"[0-9.]{26,}|(?=.*\.)(?=.*\d)[0-9A-P.]{100,}")
_ORNAMENT = re.compile(r"([-*_+])\1*|([-*_+.])\2*[A-Za-z][a-z]{3,}\w*([-*_+.])\3*")
_HEADING = re.compile(r"([-*_+])\1{3,} \d+ \1{4,}|\[[A-Za-z][\w ]*\]")  # ---- 12 ---- or [Name]
_NUMBER = re.compile(r"-1\.0+|[1-9]\.00+")
_BLANKS = frozenset("0" + BLANKS)
_PLAIN = _BLANKS.union("123456789")
_WITH_CELLS = (Kind.PUZZLES, Kind.COLUMNS, Kind.ROW)
_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff]")

_PAIR = r"\d\d?,\s?\d\d?"
_CELL = rf"r\d\d?c\d\d?|[a-y]\d\d?|[(\[]\s?{_PAIR}\s?[)\]]"
_CELLS = rf"(?:(?:{_CELL})[\s,;+|]*+)++|(?:{_PAIR}(?:[\s;+|]++|(?![,\d])))++"
CAGE_CELL = re.compile(f"{_CELL}|{_PAIR}", re.IGNORECASE)
CAGE = re.compile(
    rf"""(?:cage\ ?\d*:\ *)?
    (?: (?P<sum>\d{{1,3}}) (?:[\s;:=|]++|,\ *(?!\d)) \[?(?P<cells>{_CELLS})\]?
      | (?P<before>{_CELLS}) [:=]\ *(?P<after>\d{{1,3}}) ) [\s,;]*""",
    re.IGNORECASE | re.VERBOSE,
)
"""A line such as `14: r1c1 r2c1`, `14;0,0;1,0` or `(0,0) (1,0) = 14`."""


def classify(line: Line, symbols: str) -> Line:
    """The line, with its kind and contents filled in. `symbols` are the caller's digits."""
    if line.ready:
        return line
    raw = line.raw.rstrip("\x1a")
    if not raw.isascii():  # NFKC undoes wide digits, and three dots as one.
        raw = _INVISIBLE.sub("", unicodedata.normalize("NFKC", raw) if symbols.isascii() else raw)
    line.raw = line.text = raw.removeprefix("> ")  # Quoted in a message.
    plain = _PLAIN.union(symbols, symbols.lower()) if symbols else _PLAIN
    with AtLine(line.number):
        line.kind = _kind(line, plain) if _take_notes(line) else Kind.GAP
        if line.notes and line.kind not in _WITH_CELLS and _IS_A_RULE.search(line.notes):
            raise FormatError("a variant's notes must stand on their puzzle's line")
    return line


def _take_notes(line: Line) -> bool:
    """Take the notes and remarks off a line. False if it is a comment."""
    if "\0" in (raw := line.raw) or "\u0a00" in raw:  # The second is a line feed, byte-swapped.
        raise FormatError("a NUL byte; if this is UTF-16, save it with a byte-order mark")
    if "#" in raw and (error := _SHEET_ERROR.search(raw)):  # It must not pass for a comment.
        raise FormatError(f"a field holds the spreadsheet error {error[1]}")
    if raw.lstrip().lstrip('"').startswith(("#", "//", "%")) and not _NUMBERED_GRID.match(raw):
        return False
    if "=" in raw and (stated := _BOX.search(raw)):
        line.box, raw = (int(stated[1]), int(stated[2])), _BOX.sub("", raw)
    raw = _REMARK.sub("", raw)
    if ("=" in raw or ":" in raw or "variant" in raw.lower()) and not CAGE.fullmatch(raw.strip()):
        line.notes = " ".join(note[0] for note in _NOTE.finditer(raw)).lower()
        for match in _LIKE_A_NOTE.finditer((raw := _NOTE.sub("", raw)).lower()):
            if not match[1] or leftovers.is_like_a_name(match[1]):
                raise FormatError(f"{match[0]!r} looks like a variant's note, damaged")
    line.raw, line.text = raw, raw.strip()
    return True


def _kind(line: Line, plain: frozenset[str]) -> Kind:
    """The kind of a line. Its cells, grids or record are filled in on the way."""
    raw, text = line.raw, line.text
    if not text and "\t" not in raw:
        return Kind.GAP
    if _BARE_GRID.fullmatch(text):  # This and the next two are only short cuts.
        line.grids = [text]
        return Kind.PUZZLES
    if (row := rows.usual_row(raw)) and not _DATE.fullmatch(text):
        line.cells, line.group = row
        return Kind.ROW
    if "--+-" in text and not text.strip("-+|"):
        return Kind.RULE
    if puzzle := programs.recognised(text):
        line.ready = [Record(line.number, puzzle, is_new=True)]
        return Kind.PROGRAM
    fields = _FIELD.findall(text)
    line.grids = grids = _whole_grids(fields, plain)
    is_unsolved = not all(map(_BLANKS.isdisjoint, grids))
    if not is_unsolved and _ROUNDED.search(text):
        raise FormatError("a spreadsheet has rounded the puzzle to a number")
    is_string = is_unsolved and len(fields) <= len(grids[0])  # Too few fields for its cells.
    if is_string and _USUAL_GRID.search(text):  # The commonest line needs no more thought.
        return Kind.PUZZLES
    if _HEADING.fullmatch(text) or _DATE.fullmatch(text):
        return Kind.TEXT
    cells, line.group = rows.split_row(raw)
    is_blank = not any(cells) or (rows.has_odd_blank(cells, cells) and cells[0] not in BLANKS)
    if (cells and is_blank) or (_RULE.fullmatch(text) and not (cells and set(cells) <= {".", ""})):
        line.cells = cells
        return Kind.RULE
    columns = cells if len(cells) > WIDEST_ROW and not isinstance(cells, str) else fields
    if len(columns) > WIDEST_ROW and not is_string:
        is_header = len(set(columns)) > max(WIDEST_ROW + 9, len(columns) // 3) and not grids
        if is_header or rows.is_row(columns, plain):
            line.cells = columns
            return Kind.TEXT if is_header else Kind.COLUMNS
    if grids or (isinstance(cells, str) and len(cells) > WIDEST_ROW and rows.is_row(cells, plain)):
        line.grids = grids or [cells]
        return Kind.PUZZLES
    if labelled := rows.labelled_row(raw, cells, plain):
        (line.cells, line.group), line.tentative = labelled, True
    elif rows.is_row(cells, plain):
        line.cells = cells
    return Kind.ROW if line.cells else Kind.TEXT


def _whole_grids(fields: list[str], plain: frozenset[str]) -> list[Sequence[str]]:
    lengths = set(map(len, fields))
    is_cut_evenly = len(fields) >= 4 and lengths == {3 if len(fields) == 27 else len(fields)}
    if is_cut_evenly and all(rows.is_row(f, plain) and not _NUMBER.fullmatch(f) for f in fields):
        return ["".join(fields)]  # Row after row, or a third of a row at a time.
    if long := [field for field in fields if len(field) > MAX_SIZE and _is_grid(field, plain)]:
        return [f for f in long if not re.fullmatch(HASH, f) and not _ORNAMENT.fullmatch(f)]
    return [field for field in fields if len(fields) > 1 and _is_small_grid(field, plain)]


def _is_grid(field: str, plain: frozenset[str]) -> bool:
    """Whether a long field is a grid, damaged or not, rather than a hash or an address."""
    odd = [] if plain.issuperset(field) else [symbol for symbol in field if symbol not in plain]
    share = 1 - len(odd) / len(field)
    if share >= 0.9 or (len(set(odd)) == 1 and len(field) >= 70 and share >= 0.2):
        return True
    is_gappy = sum(map(field.count, _BLANKS)) >= 0.35 * len(field)
    is_long = len(field) >= 90 and (field.isalnum() or share >= 0.25)
    doubled = len(re.findall(r"([^\W0])(?=\1)", field)) if re.search("[g-zG-Z]", field) else 0
    are_labels = field.isalnum() and (6 * doubled >= len(field) or role_of(field) is not None)
    return is_gappy or is_long or are_labels


def _is_small_grid(field: str, plain: frozenset[str]) -> bool:
    """Whether a short field is a 4x4 or 5x5 grid, or a piece of any."""
    if len(field) < 12 or re.fullmatch(r"([-*_+])\1*", field):
        return False
    if is_small_puzzle(field) or (field.isalnum() and role_of(field)):
        return True
    has_blanks = field.count(".") > 3 or (field.count("0") > 3 and fits(field, 5))
    return plain.issuperset(field) and has_blanks and bool(field.strip("."))
