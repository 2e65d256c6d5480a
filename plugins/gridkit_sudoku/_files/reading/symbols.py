"""From the cells as they are written to a puzzle."""

import contextlib
import math
import re
import string
from collections.abc import Iterator, Sequence

from gridkit import FormatError, OptionsError
from gridkit_sudoku._geometry import MAX_SIZE, MIN_SIZE, Box, checked_box, size_of
from gridkit_sudoku._puzzle import SYMBOLS, Puzzle, trusted_puzzle

BLANKS = "._-*+?xX\N{MIDDLE DOT}\N{BULLET}\N{EN DASH}"
"""Besides these, an empty field is a blank, and so is 0 unless it is a digit."""

ODD_BLANKS = frozenset({"-1", "nan", "none", "null", "nil", "na", "n/a", "<na>"})
"""Each of these, in any case, is the blank of a grid that has no other."""

_FROM_ONE = SYMBOLS[1:]
_FROM_ZERO = "0" + _FROM_ONE
_LETTERS = string.ascii_uppercase
_ALPHABETS = (_LETTERS, "ABCDEFGHJ", "987654321", "123456789" + _LETTERS, string.digits + _LETTERS)
_NUMBER = re.compile(r"(?:r|c|row|col|column)?[ _]?(\d{1,9})", re.IGNORECASE)
_AS_DIGITS = bytes(max(SYMBOLS.find(chr(byte)), 0) for byte in range(256))
_USUAL_BOXES = {size: checked_box(size) for size in range(MIN_SIZE, MAX_SIZE + 1)}
_NOT_DIGITS = {"", "0", *BLANKS}


@contextlib.contextmanager
def at_line(line: int) -> Iterator[None]:
    """Turn an error that knows no line into a `FormatError` that does."""
    try:
        yield
    except (FormatError, OptionsError) as error:
        is_placed = str(error).startswith("line ")
        raise FormatError(str(error) if is_placed else f"line {line}: {error}") from None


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

    def decode(self, cells: Sequence[str], lines: Sequence[int], box: Box | None = None) -> Puzzle:
        """The puzzle of cells from one line, or one for each row. `box` is what the file shows."""
        size, line = math.isqrt(len(cells)), lines[0]
        if size * size != len(cells) or not MIN_SIZE <= size <= MAX_SIZE:
            if isinstance(cells, str) and "0" in cells and 0 < cells.count(".") <= 3:
                raise FormatError(
                    f"line {line}: the digits are written with a point, as a number is; write just"
                    " the cells, with 0 or a point for each blank"
                )
            nearest = self.size or min(max(round(len(cells) ** 0.5), MIN_SIZE), MAX_SIZE)
            expected = f"a {nearest}x{nearest} puzzle has {nearest * nearest}"
            if isinstance(cells, str) and cells.isdigit() and cells[0] != "0" and size == 8:
                expected += "; if it was stored as a number, it has lost its leading zeros"
            raise FormatError(f"line {line}: {len(cells)} cells, but {expected}")
        self._check(size, box, line)
        box = box or self.box or _USUAL_BOXES[size]
        text = cells if isinstance(cells, str) else "".join([cell or "." for cell in cells])
        if len(text) == len(cells) and self._is_as_written(text, size):
            return trusted_puzzle(tuple(text.encode().translate(_AS_DIGITS)), box)
        if blank := self._odd_blank(cells, size):
            cells = ["." if cell == blank else cell for cell in cells]
        values = self._values(cells, size, lines)
        return trusted_puzzle(tuple(map(values.__getitem__, cells)), box)

    def trial(self, cells: Sequence[str]) -> Puzzle | None:
        """The puzzle, if the cells make one."""
        with contextlib.suppress(FormatError):
            return self.decode(cells, [0])
        return None

    def _is_as_written(self, cells: str, size: int) -> bool:
        """Whether the cells are plainly in gridkit's own symbols, and need no more thought."""
        own = _FROM_ONE[:size]
        if self.symbols or cells.encode().translate(None, f"{own}.{'0' * (size <= 9)}".encode()):
            return False
        return size <= 9 or self._last_alphabet == own

    def checked(self, puzzle: Puzzle, line: int) -> Puzzle:
        """A puzzle from a form that states its own shape, if that is the shape asked for."""
        self._check(puzzle.size, None if puzzle.regions else puzzle.box, line)
        return puzzle

    def _check(self, size: int, box: Box | None, line: int) -> None:
        if self.size not in (None, size):
            raise FormatError(
                f"line {line}: a puzzle of size {size}, but size {self.size} was asked"
            )
        if box is not None and (box[0] * box[1] != size or self.box not in (None, box)):
            wanted = f"size {size}" if self.box is None else f"box={self.box}"
            raise FormatError(f"line {line}: boxes of {box[0]}x{box[1]} do not fit {wanted}")

    def _odd_blank(self, cells: Sequence[str], size: int) -> str | None:
        """A word such as NaN, or a letter too frequent for a digit, where no usual blank is."""
        written = set(cells)
        if not written.isdisjoint(_NOT_DIGITS):
            return None
        odd = [cell for cell in written if cell.lower() in ODD_BLANKS]
        if not odd and size <= 9 and self.symbols is None:
            odd = [cell for cell in written if may_be_blank(cell) and cells.count(cell) > size]
        return odd[0] if len(odd) == 1 else None

    def _values(self, cells: Sequence[str], size: int, lines: Sequence[int]) -> dict[str, int]:
        written = set(cells)
        if {"+", "-"} <= written:
            raise FormatError(f"line {lines[0]}: a border with digits in it, or two kinds of blank")
        used = {cell.upper() for cell in written}
        alphabet: Sequence[str]
        if self.symbols is not None:
            alphabet = self.symbols
        elif any(len(cell) > 1 for cell in used):
            alphabet = [str(number) for number in range(1, size + 1)]
        else:
            alphabet = self._last_alphabet = self._alphabet(cells, used, size)
        digit_of = {symbol: digit for digit, symbol in enumerate(alphabet, 1)}
        values = {}
        for cell in written:
            symbol = cell.upper() if len(cell) == 1 else cell.removeprefix("0")
            if symbol in digit_of or symbol in _NOT_DIGITS:
                values[cell] = digit_of.get(symbol, 0)
        if len(values) < len(written):
            index = next(i for i, cell in enumerate(cells) if cell not in values)
            line = lines[index // size % len(lines)]
            way_out = "if it is meant, state symbols="
            if cells[index].lower() in ODD_BLANKS:
                way_out = "it is a blank only in a grid that has no other kind"
            raise FormatError(
                f"line {line}: {cells[index][:20]!r} at row {index // size + 1}, column"
                f" {index % size + 1} is neither a blank nor a digit from {alphabet[0]} to"
                f" {alphabet[-1]}; {way_out}"
            )
        return values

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
