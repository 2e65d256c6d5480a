"""From the cells as they are written to a puzzle."""

import contextlib
import math
import re
import string
from collections.abc import Sequence
from typing import NamedTuple

from gridkit import FormatError, OptionsError
from gridkit_sudoku._geometry import MAX_SIZE, MIN_SIZE, Box, checked_box, size_of
from gridkit_sudoku._puzzle import SYMBOLS, Puzzle, trusted_puzzle

BLANKS = "._-*+?xX\N{MIDDLE DOT}\N{BULLET}\N{EN DASH}"
"""Besides these, an empty field is a blank, and so is 0 unless it is a digit."""

ODD_BLANKS = frozenset({"-1", "nan", "none", "null", "nil", "na", "n/a", "<na>"})
"""Each of these, in any case, is the blank of a grid that has no other."""

DIGITS = bytes(max(SYMBOLS.find(chr(byte)), 0) for byte in range(256))
"""Translates gridkit's own symbols to their digits, and any other byte to 0."""

_FROM_ONE = SYMBOLS[1:]
_FROM_ZERO = "0" + _FROM_ONE
_LETTERS = string.ascii_uppercase
_ALPHABETS = (_LETTERS, "ABCDEFGHJ", "987654321", "123456789" + _LETTERS, string.digits + _LETTERS)
_NUMBER = re.compile(r"(?:r|c|row|col|column)?[ _]?(\d{1,9})", re.IGNORECASE)
_USUAL_BOXES = {size: checked_box(size) for size in range(MIN_SIZE, MAX_SIZE + 1)}
_ERRORS = (FormatError, OptionsError)
_NOT_DIGITS = {"", "0", *BLANKS}


class AtLine(NamedTuple):
    """A context that turns an error which names no line into a `FormatError` that does."""

    line: int

    def __enter__(self) -> None: ...

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if isinstance(error, _ERRORS) and not str(error).startswith("line "):
            raise FormatError(f"line {self.line}: {error}") from None


