"""Writing puzzles in forms that other programs, and `read`, take."""

import importlib
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from gridkit import OptionsError
from gridkit.files import replacing
from gridkit_sudoku._files import solo
from gridkit_sudoku._files.reading.records import role_of
from gridkit_sudoku._files.reading.soundness import nearly_solves, solves
from gridkit_sudoku._files.shapes import with_units
from gridkit_sudoku._geometry import checked_box
from gridkit_sudoku._puzzle import SYMBOLS, Puzzle, checked_puzzle, geometry_of, variant_notes

_FORM_BY_SUFFIX = {
    ".sdk": "sdk",
    ".sdm": "sdm",
    ".ss": "ss",
    ".opensudoku": "opensudoku",
    ".xml": "opensudoku",
    ".json": "json",
    ".ipuz": "ipuz",
}
_COMPRESSORS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
_UNWRITTEN = re.compile(
    r"\.(pdf|ps|svg|png|jpe?g|gif|bmp|webp|tiff?|html?|docx?|odt|rtf|xlsx?|ods"
    r"|zip|tar|tgz|7z|zst|np[yz]|pkl|parquet|sdx|hsol)"
)


def write(
    puzzles: Puzzle | Iterable[Puzzle], path: str | os.PathLike[str], form: str | None = None
) -> None:
    """Write a file of puzzles. If that fails, a file that was there stays whole.

    Args:
        puzzles: One, or any number.
        path: The file. It is compressed if its name ends in .gz, .bz2 or .xz.
        form: "line", "grid", "json" or "solo" (Tatham's game ids), which hold variants too; "ipuz"
            (one puzzle); or "sdk" (one), "sdm", "ss" or "opensudoku", for classic sudoku. By
            default it is the one that the file's suffix names, or else "line".

    Raises:
        OptionsError: The form cannot hold the puzzles, or the suffix is that of a format that
            gridkit does not write, such as .pdf.
    """
    name = Path(Path(path).name.lower())
    compressor = _COMPRESSORS.get(name.suffix)
    suffix = Path(name.stem).suffix if compressor else name.suffix
    if not form and _UNWRITTEN.fullmatch(suffix):
        raise OptionsError(
            f"write() makes no {suffix} files; use .txt, or gridkit.draw for a picture"
        )
    form = form or _FORM_BY_SUFFIX.get(suffix, "line")
    if not isinstance(form, str) or form not in _FORMS:
        raise OptionsError(f"form must be one of {', '.join(_FORMS)}, not {form!r}")
    several = puzzles if isinstance(puzzles, Iterable) else [puzzles]
    lines = (f"{line}\n" for line in _FORMS[form](map(checked_puzzle, several)))
    with replacing(path) as file:
        if compressor is None:
            file.writelines(lines)
        else:
            with importlib.import_module(compressor).open(file.buffer, "wb") as packed:
                packed.writelines(line.encode() for line in lines)


def _with_notes(puzzles: Iterable[Puzzle]) -> Iterator[tuple[Puzzle, str]]:
    """Each puzzle, and a note of its box wherever a reader could take it for something else."""
    last = None
    for puzzle in puzzles:
        is_plain = (puzzle.box == checked_box(puzzle.size) or puzzle.regions) and puzzle.size > 5
        if _looks_like_labels(puzzle) or (
            last is not None
            and (puzzle.size != last.size or solves(puzzle, last) or nearly_solves(puzzle, last))
        ):
            is_plain = False
        yield puzzle, "" if is_plain else f" box={puzzle.box[0]}x{puzzle.box[1]}"
        last = puzzle


def _looks_like_labels(puzzle: Puzzle) -> bool:
    return bool(role_of(text := _symbols(puzzle)) or role_of(text.replace(".", "0")))


def _symbols(puzzle: Puzzle) -> str:
    return "".join(SYMBOLS[digit] for digit in puzzle.cells)


def _split(text: str, length: int) -> list[str]:
    return [text[start : start + length] for start in range(0, len(text), length)]


def _lines(puzzles: Iterable[Puzzle]) -> Iterator[str]:
    return (
        _symbols(puzzle) + note + variant_notes(puzzle) for puzzle, note in _with_notes(puzzles)
    )


def _grids(puzzles: Iterable[Puzzle]) -> Iterator[str]:
    for puzzle, note in _with_notes(puzzles):
        yield from _grid(puzzle, note)
        yield ""


def _grid(puzzle: Puzzle, note: str) -> Iterator[str]:
    size = puzzle.size
    high, wide = (size, size) if 1 in puzzle.box else puzzle.box
    # With no bars in it, a sparse first row could pass for a small puzzle.
    notes = {1: f" box={puzzle.box[0]}x{puzzle.box[1]}"} if wide == size else {}
    notes[size] = note + variant_notes(puzzle)
    for number, row in enumerate(_split(_symbols(puzzle), size), 1):
        parts = [" ".join(part) for part in _split(row, wide)]
        yield " | ".join(parts) + notes.get(number, "")
        if number % high == 0 and number < size:
            yield "-+-".join("-" * len(part) for part in parts)


