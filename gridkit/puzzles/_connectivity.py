"""Constraints on how cells or lines join up.

Clauses for "all of these are connected" would be many and slow, so the solver learns them as it
needs them: each answer that falls into pieces gets a cut, a clause that rules out those pieces.
"""

import functools
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from gridkit._values.board import Board, Pair
from gridkit._values.random import Random
from gridkit.puzzles._constraints import Constraint, Count, Rejudge, Values
from gridkit.puzzles._formula import TRUE, Formula
from gridkit.puzzles._packed import Fields
from gridkit.puzzles._unknowns import Border, Edge, Solution, Unknown

_RING = (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)


class _OnCells(Constraint):
    """A constraint on groups of cells that have one value and are joined side to side."""

    _value: int

    @functools.cached_property
    def _neighbors(self) -> list[list[int]]:
        return _neighbors(self.unknowns)

    def _group(self, start: int, values: Values, blanks: bool) -> list[int]:
        """The cells that are joined to `start`, or with `blanks` those that still could be."""
        value, neighbors = self._value, self._neighbors
        unseen = [each == value or (blanks and each is None) for each in values]
        unseen[start], group = False, [start]
        for cell in group:
            for near in neighbors[cell]:
                if unseen[near]:
                    unseen[near] = False
                    group.append(near)
        return group

    def _rim(self, group: Collection[int]) -> set[int]:
        return {near for cell in group for near in self._neighbors[cell]}.difference(group)


@functools.lru_cache(maxsize=16)
def _neighbors(cells: tuple[Pair, ...]) -> list[list[int]]:
    index = {cell: number for number, cell in enumerate(cells)}
    around = ([(row + r, col + c) for r, c in Board.ORTHOGONAL] for row, col in cells)
    return [[index[near] for near in four if near in index] for four in around]


@functools.lru_cache(maxsize=16)
def _bits(cells: tuple[Pair, ...]) -> tuple[list[int], int]:
    """A bit for each cell, with a gap after each row; and the bits from one row to the next."""
    top, left = (min((cell[axis] for cell in cells), default=0) for axis in (0, 1))
    stride = max((col for _, col in cells), default=0) - left + 2
    return [1 << (row - top) * stride + col - left for row, col in cells], stride


class Connected(_OnCells):
    """The cells that have `value` form one group, joined side to side, or there are none.

    With `roots`, they form any number of groups, and each group has exactly one of those cells.
    `depth` is how many steps of a deduction it counts for, as a cut can be hard to see.
    """

    def __init__(
        self,
        says: str,
        unknowns: Iterable[Pair],
        *,
        value: int = 1,
        roots: Iterable[Pair] | None = None,
        depth: int = 1,
        at: Any = None,
    ) -> None:
        super().__init__(says, unknowns, at=at)
        self._value, self._depth = value, depth
        self._roots = None if roots is None else set(map(self.unknowns.index, roots))

    def _groups(self, values: Values, blanks: bool) -> Iterator[list[int]]:
        seen: set[int] = set()
        for cell, value in enumerate(values):
            if value == self._value and cell not in seen:
                seen.update(group := self._group(cell, values, blanks))
                yield group

    def _faults(self, values: Values) -> list[list[int]]:
        """The groups that are cut off, or that have several roots."""
        groups, roots = list(self._groups(values, blanks=True)), self._roots
        if roots is None:
            return sorted(groups, key=len)[:-1]
        crowded = [g for g in self._groups(values, blanks=False) if len(roots.intersection(g)) > 1]
        return crowded + [group for group in groups if roots.isdisjoint(group)]

    def allows(self, values: Values) -> bool:
        return self._rejudge(values)({})

    def _rejudge(self, values: Values) -> Rejudge:
        """Flood the grid, with a bit for each cell."""
        (bits, stride), value = _bits(self.unknowns), self._value
        sure = sum([bit for bit, each in zip(bits, values, strict=True) if each == value])
        blank = sum([bit for bit, each in zip(bits, values, strict=True) if each is None])
        roots = [bits[root] for root in self._roots or ()]

        def flooded(wet: int, room: int, goal: int) -> int:
            while goal & ~wet:
                wider = (wet | wet << 1 | wet >> 1 | wet << stride | wet >> stride) & room
                if wider == wet:
                    break
                wet = wider
            return wet

        def allows(added: Mapping[int, int]) -> bool:
            cells, room = sure, sure | blank
            for index, each in added.items():
                if each == value:
                    cells |= bits[index]
                else:
                    room &= ~bits[index]
            if self._roots is None:
                return not cells & ~flooded(cells & -cells, room, cells)
            every = sum(roots)
            if cells & ~flooded(every & room, room, cells):
                return False
            return not any(flooded(root & cells, cells, cells) & every & ~root for root in roots)

        return allows

    def _cuts(self, formula: Formula, values: Sequence[int]) -> None:
        has = [formula.literal(unknown, self._value) for unknown in self.unknowns]
        for group in self._faults(values):
            if self._roots and self._roots.intersection(group):
                formula.clause(-has[cell] for cell in self._path(group, self._roots))
                continue
            ways_out = [has[cell] for cell in sorted(self._rim(group))]
            if self._roots is None:
                inside = set(group)
                other = next(
                    c for c, v in enumerate(values) if v == self._value and c not in inside
                )
                ways_out.append(-has[other])
            for cell in group:
                formula.clause([-has[cell], *ways_out])

    def _path(self, group: list[int], roots: set[int]) -> list[int]:
        """A shortest way through a group from one of its roots to another."""
        start = next(cell for cell in group if cell in roots)
        paths, unseen = [[start]], set(group) - {start}
        while len(path := paths.pop(0)) == 1 or path[-1] not in roots:
            paths += [[*path, near] for near in self._neighbors[path[-1]] if near in unseen]
            unseen.difference_update(self._neighbors[path[-1]])
        return path

    def _remover(self, fields: Fields) -> None:
        return None

    def _as_seen(self, values: Values) -> Values:
        """Players seldom mark unshaded cells, so a cut shows as soon as it parts blank ones."""
        is_background = self._value == 0 and self._roots is None
        return [value or 0 for value in values] if is_background else values

    def _culprits(self, values: Values) -> Iterable[Unknown]:
        return [self.unknowns[cell] for group in self._faults(values) for cell in group]


