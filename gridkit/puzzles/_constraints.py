"""What a constraint is, and those that count.

A constraint judges a partly filled grid, encodes itself for the solver, and says what it demands.
For hints it also narrows candidates. An unknown's candidates are a mask, with bit `v` set while
the value `v` is possible.
"""

import abc
import functools
import operator
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from gridkit._values.random import Random
from gridkit.puzzles import _packed as packed
from gridkit.puzzles._formula import TRUE, Formula, members
from gridkit.puzzles._packed import Fields, Remover
from gridkit.puzzles._unknowns import Solution, Unknown, is_cell

Values: TypeAlias = Sequence[int | None]
Rejudge: TypeAlias = Callable[[Mapping[int, int]], bool]
"""Whether a constraint still allows some values, with those at a few indexes filled in."""

_MOST_TO_NARROW = 16  # Unknowns. Narrowing by the judge alone takes time in their square.


def value_of(mask: int) -> int | None:
    """The only candidate; `None` if there are several."""
    return None if mask & (mask - 1) else mask.bit_length() - 1


class Constraint(abc.ABC):
    """One demand of a puzzle. To add a kind of your own, subclass it and write `allows`.

    Args:
        says: The demand, as a sentence with no capital or full stop: "row 3 needs 2 stars".
        unknowns: The cells or edges that it is about. Any that the puzzle does not ask the player
            for, such as a wall or a place off the board, has the value 0.
        at: The clue that it comes from: a cell, a `(side, index)` of a label, or a path.
    """

    def __init__(self, says: str, unknowns: Iterable[Unknown], *, at: Any = None) -> None:
        self.says, self.unknowns, self.at = says, tuple(unknowns), at

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.says}>"

    @abc.abstractmethod
    def allows(self, values: Values) -> bool:
        """The judge. `values` go with `unknowns`, and have `None` for a blank.

        With no blank, it must be exact. With blanks, it may say no only if no way to fill them
        would do. The sooner that it says no, the better are the hints, and the faster the solver.
        """

    def encode(self, formula: Formula) -> None:  # noqa: B027
        """Write clauses that hold just when the judge agrees.

        Without this method, the solver asks the judge about each solution that it finds.
        """

    # The vocabulary overrides the rest, for speed and for better hints.

    _depth = 1  # The steps of a deduction that it counts for, if it has no narrower.

    @property
    def _is_lazy(self) -> bool:
        """Whether the solver's answers must be put to the judge."""
        return type(self).encode is Constraint.encode

    def _cuts(self, formula: Formula, values: Sequence[int]) -> None:
        """Write clauses that rule out `values`, which the judge refuses."""
        kept: list[int | None] = list(values)
        for index, value in enumerate(values):
            kept[index] = None
            if self.allows(kept):
                kept[index] = value
        pairs = zip(self.unknowns, kept, strict=True)
        formula.clause(-formula.literal(u, value) for u, value in pairs if value is not None)

    def _key(self) -> Hashable:
        """Constraints with equal keys demand the same, so they can share what they work out."""
        return self

    def _remover(self, fields: Fields) -> Remover | None:
        """`None` for a constraint so wide that deductions only ask its judge."""
        is_narrow = len(self.unknowns) <= _MOST_TO_NARROW
        return packed.unpacking(self._narrow, fields) if is_narrow else None

    def _heeds(self) -> int:
        """The values, as a mask, whose loss by one of its unknowns can make it remove more."""
        return -1

    def _narrow(self, masks: tuple[int, ...]) -> Sequence[int] | None:
        values, left = [value_of(mask) for mask in masks], list(masks)
        if not self.allows(values):
            return None
        for index, mask in enumerate(masks):
            if values[index] is None:
                for value in members(mask):
                    if not self.allows([*values[:index], value, *values[index + 1 :]]):
                        left[index] ^= 1 << value
        return left if all(left) else None

    def _rejudge(self, values: Values) -> Rejudge:
        """The judge for many small additions to `values`, which it allows."""
        return lambda added: self.allows([added.get(i, v) for i, v in enumerate(values)])

    def _as_seen(self, values: Values) -> Values:
        """What play judges, in deciding whether to show it as broken."""
        return values

    def _culprits(self, values: Values) -> Iterable[Unknown]:
        """The entries to flag when the judge refuses them."""
        pairs = list(zip(self.unknowns, values, strict=True))
        return [u for u, value in pairs if value] or [u for u, value in pairs if value == 0]

    def _parts(self) -> "Iterable[Constraint]":
        """The constraints that it amounts to, which hints name one by one."""
        return (self,)

    def _proposal(self, random: Random) -> Solution:
        """Random values that meet it, where a toss for each unknown would hardly ever do so."""
        return {}


