"""The checks behind the kit's laws for puzzles. Each returns what is wrong, or `None`."""

import itertools
from collections.abc import Iterator
from typing import Any

from gridkit._engine.game import Game
from gridkit._values.random import Random
from gridkit.puzzles._constrained import ConstrainedRules
from gridkit.puzzles._constraints import Constraint
from gridkit.puzzles._formula import members
from gridkit.puzzles._genre import Genre
from gridkit.puzzles._problem import Problem
from gridkit.puzzles._solver import Solver
from gridkit.puzzles._solving import grade_of, solutions
from gridkit.puzzles._unknowns import Solution

_PER_KIND = 4  # Constraints of each class that are examined in one puzzle.
_ROWS = 8  # Of values, of each origin, for one constraint.


def has_constraints(game: Game[Any, Any]) -> bool:
    """Whether the laws apply to this game."""
    return isinstance(game.rules, ConstrainedRules)


def not_unique(game: Game[Any, Any]) -> str | None:
    """A puzzle that the rules made has one solution, and the grade that was asked for."""
    rules = game.rules
    if not isinstance(rules, ConstrainedRules) or rules.is_custom:
        return None
    problem = rules.problem(game.turn)
    if len(found := solutions(problem)) != 1:
        return f"the generated puzzle has {'several solutions' if found else 'no solution'}"
    if isinstance(rules, Genre) and (grade := grade_of(problem).difficulty) != rules.difficulty:
        return f"the puzzle was generated as {rules.difficulty}, and is graded {grade}"
    return None


def disagreement(game: Game[Any, Any], random: Random) -> str | None:
    """A constraint's judge and its encoding agree, on a sample of constraints and of values."""
    if not isinstance(game.rules, ConstrainedRules):
        return None
    problem = game.rules.problem(game.turn)
    kinds: dict[type, list[Constraint]] = {}
    for constraint in problem._constraints:
        kinds.setdefault(type(constraint), []).append(constraint)
    for constraints in kinds.values():
        for constraint in random.sample(constraints, min(_PER_KIND, len(constraints))):
            if fault := constraint_fault(problem, constraint, random):
                return f'{type(constraint).__name__} "{constraint.says}": {fault}'
    return None


def constraint_fault(problem: Problem, constraint: Constraint, random: Random) -> str | None:
    unknowns = constraint.unknowns
    domains = {unknown: problem._domains[unknown] for unknown in unknowns}
    if not unknowns:
        return None
    with Solver(domains, constraint._parts()) as solver:
        for row in _rows(solver, domains, constraint, random):
            values = [row[unknown] for unknown in unknowns]
            is_allowed = all(
                part.allows([row[unknown] for unknown in part.unknowns])
                for part in constraint._parts()
            )
            if is_allowed != (solver.solve(solver.literals(row)) is not None):
                judge, encoding = ("allows", "refuses") if is_allowed else ("refuses", "allows")
                return f"the judge {judge} {values}, and the encoding {encoding} them"
            for chance in (2, 4) if is_allowed else ():
                partial = [value if random.below(chance) else None for value in values]
                if not constraint.allows(partial):
                    return f"the judge refuses {partial}, though it allows {values}"
    return None


def _rows(
    solver: Solver, domains: dict[Any, int], constraint: Constraint, random: Random
) -> Iterator[Solution]:
    """Every row of values if there are few. Otherwise random ones, those that the encoding allows,
    and those with one value changed, since faults lie near the line between yes and no."""
    choices = [members(domain) for domain in domains.values()]
    few = list(itertools.islice(itertools.product(*choices), 16 * _ROWS + 1))
    if len(few) <= 16 * _ROWS:
        yield from (dict(zip(domains, values, strict=True)) for values in few)
        return
    for _ in range(_ROWS):
        row = dict(zip(domains, map(random.choice, choices), strict=True))
        yield (row := row | dict(constraint._proposal(random)))
        if (allowed := solver.first({unknown: [value] for unknown, value in row.items()})) is None:
            continue
        yield allowed
        for unknown in random.sample(list(domains), min(4, len(domains))):
            yield allowed | {unknown: random.choice(members(domains[unknown]))}