class Area(_OnCells):
    """The cells that have `value` and are joined to `start`, side to side, number `size`."""

    def __init__(
        self,
        says: str,
        unknowns: Iterable[Pair],
        start: Pair,
        size: int,
        *,
        value: int = 1,
        at: Any = None,
    ) -> None:
        def distance(cell: Pair) -> int:
            return abs(cell[0] - start[0]) + abs(cell[1] - start[1])

        near = [cell for cell in unknowns if 0 < distance(cell) <= size]
        super().__init__(says, [start, *near], at=at)
        self._value, self._size = value, size

    def allows(self, values: Values) -> bool:
        if values[0] not in (None, self._value):
            return False
        sure, possible = self._group(0, values, blanks=False), self._group(0, values, blanks=True)
        return len(sure) <= self._size <= len(possible)

    def encode(self, formula: Formula) -> None:
        """`within[cell]` says that it is joined to the start in at most so many steps."""
        has = [formula.literal(unknown, self._value) for unknown in self.unknowns]
        formula.clause([has[0]])
        within = {0: TRUE}
        for _ in range(self._size - 1):
            nearer = within
            within = {c: formula.variable() for c in sorted({*nearer, *self._rim(nearer)})}
            for cell, joined in within.items():
                formula.clause([-joined, has[cell]])
                ways = [nearer[c] for c in (cell, *self._neighbors[cell]) if c in nearer]
                formula.clause([-joined, *ways])
        formula.clause([within[0]])
        for cell, joined in within.items():
            for near in self._neighbors[cell]:
                formula.clause([-joined, -has[near], within.get(near, -TRUE)])
        formula.at_most(within.values(), self._size)
        formula.at_most([-joined for joined in within.values()], len(within) - self._size)

    def _culprits(self, values: Values) -> Iterable[Unknown]:
        return [self.unknowns[cell] for cell in self._group(0, values, blanks=False)]


