"""Reading puzzles, beside a few lines of the standard library that know the layout in advance."""

import csv
import json
import random
import tempfile
import time
from pathlib import Path

import gridkit
import gridkit_sudoku as sudoku
from tests.benchmarks.harness import best_times, report

LAYOUTS = {
    "lines": (500_000, "{puzzle}", lambda file: map(str.strip, file)),
    "CSV rows with solutions": (
        200_000,
        "{number},{puzzle},{solution},27,2.5",
        lambda file: (row[1] for row in csv.reader(file)),
    ),
    "JSON Lines": (
        20_000,
        '{{"id": {number}, "puzzle": "{puzzle}"}}',
        lambda file: (json.loads(line)["puzzle"] for line in file),
    ),
}


def lines(count, layout):
    """Puzzles that differ: a few generated ones, each with its digits renamed many times."""
    puzzles = [sudoku.generate(seed=seed) for seed in range(20)]
    pairs = [f"{puzzle} {sudoku.solve(puzzle)}" for puzzle in puzzles]
    rng = random.Random(0)
    for number in range(count):
        if number % len(pairs) == 0:
            renamed = str.maketrans("123456789", "".join(rng.sample("123456789", 9)))
        puzzle, solution = pairs[number % len(pairs)].translate(renamed).split()
        yield layout.format(number=number, puzzle=puzzle, solution=solution) + "\n"


def compare(name, count, path, texts_of):
    digests = set()

    def ours():
        digests.add(sum(hash(puzzle.cells[:9]) for puzzle in sudoku.read(path)))

    def plain():
        with path.open() as file:
            grids = (tuple(map(int, text.replace(".", "0"))) for text in texts_of(file))
            digests.add(sum(hash(cells[:9]) for cells in grids))

    def start():
        gridkit.create("sudoku", provider=path, seed=1)

    read, peer, started = best_times(ours, plain, start, rounds=2, clock=time.process_time)
    assert len(digests) == 1
    detail = f"{count / read:,.0f} puzzles a second; a game starts from them in {started:.2f} s"
    report(f"read {count:,} {name}, time / a plain loop's", read / peer, detail)


def run():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "puzzles.txt")
        for name, (count, layout, texts_of) in LAYOUTS.items():
            with path.open("w") as file:
                file.writelines(lines(count, layout))
            compare(name, count, path, texts_of)
