"""Array rules: a checked move beside OpenSpiel's bare one, and the cost of compiling."""

import importlib.util
import random
import statistics
import tempfile
import time

import gridkit
from gridkit.compiled import compile_rules, set_backend
from tests.benchmarks.harness import best_times, report, run_fresh, skipped

PEERS = {
    "connect-four": "connect_four",
    "reversi": "othello",
    "checkers": "checkers",
    "hex": "hex(board_size=11)",
    "go": "go(board_size=9)",
    "breakthrough": "breakthrough",
    "2048": "2048",
}

FIRST_COMPILED_MOVE = """
import os, sys, time
os.environ["NUMBA_CACHE_DIR"] = sys.argv[2]
import gridkit, gridkit.compiled
game, start = gridkit.create(sys.argv[1]), time.perf_counter()
gridkit.compiled.compile_rules(game.rules)
game.play(game.legal_moves()[0])
print(time.perf_counter() - start)
"""

WARM_UP = """
import os, sys, time
os.environ["NUMBA_CACHE_DIR"] = sys.argv[1]
import gridkit.compiled
start = time.perf_counter()
gridkit.compiled.warm_up("connect-four")
print(time.perf_counter() - start)
"""


def our_games(name, moves):
    """Play whole random games, and return the number of moves."""
    choice, played = random.Random(1).choice, 0
    while played < moves:
        game = gridkit.create(name, seed=played)
        while not game.is_over:
            game.play(choice(game.legal_moves()))
            played += 1
    return played


def peer_games(peer, moves):
    choice, played = random.Random(1).choice, 0
    while played < moves:
        state = peer.new_initial_state()
        while not state.is_terminal():
            state.apply_action(choice(state.legal_actions()))
            played += 1
    return played


def seconds_a_move(name, moves):
    """Ours and OpenSpiel's. Each leg of a jump in its checkers counts as a move."""
    import pyspiel

    peer = pyspiel.load_game(PEERS[name])
    jobs = (lambda: our_games(name, moves)), (lambda: peer_games(peer, moves))
    ours, theirs = (job() for job in jobs)  # This is the warm-up too.
    if name == "2048":
        theirs /= 2  # It takes a second action to place the new tile.
    our_time, their_time = best_times(*jobs, rounds=15, clock=time.process_time)
    return our_time / ours, their_time / theirs


def beside_openspiel(label, moves, targets, mean=None):
    ratios = []
    for name in PEERS:
        ours, theirs = seconds_a_move(name, moves)
        ratios.append(ours / theirs)
        work = f"{name}, {label}: a move and its diff, time / OpenSpiel's"
        detail = f"{ours * 1e6:.1f} / {theirs * 1e6:.1f} us"
        report(work, ratios[-1], detail, at_most=targets.get(name))
    report(f"geometric mean, {label}", statistics.geometric_mean(ratios), at_most=mean)


def compiling():
    """The first game also compiles the move kernel, which all games share."""
    with tempfile.TemporaryDirectory() as cache:
        for name in PEERS:
            cold, *warm = (float(run_fresh(FIRST_COMPILED_MOVE, name, cache)) for _ in range(3))
            detail = "with the shared kernel" if name == "connect-four" else ""
            report(f"{name}: first compilation, seconds", cold, detail)
            report(f"{name}: warm start, seconds", min(warm), "importing Numba included")
        cold, warm = (float(run_fresh(WARM_UP, cache)) for _ in range(2))
        report('warm_up("connect-four"), the rest compiled, seconds', cold)
        report('warm_up("connect-four"), from the cache, seconds', warm, "importing Numba included")


def run():
    has_numba, has_peer = (importlib.util.find_spec(name) for name in ("numba", "pyspiel"))
    if has_peer:
        with set_backend("python"):
            beside_openspiel("in Python", 1500, {"connect-four": 8})
    else:
        skipped("a move, time / OpenSpiel's", "OpenSpiel is not installed")
    if has_peer and has_numba:
        for name in PEERS:
            compile_rules(gridkit.create(name).rules)
        beside_openspiel("compiled", 5000, dict.fromkeys(PEERS, 5), mean=2.5)
    if has_numba:
        compiling()
    else:
        skipped("compiled moves, and compiling", "Numba is not installed")
