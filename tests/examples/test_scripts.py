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


def test_the_booklet_has_a_cover_then_the_puzzles_then_their_solutions(tmp_path):
    pytest.importorskip("tqdm")
    pytest.importorskip("fpdf")
    pypdf, path = pytest.importorskip("pypdf"), tmp_path / "booklet.pdf"
    assert "4/4" in run("booklet.py", path, "--size=4", "--count=1", "--title=Zoë's (1)").stderr
    cover, first, second, solutions = (page.extract_text() for page in pypdf.PdfReader(path).pages)
    assert cover.startswith("Zoë's (1)")
    assert ("1. Classic, easy" in first, "4. Killer, easy" in second) == (True, True)
    digits = "".join(solutions.split("1. Classic, easy")[1].split("2. X")[0].split())
    assert sudoku.count_solutions(sudoku.parse(digits)) == 1
    assert len(digits) == 16

    with pytest.raises(subprocess.CalledProcessError) as refusal:
        run("booklet.py", path, "--levels=expert")
    assert "difficulty of x sudoku at size 9 must be one of" in refusal.value.stderr


def test_the_booklet_prints_any_genre_with_its_rules(tmp_path):
    for package in ("tqdm", "fpdf", "pysat"):
        pytest.importorskip(package)
    pypdf, path = pytest.importorskip("pypdf"), tmp_path / "booklet.pdf"
    kinds = ["--kinds", "kenken", "slitherlink", "nonogram"]
    run("booklet.py", path, *kinds, "--size=5", "--levels=easy", "--count=1", "--per-page=4")
    cover, grids, solutions = (page.extract_text() for page in pypdf.PdfReader(path).pages)
    assert cover.startswith("Puzzles")
    assert ("The loop never branches" in cover, "r2c3" in cover) == (True, False)
    assert all(name in grids for name in ["1. KenKen, easy", "2. Slitherlink, easy", "3. Nonogram"])
    assert solutions.count("5") >= grids.count("5") + 5

    with pytest.raises(subprocess.CalledProcessError) as refusal:
        run("booklet.py", path, "--kinds", "hex")
    assert 'no kind "hex"; choose from classic, x, jigsaw, killer, hitori' in refusal.value.stderr


def test_the_puzzle_bank_is_graded_and_can_be_dealt_from(tmp_path):
    pytest.importorskip("tqdm")
    bank = tmp_path / "bank.csv"
    assert "8/8" in run("puzzle_bank.py", bank, "--count=2", "--seed=1").stderr
    grades = [sudoku.grade(puzzle).difficulty for puzzle in sudoku.read(bank)]
    assert grades == [level for level in sudoku.difficulties() for _ in range(2)]
    assert (
        gridkit.create("sudoku", provider=bank, difficulty="hard").options["difficulty"] == "hard"
    )
