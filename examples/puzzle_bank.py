"""Build a graded bank of sudokus on every core: `python examples/puzzle_bank.py bank.csv`.

It needs tqdm. The same seed gives the same bank with any number of workers, and
`gridkit.create("sudoku", provider="file:bank.csv")` deals from it.
"""

import argparse
import csv
from concurrent.futures import ProcessPoolExecutor

from tqdm import tqdm

import gridkit_sudoku as sudoku
from gridkit import GridkitError, Random
from gridkit.bulk import map_chunks
from gridkit.files import replacing


def graded(puzzles: list[sudoku.Puzzle]) -> list[tuple[object, ...]]:
    grades = zip(puzzles, map(sudoku.grade, puzzles), strict=True)
    return [(puzzle, grade.difficulty, grade.rating, grade.effort) for puzzle, grade in grades]


def build(path: str, count: int, size: int, seed: int | None, workers: int | None) -> None:
    levels, seeds = sudoku.difficulties(size), Random(seed)
    with (
        ProcessPoolExecutor(workers) as pool,
        replacing(path) as file,
        tqdm(total=count * len(levels), unit="puzzle") as bar,
    ):
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["puzzle", "difficulty", "rating", "effort"])
        for level in levels:
            puzzles = sudoku.generate_many(
                count, size, level, seeds.below(2**53), executor=pool, progress=bar.update
            )
            table.writerows(map_chunks(graded, puzzles, chunk_size=20, executor=pool))


def main() -> None:
    parser = argparse.ArgumentParser(description="Build a graded bank of sudokus.")
    parser.add_argument("path", help="the CSV file to write")
    parser.add_argument("--count", type=int, default=100, help="puzzles of each difficulty")
    parser.add_argument("--size", type=int, default=9)
    parser.add_argument("--seed", type=int)
    parser.add_argument("--workers", type=int, help="by default, one for each core")
    try:
        build(**vars(parser.parse_args()))
    except (GridkitError, OSError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
