"""Deductions, as a person would make them: the source of hints, grades and fair puzzles.

A deduction rules out a candidate. One of depth 1 takes a single constraint. A deeper one supposes
that the candidate is right, and follows that in waves: in each, every constraint narrows what the
last wave left. Its depth is the wave in which a constraint breaks. Knowing more never makes a
deduction deeper, so the depth that a puzzle needs does not depend on the order of the work.

All the candidates of a grid are the bits of one integer, the state. Each unknown has a field in it:

    r1c3  r1c2  r1c1
     11    10    01      r1c1 is unshaded, r1c2 is shaded, and r1c3 may be either
"""

import functools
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
_COST_OF_JUDGING = 10  # In units of work.
_MOST_REMEMBERED_BITS = 2_000_000  # For each constraint.


class Network:
    """A problem laid out in bits. Constraints go by their numbers, and remember their results.

    Networks that are built one after another from like problems can share some of those results.
    """

    def __init__(self, problem: Problem, earlier: "Network | None" = None) -> None:
        self._earlier_removers = earlier._shared_removers if earlier else {}
        self._shared_removers: dict[object, Callable[[int], int]] = {}
        self.domains, self.constraints = problem._domains, problem._constraints
        self.unknowns = list(problem._domains)
        self.width = width = max(2, max(problem._domains.values(), default=0).bit_length())
        self.field = (1 << width) - 1
        self.offsets = {unknown: width * index for index, unknown in enumerate(self.unknowns)}
        self.start = self._packed(problem._domains.items())
        self.digits = self._packed((u, 1) for u in problem._asked if problem._is_digit(u))
        self.scopes: list[int] = []
        self.removers: list[Callable[[int], int]] = []
        self.wide: list[int] = []  # The constraints that only judge.
        self._indexes: dict[int, dict[int, int]] = {}  # For each of those, by offset.
        self._values = {1 << value: value for value in range(width)}
        self._most_remembered = _MOST_REMEMBERED_BITS // (width * len(self.unknowns) + 200)
        self.work = 0
        """How many times a constraint has been consulted."""
        for number, constraint in enumerate(self.constraints):
            offsets = [self.offsets[unknown] for unknown in constraint.unknowns]
            lowest = sum([1 << offset for offset in offsets])
            self.scopes.append(lowest * self.field)
            self.removers.append(self._remover(number, constraint, offsets, lowest))
        self.narrow = frozenset(range(len(self.constraints))).difference(self.wide)
        self._effects: list[dict[int, _Effect]] = [{} for _ in self.constraints]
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
            self._indexes[number] = {offset: index for index, offset in enumerate(offsets)}
            values, allows = self._values.get, constraint.allows
            return lambda bits: (
                0 if allows([values(bits >> o & field) for o in offsets]) else BROKEN
            )

        @functools.lru_cache(maxsize=self._most_remembered)
        def remove(bits: int) -> int:
            masks = tuple([bits >> offset & field for offset in offsets])
            if 0 in masks or (left := narrow(masks)) is None:
                return BROKEN
            if left is masks:
                return 0
            removed = 0
            for mask, kept, offset in zip(masks, left, offsets):  # noqa: B905
                if mask != kept:
                    removed |= (mask ^ kept) << offset
            return removed

        key = narrow, field, *offsets
        return self._shared_removers.setdefault(key, self._earlier_removers.get(key, remove))

    def removed_by(self, number: int, state: int) -> int:
        return self.removers[number](state & self.scopes[number])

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
        self.suppositions = 0
        """How many candidates it has ruled out by supposing them."""
        self.truth = network._packed((u, 1 << v) for u, v in (solution or {}).items())
        self.active = network.narrow.difference(without)
        self.wide = sorted(set(network.wide).difference(without))
        self.state = network.start if state is None else state
        self._lowest = ((1 << network.width * len(network.unknowns)) - 1) // network.field
        zeros = self.truth & self._lowest & network.start & ~network.digits
        self._unshaded = zeros << 1  # Shading and lines that the solution lacks.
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

    @property
    def moves_in_doubt(self) -> int:
        """The doubts that keep a player from winning. To know where nothing goes is not needed."""
        return self.doubts & ~self._unshaded

    def solution(self) -> dict[Unknown, int] | None:
        """The values, if every unknown is settled and they meet the constraints."""
        network = self.network
        values = {
            unknown: value_of(network.mask(self.state, unknown)) for unknown in network.offsets
        }
        settled = {unknown: value for unknown, value in values.items() if value is not None}
        is_met = not any(network.removed_by(number, self.state) for number in network.wide)
        return settled if self.state and len(settled) == len(values) and is_met else None

    def refuted(self, depth: int, wide: int | None = None) -> Iterator[int]:
        """The candidates that a deduction of this depth rules out, as the state stands at each.

        It ends with a narrow constraint that breaks, or else with the given wide one.
        """
        network, survivors, width = self.network, self._survivors, self.network.width
        state, untried, judge = -1, 0, None
        for bit in self._likeliest_first():
            if state != self.state:
                state, untried, judge = self.state, self.doubts, None
            if not untried >> bit & 1:
                continue
            due, near = network._woken[bit // width]
            if wide is not None:
                waves = depth - network.constraints[wide]._depth
                after = network.follow(network.supposing(state, bit), due, self.active, waves)[0]
                judge = judge or network.judge(wide, state)
                network.work += _COST_OF_JUDGING
                if not after or not judge(after):
                    yield bit
                continue
            if (last := survivors.get(bit)) and last[0] >= depth and state & last[1] == last[2]:
                continue
            supposed = network.supposing(state, bit)
            after, before, read = network.follow(supposed, due, self.active, depth)
            if not after:
                yield bit
                continue
            read |= near
            survivors[bit] = survived = ANY_DEPTH if after == before else depth, read, state & read
            if after == before and width == 2:  # What follows from it leads nowhere either.
                gone = state ^ after
                implied = (gone & self._lowest) << 1 | gone >> 1 & self._lowest
                survivors.update(dict.fromkeys(members(implied & untried), survived))

    def _likeliest_first(self) -> list[int]:
        """The doubts. Ruling out one of a cell's last few digits leads furthest."""
        state, width, field = self.state, self.network.width, self.network.field
        bits = members(self.doubts)
        if width > 2:
            bits.sort(key=lambda bit: (state >> bit - bit % width & field).bit_count())
        return bits

    def ways(self, depth: int) -> list[int | None]:
        """The arguments to `refuted` that together find every deduction of this depth."""
        wide = [n for n in self.wide if self.network.constraints[n]._depth <= depth]
        return [None, *wide] if depth > 1 else [*wide]

    def remove(self, bit: int) -> None:
        self.state ^= 1 << bit
        self.suppositions += 1
        self._settle(self.network._woken[bit // self.network.width][0])

    def run(self, depth: int, *, thoroughly: bool = True) -> bool:
        """Make every deduction of at most this depth. Returns whether no doubt is left.

        Unless `thoroughly` is set, a wide constraint takes part only on its own, to save time.
        """
        wide = [number for number in self.ways(depth) if number is not None]
        ways: list[tuple[int, int | None]] = [(2, None)] * (depth > 1)
        ways += [(self.network.constraints[number]._depth, number) for number in wide]
        ways += [(depth, way) for way in self.ways(depth) if thoroughly or way is None]
        ways, index = list(dict.fromkeys(ways)), 0
        while index < len(ways) and self.doubts:  # The cheapest first.
            before = self.state
            for bit in self.refuted(*ways[index]):
                self.remove(bit)
            index = index + 1 if self.state == before else 0
        return not self.doubts
