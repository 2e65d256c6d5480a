"""Solving, counting, grading and hints, on small puzzles and on other people's."""

import json

import pytest

import gridkit
from gridkit import GridkitError, OptionsError, agents, draw, puzzles
from tests.puzzles import tatham
from tests.puzzles.samples import TEXTS, sample
from tests.reference import DATA, needs_data, spearman

pytest.importorskip("pysat")

TWO_WAYS, NO_WAY = "2 2\n- -\n- -", "1 2\n2 -"


def light_up(text):
    return gridkit.create("light-up", puzzle=text)


def finish(game):
    for move in puzzles.solve(game):
        game.play(move)
    assert game.outcome.winner == "player"
    return game


@pytest.mark.parametrize("name", TEXTS)
def test_solve_finishes_from_any_position_and_puts_mistakes_right(name):
    game, random = sample(name), gridkit.Random(1)
    for _ in range(8):
        game.play(random.choice(game.legal_moves()))
    assert puzzles.count_solutions(game) == 1
    assert puzzles.solve(finish(game)) == []


def test_solutions_are_counted_up_to_the_limit():
    game = light_up("3 3\n- - -\n- - -\n- - -")
    assert [puzzles.count_solutions(game, limit) for limit in (1, 2, 5, 100)] == [1, 2, 5, 6]
    with pytest.raises(OptionsError, match="limit"):
        puzzles.count_solutions(game, 0)


def test_a_puzzle_with_no_solution_has_no_moves_hint_or_grade():
    game = light_up(NO_WAY)
    assert (puzzles.solve(game), puzzles.count_solutions(game)) == (None, 0)
    for job in (puzzles.grade, agents.hint):
        with pytest.raises(GridkitError, match="no solution"):
            job(game)


def test_a_puzzle_with_several_solutions_follows_the_players_choice():
    with pytest.raises(GridkitError, match="several solutions"):
        puzzles.grade(light_up(TWO_WAYS))
    assert "several solutions" in agents.hint(light_up(TWO_WAYS)).steps[0].explanation
    for corner in ("r1c1", "r1c2", "r1c3"):
        game = light_up("3 3\n- - -\n- - -\n- - -")
        game.play(corner)
        assert len(puzzles.solve(game)) == 2


def test_a_game_with_no_constraints_is_refused_by_name():
    with pytest.raises(GridkitError, match="connect-four states no constraints"):
        puzzles.solve(gridkit.create("connect-four"))
    with pytest.raises(OptionsError, match="a game is needed"):
        puzzles.grade("kenken")


def test_a_grade_is_the_depth_of_the_deepest_deduction_needed():
    assert puzzles.grade(sample("light-up")) == puzzles.Grade("easy", 1)
    assert puzzles.grade(sample("hitori")) == puzzles.Grade("easy", 2)


def test_a_hint_gives_one_constraint_with_its_clue_drawn():
    hint = agents.hint(sample("light-up"))
    [step] = hint.steps
    assert step.explanation == (
        "The 4 at r2c2 needs 4 of its neighbours to have a bulb, so r1c2 has a bulb."
    )
    highlights = step.overlay["highlights"]
    assert (str(hint.move), highlights["pattern"], highlights["placement"]) == (
        "r1c2",
        [(1, 1)],
        [(0, 1)],
    )


def test_a_deeper_hint_follows_a_supposition_to_a_broken_rule():
    [step] = agents.hint(sample("hitori")).steps
    assert step.explanation.startswith("Suppose that r1c1 is unshaded. Row 1 may show only one 1")
    assert step.explanation.endswith("must not share a side. So r1c1 is shaded.")


@pytest.mark.parametrize(
    ("name", "moves", "undoing", "reason"),
    [
        ("light-up", ["r1c1"], "r1c1", "cannot be finished with it"),
        ("light-up", ["r1c1", "cross r3c2"], "cross r3c2", "The 4 at r2c2"),
        ("kenken", ["r1c1=1", "r2c1=1"], "r2c1=.", "Column 1 needs each digit once"),
        ("slitherlink", ["r2c3 bottom"], "r2c3 bottom", "r2c3 bottom has a line in your grid"),
    ],
)
def test_a_hint_takes_back_a_mistake_first(name, moves, undoing, reason):
    hint = agents.hint(sample(name, *moves))
    assert str(hint.move) == undoing
    assert reason in hint.steps[0].explanation


def follow_hints(game):
    """Play hints to the end, check each against the solution, and return what they said."""
    rules, said = game.rules, []
    solution = rules.entries(finish(game.copy()).turn)
    while not game.is_over:
        hint = agents.hint(game)
        if len(said) % 10 == 0:
            draw.svg(game, **hint.steps[0].overlay)
        said += [step.explanation for step in hint.steps]
        game.play(hint.move)
        assert all(solution.get(at, 0) == value for at, value in rules.entries(game.turn).items())
    return said


def published(name, every):
    lines = (DATA / f"puzzles/{name}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines[::every]]


def as_published(game):
    """Each cell's digit, or whether it is marked. Slitherlink marks the cells inside the loop."""
    for row in game.board.to_rows():
        is_inside = False
        for cell in row:
            is_inside ^= "left" in cell.lines
            yield str(cell.value or "-") if game.layout.keypad else bool(is_inside or cell.value)


def check_published(name, record):
    """Returns whether the puzzle has one solution."""
    game = gridkit.create(name, puzzle=record["problem"])
    ours = list(as_published(finish(game)))
    words = record["solution"].split("\n", 1)[1].split()[: len(ours)]
    mark = "o" if name == "light-up" else "x"
    is_unique = puzzles.count_solutions(game) == 1
    if is_unique:
        assert ours == (words if game.layout.keypad else [w == mark for w in words]), record["id"]
    return is_unique


@needs_data
@pytest.mark.parametrize("every", [100, pytest.param(9, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", TEXTS)
def test_published_puzzles_are_won_with_their_published_solutions(name, every):
    assert all(check_published(name, record) for record in published(name, every))


@pytest.mark.slow
@pytest.mark.parametrize("name", tatham.PROGRAMS)
def test_tathams_puzzles_are_unique_and_their_grades_rise_with_his_levels(name):
    if not tatham.program(name):
        pytest.skip(tatham.MISSING)
    levels, depths = [], []
    for rank, level in enumerate(tatham.PROGRAMS[name][2]):
        for text in tatham.generate(name, level, 6):
            game = gridkit.create(name, puzzle=text)
            assert puzzles.count_solutions(game) == 1
            levels.append(rank)
            depths.append(puzzles.grade(game).depth or 13)
    # His harder Hitori mostly needs its harder step only for cells that a player leaves blank.
    assert name == "hitori" or spearman(levels, depths) > 0.2


def test_where_no_supposition_helps_a_hint_draws_the_constraints_that_force_a_cell(monkeypatch):
    for module in ("_solving", "_reasoning"):
        monkeypatch.setattr(f"gridkit.puzzles.{module}.DEEPEST", 1)
    game = sample("hitori")
    assert puzzles.grade(game) == puzzles.Grade("hard", None)
    assert agents.hint(game).steps[0].overlay["highlights"]["unit"]
    assert "trial and error" in follow_hints(game)[0]
