"""`check_game`: its arguments, and how its results reach the caller."""

import os
import sys
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple

from gridkit._registry.registry import Registry, default_registry
from gridkit._rules.rules import Rules
from gridkit._values.errors import OptionsError, PluginError, quote, unknown
from gridkit._values.integers import as_integer
from gridkit._values.random import checked_seed
from gridkit.testing._exploring.starts import Given, openings_of
from gridkit.testing._laws import LAWS, STARTS
from gridkit.testing._reporting.failure_store import FailureStore
from gridkit.testing._reporting.report import Report
from gridkit.testing._reporting.shrinking import message
from gridkit.testing._run import Run
from gridkit.testing._trials.trial import Subject


class Verdict(NamedTuple):
    report: Report
    errors: dict[str, AssertionError]
    """By law."""
    unchecked: dict[str, str]
    """Why, by law."""
    advice: list[str]


def check_game(
    name: str | type[Rules[Any, Any]],
    *,
    options: Mapping[str, Any] | None = None,
    registry: Registry | None = None,
    laws: Collection[str] | None = None,
    seed: int = 0,
    effort: int = 1,
    starts: Iterable[Given] = (),
    failures: str | os.PathLike[str] | None = None,
    progress: bool | Callable[[float], object] = False,
) -> Report:
    """Play seeded games, steered towards rare positions, and hold them to every law.

    Args:
        name: A game's name, or a rules class that is not registered.
        options: Check these alone. By default it checks the default options, each preset, and
            values from the ranges that `option` declares.
        registry: Where to find the name.
        laws: Check only these, of `LAWS`.
        seed: Another seed plays other games.
        effort: How many times the usual work to do.
        starts: Positions to examine and play on from: games, boards, or lists of moves.
        failures: A folder in which to keep failures. They are replayed first in the next run.
        progress: `True` to show progress on standard error, or a function to call with the part
            that is done, from 0 to 1.

    Returns:
        What the run covered, with the lines and branches of the rules that it never reached.

    Raises:
        AssertionError: It names the first law that is broken, with code to paste that shows it.
    """
    __tracebackhide__ = True
    chosen = list(LAWS) if laws is None else [laws] if isinstance(laws, str) else list(laws)
    for law in chosen:
        if law not in LAWS:
            raise OptionsError(unknown("law", law, LAWS))
    if not chosen:
        raise OptionsError("that would check nothing: give a law")
    effort = as_integer(effort, "effort", low=1)
    if not (isinstance(progress, bool) or callable(progress)):
        raise OptionsError(f"progress must be True, False or a function, not {quote(progress)}")
    subject = subject_for(name, options, registry)
    if isinstance(progress, bool):
        progress = _Percentage(subject.info.name) if progress else float
    verdict = judge(subject, chosen, checked_seed(seed), effort, starts, failures, progress)
    for law, why in verdict.unchecked.items():
        warnings.warn(f'"{law}" is not checked: {why}', stacklevel=2)
    for error in verdict.errors.values():
        raise error
    for advice in verdict.advice:
        warnings.warn(advice, stacklevel=2)
    return verdict.report


def subject_for(
    name: str | type[Rules[Any, Any]],
    options: Mapping[str, Any] | None = None,
    registry: Registry | None = None,
) -> Subject:
    __tracebackhide__ = True
    try:
        if not isinstance(name, str):
            registry = Registry()
            registry.register(name)
            name = name.name
        registry = registry or default_registry
        info = registry.load(name)
    except PluginError as error:
        name = getattr(name, "name", name)
        raise AssertionError(f'{name} breaks the law "{STARTS}": {error}') from error
    info.configure(**(options or {}))
    return Subject(info, registry, dict(options or {}))


def judge(
    subject: Subject,
    laws: Collection[str] = LAWS,
    seed: int = 0,
    effort: float = 1,
    starts: Iterable[Given] = (),
    failures: str | os.PathLike[str] | None = None,
    progress: Callable[[float], object] = float,
    *,
    stops: bool = True,
) -> Verdict:
    """Run the kit. Unless it `stops` at the first broken law, each law gets a verdict."""
    openings = list(openings_of(subject, starts, seed))
    kept = None if failures is None else FailureStore(failures, subject.info.name)
    run = Run(subject, laws, seed, effort, stops=stops)
    report, errors = run.go(openings, kept, progress), {}
    for law, failure in run.failures.items():
        errors[law] = AssertionError(message(failure))
        errors[law].__cause__ = failure.error
    advice = [f"{subject.info.name}: {each}" for each in sorted(run.examiner.advice)]
    return Verdict(report, errors, run.unchecked, advice)


class _Percentage:
    def __init__(self, name: str) -> None:
        self._name, self._shown = name, -1

    def __call__(self, done: float) -> None:
        if (percent := int(100 * done)) > self._shown:
            self._shown, end = percent, "\n" * (done == 1)
            print(f"\rchecking {self._name}: {percent}%", end=end, file=sys.stderr, flush=True)
