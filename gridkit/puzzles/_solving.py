"""The solutions and the grade of a problem. What is costly is kept with the problem."""

import itertools
import weakref
from typing import Literal, get_args

import attrs

from gridkit._values.errors import GridkitError
from gridkit.puzzles._constraints import value_of
from gridkit.puzzles._deduction import ANY_DEPTH, Deducer
from gridkit.puzzles._network import Network
from gridkit.puzzles._problem import Problem
from gridkit.puzzles._solver import Solver
from gridkit.puzzles._unknowns import Solution

Difficulty = Literal["easy", "medium", "hard"]
DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)
DEEPEST = 12
"""Deeper deductions than this are not told apart."""
_LARGE = 2500  # Unknowns. From here on, deducing first costs less than encoding everything.

_networks: "weakref.WeakKeyDictionary[Problem, Network]" = weakref.WeakKeyDictionary()


def network_of(problem: Problem) -> Network:
    if (network := _networks.get(problem)) is None:
        network = _networks[problem] = Network(problem)
    return network


def solutions(problem: Problem, limit: int = 2) -> list[Solution]:
    """All the solutions, or else `limit` of them."""
    found = problem._solutions
    if found is None or (limit > len(found) > 1):
        with _solver(problem) as solver:
            found = list(itertools.islice(solver.solutions(), max(limit, 2)))
        problem._solutions = found[:2]
    return found[:limit]


def _solver(problem: Problem) -> Solver:
    if len(problem._domains) < _LARGE or problem._lines:
        return Solver(problem._domains, problem._constraints)
    network = network_of(problem)
    state = Deducer(network).state or network.start
    domains = {unknown: network.mask(state, unknown) for unknown in problem._domains}

    def is_met(values: list[int | None], number: int) -> bool:
        return None not in values and problem._constraints[number].allows(values)

    values = {unknown: value_of(mask) for unknown, mask in domains.items()}
    unmet = [
        each
        for number, each in enumerate(problem._constraints)
        if not is_met([values[unknown] for unknown in each.unknowns], number)
    ]
    return Solver(domains, unmet)


def nearest_solution(problem: Problem, entries: Solution) -> Solution | None:
    """A solution, which agrees with the entries if any does.

    With no solver installed, it is the one that deduction reaches, if it reaches one.
    """
    try:
        found = solutions(problem)
    except ImportError:
        deducer = Deducer(network_of(problem))
        deducer.run(problem._depths[-1])
        if deducer.state and deducer.solution() is None and deducer.doubts:
            raise
        found = problem._solutions = [each for each in [deducer.solution()] if each is not None]
    for solution in found:
        if entries.items() <= solution.items():
            return solution
    if len(found) > 1:
        with _solver(problem) as solver:
            return solver.solve(solver.literals(entries)) or found[0]
    return found[0] if found else None


@attrs.frozen
class Grade:
    """How far ahead one must look to solve a puzzle. It is not measured against people."""

    difficulty: Difficulty
    """"easy", "medium" or "hard", by the genre's `depths`."""
    depth: int | None
    """The depth of the deepest deduction needed: 1 if one constraint at a time will do, and
    otherwise how many steps a supposition must be followed. It is `None` if no supposition leads to
    a broken rule within 12 steps."""


def grade_of(problem: Problem) -> Grade:
    if len(found := solutions(problem)) != 1:
        raise GridkitError(f"the puzzle has {'several solutions' if found else 'no solution'}")
    deducer = Deducer(network_of(problem), found[0])
    depth: int | None
    for depth in range(1, DEEPEST + 1):
        deducer.run(depth)
        if not deducer.moves_in_doubt:
            break
    else:
        depth = None
    easier = [limit for limit in problem._depths[:2] if limit < (depth or ANY_DEPTH)]
    return Grade(DIFFICULTIES[len(easier)], depth)
