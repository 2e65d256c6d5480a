"""Taking a game's state apart, without knowing what it means.

A *path* names a part: the indexes and field names that lead to it.
"""

import copy
from collections.abc import Hashable, Iterator
from typing import Any

from gridkit._values.board import Board
from gridkit._values.position import Position
from gridkit.testing._trials.immutability import fields_of

Path = tuple[int | str, ...]

MISSING: Any = object()


def _parts(value: Any) -> dict[Any, Any]:
    if isinstance(value, tuple) and not isinstance(value, Position):
        return dict(enumerate(value))
    return fields_of(value)


def _is_sequence(value: Any) -> bool:
    """Whether a value is like a deck of cards, whose items shift, rather than like a record."""
    if type(value) is not tuple or len(set(map(type, value))) != 1:
        return False
    return isinstance(value[0], Position) or not isinstance(value[0], tuple | frozenset)


def differing(one: Any, other: Any, path: Path = ()) -> Iterator[Path]:
    """The smallest parts in which two states differ. A sequence counts as one part."""
    if one is other or one == other:
        return
    parts, others = _parts(one), _parts(other)
    is_whole = _is_sequence(one) and (path or len(one) > 3)
    if is_whole or not parts or type(one) is not type(other) or len(parts) != len(others):
        yield path
    else:
        for name, part in parts.items():
            yield from differing(part, others[name], (*path, name))


def part_at(state: Any, path: Path) -> Any:
    for name in path:
        state = _parts(state).get(name, MISSING)
    return state


def with_part(state: Any, path: Path, part: Any) -> Any:
    if not path:
        return part
    parts, name = _parts(state), path[0]
    parts[name] = with_part(parts[name], path[1:], part)
    if isinstance(state, tuple):
        return tuple.__new__(type(state), parts.values())
    changed = copy.copy(state)
    object.__setattr__(changed, str(name), parts[name])
    return changed


def facts(state: Any, path: Path = ()) -> Iterator[tuple[Path, Hashable]]:
    """A state as single facts: the value at each path, and each member of a set or a sequence."""
    if isinstance(state, frozenset) or (isinstance(state, Board) and (state := state.items())):
        yield from ((path, member) for member in state)
    elif parts := _parts(state):
        for name, part in parts.items():
            yield from facts(part, (*path, name))
        if _is_sequence(state):
            yield from ((path, member) for member in state)
    else:
        yield path, state


def name_of(state: Any, path: Path) -> str:
    """A part as its author would write it, such as `state.mines`."""
    text = "state"
    for name in path:
        names = getattr(state, "_fields", None)
        field = names[name] if names and isinstance(name, int) else name
        text += f".{field}" if isinstance(field, str) else f"[{field}]"
        state = _parts(state).get(name)
    return text
