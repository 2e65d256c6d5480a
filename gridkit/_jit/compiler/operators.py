"""Python's operators, and the built-in functions that act like them.

Each function here is given values that are not unions. It finds what to do from their kinds: a
method of the author's class, IR of its own, or a method in the library. Otherwise it refuses.
"""

import functools
import operator
from collections.abc import Callable, Sequence
from types import GenericAlias, UnionType
from typing import Any

import numpy as np

from gridkit._jit.compiler import arithmetic, iterators, sequences
from gridkit._jit.compiler.attributes import class_of, method, own_member
from gridkit._jit.compiler.builder import NONE, Builder, Value, Word, integer, struct
from gridkit._jit.compiler.bytecode import OPERATORS
from gridkit._jit.compiler.constants import MOST_UNROLLED, Text, constant, folded, known
from gridkit._jit.compiler.errors import RefusedError
from gridkit._jit.compiler.kinds import (
    ANY_INT,
    BOOL,
    INT,
    Const,
    Heap,
    Instance,
    Number,
    is_flag,
    is_integer,
    join,
)
from gridkit._jit.compiler.library import lists
from gridkit._jit.compiler.sequences import is_sequence, is_tuple
from gridkit._jit.compiler.values import converted, each, is_constant

Operator = Callable[..., Any]

_SYMBOLS = {op: symbol for symbol, op in OPERATORS.items()}
PLAIN = {
    OPERATORS[f"{s}="]: op for s, op in OPERATORS.items() if f"{s}=" in OPERATORS and s not in "<>"
}
"""For each in-place operator, the one that makes a new value."""
_FOLDED = (str, type, UnionType, GenericAlias, type(None))
_EQUAL_CLASSES = (tuple, list, range, dict, set | frozenset, bytes | bytearray)
_SHARED_INTS = range(-5, 257)  # CPython has one object for each.


def _call_method(b: Builder, owner: Value, name: str, *arguments: Value) -> Value | None:
    function = method(owner.kind, name)
    return None if function is None else b.apply(function, owner, *arguments)


def _is_overridden(name: str, *values: Value) -> bool:
    return any(own_member(value.kind, name) is not None for value in values)


def _characters(b: Builder, value: Value) -> Value:
    """A string, or an enum's class, as the tuple of its items. Anything else as it is."""
    text = known(value)
    is_iterable = isinstance(text, str) or (isinstance(text, type) and hasattr(text, "__members__"))
    return constant(b, tuple(text)) if is_iterable else value


def truth(b: Builder, value: Value) -> Word:
    """The condition that a value, which may be a union, is true."""
    return b.is_set(each(b, lambda one: _truth(b, one), value).word)


def _truth(b: Builder, value: Value) -> Value:
    kind = value.kind
    if (result := _call_method(b, value, "__bool__")) is not None:
        return result
    if isinstance(kind, Number):
        return value if kind == BOOL else b.boolean(arithmetic.truth(b, value))
    if isinstance(kind, Const):
        return b.boolean(bool(kind.value))
    if kind.cls is Text:
        return value.items[0]
    if kind.cls is np.ndarray:
        raise RefusedError("an array has no truth value")
    has_length = hasattr(class_of(kind), "__len__")
    return b.boolean(b.is_set(length(b, value).word) if has_length else 1)


def length(b: Builder, value: Value) -> Value:
    value = _characters(b, value)
    if (result := _call_method(b, value, "__len__")) is not None:
        return result
    if not is_sequence(value.kind):
        raise RefusedError(f"the length of {value.kind} does not compile")
    return integer(sequences.length(b, value))


def unary(op: Operator, b: Builder, value: Value) -> Value:
    if (result := _call_method(b, value, f"__{op.__name__}__")) is not None:
        return result
    if not isinstance(value.kind, Number):
        raise RefusedError(f"{op.__name__} does not compile for {value.kind}")
    return arithmetic.unary(b, op, value)


def binary(op: Operator, b: Builder, left: Value, right: Value) -> Value:
    if op in PLAIN:
        result = _call_method(b, left, f"__{op.__name__}__", right)
        return binary(PLAIN[op], b, left, right) if result is None else result
    name = op.__name__.strip("_")
    own, reflected, result = f"__{name}__", f"__r{name}__", None
    if _is_overridden(reflected, right) and not _is_overridden(own, left):
        result = _call_method(b, right, reflected, left)
    elif isinstance(left.kind, Number) and not _is_overridden(own, left):
        if isinstance(right.kind, Number):
            result = arithmetic.binary(b, op, left, right) or _call_method(b, left, own, right)
        elif left.kind.cls in (int, bool, None) or not issubclass(left.kind.cls, np.generic):
            result = _call_method(b, right, reflected, left)
    elif isinstance(known(left), _FOLDED):
        result = folded(b, op, left, right)
    else:
        result = _call_method(b, left, own, right)
    if result is None and op is operator.add and class_of(left.kind) is class_of(right.kind) is str:
        result = joined_text(b, left, right)
    if result is None:
        raise RefusedError(f"{left.kind} {_SYMBOLS[op]} {right.kind} does not compile")
    return result


