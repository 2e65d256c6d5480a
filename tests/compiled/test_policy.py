"""Nothing is compiled unless someone asks, and no trouble with the compiler stops a game."""

import os
import signal
import sys
import threading
import time

import pytest

from gridkit import OptionsError
from gridkit._backend import policy
from gridkit.bulk import Kernels, use_compiled
from gridkit.compiled import set_backend, warm_up
from tests.helpers import needs_numba, run_python

slow = pytest.mark.slow

PRELUDE = """
import os, signal, sys, threading, time, warnings
import gridkit, gridkit_connect_four as c4
from gridkit.agents import MonteCarloAgent
from gridkit.compiled import compile_rules, set_backend, warm_up

def opening():
    game = gridkit.create("connect-four")
    for move in "4455":
        game.play(move)
    return game

def moves_are_compiled():
    return type(opening().turn.state.data) is bytes

def passes():
    from numba.core import event
    return event.install_recorder("numba:run_pass")
"""


def run(code, cache=None):
    """What the code prints, split into words. With a `cache` folder, it starts with no kernels."""
    env = os.environ | ({"NUMBA_CACHE_DIR": str(cache)} if cache else {})
    return run_python(f"{PRELUDE}\nif True:{code}", env=env, timeout=600).split()


def test_creating_playing_and_loading_any_game_imports_no_numba():
    code = """
        import random
        choice = random.Random(0).choice
        for name, count in dict.fromkeys(gridkit.games(), 8).items() | {("connect-four", 3500)}:
            while count > 0:
                game = gridkit.create(name, seed=count)
                while not game.is_over and count > 0:
                    game.play(choice(game.legal_moves()))
                    count -= 1
                gridkit.loads(gridkit.dumps(game))
        print("numba" in sys.modules)"""
    assert run(code) == ["False"]


@slow
@needs_numba
@pytest.mark.parametrize("ask", ["compile_rules(c4.ConnectFour(9))", "set_backend('compiled')"])
def test_moves_are_compiled_once_someone_has_asked(ask):
    assert run(f"\n print(moves_are_compiled()); {ask}; print(moves_are_compiled())") == [
        "False",
        "True",
    ]


@slow
@needs_numba
def test_a_short_search_loads_cached_kernels_but_compiles_none_and_warm_up_compiles_all(tmp_path):
    searches = """
        from gridkit._backend.policy import loaded
        from gridkit._arrays.programs import general_kernel
        with passes() as compiled:
            agent = MonteCarloAgent(seconds=0.2)
            for _ in range(7):
                agent.choose(opening()), agent.analyze(opening())
            c4._solver._WORTH_STEPS = 0  # How soon a search gets that far depends on the machine.
            try:
                c4.solve(gridkit.create("connect-four"), seconds=0.2)
            except gridkit.BudgetError:
                pass
        kernels = general_kernel("search_kernel"), c4._solver.compiled_prover
        print(len(compiled.buffer), *[each in loaded for each in kernels])"""
    assert run(searches, tmp_path)[1:] == ["False", "False"]
    assert not list(tmp_path.glob("**/*.nbk"))
    everything = """
        from gridkit import adapters, analysis
        warm_up("connect-four")
        with passes() as compiled:
            agent = MonteCarloAgent(simulations=10, backend="compiled")
            agent.choose(opening()), agent.analyze(opening())
            c4.solve(opening(), backend="compiled")
            small = gridkit.create("connect-four", cols=3, rows=3, connect=3)
            analysis.solve(small, backend="compiled")
            analysis.count_positions(small, backend="compiled")
            envs = adapters.vector_env("connect-four", 2, backend="compiled")
            envs.reset(), envs.step([0, 1])
        print(len(compiled.buffer), moves_are_compiled())"""
    pytest.importorskip("gymnasium")
    assert run(everything, tmp_path) == ["0", "True"]
    assert run(searches, tmp_path) == ["0", "True", "True"]


@slow
@needs_numba
@pytest.mark.parametrize(
    "damage",
    [
        "del numba.core.caching.NullCache",  # It is needed to import any kernel.
        "numba.core.cgutils.alloca_once = None",  # It is needed to compile one.
    ],
)
def test_a_changed_numba_means_python_and_one_warning(damage, tmp_path):
    code = f"""
        import numba.core.caching, numba.core.cgutils
        {damage}
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            warm_up("connect-four")
            print(MonteCarloAgent(simulations=10_000).choose(opening()).col in (2, 5))
            print(c4.solve(opening()), c4.PerfectAgent(seconds=60).choose(opening()).col in (2, 5))
            print(moves_are_compiled())
        print(*["pure Python" in str(warning.message) for warning in caught])
        try:
            c4.solve(opening(), backend="compiled")
        except ImportError:
            print("refused")"""
    assert run(code, tmp_path) == ["True", "18", "True", "False", "True", "refused"]


