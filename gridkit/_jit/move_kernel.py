"""One compiled call for a move through `Game.play`, the same for every game.

It checks the move, plays it on a copy of the packed state and lists the next moves. It also builds
the tuples that the engine wants, which would otherwise cost more than the move. It holds the GIL.
"""

import functools
from typing import Any

import numpy as np
from numba import types

from gridkit._arrays.packing import HAS_SCORE, IS_OVER, SCORE
from gridkit._jit import cpython_kernel as py
from gridkit._jit.calls_kernel import LIST, PLAY, call, mover, words
from gridkit._jit.decorators import inline, jit

# The words of `MoveKernel.tables`. A memo's word is followed by a cache of its recent lookups.
_PROGRAM, _WORDS, _CELLS_START, _CELLS, _ROOM, _NAMES, _NONE, _MOVES = range(8)
_CACHE_BITS = 12
_MEMO_WORDS = 1 + (2 << _CACHE_BITS)
_CHANGES = _MOVES + _MEMO_WORDS


class MoveKernel:
    """The kernels, with the tables that they need for one machine."""

    def __init__(self, machine: Any, program: Any) -> None:
        tables = np.zeros(_CHANGES + _MEMO_WORDS, np.int64)
        tables[:_MOVES] = (
            program.ctypes.data, machine.packing.words, machine.packing.cells_start,
            len(machine.blank.cells),
            machine.most_actions, id(machine.players), id(None),
        )  # fmt: skip
        tables[_MOVES], tables[_CHANGES] = id(machine.moves), id(machine.changes)
        self._kept = machine, program, tables
        self.tables: int = tables.ctypes.data
        self.move, self._list = _entry_points()

    def legal_moves(self, data: bytes) -> Any:
        """A tuple of moves, or `None` if the rules raise."""
        try:
            return self._list(self.tables, data)
        except Exception:
            return None

    def replay(self, data: bytes, action: int, seed: int) -> Any:
        """What `move` gives, unchecked, or `None` if the rules raise."""
        try:
            return self.move(self.tables, data, (), None, action, seed)
        except Exception:
            return None


def warm_up() -> None:
    _entry_points()


@functools.cache
def _entry_points() -> list[Any]:
    """They skip the dispatcher's look at the arguments' types."""
    word, thing = types.int64, py.OBJECT
    signatures: dict[Any, Any] = {
        _move: (word, thing, thing, thing, word, types.uint64),
        _list: (word, thing),
    }
    return [kernel.compile(signature) for kernel, signature in signatures.items()]


@inline
def _looked_up(tables: Any, memo: int, key: int) -> Any:
    """A memo's value, borrowed: a memo never drops one."""
    scattered = np.uint64(key) * np.uint64(0x9E3779B97F4A7C15)
    slot = memo + 1 + 2 * np.int64(scattered >> np.uint64(64 - _CACHE_BITS))
    if tables[slot] == key and tables[slot + 1]:
        return tables[slot + 1]
    number = py.new_int(key)
    value = py.get_item(tables[memo], number)
    py.release(number)
    py.release(value)
    tables[slot], tables[slot + 1] = key, value
    return value


@inline
def _tuple_of(borrowed: Any, count: int) -> Any:
    for i in range(count):
        py.shared(borrowed[i])
    return py.new_tuple(borrowed, count)


@inline
def _find_moves(tables: Any, state: Any, out: Any) -> Any:
    """Write the legal moves to `out`, borrowed, and return their number."""
    count = call(LIST, words(tables[_PROGRAM]), state, tables[_ROOM], out, words(0))
    for i in range(count):
        out[i] = _looked_up(tables, _MOVES, out[i])
    return count


@inline
def _code(tables: Any, state: Any, at: int) -> Any:
    return (state[tables[_CELLS_START] + (at >> 3)] >> (8 * (at & 7))) & 255


@inline
def _find_changes(tables: Any, before: Any, after: Any, log: Any, out: Any) -> Any:
    """Write the changes to `out`, borrowed, and return their number.

    The log links the written cells from last to first, so it is turned round.
    """
    at, later, count = log[0], 0, 0
    while at:
        earlier = log[at] - 1
        log[at], later, at = later, at, earlier
    at = later
    while at:
        key = (at << 16) | (_code(tables, before, at) << 8) | _code(tables, after, at)
        out[count] = _looked_up(tables, _CHANGES, key)
        count += out[count] != tables[_NONE]
        at = log[at]
    return count


@functools.partial(jit, nogil=False)
def _move(address: int, data: Any, moves: Any, move: Any, action: int, seed: int) -> Any:
    """The new packed state, the changes, the next moves, player and score, and the random state.

    The player is `None` if the game is over, the score if there is none, and the random state if
    nothing was drawn. The whole result is `None` if there is a `move` that is not among `moves`.
    """
    tables, before = words(address), words(py.bytes_of(py.address_of(data)))
    size, cells, none = tables[_WORDS], tables[_CELLS], tables[_NONE]
    wanted = py.address_of(move)
    if wanted != none and not py.tuple_holds(py.address_of(moves), wanted):
        return py.object_at(py.shared(none))

    packed = py.new_bytes(py.bytes_of(py.address_of(data)), 8 * size)
    state = words(py.bytes_of(packed))
    memory = np.empty(1 + 2 * cells + tables[_ROOM], np.int64)
    random, log = words(memory), words(memory[1:])
    changes, legal = words(memory[1 + cells :]), words(memory[1 + 2 * cells :])
    for i in range(cells):
        log[i] = 0
    random[0] = seed

    call(PLAY, words(tables[_PROGRAM]), state, action, log, random)
    changed, player, listed = _find_changes(tables, before, state, log, changes), none, 0
    if not state[IS_OVER]:
        player = py.tuple_item(tables[_NAMES], mover(state))
        listed = _find_moves(tables, state, legal)

    parts = (
        packed,
        _tuple_of(changes, changed),
        _tuple_of(legal, listed),
        py.shared(player),
        py.new_int(state[SCORE]) if state[HAS_SCORE] else py.shared(none),
        py.new_unsigned(random[0]) if np.uint64(random[0]) != seed else py.shared(none),
    )
    whole = py.new_tuple(parts, len(parts))
    memory[0] = 0  # Numba frees an array after its last use, and pointers do not count.
    return py.object_at(whole)


@functools.partial(jit, nogil=False)
def _list(address: int, data: Any) -> Any:
    tables, packed = words(address), words(py.bytes_of(py.address_of(data)))
    size = tables[_WORDS]
    memory = np.empty(size + tables[_ROOM], np.int64)
    for i in range(size):  # The rules may write to it, if they take that back.
        memory[i] = packed[i]
    legal = memory[size:]
    count = _find_moves(tables, words(memory), words(legal))
    return py.object_at(_tuple_of(legal, count))
