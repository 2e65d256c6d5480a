"""The Numba type of a state, its grid and its parts: attributes are loads, and methods are calls.

A value of this type is four pointers: to the packed state, the program, the random generator's
state and the log of written cells. The last two may be null.
"""

import functools
import inspect
import operator
from collections.abc import Callable
from types import FunctionType
from typing import Any

from numba import typeof, types
from numba.core import errors
from numba.core.typing import templates
from numba.extending import (
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
)

from gridkit._arrays.packing import CODES, Field
from gridkit._jit.translating.arrays_kernel import (
    WORDS,
    Items,
    implements,
    iterate,
    make,
    register_struct,
    word,
)
from gridkit._jit.translating.random_kernel import RANDOM

_NUMBERS = {"int": types.int64, "bool": types.boolean, "float": types.float64, "fixed": types.int64}
_RETURNED = {"None": types.none, "int": types.int64, "bool": types.boolean, "float": types.float64}
_ABSENT = object()


class Object(types.Type):  # type: ignore[misc]
    """An instance of `cls`. `translate` gives the compiled form of a function or constant."""

    def __init__(
        self,
        name: str,
        cls: type,
        fields: "dict[str, Field | Object]",
        translate: Callable[[Any], Any],
    ) -> None:
        self.cls, self.fields, self.translate = cls, fields, translate
        super().__init__(name)

    def member(self, name: str) -> Any:
        """The class's own attribute of that name, in the form that compiled code takes."""
        value = inspect.getattr_static(self.cls, name, _ABSENT)
        if isinstance(value, property | functools.cached_property):
            return _Getter(value.fget if isinstance(value, property) else value.func)
        is_called = isinstance(value, FunctionType | staticmethod)
        return value if is_called else self.translate(value)

    def __reduce__(self) -> tuple[Any, ...]:
        return types.Opaque, (self.name,)


class GridObject(Object, types.IterableType):  # type: ignore[misc]
    iterator_type = Items("tuple").iterator_type


class _Getter:
    def __init__(self, function: Any) -> None:
        self.function = function


for _kind in (Object, GridObject):
    register_struct(_kind, lambda _: dict.fromkeys(("data", "program", "random", "log"), WORDS))


@templates.infer_getattr
class _Attributes(templates.AttributeTemplate):  # type: ignore[misc]
    key = Object

    def generic_resolve(self, owner: Object, name: str) -> Any:
        field = owner.fields.get(name)
        if isinstance(field, Object):
            return field
        if field is not None:
            if field.kind == "other":
                raise errors.TypingError(
                    f"the field {name} does not start as a number, a list of integers, or a tuple"
                    " of integers or of such tuples"
                )
            return _NUMBERS.get(field.kind) or Items(field.kind, field.depth)
        if name == "random":
            return RANDOM
        member = owner.member(name)
        if member is _ABSENT:
            raise errors.TypingError(f"{owner.cls.__name__}.__init__ sets no field {name}")
        if isinstance(member, _Getter):
            getter = types.Dispatcher(owner.translate(member.function))
            return getter.get_call_type(self.context, (owner,), {}).return_type
        if isinstance(member, FunctionType):
            return types.BoundFunction(_method(owner.translate(member)), owner)
        if isinstance(member, staticmethod):
            return types.Dispatcher(owner.translate(member.__func__))
        return typeof(member)


@functools.cache
def _method(dispatcher: Any) -> type:
    """How calls of one method are typed and built. It may call itself."""

    class Method(templates.AbstractTemplate):  # type: ignore[misc]
        key = object()

        def generic(self, args: Any, keywords: Any) -> Any:
            args = (self.this, *map(types.unliteral, args))
            caller = self.context.callstack.findfirst(dispatcher.py_func)
            if caller is None:
                found = types.Dispatcher(dispatcher).get_call_type(self.context, args, keywords)
                return found.as_method()
            annotation = dispatcher.py_func.__annotations__.get("return")
            returned = _RETURNED.get(getattr(annotation, "__name__", str(annotation)))
            if caller is not self.context.callstack[0] or caller.args != args or not returned:
                raise errors.TypingError(
                    "a recursive method must call itself directly, with arguments of the same"
                    " types, and be annotated to return None, int, bool or float"
                )
            return returned(*args).replace(pysig=inspect.signature(dispatcher.py_func)).as_method()

    @lower_builtin(Method.key, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
    def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if signature.args in dispatcher.overloads:
            return _call(context, builder, dispatcher, signature.args, args)
        status, result = context.call_conv.call_function(
            builder, builder.function, signature.return_type, signature.args, args
        )
        with builder.if_then(status.is_error, likely=False):
            context.call_conv.return_status_propagate(builder, status)
        return result

    return Method


def _call(context: Any, builder: Any, dispatcher: Any, kinds: Any, args: Any) -> Any:
    compiled = dispatcher.overloads[kinds]
    context.add_linking_libs([compiled.library])
    return context.call_internal(builder, compiled.fndesc, compiled.signature, args)


def _constant(builder: Any, program: Any, slot: int) -> Any:
    """A word of the program, marked so that LLVM keeps it in a register across stores."""
    value = builder.load(builder.gep(program, [word(slot)]))
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def _number(context: Any, builder: Any, pointers: Any, field: Field) -> Any:
    stored = types.float64 if field.kind == "float" else types.int64
    address = builder.gep(pointers.data, [word(field.slot)])
    return builder.bitcast(address, context.get_value_type(stored).as_pointer()), stored


@lower_getattr_generic(Object)  # type: ignore[untyped-decorator]
def _get(context: Any, builder: Any, owner: Object, value: Any, name: str) -> Any:
    field, pointers = owner.fields.get(name), context.make_helper(builder, owner, value)
    if isinstance(field, Object):
        return value
    if field is None:
        if name == "random":
            return make(context, builder, RANDOM, state=pointers.random)
        member = owner.member(name)
        if isinstance(member, _Getter):
            return _call(context, builder, owner.translate(member.function), (owner,), [value])
        if isinstance(member, staticmethod):
            return context.get_dummy_value()
        return context.get_constant_generic(builder, typeof(member), member)
    if field.kind == "fixed":
        return _constant(builder, pointers.program, field.slot)
    if field.kind in _NUMBERS:
        address, stored = _number(context, builder, pointers, field)
        return context.cast(builder, builder.load(address), stored, _NUMBERS[field.kind])
    block = pointers.program if field.kind == "tuple" else pointers.data
    return make(
        context,
        builder,
        Items(field.kind, field.depth),
        first=builder.gep(block, [_constant(builder, pointers.program, field.slot)]),
        length=_constant(builder, pointers.program, field.slot + 1),
        codes=_constant(builder, pointers.program, CODES) if field.kind == "cells" else word(256),
        log=pointers.log,
    )


@lower_setattr_generic(Object)  # type: ignore[untyped-decorator]
def _set(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    owner, given = signature.args
    field = owner.fields[name]
    address, stored = _number(context, builder, context.make_helper(builder, owner, args[0]), field)
    builder.store(context.cast(builder, args[1], given, stored), address)


@lower_builtin("getiter", GridObject)  # type: ignore[untyped-decorator]
def _iterate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    indexes = _get(context, builder, signature.args[0], args[0], "_indexes")
    return iterate(context, builder, Items("tuple"), indexes)


@implements(len, GridObject)
def _count_cells(grid: Any) -> Any:
    return len(grid._indexes)


@implements(operator.contains, Object, types.Type)
def _contains(owner: Any, item: Any) -> Any:
    return owner.__contains__(item)
