"""Array rules on a given board, and in position text.

Such a start has the board's cells, and the fields that `State.load` works out from them. A
position's text adds the fields that then still differ from the game's own, by name.
"""

import contextvars
import functools
import warnings
from typing import Any

from gridkit._arrays.changing_fields import can_change, changing_fields, own_fields
from gridkit._arrays.machine import Machine, machine_for
from gridkit._arrays.nodes import Node
from gridkit._arrays.parts import Groups, Part, Seen
from gridkit._arrays.state import State
from gridkit._engine.internal import Setup, outcome_reached, random_state, start_at, written_state
from gridkit._rules.rules import Rules
from gridkit._rules.turn import Start, Turn
from gridkit._values.board import Board
from gridkit._values.errors import GridkitError, OptionsError, quote, unknown
from gridkit._values.integers import as_integer
from gridkit._values.random import Random

# A subclass's `start_from` stands between `start_at_setup` and `start_on`, and takes only a board.
_setup: contextvars.ContextVar[Setup | None] = contextvars.ContextVar("setup", default=None)


# Starting


def start_at_setup(rules: Any, setup: Setup, random: Random) -> Start[Any]:
    usual = functools.cache(functools.partial(_usual_start, rules, random_state(random)))
    if type(usual().state) is not Node:  # A subclass keeps a state of its own.
        return start_at.dispatch(Rules)(rules, setup, random)
    token = _setup.set(setup)
    try:
        start: Start[Any] = rules.start_from(setup.board, random)
    finally:
        _setup.reset(token)
    machine = machine_for(rules)
    may_be_won = not (start.outcome or _has_load(machine) or "outcome" in setup.given)
    if may_be_won and not any(changing_fields(machine)):
        player = setup.player or start.player
        start.outcome = outcome_reached(rules, Start(start.board, player=player), usual)
    return start


def _usual_start(rules: Rules[Any, Any], seed: int) -> Start[Any]:
    return rules.start(Random(seed))


def start_on(machine: Machine, board: Board[Any], random: Random) -> Start[Any]:
    _, player, given = _setup.get() or Setup(board, None, {})
    machine.start(random)  # It draws what a usual start does.
    cells = machine.codes(board, strict=machine.is_trusted)
    is_bare = "state" not in given and given.get("outcome") is None
    if is_bare and not _has_load(machine) and cells != machine.blank.cells:
        _check_without_load(machine)
    number = machine.blank.player if player is None else machine.players.index(player) + 1
    state = machine.loaded(cells, number)
    if player is not None:
        state.player = number
    if state._has_score and "score" in given:
        state.score = as_integer(given["score"], "the score")
    _read_fields(machine, state, given.get("state", {}))
    return machine.start_at(state, board)


def _has_load(machine: Machine) -> bool:
    return type(machine.blank).load is not State.load


def _check_without_load(machine: Machine) -> None:
    """Refuse if a field would be wrong for the board, and warn if one might be."""
    game, name = machine.rules.name, type(machine.blank).__name__
    lasting, passing = (
        ", ".join(f"self.{field}" for field in fields) for fields in changing_fields(machine)
    )
    if lasting:
        raise OptionsError(
            f"{game} cannot start on a given board, as its moves also change {lasting}:"
            f" {name} needs a load() method that works that out from the cells"
        )
    if passing:
        warnings.warn(
            f"{game} starts on the given board with {passing} as in a new game; give {name} a"
            " load() method, which may be empty if that is right",
            RuntimeWarning,
            stacklevel=2,
        )


def _read_fields(machine: Machine, state: State, written: Any) -> None:
    """Set the fields that a text gives. A stranger may have edited it."""
    if not isinstance(written, dict):
        raise OptionsError(f"the state must map names of fields to values, not {quote(written)}")
    fields = own_fields(machine.blank)
    for name, value in written.items():
        if name not in fields:
            raise OptionsError(f"the state has {unknown('field', name, fields)}")
        if not (isinstance(fields[name], Seen) or can_change(machine, name)):
            raise OptionsError(f'the field "{name}" is a constant, which only options can set')
        try:
            setattr(state, name, _read_field(getattr(state, name), value))
        except (IndexError, TypeError, ValueError):
            raise OptionsError(f'the field "{name}" cannot be {quote(value)}') from None


def _read_field(usual: Any, value: Any) -> Any:
    """A value of the same kind as the `usual` one."""
    if isinstance(usual, Seen):
        for key in value:
            usual.add(_read_field(0, key))
        return usual
    if isinstance(usual, int | float):
        is_number = isinstance(value, int | float) and -(2**63) <= value < 2**63
        if not is_number or type(usual)(value) != value:
            raise ValueError
        return type(usual)(value)
    if isinstance(usual, list | bytearray) and usual:
        return type(usual)(_read_field(*pair) for pair in zip(usual, value, strict=True))
    if usual is not None and type(value) is not type(usual):
        raise TypeError
    return value


# Writing


def written_fields(rules: Any, turn: Turn[Any]) -> Any:
    """The fields that the board and the player do not give; `None` if the text needs none."""
    if type(node := turn.state) is not Node:
        return written_state.dispatch(Rules)(rules, turn)
    machine = machine_for(rules)
    if node.player != turn.player:
        node = machine.node_for(turn)
    true = node.machine.read(node, machine.packing.copy)
    loaded = machine.loaded(true.cells, true.player)
    skipped = _left_to_load(true, loaded) if _has_load(machine) else set()
    written = {}
    for name, value in own_fields(true).items():
        usual: Any = getattr(loaded, name, None)
        if isinstance(value, Seen):
            if keys := sorted(key for key in _keys_in_use(machine, true, name) if key not in usual):
                written[name] = keys
        elif isinstance(value, Part):
            if name not in skipped and value._meaning() != usual._meaning():
                raise GridkitError(
                    f"this position of {rules.name} cannot be written: {type(true).__name__} needs"
                    f" a load() method that builds self.{name} from the cells"
                )
        elif name not in skipped and value != usual:
            written[name] = _plain(value)
    # An empty state says that no field was forgotten, where there is no `load` to say so.
    is_needed = written or (not _has_load(machine) and any(changing_fields(machine)))
    return written if is_needed else None


def _left_to_load(true: State, loaded: State) -> set[str]:
    """The caches, and any list that may be indexed by roots that `load` chooses differently."""
    fields = own_fields(true)
    sizes = {
        len(groups._root)
        for name, groups in fields.items()
        if isinstance(groups, Groups) and groups._root != getattr(loaded, name)._root
    }
    by_root = {name for name, it in fields.items() if isinstance(it, list) and len(it) in sizes}
    return by_root | set(true.caches)


def _keys_in_use(machine: Machine, state: State, name: str) -> set[int]:
    """The hashes of earlier boards that decide the legal moves now, as a ko does."""
    found = set()

    class Watched(Seen):
        def __contains__(self, key: int) -> bool:
            if is_held := super().__contains__(key):
                found.add(key)
            return is_held

    twin = machine.packing.copy(state)
    getattr(twin, name).__class__ = Watched
    machine.list_actions(twin)
    return found


def _plain(value: Any) -> Any:
    if isinstance(value, list | bytearray):
        return [_plain(item) for item in value]
    return int(value) if isinstance(value, int) and not isinstance(value, bool) else value
