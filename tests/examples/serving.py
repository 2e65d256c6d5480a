"""The real service, on a free port of the loopback address, and a client for it."""

import contextlib
import json
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import httpx
import pytest

from gridkit_play.service.api import create_app
from gridkit_play.service.limits import Limits
from gridkit_play.service.server import Server

ROOT = Path(__file__).parents[2]


@contextlib.contextmanager
def serving(folder, now=time.time, proxies=(), compiles=False, **limits):
    limits = Limits(**{"rate": 10**6, "pace_seconds": 0} | limits)
    app = create_app(folder, limits, now, compiles=compiles)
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


def hold_a_port():
    """Bound but not listening, the socket keeps its port ours while no server is on it."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return holder


def wait_until_listening(process, address):
    while process.poll() is None:
        with contextlib.suppress(OSError), socket.create_connection(address):
            return
        time.sleep(0.05)
    raise RuntimeError(f"{process.args} did not start")


@contextlib.contextmanager
def nginx(folder, upstream, prefix):
    """A real proxy, in front of a service. It gives its own address."""
    if not (program := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        pytest.skip("nginx is not installed")
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    with hold_a_port() as holder:
        address = holder.getsockname()
        (folder / "nginx.conf").write_text(
            f"""daemon off; master_process off; pid nginx.pid; events {{}}
            http {{
              access_log off; {" ".join(f"{kind}_temp_path {kind};" for kind in kinds)}
              server {{
                listen 127.0.0.1:{address[1]};
                location {prefix} {{
                  proxy_pass {upstream}/;
                  proxy_set_header X-Forwarded-For $remote_addr;
                }}
              }}
            }}"""
        )
        command = [program, "-p", folder, "-c", "nginx.conf", "-e", "nginx.log"]
        with subprocess.Popen(command) as process:
            try:
                wait_until_listening(process, address)
                yield f"http://127.0.0.1:{address[1]}"
            finally:
                process.kill()


class ServiceProcess:
    """`python -m examples.service`, to kill, freeze and start again on the same port.

    `options` are for `subprocess.Popen`.
    """

    def __init__(self, folder, *arguments, **options):
        self._holder, self._options = hold_a_port(), {"stderr": subprocess.DEVNULL} | options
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
        self.process = subprocess.Popen(command, cwd=ROOT, **self._options)
        wait_until_listening(self.process, self._address)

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

    def post(self, route, status=200):
        """For a route that takes no body."""
        reply = self.http.post(route)
        assert reply.status_code == status, reply.text
        return reply.json()

    def rematch(self, key, status=200):
        return self.post(f"seats/{key}/rematch", status)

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


def ways(view):
    """Each way to enter a move in a view's JSON: the notation, the path and the input."""
    return [
        ("".join(f"r{row + 1}c{col + 1}" for row, col in path[-1:]).join(way["move"]), path, way)
        for group in view["moves"]
        for path in group["paths"]
        for way in group["inputs"]
    ]


def notations(view):
    """The legal moves in a view's JSON."""
    return [notation for notation, _, _ in ways(view)]
