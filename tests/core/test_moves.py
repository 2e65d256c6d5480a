"""How the engine reads, checks and lists moves."""

import dataclasses

import attrs
import pytest

import gridkit
from gridkit import Board, Game, IllegalMoveError, NotationError, Position, Rules, Start, Step


@attrs.frozen
class Mark:
    position: Position

    def __str__(self):
        return self.position.notation


@dataclasses.dataclass(frozen=True)
class Column:
    col: int

    def __str__(self):
        return "abc"[self.col]


@attrs.frozen
class Marks(Rules):
    def start(self, random):
        return Start(Board.from_rows(["..#"]))

    def legal_moves(self, turn):
        return [Mark(at) for at, cell in turn.board.items() if cell is None]

    def apply(self, turn, move):
        return Step({move.position: "X"})


class Explained(Marks):
    def legal_moves(self, turn):
        return [*super().legal_moves(turn), Column(0)]

    def why_illegal(self, turn, move):
        return None if move in self.legal_moves(turn) else f"{move} is taken"


def test_legal_moves_are_listed_once_for_a_position():
    calls = []

    class Counted(Marks):
        def legal_moves(self, turn):
            calls.append(1)
            return super().legal_moves(turn)

    game = Game(Counted())
    gridkit.choices(game), game.can_play("r1c9"), game.play("r1c1")
    game.play(game.legal_moves()[0])
    assert len(calls) == 2
    game.undo()
    assert game.legal_moves() == (Mark(Position(0, 1)),)


def test_a_move_with_a_plain_pair_is_played_as_the_rules_listed_it():
    registry = gridkit.Registry()
    registry.register(Marks)
    game = gridkit.create("marks", registry=registry)
    game.play(Mark((0, 0)))
    assert gridkit.loads(gridkit.dumps(game), registry=registry).board == game.board


@pytest.mark.parametrize("text", ["r1c1", " R1C3", "r7c7", "c"])
def test_text_keeps_the_reason_of_rules_that_have_no_parser(text):
    game = Game(Explained())
    game.play("r1c1")
    with pytest.raises(IllegalMoveError, match=f"^{text.strip().lower()} is taken$") as caught:
        game.play(text)
    assert not isinstance(caught.value, NotationError)
    with pytest.raises(NotationError, match="is not a legal move now; try"):
        game.play("junk")


def test_narrow_numpy_integers_do_not_overflow_in_a_walk():
    int8 = pytest.importorskip("numpy").int8
    board = Board(200, 200, None).replace({(100, 101): "X", (100, 102): "X"})
    at = int8(100), int8(100)
    assert len(board.line_through(at, "X", int8(3))) == 3
    assert board.neighbors((127, 0), [(int8(1), int8(0))]) == [(128, 0)]
    assert len(list(board.ray(at, (int8(1), int8(0))))) == 99


def test_neighbours_on_hexagons_and_on_a_board_that_wraps():
    board = Board(3, 3, None)
    assert board.neighbors((0, 2), Board.HEX) == [(0, 1), (1, 1), (1, 2)]
    assert board.neighbors((0, 0), Board.ORTHOGONAL, wrap=True) == [(2, 0), (0, 2), (0, 1), (1, 0)]
    assert Board(1, 2, None).neighbors((0, 0), wrap=True) == [(0, 1)]