def joined_text(b: Builder, *parts: Value) -> Value:
    return struct(Text, b.boolean(b.any_of(truth(b, part) for part in parts)))


def text_of(b: Builder, value: Value) -> Value:
    """`str(value)`."""
    if _is_overridden("__str__", value) or _is_overridden("__format__", value):
        raise RefusedError(f"the text of {value.kind} does not compile")
    return value if issubclass(class_of(value.kind), str) else struct(Text, b.boolean(1))


def order(op: Operator, b: Builder, left: Value, right: Value) -> Value:
    name, result = f"__{op.__name__}__", None
    if any(_is_overridden(f"__{how}__", left, right) for how in ("lt", "le", "gt", "ge")):
        result = _call_method(b, left, name, right)
    elif isinstance(left.kind, Number) and isinstance(right.kind, Number):
        result = arithmetic.compare(b, op, left, right)
    elif isinstance(known(left), str):
        result = folded(b, op, left, right)
    elif hasattr(class_of(left.kind), "__len__") and class_of(left.kind) not in (range, Sequence):
        result = _call_method(b, left, "_compare", right, constant(b, op))
    if result is None:
        raise RefusedError(f"{left.kind} {_SYMBOLS[op]} {right.kind} does not compile")
    return result


def _are_equal(b: Builder, left: Value, right: Value) -> Word:
    return truth(b, b.apply(operator.eq, left, right))


def unequal(b: Builder, left: Value, right: Value) -> Value:
    if _is_overridden("__ne__", left, right):
        raise RefusedError("a class's own != does not compile")
    are_numbers = isinstance(left.kind, Number) and isinstance(right.kind, Number)
    if are_numbers and not _is_overridden("__eq__", left, right):
        return arithmetic.compare(b, operator.ne, left, right)
    return b.boolean(b.negated(_are_equal(b, left, right)))


def equal(b: Builder, left: Value, right: Value) -> Value:
    kinds, result = (left.kind, right.kind), None
    classes = [class_of(kind) for kind in kinds]
    if all(isinstance(kind, Const) for kind in kinds):
        result = folded(b, operator.eq, left, right)
    elif _is_overridden("__eq__", left, right):
        result = _call_method(b, left, "__eq__", right) if classes[0] is classes[1] else None
    elif all(isinstance(kind, Number) for kind in kinds):
        result = arithmetic.compare(b, operator.eq, left, right)
    elif is_tuple(left.kind) and is_tuple(right.kind):
        same: Word = int(len(left.items) == len(right.items))
        for x, y in zip(left.items, right.items, strict=True) if same else ():
            same = b.both(same, _are_equal(b, x, y))
        result = b.boolean(same)
    elif all(map(_has_plain_equality, (left, right))):
        if any(all(issubclass(cls, alike) for cls in classes) for alike in _EQUAL_CLASSES):
            result = _call_method(b, left, "__eq__", right)
        elif classes[0] is not classes[1]:
            result = b.boolean(0)
    if result is None:
        raise RefusedError(f"{left.kind} == {right.kind} does not compile")
    return result


def _has_plain_equality(value: Value) -> bool:
    """Whether it can equal only a value of its own sort."""
    cls = class_of(value.kind)
    if isinstance(value.kind, Const):
        return cls is str or cls.__eq__ is object.__eq__
    if isinstance(value.kind, Number):
        return not issubclass(cls, np.generic)
    return issubclass(cls, _EQUAL_CLASSES)


def identical(b: Builder, left: Value, right: Value) -> Value:
    kinds = left.kind, right.kind
    if any(isinstance(kind, Const | Instance) for kind in kinds) and Text not in (
        k.cls for k in kinds
    ):
        return b.boolean(left.kind == right.kind)
    if any(known(value) is None for value in (left, right)):
        return b.boolean(0)
    if ANY_INT not in kinds and class_of(left.kind) is not class_of(right.kind):
        return b.boolean(0)
    if all(isinstance(kind, Heap) for kind in kinds):
        return b.boolean(b.compare("eq", left.word, right.word))
    regions = [getattr(kind, "region", "") for kind in kinds]
    if any(region.startswith("field") for region in regions):
        return b.boolean(regions[0] == regions[1])
    if left.kind == right.kind and (
        left.kind in (INT, BOOL) or hasattr(left.kind.cls, "__members__")
    ):
        same = b.compare("eq", left.word, right.word)
        if left.kind == INT:
            offset = b.op("sub", left.word, _SHARED_INTS.start)
            is_sure = b.either(b.negated(same), b.compare("ult", offset, len(_SHARED_INTS)))
            b.require(is_sure, NotImplementedError, "compare integers with ==, not `is`")
        return b.boolean(same)
    raise RefusedError(f"`is` does not compile for {left.kind} and {right.kind}; use ==")


