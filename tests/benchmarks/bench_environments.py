"""Environments: many games a step beside Pgx, and one beside PettingZoo's own connect-four.

Both sides of the Pgx comparison step 1,024 games on one core, begin finished games again, and give
a reward, an observation and a mask for each. Choosing the random legal actions is not timed.

The observations differ. Ours are float32, four bytes an entry, and Pgx's are bool, one byte:

    game          ours                                Pgx's
    connect-four  6x7x4: discs by colour, observer    6x7x2: own and opponent's discs
    reversi       8x8x4: the same                     8x8x2: the same
    hex           11x11x4: the same                   11x11x4: those, colour, whether swap is legal
    go            9x9x4: the same                     9x9x17: the last eight boards, colour
    2048          4x4x11: tiles up to 2048            4x4x31: tiles up to 2**30

Hex has the swap rule on both sides. Pgx's go ends the game at a superko where ours masks the move.
"""

import importlib.util
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from gridkit.adapters import pettingzoo_env, vector_env
from gridkit.compiled import set_backend
from tests.benchmarks.harness import best_times, report, skipped

COUNT = 1024
# Our name and options, Pgx's name, and the steps in a round: enough to cover whole games.
GAMES = [
    ("connect-four", {}, "connect_four", 200),
    ("reversi", {}, "othello", 124),
    ("hex", {"swap": True}, "hex", 220),
    ("go", {"size": 9}, "go_9x9", 130),
    ("2048", {}, "2048", 240),
]


def random_actions(rng, masks):
    return (rng.random(masks.shape, np.float32) + masks).argmax(axis=1)


def ours(name, options, backend="compiled"):
    """The first masks, and a function from actions to the next masks."""
    env = vector_env(name, COUNT, options=options, backend=backend)
    return env.reset(seed=1)[1]["action_mask"], lambda actions: env.step(actions)[4]["action_mask"]


def theirs(name):
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make(name)
    keys = jax.random.split(jax.random.PRNGKey(1), COUNT)
    state = jax.jit(jax.vmap(env.init))(keys)
    advance = jax.jit(jax.vmap(auto_reset(env.step, env.init)))
    fresh_keys = [jax.random.split(key, COUNT) for key in keys[:64]]  # Made outside the timing.

    def step(actions):
        nonlocal state
        fresh_keys.append(fresh_keys.pop(0))
        state = jax.block_until_ready(advance(state, actions, fresh_keys[0]))
        return state.legal_action_mask

    return state.legal_action_mask, step


def microseconds(sides, steps, rounds):
    """Each side's CPU time for one game's step, in its best round. The sides take turns."""
    rng, best = np.random.default_rng(1), [float("inf")] * len(sides)
    masks = [step(random_actions(rng, np.asarray(first))) for first, step in sides]  # Compiles.
    for _ in range(rounds):
        for side, (_, step) in enumerate(sides):
            taken = 0.0
            for _ in range(steps):
                actions = random_actions(rng, np.asarray(masks[side]))
                start = time.process_time()
                masks[side] = step(actions)
                taken += time.process_time() - start
            best[side] = min(best[side], 1e6 * taken / steps / COUNT)
    return best


def measure():
    """Runs in a process of its own, so that XLA starts with one core to use."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    for name, options, peer, steps in GAMES:
        sides = ours(name, options), theirs(peer)
        print(json.dumps([name, *microseconds(sides, steps, 1 if name == "go" else 3)]))


def batches():
    if not all(map(importlib.util.find_spec, ("pgx", "numba"))):
        skipped(f"{COUNT:,} games a step, time / Pgx's", "needs pgx and numba")
        return
    lines = subprocess.check_output(
        [sys.executable, "-c", f"from {__spec__.name} import measure; measure()"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"JAX_PLATFORMS": "cpu"},
    )
    ratios = []
    for name, own, peer in map(json.loads, lines.splitlines()):
        ratios.append(own / peer)
        detail = f"{own:.2f} / {peer:.2f} us a game"
        report(f"{name}, {COUNT:,} games a step, time / Pgx's", own / peer, detail, at_most=1)
    report("their geometric mean", statistics.geometric_mean(ratios), at_most=0.5)


def backends():
    for name in ("connect-four", "checkers", "breakthrough"):
        with set_backend("python"):
            (slow,) = microseconds([ours(name, {}, "python")], 20, 1)
        (fast,) = microseconds([ours(name, {})], 200, 2)
        detail = f"{fast:.2f} / {slow:.1f} us a game"
        report(f"{name}, vector_env, speed / its own without Numba", slow / fast, detail)


def stepping():
    if not all(map(importlib.util.find_spec, ("pygame", "pyspiel"))):
        skipped("environment, speed / PettingZoo's env()", "needs pygame and open_spiel")
        return
    from pettingzoo.classic.connect_four import connect_four

    from tests.benchmarks.bench_engine import env_games

    envs = pettingzoo_env("connect-four"), connect_four.env(), connect_four.raw_env()
    jobs = [lambda env=env: env_games(env, 2000) for env in envs]
    for backend in ("python", "compiled") if importlib.util.find_spec("numba") else ("python",):
        with set_backend(backend):
            own, wrapped, raw = best_times(*jobs, clock=time.process_time)
        work, target = f"one environment, {backend} moves", 5 if backend == "compiled" else None
        detail = f"{own * 500:.1f} / {wrapped * 500:.1f} us a step"
        report(f"{work}, speed / PettingZoo's env()", wrapped / own, detail, at_least=target)
        report(f"{work}, speed / its raw_env()", raw / own)


def run():
    batches()
    if importlib.util.find_spec("numba"):
        backends()
    stepping()
