"""The HTTP server: uvicorn, with bounds on connections and no trust in proxies by default."""

import asyncio
import socket
from collections.abc import Sequence
from typing import Any

import uvicorn
from fastapi import FastAPI
from uvicorn.protocols.http.h11_impl import H11Protocol

from .limits import Limits

# A connection holds a file descriptor for a few turns of the event loop before it can be counted
# and closed, so only this many are accepted in one turn.
_ACCEPTED_AT_ONCE = 8


class Server(uvicorn.Server):
    """Serves an app from `create_app`.

    Args:
        app: The service.
        proxies: The addresses or networks whose `X-Forwarded-For` header is believed.
        options: More arguments for `uvicorn.Config`, such as the port.
    """

    def __init__(self, app: FastAPI, proxies: Sequence[str] = (), **options: Any) -> None:
        self._hall = app.state.hall
        config = uvicorn.Config(
            app,
            loop="asyncio",
            http=_bounded_protocol(self._hall.limits),
            ws="none",
            proxy_headers=bool(proxies),
            forwarded_allow_ips=list(proxies),
            access_log=False,  # An address holds the key to a seat.
            backlog=_ACCEPTED_AT_ONCE,
            timeout_graceful_shutdown=15,
            **options,
        )
        super().__init__(config)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        # asyncio also takes `backlog` for the length of the kernel's queue, which should be long.
        for server in self.servers:
            for listener in server.sockets:
                with listener.dup() as same:
                    same.listen(socket.SOMAXCONN)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._hall.end_streams()  # uvicorn waits for every response to finish.
        await super().shutdown(sockets)


def _bounded_protocol(limits: Limits) -> type[asyncio.Protocol]:
    connected: set[H11Protocol] = set()
    waiting: dict[Any, asyncio.TimerHandle] = {}  # The longest wait comes first.

    class BoundedProtocol(H11Protocol):
        """Closes a connection that waits too long for a request's headers, or that has waited
        longest when there is one too many. If all the others are busy, that is the new one."""

        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            connected.add(self)
            self._start_waiting()
            while len(connected) > limits.connections and waiting:
                next(iter(waiting))._close_if_waiting()

        def on_response_complete(self) -> None:
            self._start_waiting()
            super().on_response_complete()

        def connection_lost(self, exc: Exception | None) -> None:
            connected.discard(self)
            self._stop_waiting()
            super().connection_lost(exc)

        def _start_waiting(self) -> None:
            self._stop_waiting()
            waiting[self] = self.loop.call_later(limits.header_seconds, self._close_if_waiting)

        def _stop_waiting(self) -> None:
            if timer := waiting.pop(self, None):
                timer.cancel()

        def _close_if_waiting(self) -> None:
            self._stop_waiting()
            if self.cycle is None or self.cycle.response_complete:
                connected.discard(self)
                self.transport.abort()  # `close` would wait for a client that does not read.

    return BoundedProtocol
