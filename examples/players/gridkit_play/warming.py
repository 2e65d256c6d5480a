"""Compiles a game's kernels while people play. Until they are ready, the computer uses Python."""

import atexit
import functools
import importlib.util
import os
import subprocess
import sys
import threading
from typing import Any

import gridkit
from gridkit import compiled

_ready: set[str] = set()


def warm_up_soon(game: gridkit.Game[Any, Any]) -> None:
    """Begin on a thread, once for each game that can be compiled."""
    if isinstance(game.rules, compiled.ArrayRules) and importlib.util.find_spec("numba"):
        _start(game.name)


@functools.cache
def _start(name: str) -> None:
    threading.Thread(target=warm_up, args=[name], daemon=True).start()


def warm_up(name: str) -> None:
    """Another process fills the cache, as compiling here would hold the GIL for seconds."""
    command, silent = [sys.executable, "-m", __name__, name], subprocess.DEVNULL
    with subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent) as process:
        atexit.register(process.kill)
    if process.returncode == 0:
        compiled.warm_up(name)
        _ready.add(name)


def is_ready(name: str) -> bool:
    return name in _ready


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(10)
    compiled.warm_up(sys.argv[1])
