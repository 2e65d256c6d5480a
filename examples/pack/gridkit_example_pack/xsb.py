"""Reading a Sokoban level from a collection: .xsb, .sok or plain text, or .slc XML.

`#` is a wall, `@` the keeper, `$` a box and `.` a goal. `+` is the keeper on a goal and `*` a box
on one; .sok files may write these four as `p`, `b`, `P` and `B`. Floor is a space, `-` or `_`.
In run-length rows, `3#` is `###`, `2(#-)` is `#-#-`, and `|` ends a row. Other lines, such as
titles and comments, are skipped.
"""

import functools
import re
from typing import NamedTuple
from xml.etree import ElementTree

from gridkit import Board, OptionsError, Position

FLOOR = " -_\N{NO-BREAK SPACE}"
MAX_TEXT, MAX_SIDE = 5_000_000, 100

_SYMBOLS = "#@+$*." + FLOOR
_LETTERS = str.maketrans("pPbB", "@+$*")
_ROW = re.compile(rf"[{re.escape(_SYMBOLS)}pPbB0-9()|]*(?<![0-9])")
_COMMENT = re.compile(  # Either kind may have a diagram, which is no level.
    r"^comment:.*\n(?:(?!comment(?::|[-_ ]?end)).*\n)*+comment[-_ ]?end|;.*", re.I | re.M
)
_RUN = re.compile(r"([0-9]*)\(([^()]*)\)|([0-9]+)([^0-9()])")


class Level(NamedTuple):
    board: Board[str | None]
    """Each cell as its .xsb symbol, with `None` for floor."""
    inside: frozenset[Position]
    """The cells that the walls enclose."""


@functools.lru_cache(maxsize=16)
def read_level(text: str, number: int = 1) -> Level:
    """Raises `OptionsError` unless the text has such a level, walled in, with a box to push."""
    levels = levels_in(text)
    if not levels:
        raise OptionsError(
            "the text has no Sokoban level, with # for its walls; level= takes a file's text, not"
            " its name"
        )
    if number > len(levels):
        raise OptionsError(f"there is no level {number}: the collection has {len(levels)}")
    board = _board(levels[number - 1])
    check_pieces(board)
    flood = [at for at in board if board[at] in ("@", "+")]
    inside = set(flood)
    for at in flood:
        if len(around := board.neighbors(at, Board.ORTHOGONAL)) < 4:
            raise OptionsError(f"the level's wall has a gap: the keeper can reach {at.notation}")
        new = [beside for beside in around if beside not in inside and board[beside] != "#"]
        inside.update(new)
        flood += new
    if stray := [at for at in board if board[at] in ("$", ".") and at not in inside]:
        raise OptionsError(f"the keeper cannot reach the box or goal at {stray[0].notation}")
    return Level(board, frozenset(inside))


def check_pieces(board: Board[str | None]) -> None:
    """Raises `OptionsError` unless there is one keeper, and a goal for each box."""
    cells = [cell for _, cell in board.items()]
    keepers, boxes, goals = (sum(map(cells.count, kind)) for kind in ("@+", "$*", ".+*"))
    if keepers != 1:
        raise OptionsError(f"a level has one keeper (@ or +), not {keepers}")
    if boxes != goals:
        raise OptionsError(f"the level has {boxes} boxes but {goals} goals")
    if not boxes:
        raise OptionsError("the level has no box to push to a goal")


def write_level(board: Board[str | None]) -> str:
    """A board as .xsb text."""
    rows = ("".join(cell or " " for cell in row).rstrip() for row in board.to_rows())
    return "\n".join(row or "-" for row in rows)


@functools.lru_cache(maxsize=2)
def levels_in(text: str) -> list[list[str]]:
    """The rows of each level, as they were written."""
    if len(text) > MAX_TEXT:
        raise OptionsError(f"a collection has at most {MAX_TEXT:,} characters, not {len(text):,}")
    text = text.removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}")
    if not re.search(r"<SokobanLevels\b", text):
        lines = text.rstrip("\x1a").splitlines()  # DOS ends a file with Ctrl-Z.
        return _levels_in_lines(_COMMENT.sub("", "\n".join(lines)).split("\n"))
    try:
        levels = ElementTree.fromstring(text.strip()).iterfind(".//{*}Level")
    except ElementTree.ParseError as error:
        raise OptionsError(f"the .slc collection is not well-formed XML: {error}") from None
    return [[row.text or "" for row in level.iterfind("{*}L")] for level in levels]


def _levels_in_lines(lines: list[str]) -> list[list[str]]:
    """Rows of floor alone lie inside a level, unless there is a keeper on each side of them."""
    levels: list[list[str]] = []
    level: list[str] = []
    block: list[str] = []
    for line in [*lines, ""]:
        if (row := _as_row(line.rstrip())) is not None:
            block.append(row)
            continue
        if _has("@+", block) and _has("@+", level):
            levels.append(level)
            level = []
        level += block
        block = []
        if not re.fullmatch(f"[0-9]*[{re.escape(FLOOR)}]+", line) or len(level) > MAX_SIDE:
            levels.append(level)
            level = []
        elif level:
            level.append("")
    return [level for level in levels if _has("@+$*", level)]  # Walls alone are a banner.


def _as_row(line: str) -> str | None:
    """A line between two walls is a row even if it has a strange symbol, so that we name it."""
    if "#" in line and _ROW.fullmatch(line):
        return line.translate(_LETTERS)
    walled = line.strip(FLOOR + "\t*")
    return line if walled.startswith("#") and walled.endswith("#") else None


def _has(symbols: str, rows: list[str]) -> bool:
    return any(symbol in row for row in rows for symbol in symbols)


def _expanded(row: str) -> str:
    """Expand runs from the inside out, and refuse as soon as the result is too large."""
    room = MAX_SIDE * (MAX_SIDE + 1)

    def repeat(run: re.Match[str]) -> str:
        nonlocal room
        count, part = (run[1] or run[3] or "1"), (run[2] or run[4] or "")
        times = int(count) if len(count) < 5 else room
        room -= max(1, len(part) * (times - 1))
        if room < 0:
            raise _too_large()
        return part * times

    if len(row) > room:
        raise _too_large()
    while _ROW.fullmatch(row) and _RUN.search(row):
        row = _RUN.sub(repeat, row)
    return row


def _board(written: list[str]) -> Board[str | None]:
    if len(written) > 2 * MAX_SIDE:
        raise _too_large()
    parts = (_expanded(line).removesuffix("|").split("|") for line in written)
    rows = "\n".join(row.rstrip().rstrip(FLOOR) for part in parts for row in part)
    lines = rows.strip("\n").split("\n")
    indent = min((len(row) - len(row.lstrip(FLOOR)) for row in lines if row), default=0)
    width = max(map(len, lines))
    if not width:
        raise OptionsError("the level has no rows")
    if max(len(lines), width - indent) > MAX_SIDE:
        raise _too_large()
    for number, row in enumerate(lines, 1):
        if unknown := [symbol for symbol in row if symbol not in _SYMBOLS]:
            raise OptionsError(f"row {number} of the level has {unknown[0]!r}, no .xsb symbol")
    return Board.from_rows(
        [None if symbol in FLOOR else symbol for symbol in row.ljust(width)[indent:]]
        for row in lines
    )


def _too_large() -> OptionsError:
    return OptionsError(f"a level has at most {MAX_SIDE} rows and {MAX_SIDE} columns")
