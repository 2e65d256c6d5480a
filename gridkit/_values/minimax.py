"""The scores of exact searches, in Python and compiled. A score is for the player to move.

A win in n plies is `WIN - n`, a loss in n plies is its negative, and a draw is 0. So a quicker win
and a slower loss score higher. Wins that are too far off to count all score 1.
"""

WIN = 2**15 - 1
GRAPH_WIN = 2**30
"""It stands for `WIN` in the scores of a whole graph, where no win is too far off to count."""


def later(score: int) -> int:
    """The same result, one ply further off."""
    return score - (score > 1) + (score < -1)


def needed(goal: int) -> int:
    """The least score that reaches `goal` when it is one ply further off."""
    return goal + (goal > 1) - (goal < 0)
