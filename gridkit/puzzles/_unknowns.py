"""What a player fills in: digits or shading in cells, and lines along or across their sides.

An unknown is a `Position`, a `Border` or a `Link`. Its value is a small integer: a digit, or 1 for
shading or a line and 0 for none.
"""

from collections.abc import Iterable, Mapping
from typing import Any, Self, TypeAlias

from gridkit._rules.look import SIDES, Look, Side, check_choice
from gridkit._values.board import Pair, new_tuple
from gridkit._values.position import Position

SYMBOLS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
SHADED = Look(color=0x2A3347)


class Edge(tuple[int, int, Side, str]):
    """A side of a cell, kept as the top or the left of a cell that may be just off the board."""

    __slots__ = ()

    def __new__(cls, cell: Pair, side: Side) -> Self:
        row, col = cell
        if side == "bottom":
            row, side = row + 1, "top"
        elif side == "right":
            col, side = col + 1, "left"
        elif side != "top" and side != "left":
            check_choice("a side", side, SIDES)
        return tuple.__new__(cls, (row, col, side, cls.__name__))

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self[:2], self[2]

    def __repr__(self) -> str:
        return f"{self[3]}({self[:2]}, {self[2]!r})"

    @classmethod
    def around(cls, cell: Pair) -> list[Self]:
        """Those of a cell's four sides: top, right, bottom and left."""
        (row, col), kind = cell, cls.__name__
        return [
            new_tuple(cls, (row, col, "top", kind)),
            new_tuple(cls, (row, col + 1, "left", kind)),
            new_tuple(cls, (row + 1, col, "top", kind)),
            new_tuple(cls, (row, col, "left", kind)),
        ]

    @property
    def sides(self) -> tuple[tuple[Position, Side], tuple[Position, Side]]:
        """The two cells that it lies between, each with its own name for that side."""
        row, col, side, _ = self
        if side == "top":
            return (Position(row, col), "top"), (Position(row - 1, col), "bottom")
        return (Position(row, col), "left"), (Position(row, col - 1), "right")

    @property
    def ends(self) -> tuple[Pair, Pair]:
        """The points that a line here joins."""
        raise NotImplementedError


class Border(Edge):
    """A line along a side of a cell, as in Slitherlink. It joins two corners.

    Examples:
        >>> Border((0, 0), "right") == Border((0, 1), "left")
        True
    """

    __slots__ = ()

    @property
    def ends(self) -> tuple[Pair, Pair]:
        """The corners that it joins, each named by the cell below it and to its right."""
        row, col, side, _ = self
        return (row, col), (row, col + 1) if side == "top" else (row + 1, col)


class Link(Edge):
    """A line across a side of a cell, as in Masyu. It joins the middles of two cells."""

    __slots__ = ()

    @property
    def ends(self) -> tuple[Pair, Pair]:
        """The cells that it joins."""
        row, col, side, _ = self
        return (row - 1, col) if side == "top" else (row, col - 1), (row, col)


Unknown: TypeAlias = Pair | Edge
Solution: TypeAlias = Mapping[Unknown, int]


class Digits:
    """Each of `cells` takes one of `digits`, which run from 0 to 35 at most."""

    def __init__(self, cells: Iterable[Pair], digits: Iterable[int]) -> None:
        self.unknowns: tuple[Unknown, ...] = tuple(cells)
        self.values = tuple(sorted(set(digits)))
        if not self.values or self.values[0] < 0 or self.values[-1] >= len(SYMBOLS):
            raise ValueError(f"digits run from 0 to {len(SYMBOLS) - 1}, not {self.values}")


class Shading:
    """Each of `cells` is shaded (1) or not (0).

    Args:
        cells: The cells that the player may shade.
        name: What shading stands for, such as "bulb", if it is a thing in the cell.
        look: How a shaded cell looks.
    """

    values = (0, 1)

    def __init__(self, cells: Iterable[Pair], name: str = "", look: Look = SHADED) -> None:
        self.unknowns: tuple[Unknown, ...] = tuple(cells)
        self.name, self.look = name, look


class Lines:
    """Each of `edges` has a line (1) or none (0). They are all `Border`s, or all `Link`s."""

    values = (0, 1)

    def __init__(self, edges: Iterable[Edge]) -> None:
        self.unknowns: tuple[Unknown, ...] = tuple(dict.fromkeys(edges))
        if len(set(map(type, self.unknowns))) > 1:
            raise ValueError("a puzzle's lines are all borders or all links")


Unknowns: TypeAlias = Digits | Shading | Lines


def cell_of(unknown: Unknown) -> Position:
    """The cell that an unknown is in, or else beside."""
    return Position(unknown[0], unknown[1])


def is_cell(clue: object) -> bool:
    """Whether a constraint's `at` names a cell, as against a label, a path or nothing."""
    return isinstance(clue, tuple) and len(clue) == 2 and type(clue[0]) is int
