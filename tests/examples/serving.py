"""The real service, on a free port of the loopback address."""

import contextlib
import socket
import threading
import time

import uvicorn

from examples.service.api import create_app
from examples.service.limits import Limits


@contextlib.contextmanager
def serving(folder, now=time.time, **limits):
    app = create_app(folder, Limits(**{"rate": 10**6} | limits), now)
    server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
