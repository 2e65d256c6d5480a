"""Slow work on a thread, with its result handed back to the window's own."""

import threading
import tkinter as tk
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


class Errand:
    """One kind of slow work. Starting it again, or cancelling, drops the result to come."""

    def __init__(self, widget: tk.Misc, on_error: Callable[[BaseException], object]) -> None:
        self._widget, self._on_error = widget, on_error
        self._poll: str | None = None

    @property
    def is_running(self) -> bool:
        return self._poll is not None

    def start(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        """`work` must not touch the window or its game: give it a copy."""
        self.cancel()
        future: Future[T] = Future()

        def run() -> None:
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

        def poll() -> None:
            self._poll = None if future.done() else self._widget.after(15, poll)
            if self._poll is None:
                error = future.exception()
                then(future.result()) if error is None else self._on_error(error)

        threading.Thread(target=run, daemon=True).start()  # A daemon, so closing never waits.
        self._poll = self._widget.after(1, poll)

    def cancel(self) -> None:
        if self._poll is not None:
            self._widget.after_cancel(self._poll)
        self._poll = None


class Timers:
    """Named calls for later, at most one of each name."""

    def __init__(self, widget: tk.Misc) -> None:
        self._widget = widget
        self._pending: dict[str, str] = {}

    def start(self, name: str, delay: int, action: Callable[[], object]) -> None:
        """If one of that name is waiting already, it stands."""

        def run() -> None:
            del self._pending[name]
            action()

        if name not in self._pending:
            self._pending[name] = self._widget.after(delay, run)

    def stop(self, name: str) -> None:
        if name in self._pending:
            self._widget.after_cancel(self._pending.pop(name))
