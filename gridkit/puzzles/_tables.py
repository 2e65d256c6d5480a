"""Constraints on the values of a few unknowns, or of a line of them: tables, sums and scans."""

import abc
import functools
import itertools
import math
import operator
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from gridkit.puzzles import _diagrams as diagrams
from gridkit.puzzles._constraints import AllDifferent, Constraint, Values
from gridkit.puzzles._diagrams import Diagram
from gridkit.puzzles._formula import Formula, members
from gridkit.puzzles._packed import Fields, Narrower, Remover, unpacking
from gridkit.puzzles._unknowns import Unknown


class _Listed(Constraint):
    """A constraint whose allowed rows of values fit in a decision diagram."""

    @abc.abstractmethod
    def _diagram(self, domains: tuple[int, ...]) -> Diagram: ...

    def encode(self, formula: Formula) -> None:
        domains = tuple([formula._domains[unknown] for unknown in self.unknowns])
        self._diagram(domains).encode(formula, self.unknowns)

    def _remover(self, fields: Fields) -> Remover:
        return self._diagram(fields.domains).remover(fields)


def _any_of(domains: Iterable[int]) -> list[int]:
    return members(functools.reduce(operator.or_, domains, 0))


class Table(_Listed):
    """`test(*values)` is true. It is tried on every row of values, so keep to a few unknowns.

    With `any_order`, the test gets the values sorted, and far fewer rows are tried. Its answers
    are remembered, so they must depend on the values alone.

    Examples:
        >>> Table("r1c1 must be less than r1c2", [(0, 0), (0, 1)], operator.lt).allows([3, 2])
        False
    """

    def __init__(
        self,
        says: str,
        unknowns: Iterable[Unknown],
        test: Callable[..., object],
        *,
        any_order: bool = False,
        at: Any = None,
    ) -> None:
        super().__init__(says, unknowns, at=at)
        self._test, self._any_order = test, any_order

    def allows(self, values: Values) -> bool:
        filled = [value for value in values if value is not None]
        if len(filled) < len(values):
            return True
        return bool(self._test(*(sorted(filled) if self._any_order else filled)))

    def _diagram(self, domains: tuple[int, ...]) -> Diagram:
        return _table(self._test, self._any_order, domains)

    def _key(self) -> Hashable:
        return self.unknowns, Table, self._test, self._any_order


@functools.lru_cache(maxsize=1024)
def _table(test: Callable[..., object], any_order: bool, domains: tuple[int, ...]) -> Diagram:
    size = len(domains)
    if any_order:
        values = _any_of(domains)
        diagrams.check_size(math.comb(max(len(values) + size - 1, 0), size))
        rows = itertools.combinations_with_replacement(values, size)
        return diagrams.from_combinations(domains, tuple([row for row in rows if test(*row)]))
    diagrams.check_size(math.prod(domain.bit_count() for domain in domains))
    ordered = itertools.product(*map(members, domains))
    return diagrams.from_rows(size, tuple([row for row in ordered if test(*row)]))


class Sum(_Listed):
    """The values add up to `total`. With `different`, no two of them are the same."""

    def __init__(
        self,
        says: str,
        unknowns: Iterable[Unknown],
        total: int,
        *,
        different: bool = False,
        at: Any = None,
    ) -> None:
        super().__init__(says, unknowns, at=at)
        self._total, self._different = total, different

    def allows(self, values: Values) -> bool:
        filled = [value for value in values if value is not None]
        if self._different and len(set(filled)) < len(filled):
            return False
        return sum(filled) <= self._total if None in values else sum(filled) == self._total

    def _diagram(self, domains: tuple[int, ...]) -> Diagram:
        return _running_sums(domains, self._total)

    def _key(self) -> Hashable:
        return self.unknowns, Sum, self._total, self._different

    def _remover(self, fields: Fields) -> Remover:
        if not self._different:
            return super()._remover(fields)
        return unpacking(_by_sets(fields.domains, self._total), fields)

    def encode(self, formula: Formula) -> None:
        """For different values: one of the sets with that total is chosen, and each is placed."""
        if not self._different:
            return super().encode(formula)
        domains = tuple([formula._domains[unknown] for unknown in self.unknowns])
        sets, needing = _sets(domains, self._total), _needing(domains, self._total)
        choices = [formula.variable() for _ in sets]
        formula.clause(choices)
        useless: list[int] = []
        for value, literals in enumerate(formula._by_value(self.unknowns)):
            if value not in needing:
                useless += literals
                continue
            ways = [list(literals)]
            if len(needing[value]) < len(sets):  # Either it is unused, or a set with it is chosen.
                ways[0].append(unused := formula.variable())
                ways.append([unused, *map(choices.__getitem__, needing[value])])
            for exactly_one in ways:
                formula._clauses.append(exactly_one)
                formula._limits.append((exactly_one, 1))
        return formula.at_most(useless, 0)

    def _culprits(self, values: Values) -> Iterable[Unknown]:
        repeated = AllDifferent("", self.unknowns)._culprits(values) if self._different else ()
        return repeated or super()._culprits(values)


