"""Exact scores.

A score is for the player to move: 0 is a draw; a win is (cells + 1) // 2 + 1 minus the discs that
the winner will have played; a loss is its negative. It is found by proving bounds until they meet.
"""

import math
import numbers
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

from gridkit import BudgetError, Game, OptionsError, as_integer
from gridkit.bulk import Backend, Kernels, use_compiled
from gridkit_connect_four import _proof
from gridkit_connect_four._bitboard import Shape
from gridkit_connect_four._drop import Drop
from gridkit_connect_four._rules import ConnectFour
from gridkit_connect_four._subclasses import changed_rule

TABLE_MB = 32
_WORTH_STEPS = 20_000  # In pure Python, this many take about as long as loading the kernel.


class _Prover(Protocol):
    def prove(
        self, own: int, taken: int, target: int, slice_: int
    ) -> Iterator[tuple[int, int | None]]: ...


@Kernels
def compiled_prover() -> Callable[[Shape, int], _Prover]:
    from gridkit_connect_four._proof_kernel import Prover

    next(Prover(Shape.of(7, 6, 4), 1).prove(0, 0, 0, 0))
    return Prover


class _Memory(threading.local):
    """Each thread keeps its last table, as the next position is often of the same game."""

    key: object = None
    prover: _Prover
    python_steps = 0


_memory = _Memory()


def solve(
    game: Game[Any, Any],
    *,
    budget: int | None = None,
    seconds: float | None = None,
    backend: Backend = "auto",
    table_mb: int = TABLE_MB,
) -> int:
    """The exact score for the player to move; in a finished game, for the one who would be.

    0 is a draw. A win is `(cells + 1) // 2 + 1` minus the winner's discs, and a loss its negative.

    Args:
        game: A game of connect-four, of any size. It is left as it is.
        budget: The most positions to search. Such a search has a fresh table, so that it repeats.
        seconds: The most time to take, besides loading the compiled kernel once.
        backend: "auto" turns to the kernel when a search proves long. It takes boards with
            `cols * (rows + 1)` up to 64; others are searched in Python whatever is asked.
        table_mb: The most memory for positions already searched, from 1 to 65536.

    Raises:
        BudgetError: The budget or the time ran out.
        OptionsError: The game is a subclass with other rules, or the table does not fit in memory.

    Examples:
        >>> import gridkit
        >>> game = gridkit.create("connect-four")
        >>> for move in "4455":
        ...     _ = game.play(move)
        >>> solve(game)
        18
    """
    search = Analysis(game, budget, seconds, backend, table_mb)
    if game.outcome is not None:
        return 0 if game.outcome.is_draw else -search.win_score(search.taken.bit_count() - 1)
    return search.score(search.own, search.taken)


def score_moves(
    game: Game[Any, Any],
    *,
    budget: int | None = None,
    seconds: float | None = None,
    backend: Backend = "auto",
    table_mb: int = TABLE_MB,
) -> dict[Drop, int]:
    """The score that each legal move gets the player to move. The limits are for them all."""
    search = Analysis(game, budget, seconds, backend, table_mb)
    return {move: search.score_after(move) for move in game.legal_moves()}


