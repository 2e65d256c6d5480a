"""After any exception, a game is wholly before a move or wholly after it."""

import contextlib
import gc
import itertools
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import gridkit
from gridkit.compiled import set_backend
from tests.core.toys import WIN, puppet
from tests.helpers import FakeClock, needs_numba, play_on, run_python, standing


def everything(game):
    position = standing(game), game.turn.state, game.status, game.key()
    return position, game.history, game.can_redo, game.assisted


@contextlib.contextmanager
def interrupted_at(count):
    """Raise KeyboardInterrupt before the count-th bytecode instruction of the block."""
    numbers = itertools.count()

    def trace(frame, event, argument):
        frame.f_trace_opcodes = frame.f_code.co_filename != __file__
        if event == "opcode" and next(numbers) == count:
            raise KeyboardInterrupt
        return trace

    previous = sys.gettrace()
    gc.disable()  # Or the interrupt might land in a callback of the collector, and be lost.
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(previous)
        gc.enable()


@pytest.mark.parametrize(
    ("name", "options", "backend"),
    [
        ("clicker", {"size": 4, "extra": 1}, "python"),
        ("connect-four", {}, "python"),
        pytest.param("connect-four", {}, "compiled", marks=needs_numba),
    ],
)
@pytest.mark.parametrize("action", ["play", "undo", "redo", "restart"])
def test_an_interrupt_at_any_instruction_leaves_the_game_whole(name, options, backend, action):
    # On a thread of its own, as an interrupt that leaves a handler early corrupts `sys.exc_info`.
    with set_backend(backend), ThreadPoolExecutor(1) as thread:
        game = play_on(gridkit.create(name, seed=1, **options), 3)
        thread.submit(interrupt_everywhere, game, action).result()


def interrupt_everywhere(start, action):
    start.undo()
    arguments = [start.legal_moves()[0]] if action == "play" else []
    done = start.copy()
    getattr(done, action)(*arguments)
    ends, seen = [everything(start), everything(done)], set()
    for count in itertools.count():
        game = start.copy()
        try:
            with interrupted_at(count):
                getattr(game, action)(*arguments)
        except KeyboardInterrupt:
            seen.add(ends.index(everything(game)))
        else:
            break
    assert seen == {0, 1}


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="no interval timer")
def test_real_signals_never_leave_a_game_that_cannot_be_saved():
    code = """if True:
        import random, signal, gridkit
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        game, whole = gridkit.create("clicker", size=12, extra=30, seed=1), 0
        for _ in range(150):
            try:
                signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-5, 1e-3))
                while True:
                    while not game.is_over:
                        game.play(game.legal_moves()[0])
                    game.undo(), game.undo(), game.redo(), game.restart()
            except KeyboardInterrupt:
                whole += gridkit.loads(gridkit.dumps(game)).board == game.board
        print(whole)"""
    assert run_python(code) == "150"


@pytest.mark.parametrize("action", [lambda g: g.play(WIN), lambda g: g.restart()])
def test_a_clock_that_raises_changes_nothing(action):
    clock = FakeClock()
    game = puppet(clock=lambda: clock.now)
    before = standing(game), game.history, game.assisted
    del clock.now
    with pytest.raises(AttributeError):
        action(game)
    assert (standing(game), game.history, game.assisted) == before


@pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork")
def test_a_forked_child_has_the_same_id():
    code = """if True:
        import os, gridkit
        game = gridkit.create("clicker")
        if child := os.fork():
            os.waitpid(child, 0)
        print(game.id)"""
    child, parent = run_python(code).split()
    assert child == parent
