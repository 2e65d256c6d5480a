"""The real service, on a free port of the loopback address, and a client for it."""

import contextlib
import json
import secrets
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import httpx

from gridkit_play.service.api import create_app
from gridkit_play.service.limits import Limits
from gridkit_play.service.server import Server

ROOT = Path(__file__).parents[2]


@contextlib.contextmanager
def serving(folder, now=time.time, proxies=(), **limits):
    app = create_app(folder, Limits(**{"rate": 10**6, "pace_seconds": 0} | limits), now)
    server = Server(app, proxies, log_level="error")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


class ServiceProcess:
    """`python -m examples.service`, to kill, freeze and start again on the same port."""

    def __init__(self, folder, *arguments):
        # Bound but not listening, this keeps the port ours while the service is down.
        self._holder = socket.socket()
        self._holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._holder.bind(("127.0.0.1", 0))
        self._address = self._holder.getsockname()
        self._arguments = f"--port={self._address[1]}", f"--data={folder}", *arguments
        self.url = f"http://127.0.0.1:{self._address[1]}"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()
        self._holder.close()

    def start(self):
        command = [sys.executable, "-m", "examples.service", *self._arguments]
        self.process = subprocess.Popen(command, cwd=ROOT, stderr=subprocess.DEVNULL)
        while self.process.poll() is None:
            with contextlib.suppress(OSError), socket.create_connection(self._address):
                return
            time.sleep(0.05)
        raise RuntimeError("the service did not start")

    def kill(self):
        self.process.kill()
        self.process.wait()

    @contextlib.contextmanager
    def frozen(self):
        self.process.send_signal(signal.SIGSTOP)
        yield
        self.process.send_signal(signal.SIGCONT)


class Client:
    """The API as a program uses it. `heard` has the text of every reply and event."""

    def __init__(self, url):
        self.http = httpx.Client(base_url=f"{url}/api", timeout=60, verify=False)
        self.heard = []

    def ask(self, route, status=200, /, **body):
        reply = self.http.request("POST" if body else "GET", route, json=body or None)
        assert reply.status_code == status, reply.text
        self.heard.append(reply.text)
        return reply.json()

    def start(self, game, **choices):
        return self.ask("matches", 201, game=game, **choices)

    def pair(self, game, **choices):
        """The host's key, the guest's, and the watch key of a new game by link."""
        host = self.start(game, opponent="link", **choices)
        guest = self.ask(f"seats/{host['invite']}/join", token=secrets.token_hex(16))
        return host["key"], guest["key"], host["watch"]

    def play(self, key, move, status=200, **entry):
        return self.ask(f"seats/{key}/moves", status, id=secrets.token_hex(4), move=move, **entry)

    def rematch(self, key, status=200):
        reply = self.http.post(f"seats/{key}/rematch")
        assert reply.status_code == status, reply.text
        return reply.json()

    @contextlib.contextmanager
    def events(self, key):
        """Gives a function that reads pushed states until one meets a condition."""
        with self.http.stream("GET", f"seats/{key}/events") as stream:
            lines = (line[6:] for line in stream.iter_lines() if line.startswith("data: "))

            def until(condition=bool):
                for line in lines:
                    self.heard.append(line)
                    if condition(state := json.loads(line)):
                        return state
                return None

            yield until


def notations(view):
    """The legal moves in a view's JSON."""
    return [
        "".join(f"r{row + 1}c{col + 1}" for row, col in path[-1:]).join(way["move"])
        for group in view["moves"]
        for path in group["paths"]
        for way in group["inputs"]
    ]