@functools.lru_cache(maxsize=1024)
def _sets(domains: tuple[int, ...], total: int) -> tuple[tuple[int, ...], ...]:
    values = _any_of(domains)
    diagrams.check_size(math.comb(len(values), len(domains)))
    return tuple(row for row in itertools.combinations(values, len(domains)) if sum(row) == total)


@functools.lru_cache(maxsize=1024)
def _needing(domains: tuple[int, ...], total: int) -> dict[int, list[int]]:
    """The numbers of the `_sets` that have each value."""
    needing: dict[int, list[int]] = {}
    for number, values in enumerate(_sets(domains, total)):
        for value in values:
            needing.setdefault(value, []).append(number)
    return needing


@functools.lru_cache(maxsize=1024)
def _by_sets(domains: tuple[int, ...], total: int) -> Narrower:
    sets = tuple(sum(1 << value for value in each) for each in _sets(domains, total))
    return functools.partial(_within_sets, sets)


def _within_sets(sets: tuple[int, ...], masks: tuple[int, ...]) -> list[int] | None:
    """Keep the digits of the sets that still fit, as a person does with a table of combinations.

    Which digit of a set can go where is left to deeper deductions.
    """
    settled = [mask for mask in masks if not mask & (mask - 1)]
    placed, anywhere = (functools.reduce(operator.or_, each, 0) for each in (settled, masks))
    usable = 0
    for digits in sets:
        fits = not placed & ~digits and not digits & ~anywhere
        if fits and all(mask & digits for mask in masks):
            usable |= digits
    left = [mask & usable & ~placed if mask & (mask - 1) else mask & usable for mask in masks]
    return left if all(left) and placed.bit_count() == len(settled) else None


@functools.lru_cache(maxsize=1024)
def _running_sums(domains: tuple[int, ...], total: int) -> Diagram:
    def add(so_far: int, index: int, value: int) -> int | None:
        return so_far + value if so_far + value <= total else None

    return diagrams.from_steps(domains, 0, add, lambda so_far: so_far == total)


class Scan(_Listed):
    """A finite automaton reads the values in order, and accepts them.

    It suits any rule about a line that can be checked with a short memory, such as what is seen
    along it.

    Args:
        start: The first state. A state is any hashable value but `None`.
        step: From a state and the next value to the next state, or to `None` if the rule is broken.
        accepts: Whether the last state will do. By default, any will.

    Examples:
        >>> def look(seen, height):  # How many towers are seen, and the tallest of them.
        ...     return (seen[0] + 1, height) if height > seen[1] else seen
        >>> row = [(0, col) for col in range(3)]
        >>> two = Scan("2 towers must be seen", row, (0, 0), look, lambda seen: seen[0] == 2)
        >>> two.allows([2, 1, 3]), two.allows([1, 2, 3])
        (True, False)
    """

    def __init__(
        self,
        says: str,
        unknowns: Iterable[Unknown],
        start: Hashable,
        step: Callable[[Any, int], Hashable | None],
        accepts: Callable[[Any], object] | None = None,
        *,
        at: Any = None,
    ) -> None:
        super().__init__(says, unknowns, at=at)
        self._start, self._step, self._accepts = start, step, accepts or (lambda state: True)
        self._diagrams: dict[tuple[int, ...], Diagram] = {}

    def allows(self, values: Values) -> bool:
        state = self._start
        for value in values:
            if value is None:
                return True
            if (state := self._step(state, value)) is None:
                return False
        return bool(self._accepts(state))

    def _diagram(self, domains: tuple[int, ...]) -> Diagram:
        def step(state: Any, index: int, value: int) -> Hashable | None:
            return self._step(state, value)

        if domains not in self._diagrams:
            self._diagrams[domains] = diagrams.from_steps(domains, self._start, step, self._accepts)
        return self._diagrams[domains]
