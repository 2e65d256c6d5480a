"""Python objects as compiled values. Containers become read-only tables."""

import ctypes
import functools
from types import MappingProxyType, MethodType
from typing import Any

import numpy as np

from gridkit._jit.compiler import arithmetic
from gridkit._jit.compiler.builder import Builder, Value, struct
from gridkit._jit.compiler.errors import RefusedError
from gridkit._jit.compiler.kinds import Const, Number, Struct, Wrapped
from gridkit._jit.compiler.library import dicts, lists, sets
from gridkit._jit.compiler.values import Primitive, view_of

MOST_UNROLLED = 8
"""The words of the longest constant tuple whose items keep kinds of their own."""
UNKNOWN = object()


class Text:
    """Marks a `Struct` as a string of which only one thing is known: whether it is empty."""

    stands_for = str


def constant(b: Builder, value: Any) -> Value:
    if isinstance(value, int | float | np.integer | np.bool_):
        return arithmetic.number(value)
    known = b.module.constants
    if id(value) not in known:
        known[id(value)] = value, None
        try:
            known[id(value)] = value, _converted(b, value)
        except RefusedError:
            del known[id(value)]
            raise
    found: Value | None = known[id(value)][1]
    if found is None:
        raise RefusedError("this constant holds itself")
    return found


def _converted(b: Builder, value: Any) -> Value:
    cls = type(value)
    if isinstance(value, tuple) and cls is not Primitive:
        whole = struct(cls, *_items(b, value))
        is_table = cls is tuple and len(whole.words) > MOST_UNROLLED
        return view_of(b, tuple, whole.items) if is_table else whole
    if cls in (list, bytes, bytearray) or (cls is np.ndarray and value.ndim):
        return view_of(b, cls, _items(b, value))
    if cls in (range, slice):
        parts = _items(b, (value.start, value.stop, value.step))
        return b.apply(range, *parts) if cls is range else struct(lists.Slice, *parts)
    if cls in (set, frozenset):
        return struct(sets.Set if cls is set else sets.FrozenSet, *_set_parts(b, value))
    if cls in (dict, MappingProxyType):
        made = dicts.empty([], [])
        made.update(value.items())
        return struct(dicts.Dict, *_items(b, vars(made).values()))
    if cls is MethodType:
        return struct(MethodType, *_items(b, (value.__func__, value.__self__)))
    if cls is functools.partial and not value.keywords:
        return struct(MethodType, *_items(b, (value.func, *value.args)))
    return Value(Const(value))


def _items(b: Builder, items: Any) -> list[Value]:
    found = [constant(b, item) for item in items]
    if any(isinstance(item.kind, Wrapped) for item in found):
        raise RefusedError(f"in this constant, {arithmetic.TOO_LARGE}")
    return found


def _set_parts(b: Builder, items: set[Any] | frozenset[Any]) -> list[Value]:
    """The fields of a `FrozenSet`. Only CPython's own table says which slot each item is in."""
    header = (ctypes.c_ssize_t * 4).from_address(id(items) + object.__basicsize__)
    filled, length, mask, table = header
    if length != len(items) or not length <= filled <= mask or mask & (mask + 1):
        raise RefusedError("this Python's sets are laid out in an unknown way")
    entries, by_id = (
        (ctypes.c_ssize_t * (2 * mask + 2)).from_address(table),
        {id(x): x for x in items},
    )
    slots, keys, filler = [], [], next(iter(items), 0)
    for address, hashed in zip(entries[::2], entries[1::2], strict=True):
        use = sets.USED if address in by_id else sets.DELETED if address else sets.VACANT
        slots.append((use, hashed))
        keys.append(by_id.get(address, filler))
    return _items(b, (slots, keys, [filled, length, 0]))


def known(value: Value) -> Any:
    """The object that a value is sure to be, or `UNKNOWN`."""
    kind = value.kind
    if isinstance(kind, Const):
        return kind.value
    if isinstance(kind, Number) and kind.cls in (int, bool) and isinstance(value.word, int):
        return kind.cls(value.word)
    if isinstance(kind, Struct) and kind.cls in (tuple, lists.Slice):
        items = tuple(map(known, value.items))
        if not any(item is UNKNOWN for item in items):
            return items if kind.cls is tuple else slice(*items)
    return UNKNOWN


def folded(b: Builder, function: Any, *arguments: Value) -> Value | None:
    """The result of a pure function, if its arguments are known."""
    objects = [known(argument) for argument in arguments]
    if any(each is UNKNOWN for each in objects):
        return None
    try:
        result = function(*objects)
    except Exception as error:
        raise RefusedError(f"this raises {type(error).__name__}: {error}") from None
    return None if isinstance(result, list) else constant(b, result)
