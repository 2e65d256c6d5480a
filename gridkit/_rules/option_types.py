"""Giving an option back the types that JSON lost: tuples, sets, enum members, keys and so on.

The field's annotation says what to build. Where it is silent, the default is taken as an example.
"""

import collections.abc
import contextlib
import copy
import enum
import inspect
import re
import types
import typing
from typing import Any

from gridkit._rules.options import json_option, option_fields
from gridkit._values.declared import annotation

_CONCRETE: dict[Any, type] = {
    collections.abc.Collection: tuple,
    collections.abc.Iterable: tuple,
    collections.abc.Mapping: dict,
    collections.abc.Sequence: tuple,
    collections.abc.Set: frozenset,
    types.MappingProxyType: dict,
}
# Classes that are built from their text. No other is, as its constructor might open a file.
_FROM_TEXT = {"decimal": r"[-+.\dE]+", "fractions": r"-?\d+(/\d+)?", "pathlib": r"(?s).*"}


def restored(rules: type, name: str, value: Any) -> Any:
    """The option whose JSON form is `value`, or else `value` itself."""
    declared = option_fields(rules)[name]
    known = (declared.default, *(declared.choices or ()))
    if any(type(each) is type(value) and each == value for each in known):
        return value
    for each in known:
        if (form := json_option(each)) is not each and repr(form) == repr(value):
            return copy.copy(each) if isinstance(each, list | dict | set) else each
    with contextlib.suppress(TypeError, ValueError, ArithmeticError, RecursionError):
        return _typed(value, annotation(rules, name), declared.default)
    return value


def _typed(value: Any, hint: Any, example: Any) -> Any:
    """`value` as a `hint`. Raises `TypeError` or `ValueError` if it cannot be one."""
    kind: Any
    kind, parts = typing.get_origin(hint) or hint, typing.get_args(hint)
    if kind in (typing.Union, types.UnionType, typing.Literal):
        if type(value) in parts and not isinstance(value, list | dict):
            return value
        for part in parts:
            with contextlib.suppress(TypeError, ValueError):
                return _typed(value, type(part) if kind is typing.Literal else part, example)
        raise TypeError
    if kind in (Any, object) or not inspect.isclass(kind):
        if example is not None:
            with contextlib.suppress(TypeError, ValueError):
                return _typed(value, type(example), example)
        return value
    if kind in _CONCRETE:
        is_example = isinstance(example, kind) and type(example) in (list, set, frozenset)
        kind = type(example) if is_example else _CONCRETE[kind]
    if issubclass(kind, enum.Enum):
        for member in kind.__members__.values():
            if repr(json_option(member)) == repr(value):
                return member
        return kind(value)  # A combination of flags.
    if type(value) is list:
        return _from_list(value, kind, parts, example)
    if type(value) is dict and kind is dict:
        key_hint, item_hint = parts or (Any, Any)
        key, item = next(iter(example.items() if hasattr(example, "items") else ()), (None, None))
        return {_key(k, key_hint, key): _typed(v, item_hint, item) for k, v in value.items()}
    pattern = _FROM_TEXT.get(kind.__module__.partition(".")[0])
    if pattern and type(value) is str and re.fullmatch(pattern, value):
        return kind(value)
    if isinstance(value, kind) or (kind, type(value)) == (float, int):
        return value
    raise TypeError


def _from_list(items: list[Any], kind: Any, parts: tuple[Any, ...], example: Any) -> Any:
    if not issubclass(kind, tuple | list | set | frozenset):
        raise TypeError
    examples = list(example) if isinstance(example, tuple | list | set | frozenset) else []
    if is_named := hasattr(kind, "_fields"):
        hints = [annotation(kind, name) for name in kind._fields]
    elif kind is tuple and parts and parts[-1] is not Ellipsis:
        hints = list(parts)
    else:
        hints = [parts[0] if parts else Any] * len(items)
    if len(examples) != len(items):
        examples = (examples[:1] or [None]) * len(items)
    if kind is not list:  # With nothing else to go by, what an immutable value holds is immutable.
        examples = [() if each is None else each for each in examples]
    typed = [_typed(*each) for each in zip(items, hints, examples, strict=True)]
    return kind(*typed) if is_named else kind(typed)


def _key(text: Any, hint: Any, example: Any) -> Any:
    """The key that `str` wrote as `text`."""
    kind = type(example) if hint is Any else hint
    if not isinstance(text, str) or kind in (str, type(None)):
        return text
    if isinstance(kind, enum.EnumType):
        return {str(member): member for member in kind.__members__.values()}.get(text, text)
    numbers = [int(number) for number in re.findall(r"-?\d+", text)]
    for candidate in (numbers, *numbers[:1]):
        with contextlib.suppress(TypeError, ValueError):
            if str(key := _typed(candidate, hint, example)) == text:
                return key
    return text
