"""Making puzzles: fill a blank grid, derive its clues, mend them, and drop those not needed.

A puzzle is accepted when deductions of its grade's depth solve it and those of the grade below do
not. Deductions are sound, so such a puzzle has one solution. The solver is asked only for `first`
and `redundant`, so nothing here depends on which solution it happens to find, or on a clock.
"""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from gridkit._values.errors import BudgetError, PluginError
from gridkit._values.random import Random
from gridkit.puzzles._clues import Clues
from gridkit.puzzles._constraints import Constraint, Count
from gridkit.puzzles._deduction import Deducer
from gridkit.puzzles._formula import members
from gridkit.puzzles._network import Network
from gridkit.puzzles._problem import Problem
from gridkit.puzzles._pruning import Pruner
from gridkit.puzzles._solver import Solver
from gridkit.puzzles._solving import DIFFICULTIES
from gridkit.puzzles._unknowns import Shading, Solution, Unknown

BUDGET = 200_000_000
"""The work allowed for one puzzle. A unit is about that of consulting one constraint."""
_MOST_DRAFTS = 20_000
_COST_OF_A_CONSTRAINT = 100  # To build it, in units of work.
_PATIENCE = 6  # The least number of changes to try, after each that made a draft better.
_FAR, _NEAR = 3, 8  # A draft is far from solved, or near it, with one candidate in so many left.
_DERIVATIONS = 12  # Of clues for one solution, while they come out too easy.
_PRUNINGS = False, False, True  # Of one draft, likewise: whether each deduces thoroughly.


class Source(Protocol):
    """What the generator asks of a genre."""

    @property
    def name(self) -> str: ...
    @property
    def size(self) -> int: ...
    @property
    def depths(self) -> tuple[int, int, int]: ...
    @property
    def is_sparse(self) -> bool: ...
    def unknowns(self, clues: Clues) -> Any: ...
    def constraints(self, clues: Clues) -> Iterable[Constraint]: ...
    def blank(self, random: Random) -> Clues: ...
    def wish(self, blank: Clues, unknown: Any, random: Random) -> Sequence[int]: ...
    def derive(self, blank: Clues, solution: Mapping[Any, int], random: Random) -> Clues | None: ...
    def without(self, clues: Clues, clue: Any) -> Clues: ...
    def mend(
        self, clues: Clues, solution: Mapping[Any, int], unknown: Any, random: Random
    ) -> Clues | None: ...


def problem_of(genre: Source, clues: Clues) -> Problem:
    return Problem(genre.unknowns(clues), genre.constraints(clues), depths=genre.depths)


def first_broken(constraints: Iterable[Constraint], solution: Solution) -> Constraint | None:
    """The first constraint that a solution breaks. An unknown that it leaves out counts as 0."""
    for each in constraints:
        if not each.allows([solution.get(unknown, 0) for unknown in each.unknowns]):
            return each
    return None


def wishes(
    genre: Source, blank: Clues, problem: Problem, random: Random
) -> dict[Unknown, Sequence[int]]:
    """The unknowns in a random order, each with its values in the order to try them."""
    proposed = {u: v for each in problem._constraints for u, v in each._proposal(random).items()}
    wished: dict[Unknown, Sequence[int]] = {}
    for unknown in random.sample(list(problem._asked), len(problem._asked)):
        first = [proposed[unknown]] if unknown in proposed else genre.wish(blank, unknown, random)
        rest = [value for value in members(problem._domains[unknown]) if value not in first]
        random.shuffle(rest)
        wished[unknown] = [*first, *rest]
    return wished


