"""Turning any game's cells into JSON values, the same in every process."""

import enum
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import attrs

Keep = Callable[[type, Sequence[str]], Sequence[str]]


def plain(value: Any, keep: Keep | None = None) -> Any:
    """The JSON form of an immutable value. Saves keep a digest of it, so it is fixed for good.

    Records become objects, enum members their value, and sets sorted lists. `keep` chooses which
    of a record's fields to write, given its class and all of them.
    """
    if isinstance(value, enum.Enum):
        return plain(value.value) if isinstance(value.value, str | int) else value.name
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, tuple | list):
        if keep is not None and hasattr(value, "_fields"):  # A named tuple.
            value = [getattr(value, name) for name in keep(type(value), value._fields)]
        return [plain(item, keep) for item in value]
    if isinstance(value, frozenset | set):
        items = [plain(item, keep) for item in value]
        return sorted(items) if all(type(i) is int for i in items) else sorted(items, key=repr)
    if isinstance(value, Mapping):
        return {str(key): plain(value[key], keep) for key in sorted(value, key=str)}
    if hasattr(value, "tolist"):  # NumPy.
        return plain(value.tolist())
    if (fields := _fields(value)) is None:
        return str(value)
    names = fields if keep is None else keep(type(value), fields)
    return {name: plain(getattr(value, name), keep) for name in names}


def _fields(value: Any) -> list[str] | None:
    """The attributes that make up a record, or None for a value that its text describes."""
    kind: Any = type(value)
    if attrs.has(kind):
        return [field.name for field in attrs.fields(kind) if field.eq]
    if hasattr(kind, "__dataclass_fields__"):
        import dataclasses  # Here, to keep it out of start-up.

        return [field.name for field in dataclasses.fields(kind) if field.compare]
    if kind.__str__ is not object.__str__ or kind.__repr__ is not object.__repr__:
        return None
    # The default text holds an address, which differs from run to run.
    state = object.__getstate__(value)
    parts = state if isinstance(state, tuple) else (state,)
    return sorted(name for part in parts for name in part or ())
