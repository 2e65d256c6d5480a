"""The page leaves nobody guessing: rules, hints, results and the reasons for them."""

import random
import re

import pytest

import gridkit
from tests.helpers import FakeClock

expect = pytest.importorskip("playwright.sync_api").expect
serving = pytest.importorskip("tests.examples.serving")

pytestmark = pytest.mark.slow


def notation(moves):
    return [f"r{row + 1}c{col + 1}={symbol}" for row, col, symbol in moves]


def test_an_address_deals_a_game_once_or_says_why_it_cannot(person):
    me = person()
    key = me.visit(f"{me.url}/?game=go&preset=medium").key
    me.sees("#setup", "13 x 13")
    me.sees("#seats", "computer")
    me.reload()
    assert me.key == key
    me.visit(f"{me.url}/?game=conect-four").sees("#new-error", "connect-four")


def test_go_has_its_rules_warns_before_the_last_pass_and_counts_up(person):
    me = person("phone").start("go", ["e5", "pass"])
    me.touch("#open-rules")
    paragraphs = gridkit.create("go").layout.rules.split("\n\n")
    me.counts("#rules p", len(paragraphs) + 2)
    me.sees("#rules", paragraphs[-1])
    me.look("rules")
    me.touch("#about-dialog .close")
    me.sees("#news", "every stone counts as alive")
    me.look("go-warning")
    expect(me.cell(2, 2)).to_have_accessible_name(re.compile("^empty,"))  # A star point.
    me.use(me.button("Pass"))
    me.sees("#status", re.compile("territory.*komi"))
    me.look("go-result")


def test_battleship_instructs_blue_and_says_what_each_shot_found(person):
    blue = person("phone")
    red, key, _ = blue.api.pair("battleship", preset="small")
    for move in ("a1-a3", "b1-b3", "c1-c2"):
        blue.api.play(red, move)
    blue.open(key)
    expect(blue.page.locator("#goal")).to_be_visible()
    blue.look("blue-begins")
    for move in ("h1-h3", "i1-i3", "j1-j2"):
        blue.api.play(key, move)
    for mover, move in [(red, "j1"), (key, "f6"), (red, "j2")]:
        blue.api.play(mover, move)
    blue.sees("#news", "You played f6: miss. Red played j2: sunk ship.")
    blue.agree("#resign")
    blue.sees("#status", "You lost: blue resigned")
    expect(blue.cell(0, 0)).to_have_accessible_name(re.compile("^ship,"))
    blue.look("both-fleets")


def test_a_shared_device_shows_everyones_place(person):
    game, choice = gridkit.create("dots-and-boxes", "three"), random.Random(1).choice
    while not game.is_over:
        game.play(choice(game.legal_moves()))
    me = person("phone")
    key = me.api.start("dots-and-boxes", preset="three", opponent="here")["key"]
    me.api.ask(f"games/{key}/moves", at=0, moves=list(map(str, game.history)))
    me.open(key).look("places")
    for player, place in game.outcome.ranks.items():
        me.sees("#seats", f"{['1st', '2nd', '3rd'][place - 1]} {player.title()}")


def test_every_piece_that_can_move_has_a_ring_however_many_there_are(person):
    game, choice = gridkit.create("checkers"), random.Random(1).choice
    while len(pieces := {move.path[0] for move in game.legal_moves()}) < 7:
        game.restart() if game.is_over else game.play(choice(game.legal_moves()))
    person().start("checkers", map(str, game.history)).counts(".offered", len(pieces))


def test_a_second_device_has_dots_where_nearly_every_empty_cell_is_a_move(person):
    def is_crowded(game):
        empty = sum(cell is None for _, cell in game.board.items())
        return 1 < empty == len(game.legal_moves())

    game, choice = gridkit.create("reversi", "small"), random.Random(1).choice
    while not is_crowded(game):
        game.restart() if game.is_over else game.play(choice(game.legal_moves()))
    me = person().start("reversi", map(str, game.history), preset="small")
    me.counts(".offered.dot", len(game.legal_moves()))


def test_a_game_for_one_counts_its_moves_and_restarts_after_a_question(person):
    me = person("phone").start("sokoban", ["left", "right", "left"])
    me.sees("#facts", "Moves 3")
    me.touch("#restart")
    me.look("question")
    me.touch("#answers :text('Cancel')")
    assert me.served()["at"] == 3
    me.agree("#restart")
    me.sees("#facts", "Moves 0")


def test_a_full_grid_with_a_clash_says_why_it_is_not_won(person):
    me = person("phone").start("sudoku", preset="mini")
    *right, (row, col, symbol) = me.solution()
    moves = notation([*right, (row, col, "2" if symbol == "1" else "1")])
    me.api.ask(f"games/{me.key}/moves", at=0, moves=moves)
    me.sees("#news", "with a red zigzag break a rule")
    me.look("clash")


def test_an_expired_win_offers_nothing(person, tmp_path):
    with serving.serving(tmp_path, clock := FakeClock()) as url:
        me = person(url=url).start("sudoku", preset="mini")
        me.api.ask(f"games/{me.key}/moves", at=0, moves=notation(me.solution()))
        expect(me.page.locator("#claim")).to_be_visible()
        clock.now += 25 * 3600
        me.reload()
        me.sees("#notice", "This game is gone")
        me.counts("#actions button:visible", 0)


def test_a_hint_is_stepped_through_and_played_and_its_game_ranks_apart(person):
    me = person("phone").start("sudoku", preset="mini")
    me.agree("#hint")
    me.sees("#advice", "1/")
    me.sees("#facts", "Assisted")
    me.touch("#hint-next")
    expect(me.page.locator(".hinted").first).to_be_attached()
    me.look("hint")
    me.touch("#hint-play")
    me.wait_for_move(1)
    expect(me.page.locator("#advice")).to_be_empty()
    me.use(me.button("Undo"))
    me.sees("#facts", "Moves 0")
    me.settle()
    me.api.ask(f"games/{me.key}/moves", at=0, moves=notation(me.solution()))
    me.page.fill("#name", "helped")
    me.touch("#claim button")
    me.sees("#scores .own", "helped")
    me.page.select_option("#assisted", "")
    me.sees("#scores-note", "No scores yet.")
