"""Connect-four's state, one integer of counters, and the tables that make a move a look-up.

From the low end, the integer has a counter of discs for each column, then one of each player's
discs for each *stretch*. A counter starts just far enough below a power of two that a high bit, its
*flag*, comes on when it matters:

    a column of 6:           0010 empty      0111 five discs     1000 full
    a stretch, to connect 4:  001 empty       011 two discs       100 three: a fourth might win

So a move adds one number, and the board is searched only if a stretch through its cell is flagged.
Every possible winning line lies in a stretch. On a small board the stretches are those very lines.
On a larger one they are longer, and so fewer. A huge one has none, as even those would cost more
than they save, and is searched round every new disc.
"""

import functools
from collections.abc import Callable
from typing import Any, Literal, TypeVar

from gridkit import Board, Outcome, Position, Start, Step
from gridkit_connect_four._drop import Drop

K = TypeVar("K")
V = TypeVar("V")
Cell = Literal["X", "O"] | None
Landing = tuple[Step[Cell], int, Position]

FULL = Outcome.draw("the board is full")

_SMALL, _LARGE = 30, 60  # Rows plus columns.
_GAP = 4  # Between the starts of stretches, on a board that is not small.
_ALWAYS = -1  # A mask that every state meets.


class _Memo(dict[K, V]):
    """A table that fills itself as it is read, and starts again when it grows large."""

    def __init__(self, make: Callable[[K], V]) -> None:
        self._make = make

    def __missing__(self, key: K) -> V:
        if len(self) >= 4096:
            self.clear()
        value = self[key] = self._make(key)
        return value


class Tally:
    """The layout of the state for one size of game, shared by all its games."""

    def __init__(self, cols: int, rows: int, connect: int) -> None:
        self._size = cols, rows, connect
        self._board: Board[Cell] = Board(rows, cols, None)
        self._width = width = rows.bit_length() + 1
        self._empty = (1 << width - 1) - rows  # Never 0, so a column's counter tells which it is.
        self._stretches = self._find_stretches() if cols + rows <= _LARGE else None
        self._flag = 1 << (connect - 1).bit_length()
        longest = max(map(len, self._stretches or ()), default=connect)
        self._bits = (self._flag + 1 + longest - connect).bit_length()

        self.drops = tuple(map(Drop, range(cols)))
        self.lane = [(1 << width) - 1 << col * width for col in range(cols)]
        self.full_bit = [1 << width - 1 << col * width for col in range(cols)]
        self.full_bits = sum(self.full_bit)
        self.wins = _Memo(self._win)
        self.open_drops = _Memo(self._open_drops)
        self.landings = {disc: _Memo(functools.partial(self._landing, disc)) for disc in "XO"}

        state = sum(self._empty << col * width for col in range(cols))
        state += sum(self._ones(disc) for disc in "XO") * (self._flag - (connect - 1))
        self.start = Start(self._board, state=state)

    def increment(self, position: Position, disc: str) -> int:
        """What a disc at `position` adds to the state."""
        return (1 << position.col * self._width) + self._ones(disc, position)

    def _find_stretches(self) -> list[set[Position]]:
        cols, rows, connect = self._size
        board, gap = self._board, 1 if cols + rows <= _SMALL else _GAP
        lines = [
            [first, *board.ray(first, (down, right))]
            for first in board
            for down, right in ((0, -1), (-1, 0), (-1, -1), (-1, 1))
            if (first.row - down, first.col - right) not in board
        ]
        stretches = (
            line[start : start + gap + connect - 1]
            for line in lines
            for start in range(0, len(line) - connect + 1, gap)
        )
        # The bottom rows, where most play is, get the low bits and so the shortest masks.
        return [set(stretch) for stretch in sorted(stretches, key=max, reverse=True)]

    def _ones(self, disc: str, through: Position | None = None) -> int:
        """A 1 in the player's counter of each stretch, or of each through one cell."""
        return sum(
            1 << self._size[0] * self._width + (2 * number + (disc == "O")) * self._bits
            for number, stretch in enumerate(self._stretches or ())
            if through is None or through in stretch
        )

    def _open_drops(self, full: int) -> tuple[Drop, ...]:
        return tuple(drop for drop in self.drops if not full & self.full_bit[drop.col])

    def _landing(self, disc: Any, counter: int) -> Landing:
        """For a column's counter, in place: the step, the flags that call for a look, the cell."""
        col = (counter.bit_length() - 1) // self._width
        position = Position(self._size[1] - 1 - (counter >> col * self._width) + self._empty, col)
        update = self.increment(position, disc).__add__
        step: Step[Cell] = Step({position: disc}, update=update, player="O" if disc == "X" else "X")
        if self._stretches is None or position.row == 0:  # The top row may fill the board.
            return step, _ALWAYS, position
        return step, self._ones(disc, position) * ((1 << self._bits) - self._flag), position

    def _win(self, key: tuple[Any, Position, tuple[Position, ...]]) -> Step[Cell]:
        disc, position, line = key
        return Step({position: disc}, outcome=Outcome(disc, f"{self._size[2]} in a row", line))

    def __reduce__(self) -> tuple[Any, ...]:
        return tally, self._size


@functools.lru_cache(maxsize=32)
def tally(cols: int, rows: int, connect: int) -> Tally:
    return Tally(cols, rows, connect)
