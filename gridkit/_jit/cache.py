"""A disk cache for Numba that is never stale and never fatal.

Each compiled function is one file, named for its fingerprint, in the folder that Numba would use.
There is no index for processes to race over. A file starts with a checksum of the rest.
"""

import contextlib
import functools
import hashlib
import pickle
import uuid
import warnings
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, serialize

from gridkit._jit.fingerprint import fingerprint

_KEPT = 64  # Files for one function: a general kernel has one for each game.
_CHECKSUM = hashlib.sha256().digest_size
_has_warned = False


class DiskCache(caching.NullCache):  # type: ignore[misc]
    """What a Numba dispatcher asks before it compiles, and tells afterwards."""

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher
        self._function = dispatcher.py_func
        # A function typed at a prompt has no folder, and that is no fault.
        self._has_source = not self._function.__code__.co_filename.startswith("<")

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        try:
            if self._has_source:
                data = self._path(signature).read_bytes()
                if hashlib.sha256(data[_CHECKSUM:]).digest() != data[:_CHECKSUM]:
                    raise ValueError("a cache file is damaged, and will be replaced")
                return self._format.rebuild(context, pickle.loads(data[_CHECKSUM:]))
        except FileNotFoundError:
            pass
        except Exception as error:
            _warn_once(error)
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        try:
            if self._has_source and not result.library.has_dynamic_globals:
                self._write(self._path(signature), serialize.dumps(self._format.reduce(result)))
        except Exception as error:
            _warn_once(error)

    @functools.cached_property
    def _format(self) -> Any:
        """Numba's way to find a writable folder, and to turn machine code into bytes and back."""
        return caching.CompileResultCacheImpl(self._function)

    @property
    def _stem(self) -> str:
        code = self._function.__code__
        return f"{Path(code.co_filename).stem}.{code.co_name.strip('<>')}"

    def _path(self, signature: Any) -> Path:
        arguments, returned = numba.core.sigutils.normalize_signature(signature)
        machine = self._dispatcher.targetctx.codegen().magic_tuple()
        settings = numba.config.BOUNDSCHECK, int(numba.config.OPT)
        digest = fingerprint(self._dispatcher, tuple(arguments), returned, machine, settings)
        return Path(self._format.locator.get_cache_path(), f"{self._stem}.{digest[:32]}.nbk")

    def _write(self, path: Path, data: bytes) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{uuid.uuid4().hex[:12]}.tmp")
        try:
            draft.write_bytes(hashlib.sha256(data).digest() + data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        with contextlib.suppress(OSError):  # Another process may be clearing out too.
            files = path.parent.glob(f"{self._stem}.*.nbk")
            for old in sorted(files, key=lambda file: file.stat().st_mtime)[:-_KEPT]:
                old.unlink()


def _warn_once(error: Exception) -> None:
    global _has_warned
    if not _has_warned:
        _has_warned = True
        warnings.warn(
            f"gridkit cannot use its cache of compiled code ({error}), so it compiles afresh."
            " If this repeats, set NUMBA_CACHE_DIR to a writable folder with free space.",
            RuntimeWarning,
            stacklevel=1,
        )
