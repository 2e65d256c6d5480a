import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridkit_sudoku as sudoku
from gridkit import BudgetError, OptionsError
from gridkit_sudoku import Puzzle
from tests.plugins.sudoku.samples import EASY, is_solution, sat_count
from tests.reference import DATA, needs_data


@pytest.mark.parametrize("size", [3, 4, 5, 6, 8, 9, 12, 16, 25])
def test_an_empty_grid_of_any_size_has_solutions(size):
    empty = Puzzle([0] * size**2)
    assert is_solution(sudoku.solve(empty), empty)


def test_counting_stops_at_the_limit():
    assert [sudoku.count_solutions(Puzzle([0] * 16), limit) for limit in (1, 2, 999)] == [1, 2, 288]
    assert sudoku.count_solutions(Puzzle([0] * 16, (1, 4)), 999) == 576


@settings(max_examples=60)
@given(
    st.sampled_from([(2, 2), (1, 5), (2, 3), (3, 2), (6, 1), (3, 3)]), st.randoms(), st.booleans()
)
def test_counts_agree_with_a_sat_solver(box, rng, is_spoilt):
    pytest.importorskip("pysat")
    size = box[0] * box[1]
    cells = list(sudoku.generate(size, seed=rng.randrange(99), box=box).cells)
    for _ in range(size):
        cells[rng.randrange(len(cells))] = 0
    if is_spoilt:
        cells[rng.randrange(len(cells))] = rng.randint(1, size)
    puzzle = Puzzle(cells, box)
    assert sudoku.count_solutions(puzzle, 5) == (count := sat_count(puzzle, 5))
    assert is_solution(sudoku.solve(puzzle), puzzle) if count else sudoku.solve(puzzle) is None


def test_a_budget_is_in_steps_and_running_out_is_an_error_not_an_answer():
    assert sudoku.count_solutions(EASY, budget=0) == 1
    with pytest.raises(BudgetError, match="within 5 steps"):
        sudoku.solve(Puzzle([0] * 81), budget=5)


def test_a_contradiction_in_one_corner_of_a_sparse_grid_is_found():
    """Three digits have only two cells left in the middle box of the bottom band."""
    cells = [0] * 81
    for digit, (a, b, c) in {1: (3, 14, 72), 2: (12, 23, 73), 3: (21, 32, 74)}.items():
        cells[a] = cells[b] = cells[c] = digit
    assert sudoku.count_solutions(Puzzle(cells), budget=3000) == 0


def test_wrong_arguments_are_named():
    with pytest.raises(OptionsError, match=r"not a str; parse\(\)"):
        sudoku.solve(str(EASY))
    with pytest.raises(OptionsError, match="limit must be an integer from 1"):
        sudoku.count_solutions(EASY, 0)
    with pytest.raises(OptionsError, match="budget must be"):
        sudoku.solve(EASY, budget=1.5)


@needs_data
def test_published_solution_counts():
    lines = (DATA / "sudoku/9x9/tdoku_test_puzzles.txt").read_text().split()
    puzzles = sudoku.read(DATA / "sudoku/9x9/tdoku_test_puzzles.txt")
    for line, puzzle in zip(lines, puzzles, strict=True):
        _, count, *solution = line.split(":")
        assert sudoku.count_solutions(puzzle, 1000) == int(count)
        assert not solution or str(sudoku.solve(puzzle)) == solution[0]


@needs_data
@pytest.mark.parametrize("step", [40, pytest.param(1, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("norvig_top95", 95),
        ("magictour_top1465", 1465),
        ("forum_hardest_1106", 375),
        ("royle_17_clue", 4916),
    ],
)
def test_published_collections_have_one_solution_each(name, count, step):
    puzzles = list(sudoku.read(DATA / f"sudoku/9x9/{name}.txt"))
    assert len(puzzles) == count
    for puzzle in puzzles[::step]:
        assert sudoku.count_solutions(puzzle) == 1
        assert is_solution(sudoku.solve(puzzle), puzzle)
