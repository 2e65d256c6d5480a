"""The random and Monte Carlo agents. No agent changes the game that it is shown."""

import math
import sys
import time
from typing import TYPE_CHECKING, Any, Protocol

from gridkit._arrays.native import native_of, own_search
from gridkit._backend.policy import seconds_left
from gridkit._engine.game import Game
from gridkit._rules.rules import Search
from gridkit._search.limits import WORTH_SECONDS, check_function, checked_seconds, slices
from gridkit._search.positions import blaming_the_rules, guess, legal_moves
from gridkit._search.state_position import is_plain_array_game
from gridkit._values.diff import MoveT
from gridkit._values.errors import OptionsError
from gridkit._values.integers import as_integer
from gridkit._values.random import Random
from gridkit.agents._analysis import Analysis
from gridkit.agents._evaluating import Evaluate
from gridkit.agents._tree_search import TreeSearch
from gridkit.bulk import Backend, use_compiled

if TYPE_CHECKING:
    from gridkit.agents._compiled_search import CompiledSearch

# Once an agent has been asked for this many simulations in all, loading compiled kernels pays.
_WORTH_SIMULATIONS = 10_000
# Or fewer simulations on a larger board. A rollout in Python takes time as the square of the cells.
_WORTH_CELLS = 500_000


class Agent(Protocol):
    """Anything that chooses moves. If it has a `reseed(seed)`, a match calls that for each game."""

    def choose(self, game: Game[Any, Any]) -> Any:
        """A legal move, which is the caller's to play."""


class RandomAgent:
    """Chooses uniformly among the legal moves."""

    def __init__(self, *, seed: int | None = None) -> None:
        self.reseed(seed)

    def reseed(self, seed: int | None) -> None:
        """Start afresh, as an agent made with this seed."""
        self._random = Random(seed)

    def choose(self, game: Game[Any, MoveT]) -> MoveT:
        """A legal move. Raises `IllegalMoveError` if the game is over."""
        move: MoveT = self._random.choice(legal_moves(game))
        return move


class MonteCarloAgent:
    """Monte Carlo tree search with random rollouts, which proves wins and losses where it can.

    It searches what the player to move knows, so it sees no secret and no future random draw. With
    a seed, a count of simulations and the same back end, its moves repeat.

    Args:
        simulations: The most for a move; 1000 if neither limit is given.
        seconds: The most time for a move. One move may take longer, to load cached kernels.
        seed: By default a fresh one.
        backend: "auto" turns to a compiled search once the work asked for is worth it.
        rollout_moves: Cuts each rollout after so many moves. By default games are played out.
        evaluate: Values a rollout that is cut, which otherwise counts as a draw, or as its score in
            a solo game. It takes the game, and gives the expected return of the player to move, or
            a mapping with each player's. It needs `rollout_moves`, and runs the search in Python.

    Examples:
        >>> import gridkit
        >>> game = gridkit.create("connect-four")
        >>> for move in "121212":
        ...     _ = game.play(move)
        >>> MonteCarloAgent(simulations=200, seed=1).choose(game)
        Drop(0)
    """

    def __init__(
        self,
        *,
        simulations: int | None = None,
        seconds: float | None = None,
        seed: int | None = None,
        backend: Backend = "auto",
        rollout_moves: int | None = None,
        evaluate: Evaluate | None = None,
    ) -> None:
        if simulations is not None:
            simulations = as_integer(simulations, "simulations", low=1)
        if rollout_moves is not None:
            rollout_moves = as_integer(rollout_moves, "rollout_moves", low=0, high=2**62)
        if evaluate is not None:
            check_function(evaluate, "evaluate")
            if rollout_moves is None:
                raise OptionsError("evaluate= needs rollout_moves=; 0 evaluates each leaf at once")
            if backend == "compiled":
                raise OptionsError('a compiled search cannot call evaluate=; use backend="auto"')
        self._seconds = checked_seconds(seconds)
        use_compiled(backend, worthwhile=False)
        self._simulations = 1000 if simulations is None and seconds is None else simulations
        self._backend, self._cut, self._evaluate = backend, rollout_moves, evaluate
        self.reseed(seed)

    def reseed(self, seed: int | None) -> None:
        """Start afresh, as an agent made with this seed."""
        self._random, self._moves = Random(seed), 0

    def choose(self, game: Game[Any, MoveT]) -> MoveT:
        """The best move.

        Raises:
            IllegalMoveError: The game is over.
            GridkitError: The game has secrets that its rules cannot deal afresh.
            OptionsError: The back end is "compiled", and the game has no compiled search.
        """
        start, imagined = time.monotonic(), guess(game, self._random)
        if len(moves := game.legal_moves()) == 1:
            return moves[0]
        seconds, job = self._seconds - (time.monotonic() - start), self._next_job(game)
        if self._cut is None:
            began = time.monotonic()
            own: Search[MoveT] | None = own_search(imagined.rules, imagined.turn, **job)
            seconds = seconds_left(seconds, began)
            if own is not None:
                self._run(own, seconds)
                return own.best()
        move: MoveT = self._search(imagined, seconds, job).best(game)
        return move

    def analyze(self, game: Game[Any, MoveT]) -> Analysis[MoveT]:
        """Search the game, and report the visits, values and best line. It raises as `choose` does.

        It uses the general search, even where `choose` uses a game's own `compiled_search`.
        """
        start, imagined = time.monotonic(), guess(game, self._random)
        seconds, job = self._seconds - (time.monotonic() - start), self._next_job(game)
        return self._search(imagined, seconds, job).analysis(game.legal_moves())

    def _search(
        self, game: Game[Any, Any], seconds: float, job: dict[str, Any]
    ) -> "TreeSearch | CompiledSearch":
        simulations, native, began = self._simulations or sys.maxsize, None, time.monotonic()
        if is_plain_array_game(game):
            native = native_of(game.rules, game.turn, kernel="search_kernel", **job)
        seconds = seconds_left(seconds, began)
        if native is None:
            if self._backend == "compiled":
                raise OptionsError(
                    f'{game.name} has no compiled search with these options; use "auto"'
                )
            with blaming_the_rules(game):
                search = TreeSearch(game, time.monotonic() + seconds, self._cut, self._evaluate)
                search.run(simulations)
            return search
        from gridkit.agents._compiled_search import CompiledSearch

        compiled = CompiledSearch(game, native, self._cut)
        with blaming_the_rules(game):
            compiled.run(simulations, seconds)
        return compiled

    def _run(self, search: Search[MoveT], seconds: float) -> None:
        left = self._simulations or sys.maxsize
        for count in slices(seconds):
            search.run(min(count, left))
            if (left := left - count) <= 0:
                return

    def _next_job(self, game: Game[Any, Any]) -> dict[str, Any]:
        """Count a move, and describe its search to the policy that chooses a back end."""
        self._moves += 1
        if self._simulations is not None:
            asked, cells = self._moves * self._simulations, game.board.rows * game.board.cols
            worthwhile = asked >= min(_WORTH_SIMULATIONS, _WORTH_CELLS / cells**2)
        else:
            worthwhile = self._moves * self._seconds >= WORTH_SECONDS
        return {
            "backend": self._backend if self._evaluate is None else "python",
            "worthwhile": worthwhile,
            "seconds": None if math.isinf(self._seconds) else self._seconds,
            "repeatable": self._simulations is not None,
        }
