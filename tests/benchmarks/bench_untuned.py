"""Games as they were first written, with no thought of speed, beside OpenSpiel's C++."""

import runpy
import statistics
import time

from gridkit import Game
from gridkit.agents import MonteCarloAgent
from tests.benchmarks import untuned_games
from tests.benchmarks.harness import best_times, report, skipped
from tests.reference import DATA, NO_DATA

CASES = DATA.parent / "cases"
PEERS = {
    "pentago": ("pentago", 20_000),
    "ultimate": ("ultimate_tic_tac_toe", 20_000),
    "clobber": ("clobber", 20_000),
    "mancala": ("mancala", 20_000),
    "gomoku": ("gomoku", 2_000),
}


def ratio(rules):
    """Simulations a second from the first position, over `MCTSBot`'s."""
    import pyspiel

    from tests.benchmarks import spiel

    peer_name, count = PEERS[rules.name]
    game, theirs = Game(rules), pyspiel.load_game(peer_name)
    MonteCarloAgent(simulations=1, backend="compiled").analyze(game)
    own, peer = best_times(
        lambda: MonteCarloAgent(simulations=count, seed=1, backend="compiled").analyze(game),
        lambda: spiel.bot(theirs, 1, count).step(theirs.new_initial_state()),
        rounds=3,
        clock=time.process_time,
    )
    detail = f"{count / own:,.0f} / {count / peer:,.0f} a second"
    report(f"{rules.name}, untuned: simulations / OpenSpiel's", peer / own, detail, at_least=1)
    return peer / own


def run():
    classes = [untuned_games.Clobber, untuned_games.Mancala, untuned_games.Gomoku]
    if CASES.is_dir():
        names = "Pentago", "Ultimate"
        classes[:0] = [runpy.run_path(str(CASES / f"{name.lower()}.py"))[name] for name in names]
    else:
        skipped("pentago and ultimate tic-tac-toe", NO_DATA)
    ratios = [ratio(cls()) for cls in classes]
    report("untuned: their geometric mean", statistics.geometric_mean(ratios), at_least=3)
