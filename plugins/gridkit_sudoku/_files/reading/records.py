"""Records: what one place in a file says about a puzzle.

A grid of cells need not hold givens. Its content shows whether it holds a variant's rules instead:

    regions    1 1 1 2    cage labels    a a b b    sums    5 . 5 .    arrows    5 < 5 <
               3 1 2 2                   c c c d            7 . . 5              7 < < 5
"""

import dataclasses
import itertools
import math
import operator
import struct
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from gridkit_sudoku._files.reading.symbols import BLANKS, DIGITS, ODD_BLANKS, Decoder
from gridkit_sudoku._files.shapes import areas
from gridkit_sudoku._geometry import Box
from gridkit_sudoku._puzzle import Puzzle, trusted_puzzle

ARROWS = {"<": (0, -1), ">": (0, 1), "^": (-1, 0), "v": (1, 0)}
NO_LABEL = frozenset(("", *BLANKS)) - {"x", "X"}


class Grid(tuple[str, ...]):
    """The cells of a grid that holds rules, row by row."""


@dataclasses.dataclass(slots=True)
class Record:
    """A grid of digits, some of a variant's rules, or both."""

    line: int
    puzzle: Puzzle | None = None
    rules: dict[str, Any] = dataclasses.field(default_factory=dict)  # See `variants.with_rules`.
    source: Literal["line", "rows", "value"] = "value"
    is_new: bool = False  # It is a puzzle of its own, even if it solves the one before.
    is_played: bool = False  # It may be a game in progress on a grid nearby.
    unread: tuple[int, str] | None = None  # A line and its text. See `leftovers`.


class Batch(NamedTuple):
    """Classic 9x9 puzzles from a run of lines, checked but not yet decoded."""

    grids: Sequence[str]


Records = Iterator[Record | Batch | None]
"""`None` keeps the rules on one side of it from the grids on the other."""


def from_grids(grids: Iterable[str]) -> Iterator[Puzzle]:
    """The puzzles of a batch's grids."""
    cells = struct.iter_unpack("81B", "".join(grids).encode().translate(DIGITS))
    return map(trusted_puzzle, cells, itertools.repeat((3, 3)))


def unbatched(items: Iterable[Puzzle | Batch]) -> Iterator[Puzzle]:
    for item in items:
        yield from from_grids(item.grids) if isinstance(item, Batch) else [item]


def record_of(cells: Sequence[str], line: int, decoder: Decoder, box: Box | None = None) -> Record:
    """The record of one grid, which holds either a rule or digits."""
    if role := role_of(cells):
        return Record(line, rules={role: Grid(cells)})
    return Record(line, decoder.decode(cells, box))


def role_of(cells: Sequence[str]) -> Literal["regions", "labels", "sums"] | None:
    """The rule that a grid holds, if any. Sums may have arrows among them."""
    size = math.isqrt(len(cells))
    if size < 4 or size * size != len(cells):
        return None
    if not isinstance(cells, str) and _are_sums(cells, size):
        return "sums"
    if not are_labels(cells, size):
        return None
    is_even = set(Counter(cells).values()) == {size}
    return "regions" if is_even or len(areas(cells)) <= size + 1 else "labels"


def are_labels(cells: Sequence[str], width: int) -> bool:
    """Whether rows of cells name areas. Unlike digits, labels often equal their neighbours."""
    if 5 * (cells.count(".") + cells.count("0")) > 2 * len(cells):
        return False
    if len(set(cells[:width])) == len(set(cells[-width:])) == width:
        return False
    # 0 and x are labels too, in a full grid with no more of them than an area has cells.
    most = width if NO_LABEL.isdisjoint(cells) else 0
    blanks = NO_LABEL | {blank for blank in "0xX" if cells.count(blank) > most}
    blanks |= {cell for cell in set(cells) if cell.lower() in ODD_BLANKS}
    labels = [index if cell in blanks else cell for index, cell in enumerate(cells)]
    across = sum(labels[i] == labels[i - 1] for i in range(len(labels)) if i % width)
    down = sum(map(operator.eq, labels, labels[width:]))
    is_varied = max(Counter(labels).values()) <= 0.4 * len(cells)  # No letter stands for a blank.
    return is_varied and 8 * across >= len(cells) and 4 * (across + down) >= len(cells)


def _are_sums(cells: Sequence[str], size: int) -> bool:
    """Whether several numbers are too large for digits, in a grid that has blanks or arrows."""
    if max(map(len, written := set(cells))) < 2 and size > 8:
        return False
    large = {cell for cell in written if cell.isdecimal() and size < int(cell[:4]) <= size * size}
    if not large or written.isdisjoint({"0", *NO_LABEL, *ARROWS}) or not cells[0].strip("0.-"):
        return False
    count = sum(cell in large for index, cell in enumerate(cells) if index % size)  # No row labels.
    return "<" in written or (2 * count >= size and not are_labels(cells, size))
