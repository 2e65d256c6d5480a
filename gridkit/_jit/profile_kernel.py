"""Finds where compiled rules spend their time, by looking in on random games from another thread.

The rules are compiled a second time, in a form that keeps its current line in a global.
"""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from gridkit._jit.calls_kernel import begin, is_over, play, random_action
from gridkit._jit.compiler.errors import Place
from gridkit._jit.compiler.machine_code import MachineCode
from gridkit._jit.decorators import kernel

_LONGEST_GAME = 10_000  # Moves. Random play may never end a game.
_PAUSE = 1e-4  # Seconds between samples.


@kernel
def _play_until_told(program: Any, blank: Any, out: Any, random: Any, stop: Any) -> None:
    state, moves_left = blank.copy(), 0
    while not stop[0]:
        if moves_left and not is_over(state):
            play(program, state, random_action(program, state, out, random), random)
            moves_left -= 1
        else:
            for i in range(len(blank)):
                state[i] = blank[i]
            begin(program, state, random)
            moves_left = _LONGEST_GAME


def sample(
    code: MachineCode, program: Any, blank: bytes, room: int, seconds: float
) -> Counter[Place]:
    """How often each of the author's lines was running. The rules' errors propagate."""
    line, seen, stop = code.variable("line"), Counter[Any](), np.zeros(1, np.int64)
    arrays = np.frombuffer(blank, np.int64), np.zeros(room, np.int64), np.zeros(1, np.uint64)
    with ThreadPoolExecutor(1) as pool:
        playing, end = (
            pool.submit(_play_until_told, program, *arrays, stop),
            time.monotonic() + seconds,
        )
        try:
            while time.monotonic() < end and not playing.done():
                time.sleep(_PAUSE)
                seen[code.places[line.value]] += 1
        finally:
            stop[0] = 1
    playing.result()
    del seen[None]
    return seen


def warm_up() -> None:
    words = np.frombuffer(bytes(8), np.int64)
    _play_until_told(words, words, words.copy(), np.zeros(1, np.uint64), np.ones(1, np.int64))
