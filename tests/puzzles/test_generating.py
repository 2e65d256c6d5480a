import concurrent.futures

import attrs
import pytest

import gridkit
from gridkit import BudgetError, OptionsError, PluginError, Random, puzzles
from gridkit.puzzles import Clues, Constraint, Count, _generating, _laws, _solver
from gridkit.puzzles._text import write
from tests.puzzles.genres import GENRES, Futoshiki, Kurodoko, Norinori, Tents, YinYang
from tests.puzzles.samples import TEXTS, sample
from tests.puzzles.test_solving import follow_hints

GRADES = ["easy", *(pytest.param(each, marks=pytest.mark.slow) for each in ("medium", "hard"))]


def check_generated(game, difficulty):
    assert puzzles.count_solutions(game) == 1
    assert puzzles.grade(game).difficulty == difficulty
    assert _laws.disagreement(game, Random(0)) is None
    said = follow_hints(game)
    assert not any("trial and error" in text for text in said)
    assert max(map(len, said)) < 700


@pytest.mark.parametrize("difficulty", GRADES)
@pytest.mark.parametrize("name", TEXTS)
def test_a_generated_puzzle_is_unique_and_of_its_grade_and_hints_finish_it(name, difficulty):
    check_generated(gridkit.create(name, difficulty=difficulty, seed=1), difficulty)


@pytest.mark.parametrize("difficulty", GRADES[:2])
@pytest.mark.parametrize("genre", GENRES)
def test_the_vocabulary_covers_other_genres(genre, difficulty):
    check_generated(gridkit.Game(genre(difficulty=difficulty), seed=1), difficulty)


@pytest.mark.parametrize(("genre", "difficulty"), [(Kurodoko, "easy"), (YinYang, "medium")])
def test_dropping_clues_takes_few_drafts(genre, difficulty, monkeypatch):
    """A Kurodoko gains an unknown with each clue dropped. Yin-Yang's suppositions all end in a
    constraint that only judges."""
    monkeypatch.setattr(_generating, "_MOST_DRAFTS", 15)
    for seed in range(3):
        game = gridkit.Game(genre(difficulty=difficulty), seed=seed)
        assert puzzles.grade(game).difficulty == difficulty


def test_a_puzzle_that_the_solver_pruned_needs_every_clue():
    rules = gridkit.create("light-up", difficulty="hard", seed=1).rules
    numbered = [at for at, clue in rules.clues.cells.items() if clue != "x"]
    fewer = [write(rules.without(rules.clues, at), rules.form) for at in numbered]
    assert {puzzles.count_solutions(gridkit.create("light-up", puzzle=t)) for t in fewer} == {2}


def test_where_regions_are_the_only_clues_mending_moves_a_cell_that_the_solution_can_spare():
    clues = Clues(2, 3, regions=[[(0, 0), (1, 0)], [(0, 1), (1, 1), (0, 2), (1, 2)]])
    solution = {at: int(at.col != 1) for at in clues.positions}
    mended = Norinori().mend(clues, solution, (0, 0), Random(0))
    assert mended.regions == (((0, 0), (0, 1), (1, 0)), ((0, 2), (1, 1), (1, 2)))


def test_tiles_cover_the_grid_and_leave_no_cell_alone_unless_asked_to():
    grid = Clues(6, 6)
    for seed in range(10):
        tiles = grid.tile([2, 3], Random(seed))
        assert sorted(at for cells in tiles for at in cells) == list(grid.positions)
        assert all(len(cells) > 1 and grid.is_joined(cells) for cells in tiles)
    assert len(grid.tile([1], Random(0))) == 36


def test_a_hint_tells_of_one_rule_that_forces_a_cell_both_ways():
    text = "5 5\n1 2 2 2 3\n1 3 3 3 3\n3 3 4 4 3\n4 4 4 5 5\n6 6 5 5 5"
    said = " ".join(follow_hints(gridkit.Game(Norinori(puzzle=text))))
    assert "so r3c3 is unshaded, and r3c3 is shaded. That is a contradiction at r3c3." in said


