"""Dots and boxes: moves are lines on the cells' edges, and two to four players are ranked."""

import functools
from collections.abc import Sequence
from typing import ClassVar, Literal

import attrs

from gridkit import (
    Board,
    Gesture,
    Layout,
    Look,
    NotationError,
    OptionsError,
    Outcome,
    Position,
    Preset,
    Random,
    Rules,
    Start,
    Step,
    Turn,
    as_position,
    hookimpl,
    option,
)

Side = Literal["top", "right", "bottom", "left"]

# For each side: the step to the box beyond it, what that box calls it, and its key.
SIDES: dict[Side, tuple[int, int, Side, str]] = {
    "top": (-1, 0, "bottom", "w"),
    "right": (0, 1, "left", "d"),
    "bottom": (1, 0, "top", "s"),
    "left": (0, -1, "right", "a"),
}
COLORS = {"red": 0xF6B8B2, "blue": 0xAFCBF5, "green": 0xB4E0B9, "yellow": 0xFBE69E}
LAYOUT = Layout(
    grid="dots",
    help="Draw lines; the fourth side of a box wins it, and another turn.",
    rules="""\
The players take turns to draw one side of a box. Whoever draws a box's fourth side wins that box, \
and must move again. One line can win two boxes. When every line is drawn, the players are ranked \
by their boxes, and those with equal numbers share a place.

A move is a box's row and column, then its side: top, right, bottom or left, such as "r2c3 top". A \
line between two boxes can be named from either.""",
)


@attrs.frozen
class Box:
    sides: frozenset[Side] = frozenset()
    owner: str | None = None

    def __str__(self) -> str:
        return self.owner[0].upper() if self.owner else str(len(self.sides))


@attrs.frozen
class Line:
    """A side of a box: `r2c3 top`. Between two boxes, it is the top or the left of the second."""

    position: Position = attrs.field(converter=as_position)
    side: Side

    def __str__(self) -> str:
        return f"{self.position.notation} {self.side}"

    @property
    def from_beyond(self) -> "Line":
        """The same line as a side of the other box, which may be off the board."""
        down, right, opposite, _ = SIDES[self.side]
        return Line((self.position.row + down, self.position.col + right), opposite)


@attrs.frozen
class DotsAndBoxes(Rules[Box, Line]):
    """The state is how many boxes each player has."""

    rows: int = option(4, low=1, high=20)
    cols: int = option(4, low=1, high=20)
    player_count: int = option(2, low=2, high=4)

    title = "Dots and Boxes"
    presets: ClassVar = {
        "small": Preset("3 x 3", rows=3, cols=3),
        "classic": Preset("4 x 4", rows=4, cols=4),
        "three": Preset("5 x 5, three players", rows=5, cols=5, player_count=3),
        "four": Preset("6 x 6, four players", rows=6, cols=6, player_count=4),
    }

    @property
    def players(self) -> Sequence[str]:
        return tuple(COLORS)[: self.player_count]

    def start(self, random: Random) -> Start[Box]:
        return self.start_from(Board(self.rows, self.cols, Box()), random)

    def start_from(self, board: Board[Box], random: Random) -> Start[Box]:
        self._check(board)
        boxes = {p: sum(box.owner == p for _, box in board.items()) for p in self.players}
        state, outcome = tuple(boxes.values()), self._outcome(boxes)
        return Start(board, state=state, status=boxes, outcome=outcome, layout=LAYOUT)

    def _check(self, board: Board[Box]) -> None:
        if (board.rows, board.cols) != (self.rows, self.cols):
            raise OptionsError(f"the board must have {self.rows} rows and {self.cols} columns")
        for at, box in board.items():
            if box.owner not in (self.players if len(box.sides) == 4 else (None,)):
                raise OptionsError(
                    f"{at.notation} needs an owner if it has four sides, or else none"
                )
        for line in self.all_moves():
            if len({it.side in board[it.position].sides for it in self._both_sides(line)}) > 1:
                raise OptionsError(f"only one of the two boxes has the line {line}")

    def legal_moves(self, turn: Turn[Box]) -> list[Line]:
        board = turn.board
        return [line for line in self.all_moves() if line.side not in board[line.position].sides]

    def parse(self, turn: Turn[Box], text: str) -> Line:
        *cell, word = text.lower().split() or [""]
        for side in SIDES:
            if side == word:
                line = Line(Position.parse(" ".join(cell)), side)
                is_first_box = (
                    side in ("bottom", "right") and line.from_beyond.position in turn.board
                )
                return line.from_beyond if is_first_box else line
        raise NotationError(f'{text!r} is not a line; write a box and its side, like "r2c3 top"')

    def apply(self, turn: Turn[Box], move: Line) -> Step[Box]:
        cells = {}
        for line in self._both_sides(move):
            sides = turn.board[line.position].sides | {line.side}
            cells[line.position] = Box(sides, turn.player if len(sides) == 4 else None)
        players = self.players
        if not (won := sum(box.owner is not None for box in cells.values())):
            return Step(cells, player=players[(players.index(turn.player) + 1) % len(players)])
        boxes = dict(zip(players, turn.state, strict=True))
        boxes[turn.player] += won
        return Step(cells, state=tuple(boxes.values()), status=boxes, outcome=self._outcome(boxes))

    def _both_sides(self, move: Line) -> list[Line]:
        row, col = move.from_beyond.position
        return [move, move.from_beyond] if 0 <= row < self.rows and 0 <= col < self.cols else [move]

    def _outcome(self, boxes: dict[str, int]) -> Outcome | None:
        if sum(boxes.values()) < self.rows * self.cols:
            return None
        most, *others = sorted(boxes.values(), reverse=True)
        lead = "1 box" if most == 1 else f"{most} boxes"
        return Outcome.ranked(boxes, " to ".join([lead, *map(str, others)]))

    def all_moves(self) -> Sequence[Line]:
        return lines(self.rows, self.cols)

    def features(self, cell: Box) -> Sequence[float]:
        return [*(side in cell.sides for side in SIDES), *(cell.owner == p for p in self.players)]

    def look(self, position: Position, cell: Box) -> Look:
        drawn = [side for side in SIDES if side in cell.sides]
        edges = dict.fromkeys(drawn, 0x1C2333)
        if cell.owner is None:
            return Look(edges=edges, name=f"lines: {', '.join(drawn) or 'none'}")
        return Look(str(cell), color=COLORS[cell.owner], edges=edges, name=f"{cell.owner}'s box")

    def gestures(self, move: Line) -> list[Gesture]:
        return [
            Gesture(path=(at,), edge=side, key=SIDES[side][3], label=side.capitalize())
            for at, side in ((line.position, line.side) for line in self._both_sides(move))
        ]


@functools.lru_cache(maxsize=16)
def lines(rows: int, cols: int) -> tuple[Line, ...]:
    return tuple(
        Line(at, side)
        for at in Board(rows, cols, None)
        for side in SIDES
        if (side != "bottom" or at.row == rows - 1) and (side != "right" or at.col == cols - 1)
    )


@hookimpl
def gridkit_game() -> type[DotsAndBoxes]:
    return DotsAndBoxes
