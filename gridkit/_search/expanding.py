"""How the exact searches in Python list a position's children, and tell positions apart."""

from collections.abc import Hashable, Iterator
from typing import Any, NoReturn

from gridkit._engine.internal import board_key, random_state
from gridkit._search.positions import Steppable, stuck
from gridkit._search.state_position import StatePosition
from gridkit._values.errors import OptionsError


def children(position: Steppable, first: Any = None) -> Iterator[tuple[Any, Steppable]]:
    """Each legal move of a game that is not over, with the position after it."""
    undrawn, moves = random_state(position.turn.random), position.legal_moves() or stuck()
    for move in moves if first is None else sorted(moves, key=lambda move: move != first):
        child = position.copy()
        child.advance(move)
        if random_state(child.turn.random) != undrawn:
            refuse_chance()
        yield move, child


def refuse_chance() -> NoReturn:
    raise OptionsError(
        "an exact search needs a game without chance, and here a move draws a random number;"
        " try analysis.survey, or an agent's analyze"
    )


def identity(position: Steppable) -> Hashable:
    """A position's key. A finished game has no future, so only its cells and result count."""
    if position.outcome is None:
        return position.key()
    turn = position.turn
    cells = position.cells() if isinstance(position, StatePosition) else board_key(turn.board)
    return cells, turn.score, *position.returns().values()


def result_for(player: str, finished: Steppable) -> int:
    """1, 0 or -1, in a game of two players."""
    returns = finished.returns()
    if sum(returns.values()):
        raise OptionsError(
            "only a game in which one player's win is the other's loss can be solved, and here"
            " both can lose; if that is meant as a draw, end it with Outcome.draw"
        )
    return int(returns[player])
