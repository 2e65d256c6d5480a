import _thread
import random
import signal
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridkit
from gridkit import Board, BudgetError, Game, IllegalMoveError, OptionsError
from gridkit.agents import MonteCarloAgent, RandomAgent, play_match
from gridkit_connect_four import ConnectFour, Drop, PerfectAgent, score_moves, solve
from tests.helpers import BACKENDS, counted_time, needs_numba, played
from tests.reference import DATA, needs_data, read_table


def after(moves, **options):
    return played("connect-four", list(moves), **options)


def plain_scores(game, known):
    """Minimax through the engine, sharing nothing with the solver."""
    if (board := game.board.snapshot()) not in known:
        known[board] = scores = {}
        for move in game.legal_moves():
            game.play(move)
            if game.is_over:
                discs = (len(game.history) + 1) // 2
                scores[move] = (
                    0 if game.outcome.is_draw else (board.rows * board.cols + 1) // 2 + 1 - discs
                )
            else:
                scores[move] = -max(plain_scores(game, known).values())
            game.undo()
    return known[board]


SHAPES = [
    (4, 4, 4),
    (5, 3, 3),
    (3, 5, 3),
    (3, 3, 2),
    (5, 5, 4),
    (4, 5, 4),
    (6, 4, 5),
    (2, 20, 4),
    (1, 5, 3),
    (9, 1, 3),
    (3, 3, 1),
    (8, 7, 6),
    (9, 7, 7),
]


@pytest.mark.parametrize("backend", BACKENDS)
@settings(max_examples=80)
@given(st.sampled_from(SHAPES), st.integers(0, 999), st.integers(1, 10))
def test_scores_agree_with_plain_minimax_at_any_size(backend, shape, seed, left):
    game, rng = Game(ConnectFour(*shape)), random.Random(seed)
    for _ in range(3000):  # Fill the board without ending the game.
        if shape[0] * shape[1] - len(game.history) <= left:
            break
        if game.play(rng.choice(game.legal_moves())).outcome:
            for _ in range(rng.randint(1, min(4, len(game.history)))):
                game.undo()
    expected = plain_scores(game, {})
    assert score_moves(game, backend=backend) == expected
    assert solve(game, backend=backend) == max(expected.values())
    assert expected[PerfectAgent(seconds=60, seed=seed, backend=backend).choose(game)] == max(
        expected.values()
    )


def published(name):
    lines = (DATA / "connect-four" / name).read_text().splitlines()
    return [(moves, int(score)) for moves, score in map(str.split, lines)]


@needs_data
@pytest.mark.parametrize("name", ["Test_L3_R1", "Test_L2_R1", "Test_L2_R2", "Test_L1_R1"])
@pytest.mark.parametrize(
    ("backend", "step"), [("python", 125), pytest.param("compiled", 1, marks=needs_numba)]
)
def test_published_scores(name, backend, step):
    for moves, score in published(name)[::step]:
        assert solve(after(moves), backend=backend) == score, moves


@needs_data
@needs_numba
def test_tromps_results_from_4x4_to_6x5():
    rows = [
        r
        for r in read_table("connect-four/tromp_values_by_size.tsv")
        if int(r["width"]) <= 6 and int(r["height"]) <= 5
    ]
    assert len(rows) == 6
    for row in rows:
        score = solve(
            after("", cols=int(row["width"]), rows=int(row["height"])), backend="compiled"
        )
        assert ("draw" if score == 0 else "first" if score > 0 else "second") == row["result"]


def test_a_finished_game_scores_for_the_player_who_would_move():
    assert (solve(after("1212121")), score_moves(after("1212121"))) == (-18, {})
    assert solve(after("12", cols=2, rows=1)) == 0


def test_a_quick_win_is_found_on_a_large_board():
    assert solve(after("4455", cols=40, rows=40), budget=10_000) == 801 - 4


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_search_past_its_limit_raises_and_spoils_nothing(backend):
    for limit in ({"budget": 0}, {"budget": 2000, "table_mb": 1}, {"seconds": 0}):
        with pytest.raises(BudgetError, match="ran out"):
            solve(after(""), backend=backend, **limit)
    assert solve(after("4455"), backend=backend) == 18


@needs_numba
def test_ctrl_c_stops_a_compiled_search(request):
    # A shell starts a background job with Ctrl-C ignored.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    solve(after("4455"), backend="compiled")
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        solve(after("", cols=8, rows=7), backend="compiled", seconds=60)


def test_wrong_arguments_are_refused():
    for name in ("budget", "seconds", "table_mb"):
        for value in (-1, "1", True, [1], float("nan")):
            with pytest.raises(OptionsError, match=f"{name} must be"):
                solve(after(""), **{name: value})
    for seconds in (None, 0):
        with pytest.raises(OptionsError, match="seconds must be"):
            PerfectAgent(seconds=seconds, backend="python")
    with pytest.raises(OptionsError, match="expected a game of connect-four"):
        solve(gridkit.create("clicker"))
    with pytest.raises(OptionsError, match="not taken turns"):
        solve(Game(ConnectFour(3, 1), board=Board.from_rows(["XX."])))
    with pytest.raises(IllegalMoveError):
        PerfectAgent(backend="python").choose(after("1212121"))


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    ("moves", "best"), [("121212", {0}), ("12121", {0}), ("4455", {2, 5}), ("445", {2, 5})]
)
def test_tree_search_wins_blocks_and_sees_a_fork(backend, moves, best):
    assert (
        MonteCarloAgent(simulations=4000, seed=1, backend=backend).choose(after(moves)).col in best
    )


@needs_numba
def test_the_compiled_tree_search_repeats_however_it_is_sliced():
    game = after("4")
    whole, sliced = (game.rules.compiled_search(game.imagine(1).turn) for _ in range(2))
    whole.run(20_000)
    for _ in range(2000):
        sliced.run(10)
    assert whole._nodes.tobytes() == sliced._nodes.tobytes()
    lost = after("44556")
    assert MonteCarloAgent(simulations=9, backend="compiled").choose(lost) in (Drop(2), Drop(6))
    too_wide = after("12121", cols=12)  # For bitboards, so it gets the general search.
    assert MonteCarloAgent(backend="compiled").choose(too_wide) == Drop(0)


@pytest.mark.parametrize("cols", [7, 12])
def test_the_strongest_opponent_falls_back_on_tree_search(cols):
    agents = [PerfectAgent(seconds=0.05, backend="python"), RandomAgent()]
    with counted_time():
        result = play_match("connect-four", agents, games=4, options={"cols": cols}, seed=1)
    assert result.wins >= 3
