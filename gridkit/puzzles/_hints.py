"""Hints in words and pictures: a mistake if there is one, or else the simplest deduction."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from gridkit._rules.hints import HintStep
from gridkit._values.errors import GridkitError
from gridkit.puzzles._constraints import AllDifferent, Constraint
from gridkit.puzzles._formula import members
from gridkit.puzzles._problem import Problem
from gridkit.puzzles._reasoning import Deduction, Inference, Reasoner
from gridkit.puzzles._solver import Solver
from gridkit.puzzles._solving import nearest_solution
from gridkit.puzzles._unknowns import SYMBOLS, Edge, Shading, Solution, Unknown, cell_of, is_cell

_SENTENCES = 3  # The most inferences that one step spells out.
_MOST_SEARCHED = 8  # Unknowns, in the search for the one that the fewest constraints force.


class Advice(NamedTuple):
    unknown: Unknown
    value: int | None
    """`None` to take an entry back."""
    steps: list[HintStep]


def advise(problem: Problem, entries: Solution) -> Advice:
    if (solution := nearest_solution(problem, entries)) is None:
        raise GridkitError("the puzzle has no solution, so there is no hint")
    if wrong := [unknown for unknown, value in entries.items() if solution[unknown] != value]:
        return _mistake(Teller(problem), entries, wrong)
    reasoner = Reasoner(problem, entries, solution)
    if (argument := reasoner.argument()) is None:
        return _by_search(Teller(problem), entries, solution)
    goal, deductions = argument
    return Advice(goal, solution[goal], _Argument(reasoner).steps(goal, deductions))


def listed(words: Sequence[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def sentence(text: str) -> str:
    """With a capital, unless it starts with a cell's notation."""
    return f"{text if text[1:2].isdigit() else text[:1].upper() + text[1:]}."


class Teller:
    """Names and draws the parts of one problem."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def name(self, unknown: Unknown) -> str:
        if not isinstance(unknown, Edge):
            return cell_of(unknown).notation
        at, side = self.problem._sides(unknown)[0]
        return f"{at.notation} {side}"

    def fact(self, unknowns: Sequence[Unknown], value: int) -> str:
        """That these unknowns, which are all of one kind, have a value."""
        names, kind = [self.name(unknown) for unknown in unknowns], self.problem._in_cells
        names = names if len(names) <= 5 else [*names[:3], f"{len(names) - 3} more"]
        is_one = len(names) == 1
        if isinstance(unknowns[0], Edge):
            thing = "line"
        elif not isinstance(kind, Shading):
            return f"{listed(names)} {'is' if is_one else 'are'} {SYMBOLS[value]}"
        elif not (thing := kind.name):
            return f"{listed(names)} {'is' if is_one else 'are'} {'' if value else 'un'}shaded"
        article = "no" if not value else "an" if thing[0] in "aeiou" else "a"
        return f"{listed(names)} {'has' if is_one else 'each have'} {article} {thing}"

    def places(self, unknowns: Iterable[Unknown]) -> list[Any]:
        asked = [unknown for unknown in dict.fromkeys(unknowns) if unknown in self.problem._asked]
        return [self.problem._sides(u)[0] if isinstance(u, Edge) else cell_of(u) for u in asked]

    def overlay(self, constraints: Iterable[Constraint], **roles: Iterable[Unknown]) -> Any:
        """The constraints' unknowns and clues, and other unknowns by role."""
        constraints, everything = list(constraints), len(self.problem._asked)
        local = [each for each in constraints if 2 * len(each.unknowns) <= max(everything, 16)]
        clues = [cell_of(each.at) for each in constraints if is_cell(each.at)]
        highlights = {role: self.places(unknowns) for role, unknowns in roles.items()}
        taken = {place for places in highlights.values() for place in places}
        highlights |= {
            "unit": self.places(unknown for each in local for unknown in each.unknowns),
            "pattern": [at for at in dict.fromkeys(clues) if at not in taken],
        }
        highlights["unit"] = [place for place in highlights["unit"] if place not in taken]
        return {"highlights": {role: places for role, places in highlights.items() if places}}

    def role(self, unknown: Unknown, value: int) -> str:
        return "placement" if value or self.problem._is_digit(unknown) else "elimination"


