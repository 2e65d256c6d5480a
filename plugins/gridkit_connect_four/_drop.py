"""Connect-four's move."""

from typing import Any

import attrs

from gridkit import NotationError, as_integer


def _column(value: Any) -> int:
    return as_integer(value, "a column, counted from 0,", error=NotationError)


@attrs.frozen(repr=False)
class Drop:
    """A disc dropped in a column. `Drop(3)` is written `4`."""

    col: int = attrs.field(converter=_column)

    def __str__(self) -> str:
        return str(self.col + 1)

    def __repr__(self) -> str:
        return f"Drop({self.col})"
