"""Finds out whether a state with no `load` method can start on a given board.

Such a start has the board's cells, and every other field as in a new game. That is right for a
field that no move changes, so some random games are played to see which do.
"""

import warnings
from collections.abc import Hashable
from typing import Any

from gridkit._arrays.packing import _frozen as frozen
from gridkit._arrays.state import State
from gridkit._arrays.tables import Tables
from gridkit._values.errors import PluginError
from gridkit._values.random import Random

_MOVES = 400
_CELLS_COMPARED = 1_000_000  # In all. It makes the games shorter on a large board.
_GAMES = 10
_GIVEN = frozenset(vars(State(1, 1)))  # The fields that gridkit itself looks after.


def check_loading(tables: Tables) -> None:
    """Refuse if a field would be wrong for the board, and warn if one might be.

    A field that returns to its first value, such as a count of passes, may well have it on any
    board. One that never does, such as the height of a column, follows from the moves so far.
    """
    if type(tables.blank).load is not State.load:
        return
    changing, returning = _changing_fields(tables)
    name = type(tables.blank).__name__
    if lasting := sorted(changing - returning):
        raise PluginError(
            f"{tables.rules.name} cannot start on a given board, as its moves also change"
            f" {_listed(lasting)}: {name} needs a load() method that works that out from the cells"
        )
    if changing:
        warnings.warn(
            f"{tables.rules.name} starts on the given board with {_listed(sorted(changing))} as in"
            f" a new game; give {name} a load() method, which may be empty if that is right",
            RuntimeWarning,
            stacklevel=2,
        )


def _listed(names: list[str]) -> str:
    return ", ".join(f"self.{name}" for name in names)


def _changing_fields(tables: Tables) -> tuple[set[str], set[str]]:
    """The fields that change before a game ends, and those of them that change back."""
    first, changing, returning = _own_fields(tables.blank), set[str](), set[str]()
    left = min(_MOVES, 2 + _CELLS_COMPARED // len(tables.grid)) if first else 0
    for random in map(Random, range(_GAMES)):
        state, changed = tables.set_up(random), set[str]()
        while left and not state.is_over and (legal := tables.list_actions(state)):
            now = _own_fields(state)
            differing = {name for name in first if now.get(name) != first[name]}
            returning |= changed - differing
            changed |= differing
            tables.play(state, random.choice(legal), random)
            left -= 1
        changing |= changed
    return changing, returning


def _own_fields(state: Any) -> dict[str, Hashable]:
    return {name: frozen(value) for name, value in vars(state).items() if name not in _GIVEN}
