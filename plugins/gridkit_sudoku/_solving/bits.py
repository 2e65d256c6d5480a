"""Every candidate of a grid in one integer, so that a few shifts examine all cells at once.

A *candidate* is a digit that a cell may still take. Each cell has a *lane* of size + 1 bits, one
for each digit and a *guard* on top, which is 0 and catches the carries and borrows of its lane:

           cell 1        cell 0
    ...  | g 4 3 2 1 | g 4 3 2 1 |        bit = cell * width + digit - 1

A solved cell's lane is empty. A *single* is a candidate that must be true: *naked* if it is alone
in its cell, *hidden* if it is its digit's only place in a unit. A *segment* is where a line (a row
or a column) crosses a box.
"""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from gridkit_sudoku._geometry import Box, Geometry, geometry


class DeadEndError(Exception):
    """The candidates have no solution."""


def each_bit(mask: int) -> Iterator[int]:
    """The numbers of the set bits, from the highest."""
    while mask:
        bit = mask.bit_length() - 1
        mask ^= 1 << bit
        yield bit


class Direction(NamedTuple):
    """Across or down: cells fold into segments, and segments into lines or into boxes."""

    segment: "Fold"
    line: "Fold"
    box: "Fold"


class Fold(NamedTuple):
    """Equally spaced lanes, to be gathered into the first of them, their *head*."""

    shifts: tuple[int, ...]
    heads: int  # The digit bits of every head in the grid.
    spread: int  # Multiplying by this copies a head to the lanes that it gathered.


def _gather(lanes: int, shifts: tuple[int, ...], heads: int) -> int:
    """At each head, the digits that are in any of its lanes."""
    once = lanes
    for shift in shifts:
        once |= lanes >> shift
    return once & heads


def _count(lanes: int, shifts: tuple[int, ...]) -> tuple[int, int]:
    """At each head, the digits in any of its lanes, and in at least two; elsewhere, junk."""
    once, twice = lanes, 0
    for shift in shifts:
        other = lanes >> shift
        twice |= once & other
        once |= other
    return once, twice


class _Rivals(dict[int, int]):
    """For each candidate, those that cannot be true with it. Filled as needed: 25x25 has 30 MB."""

    def __init__(self, bits: "Bits") -> None:
        self._bits = bits

    def __missing__(self, bit: int) -> int:
        cell, digit = divmod(bit, self._bits.width)
        rivals = self[bit] = self._bits.peers[cell] << digit | self._bits.lane(cell) ^ 1 << bit
        return rivals


