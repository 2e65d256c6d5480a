"""Reversi: a move changes many cells, and a player with no move must pass."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

import attrs

from gridkit import (
    Board,
    Gesture,
    Look,
    Outcome,
    Position,
    Random,
    Rules,
    Start,
    Step,
    Turn,
    as_position,
    hookimpl,
    option,
)

Cell = str | None

OTHER = {"black": "white", "white": "black"}


@attrs.frozen
class Place:
    """A disc, written as column and row: `d3`."""

    position: Position = attrs.field(converter=as_position)

    def __str__(self) -> str:
        return f"{chr(ord('a') + self.position.col)}{self.position.row + 1}"


@attrs.frozen
class Pass:
    def __str__(self) -> str:
        return "pass"


Move = Place | Pass


@attrs.frozen
class Reversi(Rules[Cell, Move]):
    size: int = option(8, choices=(4, 6, 8, 10))

    players = ("black", "white")
    presets: ClassVar = {"small": {"size": 6}, "classic": {"size": 8}}

    def start(self, random: Random) -> Start[Cell]:
        a, b = self.size // 2 - 1, self.size // 2
        middle = {(a, a): "white", (a, b): "black", (b, a): "black", (b, b): "white"}
        return Start(Board[Cell](self.size, self.size, None).replace(middle))

    def legal_moves(self, turn: Turn[Cell]) -> list[Move]:
        return [*map(Place, openings(turn.board, turn.player))] or [Pass()]

    def why_illegal(self, turn: Turn[Cell], move: object) -> str | None:
        if not isinstance(move, Place) or move.position not in turn.board:
            return super().why_illegal(turn, move)
        if turn.board[move.position] is not None:
            return f"{move} is taken"
        return (
            None if any(flips(turn.board, move.position, turn.player)) else f"{move} flips nothing"
        )

    def apply(self, turn: Turn[Cell], move: Move) -> Step[Cell]:
        if isinstance(move, Pass):
            return Step({}, player=OTHER[turn.player])
        changed = [move.position, *flips(turn.board, move.position, turn.player)]
        cells = dict.fromkeys(changed, turn.player)
        after = turn.board.replace(cells)
        if openings(after, OTHER[turn.player]) or openings(after, turn.player):
            return Step(cells, player=OTHER[turn.player])
        black, white = (sum(cell == p for _, cell in after.items()) for p in self.players)
        reason = f"{max(black, white)} discs to {min(black, white)}"
        if black == white:
            return Step(cells, outcome=Outcome.draw(reason))
        return Step(cells, outcome=Outcome("black" if black > white else "white", reason))

    def all_moves(self) -> list[Move]:
        return [*map(Place, Board(self.size, self.size, None)), Pass()]

    def features(self, cell: Cell) -> Sequence[float]:
        return cell == "black", cell == "white"

    def look(self, position: Position, cell: Cell) -> Look:
        return Look(color=0x2E7D55, disc={None: None, "black": 0x1B1D22, "white": 0xF7F7F2}[cell])

    def gestures(self, move: Move) -> list[Gesture]:
        if isinstance(move, Pass):
            return [Gesture(key="p", label="Pass")]
        return [Gesture(path=(move.position,))]


def flips(board: Board[Cell], position: Position, player: str) -> Iterator[Position]:
    """The discs that one at `position` would trap."""
    for step in Board.AROUND:
        run: list[Position] = []
        for at in board.ray(position, step):
            if board[at] != OTHER[player]:
                yield from run if board[at] == player else ()
                break
            run.append(at)


def openings(board: Board[Cell], player: str) -> list[Position]:
    """Where a disc would trap some: the far end of each enemy run that starts at one's own."""
    cells: dict[tuple[int, int], Cell] = dict(board.items())
    ends, enemy = set(), OTHER[player]
    for row, col in (at for at, cell in cells.items() if cell == player):
        for down, right in Board.AROUND:
            far = 1
            while (cell := cells.get((row + far * down, col + far * right), "edge")) == enemy:
                far += 1
            if far > 1 and cell is None:
                ends.add(Position(row + far * down, col + far * right))
    return sorted(ends)


@hookimpl
def gridkit_game() -> type[Reversi]:
    return Reversi
