"""Null-window alpha-beta for any game of array rules: does a position's score reach a goal?

`_search.prover` is the same search in Python, and explains how it treats cycles. A position's
children are all played, and looked up in the table, before any is searched (enhanced transposition
cut-offs). The path is kept in arrays, so the search can stop after any move and go on later.
"""

from typing import Any, NamedTuple

import numpy as np

from gridkit._jit import ordering_kernel as ordering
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
    i64,
    part,
    u64,
    whole,
)
from gridkit._values import minimax
from gridkit._values.minimax import WIN

NO_PLY = 1 << 30
_STALE_WORK = 50  # After so many moves, enough has been learned to order the siblings afresh.
_PARRY = 1000  # Promise enough to come next.
_ALIASED_PLIES = 6  # Deeper down, looking for a child's mirror image costs more than it saves.
SEARCH = np.dtype(
    [
        ("ply", "i8"),
        ("work", "i8"),  # Moves played.
        ("stored", "i8"),  # Entries added to the table.
        ("met_cycle", "i8"),
        ("cells_start", "i8"),
        ("cell_words", "i8"),
        ("down", "i8"),  # The grid's step.
    ]
)
FRAME = np.dtype(
    [
        ("check", "u8"),
        ("slot", "u8"),
        ("goal", "i8"),
        ("best", "i8"),  # The best score so far, and its action.
        ("action", "i8"),
        ("first", "i8"),  # Its children that have to be searched lie from `first` to `end`.
        ("next", "i8"),  # -1 until it is expanded.
        ("end", "i8"),
        ("relies_on", "i8"),  # The first ply of the path whose repetition was taken for a draw.
        ("work", "i8"),  # The search's work when it came here.
        ("cell", "i8"),  # Where the last move was made.
        ("usual_log_work", "f8"),  # Of the moves that have reached their goals at this ply.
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
        ("prior", "f4"),  # The part of its promise that is not learned.
        ("work", "i8"),  # That its search took.
        ("features", "u4", ordering.FEATURES),
    ]
)
_later, _needed = part(minimax.later), part(minimax.needed)


class Stack(NamedTuple):
    """The path that is being searched, with a frame and a state for each ply."""

    frames: Any
    states: Any
    children: Any
    """Those of all the frames. The last is spare."""
    spares: Any
    """The states of one position's children, as far as there is room. The rest share the last."""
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
            np.zeros(ordering.WEIGHTS, np.float32),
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
def _expand(program: Any, keys: Any, aliases: Any, table: Any, search: Any, stack: Any) -> Any:
    """Play every move, and keep the children that neither end the game nor are in the table."""
    frame, state = stack.frames[search.ply], stack.states[search.ply]
    out, children, player = stack.out, stack.children, mover(state)
    count = list_actions(program, state, out)
    if not count:
        return IS_STUCK
    if frame.first + count >= len(children) or search.ply + 1 == len(stack.frames):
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
            _note(frame, _later(WIN * i64(result(after, player))), out[i])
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
        child, row = children[i], children[i].row
        if row < len(stack.spares) - 1:
            states = state, stack.spares[row], stack.spare_bytes[row]
            replies = list_actions(program, stack.spares[row], out)
            ordering.describe(search, frame, child, player, replies, states)
    ordering.appraise(stack.weights, frame, children)
    return RUNNING


@part
def _enter_next(program: Any, table: Any, search: Any, stack: Any) -> None:
    """Take the most promising child, and go down to it unless its result is known by now."""
    ply, frames, children = search.ply, stack.frames, stack.children
    frame, best = frames[ply], frames[ply].next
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
        ordering.learn(stack.weights, frame, stack.children)
    is_sure = frame.relies_on >= ply or frame.best != 0
    if is_sure:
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
        if work > _STALE_WORK and parent.best < parent.goal:
            ordering.appraise(stack.weights, parent, stack.children)
        if frame.best == WIN - 1 and child.sign < 0:  # Taking that action first may parry it.
            for i in range(parent.next, parent.end):
                if stack.children[i].action == frame.action:
                    stack.children[i].promise += _PARRY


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
        if frame.best < frame.goal and frame.next < frame.end:
            _enter_next(program, table, search, stack)
        else:
            _leave(table, search, stack)
    return DONE
