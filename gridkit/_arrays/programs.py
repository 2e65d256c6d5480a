"""The compiled code that array rules need: each state's own rules, and the general kernels."""

import functools
from typing import Any

from gridkit._arrays.packing import CODES, ENTRY
from gridkit._arrays.state import State
from gridkit._arrays.tables import Tables
from gridkit._backend import loader
from gridkit._backend.policy import Kernels

_by_layout: dict[tuple[type, Any], Kernels[int]] = {}


def rules_kernel(tables: Tables) -> Kernels[int]:
    """The address of a state's compiled rules. One compilation serves every size of board."""
    fields, _ = tables.packing.layout()
    load = functools.partial(_address, tables.rules.name, tables.blank, fields)
    return _by_layout.setdefault((type(tables.blank), fields), Kernels(load))


def _address(name: str, blank: State, fields: Any) -> int:
    address: int = loader.module("entry").compiled_entry(name, blank, fields)
    return address


def program_of(tables: Tables, address: int) -> Any:
    """The read-only array that kernels take: the rules' address, then the state's constants."""
    import numpy as np

    _, words = tables.packing.layout()
    words[ENTRY], words[CODES] = address, len(tables.values)
    program = np.array(words, np.int64)
    program.flags.writeable = False
    return program


@functools.cache
def general_kernel(name: str) -> Kernels[Any]:
    """A module of `gridkit._jit` that serves every game. Its `warm_up()` compiles its kernels."""

    def load() -> Any:
        module = loader.module(name)
        if hasattr(module, "warm_up"):
            module.warm_up()
        return module

    return Kernels(load)
