"""The figures of one cell."""

import math
from collections.abc import Iterator

from gridkit._rules.layout import Layout
from gridkit._rules.look import Look
from gridkit._values.position import Position
from gridkit.draw._figures import (
    GREY,
    INK,
    RED,
    WHITE,
    Figure,
    Layer,
    Point,
    blend,
    ems,
    lightness,
    line,
    readable_on,
    write,
)
from gridkit.draw._plane import Plane, halfway

WOOD = 0xE3BC72
_LONGEST_TEXT = 16
_OUTLINES = {
    "square": [(-0.35, -0.35), (0.35, -0.35), (0.35, 0.35), (-0.35, 0.35)],
    "diamond": [(0, -0.42), (0.42, 0), (0, 0.42), (-0.42, 0)],
    "star": [
        (reach * math.sin(n * math.pi / 5), 0.03 - reach * math.cos(n * math.pi / 5))
        for n, reach in enumerate((0.41, 0.17) * 5)
    ],
}


def square_color(look: Look, layout: Layout) -> int:
    if look.color is not None:
        return look.color
    return WOOD if layout.grid == "crossings" else WHITE


def color_under_text(look: Look, layout: Layout) -> int:
    is_solid = look.shape in ("disc", "square", "diamond")
    return look.disc if look.disc is not None and is_solid else square_color(look, layout)


def disc_radius(layout: Layout) -> float:
    return 0.47 if layout.grid == "crossings" else 0.39


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"


def cell_figures(plane: Plane, layout: Layout, position: Position, look: Look) -> Iterator[Figure]:
    square, (x, y) = square_color(look, layout), plane.middle(position)
    fill = blend(square, RED, 0.13) if look.alert else square
    # With no grid to draw, an outline in the cell's own colour hides the seams between cells.
    is_ruled = layout.grid in ("squares", "hexagons")
    contrast = WHITE if lightness(square) < 0.25 else 0
    rule = blend(square, contrast, 0.4 if plane.is_hex else 0.24) if is_ruled else fill
    width = 0.07 if layout.grid == "crossings" else 0.02
    corners = plane.corners(position)
    yield Figure("polygon", Layer.SQUARE, corners, fill=fill, stroke=rule, width=width)
    if look.alert:
        right, top = x + 0.48, y - (0.27 if plane.is_hex else 0.48)
        flag = (right - 0.26, top), (right, top), (right, top + 0.26)
        yield Figure("polygon", Layer.PIECE, flag, fill=RED)
    for side, color in look.edges:
        yield line(Layer.PIECE, plane.edge(position, side), color, 0.08)
    for side, color in look.spokes:
        yield line(Layer.BORDER, ((x, y), halfway(*plane.edge(position, side))), color, 0.12)
    for side, sign in look.signs:
        yield from _sign(halfway(*plane.edge(position, side)), sign, square)
    if look.disc is not None:
        yield from _piece((x, y), look.shape, look.disc, disc_radius(layout))

    ink = readable_on(color_under_text(look, layout)) if look.ink is None else look.ink
    if look.split:
        yield from _split((x, y), look.split, ink)
    if look.marks:
        spots, size = plane.spots(position, look.marks)
        for mark in look.marks:
            fitted = min(size, size / (ems(mark) or 1))
            yield write(spots[mark], mark, fitted, GREY if look.ink is None and ink == INK else ink)
    elif text := shortened(look.text):
        size, room = (0.58, 0.88) if look.disc is None else (0.42, 0.68)
        if layout.corners:
            size, y = min(size, 0.52), y + 0.05
        size = min(size, room / (ems(text) or 1))
        yield write((x, y), text, size, ink, "italic" if look.italic else "bold")


def _sign(point: Point, sign: str, paper: int) -> Iterator[Figure]:
    yield Figure("circle", Layer.HALO, (point,), size=0.15, fill=paper)
    yield write(
        point, shortened(sign), min(0.36, 0.3 / (ems(sign) or 1)), readable_on(paper), "bold"
    )


def _split(middle: Point, texts: tuple[str, ...], ink: int) -> Iterator[Figure]:
    x, y = middle
    yield line(Layer.GRID, [(x - 0.48, y - 0.48), (x + 0.48, y + 0.48)], ink, 0.025)
    for text, offset in zip(map(shortened, texts), (-0.21, 0.21), strict=True):
        if text:
            size = min(0.33, 0.42 / (ems(text) or 1))
            yield write((x + offset, y - offset * 1.1), text, size, ink, "bold")


def _piece(middle: Point, shape: str, color: int, radius: float) -> Iterator[Figure]:
    (x, y), rim = middle, blend(color, 0, 0.45)
    if shape == "disc":
        yield Figure("circle", Layer.PIECE, (middle,), size=radius, fill=color, stroke=rim)
    elif shape == "ring":
        yield Figure("circle", Layer.PIECE, (middle,), size=0.27, stroke=color, width=0.09)
    elif shape == "dot":
        yield Figure("circle", Layer.PIECE, (middle,), size=0.1, fill=color)
    elif shape == "cross":
        for dy in (0.23, -0.23):
            yield line(Layer.PIECE, [(x - 0.23, y - dy), (x + 0.23, y + dy)], color, 0.09)
    else:
        points = tuple((x + dx, y + dy) for dx, dy in _OUTLINES[shape])
        yield Figure("polygon", Layer.PIECE, points, fill=color, stroke=rim, width=0.03)
