"""The rules of dots-and-boxes and tron."""

import pytest

import gridkit
from tests.helpers import played


def test_a_line_belongs_to_both_boxes_and_a_fourth_side_earns_another_turn():
    game = gridkit.create("dots-and-boxes", rows=1, cols=3, player_count=3)
    assert game.play("r1c1 right").positions == ((0, 1), (0, 0))
    for line in ("r1c1 top", "r1c1 left", "r1c1 bottom"):
        game.play(line)
    assert (game.player, game.status) == ("red", {"red": 1, "blue": 0, "green": 0})
    for line in ("r1c2 top", "r1c2 bottom", "r1c3 top", "r1c3 bottom", "r1c3 right", "r1c3 left"):
        game.play(line)
    assert game.outcome.ranks == {"green": 1, "red": 2, "blue": 3}
    assert game.returns() == {"green": 1, "red": 0, "blue": -1}


def test_a_line_is_entered_from_either_box():
    game = gridkit.create("dots-and-boxes")
    assert (
        gridkit.choices(game, [(0, 0)]).edges["right"]
        == gridkit.choices(game, [(0, 1)]).edges["left"]
    )


def test_riders_who_meet_head_on_draw():
    game = played("tron", "up down right left", size=3)
    assert (game.outcome.is_draw, game.board[1, 1]) == (True, "crash")


def test_a_rider_with_nowhere_to_go_loses():
    board = gridkit.Board.from_rows([["red rider", "red wall", "blue rider", None]])
    game = gridkit.Game(gridkit.create("tron").rules, board=board)
    game.play("up"), game.play("right")
    assert game.returns() == {"red": -1, "blue": 1}
    assert game.outcome.reason == "red crashed"


def test_a_given_board_with_a_crash_is_over():
    over = played("tron", "up down right left", size=3)
    assert gridkit.Game(over.rules, board=over.board).outcome == over.outcome


def test_a_given_board_needs_each_line_in_both_its_boxes():
    game = played("dots-and-boxes", ["r1c1 right"])
    with pytest.raises(gridkit.OptionsError, match="only one of the two boxes has the line r1c2"):
        gridkit.Game(game.rules, board=game.board.replace({(0, 0): game.board[3, 3]}))