@pytest.mark.parametrize("difficulty", ["easy", "medium"])
@pytest.mark.parametrize("name", TEXTS)
def test_a_seeds_puzzle_does_not_depend_on_which_solutions_the_solver_finds(
    name, difficulty, monkeypatch
):
    from pysat.solvers import Minicard

    usual = gridkit.create(name, size=6, difficulty=difficulty, seed=2).options
    prefer = Minicard.set_phases
    monkeypatch.setattr(Minicard, "set_phases", lambda s, wished: prefer(s, [-x for x in wished]))
    assert gridkit.create(name, size=6, difficulty=difficulty, seed=2).options == usual


def test_a_save_of_a_generated_puzzle_loads_without_the_solver(monkeypatch):
    game = gridkit.create("light-up", seed=3)
    monkeypatch.delattr(_solver.Solver, "__init__")
    loaded = gridkit.loads(gridkit.dumps(game))
    assert (loaded.board, loaded.rules.is_custom) == (game.board, False)
    assert loaded.rules.score_table() == {"size": 7, "difficulty": "easy"}


def test_many_puzzles_are_the_same_on_any_executor():
    done = []
    alone = list(puzzles.generate_many("kenken", 4, size=4, seed=5, progress=done.append))
    with concurrent.futures.ProcessPoolExecutor(2) as pool:
        assert list(puzzles.generate_many("kenken", 4, size=4, seed=5, executor=pool)) == alone
    assert (len(set(alone)), sum(done)) == (4, 4)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("connect-four", {}, "is not a Genre"),
        ("kenken", {"puzzle": TEXTS["kenken"]}, "nothing to generate"),
        ("kenken", {"size": 99}, "size must be"),
    ],
)
def test_a_bad_bulk_request_is_refused_at_once(name, options, message):
    with pytest.raises(OptionsError, match=message):
        puzzles.generate_many(name, 1, **options)


@pytest.mark.parametrize(
    ("depths", "difficulty", "cause"),
    [
        ((11, 12, 13), "hard", "depth 12 solved each"),
        ((1, 2, 5), "easy", "depth 1 solved no draft"),
    ],
)
def test_a_grade_that_is_out_of_reach_is_a_budget_error(depths, difficulty, cause, monkeypatch):
    monkeypatch.setattr(_generating, "BUDGET", 300_000)
    genre = type("Odd", (gridkit.games()["hitori"].rules_class,), {"depths": depths})
    with pytest.raises(BudgetError, match=cause):
        gridkit.Game(genre(size=5, difficulty=difficulty), seed=1)


def test_clues_that_their_own_solution_breaks_are_the_genres_fault():
    class Backwards(Futoshiki):
        def derive(self, blank, solution, random):
            return super().derive(blank, {at: 6 - digit for at, digit in solution.items()}, random)

    with pytest.raises(PluginError, match="made clues that their own solution breaks"):
        gridkit.Game(Backwards(), seed=1)


class Loose(Constraint):
    def allows(self, values):
        return values.count(1) <= 1

    def encode(self, formula):
        formula.at_most([formula.literal(unknown, 1) for unknown in self.unknowns], 2)


class Hasty(Constraint):
    def allows(self, values):
        return 1 in values


@pytest.mark.parametrize(
    ("kind", "size", "fault"),
    [
        (Loose, 2, "and the encoding allows them"),
        (Loose, 4, "and the encoding allows them"),
        (Hasty, 2, "and the encoding refuses them"),
    ],
)
def test_the_law_finds_a_judge_that_disagrees(kind, size, fault):
    class Faulty(Tents):
        def constraints(self, clues):
            return [kind("it must hold", clues.positions), Count("", clues.positions, at_least=1)]

    game = gridkit.Game(Faulty(puzzle=f"{size} {size}\n" + ("- " * size + "\n") * size))
    assert fault in _laws.disagreement(game, Random(0))


@pytest.mark.parametrize(
    ("text", "difficulty", "fault"),
    [("2 2\n- -\n- -", "easy", "several solutions"), (TEXTS["light-up"], "hard", "is graded easy")],
)
def test_the_law_finds_a_generator_that_cheats(text, difficulty, fault):
    class Cheat(type(sample("light-up").rules)):
        def deal(self, seed):
            return attrs.evolve(self, puzzle=text)

    assert fault in _laws.not_unique(gridkit.Game(Cheat(difficulty=difficulty)))
    assert _laws.not_unique(gridkit.create("light-up", puzzle=text)) is None
