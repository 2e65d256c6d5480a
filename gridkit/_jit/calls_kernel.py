"""What a general kernel calls to play any game of array rules.

A game's rules are compiled into one function, whose address is in the game's `program`. These call
it through that address, so a kernel is compiled once for all games. The rules' errors propagate.

`state` is a packed state, `out` has room for `Native.most_actions`, and `random` is one `uint64`.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from gridkit._arrays.packing import ENTRY, HAS_SCORE, IS_OVER, PLAYER, PLAYERS, SCORE
from gridkit._jit import numba_internals as internals
from gridkit._jit.decorators import inline, intrinsic
from gridkit._jit.jobs import BEGIN, FAILED, LIST, MARK, PLAY, RANDOM_ACTION

__all__ = [
    "LIST", "PLAY", "begin", "below", "call", "is_over", "list_actions", "mark_actions", "mover",
    "play", "random_action", "result", "score", "words",
]  # fmt: skip

WORDS = types.CPointer(types.int64)
_WORD = ir.IntType(64)


@intrinsic
def words(_: Any, source: Any) -> Any:
    """The address of an array's items, or an integer as an address."""

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        pointer = context.get_value_type(WORDS)
        if isinstance(source, types.Integer):
            return builder.inttoptr(args[0], pointer)
        return builder.bitcast(internals.array_address(context, builder, source, args[0]), pointer)

    return WORDS(source), build


@intrinsic
def call(_: Any, job: Any, program: Any, state: Any, argument: Any, out: Any, random: Any) -> Any:
    """Ask the rules for one of the `jobs`."""

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        address = builder.load(builder.gep(args[1], [_WORD(ENTRY)]))
        kind = ir.FunctionType(_WORD, [argument.type for argument in args])
        value = builder.call(builder.inttoptr(address, kind.as_pointer()), args)
        with builder.if_then(builder.icmp_signed("==", value, _WORD(FAILED)), likely=False):
            internals.return_raised(context, builder)
        return value

    return types.int64(types.int64, WORDS, WORDS, types.int64, WORDS, WORDS), build


@intrinsic
def _high_product(_: Any, a: Any, b: Any) -> Any:
    def build(_: Any, builder: Any, __: Any, args: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(arg, wide) for arg in args))
        return builder.trunc(builder.lshr(product, wide(64)), _WORD)

    return types.int64(types.uint64, types.uint64), build


@inline
def below(random: Any, n: int) -> int:
    """`Random.below`, on a generator whose state is `random[0]`."""
    span = np.uint64(n)
    while True:
        random[0] = z = np.uint64(random[0]) + np.uint64(0x9E3779B97F4A7C15)
        z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        output = z ^ (z >> np.uint64(31))
        low = output * span
        if low >= span or low >= (np.uint64(0) - span) % span:
            drawn: int = _high_product(output, span)
            return drawn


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
