"""Rules that state their puzzle as constraints, and the functions that work on their games."""

import abc
from collections.abc import Iterator, Mapping
from typing import Any

from gridkit._engine.game import Game
from gridkit._rules.hints import ExplainedRules, Hint
from gridkit._rules.turn import Turn
from gridkit._values.board import CellT
from gridkit._values.diff import MoveT
from gridkit._values.errors import GridkitError, OptionsError, quote
from gridkit._values.integers import as_integer
from gridkit.puzzles._hints import advise
from gridkit.puzzles._problem import Problem
from gridkit.puzzles._solving import Grade, grade_of, nearest_solution, solutions
from gridkit.puzzles._unknowns import Solution, Unknown


class ConstrainedRules(ExplainedRules[CellT, MoveT]):
    """A base for rules with cells and moves of their own, which gain solving, grades and hints.

    The game must be won when the entries meet the constraints, taking a blank cell or edge as 0.
    """

    __slots__ = ()

    @abc.abstractmethod
    def problem(self, turn: Turn[CellT]) -> Problem:
        """The puzzle, whatever has been entered. Cache it, as its solution is kept with it."""

    @abc.abstractmethod
    def entries(self, turn: Turn[CellT]) -> Mapping[Any, int]:
        """The value of each unknown that is filled in. A cell that is crossed out has 0."""

    @abc.abstractmethod
    def move_for(self, turn: Turn[CellT], unknown: Any, value: int | None) -> MoveT:
        """The move that gives an unknown a value that it lacks, or for `None` makes it blank."""

    def explain(self, turn: Turn[CellT]) -> Hint[MoveT]:
        """A mistake to take back, or else the simplest deduction."""
        unknown, value, steps = advise(self.problem(turn), self.entries(turn))
        return Hint(self.move_for(turn, unknown, value), steps)

    def finishing_move(self, turn: Turn[CellT]) -> MoveT | None:
        """The first of the moves that `solve` gives."""
        solution = nearest_solution(self.problem(turn), self.entries(turn))
        return None if solution is None else next(_moves_to(self, turn, solution), None)


def _moves_to(
    rules: ConstrainedRules[CellT, MoveT], turn: Turn[CellT], solution: Solution
) -> Iterator[MoveT]:
    problem, entries = rules.problem(turn), rules.entries(turn)
    unknown: Unknown
    for unknown in problem._asked:
        if (value := solution[unknown]) or problem._is_digit(unknown):
            if entries.get(unknown) != value:
                yield rules.move_for(turn, unknown, value)
        elif entries.get(unknown):
            yield rules.move_for(turn, unknown, None)


def rules_of(game: Game[CellT, MoveT]) -> ConstrainedRules[CellT, MoveT]:
    if not isinstance(game, Game):
        raise OptionsError(f"a game is needed, such as create() gives, not {quote(game)}")
    if not isinstance(game.rules, ConstrainedRules):
        raise GridkitError(
            f"{game.name} states no constraints: its rules are not a Genre or ConstrainedRules"
        )
    return game.rules


def solve(game: Game[CellT, MoveT]) -> list[MoveT] | None:
    """The moves that finish a puzzle from where it stands, mistakes put right; `None` if it has
    no solution. The game is not changed.

    Raises:
        BudgetError: The solver gave up.
    """
    rules = rules_of(game)
    problem = rules.problem(game.turn)
    count = len(solutions(problem))
    if (solution := nearest_solution(problem, rules.entries(game.turn))) is None:
        return None
    moves = [] if game.is_over else list(_moves_to(rules, game.turn, solution))
    if count > 1:  # The way to one solution may pass through another.
        trial = game.copy()
        return [move for move in moves if not trial.is_over and trial.play(move)]
    return moves


def count_solutions(game: Game[Any, Any], limit: int = 2) -> int:
    """How many solutions the puzzle has, up to `limit`. The player's entries do not matter.

    Raises:
        BudgetError: The solver gave up.
    """
    limit = as_integer(limit, "limit", low=1)
    return len(solutions(rules_of(game).problem(game.turn), limit))


def grade(game: Game[Any, Any]) -> Grade:
    """The difficulty of the whole puzzle, from the deductions that it needs.

    Raises:
        GridkitError: The puzzle has no solution, or several.
    """
    return grade_of(rules_of(game).problem(game.turn))
