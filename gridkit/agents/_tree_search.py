"""Monte Carlo tree search with UCT and random rollouts, in Python."""

import math
import time
from typing import Any

from gridkit._engine.game import Game
from gridkit._engine.internal import bare_position
from gridkit._search.positions import Steppable, stuck
from gridkit._search.state_position import StatePosition, position_of
from gridkit.agents._evaluating import Evaluate, Returns, as_estimate, evaluated
from gridkit.agents._tree import Node, Tree

EXPLORATION = 0.7  # For each unit of the range of returns.
ENDLESS_ROLLOUT = 200  # The cut in a game that random moves do not seem to finish.


def longest_rollout(game: Game[Any, Any]) -> int:
    """After so many random moves, a game is taken to be endless."""
    return (10_000 if len(game.players) > 1 else 1000) + 10 * game.board.rows * game.board.cols


class TreeSearch(Tree):
    def __init__(
        self, game: Game[Any, Any], deadline: float, cut: int | None, evaluate: Evaluate | None
    ) -> None:
        super().__init__(
            game, bare_position(game) if evaluate is not None else position_of(game), deadline
        )
        self._evaluate, self._draw = evaluate, dict.fromkeys(game.players, 0.0)
        self._cut = longest_rollout(game) if cut is None else cut
        self._may_be_endless = cut is None

    def run(self, simulations: int) -> None:
        """Stops early at the deadline, or once the root is proven."""
        root = self.root
        for _ in range(simulations):
            if root.proof is not None or time.monotonic() > self._deadline:
                break
            if (position := self.descend()) is not None:
                self.back_up(self._value(position))
        if not root.tried:  # There was no time at all.
            root.tried.append(self._random.randrange(len(root.moves)))

    def _grows_at_once(self, node: Node, index: int) -> bool:
        return node.counts[index] > 0

    def _select(self, node: Node, choices: list[int]) -> int:
        counts, totals, sqrt = node.counts, node.totals, math.sqrt
        if 0 in counts and (untried := [index for index in choices if not counts[index]]):
            return untried[int(self._random.random() * len(untried))]
        reach = EXPLORATION * (self._high - self._low or 1) * sqrt(math.log(node.visits))
        best, most = 0, -math.inf
        for index in choices:
            count = counts[index]
            if (promise := totals[index] / count + reach / sqrt(count)) > most:
                best, most = index, promise
        return best

    def _value(self, position: Steppable) -> Returns:
        if isinstance(position, StatePosition):
            length = position.roll_out(self._cut, self._random.random, self._deadline)
        else:
            length = self._roll_out(position)
        if position.outcome is not None:
            self._may_be_endless = False
            self._shortest_game = min(self._shortest_game, len(self._path) + length)
            return position.returns()
        if self._may_be_endless:
            self._cut = ENDLESS_ROLLOUT
        if self._evaluate is not None:
            return as_estimate(*evaluated(self._evaluate, position, self.game))
        return {self._seat: position.turn.score} if self._is_scored else self._draw

    def _roll_out(self, position: Steppable) -> int:
        """Play random moves, and return their number."""
        uniform, clock, deadline = self._random.random, time.monotonic, self._deadline
        for played in range(self._cut):
            if position.outcome is not None or clock() > deadline:
                return played
            moves = position.legal_moves() or stuck()
            position.advance(moves[int(uniform() * len(moves))])
        return self._cut
