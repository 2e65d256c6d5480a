"""Reading and setting attributes: the state's fields, and the members of classes."""

import enum
import functools
import inspect
import sys
from collections.abc import Callable
from types import FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from gridkit._arrays.packing import Field
from gridkit._jit.compiler import arithmetic, sequences
from gridkit._jit.compiler.builder import COUNT, RANDOM, SMALL, Builder, Value, integer, struct
from gridkit._jit.compiler.constants import Text, constant
from gridkit._jit.compiler.errors import RefusedError
from gridkit._jit.compiler.kinds import (
    PROGRAM,
    Const,
    Heap,
    Instance,
    Kind,
    Number,
    Struct,
    View,
    is_subclass,
)
from gridkit._jit.compiler.library import arrays, lists, scalars
from gridkit._jit.compiler.module import READS_STATE, Effects
from gridkit._jit.compiler.values import each
from gridkit._values.random import Random

_ABSENT = object()
_FOREIGN = sys.stdlib_module_names | {"llvmlite", "numba", "numpy"}
_NUMBERS = ("int", "bool", "float")
_CASES = ("lower", "upper", "title", "capitalize")


def class_of(kind: Kind) -> Any:
    """The class that a value would have in Python; `object` if none of its methods compile."""
    cls = getattr(kind.cls, "stands_for", kind.cls)
    return cls if isinstance(cls, type) else int if isinstance(kind, Number) else object


def is_foreign(function: Any) -> bool:
    """Whether it belongs to Python or NumPy, of which only what is listed compiles."""
    return str(getattr(function, "__module__", "builtins")).partition(".")[0] in _FOREIGN


def _library_class(kind: Kind) -> type | None:
    if isinstance(kind, Number):
        return scalars.Number
    if sequences.is_sequence(kind) and kind.cls is not np.ndarray:
        special = {list: lists.List, bytearray: lists.Bytes, bytes: lists.Bytes}
        return special.get(kind.cls, lists.Sequence)
    return kind.cls if hasattr(kind.cls, "stands_for") else None


def own_member(kind: Kind, name: str) -> Any:
    """What the author's class, or gridkit's, defines by that name; or `None`."""
    for base in class_of(kind).__mro__:
        if name in vars(base):
            member = vars(base)[name]
            is_generated = name.startswith("_") and is_foreign(getattr(member, "__func__", member))
            return None if is_foreign(base) or (callable(member) and is_generated) else member
    return None


def method(kind: Kind, name: str) -> Any:
    """The function that compiles a method of a value, or `None`."""
    if (own := own_member(kind, name)) is not None:
        return own
    is_librarys_own = name.startswith("_") and not name.endswith("__")
    if not is_librarys_own and not hasattr(class_of(kind), name):
        return None
    found = inspect.getattr_static(_library_class(kind), name, None)
    return found if isinstance(found, FunctionType) else None


def has(b: Builder, kind: Kind, name: str) -> bool:
    if (
        isinstance(kind, Instance)
        and (*kind.path, name) in b.module.fields.keys() | b.module.classes
    ):
        return True
    return hasattr(kind.value if isinstance(kind, Const) else class_of(kind), name)


def load(b: Builder, owner: Value, name: str) -> Value:
    return each(b, lambda one: _load(b, one, name), owner)


def _load(b: Builder, owner: Value, name: str) -> Value:
    kind = owner.kind
    if isinstance(kind, Instance) and (found := _held(b, kind, name)) is not None:
        return found
    if isinstance(kind, Const):
        return _of_constant(b, owner, kind.value, name)
    if isinstance(kind, Struct) and kind.cls is super:
        return _inherited(b, owner, name)
    if isinstance(kind, Struct) and name in (names := getattr(kind.cls, "__match_args__", ())):
        return owner.items[names.index(name)]
    if is_subclass(kind.cls, enum.Enum) and name in ("value", "name"):
        return integer(owner.word) if name == "value" else struct(Text, b.boolean(1))
    if class_of(kind) is np.ndarray and name == "shape":
        return b.apply(arrays.shape, owner)
    if kind.cls is Text and name in _CASES:
        return struct(MethodType, constant(b, str), owner)
    for base in class_of(kind).__mro__:
        if name in vars(base) and not is_foreign(base):
            return _bound(b, owner, vars(base)[name], name)
    if (function := method(kind, name)) is not None:
        return _bound(b, owner, function, name)
    if isinstance(kind, Instance):
        raise RefusedError(f"{kind}.__init__ sets no field {name}")
    raise RefusedError(f"{kind} has no attribute {name} that compiles")


def _held(b: Builder, owner: Instance, name: str) -> Value | None:
    path = (*owner.path, name)
    if path in b.module.classes:
        return Value(Instance(b.module.classes[path], path))
    if path in b.module.fields:
        return _field(b, b.module.fields[path])
    if path == ("random",):
        message = "self.random can be used only in set_up and play"
        b.require(b.is_set(b.read_context(RANDOM)), AttributeError, message)
        return Value(Instance(Random, path))
    return None


