"""Null-window alpha-beta for any game of array rules: does a position's score reach a goal?

`_search.prover` is the same search in Python, and explains how it treats cycles.
"""

from typing import Any, NamedTuple

import numpy as np

from gridkit._jit import table_kernel as tables
from gridkit._jit.calls_kernel import is_over, list_actions, mover, play, result
from gridkit._jit.keys_kernel import (
    DONE,
    FULL,
    HAS_CHANCE,
    IS_STUCK,
    RUNNING,
    Keys,
    blank_program,
    copy,
    hash_of,
    part,
    u64,
    whole,
)
from gridkit._values import minimax
from gridkit._values.minimax import WIN

FEATURES = 12
WEIGHTS = 1 << 18
NO_PLY = 1 << 30
_ALIASED_PLIES = 6  # Deeper down, looking for a child's mirror image costs more than it saves.
SEARCH = np.dtype(
    [
        ("ply", "i8"),
        ("work", "i8"),  # Moves played.
        ("stored", "i8"),  # Entries added to the table.
        ("met_cycle", "i8"),
        ("cells", "i8"),  # The first byte of the cells in a state.
        ("cell_words", "i8"),
        ("down", "i8"),  # The grid's step.
        ("tune", "f8", 24),
    ]
)
FRAME = np.dtype(
    [
        ("check", "u8"),
        ("slot", "u8"),
        ("goal", "i8"),
        ("best", "i8"),  # The best score so far, and its action.
        ("action", "i8"),
        ("first", "i8"),  # The children that had to be searched, and the next of them; -1 at first.
        ("next", "i8"),
        ("end", "i8"),
        ("relies_on", "i8"),  # The first ply of the path whose repetition was taken for a draw.
        ("work", "i8"),  # The search's work when it came here.
        ("cell", "i8"),  # Where the last move was made.
        ("usual", "f8"),
        ("usual_log", "f8"),
        ("killer", "i8"),  # The last action to win at once at this ply.
    ]
)
CHILD = np.dtype(
    [
        ("check", "u8"),
        ("slot", "u8"),
        ("action", "i8"),
        ("sign", "i4"),  # 1 if the same player moves again; else -1.
        ("row", "i4"),  # Of its state in `spares`.
        ("cell", "i4"),
        ("promise", "f4"),
        ("prior", "f4"),
        ("work", "i8"),
        ("features", "u4", FEATURES),
    ]
)
_later, _needed = part(minimax.later), part(minimax.needed)


class Stack(NamedTuple):
    """The path that is being searched, with a frame and a state for each ply."""

    frames: Any
    states: Any
    children: Any
    spares: Any
    """The states of one position's children, as far as there is room."""
    spare_bytes: Any
    out: Any
    random: Any
    weights: Any

    @staticmethod
    def blank(plies: int, children: int, spares: int, words: int, most_actions: int) -> "Stack":
        rows = np.zeros((spares, words), np.int64)
        return Stack(
            np.zeros(plies, FRAME), np.zeros((plies, words), np.int64), np.zeros(children, CHILD),
            rows, rows.view(np.uint8), np.zeros(most_actions, np.int64), np.zeros(1, u64),
            np.zeros(WEIGHTS, np.float32),
        )  # fmt: skip


def warm_up() -> None:
    """Compile the kernels, by calls that have no work to do."""
    keys, stack, table = Keys.of([], range(0)), Stack.blank(1, 1, 1, 1, 1), np.zeros(16, u64)
    prove(blank_program(), keys, np.zeros((0, 3), u64), table, np.zeros(1, SEARCH), stack, 0)
    position_hash(keys, stack.states[0])
    tables.spread(table)


@whole
def position_hash(keys: Any, state: Any) -> Any:
    return hash_of(keys, state)


@part
def _note(frame: Any, score: int, action: int) -> None:
    if score > frame.best:
        frame.best, frame.action = score, action


@part
def _settles(table: Any, frame: Any, child: Any) -> Any:
    """Whether the table shows that the child reaches the goal, or that it does not."""
    low, high = tables.bounds(table, child.check, child.slot)
    if child.sign < 0:
        low, high = -high, -low
    low, high = _later(low), _later(high)
    if low < frame.goal <= high:
        return False
    _note(frame, low if low >= frame.goal else high, child.action)
    return True


@part
def _use_alias(aliases: Any, child: Any) -> None:
    """Give a child the hash of its mirror image, if it is one of the sorted `aliases`."""
    low, high = 0, len(aliases) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if aliases[middle, 0] < child.check else (low, middle)
    if aliases[low, 0] == child.check:
        child.check, child.slot = aliases[low, 1], aliases[low, 2]