def _mistake(teller: Teller, entries: Solution, wrong: list[Unknown]) -> Advice:
    """One that breaks a rule for all to see, if there is one."""
    problem, unknown, broken = teller.problem, wrong[0], []
    for entry, number in ((u, n) for u in wrong for n in problem._watchers[u]):
        constraint = problem._constraints[number]
        values = problem._values(constraint, entries)
        if not constraint.allows(values) and entry in (constraint._culprits(values) or [entry]):
            unknown, broken = entry, [constraint]
            break
    claim = f"{teller.fact([unknown], entries[unknown])} in your grid, and that is a mistake"
    reason = broken[0].says if broken else "the puzzle cannot be finished with it"
    text = f"{sentence(claim)} {sentence(reason)} Take it back."
    return Advice(unknown, None, [HintStep(text, teller.overlay(broken, elimination=[unknown]))])


def _by_search(teller: Teller, entries: Solution, solution: Solution) -> Advice:
    """Where no short argument is left, the solver says which constraints force an unknown."""
    problem, forced = teller.problem, []
    blank = [unknown for unknown in problem._asked if unknown not in entries]
    blank = [unknown for unknown in blank if solution[unknown] or problem._is_digit(unknown)]
    with Solver(problem._domains) as solver:
        switches = {solver.add_switched(each): each for each in problem._constraints}
        assumed = [*solver.literals(entries), *switches]
        for unknown in blank:
            if not solver.solve([*assumed, -solver.formula.literal(unknown, solution[unknown])]):
                blamed = [switches[each] for each in sorted(solver.blamed()) if each in switches]
                forced.append((unknown, blamed))
            if len(forced) == _MOST_SEARCHED:
                break
    unknown, constraints = min(forced, key=lambda each: len(each[1]), default=(blank[0], []))
    fact = teller.fact([unknown], value := solution[unknown])
    if not forced:
        text = f"The puzzle has several solutions. In one of them, {fact}."
    elif not constraints:
        text = sentence(f"{fact}, as there is no other choice")
    else:
        text = (
            "No short argument is left, so this step takes trial and error."
            f" In every way to meet the rules for the marked cells, {fact}."
        )
    return Advice(
        unknown, value, [HintStep(text, teller.overlay(constraints, placement=[unknown]))]
    )


def _direct(deduction: Deduction) -> Deduction:
    """A supposition that one constraint refutes on its own is told as following from it."""
    if len(deduction.chain) > 1:
        return deduction
    return deduction._replace(chain=(deduction.chain[0]._replace(removed=deduction.removed),))