def contains(b: Builder, items: Value, wanted: Value) -> Value:
    if isinstance(known(items), str):
        result = folded(b, operator.contains, items, wanted)
    elif is_flag(items.kind) and items.kind == wanted.kind:
        result = b.boolean(b.compare("eq", b.op("and", items.word, wanted.word), wanted.word))
    elif is_tuple(items.kind) and not _is_overridden("__contains__", items):
        found = (_are_equal(b, item, wanted) for item in items.items)
        result = b.boolean(b.any_of(found))
    elif (result := _call_method(b, items, "__contains__", wanted)) is not None:
        result = b.boolean(truth(b, result))
    elif not hasattr(class_of(items.kind), "__contains__"):
        result = b.apply(lists.Sequence.__contains__, iterate(b, items), wanted)
    if result is None:
        raise RefusedError(f"{wanted.kind} in {items.kind} does not compile")
    return result


def iterate(b: Builder, items: Value) -> Value:
    items = _characters(b, items)
    if iterators.is_iterator(items.kind):
        return items
    if items.kind.cls is lists.Range:
        return struct(iterators.OverRange, *items.items)
    if (result := _call_method(b, items, "__iter__")) is not None:
        return result
    if not is_sequence(items.kind):
        raise RefusedError(f"a loop over {items.kind} does not compile")
    return iterators.over_sequence(b, items)


def reverse(b: Builder, items: Value) -> Value:
    items = _characters(b, items)
    if (result := _call_method(b, items, "__reversed__")) is not None:
        return result
    if not is_sequence(items.kind):
        raise RefusedError(f"{items.kind} cannot be reversed")
    return b.apply(lists.Sequence.__reversed__, sequences.as_view(b, items))


def get_item(b: Builder, items: Value, index: Value) -> Value:
    if isinstance(known(items), _FOLDED) and (result := folded(b, operator.getitem, items, index)):
        return result
    if isinstance(known(items), str) and is_integer(index.kind):
        items = _characters(b, items)
    if is_sequence(items.kind) and not _is_overridden("__getitem__", items):
        if is_tuple(items.kind) and (result := _tuple_item(b, items, index)) is not None:
            return result
        if items.kind.cls is np.ndarray and index.kind.cls is tuple and is_tuple(index.kind):
            return functools.reduce(
                functools.partial(b.apply, operator.getitem), index.items, items
            )
        if index.kind.cls is not lists.Slice and (items.kind.cls, index.kind) != (np.ndarray, BOOL):
            at = sequences.checked_index(b, items, arithmetic.index_word(b, index))
            return sequences.load(b, items, at)
    if (result := _call_method(b, items, "__getitem__", index)) is None:
        raise RefusedError(f"{items.kind}[{index.kind}] does not compile")
    return result


def _tuple_item(b: Builder, items: Value, index: Value) -> Value | None:
    """An item or slice of a tuple, if it can be had without putting the tuple in memory."""
    found, at = items.items, known(index)
    if (
        isinstance(at, slice)
        and at.step != 0
        and all(isinstance(bound, int | None) for bound in (at.start, at.stop, at.step))
    ):
        return struct(tuple, *found[at])
    if isinstance(at, int) and -len(found) <= at < len(found):
        return found[at]
    if not is_integer(index.kind) or is_constant(items.words) or len(found) > MOST_UNROLLED:
        return None
    at, kind = sequences.checked_index(b, items, index.word), join(*items.kind.parts)
    words = converted(b, found[0], kind).words
    for i, item in enumerate(found[1:], 1):
        pairs, is_it = (
            zip(converted(b, item, kind).words, words, strict=True),
            b.compare("eq", at, i),
        )
        words = tuple(b.select(is_it, new, old) for new, old in pairs)
    return Value(kind, words)


def set_item(b: Builder, items: Value, index: Value, value: Value) -> Value:
    if is_sequence(items.kind):
        if not isinstance(items.kind, Heap) and not getattr(items.kind, "region", "").startswith(
            "field"
        ):
            raise sequences.unchangeable(items.kind)
        if index.kind.cls is not lists.Slice:
            at = sequences.checked_index(b, items, arithmetic.index_word(b, index))
            sequences.store(b, items, at, value)
            return NONE
    if _call_method(b, items, "__setitem__", index, value) is None:
        raise RefusedError(f"assigning to an item of {items.kind} does not compile")
    return NONE


def delete_item(b: Builder, items: Value, index: Value) -> Value:
    if _call_method(b, items, "__delitem__", index) is None:
        raise RefusedError(f"deleting an item of {items.kind} does not compile")
    return NONE
