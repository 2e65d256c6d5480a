"""Python values as JSON that gives back the same types: `{"tuple": [1, 2]}`.

A record or an enum member is tagged with the name of its class. That name is looked up among the
classes that the caller offers, and nowhere else.
"""

import enum
import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import attrs

from gridkit._values.board import Board
from gridkit._values.declared import annotation, fits, parts_of, record_fields
from gridkit._values.errors import quote
from gridkit._values.position import Position, as_position

SCALARS = (type(None), bool, int, float, str)
_COLLECTIONS: dict[str, Any] = {kind.__name__: kind for kind in (frozenset, list, set, tuple)}
_TAGS = {*_COLLECTIONS, "dict", "Board", "Position"}

Classes = Callable[[str], type | None]
"""Gives the class of a name, if values of it may be built."""


class UnwritableError(TypeError):
    """A value has no tagged form. The message is the name of its class."""


def scalar(value: Any) -> Any:
    """A NumPy scalar as the built-in one that it loads as. Any other value stays as it is."""
    return value.tolist() if getattr(value, "shape", None) == () else value


def tagged(value: Any, classes: Classes | None = None) -> Any:
    """Without `classes`, it writes the longer form of a save's `typed_options`, and no records."""
    kind = type(value := scalar(value))
    if kind in SCALARS and (kind is not float or math.isfinite(value)):
        return value
    if classes and kind is list:
        return [tagged(item, classes) for item in value]
    if classes and kind is dict and all(type(key) is str for key in value):
        return {"dict": {key: tagged(item, classes) for key, item in value.items()}}
    if kind is dict:
        return {"dict": [[tagged(k, classes), tagged(v, classes)] for k, v in value.items()]}
    if classes and kind is Board:
        return {"Board": [[tagged(cell, classes) for cell in row] for row in value.to_rows()]}
    if kind in (set, frozenset):
        return {kind.__name__: sorted((tagged(item, classes) for item in value), key=repr)}
    if kind in (list, tuple, Position):
        return {kind.__name__: [tagged(item, classes) for item in value]}
    if not classes or kind.__name__ in _TAGS or classes(kind.__name__) is not kind:
        raise UnwritableError(kind.__name__)
    if isinstance(value, enum.Enum):
        return {kind.__name__: value.value if isinstance(value, enum.Flag) else value.name}
    items = {name: tagged(getattr(value, name), classes) for name in record_fields(kind) or ()}
    return {kind.__name__: items}


def untagged(value: Any, classes: Classes | None = None) -> Any:
    """The value that `tagged` wrote. Raises `ValueError` if the JSON is of any other form."""
    try:
        return _untagged(value, classes)
    except Exception as error:  # A game's own constructor may raise anything.
        raise ValueError(f"{quote(value)} is not a value of this game") from error


def _untagged(value: Any, classes: Classes | None) -> Any:
    if type(value) in SCALARS:
        return value
    if classes and type(value) is list:
        return [_untagged(item, classes) for item in value]
    [(name, items)] = value.items()
    if name == "dict":
        pairs = items.items() if type(items) is dict else items
        return {_untagged(key, classes): _untagged(item, classes) for key, item in pairs}
    if name == "Board":
        return Board.from_rows([[_untagged(cell, classes) for cell in row] for row in items])
    if name == "Position":
        return as_position(items)
    if name in _COLLECTIONS:
        return _COLLECTIONS[name](_untagged(item, classes) for item in items)
    if not classes or (kind := classes(name)) is None:
        raise LookupError(name)
    if issubclass(kind, enum.Enum):
        return kind(items) if issubclass(kind, enum.Flag) else kind[items]
    if not items.keys() <= set(record_fields(kind) or ()):
        raise LookupError(name)
    aliases = {field.name: field.alias for field in attrs.fields(kind)} if attrs.has(kind) else {}
    made = kind(**{aliases.get(key, key): _untagged(item, classes) for key, item in items.items()})
    if not fits(made, kind):
        raise TypeError(name)
    return made


def classes_in(hint: Any, *examples: Any) -> dict[str, type]:
    """The records and enums that a type names or that some values hold, with their fields'."""
    found: dict[str, type] = {}
    hints = [hint, *{type(part): None for example in examples for part in _within(example)}]
    while hints:
        kind, parts = parts_of(hints.pop())
        hints += parts
        kind = type(kind) if isinstance(kind, enum.Enum) else kind  # A member of a Literal.
        if isinstance(kind, type) and kind.__name__ not in found:
            names = record_fields(kind)
            if names is not None or issubclass(kind, enum.Enum):
                found[kind.__name__] = kind
                hints += [annotation(kind, name) for name in names or ()]
    return found


def _within(value: Any) -> Iterator[Any]:
    yield value
    parts: Any = [getattr(value, name) for name in record_fields(type(value)) or ()]
    if isinstance(value, Board):
        parts = {id(cell): cell for _, cell in value.items()}.values()
    elif isinstance(value, Mapping):
        parts = (*value, *value.values())
    elif isinstance(value, tuple | list | set | frozenset):
        parts = value
    for part in parts:
        yield from _within(part)
