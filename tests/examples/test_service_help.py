"""The routes for resigning, restarting, hints and rematches, and the computer's compiled search."""

import contextlib
import functools
import queue
import sqlite3
import threading

import pytest

import gridkit
from tests.examples import strangers

pytest.importorskip("fastapi")
pytest.importorskip("httpx")

from gridkit_play import warming
from gridkit_play.service import hall
from tests.examples.load import solution_moves
from tests.examples.serving import Client, notations, serving


@pytest.fixture
def api(service):
    return Client(service)


def resign(api, key, status=200):
    return api.ask(f"seats/{key}/moves", status, id="resign", resign=True)


def test_a_player_may_resign_out_of_turn_and_it_outlasts_a_restart(tmp_path):
    with serving(tmp_path) as url:
        x, o, watch = (api := Client(url)).pair("tic-tac-toe")
        api.play(x, "r1c1")
        resign(api, watch, 403)
        assert resign(api, x) == resign(api, x)
        resign(api, o, 409)
    with serving(tmp_path) as url:
        state = (api := Client(url)).ask(f"seats/{o}")
        assert (state["view"]["outcome"]["reason"], state["at"]) == ("X resigned", 1)
        assert [line["move"] for line in state["log"]] == ["r1c1"]
        ends = [api.ask(f"seats/{o}/replay?at={at}")["view"]["outcome"] for at in (0, 1)]
        assert ends == [None, state["view"]["outcome"]]


def test_a_resigned_game_does_not_rank_even_with_a_score(api):
    key = api.start("clicker")["key"]
    assert not resign(api, key)["can_rank"]
    api.ask(f"seats/{key}/score", 409, name="quitter")


def test_resigning_while_the_computer_thinks_drops_its_move(tmp_path, monkeypatch, caplog):
    may_move = threading.Event()
    monkeypatch.setattr(hall, "computer_move", lambda game: may_move.wait(99) and "r1c1")
    with serving(tmp_path) as url:
        key = (api := Client(url)).start("tic-tac-toe", opponent="computer", side="O")["key"]
        resign(api, key)
        may_move.set()
        other = api.ask("games", 201, game="tic-tac-toe", computer=True)["id"]
        api.ask(f"games/{other}/moves", at=0, moves=["r2c2"])  # Its turn comes after the first's.
        assert api.ask(f"seats/{key}")["at"] == 0
    assert not caplog.records


def test_a_restart_takes_back_every_move_of_a_player_alone_and_is_no_help(api):
    first = api.start("sokoban")
    for move in ("left", "right"):
        api.play(first["key"], move)
    state = api.ask(f"seats/{first['key']}/moves", id="again", restart=True)
    assert (state["view"], state["assisted"]) == (first["view"], False)
    key = api.play(api.start("minesweeper")["key"], "r1c1")["key"]
    api.ask(f"seats/{key}/moves", 400, id="again", restart=True)


def test_checking_a_gesture_plays_nothing(api):
    seat = f"seats/{api.start('sokoban')['key']}"
    assert api.ask(f"{seat}/check", key="left") == {"move": "left"}
    assert api.ask(f"{seat}/check", 400, key="down") == {"detail": "a wall is in the way"}
    assert api.ask(seat)["at"] == 0


def test_simultaneous_moves_are_taken_in_any_order_but_only_in_their_round(api):
    red, blue, watch = api.pair("tron")
    assert api.play(blue, "left", at=0)["log"] == [{"player": "blue", "move": "left", "cells": []}]
    assert api.ask(f"seats/{watch}")["log"][0]["player"] == "blue"
    api.play(blue, "down", 409)
    log = api.play(red, "up", at=0)["log"]
    assert [(line["player"], line["move"]) for line in log] == [("red", "up"), ("blue", "left")]
    assert "moved on" in api.play(blue, "left", 409, at=1)["detail"]


