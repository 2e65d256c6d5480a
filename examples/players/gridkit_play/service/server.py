"""The HTTP server: uvicorn, with a time limit on headers and no trust in proxies by default."""

import asyncio
import socket
from collections.abc import Sequence
from typing import Any

import uvicorn
from fastapi import FastAPI
from uvicorn.protocols.http.h11_impl import H11Protocol


class Server(uvicorn.Server):
    """Serves an app from `create_app`.

    Args:
        app: The service.
        proxies: The addresses or networks whose `X-Forwarded-For` header is believed.
        options: More arguments for `uvicorn.Config`, such as the port.
    """

    def __init__(self, app: FastAPI, proxies: Sequence[str] = (), **options: Any) -> None:
        self._hall, limits = app.state.hall, app.state.hall.limits
        config = uvicorn.Config(
            app,
            http=_timed_protocol(limits.header_seconds),
            ws="none",
            proxy_headers=bool(proxies),
            forwarded_allow_ips=list(proxies),
            access_log=False,  # An address holds the key to a seat.
            limit_concurrency=limits.streams + 200,
            timeout_graceful_shutdown=15,
            **options,
        )
        super().__init__(config)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._hall.end_streams()  # uvicorn waits for every response to finish.
        await super().shutdown(sockets)


def _timed_protocol(seconds: float) -> type[asyncio.Protocol]:
    class TimedProtocol(H11Protocol):
        """Closes a connection that goes too long without completing a request's headers."""

        _timer: asyncio.TimerHandle

        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            self._timer = self.loop.call_later(seconds, self._close_if_waiting)

        def on_response_complete(self) -> None:
            self._timer.cancel()
            self._timer = self.loop.call_later(seconds, self._close_if_waiting)
            super().on_response_complete()

        def connection_lost(self, exc: Exception | None) -> None:
            self._timer.cancel()
            super().connection_lost(exc)

        def _close_if_waiting(self) -> None:
            if self.cycle is None or self.cycle.response_complete:
                self.transport.close()

    return TimedProtocol
