"""Lists, tuples, bytearrays, ranges and slices."""

import dataclasses
import operator
from collections.abc import Iterator
from typing import Any

from gridkit._jit.compiler import primitives as raw

ABSENT: Any = object()
_END = (1 << 63) - 1
_RUN = 8  # Items that are sorted by insertion, before such runs are merged.


def _bound(index: Any, length: int, default: int, low: int) -> int:
    if index is None:
        return default
    at: int = raw.as_index(index)
    return max(at + length, low) if at < 0 else min(at, length + low)


@dataclasses.dataclass(eq=False)
class Slice:
    stands_for = slice
    start: Any
    stop: Any
    step: Any

    def indices(self, length: int) -> tuple[int, int, int]:
        step = 1 if self.step is None else raw.as_index(self.step)
        if step == 0:
            raise ValueError("slice step cannot be zero")
        if step > 0:
            return _bound(self.start, length, 0, 0), _bound(self.stop, length, length, 0), step
        return _bound(self.start, length, length - 1, -1), _bound(self.stop, length, -1, -1), step


def _span(where: Any, items: Any) -> range:
    return range(*where.indices(len(items)))


def _copy_into(target: Any, start: int, items: Any) -> None:
    for i in range(len(items)):
        raw.put_at(target, raw.wrapping_add(start, i), raw.item_at(items, i))


def _backwards(items: Any, index: int) -> Iterator[Any]:
    while 0 <= index < len(items):
        yield raw.item_at(items, index)
        index -= 1


def _in_order(a: Any, b: Any, op: Any) -> Any:
    for x, y in zip(a, b):  # noqa: B905
        if x != y:
            return op(orderable(x), y)
    return op(len(a), len(b))


def orderable(value: Any) -> Any:
    if isinstance(value, set | frozenset):
        raw.refuse("sets have no total order")
    return value


def _require_alike(a: Any, b: Any) -> None:
    if isinstance(a, list) != isinstance(b, list) or isinstance(a, tuple) != isinstance(b, tuple):
        raw.refuse("lists, tuples and bytearrays do not mix here")
    if not isinstance(b, list | tuple | bytes | bytearray):
        raw.refuse("a sequence is needed here")


class Sequence:
    """What every sequence can do. `len`, `iter` and plain indexes are written in IR."""

    def __getitem__(self: Any, where: slice) -> Any:
        span = _span(where, self)
        made = raw.list_for(self, len(span))
        for i in range(len(made)):
            at = raw.wrapping_add(span.start, raw.wrapping_multiply(i, span.step))
            raw.put_at(made, i, raw.item_at(self, at))
        return raw.in_class_of(self, made)

    def __contains__(self: Any, wanted: Any) -> bool:
        for item in self:  # noqa: SIM110
            if item == wanted:
                return True
        return False

    def __eq__(self: Any, other: Any) -> bool:
        if len(self) != len(other):
            return False
        for i in range(len(self)):  # noqa: SIM110
            if raw.item_at(self, i) != raw.item_at(other, i):
                return False
        return True

    def _compare(self: Any, other: Any, op: Any) -> Any:
        _require_alike(self, other)
        return _in_order(self, other, op)

    def __add__(self: Any, other: Any) -> Any:
        _require_alike(self, other)
        made = raw.list_for(self, len(self) + len(other))
        _copy_into(made, 0, self)
        _copy_into(made, len(self), other)
        return raw.in_class_of(self, made)

    def __mul__(self: Any, times: int) -> Any:
        made = raw.list_for(self, len(self) * max(raw.as_index(times), 0))
        if len(self) == 1:
            item = raw.item_at(self, 0)
            for i in range(len(made)):
                raw.put_at(made, i, item)
        elif len(made):
            for start in range(0, len(made), len(self)):
                _copy_into(made, start, self)
        return raw.in_class_of(self, made)

    __rmul__ = __mul__

    def __reversed__(self: Any) -> Iterator[Any]:
        return _backwards(self, len(self) - 1)

    def count(self: Any, wanted: Any) -> int:
        count = 0
        for item in self:
            count = raw.wrapping_add(count, item == wanted)
        return count

    def index(self: Any, wanted: Any, start: int = 0, stop: int = _END) -> int:
        for i in _span(slice(start, stop), self):
            if raw.item_at(self, i) == wanted:
                return i
        raise ValueError("the value is not in the sequence")


