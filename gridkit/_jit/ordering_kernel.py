"""The solver's move order, which it learns from its own cut-offs, knowing nothing of the game.

A move has *features*: the cell that it changed, alone and with the last move's; the pattern of
cells around that one, and along each line through it; and the number of replies. Each is hashed to
a weight, and the move's *promise* is their sum. When a move reaches the goal, a step of logistic
regression raises its promise above its siblings'. Order changes only the speed, never an answer.
"""

from typing import Any

import numpy as np

from gridkit._jit.decorators import bit_count
from gridkit._jit.keys_kernel import i64, part, u64

FEATURES = 10
_WEIGHT_BITS = 18
WEIGHTS = 1 << _WEIGHT_BITS
_REPLY_PROMISE = 1.5  # Before any learning, each reply that a move allows counts against it.
_FAILED_RATE = 0.12  # The step against each sibling that failed.
_UNTRIED_RATE = 0.08  # The step against all the untried siblings together.
_RATES = (1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.3)  # For each feature.
_TRIVIAL_WORK = 3  # A search of no more moves than this teaches nothing.


@part
def _changed_cell(search: Any, before: Any, after: Any) -> Any:
    """The first empty cell that a move filled, or else the first that it changed; else 0."""
    found = 0
    for word in range(search.cell_words):
        old = u64(before[search.cells_start + word])
        changes = old ^ u64(after[search.cells_start + word])
        while changes:
            byte = bit_count(i64(~changes & (changes - u64(1)))) // 8
            mask = u64(255) << u64(8 * byte)
            if not old & mask:
                return 8 * word + byte
            found, changes = found or 8 * word + byte, changes & ~mask
    return found


@part
def _weight_of(kind: int, player: int, value: int) -> Any:
    key = u64((value * FEATURES + kind) * 2 + player)
    return (key * u64(0x9E3779B97F4A7C15)) >> u64(64 - _WEIGHT_BITS)


@part
def describe(
    search: Any, frame: Any, child: Any, player: int, replies: int, states: tuple[Any, Any, Any]
) -> None:
    """Find a child's features. `states` are the parent's, the child's, and the child's as bytes."""
    cell = child.cell = _changed_cell(search, states[0], states[1])
    features, first, around = child.features, 8 * search.cells_start, 0
    for axis in range(4):
        step, line = search.down + axis - 2 if axis else 1, 0
        for distance in (-1, 1, -2, 2, -3, 3):
            at = min(max(cell + distance * step, 0), 8 * search.cell_words - 1)
            line = line * 5 + i64(states[2][u64(first + at)])
            around = around * 31 + line if distance == 1 else around
        features[axis] = _weight_of(axis, player, line)
    features[4] = _weight_of(4, player, (child.action & 0xFFFFFFFFFF) * 4099 + cell)
    features[5] = _weight_of(5, player, frame.cell * 4099 + cell)
    features[6] = _weight_of(6, player, around)
    features[7] = _weight_of(7, player, around * 4099 + cell)
    features[8] = _weight_of(8, player, around * 4099 + cell - frame.cell)
    features[9] = _weight_of(9, player, child.sign * replies)
    child.prior = _REPLY_PROMISE * child.sign * replies


@part
def _learned(weights: Any, child: Any) -> Any:
    total = np.float32(0)
    for i in range(FEATURES):
        total += weights[child.features[i]]
    return total


@part
def appraise(weights: Any, frame: Any, children: Any) -> None:
    """Give the children that are still to be searched their promise, by what is known now."""
    for i in range(frame.next, frame.end):
        children[i].promise = children[i].prior + _learned(weights, children[i])


@part
def _prefer(weights: Any, good: Any, bad: Any, rate: float, lead: float) -> None:
    step = np.float32(rate) / (np.float32(1) + np.exp(np.float32(lead)))
    for i in range(FEATURES):
        weights[good.features[i]] += step * np.float32(_RATES[i])
        weights[bad.features[i]] -= step * np.float32(_RATES[i])


@part
def learn(weights: Any, frame: Any, children: Any) -> None:
    """Learn from a frame whose last child reached the goal."""
    good = children[frame.next - 1]
    for i in range(frame.first, frame.next - 1):
        if children[i].work > _TRIVIAL_WORK:
            lead = _learned(weights, good) - _learned(weights, children[i])
            _prefer(weights, good, children[i], _FAILED_RATE, lead)
    if good.work > _TRIVIAL_WORK and frame.next < frame.end:
        # A short proof is rewarded, and one far longer than is usual at this ply is punished.
        log_work = np.log2(np.float32(good.work))
        frame.usual_log_work += (log_work - frame.usual_log_work) / 20
        merit = max(-1.0, 1 + frame.usual_log_work - log_work)
        rate = _UNTRIED_RATE * merit / (frame.end - frame.next)
        for i in range(frame.next, frame.end):
            _prefer(weights, good, children[i], rate, good.promise - children[i].promise)
