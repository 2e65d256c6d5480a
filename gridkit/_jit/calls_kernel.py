"""What a general kernel calls to play any game of array rules.

A game's rules are compiled into one function, whose address is in the game's `program`. These call
it through that address, so a kernel is compiled once for all games. The rules' errors propagate.

`state` is a packed state, `out` has room for `Native.most_actions`, and `random` is one `uint64`.
"""

from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils

from gridkit._arrays.packing import ENTRY, HAS_SCORE, IS_OVER, PLAYER, PLAYERS, SCORE
from gridkit._jit.decorators import inline, intrinsic
from gridkit._jit.translating.arrays_kernel import WORDS
from gridkit._jit.translating.random_kernel import below

__all__ = [
    "begin", "below", "is_legal", "is_over", "list_actions", "mark_actions", "mover", "play",
    "random_action", "result", "score",
]  # fmt: skip

PLAY, BEGIN, LIST, IS_LEGAL, RANDOM_ACTION, MARK = range(6)
ROOM = 4096  # The most legal actions, in a game that does not list all its actions.
ENTRY_SIGNATURE = types.int64(types.int64, WORDS, WORDS, types.int64, WORDS, WORDS)


@intrinsic
def words(_: Any, source: Any) -> Any:
    """The address of an array's items, or an integer as an address."""

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        pointer = context.get_value_type(WORDS)
        if isinstance(source, types.Integer):
            return builder.inttoptr(args[0], pointer)
        return builder.bitcast(context.make_array(source)(context, builder, args[0]).data, pointer)

    return WORDS(source), build


@intrinsic
def call(_: Any, job: Any, program: Any, state: Any, argument: Any, out: Any, random: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention = context.call_conv
        address = builder.load(cgutils.gep(builder, args[1], ENTRY))
        kind = convention.get_function_type(signature.return_type, signature.args)
        entry = builder.inttoptr(address, kind.as_pointer())
        status, value = convention.call_function(
            builder, entry, signature.return_type, signature.args, args
        )
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return value

    return ENTRY_SIGNATURE, build


@intrinsic
def _stack_room(_: Any) -> Any:
    def build(context: Any, builder: Any, *_: Any) -> Any:
        return cgutils.alloca_once(builder, context.get_value_type(types.int64), size=ROOM)

    return WORDS(), build


@inline
def play(program: Any, state: Any, action: int, random: Any) -> None:
    call(PLAY, words(program), words(state), action, words(0), words(random))


@inline
def begin(program: Any, state: Any, random: Any) -> None:
    """Turn a copy of `Native.blank` into a first position."""
    call(BEGIN, words(program), words(state), 0, words(0), words(random))


@inline
def list_actions(program: Any, state: Any, out: Any) -> Any:
    """Write the legal actions to `out`, and return their number."""
    return call(LIST, words(program), words(state), len(out), words(out), words(0))


@inline
def mark_actions(program: Any, state: Any, out: Any) -> Any:
    """Write 1 or 0 for each of the state's `actions`, by an `is_legal` that it must have.

    Listing takes a branch for each action that no processor can predict, and this takes none.
    """
    return call(MARK, words(program), words(state), len(out), words(out), words(0))


@inline
def random_action(program: Any, state: Any, out: Any, random: Any) -> Any:
    """One legal action, each as likely as the others."""
    return call(RANDOM_ACTION, words(program), words(state), len(out), words(out), words(random))


@inline
def is_legal(program: Any, state: Any, action: int) -> Any:
    """Whether one of the state's `actions` is legal."""
    return call(IS_LEGAL, words(program), words(state), action, _stack_room(), words(0)) != 0


@inline
def mover(state: Any) -> Any:
    """The player to move, from 0."""
    if not 1 <= state[PLAYER] <= state[PLAYERS]:
        raise ValueError("the player to move is not a player; they are numbered from 1")
    return state[PLAYER] - 1


@inline
def is_over(state: Any) -> Any:
    return state[IS_OVER] != 0


@inline
def score(state: Any) -> Any:
    return state[SCORE]


@inline
def result(state: Any, player: int) -> Any:
    """What `game.returns()` gives a player, counted from 0. The points end the state."""
    players = state[PLAYERS]
    first = len(state) - players
    own = state[first + player]
    if players == 1:
        return np.float64(state[SCORE] if state[HAS_SCORE] else own)
    behind = ahead = 0
    for other in range(first, first + players):
        behind += state[other] < own
        ahead += state[other] > own
    return (behind - ahead) / max(behind + ahead, 1)
