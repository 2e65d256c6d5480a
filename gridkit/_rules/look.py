"""What rules tell a view that knows no game: how a cell looks, and how a move is entered."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeVar, get_args

import attrs

from gridkit._values.errors import quote
from gridkit._values.position import Position

Side = Literal["top", "right", "bottom", "left"]
Shape = Literal["disc", "ring", "dot", "square", "diamond", "cross", "star"]
SIDES: tuple[Side, ...] = get_args(Side)
_SHAPES = get_args(Shape)
_T = TypeVar("_T")


def check_choice(what: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{what} is one of {', '.join(choices)}, not {quote(value)}")


def by_side(values: Mapping[Any, _T] | Iterable[tuple[Any, _T]]) -> tuple[tuple[Side, _T], ...]:
    """Pairs of side and value, clockwise from the top, so that equal mappings compare equal."""
    if not values:
        return ()
    given = dict(values)
    for side in given:
        check_choice("a side", side, SIDES)
    return tuple((side, given[side]) for side in SIDES if side in given)


def side_colors(
    colors: Mapping[Any, int] | Iterable[tuple[str, int]],
) -> tuple[tuple[Side, int], ...]:
    return by_side(colors) if colors else ()


def side_texts(
    signs: Mapping[Any, object] | Iterable[tuple[str, object]],
) -> tuple[tuple[Side, str], ...]:
    return tuple([(side, str(sign)) for side, sign in by_side(signs)]) if signs else ()


def texts(values: Iterable[object]) -> tuple[str, ...]:
    return tuple(map(str, values)) if values else ()


def _path(cells: Iterable[Position]) -> tuple[Position, ...]:
    return tuple(cells)


@attrs.frozen(repr=False)
class Look:
    """How to draw a cell. Colours are 0xRRGGBB; `None` leaves the choice to the view.

    Examples:
        >>> Look(disc=0xC08040, shape="square").to_json()
        {'text': '', 'color': None, 'disc': 12615744, 'ink': None, 'shape': 'square'}
    """

    text: str = ""
    """A few characters for the middle of the cell."""
    color: int | None = attrs.field(default=None, kw_only=True)
    """The colour of the square."""
    disc: int | None = attrs.field(default=None, kw_only=True)
    """The colour of a piece on the square, if there is one. It is round unless it has a `shape`."""
    ink: int | None = attrs.field(default=None, kw_only=True)
    """The colour of the text and the marks."""
    shape: Shape = attrs.field(default="disc", kw_only=True)
    """The piece's shape: "disc", "ring", "dot", "square", "diamond", "cross" or "star"."""
    marks: tuple[str, ...] = attrs.field(default=(), kw_only=True, converter=texts)
    """Small marks, drawn instead of `text`. Those in `Layout.keypad` keep to their own spots."""
    edges: tuple[tuple[Side, int], ...] = attrs.field(
        default=(), kw_only=True, converter=side_colors
    )
    """Coloured bars on the sides of a square cell. Give a mapping, such as `{"top": 0xFF0000}`."""
    spokes: tuple[tuple[Side, int], ...] = attrs.field(
        default=(), kw_only=True, converter=side_colors
    )
    """Coloured bars from the middle of the cell to its sides, under any piece, as for a loop."""
    signs: tuple[tuple[Side, str], ...] = attrs.field(
        default=(), kw_only=True, converter=side_texts
    )
    """A character on a side of the cell, over the grid line, such as `{"right": "<"}`."""
    split: tuple[str, ...] = attrs.field(default=(), kw_only=True, converter=texts)
    """Two small texts, below and above a diagonal from the top left corner, as in Kakuro."""
    italic: bool = attrs.field(default=False, kw_only=True)
    """Whether the text is italic rather than bold, as for a digit that the player wrote."""
    alert: bool = attrs.field(default=False, kw_only=True)
    """Whether the cell breaks a rule. Views flag it with more than a colour."""
    name: str = attrs.field(default="", kw_only=True, eq=False)
    """What a screen reader says for the cell, such as "black king"; by default, the text. It is
    not drawn, so looks that differ only in name are equal."""

    def __attrs_post_init__(self) -> None:
        check_choice("a shape", self.shape, _SHAPES)
        if self.split and len(self.split) != 2:
            raise ValueError(f"a split has two texts, not {quote(self.split)}")

    def __repr__(self) -> str:
        return f"Look({', '.join(f'{key}={value!r}' for key, value in self.to_json().items())})"

    def to_json(self) -> dict[str, Any]:
        """`text`, `color`, `disc` and `ink`, and those of the other fields that are set."""
        extras = {
            "shape": self.shape != "disc" and self.shape,
            "marks": list(self.marks),
            "edges": dict(self.edges),
            "spokes": dict(self.spokes),
            "signs": dict(self.signs),
            "split": list(self.split),
            "italic": self.italic,
            "alert": self.alert,
            "name": self.name,
        }
        always = {"text": self.text, "color": self.color, "disc": self.disc, "ink": self.ink}
        return always | {key: value for key, value in extras.items() if value}


@attrs.frozen(kw_only=True)
class Gesture:
    """One way to enter a move: click the cells of `path`, then press `key` or the button `label`.

    Any part may be missing. With nothing but a path, the last click makes the move.
    """

    path: tuple[Position, ...] = attrs.field(default=(), converter=_path)
    """The cells to click, in order."""
    key: str | None = None
    """A lower-case character, or "up", "down", "left", "right" or "delete"."""
    label: str | None = None
    """The text of a button that does what the key does."""
    edge: Side | None = None
    """A side of the path's last cell. A click near that side makes the move."""
    mark: str | None = None
    """A symbol of `Layout.keypad`. With the pencil on, its key or its spot makes the move."""

    def __attrs_post_init__(self) -> None:
        if self.edge is not None:
            check_choice("an edge", self.edge, SIDES)
