"""Built-in functions over iterables, and a few from the standard library."""

import bisect
import functools
import heapq
import itertools
import math
import operator
import sys
from collections.abc import Iterator
from typing import Any

from gridkit._jit.compiler import primitives as raw
from gridkit._jit.compiler.library import arrays, jobs, scalars, sets
from gridkit._jit.compiler.library.lists import ABSENT

_COMPENSATES_FLOATS = sys.version_info >= (3, 12)
_COMPENSATES_INTS = sys.version_info >= (3, 14)


def _any(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def _all(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def _sum(items: Any, start: Any = 0) -> Any:
    """From Python 3.12, floats are added with Neumaier's compensation, until an odd class comes."""
    total, lost = start, 0.0
    is_compensated = _COMPENSATES_FLOATS and (isinstance(start, float) or raw.is_plain_int(start))
    for item in items:
        before, total = total, total + item
        if not isinstance(item, float) and not raw.is_plain_int(item):
            is_compensated = is_compensated and isinstance(before, float)
        is_counted = _COMPENSATES_INTS or isinstance(item, float)
        if is_counted and isinstance(before, float) and is_compensated and math.isfinite(total):
            larger, smaller = (before, item) if abs(before) >= abs(item) else (item, before)
            lost += (larger - total) + smaller
    return total + lost if isinstance(total, float) and lost and math.isfinite(total) else total


def _extreme(beats: Any) -> Any:
    def extreme(*values: Any, key: Any = None, default: Any = ABSENT) -> Any:
        if len(values) == 2 and key is None and default is ABSENT:
            return values[1] if beats(values[1], values[0]) else values[0]
        if len(values) != 1 and (not values or default is not ABSENT):
            raw.refuse("min and max take one iterable, or several values and no default")
        is_first = True
        for item in values[0] if len(values) == 1 else values:
            worth = item if key is None else key(item)
            if is_first or beats(worth, record):  # type: ignore[has-type]  # noqa: F821
                best, record, is_first = item, worth, False  # noqa: F841
        if not is_first:
            return best
        if default is ABSENT:
            raise ValueError("min() or max() was given no items")
        return default

    return extreme


def _sorted(items: Any, *, key: Any = None, reverse: bool = False) -> list[Any]:
    made = list(items)
    made.sort(key=key, reverse=reverse)
    return made


def _counted(iterator: Any, start: int) -> Iterator[tuple[int, Any]]:
    for item in iterator:
        yield start, item
        start += 1


def _map(function: Any, items: Any, *others: Any) -> Iterator[Any]:
    if others:
        return (function(*each) for each in zip(items, *others))  # noqa: B905
    return (function(item) for item in items)


def _filter(function: Any, items: Any) -> Iterator[Any]:
    return (item for item in items if (item if function is None else function(item)))


def _reduce(function: Any, items: Any, initial: Any = ABSENT) -> Any:
    has_value = initial is not ABSENT
    if initial is not ABSENT:
        value = initial
    for item in items:
        value, has_value = function(value, item) if has_value else item, True
    if not has_value:
        raise TypeError("reduce() of empty iterable with no initial value")
    return value


def _pairwise(items: Any) -> Iterator[tuple[Any, Any]]:
    is_first = True
    for item in items:
        if not is_first:
            yield last, item  # type: ignore[has-type]  # noqa: F821
        last, is_first = item, False  # noqa: F841


def _product(*pools: Any, repeat: int = 1) -> Iterator[tuple[Any, ...]]:
    if len(pools) == 2:
        if repeat != 1:
            raise NotImplementedError("product repeats only one iterable")
        first, second = tuple(pools[0]), tuple(pools[1])
        return ((a, b) for a in first for b in second)
    if repeat < 0:
        raise ValueError("repeat argument cannot be negative")
    return _odometer([tuple(pool) for pool in pools] * repeat)


def _odometer(pools: list[tuple[Any, ...]]) -> Iterator[tuple[Any, ...]]:
    for number in range(math.prod(map(len, pools))):
        chosen = []
        for pool in reversed(pools):
            number, digit = divmod(number, len(pool))
            chosen.append(pool[digit])
        yield tuple(reversed(chosen))


def _combinations(pool: tuple[Any, ...], size: int) -> Iterator[tuple[Any, ...]]:
    if size < 0:
        raise ValueError("r must be non-negative")
    indexes, spare = list(range(size)), len(pool) - size
    while spare >= 0:
        yield tuple([pool[i] for i in indexes])
        moving = max((i for i in range(size) if indexes[i] < i + spare), default=-1)
        if moving < 0:
            return
        indexes[moving:] = range(indexes[moving] + 1, indexes[moving] + 1 + size - moving)


def _chained(iterables: Any) -> Iterator[Any]:
    return (item for items in iterables for item in items)


def _bisecting(goes_left: Any) -> Any:
    def find(items: Any, value: Any) -> int:
        low, high = 0, len(items)
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if goes_left(value, items[middle]) else (middle + 1, high)
        return low

    return find


def _rise(heap: list[Any], top: int, at: int) -> None:
    while at > top and heap[at] < heap[parent := (at - 1) // 2]:
        heap[at], heap[parent], at = heap[parent], heap[at], parent


def _sink(heap: list[Any], top: int) -> None:
    """Down to a leaf and back up, as `heapq` goes, so that equal items end in its order."""
    at = top
    while (child := 2 * at + 1) < len(heap):
        child += child + 1 < len(heap) and not heap[child] < heap[child + 1]
        heap[at], heap[child], at = heap[child], heap[at], child
    _rise(heap, top, at)


def _heappush(heap: list[Any], item: Any) -> None:
    heap.append(item)
    _rise(heap, 0, len(heap) - 1)


def _heapreplace(heap: list[Any], item: Any) -> Any:
    least, heap[0] = heap[0], item
    _sink(heap, 0)
    return least


def _heappop(heap: list[Any]) -> Any:
    last = heap.pop()
    return _heapreplace(heap, last) if heap else last


def _heapify(heap: list[Any]) -> None:
    for top in reversed(range(len(heap) // 2)):
        _sink(heap, top)


REPLACEMENTS: dict[Any, Any] = {
    **scalars.REPLACEMENTS,
    **arrays.REPLACEMENTS,
    **jobs.REPLACEMENTS,
    all: _all,
    any: _any,
    enumerate: lambda iterable, start=0: _counted(iter(iterable), raw.as_index(start)),
    filter: _filter,
    hash: sets.hash_of,
    map: _map,
    max: _extreme(operator.gt),
    min: _extreme(operator.lt),
    sorted: _sorted,
    sum: _sum,
    dict.fromkeys: lambda keys, value=None: {key: value for key in keys},  # noqa: C420
    bisect.bisect_left: _bisecting(lambda value, item: not item < value),
    bisect.bisect_right: _bisecting(operator.lt),
    functools.reduce: _reduce,
    heapq.heapify: _heapify,
    heapq.heappop: _heappop,
    heapq.heappush: _heappush,
    heapq.heapreplace: _heapreplace,
    itertools.chain: lambda *iterables: _chained(iterables),
    itertools.chain.from_iterable: _chained,
    itertools.combinations: lambda iterable, r: _combinations(tuple(iterable), r),
    itertools.pairwise: _pairwise,
    itertools.product: _product,
    math.prod: lambda iterable, *, start=1: _reduce(operator.mul, iterable, start),
    operator.itemgetter: lambda index: lambda items: items[index],
}
