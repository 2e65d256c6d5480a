import random
from xml.etree import ElementTree

import pytest

import gridkit
import gridkit_sudoku as sudoku
from gridkit import Board, Game, OptionsError, draw
from gridkit_sudoku import Cell, Place, Puzzle, Sudoku
from gridkit_sudoku._playing.steps import make_step
from gridkit_sudoku._solving.solver import bits_of
from gridkit_sudoku._techniques import techniques_for
from gridkit_sudoku._techniques.grade import solving_path
from tests.helpers import play_on, played
from tests.plugins.sudoku.samples import EASY, HARD, SMALL, sat_solutions
from tests.plugins.sudoku.test_grade import BEYOND
from tests.reference import needs_data, rated_puzzles

# A digit that is placed on the way hides the unique rectangle that the grade rests on.
RECTANGLE = sudoku.parse(
    "5.4.1.6...7.8.2...9..........3.8.....9...43...8..59..4......473....7.16...21....."
)
KILLER = sudoku.generate(6, "medium", 0, variant="killer")


@pytest.mark.parametrize("puzzle", [EASY, HARD, RECTANGLE, BEYOND, KILLER], ids=range(5))
def test_steps_follow_one_another_to_the_solution_by_the_grades_techniques(puzzle):
    steps, grade, cells = sudoku.steps(puzzle), sudoku.grade(puzzle), list(puzzle.cells)
    left = steps[0].candidates
    for step in steps:
        assert list(step.puzzle.cells) == cells
        assert all(digits <= left[at] for at, digits in step.candidates.items())
        assert bool(step.placements) != bool(step.eliminations)
        assert len(step.explanation.split()) < 120
        left = dict(step.candidates)
        for at, digit in (*step.placements, *step.eliminations):
            assert digit in left[at]
            assert at in step.roles["placement" if step.placements else "elimination"]
            left[at] -= {digit}
        for (row, col), digit in step.placements:
            cells[row * puzzle.size + col] = digit
    assert tuple(cells) == sudoku.solve(puzzle).cells
    assert max(step.rating for step in steps) == grade.rating
    used = {step.technique for step in steps}
    assert used >= set(grade.techniques) if puzzle is BEYOND else used == set(grade.techniques)
    assert ("reveal" in used) == (puzzle is BEYOND)


def test_only_a_proper_puzzle_has_steps():
    assert sudoku.steps(sudoku.solve(EASY)) == ()
    with pytest.raises(OptionsError, match="several solutions has no steps"):
        sudoku.steps(Puzzle([0] * 16))


def test_a_wing_has_a_pivot_that_sees_its_two_pincers():
    puzzle = sudoku.generate(seed=1, technique="XY-wing")
    step = next(step for step in sudoku.steps(puzzle) if step.technique == "XY-wing")
    (pivot,), pincers = step.roles["pivot"], step.roles["pincer"]
    one, other = (step.candidates[at] for at in pincers)
    assert one ^ other == step.candidates[pivot]
    assert one & other == {digit for _, digit in step.eliminations}
    for row, col in pincers:
        assert any({pivot.row * 9 + pivot.col, row * 9 + col} < set(u) for u in puzzle.units)


