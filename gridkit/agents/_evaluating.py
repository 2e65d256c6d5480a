"""The values that users' functions give to positions."""

import math
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from gridkit._engine.game import Game
from gridkit._engine.internal import game_at
from gridkit._search.positions import UsersError, is_scored
from gridkit._values.errors import OptionsError, quote

Returns: TypeAlias = Mapping[str, float]
Value: TypeAlias = float | Returns
Evaluate: TypeAlias = Callable[[Game[Any, Any]], Value]


def evaluated(evaluate: Evaluate, position: Any, like: Game[Any, Any]) -> tuple[Value, Any]:
    """A user's value of a bare position, and the game that the function was shown."""
    game = game_at(position.copy(), like)
    try:
        return evaluate(game), game
    except Exception as error:
        raise UsersError(error) from None


def as_returns(value: Any, game: Game[Any, Any]) -> Returns:
    """A user's value of a game for each player. A number is the mover's, and the others' loss."""
    players = game.players
    try:
        if isinstance(value, Mapping):
            returns = {player: float(value[player]) for player in players}
        else:
            returns = dict.fromkeys(players, -float(value))
            returns[game.turn.player] *= -1
        if not any(map(math.isnan, returns.values())):
            return returns
    except (KeyError, TypeError, ValueError):
        pass
    raise OptionsError(
        f"a position's value must be a number, or a mapping with a number for each of {players},"
        f" not {quote(value)}"
    )


def as_estimate(value: Any, game: Game[Any, Any]) -> Returns:
    """As `as_returns`, for a search that averages values with real results."""
    returns = as_returns(value, game)
    if not is_scored(game):
        return {player: max(-1.0, min(each, 1.0)) for player, each in returns.items()}
    if math.isinf(returns[game.turn.player]):
        raise OptionsError("the value of a game with a score must be finite")
    return returns
