"""Minimax with alpha-beta pruning, iterative deepening and a transposition table."""

import contextlib
import math
import time
from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from gridkit._engine.game import Game
from gridkit._engine.internal import (
    BarePosition,
    bare_position,
    random_state,
    restart_round,
    sealed_moves,
)
from gridkit._rules.secrets import SimultaneousRules
from gridkit._search.limits import check_function, checked_seconds
from gridkit._search.positions import blaming_the_rules, guess, is_scored, legal_moves, stuck
from gridkit._values.diff import MoveT
from gridkit._values.integers import as_integer
from gridkit._values.random import Random
from gridkit.agents._analysis import Analysis
from gridkit.agents._compiling import searching
from gridkit.agents._evaluating import Evaluate, as_returns, evaluated

_DEEPEST = 200  # Each ply takes two frames of Python's stack.
_TABLE_CELLS = 8_000_000  # Keys hold boards. The table starts afresh at about this many cells.

# A value is a pair. A win or a loss is (its return, -plies or +plies from the position), which puts
# it beyond all estimates and prefers quick wins. Anything else is (0, the estimate).
_Value = tuple[float, float]
_Position = BarePosition[Any, Any]
_WORST, _BEST = (-math.inf, 0.0), (math.inf, 0.0)


class AlphaBetaAgent:
    """Minimax with alpha-beta pruning, iterative deepening and a transposition table.

    It is meant for games without chance or secrets. In others it searches one determinization. It
    assumes the worst of its rivals: that all play against it, and see its simultaneous moves.

    Args:
        depth: The most moves to look ahead, up to 200; 4 if neither limit is given.
        seconds: The most time for a move.
        evaluate: Takes an unfinished game, which it must not change, and gives its value for the
            player to move, or a mapping with each player's. Any scale will do: a draw counts as 0,
            and a win is above every value. By default 0, or the score in a solo game.
        seed: Decides between equally good moves.

    Examples:
        >>> import gridkit
        >>> game = gridkit.create("connect-four")
        >>> for move in "4455":
        ...     _ = game.play(move)
        >>> found = AlphaBetaAgent(depth=3).analyze(game)
        >>> found.value, len(found.line)
        (1.0, 3)
    """

    def __init__(
        self,
        *,
        depth: int | None = None,
        seconds: float | None = None,
        evaluate: Evaluate | None = None,
        seed: int | None = None,
    ) -> None:
        if evaluate is not None:
            check_function(evaluate, "evaluate")
        if depth is None:
            depth = 4 if seconds is None else _DEEPEST
        self._depth = as_integer(depth, "depth", low=1, high=_DEEPEST)
        self._seconds, self._evaluate = checked_seconds(seconds), evaluate
        self.reseed(seed)

    def reseed(self, seed: int | None) -> None:
        """Start afresh, as an agent made with this seed."""
        self._random = Random(seed)

    def choose(self, game: Game[Any, MoveT]) -> MoveT:
        """The best move. Raises `IllegalMoveError` if the game is over."""
        moves = legal_moves(game)
        move: MoveT = moves[0] if len(moves) == 1 else self._search(game).line[0]
        return move

    def analyze(self, game: Game[Any, MoveT]) -> Analysis[MoveT]:
        """The best move and line. Only that move has a value, and `visits` count positions."""
        search = self._search(game)
        best, (result, estimate) = search.line, search.value
        value = result or estimate
        return Analysis(
            move=best[0],
            value=value,
            line=best if search.is_sure else best[:1],
            visits={move: search.visits[move] for move in game.legal_moves()},
            values={best[0]: value} if search.visits else {},
            proven={best[0]: value} if search.is_exact and search.is_sure else {},
            policy={move: float(move == best[0]) for move in game.legal_moves()},
        )

    def _search(self, game: Game[Any, Any]) -> "_Search":
        with searching([game], self._seconds) as deadline:
            search = _Search(guess(game, self._random), self._evaluate, deadline)
            moves, random = list(game.legal_moves()), Random(self._random.below(2**64))
            with blaming_the_rules(game), contextlib.suppress(_OutOfTimeError):
                search.deepen(moves, self._depth, random)
        return search


class _OutOfTimeError(Exception):
    pass


class _Entry(NamedTuple):
    depth: float
    """Infinite if no line below was cut short."""
    low: _Value
    high: _Value
    line: tuple[Any, ...]


