"""Lines of Action: a piece moves as far as there are pieces on its line. Join them all to win."""

import attrs

from gridkit import Board, Gesture, Outcome, Position, Rules, Start, Step, as_position

OTHER = {"black": "white", "white": "black"}
SIZE, MOST_MOVES = 6, 150


@attrs.frozen
class Slide:
    source: Position = attrs.field(converter=as_position)
    target: Position = attrs.field(converter=as_position)

    def __str__(self):
        return f"{self.source.notation}-{self.target.notation}"


@attrs.frozen
class LinesOfAction(Rules):
    """The state is the number of moves. A player who cannot move loses."""

    players = ("black", "white")

    def start(self, random):
        inner, edges = range(1, SIZE - 1), (0, SIZE - 1)
        cells = {(edge, i): "black" for edge in edges for i in inner}
        cells |= {(i, edge): "white" for edge in edges for i in inner}
        return Start(Board(SIZE, SIZE, None).replace(cells), state=0)

    def legal_moves(self, turn):
        return list(self.slides(turn.board, turn.player))

    def slides(self, board, player):
        for at in [at for at, cell in board.items() if cell == player]:
            for down, right in Board.AROUND:
                ahead = list(board.ray(at, (down, right)))
                far = 1 + sum(bool(board[p]) for p in (*ahead, *board.ray(at, (-down, -right))))
                if far <= len(ahead) and board[ahead[far - 1]] != player:
                    passed = [board[p] for p in ahead[: far - 1]]
                    if not self.is_blocked(passed, OTHER[player]):
                        yield Slide(at, ahead[far - 1])

    def is_blocked(self, passed, enemy):
        return enemy in passed

    def is_joined(self, board, player):
        own = [at for at, cell in board.items() if cell == player]
        group = own[:1]
        for at in group:
            group += [near for near in board.neighbors(at) if near in own and near not in group]
        return len(group) == len(own)

    def winner(self, board, mover):
        return next((p for p in (mover, OTHER[mover]) if self.is_joined(board, p)), None)

    def apply(self, turn, move):
        cells, other = {move.source: None, move.target: turn.player}, OTHER[turn.player]
        board, outcome = turn.board.replace(cells), None
        if winner := self.winner(board, turn.player):
            outcome = Outcome(winner, "all joined")
        elif not any(self.slides(board, other)):
            outcome = Outcome(turn.player, "no move is left")
        elif turn.state + 1 == MOST_MOVES:
            outcome = Outcome.draw("the move limit")
        return Step(cells, state=turn.state + 1, player=other, outcome=outcome)

    def gestures(self, move):
        return [Gesture(path=(move.source, move.target))]


class LooksOneCellAhead(LinesOfAction):
    def is_blocked(self, passed, enemy):
        return enemy in passed[:1]


class JoinsOnlyStraight(LinesOfAction):
    def is_joined(self, board, player):
        own = [at for at, cell in board.items() if cell == player]
        group = own[:1]
        for at in group:
            around = board.neighbors(at, Board.ORTHOGONAL)
            group += [near for near in around if near in own and near not in group]
        return len(group) == len(own)


class OnlyTheMoverWins(LinesOfAction):
    """Capturing a straggler can join the other side."""

    def winner(self, board, mover):
        return mover if self.is_joined(board, mover) else None


def each_side_keeps_a_piece(game):
    return {cell for _, cell in game.board.items()} == {None, "black", "white"}


GAME, MISTAKES = LinesOfAction, [LooksOneCellAhead, JoinsOnlyStraight, OnlyTheMoverWins]
CLAIMS = {
    "reference": LinesOfAction,
    "invariants": [each_side_keeps_a_piece],
    "symmetries": ["mirror-left-right", "mirror-diagonal + exchange-players"],
}