class Count(Constraint):
    """The number of `unknowns` that have `value` is `count`, or is one of several counts.

    Give either `count`, or one or both of `at_least` and `at_most`.

    Examples:
        >>> pair = Count("shaded cells must not touch", [(0, 0), (0, 1)], at_most=1)
        >>> pair.allows([1, None]), pair.allows([1, 1])
        (True, False)
    """

    def __init__(
        self,
        says: str,
        unknowns: Iterable[Unknown],
        count: int | Collection[int] | None = None,
        *,
        at_least: int = 0,
        at_most: int | None = None,
        value: int = 1,
        at: Any = None,
    ) -> None:
        self.says, self.unknowns, self.at, self._value = says, tuple(unknowns), at, value
        size = len(self.unknowns)
        if count is None:
            if at_most is None and not at_least:
                raise TypeError("Count needs a count, at_least or at_most")
            counts = (2 << size) - 1 >> at_least << at_least
            counts &= -1 if at_most is None else (1 << max(at_most + 1, 0)) - 1
        elif isinstance(count, int):
            counts = 1 << count if 0 <= count <= size else 0
        else:
            counts = sum(1 << each for each in set(count) if 0 <= each <= size)
        self._counts = counts  # As a mask.

    def _within(self, least: int, most: int) -> int:
        """The allowed counts from `least` to `most`, as a mask whose bit 0 stands for `least`."""
        return (self._counts & (2 << most) - 1) >> least

    def allows(self, values: Values) -> bool:
        least = values.count(self._value)
        return bool(self._within(least, least + values.count(None)))

    def encode(self, formula: Formula) -> None:
        counts, literals = self._counts, formula._having(self.unknowns, self._value)
        if not counts:
            return formula.clause([])
        size, least, most = len(literals), (counts & -counts).bit_length() - 1, counts.bit_length()
        if most <= size:
            formula.at_most(literals, most - 1)
        if least == 1:
            formula.clause(literals)
        elif least:
            formula.at_most([-each for each in literals], size - least)
        for gap in members((1 << most) - (1 << least) & ~counts):
            if gap == 1:  # Any that is true needs another.
                for index, each in enumerate(literals):
                    formula.clause([-each, *literals[:index], *literals[index + 1 :]])
            else:
                fewer = formula.variable()
                at_most_if(formula, fewer, literals, gap - 1)
                at_most_if(formula, -fewer, [-each for each in literals], size - gap - 1)
        return None

    def _key(self) -> Hashable:
        return self.unknowns, self._counts, self._value

    def _remover(self, fields: Fields) -> Remover:
        if fields.width == 2 and self._value in (0, 1):
            return packed.counting(self._counts, self._value, fields)
        return packed.unpacking(self._narrow, fields)

    def _heeds(self) -> int:
        counts, bit = self._counts, 1 << self._value
        if counts + (counts & -counts) == 2 << len(self.unknowns):  # It has only a lower limit.
            return bit
        return -1 if counts & counts + 1 else ~bit

    def _narrow(self, masks: tuple[int, ...]) -> Sequence[int] | None:
        bit = 1 << self._value
        least, most = masks.count(bit), len([mask for mask in masks if mask & bit])
        more = self._within(least, most)
        if more == 1:
            return [mask if mask == bit else mask & ~bit for mask in masks]
        if more == 1 << most - least:
            return [mask & bit or mask for mask in masks]
        return masks if more else None

    def _culprits(self, values: Values) -> Iterable[Unknown]:
        counted = [u for u, v in zip(self.unknowns, values, strict=True) if v == self._value]
        if values.count(self._value) >= self._counts.bit_length():
            return counted
        return () if is_cell(self.at) else super()._culprits(values)


def at_most_if(formula: Formula, condition: int, literals: list[int], count: int) -> None:
    """The condition turns on enough spare variables to use up all but `count` of a limit."""
    spares = [formula.variable() for _ in range(len(literals) - count)]
    for spare in spares:
        formula.clause([-condition, spare])
    formula.at_most(literals + spares, len(literals))


class Given(Count):
    """A cell's value is printed in the puzzle, and the player cannot change it."""

    def __init__(self, cell: tuple[int, int], value: int) -> None:
        says = f"r{cell[0] + 1}c{cell[1] + 1} is given"
        super().__init__(says, [cell], 1, value=value, at=cell)


class AllDifferent(Constraint):
    """No two of `unknowns` have the same value."""

    def allows(self, values: Values) -> bool:
        filled = [value for value in values if value is not None]
        return len(set(filled)) == len(filled)

    def encode(self, formula: Formula) -> None:
        columns = [each for each in formula._by_value(self.unknowns) if set(each) != {-TRUE}]
        if len(columns) < len(self.unknowns):  # A SAT solver takes exponential time to see this.
            formula.clause([-TRUE])
        for literals in columns:
            formula.at_most(literals, 1)
            if len(columns) <= len(literals):
                formula.clause(literals)

    def _key(self) -> Hashable:
        return self.unknowns, AllDifferent

    def _remover(self, fields: Fields) -> Remover:
        values = functools.reduce(operator.or_, fields.domains, 0)
        if fields.width > 2 and values.bit_count() == len(self.unknowns):
            return packed.singles(values, fields)
        return packed.unpacking(self._singles, fields)

    @staticmethod
    def _singles(masks: tuple[int, ...]) -> Sequence[int] | None:
        """Naked and hidden singles. Larger subsets are left to deeper deductions."""
        placed = once = twice = 0
        for mask in masks:
            if not mask & (mask - 1):
                if placed & mask:
                    return None
                placed |= mask
            twice |= once & mask
            once |= mask
        if (spare := once.bit_count() - len(masks)) < 0:
            return None
        hidden = 0 if spare else once & ~twice
        if not placed & twice and not hidden & ~placed:
            return masks
        left = []
        for mask in masks:
            if only_here := mask & hidden:
                mask = 0 if only_here & (only_here - 1) else only_here
            elif mask & (mask - 1):
                mask &= ~placed
            left.append(mask)
        return left if all(left) else None

    def _culprits(self, values: Values) -> Iterable[Unknown]:
        times = Counter(values)
        return [
            u for u, v in zip(self.unknowns, values, strict=True) if v is not None and times[v] > 1
        ]
