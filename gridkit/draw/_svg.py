"""Pictures as SVG. They have no ids, style sheets or scripts, so many can share a page."""

import html
import math
import numbers
from collections.abc import Iterable

from gridkit._rules.layout import Layout
from gridkit._values.errors import OptionsError, quote
from gridkit.draw._drawing import Drawing
from gridkit.draw._figures import INK, Figure, channels, ems, printable, write
from gridkit.draw._subject import Highlights, Link, Marks, Source

_UNITS = 100  # To a cell. Browsers mistreat tiny font sizes, even when they are scaled up.
_FONTS = "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', 'Noto Sans', sans-serif"


def svg(
    source: Source,
    *,
    highlights: Highlights | None = None,
    marks: Marks | None = None,
    links: Iterable[Link] = (),
    coordinates: bool = True,
    last_move: bool = True,
    status: bool = False,
    cell_size: float = 48,
    layout: Layout | None = None,
) -> str:
    """Draw a game as a spectator sees it, a view as its player does, or a bare board.

    Args:
        source: A game, a view or a board. A board's cells are drawn as their `str()`, unless
            they are `Look` objects.
        highlights: For each role, cells, or pairs of a cell and a small mark or a side such as
            "top". The roles "unit", "pattern", "placement" and "elimination" have fixed styles,
            and each other role gets a colour of its own.
        marks: Small marks to draw in some cells instead of their own, such as candidates.
        links: Arrows, each from one cell or mark to another.
        coordinates: Whether to name the rows and columns.
        last_move: Whether to mark the last move and the winning line.
        status: Whether to write the turn or result, the score and the status below the board.
        cell_size: The width of a cell, in pixels.
        layout: A layout to use instead of the game's.

    Examples:
        >>> import gridkit
        >>> svg(gridkit.create("connect-four"), highlights={"threat": [(5, 3)]})[:4]
        '<svg'
    """
    drawing = Drawing(source, coordinates=coordinates, layout=layout)
    subject, (width, height) = drawing._subject, drawing.size
    shown_marks = subject.marks(marks)
    figures = [f for at in subject.positions for f in drawing.cell(at, shown_marks.get(at))]
    highlighted = drawing.highlights(highlights or {}, links, shown_marks)
    rewritten = {figure.points for figure in highlighted if figure.kind == "text"}
    figures = [f for f in figures if f.kind != "text" or f.points not in rewritten]
    figures += drawing.fixed() + highlighted
    if last_move:
        figures += drawing.last_move() + drawing.outcome()
    if status:
        caption, height = captioned(subject.standing(), width, height)
        figures += caption
    elements = map(element, sorted(dict.fromkeys(figures), key=lambda figure: figure.layer))
    description = ". ".join([subject.title, *subject.standing()])
    return document(elements, width, height, cell_size, description)


def captioned(parts: list[str], width: float, height: float) -> tuple[list[Figure], float]:
    """Lines of text below a picture, and its new height."""
    size, room, lines = min(0.2 + 0.016 * width, 0.6), width - 0.3, list[str]()
    is_one_line = ems(" - ".join(parts)) * size * 0.85 < room
    for part in parts:
        is_open = len(lines) > (not is_one_line)  # If it takes several, the first part has its own.
        if is_open and ems(joined := f"{lines[-1]} \N{MIDDLE DOT} {part}") * size * 0.85 < room:
            lines[-1] = joined
        else:
            lines.append(part)
    figures = []
    for text in lines:
        fitted = min(size, room / (0.85 * ems(text) or 1))  # Prose is narrower than digits.
        figures.append(write((width / 2, height + 0.4 * size), text, fitted, INK))
        height += 1.45 * size
    return figures, height


def positive(value: float, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not 0 < value < math.inf:
        raise OptionsError(f"{name} must be a number above 0, not {quote(value)}")
    return float(value)


def document(
    elements: Iterable[str], width: float, height: float, cell_size: float, title: str
) -> str:
    cell_size, wide, high = positive(cell_size, "cell_size"), _number(width), _number(height)
    # The paper overhangs, because the size in pixels is rounded up.
    paper = f'width="{_number(width + 0.2)}" height="{_number(height + 0.2)}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 {wide} {high}"'
            f' width="{math.ceil(width * cell_size)}" height="{math.ceil(height * cell_size)}"'
            f' font-family="{_FONTS}" text-anchor="middle" fill="none">',
            f"<title>{_escaped(printable(title))}</title>",
            f'<rect x="-10" y="-10" {paper} fill="#ffffff"/>',
            *elements,
            "</svg>\n",
        ]
    )


def element(figure: Figure) -> str:
    paint = "" if figure.fill is None else f' fill="#{channels(figure.fill).hex()}"'
    if figure.stroke is not None:
        paint += f' stroke="#{channels(figure.stroke).hex()}"'
        paint += f' stroke-width="{_number(figure.width)}"'
        if figure.dashed:
            paint += ' stroke-dasharray="7 5"'
        elif figure.kind == "line":
            paint += ' stroke-linecap="round" stroke-linejoin="round"'
    if figure.kind in ("polygon", "line"):
        points = " ".join(f"{_number(x)},{_number(y)}" for x, y in figure.points)
        return f'<{"polyline" if figure.kind == "line" else "polygon"} points="{points}"{paint}/>'
    ((x, y),), size = figure.points, _number(figure.size)
    if figure.kind == "circle":
        return f'<circle cx="{_number(x)}" cy="{_number(y)}" r="{size}"{paint}/>'
    paint += {"bold": ' font-weight="bold"', "italic": ' font-style="italic"'}.get(figure.style, "")
    if figure.anchor != "middle":
        paint += f' text-anchor="{figure.anchor}"'
    baseline = _number(y + 0.35 * figure.size)  # Not every program knows `dominant-baseline`.
    text = _escaped(figure.text)
    return f'<text x="{_number(x)}" y="{baseline}" font-size="{size}"{paint}>{text}</text>'


def _number(length: float) -> str:
    return f"{round(length * _UNITS, 1):g}"


def _escaped(text: str) -> str:
    """In ASCII, so that the file is right in whatever encoding it is written."""
    return html.escape(text).encode("ascii", "xmlcharrefreplace").decode()