@part
def _feature(kind: int, player: int, value: Any) -> Any:
    return ((u64(value) * u64(32) + u64(2 * kind + player)) * u64(0x9E3779B97F4A7C15)) >> u64(46)


@part
def _changed_cell(search: Any, before: Any, after: Any) -> Any:
    """The first empty cell that a move filled, or else the first that it changed; else 0."""
    found, first = 0, search.cells // 8
    for word in range(search.cell_words):
        old = u64(before[first + word])
        changes, at = old ^ u64(after[first + word]), 8 * word
        while changes:
            skip = _trailing(changes) >> u64(3) << u64(3)
            changes, old, at = changes >> skip, old >> skip, at + np.int64(skip >> u64(3))
            if not old & u64(255):
                return at
            found = found or at
            changes &= ~u64(255)
    return found


from gridkit._jit.decorators import intrinsic
from numba import types
from llvmlite import ir
@intrinsic
def _trailing(_: Any, value: Any) -> Any:
    return types.uint64(types.uint64), lambda _, b, __, args: b.cttz(args[0], ir.IntType(1)(0))


@part
def _describe(program: Any, search: Any, stack: Any, frame: Any, state: Any, child: Any) -> None:
    after, player, tune = stack.spares[child.row], mover(state), search.tune
    cell = child.cell = _changed_cell(search, state, after)
    replies = list_actions(program, after, stack.out)
    features, cells, down = child.features, stack.spare_bytes[child.row], search.down
    at, last = search.cells + cell, search.cells + 8 * search.cell_words - 1
    around = 0
    for k in range(4):
        step = 1 if k == 0 else down + k - 2
        line = 0
        for distance in (-1, 1, -2, 2, -3, 3):
            line = line * 5 + cells[u64(min(max(at + distance * step, search.cells), last))]
            if distance == 1:
                around = around * 31 + line
        features[4 + k] = _feature(4, player, line * 4 + k)
    features[0] = _feature(0, player, child.action * 4099 + cell)
    features[1] = _feature(1, player, cell * 4099 + frame.cell)
    features[2] = _feature(2, player, around)
    features[3] = _feature(3, player, replies * child.sign)
    features[8] = _feature(8, player, around * 4099 + cell)
    features[9] = _feature(9, player, cell * 4099 + search.ply)
    features[10] = _feature(10, player, around * 4099 + cell - frame.cell)
    features[11] = _feature(11, player, cell - frame.cell)
    promise = child.prior = np.float32(tune[12] * child.sign * replies)
    for k in range(FEATURES):
        promise += stack.weights[features[k]]
    child.promise = promise


@part
def _expand(program: Any, keys: Any, aliases: Any, table: Any, search: Any, stack: Any) -> Any:
    """Play every move, and keep the children that neither end the game nor are in the table."""
    frame, state = stack.frames[search.ply], stack.states[search.ply]
    out, children, player = stack.out, stack.children, mover(state)
    count = list_actions(program, state, out)
    if not count:
        return IS_STUCK
    if frame.first + count > len(children) or search.ply + 1 == len(stack.frames):
        return FULL
    for i in range(count):
        if out[i] == frame.killer:
            out[0], out[i] = out[i], out[0]
    frame.next = frame.end = end = frame.first
    for i in range(count):
        row = min(i, len(stack.spares) - 1)
        after = stack.spares[row]
        copy(state, after)
        play(program, after, out[i], stack.random)
        search.work += 1
        if stack.random[0]:
            return HAS_CHANCE
        if is_over(after):
            _note(frame, _later(WIN * np.int64(result(after, player))), out[i])
            if frame.best == WIN - 1:
                frame.killer = out[i]
            if frame.best >= frame.goal:
                return RUNNING
        else:
            child = children[end]
            child.action, child.row = out[i], row
            child.sign = 1 if mover(after) == player else -1
            child.check, child.slot = hash_of(keys, after)
            if len(aliases) and search.ply < _ALIASED_PLIES:
                _use_alias(aliases, child)
            tables.fetch(table, child.slot)
            end += 1
    for i in range(frame.first, end):
        if not _settles(table, frame, children[i]):
            children[frame.end] = children[i]
            frame.end += 1
        elif frame.best >= frame.goal:
            return RUNNING
    for i in range(frame.first, frame.end):
        _describe(program, search, stack, frame, state, children[i])
    return RUNNING