class _Argument(Teller):
    """Puts a reasoner's deductions into words."""

    def __init__(self, reasoner: Reasoner) -> None:
        super().__init__(reasoner.problem)
        self.network, self.entries = reasoner.network, reasoner.entries
        self.solution, self.state = reasoner.solution, reasoner.start

    def steps(self, goal: Unknown, deductions: list[Deduction]) -> list[HintStep]:
        plain = [each for each in deductions[:-1] if self._is_plain(each)]
        if len(deductions) > _SENTENCES:  # The candidates that are drawn speak for these.
            self.state ^= sum(each.removed for each in plain)
            deductions = [each for each in deductions if each not in plain]
        deductions = list(map(_direct, deductions))
        groups: list[list[Deduction]] = []
        for is_supposition, run in itertools.groupby(deductions, lambda each: each.is_supposition):
            alike = list(run)
            groups += [[each] for each in alike] if is_supposition else self._few_at_a_time(alike)
        return [self._step(group, goal if group is groups[-1] else None) for group in groups]

    def _few_at_a_time(self, deductions: Iterable[Deduction]) -> list[list[Deduction]]:
        """Groups of a few sentences. Deductions from one rule in a row share a sentence."""
        constraints = self.network.constraints
        by_rule = itertools.groupby(deductions, lambda d: constraints[d.chain[0].constraint].says)
        sentences = [list(same) for _, same in by_rule]
        starts = range(0, len(sentences), _SENTENCES)
        return [list(itertools.chain(*sentences[i : i + _SENTENCES])) for i in starts]

    def _is_plain(self, deduction: Deduction) -> bool:
        """Whether it only rules out digits that are already written in the same row or the like."""
        constraint = self.network.constraints[deduction.chain[0].constraint]
        written = {self.entries.get(unknown) for unknown in constraint.unknowns}
        values = {bit % self.network.width for bit in members(deduction.removed)}
        is_row = isinstance(constraint, AllDifferent) and not deduction.is_supposition
        return is_row and values <= written

    def _step(self, group: list[Deduction], goal: Unknown | None) -> HintStep:
        network, before, removed = self.network, self.state, sum(each.removed for each in group)
        chain = [inference for each in group for inference in each.chain]
        followed = 0
        if group[0].is_supposition:
            followed = sum(inference.removed for inference in chain[:-1])
            text = self._supposition(group[0])
            self.state ^= removed
        else:
            text = " ".join(self._told([each.chain[0] for each in group], removed, before))
            self.state ^= removed
        roles: dict[str, list[Unknown]] = {"elimination": [], "placement": []}
        for unknown in network.owners(removed):
            if unknown == goal or not self.problem._is_digit(unknown):
                roles[self.role(unknown, self.solution[unknown])].append(unknown)
        roles["follows"] = [u for u in network.owners(followed) if not network.mask(removed, u)]
        constraints = [network.constraints[inference.constraint] for inference in chain]
        overlay = self.overlay(constraints, **roles)
        self._add_candidates(overlay, constraints, before, removed)
        return HintStep(text, overlay)

    def _add_candidates(
        self, overlay: dict[str, Any], constraints: list[Constraint], state: int, removed: int
    ) -> None:
        """Draw the digits that the step starts from, and strike out those that it removes."""
        network, marks, struck = self.network, {}, []
        for unknown in dict.fromkeys(u for each in constraints for u in each.unknowns):
            is_blank = unknown in self.problem._asked and unknown not in self.entries
            mask, gone = network.mask(state, unknown), network.mask(removed, unknown)
            if is_blank and self.problem._is_digit(unknown):
                if gone or mask != network.domains[unknown]:
                    marks[cell_of(unknown)] = [SYMBOLS[value] for value in members(mask)]
                struck += [(cell_of(unknown), SYMBOLS[value]) for value in members(gone)]
        if marks:
            overlay["marks"] = marks
            overlay["highlights"].setdefault("elimination", []).extend(struck)

    def _supposition(self, deduction: Deduction) -> str:
        network, (*chain, last) = self.network, deduction.chain
        [unknown], bit = network.owners(deduction.removed), deduction.removed.bit_length() - 1
        said = [f"Suppose that {self.fact([unknown], bit % network.width)}."]
        if len(chain) <= _SENTENCES:
            said += self._told(chain, sum(each.removed for each in chain))
        else:
            said.append(f"Then, rule by rule, {self._outline(chain)}.")
        constraint = network.constraints[last.constraint]
        if emptied := [u for u in constraint.unknowns if not network.mask(last.state, u)]:
            is_digit = self.problem._is_digit(emptied[0])
            said.append(
                f"That leaves no digit for {self.name(emptied[0])}."
                if is_digit
                else f"That is a contradiction at {self.name(emptied[0])}."
            )
        else:
            said.append(f"That cannot be, as {constraint.says}.")
        said.append(f"So {self._facts(deduction.removed, self.state ^ deduction.removed)}.")
        return " ".join(said)

    def _outline(self, chain: list[Inference]) -> str:
        """The first and last of a long chain's findings."""
        facts = [self._facts(each.removed, each.state ^ each.removed) for each in chain]
        if len(facts) > 5:
            facts[2:-2] = [f"{len(facts) - 4} more steps follow among the marked cells"]
        return f"{'; '.join(facts[:-1])}; and {facts[-1]}"

    def _told(self, chain: list[Inference], wanted: int, state: int | None = None) -> list[str]:
        """A sentence for each rule in turn. With a `state`, they start from what it shows."""
        said, constraints = [], self.network.constraints
        for says, group in itertools.groupby(chain, lambda each: constraints[each.constraint].says):
            inferences = list(group)
            removed = sum(each.removed for each in inferences) & wanted
            after = (inferences[-1].state if state is None else state) & ~removed
            state = state and after
            said.append(sentence(f"{says}, so {self._facts(removed, after)}"))
        return said

    def _facts(self, removed: int, after: int) -> str:
        """What removing these candidates shows, given the state that it leads to."""
        network = self.network
        settled: dict[tuple[bool, int], list[Unknown]] = {}
        others: dict[str, list[str]] = {}
        for unknown in network.owners(removed):
            gone, left = network.mask(removed, unknown), network.mask(after, unknown)
            if left.bit_count() == 1 or not self.problem._is_digit(unknown):
                # Shading or a line with no candidate left has been forced both ways.
                for value in members(left) or [1 - each for each in members(gone)]:
                    settled.setdefault((isinstance(unknown, Edge), value), []).append(unknown)
                continue
            is_shorter = 0 < left.bit_count() < gone.bit_count()
            verb, mask = ("must", left) if is_shorter else ("cannot", gone)
            digits = listed([SYMBOLS[value] for value in members(mask)], "or")
            others.setdefault(f"{verb} be {digits}", []).append(self.name(unknown))
        facts = [self.fact(unknowns, value) for (_, value), unknowns in sorted(settled.items())]
        facts += [f"{listed(names)} {claim}" for claim, names in others.items()]
        return ", and ".join(facts)
