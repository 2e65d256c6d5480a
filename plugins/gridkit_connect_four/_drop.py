"""Connect-four's move."""

import operator
from typing import Any

import attrs

from gridkit import NotationError


def _column(value: Any) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise NotationError(f"a column is an integer, counted from 0, not {value!r}")
    return operator.index(value)


@attrs.frozen(repr=False)
class Drop:
    """A disc dropped in a column. `Drop(3)` is written `4`."""

    col: int = attrs.field(converter=_column)

    def __str__(self) -> str:
        return str(self.col + 1)

    def __repr__(self) -> str:
        return f"Drop({self.col})"
