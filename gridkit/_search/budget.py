"""The time and memory that an exact search may take, and its reports of progress."""

import gc
import math
import sys
import time
from collections.abc import Callable, Generator
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import TypeAlias, TypeVar

from gridkit._backend.policy import seconds_left
from gridkit._search.limits import check_function, checked_seconds, is_number
from gridkit._values.errors import BudgetError, OptionsError, quote

T = TypeVar("T")
Steps: TypeAlias = Generator[int, None, T]
"""A search that pauses now and then, with the number of moves that it has played since it last did.

It pauses by its work and never by the clock, so its answer does not depend on the machine's speed.
"""
Progress: TypeAlias = Callable[[int], object]

_REPORT_EVERY = 0.1  # Seconds.
_SHARED_TYPES = type, ModuleType, FunctionType, BuiltinFunctionType


class Budget:
    def __init__(self, seconds: float | None, memory_mb: float, progress: Progress | None) -> None:
        if not (is_number(memory_mb) and 1 <= memory_mb < math.inf):
            raise OptionsError(f"memory_mb must be a number of at least 1, not {quote(memory_mb)}")
        if progress is not None:
            check_function(progress, "progress")
        self.seconds, self.memory_mb = seconds, memory_mb
        self.memory = int(memory_mb * 2**20)
        self._deadline = time.monotonic() + checked_seconds(seconds)
        self._progress, self._work, self._reported, self._next_report = progress, 0, 0, 0.0

    def spend(self, work: int) -> None:
        """Count some moves. Raises `BudgetError` if the time is up."""
        self._work += work
        if (now := time.monotonic()) >= self._next_report:
            self._next_report = now + _REPORT_EVERY
            self.report()
        if now > self._deadline:
            raise BudgetError(
                f"no answer within seconds={self.seconds}, after {self._work:,} positions"
            )

    def report(self) -> None:
        if self._progress is not None and self._work > self._reported:
            work, self._reported = self._work - self._reported, self._work
            self._progress(work)

    def seconds_left(self) -> float | None:
        return None if self.seconds is None else self._deadline - time.monotonic()

    def allow_for_loading(self, began: float) -> None:
        """Give back part of the time that loading kernels has taken since `began`."""
        if self.seconds is not None:
            self._deadline = time.monotonic() + seconds_left(self._deadline - began, began)

    def out_of_memory(self, what: str) -> BudgetError:
        return BudgetError(f"no answer within memory_mb={self.memory_mb}: {what}")


class Scale:
    """Weighs Python objects, leaving out whatever they share with the `root` of a search."""

    def __init__(self, root: object) -> None:
        self._root = root
        self._shared: set[int] | None = None

    def bytes_in(self, value: object) -> int:
        if self._shared is None:
            self._shared = set(_sizes(self._root, set()))
        return sum(_sizes(value, self._shared).values())


def _sizes(value: object, skipped: set[int]) -> dict[int, int]:
    """The size of every object that `value` holds, by its id, as the allocator rounds it up."""
    sizes, waiting = {}, [value]
    while waiting:
        part = waiting.pop()
        if not (id(part) in sizes or id(part) in skipped or isinstance(part, _SHARED_TYPES)):
            sizes[id(part)] = -(-sys.getsizeof(part, 0) // 16) * 16
            waiting += gc.get_referents(part)
    return sizes
