"""The rules of dots-and-boxes, nonogram and tron."""

import itertools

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


def clue(line):
    return " ".join(str(len(run)) for run in "".join(line).split()) or "0"


@pytest.mark.parametrize("seed", range(25))
def test_a_nonogram_has_one_solution_by_brute_force(seed):
    game = gridkit.create("nonogram", rows=5, cols=6, seed=seed)
    labels = dict(game.layout.labels)
    every_row = list(itertools.product(" #", repeat=6))
    rows = [[row for row in every_row if clue(row) == text] for text in labels["left"]]
    grids = itertools.product(*rows)
    (grid,) = [g for g in grids if tuple(map(clue, zip(*g, strict=True))) == labels["top"]]
    game.play("cross r1c1")
    for at in game.board:
        if grid[at.row][at.col] == "#":
            game.play(at.notation)
    assert game.outcome.winner == "player"


def test_riders_who_meet_head_on_draw():
    game = played("tron", "up down right left", size=3)
    assert (game.outcome.is_draw, game.board[1, 1]) == (True, "crash")


def test_a_rider_with_nowhere_to_go_loses():
    board = gridkit.Board.from_rows([["red rider", "red wall", "blue rider", None]])
    game = gridkit.Game(gridkit.create("tron").rules, board=board)
    game.play("up"), game.play("right")
    assert game.returns() == {"red": -1, "blue": 1}
    assert game.outcome.reason == "red crashed"
