"""The routes for seats: keys, push, secrets, rematches, replays, and the store's formats."""

import contextlib
import json
import random
import shutil
import sqlite3

import pytest

import gridkit
from tests.helpers import FIXTURES, FakeClock

pytest.importorskip("fastapi")
pytest.importorskip("httpx")

from tests.examples.serving import Client, notations, serving

X_WINS = ["r1c1", "r2c1", "r1c2", "r2c2", "r1c3"]
FLEETS = {
    "red": (["a1-a3", "b1-b3", "c1-c2"], ["d4-f4", "d5-f5", "e6-f6"]),
    "blue": (["h1-h3", "i1-i3", "j1-j2"], ["k4-m4", "k5-m5", "l6-m6"]),
}


@pytest.fixture
def api(service):
    return Client(service)


def holders(state):
    return [seat["holder"] for seat in state["seats"]]


def stored(folder):
    with contextlib.closing(sqlite3.connect(folder / "games.sqlite")) as db:
        return dict(db.execute("SELECT id, save FROM games"))


def test_an_invitation_gives_each_free_seat_once_and_a_retry_the_same_one(api):
    host = api.start("tic-tac-toe", opponent="link", side="O")
    join = f"seats/{host['invite']}/join"
    assert holders(host) == ["free", "you"]
    assert "invite" not in api.ask(f"seats/{host['watch']}")
    api.ask(f"seats/{host['watch']}/join", 403, token="w" * 16)
    guest, again = (api.ask(join, token="g" * 16) for _ in range(2))
    assert (guest["view"]["seat"], guest["key"]) == ("X", again["key"])
    assert "every seat is taken" in api.ask(join, 409, token="t" * 16)["detail"]
    assert guest["key"] not in json.dumps(api.ask(f"seats/{host['key']}"))
    assert "the sides are: X, O" in api.ask("matches", 400, game="tic-tac-toe", side="Z")["detail"]


def test_one_invitation_seats_everyone_in_a_game_of_three(api):
    host = api.start("dots-and-boxes", preset="three")
    guests = [api.ask(f"seats/{host['invite']}/join", token=letter * 16) for letter in "ab"]
    assert [state["view"]["seat"] for state in (host, *guests)] == host["view"]["players"]
    assert ["invite" in state for state in guests] == [True, False]


def test_a_key_moves_only_for_its_own_seat_and_in_its_turn(api):
    x, o, watch = api.pair("tic-tac-toe")
    assert api.play(o, "r1c1", 409)["detail"] == "it is X's turn"
    assert api.play(watch, "r1c1", 403)["detail"] == "this key only watches"
    for key in (x, o, watch):
        api.ask(f"games/{key}/moves", 404, at=0, moves=["r1c1"])
    api.play(x, "r1c1")
    assert "moved on" in api.play(o, "r2c2", 409, at=0)["detail"]
    assert api.play(o, "r2c2", at=1)["at"] == 2


def test_an_entry_is_played_once_however_late_it_comes_again(tmp_path):
    with serving(tmp_path) as url:
        key = (api := Client(url)).start("connect-four", opponent="here")["key"]
        for number in (1, 1, 2, 1):
            state = api.ask(f"seats/{key}/moves", id=str(number), path=[[0, 3]])
        assert (state["at"], state["entries"]) == (2, ["1", "2"])
    with serving(tmp_path) as url:
        assert Client(url).ask(f"seats/{key}/moves", id="1", path=[[0, 3]])["at"] == 2


def test_moves_and_presence_are_pushed_to_the_other_seat_and_to_spectators(api):
    x, o, watch = api.pair("tic-tac-toe")
    with api.events(watch) as watched:
        assert holders(watched()) == ["away", "away"]
        with api.events(o) as pushed:
            assert watched(lambda state: holders(state) == ["away", "present"])
            api.play(x, "r2c2")
            for until in (pushed, watched):
                assert until(lambda state: state["at"])["log"][0]["move"] == "r2c2"
        assert watched(lambda state: holders(state) == ["away", "away"])


