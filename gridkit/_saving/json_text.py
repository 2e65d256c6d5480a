"""Reading a JSON object from a file that anything may have happened to."""

import json
import math
import os
from pathlib import Path
from typing import Any

from gridkit._values.errors import FormatError, quote

MAX_BYTES = 32 * 1024 * 1024
MAX_DEPTH = 32


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """The file, or enough of it to show that it is too large."""
    with Path(path).open("rb") as file:
        return file.read(MAX_BYTES + 1)


def check_size(data: str | bytes, what: str) -> None:
    if len(data) > MAX_BYTES:
        raise FormatError(f"{what} is larger than the limit of {MAX_BYTES >> 20} MB")


def decoded(data: str | bytes, what: str) -> str:
    """Text, or bytes in UTF-8, UTF-16 or UTF-32, as text with no byte-order mark."""
    if not isinstance(data, str | bytes | bytearray):
        raise FormatError(f"{what} must be text or bytes, not {quote(data)}")
    check_size(data, what)
    try:
        raw = data.encode(errors="surrogatepass") if isinstance(data, str) else data
        return raw.decode(json.detect_encoding(raw), "surrogatepass")
    except UnicodeError as error:
        raise FormatError(f"{what} is damaged: it is not valid JSON or text: {error}") from None


def parse_object(data: str | bytes, what: str) -> dict[str, Any]:
    text = decoded(data, what)
    try:
        value = json.loads(
            text,
            object_pairs_hook=_without_repeats,
            parse_float=_finite,
            parse_constant=_finite,
        )
    except RecursionError:
        raise FormatError(f"{what} is nested deeper than the limit of {MAX_DEPTH}") from None
    except ValueError as error:
        raise FormatError(f"{what} is damaged: it is not valid JSON: {error}") from None
    if not isinstance(value, dict):
        raise FormatError(f"{what} is damaged: it is not a JSON object")
    check_depth(value, what)
    return value


def check_depth(value: Any, what: str) -> None:
    level = [value]
    for _ in range(MAX_DEPTH):
        inner = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for items in inner for item in items if isinstance(item, dict | list)]
    if level:
        raise FormatError(f"{what} is nested deeper than the limit of {MAX_DEPTH}")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {quote(key)} comes twice")
        found[key] = value
    return found


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text[:30]} is not a finite number")
    return number
