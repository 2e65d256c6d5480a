"""Runs an exact search on the back end that suits it."""

import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from gridkit._arrays.native import Native, native_of
from gridkit._backend.policy import Backend
from gridkit._engine.game import Game
from gridkit._search.budget import Budget, Steps
from gridkit._search.graph import Graph, Purpose, PythonGraph
from gridkit._search.limits import WORTH_SECONDS
from gridkit._search.positions import Steppable, blaming_the_rules
from gridkit._search.prover import Prover, PythonProver, Table
from gridkit._search.state_position import is_plain_array_game, position_of
from gridkit._values.errors import OptionsError

T = TypeVar("T")
Aliases = Sequence[tuple[Steppable, Steppable]]
"""Pairs of positions with the same score: one to skip, and one to search in its place."""

_TRIAL = 20_000  # Moves in Python, after which a job is worth loading the kernels for.


class Searches:
    """Makes searches of one game in Python."""

    def __init__(self, game: Game[Any, Any], budget: Budget) -> None:
        self.root, self.budget, self.first_player = position_of(game), budget, game.players[0]

    def provers(self, aliases: Aliases, table_memory: int, stack_memory: int) -> list[Prover]:
        """Two that share a transposition table."""
        table, keys = Table(self.root, table_memory), {a.key(): b.key() for a, b in aliases}
        return [PythonProver(table, keys, self.budget, stack_memory) for _ in range(2)]

    def graph(self, purpose: Purpose, memory: int) -> Graph:
        return PythonGraph(self.root, self.first_player, purpose, self.budget, memory)


class _CompiledSearches(Searches):
    def __init__(self, game: Game[Any, Any], budget: Budget, native: Native) -> None:
        from gridkit._search import compiled

        super().__init__(game, budget)
        self._module: Any = compiled
        self._game = self._module.Packed(native, self.root)

    def provers(self, aliases: Aliases, table_memory: int, stack_memory: int) -> list[Prover]:
        parts = self._game, self._module.CompiledTable(table_memory), aliases, self.budget
        return [self._module.CompiledProver(*parts, stack_memory) for _ in range(2)]

    def graph(self, purpose: Purpose, memory: int) -> Graph:
        graph: Graph = self._module.CompiledGraph(
            self._game, self.root, purpose, self.budget, memory
        )
        return graph


def run(
    job: Callable[[Searches], Steps[T]],
    game: Game[Any, Any],
    budget: Budget,
    backend: Backend,
    kernels: Sequence[str],
) -> T:
    """Do a job. Under "auto" it begins in Python, and starts again compiled if it proves long."""

    def compiled(worthwhile: bool) -> Searches | None:
        began, native = time.monotonic(), None
        size: dict[str, Any] = {"worthwhile": worthwhile, "seconds": budget.seconds_left()}
        for kernel in kernels if is_plain_array_game(game) else ():
            if (native := native_of(game.rules, game.turn, backend, kernel=kernel, **size)) is None:
                break
        budget.allow_for_loading(began)
        return None if native is None else _CompiledSearches(game, budget, native)

    def started(searches: Searches) -> Steps[T]:
        with blaming_the_rules(game):
            return (yield from job(searches))

    searches = compiled(worthwhile=False)
    if searches is None and backend == "compiled":
        raise OptionsError(f'{game.name} has no compiled search with these options; use "auto"')
    may_load = searches is None and (budget.seconds or WORTH_SECONDS) >= WORTH_SECONDS
    steps, trial = started(searches or Searches(game, budget)), _TRIAL * may_load
    try:
        while True:
            try:
                work = next(steps)
            except StopIteration as stop:
                budget.report()
                return stop.value  # type: ignore[no-any-return]
            budget.spend(work)
            if trial > 0 and (trial := trial - work) <= 0 and (searches := compiled(True)):
                steps = started(searches)
    except MemoryError:
        raise budget.out_of_memory("the machine has less than that free") from None
    finally:
        steps.close()  # Or an error's traceback would keep the tables alive.
