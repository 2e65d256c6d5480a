"""What the board shows while the service is away is what the service has once it is back."""

import contextlib
import random

import pytest

from tests.examples import strangers

expect = pytest.importorskip("playwright.sync_api").expect
serving = pytest.importorskip("tests.examples.serving")

pytestmark = pytest.mark.slow

UNDO = "Control+z"
NOT_ENTERED = "That was not entered"


@contextlib.contextmanager
def outage(me, loses_replies=False):
    """No request gets an answer, though it may arrive. Afterwards, the page catches up."""

    def fail(route):
        with contextlib.suppress(Exception):  # The outage may end while a request is under way.
            if loses_replies and route.request.method == "POST":
                route.fetch()
            route.abort()

    me.page.route("**/api/**", fail)
    me.hide()  # That ends the event stream, which is open already.
    me.hide(False)
    me.sees("#notice", "not answering")
    yield
    me.page.unroute("**/api/**")
    me.settle()
    expect(me.page.locator("#notice")).to_be_empty()


def shown(me):
    """Each cell's symbol, and its marks."""
    return me.page.locator("[role=gridcell]").evaluate_all(
        """(cells) => cells.map((cell) => {
          const marks = [...cell.querySelectorAll(".mark")].map((mark) => mark.textContent);
          return marks.length ? marks : cell.textContent;
        })"""
    )


def stored(me):
    view = me.served()["view"]
    looks = (view["palette"][number]["look"] for row in view["grid"] for number in row)
    return [look.get("marks") or look["text"] for look in looks]


def type_keys(me, *keys):
    for key in keys:
        me.page.keyboard.press(key)


def test_after_random_entries_and_undos_across_outages_the_board_shown_is_the_one_stored(
    person, tmp_path
):
    @contextlib.contextmanager
    def killed():
        service.kill()
        yield
        service.start()

    def act_at_random(count):
        for _ in range(count):
            if dice.random() < 0.35:
                me.page.mouse.click(*dice.choice(spots))
            type_keys(me, dice.choice([*"112233  ", "Delete", "Delete", UNDO, UNDO, UNDO]))

    dice, changed = random.Random(1), 0
    with serving.ServiceProcess(tmp_path, "--rate=1e6") as service:
        me = person(url=service.url).start("sudoku", preset="mini")
        cells = list(enumerate(stored(me)))
        blanks, givens = ([n for n, text in cells if bool(text) is full] for full in (False, True))
        spots = [me.spot(*divmod(number, 6)) for number in (*blanks[:4], givens[0])]
        me.page.mouse.click(*spots[0])
        for number in range(6):
            act_at_random(8)
            me.settle()
            before = shown(me)
            assert before == stored(me)
            with killed() if number == 2 else outage(me, loses_replies=number % 2):
                act_at_random(12)
                me.sees("#notice", "not answering")
                during = shown(me)
            me.settle()
            expect(me.page.locator("#notice")).to_be_empty()
            assert during == stored(me) == shown(me)
            changed += during != before
    assert changed >= 3  # A page that refused everything would pass the rest.


def test_undoing_confirmed_digits_shows_at_once(person):
    me = person().start("sudoku", preset="mini")
    empty = shown(me)
    for move in me.solution()[:3]:
        me.write(*move)
    me.settle()
    with outage(me):
        type_keys(me, UNDO, UNDO, UNDO, UNDO)
        me.sees("#error", NOT_ENTERED)
        assert shown(me) == empty
    assert stored(me) == empty


def test_a_digit_on_a_given_takes_no_place_in_what_undo_takes_back(person):
    me = person().start("sudoku", preset="mini")
    first, second, *_ = me.solution()
    given = divmod(next(number for number, text in enumerate(stored(me)) if text), 6)
    with outage(me):
        for move in (first, second, (*given, "1")):
            me.write(*move)
        me.sees("#error", NOT_ENTERED)
        type_keys(me, UNDO)
        me.shows(*first)
        me.shows(*second[:2], "")
        during = shown(me)
    assert stored(me) == during


def test_erasing_a_digit_shows_the_marks_beneath_it_and_they_toggle_from_there(person):
    me = person().start("sudoku", preset="mini")
    row, col, _ = me.solution()[0]
    me.tap(row, col)
    type_keys(me, *" 12 5 ")
    me.settle()
    with outage(me):
        type_keys(me, "Delete")
        me.shows(row, col, "12")
        type_keys(me, "1")
        me.sees("#error", NOT_ENTERED)
    assert stored(me)[6 * row + col] == ["1", "2"]


def test_nothing_is_entered_after_a_digit_that_may_have_ended_the_game(person):
    me = person().start("sudoku", preset="mini")
    *rest, last = me.solution()
    moves = [f"r{row + 1}c{col + 1}={symbol}" for row, col, symbol in rest]
    me.api.ask(f"games/{me.key}/moves", at=0, moves=moves)
    me.shows(*rest[-1])
    with outage(me):
        me.write(*last)
        type_keys(me, UNDO)
        me.sees("#error", NOT_ENTERED)
        me.shows(*last)
    me.sees("#status", "You win")


