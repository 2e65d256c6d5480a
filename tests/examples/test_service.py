import contextlib
import json
import shutil
import socket
import sqlite3

import pytest

import gridkit
import gridkit_sudoku as sudoku
from tests.helpers import ALL_GAMES, FIXTURES, FakeClock

httpx = pytest.importorskip("httpx")
serving = pytest.importorskip("tests.examples.serving").serving
load = pytest.importorskip("tests.examples.load")
provider = pytest.importorskip("gridkit_sudoku_service")


def ask(url, path, status=200, **body):
    reply = httpx.request(
        "POST" if body else "GET", f"{url}/api/{path}", json=body or None, verify=False, timeout=60
    )
    assert reply.status_code == status, reply.text
    return reply.json()


def deal(url, game="sudoku", **body):
    view = ask(url, "games", 201, game=game, **body)
    return view, f"games/{view['id']}"


def test_the_catalogue_has_every_installed_game_and_each_can_be_dealt(service):
    catalogue = {game["name"]: game for game in ask(service, "catalogue")}
    assert set(catalogue) >= set(ALL_GAMES)
    assert catalogue["sudoku"]["presets"][2]["difficulties"] == ["easy", "medium", "hard"]
    for name, game in catalogue.items():
        for preset in game["presets"]:
            view, _ = deal(service, name, preset=preset["name"])
            assert len(view["cells"]) == view["rows"] * view["cols"]


def test_puzzles_are_served_by_size_and_difficulty(service):
    puzzle = sudoku.parse(ask(service, "puzzles?size=6&difficulty=hard")["puzzle"])
    assert (puzzle.size, sudoku.grade(puzzle).difficulty) == (6, "hard")


def test_a_game_is_timed_by_the_service_across_a_restart_and_ranks_once(tmp_path):
    clock = FakeClock(1e9)
    with serving(tmp_path, clock) as url:
        view, game = deal(url, preset="mini")
        moves = load.solution_moves(view)
        clock.now += 10
        ask(url, f"{game}/moves", at=0, moves=moves[:1])
        assert "won" in ask(url, f"{game}/score", 409, name="early")["detail"]
    clock.now += 50
    with serving(tmp_path, clock) as url:
        assert ask(url, game)["elapsed"] == 60
        assert ask(url, f"{game}/moves", at=1, moves=moves[1:])["can_rank"]
        clock.now += 99
        first = ask(url, f"{game}/score", name="first")
        assert ask(url, f"{game}/score", name="again") == first
    with serving(tmp_path, clock) as url:
        assert ask(url, "scores?game=sudoku&preset=mini") == [
            {"rank": 1, "name": "first", "score": None, "elapsed": 60}
        ]
        assert ask(url, "scores?game=sudoku&preset=mini&difficulty=hard") == []


def test_games_in_play_outlast_an_upgrade_and_a_newer_store_is_left_alone(tmp_path):
    path = shutil.copy(FIXTURES / "v1" / "games.sqlite", tmp_path)
    with serving(tmp_path, FakeClock(1e9 + 60)) as url:
        view = ask(url, "games/866393159892f4ebd64051640f7d4261")
    assert (view["game"], view["at"], view["person"], view["elapsed"]) == (
        "connect-four",
        2,
        "X",
        60,
    )
    with contextlib.closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
        with pytest.raises(gridkit.FormatError, match="newer schema version 99"), serving(tmp_path):
            pass
        assert db.execute("PRAGMA user_version").fetchone() == (99,)


def test_a_retried_request_plays_nothing_twice_and_a_list_is_all_or_nothing(service):
    _, game = deal(service, "connect-four")
    once, again = (ask(service, f"{game}/moves", at=0, moves=["4", "4"]) for _ in range(2))
    assert (again["at"], again["diffs"]) == (2, once["diffs"])
    assert ask(service, f"{game}/moves", at=1, moves=["4", "5"])["at"] == 3
    assert (
        "move 5: there is no column 9"
        in ask(service, f"{game}/moves", 400, at=3, moves=["1", "9"])["detail"]
    )
    ask(service, f"{game}/moves", 409, at=0, moves=["3"])
    ask(service, f"{game}/moves", 409, at=4, moves=["3"])
    assert ask(service, game)["at"] == 3


def test_the_computer_replies_once_and_playing_both_sides_never_ranks(service):
    _, game = deal(service, "connect-four", computer=True)
    assert [ask(service, f"{game}/moves", at=0, moves=["4"])["at"] for _ in range(2)] == [2, 2]
    ask(service, f"{game}/moves", 400, at=2, moves=["4", "4"])
    _, game = deal(service, "connect-four")
    assert ask(service, f"{game}/moves", at=0, moves=list("1212121"))["outcome"]["winner"] == "X"
    ask(service, f"{game}/score", 409, name="both")


