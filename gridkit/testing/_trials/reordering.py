"""Reaching a position by another way: with its last moves reordered, or set up on its board."""

from collections.abc import Iterator
from typing import Any

from gridkit._arrays.machine import machine_for
from gridkit._arrays.nodes import Node
from gridkit._arrays.state import State
from gridkit._engine.game import Game
from gridkit._engine.internal import altered
from gridkit._values.errors import GridkitError, OptionsError, PluginError
from gridkit._values.random import Random
from gridkit.testing._trials.trial import AnyGame, BrokenLawError
from gridkit.testing._trials.whole_states import array_state

_REORDERINGS = 6


def reorderings(game: AnyGame, random: Random) -> Iterator[AnyGame]:
    """Games with the same last few moves in other orders. They may end on another board."""
    history = game.history
    for _ in range(_REORDERINGS if len(history) > 1 else 0):
        count = min(len(history), random.choice((2, 3, 3, 4, 5, 8)))
        other, moves, movers = game.copy(), list(history[-count:]), list[Any]()
        for _ in moves:
            other.undo()
            movers.insert(0, other.player)
        # Each player keeps their own moves. Half the time, only the first and last change places.
        hands = {p: [m for m, by in zip(moves, movers, strict=True) if by == p] for p in movers}
        for hand in hands.values():
            if random.below(2):
                random.shuffle(hand)
            else:
                hand[0], hand[-1] = hand[-1], hand[0]
        while (move := _first_legal(other, hands.get(other.player, []))) is not None:
            hands[other.player].remove(move)
            other.play(move)
        if len(other.history) == len(history) and other.history != history:
            yield other


def _first_legal(game: AnyGame, moves: list[Any]) -> Any:
    return next((move for move in moves if move in game.legal_moves()), None)


def lacks_load(game: AnyGame) -> bool:
    """Whether these are array rules whose state has no `load` method."""
    state = array_state(game)
    return state is not None and type(state).load is State.load


def set_up_again(game: AnyGame, seed: int) -> AnyGame | None:
    """A game on the same board; `None` if the rules refuse it."""
    try:
        twin = Game(game.rules, seed=seed, board=game.board.snapshot(), player=game.player)
    except (OptionsError, PluginError) as error:
        if isinstance(error.__cause__, ValueError | NotImplementedError | None):
            return None
        raise BrokenLawError(f"start_from fails on this board: {error}") from error.__cause__
    except GridkitError:
        return None
    if type(twin.turn.state) is Node and not twin.is_over:  # Its `load` may have another mover.
        rules: Any = twin.rules
        twin = altered(twin, state=machine_for(rules).node_for(twin.turn))
    return twin
