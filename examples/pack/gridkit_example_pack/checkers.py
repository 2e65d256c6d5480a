"""English draughts: pieces move, and one move may be a whole path of jumps.

The dark squares are numbered 1 to 32 from the top left. Black starts on 1 to 12, and moves first.

There are too many paths to list beforehand, so an action spells its own. From the low bits up, it
has the first square, a flag for jumps, and three bits a leg: 1 to 4, for the diagonal taken.

    ... 011 100   1   0001101
        legs     jump  square
"""

import re
from collections.abc import Iterable, Iterator

import attrs

from gridkit import (
    Board,
    Gesture,
    Layout,
    Look,
    NotationError,
    Position,
    Turn,
    as_position,
    hookimpl,
    option,
)
from gridkit.compiled import EMPTY, ArrayRules, Grid, State
from gridkit_example_pack import board_helpers

BLACK, WHITE = 1, 2
CROWN = 2  # A king's code is its man's plus this.
SQUARE, JUMP, FIRST_LEG = 0b0111_1111, 0b1000_0000, 0b1_0000_0000
DARK = [Position(row, col) for row in range(8) for col in range(8) if (row + col) % 2]
RULES = """\
These are the English rules. The dark squares are numbered 1 to 32 from the top left. Black \
starts on 1 to 12 and moves first. A man moves one square diagonally forward, and a king \
diagonally in any direction. A piece captures by jumping over an enemy piece beside it, in a \
direction that it can move, to the empty square beyond. If you can capture you must, and the \
piece must jump on while it can, but you may choose among the captures. A man that reaches the \
far row becomes a king, and its move ends there.

A player with no move loses. The game is drawn after {draw_after} moves each with no capture and \
no man moved. There is no draw by repetition.

A move is written 11-15, and a path of jumps 22x15x8. Its ends alone, 22x8, will do if only one \
path fits them."""


