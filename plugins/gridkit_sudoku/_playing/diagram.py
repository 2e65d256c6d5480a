"""A sudoku position that is only shown, as in the picture of a solution's step."""

from typing import ClassVar

import attrs

from gridkit import Look, Position, Random, Rules, Start, Step, Turn
from gridkit_sudoku._playing import looks
from gridkit_sudoku._playing.moves import Cell, Move
from gridkit_sudoku._playing.opening import board_of, start_on
from gridkit_sudoku._puzzle import Puzzle


@attrs.frozen
class Diagram(Rules[Cell, Move]):
    """The `givens`, with the other digits of `played` as a player's. It has no moves."""

    title: ClassVar = "Sudoku"

    givens: Puzzle
    played: Puzzle

    def start(self, random: Random) -> Start[Cell]:
        return start_on(board_of(self.givens, self.played), self.givens)

    def legal_moves(self, turn: Turn[Cell]) -> tuple[Move, ...]:
        return ()

    def apply(self, turn: Turn[Cell], move: Move) -> Step[Cell]:
        return Step({})

    def look(self, position: Position, cell: Cell) -> Look:
        return looks.look(position, cell, self.givens.box, self.givens.diagonals)
