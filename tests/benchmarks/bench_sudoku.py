"""Sudoku beside QQWing, Solo and pencilmark."""

import csv
import multiprocessing
import os
import shutil
import statistics
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor

import pencilmark

import gridkit_sudoku as sudoku
from tests.benchmarks.harness import best_times, report, skipped
from tests.reference import DATA, rated_puzzles, spearman

PATH = os.environ["PATH"] + os.pathsep + "/usr/games"
QQWING, SOLO = shutil.which("qqwing", path=PATH), shutil.which("sgt-solo", path=PATH)


def timed(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def call(*command, text=None):
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def solving():
    puzzles = list(sudoku.read(DATA / "sudoku/9x9/magictour_top1465.txt"))
    text = "".join(f"{puzzle}\n" for puzzle in puzzles)

    def qqwing():
        assert (
            call(QQWING, "--solve", "--count-solutions", "--one-line", text=text).count("unique")
            == 1465
        )

    def ours(backend):
        assert {solved.count for solved in sudoku.solve_many(puzzles, backend=backend)} == {1}

    peer, python, compiled = best_times(qqwing, lambda: ours("python"), lambda: ours("compiled"))
    report(
        "top1465 in Python, time / QQWing's",
        python / peer,
        f"{python:.2f} / {peer:.2f} s",
        at_most=1.5,
    )
    detail = f"{compiled / 1465 * 1e6:.1f} us a puzzle"
    report("top1465 compiled, speed / QQWing's", peer / compiled, detail, at_least=30)


def generating(size, peer_name, count, *command):
    peer = timed(lambda: call(*command))[0] / count
    for level in ("easy", "medium", "hard"):
        times = [timed(lambda s=s, d=level: sudoku.generate(size, d, s))[0] for s in range(100)]
        mean = statistics.mean(times)
        detail = f"{mean * 1000:.0f} / {peer * 1000:.0f} ms"
        report(
            f"generate {size}x{size} {level}, time / {peer_name}", mean / peer, detail, at_most=3
        )
        report("  slowest of 100 seeds / mean", max(times) / mean, at_most=10)


def grading():
    rated = [(puzzle, rating) for puzzle, rating in rated_puzzles() if rating < 8]
    ratings = [sudoku.grade(puzzle).rating for puzzle, _ in rated]
    agreement = spearman(ratings, [rating for _, rating in rated])
    report(
        "Spearman, rating with Sukaku Explainer", agreement, f"{len(rated)} puzzles", at_least=0.9
    )

    with (DATA / "sudoku/rated/players.csv").open() as file:
        times = [float(row["D_TO"]) for row in csv.DictReader(file)]
    played = list(sudoku.read(DATA / "sudoku/rated/players.csv"))
    for name, puzzles in (
        ("explainer sample", [puzzle for puzzle, _ in rated[::40]]),
        ("players' set", played),
    ):
        ours, grades = timed(lambda p=puzzles: list(map(sudoku.grade, p)))
        peer, cards = timed(lambda p=puzzles: [pencilmark.rate(str(puzzle)) for puzzle in p])
        detail = f"{ours / len(puzzles) * 1000:.1f} ms a puzzle"
        report(f"grade the {name}, speed / pencilmark's", peer / ours, detail, at_least=10)
    theirs = max(spearman([card[key] for card in cards], times) for key in ("difficulty", "time"))
    effort = spearman([grade.effort for grade in grades], times)
    report(
        "Spearman, effort with players' times", effort, f"pencilmark {theirs:.2f}", at_least=0.75
    )


def scaling():
    def generate(pool):
        return list(sudoku.generate_many(192, 9, "hard", 1, executor=pool))

    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context) as one, ProcessPoolExecutor(2, context) as two:
        single, double = best_times(lambda: generate(one), lambda: generate(two), rounds=4)
    detail = f"{192 / double:.0f} hard puzzles a second"
    report("bulk generation, two workers / one", single / double, detail, at_least=1.7)


def run():
    if not (QQWING and SOLO):
        skipped("solving and generating", "install Debian's qqwing and sgt-puzzles")
    else:
        if DATA.is_dir():
            solving()
        generating(
            9,
            "QQWing intermediate",
            200,
            QQWING,
            "--generate",
            "200",
            "--difficulty",
            "intermediate",
        )
        generating(16, "Solo 4x4da", 20, SOLO, "--generate", "20", "4x4da")
    if DATA.is_dir():
        grading()
    else:
        skipped("solving and grading", "no reference data in ../shared/data")
    scaling()
