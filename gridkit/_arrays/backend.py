"""Whether array rules run as Python or compiled."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gridkit.bulk import Backend

MOVES_BEFORE_COMPILING = 3000
"""Of one kind of game, in one process. It is more than people play in a sitting."""

chosen: "Backend" = "auto"


def set_backend(backend: "Backend") -> "contextlib.AbstractContextManager[None]":
    """Choose how array rules run in this process. The games are the same either way.

    With `"auto"`, a game's rules are compiled once 3,000 of its moves have been played, if the
    `fast` extra is installed. `"python"` never loads Numba, and `"compiled"` loads it at once.
    The choice holds from now on; as a `with` statement, until the end of the block.

    Raises:
        ImportError: The back end is `"compiled"`, and Numba is missing or does not work.
    """
    from gridkit.bulk import use_compiled

    global chosen
    use_compiled(backend, worthwhile=False)
    previous, chosen = chosen, backend
    return _restoring(previous)


@contextlib.contextmanager
def _restoring(previous: "Backend") -> Iterator[None]:
    global chosen
    try:
        yield
    finally:
        chosen = previous
