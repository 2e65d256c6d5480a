import copy
import sys

import pytest

import gridkit
from gridkit import IllegalMoveError, OptionsError
from gridkit.adapters import gymnasium_env, pettingzoo_env
from tests.core.test_rules import WordGame2
from tests.helpers import ALL_GAMES

numpy = pytest.importorskip("numpy")
zoo = pytest.importorskip("pettingzoo.test")
checker = pytest.importorskip("gymnasium.utils.env_checker")

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # The checkers' advice on style.


def started(make, name, **arguments):
    env = make(name, **arguments)
    env.reset(seed=1)
    return env


@pytest.mark.parametrize("name", ALL_GAMES)
def test_pettingzoos_own_tests_pass(name):
    zoo.api_test(pettingzoo_env(name, max_steps=300), num_cycles=400)
    zoo.seed_test(lambda: pettingzoo_env(name, max_steps=300), num_cycles=400)


@pytest.mark.parametrize("name", ["clicker", "sudoku", "minesweeper", "2048"])
def test_gymnasiums_own_checker_passes(name):
    checker.check_env(gymnasium_env(name, render_mode="ansi"))


@pytest.mark.parametrize("name", ["connect-four", "reversi", "minesweeper", "sudoku"])
def test_observations_kept_from_diffs_equal_the_board_and_masks_the_legal_moves(name):
    env, rng = started(pettingzoo_env, name), numpy.random.default_rng(0)
    assert env.game.board == gridkit.create(name, seed=1).board
    for _ in range(40):
        env = copy.deepcopy(env) if len(env.game.history) == 2 else env
        game, seen = env.game, env.last()[0]
        features = numpy.array(
            [[game.rules.features(cell) for cell in row] for row in game.board.to_rows()]
        )
        assert (seen["observation"][..., : features.shape[2]] == features).all()
        assert seen["action_mask"].dtype == numpy.int8
        actions, moves = seen["action_mask"].nonzero()[0], game.rules.all_moves()
        assert {moves[action] for action in actions} == set(game.legal_moves())
        if game.is_over:
            break
        env.step(rng.choice(actions))


def test_the_winner_gets_one_and_only_the_mover_has_a_mask():
    env = started(pettingzoo_env, "connect-four", render_mode="ansi")
    assert env.observe("O")["action_mask"].sum() == 0
    assert env.observe("O")["observation"][0, 0].tolist() == [0, 0, 0, 1]
    for action in (0, 1, 0, 1, 0, 1, 0):
        env.step(action)
    assert (env.rewards, env.terminations) == ({"X": 1, "O": -1}, {"X": True, "O": True})
    assert env.render() == str(env.game.board)


def test_without_a_list_of_moves_an_action_is_a_click():
    env = started(pettingzoo_env, "checkers")
    env.step(2 * 8 + 1)
    seen = env.last()[0]
    assert (env.agent_selection, seen["observation"][..., 4].sum()) == ("black", 1)
    assert seen["action_mask"].nonzero()[0].tolist() == [24, 26]
    env.step(24)
    assert (env.agent_selection, str(env.game.history[0])) == ("white", "9-13")
    assert env.last()[0]["observation"][..., 4].sum() == 0
    (registry := gridkit.Registry()).register(WordGame2, "words")
    with pytest.raises(OptionsError, match="needs all_moves"):
        gymnasium_env("words", registry=registry)


def test_a_solo_score_is_paid_as_it_is_earned():
    env, total, ended = started(gymnasium_env, "2048", options={"size": 3}), 0, False
    while not ended:
        _, reward, ended, _, _ = env.step(env.action_masks().argmax())
        total += reward
    assert total == env.game.score > 0
    with pytest.raises(IllegalMoveError, match="reset"):
        env.step(0)


@pytest.mark.parametrize(("policy", "reward", "ends"), [("ignore", 0, False), ("lose", -1, True)])
def test_the_illegal_action_policy(policy, reward, ends):
    env = started(gymnasium_env, "clicker", illegal=policy, max_steps=2)
    env.step(0)
    _, *result, info = env.step(0)
    assert (result, info["illegal"], len(env.game.history)) == ([reward, ends, not ends], True, 1)


def test_wrong_use_is_refused(monkeypatch):
    env = started(gymnasium_env, "clicker", illegal="raise")
    env.step(0)
    for action in (0, -1, 100, 1.0):
        with pytest.raises(IllegalMoveError):
            env.step(action)
    for name, arguments in [
        ("reversi", {}),
        ("2048", {"illegal": "x"}),
        ("2048", {"max_steps": 0}),
        ("2048", {"render_mode": "human"}),
    ]:
        with pytest.raises(OptionsError):
            gymnasium_env(name, **arguments)
    monkeypatch.setitem(sys.modules, "gridkit.adapters._episode", None)
    for make in (gymnasium_env, pettingzoo_env):
        with pytest.raises(ImportError, match=r"gridkit-games\[rl\]"):
            make("clicker")
