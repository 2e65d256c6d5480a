"""Comparing and mixing whole states, for plain and array rules alike.

A state's *fields* are those of an array `State` or of a record, or the items of a tuple, named "0",
"1" and so on. Any other state is one field, named "state".
"""

from collections.abc import Collection
from typing import Any

from gridkit._arrays.grid import Grid
from gridkit._arrays.machine import machine_for
from gridkit._arrays.nodes import Node
from gridkit._arrays.packing import frozen
from gridkit._arrays.state import State
from gridkit._engine.game import Game
from gridkit._engine.internal import altered
from gridkit._values.position import Position
from gridkit.testing._trials.immutability import fields_of
from gridkit.testing._trials.state_parts import differing, part_at, with_part

_BUILT_IN = frozenset(vars(State(1, 1)))


def array_state(game: Game[Any, Any]) -> State | None:
    """A copy of the `State` of array rules; `None` for other rules."""
    if type(node := game.turn.state) is not Node:
        return None
    state: State = node.machine.read(node, node.machine.packing.copy)
    return state


def state_fields(game: Game[Any, Any]) -> dict[str, Any]:
    """The author's own fields, with those in `caches`, in forms that can be compared."""
    if (array := array_state(game)) is not None:
        blank = vars(game.turn.state.machine.packing.blank)
        return {
            name: value if type(value) is tuple and value is blank.get(name) else frozen(value)
            for name, value in vars(array).items()
            if name not in _BUILT_IN and not isinstance(value, Grid)
        }
    state = game.turn.state
    if hasattr(state, "_asdict") and not isinstance(state, Position):
        return dict(state._asdict())
    if type(state) is tuple:
        return {str(index): item for index, item in enumerate(state)}
    return fields_of(state) or {"state": state}


def differing_fields(one: Game[Any, Any], other: Game[Any, Any]) -> list[str]:
    """The fields that differ, apart from objects that equal nothing but themselves."""
    if one.turn.state is other.turn.state:
        return []
    fields, others = state_fields(one), state_fields(other)
    if fields.keys() != others.keys():
        return ["state"]
    return [name for name, value in fields.items() if _differ(value, others[name])]


def unequal_fields(one: Game[Any, Any], other: Game[Any, Any]) -> list[str]:
    """The same, but none if the states are equal: a cache may be filled only when it is needed."""
    return differing_fields(one, other) if _differ(one.turn.state, other.turn.state) else []


def _differ(one: Any, other: Any) -> bool:
    try:
        parts = [(part_at(one, path), part_at(other, path)) for path in differing(one, other)]
    except ValueError:  # The comparison of NumPy arrays is no truth value.
        return False
    return any(type(a) is not type(b) or _has_value(a) for a, b in parts)


def _has_value(part: Any) -> bool:
    kind: Any = type(part)
    return kind.__eq__ is not object.__eq__ and bool(part == part)  # NaN equals nothing.


def with_fields_of(
    game: Game[Any, Any], source: Game[Any, Any], names: Collection[str]
) -> Game[Any, Any]:
    """A copy of `game` whose state has these fields from the state of `source`."""
    if not names:
        return game.copy()
    if "state" in names:
        return altered(game, state=source.turn.state)
    if (array := array_state(game)) is not None:
        fields = vars(array_state(source))
        vars(array).update({name: fields[name] for name in names})
        rules: Any = game.rules
        return altered(game, state=machine_for(rules).root(array))
    state, fields = game.turn.state, state_fields(source)
    for index, name in enumerate(fields):
        if name in names:
            state = with_part(state, (index if isinstance(state, tuple) else name,), fields[name])
    return altered(game, state=state)


def spelt(names: Collection[str]) -> str:
    """Fields as a message names them."""
    return ", ".join(f"state[{name}]" if name.isdigit() else name for name in names)
