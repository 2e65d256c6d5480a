"""The conformance kit: laws that every game must keep, and tools for its own property tests.

It needs the `testing` extra. `pytest --gridkit NAME` reports each law as a test of its own.
"""

from gridkit._values.errors import missing_extra

try:
    import hypothesis as _hypothesis  # noqa: F401
except ImportError as error:
    raise missing_extra("gridkit.testing", "testing") from error

from gridkit.testing._check import check_game
from gridkit.testing._laws import LAWS
from gridkit.testing._playthroughs import check_playthrough, perft
from gridkit.testing._reporting.report import Report
from gridkit.testing._strategies.machine import GameMachine
from gridkit.testing._strategies.strategies import (
    games,
    illegal_moves,
    legal_moves,
    options,
    positions,
    rare_games,
)

__all__ = [
    "LAWS",
    "GameMachine",
    "Report",
    "check_game",
    "check_playthrough",
    "games",
    "illegal_moves",
    "legal_moves",
    "options",
    "perft",
    "positions",
    "rare_games",
]
