from typing import Literal

import attrs

import gridkit
from gridkit import Board, Outcome, Position, Random, Rules, Start, Step, Turn, as_position

Cell = Literal["X", "O"] | None
RULES = """X and O take turns to mark an empty cell. Three marks in a row, column or diagonal \
win, and a full board is a draw. A move is a cell's row and column, from the top left: r1c3."""
LAYOUT = gridkit.Layout(help="Get three in a row.", rules=RULES)


@attrs.frozen
class Mark:
    position: Position = attrs.field(converter=as_position)

    def __str__(self) -> str:
        return self.position.notation


@attrs.frozen
class TicTacToe(Rules[Cell, Mark]):
    players = ("X", "O")

    def start(self, random: Random) -> Start[Cell]:
        return Start(Board(3, 3, None), layout=LAYOUT, fixed_size=True)

    def legal_moves(self, turn: Turn[Cell]) -> list[Mark]:
        return [Mark(position) for position, cell in turn.board.items() if cell is None]

    def apply(self, turn: Turn[Cell], move: Mark) -> Step[Cell]:
        cells: dict[Position, Cell] = {move.position: "X" if turn.player == "X" else "O"}
        if line := turn.board.line_through(move.position, cells[move.position], 3):
            return Step(cells, outcome=Outcome(turn.player, "three in a row", line))
        if len(self.legal_moves(turn)) == 1:
            return Step(cells, outcome=Outcome.draw("the board is full"))
        return Step(cells, player="O" if turn.player == "X" else "X")


@gridkit.hookimpl
def gridkit_game() -> type[TicTacToe]:
    return TicTacToe
