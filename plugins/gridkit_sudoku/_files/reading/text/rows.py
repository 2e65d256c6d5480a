"""Splitting a line into the cells of a row."""

import csv
import re
from collections.abc import Sequence

from gridkit_sudoku._files.reading.symbols import ODD_BLANKS, may_be_blank
from gridkit_sudoku._geometry import MIN_SIZE

BARS = "|!\u2502\u2503\u2551\u00a6"
BAR = re.compile(f"[{BARS}]")
MARKS = re.compile(r"1?2?3?4?5?6?7?8?9?|[1-9]\.|[uU][1-9]")
"""A cell of a pencil-mark grid: candidates, a given with a dot, or a player's digit after a u."""

Row = tuple[Sequence[str], int]
"""The cells, and how many of them stand between bars or wider spaces."""

_USUAL_ROW = re.compile(
    r"""(?P<fields> (?=.*[^,]) [0-9.]?(?:,[0-9.]?){8} )
    | (?P<boxes> (?:\ ?\|)?\ ? (?: [0-9.]{3}(?:[ |][0-9.]{3}){2}
                                | (?:(?:[0-9.]\ ){3}\|\ ){2}[0-9.](?:\ [0-9.]){2} ) \ ?\|? )
    | [0-9.]{9} | \ ?[0-9.](?:\ [0-9.]){8}\ ?
    """,
    re.VERBOSE,
)
_FLOAT = re.compile(r"-?\d\d?[.,]0+|-?\d(\.\d{1,30})?e\+0[01]", re.IGNORECASE)
_IN_BOXES = re.compile(r"[\d._]([ |]+[\d._])?")  # A field of 6,2,0 0,7,3 5,0,0
_THICK = re.compile(r"\|{0,2}\d+(\|\d+)+(\|\|\d+(\|\d+)+)+\|{0,2}")  # 1|2|3||4|5|6||7|8|9
_DELIMITER = re.compile("[,;:]")
_COLUMN = re.compile(r"[cC]\d$")
_LABEL = r"(?:r|row)[ _]?\d\d?|[a-z]|\d{1,7}"
_LABELLED = re.compile(
    rf"""[\s|"]*(?:\[(\d\d?),\]|({_LABEL})"?(?:[:)]|\.\s|[\s,;|]))(.+)""", re.IGNORECASE
)


def usual_row(raw: str) -> Row | None:
    """What `split_row` gives for the commonest rows of nine cells, in a fraction of its time."""
    if not (match := _USUAL_ROW.fullmatch(raw)):
        return None
    if match["fields"]:
        return raw.split(","), 0
    return raw.replace(" ", "").replace("|", ""), 3 if match["boxes"] else 9


def split_row(raw: str) -> Row:
    """The cells, if the line is a row."""
    text = raw.strip().strip(',;"')
    return _delimited(raw) or _barred(text) or _spaced(text)


def _delimited(raw: str) -> Row | None:
    """CSV and its kin, and a row of a LaTeX table."""
    delimiters = ";,\t&" if ";" in raw and re.search(r";\d+,0+;", raw) else ",;\t&"
    for delimiter in delimiters:
        if raw.count(delimiter) >= 2 and not (delimiter == "\t" and re.search(r"\S +\S", raw)):
            line = raw.partition("\\\\")[0] if delimiter == "&" else raw
            fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            if all(_IN_BOXES.fullmatch(field) for field in fields):
                fields = [cell for field in fields for cell in re.split("[ |]+", field)]
            return [whole(field.strip()) for field in fields], 0
    return None


def whole(cell: str) -> str:
    """A whole number without its decimals."""
    return f"{float(cell.replace(',', '.')):g}" if _FLOAT.fullmatch(cell) else cell


