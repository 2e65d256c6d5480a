"""The colour clicker: each click colours a cell and a few others, until the board is full."""

import gridkit
from gridkit_clicker._rules import Click, Clicker, Splash

__all__ = ["Click", "Clicker", "Splash"]


@gridkit.hookimpl
def gridkit_game() -> type[Clicker]:
    return Clicker
