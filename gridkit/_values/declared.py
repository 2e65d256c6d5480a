"""The types that a game declares for its cells and their fields, and whether a value fits them."""

import contextlib
import dataclasses
import functools
import inspect
import sys
import types
import typing
from typing import Any

import attrs

from gridkit._values.integers import is_integer


@functools.lru_cache(maxsize=1024)
def annotation(owner: type, name: str) -> Any:
    """Resolve one annotation alone, as another may name what only a type checker imports."""
    for base in owner.__mro__:
        with contextlib.suppress(Exception):
            alone = types.SimpleNamespace(
                __annotations__={name: inspect.get_annotations(base)[name]}
            )
            module = vars(sys.modules[base.__module__])
            return typing.get_type_hints(alone, module, dict(vars(base)) | module)[name]
    return Any


def type_argument(kind: type, base: type) -> Any:
    """The first type argument that `kind` gives to its generic `base`; `Any` if it gives none."""
    if kind is base:
        return getattr(base, "__parameters__", (Any,))[0]
    for parent in vars(kind).get("__orig_bases__", kind.__bases__):
        origin = typing.get_origin(parent) or parent
        if isinstance(origin, type) and issubclass(origin, base):
            found = type_argument(origin, base)
            parameters = getattr(origin, "__parameters__", ())
            for parameter, argument in zip(parameters, typing.get_args(parent), strict=False):
                if parameter is found:
                    return argument
            if found is not Any and not isinstance(found, typing.TypeVar):
                return found
    return Any


def record_fields(kind: Any) -> tuple[str, ...] | None:
    """The fields that build an attrs class, a dataclass or a named tuple; `None` for any other."""
    if attrs.has(kind):
        return tuple(field.name for field in attrs.fields(kind) if field.init)
    if dataclasses.is_dataclass(kind):
        return tuple(field.name for field in dataclasses.fields(kind) if field.init)
    return getattr(kind, "_fields", None) if issubclass(kind, tuple) else None


def parts_of(hint: Any) -> tuple[Any, tuple[Any, ...]]:
    """A type without its arguments, and those arguments."""
    hint = hint.__value__ if type(hint).__name__ == "TypeAliasType" else hint
    return typing.get_origin(hint) or hint, typing.get_args(hint)


def fits(value: Any, hint: Any) -> bool:
    """Whether `value` is a `hint`, fields and items too. Any value fits a hint that is no class."""
    kind, parts = parts_of(hint)
    if kind in (typing.Union, types.UnionType):
        return any(fits(value, part) for part in parts)
    if kind is typing.Literal:
        return value in parts
    if kind is None:
        return value is None
    if kind in (int, float):
        return isinstance(value, int | kind) or is_integer(value)
    if kind is Any or not isinstance(kind, type) or getattr(kind, "_is_protocol", False):
        return True
    if (names := record_fields(kind)) is not None:
        if isinstance(value, kind):
            return all(fits(getattr(value, name), annotation(kind, name)) for name in names)
        return issubclass(kind, tuple) and type(value) is tuple and len(value) == len(names)
    if kind in (tuple, frozenset) and parts and isinstance(value, tuple | frozenset):
        if kind is frozenset or parts[-1] is Ellipsis:
            parts = parts[:1] * len(value)
        return len(value) == len(parts) and all(map(fits, value, parts))
    return isinstance(value, kind)


def spelled(hint: Any) -> str:
    """A type in words for a message, such as `'X', 'O' or None`."""
    *others, last = _alternatives(hint)
    return f"{', '.join(others)} or {last}" if others else last


def _alternatives(hint: Any) -> list[str]:
    kind, parts = parts_of(hint)
    if kind in (typing.Union, types.UnionType):
        return [each for part in parts for each in _alternatives(part)]
    if kind is typing.Literal:
        return [f'"{part}"' if isinstance(part, str) else repr(part) for part in parts]
    return ["None" if kind in (None, type(None)) else getattr(kind, "__name__", str(kind))]
