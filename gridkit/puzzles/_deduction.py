"""Deductions, as a person would make them: the source of hints, grades and fair puzzles.

A deduction rules out a candidate. One of depth 1 takes a single constraint. A deeper one supposes
that the candidate is right, and follows that in waves: in each, every constraint narrows what the
last wave left. Its depth is the wave in which a constraint breaks. Knowing more never makes a
deduction deeper, so the depth that a puzzle needs does not depend on the order of the work.
"""

from collections.abc import Iterable, Iterator

from gridkit.puzzles._constraints import value_of
from gridkit.puzzles._formula import members
from gridkit.puzzles._network import Network
from gridkit.puzzles._unknowns import Solution, Unknown

ANY_DEPTH = 1_000_000
_COST_OF_JUDGING = 10  # In units of work.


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
        # For each candidate that survived: the depth, the bits read, what they were, and those
        # that supposing it removed.
        self._survivors: dict[int, tuple[int, int, int, int]] = {}
        self._settle(self.active)

    def _settle(self, due: Iterable[int]) -> None:
        self.state = self.network.follow(self.state, due, self.active, ANY_DEPTH)[0]

    def add(self, numbers: Iterable[int]) -> None:
        """Bring in constraints that were left out."""
        numbers, network, touched = set(numbers), self.network, 0
        for number in numbers:
            touched |= network.triggers[number]
        self.active |= numbers & network.narrow
        self.wide = sorted({*self.wide, *numbers - network.narrow})
        self._survivors = {b: s for b, s in self._survivors.items() if not s[3] & touched}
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
        return self._refuted_by_narrow(depth) if wide is None else self._refuted_by(wide, depth)

    def _refuted_by_narrow(self, depth: int) -> Iterator[int]:
        network, survivors, state, untried = self.network, self._survivors, -1, 0
        for bit in self._likeliest_first():
            if state != self.state:
                state, untried = self.state, self.doubts
            if (last := survivors.get(bit)) and last[0] >= depth and state & last[1] == last[2]:
                continue
            if not untried >> bit & 1:
                continue
            supposed = network.supposing(state, bit)
            due, near = network.woken_by(state ^ supposed)
            after, before, read = network.follow(supposed, due, self.active, depth)
            if not after:
                yield bit
                continue
            read, gone = read | near, state ^ before
            reach = ANY_DEPTH if after == before else depth
            survivors[bit] = survived = reach, read, state & read, gone
            if after == before and network.width == 2:  # What follows from it leads nowhere either.
                implied = (gone & self._lowest) << 1 | gone >> 1 & self._lowest
                survivors.update(dict.fromkeys(members(implied & untried), survived))

    def _refuted_by(self, wide: int, depth: int) -> Iterator[int]:
        network, state, untried = self.network, -1, 0
        waves = depth - network.constraints[wide]._depth
        for bit in self._likeliest_first():
            if state != self.state:
                state, untried, judge = self.state, self.doubts, network.judge(wide, self.state)
            if untried >> bit & 1:
                after = network.supposing(state, bit)
                if waves:
                    due = network.woken_by(state ^ after)[0]
                    after = network.follow(after, due, self.active, waves)[0]
                network.work += _COST_OF_JUDGING
                if not after or not judge(after):
                    yield bit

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
        self._settle(self.network.woken_by(1 << bit)[0])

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
