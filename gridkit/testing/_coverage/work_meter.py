"""Counting work without a clock, so that a run is short on slow rules and still repeats.

The unit is a *step*, about one line of Python. The probes count the rules' own work exactly. The
rest, in gridkit and other libraries, is counted by tracing a job now and then, and jobs of the
same kind are charged the average.
"""

import contextlib
import gc
import itertools
import operator
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator
from types import FrameType
from typing import Any, TypeVar

from gridkit.testing._coverage.probes import Probes

T = TypeVar("T")

BUDGET = 40_000_000
"""The steps of a run at the usual effort."""

MOST_CALLS = 20_000
"""Its calls of `legal_moves` and `apply`, which may be slow in code that has no lines to count."""

_TICK = 3  # The steps in a pass of a loop, or a call, of the rules.
_CALL = BUDGET // MOST_CALLS
_JOB = 25  # The meter's own steps.
_TRACING = 5  # How many times slower a traced job is.
_MOST_ESTIMATED = BUDGET // 40
_TOO_LONG_TO_TRACE = BUDGET // 200


class TooLong(BaseException):
    """Raised inside the rules to stop a job. Their `except Exception` must not catch it."""


def _stop() -> Iterator[None]:
    raise TooLong
    yield


class _Price:
    """What jobs of one kind cost outside the probed code."""

    def __init__(self) -> None:
        self.runs = self.samples = self.steps = self.calls = 0

    def is_due(self) -> bool:
        return not self.samples or self.runs in (6, 30) or self.runs % 150 == 0


class Meter:
    """Runs jobs, and adds up their steps in `spent` and their calls of the rules in `calls`."""

    def __init__(self, probes: Probes) -> None:
        self.probes = probes
        self.spent = self.calls = 0
        self.tracing = 0
        """The part of `spent` that went on tracing."""
        self.last = 0
        """The steps of the last job, without its tracing."""
        self._prices: dict[Hashable, _Price] = {}
        self._limit = 0
        self._ticks_left: Iterator[None] = iter(())

    def run(self, kind: Hashable, job: Callable[[], T], limit: int, call_weight: float = 1) -> T:
        """Run a job, which must be safe to run twice. Past `limit` steps it raises `TooLong`.

        Each of its calls of `legal_moves` and `apply` counts as `call_weight` calls.
        """
        price = self._prices.get(kind) or self._prices.setdefault(kind, _Price())
        price.runs += 1
        self._arm(limit)
        try:
            result = job()
        except BaseException:
            self._charge(self._steps() + _CALL, self.probes.calls)
            raise
        else:
            steps, calls = self._steps(), self.probes.calls
            if price.is_due():
                self._sample(price, job, steps)
            self.last = steps + price.steps // price.samples
            self._charge(self.last, round(call_weight * (calls + price.calls / price.samples)))
            return result
        finally:
            self._disarm()

    def estimate(self, job: Callable[[], object], limit: int, *, stops: bool) -> int:
        """Run a job once, and return its steps rounded up to a power of two, but charge nothing.

        Tracing is slow, so it ends at `_MOST_ESTIMATED` steps. A job that goes on is taken to be
        four times as long; or if it `stops`, it raises `TooLong`.
        """
        steps = 0

        def on_line(frame: FrameType, event: str, argument: object) -> Any:
            nonlocal steps
            if (steps := steps + 1) > _MOST_ESTIMATED:
                sys.settrace(None)
                if stops:
                    raise TooLong
            return on_line

        tracer = sys.gettrace()
        self._arm(limit)
        sys.settrace(on_line)
        try:
            job()
        finally:
            sys.settrace(tracer)
            self._disarm()
        return 4 * _MOST_ESTIMATED if steps > _MOST_ESTIMATED else 1 << steps.bit_length()

    def _charge(self, steps: int, calls: int) -> None:
        self.spent += max(steps, _CALL * calls) + _JOB
        self.calls += calls

    @property
    def useful(self) -> int:
        return self.spent - self.tracing

    def within(self, items: Iterable[T], steps: int) -> Iterator[T]:
        """The items, until the rules have taken that many steps over them. There is always one."""
        limit = self.used() + steps
        for item in items:
            yield item
            if self.used() > limit:
                return

    def _arm(self, limit: int) -> None:
        self._limit = limit // _TICK
        self._ticks_left = itertools.repeat(None, self._limit)
        self.probes.tick = itertools.chain(self._ticks_left, _stop()).__next__
        self.probes.calls = 0

    def _disarm(self) -> None:
        """Let the rules run without a limit, between jobs."""
        self._arm(sys.maxsize)

    def _steps(self) -> int:
        return (self._limit - operator.length_hint(self._ticks_left)) * _TICK

    def used(self) -> int:
        """The steps that the rules have taken in the present job."""
        return max(self._steps(), self.probes.calls * _CALL)

    def _sample(self, price: _Price, job: Callable[[], object], own_steps: int) -> None:
        """Trace a second run of the job. The first has filled the caches, so the count repeats."""
        price.samples += 1
        if self.used() > _TOO_LONG_TO_TRACE and price.samples > 1:
            price.steps += price.steps // (price.samples - 1)
            price.calls += price.calls // (price.samples - 1)
            return
        if own_steps > _TOO_LONG_TO_TRACE:
            price.steps += own_steps
            return
        steps = calls = 0
        probed, hooks = self.probes.codes, {id(code) for code in self.probes.hooks}

        def on_line(frame: FrameType, event: str, argument: object) -> Any:
            nonlocal steps
            steps += 1
            return on_line

        def on_call(frame: FrameType, event: str, argument: object) -> Any:
            nonlocal calls
            code = frame.f_code
            if id(code) in probed or code is Probes.answer.__code__:
                return None
            # A generator is "called" again for each item, on a later line.
            calls += id(code) in hooks and frame.f_lineno == code.co_firstlineno
            return on_line

        self._disarm()
        tracer, collects = sys.gettrace(), gc.isenabled()
        gc.disable()  # A collection would run lines that are no part of the job.
        sys.settrace(on_call)
        try:
            with contextlib.suppress(Exception):  # Rules that do not repeat: a law will say so.
                job()
        finally:
            sys.settrace(tracer)
            if collects:
                gc.enable()
        price.steps += steps
        price.calls += calls
        before = self.spent
        self._charge((steps + own_steps) * _TRACING, calls + self.probes.calls)
        self.tracing += self.spent - before
