"""Sudoku's board: boxes, and pencil marks at the spots of a keypad."""

import functools
import math
from collections.abc import Iterable
from typing import Any

from gridkit import Position
from gridkit_sudoku import Cell, Erase, Mark, Place

from .board_view import ARROWS, INK, LINE, BoardView, Control

BLUE, RED, GREY = "#2456b3", "#c62828", "#5b6478"


class SudokuView(BoardView):
    help = (
        "Click a spot in a cell to mark its digit, and double-click to enter it. Or type digits;"
        " the space bar switches to marks."
    )

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.digits = {str(Cell(d)).lower(): d for d in range(1, self.game.board.rows + 1)}
        self.pad_cols = math.ceil(math.sqrt(len(self.digits)))
        self.pad_rows = math.ceil(len(self.digits) / self.pad_cols)
        self.is_pencil, self.shows_cursor = False, True
        self._clicked: Mark | None = None
        self.bind("<Double-Button-1>", lambda event: self.on_pointer(event, self.double_click))
        self.bind("<Motion>", self._show_spot)
        self.bind("<Leave>", lambda _: self.delete("spot"))

    def spot(self, position: Position, digit: int) -> tuple[float, float]:
        """Where a digit's mark goes: 1 at the top left, and on in reading order."""
        left, top, _, _ = self.box(position)
        row, col = divmod(digit - 1, self.pad_cols)
        return left + (col + 0.5) * self.side / self.pad_cols, top + (
            row + 0.5
        ) * self.side / self.pad_rows

    def digit_at(self, x: int, y: int) -> int:
        row = (y - self.top) % self.side * self.pad_rows // self.side
        return row * self.pad_cols + (x - self.left) % self.side * self.pad_cols // self.side + 1

    def draw(self, position: Position, cell: Cell) -> list[int]:
        """Givens are bold on grey, entries italic, and a conflict has a flagged corner."""
        left, top, right, bottom = self.box(position)
        fill = "#fde7e7" if cell.conflict else "#e8ebf2" if cell.given else "white"
        items = [self.create_rectangle(left, top, right, bottom, fill=fill, outline=LINE)]
        if cell.conflict:
            corner = self.side * 0.3
            items.append(
                self.create_polygon(right - corner, top, right, top, right, top + corner, fill=RED)
            )
        if cell.digit:
            ink = RED if cell.conflict else INK if cell.given else BLUE
            items.append(
                self.write(
                    self.middle(position), str(cell), 0.58, ink, "bold" if cell.given else "italic"
                )
            )
        return items + [self._write_mark(position, mark, GREY) for mark in cell.marks]

    def _write_mark(self, position: Position, digit: int, ink: str) -> int:
        return self.write(
            self.spot(position, digit), str(Cell(digit)), 0.85 / self.pad_cols, ink, ""
        )

    def draw_frame(self) -> None:
        super().draw_frame()
        high, wide = self.game.options["box"]
        for at in self.game.board if 1 not in (high, wide) else ():
            if at.row % high == 0 and at.col % wide == 0:
                far = self.box(Position(at.row + high - 1, at.col + wide - 1))
                self.create_rectangle(
                    *self.box(at)[:2], *far[2:], outline=INK, width=2, tags="frame"
                )

    def _show_spot(self, event: Any) -> None:
        """A faint digit under the pointer shows which mark a click would make."""
        self.delete("spot")
        at = Position((event.y - self.top) // self.side, (event.x - self.left) // self.side)
        digit = self.digit_at(event.x, event.y)
        if self.game.can_play(Mark(at, digit)) and digit not in self.game.board[at].marks:
            self.addtag_withtag("spot", self._write_mark(at, digit, "#b3bac9"))

    def offers(self) -> tuple[Iterable[Position], list[Control]]:
        pencil = "Pencil: on" if self.is_pencil else "Pencil: off"
        keys = {"Erase": "delete", pencil: " "}
        return (), [
            (label, functools.partial(self._press_button, key)) for label, key in keys.items()
        ]

    def _press_button(self, key: str) -> None:
        self.press(key)
        self.refresh()

    def click(self, position: Position) -> None:
        self.delete("spot")
        mark = Mark(position, self.digit_at(*self.pointer))
        self._clicked = mark if self.game.can_play(mark) else None
        self.play(mark)

    def double_click(self, position: Position) -> None:
        # Its first click has toggled a mark. Take that back, and enter the mark's digit.
        digit = self.digit_at(*self.pointer)
        if self._clicked is not None and self._clicked.position != position:
            self.click(position)  # Two quick clicks, either side of a line.
            return
        if self._clicked is not None and self.game.history[-1:] == (self._clicked,):
            digit = self._clicked.digit
            self.game.undo()
        self._clicked = None
        self.play(Place(position, digit))

    def other_click(self, position: Position) -> None:
        self.play(Erase(position))

    def press(self, key: str) -> None:
        if key in self.digits:
            self.play((Mark if self.is_pencil else Place)(self.cursor, self.digits[key]))
        elif key in ("delete", "0", "."):
            self.play(Erase(self.cursor))
        elif key == " ":
            self.is_pencil = not self.is_pencil
        elif key in ARROWS:
            self.move_cursor(*ARROWS[key])
