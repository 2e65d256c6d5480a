"""What the service bounds, and the gate that every request passes."""

import asyncio
import time
from collections import OrderedDict

import attrs
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send


@attrs.frozen
class Limits:
    body_bytes: int = 128 * 1024
    cells: int = 1024
    moves: int = 5000
    """In one game."""
    rate: float = 40
    """Requests a second from one address, which may save up five seconds' worth."""
    deal_cost: int = 10
    """A request for a new game or puzzle counts as this many."""
    workers: int = 2
    """Puzzles being generated, and computer moves being thought of, at one time."""
    wait_seconds: float = 10
    """For a free worker, and for a request's body."""
    games: int = 20_000
    idle_seconds: float = 24 * 3600
    """A game that nobody has moved in for this long is dropped."""


class Gate:
    """Middleware that refuses a request that is too large, too slow or one too many."""

    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app, self._limits = app, limits
        self._allowances: OrderedDict[str, tuple[float, float]] = OrderedDict()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def refuse(status: int, why: str) -> None:
            headers = {"Retry-After": "1"} if status == 429 else None
            await JSONResponse({"detail": why}, status, headers)(scope, receive, send)

        if not self._admit(scope):
            return await refuse(429, "too many requests; slow down")
        body, more = b"", True
        try:
            async with asyncio.timeout(self._limits.wait_seconds):
                while more and len(body) <= self._limits.body_bytes:
                    message = await receive()
                    body, more = body + message.get("body", b""), message.get("more_body", False)
        except TimeoutError:
            return await refuse(408, "the request took too long to arrive")
        if len(body) > self._limits.body_bytes:
            return await refuse(413, f"a request has at most {self._limits.body_bytes} bytes")
        unread = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, receive_again, send)

    def _admit(self, scope: Scope) -> bool:
        address, now = (scope.get("client") or [""])[0], time.monotonic()
        cost = self._limits.deal_cost if scope["path"] in ("/api/games", "/api/puzzles") else 1
        most = max(5 * self._limits.rate, self._limits.deal_cost)
        left, then = self._allowances.pop(address, (most, now))
        left = min(most, left + (now - then) * self._limits.rate)
        self._allowances[address] = left - cost if left >= cost else left, now
        if len(self._allowances) > 10_000:
            self._allowances.popitem(last=False)
        return left >= cost