def test_the_computer_answers_by_push_after_the_players_own_move_is_confirmed(api):
    key = api.start("tic-tac-toe", opponent="computer")["key"]
    with api.events(key) as until:
        assert api.play(key, "r2c2")["view"]["player"] == "O"
        assert until(lambda state: state["at"] == 2)["log"][1]["player"] == "O"


def test_a_stream_pings_while_quiet_and_ends_when_its_game_expires(tmp_path):
    with serving(tmp_path, clock := FakeClock(), heartbeat_seconds=0.01, idle_seconds=9) as url:
        key = (api := Client(url)).start("tic-tac-toe")["key"]
        with api.http.stream("GET", f"seats/{key}/events") as stream:
            assert "event: ping" in (lines := stream.iter_lines())
            clock.now += 10
            assert not any(line.startswith("data: {") for line in lines)
        assert "idle too long" in api.ask(f"seats/{key}/events", 404)["detail"]


def test_a_rematch_changes_sides_and_both_players_get_the_same_one(api):
    x, o, watch = api.pair("tic-tac-toe")
    api.rematch(x, 409)
    for number, move in enumerate(X_WINS):
        api.play((x, o)[number % 2], move)
    assert not api.ask(f"seats/{x}")["can_rank"]
    api.rematch(watch, 403)
    offered = api.rematch(o)
    offer = api.ask(f"seats/{x}")["rematch"]
    accepted = api.rematch(x)
    assert offer == {"key": accepted["key"], "by": "O"}
    assert (offered["view"]["seat"], accepted["view"]["seat"]) == ("X", "O")
    assert offered["watch"] == accepted["watch"] == api.ask(f"seats/{watch}")["rematch"]["key"]


def test_a_replay_gives_each_position_as_the_seat_saw_it(api):
    red, blue, _ = api.pair("battleship", preset="small")
    seen = [api.ask(f"seats/{red}")["view"]]
    for key, moves in [(red, FLEETS["red"][0]), (blue, FLEETS["blue"][0]), (red, ["h1"])]:
        for move in moves:
            api.play(key, move)
            seen.append(api.ask(f"seats/{red}")["view"])
    for at, view in enumerate(seen):
        assert api.ask(f"seats/{red}/replay?at={at}")["view"] == view | {"moves": []}
    api.ask(f"seats/{red}/replay?at=8", 409)


def everything_told(url, game, scripts, observer):
    """All that one key can get from every route while the moves are played, without its keys."""
    api, spy = Client(url), Client(url)
    keys = api.pair(game, preset="small")
    own, played = keys[observer], 0
    with spy.events(own) as until:
        until()
        for mover, move in scripts:
            played = api.play(keys[mover], move)["at"]
            until(lambda state, played=played: state["at"] == played)
            state = spy.ask(f"seats/{own}")
            spy.ask(f"seats/{own}/previews")
            spy.ask(f"games/{own}", 404)
            legal = notations(state["view"])
            for guess in sorted({"?", "a1", "a1-a3", "h1-h3", "left", "up"} - set(legal)):
                reply = spy.http.post(f"seats/{own}/moves", json={"id": guess, "move": guess})
                spy.heard.append(reply.text)
    for at in range(played + 1):
        spy.ask(f"seats/{own}/replay?at={at}")
    assert not any(key in text for key in set(keys[:2]) - {own} for text in spy.heard)
    ours = {"key", "watch", "entries"}
    return [{k: v for k, v in json.loads(text).items() if k not in ours} for text in spy.heard]


@pytest.mark.parametrize("observer", [0, 1, 2], ids=["red", "blue", "spectator"])
def test_nothing_sent_to_a_key_depends_on_anothers_fleet_or_the_seed(tmp_path, observer):
    def script(way):
        red, blue = (FLEETS[p][way * (n != observer)] for n, p in enumerate(FLEETS))
        return [*((0, m) for m in red), *((1, m) for m in blue), (0, "h6"), (1, "a6")]

    with serving(tmp_path, FakeClock()) as url:
        first, second = (everything_told(url, "battleship", script(w), observer) for w in (0, 1))
    assert first == second
    assert ('"cell": "ship"' in json.dumps(first)) is (observer < 2)


