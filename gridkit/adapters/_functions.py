"""What an environment would show of a game, for using a trained model outside one."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from gridkit._engine.game import Game
from gridkit._engine.internal import game_of
from gridkit._engine.view import View
from gridkit._rules.secrets import SecretRules
from gridkit._values.diff import MoveT
from gridkit._values.errors import (
    IllegalMoveError,
    OptionsError,
    missing_extra,
    quote,
    quote_move,
    unknown,
)
from gridkit._values.integers import is_integer

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from gridkit.adapters._actions import Actions, Choice
    from gridkit.adapters._planes import Planes


def observation(
    game: Game[Any, Any] | View[Any, Any], player: str | None = None, *, clicks: Sequence[int] = ()
) -> "NDArray[np.float32]":
    """The array that an environment gives a player: rows by columns by planes.

    Args:
        game: A game, or a player's view of one.
        player: The observer. By default the view's seat, or else the player to move. A finished
            game of several players needs one.
        clicks: The actions so far of a move that takes several.
    """
    _, planes = _encoding(game)
    if player is not None and player not in game.players:
        raise OptionsError(unknown("player", player, game.players))
    if isinstance(game, View):
        if player not in (None, game.seat):
            raise OptionsError(f"{game!r} cannot show what {player} sees")
        player, board = game.seat, game.board
    else:
        if (player := player or game.player) is None and len(game.players) > 1:
            raise OptionsError("the game is over, so name the player who observes it")
        player = player or game.players[0]
        board = game.view(player).board if isinstance(game.rules, SecretRules) else game.board
    clicked = _unfinished(game, clicks).clicks if len(clicks) else ()
    return planes.mark(planes.paint(board, game.layout), player, clicked)


def action_mask(
    game: Game[Any, Any] | View[Any, Any], *, clicks: Sequence[int] = ()
) -> "NDArray[np.int8]":
    """An array with 1 for each action that is legal now, after `clicks`, and 0 for the others."""
    return _unfinished(game, clicks).mask()


def move_to_actions(
    game: Game[Any, MoveT] | View[Any, MoveT], move: MoveT | str
) -> tuple[int, ...]:
    """The actions that make a legal move: one, or else its clicks if the game has no `all_moves`.

    Raises:
        NotationError: The text does not spell a move.
        IllegalMoveError: The move is not legal now.
    """
    actions, legal = _encoding(game)[0], game.legal_moves()
    if isinstance(move, str) and legal:
        move = game.rules.parse(game_of(game).turn, move)
    if id(move) not in map(id, legal) and move not in legal:
        raise IllegalMoveError(f"{quote_move(move)} is not a legal move now")
    if not actions.are_clicks:
        return (actions.number(move),)
    for clicks, spelled in actions.spellings(legal).items():
        if spelled == move:
            return clicks
    raise OptionsError(f"{game.name} has another move with the clicks of {move}; use all_moves()")


def actions_to_move(
    game: Game[Any, MoveT] | View[Any, MoveT], actions: int | Iterable[int]
) -> MoveT | None:
    """The move that an action, or a sequence of clicks, makes; `None` if more clicks must follow.

    Raises:
        IllegalMoveError: An action is masked out.
    """
    taken: Any = actions if isinstance(actions, Iterable) and not is_integer(actions) else [actions]
    move: MoveT | None = _follow(game, taken)[1]
    return move


class PolicyAgent:
    """An agent that plays by a policy, such as a model trained in one of the environments.

    Args:
        policy: Takes an observation and an action mask, and gives an action. For a move of several
            clicks it is called once for each.
    """

    def __init__(self, policy: "Callable[[NDArray[np.float32], NDArray[np.int8]], Any]") -> None:
        if not callable(policy):
            raise OptionsError(f"policy must be a function, not {quote(policy)}")
        self._policy = policy

    def choose(self, game: Game[Any, MoveT]) -> MoveT:
        """The policy's move. Raises `IllegalMoveError` if it is masked out, or the game is over."""
        if game.outcome is not None:
            raise IllegalMoveError(f"the game is over: {game.outcome.reason}")
        clicks: list[int] = []
        while True:
            seen, mask = observation(game, clicks=clicks), action_mask(game, clicks=clicks)
            clicks.append(self._policy(seen, mask))
            if (move := actions_to_move(game, clicks)) is not None:
                return move


def _encoding(game: Game[Any, Any] | View[Any, Any]) -> "tuple[Actions, Planes]":
    if not isinstance(game, Game | View):
        raise OptionsError(f"expected a game or a view, not {quote(game)}")
    try:
        from gridkit.adapters._encoding import encoding_of
    except ImportError as error:
        raise missing_extra("gridkit.adapters", "rl") from error
    return encoding_of(game)


def _follow(game: Game[Any, Any] | View[Any, Any], taken: Iterable[Any]) -> "tuple[Choice, Any]":
    """The choice after some actions, and the move that they make, if any."""
    actions = _encoding(game)[0]
    choice, move = actions.choice(game.legal_moves()), None
    for action in taken:
        action = actions.checked(action)
        if move is not None:
            raise IllegalMoveError(f"action {action} comes after the whole move {move}")
        if not choice.allowed[action]:
            raise IllegalMoveError(f"action {action} is masked out now")
        move = choice.take(action)
    return choice, move


def _unfinished(game: Game[Any, Any] | View[Any, Any], clicks: Sequence[int]) -> "Choice":
    choice, move = _follow(game, clicks)
    if move is not None:
        raise IllegalMoveError(f"those clicks make the whole move {move}; play it")
    return choice
