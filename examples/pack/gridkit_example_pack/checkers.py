"""English draughts: pieces move, and one move may be a whole path of jumps.

The dark squares are numbered 1 to 32 from the top left. Black starts on 1 to 12, and moves first.
The state counts the moves since a capture or a man's move.
"""

from collections.abc import Iterator, Sequence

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

OTHER = {"black": "white", "white": "black"}
FAR_ROW = {"black": 7, "white": 0}


@attrs.frozen
class Piece:
    player: str
    is_king: bool = False

    def steps(self) -> list[tuple[int, int]]:
        forward = 1 if self.player == "black" else -1
        return [step for step in Board.DIAGONAL if self.is_king or step[0] == forward]

    def __str__(self) -> str:
        return self.player[0].upper() if self.is_king else self.player[0]


Cell = Piece | None


@attrs.frozen
class Move:
    """The squares that a piece stands on, in order: `11-15`, or `22x15x8` for jumps."""

    path: tuple[Position, ...]

    @property
    def captures(self) -> list[Position]:
        legs = zip(self.path, self.path[1:], strict=False)
        return [between(a, b) for a, b in legs if abs(a.row - b.row) == 2]

    def __str__(self) -> str:
        squares = (str(4 * row + col // 2 + 1) for row, col in self.path)
        return ("x" if self.captures else "-").join(squares)


@attrs.frozen
class Checkers(Rules[Cell, Move]):
    draw_after: int = option(40, low=1, high=1000)
    """The game is drawn after this many moves each with no capture and no man moved."""

    players = ("black", "white")

    def start(self, random: Random) -> Start[Cell]:
        board = Board[Cell](8, 8, None)
        dark = [at for at in board if (at.row + at.col) % 2 and at.row not in (3, 4)]
        men = {at: Piece("black" if at.row < 3 else "white") for at in dark}
        return Start(board.replace(men), state=0)

    def legal_moves(self, turn: Turn[Cell]) -> list[Move]:
        return moves(turn.board, turn.player)

    def apply(self, turn: Turn[Cell], move: Move) -> Step[Cell]:
        source, target = move.path[0], move.path[-1]
        piece = turn.board[source]
        assert piece is not None
        cells: dict[Position, Cell] = dict.fromkeys([source, *move.captures])
        cells[target] = Piece(piece.player, piece.is_king or target.row == FAR_ROW[piece.player])
        quiet = turn.state + 1 if piece.is_king and not move.captures else 0
        if not moves(turn.board.replace(cells), OTHER[turn.player]):
            return Step(cells, outcome=Outcome(turn.player, f"{OTHER[turn.player]} cannot move"))
        if quiet == 2 * self.draw_after:
            return Step(cells, outcome=Outcome.draw(f"{self.draw_after} moves without progress"))
        return Step(cells, state=quiet, player=OTHER[turn.player])

    def features(self, cell: Cell) -> Sequence[float]:
        return [cell == Piece(player, king) for player in self.players for king in (False, True)]

    def look(self, position: Position, cell: Cell) -> Look:
        square = 0x8A6244 if (position.row + position.col) % 2 else 0xEBD9BC
        if cell is None:
            return Look(color=square)
        disc = 0x22242A if cell.player == "black" else 0xFBF7EE
        return Look("K" if cell.is_king else "", color=square, disc=disc)

    def gestures(self, move: Move) -> list[Gesture]:
        return [Gesture(path=move.path)]


def between(a: Position, b: Position) -> Position:
    return Position((a.row + b.row) // 2, (a.col + b.col) // 2)


def moves(board: Board[Cell], player: str) -> list[Move]:
    """The jumps, which are forced, or else the plain moves."""
    own = [(at, piece) for at, piece in board.items() if piece and piece.player == player]
    return [jump for at, piece in own for jump in jumps(board, piece, Move((at,)))] or [
        Move((at, to))
        for at, piece in own
        for to in board.neighbors(at, piece.steps())
        if board[to] is None
    ]


def jumps(board: Board[Cell], piece: Piece, so_far: Move) -> Iterator[Move]:
    """Every way to jump on until no jump is left. A man that is crowned stops there."""
    at, can_go_on = so_far.path[-1], False
    for to in board.neighbors(at, [(2 * down, 2 * right) for down, right in piece.steps()]):
        over = board[between(at, to)]
        is_prey = over and over.player != piece.player and between(at, to) not in so_far.captures
        if is_prey and (board[to] is None or to == so_far.path[0]):
            can_go_on = True
            yield from jumps(board, piece, Move((*so_far.path, to)))
    if not can_go_on and len(so_far.path) > 1:
        yield so_far


@hookimpl
def gridkit_game() -> type[Checkers]:
    return Checkers
