"""What Gymnasium, PettingZoo and release 1.0 promise."""

import copy
import functools
import json
import pickle

import gymnasium
import numpy as np
import pettingzoo.test as zoo
import pytest
from gymnasium.utils.env_checker import check_env

import gridkit
from gridkit import IllegalMoveError, OptionsError
from gridkit.adapters import gymnasium_env, parallel_env, pettingzoo_env, register_envs, vector_env
from gridkit.agents import RandomAgent
from tests.adapters import playthrough
from tests.adapters.toys import REGISTRY, Paths, assert_same, through_read_only_buffers
from tests.helpers import ALL_GAMES, FIXTURES, NEW_GAMES, played, run_python

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # The checkers' advice on style.

QUICK = ["connect-four", "tron"]
GAMES = [
    name if name in QUICK else pytest.param(name, marks=pytest.mark.slow)
    for name in ALL_GAMES + NEW_GAMES
]
MAKERS = [gymnasium_env, pettingzoo_env, parallel_env]


@pytest.mark.parametrize("case", playthrough.CASES)
def test_released_games_give_the_seeds_observations_actions_and_rewards_of_1_0(case):
    recorded = json.loads((FIXTURES / "environments-1.0.json").read_text())
    assert playthrough.digests(*playthrough.CASES[case]) == recorded[case]


@pytest.mark.parametrize("name", GAMES)
def test_gymnasiums_checks_pass_in_every_render_mode(name):
    check_env(gymnasium.make(f"gridkit/{name}-v0").unwrapped)


@pytest.mark.parametrize("name", GAMES)
def test_pettingzoos_checks_pass(name):
    zoo.api_test(pettingzoo_env(name, max_steps=100), num_cycles=150)
    zoo.seed_test(lambda: pettingzoo_env(name, max_steps=100))
    zoo.render_test(lambda render_mode: pettingzoo_env(name, render_mode=render_mode))
    zoo.parallel_api_test(parallel_env(name, max_steps=100))
    zoo.parallel_seed_test(lambda: parallel_env(name, max_steps=100))


def test_an_id_needs_no_import_and_takes_the_keywords():
    code = (
        "import gymnasium;"
        "env = gymnasium.make('gridkit.adapters:gridkit/connect-four-v0', preset='small');"
        "print(env.reset()[0].shape)"
    )
    assert run_python(code) == "(5, 8, 4)"


def test_a_game_registered_later_gets_an_id(monkeypatch):
    (registry := gridkit.Registry()).register(Paths, "my paths")
    monkeypatch.setattr("gridkit.adapters._ids.default_registry", registry)
    register_envs()
    spec = gymnasium.registry.pop("gridkit/my_paths-v0")
    assert gymnasium.make(spec, registry=registry).action_space.n == 4


@pytest.mark.parametrize("entry", [gymnasium_env, lambda **given: gymnasium_env(**given)])
def test_a_users_own_id_can_collect_frames(entry):
    spec = gymnasium.envs.registration.EnvSpec("Own-v0", entry, kwargs={"name": "2048"})
    env = gymnasium.make(spec, render_mode="ansi_list")
    first = env.reset(seed=1) and str(env.unwrapped.game.board)
    env.step(env.unwrapped.action_masks().argmax())
    assert env.render() == [first, str(env.unwrapped.game.board)]


def test_a_frame_is_the_picture_of_the_players_view(capsys):
    env = gymnasium_env("battleship", opponent=RandomAgent(), render_mode="rgb_array")
    env.step(env.reset(seed=1)[1]["action_mask"].argmax())
    assert np.array_equal(env.render(), gridkit.draw.pixels(env.game.view("red")))
    assert not np.array_equal(env.render(), gridkit.draw.pixels(env.game))
    table = pettingzoo_env("tic-tac-toe", render_mode="human")
    table.reset()
    table.step(4)
    assert capsys.readouterr().out.endswith(f"{table.game.board}\n\n")


def deals(env, **first):
    return [(env.reset(**given), env.game.seed)[1] for given in (first, {}, {})]


@pytest.mark.parametrize("make", MAKERS)
def test_copies_of_an_unseeded_environment_deal_different_games(make):
    env = make("2048")
    assert not set(deals(copy.deepcopy(env))) & set(deals(copy.deepcopy(env)))
    assert deals(env, seed=2**100) == deals(env, seed=2**100) != deals(env, seed=2**101)
    assert deals(env, seed=np.int64(5))[0] == 5
    for seed in (-1, 1.5, "1"):
        with pytest.raises(OptionsError, match="seed"):
            env.reset(seed=seed)


def test_np_random_decides_the_games():
    env = gymnasium_env("2048")
    assert deals(env) == deals(env, seed=env.np_random_seed)
    found = []
    for seed in (1, 1, 2):
        env.np_random = np.random.default_rng(seed)
        found.append(deals(env))
    assert found[0] == found[1] != found[2]


