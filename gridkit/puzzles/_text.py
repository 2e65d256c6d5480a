"""The text of a puzzle. Each part is there only if the genre has such clues:

3 3                      The rows and columns, and then any other numbers
- 2 -                    The clue in each cell, with "-" or "." for none
- - -
1 - -
a a b                    The region of each cell, by any names
a b b
c c c
top: - 3 -               The labels on a side
less: r1c1 r1c2          A path, after the name of its kind
"""

import re
from collections.abc import Iterable, Iterator

import attrs

from gridkit._rules.look import SIDES, Side
from gridkit._values.errors import FormatError, NotationError, OptionsError, quote
from gridkit._values.position import Position
from gridkit.puzzles._clues import Cells, Clues

MAX_SIDE = 100
_MAX_LENGTH = 1_000_000
_BLANKS = "-", "."


class PuzzleTextError(OptionsError, FormatError):
    """Text that is no puzzle, given as an option."""


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


@attrs.frozen(kw_only=True)
class Form:
    """The kinds of clue that a genre has. They decide its text, and what is refused in it."""

    cells: str | None = None
    """A regular expression for a clue in a cell."""
    regions: bool = False
    """Whether the grid is divided into regions."""
    labels: str | None = None
    """A regular expression for a clue outside the grid."""
    paths: tuple[str, ...] = attrs.field(default=(), converter=_names)
    """The names of the kinds of path."""
    numbers: tuple[str, ...] = attrs.field(default=(), converter=_names)
    """The names of the numbers that follow the rows and columns on the first line."""


def write(clues: Clues, form: Form) -> str:
    lines = [" ".join(map(str, [clues.rows, clues.cols, *clues.numbers]))]
    owners = {at: str(n) for n, region in enumerate(clues.regions, 1) for at in region}
    for grid in [clues.cells] * bool(form.cells) + [owners] * form.regions:
        words = [grid.get(at, "-") for at in clues.positions]
        lines += [" ".join(words[i : i + clues.cols]) for i in range(0, len(words), clues.cols)]
    for side, labels in labels_by_side(clues).items():
        lines.append(f"{side}: {' '.join(label or '-' for label in labels)}")
    lines += [f"{name}: {' '.join(at.notation for at in p)}" for p, name in clues.paths.items()]
    return "\n".join(lines)


def labels_by_side(clues: Clues) -> dict[Side, list[str]]:
    used = {side for side, _ in clues.labels}
    return {
        side: [clues.labels.get((side, index), "") for index in range(_length(side, clues))]
        for side in SIDES
        if side in used
    }


def _length(side: str, clues: Clues) -> int:
    return clues.cols if side in ("top", "bottom") else clues.rows


_Line = tuple[int, list[str]]  # Its number, and its words.


def _bad(number: int, problem: str) -> PuzzleTextError:
    return PuzzleTextError(f"line {number} of the puzzle: {problem}")


def read(text: object, form: Form) -> Clues:
    if not isinstance(text, str):
        raise PuzzleTextError(f"puzzle must be text, not {quote(text)}")
    if len(text) > _MAX_LENGTH:
        raise PuzzleTextError(f"the puzzle has over {_MAX_LENGTH:,} characters")
    numbered = enumerate(text.removeprefix("\ufeff").splitlines(), 1)
    lines = ((n, words) for n, line in numbered if (words := line.split()) and words[0] != "#")
    rows, cols, *numbers = _header(next(lines, (1, [])), form)
    clues, cells = Clues(rows, cols, numbers=numbers), {}
    if form.cells:
        is_clue = re.compile(form.cells).fullmatch
        for number, at, word in _grid(lines, clues, "clues"):
            if word not in _BLANKS:
                if not (is_clue(word) or is_clue(word := word.swapcase())):
                    raise _bad(number, f"{at.notation} cannot have {quote(word.swapcase())}")
                cells[at] = word
    regions: dict[str, list[Position]] = {}
    for _, at, word in _grid(lines, clues, "regions") if form.regions else ():
        regions.setdefault(word, []).append(at)
    labels: dict[tuple[str, int], str] = {}
    paths: dict[Cells, str] = {}
    for number, words in lines:
        name, colon, rest = " ".join(words).partition(":")
        if (name := name.strip().lower()) in SIDES and form.labels:
            labels |= _labels(number, name, rest.split(), clues, form.labels)
        elif name in form.paths:
            paths[_path(number, rest.split(), clues)] = name
        elif colon and (names := [*SIDES * bool(form.labels), *form.paths]):
            raise _bad(number, f"{quote(name)} is not one of {', '.join(names)}")
        else:
            raise _bad(number, f"the grid has ended, as the first line gives {rows} rows")
    return clues.replace(cells=cells, regions=regions.values(), labels=labels, paths=paths)


def _header(line: _Line, form: Form) -> list[int]:
    (number, words), names = line, ["rows", "columns", *form.numbers]
    if len(words) != len(names) or not all(re.fullmatch("[0-9]{1,6}", word) for word in words):
        wanted = f"{', '.join(names[:-1])} and {names[-1]}"
        raise _bad(number, f"it must give the numbers of {wanted}, not {quote(' '.join(words))}")
    numbers = list(map(int, words))
    if not all(1 <= side <= MAX_SIDE for side in numbers[:2]):
        raise _bad(number, f"a side has 1 to {MAX_SIDE} cells, not {words[0]} by {words[1]}")
    return numbers


def _grid(lines: Iterator[_Line], clues: Clues, what: str) -> Iterator[tuple[int, Position, str]]:
    positions, cols = iter(clues.positions), clues.cols
    for row in range(1, clues.rows + 1):
        if (line := next(lines, None)) is None:
            raise PuzzleTextError(f"the puzzle ends before row {row} of {clues.rows} of its {what}")
        number, words = line
        if len(words) == 1 and len(words[0]) == cols:  # Typed with no spaces.
            words = list(words[0])
        if len(words) != cols:
            count = f"{len(words)} {'cell' if len(words) == 1 else 'cells'}"
            raise _bad(number, f"row {row} has {count}, not {cols}; put spaces between cells")
        for word in words:
            yield number, next(positions), word


def _labels(
    number: int, side: str, words: list[str], clues: Clues, pattern: str
) -> dict[tuple[str, int], str]:
    if len(words) != _length(side, clues):
        raise _bad(number, f"the {side} has {len(words)} labels, not {_length(side, clues)}")
    labels = {(side, index): word for index, word in enumerate(words) if word not in _BLANKS}
    for (_, index), word in labels.items():
        if not re.fullmatch(pattern, word):
            raise _bad(number, f"label {index + 1} cannot be {quote(word)}")
    return labels


def _path(number: int, words: list[str], clues: Clues) -> Cells:
    try:
        path = tuple(map(Position.parse, words))
    except NotationError as error:
        raise _bad(number, str(error)) from None
    for at in path:
        if not (0 <= at.row < clues.rows and 0 <= at.col < clues.cols):
            raise _bad(number, f"{at.notation} is off the grid")
    if len(path) < 2 or len(set(path)) < len(path):
        raise _bad(number, "a path needs two or more cells, all different")
    return path
