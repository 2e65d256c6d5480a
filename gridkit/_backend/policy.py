"""The one policy that decides whether a job runs as Python or on compiled kernels.

The job's own `backend=` decides first, and if that is "auto", the choice of `set_backend`. If both
are "auto", a job uses kernels that are loaded already, and loads them only if it is large enough.
"""

import contextlib
import time
import warnings
from collections.abc import Callable, Hashable, Iterator
from typing import Any, Generic, Literal, TypeVar

from gridkit._backend import loader
from gridkit._values.errors import OptionsError, PluginError, missing_extra, quote

T = TypeVar("T")

Backend = Literal["auto", "python", "compiled"]
"""Pure Python, Numba kernels (the `fast` extra), or whichever suits the size of the job."""

SECONDS_TO_COMPILE = 30
"""A job with less time than this starts no first compilation, which can take half as long."""

chosen: Backend = "auto"
declared: "list[Kernels[Any]]" = []
"""Every `Kernels` whose function is at the top level of a module, for `warm_up`."""
loaded: "set[Kernels[Any]]" = set()
_warned: set[Hashable] = set()


class UncompilableError(PluginError):
    """A game's rules cannot be compiled. The message names the line."""


def set_backend(backend: Backend) -> contextlib.AbstractContextManager[None]:
    """Choose the back end for moves, and for each job whose own `backend` is `"auto"`.

    With `"auto"`, a move uses compiled rules only if they are loaded already, and only a large job
    loads them. `"python"` never loads Numba. `"compiled"` loads it at once, and compiles a game's
    rules at its first move. The games are the same either way. The choice holds for the whole
    process from now on; as a `with` statement, until the end of the block.

    Raises:
        ImportError: The back end is `"compiled"`, and Numba is missing or does not work.
    """
    global chosen
    use_compiled(backend, worthwhile=False)
    previous, chosen = chosen, backend
    return _restoring(previous)


@contextlib.contextmanager
def _restoring(previous: Backend) -> Iterator[None]:
    global chosen
    try:
        yield
    finally:
        chosen = previous


def use_compiled(backend: Backend, *, worthwhile: bool) -> bool:
    """Whether to run a job on compiled kernels. Numba is loaded only if the job is to use it.

    `"auto"` follows `set_backend`. By default it says yes if Numba works and the job is
    `worthwhile`: large enough to repay the loading. If Numba is installed but does not work,
    `"auto"` says no, with one warning for the process. `Kernels` also guards the compilation.

    Raises:
        ImportError: The back end is `"compiled"`, and Numba is missing or does not work.
    """
    wanted = _resolved(backend)
    if wanted == "python" or (wanted == "auto" and not worthwhile):
        return False
    if not loader.is_installed():
        if backend == "compiled":
            raise missing_extra('backend="compiled"', "fast")
        return False
    if fault := loader.numba_fault():
        _refuse_or_warn(backend, fault)
    return not fault


def may_be_compiled(backend: Backend, *, worthwhile: bool) -> bool:
    """A quick test, for a job that must do some work to find its `Kernels`. It loads nothing."""
    wanted = _resolved(backend)
    is_asked = wanted == "compiled" or (wanted == "auto" and (worthwhile or bool(loaded)))
    return is_asked and (backend == "compiled" or loader.is_installed())


def _resolved(backend: Backend) -> Backend:
    """A job's back end, after the choice of `set_backend`."""
    if backend not in ("auto", "python", "compiled"):
        raise OptionsError(f'backend must be "auto", "python" or "compiled", not {quote(backend)}')
    return chosen if backend == "auto" else backend


class Kernels(Generic[T]):
    """Compiled code that is loaded when a job calls for it, once a process, and never fatally.

    Use it to decorate a function that imports a module of kernels, calls each once so that it is
    compiled, and returns what jobs need, such as the module. `gridkit.compiled.warm_up` loads those
    of a game's package.
    """

    def __init__(self, load: Callable[[], T]) -> None:
        self._load = load
        self._loaded: T | None = None
        self._error: Exception | None = None
        if getattr(load, "__qualname__", "").isidentifier():
            declared.append(self)

    def get(
        self,
        backend: Backend = "auto",
        *,
        worthwhile: bool,
        seconds: float | None = None,
        repeatable: bool = False,
    ) -> T | None:
        """What the function returned, or `None` if the job is to run as Python.

        Unless `backend` is `"compiled"`, a failure means `None` and one warning.

        Args:
            backend: The job's own choice. `"auto"` follows `set_backend`.
            worthwhile: Whether the job is large enough to repay loading the kernels. Under
                `"auto"`, a smaller one uses them only if they are loaded already.
            seconds: The job's time limit. Under `"auto"`, a job with less than 30 seconds may load
                kernels from the cache, but neither compiles them nor waits for a thread that does.
            repeatable: The job's result differs between back ends and must follow from its seed,
                so what happens to be loaded is not to decide.

        Raises:
            ImportError: The back end is `"compiled"`, and Numba is missing or does not work.
        """
        wanted = _resolved(backend)
        is_asked = wanted == "compiled" or (wanted == "auto" and worthwhile)
        if self._loaded is not None:
            return self._loaded if is_asked or (wanted == "auto" and not repeatable) else None
        if not is_asked:
            return None
        has_time = wanted == "compiled" or seconds is None or seconds >= SECONDS_TO_COMPILE
        with loader.turn_to_load(wait=has_time) as has_turn:
            if not has_turn or not use_compiled(backend, worthwhile=True):
                return None
            may_retry = has_time and isinstance(self._error, loader.NotCachedError)
            if self._loaded is None and (self._error is None or may_retry):
                found = loader.run(self._load, may_compile=has_time)
                if isinstance(found, Exception):
                    self._error = found
                else:
                    self._loaded, self._error = found, None
                    loaded.add(self)
        if self._error is not None:
            self._report(self._error, backend)
        return self._loaded

    def _report(self, error: Exception, backend: Backend) -> None:
        if isinstance(error, UncompilableError):
            if backend == "compiled":
                raise error.with_traceback(None)
            warn_once(self, f"{error}\nThey run as Python instead.")
        elif not isinstance(error, loader.NotCachedError):
            cause = f"{type(error).__name__}: {str(error).strip()[:300]}"
            _refuse_or_warn(backend, f"compiling a kernel failed ({cause})", error)


def package_of(kernels: Kernels[Any]) -> str:
    return kernels._load.__module__.partition(".")[0]


def seconds_left(seconds: float, loading_began: float) -> float:
    """What remains of a job's time after loading, which takes up no more than half of it.

    `loading_began` is by `time.monotonic`.
    """
    spent = time.monotonic() - loading_began
    return max(seconds - spent, seconds / 2)


def _refuse_or_warn(backend: Backend, fault: str, cause: Exception | None = None) -> None:
    if backend == "compiled":
        raise ImportError(f'backend="compiled" needs Numba, but {fault}') from cause
    warn_once("numba", f"gridkit is using pure Python in place of Numba, because {fault}")


def warn_once(subject: Hashable, message: str) -> None:
    if subject not in _warned:
        _warned.add(subject)
        warnings.warn(message, RuntimeWarning, stacklevel=2)
