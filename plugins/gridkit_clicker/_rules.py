"""The clicker's rules.

The cells are shuffled once, at the start, into a secret *queue*. A click's extra cells are the next
in the queue that are still empty: a uniform choice among the empty cells, with no search for them.
An imagined game has no queue, which would take long to shuffle, and draws cells as it goes.
"""

import functools
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import attrs

from gridkit import (
    Board,
    Layout,
    Look,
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
    option,
)


@attrs.frozen
class Click:
    """A click on a cell, written `r2c3`."""

    position: Position = attrs.field(converter=as_position)

    def __str__(self) -> str:
        return self.position.notation


@attrs.frozen
class Splash:
    """A coloured cell."""

    number: int
    """The click that coloured it, from 1."""
    rgb: int
    """Its colour, 0xRRGGBB."""

    def __str__(self) -> str:
        return str(self.number)


Cell = Splash | None

_LAYOUT = Layout(
    help="Click empty cells until the whole board is coloured.",
    rules="Click any empty cell. It takes a new colour and the number of the click, and so do a few"
    " other empty cells, chosen at random: as many as the option extra. The game ends when every"
    " cell is coloured, and the fastest time ranks first.\n\n"
    "A move is a cell's row and column, counted from 1 at the top left: r2c3.",
)


class _State(NamedTuple):
    queue: tuple[Position, ...]
    used: int  # How much of the queue has been passed.
    empty: int
    clicks: int


@attrs.frozen
class Clicker(Rules[Cell, Click]):
    """A `size` by `size` board, where a click colours its cell and `extra` others."""

    size: int = option(10, low=1, high=Board.MAX_SIDE)
    extra: int = option(4, low=0, high=Board.MAX_SIDE**2)

    title = "Colour Clicker"
    presets: ClassVar = {
        f"{size}x{size}": Preset(f"{size} x {size}", size=size) for size in (5, 10, 15, 20)
    }
    has_secrets = True

    def start(self, random: Random) -> Start[Cell]:
        return self.start_from(Board(self.size, self.size, None), random)

    def start_from(self, board: Board[Cell], random: Random) -> Start[Cell]:
        if (board.rows, board.cols) != (self.size, self.size):
            raise OptionsError(f"that board is not of size {self.size}")
        state = _shuffled(board, random)
        outcome, status = None if state.empty else self._finished(), {"clicks": state.clicks}
        return Start(board, state=state, outcome=outcome, status=status, layout=_LAYOUT)

    def redeal(self, turn: Turn[Cell]) -> Any:
        return turn.state._replace(queue=(), used=0)

    def legal_moves(self, turn: Turn[Cell]) -> list[Click]:
        pairs = zip(_clicks(turn.board.positions()), turn.board.items(), strict=True)
        return [click for click, (_, cell) in pairs if cell is None]

    def why_illegal(self, turn: Turn[Cell], move: object) -> str | None:
        if type(move) is not Click:
            return f'a {type(move).__name__} is not a clicker move; write one like "r2c3"'
        if move.position not in turn.board:
            return f"{move} is off the board, which runs from r1c1 to r{self.size}c{self.size}"
        return None if turn.board[move.position] is None else f"{move} is already coloured"

    def apply(self, turn: Turn[Cell], move: Click) -> Step[Cell]:
        queue, used, empty, clicks = turn.state
        splash = Splash(clicks + 1, turn.random.below(0x1000000))
        cells: dict[Position, Cell] = {move.position: splash}
        count = min(1 + self.extra, empty)
        while len(cells) < count:
            at = queue[used] if queue else turn.random.choice(turn.board.positions())
            if turn.board[at] is None:
                cells[at] = splash
            used += 1
        state = _State(queue, used, empty - count, clicks + 1)
        outcome = None if state.empty else self._finished()
        return Step(cells, state=state, outcome=outcome, status={"clicks": state.clicks})

    def _finished(self) -> Outcome:
        return Outcome(self.players[0], "every cell is coloured")

    def parse(self, turn: Turn[Cell], text: str) -> Click:
        return Click(Position.parse(text))

    def all_moves(self) -> Sequence[Click]:
        return _clicks(Board(self.size, self.size, None).positions())

    def features(self, cell: Cell) -> Sequence[float]:
        return (cell is not None,)

    def look(self, position: Position, cell: Cell) -> Look:
        return Look() if cell is None else Look(str(cell), color=cell.rgb)


def _shuffled(board: Board[Cell], random: Random) -> _State:
    queue = [position for position, cell in board.items() if cell is None]
    random.shuffle(queue)
    clicks = max((cell.number for _, cell in board.items() if cell is not None), default=0)
    return _State(tuple(queue), 0, len(queue), clicks)


@functools.lru_cache(maxsize=8)
def _clicks(positions: tuple[Position, ...]) -> tuple[Click, ...]:
    return tuple(map(Click, positions))
