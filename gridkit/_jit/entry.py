"""The way in to the compiler, for `_arrays.programs`. It runs under the guarded loader."""

from typing import Any

from gridkit._arrays.state import State
from gridkit._backend.policy import UncompilableError
from gridkit._jit.translating.faults import fault
from gridkit._jit.translating.translate_kernel import entry_address


def compiled_entry(name: str, blank: State, fields: Any) -> int:
    """The address of the compiled rules of the game `name`.

    Raises:
        UncompilableError: The rules are at fault. Any other error is taken to be Numba's.
    """
    try:
        return entry_address(blank, fields)
    except Exception as error:  # Numba's errors have no common base.
        raise UncompilableError(
            f"Numba cannot compile the rules of {name}: {fault(error)}"
        ) from error
