"""Calls: finding what a value does when it is called, and running a routine."""

import enum
import inspect
import sys
from collections.abc import Mapping, Sequence
from types import CodeType, FunctionType, MethodDescriptorType, MethodType
from typing import Any

from gridkit._jit import decorators
from gridkit._jit.compiler import attributes, constructors, iterators, primitives, sequences
from gridkit._jit.compiler.builder import DEPTH, Builder, Value, sized, struct
from gridkit._jit.compiler.constants import constant, folded, known
from gridkit._jit.compiler.errors import DeadEnd, RefusedError
from gridkit._jit.compiler.kinds import NEVER, Const, Struct, is_subclass, within
from gridkit._jit.compiler.library import functions, lists
from gridkit._jit.compiler.module import ALLOCATES, READS_STATE, Call, Captured, Routine, Source
from gridkit._jit.compiler.values import Primitive, choose, converted, each

Keywords = Mapping[str, Value]

UNBOUND = Value(Const(object()))
"""What a variable holds before it is set."""

_MOST_STACK = 1 << 19  # Bytes. Threads have at least twice as many.
_CALLERS_FRAMES = 100  # Of Python's recursion limit, those that are left for the rules' callers.
_MOST_STARRED = 6


def call(b: Builder, function: Value, arguments: Sequence[Value], keywords: Keywords) -> Value:
    return each(b, lambda one: _call(b, one, arguments, keywords), function)


def _call(b: Builder, function: Value, arguments: Sequence[Value], keywords: Keywords) -> Value:
    kind = function.kind
    if isinstance(kind, Const):
        return _call_object(b, kind.value, arguments, keywords)
    if kind.cls is MethodType:
        inner, *bound = function.items
        return call(b, inner, (*bound, *arguments), keywords)
    if isinstance(kind.cls, Source):
        defaults, cells = function.items
        parameters = _bind(b, kind.cls, arguments, keywords, defaults.items, {})
        return invoke(b, kind.cls, [*parameters, *cells.items])
    raise RefusedError(f"{kind} cannot be called")