@part
def _learn(search: Any, stack: Any, frame: Any) -> None:
    children, tune, weights = stack.children, search.tune, stack.weights
    good = children[frame.next - 1]
    for i in range(frame.first, frame.next - 1):
        bad = children[i]
        if bad.work > tune[13]:
            rate = np.float32(np.float32(bad.work) ** np.float32(tune[14]))
            margin = np.float32(0)
            for k in range(FEATURES):
                margin += weights[good.features[k]] - weights[bad.features[k]]
            rate *= 1 / (1 + np.exp(margin * tune[15]))
            for k in range(FEATURES):
                weights[good.features[k]] += rate * tune[k]
                weights[bad.features[k]] -= rate * tune[k]
    if tune[16] > 0 and good.work > tune[13] and frame.next < frame.end:
        rate = tune[16] * np.float32(good.work) ** np.float32(tune[14]) / (frame.end - frame.next)
        log = np.log2(np.float32(good.work))
        frame.usual_log += (log - frame.usual_log) * 0.05
        rate *= max(-1.0, 1 + tune[18] * (frame.usual_log - log))
        for i in range(frame.next, frame.end):
            bad = children[i]
            r = rate / (1 + np.exp((good.promise - bad.promise) * tune[15]))
            for k in range(FEATURES):
                weights[good.features[k]] += r * tune[k]
                weights[bad.features[k]] -= r * tune[k]


@part
def _enter_next(program: Any, table: Any, search: Any, stack: Any) -> None:
    """Take the most promising child, and go down to it unless its result is known by now."""
    ply, frames, children = search.ply, stack.frames, stack.children
    frame, best = frames[ply], frames[ply].next
    if search.tune[21] > 0 and frame.next > frame.first and children[frame.next - 1].work > search.tune[21]:
        for i in range(frame.next, frame.end):
            promise = children[i].prior
            for k in range(FEATURES):
                promise += stack.weights[children[i].features[k]]
            children[i].promise = promise
    for i in range(frame.next + 1, frame.end):
        best = i if children[i].promise > children[best].promise else best
    if best != frame.next:
        children[-1] = children[best]
        children[best] = children[frame.next]
        children[frame.next] = children[-1]
    child = children[frame.next]
    child.work = 0
    frame.next += 1
    if _settles(table, frame, child):
        return
    for earlier in range(ply + 1):
        if frames[earlier].check == child.check:
            search.met_cycle = True
            if 0 <= frame.goal <= 1:
                _note(frame, 0, child.action)
                frame.relies_on = min(frame.relies_on, earlier)
                return
    copy(stack.states[ply], stack.states[ply + 1])
    play(program, stack.states[ply + 1], child.action, stack.random)
    below, goal = frames[ply + 1], _needed(frame.goal)
    below.check, below.slot, below.cell = child.check, child.slot, child.cell
    below.goal, below.best = goal if child.sign > 0 else 1 - goal, -WIN
    below.first, below.next, below.relies_on, below.work = frame.end, -1, NO_PLY, search.work
    search.ply, search.work = ply + 1, search.work + 1


@part
def _leave(table: Any, search: Any, stack: Any) -> None:
    """Store what the top frame has found, and hand it to its parent."""
    ply = search.ply
    frame, work = stack.frames[ply], search.work - stack.frames[ply].work
    is_reached = frame.best >= frame.goal
    if is_reached and frame.next > frame.first:
        _learn(search, stack, frame)
    frame.usual += (work - frame.usual) * 0.2
    is_sure = frame.relies_on >= ply or frame.best != 0
    if is_sure and work > search.tune[17]:
        low, high = (frame.best, WIN - 1) if is_reached else (1 - WIN, frame.best)
        log_work = 0
        while work >> log_work:
            log_work += 1
        search.stored += tables.store(table, frame.check, frame.slot, low, high, log_work)
    search.ply -= 1
    if ply:
        parent = stack.frames[ply - 1]
        child = stack.children[parent.next - 1]
        child.work = work
        _note(parent, _later(child.sign * frame.best), child.action)
        if not is_sure:
            parent.relies_on = min(parent.relies_on, frame.relies_on)
        if frame.best == WIN - 1 and child.sign < 0:  # Taking that action first may parry it.
            for i in range(parent.next, parent.end):
                if stack.children[i].action == frame.action:
                    stack.children[i].promise = np.inf


@whole
def prove(
    program: Any, keys: Any, aliases: Any, table: Any, searches: Any, stack: Any, fuel: int
) -> Any:
    """Search on for about `fuel` moves. Once it is `DONE`, the first frame has the answer."""
    search = searches[0]
    stop = search.work + fuel
    while search.ply >= 0:
        if search.work >= stop:
            return RUNNING
        frame = stack.frames[search.ply]
        if frame.next < 0:
            status = _expand(program, keys, aliases, table, search, stack)
            if status != RUNNING:
                return status
            if frame.usual > search.tune[19] > 0 and frame.best < frame.goal and frame.end > frame.first + 1:
                return 9
        if frame.best < frame.goal and frame.next < frame.end:
            _enter_next(program, table, search, stack)
        else:
            _leave(table, search, stack)
    return DONE
