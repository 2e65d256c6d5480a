"""The lines between the cells of a text picture.

The board is a table of slots, whose odd rows and columns hold cells, and whose even ones hold the
walls between them.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from gridkit._rules.look import SIDES, Look, Side
from gridkit._values.position import Position
from gridkit.draw._figures import columns, printable
from gridkit.draw._subject import Subject

Slot = tuple[int, int]

_STEPS = dict(zip(SIDES, ((-1, 0), (0, 1), (1, 0), (0, -1)), strict=True))
# By the walls that meet there: 1 for the one above, 2 on the right, 4 below and 8 on the left.
_JOINTS = " │─└││┌├─┘─┴┐┤┬┼"


class Wall(NamedTuple):
    strokes: str  # Across, and down.
    color: int | None = None
    sign: str = ""  # It replaces the middle of the stroke.


NO_WALL = Wall("  ")


class Walls(dict[Slot, Wall]):
    def __init__(self, subject: Subject, looks: Mapping[Position, Look]) -> None:
        self._subject, layout = subject, subject.layout
        self._spoked = {self._slot(at, side) for at in looks for side, _ in looks[at].spokes}
        if layout.grid == "hexagons":
            return
        caged = {self._slot(at, side) for cage in layout.cages for at in cage for side in SIDES}
        cages, regions = set(self._borders(layout.cages)), set(self._borders(layout.regions))
        self.update(dict.fromkeys(cages, Wall("┄┆")))
        inside_cages = caged - cages
        self.update(dict.fromkeys(regions - inside_cages, Wall("─│")))
        for at, look in looks.items():
            self.update({self._slot(at, side): Wall("─│", color) for side, color in look.edges})
        for at, look in looks.items():
            for side, sign in look.signs:
                self.write(at, side, sign)

    def _slot(self, at: Position, side: Side) -> Slot:
        (row, col), (down, right) = self._subject.turned(at), _STEPS[side]
        sign = -1 if self._subject.is_flipped else 1
        return 2 * row + 1 + sign * down, 2 * col + 1 + sign * right

    def _borders(self, groups: Iterable[Iterable[Position]]) -> Iterator[Slot]:
        for group in map(set, groups):
            for at in group:
                for side, (down, right) in _STEPS.items():
                    if (at.row + down, at.col + right) not in group:
                        yield self._slot(at, side)

    def thicken(self, at: Position, side: Side) -> None:
        if not self._subject.layout.spokes and (wall := self.get(slot := self._slot(at, side))):
            self[slot] = wall._replace(strokes="━┃")

    def write(self, at: Position, side: Side, sign: str, color: int | None = None) -> None:
        """A wall between two columns has room for one narrow character."""
        if self._subject.layout.grid != "hexagons" and (sign := printable(sign)[:1]):
            wall = self.get(slot := self._slot(at, side), NO_WALL)
            sign = sign if columns(sign) == 1 else "*"
            self[slot] = Wall(wall.strokes, wall.color if color is None else color, sign)

    def sign(self, y: int, x: int) -> str:
        """What stands in the middle of a slot: its wall's sign, or a spoke that goes through."""
        return self.get((y, x), NO_WALL).sign or "│─"[y % 2] * ((y, x) in self._spoked)

    def joint(self, y: int, x: int) -> str:
        meeting = (self.get((y + down, x + right), NO_WALL) for down, right in _STEPS.values())
        return _JOINTS[sum(1 << bit for bit, wall in enumerate(meeting) if wall.strokes.strip())]


def spokes_joint(look: Look, is_flipped: bool) -> tuple[str, str, str]:
    """What continues a cell's spokes to its left, joins them in its middle, and goes right."""
    sides = {(SIDES.index(side) + 2 * is_flipped) % 4 for side, _ in look.spokes}
    return " ─"[3 in sides], _JOINTS[sum(1 << side for side in sides)], " ─"[1 in sides]