class Analysis:
    """The questions about one position, which share a budget."""

    def __init__(
        self,
        game: Game[Any, Any],
        budget: int | None,
        seconds: float | None,
        backend: Backend,
        table_mb: int,
    ) -> None:
        start, rules = time.monotonic(), getattr(game, "rules", None)
        if not isinstance(rules, ConnectFour):
            raise OptionsError(f"expected a game of connect-four, not {game!r}")
        if member := changed_rule(ConnectFour, rules, game.turn):
            raise OptionsError(
                f"the solver knows only the usual rules of connect-four, and {type(rules).__name__}"
                f" overrides {member}; use an agent from gridkit.agents"
            )
        is_number = isinstance(seconds, numbers.Real) and not isinstance(seconds, bool)
        if seconds is not None and not (is_number and seconds >= 0):
            raise OptionsError(f"seconds must be a number from 0, not {seconds!r}")
        steps = sys.maxsize if budget is None else as_integer(budget, "budget", low=0)
        self._table_mb = as_integer(table_mb, "table_mb", low=1, high=65536)
        self.shape = Shape.of(rules.cols, rules.rows, rules.connect)
        self.own, self.taken = self.shape.read(game.turn)
        if not game.is_over and self.own.bit_count() != self.taken.bit_count() // 2:
            raise OptionsError("the players have not taken turns, so the position has no score")
        use_compiled(backend, worthwhile=False)  # It checks the argument.
        self._backend, self._steps_left = backend, min(steps, sys.maxsize)
        self._is_counted, self._python_steps = budget is not None, 0
        self._deadline = start + (math.inf if seconds is None else float(seconds))
        self._choose_prover(self._kernel())

    def _kernel(self) -> Callable[[Shape, int], _Prover] | None:
        """The class of the compiled prover, if the search is to use it from now on."""
        if not self.shape.fits_kernels:
            return None
        # With a budget, the back end is chosen by step count alone, so results are reproducible.
        spent = self._python_steps if self._is_counted else _memory.python_steps
        start = time.monotonic()
        kernel = compiled_prover.get(
            self._backend,
            worthwhile=spent >= _WORTH_STEPS,
            seconds=self._deadline - start,
            repeatable=self._is_counted,
        )
        self._deadline += time.monotonic() - start
        return kernel

    def _choose_prover(self, kernel: Callable[[Shape, int], _Prover] | None) -> None:
        self._is_compiled = kernel is not None
        key = self.shape, self._table_mb, self._is_compiled
        if _memory.key == key and not self._is_counted:
            self._prover = _memory.prover
            return
        try:
            self._prover = (kernel or _proof.Prover)(self.shape, self._table_mb)
        except MemoryError:
            raise OptionsError(
                f"there is not enough memory for table_mb={self._table_mb}; give a smaller one"
            ) from None
        _memory.key, _memory.prover = key, self._prover

    def _check_clock(self) -> None:
        if time.monotonic() > self._deadline:
            raise BudgetError("the search ran out of time; give it more seconds=")

    def win_score(self, ply: int) -> int:
        """For a win by the disc that follows `ply` others."""
        return (self.shape.cols * self.shape.rows + 1) // 2 - ply // 2

    def winning_cells(self, own: int, taken: int) -> int:
        return self.shape.threats(own, taken) & (taken + self.shape.bottom)

    def score(self, own: int, taken: int) -> int:
        ply = taken.bit_count()
        if self.winning_cells(own, taken):
            return self.win_score(ply)
        low, high = min(-self.win_score(ply + 1), 0), max(self.win_score(ply + 2), 0)
        # A far-off target is a shallow search, so close in from the ends, where quick wins lie.
        while low < high:
            middle = (low + high) // 2 + 1
            target = max(high - 2, middle) if high >= -low else min(low + 3, middle)
            bound = self.prove(own, taken, target)
            low, high = (bound, high) if bound >= target else (low, bound)
        return low

    def after(self, move: Drop) -> tuple[int, int] | None:
        """The position after a move; `None` if the move wins."""
        cell = (self.taken + self.shape.bottom) & self.shape.column(move.col)
        wins = cell & self.winning_cells(self.own, self.taken)
        return None if wins else (self.own ^ self.taken, self.taken | cell)

    def score_after(self, move: Drop) -> int:
        if self.shape.is_large:
            self._check_clock()
        position = self.after(move)
        return -self.score(*position) if position else self.win_score(self.taken.bit_count())

    def sensible(self, moves: Sequence[Drop]) -> list[Drop]:
        """A move that wins at once; else those that do not lose at once; else any one."""
        shape = self.shape
        if wins := shape.columns_of(self.winning_cells(self.own, self.taken)):
            return [move for move in moves if move.col in wins][:1]
        safe = shape.columns_of(shape.safe_moves(self.own, self.taken))
        return [move for move in moves if move.col in safe] or [moves[0]]

    def best_move(self, moves: Sequence[Drop]) -> Drop:
        """The first of the sensible `moves` that keeps the position's score."""
        score = self.score(self.own, self.taken)
        for move in moves[:-1]:
            if (position := self.after(move)) and self.prove(*position, 1 - score) <= -score:
                return move
        return moves[-1]

    def prove(self, own: int, taken: int, target: int) -> int:
        while True:
            for steps, bound in self._prover.prove(own, taken, target, self._steps_left + 1):
                self._steps_left -= steps
                if self._steps_left < 0:
                    raise BudgetError("the search ran out of steps; give a larger budget=")
                if not self._is_compiled:
                    self._python_steps += steps
                    _memory.python_steps += steps
                if bound is not None:
                    return bound
                self._check_clock()
                if not self._is_compiled and (kernel := self._kernel()):
                    self._choose_prover(kernel)
                    break
