"""The Numba type of a state's arrays.

Each is a bare pointer with no reference count, and behaves as its Python counterpart does: items
are 64-bit integers, a negative index counts from the end, and a bad one raises `IndexError`.
"""

import functools
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, errors, imputils
from numba.extending import lower_builtin, models, overload, overload_method, register_model

from gridkit._arrays.grid import EDGE
from gridkit._jit.decorators import F, intrinsic

WORDS = types.CPointer(types.int64)
_BYTE = ir.IntType(8)
INTEGRAL = types.Integer | types.Boolean | types.Optional


class Items(types.IterableType):  # type: ignore[misc]
    """A field that is an array. `kind` is one of the packing's: cells, bytes, list or tuple.

    A tuple of `depth` 2 or more is a table. It has two words for each row: where the row starts,
    counted from the table's own start, and its length.
    """

    def __init__(self, kind: str, depth: int = 1) -> None:
        self.kind, self.depth = kind, depth
        self.dtype = Items(kind, depth - 1) if depth > 1 else types.int64
        name = {"bytes": "bytearray", "cells": "State.cells"}.get(kind, kind)
        super().__init__(f"{name} of " * depth + "int")

    @property
    def iterator_type(self) -> "_Cursor":
        return _Cursor(self)


class _Cursor(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, items: Items) -> None:
        self.items = items
        super().__init__(f"iterator over {items}", items.dtype)


def register_struct(kind: type, members: Any) -> None:
    """Lay a type out as a struct. `members` gives the names and types for an instance of it."""

    @register_model(kind)
    class Model(models.StructModel):  # type: ignore[misc]
        def __init__(self, manager: Any, instance: Any) -> None:
            super().__init__(manager, instance, list(members(instance).items()))


# `codes` and `log` serve `cells` alone; see `_note`.
register_struct(
    Items, lambda _: {"first": WORDS, "length": types.int64, "codes": types.int64, "log": WORDS}
)
register_struct(_Cursor, lambda t: {"items": t.items, "index": types.EphemeralPointer(types.int64)})


def implements(operation: Any, *kinds: Any) -> Callable[[F], F]:
    """Make a function the compiled form of an operation, or of a method given by its name."""

    def register(function: F) -> F:
        @functools.wraps(function)
        def choose(*args: Any) -> F | None:
            fits = len(args) == len(kinds) and all(map(isinstance, args, kinds))
            return function if fits else None

        options = {"strict": False, "jit_options": {"forceinline": True}}
        if isinstance(operation, str):
            overload_method(kinds[0], operation, **options)(choose)
        else:
            overload(operation, **options)(choose)
        return function

    return register


def make(context: Any, builder: Any, kind: Any, **members: Any) -> Any:
    struct = cgutils.create_struct_proxy(kind)(context, builder)
    for name, value in members.items():
        setattr(struct, name, value)
    return struct._getvalue()


def word(number: int) -> Any:
    return ir.Constant(ir.IntType(64), number)


def require(context: Any, builder: Any, holds: Any, error: type, message: str) -> None:
    with builder.if_then(builder.not_(holds), likely=False):
        context.call_conv.return_user_exc(builder, error, (message,))


def _address(builder: Any, kind: Items, items: Any, index: Any) -> Any:
    is_narrow = kind.kind in ("cells", "bytes")
    first = builder.bitcast(items.first, _BYTE.as_pointer()) if is_narrow else items.first
    return builder.gep(first, [index], inbounds=True)


def _read(context: Any, builder: Any, kind: Items, items: Any, index: Any) -> Any:
    if kind.depth > 1:
        entry = builder.gep(items.first, [builder.shl(index, word(1))])
        first = builder.gep(items.first, [builder.load(entry)])
        length = builder.load(builder.gep(entry, [word(1)]))
        return make(context, builder, kind.dtype, first=first, length=length)
    value = builder.load(_address(builder, kind, items, index))
    return builder.zext(value, ir.IntType(64)) if value.type == _BYTE else value


