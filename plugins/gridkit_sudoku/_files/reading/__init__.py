"""Reading puzzles from text and files, whose form is recognised by content.

There are three stages, and each hands its output to the next as it goes:

    unpacking    bytes to text: compression, archives and the encoding
    documents    text to records, which hold a decoded grid, a variant's rules, or both
    assembly     records to puzzles: rules are joined on, and solutions left out

A new layout is a function that makes records, listed in `text.LAYOUTS`, `programs`,
`xml_records` or `documents`. Its errors need only name the cause, as its caller adds the line.
"""

import io
import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from gridkit import FormatError
from gridkit_sudoku._files.reading import assembly, unpacking
from gridkit_sudoku._files.reading.documents import read_document
from gridkit_sudoku._files.reading.npy import read_npy
from gridkit_sudoku._files.reading.records import Batch, Record, unbatched
from gridkit_sudoku._files.reading.soundness import solves
from gridkit_sudoku._files.reading.symbols import Decoder
from gridkit_sudoku._geometry import Box
from gridkit_sudoku._notes import parse_variant
from gridkit_sudoku._puzzle import Puzzle

_NO_PUZZLE = "found no puzzle; expected one a line, grids, CSV, JSON, or a sudoku program's file"


def read(
    path: str | os.PathLike[str],
    *,
    size: int | None = None,
    box: Box | None = None,
    symbols: str | None = None,
) -> Iterator[Puzzle]:
    """The puzzles of a file, one at a time, in constant memory.

    Args:
        path: A file of one-line puzzles, grids, tables, JSON or NumPy arrays, or one from a sudoku
            program. It may be compressed. Its form is told by its content, not its name.
        size: The size of every puzzle, where the content leaves it open.
        box: Their box, (rows, cols), if it is not the usual one and the file does not show it.
        symbols: The characters for the digits, in order, such as "0123456789ABCDEF".

    Raises:
        FormatError: On reaching damage or real ambiguity, or if there is no puzzle at all.
    """
    return unbatched(scan(Path(path), Decoder(size, box, symbols)))


def parse(
    text: str, *, size: int | None = None, box: Box | None = None, symbols: str | None = None
) -> Puzzle:
    """The one puzzle in `text`, which may have any form that `read` knows.

    Examples:
        >>> parse('''1 . | . .
        ...          . . | 2 .
        ...          . 3 | . .
        ...          . . | . 4''')
        <Puzzle 1.....2..3.....4>
    """
    if not isinstance(text, str):
        raise FormatError(f"parse takes text, not a {type(text).__name__}; read() takes a path")
    decoder = Decoder(size, box, symbols)
    if symbols is None and (variant := parse_variant(text)):
        return next(unbatched(assembly.puzzles(iter([Record(1, variant)]), decoder)))
    file = unpacking.as_text(io.BufferedReader(io.BytesIO(text.encode(errors="replace"))))
    puzzles = unbatched(assembly.puzzles(read_document(file, decoder), decoder))
    if (first := next(puzzles, None)) is None:
        raise FormatError(_NO_PUZZLE)
    if next(puzzles, None) is not None:
        raise FormatError("the text holds more than one puzzle; read() takes a file of many")
    return first


def scan(path: Path, decoder: Decoder) -> Iterator[Puzzle | Batch]:
    """What `read` gives, but with runs of ordinary lines not yet decoded."""
    opening = None  # The first puzzle of the last file. An archive's next may hold its solutions.
    with path.open("rb", buffering=0) as file:
        unpacker = unpacking.Unpacker(file)
        try:
            for part in unpacker.parts:
                if isinstance(part, io.BufferedReader):
                    found = assembly.puzzles(read_npy(part, decoder), decoder)
                else:
                    found = assembly.puzzles(read_document(part, decoder), decoder)
                first = next(found, None)
                if isinstance(first, Puzzle) and not (opening and solves(first, opening)):
                    opening = first
                    for item in itertools.chain([first], found):
                        unpacker.allow_more()
                        yield item
            if opening is None:
                raise FormatError(_NO_PUZZLE)
        except FormatError as error:
            raise FormatError(": ".join([path.name, *unpacker.names, str(error)])) from None
