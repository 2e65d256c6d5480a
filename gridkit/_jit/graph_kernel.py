"""Breadth-first search of any game of array rules, and retrograde analysis of its graph.

Positions are numbered in the order of their discovery. Each is stored as a hash, its parent's
number and an action, whatever the size of its state. Only the newest states are kept, in a ring.
Older ones are rebuilt: a layer's positions are in the order of their parents, so neighbours share
most ancestors, and few moves lead from one state to the next.
"""

from typing import Any, NamedTuple

import numpy as np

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
    final_hash,
    hash_of,
    i64,
    part,
    prefetch,
    u64,
    whole,
)
from gridkit._values import minimax
from gridkit._values.minimax import GRAPH_WIN

BATCH = 64  # Children wait in a batch of about this size, while their slots are fetched.
FINISHED = -1  # The parent of a finished game, which has no children and so needs no state.
SEARCH = np.dtype(
    [
        ("count", "i8"),  # Of positions.
        ("edges", "i8"),  # Moves from them, even if the graph is not kept.
        ("depth", "i8"),  # Of the layer that is being expanded.
        ("next", "i8"),  # The position to expand.
        ("end", "i8"),  # Of the layer.
        ("first_recent", "i8"),  # The first position that was ever in the present ring.
        ("seeks_win", "i8"),
        ("winning_parent", "i8"),  # Or -1.
        ("winning_action", "i8"),
        ("has_changed", "i8"),  # Whether this sweep has changed a score.
    ]
)
CHILD = np.dtype([("check", "u8"), ("action", "i8"), ("parent", "i4"), ("score", "i4")])
_later = part(minimax.later)


class Store(NamedTuple):
    """The positions. The last four arrays are empty unless the graph is kept."""

    checks: Any
    """An open-addressing table, in which 0 marks a free slot."""
    parents: Any
    actions: Any
    numbers: Any
    """The position in each slot of `checks`."""
    scores: Any
    """For the first player."""
    signs: Any
    """1 where the first player is to move, -1 for the second, and 0 if the game is over."""
    edge_ends: Any
    """Where each position's children end in `edges`."""

    @staticmethod
    def blank(slots: int, positions: int, keeps_graph: bool) -> "Store":
        kept = positions * keeps_graph
        return Store(
            np.zeros(slots, u64), np.zeros(positions, np.int32), np.zeros(positions, np.int64),
            np.zeros(slots * keeps_graph, np.int32), np.zeros(kept, np.int32),
            np.zeros(kept, np.int8), np.zeros(kept, np.int64),
        )  # fmt: skip


class Scratch(NamedTuple):
    """`states[depth]` is the state of position `path[depth]`."""

    states: Any
    path: Any
    recent: Any
    """The ring. Position n has row n modulo its length, which is a power of two."""
    out: Any
    batch: Any
    random: Any

    @staticmethod
    def blank(words: int, most_actions: int) -> "Scratch":
        return Scratch(
            np.zeros((1, words), np.int64), np.zeros(1, np.int64), np.zeros((1, words), np.int64),
            np.zeros(most_actions, np.int64), np.zeros(BATCH + most_actions, CHILD),
            np.zeros(1, u64),
        )  # fmt: skip


def warm_up() -> None:
    """Compile the kernels, by calls that have no work to do."""
    searches, store, edges = np.zeros(1, SEARCH), Store.blank(1, 1, True), np.zeros(0, np.int32)
    keys, scratch = Keys.of([], range(0)), Scratch.blank(8, 1)
    expand(blank_program(), keys, searches, store, edges, scratch, 0)
    rehash(store, store)
    number_of(keys, store, scratch.states[0], False)
    sweep(searches, store, edges, 0)


@part
def _check(keys: Any, state: Any) -> Any:
    return max(final_hash(keys, state) if is_over(state) else hash_of(keys, state)[0], u64(1))


@part
def _home(checks: Any, check: Any) -> Any:
    return ((check >> u64(32)) * u64(len(checks))) >> u64(32)


@part
def _slot(checks: Any, check: Any) -> Any:
    """The slot that has the check, or else the free one where it belongs."""
    slot = _home(checks, check)
    while checks[slot] != check and checks[slot] != 0:
        slot = slot + u64(1) if slot + u64(1) < u64(len(checks)) else u64(0)
    return slot


@part
def _rebuild(program: Any, store: Any, scratch: Any, number: int, depth: int) -> Any:
    """Put a position's state in `states[depth]`. Returns how many moves that took."""
    shared = depth
    while scratch.path[shared] != number:
        scratch.path[shared] = number
        number, shared = i64(store.parents[number]), shared - 1
    for level in range(shared + 1, depth + 1):
        copy(scratch.states[level - 1], scratch.states[level])
        play(program, scratch.states[level], store.actions[scratch.path[level]], scratch.random)
    return depth - shared


