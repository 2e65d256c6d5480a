"""Each genre of the example puzzles, on a phone."""

import contextlib
import sqlite3

import pytest

import gridkit

expect = pytest.importorskip("playwright.sync_api").expect
puzzles = pytest.importorskip("gridkit.puzzles")

pytestmark = pytest.mark.slow


def stored_game(tmp_path, key):
    with contextlib.closing(sqlite3.connect(tmp_path / "service" / "games.sqlite")) as db:
        (save,) = db.execute("SELECT save FROM games WHERE id = ?", [key]).fetchone()
    return gridkit.loads(save)


@pytest.mark.parametrize(
    "genre", ["light-up", "slitherlink", "kenken", "kakuro", "star-battle", "hitori"]
)
def test_a_genre_gives_a_hint_and_is_finished_by_taps(person, tmp_path, genre):
    me = person("phone").start(genre)
    me.agree("#hint")
    expect(me.page.locator(".hinted").first).to_be_attached()
    me.look(f"{genre}-hint")
    me.touch("#hint-play")
    me.wait_for_move(1)
    *most, second_last, last = map(str, puzzles.solve(stored_game(tmp_path, me.key)))
    me.api.ask(f"games/{me.key}/moves", at=1, moves=most)
    me.wait_for_move(1 + len(most))
    me.make_move(second_last)
    me.look(f"{genre}-nearly")
    me.make_move(last)
    me.sees("#status", "You win")


def test_a_line_is_drawn_by_a_drag_and_crossed_out_by_a_long_press(person):
    me = person("phone").start("slitherlink")
    (left, y), (right, _) = me.spot(1, 0, "top"), me.spot(1, 2, "top")
    me.drag((left, y), (right, y))
    me.wait_for_move(3)
    with me.finger(*me.spot(3, 1, "left")):
        me.wait_for_move(4)
    moves = [line["move"] for line in me.served()["log"]]
    assert moves == ["r2c1 top", "r2c2 top", "r2c3 top", "cross r4c2 left"]
    me.make_move("r2c2 left")
    me.sees("#news", "break a rule")
    me.look("slitherlink-broken")
