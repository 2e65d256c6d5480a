"""Finding the simplest argument that settles an unknown, and cutting it to what it needs."""

import itertools
from collections.abc import Iterable
from typing import NamedTuple

from gridkit.puzzles._constraints import value_of
from gridkit.puzzles._deduction import Deducer
from gridkit.puzzles._network import Network
from gridkit.puzzles._packed import BROKEN
from gridkit.puzzles._problem import Problem
from gridkit.puzzles._solving import DEEPEST, network_of
from gridkit.puzzles._unknowns import Solution, Unknown

_MOST_COMPARED = 24  # Arguments, in the search for the shortest.
_MOST_STEPS = 2  # Of crossing out, on the way to shading or a line.


class Inference(NamedTuple):
    """In `state`, a constraint removes candidates or is `BROKEN`."""

    constraint: int
    state: int
    removed: int


class Deduction(NamedTuple):
    """One inference, or a supposed candidate and the inferences that refute it."""

    removed: int
    chain: tuple[Inference, ...]
    premises: int = 0
    """For a supposition, the candidates that earlier deductions must have removed."""

    @property
    def is_supposition(self) -> bool:
        return self.chain[-1].removed == BROKEN


class Reasoner:
    """Reasons from a player's entries, which all agree with `solution`."""

    def __init__(self, problem: Problem, entries: Solution, solution: Solution) -> None:
        self.problem, self.entries, self.solution = problem, entries, solution
        self.network: Network = network_of(problem)
        self.start = self.state = self.network.state(entries)
        self._made: list[Deduction] = []

    def argument(self) -> tuple[Unknown, list[Deduction]] | None:
        """The next unknown to fill in, with the deductions that settle it."""
        network, due = self.network, self.network.narrow
        for unknown in self.problem._asked:  # A digit with no rival.
            if unknown not in self.entries and value_of(network.domains[unknown]) is not None:
                return None
        while True:
            wave = _wave(network, self.state, due)
            made = [Deduction(each.removed, (each,)) for each in wave] or self._supposition()
            if not made:
                return None
            removed = sum(each.removed for each in made)
            self._made, self.state = self._made + made, self.state ^ removed
            # A cross that one constraint gives is a hint only if something more needs it.
            goals = [
                unknown
                for unknown in network.owners(removed)
                if value_of(network.mask(self.state, unknown)) is not None
                and (self.solution[unknown] or self.problem._is_digit(unknown) or not wave)
            ]
            if goals:
                arguments = [(goal, self._case_for(goal)) for goal in goals[:_MOST_COMPARED]]
                goal, steps = min(arguments, key=lambda each: self._cost(each[1]))
                return self._shortened(goal, steps)
            due = network.woken_by(removed)[0]

    def _cost(self, steps: list[Deduction]) -> tuple[int, int]:
        constraints = [self.network.constraints[each.constraint] for s in steps for each in s.chain]
        return len(constraints), sum(len(each.unknowns) for each in constraints)

    def _shortened(self, goal: Unknown, steps: list[Deduction]) -> tuple[Unknown, list[Deduction]]:
        """A long argument about shading or lines stops at its first cross."""
        if self.problem._is_digit(goal) or len(steps) <= 1 + _MOST_STEPS:
            return goal, steps
        first = self.network.owners(steps[0].removed)[0]
        return (goal, steps) if self.problem._is_digit(first) else (first, self._case_for(first))

    def _case_for(self, goal: Unknown) -> list[Deduction]:
        network = self.network
        needed = (self.start ^ self.state) & network.field << network.offsets[goal]
        steps: list[Deduction] = []
        for deduction in reversed(self._made):
            if wanted := deduction.removed & needed:
                steps.insert(0, deduction._replace(removed=wanted))
                needed |= deduction.premises
                if not deduction.is_supposition:
                    needed |= self._premises(deduction.chain[0], wanted)
        return steps

    def _premises(self, inference: Inference, wanted: int) -> int:
        """Removed candidates without which the inference would not remove `wanted`."""
        network, (number, state, _) = self.network, inference
        gone = (self.start ^ state) & network.scopes[number]
        for part in (gone & self.state, gone & ~self.state):  # First do without what is supposed.
            for unknown in network.owners(part):
                back = part & network.field << network.offsets[unknown]
                if network.removed_by(number, state | back) & wanted == wanted:
                    state, gone = state | back, gone ^ back
        return gone

    def _supposition(self) -> list[Deduction]:
        """The shortest refutation among those of the least depth; `[]` if there is none."""
        deducer = Deducer(self.network, self.solution, state=self.state)
        for depth in range(1, DEEPEST + 1):
            for wide in deducer.ways(depth):
                bits = itertools.islice(deducer.refuted(depth, wide), _MOST_COMPARED)
                if found := [self._refutation(bit, wide) for bit in bits]:
                    return [min(found, key=lambda each: self._cost([each]))]
        return []

    def _refutation(self, bit: int, wide: int | None) -> Deduction:
        network, inferences = self.network, list[Inference]()
        state = network.supposing(self.state, bit)
        due = network.woken_by(self.state ^ state)[0]
        also = [] if wide is None else [wide]
        while not (broken := _broken(network, state, due) or _broken(network, state, also)):
            inferences += (wave := _wave(network, state, due))
            removed = sum(each.removed for each in wave)
            state, due = state ^ removed, network.woken_by(removed)[0]

        def traced(number: int) -> Deduction:
            chain = [Inference(number, state, BROKEN)]
            needed = self._premises(chain[0], BROKEN)
            for inference in reversed(inferences):
                if wanted := inference.removed & needed:
                    chain.insert(0, inference._replace(removed=wanted))
                    needed |= self._premises(inference, wanted)
            return Deduction(1 << bit, tuple(chain), needed & ~self.state)

        return min(map(traced, broken[:4]), key=lambda each: self._cost([each]))


def _broken(network: Network, state: int, due: Iterable[int]) -> list[int]:
    return [number for number in sorted(due) if network.removed_by(number, state) == BROKEN]


def _wave(network: Network, state: int, due: Iterable[int]) -> list[Inference]:
    """What each constraint removes. Where several remove a candidate, the first one gets it."""
    left, wave = state, []
    for number in sorted(due):
        if removed := network.removed_by(number, state) & left:
            wave.append(Inference(number, state, removed))
            left ^= removed
    return wave
