"""The built-in functions that are written in IR, and the table of all that are."""

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

from gridkit._jit.compiler import arithmetic, attributes, iterators, operators, sequences
from gridkit._jit.compiler.builder import NONE, Builder, Value, integer, struct
from gridkit._jit.compiler.bytecode import OPERATORS
from gridkit._jit.compiler.constants import UNKNOWN, constant, folded, known
from gridkit._jit.compiler.errors import RefusedError
from gridkit._jit.compiler.kinds import (
    ANY_INT,
    BOOL,
    FLOAT,
    INT,
    Heap,
    Instance,
    Number,
    View,
    is_flag,
    is_integer,
)
from gridkit._jit.compiler.library import dicts, lists, sets
from gridkit._jit.compiler.values import each, for_each_kind, merged


def _range(b: Builder, *bounds: Value) -> Value:
    if not 1 <= len(bounds) <= 3:
        raise RefusedError("range takes one, two or three integers")
    words = [arithmetic.index_word(b, bound) for bound in bounds]
    start, stop, step = map(integer, (0, *words, 1) if len(words) == 1 else (*words, 1)[:3])
    b.require(b.is_set(step.word), ValueError, "range() arg 3 must not be zero")
    if step.word not in (1, -1):  # The iterator may go one step past the stop.
        arithmetic.binary(b, operator.add, stop, step)
    return struct(lists.Range, start, stop, step)


def _slice(b: Builder, *bounds: Value) -> Value:
    return struct(
        lists.Slice, *((NONE, *bounds, NONE) if len(bounds) == 1 else (*bounds, NONE)[:3])
    )


def _list(b: Builder, items: Value | None = None, cls: type = list) -> Value:
    made = sequences.new_list(b, cls)
    assert isinstance(made.kind, Heap)
    if items is None or not sequences.is_tuple(items.kind):
        if items is not None:
            b.apply(lists.List.extend, made, items)
    elif values := items.items:
        for value in values if cls is list else ():
            made.kind.site.widen(value.kind)
        sequences.resize(b, made, len(values))
        for i, value in enumerate(values):
            sequences.store(b, made, i, value)
    return made


def _tuple(b: Builder, items: Value | None = None) -> Value:
    if items is None or sequences.is_tuple(items.kind):
        return struct(tuple, *(items.items if items else ()))
    if items.kind.cls is tuple:
        return items
    view = sequences.as_view(b, _list(b, items))
    return Value(View(tuple, sequences.item_kind(view.kind)), view.words)


def _bytearray(b: Builder, items: Value | None = None) -> Value:
    if items is not None and is_integer(items.kind):
        b.require(b.compare("sge", items.word, 0), ValueError, "negative count")
        return b.apply(operator.mul, _list(b, struct(tuple, integer(0)), bytearray), items)
    return _list(b, items, bytearray)


def _bytes(b: Builder, items: Value | None = None) -> Value:
    view = sequences.as_view(b, _bytearray(b, items))
    return Value(View(bytes, sequences.item_kind(view.kind)), view.words)


def _set(cls: type, b: Builder, items: Value | None = None) -> Value:
    if items is not None and items.kind.cls is cls is sets.FrozenSet:
        return items
    made = b.apply(sets.empty, constant(b, cls), sequences.new_list(b, list))
    if items is not None and items != struct(tuple):
        b.apply(sets.FrozenSet._update, made, items)
    return made


def _dict(b: Builder, pairs: Value | None = None) -> Value:
    made = b.apply(dicts.empty, *(sequences.new_list(b, list, role) for role in range(2)))
    if pairs is not None:
        b.apply(dicts.Dict.update, made, pairs)
    return made


def _zip(b: Builder, *iterables: Value, strict: Value | None = None) -> Value:
    if strict is not None and known(strict) is not False:
        lengths = [b.apply(len, iterable).word for iterable in iterables]
        is_lenient = b.negated(operators.truth(b, strict))
        for length in lengths[1:]:
            is_fine = b.either(is_lenient, b.compare("eq", length, lengths[0]))
            b.require(is_fine, ValueError, "zip() was given sequences of different lengths")
    return struct(iterators.OverZip, *(b.apply(iter, iterable) for iterable in iterables))


