"""The SAT solver. This is the only module that imports python-sat, and only when it is used.

The solver is MiniCard, which is MiniSat with "at most k of these" built in. Both it and python-sat
have the MIT licence.
"""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Self, TypeVar

from gridkit._values.errors import BudgetError, GridkitError, PluginError, missing_extra
from gridkit.puzzles._constraints import Constraint, at_most_if
from gridkit.puzzles._formula import Formula
from gridkit.puzzles._unknowns import Solution, Unknown

T = TypeVar("T")

BUDGET = 2_000_000
"""The conflicts that the solver may meet in one job."""
_COST_OF_A_CUT = 100  # In conflicts.


class _NoSolverError(GridkitError, ImportError):
    """As a `GridkitError`, it leaves `create` as it is, and is not blamed on the genre."""


class Solver:
    """Answers questions about some constraints. Use it in a `with` block, which frees it."""

    def __init__(
        self,
        domains: Mapping[Unknown, int],
        constraints: Iterable[Constraint] = (),
        budget: int = BUDGET,
    ) -> None:
        try:
            from pysat.solvers import Minicard
        except ImportError:
            advice = missing_extra("Solving or generating a puzzle", "puzzles")
            raise _NoSolverError(str(advice)) from None
        self._sat, self._budget, self._left = Minicard(), budget, budget
        self._domains, self.formula = domains, Formula(domains)
        self._lazy: list[tuple[Constraint, int | None]] = []
        self._sat.add_clause([self.formula._variables, -self.formula._variables])  # Declare all.
        self._flush()
        for constraint in constraints:
            constraint.encode(self.formula)
            if constraint._is_lazy:
                self._lazy.append((constraint, None))
        self._flush()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._sat.delete()

    def add_switched(self, *constraints: Constraint) -> int:
        """Add constraints that apply only when the literal that this returns is assumed."""
        switch = self.formula.variable()
        for constraint in constraints:
            constraint.encode(self.formula)
            if constraint._is_lazy:
                self._lazy.append((constraint, switch))
        self._flush(switch)
        return switch

    def _flush(self, switch: int | None = None) -> None:
        formula, add = self.formula, self._sat.add_clause
        if switch is not None:
            limits, formula._limits = formula._limits, []
            formula._clauses = [[*clause, -switch] for clause in formula._clauses]
            for literals, count in limits:
                at_most_if(formula, switch, literals, count)
        for clause in formula._clauses:
            add(clause)
        for literals, count in formula._limits:
            self._sat.add_atmost(literals, count)
        formula._clauses, formula._limits = [], []

    def literals(self, values: Solution) -> list[int]:
        return list(itertools.starmap(self.formula.literal, values.items()))

    def solve(self, assumed: Sequence[int] = ()) -> dict[Unknown, int] | None:
        """A solution in which the assumed literals are true; `None` if there is none."""
        model = self._model(assumed)
        return None if model is None else self._decoded(model)

    def _model(self, assumed: Sequence[int]) -> list[int] | None:
        """Each variable or its negation, by its number."""
        while self._is_satisfiable(assumed):
            model = [0, *self._sat.get_model()]
            if not self._cut(model, assumed):
                return model
            self._left -= _COST_OF_A_CUT
        return None

    def _is_satisfiable(self, assumed: Sequence[int]) -> bool:
        self._sat.conf_budget(max(self._left - self._sat.accum_stats()["conflicts"], 1))
        answer: bool | None = self._sat.solve_limited(assumed) if self._left > 0 else None
        if answer is None:
            raise BudgetError(f"the solver had no answer within its budget of {self._budget:,}")
        return answer

    def _values(self, model: list[int], unknowns: Iterable[Unknown]) -> list[int]:
        return [
            (1 if model[abs(literals[1])] == literals[1] else 0)
            if len(literals) == 2
            else [model[abs(literal)] == literal for literal in literals].index(True)
            for literals in map(self.formula._literals.__getitem__, unknowns)
        ]

    def _decoded(self, model: list[int]) -> dict[Unknown, int]:
        return dict(zip(self._domains, self._values(model, self._domains), strict=True))

    def _cut(self, model: list[int], assumed: Sequence[int]) -> bool:
        """Put an answer to the judges of the lazy constraints, and rule it out if one refuses."""
        is_refused = False
        for constraint, switch in self._lazy:
            values = self._values(model, constraint.unknowns)
            if (switch is None or switch in assumed) and not constraint.allows(values):
                constraint._cuts(self.formula, values)
                if not self.formula._clauses:
                    raise PluginError(f"{constraint!r} refuses a solution and has no cut for it")
                self._flush(switch)
                is_refused = True
        return is_refused

    def blamed(self) -> list[int]:
        """After a `solve` that found nothing, assumed literals that are enough for that."""
        return list(self._sat.get_core() or ())

    def solutions(self, assumed: Sequence[int] = ()) -> Iterator[dict[Unknown, int]]:
        """Every solution. Each is ruled out for good once it has been given."""
        while (solution := self.solve(assumed)) is not None:
            yield solution
            self._sat.add_clause([-literal for literal in self.literals(solution)])

    def redundant(self, groups: Mapping[T, Sequence[Constraint]], solution: Solution) -> list[T]:
        """The groups of constraints that can be left out, each in turn, while `solution` stays the
        only one. It is the only one with all of them. The solver is of no use afterwards.

        The result follows from yes-or-no answers alone, so it is the same with any solver.
        """
        switches = [self.add_switched(*group) for group in groups.values()]
        self._sat.set_phases(literals := self.literals(solution))
        self._sat.add_clause([-literal for literal in literals])
        dropped, kept = list[T](), list[int]()
        enough = set(switches)  # The last proof used no others, so they need no question.
        for index, (name, switch) in enumerate(zip(groups, switches, strict=True)):
            if switch in enough:
                if self._model([*kept, *switches[:index:-1]]) is not None:
                    kept.append(switch)
                    self._sat.add_clause([switch])
                    continue
                enough = set(self.blamed())
            dropped.append(name)
            self._sat.add_clause([-switch])
        return dropped

    def first(self, wishes: Mapping[Unknown, Sequence[int]]) -> dict[Unknown, int] | None:
        """The solution that gives each unknown in turn the earliest value on its list that it can.

        The result follows from yes-or-no answers alone, so it is the same with any solver.
        """
        self._sat.set_phases([self.formula.literal(u, values[0]) for u, values in wishes.items()])
        if (model := self._model(())) is None:
            return None
        assumed: list[int] = []
        for unknown, values in wishes.items():
            for value in itertools.chain(values, self.formula.values(unknown)):
                assumed.append(literal := self.formula.literal(unknown, value))
                if model[abs(literal)] == literal:
                    break
                if (better := self._model(assumed)) is not None:
                    model = better
                    break
                assumed.pop()
        return self._decoded(model)
