"""The searches and connect-four's solver, beside OpenSpiel and BitBully."""

import functools
import importlib.util
import os
import statistics
import tempfile
import time
from pathlib import Path

import gridkit
from gridkit.agents import AlphaBetaAgent, MonteCarloAgent
from gridkit.compiled import set_backend, warm_up
from gridkit_connect_four import PerfectAgent, solve
from tests.benchmarks.harness import best_times, report, skipped
from tests.helpers import played, run_python
from tests.reference import DATA, NO_DATA

STATM = Path("/proc/self/statm")
FIRST_SEARCH = """
import time, gridkit
from gridkit.agents import MonteCarloAgent
game, start = gridkit.create("breakthrough"), time.perf_counter()
MonteCarloAgent(simulations=1, backend="compiled").choose(game)
print(time.perf_counter() - start)
"""


def solving(name):
    """Each side starts a round with an empty table, and keeps it from position to position."""
    import bitbully

    lines = [line.split() for line in (DATA / "connect-four" / name).read_text().splitlines()]
    scores = [int(score) for _, score in lines]
    games = [played("connect-four", list(moves)) for moves, _ in lines]
    boards = [bitbully.Board([int(move) - 1 for move in moves]) for moves, _ in lines]
    peer, other_size = bitbully.BitBully(opening_book=None), gridkit.create("connect-four", cols=2)

    def ours():
        solve(other_size, backend="compiled")  # Takes the place of the table.
        assert [solve(game, backend="compiled") for game in games] == scores

    def theirs(method):
        peer.reset_transposition_table()
        assert list(map(method, boards)) == scores

    own, *peers = best_times(
        ours, lambda: theirs(peer.mtdf), lambda: theirs(peer.null_window), rounds=3
    )
    detail = f"{own:.2f} / {min(peers):.2f} s"
    report(f"solve {name}, time / BitBully's better method", own / min(peers), detail, at_most=1)


def rates(name, count, *searches):
    """Simulations a second from the first position: of each search, and last of OpenSpiel's."""
    from tests.benchmarks import spiel

    game, theirs = gridkit.create(name), spiel.load(name)
    jobs = [lambda search=search: search(game) for search in searches]
    jobs.append(lambda: spiel.bot(theirs, 1, count).step(theirs.new_initial_state()))
    return [count / taken for taken in best_times(*jobs, rounds=3, clock=time.process_time)]


def simulations(names, backend, count, each=None, mean=None):
    """`analyze` uses the general search, even in a game that has its own."""
    ratios = []
    for name in names:
        agent = MonteCarloAgent(simulations=count, seed=1, backend=backend)
        ours, peer = rates(name, count, agent.analyze)
        ratios.append(ours / peer)
        detail = f"{ours:,.0f} / {peer:,.0f} a second"
        report(f"{name}, {backend}: simulations / OpenSpiel's", ours / peer, detail, at_least=each)
    report(f"{backend}: their geometric mean", statistics.geometric_mean(ratios), at_least=mean)


def points(name, backend, seconds, games, at_least=None):
    from tests.benchmarks import spiel

    agent, game = MonteCarloAgent(seconds=seconds, backend=backend), gridkit.create(name)
    agent.choose(game)
    result, used = spiel.match(name, agent, seconds, games)
    detail = f"{games} games, {result}; {used:.2f} of its median time"
    work = f"{name}, {backend}: points at {seconds * 1000:g} ms a move each"
    report(work, result.points, detail, at_least=at_least)


def memory(name):
    """The growth of resident memory, while the search is still held."""

    def resident():
        return int(STATM.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20

    game = gridkit.create(name).imagine(1)
    MonteCarloAgent(simulations=1, backend="compiled").analyze(game)  # Loads the kernels.
    before = resident()
    search = MonteCarloAgent(simulations=10**6)._search(game, 3600, {"backend": "compiled"})
    grown, found = resident() - before, search.analysis(game.legal_moves())
    detail = f"{sum(found.visits.values()):,} simulations"
    report(f"{name}: MB for a million simulations", grown, detail)


def connect_four():
    """The search on bitboards, which `choose` uses."""
    agent = MonteCarloAgent(simulations=50_000, seed=1, backend="compiled")
    ours, peer = rates("connect-four", 50_000, agent.choose)
    detail = f"{ours:,.0f} / {peer:,.0f} a second"
    report("connect-four's own search: simulations / OpenSpiel's", ours / peer, detail, at_least=10)
    points("connect-four", "compiled", 0.01, 100, at_least=0.6)


def perfect():
    game, agent, longest = gridkit.create("connect-four"), PerfectAgent(seconds=0.1, seed=1), 0
    while not game.is_over:
        start = time.perf_counter()
        game.play(agent.choose(game))
        longest = max(longest, time.perf_counter() - start)
    report("PerfectAgent, longest move / its 0.1 s", longest / 0.1)


def largest_board():
    """Real time, which includes the built-ins' work on a million cells."""
    game = gridkit.create("connect-four", cols=1000, rows=1000)
    with set_backend("python"):
        for agent in (PerfectAgent, MonteCarloAgent, AlphaBetaAgent):
            (taken,) = best_times(functools.partial(agent(seconds=0.1).choose, game))
            report(f"{agent.__name__}, a move on 1000x1000 / its 0.1 s", taken / 0.1)


def start_up():
    with tempfile.TemporaryDirectory() as cache:
        env = os.environ | {"NUMBA_CACHE_DIR": cache}
        for state in ("compiling", "from the cache"):
            seconds = float(run_python(FIRST_SEARCH, env=env))
            report(f"breakthrough: seconds to the first search, {state}", seconds)


def beside_open_spiel():
    from tests.benchmarks.spiel import GAMES

    warm_up(*GAMES)
    simulations(GAMES, "compiled", 4000, each=1.5, mean=7)
    connect_four()
    for name in list(GAMES)[1:]:
        points(name, "compiled", 0.005, 30, at_least=0.6)
    for name in ("connect-four", "hex"):
        if STATM.exists():
            memory(name)
        else:
            skipped(f"{name}: MB for a million simulations", "no /proc")
    simulations(GAMES, "python", 400)


def run():
    if not importlib.util.find_spec("numba"):
        return skipped("the compiled searches", "no Numba")
    for name in ("Test_L2_R2", "Test_L1_R1"):
        if not DATA.is_dir():
            skipped(f"solve {name}", NO_DATA)
        elif not importlib.util.find_spec("bitbully"):
            skipped(f"solve {name}", "no BitBully")
        else:
            solving(name)
    perfect()
    largest_board()
    start_up()
    if not importlib.util.find_spec("pyspiel"):
        return skipped("tree search beside OpenSpiel", "no OpenSpiel")
    return beside_open_spiel()
