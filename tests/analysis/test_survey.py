"""Surveys, against the exact figures of small games."""

from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import gridkit
from gridkit import Game, IllegalMoveError, OptionsError
from gridkit.agents import RandomAgent
from gridkit.analysis import survey
from tests.agents.array_toys import Maze
from tests.analysis.toys import PlainMap
from tests.helpers import played


class First:
    def choose(self, game):
        return game.legal_moves()[0]


def expected(game, known):
    """Under random play: the first player's wins, the draws, the moves, and the choices."""
    if game.is_over:
        return game.outcome.winner == game.players[0], game.outcome.is_draw, 0, 0
    if (key := game.key()) not in known:
        rows, moves = [], game.legal_moves()
        for move in moves:
            (child := game.copy()).play(move)
            rows.append(expected(child, known))
        wins, draws, length, choices = (sum(each) / len(moves) for each in zip(*rows, strict=True))
        known[key] = wins, draws, length + 1, choices + len(moves)
    return known[key]


def test_the_intervals_cover_the_exact_figures_of_random_play():
    game = gridkit.create("connect-four", cols=3, rows=3, connect=3)
    wins, draws, length, choices = expected(game, {})
    found = survey(game, RandomAgent(), games=600, seed=1)
    pairs = [(found.wins["X"], wins), (found.wins["O"], 1 - wins - draws), (found.draws, draws)]
    for estimate, exact in [*pairs, (found.length, length), (found.branching, choices / length)]:
        low, high = estimate.interval
        assert low < exact < high < low + 0.4
    assert (found.games, len(found.lengths), found.unfinished.value, found.score) == (
        600,
        600,
        0,
        None,
    )


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_a_survey_is_the_same_on_any_executor(pool):
    game, done = played("connect-four", ["4"]), []
    game.subscribe(lambda _: None)
    with pool(2) as executor:
        spread = survey(
            game, RandomAgent(), games=9, seed=1, executor=executor, progress=done.append
        )
    assert (spread, sum(done)) == (survey(game, RandomAgent(), games=9, seed=1), 9)


def test_a_name_a_class_rules_and_a_new_game_are_alike():
    game = gridkit.create("tic-tac-toe")
    subjects = "tic-tac-toe", type(game.rules), game.rules, game
    assert len({str(survey(each, RandomAgent(), games=10, seed=1)) for each in subjects}) == 1


def test_a_game_under_way_is_played_on_from_where_it_stands():
    found = survey(played("connect-four", list("121212")), First(), games=5)
    assert (found.wins["X"].value, found.lengths, found.branching.value) == (1, (1,) * 5, 7)


def test_one_game_played_many_times_is_one_game_s_evidence():
    found = survey("connect-four", First(), games=20, seed=1)
    assert (found.distinct, found.wins["X"].value) == (1, 1)
    assert found.wins["X"].interval[0] < 0.25
    assert survey("connect-four", First(), games=20, seed=1, opening_moves=3).distinct > 15


def test_a_game_that_is_stopped_is_unfinished_and_no_draw():
    found = survey(PlainMap(), RandomAgent(), games=3, max_moves=7)
    assert (found.unfinished.value, found.draws.value, found.length.value) == (1, 0, 7)


@pytest.mark.parametrize("name", ["2048", "minesweeper", "battleship", "tron"])
def test_chance_secrets_and_simultaneous_moves_can_be_surveyed(name):
    found = survey(name, RandomAgent(), games=3, seed=1, max_moves=40)
    assert (found.distinct, found.score is not None) == (3, name == "2048")
    assert found.branching.value > 1


def test_a_shared_first_place_is_a_win_for_each():
    for tree in range(10):
        game = Game(Maze(tree=tree, seats=3))
        found = survey(game, First(), games=1)
        while not game.is_over:
            game.play(First().choose(game))
        best = max(game.returns().values())
        wins = {player: value == best > 0 for player, value in game.returns().items()}
        assert {player: share.value for player, share in found.wins.items()} == wins


def test_bad_arguments_are_refused():
    game = gridkit.create("hex")
    with pytest.raises(OptionsError, match="a Game has its own"):
        survey(game, RandomAgent(), options={"size": 3})
    with pytest.raises(OptionsError, match="choose"):
        survey(game, RandomAgent)
    game.resign("black")
    with pytest.raises(IllegalMoveError, match="over"):
        survey(game, RandomAgent())
