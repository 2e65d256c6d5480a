"""Game ids of Solo, the sudoku in Simon Tatham's Portable Puzzle Collection.

    3x3xk:GIVENS,CAGES,SUMS     9j:GIVENS,REGIONS

Before the colon stand the box, or the size and `j` for a jigsaw, and `x` and `k` for X and killer.
Givens and sums are numbers, with a letter for a run of blanks: a is 1 and z is 26. A sum stands in
its cage's first cell. Regions and cages go through `edges` in order: a letter is a run of open
edges and then a wall, `_` is a wall alone, and z is a long run with no wall.
"""

import itertools
import re
from collections.abc import Iterable, Sequence
from string import ascii_lowercase

from gridkit import FormatError, OptionsError
from gridkit_sudoku._files.shapes import edges, joined_groups
from gridkit_sudoku._geometry import checked_box
from gridkit_sudoku._puzzle import Puzzle

PARAMETERS = r"(\d\d?)(?:x(\d\d?))?((?:[jxka]|md\d|[rm]\d|d[tbiaeu]){0,6})"

_RUNS = "_" + ascii_lowercase


def from_id(parameters: str, description: str) -> Puzzle:
    """The puzzle of the two halves of a game id."""
    if not (match := re.fullmatch(PARAMETERS, parameters)):
        raise FormatError(f"{parameters[:20]!r} is not a kind of Solo game, such as 3x3 or 9jx")
    high, flags = int(match[1]), match[3]
    wide = int(match[2] or (1 if "j" in flags else high))
    is_jigsaw, is_killer, size = "j" in flags or wide == 1, "k" in flags, high * wide
    box = checked_box(size, (1, size) if is_jigsaw else (high, wide))
    if odd := re.search(r"[^a-z0-9_,]", description):
        raise FormatError(f"a Solo game id cannot hold {odd[0]!r}")
    givens, *parts = description.split(",")
    if len(parts) != (due := is_jigsaw + 2 * is_killer):
        raise FormatError(f"a Solo id of {parameters} has {due} commas, not {len(parts)}")
    cages = []
    if is_killer:
        sums = _numbers(parts[-1], size)
        for cage in _groups(parts[-2], size):
            if len(totals := [sums[cell] for cell in cage if sums[cell]]) != 1:
                raise FormatError(f"a cage of the Solo id has {len(totals)} sums")
            cages.append((totals[0], cage))
    regions = _groups(parts[0], size) if is_jigsaw else ()
    return Puzzle(_numbers(givens, size), box, diagonals="x" in flags, regions=regions, cages=cages)


def _numbers(text: str, size: int) -> list[int]:
    numbers: list[int] = []
    for run in re.findall(r"\d{1,4}|[a-z]", text):
        numbers += [0] * _RUNS.index(run) if run.isalpha() else [int(run)]
    if len(numbers) != size * size:
        raise FormatError(f"the Solo id has {len(numbers)} cells, not {size * size}")
    return numbers


def _groups(text: str, size: int) -> list[list[int]]:
    if re.fullmatch("[a-z_]+", text):
        for long_run in (25, 26):  # Solo writes z for 25 open edges, but reads it as 26.
            marks = "".join(
                " " * long_run if run == "z" else " " * _RUNS.index(run) + "|" for run in text
            )
            if len(marks) == len(edges(size)) + 1:  # A last wall ends the list.
                mark_of = dict(zip(edges(size), marks, strict=False))
                opened = {edge for edge, mark in mark_of.items() if mark == " "}
                return joined_groups(size, opened.__contains__)
    raise FormatError(f"the outlines in the Solo id do not fit a grid of size {size}")


def to_id(puzzle: Puzzle) -> str:
    """The game id. Raises `OptionsError` if Solo has no such puzzle."""
    size = puzzle.size
    parts = [_number_text(puzzle.cells)]
    if puzzle.regions:
        parts.append(_outline_text(puzzle.regions, size, "regions"))
    elif 1 in puzzle.box:
        raise OptionsError('a Solo id cannot hold a puzzle without boxes; use form="line"')
    if size > 9 and puzzle.cages:
        raise OptionsError('a Solo id cannot hold a killer larger than 9x9; use form="line"')
    if any(len(cells) == 1 for _, cells in puzzle.cages):
        raise OptionsError('a Solo id cannot hold a cage of one cell; use form="line"')
    if size < 4 and puzzle.diagonals:
        raise OptionsError('a Solo id cannot hold an X sudoku smaller than 4x4; use form="line"')
    if puzzle.cages:
        sums = {cells[0]: total for total, cells in puzzle.cages}
        parts.append(_outline_text([cells for _, cells in puzzle.cages], size, "cages"))
        parts.append(_number_text([sums.get(cell, 0) for cell in range(size * size)]))
    shape = f"{size}j" if puzzle.regions else f"{puzzle.box[0]}x{puzzle.box[1]}"
    return f"{shape}{'x' * puzzle.diagonals}{'k' * bool(puzzle.cages)}:{','.join(parts)}"


def _number_text(numbers: Iterable[int]) -> str:
    text = ""
    for is_filled, run in itertools.groupby(numbers, key=bool):
        if is_filled:
            text += "_".join(map(str, run))
        else:
            whole, rest = divmod(len(list(run)) - 1, 26)
            text += "z" * whole + ascii_lowercase[rest]
    return text


def _outline_text(groups: Sequence[Sequence[int]], size: int, kind: str) -> str:
    owner = {cell: number for number, group in enumerate(groups) for cell in group}

    def is_open(edge: tuple[int, int]) -> bool:
        return owner[edge[0]] == owner[edge[1]]

    if len(owner) < size * size or len(joined_groups(size, is_open)) != len(groups):
        raise OptionsError(
            f'a Solo id holds only {kind} that are connected and cover the grid; use form="line"'
        )
    runs = "".join(" " if is_open(edge) else "|" for edge in edges(size)).split("|")
    return "".join("z" * (len(run) // 26) + _RUNS[len(run) % 26] for run in runs)
