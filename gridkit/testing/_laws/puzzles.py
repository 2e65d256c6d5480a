"""Laws about puzzles made of constraints. They look at the puzzle, so only at a game's start."""

from collections.abc import Callable

from gridkit.puzzles._laws import disagreement, not_unique
from gridkit.testing._trials.trial import BrokenLawError, Trial


def judge_and_encoding_agree(trial: Trial) -> None:
    """A puzzle's constraint allows just the values that its encoding for the solver does."""
    _require_no_fault(trial, lambda: disagreement(trial.game, trial.random()))


def generated_puzzles_are_unique(trial: Trial) -> None:
    """A generated puzzle has one solution, and the grade that was asked for."""
    _require_no_fault(trial, lambda: not_unique(trial.game))


def _require_no_fault(trial: Trial, find_fault: Callable[[], str | None]) -> None:
    try:
        fault = find_fault()
    except ImportError as error:
        trial.advice.add(f"its constraints are not checked: {error}")
        return
    if fault is not None:
        raise BrokenLawError(fault)
