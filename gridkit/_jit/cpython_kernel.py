"""Python objects in compiled code that holds the GIL. There, an object is its address."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import NativeValue, box, models, register_model, unbox

from gridkit._jit.calls_kernel import words
from gridkit._jit.decorators import inline, intrinsic

_ITEMS = tuple.__basicsize__ // 8  # The word of a tuple at which its items start.
_LENGTH = object.__basicsize__ // 8


class _Object(types.Type):  # type: ignore[misc]
    """As an argument, its reference is borrowed. As a result, it passes to the caller."""


OBJECT = _Object("Python object")
register_model(_Object)(models.OpaqueModel)
box(_Object)(lambda _, value, context: context.builder.bitcast(value, context.pyapi.pyobj))
unbox(_Object)(lambda _, value, context: NativeValue(value))


@intrinsic
def address_of(_: Any, value: Any) -> Any:
    return types.int64(OBJECT), lambda _, builder, __, args: builder.ptrtoint(
        args[0], ir.IntType(64)
    )


@intrinsic
def object_at(_: Any, address: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(OBJECT))

    return OBJECT(types.int64), build


def _c_api(name: str, arguments: int, returns: bool = True) -> Any:
    """A function of Python's C API. If it returns null, its exception propagates."""

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        word = context.get_value_type(types.int64)
        kind = ir.FunctionType(word if returns else ir.VoidType(), [word] * arguments)
        value = builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)
        if not returns:
            return context.get_dummy_value()
        with builder.if_then(cgutils.is_null(builder, value), likely=False):
            context.call_conv.return_exc(builder)
        return value

    signature = (types.int64 if returns else types.none)(*[types.int64] * arguments)
    return intrinsic(
        (lambda _, a: (signature, build)) if arguments == 1 else lambda _, a, b: (signature, build)
    )


bytes_of = _c_api("PyBytes_AsString", 1)
get_item = _c_api("PyObject_GetItem", 2)
new_bytes = _c_api("PyBytes_FromStringAndSize", 2)
new_int = _c_api("PyLong_FromLongLong", 1)
new_unsigned = _c_api("PyLong_FromUnsignedLongLong", 1)
release = _c_api("Py_DecRef", 1, returns=False)
_new_tuple = _c_api("PyTuple_New", 1)
_retain = _c_api("Py_IncRef", 1, returns=False)


@inline
def shared(address: int) -> int:
    """A new reference to an object."""
    _retain(address)
    return address


@inline
def tuple_item(items: int, index: int) -> Any:
    return words(items)[_ITEMS + index]


@inline
def tuple_holds(items: int, item: int) -> bool:
    """Whether a tuple holds that very object."""
    found = False
    for i in range(words(items)[_LENGTH]):
        found |= tuple_item(items, i) == item
    return found


@inline
def new_tuple(items: Any, count: int) -> Any:
    """A tuple that takes over the first `count` of these references."""
    made = _new_tuple(count)
    for i in range(count):
        words(made)[_ITEMS + i] = items[i]
    return made
