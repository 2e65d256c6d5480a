"""The one place that sets Numba up. `_backend.loader` imports it before any kernel."""

import contextlib
from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeVar, cast

import numba.extending
from numba.core import event

from gridkit._jit import numba_internals as internals
from gridkit._jit.cache import DiskCache
from gridkit._jit.fingerprint import fingerprint

F = TypeVar("F", bound=Callable[..., Any])

intrinsic: Callable[[Any], Callable[..., Any]] = numba.extending.intrinsic
COMPILER_LOCK = internals.COMPILER_LOCK


def watching_passes(callback: Callable[[], None]) -> contextlib.AbstractContextManager[object]:
    """Call a function before each pass of the compiler, in whichever thread is compiling."""

    class Watcher(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            callback()

        def on_end(self, _: object) -> None:
            pass

    watching: contextlib.AbstractContextManager[object]
    watching = event.install_listener("numba:run_pass", Watcher())
    return watching


def jit(function: F, *, cache: bool = True, key: str = "", **options: Any) -> F:
    """`numba.njit` with gridkit's cache and defaults. `options` are Numba's.

    It compiles at the first call, or at `.compile(signature)`. A function is cached once for each
    `key`, and a closure once for each set of values that it holds.
    """
    options = {"nogil": True, "error_model": "numpy", **options}
    dispatcher = numba.njit(**options)(_named_apart(cast(FunctionType, function), key))
    if cache and numba.extending.is_jitted(dispatcher):
        internals.set_cache(dispatcher, DiskCache(dispatcher))
    return cast(F, dispatcher)


def _named_apart(function: FunctionType, key: str) -> FunctionType:
    """Numba links by name, so two cached forms of one function must not share theirs."""
    if not (function.__closure__ or key):
        return function
    twin = FunctionType(
        function.__code__,
        function.__globals__,
        function.__name__,
        function.__defaults__,
        function.__closure__,
    )
    twin.__qualname__ = f"{function.__qualname__}_{fingerprint(function, key)[:24]}"
    return twin


def kernel(function: F) -> F:
    """Compile a function with Numba at its first call. It runs without the GIL.

    The machine code is cached on disk until the function, or any function or constant that it
    uses, changes. If the cache cannot be used, there is one warning and the function still runs.

    Indexes and division by zero are not checked, and signed overflow is undefined: do arithmetic
    that wraps in `numpy.uint64`. Ctrl-C takes effect when a kernel returns, so keep calls short.
    """
    return jit(function)


def inline(function: F) -> F:
    """Compile a small function into each kernel that calls it."""
    return jit(function, cache=False, forceinline=True)


@intrinsic
def _population(_: Any, value: Any) -> Any:
    return numba.int64(numba.int64), lambda _, builder, __, args: builder.ctpop(args[0])


@inline
def bit_count(value: int) -> int:
    """The number of bits set in a 64-bit integer, in one instruction."""
    count: int = _population(value)
    return count
