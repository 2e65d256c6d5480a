"""The arrays that `numpy.save` writes, read without NumPy. The header is a Python literal."""

import ast
import math
import struct
from typing import IO

from gridkit import FormatError
from gridkit_sudoku._files.reading.records import Record, Records
from gridkit_sudoku._files.reading.symbols import Decoder
from gridkit_sudoku._geometry import MAX_SIZE

_TYPES = ("i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8")
_CODES = dict(zip(_TYPES, "bhiqBHIQefd", strict=True))  # For `struct`.


def read_npy(file: IO[bytes], decoder: Decoder) -> Records:
    """The grids in the last two axes if those are square, or else in the last."""
    version = file.read(8)[6:7]
    length = int.from_bytes(file.read(2 if version == b"\1" else 4), "little")
    text = file.read(min(length, 1 << 16))
    try:
        header = ast.literal_eval(text.decode())
        kind, by_columns = header["descr"], header["fortran_order"]
        code, sides = _CODES[kind[1:]], list(map(int, header["shape"])) or [1]
    except (SyntaxError, ValueError, TypeError, LookupError, RecursionError, MemoryError):
        raise FormatError("a NumPy file that is damaged, or is not an array of numbers") from None
    is_square = sides[-2:-1] == sides[-1:] and sides[-1] <= MAX_SIZE
    area = sides[-1] ** 2 if is_square else sides[-1]
    if not 0 < area <= MAX_SIZE**2 or math.isqrt(area) ** 2 != area:
        raise FormatError(f"a NumPy array of shape {tuple(sides)}; expected (n, 9, 9) or (n, 81)")
    if by_columns and math.prod(sides) > area:
        raise FormatError("a NumPy array in Fortran order; save numpy.ascontiguousarray(it)")
    grid = struct.Struct(f"{'>' if kind[0] == '>' else '<'}{area}{code}")
    for number in range(1, math.prod(sides) // area + 1):
        if len(data := file.read(grid.size)) < grid.size:
            raise FormatError(f"the NumPy file is cut short in grid {number}")
        cells = [f"{value:g}" for value in grid.unpack(data)]
        if by_columns and is_square:
            cells = [cell for row in range(sides[-1]) for cell in cells[row :: sides[-1]]]
        try:
            yield Record(number, decoder.decode(cells))
        except FormatError as error:
            raise FormatError(f"grid {number}: {error}") from None