class OneLoop(Constraint):
    """The lines form a single loop, which never branches, crosses itself or ends."""

    def __init__(self, says: str, unknowns: Iterable[Edge], *, at: Any = None) -> None:
        self._edges = tuple(dict.fromkeys(unknowns))
        super().__init__(says, self._edges, at=at)
        self._ends, self._meeting = _graph(self._edges)

    def _parts(self) -> Iterable[Constraint]:
        return *_junctions(self._edges), self

    def _pieces(self, values: Values) -> Iterator[tuple[list[int], bool]]:
        """Each set of lines that join up, and whether it is a closed loop."""
        unseen, ends, meeting = [value == 1 for value in values], self._ends, self._meeting
        for first in [edge for edge, is_line in enumerate(unseen) if is_line]:
            if unseen[first]:
                unseen[first], piece, points = False, [first], list(ends[first])
                for point in points:
                    for edge in meeting[point]:
                        if unseen[edge]:
                            unseen[edge] = False
                            piece.append(edge)
                            one, other = ends[edge]
                            points.append(other if one == point else one)
                yield piece, len(set(points)) < len(points)

    def allows(self, values: Values) -> bool:
        for piece, is_closed in self._pieces(values):
            if is_closed:
                points = {point for edge in piece for point in self._ends[edge]}
                degrees = {[values[e] for e in self._meeting[p]].count(1) for p in points}
                return len(piece) == values.count(1) and degrees == {2}
        return None in values

    def _rejudge(self, values: Values) -> Rejudge:
        """Only a line that joins the two ends of a path can break the rule."""
        ends, usual, blanks = self._ends, super()._rejudge(values), values.count(None)
        far: dict[int, int] = {}  # From each end of a path to its other end.

        def join(edges: Iterable[int], far: dict[int, int]) -> bool:
            for edge in edges:
                one, other = ends[edge]
                start, end = far.get(one, one), far.get(other, other)
                if start == other:
                    return False
                far[start], far[end] = end, start
            return True

        if not join([edge for edge, value in enumerate(values) if value], far):
            return usual

        def allows(added: Mapping[int, int]) -> bool:
            lines = [edge for edge, value in added.items() if value]
            return (len(added) < blanks and join(lines, far.copy())) or usual(added)

        return allows

    def _cuts(self, formula: Formula, values: Sequence[int]) -> None:
        lines = [formula.literal(edge, 1) for edge in self.unknowns]
        pieces = sorted((piece for piece, _ in self._pieces(values)), key=len)
        if not pieces:
            formula.clause(lines)
        for piece, other in zip(pieces, pieces[-1:] + pieces[:-1], strict=True):
            # Lines that meet these points and lie elsewhere too must cross from here to there.
            points = {point for edge in piece for point in self._ends[edge]}
            touching = sorted({edge for point in points for edge in self._meeting[point]})
            ways_out = [lines[e] for e in touching if not points.issuperset(self._ends[e])]
            formula.clause([-lines[piece[0]], -lines[other[0]], *ways_out])

    def _remover(self, fields: Fields) -> None:
        return None

    def _culprits(self, values: Values) -> Iterable[Unknown]:
        loops = [piece for piece, is_closed in self._pieces(values) if is_closed]
        return [self.unknowns[edge] for edge in min(loops, key=len, default=[])]

    def _proposal(self, random: Random) -> Solution:
        """The outline of a winding patch of the squares that the edges enclose."""
        edges = {edge.ends: edge for edge in self._edges}
        squares = {point: _outline(point) for point, _ in edges}
        squares = {at: sides for at, sides in squares.items() if all(s in edges for s in sides)}
        values = dict.fromkeys(self.unknowns, 0)
        for square in _winding_patch(list(squares), random):
            for side in squares[square]:
                values[edges[side]] ^= 1
        return values


@functools.lru_cache(maxsize=16)
def _graph(edges: tuple[Edge, ...]) -> tuple[list[tuple[int, int]], list[list[int]]]:
    """The numbers of each edge's two ends, and the edges that meet at each of those points."""
    numbers: dict[Pair, int] = {}
    pairs = [edge.ends for edge in edges]
    ends = [
        (numbers.setdefault(a, len(numbers)), numbers.setdefault(b, len(numbers))) for a, b in pairs
    ]
    meeting: list[list[int]] = [[] for _ in numbers]
    for edge, (one, other) in enumerate(ends):
        meeting[one].append(edge)
        meeting[other].append(edge)
    return ends, meeting


@functools.lru_cache(maxsize=16)
def _junctions(edges: tuple[Edge, ...]) -> list[Count]:
    says = "the loop must not branch or end"
    return [Count(says, [edges[edge] for edge in met], (0, 2)) for met in _graph(edges)[1]]


def _outline(corner: Pair) -> list[tuple[Pair, Pair]]:
    return [border.ends for border in Border.around(corner)]


def _winding_patch(squares: list[Pair], random: Random) -> set[Pair]:
    """Squares with one simple outline. It grows at its tips first, which makes the outline long."""
    if not squares:
        return set()
    free, patch, goal = set(squares), set[Pair](), len(squares) * (55 + random.below(10)) // 100
    tips, others = [random.choice(squares)], list[Pair]()
    while len(patch) <= goal and (queue := tips or others):
        row, col = square = queue.pop(random.below(len(queue)))
        ring = [(row + down, col + right) in patch for down, right in _RING]
        if square not in free or sum(ring[i] != ring[i - 1] for i in range(8)) > 2:
            continue  # It would close a hole, or touch the patch at a corner.
        if queue is tips and sum(ring[::2]) > 1:
            others.append(square)
            continue
        patch.add(square)
        free.remove(square)
        tips += [near for down, right in _RING[::2] if (near := (row + down, col + right)) in free]
    return patch
