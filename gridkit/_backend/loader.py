"""The one guarded way to import Numba, and to compile kernels or load them from the cache.

One thread loads at a time. A fork waits for it, as the child would inherit locks that no thread of
its own could release. Signals wait too, because an exception in the middle of one of Numba's
imports leaves it broken for the rest of the process. They are handled between compiler passes.
"""

import contextlib
import contextvars
import functools
import importlib
import importlib.util
import os
import threading
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

T = TypeVar("T")

_lock = threading.RLock()
_locks_for_fork: list[Any] = [_lock]
_set_up: Any = None  # The module that sets Numba up, once it has been imported.
_fault: str | None = None
_job: contextvars.ContextVar[Any] = contextvars.ContextVar("job", default=None)


class NotCachedError(Exception):
    """The kernels are not in the cache, and there is no time to compile them."""


class _Abandoned(BaseException):
    """Ends a compilation. Numba would take an `Exception` for a typing error, and carry on."""


def is_installed() -> bool:
    return importlib.util.find_spec("numba") is not None


def numba_fault() -> str | None:
    """Why the installed Numba does not work; `None` if it does. The first call imports it."""
    if _set_up is None and _fault is None:
        with turn_to_load(wait=True), _signals_held():
            if _set_up is None and _fault is None:
                _import_numba()
    return _fault


def _import_numba() -> None:
    global _set_up, _fault
    try:
        if importlib.import_module("numba").config.DISABLE_JIT:
            _fault = "NUMBA_DISABLE_JIT is set"
            return
        _set_up = module("decorators")
    except Exception as error:  # A mismatched NumPy, LLVM or Numba fails in many ways.
        _fault = f"importing it failed ({type(error).__name__}: {error})"
    else:
        _locks_for_fork.append(_set_up.COMPILER_LOCK)


def module(name: str) -> Any:
    """A module of `gridkit._jit`. Layers below that package reach it only through this."""
    return importlib.import_module(f"gridkit._jit.{name}")


def run(load: Callable[[], T], *, may_compile: bool) -> T | Exception:
    """Call a function that imports kernels and runs them once. Numba must have no fault.

    An error of the function's is returned. Only what a signal's handler raises is raised.
    """
    with turn_to_load(wait=True), _signals_held() as handle_signals:
        token = _job.set((may_compile, handle_signals))
        try:
            with _set_up.watching_passes(checkpoint):
                return load()
        except Exception as error:
            return error
        except _Abandoned as abandoned:
            if abandoned.args:
                raise abandoned.args[0] from None
            return NotCachedError()
        finally:
            _job.reset(token)


def checkpoint() -> None:
    """Call it before each stage of a compilation. It raises if `run` is to abandon that."""
    if (job := _job.get()) is None:
        return
    may_compile, handle_signals = job
    if not may_compile:
        raise _Abandoned
    try:
        handle_signals()
    except BaseException as error:
        raise _Abandoned(error) from None


@contextlib.contextmanager
def turn_to_load(*, wait: bool) -> Iterator[bool]:
    """Keep other threads from loading. Unless it is to `wait`, it gives `False` if one is."""
    _guard_forks()
    with contextlib.ExitStack() as stack:
        if has_turn := _lock.acquire(blocking=wait):
            stack.callback(_lock.release)
        yield has_turn


@contextlib.contextmanager
def _signals_held() -> Iterator[Callable[[], None]]:
    """Put off Python's signal handlers until the end, or until the given function is called."""
    import signal  # Here, to keep it out of start-up.

    handlers: dict[int, Any] = {}
    pending: list[tuple[int, Any]] = []

    def handle_pending() -> None:
        while pending:
            number, frame = pending.pop(0)
            handlers[number](number, frame)

    try:
        for number in map(int, signal.valid_signals()):
            if callable(handler := signal.getsignal(number)):
                signal.signal(number, lambda *arguments: pending.append(arguments))
                handlers[number] = handler
    except ValueError:  # Only the main thread may set handlers, and only it runs them.
        pass
    try:
        yield handle_pending
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        handle_pending()


@functools.cache
def _guard_forks() -> None:
    if not hasattr(os, "register_at_fork"):
        return
    # Hooks run last first. Numba logs as it compiles, so `logging` must take its lock after ours.
    importlib.import_module("logging")
    held: list[Any] = []

    def acquire() -> None:
        for lock in _locks_for_fork:
            lock.acquire()
            held.append(lock)

    def release() -> None:
        locks, held[:] = held[::-1], []
        for lock in locks:
            lock.release()

    os.register_at_fork(before=acquire, after_in_parent=release, after_in_child=release)
