"""What the benchmarks share. Each `bench_*.py` has a `run()` that prints its figures."""

import gc
import os
import subprocess
import sys
import time

from tests.surface import ROOT


def best_times(*jobs, rounds=5, clock=time.perf_counter):
    """The shortest time of each job. They take turns, so that noise falls on all alike."""
    times = [[] for _ in jobs]
    for _ in range(rounds):
        for job, taken in zip(jobs, times, strict=True):
            gc.collect()
            start = clock()
            job()
            taken.append(clock() - start)
    return [min(taken) for taken in times]


def run_fresh(code, *arguments):
    """What `code` prints in a new interpreter."""
    env = os.environ.copy()
    env.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.check_output(command, cwd=ROOT, env=env, text=True).strip()


def report(work, value, detail="", *, at_most=None, at_least=None):
    """Print one figure, usually a ratio to a peer, with its target if it has one."""
    verdict = ""
    if at_most is not None:
        verdict = f"{'ok' if value <= at_most else 'SHORT'} (at most {at_most})"
    if at_least is not None:
        verdict = f"{'ok' if value >= at_least else 'SHORT'} (at least {at_least})"
    print(f"  {work:<62} {value:>8.2f}  {verdict:<22} {detail}", flush=True)


def skipped(work, reason):
    print(f"  {work:<62} skipped: {reason}", flush=True)
