"""A formula for the SAT solver, which constraints write themselves into."""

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


class Formula:
    """What `Constraint.encode` writes to. A literal is an integer, and `-literal` its negation."""

    def __init__(self, domains: Mapping[Unknown, int]) -> None:
        self._domains, self._variables = domains, TRUE
        self._clauses: list[Sequence[int]] = [[TRUE]]
        self._limits: list[tuple[list[int], int]] = []
        self._literals: dict[Unknown, Sequence[int]] = {}  # For each unknown, by value.
        for unknown, domain in domains.items():
            if domain == 0b11:
                self._variables = shaded = self._variables + 1
                self._literals[unknown] = -shaded, shaded
                continue
            values = range(max(2, domain.bit_length()))
            literals = [self.variable() if domain >> value & 1 else -TRUE for value in values]
            self._literals[unknown] = literals
            self.clause(possible := [literal for literal in literals if literal > 0])
            self.at_most(possible, 1)

    def values(self, unknown: Unknown) -> list[int]:
        """The values that an unknown can take."""
        return members(self._domains[unknown])

    def literal(self, unknown: Unknown, value: int) -> int:
        """The literal that says that an unknown has this value."""
        literals = self._literals[unknown]
        return literals[value] if 0 <= value < len(literals) else -TRUE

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
        if TRUE in literals or -TRUE in literals:
            count -= literals.count(TRUE)
            literals = [literal for literal in literals if abs(literal) != TRUE]
        if count < 0:
            self._clauses.append([-TRUE])
        elif count == 0:
            self._clauses += [[-literal] for literal in literals]
        elif count == len(literals) - 1:
            self._clauses.append([-literal for literal in literals])
        elif count < len(literals):
            self._limits.append((literals, count))
