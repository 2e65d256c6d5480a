import subprocess
import sys
from pathlib import Path

import pytest

import gridkit
import gridkit_sudoku as sudoku

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(script, *arguments):
    return subprocess.run(
        [sys.executable, EXAMPLES / script, *arguments], capture_output=True, text=True, check=True
    )


def test_the_demo_plays_all_three_games_and_shows_their_diffs():
    output = run("demo.py").stdout
    assert all(
        part in output
        for part in ("Colour Clicker", "play 4: r6c4 . -> X", "X wins", "hint: ", "undo ")
    )


def test_the_puzzle_bank_is_graded_and_can_be_dealt_from(tmp_path):
    pytest.importorskip("tqdm")
    bank = tmp_path / "bank.csv"
    assert "8/8" in run("puzzle_bank.py", bank, "--count=2", "--seed=1").stderr
    grades = [sudoku.grade(puzzle).difficulty for puzzle in sudoku.read(bank)]
    assert grades == [level for level in sudoku.difficulties() for _ in range(2)]
    assert (
        gridkit.create("sudoku", provider=bank, difficulty="hard").options["difficulty"] == "hard"
    )
