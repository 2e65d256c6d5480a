"""The random generator behind every game.

Python's `random` promises no stable `shuffle` or `randrange`, and a saved game is only a seed and
moves. So gridkit specifies its own, and the results of every method here are fixed for good.
"""

import operator
import os
from collections.abc import MutableSequence, Sequence
from typing import Any, TypeVar

from gridkit._values.errors import OptionsError, quote
from gridkit._values.integers import is_integer

T = TypeVar("T")

_SPAN = 1 << 64
_MASK = _SPAN - 1


def checked_seed(seed: Any) -> int:
    """Return `seed` as an int, or a fresh one for None."""
    if seed is None:
        # 53 bits survive any JSON tool, including those that read numbers as floats.
        return int.from_bytes(os.urandom(7)) >> 3
    if is_integer(seed) and 0 <= operator.index(seed) < _SPAN:
        return operator.index(seed)
    raise OptionsError(f"seed must be an integer from 0 to 2**64 - 1, not {quote(seed)}")


class Random:
    """SplitMix64: the same numbers from a seed on every platform and Python version.

    It is not a cryptographic generator. With no seed, it takes one from the operating system.

    Examples:
        >>> random = Random(1)
        >>> [random.below(6) for _ in range(5)]
        [3, 4, 5, 2, 2]
    """

    __slots__ = ("_state",)

    def __init__(self, seed: int | None = None) -> None:
        self._state = checked_seed(seed)

    def below(self, n: int) -> int:
        """A uniform integer from 0 to `n` - 1, for `n` from 1 to 2**64.

        It is the top 64 bits of the next output times `n`. The few outputs that would make some
        results likelier than others are drawn again (Lemire's method).
        """
        if not 0 < n <= _SPAN:
            raise ValueError(f"below() needs a number from 1 to 2**64, not {n}")
        n = operator.index(n)  # A NumPy integer would overflow.
        while True:
            z = self._state = (self._state + 0x9E3779B97F4A7C15) & _MASK
            z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
            z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & _MASK
            product = (z ^ (z >> 31)) * n
            low = product & _MASK
            if low >= n or low >= _SPAN % n:
                return product >> 64

    def choice(self, items: Sequence[T]) -> T:
        """One of `items`: the one at `below(len(items))`."""
        if len(items) == 0:  # A NumPy array has no truth value.
            raise IndexError("cannot choose from an empty sequence")
        return items[self.below(len(items))]

    def shuffle(self, items: MutableSequence[Any]) -> None:
        """Shuffle in place: from the last index `i` down to 1, swap it with `below(i + 1)`."""
        for i in range(len(items) - 1, 0, -1):
            j = self.below(i + 1)
            items[i], items[j] = items[j], items[i]

    def sample(self, items: Sequence[T], k: int) -> list[T]:
        """`k` of `items`: for `i` from 0 to `k` - 1, swap it with `i + below(len(items) - i)`."""
        if not 0 <= k <= len(items):
            raise ValueError(f"cannot take {k} of {len(items)} items")
        pool = list(items)
        for i in range(k):
            j = i + self.below(len(pool) - i)
            pool[i], pool[j] = pool[j], pool[i]
        return pool[:k]
