"""Playing in the real page, in Chromium: what it shows, and how moves are entered."""

import re
import threading

import pytest

from tests.examples import strangers
from tests.examples.special import before_a_multi_jump, before_a_pass, lead_up

expect = pytest.importorskip("playwright.sync_api").expect
hall = pytest.importorskip("gridkit_play.service.hall")
notations = pytest.importorskip("tests.examples.serving").notations
solution_moves = pytest.importorskip("tests.examples.load").solution_moves

slow = pytest.mark.slow

WATCH = """() => {
  window.painted = new Set();
  const note = ({ target }) => target.role === "gridcell" && painted.add(target.id);
  new MutationObserver((records) => records.forEach(note))
    .observe(document.getElementById("board"), { childList: true, subtree: true });
}"""


def test_a_whole_sudoku_from_the_menu_to_the_leaderboard(person):
    me = person("phone").visit()
    expect(me.page.locator("#new [name=preset]")).to_contain_text("16 x 16")
    me.choose("sudoku", preset="mini")
    me.sees("#goal", "every row")
    for move in me.solution():
        me.write(*move)
    me.sees("#status", "You win: solved")
    me.page.fill("#name", name := "<img src=x onerror=alert(1)><b>me")
    me.touch("#claim button")
    expect(me.page.locator("#scores .own bdi")).to_have_text(name)
    me.counts("#scores img", 0)


@slow
def test_a_clicker_move_repaints_five_cells_not_400_and_is_counted(person):
    me = person().start("clicker", preset="20x20")
    me.page.evaluate(WATCH)
    me.tap(3, 3)
    me.sees("#facts", "Clicks 1")
    assert me.page.evaluate("painted.size") == 5


@slow
def test_own_move_shows_then_the_computer_thinks_and_a_second_tap_plays_nothing(
    person, monkeypatch
):
    may_move = threading.Event()
    monkeypatch.setattr(hall, "computer_move", lambda game: may_move.wait(99) and "r1c1")
    me = person("phone").start("tic-tac-toe", opponent="computer")
    me.page.route("**/moves", lambda route: route.abort())
    me.tap(1, 1)
    me.shows(1, 1, "X")
    me.tap(2, 2)
    me.sees("#error", "still on its way")
    me.page.unroute("**/moves")
    me.sees("#status", "The computer is thinking")
    me.tap(2, 2)
    me.sees("#error", "Wait: the computer is thinking.")
    may_move.set()
    me.sees("#news", "The computer played r1c1.")
    me.counts(".target", 1)
    assert me.served()["at"] == 2


@slow
def test_a_loss_is_called_a_loss_and_its_line_is_marked(person, monkeypatch):
    monkeypatch.setattr(hall, "computer_move", lambda game: "7")
    me = person().start("connect-four", opponent="computer")
    for number, column in enumerate("1212", 1):
        me.page.keyboard.press(column) if number % 2 else me.tap(0, int(column) - 1)
        me.wait_for_move(2 * number)
    me.sees("#status", "You lost: 4 in a row")
    me.counts(".decisive", 4)
    expect(me.page.locator("#claim")).to_be_hidden()


@slow
def test_a_pass_and_a_refused_tap_are_explained(person):
    moves, _ = before_a_pass()
    me = person("phone").start("reversi", moves, preset="small")
    me.sees("#news", "There is no other move, so press Pass.")
    me.button("Pass").tap()
    me.sees("#news", "passed")
    me.start("reversi")
    expect(me.page.locator("#seats li")).to_have_text(["Black · 2", "White · 2"])
    me.tap(0, 0)
    me.sees("#error", "a1")


@slow
def test_a_forced_capture_is_explained_and_a_multi_jump_is_entered_by_taps(person):
    moves, jump = before_a_multi_jump()
    me = person("phone").start("checkers", moves)
    me.sees("#news", "You must capture.")
    me.tap(0, 0)
    me.sees("#error", "You must capture")
    for at in jump.path:
        me.tap(*at)
    me.sees("#news", f"played {jump}")


@slow
def test_the_player_sits_at_the_bottom_and_pieces_have_names(person):
    me = person()
    for side in ("black", "white"):
        me.start("checkers", opponent="link", side=side)
        own, other = (me.spot(*at)[1] for at in [(0, 1), (7, 0)][:: 1 if side == "black" else -1])
        assert own > other
    expect(me.cell(0, 1)).to_have_accessible_name(re.compile("black.*row 1, column 2"))


