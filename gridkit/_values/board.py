"""The grid of cells that players see. No other module knows how the cells are stored.

Cells lie in one flat list, with an edge marker after each row and a row of markers at the end:

    a b c | d e f | | | | | |

A walk in any direction meets a marker before it wraps (a step above row 0 is a negative index,
which lands among the last markers), so walks need no bounds checks.
"""

import functools
import importlib
import itertools
import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any, ClassVar, Generic, NamedTuple, TypeAlias, TypeVar, overload

from gridkit._values.cell_limit import check_cells
from gridkit._values.errors import OptionsError, quote
from gridkit._values.integers import as_integer
from gridkit._values.position import Position

CellT = TypeVar("CellT", bound=Hashable)
OtherT = TypeVar("OtherT", bound=Hashable)
Pair: TypeAlias = tuple[int, int]
Cells: TypeAlias = Mapping[Position, CellT] | Mapping[Pair, CellT]


class _Edge:
    """What lies past the board. It is a class, so that a key equals its own pickle."""


_EDGE: Any = _Edge
_SMALL = 4096  # Cells.
# A named tuple's own constructor is a Python function, and takes twice as long.
new_tuple: Callable[..., Any] = tuple.__new__


class Change(NamedTuple, Generic[CellT]):
    """One cell's change. `before` and `after` always differ."""

    position: Position
    before: CellT
    after: CellT


