"""Connect-four's solver, tree search and environment, beside BitBully, OpenSpiel and PettingZoo."""

import time

import bitbully
import pyspiel
from pettingzoo.classic.connect_four import connect_four as pettingzoo_connect_four

import gridkit
from gridkit.adapters import pettingzoo_env
from gridkit.agents import MonteCarloAgent, play_match
from gridkit_connect_four import Drop, PerfectAgent, solve
from tests.benchmarks.bench_engine import env_games
from tests.benchmarks.harness import best_times, report, skipped
from tests.helpers import played
from tests.reference import DATA

SPIEL = pyspiel.load_game("connect_four")


def solving(name):
    """Each side starts a round with an empty table, and keeps it from position to position."""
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


class SpielAgent:
    def __init__(self, simulations, seconds=-1.0):
        self.simulations, self.seconds, self.seed = simulations, seconds, 1

    def reseed(self, seed):
        self.seed = seed % 2**31

    def choose(self, game):
        state = SPIEL.new_initial_state()
        for move in game.history:
            state.apply_action(move.col)
        rollout = pyspiel.RandomRolloutEvaluator(1, self.seed)
        bot = pyspiel.MCTSBot(
            SPIEL,
            rollout,
            2.0,
            self.simulations,
            1000,
            True,
            self.seed,
            False,
            max_wall_clock_time=self.seconds,
        )
        return Drop(bot.step(state))


def searching():
    game, count = gridkit.create("connect-four"), 50_000
    agents = MonteCarloAgent(simulations=count, seed=1, backend="compiled"), SpielAgent(count)
    ours, peer = best_times(*(lambda agent=agent: agent.choose(game) for agent in agents))
    detail = f"{count / ours:,.0f} / {count / peer:,.0f} a second"
    report("tree search, simulations a second / OpenSpiel's", peer / ours, detail, at_least=10)
    agents = MonteCarloAgent(seconds=0.01, backend="compiled"), SpielAgent(10**9, 0.01)
    result = play_match("connect-four", agents, games=100, seed=1)
    report("share of the points at 10 ms a move each", result.points, str(result), at_least=0.6)

    agent, longest = PerfectAgent(seconds=0.1, seed=1), 0
    while not game.is_over:
        start = time.perf_counter()
        game.play(agent.choose(game))
        longest = max(longest, time.perf_counter() - start)
    report("PerfectAgent, longest move / its 0.1 s", longest / 0.1)


def stepping():
    envs = (
        pettingzoo_env("connect-four"),
        pettingzoo_connect_four.env(),
        pettingzoo_connect_four.raw_env(),
    )
    ours, wrapped, raw = best_times(*(lambda env=env: env_games(env, 5000) for env in envs))
    detail = f"{ours * 200:.1f} / {wrapped * 200:.1f} us a step"
    report("environment, speed / PettingZoo's env()", wrapped / ours, detail, at_least=5)
    report("environment, speed / its raw_env(), with no wrappers", raw / ours)


def run():
    for name in ("Test_L2_R2", "Test_L1_R1"):
        if DATA.is_dir():
            solving(name)
        else:
            skipped(f"solve {name}", "no reference data in ../shared/data")
    searching()
    stepping()