def _call_object(b: Builder, f: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
    if isinstance(f, Primitive):
        return f.compile(b, *arguments)
    if (f is int or f is float) and arguments and isinstance(known(arguments[0]), str):
        return _folded(b, f, arguments)
    if type(f).__hash__ is not None:
        if f in constructors.WRITTEN_IN_IR:
            return _call_built_in(b, f, arguments, keywords)
        if f is decorators.bit_count:
            return primitives.count_ones.compile(b, *arguments)
        if f in functions.REPLACEMENTS:
            return _call_object(b, functions.REPLACEMENTS[f], arguments, keywords)
    if isinstance(f, type):
        return _construct(b, f, arguments, keywords)
    if isinstance(f, FunctionType) and not attributes.is_foreign(f):
        return _call_function(b, f, arguments, keywords)
    if hasattr(f, "cache_info") and hasattr(f, "__wrapped__"):
        inner = f.__wrapped__
        return attributes.as_cached(
            b, f.__name__, lambda: _call_object(b, inner, arguments, keywords)
        )
    if isinstance(getattr(f, "py_func", None), FunctionType):  # It was given to Numba.
        return _call_object(b, f.py_func, arguments, keywords)
    if isinstance(f, MethodDescriptorType) and arguments:
        if f.__objclass__ is not str:
            return call(b, attributes.load(b, arguments[0], f.__name__), arguments[1:], keywords)
        if not keywords and (result := each(b, lambda *all: _folded(b, f, all), *arguments)):
            return result
    raise RefusedError(f"{getattr(f, '__name__', type(f).__name__)} does not compile")


def _folded(b: Builder, function: Any, arguments: Sequence[Value]) -> Value:
    if (result := folded(b, function, *arguments)) is None:
        raise RefusedError(f"{function.__name__} compiles only for constant text")
    return result


def _call_built_in(b: Builder, f: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
    compile_it = constructors.WRITTEN_IN_IR[f]
    if keywords and (f is not zip or set(keywords) != {"strict"}):
        raise RefusedError(f"{f.__name__} does not compile with keyword arguments")
    if f.__module__ == "builtins":
        try:
            inspect.signature(compile_it).bind(b, *arguments)
        except TypeError:
            raise RefusedError(f"{f.__name__} does not compile with these arguments") from None
    return compile_it(b, *arguments, **keywords)


def _construct(b: Builder, cls: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
    if issubclass(cls, BaseException) or hasattr(cls, "stands_for"):
        return struct(cls, *arguments)
    if is_subclass(cls, enum.Enum) and issubclass(cls, int) and len(arguments) == 1:
        return constructors.member_of(b, cls, arguments[0])
    is_named_tuple = issubclass(cls, tuple) and hasattr(cls, "_fields")
    if is_named_tuple and cls.__new__.__globals__.get("_tuple_new"):
        new = cls.__new__
        defaults = [constant(b, value) for value in new.__defaults__ or ()]
        given = (constant(b, cls), *arguments)
        return struct(cls, *_bind(b, Source(new.__code__, {}), given, keywords, defaults, {})[1:])
    raise RefusedError(f"calling the class {cls.__name__} does not compile")


def _call_function(
    b: Builder, function: FunctionType, arguments: Sequence[Value], keywords: Keywords
) -> Value:
    source = Source(function.__code__, function.__globals__)
    defaults = [constant(b, value) for value in function.__defaults__ or ()]
    named = {name: constant(b, value) for name, value in (function.__kwdefaults__ or {}).items()}
    cells = []
    for name, cell in zip(source.code.co_freevars, function.__closure__ or (), strict=True):
        try:
            held = constant(b, cell.cell_contents)
        except ValueError:
            held = UNBOUND
        cells.append(struct(Captured(None, name), held))
    values = [*_bind(b, source, arguments, keywords, defaults, named), *cells]
    if source.is_library and "isinstance" in source.code.co_names:
        return each(b, lambda *alone: invoke(b, source, alone), *values)
    return invoke(b, source, values)


def parameter_names(code: CodeType) -> tuple[str, ...]:
    count = code.co_argcount + code.co_kwonlyargcount + bool(code.co_flags & inspect.CO_VARARGS)
    return code.co_varnames[:count]


def _bind(
    b: Builder,
    source: Source,
    arguments: Sequence[Value],
    keywords: Keywords,
    defaults: Sequence[Value],
    named_defaults: Keywords,
) -> list[Value]:
    """The values of a function's `parameter_names`."""
    code, names = source.code, parameter_names(source.code)
    if code.co_flags & (inspect.CO_VARKEYWORDS | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR):
        raise RefusedError(f"{code.co_name} is async or takes **keywords, which does not compile")
    if not source.is_library and names != (".0",):
        arguments = [iterators.shared(b, value) for value in arguments]
        keywords = {name: iterators.shared(b, value) for name, value in keywords.items()}
    positional, rest = names[: code.co_argcount], arguments[code.co_argcount :]
    given = dict(zip(positional, arguments, strict=False))
    if code.co_flags & inspect.CO_VARARGS:
        given[names[-1]], rest = struct(tuple, *rest), ()
    is_wrong = bool(rest) or not set(keywords) <= set(names[code.co_posonlyargcount :]) - set(given)
    usual = dict(zip(reversed(positional), reversed(defaults), strict=False))
    given = {**usual, **named_defaults, **given, **keywords}
    if is_wrong or len(given) != len(names):
        raise RefusedError(f"{code.co_name.strip('_')} does not take these arguments")
    return [given[name] for name in names]


def invoke(b: Builder, source: Source, values: Sequence[Value]) -> Value:
    """Call a function with the values of its parameters, and then its closure's cells."""
    arguments = struct(Call, *values)
    assert isinstance(arguments.kind, Struct)
    key = b.module.settled(Call(source, arguments.kind))
    routine, words = b.module.routine(key), converted(b, arguments, key.arguments).words
    if routine.text:
        result = b.run(routine, words, routine.result.width)
    else:
        b.effects |= {ALLOCATES, READS_STATE, *within(key.arguments)}
        depth = _go_deeper(b, routine)
        result = b.run(routine, words, routine.result.width)
        b.write_context(DEPTH, depth)
    if routine.result is NEVER:
        raise DeadEnd
    return sized(routine.result, result)


def _go_deeper(b: Builder, routine: Routine) -> str:
    """Count a recursive call against Python's limit and the stack's size. Give the old depth."""
    depth = b.read_context(DEPTH)
    b.write_context(DEPTH, deeper := b.op("add", depth, routine.frames_in_circle))
    used = b.op("sub", b.address("%context"), b.address(b.scratch(1)))
    has_room = b.both(
        b.compare("slt", deeper, sys.getrecursionlimit() - _CALLERS_FRAMES),
        b.compare("slt", used, _MOST_STACK),
    )
    b.require(has_room, RecursionError, "maximum recursion depth exceeded")
    return depth


def call_starred(b: Builder, function: Value, arguments: Value) -> Value:
    """`function(*arguments)`. If their number is not known, it is compiled for each small one."""
    if sequences.is_tuple(arguments.kind):
        return call(b, function, arguments.items, {})
    items = b.apply(tuple, arguments)
    if known(function) is zip:
        return b.apply(lists.transposed, items)
    count = sequences.length(b, items)

    def taken(n: int) -> Value:
        if n > _MOST_STARRED:
            b.fail(NotImplementedError, f"* passes more than {_MOST_STARRED} arguments")
        return choose(
            b,
            b.compare("eq", count, n),
            lambda: struct(Call, *(sequences.load(b, items, i) for i in range(n))),
            lambda: taken(n + 1),
        )

    return each(b, lambda given: call(b, function, given.items, {}), taken(0))
