"""What the service bounds, and the gate that every request passes."""

import asyncio
import contextlib
import sys
import time
from collections import Counter, OrderedDict

import attrs
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_FILE_COST = 0.1  # The page has some thirty files, which are served from memory.
_COSTLY = ("/api/games", "/api/puzzles", "/api/matches", "/rematch", "/hint")
_SPARE_FILES = 80  # For the databases, imports, and connections that are about to be closed.


@attrs.frozen
class Limits:
    body_bytes: int = 128 * 1024
    cells: int = 1024
    moves: int = 5000
    """In one game."""
    rate: float = 40
    """Requests a second from one address, which may save up five seconds' worth."""
    deal_cost: int = 10
    """A request for a new game, a puzzle or a hint counts as this many."""
    workers: int = 2
    """Games being dealt at one time. As many computer moves can be thought of besides."""
    wait_seconds: float = 10
    """For a free worker, and for a request's body."""
    header_seconds: float = 10
    """For a request's headers."""
    games: int = 20_000
    idle_seconds: float = 24 * 3600
    """A game that nobody has moved in for this long is dropped."""
    connections: int = 1000
    streams: int = 800
    """Open event streams. They must leave some connections for requests."""
    streams_per_address: int = 50
    heartbeat_seconds: float = 5
    """A quiet stream sends a ping this often, so that a client can tell when it has hung."""
    pace_seconds: float = 0.45
    """The least time that the computer takes for a move, so that people see it arrive."""


def within_file_limit(limits: Limits) -> Limits:
    """These limits, lowered as far as the process's limit on open files needs.

    That limit is raised first, if the system allows it.
    """
    if sys.platform == "win32":
        return limits
    import resource

    wanted = limits.connections + _SPARE_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed, most = (
        wanted if n == resource.RLIM_INFINITY else min(n, wanted) for n in (soft, hard)
    )
    if allowed < most:
        with contextlib.suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
            allowed = most
    if (connections := allowed - _SPARE_FILES) < 10:
        raise OSError(f"the service needs {_SPARE_FILES + 10} open files, and may have {allowed}")
    streams = limits.streams * connections // limits.connections
    return attrs.evolve(limits, connections=connections, streams=streams)


class Gate:
    """Middleware that refuses a request that is too large, too slow, cut off or one too many."""

    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app, self._limits = app, limits
        self._allowances: OrderedDict[str, tuple[float, float]] = OrderedDict()
        self._streams: Counter[str] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def refuse(status: int, why: str) -> None:
            headers = {"Retry-After": "1"} if status == 429 else {"Connection": "close"}
            await JSONResponse({"detail": why}, status, headers)(scope, receive, send)

        limits, address = self._limits, (scope.get("client") or [""])[0]
        if not self._admit(address, self._cost(scope["path"])):
            return await refuse(429, "too many requests; slow down")
        body, more = b"", True
        try:
            async with asyncio.timeout(limits.wait_seconds):
                while more and len(body) <= limits.body_bytes:
                    message = await receive()
                    if message["type"] == "http.disconnect":
                        return None  # Part of a body can be valid JSON, and must not be played.
                    body, more = body + message.get("body", b""), message.get("more_body", False)
        except TimeoutError:
            return await refuse(408, "the request took too long to arrive")
        if len(body) > limits.body_bytes:
            return await refuse(413, f"a request has at most {limits.body_bytes} bytes")
        unread = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        if not scope["path"].endswith("/events"):
            return await self._app(scope, receive_again, send)
        if self._streams[address] >= limits.streams_per_address:
            return await refuse(429, "too many games are open from this address")
        if self._streams.total() >= limits.streams:
            return await refuse(503, "too many people are connected; try later")
        self._streams += Counter([address])
        try:
            return await self._app(scope, receive_again, send)
        finally:
            self._streams -= Counter([address])

    def _cost(self, path: str) -> float:
        if path.endswith(_COSTLY):
            return self._limits.deal_cost
        return 1 if path.startswith("/api/") else _FILE_COST

    def _admit(self, address: str, cost: float) -> bool:
        now, most = time.monotonic(), max(5 * self._limits.rate, self._limits.deal_cost)
        left, then = self._allowances.pop(address, (most, now))
        left = min(most, left + (now - then) * self._limits.rate)
        self._allowances[address] = left - cost if left >= cost else left, now
        if len(self._allowances) > 10_000:
            self._allowances.popitem(last=False)
        return left >= cost
