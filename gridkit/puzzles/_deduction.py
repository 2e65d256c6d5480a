"""Deductions, as a person would make them: the source of hints, grades and fair puzzles.

A deduction rules out a candidate. One of depth 1 takes a single constraint. A deeper one supposes
that the candidate is right, and follows that in waves: in each, every constraint narrows what the
last wave left. Its depth is the wave in which a constraint breaks. Knowing more never makes a
deduction deeper, so the depth that a puzzle needs does not depend on the order of the work.

All the candidates of a grid are the bits of one integer, the state. Each unknown has a field in it:

    r1c3  r1c2  r1c1
     11    10    01      r1c1 is unshaded, r1c2 is shaded, and r1c3 may be either
"""

from collections.abc import Callable, Iterable, Iterator

from gridkit.puzzles._constraints import Constraint, Count, value_of
from gridkit.puzzles._formula import members
from gridkit.puzzles._problem import Problem
from gridkit.puzzles._unknowns import Solution, Unknown

BROKEN = -1
"""What a constraint removes when it cannot be met."""
ANY_DEPTH = 1_000_000

_Effect = tuple[int, frozenset[int], int]
"""The candidates removed, the constraints that this wakes, and all the bits that those read."""
_NO_EFFECT: _Effect = 0, frozenset(), 0
_BREAKS: _Effect = BROKEN, frozenset(), 0
_MOST_REMEMBERED_BITS = 2_000_000  # For each constraint.


class Network:
    """A problem laid out in bits. Constraints go by their numbers, and remember their results."""

    def __init__(self, problem: Problem) -> None:
        self.domains, self.constraints = problem._domains, problem._constraints
        self.unknowns = list(problem._domains)
        self.width = width = max(2, max(problem._domains.values(), default=0).bit_length())
        self.field = (1 << width) - 1
        self.offsets = {unknown: width * index for index, unknown in enumerate(self.unknowns)}
        self.start = self._packed(problem._domains.items())
        self.scopes: list[int] = []
        self.removers: list[Callable[[int], int]] = []
        self.wide: list[int] = []  # The constraints that only judge.
        self.work = 0
        """How many times a constraint has been consulted."""
        for number, constraint in enumerate(self.constraints):
            offsets = [self.offsets[unknown] for unknown in constraint.unknowns]
            lowest = sum([1 << offset for offset in offsets])
            self.scopes.append(lowest * self.field)
            self.removers.append(self._remover(number, constraint, offsets, lowest))
        self.narrow = frozenset(range(len(self.constraints))).difference(self.wide)
        self._effects: list[dict[int, _Effect]] = [{} for _ in self.constraints]
        self._most_remembered = _MOST_REMEMBERED_BITS // (width * len(self.unknowns) + 200)
        self._woken: list[tuple[frozenset[int], int]] = []
        for unknown in self.unknowns:
            watchers, read = self.narrow.intersection(problem._watchers[unknown]), 0
            for number in watchers:
                read |= self.scopes[number]
            self._woken.append((watchers, read | self.field << self.offsets[unknown]))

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

    def _remover(
        self, number: int, constraint: Constraint, offsets: list[int], lowest: int
    ) -> Callable[[int], int]:
        """A function from the bits that a constraint reads to those that it removes."""
        if isinstance(constraint, Count) and self.width == 2 and constraint._value in (0, 1):
            return _counter(constraint, lowest)
        field, domains = self.field, self.domains
        narrow = constraint._narrower(tuple([domains[u] for u in constraint.unknowns]))
        if narrow is None:
            self.wide.append(number)
            values = {1 << value: value for value in range(self.width)}.get
            allows = constraint.allows
            return lambda bits: (
                0 if allows([values(bits >> o & field) for o in offsets]) else BROKEN
            )

        def remove(bits: int) -> int:
            masks = tuple([bits >> offset & field for offset in offsets])
            if 0 in masks or (left := narrow(masks)) is None:
                return BROKEN
            removed = 0
            for mask, kept, offset in zip(masks, left, offsets):  # noqa: B905
                if mask != kept:
                    removed |= (mask ^ kept) << offset
            return removed

        return remove

    def removed_by(self, number: int, state: int) -> int:
        return self.removers[number](state & self.scopes[number])

    def woken_by(self, removed: int) -> tuple[frozenset[int], int]:
        """The constraints on the unknowns that lost these candidates, and the bits they read."""
        woken, read, width = frozenset[int](), 0, self.width
        while removed:
            index = (removed.bit_length() - 1) // width
            watchers, theirs = self._woken[index]
            woken, read = woken | watchers, read | theirs
            removed &= (1 << index * width) - 1
        return woken, read

    def _effect(self, number: int, bits: int) -> _Effect:
        if len(effects := self._effects[number]) > self._most_remembered:
            effects.clear()
        if (removed := self.removers[number](bits)) > 0:
            effect = effects[bits] = removed, *self.woken_by(removed)
        else:
            effect = effects[bits] = _BREAKS if removed else _NO_EFFECT
        return effect

    def follow(
        self, state: int, due: Iterable[int], active: frozenset[int], waves: int
    ) -> tuple[int, int, int]:
        """Run waves, starting with the constraints that are `due`.

        Returns the state, which is 0 if a constraint broke; the state before the last wave; and
        the bits that were read after the first wave.
        """
        effects, scopes, read, before = self._effects, self.scopes, 0, state
        for wave in range(waves, 0, -1):
            removed, woken, before = 0, set[int](), state
            due = active.intersection(due)
            self.work += len(due)
            for number in due:
                bits = state & scopes[number]
                effect = effects[number].get(bits) or self._effect(number, bits)
                if effect is not _NO_EFFECT:
                    if effect is _BREAKS:
                        return 0, before, read
                    removed |= effect[0]
                    if wave > 1:
                        woken |= effect[1]
                        read |= effect[2]
            if not removed:
                break
            state, due = state ^ removed, woken
        return state, before, read

    def supposing(self, state: int, bit: int) -> int:
        """The state in which the candidate at `bit` is its unknown's value."""
        return state & ~(self.field << bit - bit % self.width) | 1 << bit