@pytest.mark.parametrize("observer", [1, 2], ids=["blue", "spectator"])
def test_nothing_sent_to_a_key_depends_on_a_sealed_move(tmp_path, observer):
    with serving(tmp_path, FakeClock()) as url:
        up, down = (everything_told(url, "tron", [(0, way)], observer) for way in ("up", "down"))
    assert up == down


def test_the_routes_of_1_0_show_nothing_of_the_computers_fleet(api):
    game = api.ask("games", 201, game="battleship", preset="small", computer=True)
    for at, move in enumerate(FLEETS["red"][0]):
        state = api.ask(f"games/{game['id']}/moves", at=at, moves=[move])
    assert [diff["move"] for diff in state["diffs"]] == ["places a ship"] * 4
    guess = api.ask(f"games/{game['id']}/moves", 409, at=3, moves=["h1-h3"])
    assert guess == {"detail": "other moves were played there; fetch the game again"}
    assert {cell["after"] for cell in api.ask(f"games/{game['id']}")["cells"]} == {None}


@pytest.mark.parametrize("game", ["minesweeper", "clicker", "2048"])
def test_no_preview_or_undo_gives_a_free_look_at_a_secret_or_a_random_draw(api, game):
    state = api.start(game)
    assert api.ask(f"seats/{state['key']}/previews")["moves"] == []
    assert not api.play(state["key"], notations(state["view"])[0])["allows_undo"]
    api.ask(f"seats/{state['key']}/moves", 400, id="back", undo=True)


def test_no_reply_holds_the_seed_or_shows_a_mine_while_the_game_goes_on(api, tmp_path):
    first = api.start("minesweeper", preset="expert")
    api.play(first["key"], "r5c5")
    for key in (first["key"], first["watch"]):
        for route in ("", "/previews", "/replay?at=0", "/replay?at=1"):
            api.ask(f"seats/{key}{route}")
    seed = gridkit.loads(stored(tmp_path / "service")[first["key"]]).seed
    assert not any(secret in text for text in api.heard for secret in (str(seed), '"*"'))


def test_a_refused_list_of_moves_is_no_free_look_at_the_mines(api):
    game = api.ask("games", 201, game="minesweeper")["id"]
    refusal = api.ask(f"games/{game}/moves", 400, at=0, moves=["r1c1", "nonsense"])
    assert "the moves before it stand" in refusal["detail"]
    assert api.ask(f"games/{game}")["at"] == 1


def test_a_player_alone_may_undo_and_two_players_may_not(api):
    first = api.start("sokoban")
    route = f"seats/{first['key']}/moves"
    assert first["allows_undo"]
    api.ask(route, 400, id="too early", undo=True)
    api.play(first["key"], notations(first["view"])[0])
    assert api.ask(route, id="back", undo=True)["view"] == first["view"]
    key = api.start("tic-tac-toe", opponent="here")["key"]
    api.play(key, "r1c1")
    api.ask(f"seats/{key}/moves", 400, id="back", undo=True)


def test_an_error_in_the_rules_is_not_quoted_and_changes_nothing(api, monkeypatch):
    def apply(rules, turn, move):
        raise RuntimeError(f"the fleets are {turn.state}")

    red, _, _ = api.pair("battleship")
    monkeypatch.setattr(type(gridkit.create("battleship").rules), "apply", apply)
    assert api.play(red, "a1-a5", 500) == {"detail": "the service failed; its log has the cause"}
    assert api.ask(f"seats/{red}")["at"] == 0


@pytest.mark.parametrize("variant", ["x", "jigsaw", "killer"])
def test_sudoku_variants_are_dealt_and_provided_up_to_9x9(api, service, variant):
    pytest.importorskip("gridkit_sudoku_service")
    game = gridkit.create("sudoku", "mini", variant=variant, provider=f"service:{service}")
    assert (game.options["provider"], game.options["variant"]) == ("service", variant)
    layout = api.start("sudoku", preset="mini", variant=variant)["view"]["layout"]
    assert ("lines" in layout, "cages" in layout) == (variant == "x", variant == "killer")
    api.ask("matches", 400, game="sudoku", preset="monster", variant=variant)
    api.ask(f"puzzles?size=16&variant={variant}", 400)


