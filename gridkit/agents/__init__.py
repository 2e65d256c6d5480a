"""Opponents for any game, and matches between them."""

from gridkit._rules.rules import Search
from gridkit.agents._agents import Agent, MonteCarloAgent, RandomAgent
from gridkit.agents._alpha_beta import AlphaBetaAgent
from gridkit.agents._analysis import Analysis
from gridkit.agents._hint import hint
from gridkit.agents._match import play_games, play_match
from gridkit.agents._puct import PUCTAgent
from gridkit.agents._results import GameRecord, MatchResult
from gridkit.agents._round_robin import Standings, round_robin

__all__ = [
    "Agent",
    "AlphaBetaAgent",
    "Analysis",
    "GameRecord",
    "MatchResult",
    "MonteCarloAgent",
    "PUCTAgent",
    "RandomAgent",
    "Search",
    "Standings",
    "hint",
    "play_games",
    "play_match",
    "round_robin",
]
