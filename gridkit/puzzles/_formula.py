"""A formula for the SAT solver, which constraints write themselves into."""

import functools
import itertools
from collections.abc import Iterable, Mapping, Sequence

from gridkit.puzzles._unknowns import Unknown

TRUE = 1
"""A variable that is always true."""


def members(mask: int) -> list[int]:
    """The numbers of the bits that are set, lowest first."""
    found = []
    while mask:
        found.append(top := mask.bit_length() - 1)
        mask ^= 1 << top
    return found[::-1]


@functools.lru_cache(maxsize=1024)
def _places(domain: int) -> tuple[int, list[int | None]]:
    """How many values a domain has, and for each number from 0 its place among them."""
    places = {value: place for place, value in enumerate(members(domain))}
    return len(places), [places.get(value) for value in range(max(2, domain.bit_length()))]


class Formula:
    """What `Constraint.encode` writes to. A literal is an integer, and `-literal` its negation."""

    def __init__(self, domains: Mapping[Unknown, int]) -> None:
        self._domains, self._variables = domains, TRUE
        self._clauses: list[Sequence[int]] = [[TRUE]]
        self._limits: list[tuple[list[int], int]] = []
        self._literals: dict[Unknown, Sequence[int]] = {}  # For each unknown, by value.
        for unknown, domain in domains.items():
            first = self._variables + 1
            if domain == 0b11:
                self._variables, self._literals[unknown] = first, (-first, first)
                continue
            count, places = _places(domain)
            self._variables += count
            self._literals[unknown] = [-TRUE if at is None else first + at for at in places]
            self._clauses.append(possible := list(range(first, first + count)))
            self._limits.append((possible, 1))

    def values(self, unknown: Unknown) -> list[int]:
        """The values that an unknown can take."""
        return members(self._domains[unknown])

    def literal(self, unknown: Unknown, value: int) -> int:
        """The literal that says that an unknown has this value."""
        literals = self._literals[unknown]
        return literals[value] if 0 <= value < len(literals) else -TRUE

    def _having(self, unknowns: Sequence[Unknown], value: int) -> list[int]:
        """The `literal` of each unknown for one value."""
        if value in (0, 1):
            return [self._literals[unknown][value] for unknown in unknowns]
        return [self.literal(unknown, value) for unknown in unknowns]

    def _by_value(self, unknowns: Sequence[Unknown]) -> list[tuple[int, ...]]:
        """The `literal` of each unknown, for each value from 0."""
        rows = [self._literals[unknown] for unknown in unknowns]
        return list(itertools.zip_longest(*rows, fillvalue=-TRUE))

    def variable(self) -> int:
        """A new literal, which means nothing until clauses use it."""
        self._variables += 1
        return self._variables

    def clause(self, literals: Iterable[int]) -> None:
        """Require at least one of the literals to be true."""
        self._clauses.append(list(literals))

    def at_most(self, literals: Iterable[int], count: int) -> None:
        """Require at most `count` of the literals to be true."""
        literals = list(literals)
        if count < 0:
            self._clauses.append([-TRUE])
        elif count == len(literals) - 1:
            self._clauses.append([-literal for literal in literals])
        elif count < len(literals):
            self._limits.append((literals, count))
