"""Ready-made fields for a `State`: connected groups, and the positions seen so far."""

import functools
from collections.abc import Hashable, Iterator
from typing import Self

from gridkit._values.random import Random

_VACANT = -1


class Part:
    """A field of a state that has fields and methods of its own: here, lists of integers."""

    def copy(self) -> Self:
        """An independent copy."""
        twin = object.__new__(type(self))
        twin.__dict__ = {name: items.copy() for name, items in vars(self).items()}
        return twin

    def _meaning(self) -> Hashable:
        """What it holds, in a form that does not depend on the order in which it was filled."""
        raise NotImplementedError


class Groups(Part):
    """Union-find over the integers below `size`. Each starts in a group of its own.

    Examples:
        >>> groups = Groups(5)
        >>> groups.join(1, 3)
        >>> groups.connected(3, 1), sorted(groups.members(3))
        (True, [1, 3])
    """

    def __init__(self, size: int) -> None:
        self._root = list(range(size))
        self._next = list(range(size))  # Each group's members form a ring.
        self._size = [1] * size

    def root(self, at: int) -> int:
        """The member that stands for the group of `at`, until the group changes."""
        return self._root[at]

    def connected(self, a: int, b: int) -> bool:
        """Whether two members are in one group."""
        return self._root[a] == self._root[b]

    def members(self, at: int) -> Iterator[int]:
        """Every member of the group of `at`."""
        for _ in range(self._size[self._root[at]]):
            yield at
            at = self._next[at]

    def join(self, a: int, b: int) -> None:
        """Merge the groups of two members."""
        large, small = self._root[a], self._root[b]
        if large == small:
            return
        if self._size[large] < self._size[small]:
            large, small = small, large
        for _ in range(self._size[small]):
            self._root[small] = large
            small = self._next[small]
        self._size[large] += self._size[small]
        self._next[large], self._next[small] = self._next[small], self._next[large]

    def split(self, at: int) -> None:
        """Put every member of the group of `at` in a group of its own."""
        for _ in range(self._size[self._root[at]]):
            following = self._next[at]
            self._root[at], self._next[at], self._size[at] = at, at, 1
            at = following

    def _meaning(self) -> Hashable:
        lowest: dict[int, int] = {}
        return tuple(map(lowest.setdefault, self._root, range(len(self._root))))


class Seen(Part):
    """A set of up to `capacity` position hashes, for rules about repetition.

    Examples:
        >>> seen = Seen(100)
        >>> seen.add(zobrist(12, 1))
        >>> zobrist(12, 1) in seen, zobrist(12, 2) in seen
        (True, False)
    """

    def __init__(self, capacity: int) -> None:
        self._slots = [_VACANT] * (1 << (capacity * 3 // 2).bit_length())
        self._room = [capacity]

    def add(self, key: int) -> None:
        """Remember a hash, or any other integer that is not negative."""
        if key < 0:
            raise ValueError("Seen holds no negative numbers")
        slot = self._slot(key)
        if self._slots[slot] == _VACANT:
            if self._room[0] == 0:
                raise IndexError("Seen is full; give it a larger capacity")
            self._room[0] -= 1
            self._slots[slot] = key

    def __contains__(self, key: int) -> bool:
        return self._slots[self._slot(key)] != _VACANT

    def _slot(self, key: int) -> int:
        mask = len(self._slots) - 1
        slot = key & mask
        while self._slots[slot] != key and self._slots[slot] != _VACANT:
            slot = (slot + 1) & mask
        return slot

    def _meaning(self) -> Hashable:
        return frozenset(self._slots)


@functools.lru_cache(maxsize=1 << 14)
def zobrist(at: int, code: int) -> int:
    """A fixed 63-bit number for a code in a cell, and 0 for `EMPTY`.

    A position's hash is the XOR of these over its cells, so a move can update it.
    """
    return Random(at * 256 + code).below(1 << 64) >> 1 if code else 0
