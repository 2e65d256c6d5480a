"""Runs the compiled tree search on a game of array rules. Importing this loads Numba."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gridkit._arrays.native import Native
from gridkit._engine.game import Game
from gridkit._jit.search_kernel import NODE, SEARCH, STEP, simulate
from gridkit._search.limits import slices
from gridkit._search.positions import is_scored
from gridkit.agents._analysis import Analysis, Candidate, best_of, summarize
from gridkit.agents._tree_search import ENDLESS_ROLLOUT, EXPLORATION, longest_rollout

_MOST_NODES = (64 << 20) // NODE.itemsize
_DEEPEST = 1024
_LEAST_FUEL = 64  # Moves.


class CompiledSearch:
    def __init__(self, game: Game[Any, Any], native: Native, cut: int | None) -> None:
        """`game` is a determinization, whose random numbers seed the search."""
        self._native, self._is_scored = native, is_scored(game)
        self._searches = np.zeros(1, SEARCH)
        search = self._searches[0]
        search["exploration"], search["is_scored"], search["used"] = EXPLORATION, self._is_scored, 1
        search["cut"] = longest_rollout(game) if cut is None else cut
        search["endless_cut"] = ENDLESS_ROLLOUT if cut is None else cut
        search["low"], search["high"] = (np.inf, -np.inf) if self._is_scored else (-1, 1)
        # The system provides the memory only as the tree grows into it.
        self._nodes = np.empty(max(_MOST_NODES, 1 + native.most_actions), NODE)
        self._nodes[0] = 0
        self._path = np.zeros(_DEEPEST, STEP)
        self._states = np.empty((3, native.words), np.int64)
        self._states[0] = native.pack(game.turn)
        self._out = np.empty(native.most_actions, np.int64)
        self._random = np.array([game.turn.random.below(2**64)], np.uint64)

    def run(self, simulations: int, seconds: float) -> None:
        """Search until the root has so many visits or is solved, or until the time is up."""
        root = self._nodes[0]
        for amount in slices(seconds):
            self._simulate(simulations, _LEAST_FUEL * amount)
            if root["visits"] >= simulations or root["best"]:
                return

    def best(self, game: Game[Any, Any]) -> Any:
        return self._native.move(self._best_child(self._nodes[0])["action"])

    def analysis(self, moves: Sequence[Any]) -> Analysis[Any]:
        line, node, move = [], self._best_child(self._nodes[0]), self._native.move
        while node["visits"]:
            line.append(move(node["action"]))
            if node["count"] <= 0:
                break
            # Moves that are equal for their player may differ for others, so follow the proof's.
            node = self._nodes[node["best"]] if node["best"] else self._best_child(node)
        actions, candidates = self._nodes["action"], self._candidates(self._nodes[0])
        tried = (each._replace(move=move(actions[each.move])) for each in candidates)
        return summarize(moves, tried, line, self._is_scored)

    def _simulate(self, simulations: int, fuel: int) -> None:
        simulate(
            self._native.program, self._searches, self._nodes, self._path, self._states, self._out,
            self._random, min(simulations, 2**62), fuel,
        )  # fmt: skip

    def _best_child(self, node: Any) -> Any:
        return self._nodes[best_of(self._candidates(node), self._is_scored).move]

    def _candidates(self, node: Any) -> list[Candidate]:
        """By index: the children that were tried, which come first, and one of the others."""
        first = int(node["first"])
        children = self._nodes[first : first + node["count"]]
        children = children[: np.count_nonzero(children["visits"]) + 1]
        rows = enumerate(children[["visits", "mean", "proof"]].tolist(), first)
        return [
            Candidate(i, count, mean if count else 0.0, proof) for i, (count, mean, proof) in rows
        ]
