"""The tree search on array rules, compiled and in Python, against exhaustive searches."""

import _thread
import copy
import os
import signal
import statistics
import threading
import time
from collections import Counter
from types import SimpleNamespace

import pytest

import gridkit
from gridkit import Game, OptionsError, PluginError
from gridkit.agents import MonteCarloAgent, RandomAgent, play_match
from gridkit.agents._tree_search import TreeSearch
from gridkit.compiled import set_backend
from gridkit_connect_four import Drop
from tests.agents.array_toys import Maze, Noughts
from tests.helpers import BACKENDS, needs_numba, played, run_python

backends = pytest.mark.parametrize("backend", BACKENDS)


def analyze(game, backend, simulations=3000, seed=1, **arguments):
    agent = MonteCarloAgent(simulations=simulations, seed=seed, backend=backend, **arguments)
    return agent.analyze(game)


def exact_values(game):
    """Each move's expected return for the first player, by expectiminimax on the bare state."""

    def after(state, action, roll):
        state = copy.deepcopy(state)
        state.random = SimpleNamespace(below=lambda _: roll)
        state.play(action)
        if not state.is_over:
            return (max if state.player == 1 else min)(values(state).values())
        if game.rules.is_scored:
            return state.score
        own, other = (*state.points, 1)[:2]
        return (own > other) - (own < other)

    def values(state):
        odds = {0: 1 / 3, 1: 2 / 3} if state.has_luck else {0: 1}
        legal = filter(state.is_legal, state.actions)
        return {str(a): sum(p * after(state, a, roll) for roll, p in odds.items()) for a in legal}

    return values(game.rules.new_state())


@backends
@pytest.mark.parametrize("seats", [1, 2])
def test_a_small_game_with_repeated_turns_is_solved_exactly(backend, seats):
    for tree in range(25):
        game = Game(Maze(tree=tree, seats=seats))
        found, exact = analyze(game, backend), exact_values(game)
        assert found.proven[found.move] == max(exact.values())
        assert all(exact[str(move)] == value for move, value in found.proven.items())
        assert sum(found.visits.values()) < 3000


@backends
def test_proven_scores_are_exact(backend):
    """A score has no highest value, so a search may never finish a line that looks worse."""
    best = proofs = 0
    for tree in range(25):
        game = Game(Maze(tree=tree, seats=1, is_scored=True))
        found, exact = analyze(game, backend), exact_values(game)
        assert all(exact[str(move)] == value for move, value in found.proven.items())
        best += exact[str(found.move)] == max(exact.values())
        proofs += len(found.proven)
    assert (best >= 22, proofs >= 10) == (True, True)


@backends
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_proven_line_ends_in_its_return_for_any_number_of_players(backend, seats):
    values = set()
    for tree in range(30):
        found = analyze(game := Game(Maze(tree=tree, seats=seats)), backend)
        with set_backend("python"):
            for move in found.line:
                game.play(move)
        assert game.returns()["a"] == pytest.approx(found.proven[found.move])
        values.add(found.value)
    assert len(values) >= 3


@backends
@pytest.mark.parametrize("options", [{}, {"seats": 1, "is_scored": True}])
def test_with_chance_the_best_odds_are_taken_and_no_luck_is_proven(backend, options):
    regrets = []
    for tree in range(12):
        game = Game(Maze(tree=tree, depth=3, has_luck=True, **options))
        found, exact = analyze(game, backend, 1000), exact_values(game)
        regrets.append(max(exact.values()) - exact[str(found.move)])
        assert all(exact[str(move)] == pytest.approx(v) for move, v in found.proven.items())
    assert statistics.fmean(regrets) < (0.2 if game.rules.is_scored else 0.05)


@backends
def test_a_search_does_not_see_the_game_s_own_random_draws(backend):
    games = (Game(Maze(depth=9, has_luck=True), seed=seed) for seed in (1, 2))
    first, second = (analyze(game, backend, 200) for game in games)
    assert first == second != analyze(Game(Maze(depth=9, has_luck=True)), backend, 200, seed=2)
    assert sum(first.visits.values()) == 200


@backends
def test_rollouts_run_to_the_end_unless_they_are_cut_or_endless(backend):
    def values(depth, **cut):
        return set(analyze(Game(Maze(tree=3, depth=depth)), backend, 12, **cut).values.values())

    assert values(600) != {0} == values(600, rollout_moves=200) == values(-1)


@backends
def test_a_threat_is_always_blocked_at_50_simulations(backend):
    game = played("connect-four", list("12121"))
    assert {analyze(game, backend, 50, seed).move for seed in range(20)} == {Drop(0)}


