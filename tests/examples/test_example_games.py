"""The rules of the five example games. The kit's laws are in tests/testing."""

import inspect

import pytest

import gridkit
import gridkit_tic_tac_toe
from gridkit import Board, Game, IllegalMoveError, NotationError, OptionsError
from gridkit_example_pack.checkers import Checkers, Piece
from gridkit_example_pack.reversi import Reversi
from gridkit_example_pack.twenty48 import Twenty48
from tests.helpers import perft, play_on, played
from tests.reference import needs_data, read_table


def test_tic_tac_toe_is_at_most_thirty_lines():
    assert (
        sum(bool(line.strip()) for line in inspect.getsource(gridkit_tic_tac_toe).splitlines())
        <= 30
    )


def test_tic_tac_toe_has_255168_games():
    game, counts = gridkit.create("tic-tac-toe"), {}

    def count():
        if (board := game.board.snapshot()) not in counts:
            counts[board] = int(game.is_over)
            for move in game.legal_moves():
                game.play(move)
                counts[board] += count()
                game.undo()
        return counts[board]

    assert count() == 255_168


@needs_data
@pytest.mark.parametrize(
    ("name", "table"), [("reversi", "othello_8x8"), ("checkers", "english_draughts")]
)
def test_perft_matches_the_published_counts_to_depth_six(name, table):
    published = {int(row["depth"]): int(row["perft"]) for row in read_table(f"perft/{table}.tsv")}
    for depth in range(1, 7):
        assert perft(gridkit.create(name), depth) == published[depth]


def test_reversi_must_pass_only_with_no_move_and_ends_when_neither_has_one():
    discs = {"b": "black", "w": "white", ".": None}
    board = Board.from_rows([[discs[c] for c in row] for row in ("wb..", "....", "....", "....")])
    game = Game(Reversi(4), board=board)
    assert list(map(str, game.legal_moves())) == ["pass"]
    assert len(game.play("pass")) == 0
    assert not game.can_play("pass")
    assert len(game.play("c1")) == 2
    assert (game.outcome.winner, game.outcome.reason) == ("white", "3 discs to 0")


@pytest.mark.parametrize("seed", range(20))
def test_minesweepers_first_click_is_safe_and_floods(seed):
    game = gridkit.create("minesweeper", seed=seed)
    assert len(game.play("r5c5")) >= 9
    assert game.board[4, 4] == 0
    assert "*" not in str(game.board)
    assert played("minesweeper", "r1c1", rows=2, cols=2, mines=3, seed=seed).outcome.winner


def test_a_mine_is_a_loss_not_a_draw_and_a_flag_guards_its_cell():
    game = played("minesweeper", "r5c5", seed=1)
    mine = min(game.turn.state.mines).notation
    game.play(f"flag {mine}")
    with pytest.raises(IllegalMoveError, match="has a flag"):
        game.play(mine)
    game.undo()
    assert not game.assisted
    assert play_on(game.copy(), 99).outcome.winner == "player"
    assert len(game.play(mine)) == 10
    assert (game.outcome.winner, game.outcome.is_draw) == (None, False)
    with pytest.raises(OptionsError, match="fewer than the 81 cells"):
        gridkit.create("minesweeper", mines=81)


def checkers(black, white, kings=(), **options):
    squares = [at for at in Board(8, 8, None) if (at.row + at.col) % 2]
    pieces = {
        squares[n - 1]: Piece(player, n in kings)
        for player, numbers in (("black", black), ("white", white))
        for n in numbers
    }
    return Game(Checkers(**options), board=Board(8, 8, None).replace(pieces))


def test_a_jump_is_forced_and_goes_all_the_way():
    game = checkers([1, 4], [6, 15, 32])
    assert list(map(str, game.legal_moves())) == ["1x10x19"]
    assert len(game.play("1x10x19")) == 4


def test_a_man_is_crowned_and_stops_but_a_king_jumps_on_even_in_a_circle():
    game = checkers([22], [26, 27])
    assert [change.after for change in game.play("22x31")][-1] == Piece("black", True)
    circle = checkers([2], [6, 7, 14, 15], kings=[2])
    assert len(circle.play("2x9x18x11x2")) == 4
    assert circle.outcome.winner == "black"


@pytest.mark.parametrize("text", ["1x19", "1X19", " 1 x 19", "1-19"])
def test_a_jump_may_be_written_by_its_ends(text):
    assert str(checkers([1, 4], [6, 15, 32]).play(text).move) == "1x10x19"


def test_a_short_jump_that_fits_several_paths_lists_them():
    game = checkers([2], [6, 7, 14, 15])
    with pytest.raises(NotationError, match="2x18 could be 2x9x18 or 2x11x18"):
        game.play("2x18")
    with pytest.raises(IllegalMoveError, match="2x19"):
        game.play("2x19")
    circle = checkers([2], [6, 7, 14, 15], kings=[2])
    assert str(circle.play("2x11x18x2").move) == "2x11x18x9x2"


def test_kings_that_shuffle_draw():
    game = checkers([1], [32], kings=[1, 32], draw_after=2)
    for move in ("1-5", "32-28", "5-1", "28-32"):
        game.play(move)
    assert game.outcome.is_draw


@pytest.mark.parametrize(
    ("row", "slid", "points"),
    [([2, 2, 2, 2], [4, 4], 8), ([2, 2, 4, None], [4, 4], 4), ([None, 4, 2, 2], [4, 4], 4)],
)
def test_a_tile_merges_once_a_move_and_a_new_one_appears(row, slid, points):
    game = Game(Twenty48(), board=Board.from_rows([row, *[[None] * 4] * 3]))
    assert not game.can_play("up")
    game.play("left")
    assert (game.board.to_rows()[0][:2], game.score) == (slid, points)
    assert sum(tile is not None for _, tile in game.board.items()) == 3


def test_2048_is_won_at_the_goal_and_lost_when_stuck():
    won = Game(Twenty48(2, goal=8), board=Board.from_rows([[4, 4], [None, None]]))
    assert won.play("right").outcome.positions == ((0, 1),)
    lost = play_on(gridkit.create("2048", size=2, seed=0), 99)
    assert (lost.outcome.winner, lost.outcome.is_draw) == (None, False)
