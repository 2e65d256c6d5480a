"""Dicts. They keep the order of insertion, so any hash will do."""

import dataclasses
from collections.abc import Iterator
from typing import Any, ClassVar

from gridkit._jit.compiler.library.lists import ABSENT
from gridkit._jit.compiler.primitives import out_of_line

_LENGTH, _CHANGES = range(2)
_VACANT = -1


def _digest(key: Any) -> int:
    """A hash that is the same in every process, so that a constant dict's code can be cached."""
    if isinstance(key, list | set | dict | bytearray):
        raise TypeError("a dict's key must be hashable")
    if isinstance(key, tuple):
        digest = 0
        for item in key:
            digest = (digest * 1000003 + _digest(item)) & 0xFFFFFFFF
        return digest
    return int(key) & 0xFFFFFFFF if hasattr(key, "real") else 0


def empty(keys: list[Any], values: list[Any]) -> "Dict":
    return Dict(keys, values, [], [_VACANT] * 8, [0, 0])


@dataclasses.dataclass(eq=False)
class Dict:
    stands_for = dict
    entry_keys: list[Any]
    entry_values: list[Any]
    is_present: list[bool]
    """Whether each entry is still there."""
    table: list[int]
    """Indexes of entries, by open addressing."""
    counts: list[int]

    def _slot(self, key: Any) -> int:
        mask = len(self.table) - 1
        at = (_digest(key) * 40503 >> 3) & mask
        while (entry := self.table[at]) != _VACANT:
            if self.is_present[entry] and self.entry_keys[entry] == key:
                break
            at = (at + 1) & mask
        return at

    def _entry(self, key: Any) -> int:
        return self.table[self._slot(key)]

    def _count(self, change: int) -> None:
        self.counts[_LENGTH] += change
        self.counts[_CHANGES] += 1

    @out_of_line
    def __setitem__(self, key: Any, value: Any) -> None:
        at = self._slot(key)
        if self.table[at] != _VACANT:
            self.entry_values[self.table[at]] = value
            return
        self.table[at] = len(self.is_present)
        self.entry_keys.append(key)
        self.entry_values.append(value)
        self.is_present.append(True)
        self._count(1)
        if 2 * len(self.is_present) > len(self.table):
            self.table[:] = [_VACANT] * (4 * len(self.table))
            for entry in self._entries(self.counts[_CHANGES]):
                self.table[self._slot(self.entry_keys[entry])] = entry

    def _entries(self, changes: int, step: int = 1) -> Iterator[int]:
        for entry in range(len(self.is_present))[::step]:
            if self.is_present[entry] and changes == self.counts[_CHANGES]:
                yield entry
        if changes != self.counts[_CHANGES]:
            raise RuntimeError("dictionary keys changed during iteration")

    def __getitem__(self, key: Any) -> Any:
        if (entry := self._entry(key)) == _VACANT:
            raise KeyError("the key is not in the dict")
        return self.entry_values[entry]

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def __len__(self) -> int:
        return self.counts[_LENGTH]

    def __contains__(self, key: Any) -> bool:
        return self._entry(key) != _VACANT

    def __iter__(self) -> Iterator[Any]:
        return iter(self.keys())

    def __reversed__(self) -> Iterator[Any]:
        return reversed(self.keys())

    def __eq__(self, other: Any) -> bool:
        return len(self) == len(other) and all(
            k in other and other[k] == v for k, v in self.items()
        )

    def __or__(self, other: Any) -> Any:
        made = self.copy()
        made.update(other.items())
        return made

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self

    def get(self, key: Any, default: Any = None) -> Any:
        entry = self._entry(key)
        return default if entry == _VACANT else self.entry_values[entry]

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self, key: Any, default: Any = ABSENT) -> Any:
        if (entry := self._entry(key)) != _VACANT:
            self.is_present[entry] = False
            self._count(-1)
            return self.entry_values[entry]
        if default is ABSENT:
            raise KeyError("the key is not in the dict")
        return default

    def popitem(self) -> tuple[Any, Any]:
        for key in reversed(self):
            return key, self.pop(key)
        raise KeyError("the dict is empty")

    def clear(self) -> None:
        for key in list(self):
            del self[key]

    def update(self, pairs: Any) -> None:
        for key, value in pairs.items() if isinstance(pairs, dict) else pairs:
            self[key] = value

    def copy(self) -> Any:
        return dict(self.items())

    def keys(self) -> "Keys":
        return Keys(self)

    def values(self) -> "Values":
        return Values(self)

    def items(self) -> "Items":
        return Items(self)


@dataclasses.dataclass(eq=False)
class Values:
    stands_for: ClassVar[Any] = type({}.values())
    owner: Dict

    def _at(self, entry: int) -> Any:
        return self.owner.entry_values[entry]

    def __len__(self) -> int:
        return len(self.owner)

    def __iter__(self) -> Iterator[Any]:
        return map(self._at, self.owner._entries(self.owner.counts[_CHANGES]))

    def __reversed__(self) -> Iterator[Any]:
        return map(self._at, self.owner._entries(self.owner.counts[_CHANGES], -1))


class Keys(Values):
    stands_for: ClassVar[Any] = type({}.keys())

    def _at(self, entry: int) -> Any:
        return self.owner.entry_keys[entry]

    def __contains__(self, key: Any) -> bool:
        return key in self.owner


class Items(Values):
    stands_for: ClassVar[Any] = type({}.items())

    def _at(self, entry: int) -> Any:
        return self.owner.entry_keys[entry], self.owner.entry_values[entry]
