"""Making puzzles: fill a blank grid, derive its clues, mend them, and drop those not needed.

A puzzle is accepted when deductions of its grade's depth solve it and those of the grade below do
not. Deductions are sound, so such a puzzle has one solution. The solver only fills grids, through
`Solver.first`, so nothing here depends on which solution it happens to find, or on a clock.
"""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Protocol

from gridkit._values.errors import BudgetError, PluginError
from gridkit._values.random import Random
from gridkit.puzzles._clues import Clues
from gridkit.puzzles._constraints import Constraint
from gridkit.puzzles._deduction import Deducer, Network
from gridkit.puzzles._formula import members
from gridkit.puzzles._problem import Problem
from gridkit.puzzles._solver import Solver
from gridkit.puzzles._solving import DIFFICULTIES
from gridkit.puzzles._unknowns import Solution, Unknown, Unknowns

BUDGET = 200_000_000
"""The work allowed for one puzzle. A unit is about that of consulting one constraint."""
_MOST_DRAFTS = 20_000
_COST_OF_A_CONSTRAINT = 100  # To build it, in units of work.
_PATIENCE = 40  # Changes that bring no gain, before a draft is given up.
_PRUNING = 40_000  # The work spent on dropping clues that later ones made needless.


class Source(Protocol):
    """What the generator asks of a genre."""

    @property
    def name(self) -> str: ...
    @property
    def size(self) -> int: ...
    @property
    def density(self) -> float: ...
    @property
    def depths(self) -> tuple[int, int, int]: ...
    @property
    def is_sparse(self) -> bool: ...
    def unknowns(self, clues: Clues) -> Any: ...
    def constraints(self, clues: Clues) -> Iterable[Constraint]: ...
    def blank(self, random: Random) -> Clues: ...
    def derive(self, blank: Clues, solution: Mapping[Any, int], random: Random) -> Clues | None: ...
    def without(self, clues: Clues, clue: Any) -> Clues: ...
    def mend(
        self, clues: Clues, solution: Mapping[Any, int], unknown: Any, random: Random
    ) -> Clues | None: ...


def problem_of(genre: Source, clues: Clues) -> Problem:
    return Problem(genre.unknowns(clues), genre.constraints(clues), depths=genre.depths)


def fill(
    unknowns: Unknowns, constraints: Iterable[Constraint], random: Random, *, density: float = 0.5
) -> dict[Any, int] | None:
    """Random values that meet the constraints; `None` if there are none.

    The unknowns take their turns in a random order. For shading and lines, `density` is the chance
    that each is drawn if the constraints let it be.
    """
    problem = Problem(unknowns, constraints)
    with Solver(problem._domains, problem._constraints) as solver:
        return solver.first(_wishes(problem, density, random))


def _wishes(problem: Problem, density: float, random: Random) -> dict[Unknown, list[int]]:
    order, wishes = list(problem._asked), {}
    random.shuffle(order)
    proposed = {u: v for each in problem._constraints for u, v in each._proposal(random).items()}
    for unknown in order:
        if problem._is_digit(unknown):
            random.shuffle(wishes.setdefault(unknown, members(problem._domains[unknown])))
        else:
            wishes[unknown] = [proposed.get(unknown, int(random.below(1000) < 1000 * density))]
    return wishes


class _Draft(NamedTuple):
    """Clues, and how far deductions get with them."""

    clues: Clues
    solution: Solution
    network: Network
    doubts: int
    is_too_easy: bool


