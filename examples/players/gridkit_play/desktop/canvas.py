"""A canvas that paints any player's view, from the figures of `gridkit.draw`."""

import tkinter as tk
from collections.abc import Iterable, Mapping
from typing import Any

import gridkit
from gridkit import Position
from gridkit.draw import Drawing, Figure

INK, PAPER = "#1c2333", "#f3f5f9"
LARGEST_CELL = 130
ANCHORS = {"start": "w", "middle": "center", "end": "e"}

View = gridkit.View[Any, Any]


def color(rgb: int | None) -> str:
    return "" if rgb is None else f"#{rgb:06x}"


class BoardCanvas(tk.Canvas):
    """A move repaints only the cells that it changed. Highlights are separate items."""

    def __init__(self, parent: tk.Misc, view: View) -> None:
        super().__init__(parent, background=PAPER, highlightthickness=0, takefocus=True)
        self.view, self.drawing = view, Drawing(view)
        self.side, self.left, self.top = 1, 0, 0
        self.marks: Mapping[Position, Iterable[object]] = {}
        self._cells: dict[Position, list[int]] = {}
        self._groups: dict[str, list[int]] = {}
        self._ceilings: dict[int, int] = {}

    def paint_all(self) -> None:
        """For a new view or a new size."""
        (wide, high), width, height = self.drawing.size, self.winfo_width(), self.winfo_height()
        self.side = max(int(min((width - 8) / wide, (height - 8) / high, LARGEST_CELL)), 2)
        self.left = round((width - wide * self.side) / 2)
        self.top = round((height - high * self.side) / 2)
        self.delete("all")
        self._cells, self._groups, self._ceilings = {}, {}, {}
        for position in self.view.board:
            self.paint_cell(position, self.marks.get(position))
        self.paint_group("fixed", self.drawing.fixed())

    def paint_cell(self, position: Position, marks: Iterable[object] | None) -> None:
        self.delete(*self._cells.get(position, ()))
        self._cells[position] = [self._paint(f) for f in self.drawing.cell(position, marks)]

    def paint_group(self, tag: str, figures: Iterable[Figure]) -> None:
        """Replace the figures that have a tag."""
        self.delete(*self._groups.get(tag, ()))
        self._groups[tag] = [self._paint(figure, tag) for figure in figures]

    def show_marks(self, marks: Mapping[Position, Iterable[object]]) -> None:
        """Show these small marks instead of the player's own, until this is called again."""
        changed, self.marks = {*self.marks, *marks}, marks
        for position in changed:
            self.paint_cell(position, marks.get(position))

    def _paint(self, figure: Figure, tag: str = "cell") -> int:
        points = [part for point in figure.points for part in self.to_pixels(point)]
        fill, stroke = color(figure.fill), color(figure.stroke)
        pen: dict[str, Any] = {"width": max(round(figure.width * self.side), 1), "tags": tag}
        if figure.dashed:
            pen["dash"] = 4, 3
        if figure.kind == "polygon":
            item = self.create_polygon(points, fill=fill, outline=stroke, joinstyle="miter", **pen)
        elif figure.kind == "line":
            cap: Any = "butt" if figure.dashed else "round"
            item = self.create_line(points, fill=stroke, capstyle=cap, **pen)
        elif figure.kind == "circle":
            (x, y), reach = points, round(figure.size * self.side)
            box = x - reach, y - reach, x + reach, y + reach
            item = self.create_oval(box, fill=fill, outline=stroke, **pen)
        else:
            font = "Arial", -max(round(figure.size * self.side), 1), figure.style
            anchor: Any = ANCHORS[figure.anchor]
            item = self.create_text(
                points, text=figure.text, fill=fill, font=font, anchor=anchor, tags=tag
            )
        self.tag_lower(item, self._ceiling(figure.layer))
        return item

    def _ceiling(self, layer: int) -> int:
        """A hidden item that lies above all of a layer, and below the layers over it."""
        if layer not in self._ceilings:
            item = self.create_line(0, 0, 0, 0, state="hidden")
            if lower := [other for other in self._ceilings if other < layer]:
                self.tag_raise(item, self._ceilings[max(lower)])
            else:
                self.tag_lower(item)
            self._ceilings[layer] = item
        return self._ceilings[layer]

    # Between the drawing's points and the canvas's pixels

    def to_pixels(self, point: tuple[float, float]) -> tuple[int, int]:
        x, y = (int(part * self.side + 0.5001) for part in point)  # Shared corners round alike.
        return self.left + x, self.top + y

    def to_point(self, x: int, y: int) -> tuple[float, float]:
        return (x - self.left) / self.side, (y - self.top) / self.side

    def middle(self, position: Position) -> tuple[int, int]:
        return self.to_pixels(self.drawing.point(position))

    def spot(self, position: Position, number: int) -> tuple[int, int]:
        """Where one of the keypad's symbols is in a cell, counting from 1."""
        return self.to_pixels(self.drawing.point(position, self.view.layout.keypad[number - 1]))

    def box(self, position: Position, inset: float = 0) -> tuple[float, float, float, float]:
        (x, y), reach = self.middle(position), self.side * (0.5 - inset)
        return x - reach, y - reach, x + reach, y + reach
