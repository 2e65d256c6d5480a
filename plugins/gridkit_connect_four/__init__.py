"""Connect-four at any size."""

import gridkit
from gridkit_connect_four._drop import Drop
from gridkit_connect_four._rules import ConnectFour

__all__ = ["ConnectFour", "Drop"]


@gridkit.hookimpl
def gridkit_game() -> type[ConnectFour]:
    return ConnectFour
