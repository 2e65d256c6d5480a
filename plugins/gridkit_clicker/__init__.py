"""The colour clicker: each click colours a cell and a few others, until the board is full."""

import gridkit
from gridkit_clicker._rules import Click, Clicker, Splash

__all__ = ["Click", "Clicker", "Splash"]

# Without this mark, pytest warns if the package was imported before `pytest.main()` was called.
__doc__ = f"{__doc__}\n\nPYTEST_DONT_REWRITE"


@gridkit.hookimpl
def gridkit_game() -> type[Clicker]:
    return Clicker