def _next(b: Builder, iterator: Value, default: Value | None = None) -> Value:
    ended, stepped = iterators.attempt_step(b, iterator)
    paths = [(b.block, stepped[0])] if stepped else []
    if default is not None:
        return merged(b, [*paths, (ended, default)])
    b.block = ended
    b.jump(b.failing(StopIteration, "next() was given an iterator with no items left"))
    return merged(b, paths)


def _isinstance(b: Builder, value: Value, classes: Value) -> Value:
    wanted, cls = known(classes), attributes.class_of(value.kind)
    if wanted is UNKNOWN:
        raise RefusedError("isinstance needs classes that are constants")
    if cls is Sequence and issubclass(list, wanted) == issubclass(tuple, wanted) == issubclass(
        range, wanted
    ):
        cls = list
    is_unsure = value.kind == ANY_INT and not issubclass(int, wanted) and issubclass(bool, wanted)
    is_opaque = cls in (Sequence, object) or cls.__module__.startswith(__package__)
    if is_unsure or (is_opaque and not b.is_library):
        raise RefusedError(f"the class of this {value.kind} is not known")
    return b.boolean(issubclass(cls, wanted))


def _type(b: Builder, value: Value) -> Value:
    is_plain = isinstance(value.kind, Instance | Heap) or value.kind in (INT, BOOL, FLOAT)
    if not is_plain:
        raise RefusedError(f"type() does not compile for {value.kind}")
    return constant(b, value.kind.cls)


def _hasattr(b: Builder, owner: Value, name: Value) -> Value:
    if not b.is_library:
        raise RefusedError("hasattr does not compile")
    return b.boolean(attributes.has(b, owner.kind, known(name)))


def member_of(b: Builder, cls: Any, value: Value) -> Value:
    """`cls(value)`, for an `IntEnum` or an `IntFlag`."""
    word, is_member = arithmetic.index_word(b, value), b.boolean(0).word
    if is_flag(Number(cls)):
        is_member = b.compare("sge", word, 0)
    for member in cls:
        is_member = b.either(is_member, b.compare("eq", word, int(member)))
    b.require(is_member, ValueError, f"the value is not a valid {cls.__name__}")
    return Value(Number(cls), (word,))


def _of_text(function: Any) -> Callable[..., Value]:
    def compile_it(b: Builder, value: Value) -> Value:
        if (result := folded(b, function, value)) is None:
            raise RefusedError(f"{function.__name__} compiles only for constants")
        return result

    return compile_it


def _negated(operation: Callable[..., Value]) -> Callable[..., Value]:
    return lambda b, *values: b.boolean(b.negated(operators.truth(b, operation(b, *values))))


_BY_KIND: dict[Any, Callable[..., Value]] = {
    **{op: functools.partial(operators.binary, op) for op in OPERATORS.values()},
    **{op: functools.partial(operators.order, op) for op in arithmetic.COMPARISONS},
    **{
        op: functools.partial(operators.unary, op)
        for op in (operator.neg, operator.pos, operator.invert, abs)
    },
    operator.eq: operators.equal,
    operator.ne: operators.unequal,
    operator.is_: operators.identical,
    operator.is_not: _negated(operators.identical),
    operator.contains: operators.contains,
    operator.getitem: operators.get_item,
    operator.delitem: operators.delete_item,
    bytearray: _bytearray,
    bytes: _bytes,
    chr: _of_text(chr),
    dict: _dict,
    frozenset: functools.partial(_set, sets.FrozenSet),
    hasattr: _hasattr,
    isinstance: _isinstance,
    iter: operators.iterate,
    len: operators.length,
    list: lambda b, items=None: _list(b, items),
    ord: _of_text(ord),
    reversed: operators.reverse,
    set: functools.partial(_set, sets.Set),
    str: operators.text_of,
    super: lambda b, cls, owner: struct(super, cls, owner),
    tuple: _tuple,
    type: _type,
}

WRITTEN_IN_IR: dict[Any, Callable[..., Value]] = {
    **{function: for_each_kind(compile_it) for function, compile_it in _BY_KIND.items()},
    bool: lambda b, value=NONE: b.boolean(operators.truth(b, value)),
    next: _next,
    operator.not_: lambda b, value: b.boolean(b.negated(operators.truth(b, value))),
    operator.setitem: lambda b, items, index, value: each(
        b, lambda one, at: operators.set_item(b, one, at, value), items, index
    ),
    range: _range,
    slice: _slice,
    zip: _zip,
}