def _barred(text: str) -> Row | None:
    """A bar between every two cells, or between boxes whose cells stand a space apart."""
    if not BAR.search(text) or _DELIMITER.search(text):
        return None
    parts = BAR.split(text.strip(BARS))
    if "||" in text and re.fullmatch(r"[1-9|](\d|\.0|\|)*", text) and not _THICK.fullmatch(text):
        fields = [whole(field) for field in text.split("|")]
        if all(len(field) <= 2 and field != "0" and "." not in field for field in fields):
            return fields, 0  # CSV with bars for commas.
    if len(parts) >= 4 and all(re.fullmatch(r"[\w ]| [\w ] | [\d ][\d ] ", p) for p in parts):
        return [part.strip() for part in parts], 0
    cells = [whole(re.sub(r"\*\*(\w+)\*\*", r"\1", part.strip())) for part in parts if part]
    is_table = len(cells) >= 4 and all(" " in part for part in parts if part)
    unlabelled = cells[1:] if cells and re.fullmatch(_LABEL, cells[0].lower()) else cells
    is_table &= all(re.fullmatch(r".?|\d\d", c) or c.lower() in ODD_BLANKS for c in unlabelled)
    are_boxes = len(parts) > 1 and all(re.fullmatch(r"( .){2,} ", part) for part in parts)
    if are_boxes and not (is_table and (len(parts) > 5 or len(parts[0]) < 9)):
        return [c.strip() for part in parts for c in part[1::2]], len(parts[0]) // 2
    return (cells, 0) if is_table else None


def _spaced(text: str) -> Row:
    if _DELIMITER.search(text):
        return (), 0
    parts, words = BAR.split(text.strip(BARS)), BAR.sub(" ", text).split()
    numbers = [whole(word) for word in words]
    if sum(n != w or w.lower() in ODD_BLANKS for n, w in zip(numbers, words, strict=True)) > 1:
        words = numbers
    lengths = {len(word) for word in words}
    are_whole = len(words) > 1 and all(w.lower() in ODD_BLANKS or _COLUMN.match(w) for w in words)
    if len(lengths) == 1 and len(words) < 9 and lengths != {1} and not are_whole:
        return "".join(words), len(words[0])
    if len(parts) == 1 and lengths == {1}:
        parts = re.split(r"\s{2,}", text)
    groups = {len(part.split()) for part in parts}
    return words, groups.pop() if len(groups) == 1 else 0


def labelled_row(raw: str, cells: Sequence[str], plain: frozenset[str]) -> Row | None:
    """A label and a row, as in "A | 62. .73 5.." or "r1,6,2,...", where `cells` are not that."""
    if not (match := _LABELLED.fullmatch(raw)):
        return None
    rest, group = split_row(match[3])
    if len(rest) < 4 or not all(plain.issuperset(c) or c.lower() in ODD_BLANKS for c in rest):
        return None
    is_run_together = isinstance(rest, str) and len(rest) >= 6 and not isinstance(cells, str)
    if is_row(cells, plain) and (not is_run_together or all(map(MARKS.fullmatch, cells))):
        return None
    return [match[1] or match[2], *rest], group


def is_row(cells: Sequence[str], plain: frozenset[str]) -> bool:
    """Whether the cells are a row, damaged or not. `plain` holds the digits and blanks."""
    if len(cells) < MIN_SIZE:
        return False
    odd = [cell for cell in cells if not plain.issuperset(cell) and cell.lower() not in ODD_BLANKS]
    if all(map(MARKS.fullmatch, odd)) or has_odd_blank(cells, odd):
        return True
    sound = len(cells) - len(odd)
    if len(cells) >= 10 and all(len(cell) == 1 and cell.isalpha() for cell in odd):
        # A word repeats letters, or has ones that a grid of its length would not.
        letters, top = [cell.upper() for cell in odd], chr(ord("A") + len(cells) - 1)
        is_wordlike = isinstance(cells, str) and sound < 2 and len(set(letters)) < len(letters)
        if max(letters) <= top and not is_wordlike:
            return True
    filled = sum(map(bool, cells))
    return len(cells) >= 8 and filled > 2 and len(odd) <= max(0.3 * filled, 1)


def has_odd_blank(cells: Sequence[str], odd: Sequence[str]) -> bool:
    """Whether a row or a whole grid of size 9 has digits and one other symbol."""
    return len(cells) in (9, 81) and len(set(odd)) == 1 and may_be_blank(odd[0])
