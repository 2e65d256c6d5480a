"""Hashes of packed states, which are equal whenever the positions are, and what else the exact
searches' kernels share.

A hash is a sum of scrambled words, so the processor works on several at once. It has two parts: a
64-bit *check*, and 32 further bits that choose a *slot* in a table.
"""

import functools
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types

from gridkit._arrays.packing import IS_OVER, PLAYERS, SCORE
from gridkit._jit.calls_kernel import result
from gridkit._jit.decorators import intrinsic, jit
from gridkit._jit.numba_internals import array_address

# These kernels allocate nothing, so they need no reference counts.
whole = functools.partial(jit, _nrt=False)
part = functools.partial(jit, _nrt=False, cache=False, forceinline=True)

RUNNING, DONE, FULL, HAS_CHANCE, IS_STUCK = range(5)
"""Why a kernel returned."""

u64: Any = np.uint64
i64: Any = np.int64
_GOLDEN = u64(0x9E3779B97F4A7C15)


class Keys(NamedTuple):
    """Which words of a packed state make up a position."""

    words: Any
    """Those that are compared as they are."""
    final_words: Any
    """Those that count once the game is over: the cells and the score."""
    parts: Any
    """A row for each `Groups` or `Seen`: whether it is the former, its first word, its length."""
    lowest: Any
    """Room for the lowest member of each group."""

    @staticmethod
    def of(spans: list[tuple[str, int, int]], cells: range) -> "Keys":
        """`spans` are those of `Packing.key_spans`, and `cells` are the words of the cells."""
        words = [at + i for kind, at, count in spans if kind == "words" for i in range(count)]
        parts = [(kind == "groups", at, count) for kind, at, count in spans if kind != "words"]
        return Keys(
            np.array(words, u64),
            np.array([IS_OVER, SCORE, *cells], u64),
            np.array(parts, np.int64).reshape(-1, 3),
            np.zeros(max((count for _, _, count in parts), default=0), np.int64),
        )


def blank_program() -> Any:
    """An array of the type of a game's program, to compile a kernel with."""
    program = np.zeros(0, np.int64)
    program.flags.writeable = False
    return program


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start fetching an item into the processor's cache."""

    def build(context: Any, builder: Any, _: Any, args: Any) -> None:
        item = builder.gep(array_address(context, builder, array, args[0]), [args[1]])
        pointer, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        builder.call(function, [builder.bitcast(item, pointer), word(0), word(3), word(1)])

    return types.none(array, types.uint64), build


@part
def copy(source: Any, target: Any) -> None:
    for i in range(len(source)):
        target[u64(i)] = source[u64(i)]


@part
def scrambled(place: Any, value: Any) -> Any:
    """SplitMix64's output function, for a value in a place."""
    x = u64(value) + (u64(place) + u64(1)) * _GOLDEN
    x = (x ^ (x >> u64(30))) * u64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> u64(27))) * u64(0x94D049BB133111EB)
    return x ^ (x >> u64(31))


@functools.partial(jit, _nrt=False, cache=False)
def _parts_hash(parts: Any, lowest: Any, state: Any) -> Any:
    """It does not depend on the order in which groups were joined, or a set was filled."""
    total = u64(0)
    for row in range(len(parts)):
        is_groups, first, count = parts[row, 0], parts[row, 1], parts[row, 2]
        if is_groups:
            for i in range(count - 1, -1, -1):
                lowest[state[first + i]] = i
            for i in range(count):
                total += scrambled(first + i, lowest[state[first + i]])
        else:
            for i in range(count):
                if state[first + i] >= 0:
                    total += scrambled(first, state[first + i])
    return total


@part
def hash_of(keys: Any, state: Any) -> Any:
    """The check and the slot of a game that is not over."""
    check = _parts_hash(keys.parts, keys.lowest, state) if len(keys.parts) else u64(0)
    slot = check * check
    for i in range(len(keys.words)):
        at = keys.words[u64(i)]
        x = scrambled(at, state[at])
        check += x
        slot += x * x
    return check, slot >> u64(32)


@part
def final_hash(keys: Any, state: Any) -> Any:
    """The check of a game that is over."""
    check = u64(0)
    for at in keys.final_words:
        check += scrambled(at, state[at])
    for player in range(state[PLAYERS]):
        check += scrambled(len(state) + player, i64(result(state, player) * 2**20))
    return check
