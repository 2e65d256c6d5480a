import itertools
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import gridkit_sudoku as sudoku
from gridkit import OptionsError
from gridkit.agents import MonteCarloAgent, RandomAgent, play_games
from gridkit.bulk import map_chunks, use_compiled
from tests.helpers import run_python


def test_an_endless_job_streams_in_order_with_progress():
    done = []
    with ThreadPoolExecutor(3) as pool:
        results = map_chunks(
            list, itertools.count(), chunk_size=7, executor=pool, progress=done.append
        )
        assert list(itertools.islice(results, 700)) == list(range(700))
        results.close()
    assert done == [7] * 100
    with pytest.raises(OptionsError, match="chunk_size"):
        map_chunks(list, [], chunk_size=0)


def test_a_missing_extra_names_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    assert use_compiled("auto", worthwhile=True) is False
    with pytest.raises(ImportError, match=r'pip install "gridkit-games\[fast\]"'):
        use_compiled("compiled", worthwhile=False)
    with pytest.raises(OptionsError, match="backend must be"):
        use_compiled("numba", worthwhile=True)


@pytest.mark.parametrize(
    ("job", "loads"),
    [
        (
            "list(sudoku.solve_many(sudoku.generate_many(20))), c4.solve(game)",
            False,
        ),
        ("agents.MonteCarloAgent(simulations=100).choose(game)", False),
        ("list(sudoku.solve_many([sudoku.generate()] * 600))", True),
        ("list(sudoku.solve_many(sudoku.generate(seed=1) for _ in range(600)))", True),
        ("next(sudoku.generate_many(5000))", True),
        ("c4.solve(gridkit.create('connect-four', cols=5, rows=5))", True),
        ("agents.MonteCarloAgent(simulations=20000).choose(game)", True),
    ],
)
def test_a_small_job_never_loads_numba_and_a_large_one_does_unasked(job, loads):
    pytest.importorskip("numba")
    code = f"""if True:
        import sys, gridkit, gridkit_sudoku as sudoku, gridkit_connect_four as c4
        from gridkit import agents
        game = gridkit.create("connect-four")
        for move in "4455":
            game.play(move)
        {job}
        print("numba" in sys.modules)"""
    assert run_python(code) == str(loads)


def jobs(executor):
    done, shared = [], {"executor": executor}
    puzzles = list(sudoku.generate_many(40, 6, seed=1, progress=done.append, **shared))
    solved = list(sudoku.solve_many(puzzles * 15, progress=done.append, **shared))
    agents = [MonteCarloAgent(simulations=5), RandomAgent()]
    games = list(
        play_games("connect-four", agents, games=12, seed=1, progress=done.append, **shared)
    )
    assert (sum(done), len(set(puzzles)), len({game.moves for game in games})) == (652, 40, 12)
    return puzzles, solved, games


@pytest.mark.parametrize("workers", [1, 3])
def test_a_process_pool_gives_the_same_results_at_any_size(workers):
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        assert jobs(pool) == jobs(None)


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_results():
    distributed = pytest.importorskip("distributed")
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "processes": True}
    no_dashboards = {
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    }
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, **loopback, **no_dashboards
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        assert jobs(client.get_executor()) == jobs(None)
        family = [me := pytest.importorskip("psutil").Process(), *me.children(recursive=True)]
        sockets = [each for process in family for each in process.net_connections()]
        assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
