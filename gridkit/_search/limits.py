"""The limits that searches share, and checks of their arguments."""

import math
import numbers
import time
from collections.abc import Iterator
from typing import Any

from gridkit._values.errors import OptionsError, quote

WORTH_SECONDS = 1.0
"""Once searches take this long in all, loading compiled kernels pays."""
_SLICE = 0.005  # Seconds between looks at the clock in a compiled search, and chances for Ctrl-C.


def slices(seconds: float) -> Iterator[int]:
    """Amounts of work for the caller to do, sized by its pace to end on time. The first is 1."""
    amount, start = 1, time.monotonic()
    deadline = start + seconds
    while True:
        yield amount
        if (now := time.monotonic()) >= deadline:
            return
        pace = amount / max(now - start, 1e-6)
        amount, start = 1 + int(min(4 * amount, pace * min(_SLICE, (deadline - now) / 2))), now


def is_number(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def checked_seconds(seconds: Any) -> float:
    """A time limit as a float, which is infinite for `None`."""
    if seconds is None:
        return math.inf
    if not (is_number(seconds) and 0 < seconds < math.inf):
        raise OptionsError(f"seconds must be a number above 0, not {quote(seconds)}")
    return float(seconds)


def check_function(function: Any, name: str) -> None:
    if not callable(function):
        raise OptionsError(f"{name} must be a function, not {quote(function)}")
