"""What tests in several folders share."""

import contextlib
import gc
import importlib.util
import random
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

import gridkit
from gridkit.compiled import set_backend

FIXTURES = Path(__file__).parent / "fixtures"
BUNDLED = ["clicker", "connect-four", "sudoku"]
ALL_GAMES = [*BUNDLED, "tic-tac-toe", "reversi", "minesweeper", "checkers", "2048"]
NEW_GAMES = [
    "battleship", "breakthrough", "dots-and-boxes", "go", "hex", "nonogram", "sokoban", "tron",
]  # fmt: skip


class FakeClock:
    def __init__(self, now=100.0):
        self.now = now

    def __call__(self):
        return self.now


@contextlib.contextmanager
def counted_time():
    """A `time.monotonic` that measures work: this thread's calls and returns are 1 µs each.

    It reads the same on a slow or busy machine. It does not see what one call of a built-in costs.
    The back end is Python, or else earlier tests would decide whether a search loads kernels.
    """
    clock, profiler = FakeClock(0.0), sys.getprofile()

    def tick(*_):
        clock.now += 1e-6

    with set_backend("python"), mock.patch("time.monotonic", clock):
        gc.disable()  # Other tests' garbage may have finalizers.
        sys.setprofile(tick)
        try:
            yield clock
        finally:
            sys.setprofile(profiler)
            gc.enable()


def played(name, moves, **options):
    """A game after these moves, which are a list or are separated by spaces."""
    game = gridkit.create(name, **options)
    for move in moves.split() if isinstance(moves, str) else moves:
        game.play(move)
    return game


def play_on(game, count, seed=0):
    """Up to `count` more moves: the rules' finishing moves, or else random ones."""
    choice = random.Random(seed).choice
    for _ in range(count):
        if not game.is_over:
            game.play(game.rules.finishing_move(game.turn) or choice(game.legal_moves()))
    return game


def standing(game):
    return game.board.snapshot(), game.player, game.outcome, game.score, game.legal_moves()


def perft(game, depth):
    """The number of move sequences of that length."""
    if depth == 1:
        return len(game.legal_moves())
    count = 0
    for move in game.legal_moves():
        game.play(move)
        count += perft(game, depth - 1)
        game.undo()
    return count


def run_python(code, *arguments, **options):
    """What a new interpreter prints."""
    done = subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)],
        capture_output=True,
        text=True,
        **options,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


needs_numba = pytest.mark.skipif(not importlib.util.find_spec("numba"), reason="no fast extra")
BACKENDS = ["python", pytest.param("compiled", marks=needs_numba)]
