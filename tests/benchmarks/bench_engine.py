"""The cost of a move, of history and of starting up."""

import gc
import random
import time
import tracemalloc

import pyspiel
from pettingzoo.classic.connect_four import connect_four as pettingzoo_connect_four

import gridkit
from tests.benchmarks.harness import best_times, report, run_fresh

MOVES = 40_000

# The rules do next to nothing, so that the engine's own cost is what is timed.
PLAIN_GAME = """
import time, timeit, attrs
from gridkit import Board, Game, Position, Rules, Start, Step

@attrs.frozen
class Toggle(Rules):
    players = ("a", "b")

    def start(self, random):
        return Start(Board(3, 3, False))

    def legal_moves(self, turn):
        return MOVES

    def why_illegal(self, turn, move):
        return None

    def apply(self, turn, move):
        return Step({move: not turn.board[move]}, player="b" if turn.player == "a" else "a")

MOVES = [Position(1, 1), Position(2, 2)]
times = []
for _ in range(200):
    game, start = Game(Toggle()), time.perf_counter()
    for move in MOVES * 50:
        game.play(move)
    times.append(time.perf_counter() - start)
print(min(times) / 100, min(timeit.repeat(lambda: None, number=1000, repeat=200)) / 1000)
"""


def gridkit_games(moves=MOVES):
    choice, played = random.Random(1).choice, 0
    while played < moves:
        game = gridkit.create("connect-four")
        while not game.is_over:
            game.play(choice(game.legal_moves()))
            played += 1


def openspiel_games(moves=MOVES):
    choice, played, rules = random.Random(1).choice, 0, pyspiel.load_game("connect_four")
    while played < moves:
        state = rules.new_initial_state()
        while not state.is_terminal():
            state.apply_action(choice(state.legal_actions()))
            played += 1


def env_games(env, moves):
    """Random games through PettingZoo's agent loop."""
    choice, played = random.Random(1).choice, 0
    while played < moves:
        env.reset(seed=played)
        for _ in env.agent_iter():
            observation, _, ended, cut, _ = env.last()
            if ended or cut:
                break
            env.step(choice(observation["action_mask"].nonzero()[0].tolist()))
            played += 1


def recorded(name, options, moves):
    """Whole random games, enough for that many moves, each at its start with its moves."""
    rng, scripts = random.Random(2), []
    while sum(len(script) for _, script in scripts) < moves:
        game = gridkit.create(name, seed=len(scripts), **options)
        fresh, pool = game.copy(), list(game.legal_moves())
        rng.shuffle(pool)
        while not game.is_over:
            move = pool.pop() if name == "clicker" else rng.choice(game.legal_moves())
            if game.can_play(move):
                game.play(move)
        scripts.append((fresh, game.history))
    return scripts


def play_and_undo(scripts):
    """Seconds a move for `play` alone and for `undo` alone."""
    games = [(game.copy(), moves) for game, moves in scripts]
    start = time.perf_counter()
    for game, moves in games:
        for move in moves:
            game.play(move)
    middle = time.perf_counter()
    for game, moves in games:
        for _ in moves:
            game.undo()
    count = sum(len(moves) for _, moves in games)
    return (middle - start) / count, (time.perf_counter() - middle) / count


def scaling(label, name, small, large):
    """The collector's passes cost more as a history grows, so a move is also timed without it."""
    scripts = recorded(name, small, 8000), recorded(name, large, 8000)
    for collector, switch, target in (("off", gc.disable, 1.5), ("on", gc.enable, None)):
        switch()
        rounds = [[play_and_undo(script) for script in scripts] for _ in range(9)]
        for i, work in enumerate(("play", "undo")):
            base, big = (min(times[size][i] for times in rounds) for size in (0, 1))
            detail = f"{big * 1e6:.1f} / {base * 1e6:.1f} us"
            report(f"{work}, {label}, collector {collector}", big / base, detail, at_most=target)


def plain_move():
    """The peer is a Python call that does nothing, timed in the same process."""
    rounds = [map(float, run_fresh(PLAIN_GAME).split()) for _ in range(7)]
    move, call = map(min, zip(*rounds, strict=True))
    detail = f"{move * 1e6:.2f} us / {call * 1e9:.0f} ns"
    report("a move of trivial rules, time / an empty function call's", move / call, detail)


def history_bytes():
    scripts = recorded("connect-four", {}, 20_000)
    tracemalloc.start()
    for game, moves in scripts:
        for move in moves:
            game.play(move)
    used, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return used / sum(len(moves) for _, moves in scripts)


def start_up(code):
    timed = f"import time; t = time.perf_counter(); {code}; print(time.perf_counter() - t)"
    return float(run_fresh(timed))


def run():
    env = pettingzoo_connect_four.env()
    ours, spiel, zoo = best_times(
        gridkit_games, openspiel_games, lambda: env_games(env, MOVES // 20), rounds=9
    )
    detail = f"{ours / MOVES * 1e6:.2f} / {spiel / MOVES * 1e6:.2f} us a move"
    report("random connect-four games, time / OpenSpiel's", ours / spiel, detail, at_most=8)
    detail = f"{zoo * 20 / MOVES * 1e6:.0f} us a move"
    report("the same in PettingZoo, time / OpenSpiel's", zoo * 20 / spiel, detail)
    plain_move()
    scaling("clicker 200x200 / 20x20", "clicker", {"size": 20}, {"size": 200})
    scaling("connect-four 22x19 / 7x6", "connect-four", {}, {"cols": 22, "rows": 19})
    report("history, bytes a connect-four move", history_bytes(), at_most=500)
    for name in ("connect-four", "clicker", "sudoku"):
        codes = (
            f"import gridkit; gridkit.create({name!r})",
            "import attrs, pluggy, importlib.metadata",
        )
        rounds = [[start_up(code) for code in codes] for _ in range(40)]
        ours, floor = map(min, zip(*rounds, strict=True))
        detail = f"{ours * 1e3:.0f} / {floor * 1e3:.0f} ms"
        report(
            f"import and first {name} / importing dependencies", ours / floor, detail, at_most=1.5
        )
