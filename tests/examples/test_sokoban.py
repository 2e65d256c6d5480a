"""Sokoban's rules, and the collections that it reads."""

import json

import pytest

import gridkit
from gridkit import IllegalMoveError, OptionsError
from tests.helpers import play_on, played
from tests.reference import DATA, needs_data

EAST, WEST = "#######\n#@ $ .#\n#######", "#####\n#.$@#\n#####"


@pytest.mark.parametrize("preset", gridkit.games()["sokoban"].presets)
def test_every_bundled_level_can_be_solved(preset):
    game = play_on(gridkit.create("sokoban", preset), 100)
    assert (game.outcome.winner, game.status) == ("player", {"boxes left": 0})


def test_a_box_in_a_corner_is_a_dead_end_that_undo_gets_out_of():
    game = played("sokoban", "left", level="######\n# $@.#\n#    #\n######")
    assert (game.is_over, game.rules.finishing_move(game.turn)) == (False, None)
    with pytest.raises(IllegalMoveError, match="no room"):
        game.play("left")


@pytest.mark.parametrize(
    "level",
    [
        " ####\n##@ #\n#.$ #\n#####",
        "\ufeff; 1\r\n\r\n   ####\r\n  ##@ # \r\n  #.$ #\r\n  #####\r\nTitle: One\r\n",
        "-####\n##@-#\n#.$_#\n#####\n",
        "-4#|2#@-#|#.$-#|5#",
        "-2(2#)|2#p-#|\n#.b-#|5#|",
        "# Level 1\n ####\n##@ #\n#.$ #\n#####\n-----\n#1",
        "#######\n# Set #\n#######\n\n ####\n##@ #\n#.$ #\n#####",
        '<?xml version="1.0" encoding="ISO-8859-1"?>\n<SokobanLevels xmlns="urn:x"><Level>'
        "<L> ####</L><L>##@ #</L><L>#.$ #</L><L>#####</L></Level></SokobanLevels>",
    ],
)
def test_a_level_is_read_as_people_save_it(level):
    game = gridkit.create("sokoban", level=level)
    assert str(game.board) == ". # # # #\n# # @ . #\n# . $ . #\n# # # # #"
    assert (game.layout.missing, game.rules.is_custom) == ({(0, 0)}, True)


@pytest.mark.parametrize(
    ("level", "cause"),
    [
        ("levels.xsb", "has no Sokoban level"),
        ("#####\n# $.#\n#####", "one keeper"),
        ("#####\n#@$$#\n#####", "2 boxes but 0 goals"),
        ("#####\n#@  #\n#####", "no box to push"),
        ("## ##\n#@$.#\n#####", "gap"),
        ("######\n#@$#.#\n######", "cannot reach the box or goal at r2c5"),
        ("#####\n#@$o#\n#####", "row 2 of the level has 'o'"),
        ("#@" + "#" * 99, "at most 100 rows"),
        ("#@99(99(99(99#)))", "at most 100 rows"),
        ("#@" + "9" * 5000 + "#", "at most 100 rows"),
        ("<SokobanLevels><Level>", "not well-formed XML"),
        ("#" * 5_000_001, "at most 5,000,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_level_is_refused_with_its_cause(level, cause):
    with pytest.raises(OptionsError, match=cause):
        gridkit.create("sokoban", level=level)


@pytest.mark.parametrize("between", ["\n\n", "\n; 2\n", "\nTitle: East\n", "\n-----\n", "\n  \n"])
def test_a_save_holds_only_the_chosen_level_of_a_collection(between):
    game = played("sokoban", "left", level=EAST + between + WEST, number=2)
    assert json.loads(gridkit.dumps(game))["options"] == {"level": WEST, "number": 1}
    assert gridkit.loads(gridkit.dumps(game)).outcome.winner == "player"


@pytest.mark.parametrize(
    "text",
    [
        f"{EAST}\nComment:\nA first try:\n\n{EAST}\nComment-End:\n\n{WEST}",
        f"Comment: Two levels\n{EAST}\n\n{WEST}\nComment:\n{EAST}\nComment_end:",
        f"{EAST}\n\n{WEST}".replace("#\n", "# ; a remark\n"),
        f"{EAST}\r\n\r\n{WEST}\x1a",
    ],
    ids=["a diagram", "a comment of one line", "remarks after rows", "DOS"],
)
def test_comments_neither_add_a_level_nor_hide_a_row(text):
    assert gridkit.create("sokoban", level=text, number=2).options["level"] == WEST
    with pytest.raises(OptionsError, match="the collection has 2"):
        gridkit.create("sokoban", level=text, number=3)


def test_a_broken_level_does_not_spoil_the_rest_of_its_collection():
    text = f"{EAST}\n\n#####\n#@$o#\n#####\n\n{WEST}"
    assert gridkit.create("sokoban", level=text, number=3).board.cols == 5
    with pytest.raises(OptionsError, match="there is no level 4: the collection has 3"):
        gridkit.create("sokoban", level=text, number=4)


@pytest.mark.parametrize("floor", ["-", "_____", "     ", "5-"])
def test_a_row_of_floor_alone_stays_inside_its_level(floor):
    game = gridkit.create("sokoban", level=f"#*#\n{floor}\n{WEST}\n\n{EAST}")
    assert game.options["level"] == f"#*#\n-\n{WEST}"
    assert (game.board.rows, game.play("left").outcome.winner) == (5, "player")


def test_a_level_that_starts_on_its_goals_is_won_by_a_push():
    game = gridkit.create("sokoban", level="#######\n#     #\n#@ *  #\n#     #\n#######")
    assert not game.play("up").outcome
    assert play_on(game, 20).outcome.reason == "every box is on a goal"


def test_a_keeper_who_cannot_move_has_lost():
    game = gridkit.create("sokoban", level="#######\n#@$$..#\n#######")
    assert (game.outcome.reason, game.returns()) == ("the keeper cannot move", {"player": -1})


def test_a_given_board_needs_one_keeper():
    game = gridkit.create("sokoban", level=EAST)
    with pytest.raises(OptionsError, match="one keeper"):
        gridkit.Game(game.rules, board=game.board.replace({(1, 2): "@"}))


@needs_data
@pytest.mark.parametrize(
    ("name", "moves"),
    [
        ("run-length.txt", "right right right"),
        ("collection.sok", "right right right"),
        ("collection.slc", "right right right"),
        ("starts-on-goals.xsb", "right right up right right down left"),
    ],
)
def test_the_reference_files_are_won_by_their_listed_moves(name, moves):
    text = (DATA / f"brought/sokoban-{name}").read_text("utf-8")
    assert played("sokoban", moves, level=text).outcome.winner == "player"
