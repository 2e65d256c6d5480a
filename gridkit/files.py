"""Writing a file so that an error, a crash or a full disk leaves the previous one whole."""

import contextlib
import errno
import os
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, TextIO, TypeVar, cast

__all__ = ["replacing"]

_T = TypeVar("_T")
_PATIENCE = 2.0  # Seconds to wait for a reader to open a pipe, or on Windows to close a file.


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[TextIO]:
    """Open a UTF-8 text file that replaces `path` if the block ends without an error.

    The text reaches the disk before the old file is replaced. A link is followed, and the file
    keeps its owner and permissions. Only a killed process leaves a temporary file behind, named
    `.<name>.<random>.tmp`.

    A pipe or a device is written to, not replaced. So is a file that may be written but not
    replaced: another user's, a mount point, or on Windows one that a reader holds for over 2
    seconds. It is restored if that fails; if the process is killed meanwhile, the temporary file
    has the whole text.

    Raises:
        PermissionError: The file is read-only.
        OSError: A pipe has no reader after 2 seconds.
    """
    with contextlib.ExitStack() as stack:
        with _named(path):
            old = _writable(path)
            is_stream = old is not None and not stat.S_ISREG(old.st_mode)
            target = Path(path if is_stream else os.path.realpath(path))
            # The draft has no name, so nothing is left of it however the block is interrupted.
            draft = stack.enter_context(
                tempfile.TemporaryFile(
                    "w+", encoding="utf-8", newline="\n", dir=None if is_stream else target.parent
                )
            )
        yield draft
        draft.flush()
        with _named(path):
            (_send if is_stream else _replace)(cast("IO[bytes]", draft.buffer), target)


@contextlib.contextmanager
def _named(path: str | os.PathLike[str]) -> Iterator[None]:
    """Make errors name the caller's path rather than a temporary file."""
    try:
        yield
    except OSError as error:
        if error.errno is None:
            raise
        raise type(error)(error.errno, error.strerror, os.fspath(path)) from None


def _writable(path: str | os.PathLike[str]) -> os.stat_result | None:
    """The status of the file, or `None` if there is none. Raises if it must not be written."""
    try:
        old = Path(path).stat()
    except FileNotFoundError:
        return None
    if stat.S_ISDIR(old.st_mode):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
    # A rename needs no permission on the file itself, and `access` lets the superuser write any.
    effective = os.access in os.supports_effective_ids
    if not (old.st_mode & 0o222 and os.access(path, os.W_OK, effective_ids=effective)):
        raise PermissionError(errno.EACCES, "The file is read-only")
    return old


def _replace(draft: IO[bytes], target: Path) -> None:
    old = _writable(target)
    temporary = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.tmp")
    mode = 0o666 if old is None else 0o600
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            has_owner = old is None or _take_owner(file.fileno(), old)
            if old is not None and has_owner:
                with contextlib.suppress(OSError):  # A file system without permissions.
                    shutil.copystat(target, temporary)  # Access control lists too.
                    os.utime(temporary)
            _write(draft, file)
        if not (has_owner and _renamed(temporary, target)):
            _overwrite(draft, target)
    finally:
        try:
            temporary.unlink(missing_ok=True)
        except KeyboardInterrupt:
            temporary.unlink(missing_ok=True)
            raise
    # The new name is durable once its folder is. Windows cannot open a folder, and needs no help.
    with contextlib.suppress(OSError):
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            _sync(folder)
        finally:
            os.close(folder)


def _take_owner(descriptor: int, old: os.stat_result) -> bool:
    new = os.fstat(descriptor)
    if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
        try:
            os.fchown(descriptor, old.st_uid, old.st_gid)
        except OSError:
            return False
    return True


def _renamed(temporary: Path, target: Path) -> bool:
    """Rename, unless the target is held: open in a reader on Windows, or a mount point."""
    try:
        _patiently(lambda: temporary.replace(target), errno.EACCES)
    except OSError as error:
        if error.errno in (errno.EACCES, errno.EBUSY) and target.exists():
            return False
        raise
    return True


def _overwrite(draft: IO[bytes], target: Path) -> None:
    """Write in place, and put the old text back if that fails."""
    with tempfile.TemporaryFile(dir=target.parent) as backup:
        with target.open("rb") as file:
            shutil.copyfileobj(file, backup)
        backup.flush()
        try:
            with target.open("r+b") as file:
                _write(draft, file)
        except BaseException:
            with target.open("r+b") as file:
                _write(backup, file)
            raise


def _write(source: IO[bytes], file: IO[bytes]) -> None:
    source.seek(0)
    shutil.copyfileobj(source, file)
    file.truncate()
    file.flush()
    _sync(file.fileno())


def _send(draft: IO[bytes], stream: Path) -> None:
    without_waiting = getattr(os, "O_NONBLOCK", 0)  # Or a pipe with no reader would hang.
    try:
        descriptor = _patiently(lambda: os.open(stream, os.O_WRONLY | without_waiting), errno.ENXIO)
    except OSError as error:
        if error.errno == errno.ENXIO:
            raise OSError(errno.ENXIO, "Not a regular file, and nothing reads from it") from None
        raise
    with os.fdopen(descriptor, "wb") as file:
        if without_waiting:
            os.set_blocking(descriptor, True)
        draft.seek(0)
        shutil.copyfileobj(draft, file)


def _patiently(action: Callable[[], _T], passing: int) -> _T:
    """Try `action` again for a while, as long as it fails with the error number `passing`."""
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            return action()
        except OSError as error:
            if error.errno != passing or time.monotonic() > deadline:
                raise
        time.sleep(0.02)


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # There, fsync stops at the drive's own cache.
        import fcntl

        with contextlib.suppress(OSError):  # Not every file system has it.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
