"""The positions that searches step: the engine's `BarePosition`, or a `StatePosition`."""

import contextlib
from collections.abc import Hashable, Iterator
from typing import Any, NoReturn, Protocol, Self

from gridkit._engine.game import Game
from gridkit._engine.internal import (
    BarePosition,
    random_state,
    restart_round,
    rules_fault,
    sealed_moves,
    set_random_state,
)
from gridkit._rules.turn import Turn
from gridkit._values.errors import GridkitError, IllegalMoveError, OptionsError, PluginError, quote
from gridkit._values.outcome import Outcome
from gridkit._values.random import Random


class Steppable(Protocol):
    """What a search needs of a position."""

    @property
    def turn(self) -> Turn[Any]: ...
    @property
    def outcome(self) -> Outcome | None: ...
    def legal_moves(self) -> tuple[Any, ...]: ...
    def advance(self, move: Any) -> None: ...
    def copy(self) -> Self: ...
    def imagine(self, random: Random, player: str | None = None) -> Self: ...
    def key(self) -> Hashable: ...
    def returns(self) -> dict[str, float]: ...


class UsersError(Exception):
    """Carries an error from a user's function past `blaming_the_rules`, which raises it again."""


def check_game(game: object) -> None:
    if not isinstance(game, Game):
        raise OptionsError(f"a search needs a Game, not {quote(game)}")


def legal_moves(game: Game[Any, Any]) -> tuple[Any, ...]:
    """The moves that an agent chooses from."""
    check_game(game)
    if game.is_over:
        raise IllegalMoveError("the game is over, so there is no move to choose")
    return game.legal_moves() or stuck()


def stuck() -> NoReturn:
    raise PluginError("no move is legal, but the game is not over; its rules must pass, or end it")


def guess(game: Game[Any, Any], random: Random) -> Game[Any, Any]:
    """A determinization for the player to move, in which nobody has sealed a move yet."""
    legal_moves(game)
    twin = game.imagine(random.below(2**64), player=game.player)
    if sealed_moves(twin.turn):
        restart_round(twin, twin.turn.player)
    return twin


def may_end(position: Steppable, move: Any) -> bool:
    """False if the rules say that the move leaves the game going. Asking them needs no copy."""
    if not isinstance(position, BarePosition):
        return True
    turn = position.turn
    undrawn = random_state(turn.random)
    step = position.rules.apply(turn, move)
    set_random_state(turn.random, undrawn)
    return step.outcome is not None


def is_scored(game: Game[Any, Any]) -> bool:
    """Whether its returns are points, and so not between -1 and 1."""
    return len(game.players) == 1 and game.score is not None


@contextlib.contextmanager
def blaming_the_rules(game: Game[Any, Any]) -> Iterator[None]:
    """Report a fault on a bare position as `Game` would."""
    try:
        yield
    except (GridkitError, MemoryError):
        raise
    except UsersError as wrapped:
        error = wrapped.args[0]
    except Exception as fault:
        raise rules_fault(game, "play a move in a search", fault) from fault
    else:
        return
    raise error
