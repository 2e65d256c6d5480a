"""A text as its layouts see it: the lines ahead, and a little about those behind."""

import dataclasses
import enum
from collections import deque
from collections.abc import Iterator, Sequence

from gridkit_sudoku._files.reading.records import Grid, Record
from gridkit_sudoku._files.reading.symbols import Decoder
from gridkit_sudoku._geometry import MAX_SIZE, Box
from gridkit_sudoku._puzzle import Puzzle

WIDEST_ROW = MAX_SIZE + 1  # With a label or a trailing comma.


class Kind(enum.Enum):
    BATCH = enum.auto()  # A run of ordinary 9x9 lines. Its cells are the first's solution.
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
    tentative: bool = False  # A row that is a title, unless more rows follow.
    kind: Kind = Kind.TEXT
    text: str = ""
    cells: Sequence[str] = ()
    grids: Sequence[Sequence[str]] = ()
    group: int = 0  # How many cells of a row stand between bars or wider spaces.
    box: Box | None = None  # Stated, as box=3x2.
    notes: str = ""  # A variant's rules.
    puzzle: Puzzle | None = None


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

    def take(self, puzzle: Puzzle, count: int) -> list[Record]:
        """Skip the lines of a puzzle that a layout has decoded, and return its record."""
        number = self._ahead[0].number
        self.skip(count)
        return [Record(number, [Grid((), [number], puzzle=puzzle)], source="rows")]

    def skip(self, count: int = 1) -> None:
        for _ in range(count):
            self._ahead.popleft()
