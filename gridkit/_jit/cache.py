"""A disk cache of machine code that is never stale and never fatal.

Each compiled function is one file, named for its fingerprint, in the folder that Numba would use.
There is no index for processes to race over. A file starts with a checksum of the rest.
"""

import contextlib
import hashlib
import pickle
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from gridkit._backend.loader import checkpoint
from gridkit._backend.policy import warn_once
from gridkit._jit import numba_internals as internals
from gridkit._jit.fingerprint import fingerprint

_KEPT = 64  # Files for one function: each edit, and each set of a closure's values, makes another.
_CHECKSUM = hashlib.sha256().digest_size


class DiskCache(internals.NullCache):  # type: ignore[misc]
    """What a Numba dispatcher asks before it compiles, and tells afterwards."""

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher
        self._function = dispatcher.py_func

    def load_overload(self, signature: Any, context: Any) -> Any:
        with _never_fatal():
            if data := _read(self._function, self._key(signature)):
                return internals.load_compiled(self._function, context, pickle.loads(data))
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with _never_fatal():
            if _has_source(self._function) and internals.can_be_cached(result):
                data = internals.dump_compiled(self._function, result)
                _write(self._function, self._key(signature), data)

    def _key(self, signature: Any) -> str:
        return fingerprint(self._dispatcher, *internals.target_of(self._dispatcher, signature))[:32]


def remembered(function: Any, key: str, make: Callable[[], bytes]) -> bytes:
    """The bytes cached for `function` under `key`, or else what `make` gives, which is stored."""
    with _never_fatal():
        if data := _read(function, key):
            return data
    checkpoint()
    data = make()
    with _never_fatal():
        if _has_source(function):
            _write(function, key, data)
    return data


@contextlib.contextmanager
def _never_fatal() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        warn_once(
            "cache",
            f"gridkit cannot use its cache of compiled code ({error}), so it compiles afresh."
            " If this repeats, set NUMBA_CACHE_DIR to a writable folder with free space.",
        )


def _has_source(function: Any) -> bool:
    """A function typed at a prompt has no folder, and that is no fault."""
    return not function.__code__.co_filename.startswith("<")


def _path(function: Any, key: str) -> Path:
    code = function.__code__
    name = f"{Path(code.co_filename).stem}.{code.co_name.strip('<>')}.{key}.nbk"
    return internals.cache_folder(function) / name


def _read(function: Any, key: str) -> bytes | None:
    if not _has_source(function):
        return None
    try:
        data = _path(function, key).read_bytes()
    except FileNotFoundError:
        return None
    if hashlib.sha256(data[_CHECKSUM:]).digest() != data[:_CHECKSUM]:
        raise ValueError("a cache file is damaged, and will be replaced")
    return data[_CHECKSUM:]


def _write(function: Any, key: str, data: bytes) -> None:
    path = _path(function, key)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{uuid.uuid4().hex[:12]}.tmp")
    try:
        draft.write_bytes(hashlib.sha256(data).digest() + data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    with contextlib.suppress(OSError):  # Another process may be clearing out too.
        files = path.parent.glob(_path(function, "*").name)
        for old in sorted(files, key=lambda file: file.stat().st_mtime)[:-_KEPT]:
            old.unlink()
