"""Every name of Numba's that its manual does not promise. Check these before raising its bound."""

from pathlib import Path
from typing import Any

import numba
from numba.core import caching, compiler_lock, extending, serialize, sigutils

COMPILER_LOCK: Any = compiler_lock.global_compiler_lock
"""A reentrant lock, held by the thread that is compiling or loading a function."""
NullCache: Any = caching.NullCache
"""The base of what a dispatcher asks before it compiles, and tells afterwards."""


def set_cache(dispatcher: Any, cache: Any) -> None:
    """Give a dispatcher a `NullCache` of our own."""
    dispatcher._cache = cache


def cache_folder(function: Any) -> Path:
    """The writable folder in which Numba would cache a function. It raises if there is none."""
    return Path(caching.CompileResultCacheImpl(function).locator.get_cache_path())


def can_be_cached(result: Any) -> bool:
    """Whether a compiled function holds no address that belongs to this process."""
    return not result.library.has_dynamic_globals


def dump_compiled(function: Any, result: Any) -> bytes:
    """A compiled function as a pickle."""
    data: bytes = serialize.dumps(caching.CompileResultCacheImpl(function).reduce(result))
    return data


def load_compiled(function: Any, context: Any, unpickled: Any) -> Any:
    """The compiled function again, from what `dump_compiled` pickled."""
    context.refresh()
    return caching.CompileResultCacheImpl(function).rebuild(context, unpickled)


def target_of(dispatcher: Any, signature: Any) -> tuple[Any, ...]:
    """All that shapes a function's machine code but its source: types, processor and settings."""
    arguments, returned = sigutils.normalize_signature(signature)
    machine = dispatcher.targetctx.codegen().magic_tuple()
    return tuple(arguments), returned, machine, (numba.config.BOUNDSCHECK, int(numba.config.OPT))


def intrinsic_definition(value: object) -> Any:
    """The function that an `intrinsic` was made from; `None` for any other value."""
    return value._defn if isinstance(value, extending._Intrinsic) else None


def array_address(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    """In an intrinsic, the pointer to an array's items."""
    return context.make_array(kind)(context, builder, array).data


def return_raised(context: Any, builder: Any) -> None:
    """In an intrinsic, leave the kernel with the Python exception that is already set."""
    context.call_conv.return_exc(builder)