class _Search:
    def __init__(self, game: Game[Any, Any], evaluate: Evaluate | None, deadline: float) -> None:
        self._game, self._root = game, bare_position(game)
        self._seat, self._evaluate, self._deadline = game.turn.player, evaluate, deadline
        self._is_scored, self._undrawn = is_scored(game), random_state(game.turn.random)
        self._rounds = game.rules if isinstance(game.rules, SimultaneousRules) else None
        self._table: dict[Hashable, _Entry] = {}
        self._capacity = _TABLE_CELLS // (game.board.rows * game.board.cols + 50)
        self._cutoffs: Counter[Any] = Counter()  # The history heuristic.
        self._positions = self._estimates = 0
        self.visits: Counter[Any] = Counter()
        self.line: tuple[Any, ...] = ()
        self.value: _Value = (0.0, 0.0)
        self.is_exact, self.is_sure = False, not (game.rules.has_secrets or self._rounds)

    def deepen(self, moves: list[Any], deepest: int, random: Random) -> None:
        """Each pass tries the last best move first, so even part of a pass improves on it."""
        for depth in range(deepest):
            best, estimates = _WORST, self._estimates
            for move in moves if depth else self._shuffling(moves, random):
                positions = self._positions
                value, line = self._after(self._root, move, depth, best, _BEST)
                self.visits[move] += self._positions - positions
                if value > best:
                    best, self.value, self.line = value, value, line
            self.is_exact = abs(best[0]) == 1 or self._estimates == estimates
            if self.is_exact:
                return
            moves = sorted(moves, key=lambda move: move != self.line[0])

    def _shuffling(self, moves: list[Any], random: Random) -> Iterator[Any]:
        """Shuffle the moves only as they are wanted, since there may be a million."""
        for i in range(len(moves)):
            j = i + random.below(len(moves) - i)
            moves[i], moves[j] = moves[j], moves[i]
            self.line = self.line or (moves[0],)
            yield moves[i]

    def _after(
        self, position: _Position, move: Any, depth: int, alpha: _Value, beta: _Value
    ) -> tuple[_Value, tuple[Any, ...]]:
        """The value of a move for the searching player, looking `depth` further, and its line."""
        if time.monotonic() > self._deadline:
            raise _OutOfTimeError
        self._positions += 1
        position = position.copy()
        position.advance(move)
        turn = position.turn
        if random_state(turn.random) != self._undrawn:
            self.is_sure = False
        if position.outcome is not None:
            result = position.returns()[self._seat]
            return (0.0, result) if self._is_scored else _later((result, 0.0), 1), (move,)
        if depth <= 0 and not sealed_moves(turn):
            self._estimates += 1
            return (0.0, self._estimate(position)), (move,)
        if self._rounds and not sealed_moves(turn) and self._seat in self._rounds.movers(turn):
            restart_round(position, self._seat)
        value, line = self._best(position, depth, _later(alpha, -1), _later(beta, -1))
        return _later(value, 1), (move, *line)

    def _best(
        self, position: _Position, depth: int, alpha: _Value, beta: _Value
    ) -> tuple[_Value, tuple[Any, ...]]:
        key = position.key(), random_state(position.turn.random)
        moves = sorted(
            position.legal_moves() or stuck(), key=self._cutoffs.__getitem__, reverse=True
        )
        if entry := self._table.get(key):
            is_decisive = entry.low >= beta or entry.high <= alpha or entry.low == entry.high
            if entry.depth >= depth and is_decisive:
                self._estimates += entry.depth < math.inf
                return entry.high if entry.high <= alpha else entry.low, entry.line
            moves.insert(0, moves.pop(moves.index(entry.line[0])))

        is_mine, estimates = position.turn.player == self._seat, self._estimates
        best, line, low, high = _WORST if is_mine else _BEST, (moves[0],), alpha, beta
        for move in moves:
            value, found = self._after(position, move, depth - 1, low, high)
            if value > best if is_mine else value < best:
                best, line = value, found
                low, high = (max(low, best), high) if is_mine else (low, min(high, best))
                if low >= high:
                    self._cutoffs[move] += depth * depth
                    break

        if len(self._table) >= self._capacity:
            self._table.clear()
        self._table[key] = _Entry(
            depth if self._estimates > estimates else math.inf,
            best if best > alpha else _WORST,
            best if best < beta else _BEST,
            line,
        )
        return best, line

    def _estimate(self, position: _Position) -> float:
        if self._evaluate is not None:
            return as_returns(*evaluated(self._evaluate, position, self._game))[self._seat]
        return float(position.turn.score) if self._is_scored else 0.0


def _later(value: _Value, plies: int) -> _Value:
    """The same result, so many plies further off."""
    result, rest = value
    return (result, rest - plies if result > 0 else rest + plies) if result else value
