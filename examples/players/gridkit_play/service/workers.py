"""Threads for slow work. Requests wait for them on the event loop, where waiting holds nothing."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from fastapi import HTTPException

T = TypeVar("T")


class Workers:
    """Jobs of one kind run one at a time, so a flood of one kind leaves room for the others."""

    def __init__(self, count: int, wait_seconds: float | None) -> None:
        self._threads, self._free = ThreadPoolExecutor(max(count, 1)), asyncio.Semaphore(count)
        self._kinds: defaultdict[Hashable, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._wait_seconds = wait_seconds

    async def run(self, kind: Hashable, job: Callable[[], T]) -> T:
        """The job's result. The kinds must be few, as each is remembered."""
        async with contextlib.AsyncExitStack() as held:
            try:
                async with asyncio.timeout(self._wait_seconds):
                    await held.enter_async_context(self._kinds[kind])
                    await held.enter_async_context(self._free)
            except TimeoutError:
                raise HTTPException(503, "the service is busy; try again") from None
            return await asyncio.wrap_future(self._threads.submit(job))

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
