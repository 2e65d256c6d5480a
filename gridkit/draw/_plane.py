"""Where things are. A cell is 1 wide, and its corners run clockwise from its top left.

Side `i` of a cell joins its corners `i` and `i + 1`. Turning the board negates every offset, so
corners and sides keep their numbers, and only text needs to know which way up the board is.
"""

import math
from collections.abc import Iterable, Sequence

from gridkit._rules.layout import Layout
from gridkit._rules.look import SIDES, Side
from gridkit._values.position import Position
from gridkit.draw._figures import Point

_RADIUS = 1 / math.sqrt(3)  # Of a hexagon, to a corner.
_SQUARE = (-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)
_HEXAGON = (
    (-0.5, -_RADIUS / 2), (0, -_RADIUS), (0.5, -_RADIUS / 2),
    (0.5, _RADIUS / 2), (0, _RADIUS), (-0.5, _RADIUS / 2),
)  # fmt: skip
# The step to the cell across each side.
_SQUARE_STEPS = (-1, 0), (0, 1), (1, 0), (0, -1)
_HEXAGON_STEPS = (-1, 0), (-1, 1), (0, 1), (1, 0), (1, -1), (0, -1)


class Plane:
    def __init__(self, rows: int, cols: int, layout: Layout, is_flipped: bool) -> None:
        self.rows, self.cols, self.is_flipped = rows, cols, is_flipped
        self.is_hex = layout.grid == "hexagons"
        self._corners: Sequence[Point] = _HEXAGON if self.is_hex else _SQUARE
        self._steps = _HEXAGON_STEPS if self.is_hex else _SQUARE_STEPS
        self._shear = 0.5 if self.is_hex else 0.0
        self._pitch = 1.5 * _RADIUS if self.is_hex else 1.0
        self.reach = _RADIUS if self.is_hex else 0.5
        """From a cell's middle to its top."""
        self.width = cols + self._shear * (rows - 1)
        self.height = self._pitch * (rows - 1) + 2 * self.reach
        self.origin: Point = 0, 0
        """The top left of the board, within the picture."""
        self._keypad, self.has_spokes = layout.keypad, layout.spokes
        # Marks keep clear of whatever else the layout puts in a cell: left, top, width and height.
        self._marks_box = -0.45, -0.45, 0.9, 0.9
        if layout.cages or self.is_hex:
            self._marks_box = -0.37, -0.37, 0.74, 0.74
        if layout.corners:
            self._marks_box = -0.37, -0.23, 0.74, 0.62

    def shown(self, side: Side) -> Side:
        """The side of the picture where a side of the board is, and the other way round."""
        return SIDES[SIDES.index(side) - 2] if self.is_flipped else side

    def middle(self, position: Position) -> Point:
        row, col = position
        if self.is_flipped:
            row, col = self.rows - 1 - row, self.cols - 1 - col
        left, top = self.origin
        return left + col + 0.5 + self._shear * row, top + self.reach + self._pitch * row

    def corners(self, position: Position, scale: float = 1) -> tuple[Point, ...]:
        x, y = self.middle(position)
        scale = -scale if self.is_flipped else scale
        return tuple((x + dx * scale, y + dy * scale) for dx, dy in self._corners)

    def edge(self, position: Position, side: Side) -> tuple[Point, Point]:
        corners = self.corners(position)
        index = (0, 2, 3, 5)[SIDES.index(side)] if self.is_hex else SIDES.index(side)
        return corners[index], corners[(index + 1) % len(corners)]

    def stroke(self, position: Position, side: Side) -> tuple[Point, Point]:
        """The line that a move on a side draws: along it, or across it to the next cell."""
        edge, middle = self.edge(position, side), self.middle(position)
        return (middle, towards(middle, halfway(*edge), 1)) if self.has_spokes else edge

    def nearest(self, point: Point) -> Position:
        """The cell that holds a point, which may be off the board."""
        row = round((point[1] - self.origin[1] - self.reach) / self._pitch)
        col = round(point[0] - self.origin[0] - 0.5 - self._shear * row)
        if self.is_flipped:
            row, col = self.rows - 1 - row, self.cols - 1 - col
        around = (Position(row + down, col + right) for down, right in ((0, 0), *self._steps))
        return min(around, key=lambda at: math.dist(self.middle(at), point))

    def spots(self, position: Position, marks: Sequence[str]) -> tuple[dict[str, Point], float]:
        """Where the keypad's symbols and any other `marks` go in a cell, and their font size."""
        symbols = list(dict.fromkeys((*self._keypad, *marks)))
        across = math.ceil(math.sqrt(len(symbols))) or 1
        down = math.ceil(len(symbols) / across) or 1
        (x, y), (left, top, width, height) = self.middle(position), self._marks_box
        spots = {
            symbol: (
                x + left + (index % across + 0.5) * width / across,
                y + top + (index // across + 0.5) * height / down,
            )
            for index, symbol in enumerate(symbols)
        }
        return spots, min(0.3, 0.95 * min(width / across, height / down))

    def outlines(self, cells: Iterable[Position], inset: float = 0) -> list[tuple[Point, ...]]:
        """The closed borders of a group of cells: one for each of its parts and holes."""
        group, count = set(cells), len(self._steps)

        def across(at: Position, side: int) -> Position:
            return Position(at.row + self._steps[side][0], at.col + self._steps[side][1])

        sides = [(at, i) for at in sorted(group) for i in range(count)]
        waiting = dict.fromkeys(side for side in sides if across(*side) not in group)
        loops = []
        while waiting:
            (at, side), loop = next(iter(waiting)), []
            while (at, side) in waiting:
                del waiting[at, side]
                loop.append(self.corners(at)[side])
                side = (side + 1) % count
                while across(at, side) in group:  # Turn about the corner, to the next outer side.
                    at, side = across(at, side), (side + count // 2 + 1) % count
            loops.append(_inset(loop, inset))
        return loops


def _inset(loop: list[Point], distance: float) -> tuple[Point, ...]:
    """A clockwise loop moved inwards, without the points where it runs straight on."""
    moved = []
    for index, (x, y) in enumerate(loop):
        ax, ay = direction(loop[index - 1], (x, y))
        bx, by = direction((x, y), loop[(index + 1) % len(loop)])
        if (cosine := ax * bx + ay * by) < 0.99:
            mitre = distance / (1 + cosine)
            moved.append((x - (ay + by) * mitre, y + (ax + bx) * mitre))
    return tuple(moved)


def direction(start: Point, end: Point) -> Point:
    length = math.dist(start, end) or 1
    return (end[0] - start[0]) / length, (end[1] - start[1]) / length


def towards(start: Point, end: Point, distance: float) -> Point:
    dx, dy = direction(start, end)
    return start[0] + dx * distance, start[1] + dy * distance


def halfway(start: Point, end: Point) -> Point:
    return (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
