"""Ataxx: clone a piece to a neighbouring cell, or jump two, and take over the pieces around it."""

import attrs

from gridkit import Board, Outcome, Position, Rules, Start, Step
from gridkit.compiled import EMPTY, PASS, ArrayRules, NamedMove, State, pair, unpair

SIZE, MOST_JUMPS = 5, 12
CORNERS = {(0, 0): "X", (SIZE - 1, SIZE - 1): "X", (0, SIZE - 1): "O", (SIZE - 1, 0): "O"}


class AtaxxState(State):
    def __init__(self):
        super().__init__(SIZE, SIZE, border=2)
        self.actions = ()
        near = range(-2, 3)
        self.leaps = tuple(
            r * self.grid.down + c for r in near for c in near if 2 in (abs(r), abs(c))
        )
        for at, owner in CORNERS.items():
            self.cells[self.grid.index(at)] = 1 if owner == "X" else 2
        self.pieces = [2, 2]
        self.jumps = 0  # In a row.

    def load(self):
        self.pieces = [self.cells.count(1), self.cells.count(2)]

    def list_actions(self, legal):
        self.list_clones(legal)
        self.list_jumps(legal)
        if not legal:
            legal.append(PASS)

    def list_clones(self, legal):
        cells = self.cells
        for at in self.grid:
            if cells[at] == EMPTY and any(cells[at + s] == self.player for s in self.grid.around):
                legal.append(at)

    def list_jumps(self, legal):
        for at in self.grid:
            if self.cells[at] == self.player:
                for leap in self.leaps:
                    if self.cells[at + leap] == EMPTY:
                        legal.append(pair(at, at + leap))

    def play(self, action):
        if action != PASS:
            source, target = unpair(action)
            self.cells[target] = self.player
            self.pieces[self.player - 1] += 1
            self.jumps = self.jumps + 1 if source else 0
            if source:
                self.leave(source)
            self.infect(target)
            if EMPTY not in self.cells or 0 in self.pieces or self.jumps == MOST_JUMPS:
                self.rank(self.pieces)
        self.end_turn()

    def leave(self, source):
        self.cells[source] = EMPTY
        self.pieces[self.player - 1] -= 1

    def infect(self, target):
        for step in self.grid.around:
            self.take_over(target + step)

    def take_over(self, at):
        if self.cells[at] == self.opponent:
            self.cells[at] = self.player
            self.pieces[self.player - 1] += 1
            self.pieces[self.opponent - 1] -= 1


@attrs.frozen
class Ataxx(ArrayRules):
    players = ("X", "O")
    state = AtaxxState

    def new_state(self):
        return self.state()


@attrs.frozen
class PlainAtaxx(Rules):
    """The state is the number of jumps in a row."""

    players = ("X", "O")

    def start(self, random):
        return Start(Board(SIZE, SIZE, None).replace(CORNERS), state=0)

    def legal_moves(self, turn):
        own = [at for at, cell in turn.board.items() if cell == turn.player]
        empty = [at for at, cell in turn.board.items() if cell is None]
        far = {(a, b): max(abs(a.row - b.row), abs(a.col - b.col)) for a in own for b in empty}
        paths = {(b,) if d == 1 else (a, b): None for (a, b), d in far.items() if d < 3}
        moves = [NamedMove("-".join(at.notation for at in path), path) for path in paths]
        return moves or [NamedMove("pass")]

    def apply(self, turn, move):
        other = "O" if turn.player == "X" else "X"
        if not move.path:
            return Step({}, player=other)
        *source, target = move.path
        taken = [at for at in turn.board.neighbors(target) if turn.board[at] == other]
        cells = dict.fromkeys(source) | dict.fromkeys([Position(*target), *taken], turn.player)
        owners = [cell for _, cell in turn.board.replace(cells).items()]
        jumps, outcome = turn.state + 1 if source else 0, None
        if None not in owners or other not in owners or jumps == MOST_JUMPS:
            outcome = Outcome.ranked({p: owners.count(p) for p in self.players}, "more pieces")
        return Step(cells, state=jumps, player=other, outcome=outcome)


class JumpsKeepTheCount(AtaxxState):
    def leave(self, source):
        self.cells[source] = EMPTY


class MissesADiagonal(AtaxxState):
    def infect(self, target):
        up, down = self.grid.up, self.grid.down
        for step in (up - 1, up, up + 1, -1, 1, down, down + 1):
            self.take_over(target + step)


class PassesThoughItCanJump(AtaxxState):
    def list_actions(self, legal):
        self.list_clones(legal)
        if not legal:
            legal.append(PASS)
        self.list_jumps(legal)


class StaleCount(Ataxx):
    state = JumpsKeepTheCount


class SevenNeighbours(Ataxx):
    state = MissesADiagonal


class EarlyPass(Ataxx):
    state = PassesThoughItCanJump


def a_player_passes_only_without_a_move(game):
    moves = list(map(str, game.legal_moves()))
    return "pass" not in moves or moves == ["pass"]


GAME, MISTAKES = Ataxx, [StaleCount, SevenNeighbours, EarlyPass]
CLAIMS = {
    "reference": PlainAtaxx,
    "invariants": [a_player_passes_only_without_a_move],
    "symmetries": ["mirror-diagonal", "quarter-turn + exchange-players"],
}
