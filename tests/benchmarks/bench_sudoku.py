"""Sudoku beside QQWing, Solo and pencilmark."""

import csv
import functools
import importlib.util
import multiprocessing
import os
import shutil
import statistics
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor

import gridkit_sudoku as sudoku
from tests.benchmarks.harness import best_times, report, skipped
from tests.reference import DATA, NO_DATA, rated_puzzles, spearman

PATH = os.environ["PATH"] + os.pathsep + "/usr/games"
QQWING, SOLO = shutil.which("qqwing", path=PATH), shutil.which("sgt-solo", path=PATH)


def cpu_time():
    """Of this process and of the programs that it has run, so that other work matters little."""
    children = os.times()
    return time.process_time() + children.children_user + children.children_system


def timed(work):
    start = cpu_time()
    result = work()
    return cpu_time() - start, result


def call(*command, text=None):
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def solving():
    if (top1465 := DATA / "sudoku/9x9/magictour_top1465.txt").exists():
        name, puzzles = "top1465", list(sudoku.read(top1465))
        targets = {"at_most": 1.5}, {"at_least": 30}
    else:
        skipped("solving top1465", NO_DATA)
        name, puzzles = "300 expert puzzles", list(sudoku.generate_many(300, 9, "expert", 1))
        targets = {}, {}  # They were set for top1465, which is harder.
    text = "".join(f"{puzzle}\n" for puzzle in puzzles)

    def qqwing():
        output = call(QQWING, "--solve", "--count-solutions", "--one-line", text=text)
        assert output.count("unique") == len(puzzles)

    def ours(backend):
        assert {solved.count for solved in sudoku.solve_many(puzzles, backend=backend)} == {1}

    jobs = qqwing, lambda: ours("python"), lambda: ours("compiled")
    peer, python, compiled = best_times(*jobs, rounds=3, clock=cpu_time)
    detail = f"{python:.2f} / {peer:.2f} s, with the proof of uniqueness"
    report(f"solve {name} in Python, time / QQWing's", python / peer, detail, **targets[0])
    detail = f"{compiled / len(puzzles) * 1e6:.1f} us a puzzle, once compiled"
    report(f"solve {name} compiled, speed / QQWing's", peer / compiled, detail, **targets[1])


def peer_time(count, program, *arguments):
    return timed(lambda: call(program, "--generate", str(count), *arguments))[0] / count


def generating(size, peer_name, peer, *, seeds, at_most, variant=None):
    for level in ("easy", "medium", "hard"):
        make = functools.partial(sudoku.generate, size, level, variant=variant)
        times = [timed(functools.partial(make, seed))[0] for seed in range(seeds)]
        mean, kind = statistics.mean(times), f"{size}x{size} {variant or 'classic'} {level}"
        detail = f"{mean * 1000:.0f} / {peer * 1000:.0f} ms, mean of {seeds} seeds, in Python"
        report(f"generate {kind}, time / {peer_name}", mean / peer, detail, at_most=at_most)
        report(
            f"  slowest of {seeds} seeds / mean", max(times) / mean, at_most=None if variant else 10
        )


def rating():
    everything = rated_puzzles()
    rated = [(puzzle, rating) for puzzle, rating in everything if rating < 8]
    ratings = [sudoku.grade(puzzle).rating for puzzle, _ in rated]
    agreement = spearman(ratings, [rating for _, rating in rated])
    detail = f"{len(rated)} puzzles; leaves out {len(everything) - len(rated)} rated 8 or above"
    report("Spearman, rating with Sukaku Explainer", agreement, detail, at_least=0.9)


def grading_speed(name, puzzles):
    import pencilmark

    ours, grades = timed(lambda: list(map(sudoku.grade, puzzles)))
    peer, cards = timed(lambda: [pencilmark.rate(str(puzzle)) for puzzle in puzzles])
    detail = f"{ours / len(puzzles) * 1000:.1f} ms a puzzle, over {len(puzzles)}"
    report(f"grade {name}, speed / pencilmark's", peer / ours, detail, at_least=10)
    return grades, cards


def grading():
    grading_speed("the explainer sample", [p for p, rating in rated_puzzles() if rating < 8][::80])
    with (DATA / "sudoku/rated/players.csv").open() as file:
        times = [float(row["D_TO"]) for row in csv.DictReader(file)]
    played = list(sudoku.read(DATA / "sudoku/rated/players.csv"))
    grades, cards = grading_speed("the players' set", played)
    theirs = max(spearman([card[key] for card in cards], times) for key in ("difficulty", "time"))
    effort = spearman([grade.effort for grade in grades], times)
    detail = f"in-sample: its form was chosen on these {len(played)} 9x9s; pencilmark {theirs:.2f}"
    report("Spearman, effort with players' times", effort, detail, at_least=0.75)


def scaling():
    def generate(pool):
        return list(sudoku.generate_many(128, 9, "hard", 1, executor=pool))

    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context) as one, ProcessPoolExecutor(2, context) as two:
        single, double = best_times(lambda: generate(one), lambda: generate(two), rounds=3)
    detail = f"{128 / double:.0f} hard puzzles a second; needs two idle cores"
    report("bulk generation, two workers / one", single / double, detail, at_least=1.7)


def run():
    if QQWING:
        solving()
        peer = peer_time(200, QQWING, "--difficulty", "intermediate")
        generating(9, "QQWing intermediate", peer, seeds=100, at_most=3)
    else:
        skipped("solving, and generating at 9x9", "install Debian's qqwing")
    if SOLO:
        generating(16, "Solo 4x4da", peer_time(20, SOLO, "4x4da#1"), seeds=100, at_most=3)
        peer = peer_time(50, SOLO, "9jda#1")
        for variant in ("x", "jigsaw", "killer"):
            generating(9, "Solo 9jda", peer, seeds=40, at_most=5, variant=variant)
    else:
        skipped("generating at 16x16, and variants", "install Debian's sgt-puzzles")

    if has_data := (DATA / "sudoku/rated").is_dir():
        rating()
    else:
        skipped("agreement with Explainer and with players", NO_DATA)
    if not importlib.util.find_spec("pencilmark"):
        skipped("the speed of grading, and effort", "install pencilmark")
    elif has_data:
        grading()
    else:
        grading_speed("generated hard puzzles", list(sudoku.generate_many(30, 9, "hard", 1)))

    scaling()
