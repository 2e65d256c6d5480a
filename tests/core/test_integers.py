"""One rule for integers, wherever one is asked for."""

import pytest

import gridkit
import gridkit_connect_four as connect_four
import gridkit_sudoku as sudoku
from gridkit import NotationError, OptionsError, as_integer
from gridkit.agents import MonteCarloAgent, RandomAgent, play_match
from gridkit.bulk import map_chunks
from gridkit.scores import HighScores
from tests.core.toys import WIN, Puppet
from tests.helpers import played

PUZZLE = sudoku.parse("1.....2..3.....4")
# Each takes a 4, and gives a result that depends on it or at least on its being accepted.
TAKERS = {
    "board": lambda n: gridkit.Board(n, n, None),
    "option": lambda n: gridkit.create("clicker", size=n).board,
    "seed": lambda n: gridkit.Random(n).below(2**64),
    "chunk": lambda n: list(map_chunks(lambda chunk: [chunk], range(9), chunk_size=n)),
    "simulations": lambda n: MonteCarloAgent(simulations=n, seed=1).choose(
        played("2048", "", seed=1)
    ),
    "games": lambda n: play_match("connect-four", [RandomAgent()] * 2, games=n, seed=1),
    "column": lambda n: repr(connect_four.Drop(n)),
    "table": lambda n: connect_four.solve(played("connect-four", "4 4 5 5"), table_mb=n),
    "digit": lambda n: repr(sudoku.Place((0, 0), n)),
    "cell": lambda n: sudoku.Puzzle([n] + [0] * 15),
    "size": lambda n: sudoku.generate(n, seed=1),
    "box": lambda n: gridkit.create("sudoku", box=(1, n), seed=1).options,
    "read box": lambda n: sudoku.parse(str(PUZZLE), box=(n, 1)),
    "limit": lambda n: sudoku.count_solutions(sudoku.Puzzle([0] * 16), limit=n),
    "count": lambda n: list(sudoku.generate_many(n, size=4, seed=1)),
    "row": lambda n: sudoku.region(gridkit.create("sudoku", seed=1), row=n).positions,
}


@pytest.mark.parametrize("take", TAKERS.values(), ids=TAKERS)
def test_a_numpy_integer_counts_and_a_boolean_float_or_array_does_not(take):
    numpy = pytest.importorskip("numpy")
    assert take(numpy.int8(4)) == take(4)
    for value in (True, numpy.True_, 4.0, "4", numpy.array([4, 4])):
        with pytest.raises(gridkit.GridkitError, match="must be"):
            take(value)


@pytest.mark.parametrize(
    ("bounds", "words", "allowed"),
    [
        ({"low": 1}, "from 1", [1, 2, 3]),
        ({"high": 2}, "up to 2", [0, 1, 2]),
        ({"low": 1, "high": 2}, "from 1 to 2", [1, 2]),
    ],
)
def test_bounds_are_inclusive_and_named(bounds, words, allowed):
    for value in range(4):
        if value in allowed:
            assert as_integer(value, "n", **bounds) == value
        else:
            with pytest.raises(OptionsError, match=f"^n must be an integer {words}, not {value}$"):
                as_integer(value, "n", **bounds)


def test_the_caller_chooses_the_error():
    with pytest.raises(NotationError, match=r"^n must be an integer, not None$"):
        as_integer(None, "n", error=NotationError)


def test_numpy_scores_and_times_rank_as_numbers(tmp_path):
    numpy = pytest.importorskip("numpy")
    with HighScores(tmp_path / "scores.sqlite") as scores:
        for points in (256, 3, 1):
            rules = Puppet(first_score=numpy.int64(points))
            game = gridkit.Game(rules, clock=lambda: numpy.float32(1))
            game.play(WIN)
            added = scores.add(game, "me")
            assert (added.score, added.elapsed) == (points, 0)


def test_a_numpy_array_can_be_chosen_from():
    numpy = pytest.importorskip("numpy")
    assert gridkit.Random(1).choice(numpy.arange(6)) == gridkit.Random(1).below(6)
