"""Connect-four at any size: the game, an exact solver and a strongest opponent."""

import gridkit
from gridkit_connect_four._drop import Drop
from gridkit_connect_four._perfect import PerfectAgent
from gridkit_connect_four._rules import ConnectFour
from gridkit_connect_four._solver import score_moves, solve

__all__ = ["ConnectFour", "Drop", "PerfectAgent", "score_moves", "solve"]

# Without this mark, pytest warns if the package was imported before `pytest.main()` was called.
__doc__ = f"{__doc__}\n\nPYTEST_DONT_REWRITE"


@gridkit.hookimpl
def gridkit_game() -> type[ConnectFour]:
    return ConnectFour
