"""A digest of everything that Numba builds into a function's machine code.

That is its bytecode, and the functions and constants that it reaches through globals, closures,
defaults and modules. Numba's own cache looks only at the file of the outermost function.
"""

import contextlib
import enum
import functools
import hashlib
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np

from gridkit._jit import numba_internals as internals

_VERSIONED = sys.stdlib_module_names | {"llvmlite", "numba", "numpy"}


def fingerprint(*values: object) -> str:
    """A hex digest that is the same in every process until one of the values changes."""
    digest = hashlib.sha256(f"{sys.version} {numba.__version__} {np.__version__}".encode())
    for part in _parts(values, (), {}):
        digest.update(part if isinstance(part, bytes) else part.encode(errors="replace"))
        digest.update(b"\0")
    return digest.hexdigest()


def _parts(value: Any, names: tuple[str, ...], seen: dict[object, int]) -> Iterator[str | bytes]:
    """`names` are those that the code at hand uses, any of which may be an attribute of it."""
    yield type(value).__name__
    if isinstance(value, ModuleType | FunctionType | type):
        key = value if isinstance(value, FunctionType) else (value, names)
        if key in seen:
            yield str(seen[key])
            return
        seen[key] = len(seen)
    if isinstance(value, FunctionType):
        yield from _function_parts(value, seen)
    elif isinstance(value, ModuleType):
        yield value.__name__
        if value.__name__.partition(".")[0] not in _VERSIONED:
            yield from _parts([vars(value).get(name) for name in names], names, seen)
    elif numba.extending.is_jitted(value):
        yield from _parts((value.py_func, sorted(value.targetoptions.items())), names, seen)
    elif definition := internals.intrinsic_definition(value):
        yield from _parts(definition, names, seen)
    elif isinstance(value, CodeType):
        yield value.co_code
        yield from _parts((value.co_names, value.co_consts), names, seen)
    elif isinstance(value, np.ndarray):
        yield from (f"{value.dtype} {value.shape}", value.tobytes())
    elif isinstance(value, tuple | list):
        yield f"{len(value)} {getattr(value, '_fields', '')}"
        for item in value:
            yield from _parts(item, names, seen)
    elif isinstance(value, frozenset):
        yield from sorted(map(repr, value))
    elif isinstance(value, enum.EnumMeta):
        yield repr(value.__members__)
    elif isinstance(value, type):
        yield f"{value!r} {getattr(value, '_fields', '')} {getattr(value, '_field_defaults', '')}"
        if str(value.__module__).partition(".")[0] not in _VERSIONED:
            yield from _parts([getattr(value, name, None) for name in names], names, seen)
    elif hasattr(value, "cache_info"):  # From functools.cache.
        yield from _parts(value.__wrapped__, names, seen)
    elif isinstance(value, numba.types.BaseTuple):
        yield from _parts((getattr(value, "fields", ()), value.types), names, seen)
    else:
        yield repr(value).partition(" at 0x")[0]


def _function_parts(function: FunctionType, seen: dict[object, int]) -> Iterator[str | bytes]:
    yield f"{function.__module__}.{function.__qualname__}"
    if str(function.__module__).partition(".")[0] in _VERSIONED:
        return
    names = tuple(_names(function.__code__))
    used = [function.__code__, function.__defaults__, *map(function.__globals__.get, names)]
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # A cell is empty until its name is assigned.
            used.append(cell.cell_contents)
    yield from _parts(used, names, seen)
    # The whole file counts too: it may hold a `numba.extending.overload` of the function.
    yield _file_digest(function.__code__.co_filename)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


@functools.cache
def _file_digest(path: str) -> bytes:
    try:
        return hashlib.sha256(Path(path).read_bytes()).digest()
    except OSError:
        return b""