class Generator:
    def __init__(self, genre: Source, difficulty: str, seed: int) -> None:
        self.genre, self.difficulty, self.random = genre, difficulty, Random(seed)
        level = DIFFICULTIES.index(difficulty)
        self.depth, self.depth_below = genre.depths[level], (0, *genre.depths)[level]
        self.work = self.drafts = self.too_easy = 0

    def puzzle(self) -> Clues:
        while True:
            blank = self.genre.blank(self.random)
            problem = problem_of(self.genre, blank)
            self._spend(problem)
            with Solver(problem._domains, problem._constraints) as solver:
                draft = self._mended(blank, problem, solver)
            if draft is not None and self.genre.is_sparse:
                draft = self._draft(self._pruned(draft), draft.solution, strictly=True)
            if draft is not None and not draft.doubts:
                if not draft.is_too_easy:
                    return draft.clues
                self.too_easy += 1

    def _spend(self, problem: Problem) -> None:
        self.drafts += 1
        self.work += _COST_OF_A_CONSTRAINT * (len(problem._constraints) + len(problem._domains))
        if self.work > BUDGET or self.drafts > _MOST_DRAFTS:
            genre = self.genre
            cause = (
                f"deductions of depth {self.depth_below} solved each of the {self.too_easy} drafts"
                " that had one solution. Try a larger size"
                if self.too_easy
                else f"deductions of depth {self.depth} solved no draft. Try another size"
            )
            raise BudgetError(
                f"no {self.difficulty} {genre.name} of size {genre.size} was found within the"
                f" budget: {cause}, or other `depths` for the genre"
            )

    def _draft(self, clues: Clues, solution: Solution, *, strictly: bool) -> _Draft:
        """`strictly` also finds out whether the grade below would do."""
        self._spend(problem := problem_of(self.genre, clues))
        solution = {unknown: solution.get(unknown, 0) for unknown in problem._domains}
        for each in problem._constraints:
            if not each.allows([solution[unknown] for unknown in each.unknowns]):
                raise PluginError(
                    f"{self.genre.name} made clues that their own solution breaks: {each.says}"
                )
        deducer = Deducer(network := Network(problem), solution)
        is_too_easy = bool(strictly and self.depth_below) and deducer.run(self.depth_below)
        deducer.run(self.depth)
        self.work += network.work
        return _Draft(clues, solution, network, deducer.doubts, is_too_easy)

    def _mended(self, blank: Clues, problem: Problem, solver: Solver) -> _Draft | None:
        """A draft that deductions solve. While they do not, it is changed where they stop, and a
        change is kept unless it leaves more in doubt."""
        genre, random = self.genre, self.random
        if (solution := solver.first(_wishes(problem, genre.density, random))) is None:
            return None
        seed, strictly = random.below(2**64), not genre.is_sparse
        if (clues := genre.derive(blank, solution, Random(seed))) is None:
            return None
        draft, stalled = self._draft(clues, solution, strictly=strictly), 0
        while draft.doubts and stalled < _PATIENCE:
            unknown, solution = random.choice(draft.network.owners(draft.doubts)), draft.solution
            stalled += 1
            if (clues := genre.mend(draft.clues, solution, unknown, random)) is None:
                solution = solver.first(self._changed(problem, solution, unknown))
                assert solution is not None
                clues = genre.derive(blank, solution, Random(seed))
            if clues is not None and clues != draft.clues:
                other = self._draft(clues, solution, strictly=strictly)
                gain = draft.doubts.bit_count() - other.doubts.bit_count()
                draft, stalled = other if gain >= 0 else draft, 0 if gain > 0 else stalled
        return None if draft.doubts else draft

    def _changed(
        self, problem: Problem, solution: Solution, at: Unknown
    ) -> dict[Unknown, list[int]]:
        """Wishes for a solution that differs at one unknown, and otherwise only near it."""
        others = [v for v in members(problem._domains.get(at, 0)) if v != solution[at]]
        self.random.shuffle(others)
        rest = [unknown for unknown in problem._asked if unknown != at]
        self.random.shuffle(rest)
        rest.sort(key=lambda unknown: -abs(unknown[0] - at[0]) - abs(unknown[1] - at[1]))
        return ({at: others} if others else {}) | {u: [solution.get(u, 0)] for u in rest}

    def _pruned(self, draft: _Draft) -> Clues:
        """Start with no clue, and add one wherever deductions stop. That costs far less than
        taking clues away, as each addition carries on from the work before it."""
        clues, network = draft.clues, draft.network
        printed = {*clues.cells, *clues.labels, *clues.paths}
        spare: dict[Any, list[int]] = {}
        for number, constraint in enumerate(network.constraints):
            if constraint.at in printed:
                spare.setdefault(constraint.at, []).append(number)
        order = list(spare)
        self.random.shuffle(order)
        before = network.work
        deducer = Deducer(network, draft.solution, without=itertools.chain(*spare.values()))
        added: list[tuple[Any, int]] = []  # Each with the state that it was added to.
        while order and not deducer.run(self.depth, widely=False):
            doubts = deducer.doubts
            useful = (c for c in order if any(network.scopes[n] & doubts for n in spare[c]))
            order.remove(clue := next(useful, order[0]))
            added.append((clue, deducer.state))
            deducer.add(spare[clue])
        order += list(self._needless(draft, added, spare, order))
        self.work += network.work - before
        for clue in order:
            clues = self.genre.without(clues, clue)
        return clues

    def _needless(
        self,
        draft: _Draft,
        added: list[tuple[Any, int]],
        constraints: dict[Any, list[int]],
        dropped: list[Any],
    ) -> Iterator[Any]:
        """Added clues that the later ones make up for, as far as the work allows."""
        network, limit = draft.network, draft.network.work + _PRUNING
        out = [number for clue in dropped for number in constraints[clue]]
        for clue, state in reversed(added[:-1]):
            if network.work > limit:
                return
            without = out + constraints[clue]
            deducer = Deducer(network, draft.solution, state=state, without=without)
            if deducer.run(self.depth, widely=False):
                out = without
                yield clue
