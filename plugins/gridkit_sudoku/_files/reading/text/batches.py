"""Splitting a text into lines, and taking runs of ordinary 9x9 lines in bulk.

A batch is only a short cut. Its lines are those that `lines` would read the same way one by one.
"""

import itertools
import operator
import re
from collections.abc import Iterable, Iterator, Sequence

from gridkit import FormatError
from gridkit_sudoku._files.reading.records import Batch, Record, from_grids, role_of
from gridkit_sudoku._files.reading.symbols import DIGITS
from gridkit_sudoku._files.reading.text.page import Kind, Line
from gridkit_sudoku._files.reading.unpacking import MAX_LINE

HASH = r"(?=[\d-]*[a-f])(?:[\da-f]{32}|[\da-f]{40}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})"
"""An id that may have so many digits as to pass for a damaged puzzle."""

_MOST_EMPTY = 9  # More empty lines in a row mean no more than this many.
_BREAK = r"""[ \t,;:|"']"""
_FIELD = rf"(?:[\w.-]{{1,25}}|{HASH})"
_REMARK = r"[ ]{1,99}(?:ED=[\d./]{1,30}|\#[^\n\t\0=\#]{0,200})"
_LINE = re.compile(
    rf"""{_BREAK}{{0,99}}+ (?: {_FIELD} {_BREAK}{{1,99}}+ ){{0,8}}?
    (?= [1-9]*+[0._*x-] [1-9]*+[0._*x-] [1-9]*+[0._*x-] )  # Three blanks: no solution.
    (?= [._*x-]*+\d )  # A digit, so it is no border.
    ([\d._*x-]{{81}})
    (?: \n | (?: (?: {_BREAK}{{1,9}}+ | :1: ) ([1-9]{{81}}) )?
             (?: {_BREAK}{{1,99}}+ {_FIELD} ){{0,20}}?
             (?: {_BREAK}{{0,99}} | {_REMARK} ) \n )
    | (.*\n)  # Any other line.
    """,
    re.VERBOSE | re.ASCII,
)
_GIVEN_MASK = bytes(255 * bool(digit) for digit in DIGITS)


def each_line(chunks: Iterable[str], number: int, batching: bool) -> Iterator[Line]:
    """The lines of a text, counted from `number`."""
    for chunk in chunks:
        first, texts = number, None
        found = _LINE.findall(chunk.removesuffix("\n") + "\n")
        for other, run in itertools.groupby(found, key=operator.itemgetter(2)):
            grids, solutions, _ = zip(*run, strict=True)
            if len(other) > MAX_LINE + 1:
                raise FormatError(f"line {number}: longer than {MAX_LINE} characters")
            if other:
                count = len(grids) if other.strip("# \n") else min(len(grids), _MOST_EMPTY)
                yield from (Line(number + index, other[:-1]) for index in range(count))
            elif batching and _are_ordinary(grids, solutions):
                fields = [grids[0], solutions[0]] if solutions[0] else [grids[0]]
                yield Line(number, "", kind=Kind.PUZZLES, grids=fields, ready=_batch(number, grids))
            else:
                texts = texts or chunk.split("\n")
                yield from (Line(n, texts[n - first]) for n in range(number, number + len(grids)))
            number += len(grids)


def _batch(number: int, grids: Sequence[str]) -> list[Record | Batch]:
    """The first and the last grid get records, as they may belong with the lines beside them."""
    ends = zip((0, len(grids) - 1), from_grids([grids[0], *grids[1:][-1:]]), strict=False)
    first, *last = [Record(number + index, puzzle, {}, "line") for index, puzzle in ends]
    return [first, Batch(grids[1:-1]), *last] if len(grids) > 2 else [first, *last]


def _are_ordinary(grids: Sequence[str], solutions: Sequence[str]) -> bool:
    """Whether the grids hold givens, which any solutions keep. One long integer holds them all."""
    if not any(solutions):
        return not any(map(role_of, grids[:2]))
    solved, given = "".join(solutions).encode(), "".join(grids).encode()
    differences = int.from_bytes(solved) ^ int.from_bytes(given)
    return all(solutions) and not differences & int.from_bytes(given.translate(_GIVEN_MASK))
