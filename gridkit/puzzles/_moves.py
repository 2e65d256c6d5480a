"""The cells and moves that all genres share."""

import re
from collections.abc import Iterator
from typing import Literal

import attrs

from gridkit._rules.look import SIDES, Gesture, Side
from gridkit._values.errors import NotationError, quote
from gridkit._values.position import Position, as_position
from gridkit.puzzles._unknowns import SYMBOLS

Action = Literal["place", "mark", "erase", "draw", "cross"]
_LINE_KEYS = dict(zip(SIDES, "wdsa", strict=True))
_CROSS_KEYS = dict(zip(SIDES, "ilkj", strict=True))
_MOVE = re.compile(
    r"(?P<cross>cross )?(?P<cell>r[0-9]+c[0-9]+)"
    r"(?: (?P<side>top|right|bottom|left)| ?(?P<sign>[=~]) ?(?P<digit>[0-9]{1,9}|\.))?"
)


@attrs.frozen
class Cell:
    """What a cell of a puzzle shows."""

    clue: str | None = None
    """What the puzzle prints in it."""
    value: int | None = None
    """Its digit; or 1 if it is shaded and 0 if it is crossed out. `None` is a blank."""
    marks: tuple[int, ...] = ()
    """The pencil marks. A digit hides them, until it is erased."""
    lines: tuple[Side, ...] = ()
    """The sides that have a line."""
    crosses: tuple[Side, ...] = ()
    """The sides that are marked as having none."""
    is_met: bool = False
    """Whether the entries meet the constraints that are `at` this cell."""
    is_broken: bool = False
    """Whether it takes part in breaking a rule."""

    def __str__(self) -> str:
        return self.clue or "." if self.value is None else SYMBOLS[self.value]


@attrs.frozen
class Move:
    """A move in a puzzle. All but "place" and "erase" take themselves back when played again.

    | Action | Notation |
    |---|---|
    | "place", "mark" and "erase" a digit | `r2c3=5`, `r2c3~5`, `r2c3=.` |
    | "draw" shading, or a line | `r2c3`, `r2c3 top` |
    | "cross" out a cell, or a side | `cross r2c3`, `cross r2c3 top` |
    """

    action: Action
    position: Position = attrs.field(converter=as_position)
    digit: int | None = attrs.field(default=None, kw_only=True)
    side: Side | None = attrs.field(default=None, kw_only=True)
    """Between two cells, it is the top or the left of the second."""

    def __str__(self) -> str:
        cell = self.position.notation
        if self.action in ("draw", "cross"):
            return f"{'cross ' * (self.action == 'cross')}{cell}{f' {self.side}' * bool(self.side)}"
        sign = "~" if self.action == "mark" else "="
        return f"{cell}{sign}{'.' if self.digit is None else self.digit}"


def parse_move(text: str, examples: str) -> Move:
    match = _MOVE.fullmatch(" ".join(text.lower().split()))
    if match is None or (match["sign"] and (match["cross"] or match[0].endswith("~."))):
        raise NotationError(f"{quote(text)} is not a move; write one like {examples}")
    at = Position.parse(match["cell"])
    if not match["sign"]:
        side = next((side for side in SIDES if side == match["side"]), None)
        return Move("cross" if match["cross"] else "draw", at, side=side)
    if match["digit"] == ".":
        return Move("erase", at)
    return Move("place" if match["sign"] == "=" else "mark", at, digit=int(match["digit"]))


def cell_gesture(move: Move) -> Gesture:
    path, symbol = (move.position,), SYMBOLS[move.digit or 0]
    return {
        "place": Gesture(path=path, key=symbol.lower(), label=symbol),
        "mark": Gesture(path=path, label=f"Mark {symbol}", mark=symbol),
        "erase": Gesture(path=path, key="delete", label="Erase"),
        "draw": Gesture(path=path),
        "cross": Gesture(path=path, key="x", label="Cross"),
    }[move.action]


def side_gestures(move: Move, sides: list[tuple[Position, Side]]) -> Iterator[Gesture]:
    for at, side in sides:
        if move.action == "draw":
            yield Gesture(path=(at,), edge=side, key=_LINE_KEYS[side], label=side.capitalize())
        else:
            yield Gesture(path=(at,), key=_CROSS_KEYS[side], label=f"Cross {side}")
