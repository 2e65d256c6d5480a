"""Finds out which of a state's own fields its moves change, by playing some random games."""

import dis
import functools
import inspect
from collections.abc import Hashable
from typing import Any, NamedTuple

from gridkit._arrays.packing import frozen
from gridkit._arrays.state import State
from gridkit._arrays.tables import Tables
from gridkit._values.random import Random

_GAMES, _MOVES = 10, 400
_CELLS_COMPARED = 1_000_000  # In all. It makes the games shorter on a large board.
_BUILT_IN = frozenset(vars(State(1, 1)))


class Changing(NamedTuple):
    """The names of the fields that change before a game is over."""

    lasting: list[str]
    """Those that never have their first value again, such as the height of a column."""
    passing: list[str]
    """Those that do, such as a count of passes."""


def own_fields(state: State) -> dict[str, Any]:
    """The fields that the game's author added."""
    return {name: value for name, value in vars(state).items() if name not in _BUILT_IN}


@functools.lru_cache(maxsize=32)
def changing_fields(tables: Tables) -> Changing:
    first, changing, returning = _values(tables.blank), set[str](), set[str]()
    left = min(_MOVES, 2 + _CELLS_COMPARED // len(tables.grid)) if first else 0
    for random in map(Random, range(_GAMES)):
        state, changed = tables.set_up(random), set[str]()
        while left and not state.is_over and (legal := tables.list_actions(state)):
            now = _values(state)
            differing = {name for name in first if now.get(name) != first[name]}
            returning |= changed - differing
            changed |= differing
            tables.play(state, random.choice(legal), random)
            left -= 1
        changing |= changed
    return Changing(sorted(changing - returning), sorted(returning))


def _values(state: State) -> dict[str, Hashable]:
    return {name: frozen(value) for name, value in own_fields(state).items()}


def can_change(tables: Tables, name: str) -> bool:
    """Whether one of the state's own fields is more than a constant."""
    if isinstance(vars(tables.blank)[name], list | bytearray):
        return True
    methods = inspect.getmembers_static(type(tables.blank), inspect.isfunction)
    steps = (step for key, it in methods if key != "__init__" for step in dis.get_instructions(it))
    if any(step.opname == "STORE_ATTR" and step.argval == name for step in steps):
        return True
    return any(name in names for names in changing_fields(tables))