def won_clicker(api):
    state, choice = api.start("clicker", preset="5x5"), random.Random(1).choice
    while moves := notations(state["view"]):
        state = api.play(state["key"], choice(moves))
    return state


def test_a_name_that_cannot_be_seen_does_not_rank_and_nor_does_a_spectator(api):
    state = won_clicker(api)
    for name in (" ", "\u200b", "\u3164\u2800", "\u202e\u0301", "\ufe0f\t"):
        assert "can be seen" in api.ask(f"seats/{state['key']}/score", 400, name=name)["detail"]
    api.ask(f"seats/{state['watch']}/score", 409, name="onlooker")
    assert api.ask(f"seats/{state['key']}/score", name="李")["rank"] == 1


def test_a_name_may_have_joiners_but_no_control_character(api):
    route = f"seats/{won_clicker(api)['key']}/score"
    for control in "\x00\t\n\x1b\x7f\x85\u2028\u202e\u2066":
        why = api.ask(route, 400, name=f"a{control}b")["detail"]
        assert why == f"a name cannot have the control character U+{ord(control):04X}"
    name = "\N{WOMAN}\N{ZERO WIDTH JOINER}\N{ROCKET} Zoë"
    assert api.ask(route, name=name)["name"] == name


def test_a_leaderboard_adds_the_players_own_row_and_shows_nobody_elses_key(api):
    keys = [won_clicker(api)["key"] for _ in range(3)]
    for key in keys:
        api.ask(f"seats/{key}/score", name=key[:4])
    board = "scores?game=clicker&preset=5x5"
    last = next(key for key in keys if key[:4] == api.ask(board)[2]["name"])
    rows = api.ask(f"{board}&count=1&own={last}")
    assert [(row["rank"], row.get("own")) for row in rows] == [(1, None), (3, last)]


def test_the_games_of_format_1_migrate_whole_and_play_on_by_either_set_of_routes(tmp_path):
    shutil.copy(FIXTURES / "v1" / "games.sqlite", tmp_path)
    before = stored(tmp_path)
    with serving(tmp_path, FakeClock(1e9 + 60)) as url:
        assert stored(tmp_path) == before
        ((key, save),) = before.items()
        state = (api := Client(url)).ask(f"seats/{key}")
        assert (state["opponent"], holders(state)) == ("computer", ["you", "computer"])
        assert state["view"] == gridkit.loads(save).view("X").to_json()
        assert (state["setup"]["preset"], state["elapsed"]) == ("classic", 60)
        api.play(key, "1")
        assert api.ask(f"games/{key}")["at"] == 4


def test_a_migration_that_fails_leaves_the_store_as_it_was(tmp_path):
    path = shutil.copy(FIXTURES / "v1" / "games.sqlite", tmp_path)
    with contextlib.closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE keys (in_the_way)")
        before = list(db.iterdump())
        with pytest.raises(gridkit.FormatError, match="keys already exists"), serving(tmp_path):
            pass
        assert list(db.iterdump()) == before


def test_a_store_of_format_2_opens_with_its_seats_entries_and_rematch(tmp_path):
    shutil.copy(FIXTURES / "service-2" / "games.sqlite", tmp_path)
    keys = json.loads((FIXTURES / "service-2" / "keys.json").read_text())
    with serving(tmp_path, FakeClock(1e9 + 60)) as url:
        api = Client(url)
        red, blue, watch = (api.ask(f"seats/{keys[name]}") for name in ("red", "blue", "watch"))
        assert [state["view"]["seat"] for state in (red, blue, watch)] == ["red", "blue", None]
        assert (red["at"], red["elapsed"], red["log"][0]["move"]) == (7, 60, "a1-a3")
        assert api.ask(f"seats/{keys['red']}/moves", id=red["entries"][-1], move="h2")["at"] == 7
        assert api.play(keys["blue"], "a1")["at"] == 8
        assert api.rematch(keys["finished"])["key"] == keys["rematch"]
        assert api.ask(f"seats/{keys['invite']}/join", token="t" * 16)["view"]["seat"] == "white"
        assert api.ask(f"games/{keys['sudoku']}")["at"] == 1
