"""Resigning, and ending a game from outside its rules."""

import json
import pickle

import pytest

import gridkit
from gridkit import FormatError, IllegalMoveError, OptionsError, Outcome, draw
from gridkit.scores import HighScores
from tests.helpers import FakeClock, play_on, played, standing

AGREED = Outcome.draw("agreed")


def test_a_resignation_is_a_diff_that_every_view_is_told():
    game, heard = played("connect-four", "4 4"), []
    game.view("X").subscribe(heard.append)
    diff = game.resign("O")  # It is X's turn.
    assert (diff.kind, diff.move, len(diff), diff.player) == ("end", None, 0, None)
    assert heard == [diff]
    assert game.outcome == game.view("O").outcome == Outcome("X", "O resigned")
    assert game.returns() == {"X": 1, "O": -1}
    assert (game.legal_moves(), game.waiting_for, len(game.history)) == ((), (), 2)
    assert game.view("X").to_json()["last"]["move"] == "4"
    assert game.replay()[1][-1] == game.view("O").replay()[1][-1] == diff
    for again in (lambda: game.play("1"), lambda: game.resign("X"), lambda: game.end(AGREED)):
        with pytest.raises(IllegalMoveError, match="the game is over: O resigned"):
            again()


def test_with_three_players_the_one_who_resigns_is_last_and_the_others_share_first_place():
    game = gridkit.create("dots-and-boxes", "three")
    outcome = game.resign("blue").outcome
    assert (outcome.winner, outcome.ranks) == (None, {"red": 1, "blue": 3, "green": 1})
    assert game.returns() == {"red": 1, "blue": -1, "green": 1}


@pytest.mark.parametrize("name", gridkit.games())
def test_an_ending_is_saved_undone_and_redone_like_a_move(name):
    game = play_on(gridkit.create(name, seed=1), 1)
    before, history = standing(game), game.history
    game.resign(game.players[-1])
    after = standing(game)
    for twin in (gridkit.loads(gridkit.dumps(game)), pickle.loads(pickle.dumps(game)), game):
        assert (standing(twin), twin.history) == (after, history)
        assert twin.undo().outcome is None
        assert (standing(twin), twin.history, twin.assisted) == (before, history, True)
    game.undo()
    game = gridkit.loads(gridkit.dumps(game))
    game.redo()
    assert game.redo().outcome == after[2]
    assert not game.can_redo


def test_an_ending_stops_the_clock_and_shows_in_pictures():
    clock = FakeClock()
    game = played("connect-four", "4", clock=clock)
    clock.now += 5
    game.end(Outcome("O", "X ran out of time"))
    clock.now += 5
    assert game.elapsed == 5
    pictures = draw.svg(game, status=True), draw.text(game, status=True), draw.animation(game)
    assert all("O wins: X ran out of time" in each for each in (*pictures, draw.describe(game)))
    assert "(X)" in draw.text(game)


def test_a_game_ended_from_outside_earns_no_high_score(tmp_path):
    scored, won = play_on(gridkit.create("2048", seed=1), 20), gridkit.create("clicker")
    scored.resign("player")
    won.end(Outcome("player", "I say so"))
    with HighScores(tmp_path / "scores.sqlite") as scores:
        assert (scores.add(scored, "A"), scores.add(won, "A"), scores.tables()) == (None, None, [])


def test_resigning_reveals_no_sealed_move():
    game = played("tron", "up")
    game.resign("blue")
    assert game.view("blue").history == ("sealed",)


@pytest.mark.parametrize(
    ("outcome", "message"),
    [
        ("draw", "give an Outcome"),
        (Outcome("Z", "why"), 'no player "Z"'),
        (Outcome.ranked({"X": 1, "Z": 1}, "why"), 'no player "Z"'),
        (Outcome("X", 5), "reason is text"),
        (Outcome("X", "why", is_draw=True), "never both"),
        (Outcome("X", "why", [(9, 9)]), "off the board"),
    ],
)
def test_an_outcome_that_does_not_fit_the_game_is_refused(outcome, message):
    game = gridkit.create("connect-four")
    with pytest.raises(OptionsError, match=message):
        game.end(outcome)
    with pytest.raises(OptionsError, match='no player "Z"'):
        game.resign("Z")
    assert not game.can_undo


@pytest.mark.parametrize("end", [5, {}, {"winner": "Z", "reason": ""}, {"eval": 1}])
def test_a_damaged_ending_is_refused(end):
    save = json.loads(gridkit.dumps(gridkit.create("connect-four")))
    del save["checksum"]
    with pytest.raises(FormatError, match=r'damaged.*"end"'):
        gridkit.loads(json.dumps(save | {"end": end}))