def _region(field: Field) -> str:
    return f"field {'.'.join(field.path)}"


def _field(b: Builder, field: Field) -> Value:
    if field.kind == "other":
        raise RefusedError(
            f"the {_region(field)} does not start as a number, a list of integers, or a tuple of"
            " integers or of such tuples"
        )
    if field.kind == "fixed":
        return integer(b.read(PROGRAM, "%program", field.slot, SMALL))
    *containers, cls = field.classes
    kind: Kind = Number(cls)
    if field.kind in _NUMBERS:
        b.effects.add(READS_STATE)
        word = b.read(_region(field), "%data", field.slot)
        if field.kind == "float":  # Python may have made it NaN.
            return arithmetic.from_double(b, arithmetic.double(b, Value(kind, (word,))))
        return Value(sequences.field_kind(b, _region(field), kind), (word,))
    region, block = (PROGRAM, "%program") if field.kind == "tuple" else (_region(field), "%data")
    for container in reversed(containers):
        kind = View(container, kind, region, field.is_small)
    start, length = (b.read(PROGRAM, "%program", field.slot + i, COUNT) for i in range(2))
    return Value(kind, (b.address(b.pointer(block, start)), length))


def _of_constant(b: Builder, owner: Value, value: Any, name: str) -> Value:
    member = inspect.getattr_static(type(value), name, None)
    is_instance = not isinstance(value, type | ModuleType)
    if is_instance and isinstance(member, property) and not is_foreign(member.fget):
        return _bound(b, owner, member, name)
    if isinstance(value, str) and hasattr(str, name):
        return struct(MethodType, constant(b, getattr(str, name)), owner)
    if (found := getattr(value, name, _ABSENT)) is _ABSENT:
        raise RefusedError(f"{owner.kind} has no attribute {name}")
    return constant(b, found)


def _inherited(b: Builder, parent: Value, name: str) -> Value:
    cls, owner = parent.items
    order = class_of(owner.kind).__mro__
    assert isinstance(cls.kind, Const)
    for base in order[order.index(cls.kind.value) + 1 :] if cls.kind.value in order else ():
        if name in vars(base):
            return _bound(b, owner, vars(base)[name], name)
    raise RefusedError(f"no base of {cls.kind} has {name}")


def _bound(b: Builder, owner: Value, member: Any, name: str) -> Value:
    """A class's member, as an attribute of an instance."""
    if isinstance(member, property):
        return b.apply(member.fget, owner)
    if isinstance(member, functools.cached_property):
        return as_cached(b, name, lambda: b.apply(member.func, owner))
    if isinstance(member, staticmethod):
        return constant(b, member.__func__)
    if isinstance(member, classmethod):
        return constant(b, MethodType(member.__func__, class_of(owner.kind)))
    if callable(member) and hasattr(type(member), "__get__"):
        return struct(MethodType, constant(b, member), owner)
    return constant(b, getattr(class_of(owner.kind), name))


def as_cached(b: Builder, name: str, compute: Callable[[], Value]) -> Value:
    """What Python would compute once and compiled code does each time. It must not matter."""
    outer, b.effects = b.effects, Effects()
    try:
        value = compute()
        if READS_STATE in b.effects:
            raise RefusedError(f"{name} is cached, but depends on fields that change")
    finally:
        outer |= b.effects
        b.effects = outer
    return _read_only(b, value)


def _read_only(b: Builder, value: Value) -> Value:
    def frozen(one: Value) -> Value:
        if isinstance(one.kind, Struct):
            return struct(one.kind.cls, *(_read_only(b, item) for item in one.items))
        return sequences.as_view(b, one) if isinstance(one.kind, Heap) else one

    return each(b, frozen, value)


def store(b: Builder, owner: Value, name: str, value: Value) -> None:
    kind = owner.kind
    if not isinstance(kind, Instance):
        raise RefusedError(f"only the state's fields can be assigned to, not those of {kind}")
    member, path = own_member(kind, name), (*kind.path, name)
    if isinstance(member, property) and member.fset:
        b.apply(member.fset, owner, value)
        return
    if path not in b.module.fields and path not in b.module.classes:
        raise RefusedError(f"{kind}.__init__ sets no field {name}")
    field = b.module.fields.get(path)
    if field is None or field.kind not in _NUMBERS:
        raise RefusedError(
            f"the field {name} is not a number, so it cannot be replaced; assign to its items"
        )
    word = sequences.field_word(b, _region(field), Number(field.classes[0]), value)
    b.effects.add(READS_STATE)
    b.write(_region(field), "%data", field.slot, word)
