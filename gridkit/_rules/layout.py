"""The parts of a board's picture that no move changes, and titles for presets."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, get_args

import attrs

from gridkit._rules.look import Side, by_side, check_choice, side_colors, texts
from gridkit._values.position import Position, as_position

Grid = Literal["squares", "hexagons", "crossings", "dots"]
_Pair = tuple[int, int]


def _cells(positions: Iterable[_Pair]) -> frozenset[Position]:
    return frozenset(map(as_position, positions))


def _groups(groups: Iterable[Iterable[_Pair]]) -> tuple[tuple[Position, ...], ...]:
    return tuple(tuple(map(as_position, group)) for group in groups)


def _cell_texts(
    values: Mapping[Any, object] | Iterable[tuple[_Pair, object]],
) -> tuple[tuple[Position, str], ...]:
    pairs = values.items() if isinstance(values, Mapping) else values
    return tuple(sorted({as_position(at): str(text) for at, text in pairs}.items()))


def _players(names: Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _labels(
    labels: Mapping[Any, Iterable[object]] | Iterable[tuple[str, Iterable[object]]],
) -> tuple[tuple[Side, tuple[str, ...]], ...]:
    return tuple((side, texts(line)) for side, line in by_side(labels))


@attrs.frozen(kw_only=True)
class Layout:
    """The shape of a board and what is printed on and around it. Rules give it to `Start`.

    Every player sees the layout. A field takes any iterable, and keeps it as the type shown. Give
    `corners`, `captions`, `labels` and `sides` as mappings.

    Examples:
        >>> Layout(grid="hexagons", col_names="abc", sides={"top": 0xFF0000}).to_json()
        {'grid': 'hexagons', 'sides': {'top': 16711680}, 'col_names': ['a', 'b', 'c']}
    """

    grid: Grid = "squares"
    """How cells are drawn: as "squares"; as "hexagons", each row half a cell to the right of the
    row above; as the "crossings" of lines; or as squares with only "dots" at their corners."""
    missing: frozenset[Position] = attrs.field(default=frozenset(), converter=_cells)
    """Positions that are not part of the board, and are not drawn."""
    regions: tuple[tuple[Position, ...], ...] = attrs.field(default=(), converter=_groups)
    """Groups of cells with a thick border, such as sudoku's boxes."""
    cages: tuple[tuple[Position, ...], ...] = attrs.field(default=(), converter=_groups)
    """Groups of cells with a dashed border just inside them."""
    lines: tuple[tuple[Position, ...], ...] = attrs.field(default=(), converter=_groups)
    """Faint lines, each through the middles of its cells in order, such as a diagonal."""
    corners: tuple[tuple[Position, str], ...] = attrs.field(default=(), converter=_cell_texts)
    """A small clue for the top left corner of a cell, by position."""
    captions: tuple[tuple[Position, str], ...] = attrs.field(default=(), converter=_cell_texts)
    """A heading that starts above a cell, by position. The cell is in row 0 or below a gap."""
    labels: tuple[tuple[Side, tuple[str, ...]], ...] = attrs.field(default=(), converter=_labels)
    """Clues outside the grid: for a side, a text for each row or column. Spaces separate the
    clues in a text, so `{"top": ["3 1", "2"]}` stacks 3 and 1 above the first column."""
    sides: tuple[tuple[Side, int], ...] = attrs.field(default=(), converter=side_colors)
    """The colours of the board's sides, such as those that a player must join."""
    spokes: bool = False
    """True if a move on a side draws a line across it, as `Look.spokes` does. The marks of the last
    move and of a hint then go from the middle of one cell to the next, and not along the side."""
    row_names: tuple[str, ...] = attrs.field(default=(), converter=texts)
    """The rows' coordinates as the notation writes them, from row 0."""
    col_names: tuple[str, ...] = attrs.field(default=(), converter=texts)
    """The columns' coordinates as the notation writes them, from column 0."""
    coordinates: bool = True
    """False for a game whose notation names no row or column. Otherwise, if there are no names,
    pictures number the rows and columns as `r2c3` does."""
    flipped: tuple[str, ...] = attrs.field(default=(), converter=_players)
    """The players who sit at row 0's end, and so see the board turned half way round."""
    keypad: tuple[str, ...] = attrs.field(default=(), converter=texts)
    """The symbols that a player writes in cells. Each has a spot in a cell, in reading order, with
    `ceil(sqrt(count))` spots to a row. A symbol's lower case is the `Gesture.key` for it."""
    help: str = ""
    """A sentence that tells a new player the goal."""
    rules: str = ""
    """The rules in full, with the notation, as plain text. A blank line ends a paragraph."""

    def __attrs_post_init__(self) -> None:
        check_choice("a grid", self.grid, get_args(Grid))

    def to_json(self) -> dict[str, Any]:
        """The fields that are set. A position is `[row, col]`, and a text at a position is
        `[[row, col], text]`."""
        fields = {
            "grid": self.grid != "squares" and self.grid,
            "missing": [list(at) for at in sorted(self.missing)],
            "regions": [[list(at) for at in group] for group in self.regions],
            "cages": [[list(at) for at in group] for group in self.cages],
            "lines": [[list(at) for at in group] for group in self.lines],
            "corners": [[list(at), text] for at, text in self.corners],
            "captions": [[list(at), text] for at, text in self.captions],
            "labels": {side: list(line) for side, line in self.labels},
            "sides": dict(self.sides),
            "spokes": self.spokes,
            "row_names": list(self.row_names),
            "col_names": list(self.col_names),
            "flipped": list(self.flipped),
            "keypad": list(self.keypad),
            "help": self.help,
            "rules": self.rules,
        }
        given = {name: value for name, value in fields.items() if value}
        return given if self.coordinates else given | {"coordinates": False}


def misfit(layout: Layout, rows: int, cols: int) -> str | None:
    """Why a layout does not fit a board of this size; `None` if it does."""
    places = {
        "missing": sorted(layout.missing),
        "regions": [at for group in layout.regions for at in group],
        "cages": [at for group in layout.cages for at in group],
        "lines": [at for group in layout.lines for at in group],
        "corners": [at for at, _ in layout.corners],
        "captions": [at for at, _ in layout.captions],
    }
    for name, positions in places.items():
        for row, col in positions:
            if not (0 <= row < rows and 0 <= col < cols):
                return f"the layout's {name} has ({row}, {col}), which is off the board"
    lines = [("row_names", layout.row_names, rows), ("col_names", layout.col_names, cols)]
    for side, line in layout.labels:
        lines.append((f"{side} labels", line, cols if side in ("top", "bottom") else rows))
    for name, line, wanted in lines:
        if line and len(line) != wanted:
            return f"the layout has {len(line)} {name}, and the board needs {wanted}"
    return None


class Preset(dict[str, Any]):
    """A value for `Rules.presets`: a dict of options, with a title for menus.

    Examples:
        >>> small = Preset("8 x 5", cols=8, rows=5)
        >>> small.title, small == {"cols": 8, "rows": 5}
        ('8 x 5', True)
    """

    def __init__(self, title: str, /, **options: Any) -> None:
        super().__init__(options)
        self.title = title