def _checked(context: Any, builder: Any, items: Any, index: Any) -> Any:
    """One comparison for the usual index; the wrap of a negative one is on the cold branch."""
    slot = cgutils.alloca_once_value(builder, index)
    with builder.if_then(builder.icmp_unsigned(">=", index, items.length), likely=False):
        wrapped = builder.add(index, items.length)
        inside = builder.icmp_unsigned("<", wrapped, items.length)
        require(context, builder, inside, IndexError, "index out of range")
        builder.store(wrapped, slot)
    return builder.load(slot)


@intrinsic
def _get(_: Any, kind: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        items = context.make_helper(builder, kind, args[0])
        return _read(context, builder, kind, items, _checked(context, builder, items, args[1]))

    return kind.dtype(kind, types.int64), build


@intrinsic
def _set(_: Any, kind: Any, index: Any, value: Any) -> Any:
    if kind.kind == "tuple":
        raise errors.TypingError(
            "a tuple, or a list of lists, is a constant; keep what changes in one flat list"
        )

    def build(context: Any, builder: Any, _: Any, args: Any) -> None:
        items, value = context.make_helper(builder, kind, args[0]), args[2]
        index = _checked(context, builder, items, args[1])
        if kind.kind != "list":
            fits = builder.icmp_unsigned("<", value, items.codes)
            require(context, builder, fits, ValueError, "that is not the code of a cell")
            value = builder.trunc(value, _BYTE)
        if kind.kind == "cells":
            inside = builder.icmp_unsigned(
                "!=", _read(context, builder, kind, items, index), word(EDGE)
            )
            require(context, builder, inside, IndexError, "that cell is off the board")
            with builder.if_then(cgutils.is_not_null(builder, items.log), likely=False):
                _note(builder, items.log, index)
        builder.store(value, _address(builder, kind, items, index))

    return types.none(kind, types.int64, types.int64), build


def _note(builder: Any, log: Any, index: Any) -> None:
    """Link a cell into the log, unless it is there. The log starts as zeros.

    Cell 0 is never on the board, so `log[0]` is free to be the cell that was first written most
    recently. `log[cell]` is the one before it, plus 1.
    """
    link = builder.gep(log, [index])
    with builder.if_then(builder.icmp_signed("==", builder.load(link), word(0))):
        builder.store(builder.add(builder.load(log), word(1)), link)
        builder.store(index, log)


@intrinsic
def _length(_: Any, kind: Any) -> Any:
    return types.int64(kind), lambda _, builder, __, args: builder.extract_value(args[0], 1)


def iterate(context: Any, builder: Any, kind: Items, items: Any) -> Any:
    index = cgutils.alloca_once_value(builder, word(0))
    return make(context, builder, kind.iterator_type, items=items, index=index)


@lower_builtin("getiter", Items)  # type: ignore[untyped-decorator]
def _iterate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return iterate(context, builder, signature.args[0], args[0])


@lower_builtin("iternext", _Cursor)  # type: ignore[untyped-decorator]
@imputils.iternext_impl(imputils.RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _advance(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    kind = signature.args[0]
    cursor = context.make_helper(builder, kind, args[0])
    items, index = (
        context.make_helper(builder, kind.items, cursor.items),
        builder.load(cursor.index),
    )
    has_more = builder.icmp_signed("<", index, items.length)
    result.set_valid(has_more)
    with builder.if_then(has_more):
        result.yield_(_read(context, builder, kind.items, items, index))
        builder.store(builder.add(index, word(1)), cursor.index)


@implements(operator.getitem, Items, INTEGRAL)
def _getitem(items: Any, index: Any) -> Any:
    return _get(items, index)


@implements(operator.setitem, Items, INTEGRAL, INTEGRAL)
def _setitem(items: Any, index: Any, value: Any) -> None:
    _set(items, index, value)


@implements(len, Items)
def _len(items: Any) -> Any:
    return _length(items)
