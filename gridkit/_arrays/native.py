"""How searches and environments get a game's compiled code. Importing this does not load Numba."""

import functools
from collections.abc import Hashable
from typing import Any

from gridkit._arrays.machine import Machine, machine_for
from gridkit._arrays.packing import UnpackableError
from gridkit._arrays.programs import general_kernel, program_of
from gridkit._arrays.rules import ArrayRules
from gridkit._arrays.state import State
from gridkit._backend.policy import (
    Backend,
    Kernels,
    UncompilableError,
    loaded,
    may_be_compiled,
    warn_once,
)
from gridkit._rules.rules import Rules, Search
from gridkit._rules.turn import Turn
from gridkit._values.random import Random

_own_searches: dict[type, dict[Hashable, Kernels[bool]]] = {}


class Native:
    """See `_jit.calls_kernel` for what takes the `program` and the packed states.

    A cell's code is byte `grid.at(row, col)` of the bytes from word `cells_start`, and stands for
    `cell_values[code]`; a hole in the board is `EDGE`. `actions` are those of `all_moves()`.
    """

    def __init__(self, machine: Machine, address: int) -> None:
        self._machine, packing = machine, machine.packing
        self.program = program_of(machine, address)
        self.words, self.cells_start = packing.words, packing.cells_start
        self.grid, self.cell_values = machine.grid, machine.values
        self.actions = tuple(machine.blank.actions)
        self.players, self.most_actions = len(machine.players), machine.most_actions
        self.lists_by_test = type(machine.blank).list_actions is State.list_actions
        self.blank = self._array(packing.pack(machine.blank))

    def pack(self, turn: Turn[Any]) -> Any:
        """A turn's packed state, as a new array."""
        node = turn.state
        if node.player != turn.player:
            node = self._machine.node_for(turn)
        if type(data := node.data) is not bytes:
            data = node.machine.read(node, self._machine.packing.pack)
        return self._array(data)

    def move(self, action: int) -> Any:
        return self._machine.moves[int(action)]

    @staticmethod
    def _array(data: bytes) -> Any:
        import numpy as np

        return np.frombuffer(data, np.int64).copy()


def plays_as_its_state(rules: Rules[Any, Any]) -> bool:
    """Whether these are array rules, and no subclass has put rules of its own on top."""
    return isinstance(rules, ArrayRules) and rules._plays_as_its_state()


def native_of(
    rules: Rules[Any, Any],
    turn: Turn[Any] | None = None,
    backend: Backend = "auto",
    *,
    kernel: str | None = None,
    worthwhile: bool = True,
    seconds: float | None = None,
    repeatable: bool = False,
) -> Native | None:
    """The compiled rules, if a job is to run compiled and kernels can play this game and `turn`.

    `kernel` names the job's module in `gridkit._jit`, which is then loaded too, so that importing
    and calling it costs nothing. The other arguments are those of `Kernels.get`, but rules that
    cannot be compiled give `None` and a warning even if `backend` is "compiled".
    """
    if not plays_as_its_state(rules) or not may_be_compiled(backend, worthwhile=worthwhile):
        return None
    machine = machine_for(rules)
    job: dict[str, Any] = {"worthwhile": worthwhile, "seconds": seconds, "repeatable": repeatable}
    try:
        address = machine.rules_kernel.get(backend, **job)
    except UncompilableError as error:
        warn_once(machine.rules_kernel, f"{error}\nThey run as Python instead.")
        return None
    if address is None or (kernel and general_kernel(kernel).get(backend, **job) is None):
        return None
    native: Native = machine.native or Native(machine, address)
    machine.native = native
    if turn is not None and turn.player is not None:
        try:
            native.pack(turn)
        except UnpackableError:
            return None
    return native


def own_search(
    rules: Rules[Any, Any],
    turn: Turn[Any],
    backend: Backend = "auto",
    *,
    worthwhile: bool = True,
    seconds: float | None = None,
    repeatable: bool = False,
) -> Search[Any] | None:
    """A game's own `compiled_search`, if it has one and the job is to run compiled.

    The arguments are those of `Kernels.get`. A trial search loads the kernels, under guard.
    """
    if type(rules).compiled_search is Rules.compiled_search:
        return None
    known = _own_searches.setdefault(type(rules), {})
    if (kernels := known.get(key := repr(rules.options))) is None:
        trial = Turn(turn.board.snapshot(), turn.player, turn.state, turn.score, Random(0))
        kernels = known.setdefault(key, Kernels(functools.partial(_try_search, rules, trial)))
    # Other options mostly need the same kernels, and then there is nothing to load.
    worthwhile = worthwhile or (not repeatable and not loaded.isdisjoint([*known.values()]))
    if kernels.get(backend, worthwhile=worthwhile, seconds=seconds, repeatable=repeatable):
        return rules.compiled_search(turn)
    return None


def _try_search(rules: Rules[Any, Any], turn: Turn[Any]) -> bool:
    if (search := rules.compiled_search(turn)) is not None:
        search.run(1)
    return True
