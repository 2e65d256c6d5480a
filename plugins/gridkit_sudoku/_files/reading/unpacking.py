"""From a file's bytes to text, through compression and archives."""

import contextlib
import errno
import importlib
import io
import itertools
import json
import os
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import IO, Any

from gridkit import FormatError

# A file may expand to `_MOST_EXPANSION` times its size, and `_SLACK` more. One that
# repeats its puzzles may go further by `_RESERVE`, which is released as the puzzles come.
_MOST_EXPANSION = 200
_SLACK = 1 << 18
_RESERVE = 64 << 20

MAX_LINE = 100_000

_CHUNK, _HEAD = 1 << 15, 4096
_MAX_DEPTH = 3
_AS_CSV, _AS_TEXT = "save it as CSV", "copy the puzzle into a text file"
_COMPRESSORS = {rb"\x1f\x8b": "gzip", rb"BZh\d(1AY|\x17rE)": "bz2", rb"\xfd7zXZ": "lzma"}
"""The module for each signature. A Python may be built without one, so it is imported late."""
_FOREIGN = {
    rb"\x89PNG": f"a PNG image; {_AS_TEXT}",
    rb"\xff\xd8\xff": f"a JPEG image; {_AS_TEXT}",
    rb"GIF8[79]a|BM....\0\0\0\0|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(hei|avi|mif)": (
        f"an image; {_AS_TEXT}"
    ),
    rb"%PDF-": f"a PDF document; {_AS_TEXT}",
    rb"\xd0\xcf\x11\xe0": f"an Excel workbook or a Word document; {_AS_CSV} or as text",
    rb"PAR1|ARROW1": f"a Parquet or Arrow table; {_AS_CSV}",
    rb"\x89HDF|MATLAB \d": f"an HDF5 or MATLAB file; {_AS_CSV}",
    rb"SQLite format 3": "an SQLite database; export the table as CSV",
    rb"\x80[\2-\5]": f"a Python pickle, which is not safe to load; {_AS_CSV} or JSON",
    rb"\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a": "a Zstandard, 7z or RAR archive; unpack it first",
}
_FOREIGN_ZIPS = {
    "xl/workbook": f"an Excel workbook; {_AS_CSV}",
    "word/document": f"a Word document; {_AS_TEXT}",
    "content.xml": f"an OpenDocument workbook or text; {_AS_CSV} or as text",
    "Index/Document.iwa": f"a Numbers workbook; {_AS_CSV}",
    "SudokuData": "a HoDoKu .hsol file; in HoDoKu, save it as text",
}
_SKIPPED_NAME = re.compile(r"(?i)\.|__MACOSX|readme|licen[cs]e|solution|answer")


class _Counted(io.RawIOBase):
    """A stream that reports how many bytes each read gives."""

    def __init__(self, stream: Any, report: Callable[[int], None]) -> None:
        self._stream, self._report = stream, report

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any, /) -> int:
        with _unpacking():
            count = int(self._stream.readinto(buffer))
        self._report(count)
        return count


@contextlib.contextmanager
def _unpacking() -> Iterator[None]:
    """Turn what the standard library raises on a damaged archive into `FormatError`."""
    try:
        yield
    except FormatError:
        raise
    except Exception as error:  # Each module has errors of its own, and lets others through.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise FormatError(f"the compressed data is damaged or cannot be read: {error}") from None


def as_text(file: "io.BufferedReader[Any]") -> Iterator[str]:
    """The text, in chunks of whole lines. A byte that is no text is refused only in a puzzle."""
    with io.TextIOWrapper(file, json.detect_encoding(file.peek()), errors="replace") as text:
        while chunk := text.read(_CHUNK):
            yield chunk if chunk.endswith("\n") else chunk + text.readline(MAX_LINE + 1)


class Unpacker:
    """Opens one file, and holds all that is packed in it to one limit on expansion."""

    def __init__(self, file: io.FileIO) -> None:
        self.names: list[str] = []  # Of the archives' members that are open, for errors.
        size = os.fstat(file.fileno()).st_size if file.seekable() else 0
        self._allowance, self._reserve = _SLACK + _MOST_EXPANSION * size, _RESERVE
        # A pipe has no size, so it earns its allowance as it is read.
        stream = file if size else _Counted(file, lambda n: self._spend(-_MOST_EXPANSION * n))
        self.parts = self._parts(stream, depth=0)

    def allow_more(self) -> None:
        """Release some of the reserve, as puzzles have come."""
        released = min(self._reserve, _SLACK)
        self._allowance, self._reserve = self._allowance + released, self._reserve - released

    def _spend(self, count: int) -> None:
        self._allowance -= count
        if self._allowance < 0:
            raise FormatError(
                f"it expands to more than {_MOST_EXPANSION} times its size; if that is meant,"
                " unpack it first"
            )

    def _parts(self, stream: Any, depth: int) -> Iterator[Iterator[str] | io.BufferedReader]:
        """The text of a file, or of each that is packed in it. A NumPy array stays as bytes."""
        file: io.BufferedReader = io.BufferedReader(stream, 2 * _HEAD)
        head = file.peek(_HEAD)[:_HEAD]
        if depth > _MAX_DEPTH:
            raise FormatError(f"archives nested more than {_MAX_DEPTH} deep")
        for signature, what in _FOREIGN.items():
            if re.match(signature, head, re.DOTALL):
                raise FormatError(f"this is {what}")
        for signature, module in _COMPRESSORS.items():
            if re.match(signature, head):
                with importlib.import_module(module).open(file) as unpacked:
                    yield from self._parts(_Counted(unpacked, self._spend), depth + 1)
                return
        is_zip = head.startswith((b"PK\3\4", b"PK\5\6"))
        if not is_zip and head[257:262] != b"ustar":
            yield file if head.startswith(b"\x93NUMPY") else as_text(file)
            return
        for name, member in _zipped(file) if is_zip else _tarred(file):
            if not any(map(_SKIPPED_NAME.match, PurePosixPath(name).parts)):
                self.names.append(name[-80:])
                yield from self._parts(_Counted(member, self._spend), depth + 1)
                self.names.pop()


def _zipped(file: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    if not file.seekable():
        raise FormatError("a zip archive inside another, or in a pipe; unpack it first")
    with _unpacking(), zipfile.ZipFile(file) as archive:
        for name, (part, what) in itertools.product(archive.namelist(), _FOREIGN_ZIPS.items()):
            if name.startswith(part):
                raise FormatError(f"this is {what}")
        for entry in archive.infolist():
            with archive.open(entry) as member:
                yield entry.filename, member


def _tarred(file: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with _unpacking(), tarfile.open(fileobj=file, mode="r|") as archive:
        for entry in archive:
            if entry.isfile() and (member := archive.extractfile(entry)):
                yield entry.name, member
