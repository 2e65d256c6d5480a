"""A limit on the size of new boards, which stops a game's `start` before it fills a large one."""

from contextvars import ContextVar

from gridkit._values.errors import FormatError

MAX_CELLS: ContextVar[int | None] = ContextVar("MAX_CELLS", default=None)
"""Set while a save or a position is read."""


def check_cells(rows: int, cols: int) -> None:
    if (most := MAX_CELLS.get()) is not None and rows * cols > most:
        raise FormatError(
            f"the game needs a board of {rows} by {cols} cells, more than max_cells={most}"
        )
