"""The strongest opponent."""

import contextlib
import time
from typing import Any

from gridkit import BudgetError, Game, IllegalMoveError, OptionsError, Random
from gridkit.bulk import Backend
from gridkit_connect_four._drop import Drop
from gridkit_connect_four._rules import ConnectFour
from gridkit_connect_four._solver import TABLE_MB, Analysis, compiled_prover

_PROVING = 0.8  # The share of its time that it gives the solver.
_MOST_COMPILED = 10_000  # Cells. Preparing a larger board for the kernel would overrun the time.


class PerfectAgent:
    """Plays connect-four perfectly whenever it can prove a move in time, and else by tree search.

    It takes the quickest win and the slowest loss. Making one loads the compiled kernels, if the
    `fast` extra is installed, so that no move has to wait for them.

    Args:
        seconds: The time for a move.
        seed: Decides between equally good moves.
        backend: "python" does without the kernels.
        table_mb: As for `solve`.
    """

    def __init__(
        self,
        *,
        seconds: float = 1.0,
        seed: int | None = None,
        backend: Backend = "auto",
        table_mb: int = TABLE_MB,
    ) -> None:
        from gridkit.agents import MonteCarloAgent  # Here, to keep it out of start-up.

        if seconds is None:  # To the searches below, that would mean no limit.
            raise OptionsError("seconds must be a number above 0, not None")
        self._backend, self._seconds, self._table_mb = backend, seconds, table_mb
        self.reseed(seed)
        game = Game(ConnectFour())
        MonteCarloAgent(seconds=seconds, backend=backend)  # These two check the arguments.
        Analysis(game, None, seconds, backend, table_mb)
        if compiled_prover.get(backend, worthwhile=True) is not None:
            searcher = MonteCarloAgent(simulations=1, backend="compiled")
            with contextlib.suppress(ImportError, OptionsError):  # Moves then use Python.
                searcher.choose(game)  # The search on bitboards.
                searcher.analyze(game)  # The general one, for boards that do not fit them.

    def reseed(self, seed: int | None) -> None:
        """Start afresh, as an agent made with this seed."""
        self._random = Random(seed)

    def choose(self, game: Game[Any, Any]) -> Drop:
        """A legal move. Raises `IllegalMoveError` if the game is over."""
        from gridkit.agents import MonteCarloAgent

        deadline = time.monotonic() + self._seconds
        analysis = Analysis(game, None, self._seconds * _PROVING, self._backend, self._table_mb)
        moves: list[Drop] = list(game.legal_moves())
        if not moves:
            raise IllegalMoveError("the game is over, so there is no move to choose")
        if len(moves := analysis.sensible(moves)) == 1:
            return moves[0]
        self._random.shuffle(moves)
        with contextlib.suppress(BudgetError):
            return analysis.best_move(moves)
        is_huge = analysis.shape.cols * analysis.shape.rows > _MOST_COMPILED
        guess: Drop = MonteCarloAgent(
            seconds=max(deadline - time.monotonic(), 1e-4),
            seed=self._random.below(2**64),
            backend="python" if self._backend == "python" or is_huge else "auto",
        ).choose(game)
        return guess if guess in moves else moves[0]
