"""What the service does with requests that are cut off, slow or too many, and with a full disk."""

import contextlib
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest

import gridkit_sudoku as sudoku

pytest.importorskip("fastapi")
pytest.importorskip("httpx")

from gridkit_play.service import hall, referee
from tests.examples import duels
from tests.examples.serving import Client, ServiceProcess, notations, serving


def connect(url):
    return socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=60)


def test_a_request_cut_off_before_its_content_length_is_not_played(tmp_path):
    body = b'{"at": 0, "moves": ["4"]}'
    with serving(tmp_path) as url:
        game = Client(url).ask("games", 201, game="connect-four")["id"]
        head = f"POST /api/games/{game}/moves HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n"
        with connect(url) as client:
            client.sendall(head.encode() + b"Content-Type: application/json\r\n\r\n" + body)
            Client(url).ask(f"games/{game}")  # By now the service has read that much.
            client.shutdown(socket.SHUT_WR)
            assert client.recv(99) == b""
    with serving(tmp_path) as url:  # The first has finished with every request.
        assert Client(url).ask(f"games/{game}")["at"] == 0


@pytest.mark.parametrize("sent", [b"", b"GET / HTTP/1.1\r\nHost:"], ids=["nothing", "half"])
def test_the_time_limit_covers_headers(tmp_path, sent):
    with (
        serving(tmp_path, header_seconds=0.05) as url,
        connect(url) as client,
        contextlib.suppress(ConnectionError),  # It may close before it has read.
    ):
        client.sendall(sent)
        assert client.recv(99) == b""


@pytest.mark.slow
def test_the_time_limit_does_not_cut_an_event_stream(tmp_path):
    with serving(tmp_path) as url:
        key = Client(url).start("tic-tac-toe")["key"]
    with (
        serving(tmp_path, header_seconds=3, heartbeat_seconds=1) as url,
        Client(url).http.stream("GET", f"seats/{key}/events") as stream,
    ):
        lines = stream.iter_lines()
        assert all("event: ping" in lines for _ in range(4))


def test_sixty_queued_puzzles_stall_no_other_route(tmp_path, monkeypatch):
    arrived, release, puzzle = threading.Semaphore(0), threading.Event(), sudoku.generate(4)
    run = hall.Workers.run

    async def counted(workers, kind, job):
        arrived.release()
        return await run(workers, kind, job)

    monkeypatch.setattr(hall.Workers, "run", counted)
    monkeypatch.setattr(sudoku, "generate", lambda *_, **__: release.wait() and puzzle)
    with serving(tmp_path, wait_seconds=600) as url, ThreadPoolExecutor(60) as pool:
        api = Client(url)
        try:
            queued = [pool.submit(api.ask, "puzzles?size=16") for _ in range(60)]
            assert all(arrived.acquire(timeout=60) for _ in queued)
            assert api.http.get(f"{url}/icon.svg").status_code == 200
            assert api.ask("scores?game=clicker") == []
            assert api.play(api.start("tic-tac-toe")["key"], "r1c1")["at"] == 1
            assert not any(request.done() for request in queued)
        finally:
            release.set()
        assert all(request.result() for request in queued)


@pytest.mark.parametrize(("proxies", "is_believed"), [((), False), (["127.0.0.1"], True)])
def test_x_forwarded_for_is_believed_only_from_a_named_proxy(tmp_path, proxies, is_believed):
    with serving(tmp_path, proxies=proxies, rate=1e-6, deal_cost=1) as url:
        headers = ({"X-Forwarded-For": f"192.0.2.{number}"} for number in (1, 2, 2))
        codes = [Client(url).http.get("catalogue", headers=sent).status_code for sent in headers]
    assert codes == [200, 200 if is_believed else 429, 429]


def test_parallel_deals_do_not_pass_the_cap_on_games(tmp_path, monkeypatch):
    all_dealing = threading.Barrier(3, timeout=60)
    monkeypatch.setattr(hall, "deal", lambda *args: (all_dealing.wait(), referee.deal(*args))[1])
    with serving(tmp_path, games=2, workers=3) as url, ThreadPoolExecutor(3) as pool:

        def deal(game):
            return Client(url).http.post("games", json={"game": game}).status_code

        assert sorted(pool.map(deal, ["clicker", "tic-tac-toe", "tron"])) == [201, 201, 503]


def test_open_streams_are_bounded(tmp_path):
    for limit, status in [("streams_per_address", 429), ("streams", 503)]:
        with serving(tmp_path, **{limit: 1}) as url:
            key = (api := Client(url)).start("tic-tac-toe")["key"]
            with api.events(key):
                assert "too many" in api.ask(f"seats/{key}/events", status)["detail"]


@pytest.mark.slow
def test_a_full_disk_is_explained_and_the_refused_move_can_be_sent_again(tmp_path):
    resource = pytest.importorskip("resource")

    @contextlib.contextmanager
    def full_disk():
        limits = resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
        yield
        resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE, limits)

    why = {"detail": "the service cannot write to its disk, which may be full"}
    with ServiceProcess(tmp_path, "--rate=1e6") as service:
        state = (api := Client(service.url)).start("clicker", preset="5x5")
        seat = f"seats/{state['key']}"
        with full_disk():
            assert api.ask(f"{seat}/moves", 503, id="first", move="r1c1") == why
            assert api.ask("games", 503, game="clicker") == why
            assert api.ask(seat)["at"] == 0
        state = api.ask(f"{seat}/moves", id="first", move="r1c1")
        while moves := notations(state["view"]):
            state = api.play(state["key"], moves[0])
        with full_disk():
            assert api.ask(f"{seat}/score", 503, name="me") == why
        assert api.ask(f"{seat}/score", name="me")["rank"] == 1


@pytest.mark.slow
def test_with_256_open_files_a_crowd_of_connections_stops_no_request_and_logs_nothing(tmp_path):
    resource = pytest.importorskip("resource")

    def limit_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

    def stream():
        client = crowd.enter_context(connect(service.url))
        client.sendall(f"GET /api/seats/{key}/events HTTP/1.1\r\nHost: x\r\n\r\n".encode())
        return int(client.recv(12)[9:])

    flags = "--rate=1e6", "--streams=999"
    with (
        (tmp_path / "log").open("w") as log,
        ServiceProcess(tmp_path, *flags, stderr=log, preexec_fn=limit_files) as service,
        contextlib.ExitStack() as crowd,
    ):
        state = Client(service.url).start("tic-tac-toe")
        key = state["watch"]
        statuses = [stream() for _ in range(260)]
        with service.frozen():  # So that they all arrive at once.
            for _ in range(120):
                crowd.enter_context(connect(service.url))
        assert Client(service.url).play(state["key"], "r1c1")["at"] == 1
    assert statuses == [200] * 140 + [503] * 120
    said = [line for line in (tmp_path / "log").read_text().splitlines() if "INFO" not in line]
    assert len(said) == 1
    assert "room for 140 open pages" in said[0]


@pytest.mark.slow
def test_games_of_two_connected_players_at_once_lose_and_repeat_no_move(tmp_path):
    with serving(tmp_path, streams_per_address=99, wait_seconds=120) as url:
        assert len(duels.run_duels(url, games=12, moves=10)) >= 12 * 7
