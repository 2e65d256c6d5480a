"""Each genre of the example puzzles, on a phone."""

import contextlib
import sqlite3

import pytest

import gridkit
from tests.examples import strangers
from tests.puzzles.genres import Masyu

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


@pytest.fixture
def masyu(monkeypatch):
    """Installs a genre with links. The service picks its own seeds, so this one ignores them."""
    monkeypatch.setattr(Masyu, "deal", lambda self, seed: puzzles.Genre.deal(self, 1))
    strangers.install(monkeypatch, Masyu)
    return "masyu"


def test_a_drag_through_cells_keeps_the_links_and_crosses_that_are_there(person, masyu):
    before = ["r2c3 left", "cross r2c4 left"]
    me = person("phone").start(masyu, before)
    me.drag(me.spot(1, 0), me.spot(1, 4))
    me.wait_for_move(4)
    assert [line["move"] for line in me.served()["log"]] == [*before, "r2c2 left", "r2c5 left"]


def test_a_hint_marks_a_link_from_one_cells_middle_to_the_next(person, masyu):
    me = person("phone").start(masyu, ["r2c3 left"])
    me.agree("#hint")
    bar = me.page.locator(".hinted.bar").first
    ends = bar.evaluate("(bar) => [...bar.points].map(({ x, y }) => [x % 100, y % 100])")
    assert ends == [[50, 50], [50, 50]]
    me.look("masyu-hint")
