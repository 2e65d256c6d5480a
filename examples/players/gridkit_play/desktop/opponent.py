"""The computer's moves, at each strength."""

from typing import Any

import gridkit
import gridkit_connect_four as connect_four
from gridkit.agents import Agent, MonteCarloAgent, RandomAgent

from .. import warming

# The most simulations and seconds for a move.
STRENGTHS = {
    "beginner": (15, 0.6),
    "casual": (200, 0.6),
    "strong": (None, 0.6),
    "strongest": (None, 3.0),
}
DEFAULT_STRENGTH = "strong"


def is_handicap(strength: str) -> bool:
    """Whether a game against this strength ranks among the assisted ones."""
    return STRENGTHS[strength][0] is not None


def think(game: gridkit.Game[Any, Any], strength: str) -> Any:
    simulations, seconds = STRENGTHS[strength]
    agent: Agent = MonteCarloAgent(simulations=simulations, seconds=seconds)
    if simulations is None and type(game.rules) is connect_four.ConnectFour:
        is_ready = warming.is_ready(game.name)  # Or making the agent would wait for the compiler.
        agent = connect_four.PerfectAgent(seconds=seconds, backend="auto" if is_ready else "python")
    try:
        return agent.choose(game)
    except gridkit.GridkitError:  # It has secrets, and cannot be searched fairly.
        return RandomAgent().choose(game)
