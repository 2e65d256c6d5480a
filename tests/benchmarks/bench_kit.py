"""How long the test kit takes on each game with its symmetries, and how much it reaches."""

import time
import warnings

import gridkit
from gridkit.compiled import ArrayRules, compile_rules
from gridkit.testing import check_game
from tests.benchmarks.harness import report
from tests.testing.games.chess import Chess
from tests.testing.games.ko import Ko
from tests.testing.games.quoridor import Quoridor
from tests.testing.symmetries import SYMMETRIES


class Sleepy(Ko):
    """Each call takes a millisecond in code that has no lines to count."""

    def legal_moves(self, turn):
        time.sleep(0.001)
        return super().legal_moves(turn)

    def apply(self, turn, move):
        time.sleep(0.001)
        return super().apply(turn, move)


def timed(game, label, at_most):
    start = time.perf_counter()
    with warnings.catch_warnings(action="ignore"):
        found = check_game(game, symmetries=SYMMETRIES.get(getattr(game, "name", game), ()))
    seconds = time.perf_counter() - start
    reached = "{:,} positions, {} of {} lines, {} of {} branches"
    detail = reached.format(found.positions, *found.lines, *found.branches)
    report(f"{label}, in seconds", seconds, detail, at_most=at_most)


def milliseconds_a_move(rules):
    """Over the first 20 moves of a random game, listing the moves included."""
    game, random, start = gridkit.Game(rules(), seed=0), gridkit.Random(0), time.perf_counter()
    while len(game.history) < 20 and not game.is_over:
        game.play(random.choice(game.legal_moves()))
    return 1000 * (time.perf_counter() - start) / len(game.history)


def run():
    for name, info in gridkit.games().items():
        if issubclass(info.rules_class, ArrayRules):
            compile_rules(info.configure())  # bench_compiled times the first compilation.
        timed(name, f"check_game of {name}", 10)
    for rules in (Chess, Quoridor, Sleepy):
        timed(rules, f"check_game of {rules.name}, {milliseconds_a_move(rules):.1f} ms a move", 30)