@slow
def test_dots_mark_every_open_move_in_reversi_and_cover_no_flag(person):
    moves, _ = lead_up("reversi", lambda move: move == "a1")
    me = person().start("reversi", moves[:24])
    count = len(notations(me.served()["view"]))
    assert count > 8
    me.counts(".offered.dot", count)
    me.start("minesweeper")
    me.page.mouse.click(*me.spot(0, 0), button="right")
    me.shows(0, 0, "\N{BLACK FLAG}")
    me.tap(0, 0)
    me.sees("#error", "flag")
    me.counts(".offered", 0)
    me.counts("#buttons button", 1)


@slow
def test_a_long_press_flags_and_does_not_open(person):
    me = person("phone").start("minesweeper")
    me.sees("#facts", "Mines left 10")
    with me.finger(*me.spot(4, 4)):
        me.shows(4, 4, "\N{BLACK FLAG}")
    me.settle()
    me.sees("#facts", "Mines left 9")
    assert me.served()["at"] == 1
    expect(me.page.locator("#error")).to_be_empty()


@slow
def test_arrow_buttons_stay_put_and_swipes_work_when_only_left_and_right_are_legal(person):
    me = person("phone").start("2048")
    places = [button.bounding_box() for button in me.page.locator(".arrow").all()]
    state = me.served()
    while not (moves := set(notations(state["view"]))) or moves - {"left", "right"}:
        upright = min(moves & {"up", "down"}, default=None)
        state = me.api.play(state["key"], upright) if upright else me.api.start("2048")
    me.open(state["key"]).reload()
    assert [button.bounding_box() for button in me.page.locator(".arrow").all()] == places
    x, y = me.spot(2, 2)
    with me.finger(x, y) as move_to:
        move_to(x + (-80 if "left" in moves else 80), y)
    me.wait_for_move(state["at"] + 1)


@slow
def test_keys_work_after_a_click_elsewhere_and_space_repeats_no_button(person):
    me = person().start("sudoku", preset="mini")
    row, col, _ = me.solution()[0]
    me.tap(row, col)
    me.button("3").click()
    me.page.keyboard.press("Delete")
    me.page.click("#status")
    for key in (" ", "2", "6", "5", "Control+z"):
        me.page.keyboard.press(key)
    me.settle()
    me.shows(row, col, "26")
    assert me.served()["at"] == 4


@slow
def test_the_line_under_the_mouse_is_shown_and_a_click_draws_it(person):
    me = person().start("dots-and-boxes")
    me.page.mouse.move(*me.spot(1, 1, "left"))
    me.counts(".hover.bar", 1)
    me.tap(1, 1, "left")
    me.counts("#board .target.bar", 1)


@slow
def test_the_keyboard_alone_plays(person):
    me = person().start("tic-tac-toe")
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        me.page.keyboard.press(key)
    me.shows(1, 1, "X")


@slow
def test_leaderboards_show_whole_names_the_own_row_and_a_fresh_rank_beside_the_game(person):
    def solved():
        game = me.api.ask("games", 201, game="sudoku", preset="mini")
        return game["id"], solution_moves(game)

    def finish(key, moves, name=None):
        me.api.ask(f"games/{key}/moves", at=0, moves=moves)
        return name and me.api.ask(f"games/{key}/score", name=name)

    me, long_name = person("phone"), "Wolfeschlegelsteinhausenbergerdorff the Elder of Bergedorf"
    key, moves = solved()  # Begun first and finished last, it is the slowest.
    for _ in range(11):
        finish(*solved(), long_name)
    late = solved()
    finish(*late)
    finish(key, moves)
    me.open(key).page.fill("#name", "me")
    me.touch("#claim button")
    expect(me.page.locator("#scores .own span")).to_have_text("12")
    name = me.page.locator("#scores bdi").first
    expect(name).to_have_text(long_name)
    assert name.evaluate("(e) => e.scrollWidth <= e.clientWidth")
    me.look("scores")
    me.page.select_option("#table [name=game]", "clicker")
    me.sees("#scores-note", "No scores yet.")
    me.touch("#scores-dialog .close")
    me.api.ask(f"games/{late[0]}/score", name="quicker")
    me.touch("#ranked")
    expect(me.page.locator("#scores .own span")).to_have_text("13")
    expect(me.page.locator("#ranked")).to_contain_text("Ranked 13")
    assert me.key == key


@slow
def test_a_strangers_game_is_on_the_menu_and_plays_and_its_text_stays_text(person, monkeypatch):
    strangers.install(monkeypatch, strangers.Stranger)
    me = person("phone").visit()
    me.choose("stranger")
    me.sees("#title", "<i>Strange</i>")
    me.sees("#facts", "<b>mood <u>calm")
    me.touch("#buttons button")
    me.sees("#status", "You win: <p>waved")
    me.shows(0, 1, "<s>")