def check_every_technique(puzzle, count):
    """Try every technique, and not only the easiest, along the path. Return those that hit."""
    bits, (truth,), hit = bits_of(puzzle), sat_solutions(puzzle), set()
    grids = [step.grid for step in solving_path(bits, bits.encode(puzzle.cells)) if step.removes]
    for grid in grids[:: -(len(grids) // count + 1)]:
        for name, rating, find, arguments in techniques_for(puzzle.variant, True):
            for deduction in find(grid, name, rating, *arguments):
                assert deduction.removes & grid.candidates == deduction.removes != 0
                assert not deduction.removes & bits.encode(truth), (puzzle, deduction.why)
                assert len(make_step(puzzle, grid, deduction).explanation.split()) < 120
                hit.add(name)
    return hit


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variant", "own"),
    [
        ("x", {"generalized intersection", "unique rectangle"}),
        ("jigsaw", {"generalized intersection", "law of leftovers", "unique loop"}),
        ("killer", {"cage sum", "cage arrangement", "cage pointing", "rule of 45"}),
    ],
)
def test_no_technique_removes_a_true_digit_in_a_variant(variant, own):
    pytest.importorskip("pysat")
    puzzles = (sudoku.generate(8, "hard", seed, variant=variant) for seed in range(6))
    hit = set().union(*(check_every_technique(puzzle, 4) for puzzle in puzzles))
    assert hit > own
    assert len(hit) >= 15


def test_a_killer_uses_no_uniqueness_pattern_as_its_sums_tell_the_two_ways_apart():
    """Four cells are left, each 1 or 2, and only the cage says which."""
    cells = [0, 0, 3, 4, 3, 4, 1, 2, 0, 0, 4, 3, 4, 3, 2, 1]
    assert sudoku.count_solutions(Puzzle(cells)) == 2
    assert sudoku.steps(Puzzle(cells, cages=[(4, [0, 4])]))[0].technique == "cage sum"
    names = {name for name, *_ in techniques_for("x+killer", True)}
    assert names.isdisjoint({"unique rectangle", "unique loop", "bivalue grave"})


def check_hints(puzzle, wandering):
    """Follow hints, but now and then enter some other true digit."""
    game, chance = gridkit.create("sudoku", puzzle=puzzle), random.Random(0)
    grade, truth = sudoku.grade(puzzle), sudoku.solve(puzzle).cells
    while not game.is_over:
        hint = sudoku.hint(game)
        assert Place(*hint.steps[-1].placements[0]) == hint.move
        assert hint.move.position.notation not in hint.nudge
        for step in hint.steps:
            assert step.technique in grade.techniques
            assert step.rating <= grade.rating
            assert len(step.explanation.split()) < 120
            assert all(truth[r * puzzle.size + c] != digit for (r, c), digit in step.eliminations)
        at = hint.move.position
        if chance.random() < wandering:
            at = chance.choice([at for at, cell in game.board.items() if cell.digit is None])
        game.play(Place(at, truth[at.row * puzzle.size + at.col]))


@pytest.mark.parametrize("wandering", [0, 0.2])
@pytest.mark.parametrize("puzzle", [RECTANGLE, KILLER], ids=["rectangle", "killer"])
def test_hints_keep_to_the_techniques_of_the_grade(puzzle, wandering):
    check_hints(puzzle, wandering)


@needs_data
@pytest.mark.slow
def test_hints_keep_to_the_techniques_of_the_grade_on_the_rated_set():
    for number, (puzzle, _) in enumerate(rated_puzzles()[::30]):
        if sudoku.grade(puzzle).difficulty != "beyond":
            check_hints(puzzle, 0.1 * (number % 2))


def test_a_nudge_says_where_to_look_and_keeps_the_answer_back():
    assert sudoku.hint(played("sudoku", "", puzzle=SMALL)).nudge == (
        "Look for a hidden single in box 1."
    )
    mistake = sudoku.hint(played("sudoku", "r1c2=4", puzzle=SMALL))
    assert mistake.nudge == "There is a wrong digit in row 1."
    assert mistake.steps[0].roles == {"mistake": ((0, 1),)}
    assert "try this technique: cage sum" in sudoku.hint(played("sudoku", "", puzzle=KILLER)).nudge


def test_a_step_is_drawn_with_its_candidates_pattern_and_eliminations():
    step = next(step for step in sudoku.steps(HARD) if step.eliminations)
    overlay = step.overlay()
    assert overlay["highlights"]["elimination"] == [(at, str(d)) for at, d in step.eliminations]
    texts = ElementTree.fromstring(step.svg(coordinates=False)).findall("{*}text")
    assert len(texts) == sum(map(len, step.candidates.values())) + 81 - len(step.candidates)
    assert step._repr_svg_() == step.svg()
    for puzzle in (BEYOND, KILLER):
        for step in {step.technique: step for step in sudoku.steps(puzzle)}.values():
            assert step.svg() != step.svg(highlights={}, links=())
    game = played("sudoku", "r1c2=4", puzzle=SMALL)
    assert draw.svg(game, **sudoku.hint(game).steps[0].overlay()) != draw.svg(game)


def test_a_game_from_a_board_is_hinted_by_that_boards_own_givens():
    board = gridkit.create("sudoku", puzzle=SMALL).board.snapshot()
    for seed in range(5):
        game = Game(Sudoku(size=4), board=board, seed=seed)
        assert sudoku.hint(game).move == Place((0, 1), 2)
        game.play("r1c2=2")
        assert sudoku.region(game).mistakes() == ()
        assert play_on(game, 11).is_over
    game = Game(Sudoku(size=4), board=Board(4, 4, Cell()).replace({(0, 0): Cell(3)}))
    assert sudoku.region(game).mistakes() == ()


def crowded(size):
    """Three digits have only two cells of the first box, in a grid that is nearly empty."""
    side, cells = int(size**0.5), [0] * size**2
    for row in range(1, side):
        cells[row * (size + side) : row * (size + side) + 3] = 1, 2, 3
    cells[2:side] = range(4, side + 2)
    return Puzzle(cells)


@pytest.mark.parametrize("size", [16, pytest.param(25, marks=pytest.mark.slow)])
def test_a_game_does_not_start_on_a_sparse_grid_that_has_no_solution(size):
    with pytest.raises(OptionsError, match="has no solution"):
        gridkit.create("sudoku", puzzle=crowded(size))


def test_a_save_of_a_game_that_began_on_such_a_grid_still_opens(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("gridkit_sudoku._playing.rules.prompt_budget", lambda puzzle: 0)
        save = gridkit.dumps(played("sudoku", "r1c1=1", puzzle=crowded(16)))
    assert gridkit.loads(save).board[0, 0].digit == 1


@pytest.mark.parametrize("wrong", [False, True])
def test_the_rules_explain_a_hint_with_the_nudge_first(wrong):
    game = gridkit.create("sudoku", puzzle=HARD)
    if wrong:
        game.play(Place((0, 0), sudoku.solve(HARD).cells[0] % 9 + 1))
    general, own = game.rules.explain(game.turn), sudoku.hint(game)
    assert (general.move, general.source) == (own.move, "rules")
    assert [(step.explanation, step.overlay) for step in general.steps] == [
        (own.nudge, {}),
        *((step.explanation, step.overlay()) for step in own.steps),
    ]
