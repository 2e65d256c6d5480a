"""Choosing the clues that a puzzle can do without."""

import functools
import itertools
from collections.abc import Iterable
from operator import or_
from typing import Any

from gridkit._values.random import Random
from gridkit.puzzles._clues import Clues
from gridkit.puzzles._deduction import Deducer
from gridkit.puzzles._network import Network
from gridkit.puzzles._solver import Solver
from gridkit.puzzles._unknowns import Solution

_MOST_TO_SEARCH = 1000  # Candidates. With more, a puzzle with few clues may stall the solver.
_BATCHES = 8  # The first clues are added this share of them at a time.
_RECONSIDERING = 25_000  # The work spent on dropping clues that later ones made needless.


class Pruner:
    """Works on a puzzle with all its clues, which deductions solve. A clue goes by its `at`."""

    def __init__(self, clues: Clues, network: Network, solution: Solution, random: Random) -> None:
        self.network, self.solution = network, solution
        printed = {*clues.cells, *clues.labels, *clues.paths}
        numbers: dict[Any, list[int]] = {}
        for number, constraint in enumerate(network.constraints):
            if constraint.at in printed:
                numbers.setdefault(constraint.at, []).append(number)
        self.numbers = dict(random.sample(list(numbers.items()), len(numbers)))
        """The constraints of each clue, with the clues in a random order."""

    @property
    def suits_the_solver(self) -> bool:
        """Whether `redundant` is quick. It is not when judges must check the solver's answers."""
        is_lazy = any(each._is_lazy for each in self.network.constraints)
        return not is_lazy and self.network.start.bit_count() <= _MOST_TO_SEARCH

    def redundant(self) -> list[Any]:
        """Clues without which there is still one solution, though deductions may not reach it."""
        constraints = self.network.constraints
        groups = {clue: [constraints[n] for n in own] for clue, own in self.numbers.items()}
        fixed = [each for each in constraints if each.at not in groups]
        with Solver(self.network.domains, fixed) as solver:
            return solver.redundant(groups, self.solution)

    def spare(self, clues: Iterable[Any], depth: int, *, thoroughly: bool) -> list[Any]:
        """Those of `clues` without which deductions of this depth still solve the puzzle.

        It starts with none of them, and adds one wherever deductions stop. That costs far less
        than taking clues away, as each addition carries on from the work before it.
        """
        network, left = self.network, list(clues)
        scopes = {
            clue: functools.reduce(or_, [network.scopes[number] for number in self.numbers[clue]])
            for clue in left
        }
        deducer = self._deducer(left, network.start)
        added: list[tuple[Any, int]] = []  # Each with the state that it was added to.
        at_first = deducer.doubts.bit_count()
        while left and not deducer.run(depth, thoroughly=thoroughly):
            state, doubts = deducer.state, deducer.doubts
            useful = [clue for clue in left if scopes[clue] & doubts] or left
            # While nearly all is in doubt, one clue will not be enough.
            for clue in useful[: 1 + len(useful) * doubts.bit_count() // (_BATCHES * at_first)]:
                left.remove(clue)
                added.append((clue, state))
                deducer.add(self.numbers[clue])
        limit = network.work + _RECONSIDERING
        for clue, state in reversed(added[:-1]):  # Later clues may make up for an earlier one.
            if network.work > limit:
                break
            if self._deducer([*left, clue], state).run(depth, thoroughly=thoroughly):
                left.append(clue)
        return left

    def _deducer(self, without: list[Any], state: int) -> Deducer:
        numbers = itertools.chain.from_iterable(map(self.numbers.__getitem__, without))
        return Deducer(self.network, self.solution, state=state, without=numbers)