def test_a_hint_marks_the_stored_game_and_its_score_and_leaves_undo_as_it_was(tmp_path):
    with serving(tmp_path) as url:
        game = (api := Client(url)).ask("games", 201, game="sudoku", preset="mini")
        key, moves = game["id"], solution_moves(game)
        hint = api.post(f"seats/{key}/hint")
        assert hint["move"] in moves
        assert any(step["highlights"] for step in hint["steps"])
    with contextlib.closing(sqlite3.connect(tmp_path / "games.sqlite")) as db:
        assert gridkit.loads(db.execute("SELECT save FROM games").fetchone()[0]).assisted
    with serving(tmp_path) as url:
        state = (api := Client(url)).play(key, moves[0])
        assert (state["assisted"], state["allows_undo"]) == (True, True)
        api.ask(f"games/{key}/moves", at=0, moves=moves)
        api.ask(f"seats/{key}/score", name="helped")
        board = "scores?game=sudoku&preset=mini"
        assert (api.ask(board), api.ask(f"{board}&assisted=true")[0]["name"]) == ([], "helped")


def test_only_the_player_to_move_gets_a_hint_and_everyone_sees_that_they_did(api):
    x, o, watch = api.pair("tic-tac-toe")
    api.post(f"seats/{o}/hint", 409)
    api.post(f"seats/{watch}/hint", 403)
    assert not (state := api.ask(f"seats/{x}"))["assisted"]
    assert api.post(f"seats/{x}/hint")["move"] in notations(state["view"])
    assert api.ask(f"seats/{o}")["assisted"]


def test_a_guest_can_give_a_seat_back_until_their_first_move(api):
    host = api.start("tic-tac-toe", opponent="link", side="O")
    join = f"seats/{host['invite']}/join"
    api.post(f"seats/{host['key']}/leave", 409)
    first = api.ask(join, token="a" * 16)["key"]
    assert api.post(f"seats/{first}/leave")["key"] == host["invite"]
    api.ask(f"seats/{first}", 404)
    second = api.ask(join, token="b" * 16)["key"]
    api.play(second, "r1c1")
    api.post(f"seats/{second}/leave", 409)


def test_a_rematch_from_any_older_game_leads_both_players_to_the_one_in_play(api):
    x, o, watch = api.pair("tic-tac-toe")
    resign(api, x)
    offered = api.rematch(x)["key"]
    assert api.ask(f"seats/{o}")["rematch"]["by"] == "X"
    accepted = api.rematch(o)["key"]
    assert [api.ask(f"seats/{key}")["rematch"]["by"] for key in (x, o)] == [None, None]
    resign(api, offered)
    assert "rematch" not in api.ask(f"seats/{x}")
    third = api.rematch(x)
    assert third["view"]["outcome"] is None
    assert api.ask(f"seats/{accepted}")["rematch"]["by"] == "O"
    assert api.rematch(accepted)["watch"] == api.rematch(o)["watch"] == third["watch"]
    assert api.ask(f"seats/{watch}")["rematch"]["key"] == third["watch"]


def test_writing_counts_as_free_only_where_a_trial_shows_it(api, monkeypatch):
    assert api.start("sudoku", preset="mini")["traits"]["free_writing"]
    strangers.install(monkeypatch, strangers.NoRepeats)
    assert not api.start("no-repeats")["traits"]["free_writing"]


def test_only_a_game_that_the_computer_plays_is_compiled_and_play_does_not_wait(
    tmp_path, monkeypatch
):
    pytest.importorskip("numba")
    begun, is_compiled = queue.Queue(), threading.Event()
    monkeypatch.setattr(warming, "warm_up", lambda name: (begun.put(name), is_compiled.wait(99)))
    monkeypatch.setattr(warming, "_start", functools.cache(warming._start.__wrapped__))
    with serving(tmp_path, compiles=True) as url:
        (api := Client(url)).start("reversi", opponent="here")
        game = api.ask("games", 201, game="hex", computer=True)
        move = game["gestures"][0]["move"]
        assert api.ask(f"games/{game['id']}/moves", at=0, moves=[move])["at"] == 2
        assert (begun.get(timeout=99), begun.empty()) == ("hex", True)
        is_compiled.set()


@pytest.mark.slow
def test_once_a_game_is_compiled_the_computer_searches_it_with_kernels(monkeypatch):
    pytest.importorskip("numba")
    warming.warm_up("hex")
    monkeypatch.setattr("gridkit.agents._tree_search.TreeSearch.run", None)  # Python's search.
    game = gridkit.create("hex")
    assert game.can_play(hall.computer_move(game))