def test_where_one_digit_rules_out_another_only_the_first_is_entered(person, monkeypatch):
    strangers.install(monkeypatch, strangers.NoRepeats)
    me = person().start("no-repeats")
    with outage(me):
        me.write(0, 0, "1")
        me.sees("#error", NOT_ENTERED)
    me.write(0, 0, "1")
    me.write(0, 1, "1")
    me.sees("#error", "not a move")
    assert shown(me) == stored(me) == ["1", "", ""]


def test_a_blocked_arrow_is_never_played_after_the_next_move(person):
    me = person().start("sokoban")  # The keeper has a wall above, and none after a step right.
    late = []
    me.page.route("**/check", lambda route: late.append(route))
    type_keys(me, "ArrowUp", "ArrowRight")
    me.wait_for_move(1)
    for route in late:
        with me.page.expect_response("**/check"):
            route.continue_()
    assert late
    assert [line["move"] for line in me.served()["log"]] == ["right"]


def test_a_held_key_queues_nothing(person):
    me = person().start("2048")
    arrow = f"Arrow{serving.notations(me.served()['view'])[0].title()}"
    sent = []
    me.page.route("**/moves", lambda route: sent.append(route))
    for _ in range(30):
        me.page.keyboard.down(arrow)
    me.page.keyboard.up(arrow)
    me.page.wait_for_selector("body[aria-busy=true]")
    me.page.unroute("**/moves")
    me.settle()
    assert me.served()["at"] == 1


def test_a_gesture_that_waits_for_a_slow_service_is_refused_and_never_played(person):
    from tests.examples.browsing import SLOW_MS

    me = person().start("2048")
    arrow = f"Arrow{serving.notations(me.served()['view'])[0].title()}"
    me.mute_timers(SLOW_MS, False)
    me.page.route("**/moves", lambda route: None)
    type_keys(me, arrow, "ArrowLeft", "ArrowRight")
    me.sees("#notice", "slow to answer")
    me.sees("#error", NOT_ENTERED)
    me.page.unroute("**/moves")
    me.settle()
    assert me.served()["at"] == 1


def test_a_slide_whose_result_cannot_be_shown_is_refused_while_the_service_is_away(person):
    me = person().start("2048")
    with outage(me):
        type_keys(me, f"Arrow{serving.notations(me.served()['view'])[0].title()}")
        me.sees("#error", NOT_ENTERED)
    assert me.served()["at"] == 0


def test_a_kept_move_that_another_device_has_overtaken_is_refused_aloud(person):
    me = person().start("tic-tac-toe")
    with outage(me):
        me.tap(0, 0)
        me.api.play(me.key, "r2c2")
    me.sees("#error", "Your move was not played")
    assert shown(me) == stored(me)


def test_no_word_of_an_outage_outlasts_it(person):
    me = person().start("tic-tac-toe")
    with outage(me):
        me.agree("#resign")
        me.sees("#error", "not answering")
    expect(me.page.locator("#standing")).not_to_contain_text("answering")


def test_through_nginx_under_a_prefix_moves_are_pushed_and_an_outage_loses_none(person, tmp_path):
    with (
        serving.ServiceProcess(tmp_path / "data", "--rate=1e6", "--proxy=127.0.0.1") as service,
        serving.nginx(tmp_path, service.url, "/games/") as proxy,
    ):
        x, o = person("phone", f"{proxy}/games"), person("desktop", f"{proxy}/games")
        x.visit(f"{proxy}/games/?game=tic-tac-toe&opponent=link")
        o.visit(x.page.input_value("#invite-link")).touch("#join")
        x.sees("#seats", "connected")
        x.page.route(f"**/seats/{x.key}", lambda route: route.abort())  # Only push can tell it.
        x.tap(0, 0)
        o.sees("#status", "Your move")
        o.tap(0, 1)
        x.shows(0, 1, "O")
        x.page.unroute(f"**/seats/{x.key}")
        service.kill()  # The proxy now answers with a page of its own.
        x.tap(1, 1)
        x.sees("#notice", "not answering. 1 move is kept here")
        service.start()
        o.shows(1, 1, "X")
        expect(x.page.locator("#notice")).to_be_empty()


def test_over_plain_http_with_no_service_worker_entries_outlast_a_closed_page(person, tmp_path):
    """Browsers trust the loopback address, so the page is given a name that only nginx knows."""
    with (
        serving.ServiceProcess(tmp_path / "data", "--rate=1e6") as service,
        serving.nginx(tmp_path, service.url, "/") as proxy,
    ):
        me = person("phone", proxy, service_workers="allow", proxy={"server": proxy})
        me.visit("http://gridkit.test/?game=sudoku&preset=mini")
        assert me.page.evaluate("[isSecureContext, 'serviceWorker' in navigator]") == [False, False]
        moves = me.solution()[:2]
        service.kill()
        for move in moves:
            me.write(*move)
        me.sees("#notice", "2 moves are kept here")
        during = shown(me)
        me.page.reload()
        me.sees("body", "Bad Gateway")
        service.start()
        me.reload()
        me.settle()
        assert during == stored(me) == shown(me)
        me.touch("#open-rules")
        me.touch("#watch-link + .copy")
        me.sees("#watch-link + .copy", "Copied")
