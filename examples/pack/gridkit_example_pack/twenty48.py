"""2048: a move names no cell, shifts the whole board, scores, and draws a new tile."""

import enum
from collections.abc import Sequence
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
    hookimpl,
    option,
)

Cell = int | None

COLORS = (
    0xD5D9E2, 0xF1F4FA, 0xDCE8FA, 0xA9CBF5, 0x74A9EC, 0x3F7FDB, 0x2456B3, 0x7BD0B0, 0x3DB58C,
    0xF6D365, 0xF5A742, 0xE8663D,
)  # fmt: skip


class Slide(enum.Enum):
    UP = "up"
    DOWN = "down"
    LEFT = "left"
    RIGHT = "right"

    def __str__(self) -> str:
        return self.value


@attrs.frozen
class Twenty48(Rules[Cell, Slide]):
    size: int = option(4, low=2, high=8)
    goal: int = option(2048, choices=[2**power for power in range(3, 17)])

    name = title = "2048"
    presets: ClassVar = {"quick": {"size": 3, "goal": 128}, "classic": {"size": 4}}

    def start(self, random: Random) -> Start[Cell]:
        board = Board[Cell](self.size, self.size, None)
        for _ in range(2):
            board = board.replace(new_tile(board, random))
        return Start(board, score=0)

    def legal_moves(self, turn: Turn[Cell]) -> list[Slide]:
        return [slide for slide in Slide if shift(turn.board, slide)[0]]

    def apply(self, turn: Turn[Cell], move: Slide) -> Step[Cell]:
        cells, points = shift(turn.board, move)
        cells |= new_tile(turn.board.replace(cells), turn.random)
        after, outcome = turn.board.replace(cells), None
        if reached := [at for at, tile in cells.items() if tile == self.goal]:
            outcome = Outcome(turn.player, f"reached {self.goal}", reached)
        elif not any(shift(after, slide)[0] for slide in Slide):
            outcome = Outcome(None, "no tile can move")
        return Step(cells, score=turn.score + points, outcome=outcome)

    def all_moves(self) -> list[Slide]:
        return list(Slide)

    def features(self, cell: Cell) -> Sequence[float]:
        return [cell == 2**power for power in range(1, self.goal.bit_length())]

    def look(self, position: Position, cell: Cell) -> Look:
        return Look(str(cell or ""), color=COLORS[min((cell or 1).bit_length(), len(COLORS)) - 1])

    def gestures(self, move: Slide) -> list[Gesture]:
        return [Gesture(key=move.value, label=move.value.title())]


def shift(board: Board[Cell], slide: Slide) -> tuple[dict[Position, Cell], int]:
    """The cells that a slide changes, and the points for its merges. A tile merges once a move."""
    size, at = board.rows, board.positions()
    is_across = slide in (Slide.LEFT, Slide.RIGHT)
    cells, points = {}, 0
    for i in range(size):
        line = at[i * size : (i + 1) * size] if is_across else at[i::size]
        line = line[::-1] if slide in (Slide.RIGHT, Slide.DOWN) else line
        tiles = [tile for position in line if (tile := board[position])]
        for position in line:
            tile = tiles.pop(0) if tiles else None
            if tile and tiles[:1] == [tile]:
                tile += tiles.pop(0)
                points += tile
            if tile != board[position]:
                cells[position] = tile
    return cells, points


def new_tile(board: Board[Cell], random: Random) -> dict[Position, Cell]:
    empty = [position for position, tile in board.items() if tile is None]
    return {random.choice(empty): 4 if random.below(10) == 0 else 2}


@hookimpl
def gridkit_game() -> type[Twenty48]:
    return Twenty48
