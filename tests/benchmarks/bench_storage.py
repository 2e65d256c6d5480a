"""How loading and the top ten grow with what is stored."""

import contextlib
import random
import sqlite3
import tempfile
from pathlib import Path

import gridkit
from gridkit.scores import HighScores
from tests.benchmarks.harness import best_times, report


def long_save(moves):
    game, rng = gridkit.create("sudoku", seed=1), random.Random(1)
    marks = [move for move in game.legal_moves() if "~" in str(move)]
    for _ in range(moves):
        game.play(rng.choice(marks))
    return gridkit.dumps(game)


def filled(path, game, count):
    """One real score, copied in a single transaction with other times."""
    scores = HighScores(path)
    scores.add(game, "p")
    with contextlib.closing(sqlite3.connect(path)) as db, db:
        db.executemany(
            "INSERT INTO scores SELECT NULL, table_id, ?, name, score, ?, recorded, save"
            " FROM scores WHERE id = 1",
            ((str(n), random.random()) for n in range(count - 1)),
        )
    return scores


def run():
    # Ten short games against one long, so that both leave as much for the garbage collector.
    saves = [long_save(10_000)] * 10, [long_save(100_000)]
    short, long = best_times(
        *(lambda texts=texts: list(map(gridkit.loads, texts)) for texts in saves)
    )
    detail = f"{long * 10:.1f} / {short * 10:.1f} us a move"
    report("load 100,000 moves, time / ten loads of 10,000", long / short, detail, at_most=1.5)

    game = gridkit.create("clicker", size=1)
    game.play("r1c1")
    with tempfile.TemporaryDirectory() as folder:
        with (
            filled(Path(folder, "a"), game, 1000) as few,
            filled(Path(folder, "b"), game, 100_000) as many,
        ):
            small, large = best_times(
                *(lambda s=s: [s.top(game) for _ in range(1000)] for s in (few, many))
            )
        detail = f"{large * 1000:.0f} / {small * 1000:.0f} us"
        report("top ten, at 100,000 scores / at 1,000", large / small, detail, at_most=2)
