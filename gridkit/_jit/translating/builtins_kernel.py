"""What Python's lists, ranges and integers can do, and Numba's or a state's arrays could not."""

import operator
from typing import Any

from numba import types

from gridkit._jit.decorators import bit_count
from gridkit._jit.translating.arrays_kernel import INTEGRAL, Items, implements


@implements(operator.getitem, Items, types.SliceType)
def _get_slice(items: Any, where: Any) -> Any:
    start, stop, step = where.indices(len(items))
    return [items[i] for i in range(start, stop, step)]


@implements(reversed, Items | types.RangeType)
def _reversed(items: Any) -> Any:
    return list(items)[::-1]


@implements(operator.getitem, types.RangeType, INTEGRAL)
def _range_item(items: Any, index: Any) -> Any:
    if not -len(items) <= index < len(items):
        raise IndexError("index out of range")
    return items.start + items.step * (index if index >= 0 else index + len(items))


@implements("count", Items, types.Type)
def _count(items: Any, value: Any) -> Any:
    count = 0
    for item in items:
        count += item == value
    return count


@implements("index", Items, types.Type)
def _index(items: Any, value: Any) -> Any:
    for i, item in enumerate(items):
        if item == value:
            return i
    raise ValueError("the value is not in the array")


@implements(operator.contains, Items, types.Type)
def _contains(items: Any, value: Any) -> Any:
    return items.count(value) > 0


@implements(bool, Items | types.RangeType)
def _is_filled(items: Any) -> Any:
    return len(items) > 0


@implements(operator.not_, Items | types.RangeType)
def _is_empty(items: Any) -> Any:
    return len(items) == 0


@implements(operator.setitem, Items, types.SliceType, types.Type)
def _set_slice(items: Any, where: Any, values: Any) -> None:
    start, stop, step = where.indices(len(items))
    given = list(values)
    if len(given) != len(range(start, stop, step)):
        raise ValueError("a state's list must keep its length")
    for i, value in enumerate(given):
        items[start + i * step] = value


@implements("copy", Items)
def _copy(items: Any) -> Any:
    return list(items)


@implements("bit_count", types.Integer)
def ones(number: Any) -> Any:
    return bit_count(abs(number))


@implements("bit_length", types.Integer)
def _bit_length(number: Any) -> Any:
    length, rest = 0, abs(number)
    while rest:
        length, rest = length + 1, rest >> 1
    return length


@implements(any, Items | types.List | types.UniTuple)
def _any(items: Any) -> Any:
    found = False
    for item in items:
        found |= bool(item)
    return found


@implements(all, Items | types.List | types.UniTuple)
def _all(items: Any) -> Any:
    return not any([not item for item in items])  # noqa: C419


@implements(sum, Items)
def _sum(items: Any) -> Any:
    total = 0
    for item in items:
        total += item
    return total
