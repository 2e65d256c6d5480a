"""`self.random` and `zobrist` in compiled rules. They give the same numbers as in Python."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from gridkit._jit.decorators import inline, intrinsic
from gridkit._jit.translating.arrays_kernel import (
    INTEGRAL,
    WORDS,
    implements,
    register_struct,
    require,
)


class _Random(types.Type):  # type: ignore[misc]
    pass


RANDOM = _Random("Random")
register_struct(_Random, lambda _: {"state": WORDS})

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@intrinsic
def _high_product(_: Any, a: Any, b: Any) -> Any:
    def build(_: Any, builder: Any, __: Any, args: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(arg, wide) for arg in args))
        return builder.trunc(builder.lshr(product, wide(64)), ir.IntType(64))

    return types.int64(types.uint64, types.uint64), build


@inline
def _mix(z: Any) -> Any:
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inline
def below(random: Any, n: int) -> int:
    """`Random.below`, on a generator whose state is `random[0]`."""
    span = np.uint64(n)
    while True:
        random[0] = state = np.uint64(random[0]) + _GOLDEN
        output = _mix(state)
        low = output * span
        if low >= span or low >= (np.uint64(0) - span) % span:
            result: int = _high_product(output, span)
            return result


@inline
def first_guess(random: Any) -> Any:
    """One draw, to seed a run of `next_guess`. Searches guess at actions; no game's seed does."""
    random[0] = state = np.uint64(random[0]) + _GOLDEN
    return _mix(state)


@inline
def next_guess(guess: Any, n: int) -> Any:
    """A number below `n`, and the next guess. It is Knuth's LCG, which stays in a register."""
    following = guess * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return _high_product(guess, np.uint64(n)), following


@inline
def zobrist(at: int, code: int) -> Any:
    return np.int64(_mix(np.uint64(at * 256 + code) + _GOLDEN) >> np.uint64(1)) if code else 0


@intrinsic
def _generator_state(_: Any, random: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        state = builder.extract_value(args[0], 0)
        message = "self.random can be used only in set_up and play"
        require(context, builder, cgutils.is_not_null(builder, state), AttributeError, message)
        return state

    return WORDS(RANDOM), build


@implements("below", _Random, INTEGRAL)
def _below(random: Any, n: Any) -> Any:
    if n < 1:
        raise ValueError("below() needs a positive number")
    return below(_generator_state(random), n)


@implements("choice", _Random, types.Type)
def _choice(random: Any, items: Any) -> Any:
    return items[random.below(len(items))]


@implements("shuffle", _Random, types.Type)
def _shuffle(random: Any, items: Any) -> None:
    for i in range(len(items) - 1, 0, -1):
        j = random.below(i + 1)
        items[i], items[j] = items[j], items[i]


@implements("sample", _Random, types.Type, INTEGRAL)
def _sample(random: Any, items: Any, k: Any) -> Any:
    pool = list(items)
    if not 0 <= k <= len(pool):
        raise ValueError("sample() cannot take that many items")
    for i in range(k):
        j = i + random.below(len(pool) - i)
        pool[i], pool[j] = pool[j], pool[i]
    return pool[:k]
