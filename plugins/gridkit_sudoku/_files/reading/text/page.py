"""A text as its layouts see it: the lines ahead, and a little about those behind."""

import dataclasses
import enum
import itertools
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from gridkit_sudoku._files.reading.records import Batch, Record
from gridkit_sudoku._files.reading.symbols import Decoder
from gridkit_sudoku._geometry import MAX_SIZE, Box
from gridkit_sudoku._puzzle import Puzzle

WIDEST_ROW = MAX_SIZE + 1  # With a label or a trailing comma.


class Kind(enum.Enum):
    PROGRAM = enum.auto()  # A puzzle in another program's form.
    PUZZLES = enum.auto()  # One or more whole grids.
    COLUMNS = enum.auto()  # A field for each cell of a grid, and perhaps others.
    ROW = enum.auto()  # One row of a grid.
    GAP = enum.auto()  # Empty, or a comment.
    RULE = enum.auto()  # A border. It has cells if it might instead be a row of blanks.
    TEXT = enum.auto()  # A title. It has cells if it might be the header of columns.


@dataclasses.dataclass(slots=True)
class Line:
    number: int
    raw: str  # With its spaces, which may be blanks.
    tentative: bool = False  # A row that is a title unless more follow, or a comment of code.
    kind: Kind = Kind.TEXT
    text: str = ""
    cells: Sequence[str] = ()
    grids: Sequence[Sequence[str]] = ()
    group: int = 0  # How many cells of a row stand between bars or wider spaces.
    box: Box | None = None  # Stated, as box=3x2.
    notes: str = ""  # A variant's rules.
    ready: Sequence[Record | Batch] = ()  # If it had to be decoded to tell its kind.


class Page:
    def __init__(self, lines: Iterator[Line], decoder: Decoder) -> None:
        self._rest, self._ahead, self.decoder = lines, deque[Line](), decoder
        self.title = ""  # The latest since the last record.
        self.header = Line(0, "")  # The latest line of text, which may name columns.
        self.promised: dict[str, set[str]] = {}  # The rule that it says each line has.
        self.last_kind = Kind.GAP  # Of the last record's first line.
        self.last_grids = 0  # How many grids the last record had, if it was on one line.
        self.had_labels = False  # Whether the last table had.
        self.columns: tuple[Line, list[slice]] | None = None  # The first line with them, and where.

    def ahead(self, most: int, start: int = 0) -> Iterator[Line]:
        for index in range(start, start + most):
            while len(self._ahead) <= index:
                if (line := next(self._rest, None)) is None:
                    return
                self._ahead.append(line)
            yield self._ahead[index]

    def peek(self, index: int = 0) -> Line | None:
        return self._ahead[index] if index < len(self._ahead) else next(self.ahead(1, index), None)

    def run(self, test: Callable[[Line], object], most: int = MAX_SIZE**2 + 1) -> list[Line]:
        """The lines ahead, for as long as they pass a test."""
        return list(itertools.takewhile(test, self.ahead(most))) if test(self._ahead[0]) else []

    def take(self, last: Line, puzzle: Puzzle | None = None, **fields: Any) -> list[Record]:
        """Move past the lines up to and including `last`, and return their record."""
        record = Record(self._ahead[0].number, puzzle, source="rows", **fields)
        while self._ahead.popleft() is not last:
            pass
        return [record]
