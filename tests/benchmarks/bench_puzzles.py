"""Puzzles from constraints: solving against Puzzlekit, and generating against Simon Tatham's C.

All times are CPU time. A published puzzle is timed once, from its text, so no result is cached.
Puzzlekit finds one solution, on one worker. gridkit also starts a game and proves that there is no
other solution. Puzzlekit is stopped after two seconds, which is far above its medians.
"""

import json
import resource
import statistics
import time

import gridkit
from gridkit import puzzles
from tests.benchmarks.harness import report, skipped
from tests.puzzles import tatham
from tests.reference import DATA, NO_DATA, spearman

PUZZLEKIT = {
    "light-up": "akari",
    "slitherlink": "slitherlink",
    "kenken": "ken_ken",
    "kakuro": "kakuro",
    "star-battle": "starbattle",
    "hitori": "hitori",
    "nonogram": "nonogram",
}
SAMPLE = 15  # Puzzles of each genre, evenly spread through its file.
GENERATED = {"light-up": 10, "slitherlink": 10, "hitori": 10, "kenken": 6}
GRADES = ["easy", "medium", "hard"]


def seconds(job, *arguments, **options):
    start = time.process_time()
    job(*arguments, **options)
    return time.process_time() - start


def prove(genre, text):
    game = gridkit.create(genre, puzzle=text)
    assert puzzles.solve(game)
    return puzzles.count_solutions(game)


def solving():
    work = "text to a proven solution / Puzzlekit"
    if not DATA.is_dir():
        return skipped(work, NO_DATA)
    try:
        import puzzlekit
    except ImportError:
        return skipped(work, "puzzlekit is not installed")

    def theirs(genre, text):
        options = {"num_search_workers": 1, "time_limit_sec": 2}
        start = time.perf_counter()
        result = puzzlekit.solve(text, PUZZLEKIT[genre], solver_options=options)
        is_solved = result.solution_data["status"] in ("Optimal", "Feasible")
        assert is_solved or time.perf_counter() - start > 1, result.solution_data["status"]

    ratios = []
    for genre in PUZZLEKIT:
        lines = (DATA / f"puzzles/{genre}.jsonl").read_text().splitlines()
        texts = [json.loads(lines[i * len(lines) // SAMPLE])["problem"] for i in range(SAMPLE)]
        for solver in (prove, theirs):  # To import what they need.
            solver(genre, json.loads(lines[1])["problem"])
        times = [(seconds(prove, genre, text), seconds(theirs, genre, text)) for text in texts]
        ours, peer = map(statistics.median, zip(*times, strict=True))
        ratios.append(ours / peer)
        report(f"{genre}: {work}", ratios[-1], f"{1000 * ours:.1f} and {1000 * peer:.1f} ms")
    return report(f"{work}, geometric mean", statistics.geometric_mean(ratios), at_most=0.5)


def generating_time(genre, size, count):
    def generate():
        for seed in range(count):
            gridkit.create(genre, size=size, difficulty="hard", seed=seed)

    return seconds(generate) / count


def tathams_time(genre, count=200):
    """For each puzzle, with the time to start his program taken off."""

    def spent(count):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        tatham.generate(genre, tatham.HARD[genre], count)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])

    return (spent(count + 1) - spent(1)) / count


def generating():
    work, ratios = "generating a hard one / Tatham", []
    for genre, size in GENERATED.items():
        if not tatham.program(genre):
            return skipped(work, tatham.MISSING)
        ours, peer = generating_time(genre, size, 100), tathams_time(genre)
        ratios.append(ours / peer)
        detail = f"{1000 * ours:.0f} and {1000 * peer:.1f} ms"
        report(f"{genre} {size}x{size}: {work}", ratios[-1], detail)
    return report(f"{work}, geometric mean", statistics.geometric_mean(ratios), at_most=30)


def ranking():
    for genre, (_, _, levels) in tatham.PROGRAMS.items():
        work = f"{genre}: rank correlation of grades with Tatham's levels"
        if not tatham.program(genre):
            return skipped(work, tatham.MISSING)
        theirs, ours = [], []
        for rank, level in enumerate(levels):
            for text in tatham.generate(genre, level, 20):
                theirs.append(rank)
                ours.append(
                    GRADES.index(puzzles.grade(gridkit.create(genre, puzzle=text)).difficulty)
                )
        counts = ", ".join(f"{ours.count(rank)} {name}" for rank, name in enumerate(GRADES))
        report(work, spearman(theirs, ours) if len(set(ours)) > 1 else 0, counts)
    return None


def run():
    solving()
    generating()
    for genre, size in {"kakuro": 7, "star-battle": 8}.items():
        report(
            f"{genre} {size}x{size}: seconds to generate a hard one",
            generating_time(genre, size, 20),
        )
    ranking()
