"""Games as their authors first wrote them, with no thought of speed, beside OpenSpiel's C++."""

import runpy
import statistics
import time

from gridkit import Game
from gridkit.agents import MonteCarloAgent
from tests.benchmarks.harness import best_times, report, skipped
from tests.reference import DATA, NO_DATA

CASES = DATA.parent / "cases"
GAMES = {"pentago": ("Pentago", "pentago"), "ultimate": ("Ultimate", "ultimate_tic_tac_toe")}
SIMULATIONS = 20_000


def ratio(name, cls, peer_name):
    """Simulations a second from the first position, over `MCTSBot`'s."""
    import pyspiel

    from tests.benchmarks import spiel

    game, theirs = (
        Game(runpy.run_path(str(CASES / f"{name}.py"))[cls]()),
        pyspiel.load_game(peer_name),
    )
    MonteCarloAgent(simulations=1, backend="compiled").analyze(game)
    own, peer = best_times(
        lambda: MonteCarloAgent(simulations=SIMULATIONS, seed=1, backend="compiled").analyze(game),
        lambda: spiel.bot(theirs, 1, SIMULATIONS).step(theirs.new_initial_state()),
        rounds=3,
        clock=time.process_time,
    )
    detail = f"{SIMULATIONS / own:,.0f} / {SIMULATIONS / peer:,.0f} a second"
    report(f"{name}, untuned: simulations / OpenSpiel's", peer / own, detail, at_least=1)
    return peer / own


def run():
    if not CASES.is_dir():
        return skipped("untuned games", NO_DATA)
    ratios = [ratio(name, *names) for name, names in GAMES.items()]
    return report("untuned: their geometric mean", statistics.geometric_mean(ratios), at_least=3)
