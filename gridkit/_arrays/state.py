"""The class that an author of array rules subclasses. Its methods run as Python, or compiled."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from gridkit._arrays.grid import EDGE, Grid
from gridkit._arrays.parts import zobrist
from gridkit._values.integers import as_integer
from gridkit._values.random import Random


class State:
    """A position, and the rules that change it. Write `play`, and `is_legal` or `list_actions`.

    An action is an integer whose meaning is the game's own. Players are numbered from 1, and by
    default a cell holds `EMPTY` or the number of the player who owns it.

    `__init__` and `load` always run as Python. The attributes that `__init__` sets are the state's
    fields: integers, floats, booleans, lists of integers that keep their length, `Groups` and
    `Seen`. A tuple of integers is a constant. With the `fast` extra the other methods are compiled,
    with the functions that they call.

    Args:
        rows: The board's rows.
        cols: Its columns.
        players: How many players there are.
        score: 0, say, in a game that keeps a score.
        border: How far past the board a single step may land.
    """

    grid: Grid
    """The board's geometry."""
    cells: bytearray
    """The code of each cell. Assign to one cell at a time; gridkit makes the diff from that."""
    player: int
    """Who is to move. It stays the same after a move, unless `play` changes it."""
    score: int
    """The score so far, in a game that keeps one."""
    is_over: bool
    """Whether `win`, `draw`, `lose` or `rank` has been called."""
    actions: Sequence[int] | Grid
    """Every action that can ever be legal, as a tuple in move order. By default, the cells.
    Set it to `()` if they are too many to list, and write `list_actions`."""
    random: Random
    """The only source of chance, in `set_up` and `play`: `below`, `choice`, `shuffle`, `sample`."""
    caches: ClassVar[tuple[str, ...]] = ()
    """Names of fields that only save work. `game.key()` leaves them out."""

    def __init__(
        self, rows: int, cols: int, *, players: int = 2, score: int | None = None, border: int = 1
    ) -> None:
        # Kernels find these five at the start of a packed state, in this order.
        self.player = 1
        self.is_over = False
        self.score = score or 0
        self._players = as_integer(players, "players", low=1)
        self._has_score = score is not None
        self._gave_reason = False
        self._points = [0] * self._players
        self.grid = Grid(rows, cols, border)
        self.actions = self.grid
        self.cells = self.grid._empty_cells()

    # What a game writes

    def play(self, action: int) -> None:
        """Make a legal move: change the cells, then end the turn or the game."""
        raise NotImplementedError(f"{type(self).__name__} needs a play method")

    def is_legal(self, action: int) -> bool:
        """Whether one of `actions` can be played now. It must change nothing."""
        legal: list[int] = []
        self.list_actions(legal)
        return action in legal

    def list_actions(self, legal: list[int]) -> None:
        """Append the legal actions to `legal`. By default, those that pass `is_legal`."""
        for action in self.actions:
            if self.is_legal(action):
                legal.append(action)

    def set_up(self) -> None:
        """Make the random part of the first position, if it has one."""

    def load(self) -> None:
        """Work out the other fields from `cells` and `player`, for `Game(rules, board=...)`.

        End the game here if it is over on that board. A state whose moves change other fields for
        good cannot start on a given board without this method.
        """

    # Turns and endings

    @property
    def opponent(self) -> int:
        """The player who comes next in turn: of two, the other one."""
        return self.player + 1 if self.player < self._players else 1

    def end_turn(self) -> None:
        """Give the move to the next player."""
        self.player = self.opponent

    def win(self, player: int, reason: str = "") -> None:
        """End the game with a winner. The `reason` is a few words for the outcome."""
        if not 1 <= player <= self._players:
            raise ValueError("the winner is not a player; they are numbered from 1")
        self.draw()
        self._points[player - 1] = 1
        keep_reason(self, reason)

    def draw(self, reason: str = "") -> None:
        """End the game in a draw."""
        self.is_over = True
        for i in range(self._players):
            self._points[i] = 0
        keep_reason(self, reason)

    def lose(self, reason: str = "") -> None:
        """End the game with a loss for the player to move. The others, if any, share the win."""
        self.draw()
        self._points[self.player - 1] = -1
        keep_reason(self, reason)

    def rank(self, points: Sequence[int], reason: str = "") -> None:
        """End a game of several players by their points, in player order. The most points win."""
        if len(points) != self._players or self._players == 1:
            raise ValueError("rank() needs a number for each of two or more players")
        self.is_over = True
        for i in range(self._players):
            self._points[i] = points[i]
        keep_reason(self, reason)

    # Reading the board

    def run(self, at: int, step: int, code: int) -> int:
        """How many cells in a row hold `code`, starting one `step` from `at`."""
        count = 0
        while self.cells[at + step] == code:
            at += step
            count += 1
        return count

    def ray(self, at: int, step: int) -> Iterator[int]:
        """The cells from one `step` past `at` as far as the edge."""
        while self.cells[at + step] != EDGE:
            at += step
            yield at

    def line_through(self, at: int, length: int) -> range:
        """The straight run of at least `length` equal cells through `at`; empty if there is none.

        It looks across, down, then along the diagonals, and gives the whole of the first such run.
        """
        cells = self.cells
        code = cells[at]
        for step in self.grid.axes:
            before, after = at - step, at + step
            while cells[before] == code:
                before -= step
            while cells[after] == code:
                after += step
            if after - before > length * step:
                return range(before + step, after, step)
        return range(0)

    def region(self, at: int, steps: Sequence[int]) -> list[int]:
        """The equal cells that `steps` connect to `at`, nearest first: a flood fill."""
        found, seen, done = [at], {at}, 0
        while done < len(found):
            for step in steps:
                near = found[done] + step
                if self.cells[near] == self.cells[at] and near not in seen:
                    seen.add(near)
                    found.append(near)
            done += 1
        return found

    def position_hash(self) -> int:
        """A hash of the cells: the XOR of their `zobrist` numbers."""
        key = 0
        for at in self.grid:
            key ^= zobrist(at, self.cells[at])
        return key


# The words are no field, as a packed state holds only numbers. They stay until the outcome is made.
_REASON = "reason for the end"


def keep_reason(state: State, reason: str) -> None:
    """Note why the game has ended. Compiled code notes only whether there is a reason."""
    if not isinstance(reason, str):
        raise TypeError(f"the reason for an ending is text, not {type(reason).__name__}")
    state._gave_reason = bool(reason)
    if reason:
        vars(state)[_REASON] = reason


def given_reason(state: State) -> str:
    reason: str = vars(state).get(_REASON, "") if state._gave_reason else ""
    return reason


def forget_reason(state: State) -> None:
    vars(state).pop(_REASON, None)
