"""The computer's moves, and getting compiled search ready for them."""

import asyncio
import importlib.util
import logging
import subprocess
import sys
from typing import Any

import gridkit
from gridkit import compiled
from gridkit.agents import MonteCarloAgent, RandomAgent

from .match import Game

_THINKING_SECONDS = 0.4


def computer_move(game: Game) -> Any:
    """A search this short uses kernels that are compiled already, and never waits for others."""
    try:
        return MonteCarloAgent(seconds=_THINKING_SECONDS).choose(game)
    except gridkit.GridkitError:  # It has secrets, and cannot be searched fairly.
        return RandomAgent().choose(game)


class Compiler:
    """Compiles each game that the computer plays, one at a time, if Numba is installed.

    Compiling holds the interpreter for many seconds, which would slow every other game. So another
    process fills Numba's cache, and this one only loads from it. Until then, search runs as Python.
    """

    def __init__(self) -> None:
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._turn = asyncio.Lock()

    def prepare(self, name: str) -> None:
        if name not in self._tasks and importlib.util.find_spec("numba"):
            self._tasks[name] = asyncio.create_task(self._compile(name))

    async def _compile(self, name: str) -> None:
        async with self._turn:
            if await _warm_up_elsewhere(name) == 0:
                await asyncio.to_thread(compiled.warm_up, name)
            else:
                logging.getLogger(__name__).warning("compiling %s failed; it runs as Python", name)

    async def close(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)


async def _warm_up_elsewhere(name: str) -> int:
    """Returns the other process's exit status."""
    script = "import sys, gridkit.compiled; gridkit.compiled.warm_up(sys.argv[1])"
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", script, name, stdin=subprocess.DEVNULL, start_new_session=True
    )
    try:
        return await process.wait()
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