class _CommonPeers(dict[int, int]):
    """For some cells, those that see them all, both as `Bits.of_cells` gives them."""

    def __init__(self, bits: "Bits") -> None:
        self._bits = bits

    def __missing__(self, cells: int) -> int:
        if len(self) > 20_000:
            self.clear()
        seen = self._bits.ones
        for bit in each_bit(cells):
            seen &= self._bits.peers[bit // self._bits.width]
        self[cells] = seen
        return seen


class Bits:
    """The masks for one shape of grid, and the deductions that work on the whole grid at once."""

    variant: str | None = None  # As in `Puzzle`.
    is_jigsaw = False
    cages: Sequence[Any] = ()  # Each is a `variant_bits.Total`.
    derived: Sequence[Any] = ()  # The sums that the rule of 45 gives.

    def __init__(self, shape: Geometry) -> None:
        self.geometry = shape
        self.size = size = shape.size
        self.width = size + 1
        self.area = size * size
        self.digits = (1 << size) - 1
        self.ones = self.of_cells(range(self.area))
        self.all = self.ones * self.digits
        self.guards = self.ones << size
        self.peers = [self.of_cells(peers) for peers in shape.peers]
        self.units = [self.of_cells(unit) for unit in shape.units]
        self.rivals, self.common_peers = _Rivals(self), _CommonPeers(self)
        high, wide = shape.box
        self._directions = across, down = (
            self._direction(1, size, wide, high),
            self._direction(size, 1, high, wide),
        )
        # Rows and boxes, then columns. A Latin square's boxes are its rows or columns once more.
        self._unit_folds = [
            (segment.shifts, [(u.shifts, u.heads, u.spread * segment.spread) for u in units])
            for segment, *units in (across, down[:2])
        ]

    def _direction(self, along: int, aside: int, length: int, depth: int) -> Direction:
        """Steps `along` a line and `aside` to the next; a box is `length` along, `depth` aside."""

        def fold(step: int, count: int, gap_along: int, gap_aside: int) -> Fold:
            heads = self.of_cells(
                i * along + j * aside
                for i in range(0, self.size, gap_along)
                for j in range(0, self.size, gap_aside)
            )
            lanes = range(0, step * count, step)
            shifts = tuple(lane * self.width for lane in lanes[1:])
            return Fold(shifts, heads * self.digits, self.of_cells(lanes))

        return Direction(
            segment=fold(along, length, length, 1),
            line=fold(along * length, depth, self.size, 1),
            box=fold(aside, depth, length, depth),
        )

    def of_cells(self, cells: Iterable[int]) -> int:
        """The digit 1 in each of the cells. Shift it for another digit."""
        return sum(1 << cell * self.width for cell in cells)

    def lane(self, cell: int) -> int:
        return self.digits << cell * self.width

    def lanes(self, mask: int) -> int:
        """All the digits of every cell in which `mask` has one."""
        guards = (mask + self.all) & self.guards
        return guards - (guards >> self.size)

    def without_lowest(self, mask: int) -> int:
        """Take the lowest digit out of every cell."""
        return mask & (mask | self.guards) - self.ones

    def with_two(self, candidates: int) -> int:
        """The candidates of the cells that have just two, if none has just one."""
        three = self.without_lowest(self.without_lowest(candidates))
        return candidates ^ candidates & self.lanes(three)

    def encode(self, cells: Sequence[int]) -> int:
        width = self.width
        return sum(1 << cell * width + digit - 1 for cell, digit in enumerate(cells) if digit)

    def decode(self, placed: int) -> tuple[int, ...]:
        lanes = range(0, self.area * self.width, self.width)
        return tuple([(placed >> lane & self.digits).bit_length() for lane in lanes])

    def place(self, candidates: int, new: int) -> int:
        """The candidates that are left once `new` are true."""
        rivals, gone, rest = self.rivals, 0, new
        while rest:
            bit = rest.bit_length() - 1
            rest ^= 1 << bit
            gone |= rivals[bit]
        if gone & new:
            raise DeadEndError
        return candidates ^ candidates & (gone | new)

    def naked_singles(self, candidates: int, blanks: int) -> int:
        lowered = (candidates | self.guards) - self.ones
        if (lowered & self.guards).bit_count() != blanks:  # An empty lane borrows its guard.
            raise DeadEndError
        several = ((candidates & lowered) + self.all) & self.guards
        return candidates ^ candidates & several - (several >> self.size)

    def hidden_singles(self, candidates: int, blanks: int) -> tuple[int, int]:
        """Those in boxes, and those in lines."""
        found = []
        for segment, units in self._unit_folds:
            in_segment, twice_in_segment = _count(candidates, segment)
            for shifts, heads, spread in units:
                once, twice = in_segment, twice_in_segment
                for shift in shifts:
                    other = in_segment >> shift
                    twice |= once & other | twice_in_segment >> shift
                    once |= other
                once &= heads
                if once.bit_count() != blanks:  # A unit lacks as many digits as it has blanks.
                    raise DeadEndError
                found.append((once ^ once & twice) * spread)
        rows, boxes, cols = found
        return boxes & candidates, (rows | cols) & candidates

    def locked_out(self, candidates: int) -> int:
        """The candidates that pointing and claiming remove.

        If a box has a digit in one segment only, the rest of that line cannot have it; and the
        same with box and line exchanged.
        """
        gone = 0
        for segment, line, box in self._directions if 1 not in self.geometry.box else ():
            line_shifts, line_heads, line_spread = line
            box_shifts, box_heads, box_spread = box
            present = _gather(candidates, segment.shifts, segment.heads)
            once, twice = _count(present, line_shifts)
            claiming = present & ((once ^ twice) & line_heads) * line_spread
            once, twice = _count(present, box_shifts)
            pointing = present & ((once ^ twice) & box_heads) * box_spread
            if claiming != pointing:
                out = _gather(pointing, line_shifts, line_heads) * line_spread ^ pointing
                out |= _gather(claiming, box_shifts, box_heads) * box_spread ^ claiming
                gone |= out * segment.spread
        return gone & candidates

    def settle(
        self, candidates: int, placed: int, *, locked: bool = True, goal: int = 0
    ) -> tuple[int, int]:
        """Place singles, and remove `locked` candidates, until none is left or `goal` is placed."""
        blanks = self.area - placed.bit_count()
        while blanks:
            new = self.naked_singles(candidates, blanks)
            if not new:
                boxes, lines = self.hidden_singles(candidates, blanks)
                new = boxes | lines
            if new:
                candidates = self.place(candidates, new)
                placed |= new
                blanks -= new.bit_count()
                if goal and placed & goal == goal:
                    break
            elif locked and (gone := self.locked_out(candidates)):
                candidates ^= gone
            else:
                break
        return candidates, placed


@functools.lru_cache(maxsize=8)
def bits_for(box: Box) -> Bits:
    """The masks for a classic grid."""
    return Bits(geometry(box))