class _Draft(NamedTuple):
    """Clues, and how far deductions get with them."""

    clues: Clues
    solution: Solution
    network: Network
    given_away: int
    """The candidates that are ruled out with no supposition."""
    doubts: int
    suppositions: int
    is_too_easy: bool
    """Whether deductions of the grade below get just as far."""

    @property
    def is_done(self) -> bool:
        return not self.doubts and not self.is_too_easy

    @property
    def rank(self) -> tuple[int, bool, int]:
        """Lower is better. Of two easy drafts, that with more suppositions is nearer to hard."""
        return self.doubts.bit_count(), self.is_too_easy, -self.suppositions

    def has_doubts_about(self, share: int) -> bool:
        """Whether more than one in `share` of the wrong candidates are left."""
        wrong = self.network.start.bit_count() - len(self.solution)
        return share * self.doubts.bit_count() > wrong

    def weak_spots(self) -> list[Unknown]:
        """The unknowns in doubt, or else the quarter about which the clues give most away."""
        network = self.network
        if self.doubts:
            return network.owners(self.doubts)
        open_ = [u for u, domain in network.domains.items() if domain.bit_count() > 1]
        lost = {u: network.mask(self.given_away, u).bit_count() for u in open_ or network.unknowns}
        least = sorted(lost.values())[3 * len(lost) // 4]
        return [unknown for unknown in lost if lost[unknown] >= least]


class Generator:
    def __init__(self, genre: Source, difficulty: str, seed: int) -> None:
        self.genre, self.difficulty, self.random = genre, difficulty, Random(seed)
        level = DIFFICULTIES.index(difficulty)
        self.depth, self.depth_below = genre.depths[level], (0, *genre.depths)[level]
        self.work = self.drafts = self.too_easy = 0
        self._last: Network | None = None

    def puzzle(self) -> Clues:
        while True:
            blank = self.genre.blank(self.random)
            problem = problem_of(self.genre, blank)
            self._spend(problem)
            with Solver(problem._domains, problem._constraints) as solver:
                for draft in self._attempts(blank, problem, solver):
                    if draft.is_done:
                        return draft.clues
                    self.too_easy += not draft.doubts

    def _attempts(self, blank: Clues, problem: Problem, solver: Solver) -> Iterator[_Draft]:
        """Finished drafts from one filled grid. It is used again while they are only too easy."""
        solution = solver.first(wishes(self.genre, blank, problem, self.random))
        if solution is None:
            return
        last = None
        for _ in range(_DERIVATIONS):
            derive = functools.partial(self._derived, blank, self.random.below(2**64))
            if (clues := derive(solution)) is None or clues == last:
                return
            last, draft = clues, self._mended(clues, solution, derive, problem, solver)
            if draft is None or (draft.doubts and not draft.is_too_easy):
                return
            if not self.genre.is_sparse:
                yield draft
                continue
            network = self._to_prune(blank, draft)
            for thoroughly in _PRUNINGS:
                yield self._pruned(draft, network, thoroughly=thoroughly)

    def _derived(self, blank: Clues, seed: int, solution: Solution) -> Clues | None:
        """With one seed, like solutions get like clues."""
        return self.genre.derive(blank, solution, Random(seed))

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

    def _draft(self, clues: Clues, solution: Solution, depth: int, below: int = 0) -> _Draft:
        self._spend(problem := problem_of(self.genre, clues))
        solution = {unknown: solution.get(unknown, 0) for unknown in problem._domains}
        if (broken := first_broken(problem._constraints, solution)) is not None:
            raise PluginError(
                f"{self.genre.name} made clues that their own solution breaks: {broken.says}"
            )
        deducer = Deducer(network := Network(problem, self._last), solution)
        self._last = network
        before, given_away = None, network.start ^ deducer.state
        if below:
            deducer.run(below)
            before = deducer.moves_in_doubt
        deducer.run(depth)
        is_too_easy = deducer.moves_in_doubt == before
        if not deducer.moves_in_doubt:  # It is won. Any deduction may show that it is unique.
            deducer.run(self.genre.depths[-1])
        self.work += network.work
        doubts, suppositions = deducer.doubts, deducer.suppositions
        return _Draft(clues, solution, network, given_away, doubts, suppositions, is_too_easy)

    def _mended(
        self,
        clues: Clues,
        solution: Solution,
        derive: Callable[[Solution], Clues | None],
        problem: Problem,
        solver: Solver,
    ) -> _Draft | None:
        """A draft is changed at a weak spot. A change is kept unless it makes the draft worse."""
        genre, random = self.genre, self.random

        def changed(draft: _Draft) -> tuple[Clues | None, Solution]:
            unknown = random.choice(draft.weak_spots())
            if (clues := genre.mend(draft.clues, draft.solution, unknown, random)) is not None:
                return clues, draft.solution
            other = solver.first(self._changed(problem, draft.solution, unknown)) or draft.solution
            return derive(other), other

        # Dropping clues makes a sparse puzzle harder, so it cannot be too easy yet.
        thorough = self.depth, 0 if genre.is_sparse else self.depth_below
        draft, depths = self._draft(clues, solution, *thorough), thorough
        if was_far := draft.has_doubts_about(_FAR):  # Deep deductions would find little, slowly.
            draft = self._draft(clues, solution, *(depths := (genre.depths[0], 0)))
        tries, most_tries = 0, _PATIENCE
        while tries < most_tries:
            if depths != thorough and not draft.has_doubts_about(_NEAR):
                draft = self._draft(draft.clues, draft.solution, *(depths := thorough))
            if draft.is_done:
                break
            if draft.is_too_easy and not draft.given_away and not was_far:
                break  # No one place makes it easy, so fresh clues are a better bet than a change.
            (other_clues, solution), tries = changed(draft), tries + 1
            if other_clues is not None and other_clues != draft.clues:
                other = self._draft(other_clues, solution, *depths)
                if other.rank < draft.rank:  # The more work has gone into it, the more it is worth.
                    is_surer = other.doubts.bit_count() < draft.doubts.bit_count()
                    most_tries = max(most_tries, tries + 2 * tries * is_surer + _PATIENCE)
                draft = other if other.rank <= draft.rank else draft
        return draft if depths == thorough else None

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

    def _to_prune(self, blank: Clues, full: _Draft) -> Network:
        """Where a clue keeps its cell from being shaded, dropping it makes that cell an unknown.
        So such cells are unknowns from the start, and each is held at 0 by its clue."""
        network, kinds = full.network, self.genre.unknowns(blank)
        cells = kinds.unknowns if isinstance(kinds, Shading) else ()
        held = [cell for cell in cells if network.domains.get(cell, 1) == 1]
        sources = {each.at for each in network.constraints}
        if sources.isdisjoint(held):
            return network
        zeros = [Count("", [u], 1, value=0, at=u if u in sources else None) for u in held]
        return Network(Problem(kinds, [*network.constraints, *zeros]))

    def _pruned(self, full: _Draft, network: Network, *, thoroughly: bool) -> _Draft:
        """The solver drops clues far faster than deductions can, so it goes first if it suits."""
        solution = {unknown: full.solution.get(unknown, 0) for unknown in network.unknowns}
        pruner = Pruner(full.clues, network, solution, self.random)

        def without(dropped: list[Any]) -> _Draft:
            clues = functools.reduce(self.genre.without, dropped, full.clues)
            return self._draft(clues, full.solution, self.depth, self.depth_below)

        dropped, before = list(pruner.numbers), network.work
        if self.depth > 1 and pruner.suits_the_solver:
            draft = without(dropped := pruner.redundant())
            if not draft.doubts:
                return draft
        dropped = pruner.spare(dropped, self.depth, thoroughly=thoroughly)
        self.work += network.work - before
        return without(dropped)
