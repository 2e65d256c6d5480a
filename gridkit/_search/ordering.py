"""The move order of the solver in Python. It learns as `_jit.ordering_kernel` does.

Its only features are a move, that move after the last, and the number of replies.
"""

import math
from collections import defaultdict
from collections.abc import Hashable
from typing import Any, NamedTuple

from gridkit._search.positions import Steppable

_REPLY_PROMISE = 1.5
_FAILED_RATE, _UNTRIED_RATE = 0.4, 0.25
_TRIVIAL_WORK, _STALE_WORK = 3, 50
_MOST_WEIGHTS = 1 << 14


class Child(NamedTuple):
    move: Any
    position: Steppable
    key: Hashable
    sign: int
    """1 if the same player moves again; else -1."""


class _Choice(NamedTuple):
    child: Child
    prior: float
    weights: list[list[float]]
    """Each feature's weight, in a list of one, so that it is looked up only once."""

    def promise(self) -> float:
        first, second, third = self.weights
        return self.prior + first[0] + second[0] + third[0]


class MoveOrder:
    def __init__(self) -> None:
        self._weights: defaultdict[Hashable, list[float]] = defaultdict(lambda: [0.0])
        self._usual_log_work: defaultdict[int, list[float]] = defaultdict(lambda: [0.0])

    def choices(self, player: str, last_move: Any, children: list[Child], ply: int) -> "Choices":
        weights, choices = self._weights, []
        if len(weights) > _MOST_WEIGHTS:
            weights.clear()
        for child in reversed(children):
            replies, move = child.sign * len(child.position.legal_moves()), child.move
            features = [weights[player, move], weights[player, move, last_move], weights[replies]]
            choices.append(_Choice(child, _REPLY_PROMISE * replies, features))
        return Choices(choices, self._usual_log_work[ply])


class Choices:
    """One position's children. Take one, search it, and `learn`, until none is untried."""

    def __init__(self, choices: list[_Choice], usual_log_work: list[float]) -> None:
        self.untried = sorted(choices, key=_Choice.promise)
        self._failed: list[_Choice] = []
        self._usual = usual_log_work

    def take(self) -> Child:
        self._taken = self.untried.pop()
        return self._taken.child

    def learn(self, work: int, has_succeeded: bool) -> None:
        if not has_succeeded:
            if work > _TRIVIAL_WORK:
                self._failed.append(self._taken)
            if work > _STALE_WORK:
                self.untried.sort(key=_Choice.promise)
            return
        for failed in self._failed:
            self._prefer_to(failed, _FAILED_RATE)
        if work > _TRIVIAL_WORK and self.untried:
            self._usual[0] += (math.log2(work) - self._usual[0]) / 20
            merit = max(-1.0, 1 + self._usual[0] - math.log2(work))
            for untried in self.untried:
                self._prefer_to(untried, _UNTRIED_RATE * merit / len(self.untried))
        self.untried.clear()

    def _prefer_to(self, other: _Choice, rate: float) -> None:
        step = rate / (1 + math.exp(min(self._taken.promise() - other.promise(), 50)))
        for gains, loses in zip(self._taken.weights, other.weights, strict=True):
            gains[0] += step
            loses[0] -= step