def _classic(puzzles: Iterable[Puzzle], form: str) -> Iterator[Puzzle]:
    for puzzle in puzzles:
        if puzzle.variant:
            raise OptionsError(
                f'{form} cannot hold a puzzle of variant="{puzzle.variant}"; use form="line"'
            )
        yield puzzle


def _nines(puzzles: Iterable[Puzzle], form: str) -> Iterator[str]:
    for puzzle in _classic(puzzles, form):
        if puzzle.box != (3, 3):
            raise OptionsError(f'{form} holds only 9x9 puzzles with 3x3 boxes; use form="line"')
        yield _symbols(puzzle)


def _one(puzzles: Iterable[Puzzle], form: str) -> Iterator[Puzzle]:
    for count, puzzle in enumerate(puzzles):
        if count:
            raise OptionsError(f'{form} holds only one puzzle; use form="line" or "json"')
        yield puzzle


def _sdk(puzzles: Iterable[Puzzle]) -> Iterator[str]:
    for puzzle in _one(puzzles, "sdk"):
        [text] = _nines([puzzle], "sdk")
        # With no digit above 3, the rows could be 3x3 puzzles.
        note = " box=3x3" * (0 < max(puzzle.cells) <= 3 or _looks_like_labels(puzzle))
        yield from (row + note for row in _split(text, 9))


def _sdm(puzzles: Iterable[Puzzle]) -> Iterator[str]:
    for puzzle, note in _with_notes(_classic(puzzles, "sdm")):
        yield (_symbols(puzzle).replace(".", "0") if puzzle.size == 9 else _symbols(puzzle)) + note


def _ss(puzzles: Iterable[Puzzle]) -> Iterator[str]:
    for count, (puzzle, note) in enumerate(_with_notes(_classic(puzzles, "ss"))):
        if count:
            yield ""
        if puzzle.box == (3, 3):
            rows = ["|".join(_split(row, 3)) for row in _split(_symbols(puzzle), 9)]
            yield from (*rows[:3], "-" * 11, *rows[3:6], "-" * 11, *rows[6:8], rows[8] + note)
        else:
            yield from _grid(puzzle, note)


def _json(puzzles: Iterable[Puzzle]) -> Iterator[str]:
    waiting = "["
    for puzzle in puzzles:
        yield waiting if waiting == "[" else waiting + ","
        waiting = "  " + json.dumps({"puzzle": str(puzzle)})
    yield from (waiting, "]")


def _ipuz(puzzles: Iterable[Puzzle]) -> Iterator[str]:
    return (json.dumps(_as_ipuz(puzzle)) for puzzle in _one(puzzles, "ipuz"))


def _as_ipuz(puzzle: Puzzle) -> dict[str, Any]:
    size, has_boxes = puzzle.size, 1 not in puzzle.box
    if (same := with_units(puzzle.cells, puzzle.units, puzzle.cages)) != puzzle:
        raise OptionsError(
            f'ipuz cannot tell this puzzle from one with box={same.box}; use form="line"'
        )

    def places(cells: Iterable[int]) -> list[list[int]]:
        return [[cell % size + 1, cell // size + 1] for cell in cells]

    is_usual = has_boxes and puzzle.box == checked_box(size)
    zones = () if is_usual else geometry_of(puzzle).boxes
    kinds = {
        "": True,
        "/diagonalsudoku": puzzle.diagonals,
        "/jigsawsudoku": zones,
        "/killersudoku": puzzle.cages,
        "/latinsquare": not (is_usual or zones),
    }
    fields = {
        "version": "http://ipuz.org/v2",
        "kind": [f"http://ipuz.org/sudoku{kind}#1" for kind, applies in kinds.items() if applies],
        "charset": SYMBOLS[1 : size + 1],
        "boxes": is_usual,
        "puzzle": [
            [int(cell) if cell.isdigit() else cell for cell in row]
            for row in _split(_symbols(puzzle).replace(".", "0"), size)
        ],
        "zones": [{"cells": places(zone)} for zone in zones],
        "cages": [{"cells": places(cells), "value": total} for total, cells in puzzle.cages],
    }
    return {key: value for key, value in fields.items() if value != []}


def _opensudoku(puzzles: Iterable[Puzzle]) -> Iterator[str]:
    yield from ('<?xml version="1.0" encoding="UTF-8"?>', "<opensudoku>", "  <name>gridkit</name>")
    for text in _nines(puzzles, "opensudoku"):
        yield f'  <game data="{text.replace(".", "0")}" />'
    yield "</opensudoku>"


_FORMS: dict[str, Callable[[Iterable[Puzzle]], Iterator[str]]] = {
    "line": _lines,
    "grid": _grids,
    "sdk": _sdk,
    "sdm": _sdm,
    "ss": _ss,
    "opensudoku": _opensudoku,
    "json": _json,
    "ipuz": _ipuz,
    "solo": lambda puzzles: map(solo.to_id, puzzles),
}
