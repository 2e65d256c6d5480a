"""Taking rows out of brackets and quotes: C, JavaScript, MATLAB, and what NumPy prints.

A *group* is a pair of brackets with nothing but cells between them. Each becomes a line of CSV.
"""

import itertools
import re
from collections.abc import Iterable, Iterator

from gridkit import FormatError
from gridkit_sudoku._files.reading.symbols import ODD_BLANKS
from gridkit_sudoku._files.reading.text.page import Line

_MOST_HELD = 1000  # Lines of one group: more than the cells of the largest grid.

_WRAPPING = re.compile(r"""[\[\](){}'"]""")
_GROUP = re.compile(r"[\[({]([^\[\](){}]*)([\])}]|$)")
_TOKEN = re.compile(r"""'[^']?[^']?'|"[^"]?[^"]?"|,|[^\s,;|]+""")
_CELL = re.compile(r"""-?\d\d?(\.0*)?|(['"])[^,;'"]{0,2}\2|[._*xX?,-]|\d\.\d*e\+0[01]""")
_DECIMALS = re.compile(r"(?<=\d)\.0*$")
_COMMENT = re.compile(r"(^|\s)(#|//|%).*")
_SCALAR = re.compile(r"\b(?:np|numpy)\.(?:\w{1,12}\(([^()]{1,30})\)|(nan))")  # np.int64(6)
_KEYED = re.compile(r"\((\d\d?, *\d\d?)\) *: *(\d\d?)")  # (row, col): digit
_QUOTED_ROW = re.compile(r"""(['"])([\d._*xX|, -]{4,75})(?:\\n)?\1""")
_ABRIDGED = re.compile(r"\[[\d., ]{5,30} \.\.\.,? [\d., ]{5,30}\]|^\[\d+ rows x \d+ columns\]")


def unwrapped(lines: Iterable[Line]) -> Iterator[Line]:
    """The lines, with each group on a line of its own, even one that ran over several."""
    held: list[Line] = []  # From a line that opens what may be a group.
    for line in lines:
        if held and not line.grids and len(held) < _MOST_HELD:
            inside, *rest = re.split(r"([\[\](){}])", _code(line.raw), maxsplit=1)
            if _cells(inside) is not None and not rest:
                held.append(line)
                continue
            if _cells(inside) is not None and rest[0] in "])}":
                line, held = Line(held[0].number, " ".join(_code(p.raw) for p in [*held, line])), []
        yield from held
        held = []
        if not _WRAPPING.search(line.raw):
            yield line
            continue
        code = _code(line.raw)
        groups = [(match, _cells(match[1])) for match in _GROUP.finditer(code)]
        rows = _rows(code, [(m, c) for m, c in groups if m[2] and c is not None], line.number)
        if groups and not groups[-1][0][2] and groups[-1][1] is not None:
            held = [Line(line.number, groups[-1][0][0]) if rows else line]
        yield from rows or [line] * (not held)
    yield from held


def _code(text: str) -> str:
    return _KEYED.sub(r"(\1, \2)", _SCALAR.sub(r"\1\2", _COMMENT.sub("", text)))


def _cells(text: str) -> list[str] | None:
    """The cells of a group's inside, or `None` if it holds anything else."""
    tokens = _TOKEN.findall(text)
    if not all(_CELL.fullmatch(token) or token.lower() in ODD_BLANKS for token in tokens):
        return None
    cells = (b for a, b in itertools.pairwise([",", *tokens]) if b != "," or a == ",")
    return [_DECIMALS.sub("", cell).strip("'\", ") for cell in cells]


def _rows(code: str, groups: list[tuple[re.Match[str], list[str]]], number: int) -> list[Line]:
    if _ABRIDGED.search(code):
        raise FormatError(f"line {number}: NumPy or pandas left cells out of this; save it instead")
    if re.search(r"[\w.*-]{26}", code):  # A whole grid.
        return []
    if len(groups) >= 4 and all(len(cells) <= 1 for _, cells in groups):  # [6][2][ ]
        return [Line(number, ",".join("".join(cells) for _, cells in groups), tentative=True)]
    if not (groups := [(match, cells) for match, cells in groups if len(cells) >= 3]):
        rest = re.fullmatch(r"([^='\"]*=)?[\s\[\](){},;+\\]*", _QUOTED_ROW.sub("", code))
        is_code = rest and ("'" in code or re.search(r"[\[\](){}+=]", rest[0]))  # Rows as strings.
        quoted = _QUOTED_ROW.findall(code) if is_code else []
        return [Line(number, row, tentative=True) for _, row in quoted]
    ends = [*(match.start() for match, _ in groups[1:]), None]
    after = [code[match.end() : end] for (match, _), end in zip(groups, ends, strict=True)]
    if len(groups[0][1]) <= 5 and not "".join(after[:-1]).strip(" |"):  # [6 2 0] [0 7 3]
        groups, after = [(groups[0][0], [c for _, cells in groups for c in cells])], after[-1:]
    if any(re.search(r", *\d+ *,", text) for text in after):
        return []  # Lists among cells are candidates, not rows.
    rows = _name(code[: groups[0][0].start()], number)
    for (_, cells), text in zip(groups, after, strict=True):
        rows.append(Line(number, ",".join(cells), tentative=True))
        if re.match(r"[\s,]*[\]}]", text):  # The end of a grid.
            rows += _name(text, number) or [Line(number, "")]
    return rows


def _name(code: str, number: int) -> list[Line]:
    """The code beside a grid as a comment, since it may name a rule or a game in progress."""
    has_words = re.search(r"[A-Za-z_]{5}", code)
    return [Line(number, "# " + code.rstrip("[({ "), tentative=True)] if has_words else []