def _counter(count: Count, zeros: int) -> Callable[[int], int]:
    """`Count._narrow` on the bits of the state. Most constraints are counts of shading or lines."""
    size, counts, value = len(count.unknowns), count._counts, count._value

    def remove(bits: int) -> int:
        can, need_not = bits >> value & zeros, bits >> 1 - value & zeros
        if can | need_not != zeros:
            return BROKEN
        least, most = size - need_not.bit_count(), can.bit_count()
        more = (counts & (2 << most) - 1) >> least
        if more == 1:
            return (can & need_not) << value
        if more == 1 << most - least:
            return (can & need_not) << 1 - value
        return 0 if more else BROKEN

    return remove


class Deducer:
    """Works through a puzzle. Given a solution, it wastes no time in supposing what is true."""

    def __init__(
        self,
        network: Network,
        solution: Solution | None = None,
        *,
        state: int | None = None,
        without: Iterable[int] = (),
    ) -> None:
        self.network = network
        self.truth = network._packed((u, 1 << v) for u, v in (solution or {}).items())
        self.active = network.narrow.difference(without)
        self.wide = sorted(set(network.wide).difference(without))
        self.state = network.start if state is None else state
        self._lowest = ((1 << network.width * len(network.unknowns)) - 1) // network.field
        # For each candidate that survived: the depth, the bits read, and what they were.
        self._survivors: dict[int, tuple[int, int, int]] = {}
        self._settle(self.active)

    def _settle(self, due: Iterable[int]) -> None:
        self.state = self.network.follow(self.state, due, self.active, ANY_DEPTH)[0]

    def add(self, numbers: Iterable[int]) -> None:
        """Bring in constraints that were left out."""
        numbers, network, touched = set(numbers), self.network, 0
        for number in numbers:
            touched |= network.scopes[number]
        self.active |= numbers & network.narrow
        self.wide = sorted({*self.wide, *numbers - network.narrow})
        self._survivors = {b: s for b, s in self._survivors.items() if not s[1] & touched}
        self._settle(numbers)

    @property
    def doubts(self) -> int:
        """The candidates of unsettled unknowns that are not known to be right."""
        state = self.state
        if not state or self.truth:
            return state & ~self.truth
        extra = state & state - self._lowest  # Each field without its lowest bit.
        fields = {bit - bit % self.network.width for bit in members(extra)}
        return state & sum([self.network.field << offset for offset in fields])

    def solution(self) -> dict[Unknown, int] | None:
        """The values, if every unknown is settled and they meet the constraints."""
        network = self.network
        values = {
            unknown: value_of(network.mask(self.state, unknown)) for unknown in network.offsets
        }
        settled = {unknown: value for unknown, value in values.items() if value is not None}
        is_met = not any(network.removed_by(number, self.state) for number in network.wide)
        return settled if self.state and len(settled) == len(values) and is_met else None

    def refuted(self, depth: int, *, widely: bool) -> Iterator[int]:
        """The candidates that a deduction of this depth rules out, as the state stands at each.

        The wide constraints are slow to ask, and are left out unless `widely` is set.
        """
        network, survivors = self.network, self._survivors
        wide = self.wide if widely else ()
        harmless = 0  # What follows from a supposition that runs out of consequences is no worse.
        for bit in members(self.doubts):
            state = self.state
            supposed = network.supposing(state, bit)
            if supposed == state or not (state & ~harmless) >> bit & 1:
                continue
            if not wide and (last := survivors.get(bit)):
                if last[0] >= depth and state & last[1] == last[2]:
                    continue
            due, near = network._woken[bit // network.width]
            after, before, read = network.follow(supposed, due, self.active, depth)
            network.work += 20 * len(wide)
            if not after or any(network.removed_by(number, before) for number in wide):
                yield bit
                harmless = 0
                continue
            survivors[bit] = depth, read | near, state & (read | near)
            if after == before and network.width == 2:
                gone = state ^ after
                harmless |= (gone & self._lowest) << 1 | gone >> 1 & self._lowest

    def remove(self, bit: int) -> None:
        self.state ^= 1 << bit
        self._settle(self.network._woken[bit // self.network.width][0])

    def run(self, depth: int, *, widely: bool = True) -> bool:
        """Make every deduction of at most this depth. Returns whether no doubt is left."""
        ways = [(each, False) for each in sorted({min(2, depth), depth}) if each > 1]
        if self.wide:
            ways.insert(len(ways[:1]), (1, True))
            ways += [(depth, True)] * (widely and depth > 1)
        way = 0
        while way < len(ways) and self.doubts:  # The cheapest first.
            before = self.state
            for bit in self.refuted(ways[way][0], widely=ways[way][1]):
                self.remove(bit)
            way = way + 1 if self.state == before else 0
        return not self.doubts
