"""Two people in two browsers, a spectator, and two people at one device."""

import json
import re

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
ServiceProcess = pytest.importorskip("tests.examples.serving").ServiceProcess

pytestmark = pytest.mark.slow

RED_SHIPS = [[(0, 0), (0, 2)], [(1, 2), (1, 0)], [(2, 0), (2, 1)]]
BLUE_SHIPS = [[(0, 7), (2, 7)], [(0, 8), (2, 8)], [(0, 9), (1, 9)]]
BLUE_CELLS = [(0, 7), (1, 7), (2, 7), (0, 8), (1, 8), (2, 8), (0, 9), (1, 9)]


def invite(host, guest, game, **choices):
    host.visit().choose(game, opponent="link", **choices)
    host.look("invitation")
    guest.visit(host.page.input_value("#invite-link")).touch("#join")
    host.sees("#seats", "connected")
    guest.sees("#seats", "you")


def move(player, *path):
    player.sees("#status", "Your move")
    for at in path:
        player.tap(*at)
    player.settle()


def ships(someone):
    cells = someone.page.locator("[aria-label^='ship,']")
    return {int(name.split("-")[2]) for name in cells.evaluate_all("all => all.map(c => c.id)")}


def wiretap(someone):
    """A list that gains the view in each event that is pushed to the page during the game."""
    views, session = [], someone.page.context.new_cdp_session(someone.page)

    def note(event):
        if event["data"] and not (view := json.loads(event["data"])["view"])["outcome"]:
            views.append(view)

    session.on("Network.eventSourceMessageReceived", note)
    session.send("Network.enable")
    return views


def test_battleship_by_link_with_a_spectator_a_replay_and_a_rematch(person):
    red, blue, spectator = people = person("desktop"), person("phone"), person("landscape")
    pushed = [wiretap(someone) for someone in people]
    invite(red, blue, "battleship", preset="small")
    spectator.visit(red.page.url).tap(0, 0)  # The address bar gives no seat away.
    spectator.sees("#error", "You are watching this game.")
    blue.tap(0, 7)
    blue.sees("#error", "it is Red's turn")
    for player, fleet in [(red, RED_SHIPS), (blue, BLUE_SHIPS)]:
        for ends in fleet:
            move(player, *ends)
    blue.reload()
    for number, at in enumerate(BLUE_CELLS):
        if number:
            move(blue, (3 + number // 6, number % 6))
        if number == 1:
            assert [ships(someone) for someone in people] == [{0, 1, 2}, {7, 8, 9}, set()]
            for someone in people:
                someone.look("battleship-by-link")
        move(red, at)
    for someone, ending in zip(people, ["You win", "You lost", "Red wins"], strict=True):
        someone.sees("#status", f"{ending}: blue's fleet is sunk")
    for views, own in zip(pushed, [{0, 1, 2}, {7, 8, 9}, set()], strict=True):
        cells = ((c, v["palette"][n]) for v in views for r in v["grid"] for c, n in enumerate(r))
        assert len(views) > 10
        assert {col for col, entry in cells if entry["cell"] == "ship"} == own

    blue.touch("#watch-again")
    blue.sees("#status", "Move 0 of 21")
    blue.page.fill("#seek", "6")
    blue.sees("#status", "Move 6 of 21")
    assert ships(blue) == {7, 8, 9}
    blue.touch("#forward")
    expect(blue.cell(0, 7)).to_have_attribute("aria-label", "hit, row 1, column h")
    blue.look("replay")
    blue.touch("#leave-replay")

    red.touch("#again")
    blue.sees("#news", "Red wants a rematch.")
    blue.touch("#again")
    blue.sees("#seats", "Red you")
    move(blue, *RED_SHIPS[0])
    spectator.touch("#again")
    for other in (red, spectator):
        other.sees("#news", "Red places a ship.")


def test_a_game_by_link_goes_on_through_a_restart(person, tmp_path):
    with ServiceProcess(tmp_path, "--rate=1e6") as service:
        x, o = person("phone", service.url), person("desktop", service.url)
        invite(x, o, "tic-tac-toe")
        move(x, (0, 0))
        o.sees("#status", "Your move")
        service.kill()
        o.tap(1, 1)
        o.sees("#notice", "1 move is kept here")
        x.sees("#notice", "not answering")
        service.start()
        x.shows(1, 1, "O")
        move(x, (2, 2))
        o.shows(2, 2, "X")
        assert o.served()["at"] == 3


def test_a_guest_whose_reply_was_lost_still_gets_the_seat(person):
    guest = person()
    guest.visit(f"{guest.url}/#{guest.api.start('tic-tac-toe')['invite']}")
    guest.page.route("**/join", lambda route: (route.fetch(), route.abort()), times=1)
    guest.touch("#join")
    guest.sees("#seats", "O you")


def test_one_device_hides_a_fleet_while_it_changes_hands(person):
    me = person("phone").start("battleship", ["a1-a3", "b1-b3"], preset="small")
    assert ships(me) == set()
    me.touch("#unveil")
    assert ships(me) == {0, 1}
    for at in [(0, 2), (1, 2)]:
        me.tap(*at)
    me.sees("#unveil", "I am Blue")
    assert ships(me) == set()


def test_in_tron_blue_may_move_before_red(person):
    blue = person()
    red, key, _ = blue.api.pair("tron")
    blue.open(key).sees("#status", "Your move")
    blue.page.keyboard.press("ArrowLeft")
    blue.sees("#status", "Waiting for Red")
    blue.api.play(red, "up")
    blue.sees("#log", "You played left")
    blue.sees("#status", "Your move")


def test_an_invitation_stays_in_the_address_seats_no_host_twice_and_tells_a_late_guest(person):
    host, guest, late = person(), person("phone"), person("phone")
    link = host.start("tic-tac-toe", opponent="link").page.input_value("#invite-link")
    again = person(beside=host).visit(link)
    again.sees("#news", "That link is for a friend.")
    assert again.key == host.key
    guest.visit(link).reload()
    expect(guest.page.locator("#join")).to_be_visible()
    assert guest.page.url == link

    guest.touch("#join")
    guest.sees("#seats", "O you")
    late.visit(link).sees("#news", "Every seat is taken, so you are watching.")
    guest.touch("#leave")  # As a host would who took the seat from another device.
    guest.sees("#news", "The seat is free again.")
    late.touch("#join")
    late.sees("#seats", "O you")


def test_an_offer_of_a_rematch_clears_and_a_finished_rematch_is_not_opened_again(person):
    me = person()
    old, other, _ = me.api.pair("tic-tac-toe")
    me.api.ask(f"seats/{other}/moves", id="1", resign=True)
    second = me.api.rematch(other)
    me.open(old).sees("#news", "O wants a rematch.")
    me.touch("#again")
    me.sees("#status", "Waiting for X")
    me.page.go_back()
    me.sees("#again", "Go to the rematch")
    expect(me.page.locator("#news")).not_to_contain_text("wants")
    me.api.ask(f"seats/{second['key']}/moves", id="1", resign=True)
    me.touch("#again")
    me.sees("#status", "Your move")
    assert me.served()["watch"] == me.api.ask(f"seats/{me.api.rematch(other)['key']}")["watch"]


def test_a_hidden_tab_learns_of_its_turn(person):
    me = person()
    x, o, _ = me.api.pair("tic-tac-toe")
    me.open(o).hide()
    with me.api.events(x) as until:
        until(lambda state: state["seats"][1]["holder"] == "away")
    me.api.play(x, "r2c2")
    expect(me.page).to_have_title(re.compile("^Your move"))
