"""What sudoku tells a view: its layout, each cell's look, and the gestures for a move."""

from collections.abc import Iterable

from gridkit import Gesture, Layout, Look, Position
from gridkit_sudoku._geometry import Box, Cells
from gridkit_sudoku._playing.moves import Cell, Erase, Mark, Move
from gridkit_sudoku._puzzle import SYMBOLS, Puzzle, geometry_of

_WHITE, _SHADED = 0xFFFFFF, 0xEDF0F6
_GIVEN, _ENTERED, _CONFLICT, _PENCIL = 0x1C2333, 0x2456B3, 0xC62828, 0x667085


def layout(puzzle: Puzzle) -> Layout:
    size, shape = puzzle.size, geometry_of(puzzle)

    def placed(groups: Iterable[Cells]) -> list[list[tuple[int, int]]]:
        return [[divmod(cell, size) for cell in group] for group in groups]

    numbers = [str(number) for number in range(1, size + 1)]
    return Layout(
        regions=placed(shape.boxes),
        lines=placed(shape.units[-2:] if puzzle.diagonals else ()),
        cages=placed(cells for _, cells in puzzle.cages),
        corners={divmod(cells[0], size): total for total, cells in puzzle.cages},
        row_names=numbers,
        col_names=numbers,
        keypad=SYMBOLS[1 : size + 1],
        help=_help(puzzle),
        rules=_rules(puzzle),
    )


def _help(puzzle: Puzzle) -> str:
    units = ["row", "column"]
    if puzzle.regions or 1 not in puzzle.box:
        units.append("outlined region" if puzzle.regions else "box")
    if puzzle.diagonals:
        units.append("long diagonal")
    cages = ", and the digits of each cage differ and add up to its number" * bool(puzzle.cages)
    return (
        f"Fill the grid so that every {', '.join(units[:-1])} and {units[-1]} holds each of"
        f" 1 to {SYMBOLS[puzzle.size]} once{cages}."
    )


def _rules(puzzle: Puzzle) -> str:
    size, (high, wide) = puzzle.size, puzzle.box
    grid = (
        f"Fill each empty cell of the {size} x {size} grid with a digit from 1 to {size}. The"
        " digits that are there at the start are givens, and cannot be changed. Every row and every"
        " column must hold each digit once."
    )
    if puzzle.regions:
        grid += f" So must each of the {size} irregular regions that are outlined."
    elif 1 not in puzzle.box:
        grid += f" So must every box of {high} rows by {wide} columns."
    if puzzle.diagonals:
        grid += " Each of the two diagonals from corner to corner must also hold each digit once."
    if puzzle.cages:
        grid += (
            " The digits in a cage must all differ, and add up to the number in the corner of"
            " its first cell."
        )
    if size > 9:
        grid += f" The board shows digits above 9 as letters, with A for 10, up to {SYMBOLS[size]}."
    return (
        f"{grid}\n\n"
        "A digit that breaks a rule may be entered, and is shown as a conflict. You may replace or"
        " erase your own digits, and note possible digits in an empty cell as pencil marks. You"
        " win when every cell has a digit and none is in conflict. The game cannot be lost.\n\n"
        "Rows and columns are counted from 1 at the top left, and digits are written as numbers."
        ' "r2c3=1" enters 1 in row 2, column 3. "r2c3~1" adds or removes the pencil mark 1.'
        ' "r2c3=." erases the digit there or, if there is none, the marks.'
    )


def look(position: Position, cell: Cell, box: Box, diagonals: bool) -> Look:
    row, col = position
    if diagonals:
        is_shaded = col in (row, box[0] * box[1] - 1 - row)
    else:
        is_shaded = 1 not in box and (row // box[0] + col // box[1]) % 2 == 1
    color = _SHADED if is_shaded else _WHITE
    if cell.digit is None:
        marks = [SYMBOLS[mark] for mark in sorted(cell.marks)]
        name = f"marks {' '.join(marks)}" if marks else "empty"
        return Look("".join(marks), color=color, ink=_PENCIL, marks=marks, name=name)
    return Look(
        str(cell),
        color=color,
        ink=_CONFLICT if cell.conflict else _GIVEN if cell.given else _ENTERED,
        italic=not cell.given,
        alert=cell.conflict,
        name=str(cell) + ", given" * cell.given + ", in conflict" * cell.conflict,
    )


def gesture(move: Move) -> Gesture:
    path = (move.position,)
    if isinstance(move, Erase):
        return Gesture(path=path, key="delete", label="Erase")
    symbol = SYMBOLS[move.digit]
    if isinstance(move, Mark):
        return Gesture(path=path, label=f"Mark {symbol}", mark=symbol)
    return Gesture(path=path, key=symbol.lower(), label=symbol)