class CheckersState(State):
    from_history = ("quiet",)

    def __init__(self, draw_after: int) -> None:
        super().__init__(8, 8)
        self.actions = ()
        self.most_quiet = 2 * draw_after
        self.quiet = 0  # Moves since a capture or a man's move.
        for at in self.grid:
            row, col = self.grid.position(at)
            if (row + col) % 2 and row not in (3, 4):
                self.cells[at] = BLACK if row < 3 else WHITE

    def list_actions(self, legal: list[int]) -> None:
        """The jumps, which are forced, or else the plain moves."""
        cells, diagonal = self.cells, self.grid.diagonal
        for at in self.grid:
            if owns(self.player, cells[at]):
                self.list_jumps(legal, at | JUMP, at, FIRST_LEG, 0)
        if legal:
            return
        for at in self.grid:
            if owns(self.player, cells[at]):
                for way in ways(cells[at]):
                    if cells[at + diagonal[way]] == EMPTY:
                        legal.append(at + (way + 1) * FIRST_LEG)

    def list_jumps(self, legal: list[int], path: int, at: int, leg: int, taken: int) -> None:
        """Every way to jump on from `at` until no jump is left. A man that is crowned stops there.

        `leg` is the place value of the next leg, and `taken` has a bit for each piece jumped.
        """
        source, can_go_on = path & SQUARE, False
        for way in ways(self.cells[source]):
            over = at + self.grid.diagonal[way]
            landing, bit = 2 * over - at, 1 << (over // 2)
            is_prey = owns(self.opponent, self.cells[over]) and not taken & bit
            if is_prey and (self.cells[landing] == EMPTY or landing == source):
                can_go_on = True
                self.list_jumps(legal, path + (way + 1) * leg, landing, leg << 3, taken | bit)
        if taken and not can_go_on:
            legal.append(path)

    def play(self, action: int) -> None:
        cells, at = self.cells, action & SQUARE
        piece, cells[at] = cells[at], EMPTY
        for landing in landings(self.grid, action):
            if action & JUMP:
                cells[(at + landing) // 2] = EMPTY
            at = landing
        is_king, far_row = piece > CROWN, 7 if self.player == BLACK else 0
        cells[at] = self.player + CROWN if self.grid.row(at) == far_row else piece
        self.quiet = self.quiet + 1 if is_king and not action & JUMP else 0
        self.end_turn()
        if not self.can_move():
            self.win(self.opponent)
        elif self.quiet == self.most_quiet:
            self.draw()

    def load(self) -> None:
        if not self.can_move():
            self.win(self.opponent)

    def can_move(self) -> bool:
        cells = self.cells
        for at in self.grid:
            if owns(self.player, cells[at]):
                for way in ways(cells[at]):
                    step = self.grid.diagonal[way]
                    reach = 2 if owns(self.opponent, cells[at + step]) else 1
                    if cells[at + reach * step] == EMPTY:
                        return True
        return False

    def must_jump(self) -> bool:
        legal: list[int] = []
        self.list_actions(legal)
        return not self.is_over and any(action & JUMP for action in legal)


def owns(player: int, piece: int) -> bool:
    return piece == player or piece == player + CROWN


def ways(piece: int) -> range:
    """Which of `grid.diagonal` a piece may take. The first two lead up the board."""
    return range(2 if piece == BLACK else 0, 2 if piece == WHITE else 4)


def landings(grid: Grid, action: int) -> Iterator[int]:
    at, legs = action & SQUARE, action // FIRST_LEG
    while legs:
        at += grid.diagonal[legs % 8 - 1] * (2 if action & JUMP else 1)
        legs //= 8
        yield at


@attrs.frozen
class Piece:
    player: str
    is_king: bool = False

    def steps(self) -> list[tuple[int, int]]:
        """The steps of (row, column) that it may take."""
        forward = 1 if self.player == "black" else -1
        return [step for step in Board.DIAGONAL if self.is_king or step[0] == forward]

    def __str__(self) -> str:
        return self.player[0].upper() if self.is_king else self.player[0]


Cell = Piece | None


def as_path(squares: Iterable[tuple[int, int]]) -> tuple[Position, ...]:
    return tuple(map(as_position, squares))


@attrs.frozen
class Move:
    """The squares that a piece stands on, in order: `11-15`, or `22x15x8` for jumps."""

    path: tuple[Position, ...] = attrs.field(converter=as_path)

    @property
    def captures(self) -> list[Position]:
        legs = zip(self.path, self.path[1:], strict=False)
        return [between(a, b) for a, b in legs if abs(a.row - b.row) == 2]

    @property
    def is_plain(self) -> bool:
        return len(self.path) == 2 and abs(self.path[0].row - self.path[1].row) == 1

    @property
    def squares(self) -> list[int]:
        return [4 * row + col // 2 + 1 for row, col in self.path]

    def fits(self, squares: list[int]) -> bool:
        """Whether `squares` is this path, perhaps with some of its landings left out."""
        first, *rest, last = self.squares
        landings = iter(rest)
        return (first, last) == (squares[0], squares[-1]) and all(
            square in landings for square in squares[1:-1]
        )

    def __str__(self) -> str:
        return ("-" if self.is_plain else "x").join(map(str, self.squares))


def between(a: Position, b: Position) -> Position:
    return Position((a.row + b.row) // 2, (a.col + b.col) // 2)


@attrs.frozen
class Checkers(ArrayRules[Cell, Move, CheckersState]):
    draw_after: int = option(40, low=1, high=1000)
    """The game is drawn after this many moves each with no capture and no man moved."""

    players = ("black", "white")
    cell_values = (None, Piece("black"), Piece("white"), Piece("black", True), Piece("white", True))

    def new_state(self) -> CheckersState:
        return CheckersState(self.draw_after)

    def move_for(self, grid: Grid, action: int) -> Move:
        return Move(tuple(map(grid.position, [action & SQUARE, *landings(grid, action)])))

    def parse(self, turn: Turn[Cell], text: str) -> Move:
        if re.fullmatch(r"\s*[0-9]{1,2}(\s*[-xX]\s*[0-9]{1,2})+\s*", text):
            squares = [int(number) for number in re.findall("[0-9]+", text)]
            fitting = [move for move in self.legal_moves(turn) if move.fits(squares)]
            fitting = [move for move in fitting if move.squares == squares] or fitting
            if len(fitting) > 1:
                raise NotationError(f"{text.strip()} could be {' or '.join(map(str, fitting))}")
            if fitting:
                return fitting[0]
            if all(1 <= number <= 32 for number in squares):
                return Move(tuple(DARK[number - 1] for number in squares))
        return super().parse(turn, text)

    def status_of(self, state: CheckersState) -> dict[str, int | str]:
        black, white = (sum(owns(side, piece) for piece in state.cells) for side in (BLACK, WHITE))
        forced = {"capture": "forced"} if state.must_jump() else {}
        return {"black": black, "white": white, **forced}

    def refusal(self, state: CheckersState, move: object) -> str | None:
        if isinstance(move, Move) and move.is_plain and state.must_jump():
            return f"{move} is not a legal move now: a capture must be taken"
        return None

    def end_reason(self, state: CheckersState) -> str:
        if state.can_move():
            return f"{self.draw_after} moves without progress"
        return f"{self.players[state.player - 1]} cannot move"

    def board_layout(self) -> Layout:
        return Layout(
            corners={at: number for number, at in enumerate(DARK, 1)},
            coordinates=False,
            flipped=["black"],
            help="Leave your opponent with no move. Pieces go diagonally. Jumps are forced.",
            rules=RULES.format(draw_after=self.draw_after),
        )

    def features(self, cell: Cell) -> list[bool]:
        return [cell == Piece(player, king) for player in self.players for king in (False, True)]

    def look(self, position: Position, cell: Cell) -> Look:
        square = 0x8A6244 if (position.row + position.col) % 2 else 0xEBD9BC
        if cell is None:
            return Look(color=square)
        disc = 0x22242A if cell.player == "black" else 0xFBF7EE
        name = f"{cell.player} {'king' if cell.is_king else 'man'}"
        return Look("K" if cell.is_king else "", color=square, disc=disc, name=name)

    def gestures(self, move: Move) -> list[Gesture]:
        return [Gesture(path=move.path)]


__getattr__ = board_helpers("FAR_ROW", "OTHER", "jumps", "moves")


@hookimpl
def gridkit_game() -> type[Checkers]:
    return Checkers
