"""Reading a nonogram's clues from plain text, a .non file or webpbn XML.

Plain text has the numbers of rows and columns on its first line, then a line for each column's
clue, and then one for each row's. An empty clue is `0`.
"""

import functools
import html.entities
import re
from typing import NamedTuple
from xml.etree import ElementTree

from gridkit import OptionsError

MAX_SIDE, MAX_TEXT = 100, 1_000_000

Clue = tuple[int, ...]


class Puzzle(NamedTuple):
    rows: tuple[Clue, ...]
    cols: tuple[Clue, ...]

    def __str__(self) -> str:
        clues = map(write_clue, self.cols + self.rows)
        return "\n".join([f"{len(self.rows)} {len(self.cols)}", *clues])


def write_clue(clue: Clue) -> str:
    return " ".join(map(str, clue)) or "0"


@functools.lru_cache(maxsize=16)
def read_puzzle(text: str) -> Puzzle:
    """Raises `OptionsError`, which names the line or the clue at fault."""
    if len(text) > MAX_TEXT:
        raise OptionsError(f"a nonogram has at most {MAX_TEXT:,} characters, not {len(text):,}")
    text = text.removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}")
    if text.lstrip().startswith("<"):
        return _checked(_from_xml(text.strip()))
    lines = {number: line.strip() for number, line in enumerate(text.splitlines(), 1)}
    lines = {number: line for number, line in lines.items() if not line.startswith("#")}
    is_non = any(line.lower().startswith(("rows", "columns", "width")) for line in lines.values())
    return _checked(_from_non(lines) if is_non else _from_plain(lines))


def _clue(text: str, where: str) -> Clue:
    words = re.findall(r"[^\s,;]+", text)
    for word in words:
        if re.fullmatch("[0-9]+[a-z]", word):
            raise OptionsError(f"{where} has {word!r}: nonograms in colour are not supported")
        if not re.fullmatch("[0-9]{1,6}", word):
            raise OptionsError(f"{where} has {word[:20]!r}, which is not the length of a run")
    return tuple(length for length in map(int, words) if length)


def _from_plain(lines: dict[int, str]) -> Puzzle:
    clues = [_clue(line, f"line {number}") for number, line in lines.items() if line]
    if not clues or len(clues[0]) != 2:
        raise OptionsError("a nonogram's text starts with its rows and columns, such as 10 15")
    (rows, cols), *clues = clues
    if len(clues) != rows + cols:
        raise OptionsError(
            f"{cols} columns and {rows} rows need {rows + cols} lines of clues, not {len(clues)};"
            " write 0 for an empty clue"
        )
    return Puzzle(tuple(clues[cols:]), tuple(clues[:cols]))


def _from_non(lines: dict[int, str]) -> Puzzle:
    """Each keyword starts a line. The clues follow `rows` and `columns`; other keys are skipped."""
    sizes: dict[str, Clue] = {}
    sections: dict[str, dict[int, str]] = {}
    section: dict[int, str] = {}
    for number, line in lines.items():
        if (keyword := re.match(r"([a-z]+):?(.*)", line.lower())) is None:
            section[number] = line
            continue
        key, section = keyword[1], {}
        if key in sections:
            raise OptionsError(f'line {number} has a second "{key}"; give one nonogram at a time')
        if key in ("rows", "columns"):
            sections[key] = section
        elif key in ("height", "width"):
            sizes[key] = _clue(keyword[2], f"line {number}")
    return Puzzle(
        _section(sections, "rows", sizes.get("height")),
        _section(sections, "columns", sizes.get("width")),
    )


def _section(sections: dict[str, dict[int, str]], name: str, size: Clue | None) -> tuple[Clue, ...]:
    """A blank line is an empty clue, if the section would otherwise be too short."""
    if name not in sections:
        raise OptionsError(f'the nonogram has no "{name}" section')
    lines = list(sections[name].items())
    written = [(number, line) for number, line in lines if line]
    if size and len(written) != size[0]:
        lines, rest = lines[: size[0]], lines[size[0] :]
        if len(lines) < size[0] or any(line for _, line in rest):
            raise OptionsError(
                f"the nonogram has {size[0]} {name}, but {len(written)} clues for them"
            )
        written = lines
    return tuple(_clue(line, f"line {number}") for number, line in written)


def _from_xml(text: str) -> Puzzle:
    parser = ElementTree.XMLParser()
    parser.entity.update(html.entities.entitydefs)  # webpbn's DTD declares HTML's, such as &copy;
    try:
        puzzles = list(ElementTree.fromstring(text, parser).iter("puzzle"))
    except ElementTree.ParseError as error:
        raise OptionsError(f"the nonogram is not well-formed XML: {error}") from None
    if len(puzzles) != 1:
        raise OptionsError(f"the XML has {len(puzzles)} <puzzle> elements; give one at a time")
    (puzzle,) = puzzles
    if puzzle.get("type", "grid") != "grid":
        raise OptionsError(f"only a grid of squares is supported, not {puzzle.get('type')!r}")
    usual = puzzle.get("defaultcolor", "black")
    if len({count.get("color", usual) for count in puzzle.iter("count")}) > 1:
        raise OptionsError("nonograms in colour are not supported")

    def clues(kind: str) -> tuple[Clue, ...]:
        if not (lines := puzzle.findall(f"clues[@type='{kind}']/line")):
            raise OptionsError(f'the XML has no <clues type="{kind}">')
        return tuple(
            _clue(" ".join(count.text or "" for count in line), f"clue {number} of the {kind}")
            for number, line in enumerate(lines, 1)
        )

    return Puzzle(clues("rows"), clues("columns"))


def _checked(puzzle: Puzzle) -> Puzzle:
    rows, cols = map(len, puzzle)
    if not (0 < rows <= MAX_SIDE and 0 < cols <= MAX_SIDE):
        raise OptionsError(f"a nonogram has 1 to {MAX_SIDE} rows and columns, not {rows} by {cols}")
    for kind, clues, room in (("row", puzzle.rows, cols), ("column", puzzle.cols, rows)):
        for number, clue in enumerate(clues, 1):
            if (needed := sum(clue) + len(clue) - 1) > room:
                raise OptionsError(f"{kind} {number}'s clue needs {needed} cells, and has {room}")
    across, down = (sum(map(sum, clues)) for clues in puzzle)
    if across != down:
        raise OptionsError(f"the rows' clues fill {across} cells, but the columns' fill {down}")
    return puzzle