@pytest.mark.parametrize("make", MAKERS)
def test_reset_takes_the_games_options_for_one_episode(make):
    env = make("minesweeper", options={"rows": 5, "cols": 5, "mines": 4})
    env.reset(options={"mines": 2})
    assert env.game.options == {**env.game.options, "rows": 5, "mines": 2}
    with pytest.raises(OptionsError, match=r"spaces cannot change.*\(5, 5, 12\).*\(6, 5, 12\)"):
        env.reset(options={"rows": 6})
    assert env.game.options["mines"] == 2
    with pytest.warns(UserWarning, match='did you mean "mines"') as caught:
        env.reset(options={"mine": 2})
    assert (env.game.options["mines"], caught[0].filename) == (4, __file__)


def test_reset_takes_a_game_a_board_or_moves_to_start_from():
    env, game = pettingzoo_env("connect-four"), played("connect-four", "4 4 3")
    for start in (game, game.board, ["4", "4", "3"], game.history):
        env.reset(options={"start": start})
        assert (env.game.board, env.agent_selection) == (game.board, "O")
        assert env.observe("O")["observation"][..., :2].sum() == 3
        env.step(0)
    assert len(game.history) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": "443"}, "a game, a board or a list of moves"),
        ({"start": list("1212121")}, "is over"),
        ({"start": gridkit.create("tic-tac-toe")}, "cannot start from"),
        ({"start": gridkit.create("connect-four", "small")}, "spaces cannot change"),
        ({"start": gridkit.create("connect-four"), "connect": 3}, "its own options"),
        ({"connect": 0}, "connect"),
        ("small", "must be a dict"),
    ],
)
def test_wrong_reset_options_are_refused(options, message):
    with pytest.raises(OptionsError, match=message):
        pettingzoo_env("connect-four").reset(options=options)


@pytest.mark.parametrize("make", MAKERS)
def test_a_step_outside_an_episode_says_to_reset(make):
    env, action = make("clicker", max_steps=1), {"player": 0} if make is parallel_env else 0
    with pytest.raises(gymnasium.error.ResetNeeded, match="no episode has begun"):
        env.step(action)
    env.reset()
    env.step(action)
    with pytest.raises(IllegalMoveError, match="is over; call reset"):
        env.step(action)


def test_the_agent_loop_outside_an_episode_says_to_reset():
    env = pettingzoo_env("clicker", max_steps=1)
    for call in (env.agent_iter, env.last):
        with pytest.raises(IllegalMoveError, match="call reset"):
            call()
    env.reset()
    env.step(0)
    env.step(None)
    with pytest.raises(IllegalMoveError, match="is over; call reset"):
        env.step(None)
    with pytest.raises(OptionsError, match="nobody"):
        env.observe("nobody")


@pytest.mark.parametrize("name", ["connect-four", "checkers", "battleship", "paths"])
def test_an_environment_unpickled_from_read_only_buffers_plays_on(name):
    env = gymnasium_env(name, opponent=RandomAgent(), registry=REGISTRY)
    twin = through_read_only_buffers(env)
    assert_same(env.reset(seed=1), twin.reset(seed=1))
    for _ in range(3):
        twin, action = through_read_only_buffers(twin), env.action_masks().argmax()
        assert_same(env.step(action), twin.step(action))
    assert_same(env.reset(), twin.reset())


@pytest.mark.parametrize("make", [*MAKERS, functools.partial(vector_env, num_envs=2)])
def test_a_game_is_given_as_a_name_a_class_or_an_object(make):
    name, rules = "2048", gridkit.create("2048", size=3).rules

    def shown(game, **given):
        env = pickle.loads(pickle.dumps(make(game, **given)))
        seen = env.reset(seed=1, options={"goal": 2048})
        return seen or env.last()

    assert_same(shown(type(rules)), shown(name))
    assert_same(shown(rules), shown(name, options={"size": 3}))
    assert_same(shown(rules, options={"size": 5}), shown(name, options={"size": 5}))
    with pytest.raises(gridkit.UnknownGameError, match="a name, a rules class or a rules object"):
        make(gridkit.create(name))


def test_frames_keep_their_size_though_the_pictures_do_not():
    envs, pictures = vector_env("nonogram", 6, render_mode="rgb_array"), set()
    envs.reset(seed=0)
    frames = list(envs.render())
    for make in (gymnasium_env, pettingzoo_env):
        env = make("nonogram", render_mode="rgb_array")
        for seed in range(6):
            env.reset(seed=seed)
            frames.append(env.render())
            pictures.add(gridkit.draw.pixels(env.game).shape)
    assert len({(frame.shape, frame.dtype) for frame in frames}) == 1 < len(pictures)
    assert len({frame.tobytes() for frame in frames}) == 6
