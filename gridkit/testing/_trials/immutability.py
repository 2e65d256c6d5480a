"""Looking inside a game's values: whether they can change, and what they are made of."""

import dataclasses
import enum
import functools
from collections.abc import MutableMapping, MutableSequence, MutableSet
from typing import Any

import attrs

from gridkit._engine.internal import is_live
from gridkit._values.board import Board


def mutable_part(value: Any) -> str | None:
    """Name the type within `value` that can be changed, if there is one."""
    kind = type(value)
    if value is None or isinstance(value, int | float | str | bytes | enum.Enum):
        return None
    if isinstance(value, MutableSequence | MutableMapping | MutableSet):
        return kind.__name__
    if isinstance(value, Board):
        return "live board" if is_live(value) else mutable_part(tuple(c for _, c in value.items()))
    is_settable = _inherits(kind, "__setattr__")
    if isinstance(value, tuple | frozenset):
        parts = list(value)
    elif dataclasses.is_dataclass(kind) or attrs.has(kind):
        if is_settable or not _is_hashable(kind):
            return f"{kind.__name__}, which is not frozen"
        fields = attrs.fields(kind) if attrs.has(kind) else dataclasses.fields(value)
        parts = [getattr(value, field.name) for field in fields]
    else:
        is_open = hasattr(value, "__dict__") and is_settable
        return (
            kind.__name__ if not _is_hashable(kind) or (is_open and not callable(value)) else None
        )
    return next(filter(None, map(mutable_part, parts)), None)


def _is_hashable(kind: Any) -> bool:
    return kind.__hash__ is not None


def _inherits(kind: type, method: str) -> bool:
    return getattr(kind, method) is getattr(object, method)


def fields_of(value: Any) -> dict[str, Any]:
    """The fields that build an attrs or dataclass instance; none for any other value."""
    kind: Any = type(value)
    return {name: getattr(value, name) for name in _field_names(kind)}


def with_fields(value: Any, changes: dict[str, Any]) -> Any:
    """A copy of an attrs or dataclass instance with other fields, made by its constructor."""
    kind: Any = type(value)
    names = _field_names(kind)
    return kind(**{names[name]: each for name, each in (fields_of(value) | changes).items()})


@functools.lru_cache(maxsize=256)
def _field_names(kind: Any) -> dict[str, str]:
    """The keyword of each field in the constructor."""
    if attrs.has(kind):
        return {field.name: field.alias for field in attrs.fields(kind) if field.init}
    if dataclasses.is_dataclass(kind):
        return {field.name: field.name for field in dataclasses.fields(kind) if field.init}
    return {}


def type_change(before: Any, after: Any) -> bool:
    """Whether a value, or a part of it, has come back unequal or as another type."""
    if isinstance(before, list | tuple):
        is_alike = type(after) is type(before) or (type(before), type(after)) == (list, tuple)
        return not is_alike or len(before) != len(after) or any(map(type_change, before, after))
    if type(after) is not type(before):
        return True
    if isinstance(before, dict):
        return before.keys() != after.keys() or any(type_change(before[k], after[k]) for k in after)
    # An array's comparison is an array, and an object with no __eq__ equals nothing.
    return not _inherits(type(before), "__eq__") and (before == after) is False
