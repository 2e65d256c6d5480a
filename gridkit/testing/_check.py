"""`check_game`: its arguments, and how its results reach the caller."""

import contextlib
import os
import sys
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple

import attrs

from gridkit._registry.registry import AnyRules, Registry
from gridkit._symmetry import symmetries_of
from gridkit._values.errors import GridkitError, OptionsError, PluginError, quote, unknown
from gridkit._values.integers import as_integer
from gridkit._values.random import checked_seed
from gridkit.testing._claims.reference import reference_rules
from gridkit.testing._claims.symmetries import Matcher
from gridkit.testing._exploring.starts import Given, openings_of
from gridkit.testing._laws import CLAIMS, LAWS
from gridkit.testing._reporting.failure_store import FailureStore
from gridkit.testing._reporting.messages import message
from gridkit.testing._reporting.report import Report
from gridkit.testing._run import Run
from gridkit.testing._trials.claims import Invariant, checked_claims
from gridkit.testing._trials.subject import Subject, subject_for
from gridkit.testing._trials.trial import BrokenLawError


class Verdict(NamedTuple):
    report: Report
    errors: dict[str, AssertionError]
    """By law."""
    unchecked: dict[str, str]
    """Why, by law."""
    advice: list[str]


def _show_nothing(done: float) -> None:
    pass


def check_game(
    name: AnyRules,
    *,
    options: Mapping[str, Any] | None = None,
    registry: Registry | None = None,
    laws: Collection[str] | None = None,
    seed: int = 0,
    effort: int = 1,
    starts: Iterable[Given] = (),
    failures: str | os.PathLike[str] | None = None,
    progress: bool | Callable[[float], object] = False,
    reference: AnyRules | None = None,
    invariants: Invariant | Iterable[Invariant] = (),
    symmetries: str | Iterable[str] = (),
) -> Report:
    """Play seeded games, steered towards rare positions, and hold them to every law and claim.

    Args:
        name: A game's name, a rules class, or a rules object, whose options count as `options`.
        options: Check these alone. By default it checks the default options, each preset, and
            values from the ranges that `option` declares.
        registry: Where to find the name.
        laws: Check only these, of `LAWS`. Claims are checked in any case.
        seed: Another seed plays other games.
        effort: How many times the usual work to do.
        starts: Positions to examine and play on from: games, boards, or lists of moves.
        failures: A folder in which to keep failures. They are replayed first in the next run.
        progress: `True` to show progress on standard error, or a function to call with the part
            that is done, from 0 to 1.
        reference: Other rules with the same notation, whose legal moves, boards, status and
            results must agree with the game's.
        invariants: Functions of a game, each of which fails by raising or returning `False`.
        symmetries: Names such as "mirror-left-right" or "half-turn + exchange-players".

    Returns:
        What the run covered, with the lines and branches of the rules that it never reached.

    Raises:
        AssertionError: It names the first law or claim that is broken, with code to paste.
        OptionsError: An argument is wrong, or a claim cannot apply to the game.
    """
    __tracebackhide__ = True
    chosen = list(LAWS) if laws is None else [laws] if isinstance(laws, str) else list(laws)
    for law in chosen:
        if law not in LAWS:
            raise OptionsError(unknown("law", law, LAWS))
    effort = as_integer(effort, "effort", low=1)
    if not (isinstance(progress, bool) or callable(progress)):
        raise OptionsError(f"progress must be True, False or a function, not {quote(progress)}")
    seed = checked_seed(seed)
    subject = with_claims(
        subject_for(name, options, registry), registry, seed,
        reference=reference, invariants=invariants, symmetries=symmetries,
    )  # fmt: skip
    if not (chosen or claimed(subject)):
        raise OptionsError("that would check nothing: give a law or a claim")
    if isinstance(progress, bool):
        progress = _Percentage(subject.info.name) if progress else _show_nothing
    verdict = judge(subject, chosen, seed, effort, starts, failures, progress)
    for law, why in verdict.unchecked.items():
        warnings.warn(f'"{law}" is not checked: {why}', stacklevel=2)
    for error in verdict.errors.values():
        raise error
    for advice in verdict.advice:
        warnings.warn(advice, stacklevel=2)
    return verdict.report


def with_claims(
    subject: Subject,
    registry: Registry | None = None,
    seed: int = 0,
    *,
    reference: AnyRules | None = None,
    invariants: Invariant | Iterable[Invariant] = (),
    symmetries: str | Iterable[str] = (),
) -> Subject:
    """The subject with these claims. Raises `OptionsError` for one that cannot apply to it."""
    claims = checked_claims(reference, invariants, symmetries, registry)
    subject = attrs.evolve(subject, claims=claims)
    if claims.reference is not None:
        reference_rules(subject)
    if claims.symmetries:
        try:
            game = subject.create(seed)
        except GridkitError:  # A law reports it.
            return subject
        for symmetry in symmetries_of(game, claims.symmetries):
            with contextlib.suppress(BrokenLawError, PluginError):  # So are these.
                Matcher(symmetry).begin(game)
    return subject


def claimed(subject: Subject) -> list[str]:
    """The names of the checks that its claims call for."""
    claims = subject.claims
    given = claims.reference, claims.invariants, claims.symmetries
    return [name for name, claim in zip(CLAIMS, given, strict=True) if claim]


def judge(
    subject: Subject,
    laws: Collection[str] = LAWS,
    seed: int = 0,
    effort: float = 1,
    starts: Iterable[Given] = (),
    failures: str | os.PathLike[str] | None = None,
    progress: Callable[[float], object] = _show_nothing,
    *,
    stops: bool = True,
) -> Verdict:
    """Run the kit. Unless it `stops` at the first broken law, each law gets a verdict."""
    openings = list(openings_of(subject, starts, seed))
    kept = None if failures is None else FailureStore(failures, subject.info.name)
    run = Run(subject, [*laws, *claimed(subject)], seed, effort, stops=stops)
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
