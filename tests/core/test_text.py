"""Reading moves from text: `parse`, the two kinds of refusal, and `find_move`."""

import pytest

import gridkit
from gridkit import IllegalMoveError, NotationError, OptionsError, find_move
from tests.helpers import play_on, played, run_python


@pytest.mark.parametrize(("name", "move"), [("go", "d4"), ("tic-tac-toe", "r1c1")])
def test_an_illegal_move_is_readable_and_junk_is_not(name, move):
    game = played(name, move)
    assert game.parse(f" {move.upper()} ") == game.history[0]
    with pytest.raises(IllegalMoveError) as illegal:
        game.play(move)
    with pytest.raises(NotationError, match=r'^"banana" is not a move; try') as junk:
        game.parse("banana")
    assert not isinstance(illegal.value, NotationError)
    assert not isinstance(junk.value, IllegalMoveError)
    game.resign(game.player)
    assert game.parse(move) == game.history[0]
    with pytest.raises(NotationError, match="notation is text"):
        game.parse(4)


def test_junk_is_only_a_notation_error_where_all_moves_are_known():
    with pytest.raises(NotationError) as junk:
        gridkit.create("go").play("banana")
    assert not isinstance(junk.value, IllegalMoveError)


@pytest.mark.parametrize("name", gridkit.games())
def test_every_games_moves_are_found_in_a_sentence_and_refused_without_a_repr(name):
    game = gridkit.create(name, seed=2)
    earlier = game.legal_moves()
    legal = play_on(game, 2).legal_moves()
    for move in (legal[0], legal[-1]):
        assert game.parse(str(move)) == move
        assert find_move(game, f"Hmm. I think I'll play **{move}**, then.") == move
    if len(legal) > 1:
        assert find_move(game, f"Either {legal[0]} or {legal[-1]}") is None
    for move in [move for move in earlier if not game.can_play(move)][:3]:
        with pytest.raises(IllegalMoveError) as refused:
            game.play(move)
        assert f"{type(move).__name__}(" not in str(refused.value)


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("connect-four", "**4**", "4"),
        ("connect-four", "column 4", "4"),
        ("connect-four", "_4_ it is. Yes, `4`!", "4"),
        ("connect-four", '{"move": "4"}', "4"),
        ("connect-four", "- \N{FULLWIDTH DIGIT FOUR}", "4"),
        ("connect-four", "Column 2 blocks your 4-in-a-row", "2"),
        ("connect-four", "3 or 4", None),
        ("connect-four", "3-4", None),
        ("connect-four", "3/4", None),
        ("connect-four", "44", None),
        ("connect-four", "4.5", None),
        ("connect-four", "-4", None),
        ("connect-four", "", None),
        ("connect-four", "4" + " " * 100_000, None),
        ("checkers", "11 - 15", "11-15"),
        ("checkers", "I move from 11 to 15.", "11-15"),
        ("checkers", "11 -> 15", "11-15"),
        ("checkers", "I open with 11\N{EN DASH}15.", "11-15"),
        ("checkers", "11-150", None),
        ("checkers", "11-15-19", None),
        ("go", "D4, for a 5 point lead", "d4"),
        ("go", "I pass.", "pass"),
        ("go", "a compass", None),
        ("tic-tac-toe", "Row 2, column 3", "r2c3"),
        ("tic-tac-toe", "r2 c3", "r2c3"),
        ("minesweeper", "Let me open r2c3", "r2c3"),
        ("nonogram", "I cross r2c3 out", "cross r2c3"),
        ("dots-and-boxes", "r1c1 bottom, please", "r2c1 top"),
        ("2048", "I slide LEFT", "left"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_find_move_finds_the_one_move_that_is_named(name, text, found):
    move = find_move(gridkit.create(name, seed=1), text)
    assert (move and str(move)) == found


def test_an_illegal_move_is_found_only_on_request():
    game = played("go", "d4")
    assert find_move(game, "I play d4") is None
    assert str(find_move(game, "I play d4", legal=False)) == "d4"
    assert str(find_move(game, "You took d4, so e5", legal=False)) == "e5"
    assert find_move(game.view("black"), "e5") is None
    for arguments in (("go", "e5"), (game, None)):
        with pytest.raises(OptionsError, match="find_move needs"):
            find_move(*arguments)


PLAYER = """
import runpy, sys, gridkit
play = runpy.run_path(sys.argv[1])["play"]
answers = iter(["banana", "column 9", "**4**", "3 or 4", "", "?"])
game = gridkit.create("connect-four")
print(sorted(play(game, lambda prompt: next(answers)).items()), game.outcome.reason)

def first_listed(prompt):
    return "I choose " + prompt.split("Legal moves: ")[1].splitlines()[0].split(", ")[0]

for name in gridkit.games():
    game = gridkit.create(name, seed=1)
    assert set(play(game, first_listed, max_moves=3)) == {"legal"} and game.is_over, name
"""


@pytest.mark.slow
def test_the_text_player_plays_any_game_and_counts_bad_answers_apart(pytestconfig):
    printed = run_python(PLAYER, pytestconfig.rootpath / "examples/text_player.py")
    assert printed == "[('illegal', 1), ('legal', 1), ('unreadable', 4)] X resigned"
