"""Hints in every kind of game."""

import attrs
import pytest

import gridkit
from gridkit import ExplainedRules, Game, Hint, HintStep, IllegalMoveError, OptionsError, draw
from gridkit.agents import AlphaBetaAgent, MonteCarloAgent, PUCTAgent, RandomAgent, hint
from gridkit.analysis import move_values
from tests.analysis.toys import NO_MOVE, PlainMap
from tests.helpers import counted_time, played


@pytest.mark.parametrize("name", sorted(gridkit.games()))
def test_every_game_has_a_legal_hint_that_can_be_drawn_and_counts_as_help(name):
    game = gridkit.create(name, seed=1)
    before, found = game.key(), hint(game, seconds=0.02, seed=1)
    assert (game.can_play(found.move), game.assisted, game.key()) == (True, True, before)
    assert all(step.explanation for step in found.steps)
    assert draw.svg(game, **found.steps[-1].overlay).startswith("<svg")


def test_rules_that_explain_themselves_come_first_and_may_decline():
    @attrs.frozen
    class Explained(PlainMap, ExplainedRules):
        explains: bool = True

        def explain(self, turn):
            return (
                Hint(self.legal_moves(turn)[0], [HintStep("Why not?")]) if self.explains else None
            )

    assert hint(Game(Explained())).steps == (HintStep("Why not?"),)
    assert hint(Game(Explained(explains=False)), seconds=60).source == "exact"
    assert hint(gridkit.create("sudoku", seed=1)).source == "rules"


@pytest.mark.parametrize(
    ("moves", "words"),
    [
        (["r1c1", "r1c2"], "it wins"),
        (["r1c1", "r2c2", "r3c3"], "it draws"),
        (["r1c1", "r1c2", "r2c2"], "every move loses"),
    ],
)
def test_a_hint_is_exact_where_that_is_cheap(moves, words):
    game = played("tic-tac-toe", moves)
    found, values = hint(game, seconds=60), move_values(game)
    assert (found.source, values[found.move]) == ("exact", max(values.values()))
    assert words in found.steps[0].explanation


def test_a_game_that_is_too_large_to_solve_gets_a_search_s_move():
    assert hint(gridkit.create("hex"), seconds=0.02).source == "search"


def test_a_solo_game_gets_its_shortest_solution_or_is_told_that_there_is_none():
    successors = (3, 1, NO_MOVE, 2, 0, NO_MOVE, 0, 0, 0, 3, NO_MOVE, NO_MOVE)
    game = Game(PlainMap((1,) * 4, successors, (-1, -1, 1, -1), seats=1))
    [step] = hint(game, seconds=60).steps
    assert step.explanation == "Try 1. The shortest solution has 2 moves."
    game.play("0")
    assert "cannot be won" in hint(game, seconds=60).steps[0].explanation


def test_a_hint_does_not_know_where_the_mines_are():
    games = [gridkit.create("minesweeper", rows=4, cols=4, mines=3, seed=n) for n in (1, 2, 3)]
    assert len({hint(game, seconds=60, seed=1) for game in games}) == 1


def test_a_cell_that_is_sure_to_be_safe_is_preferred_to_a_guess():
    sure = 0
    for seed in range(3):
        game = gridkit.create("minesweeper", rows=4, cols=4, mines=2, seed=seed)
        while not game.is_over:
            found = hint(game, seconds=60, seed=1)
            game.play(found.move)
            if "looks safe" in found.steps[0].explanation:
                sure += 1
                assert not game.is_over or game.outcome.winner
    assert sure >= 4


def test_the_last_step_draws_the_move():
    def marked(game):
        with counted_time():
            found = hint(game, seconds=0.05, seed=1)
        return found.move, found.steps[-1].overlay["highlights"]["placement"]

    assert marked(played("connect-four", list("121212")))[1] == ((2, 0),)
    line, sides = marked(gridkit.create("dots-and-boxes"))
    assert line.side in {"top", "left", "bottom", "right"} >= {sides[0][1]}
    move, cells = marked(game := gridkit.create("sokoban"))
    assert cells == game.play(move).positions


def test_a_failed_hint_is_no_help():
    with pytest.raises(OptionsError, match="seconds"):
        hint(game := gridkit.create("hex"), seconds=-1)
    assert not game.assisted


@pytest.mark.parametrize(
    "choose",
    [
        hint,
        RandomAgent().choose,
        MonteCarloAgent(simulations=5).choose,
        AlphaBetaAgent().choose,
        PUCTAgent(lambda games: [(None, 0)] * len(games), simulations=5).choose,
    ],
)
def test_a_resigned_game_has_no_move_until_that_is_undone(choose):
    game = played("connect-four", list("121212"))
    game.resign("O")
    with pytest.raises(IllegalMoveError, match="the game is over"):
        choose(game)
    game.undo()
    assert game.can_play(getattr(found := choose(game), "move", found))
