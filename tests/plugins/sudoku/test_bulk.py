import random

import pytest

import gridkit_sudoku as sudoku
from gridkit import OptionsError
from gridkit_sudoku import Puzzle, Solved
from tests.helpers import BACKENDS, needs_numba, run_python
from tests.plugins.sudoku.samples import EASY, HARD, is_solution
from tests.reference import DATA, needs_data


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_puzzle_over_budget_does_not_end_the_batch(backend):
    small, empty = sudoku.generate(4, seed=0), Puzzle([0] * 81)
    batch = [EASY, empty, small, Puzzle([1] * 81), EASY]
    assert list(sudoku.solve_many(iter(batch), budget=3, backend=backend)) == [
        Solved(sudoku.solve(EASY), 1),
        Solved(None, None),
        Solved(sudoku.solve(small), 1),
        Solved(None, 0),
        Solved(sudoku.solve(EASY), 1),
    ]
    assert list(sudoku.solve_many([empty], backend=backend)) == [Solved(sudoku.solve(empty), 2)]


@needs_numba
def test_the_kernel_agrees_with_python_on_proper_and_improper_puzzles():
    rng, puzzles = random.Random(0), []
    for _ in range(1500):
        cells = list(rng.choice([EASY, HARD]).cells)
        for _ in range(rng.randrange(8)):
            cells[rng.randrange(81)] = 0 if rng.random() < 0.8 else rng.randint(1, 9)
        puzzles.append(Puzzle(cells))
    expected = list(sudoku.solve_many(puzzles, backend="python"))
    assert {solved.count for solved in expected} == {0, 1, 2}
    assert list(sudoku.solve_many(puzzles, backend="compiled")) == expected
    from gridkit_sudoku._solving.solver_kernel import solve_all

    # Python looks again at what the kernel counts as 2, which would hide a wrong count.
    _, counts = solve_all(b"".join(bytes(puzzle.cells) for puzzle in puzzles), 10**6)
    assert counts == [solved.count for solved in expected]


@needs_numba
@needs_data
@pytest.mark.parametrize("name", ["magictour_top1465", "forum_hardest_1106", "royle_17_clue"])
def test_the_kernel_solves_the_published_collections(name):
    puzzles = list(sudoku.read(DATA / f"sudoku/9x9/{name}.txt"))
    for puzzle, solved in zip(puzzles, sudoku.solve_many(puzzles, backend="compiled"), strict=True):
        assert solved.count == 1
        assert is_solution(solved.solution, puzzle)


@needs_numba
@pytest.mark.parametrize(
    ("count", "size", "difficulty", "symmetric"),
    [
        (50, 9, "easy", True),
        (8, 9, "hard", False),
        (5, 9, "medium", True),
        (3, 6, "hard", False),
        (9, 5, "easy", False),
        (2, 16, "medium", False),
        (1, 25, "easy", False),
    ],
)
def test_seeded_puzzles_are_the_same_on_either_back_end(count, size, difficulty, symmetric):
    python, compiled = (
        list(sudoku.generate_many(count, size, difficulty, 1, symmetric=symmetric, backend=backend))
        for backend in ("python", "compiled")
    )
    assert python == compiled
    assert len(set(python)) == count


def test_wrong_arguments_are_refused_before_any_work():
    for call in (
        lambda: sudoku.generate_many(-1),
        lambda: sudoku.generate_many(1, 4, "hard"),
        lambda: sudoku.solve_many([], backend="c"),
    ):
        with pytest.raises(OptionsError):
            call()


def test_no_game_of_sudoku_imports_numba():
    code = """
import sys, gridkit, gridkit_sudoku as sudoku
for options in ({"difficulty": "expert"}, {"size": 16}, {"size": 6, "variant": "killer"}):
    game = gridkit.create("sudoku", seed=1, **options)
    game.play(sudoku.hint(game).move)
    gridkit.loads(gridkit.dumps(game))
print("numba" in sys.modules)
"""
    assert run_python(code).strip() == "False"
