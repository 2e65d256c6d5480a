"""A game's compiled rules, as the general kernels take them. Importing this does not load Numba."""

import warnings
from typing import TYPE_CHECKING, Any

from gridkit._arrays import backend as _backend
from gridkit._arrays.machine import Machine, machine_for, moves_played
from gridkit._arrays.packing import CODES, ENTRY, UnpackableError
from gridkit._arrays.rules import ArrayRules
from gridkit._jit.translating.faults import fault
from gridkit._rules.rules import Rules
from gridkit._rules.turn import Turn
from gridkit._values.errors import OptionsError, PluginError, quote
from gridkit.bulk import Backend, use_compiled

if TYPE_CHECKING:
    from gridkit._jit.move_kernel import MoveKernel

# For a state class and its fields: the address of its compiled rules, or why there are none.
_built: "dict[tuple[type, Any], int | UncompilableError]" = {}
_warned: set[type] = set()


class UncompilableError(PluginError):
    """Numba cannot compile a game's rules. The message names the line."""


class Native:
    """See `_calls_kernel` for what takes the `program` and the packed states.

    A cell's code is byte `grid.at(row, col)` of the bytes from word `cells_start`, and stands for
    `cell_values[code]`; a hole in the board is `EDGE`. `actions` are those of `all_moves()`.
    """

    def __init__(self, machine: Machine) -> None:
        import numpy as np

        from gridkit._jit.calls_kernel import ROOM

        self._machine, packing = machine, machine.packing
        fields, program = packing.layout()
        program[ENTRY], program[CODES] = _address(machine, fields), len(machine.values)
        self.program: Any = np.array(program, np.int64)
        self.program.flags.writeable = False
        self.words, self.cells_start = packing.words, packing.cells_start
        self.grid, self.cell_values = machine.grid, machine.values
        self.actions = tuple(machine.blank.actions)
        self.players, self.most_actions = len(machine.players), len(self.actions) or ROOM
        self.blank = self._array(packing.pack(machine.blank))

    def pack(self, turn: Turn[Any]) -> Any:
        """A turn's packed state, as a new array."""
        node = turn.state
        if node.player != turn.player:
            node = self._machine.node_for(turn)
        data = node.data
        if type(data) is not bytes:
            data = node.machine.read(node, self._machine.packing.pack)
        return self._array(data)

    def move(self, action: int) -> Any:
        return self._machine.moves[int(action)]

    def move_kernel(self) -> "MoveKernel":
        from gridkit._jit.move_kernel import MoveKernel

        return MoveKernel(self._machine, self)

    @staticmethod
    def _array(data: bytes) -> Any:
        import numpy as np

        return np.frombuffer(data, np.int64).copy()


def _address(machine: Machine, fields: Any) -> int:
    from gridkit._jit.translating.translate_kernel import entry_address

    key = type(machine.blank), fields
    if key not in _built:
        try:
            _built[key] = entry_address(machine.blank, fields)
        except Exception as error:  # Numba's errors have no common base.
            problem = UncompilableError(
                f"Numba cannot compile the rules of {machine.rules.name}: {fault(error)}"
            )
            problem.__cause__, _built[key] = error, problem
    if isinstance(built := _built[key], UncompilableError):
        raise built
    moves_played[key[0]] += _backend.MOVES_BEFORE_COMPILING  # Now any move may as well use them.
    return built


def compiled(machine: Machine) -> Native:
    """The machine's compiled rules. Raises `UncompilableError`."""
    if machine.native is None:
        machine.native = Native(machine)
    return machine.native


def load(machine: Machine, backend: Backend) -> Native | None:
    """The compiled rules; `None` without Numba, or with one warning if it cannot compile them."""
    if machine.native is not None or not use_compiled(backend, worthwhile=True):
        return machine.native
    try:
        return compiled(machine)
    except UncompilableError as error:
        if type(machine.blank) not in _warned:
            _warned.add(type(machine.blank))
            warnings.warn(f"{error}\nThey run as Python instead.", RuntimeWarning, stacklevel=2)
        return None


def plays_as_its_state(rules: Rules[Any, Any]) -> bool:
    """Whether these are array rules, and no subclass has put rules of its own on top."""
    return isinstance(rules, ArrayRules) and rules._plays_as_its_state()


def is_loaded(rules: Rules[Any, Any]) -> bool:
    """Whether `native_of` would answer without compiling or loading anything."""
    if not isinstance(rules, ArrayRules) or not plays_as_its_state(rules):
        return False
    kind = type(machine_for(rules).blank)
    return any(key[0] is kind and isinstance(built, int) for key, built in list(_built.items()))


def native_of(
    rules: Rules[Any, Any], turn: Turn[Any] | None = None, backend: Backend = "auto"
) -> Native | None:
    """The compiled rules, if kernels may play this game and `turn`. The first call compiles them.

    `backend` is the caller's own choice. If it is `"auto"`, the choice of `set_backend` decides.
    """
    backend = _backend.chosen if backend == "auto" else backend
    if backend == "python" or not isinstance(rules, ArrayRules) or not plays_as_its_state(rules):
        return None
    native = load(machine_for(rules), backend)
    if native is not None and turn is not None and turn.player is not None:
        try:
            native.pack(turn)
        except UnpackableError:
            return None
    return native


def compile_rules(rules: Rules[Any, Any]) -> None:
    if not isinstance(rules, ArrayRules):
        raise OptionsError(f"only array rules can be compiled, not {quote(rules)}")
    use_compiled("compiled", worthwhile=True)
    compiled(machine_for(rules)).move_kernel()
