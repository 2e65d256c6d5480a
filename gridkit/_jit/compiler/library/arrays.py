"""NumPy arrays that the rules make as scratch space. One of two dimensions is a list of rows."""

import dataclasses
from typing import Any

import numpy as np

from gridkit._jit.compiler import primitives as raw

_SCALARS = (
    np.bool_, np.float64, np.int8, np.int16, np.int32, np.int64, np.uint8, np.uint16, np.uint32,
    np.uint64,
)  # fmt: skip


@dataclasses.dataclass(eq=False)
class Array:
    stands_for = np.ndarray
    _items: list[Any]
    _dtype: Any

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Any:
        return iter(self._items)

    def __bool__(self) -> Any:
        return raw.refuse("an array has no truth value")

    def __contains__(self, wanted: Any) -> bool:
        return any(item == wanted for item in self._items)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, tuple):
            row, col = index
            return self[row][col]
        return self._items[_position(index)]

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(index, tuple):
            row, col = index
            self[row][col] = value
        else:
            raw.as_float(self._items[_position(index)])  # It refuses a whole row.
            self._items[index] = _cast(value, self._dtype)

    def sum(self) -> Any:
        is_signed = self._dtype not in (np.uint8, np.uint16, np.uint32, np.uint64)
        total = sum(raw.as_index(item + np.int8(0)) for item in self._items)
        return np.int64(total) if is_signed else np.uint64(total)

    def max(self) -> Any:
        return max(self._items)

    def min(self) -> Any:
        return min(self._items)


def shape(array: Any) -> tuple[int, ...]:
    if not len(array):
        raise NotImplementedError("the shape of an empty array is not known")
    return (len(array), *shape(array[0])) if isinstance(array[0], np.ndarray) else (len(array),)


def _position(index: Any) -> Any:
    if isinstance(index, bool):
        raw.refuse("an array's index must be an integer")
    return raw.as_index(index)


def _cast(value: Any, dtype: Any) -> Any:
    if dtype is float or dtype is np.float64:
        return raw.as_class(float(value), np.float64)
    if dtype is bool or dtype is np.bool_:
        return raw.as_class(float(value) != 0, np.bool_)
    return raw.as_class(int(value), np.int64 if dtype is int else dtype)


def _full(size: Any, value: Any, dtype: Any) -> Any:
    if isinstance(size, tuple) and len(size) == 2:
        return Array([_full(size[1], value, dtype) for _ in range(_count(size[0]))], dtype)
    return Array(
        [_cast(value, dtype)] * _count(size[0] if isinstance(size, tuple) else size), dtype
    )


def _count(count: Any) -> Any:
    if count < 0:
        raise ValueError("negative dimensions are not allowed")
    return count


def _filled(value: int) -> Any:
    def make(size: Any, dtype: Any = float) -> Any:
        if isinstance(size, tuple) and not 1 <= len(size) <= 2:
            raw.refuse("an array may have one dimension or two")
        return _full(size, value, dtype)

    return make


def _caster(dtype: Any) -> Any:
    return lambda value: _cast(value, dtype)


REPLACEMENTS: dict[Any, Any] = {
    **{dtype: _caster(dtype) for dtype in _SCALARS},
    np.empty: _filled(0),
    np.zeros: _filled(0),
    np.ones: _filled(1),
    np.sum: Array.sum,
}
