"""Sets, which keep their items in the slots in which CPython would.

A game may depend on the order of a set, if only through the order of a move's changes. So these
use CPython's hashes, probe in its order, grow when it does, and combine sets the same way round.
"""

import dataclasses
from collections.abc import Iterator
from typing import Any

from gridkit._jit.compiler import primitives as raw

VACANT, USED, DELETED = range(3)
_FILLED, _LENGTH, _FINGER = range(3)  # Slots that are not vacant; used ones; where `pop` looks.
_SMALLEST = 8
_NEIGHBOURS = 9  # The slots that are probed after each jump.
_MODULUS = (1 << 61) - 1
_PRIME_1, _PRIME_2 = 11400714785074694791 - (1 << 64), 14029467366897019727 - (1 << 64)
_PRIME_5 = 2870177450012600261


def hash_of(value: Any) -> int:
    if isinstance(value, tuple):
        mixed = _PRIME_5
        for item in value:
            mixed = raw.wrapping_add(mixed, raw.wrapping_multiply(hash(item), _PRIME_2))
            mixed = raw.wrapping_left(mixed, 31) | raw.unsigned_right(mixed, 33)
            mixed = raw.wrapping_multiply(mixed, _PRIME_1)
        mixed = raw.wrapping_add(mixed, len(value) ^ _PRIME_5 ^ 3527539)
        return 1546275796 if mixed == -1 else mixed
    if isinstance(value, int):
        number: int = raw.word_of(value)
        return number if raw.unsigned_less(number, _MODULUS) else _hash_of_unusual(number)
    hashed: int = (
        raw.from_python(hash, int, value)
        if isinstance(value, float)
        else raw.hash_of_constant(value)
    )
    return hashed


def _hash_of_unusual(number: int) -> int:
    reduced = number % _MODULUS if number > 0 else number % -_MODULUS
    return -2 if reduced == -1 else reduced


def empty(cls: Any, keys: Any) -> Any:
    raw.resize(keys, _SMALLEST)
    return cls([(VACANT, 0)] * _SMALLEST, keys, [0, 0, 0])


