"""A board as figures, for any toolkit to paint, and the way back from a point to a cell."""

import math
from collections.abc import Callable, Iterable

from gridkit._rules.layout import Layout
from gridkit._rules.look import SIDES, Look, Side
from gridkit._values.board import Pair
from gridkit._values.outcome import Outcome
from gridkit._values.position import Position
from gridkit.draw import _highlights
from gridkit.draw._cells import cell_figures
from gridkit.draw._figures import Figure, Point
from gridkit.draw._furniture import Margins, on_the_board
from gridkit.draw._plane import Plane
from gridkit.draw._subject import Highlights, Link, Marks, Source, Subject


class Drawing:
    """The figures that `svg` is made of, for a program that paints them itself.

    It follows its game or view, so after a move only the cells of the diff need painting again.
    Lengths are in cells, from the top left of the picture.

    Args:
        source: A game, a view or a board.
        coordinates: Whether to name the rows and columns.
        layout: A layout to use instead of the game's.

    Examples:
        >>> import gridkit
        >>> drawing = Drawing(gridkit.create("connect-four"))
        >>> [figure.kind for figure in drawing.cell((5, 3))]
        ['polygon', 'circle']
        >>> drawing.cell_at(drawing.point((5, 3)))
        Position(row=5, col=3)
    """

    def __init__(
        self, source: Source, *, coordinates: bool = True, layout: Layout | None = None
    ) -> None:
        self._subject = subject = Subject(source, layout)
        self._layout, board = subject.layout, subject.board
        self._plane = Plane(board.rows, board.cols, subject.layout, subject.is_flipped)
        self._margins = Margins(subject, self._plane, coordinates)
        self._plane.origin = self._margins.room["left"], self._margins.room["top"]

    @property
    def size(self) -> tuple[float, float]:
        """The width and height of the picture, with its margins."""
        plane, room = self._plane, self._margins.room
        left, top = plane.origin
        return left + plane.width + room["right"], top + plane.height + room["bottom"]

    # Figures

    def fixed(self) -> list[Figure]:
        """What no move changes: borders, clues and coordinates."""
        return [*on_the_board(self._subject, self._plane), *self._margins.figures()]

    def cell(self, position: Pair, marks: Iterable[object] | None = None) -> list[Figure]:
        """A cell as it is now, with `marks` instead of its own small marks if they are given."""
        at = self._subject.position(position)
        return self._cell(at, self._subject.look(at, marks))

    def last_move(self) -> list[Figure]:
        """The marks of the cells, or the edge, where the last move was made."""
        return self._marked(self._subject.last_move(), None, self._subject.look)

    def outcome(self) -> list[Figure]:
        """The marks of the cells that decided the game, such as the winning line."""
        return self._marked([], self._subject.outcome, self._subject.look)

    def highlights(
        self, highlights: Highlights, links: Iterable[Link] = (), marks: Marks | None = None
    ) -> list[Figure]:
        """Cells, sides and small marks in the colours of their roles, and arrows. See `svg`."""
        subject, plane, layout = self._subject, self._plane, self._layout
        roles, shown, figures = subject.roles(highlights), subject.marks(marks), list[Figure]()
        for role, color in _highlights.role_colors(roles).items():
            for at, symbol in roles[role]:
                look = subject.look(at, shown.get(at))
                if symbol is None:
                    figures += _highlights.cell_highlight(plane, layout, at, look, role, color)
                elif side := subject.side(look, symbol):
                    figures.append(_highlights.side_highlight(plane, at, side, role, color))
                else:
                    figures += _highlights.mark_highlight(plane, at, look, symbol, role, color)
        for link in links:
            ends = map(subject.target, link)
            start, end = (self._point(at, symbol, shown.get(at)) for at, symbol in ends)
            figures += _highlights.arrow(start, end, clearance=0.16)
        return figures

    def _cell(self, at: Position, look: Look) -> list[Figure]:
        if at in self._layout.missing:
            return []
        return list(cell_figures(self._plane, self._layout, at, look))

    def _marked(
        self,
        played: list[tuple[Position, Side | None]],
        outcome: Outcome | None,
        look: Callable[[Position], Look],
    ) -> list[Figure]:
        plane, layout = self._plane, self._layout
        decisive = outcome.positions if outcome else ()
        is_won = outcome is not None and outcome.winner is not None
        return [
            _highlights.last_move_mark(plane, layout, at, look(at), edge) for at, edge in played
        ] + [_highlights.outcome_mark(plane, layout, at, look(at), is_won) for at in decisive]

    # From cells to points

    def point(self, position: Pair, symbol: object = None) -> Point:
        """The middle of a cell, or the spot of a small mark in it."""
        return self._point(self._subject.position(position), symbol, None)

    def _point(self, at: Position, symbol: object, marks: Iterable[object] | None) -> Point:
        if symbol is None:
            return self._plane.middle(at)
        spots, _ = self._plane.spots(at, (*self._subject.look(at, marks).marks, str(symbol)))
        return spots[str(symbol)]

    def outline(self, position: Pair, scale: float = 1) -> tuple[Point, ...]:
        """The corners of a cell, scaled about its middle."""
        return self._plane.corners(self._subject.position(position), scale)

    def edge(self, position: Pair, side: Side) -> tuple[Point, Point]:
        """The ends of one side of a cell; or with `Layout.spokes`, of the line across it."""
        return self._plane.stroke(self._subject.position(position), side)

    # From points to cells

    def cell_at(self, point: Point, reach: float = 0) -> Position | None:
        """The cell that holds a point, or else one within `reach` of it; otherwise `None`."""
        x, y = point
        for dx, dy in ((0, 0), (reach, 0), (-reach, 0), (0, reach), (0, -reach)):
            at = self._plane.nearest((x + dx, y + dy))
            if at in self._subject.board and at not in self._layout.missing:
                return at
        return None

    def edge_at(self, position: Pair, point: Point) -> Side:
        """The side of a cell that is nearest to a point."""
        return min(
            SIDES, key=lambda side: sum(math.dist(end, point) for end in self.edge(position, side))
        )

    def symbol_at(self, position: Pair, point: Point) -> str | None:
        """The keypad's symbol whose spot in a cell is nearest to a point, if there is a keypad."""
        spots, _ = self._plane.spots(self._subject.position(position), ())
        return min(spots, key=lambda symbol: math.dist(spots[symbol], point), default=None)
