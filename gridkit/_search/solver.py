"""Solves positions of a two-player game, by three searches that take turns. Each is exact.

- The *deep* search asks only who wins. It is much the fastest in a game without cycles.
- The *deepening* search looks for a win in one ply, then two, and so on. It finds the quickest
  win, however large the game and however long its other lines.
- The *graph* search scores every position that can be reached. It proves draws by endless play.

The last two get their full turns once a line has repeated a position, or has grown too long.
"""

import math
from typing import Any, NamedTuple

from gridkit._search.backends import Aliases, Searches
from gridkit._search.budget import Steps
from gridkit._search.expanding import children
from gridkit._search.graph import Graph
from gridkit._search.positions import Steppable
from gridkit._search.prover import DEEPEST, Prover
from gridkit._values.errors import BudgetError
from gridkit._values.minimax import WIN

# Until a cycle is known, the deepening search is charged more for each move than the deep one. The
# cost starts at 2, and rises by 1 after every `_COST_STEP` moves.
_MOST_COST, _COST_STEP = 32, 2000
_HEAD_START = 2000  # Its credit at the start.
_PATIENCE = 16  # If the graph does not fit, the others may do so many times the work that it did.


class Verdict(NamedTuple):
    score: int
    """Its sign is the mover's return. A win or a loss comes no later than it says."""
    move: Any
    is_quickest: bool
    """Whether the score is exact: the winner hurries, and the loser holds out."""

    @property
    def value(self) -> int:
        return (self.score > 0) - (self.score < 0)


class Solver:
    def __init__(self, searches: Searches, aliases: Aliases) -> None:
        self._searches = searches
        self._aliases = {skipped.key(): kept for skipped, kept in aliases}
        memory = searches.budget.memory
        self._deep, self._deepening = searches.provers(aliases, memory // 2, memory // 16)
        self._graph: Graph | None = None  # Once it has scored every position.
        self._scoring = _scored_graph(searches, memory * 3 // 8)
        self._patience, self._failure = math.inf, ""

    def value(self, position: Steppable) -> Steps[int]:
        """The mover's return in a position that is not over."""
        position = self._aliases.get(position.key(), position)
        verdict = yield from self._race(position, self._by_sign(position), self._by_depth(position))
        return verdict.value

    def solve(self, position: Steppable, has_repeated: bool) -> Steps[Verdict]:
        """The verdict on a position that is not over, with a move that makes progress.

        Where play can go round in a circle, so could winning moves that are found one at a time.
        So a win must be the quickest if a cycle was seen, or if the game `has_repeated` this
        position. Endless play would come to consist of such positions, so it cannot happen.
        """

        def deep() -> Steps[Verdict | None]:
            verdict = yield from self._by_sign(position)
            return None if verdict.score and (has_repeated or self._is_endless()) else verdict

        return (yield from self._race(position, deep(), self._by_depth(position)))

    def line(self, position: Steppable, verdict: Verdict) -> Steps[list[Any]]:
        """Best play from a solved position, until the game ends or a position comes again."""
        moves, seen = [], {position.key()}
        while True:
            moves.append(verdict.move)
            player, position = position.turn.player, position.copy()
            position.advance(verdict.move)
            if position.outcome is not None or (key := position.key()) in seen:
                return moves
            seen.add(key)
            score = verdict.score + verdict.value * (abs(verdict.score) > 1)  # One ply nearer.
            score = score if position.turn.player == player else -score
            step = self._keeping(position, score, verdict.is_quickest)
            verdict = yield from self._race(position, step, None)

    def _by_sign(self, position: Steppable) -> Steps[Verdict]:
        score, move = yield from self._deep.test(position, 1)
        if score == 0:
            score, move = yield from self._deep.test(position, 0)
        return Verdict(score, move, False)

    def _by_depth(self, position: Steppable) -> Steps[Verdict | None]:
        for plies in range(1, DEEPEST):
            high, move = yield from self._deepening.test(position, WIN - plies)
            if high >= WIN - plies:
                return Verdict(high, move, True)
            low, move = yield from self._deepening.test(position, plies + 1 - WIN)
            if low <= plies - WIN:
                return (yield from self._keeping(position, low, True, self._deepening))
            if low == high == 0:
                return Verdict(0, move, True)
        return None

    def _keeping(
        self, position: Steppable, score: int, is_quickest: bool, prover: Prover | None = None
    ) -> Steps[Verdict]:
        """A move that keeps a known score. All losing moves do, so take one that seems slow."""
        goal = score if is_quickest or score >= 0 else score + 1
        found, move = yield from (prover or self._deep).test(position, goal)
        return Verdict(found, move, is_quickest)

    def _from_graph(self, graph: Graph, position: Steppable) -> Verdict:
        sign = 1 if position.turn.player == self._searches.first_player else -1
        scores = {move: sign * graph.score(child) for move, child in children(position)}
        move = max(scores, key=scores.__getitem__)
        return Verdict(scores[move], move, True)

    def _is_endless(self) -> bool:
        return self._deep.met_cycle or self._deepening.met_cycle

    def _race(
        self, position: Steppable, deep: Steps[Any], deepening: Steps[Any] | None
    ) -> Steps[Verdict]:
        """The first verdict of any search. One that gives up leaves the others running."""
        spent: dict[Steps[Any], float] = {deep: 0, self._scoring: 0}
        if deepening is not None:
            spent[deepening] = -_HEAD_START
        cost = 2.0
        while self._graph is None:
            is_even = deep not in spent or self._is_endless()
            running = [each for each in spent if is_even or each is not self._scoring]
            search = min(running, key=spent.__getitem__, default=None)
            if search is None or spent[search] > self._patience:
                raise BudgetError(self._failure)
            try:
                work = next(search)
            except StopIteration as stop:
                if search is self._scoring:
                    self._graph = stop.value
                elif stop.value is not None:
                    return stop.value  # type: ignore[no-any-return]
                del spent[search]
            except BudgetError as error:
                work_done = spent.pop(search)
                if search is self._scoring:
                    self._failure = str(error)
                    self._patience = max(spent.values(), default=0) + _PATIENCE * work_done
            else:
                if is_even or search is deep:
                    spent[search] += work
                else:
                    cost = min(cost + work / _COST_STEP, _MOST_COST)
                    spent[search] += work * cost
                yield work
        return self._from_graph(self._graph, position)


def _scored_graph(searches: Searches, memory: int) -> Steps[Graph]:
    graph = searches.graph("score", memory)
    while (yield from graph.grow()):
        pass
    yield from graph.score_all()
    return graph
