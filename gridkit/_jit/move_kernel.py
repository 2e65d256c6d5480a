"""One compiled call for a move through `Game.play`, the same for every game.

It checks the action, plays it, and lists the changed cells and the next actions, all in the
workspace that `_arrays.compiled_moves` describes. It allocates nothing.
"""

import functools
from typing import Any

from numba import types

from gridkit._arrays.compiled_moves import (
    BEFORE,
    CELLS_START,
    CHANGE,
    CHANGED,
    CHANGES,
    LEGAL,
    LEGAL_BEFORE,
    LISTED,
    LOG,
    MOVER,
    POINTS,
    PROGRAM,
    RANDOM,
    ROOM,
    SAME_FIRST,
    SAME_LAST,
    SIZE,
    STATE,
)
from gridkit._arrays.packing import IS_OVER, SCORE
from gridkit._jit.calls_kernel import LIST, PLAY, call, mover, words
from gridkit._jit.decorators import inline, jit

_kernel = functools.partial(jit, nogil=False, _nrt=False)  # Releasing the GIL would cost too much.


@functools.cache
def entry_points() -> tuple[Any, Any]:
    """`_play` and `_list`, without the dispatcher's look at the arguments' types."""
    play, listing, word = _play, _list, types.int64
    return play.compile((word, word, types.uint64)), listing.compile((word,))  # type: ignore[attr-defined]


warm_up = entry_points


@inline
def _part(address: int, setting: int) -> Any:
    return words(address + 8 * words(address)[setting])


@inline
def _copy(source: Any, target: Any, count: int) -> None:
    for i in range(count):
        target[i] = source[i]


@inline
def _code(space: Any, state: Any, at: int) -> Any:
    return (state[space[CELLS_START] + (at >> 3)] >> (8 * (at & 7))) & 255


@inline
def _find_changes(space: Any, before: Any, after: Any, log: Any, out: Any) -> None:
    """Write a key of `Tables.changes` for each cell that differs, and clear the log.

    The log links the written cells from last to first, so it is turned round.
    """
    at, later, count = log[0], 0, 0
    while at:
        earlier = log[at] - 1
        log[at], later, at = later, at, earlier
    at, log[0] = later, 0
    while at:
        old, new = _code(space, before, at), _code(space, after, at)
        out[count] = (at << 16) | (old << 8) | new
        count += old != new
        following = log[at]
        log[at], at = 0, following
    space[CHANGED], space[CHANGE] = count, out[0]


@inline
def _list_actions(address: int) -> Any:
    """List them on a copy of the state, since the rules may try moves on it."""
    space, spare = words(address), _part(address, BEFORE)
    _copy(_part(address, STATE), spare, space[SIZE])
    return call(LIST, words(space[PROGRAM]), spare, space[ROOM], _part(address, LEGAL), words(0))


@_kernel
def _list(address: int) -> Any:
    words(address)[LISTED] = count = _list_actions(address)
    return count


@_kernel
def _play(address: int, action: int, seed: int) -> bool:
    """Play an action and write the results, or return `False` if it is not among those listed."""
    space, state, before = words(address), _part(address, STATE), _part(address, BEFORE)
    legal, earlier, count = _part(address, LEGAL), _part(address, LEGAL_BEFORE), space[LISTED]
    is_legal = False
    for i in range(count):
        earlier[i] = legal[i]
        is_legal |= legal[i] == action
    if not is_legal:
        return False

    _copy(state, before, space[SIZE])
    space[RANDOM], log = seed, _part(address, LOG)
    call(PLAY, words(space[PROGRAM]), state, action, log, words(address + 8 * RANDOM))
    _find_changes(space, before, state, log, _part(address, CHANGES))
    space[POINTS] = state[SCORE]
    space[MOVER] = 0 if state[IS_OVER] else mover(state) + 1
    space[LISTED] = listed = 0 if state[IS_OVER] else _list_actions(address)

    first, last, most = 0, 0, min(count, listed)
    while first < most and legal[first] == earlier[first]:
        first += 1
    while first + last < most and legal[listed - 1 - last] == earlier[count - 1 - last]:
        last += 1
    space[SAME_FIRST], space[SAME_LAST] = first, last
    return True
