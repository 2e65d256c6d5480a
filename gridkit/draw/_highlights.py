"""The figures that point something out: roles, links, the last move and the winning line."""

import itertools
from collections.abc import Iterable, Iterator

from gridkit._rules.layout import Layout
from gridkit._rules.look import Look, Side
from gridkit._values.position import Position
from gridkit.draw._cells import color_under_text, disc_radius, square_color
from gridkit.draw._figures import (
    AMBER,
    GREEN,
    INK,
    RED,
    WHITE,
    Figure,
    Layer,
    Point,
    blend,
    lightness,
    line,
    readable_on,
    write,
)
from gridkit.draw._plane import Plane, direction, towards

_FIXED = {"unit": 0xFFD52E, "pattern": 0x2F6FE0, "placement": GREEN, "elimination": RED}
_OTHERS = 0xE08600, 0x8E44C9, 0x0E9AA7, 0xD6408F, 0x7A8B1E
_LINK = 0x8E44C9
WON = 0x19D36B


def role_colors(roles: Iterable[str]) -> dict[str, int]:
    """The roles in the order of painting: units first, and what a step concludes last."""
    names = list(roles)
    others = zip((name for name in names if name not in _FIXED), itertools.cycle(_OTHERS))
    order = {"unit": 0, "pattern": 1, "elimination": 3, "placement": 4}
    colors = {name: _FIXED[name] for name in names if name in _FIXED} | dict(others)
    return dict(sorted(colors.items(), key=lambda item: order.get(item[0], 2)))


def cell_highlight(
    plane: Plane, layout: Layout, at: Position, look: Look, role: str, color: int
) -> Iterator[Figure]:
    square = square_color(look, layout)
    if lightness(square) < 0.55:  # On a dark square, only a light colour stands out.
        color = blend(color, WHITE, 0.4)
    tint = blend(square, color, 0.22 if lightness(square) > 0.8 else 0.6)
    yield Figure("polygon", Layer.TINT, plane.corners(at, 0.98), fill=tint)
    if role != "unit":
        outline, is_out = plane.corners(at, 0.93), role == "elimination"
        yield Figure("polygon", Layer.GRID, outline, stroke=color, width=0.035, dashed=is_out)


def side_highlight(plane: Plane, at: Position, side: Side, role: str, color: int) -> Figure:
    """A band, or for an elimination a thin dashed line."""
    if role == "elimination":
        ends = plane.stroke(at, side)
        return Figure("line", Layer.PIECE, ends, stroke=color, width=0.07, dashed=True)
    return _band(plane, at, side, blend(color, WHITE, 0.25), 0.2)


def _band(plane: Plane, at: Position, side: Side, color: int, width: float) -> Figure:
    """It lies under any line that is drawn there."""
    layer = Layer.GRID if plane.has_spokes else Layer.BORDER
    return line(layer, plane.stroke(at, side), color, width)


def mark_highlight(
    plane: Plane, at: Position, look: Look, symbol: str, role: str, color: int
) -> Iterator[Figure]:
    """Without colour, an elimination is still struck out, and a placement is still solid."""
    spots, size = plane.spots(at, (*look.marks, symbol))
    (x, y), radius, is_placed = spots[symbol], size * 0.56, role == "placement"
    fill = color if is_placed else blend(WHITE, color, 0.28)
    yield Figure("circle", Layer.HALO, ((x, y),), size=radius, fill=fill, stroke=color, width=0.012)
    yield write((x, y), symbol, size * 0.92, WHITE if is_placed else INK, "bold")
    if role == "elimination":
        reach = radius * 0.85
        yield line(Layer.OVER, [(x - reach, y + reach), (x + reach, y - reach)], color, 0.022)


def arrow(start: Point, end: Point, clearance: float) -> Iterator[Figure]:
    """It bows to one side, so that links along a row or a column cover no other candidate."""
    (dx, dy), (x0, y0), (x1, y1) = direction(start, end), start, end
    bow = (x0 + x1) / 2 + dy * 0.3, (y0 + y1) / 2 - dx * 0.3
    tail, tip = towards(start, bow, clearance), towards(end, bow, clearance)
    curve = [
        (
            (1 - t) ** 2 * tail[0] + 2 * t * (1 - t) * bow[0] + t**2 * tip[0],
            (1 - t) ** 2 * tail[1] + 2 * t * (1 - t) * bow[1] + t**2 * tip[1],
        )
        for t in (step / 12 for step in range(13))
    ]
    yield line(Layer.PIECE, curve, _LINK, 0.022)
    (dx, dy), (x, y) = direction(bow, tip), towards(tip, bow, 0.13)
    head = tip, (x - dy * 0.05, y + dx * 0.05), (x + dy * 0.05, y - dx * 0.05)
    yield Figure("polygon", Layer.PIECE, head, fill=_LINK)


def last_move_mark(
    plane: Plane, layout: Layout, at: Position, look: Look, edge: Side | None
) -> Figure:
    if edge is not None:
        return _band(plane, at, edge, blend(AMBER, WHITE, 0.3), 0.22)
    middle = (plane.middle(at),)
    if look.disc is not None and look.shape == "disc":
        ink = readable_on(color_under_text(look, layout))
        radius = disc_radius(layout) - 0.08 if look.text else 0.17
        return Figure("circle", Layer.OVER, middle, size=radius, stroke=ink, width=0.045)
    return Figure("polygon", Layer.GRID, plane.corners(at, 0.9), stroke=AMBER, width=0.055)


def outcome_mark(plane: Plane, layout: Layout, at: Position, look: Look, is_won: bool) -> Figure:
    color = WON if is_won else RED
    if look.disc is not None and look.shape == "disc":
        middle, radius = (plane.middle(at),), disc_radius(layout) + 0.02
        return Figure("circle", Layer.OVER, middle, size=radius, stroke=color, width=0.09)
    tint, outline = blend(square_color(look, layout), color, 0.2), plane.corners(at, 0.93)
    return Figure("polygon", Layer.TINT, outline, fill=tint, stroke=color, width=0.045)
