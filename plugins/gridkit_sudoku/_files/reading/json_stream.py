"""JSON and JSON Lines, handed to the standard parser one value at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from gridkit import FormatError
from gridkit_sudoku._files.reading.fields import shortened

_PARSER = json.JSONDecoder(object_pairs_hook=shortened)
_MOST = 1 << 24  # Characters in one value, or in one item of a list at the top.
_SPACE = re.compile(r"\s*")


class Stream:
    """The values of a file with their lines. A list at the top gives its items, and then `{}`."""

    def __init__(self, chunks: Iterable[str], line: int) -> None:
        self._chunks, self._text, self._at, self._line = iter(chunks), "", 0, line

    def __iter__(self) -> Iterator[tuple[int, Any]]:
        while self._take(""):
            if not self._take("["):
                yield self._line, self._value()
                continue
            while not self._take("]"):
                yield self._line, self._value()
                if not self._take(",") and not self._text.startswith("]", self._at):
                    raise FormatError(f"line {self._line}: bad JSON: expected , or ]")
            yield self._line, {}

    def _read_more(self) -> bool:
        rest = self._text[self._at :]
        if len(rest) > _MOST:
            raise FormatError(f"line {self._line}: bad JSON, or one value of more than 16 MB")
        self._text, self._at = rest, 0
        while len(self._text) <= 2 * len(rest) and (chunk := next(self._chunks, "")):
            self._text += chunk
        return len(self._text) > len(rest)

    def _advance(self, length: int) -> None:
        self._line += self._text.count("\n", self._at, self._at + length)
        self._at += length

    def _take(self, mark: str) -> bool:
        """Move past white space, and past `mark` if that follows. False at the end of the file."""
        while self._at < len(self._text) or self._read_more():
            self._advance(len(_SPACE.match(self._text, self._at)[0]))  # type: ignore[index]
            if self._at < len(self._text):
                is_there = self._text.startswith(mark, self._at)
                self._at += len(mark) * is_there
                return is_there
        return False

    def _value(self) -> Any:
        while True:
            try:
                value, end = _PARSER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                line = self._line + self._text.count("\n", self._at, error.pos)
                if self._read_more():
                    continue
                raise FormatError(f"line {line}: bad JSON: {error.msg}") from None
            except (RecursionError, ValueError) as error:
                raise FormatError(f"line {self._line}: bad JSON: {error}") from None
            length = end - self._at
            if len(self._text) - end > 2 or not self._read_more():  # A number may go on.
                self._advance(length)
                return value