@slow
@needs_numba
@pytest.mark.parametrize("module", ["numba.np.", "numba.cpython.set"], ids=["import", "compile"])
def test_ctrl_c_while_numba_loads_is_raised_and_compiling_works_afterwards(module, tmp_path):
    code = f"""
        warnings.simplefilter("error", RuntimeWarning)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        left = [signal.SIGINT]
        def interrupt(event, details):
            if event == "import" and details[0].startswith("{module}") and left:
                signal.raise_signal(left.pop())
        sys.addaudithook(interrupt)
        try:
            compile_rules(c4.ConnectFour())
        except KeyboardInterrupt:
            print("interrupted", moves_are_compiled())
        compile_rules(c4.ConnectFour())
        print(moves_are_compiled())
        print(signal.getsignal(signal.SIGINT) is signal.default_int_handler)"""
    assert run(code, tmp_path) == ["interrupted", "False", "True", "True"]


@slow
@needs_numba
@pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork")
@pytest.mark.parametrize("job", ["compile_rules(c4.ConnectFour())", "kernel(lambda x: x + 1)(1)"])
def test_a_child_forked_during_a_compilation_can_compile(job, tmp_path):
    code = f"""
        gridkit.bulk.use_compiled("compiled", worthwhile=True)
        from gridkit.compiled.kernels import kernel
        with passes() as begun:
            threading.Thread(target=lambda: {job}).start()
            while not begun.buffer:
                time.sleep(0.001)
            if (child := os.fork()) == 0:
                signal.alarm(120)
                compile_rules(c4.ConnectFour())
                os._exit(7 if moves_are_compiled() else 1)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))"""
    assert run(code, tmp_path) == ["7"]


@needs_numba
def test_loaded_kernels_serve_small_jobs_unless_these_must_repeat():
    loads = []
    kernels = Kernels(lambda: loads.append(1) or "module")
    assert kernels.get(worthwhile=False) is kernels.get("python", worthwhile=True) is None
    assert kernels.get(worthwhile=True) == kernels.get(worthwhile=False) == "module"
    assert kernels.get(worthwhile=False, repeatable=True) is None
    with set_backend("python"):
        assert (kernels.get(worthwhile=True), use_compiled("auto", worthwhile=True)) == (
            None,
            False,
        )
        assert kernels.get("compiled", worthwhile=False) == "module"
    with set_backend("compiled"):
        assert kernels.get(worthwhile=False, repeatable=True) == "module"
        assert use_compiled("auto", worthwhile=False)
    assert loads == [1]
    with pytest.raises(OptionsError, match="backend must be"):
        kernels.get("fast", worthwhile=True)


@needs_numba
def test_a_kernel_is_compiled_only_by_a_job_that_has_the_time():
    def load():
        from gridkit.compiled.kernels import inline

        return inline(lambda: 7)()

    kernels = Kernels(load)
    assert [kernels.get(worthwhile=True, seconds=s) for s in (0.2, 29, 30, 0.2)] == [
        None,
        None,
        7,
        7,
    ]


@needs_numba
def test_a_short_job_does_not_wait_for_another_threads_compilation():
    begun, finish = threading.Event(), threading.Event()
    slow_to_load, other = Kernels(lambda: begun.set() or finish.wait(60)), Kernels(lambda: "module")
    thread = threading.Thread(target=lambda: slow_to_load.get(worthwhile=True))
    thread.start()
    begun.wait(60)
    found = other.get(worthwhile=True, seconds=1)
    finish.set()
    thread.join()
    assert (found, other.get(worthwhile=True, seconds=1)) == (None, "module")


@needs_numba
def test_a_failure_is_tried_once_and_raised_only_if_compiling_was_demanded(monkeypatch):
    monkeypatch.setattr(policy, "_warned", set())
    tries = []
    kernels = Kernels(lambda: tries.append(1) or 1 / 0)
    with pytest.warns(RuntimeWarning, match="pure Python.*ZeroDivisionError") as warned:
        found = [kernels.get(worthwhile=True) for _ in range(3)]
    with pytest.raises(ImportError, match="compiling a kernel failed"):
        kernels.get("compiled", worthwhile=True)
    assert (found, len(warned), tries) == ([None] * 3, 1, [1])


@needs_numba
def test_what_a_signal_handler_raises_is_not_taken_for_the_compilers_failure():
    def time_out(*_):
        raise TimeoutError

    def load():
        from gridkit.compiled.kernels import inline

        while signals:
            signal.raise_signal(signals.pop())
        return inline(lambda: 7)()

    kernels, signals = Kernels(load), [signal.SIGINT]
    previous = signal.signal(signal.SIGINT, time_out)
    try:
        with pytest.raises(TimeoutError):
            kernels.get(worthwhile=True)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert kernels.get(worthwhile=True) == 7


def test_loading_takes_at_most_half_of_a_jobs_time(monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: 100)
    assert policy.seconds_left(60, loading_began=90) == 50
    assert policy.seconds_left(0.2, loading_began=90) == 0.1


def test_warming_up_without_numba_checks_the_names_and_does_nothing(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    monkeypatch.setattr(Kernels, "get", lambda *_, **__: pytest.fail("it tried to load"))
    warm_up(), warm_up("connect-four", "sudoku")
    with pytest.raises(LookupError, match='did you mean "connect-four"'):
        warm_up("conect-four")