class Decoder:
    """What the caller stated about a file, and the alphabet that its last puzzle used."""

    def __init__(self, size: int | None, box: Box | None, symbols: str | None) -> None:
        if symbols is not None:
            if not isinstance(symbols, str) or len(set(symbols.upper())) != len(symbols):
                raise OptionsError(f"symbols must be one character for each digit, not {symbols!r}")
            if size not in (None, len(symbols)):
                raise OptionsError(f"size is {size}, but there are {len(symbols)} symbols")
            size, symbols = len(symbols), symbols.upper()
        if size is not None or box is not None:
            fitting = checked_box(size_of(box) if size is None else size, box)
            size, box = math.prod(fitting), None if box is None else fitting
        self.size, self.box, self.symbols = size, box, symbols
        self._last_alphabet = ""

    def decode(
        self, cells: Sequence[str], box: Box | None = None, lines: Sequence[int] = ()
    ) -> Puzzle:
        """The puzzle. `box` is what the file shows, and `lines` are where its rows stand."""
        size = math.isqrt(len(cells))
        if size * size != len(cells) or not MIN_SIZE <= size <= MAX_SIZE:
            if isinstance(cells, str) and "0" in cells and 0 < cells.count(".") <= 3:
                raise FormatError(
                    "the digits are written with a point, as a number is; write just the cells,"
                    " with 0 or a point for each blank"
                )
            nearest = self.size or min(max(round(len(cells) ** 0.5), MIN_SIZE), MAX_SIZE)
            expected = f"a {nearest}x{nearest} puzzle has {nearest * nearest}"
            if isinstance(cells, str) and cells.isdigit() and cells[0] != "0" and size == 8:
                expected += "; if it was stored as a number, it has lost its leading zeros"
            raise FormatError(f"{len(cells)} cells, but {expected}")
        self.check(size, box)
        box = box or self.box or _USUAL_BOXES[size]
        text = cells if isinstance(cells, str) else "".join([cell or "." for cell in cells])
        if len(text) == len(cells) and self._is_as_written(text, size):
            return trusted_puzzle(tuple(text.encode().translate(DIGITS)), box)
        return trusted_puzzle(self._digits(cells, size, lines), box)

    def trial(self, cells: Sequence[str]) -> Puzzle | None:
        """The puzzle, if the cells make one."""
        with contextlib.suppress(FormatError):
            return self.decode(cells)
        return None

    def check(self, size: int, box: Box | None) -> None:
        """Raise unless a shape that the file shows is sound, and is the one that was asked for."""
        if self.size not in (None, size):
            raise FormatError(f"a puzzle of size {size}, but size {self.size} was asked")
        if box is not None and (box[0] * box[1] != size or self.box not in (None, box)):
            wanted = f"size {size}" if self.box is None else f"box={self.box}"
            raise FormatError(f"boxes of {box[0]}x{box[1]} do not fit {wanted}")

    def _is_as_written(self, cells: str, size: int) -> bool:
        """Whether the cells are plainly in gridkit's own symbols, and need no more thought."""
        own = _FROM_ONE[:size]
        if self.symbols or cells.encode().translate(None, f"{own}.{'0' * (size <= 9)}".encode()):
            return False
        return size <= 9 or self._last_alphabet == own

    def _odd_blank(self, cells: Sequence[str], written: set[str], size: int) -> set[str]:
        """A word such as NaN, or a letter too frequent for a digit, where no usual blank is."""
        if not written.isdisjoint(_NOT_DIGITS):
            return set()
        odd = {cell for cell in written if cell.lower() in ODD_BLANKS}
        if not odd and size <= 9 and self.symbols is None:
            odd = {cell for cell in written if may_be_blank(cell) and cells.count(cell) > size}
        return odd if len(odd) == 1 else set()

    def _digits(self, cells: Sequence[str], size: int, lines: Sequence[int]) -> tuple[int, ...]:
        if {"+", "-"} <= (written := set(cells)):
            raise FormatError("a border with digits in it, or two kinds of blank")
        blank = self._odd_blank(cells, written, size)
        used = {cell.upper() for cell in written - blank}
        alphabet: Sequence[str]
        if self.symbols is not None:
            alphabet = self.symbols
        elif any(len(cell) > 1 for cell in used):
            alphabet = [str(number) for number in range(1, size + 1)]
        else:
            alphabet = self._last_alphabet = self._alphabet(cells, used, size)
        digit_of = dict.fromkeys(_NOT_DIGITS, 0) | {s: n for n, s in enumerate(alphabet, 1)}
        symbols = {c: "" if c in blank else c.upper().removeprefix("0") or c for c in written}
        values = {cell: digit_of[symbol] for cell, symbol in symbols.items() if symbol in digit_of}
        if len(values) == len(written):
            return tuple(map(values.__getitem__, cells))
        odd = next(cell for cell in cells if cell not in values)
        row, col = divmod(cells.index(odd), size)
        way_out = "if it is meant, state symbols="
        if odd.lower() in ODD_BLANKS:
            way_out = "it is a blank only in a grid that has no other kind"
        raise FormatError(
            f"{f'line {lines[row]}: ' if lines else ''}{odd[:20]!r} at row {row + 1}, column"
            f" {col + 1} is neither a blank nor a digit from {alphabet[0]} to {alphabet[-1]};"
            f" {way_out}"
        )

    def _alphabet(self, cells: Sequence[str], used: set[str], size: int) -> str:
        from_one, from_zero, letters = _FROM_ONE[:size], _FROM_ZERO[:size], _LETTERS[:size]
        if size <= 9:
            return from_one
        digits = used - _NOT_DIGITS
        if "0" in used and digits <= set(from_zero):
            # With no top digit, 0 is a digit if something else is the blank, or nothing is.
            once_a_row = all(
                cells[i : i + size].count("0") == 1 for i in range(0, len(cells), size)
            )
            if once_a_row or used - digits != {"0"}:
                return from_zero
        elif len(self._last_alphabet) == size and digits <= set(self._last_alphabet):
            return self._last_alphabet
        is_lettered = not digits <= set(from_one) and not digits & set(string.digits)
        return letters if is_lettered else from_one


def may_be_blank(cell: str) -> bool:
    """Whether it is a letter or a sign such as an empty square, which some use for a blank."""
    return len(cell) == 1 and (cell.isalpha() or not cell.isascii())


def fits(cells: Sequence[str], size: int) -> bool:
    """Whether every cell is a blank, or a numeral no larger than a small `size`."""
    return set(cells) <= _NOT_DIGITS | set(_FROM_ONE[:size])


def is_small_puzzle(text: str) -> bool:
    """Whether it is a whole 4x4 or 5x5 grid."""
    return len(text) in (16, 25) and fits(text, math.isqrt(len(text)))


def is_numbering(cells: Sequence[str]) -> bool:
    """Whether the cells count from 0, 1 or A, or go on from the count of grids above."""
    if len(cells) < 4 or not all(cells) or len(set(cells)) < len(cells):
        return False
    text = "".join(cells).upper()
    if len(text) == len(cells) and any(symbols.startswith(text) for symbols in _ALPHABETS):
        return True
    numbers = [int(match[1]) for cell in cells if (match := _NUMBER.fullmatch(cell))]
    first = numbers[0] if numbers else -1
    return first % len(cells) <= 1 and numbers == list(range(first, first + len(cells)))