class Board(Generic[CellT]):
    """A read-only grid of `rows` by `cols` cells, all `fill` at first.

    `board[row, col]` is a cell. A position off the board, a negative one too, raises `IndexError`;
    `position in board` asks first. A game's board is live: it changes with each move, so it cannot
    be hashed. Any other board stays as it is.

    Examples:
        >>> board = Board(2, 3, None).replace({(0, 1): "X"})
        >>> print(board)
        . X .
        . . .
    """

    __slots__ = ("_cells", "_cols", "_live", "_rows", "_steps")

    MAX_SIDE: ClassVar[int] = 1000
    """The most rows, and the most columns, that a board can have."""
    ORTHOGONAL: ClassVar[tuple[Pair, ...]] = ((-1, 0), (0, -1), (0, 1), (1, 0))
    """Up, left, right and down, as steps of (row, column)."""
    DIAGONAL: ClassVar[tuple[Pair, ...]] = ((-1, -1), (-1, 1), (1, -1), (1, 1))
    """The four diagonal steps."""
    AROUND: ClassVar[tuple[Pair, ...]] = tuple(sorted(ORTHOGONAL + DIAGONAL))
    """All eight steps, in reading order."""
    HEX: ClassVar[tuple[Pair, ...]] = ((-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0))
    """The six steps between hexagons, where each row lies half a cell right of the one above."""

    def __init__(self, rows: int, cols: int, fill: CellT) -> None:
        self._rows = rows = as_integer(rows, "rows", low=1, high=self.MAX_SIDE)
        self._cols = cols = as_integer(cols, "cols", low=1, high=self.MAX_SIDE)
        check_cells(rows, cols)
        self._cells: list[CellT] = ([fill] * cols + [_EDGE]) * rows + [_EDGE] * (cols + 2)
        self._steps = (1, cols + 1, cols + 2, cols)  # Across, down and the two diagonals.
        self._live = False

    @overload
    @staticmethod
    def from_rows(rows: Iterable[str]) -> "Board[Any]": ...
    @overload
    @staticmethod
    def from_rows(rows: Iterable[Iterable[OtherT]]) -> "Board[OtherT]": ...
    @staticmethod
    def from_rows(rows: Iterable[Iterable[Any]]) -> "Board[Any]":
        """Build a board from its rows, top first.

        A row given as text has one character a cell; `.` is `None`, and spaces are ignored.

        Examples:
            >>> Board.from_rows(["X .", ". O"]) == Board.from_rows([["X", None], [None, "O"]])
            True
        """
        if isinstance(rows, str):
            rows = rows.strip().splitlines()
        grid = [
            [None if c == "." else c for c in row if not c.isspace()]
            if isinstance(row, str)
            else list(row)
            for row in rows
        ]
        board: Board[Any] = Board(len(grid), len(grid[0]) if grid else 0, None)
        for number, row in enumerate(grid):
            if len(row) != board._cols:
                raise OptionsError(
                    f"row {number} has {len(row)} cells, but row 0 has {board._cols}"
                )
            start = number * (board._cols + 1)
            board._cells[start : start + len(row)] = row
        return board

    @property
    def rows(self) -> int:
        """The number of rows."""
        return self._rows

    @property
    def cols(self) -> int:
        """The number of columns."""
        return self._cols

    def __getitem__(self, position: Pair) -> CellT:
        try:
            row, col = position
            # A narrow NumPy integer would overflow here, so it takes the slow way.
            if type(row) is int is type(col) and 0 <= row < self._rows and 0 <= col < self._cols:
                return self._cells[row * (self._cols + 1) + col]
        except (TypeError, ValueError):
            pass
        return self._cells[self._index(position)]

    def __contains__(self, position: Pair) -> bool:
        row, col = position
        return 0 <= row < self._rows and 0 <= col < self._cols

    def __iter__(self) -> Iterator[Position]:
        return iter(self.positions())

    def positions(self) -> tuple[Position, ...]:
        """Every position, in reading order."""
        return _positions(self._rows, self._cols)

    def items(self) -> Iterator[tuple[Position, CellT]]:
        """Every position with its cell, in reading order, as they stand at the call."""
        rows, cols = self._rows, self._cols
        if 1 < rows * cols <= _SMALL:
            return zip(_positions(rows, cols), _picker(rows, cols)(self._cells))  # noqa: B905
        return zip(self.positions(), itertools.chain(*self.to_rows()), strict=True)

    def to_rows(self) -> list[list[CellT]]:
        """The cells as new lists, top row first."""
        cols = self._cols
        return [self._cells[i : i + cols] for i in range(0, self._rows * (cols + 1), cols + 1)]

    def snapshot(self) -> "Board[CellT]":
        """A copy that later moves do not change."""
        board: Board[CellT] = object.__new__(Board)
        board._cells = self._cells.copy()
        board._rows, board._cols, board._steps = self._rows, self._cols, self._steps
        board._live = False
        return board

    def replace(self, cells: Cells[CellT]) -> "Board[CellT]":
        """A copy with other `cells` at some positions. Rules use it to look at a move's result."""
        board = self.snapshot()
        board._put(cells)
        return board

    def neighbors(
        self, position: Pair, steps: Iterable[Pair] = AROUND, *, wrap: bool = False
    ) -> list[Position]:
        """The positions on the board that are one of `steps` away.

        With `wrap`, a step over an edge comes back in at the opposite edge. On a narrow board, a
        neighbour is still listed once, and a cell is never its own neighbour.

        Examples:
            >>> Board(1, 4, None).neighbors((0, 0), Board.ORTHOGONAL, wrap=True)
            [Position(row=0, col=3), Position(row=0, col=1)]
        """
        row, col = divmod(self._index(position), self._cols + 1)
        if not (steps is self.AROUND or steps is self.ORTHOGONAL):
            steps = [(operator.index(down), operator.index(right)) for down, right in steps]
        if wrap:
            reached = (Position((row + r) % self._rows, (col + c) % self._cols) for r, c in steps)
            return [at for at in dict.fromkeys(reached) if at != (row, col)]
        return [
            Position(row + down, col + right)
            for down, right in steps
            if 0 <= row + down < self._rows and 0 <= col + right < self._cols
        ]

    def ray(self, position: Pair, step: Pair) -> Iterator[Position]:
        """The positions from next to `position` as far as the edge, going by `step`."""
        row, col = divmod(self._index(position), self._cols + 1)
        down, right = map(operator.index, step)
        if not down and not right:
            raise ValueError("a ray needs a step other than (0, 0)")
        while 0 <= (row := row + down) < self._rows and 0 <= (col := col + right) < self._cols:
            yield Position(row, col)

    def line_through(self, position: Pair, cell: CellT, length: int) -> tuple[Position, ...]:
        """The straight run of at least `length` that `cell` would make at `position`, or `()`.

        It looks across, down, then along the diagonals, and gives the whole of the first such run.

        Examples:
            >>> Board.from_rows(["X.X"]).line_through((0, 1), "X", 3)
            (Position(row=0, col=0), Position(row=0, col=1), Position(row=0, col=2))
        """
        row, col = position
        cols, cells, length = self._cols, self._cells, operator.index(length)
        if type(row) is int is type(col) and 0 <= row < self._rows and 0 <= col < cols:
            index = row * (cols + 1) + col
        else:
            index = self._index(position)
        for step in self._steps:
            if cells[index - step] != cell and cells[index + step] != cell and length > 1:
                continue
            before, after = index - step, index + step
            while cells[before] == cell:
                before -= step
            while cells[after] == cell:
                after += step
            if after - before > length * step:
                run = range(before + step, after, step)
                return tuple([new_tuple(Position, divmod(i, cols + 1)) for i in run])
        return ()

    # For the engine alone

    def _live_copy(self) -> "Board[CellT]":
        board = self.snapshot()
        board._live = True
        return board

    def _changes_to(self, cells: Cells[CellT]) -> tuple[Change[CellT], ...]:
        """What writing `cells` would change. It checks every position, and writes nothing."""
        stored, rows, cols = self._cells, self._rows, self._cols
        changes = []
        for position, after in cells.items():
            if type(position) is Position:
                row, col = position[0], position[1]  # Named tuples are slow to unpack.
            else:
                row, col = position
                position = new_tuple(Position, (row, col))
            if not (type(row) is int is type(col) and 0 <= row < rows and 0 <= col < cols):
                row, col = position = Position(*divmod(self._index((row, col)), cols + 1))
            if (before := stored[row * (cols + 1) + col]) != after:
                changes.append(new_tuple(Change, (position, before, after)))
        return tuple(changes)

    def _write(self, changes: Iterable[Change[CellT]]) -> None:
        """Carry out changes that have been checked. Doing so twice does no harm."""
        stored, stride = self._cells, self._cols + 1
        for change in changes:
            position = change[0]
            stored[position[0] * stride + position[1]] = change[2]

    def _put(self, cells: Cells[CellT]) -> None:
        """Write `cells` without recording what changed."""
        stored, rows, cols = self._cells, self._rows, self._cols
        for position, cell in cells.items():
            row, col = position
            if type(row) is int is type(col) and 0 <= row < rows and 0 <= col < cols:
                stored[row * (cols + 1) + col] = cell
            else:
                stored[self._index(position)] = cell

    def _key(self) -> Hashable:
        return tuple(self._cells)

    def _index(self, position: Pair) -> int:
        try:
            row, col = map(operator.index, position)
        except (TypeError, ValueError):
            raise TypeError(f"index a board as board[row, col], not by {quote(position)}") from None
        if not (0 <= row < self._rows and 0 <= col < self._cols):
            size = f"{self._rows} rows and {self._cols} columns"
            raise IndexError(f"{quote((row, col))} is off the board of {size}, counted from 0")
        return row * (self._cols + 1) + col

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        return self._cells == other._cells

    def __hash__(self) -> int:
        if self._live:
            raise TypeError("a game's board changes, so it has no hash; use board.snapshot()")
        return hash(self._key())

    def __reduce__(self) -> tuple[Any, ...]:
        return Board.from_rows, (self.to_rows(),)

    def __str__(self) -> str:
        texts = [["." if cell is None else str(cell) for cell in row] for row in self.to_rows()]
        width = max(len(text) for row in texts for text in row)
        return "\n".join(" ".join(text.rjust(width) for text in row) for row in texts)

    def _repr_svg_(self) -> str | None:
        return notebook_picture(self, self)

    def __repr__(self) -> str:
        if self._rows * self._cols > 1000:
            return f"<Board of {self._rows} rows and {self._cols} columns>"
        return f"Board.from_rows({self.to_rows()!r})"


def notebook_picture(subject: object, board: Board[Any]) -> str | None:
    """The picture that Jupyter shows for a board, game or view; `None` for a very large one."""
    if board.rows * board.cols > 10_000:
        return None
    # By name, since `draw` is a layer above the values that it draws.
    draw, size = importlib.import_module("gridkit.draw"), min(48, 800 / max(board.rows, board.cols))
    picture: str = draw.svg(subject, status=True, cell_size=size)
    return picture


@functools.lru_cache(maxsize=16)
def _positions(rows: int, cols: int) -> tuple[Position, ...]:
    return tuple(map(Position._make, itertools.product(range(rows), range(cols))))


@functools.lru_cache(maxsize=16)
def _picker(rows: int, cols: int) -> Callable[[list[Any]], tuple[Any, ...]]:
    """Takes the cells out from between the edge markers."""
    return operator.itemgetter(*(row * (cols + 1) + col for row, col in _positions(rows, cols)))
