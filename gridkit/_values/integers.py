"""What counts as an integer: NumPy's do, booleans do not."""

import operator
from typing import Any

from gridkit._values.errors import GridkitError, OptionsError, quote


def is_integer(value: Any) -> bool:
    if type(value) is int:
        return True
    # Before version 2.3, NumPy lets its booleans be used as indexes.
    if isinstance(value, bool) or getattr(getattr(value, "dtype", None), "kind", "") == "b":
        return False
    try:
        operator.index(value)
    except TypeError:
        return False
    return True


def as_integer(
    value: Any,
    name: str,
    *,
    low: int | None = None,
    high: int | None = None,
    error: type[GridkitError] = OptionsError,
) -> int:
    """Convert an integer from `low` to `high`, NumPy's too but no boolean, or raise `error`.

    Examples:
        >>> as_integer(True, "depth", low=1)
        Traceback (most recent call last):
        gridkit._values.errors.OptionsError: depth must be an integer from 1, not True
    """
    if is_integer(value):
        number = operator.index(value)
        if (low is None or low <= number) and (high is None or number <= high):
            return number
    raise error(f"{name} must be an integer{bounds(low, high)}, not {quote(value)}")


def bounds(low: int | None, high: int | None) -> str:
    """The words that follow "an integer"."""
    if low is None:
        return "" if high is None else f" up to {high}"
    return f" from {low}" if high is None else f" from {low} to {high}"
