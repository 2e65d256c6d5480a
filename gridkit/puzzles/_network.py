"""A problem laid out in bits, so that what a candidate leads to can be followed quickly."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from gridkit.puzzles._constraints import Constraint
from gridkit.puzzles._formula import members
from gridkit.puzzles._packed import BROKEN, Fields, Remover
from gridkit.puzzles._problem import Problem
from gridkit.puzzles._unknowns import Solution, Unknown

_FEW = 48  # Constraints. To ask each whether it wakes is then faster than to look them up.
_MOST_REMEMBERED_BITS = 2_000_000  # For each constraint.


class _Node(NamedTuple):
    """A constraint's place in the state, and the results of its remover so far."""

    scope: int
    triggers: int
    """The candidates whose loss wakes it."""
    trigger_bits: list[int]
    remover: Remover | None
    results: dict[int, int]


class Network:
    """Constraints go by their numbers, and remember their results.

    Given an `earlier` network with the same unknowns, it takes over the constraints that they
    share, with their results. So a draft costs little more than what is new in it.
    """

    def __init__(self, problem: Problem, earlier: "Network | None" = None) -> None:
        self.domains, self.constraints = problem._domains, problem._constraints
        self.unknowns = list(problem._domains)
        values = max(problem._domains.values(), default=0).bit_length()
        self.width = width = values + 1 if values > 2 else 2
        self.field = (1 << width) - 1
        self.offsets = {unknown: width * index for index, unknown in enumerate(self.unknowns)}
        self.start: int = self._packed(problem._domains.items())
        self.digits = self._packed((u, 1) for u in problem._asked if problem._is_digit(u))
        self.work = 0
        """How many times a constraint has been consulted."""
        self._values = {1 << value: value for value in range(width)}
        self._most_remembered = _MOST_REMEMBERED_BITS // (width * len(self.unknowns) + 200)

        is_alike = earlier and (earlier.unknowns, earlier.start) == (self.unknowns, self.start)
        known = earlier._by_key if earlier and is_alike else {}
        keys = [each._key() for each in self.constraints]
        self._nodes = nodes = [
            known.get(key) or self._node(each)
            for key, each in zip(keys, self.constraints, strict=True)
        ]
        self._by_key: dict[Hashable, _Node] = dict(zip(keys, nodes, strict=True))
        self.scopes = [node.scope for node in nodes]
        self.triggers = [node.triggers for node in nodes]
        self._results = [node.results for node in nodes]
        self.wide = [number for number, node in enumerate(nodes) if node.remover is None]
        """The constraints that only judge."""
        self.narrow = frozenset(range(len(nodes))).difference(self.wide)
        self._indexes = {
            number: {self.offsets[u]: i for i, u in enumerate(self.constraints[number].unknowns)}
            for number in self.wide
        }
        self._watchers = defaultdict[int, list[int]](list)
        for number, node in enumerate(nodes):
            for bit in node.trigger_bits:
                self._watchers[bit].append(number)
        self._woken: dict[int, tuple[frozenset[int], int]] = {}

    def _node(self, constraint: Constraint) -> _Node:
        offsets = [self.offsets[unknown] for unknown in constraint.unknowns]
        domains = tuple([self.domains[unknown] for unknown in constraint.unknowns])
        lowest = sum([1 << offset for offset in offsets])
        remover = constraint._remover(Fields(self.width, offsets, lowest, domains))
        heeded = constraint._heeds() & self.field if remover else 0
        bits = [offset + value for value in members(heeded) for offset in offsets]
        return _Node(lowest * self.field, lowest * heeded, bits, remover, {})

    def _packed(self, masks: Iterable[tuple[Unknown, int]]) -> int:
        return sum([mask << self.offsets[unknown] for unknown, mask in masks])

    def state(self, entries: Solution) -> int:
        """The candidates when these values are entered, and nothing has been deduced."""
        fields = self._packed((unknown, self.field) for unknown in entries)
        return self.start & ~fields | self._packed((u, 1 << v) for u, v in entries.items())

    def mask(self, state: int, unknown: Unknown) -> int:
        return state >> self.offsets[unknown] & self.field

    def owners(self, bits: int) -> list[Unknown]:
        """The unknowns that have any of these bits."""
        indexes = dict.fromkeys([bit // self.width for bit in members(bits)])
        return [self.unknowns[index] for index in indexes]

    def removed_by(self, number: int, state: int) -> int:
        scope, _, _, remover, results = self._nodes[number]
        if remover is None:
            masks = [state >> offset & self.field for offset in self._indexes[number]]
            return 0 if self.constraints[number].allows([*map(self._values.get, masks)]) else BROKEN
        if (removed := results.get(bits := state & scope)) is None:
            if len(results) > self._most_remembered:
                results.clear()
            removed = results[bits] = remover(bits)
        return removed

    def judge(self, number: int, state: int) -> Callable[[int], bool]:
        """Whether a wide constraint allows each of many states that follow from this one."""
        constraint, field, width = self.constraints[number], self.field, self.width
        value, indexes = self._values.get, self._indexes[number]
        allows = constraint._rejudge([value(state >> offset & field) for offset in indexes])
        state &= self.scopes[number]

        def judge(later: int) -> bool:
            gone, added = state & ~later, {}
            while gone:
                offset = (gone.bit_length() - 1) // width * width
                if (settled := value(later >> offset & field)) is not None:
                    added[indexes[offset]] = settled
                gone &= (1 << offset) - 1
            return allows(added)

        return judge

    def woken_by(self, removed: int) -> tuple[frozenset[int], int]:
        """The constraints that losing these candidates wakes, and all the bits that they read."""
        if (found := self._woken.get(removed)) is None:
            if len(self._woken) > self._most_remembered * len(self.scopes):
                self._woken.clear()
            watchers, scopes, read = self._watchers, self.scopes, removed
            woken = frozenset([number for bit in members(removed) for number in watchers[bit]])
            for number in woken:
                read |= scopes[number]
            found = self._woken[removed] = woken, read
        return found

    def follow(
        self, state: int, due: Iterable[int], active: frozenset[int], waves: int
    ) -> tuple[int, int, int]:
        """Run waves, starting with the constraints that are `due`.

        Returns the state, which is 0 if a constraint broke; the state before the last wave; and
        the bits that were read after the first wave.
        """
        results, scopes, known, read = self._results, self.scopes, self._woken, 0
        while True:
            before, found = state, []
            due = active.intersection(due)
            self.work += len(due)
            for number in due:
                if (removed := results[number].get(before & scopes[number])) is None:
                    removed = self.removed_by(number, before)
                if removed:
                    if removed < 0:
                        return 0, before, read
                    found.append(removed)
                    state &= ~removed
            if not found or not (waves := waves - 1):
                return state, before, read
            if len(scopes) <= _FEW:
                gone, read = before ^ state, self.start
                due = [number for number, bits in enumerate(self.triggers) if bits & gone]
                continue
            due = set()
            for removed in found:
                woken, theirs = known.get(removed) or self.woken_by(removed)
                due |= woken
                read |= theirs

    def supposing(self, state: int, bit: int) -> int:
        """The state in which the candidate at `bit` is its unknown's value."""
        return state & ~(self.field << bit - bit % self.width) | 1 << bit