@part
def _row(ring: Any, number: int) -> Any:
    return u64(number & (len(ring) - 1))


@part
def _add_batch(search: Any, store: Any, edges: Any, scratch: Any, size: int) -> None:
    """Each child's state waits in the ring, in the row that it would have if all were new."""
    first, ring = search.count, scratch.recent
    for i in range(size):
        child = scratch.batch[i]
        slot = _slot(store.checks, child.check)
        if not store.checks[slot]:
            store.checks[slot] = child.check
            store.parents[search.count], store.actions[search.count] = child.parent, child.action
            if len(edges):
                store.numbers[slot], store.scores[search.count] = search.count, child.score
            if search.count != first + i:
                copy(ring[_row(ring, first + i)], ring[_row(ring, search.count)])
            search.count += 1
        if len(edges):
            edges[search.edges + i] = store.numbers[slot]
    search.edges += size


@whole
def expand(
    program: Any, keys: Any, searches: Any, store: Any, edges: Any, scratch: Any, fuel: int
) -> Any:
    """Add the children of the layer's positions, for about `fuel` moves. `DONE` ends the layer.

    It is `FULL` if the next batch might not fit. `edges` is empty unless the graph is kept.
    """
    search, batch, ring = searches[0], scratch.batch, scratch.recent
    while search.next < search.end:
        if fuel <= 0:
            return RUNNING
        has_room = not len(edges) or search.edges + len(batch) <= len(edges)
        if search.count + len(batch) > len(store.parents) or not has_room:
            return FULL
        size, oldest = 0, max(search.first_recent, search.count + len(batch) - len(ring))
        while size < BATCH and search.next < search.end:
            number = search.next
            state = ring[_row(ring, number)] if number >= oldest else scratch.states[search.depth]
            search.next += 1
            count = 0
            if store.parents[number] != FINISHED:
                if number < oldest:
                    fuel -= _rebuild(program, store, scratch, number, search.depth)
                count = list_actions(program, state, scratch.out)
                if not count:
                    return IS_STUCK
            for action in scratch.out[:count]:
                spare = ring[_row(ring, search.count + size)]
                copy(state, spare)
                play(program, spare, action, scratch.random)
                if scratch.random[0]:
                    return HAS_CHANCE
                child = batch[size]
                child.check, child.action = _check(keys, spare), action
                child.parent, child.score = number, 0
                prefetch(store.checks, _home(store.checks, child.check))
                size += 1
                if is_over(spare):
                    if search.seeks_win and spare[-1] > 0:  # The last word is the player's points.
                        search.winning_parent, search.winning_action = number, action
                        return DONE
                    child.parent = FINISHED
                    child.score = GRAPH_WIN * i64(result(spare, 0)) if len(edges) else 0
            if len(edges):
                store.signs[number] = 1 - 2 * mover(state) if count else 0
                store.edge_ends[number] = search.edges + size
        _add_batch(search, store, edges, scratch, size)
        fuel -= size
    return DONE


@whole
def rehash(old: Any, new: Any) -> None:
    """Move the checks, and their numbers, to a larger table."""
    for at in range(len(old.checks)):
        if old.checks[at]:
            slot = _slot(new.checks, old.checks[at])
            new.checks[slot] = old.checks[at]
            if len(old.numbers):
                new.numbers[slot] = old.numbers[at]


@whole
def number_of(keys: Any, store: Any, state: Any, is_root: bool) -> Any:
    """The number of a position in a graph that is kept. The root is added to any store."""
    check = _check(keys, state)
    slot = _slot(store.checks, check)
    if is_root:
        store.checks[slot] = check
    return store.numbers[slot] if len(store.numbers) else 0


@whole
def sweep(searches: Any, store: Any, edges: Any, fuel: int) -> Any:
    """Score the positions from their children, last to first, until a sweep changes nothing.

    Scores start at 0 and only ever move away from it, so endless play stays a draw.
    """
    search = searches[0]
    while fuel > 0:
        if search.next == 0:
            if not search.has_changed:
                return DONE
            search.next, search.has_changed = search.count, 0
        search.next -= 1
        number, fuel = search.next, fuel - 1
        sign, end = i64(store.signs[number]), store.edge_ends[number]
        first = store.edge_ends[number - 1] if number else 0
        if sign:
            best, fuel = -GRAPH_WIN, fuel - (end - first)
            for edge in range(first, end):
                best = max(best, sign * store.scores[edges[edge]])
            if store.scores[number] != sign * _later(best):
                store.scores[number], search.has_changed = sign * _later(best), 1
    return RUNNING