@backends
def test_a_short_search_does_not_lean_to_the_first_moves(backend):
    game = gridkit.create("connect-four", cols=20, rows=4, connect=3)
    cols = Counter(analyze(game, backend, 12, seed).move.col // 10 for seed in range(40))
    assert min(cols[0], cols[1]) >= 10


@backends
def test_a_fault_in_the_rules_is_an_error_and_not_a_crash(backend):
    with pytest.raises(PluginError, match=r"rules of maze .*IndexError"):
        analyze(Game(Maze(is_faulty=True)), backend)


@pytest.mark.slow
@backends
def test_on_a_large_hex_board_every_rollout_has_a_winner(backend):
    found = analyze(gridkit.create("hex", size=19), backend, 20)
    assert set(found.values.values()) == {-1, 1}
    assert found.value == 1


@pytest.mark.slow
@needs_numba
@pytest.mark.parametrize("name", ["2048", "breakthrough", "checkers", "go", "hex", "reversi"])
def test_the_compiled_search_beats_random_play(name):
    ours = MonteCarloAgent(simulations=50 if name == "2048" else 300, backend="compiled")
    if name == "2048":
        scores = [play_match(name, [each], games=4, seed=1) for each in (ours, RandomAgent())]
        assert scores[0].mean_score > 3 * scores[1].mean_score
    else:
        assert play_match(name, [ours, RandomAgent()], games=6, seed=1).points > 0.8


@pytest.mark.slow
@pytest.mark.parametrize(
    ("backend", "seeds"), [("python", 100), pytest.param("compiled", 2000, marks=needs_numba)]
)
def test_the_hardest_reply_in_tic_tac_toe_is_always_found_at_1000_simulations(backend, seeds):
    game = Game(Noughts())
    game.play("r1c2")
    replies = {str(analyze(game, backend, 1000, seed).move) for seed in range(seeds)}
    assert replies <= {"r1c1", "r1c3", "r2c2", "r3c2"}


def compiled_search(rules):
    return MonteCarloAgent(simulations=1)._search(
        Game(rules).imagine(1), 60, {"backend": "compiled"}
    )


@needs_numba
def test_the_compiled_search_is_the_same_however_it_is_sliced():
    rules = Maze(depth=30, has_luck=True)
    whole, sliced = compiled_search(rules), compiled_search(rules)
    whole._simulate(500, 10**9)
    for _ in range(20_000):
        sliced._simulate(500, 1)
    moves = Game(rules).legal_moves()
    assert whole.analysis(moves) == sliced.analysis(moves)
    assert sum(whole.analysis(moves).visits.values()) == 500


@needs_numba
@pytest.mark.parametrize("has_luck", [False, True])
def test_the_search_goes_on_when_its_memory_is_full(monkeypatch, has_luck):
    monkeypatch.setattr("gridkit.agents._compiled_search._MOST_NODES", 50)
    search = compiled_search(rules := Maze(depth=30, has_luck=has_luck))
    search.run(20_000, 600)
    assert 40 < search._searches[0]["used"] <= len(search._nodes) == 50
    assert sum(search.analysis(Game(rules).legal_moves()).visits.values()) == 20_000


@needs_numba
def test_ctrl_c_stops_the_compiled_search_even_within_one_rollout(request):
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    analyze(Game(Maze(depth=-1)), "compiled", 1)
    threading.Timer(0.1, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        analyze(Game(Maze(depth=-1)), "compiled", 10**9, rollout_moves=10**15)


@needs_numba
def test_the_compiled_search_releases_the_gil():
    search = compiled_search(Maze(depth=60))
    root, seen = search._nodes[0], set()
    worker = threading.Thread(target=search._simulate, args=(200_000, 10**12))
    worker.start()
    while worker.is_alive():
        seen.add(int(root["visits"]))
        time.sleep(0)
    assert seen - {1, 200_000}


@needs_numba
def test_auto_compiles_sooner_on_a_larger_board_and_never_for_ordinary_rules():
    def is_compiled(name, simulations, **options):
        agent, game = MonteCarloAgent(simulations=simulations), gridkit.create(name, **options)
        searches = [agent._search(game.imagine(1), 1e-9, agent._next_job(game)) for _ in range(3)]
        return [not isinstance(search, TreeSearch) for search in searches]

    assert is_compiled("connect-four", 100) == [False, False, True]
    assert is_compiled("connect-four", 100, cols=12) == [True] * 3
    assert is_compiled("tic-tac-toe", 10**6) == [False] * 3
    with set_backend("python"):
        assert is_compiled("connect-four", 10**6) == [False] * 3
    with set_backend("compiled"):
        assert is_compiled("connect-four", 1) == [True] * 3
    with pytest.raises(OptionsError, match="no compiled search"):
        analyze(gridkit.create("tic-tac-toe"), "compiled")


def test_a_search_in_python_never_loads_numba():
    code = """if True:
        import sys, gridkit, gridkit.agents as agents
        game = gridkit.create("connect-four")
        agents.MonteCarloAgent(simulations=2000, backend="python").choose(game)
        print("numba" in sys.modules)"""
    assert run_python(code) == "False"


@pytest.mark.slow
@needs_numba
def test_the_fifth_reply_with_a_short_time_limit_starts_no_compilation(tmp_path):
    """By then the agent has been asked for a second in all, which would repay cached kernels."""
    code = """if True:
        import sys, gridkit, gridkit.agents as agents
        agent, game = agents.MonteCarloAgent(seconds=0.2), gridkit.create("breakthrough")
        for _ in range(5):
            assert "numba" not in sys.modules
            game.play(agent.choose(game))
        search = agent._search(game, 0.01, agent._next_job(game))
        print("numba" in sys.modules, type(search).__name__)"""
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert run_python(code, env=env) == "True TreeSearch"
    assert not list(tmp_path.rglob("*.nbk"))
