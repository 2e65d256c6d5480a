"""Exact answers about any game: values, best moves, shortest solutions and counts. And surveys."""

from gridkit._search.exact import Solution, count_positions, move_values, shortest, solve
from gridkit.analysis._survey import Estimate, Survey, survey

__all__ = [
    "Estimate",
    "Solution",
    "Survey",
    "count_positions",
    "move_values",
    "shortest",
    "solve",
    "survey",
]