class List(Sequence):
    def append(self: Any, item: Any) -> None:
        raw.append(self, item)

    def extend(self: Any, items: Any) -> None:
        if isinstance(items, list | bytearray):  # It may be this very list.
            start, count = len(self), len(items)
            if count:
                raw.append(self, raw.item_at(items, 0))
                raw.resize(self, start + count)
                for i in range(1, count):
                    raw.put_at(self, raw.wrapping_add(start, i), raw.item_at(items, i))
        else:
            for item in items:
                raw.append(self, item)

    def __iadd__(self: Any, items: Any) -> Any:
        if isinstance(self, bytearray):
            _require_alike(self, items)
        self.extend(items)
        return self

    def __imul__(self: Any, times: int) -> Any:
        self[:] = self * times
        return self

    def copy(self: Any) -> Any:
        made = raw.list_for(self, len(self))
        _copy_into(made, 0, self)
        return made

    def clear(self: Any) -> None:
        raw.resize(self, 0)

    def insert(self: Any, index: int, item: Any) -> None:
        at = _bound(index, len(self), 0, 0)
        raw.append(self, item)
        for i in range(len(self) - 1, at, -1):
            raw.put_at(self, i, raw.item_at(self, i - 1))
        raw.put_at(self, at, item)

    def pop(self: Any, index: int = -1) -> Any:
        item = self[raw.as_index(index)]
        for i in range(index + 1 if index >= 0 else index + 1 + len(self), len(self)):
            raw.put_at(self, i - 1, raw.item_at(self, i))
        raw.resize(self, len(self) - 1)
        return item

    def remove(self: Any, item: Any) -> None:
        self.pop(self.index(item))

    def reverse(self: Any) -> None:
        for i in range(len(self) // 2):
            self[i], self[~i] = self[~i], self[i]

    def __setitem__(self: Any, where: slice, items: Any) -> None:
        given, span = [item for item in items], _span(where, self)  # noqa: C416
        if len(given) == len(span):
            for at, item in zip(span, given):  # noqa: B905
                raw.put_at(self, at, item)
        elif span.step != 1:
            raise ValueError("an extended slice must be given as many items as it has")
        elif raw.can_resize(self):
            rest = self[max(span.start, span.stop) :]
            raw.resize(self, span.start)
            self.extend(given)
            self.extend(rest)
        else:
            raise NotImplementedError("a state's list must keep its length")

    @raw.out_of_line
    def __delitem__(self: Any, where: Any) -> None:
        if isinstance(where, slice):
            span, kept = _span(where, self), 0
            for i in range(len(self)):
                if i not in span:
                    raw.put_at(self, kept, raw.item_at(self, i))
                    kept += 1
            raw.resize(self, kept)
        else:
            self.pop(where)

    def sort(self: Any, *, key: Any = None, reverse: bool = False) -> None:
        if key is None:
            _sort(self, orderable, reverse)
        else:
            pairs = [(orderable(key(item)), item) for item in self]
            _sort(pairs, lambda pair: pair[0], reverse)
            if len(pairs) != len(self):
                raise ValueError("list modified during sort")
            for i, (_, item) in enumerate(pairs):
                raw.put_at(self, i, item)


@raw.out_of_line
def _sort(items: Any, key: Any, reverse: bool) -> None:
    """A stable merge sort."""
    comes_first, count = operator.gt if reverse else operator.lt, len(items)
    for i in range(count):
        item, at = raw.item_at(items, i), i
        while at % _RUN and comes_first(key(item), key(raw.item_at(items, at - 1))):
            raw.put_at(items, at, raw.item_at(items, at - 1))
            at -= 1
        raw.put_at(items, at, item)
    run = _RUN
    while run < count:
        for start in range(0, count - run, 2 * run):
            at, right, end = start, start + run, min(start + 2 * run, count)
            for item in items[start:right]:
                while right < end and comes_first(key(raw.item_at(items, right)), key(item)):
                    raw.put_at(items, at, raw.item_at(items, right))
                    at, right = at + 1, right + 1
                raw.put_at(items, at, item)
                at += 1
        run *= 2


def _byte(value: Any) -> int:
    byte: int = raw.as_index(value)
    if not 0 <= byte < 256:
        raise ValueError("byte must be in range(0, 256)")
    return byte


class Bytes(List):
    def __contains__(self: Any, wanted: Any) -> Any:
        if raw.is_packed(self):
            return raw.has_byte(self, _byte(wanted))
        return Sequence.__contains__(self, _byte(wanted))

    def count(self: Any, wanted: Any) -> int:
        return Sequence.count(self, _byte(wanted))

    def index(self: Any, wanted: Any, start: int = 0, stop: int = _END) -> int:
        return Sequence.index(self, _byte(wanted), start, stop)


@dataclasses.dataclass(eq=False)
class Range:
    stands_for = range
    start: int
    stop: int
    step: int

    def __bool__(self) -> bool:
        return self.start < self.stop if self.step > 0 else self.start > self.stop

    def __len__(self) -> int:
        if not self:
            return 0
        return (abs(self.stop - self.start) - 1) // abs(self.step) + 1

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            start, stop, step = index.indices(len(self))
            first, stride = self.start, self.step
            return range(first + start * stride, first + stop * stride, step * stride)
        at, length = raw.as_index(index), len(self)
        if not -length <= at < length:
            raise IndexError("range object index out of range")
        return self.start + self.step * (at if at >= 0 else at + length)

    def __contains__(self, wanted: Any) -> bool:
        if not isinstance(wanted, int):
            return Sequence.__contains__(self, wanted)
        start, stop, step = self.start, self.stop, self.step
        is_between = start <= wanted < stop if step > 0 else stop < wanted <= start
        return is_between and (wanted - start) % step == 0

    def __eq__(self, other: Any) -> bool:
        if len(self) != len(other):
            return False
        return not self or (
            self.start == other.start and (len(self) == 1 or self.step == other.step)
        )

    def __reversed__(self) -> Any:
        return iter(self[::-1])

    def count(self, wanted: Any) -> int:
        return int(wanted in self)

    def index(self, wanted: int) -> int:
        if wanted not in self:
            raise ValueError("the value is not in the range")
        return (int(wanted) - self.start) // self.step


def transposed(rows: Any) -> Iterator[tuple[Any, ...]]:
    """`zip(*rows)`, for any number of rows."""
    i = 0
    while rows and all(i < len(row) for row in rows):
        yield tuple([raw.item_at(row, i) for row in rows])
        i += 1
