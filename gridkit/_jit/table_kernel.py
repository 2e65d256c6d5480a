"""The solver's transposition table: bounds on scores, which hold by whatever path they are met.

A bucket is four entries, and fills one line of the processor's cache. A new entry replaces the one
that took the least work. An entry is two words: the position's check, and

    63       58 57           32 31           16 15            0
    | log work |     slot      |  upper bound  |  lower bound  |

with each bound raised by `WIN`. The slot is kept so that the table can double in place.
"""

from typing import Any

from gridkit._jit.keys_kernel import i64, part, prefetch, u64, whole
from gridkit._values.minimax import WIN

BUCKET = 8  # Words.
MOST_BUCKETS = 1 << 26
_BOUND = u64(0xFFFF)


@part
def _bucket(table: Any, slot: Any) -> Any:
    return (slot * u64(BUCKET)) & u64(len(table) - 1)


@part
def fetch(table: Any, slot: Any) -> None:
    prefetch(table, _bucket(table, slot))


@part
def bounds(table: Any, check: Any, slot: Any) -> Any:
    """The lower and the upper bound on the score of a game that is not over."""
    at, found = _bucket(table, slot), (u64(2 * WIN - 1) << u64(16)) | u64(1)
    for i in range(0, BUCKET, 2):
        found = table[at + u64(i + 1)] if table[at + u64(i)] == check else found
    return i64(found & _BOUND) - WIN, i64((found >> u64(16)) & _BOUND) - WIN


@part
def store(table: Any, check: Any, slot: Any, low: int, high: int, log_work: int) -> Any:
    """Narrow a position's bounds. Returns whether it took a free entry."""
    first = at = _bucket(table, slot)
    for i in range(0, BUCKET, 2):
        entry = first + u64(i)
        if table[entry] == check:
            at, known = entry, bounds(table, check, slot)
            low, high = max(low, known[0]), min(high, known[1])
            log_work = max(log_work, i64(table[at + u64(1)] >> u64(58)))
            break
        if table[entry + u64(1)] < table[at + u64(1)]:
            at = entry
    was_free = table[at + u64(1)] == 0
    tag = (u64(log_work) << u64(26)) | (slot & u64(MOST_BUCKETS - 1))
    table[at], table[at + u64(1)] = check, (tag << u64(32)) | u64((high + WIN) << 16 | low + WIN)
    return was_free


@whole
def spread(table: Any) -> None:
    """Move entries from the first half of a table that has just doubled, if they belong further."""
    half = u64(len(table) // 2)
    for i in range(0, len(table) // 2, 2):
        at = u64(i)
        if _bucket(table, table[at + u64(1)] >> u64(32)) >= half:
            table[at + half], table[at + half + u64(1)] = table[at], table[at + u64(1)]
            table[at] = table[at + u64(1)] = 0
