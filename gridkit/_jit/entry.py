"""The way in to the compiler, for `_arrays.programs`. It runs under the guarded loader."""

from typing import Any

from gridkit._arrays.state import State
from gridkit._backend.policy import UncompilableError
from gridkit._jit.compiler.errors import RefusedError
from gridkit._jit.compiler.machine_code import MachineCode

_loaded: list[MachineCode] = []  # Programs hold bare addresses, so the code is never freed.


def compiled_entry(name: str, blank: State, fields: Any) -> int:
    """The address of the compiled rules of the game `name`.

    Raises:
        UncompilableError: The rules are at fault. Any other error is taken to be Numba's.
    """
    _loaded.append(code := machine_code(name, blank, fields))
    return code.address


def machine_code(name: str, blank: State, fields: Any, *, marks_lines: bool = False) -> MachineCode:
    try:
        return MachineCode(blank, fields, marks_lines=marks_lines)
    except RefusedError as refusal:
        raise UncompilableError(f"cannot compile the rules of {name}: {refusal}") from None