@dataclasses.dataclass(eq=False)
class FrozenSet:
    stands_for = frozenset
    slots: Any
    """Whether each is vacant, used or deleted, and its key's hash."""
    keys: Any
    counts: Any

    def _probe(self, key: Any, hashed: int) -> tuple[bool, int]:
        """Whether the key is there, and its slot or the one that it would take."""
        mask, deleted = len(self.slots) - 1, -1
        at = start = hashed & mask
        rest = hashed
        while True:
            use, its_hash = raw.item_at(self.slots, at)
            if use == VACANT:
                return False, at if deleted < 0 else deleted
            if use == DELETED:
                deleted = at
            elif its_hash == hashed and raw.item_at(self.keys, at) == key:
                return True, at
            if at < start + _NEIGHBOURS <= mask:
                at += 1
            else:
                rest = raw.unsigned_right(rest, 5)
                at = start = raw.wrapping_add(start * 5 + 1, rest) & mask

    def _put(self, at: int, key: Any, hashed: int) -> None:
        self.counts[_FILLED] += raw.item_at(self.slots, at)[0] == VACANT
        self.counts[_LENGTH] += 1
        raw.put_at(self.slots, at, (USED, hashed))
        raw.put_at(self.keys, at, key)

    @raw.out_of_line
    def _add(self, key: Any) -> None:
        is_there, at = self._probe(key, hashed := hash(key))
        if not is_there:
            was_vacant = raw.item_at(self.slots, at)[0] == VACANT
            self._put(at, key, hashed)
            if was_vacant and self._is_crowded(0):
                self._grow()

    def _delete(self, at: int) -> None:
        raw.put_at(self.slots, at, (DELETED, 0))
        self.counts[_LENGTH] -= 1

    @raw.out_of_line
    def _discard(self, key: Any) -> bool:
        is_there, at = self._probe(key, hash(key))
        if is_there:
            self._delete(at)
        return is_there

    def _is_crowded(self, more: int) -> Any:
        return (self.counts[_FILLED] + more) * 5 >= (len(self.slots) - 1) * 3

    def _grow(self) -> None:
        self._resize(len(self) * (2 if len(self) > 50000 else 4))

    @raw.out_of_line
    def _resize(self, needed: int) -> None:
        size = max(1 << needed.bit_length(), _SMALLEST)
        if size != _SMALLEST or len(self.slots) != size or self.counts[_FILLED] != len(self):
            slots, keys = self.slots.copy(), self.keys.copy()
            self._empty_into(size)
            self._fill_from(slots, keys)

    @raw.out_of_line
    def _empty_into(self, size: int) -> None:
        raw.resize(self.slots, size)
        raw.resize(self.keys, size)
        for at in range(size):
            raw.put_at(self.slots, at, (VACANT, 0))
        self.counts[_FILLED] = self.counts[_LENGTH] = 0

    @raw.out_of_line
    def _fill_from(self, slots: Any, keys: Any) -> None:
        for i, (use, hashed) in enumerate(slots):
            if use == USED:
                key = raw.item_at(keys, i)
                self._put(self._probe(key, hashed)[1], key, hashed)

    @raw.out_of_line
    def _become(self, other: Any) -> None:
        """Take another set's slots as they are."""
        self._empty_into(len(other.slots))
        for at, slot in enumerate(other.slots):
            raw.put_at(self.slots, at, slot)
            if slot[0] == USED:
                raw.put_at(self.keys, at, raw.item_at(other.keys, at))
        self.counts[_FILLED], self.counts[_LENGTH] = other.counts[_FILLED], len(other)

    def _is(self, other: Any) -> Any:
        return isinstance(other, set | frozenset) and raw.is_same(self.slots, other.slots)  # type: ignore[union-attr]

    def _update(self, items: Any) -> None:
        if isinstance(items, set | frozenset):
            self._merge(items)
            return
        if isinstance(items, dict) and self._is_crowded(len(items)):
            self._resize((len(self) + len(items)) * 2)
        for item in items:
            self._add(item)

    @raw.out_of_line
    def _merge(self, other: Any) -> None:
        if self._is(other) or not other:
            return
        if self._is_crowded(len(other)):
            self._resize((len(self) + len(other)) * 2)
        if self.counts[_FILLED]:
            for item in other:
                self._add(item)
        elif len(self.slots) == len(other.slots) and other.counts[_FILLED] == len(other):
            self._become(other)
        else:
            self._fill_from(other.slots, other.keys)

    def _new(self, items: Any) -> Any:
        made = empty(Set if isinstance(self, set) else FrozenSet, [])
        made._update(items)
        return made

    def __len__(self) -> int:
        length: int = self.counts[_LENGTH]
        return length

    def __contains__(self, key: Any) -> bool:
        return self._probe(key, hash(key))[0]

    def __iter__(self) -> Iterator[Any]:
        return self._items(len(self))

    def _items(self, length: int) -> Iterator[Any]:
        at = 0
        while True:
            if len(self) != length:
                raise RuntimeError("Set changed size during iteration")
            if at >= len(self.slots):
                return
            at += 1
            if raw.item_at(self.slots, at - 1)[0] == USED:
                yield raw.item_at(self.keys, at - 1)

    def copy(self) -> Any:
        return self._new(self) if isinstance(self, set) else self

    def union(self, *others: Any) -> Any:
        made = self._new(self)
        for other in others:
            if not self._is(other):
                made._update(other)
        return made

    def intersection(self, other: Any, *others: Any) -> Any:
        made = self._common(other)
        return made.intersection(*others) if others else made

    @raw.out_of_line
    def _common(self, other: Any) -> Any:
        if self._is(other):
            return self._new(self)
        if not isinstance(other, set | frozenset):
            return self._new(item for item in list(other) if item in self)
        if len(other) > len(self):
            return self._new(item for item in self if item in other)
        return self._new(item for item in other if item in self)

    def difference(self, other: Any, *others: Any) -> Any:
        if isinstance(other, set | frozenset | dict) and len(self) >> 2 <= len(other):
            made = self._new(item for item in self if item not in other)
        else:
            made = self._new(self)
            made._remove_all(other)
        for each in others:
            made._remove_all(each)
        return made

    @raw.out_of_line
    def _remove_all(self, items: Any) -> None:
        if self._is(items):
            self._empty_into(_SMALLEST)
            return
        for item in items:
            self._discard(item)
        if self.counts[_FILLED] - len(self) > (len(self.slots) - 1) // 4:
            self._grow()

    def symmetric_difference(self, other: Any) -> Any:
        made = self._new(other)
        made._toggle_all(self)
        return made

    @raw.out_of_line
    def _toggle_all(self, items: Any) -> None:
        if self._is(items):
            self._empty_into(_SMALLEST)
            return
        for item in items if isinstance(items, set | frozenset | dict) else set(items):
            if not self._discard(item):
                self._add(item)

    def isdisjoint(self, other: Any) -> bool:
        return not any(item in self for item in other)

    def issuperset(self, other: Any) -> bool:
        return all(item in self for item in other)

    def issubset(self, other: Any) -> bool:
        return (other if isinstance(other, set | frozenset) else set(other)).issuperset(self)

    def __eq__(self, other: Any) -> bool:
        return len(self) == len(other) and self.issuperset(other)

    def _compare(self, other: Any, op: Any) -> Any:
        is_smaller = len(self) < len(_only_set(other))
        is_nested = self.issubset(other) if is_smaller else self.issuperset(other)
        return is_nested and op(len(self), len(other))

    def __or__(self, other: Any) -> Any:
        return self.union(_only_set(other))

    def __and__(self, other: Any) -> Any:
        return self._common(_only_set(other))

    def __sub__(self, other: Any) -> Any:
        return self.difference(_only_set(other))

    def __xor__(self, other: Any) -> Any:
        return self.symmetric_difference(_only_set(other))


def _only_set(value: Any) -> Any:
    if not isinstance(value, set | frozenset):
        raw.refuse("this operator needs two sets")
    return value


class Set(FrozenSet):
    stands_for = set  # type: ignore[assignment]
    add = FrozenSet._add
    symmetric_difference_update = FrozenSet._toggle_all

    def discard(self, key: Any) -> None:
        self._discard(key)

    def remove(self, key: Any) -> None:
        if not self._discard(key):
            raise KeyError("the item is not in the set")

    def pop(self) -> Any:
        if not self:
            raise KeyError("pop from an empty set")
        mask = len(self.slots) - 1
        at = self.counts[_FINGER] & mask
        while raw.item_at(self.slots, at)[0] != USED:
            at = (at + 1) & mask
        self._delete(at)
        self.counts[_FINGER] = at + 1
        return raw.item_at(self.keys, at)

    def clear(self) -> None:
        self._empty_into(_SMALLEST)

    def update(self, *others: Any) -> None:
        for other in others:
            self._update(other)

    def difference_update(self, *others: Any) -> None:
        for other in others:
            self._remove_all(other)

    def intersection_update(self, *others: Any) -> None:
        self._become(self.intersection(*others))

    def __ior__(self, other: Any) -> Any:
        self._merge(_only_set(other))
        return self

    def __iand__(self, other: Any) -> Any:
        self._become(self & other)
        return self

    def __isub__(self, other: Any) -> Any:
        self._remove_all(_only_set(other))
        return self

    def __ixor__(self, other: Any) -> Any:
        self._toggle_all(_only_set(other))
        return self