def test_a_forged_result_never_ranks(service):
    view, game = deal(service)
    wrong = [move[:-1] + "1" for move in load.solution_moves(view)]
    assert ask(service, f"{game}/moves", at=0, moves=wrong)["outcome"] is None
    ask(service, f"{game}/score", 409, name="me")
    ask(service, f"{game}/score", 422, name="me", elapsed=0.1)
    ask(service, f"games/{'0' * 32}/score", 404, name="me")
    for claim in (
        {"seed": 1},
        {"puzzle": "1" * 81},
        {"provider": "file:x"},
        {"options": {"size": 999}},
    ):
        ask(service, "games", 422, game="sudoku", **claim)
    assert ask(service, "scores?game=sudoku") == []


def test_seeds_and_mines_never_leave_the_service_and_a_loss_does_not_rank(service, tmp_path):
    view, game = deal(service, "minesweeper", preset="expert")
    said = json.dumps(
        [view, ask(service, f"{game}/moves", at=0, moves=["r5c5"]), ask(service, game)]
    )
    with contextlib.closing(sqlite3.connect(tmp_path / "service" / "games.sqlite")) as db:
        real = gridkit.loads(db.execute("SELECT save FROM games").fetchone()[0])
    assert not any(secret in said for secret in (str(real.seed), '"*"', '"mines"'))
    ask(service, f"{game}/moves", at=1, moves=[min(real.turn.state.mines).notation])
    ask(service, f"{game}/score", 409, name="me")


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("games", b'{"game": "chess"}', 404),
        ("games", b'{"game": "\\ud800"}', 422),
        ("games", b'{"game": "clicker", "preset": "999x999"}', 400),
        ("games", b'{"game": "clicker", "difficulty": "hard"}', 400),
        ("games", b'{"game": "sudoku", "preset": "monster", "difficulty": "expert"}', 400),
        ("games", b'{"game": NaN}', 422),
        ("games", b"\xff", 400),
        ("games", b"[" * 100_000, 400),
        ("games", b" " * 200_000, 413),
        ("puzzles?size=25", None, 400),
        ("puzzles?size=4&difficulty=hard", None, 400),
        ("puzzles?seed=-1", None, 400),
        ("scores?game=sudoku&count=101", None, 422),
        ("games/not-an-id", None, 422),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_is_refused_with_a_reason(service, path, body, status):
    headers = {"Content-Type": "application/json"}
    reply = httpx.request(
        "POST" if body else "GET",
        f"{service}/api/{path}",
        content=body,
        headers=headers,
        verify=False,
    )
    assert (reply.status_code, type(reply.json()["detail"])) == (status, str)


def test_boards_moves_and_abandoned_games_are_bounded(tmp_path):
    with serving(
        tmp_path, clock := FakeClock(), cells=50, moves=2, games=1, idle_seconds=60
    ) as url:
        assert "at most 50 cells" in ask(url, "games", 400, game="clicker")["detail"]
        _, game = deal(url, "connect-four")
        ask(url, f"{game}/moves", 400, at=0, moves=list("123"))
        ask(url, "games", 503, game="connect-four")
        clock.now += 61
        ask(url, game, 404)
        deal(url, "connect-four")


def test_request_rate_heavy_work_and_slow_bodies_are_bounded(tmp_path):
    with serving(tmp_path, rate=0.01, workers=0, wait_seconds=0.05) as url:
        ask(url, "puzzles", 503)
        ask(url, "catalogue", 429)
    with (
        serving(tmp_path, wait_seconds=0.05) as url,
        socket.create_connection(("127.0.0.1", httpx.URL(url).port)) as client,
    ):
        client.sendall(b"POST /api/games HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n{")
        assert b" 408 " in client.recv(99)


@pytest.mark.slow
def test_fifty_players_at_once_meet_no_error_and_lose_no_move(service):
    assert len(load.run_load(service)) > 1500


def test_the_provider_fetches_a_puzzle_from_the_service(service):
    game = gridkit.create("sudoku", "mini", difficulty="hard", provider=f"service:{service}")
    assert (game.options["provider"], game.options["difficulty"], game.board.rows) == (
        "service",
        "hard",
        6,
    )


def test_the_provider_times_out_and_falls_back_saying_so(service, monkeypatch):
    with pytest.warns(RuntimeWarning, match="refused: the sizes are"):
        gridkit.create("sudoku", size=5, provider=f"service:{service}")
    monkeypatch.setattr(provider, "TIMEOUT", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        for url in (f"http://127.0.0.1:{silent.getsockname()[1]}", "not an address"):
            with pytest.warns(RuntimeWarning, match="generating the puzzle here instead"):
                game = gridkit.create("sudoku", provider=f"service:{url}")
            assert game.options["provider"] == "generator"
