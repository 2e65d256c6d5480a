"""Pente, on a small board: five in a row win, and so do three captured pairs."""

import attrs

from gridkit import Board, Outcome, Rules, Start, Step
from gridkit.compiled import EMPTY, ArrayRules, NamedMove, State

SIZE, PAIRS = 7, 3


class PenteState(State):
    def __init__(self):
        super().__init__(SIZE, SIZE, border=3)
        self.pairs = [0, 0]

    def is_legal(self, at):
        return self.cells[at] == EMPTY

    def play(self, at):
        self.cells[at] = self.player
        self.capture_around(at)
        if self.has_line(at) or self.pairs[self.player - 1] >= PAIRS:
            self.win(self.player)
        elif EMPTY not in self.cells:
            self.draw()
        self.end_turn()

    def has_line(self, at):
        return len(self.line_through(at, 5)) > 0

    def capture_around(self, at):
        for step in self.grid.around:
            self.capture(at, step)

    def capture(self, at, step):
        if self.run(at, step, self.opponent) == 2 and self.cells[at + 3 * step] == self.player:
            self.cells[at + step] = self.cells[at + 2 * step] = EMPTY
            self.pairs[self.player - 1] += 1

    def load(self):
        """A board does not tell how many pairs have been captured."""


@attrs.frozen
class Pente(ArrayRules):
    players = ("white", "black")
    state = PenteState

    def new_state(self):
        return self.state()


@attrs.frozen
class PlainPente(Rules):
    """The state has a player's name for each pair that they have captured."""

    players = ("white", "black")

    def start(self, random):
        return Start(Board(SIZE, SIZE, None), state=())

    def legal_moves(self, turn):
        return [NamedMove(at.notation, [at]) for at, cell in turn.board.items() if cell is None]

    def apply(self, turn, move):
        board, own, (at,) = turn.board, turn.player, move.path
        other = "black" if own == "white" else "white"
        cells, pairs = {at: own}, turn.state
        for step in Board.AROUND:
            ray = list(board.ray(at, step))[:3]
            if [board[each] for each in ray] == [other, other, own]:
                cells, pairs = cells | dict.fromkeys(ray[:2]), (*pairs, own)
        outcome = None
        if board.line_through(at, own, 5) or pairs.count(own) >= PAIRS:
            outcome = Outcome(own, "five in a row, or three pairs")
        elif all(cell for _, cell in board.replace(cells).items()):
            outcome = Outcome.draw("the board is full")
        return Step(cells, state=pairs, player=other, outcome=outcome)


class PairsAsACache(PenteState):
    caches = ("pairs",)


class CapturesOneWay(PenteState):
    def capture_around(self, at):
        for step in self.grid.axes:
            self.capture(at, step)


class NeedsExactlyFive(PenteState):
    def has_line(self, at):
        return len(self.line_through(at, 5)) == 5


class WrongCache(Pente):
    state = PairsAsACache


class HalfTheDirections(Pente):
    state = CapturesOneWay


class SixDoNotWin(Pente):
    state = NeedsExactlyFive


def stones_leave_in_pairs(game):
    stones = sum(cell is not None for _, cell in game.board.items())
    return (len(game.history) - stones) % 2 == 0


GAME, MISTAKES = Pente, [WrongCache, HalfTheDirections, SixDoNotWin]
CLAIMS = {
    "reference": PlainPente,
    "invariants": [stones_leave_in_pairs],
    "symmetries": ["quarter-turn", "mirror-left-right"],
}
