"""The exact searches: refusals, limits, symmetries, and what tells positions apart."""

import _thread
import gc
import signal
import threading
import weakref

import attrs
import pytest

import gridkit
from gridkit import (
    BudgetError,
    Game,
    IllegalMoveError,
    OptionsError,
    Outcome,
    PluginError,
    Step,
)
from gridkit._search import solver
from gridkit._search.prover import Table
from gridkit.analysis import count_positions, move_values, shortest, solve
from gridkit.compiled import Groups, Seen
from tests.agents.array_toys import Maze
from tests.analysis.toys import NO_MOVE, ArrayMap, MapState, PlainMap, plain_counts, plain_value
from tests.helpers import needs_numba, played, run_python

compiled = pytest.param("compiled", marks=[needs_numba, pytest.mark.slow])
backends = pytest.mark.parametrize("backend", ["python", compiled])


def corridor(length, seats=2):
    """Each move goes one step on or back, and the first player wins at the far end."""
    steps = [(node + 1, max(node - 1, 0), NO_MOVE) for node in range(length)] + [(0, 0, 0)]
    successors = tuple(to for row in steps for to in row)
    return ArrayMap((1,) * (length + 1), successors, (-1,) * length + (1,), seats)


# Answers


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("tic-tac-toe", {}),
        ("dots-and-boxes", {"rows": 1, "cols": 2}),
        ("hex", {"size": 2, "swap": True}),
    ],
)
def test_small_games_agree_with_plain_searches(name, options):
    game, known = gridkit.create(name, **options), {}
    if name == "tic-tac-toe":
        game.play(game.legal_moves()[1])
        game.play(game.legal_moves()[0])
    assert count_positions(game) == plain_counts(game)
    while not game.is_over:
        sign, values = (
            1 if game.player == game.players[0] else -1,
            move_values(game, backend="python"),
        )
        assert list(values) == list(game.legal_moves())
        assert solve(game).value == max(values.values()) == sign * plain_value(game, known)
        game.play(list(values)[-1])


def test_a_search_leaves_the_game_as_it_was():
    game, diffs = played("connect-four", list("4455")), []
    game.subscribe(diffs.append)
    before = game.key()
    assert len(solve(game).line) == 3
    assert count_positions(game, 1) == [1, 7]
    assert (game.key(), diffs, game.assisted, len(game.history)) == (before, [], False, 4)


def test_simultaneous_moves_and_many_players_can_be_counted():
    for game in gridkit.create("tron"), Game(Maze(seats=3)):
        assert count_positions(game, 4, backend="python") == plain_counts(game, 4)


@attrs.frozen
class Joining(ArrayMap):
    """Three actions, in any order, join the same groups and fill the same set."""

    def new_state(self):
        return JoiningState(self)


class JoiningState(MapState):
    caches = ("last",)

    def __init__(self, rules):
        super().__init__(rules)
        self.groups, self.seen, self.last = Groups(4), Seen(3), 0

    def is_legal(self, action):
        return True

    def play(self, action):
        self.last = action
        self.groups.join(action, action + 1)
        self.seen.add(8 * action)


@pytest.mark.slow
@backends
def test_neither_caches_nor_the_order_of_joins_and_additions_tell_positions_apart(backend):
    assert count_positions(Game(Joining()), backend=backend) == [1, 3, 3, 1]


@backends
def test_a_win_further_off_than_any_line_that_is_searched_is_found(backend):
    found = solve(Game(corridor(2100)), backend=backend)
    assert (found.value, len(found.line)) == (1, 2100)
    assert len(shortest(Game(corridor(2100, seats=1)), backend=backend)) == 2100


def test_a_game_that_has_come_round_again_gets_the_quickest_win(monkeypatch):
    """From node 0 or 1, going to the other wins too, and no search of that line meets a cycle."""
    monkeypatch.setattr(solver, "_HEAD_START", -(10**6))
    successors = (1, 2, NO_MOVE, 2, 0, NO_MOVE, 3, NO_MOVE, NO_MOVE, 0, 0, 0)
    game = Game(PlainMap((1,) * 4, successors, (-1, -1, -1, 1)))
    monkeypatch.setattr(solver.Solver, "_is_endless", lambda _: False)
    monkeypatch.setattr("gridkit._search.ordering._REPLY_PROMISE", 0)
    assert len(solve(game).line) == 3
    game.play("0")
    game.play("1")
    assert len(solve(game).line) == 2


def test_a_quick_win_is_found_in_a_game_far_too_large_to_solve():
    game = played("connect-four", ["12", "12", "13", "13"], cols=24, rows=6)
    found = solve(game, backend="python")
    assert (found.value, len(found.line)) == (1, 3)


def test_a_game_that_is_over_has_nothing_left_to_search():
    won, resigned, given_up = (gridkit.create(name) for name in ("sokoban", "hex", "sokoban"))
    for move in shortest(won):
        won.play(move)
    resigned.resign("white")
    given_up.resign(given_up.player)
    assert (shortest(won), shortest(given_up)) == ([], None)
    assert (move_values(resigned), count_positions(resigned)) == ({}, [1])
    with pytest.raises(IllegalMoveError, match="over"):
        solve(resigned)


# Symmetries


@backends
def test_a_claimed_symmetry_saves_work_and_changes_no_value(backend):
    def searched(game, **claims):
        work = []
        return move_values(game, backend=backend, progress=work.append, **claims), sum(work)

    game = gridkit.create("connect-four", cols=4, rows=3, connect=3)
    (plain, work), (mirrored, less) = searched(game), searched(game, symmetries="mirror-left-right")
    assert mirrored == plain
    assert less < 0.8 * work


def test_symmetries_are_used_only_while_every_move_has_kept_them():
    claims = ["quarter-turn", "mirror-diagonal", "exchange-players"]
    for moves in (["b2"], ["b2", "a1"], ["a1", "b1"], ["a1", "c3", "b2"]):
        game = gridkit.create("tic-tac-toe")
        for move in moves:
            game.play(f"r{move[1]}c{'abc'.index(move[0]) + 1}")
        assert move_values(game, symmetries=claims) == move_values(game)


def test_moves_that_differ_only_in_the_state_are_not_taken_for_mirror_images():
    successors = (1, 2, NO_MOVE, 3, NO_MOVE, NO_MOVE, 4, NO_MOVE, NO_MOVE, *(0,) * 6)
    game = Game(PlainMap((1,) * 5, successors, (-1, -1, -1, 2, 1)))
    assert list(move_values(game, symmetries="half-turn").values()) == [-1, 1]


# Refusals


@pytest.mark.parametrize(
    ("search", "name", "arguments", "reason"),
    [
        (solve, "sokoban", {}, "has 1; try shortest"),
        (solve, "battleship", {}, "has secrets"),
        (move_values, "tron", {}, "simultaneous moves"),
        (shortest, "hex", {}, "needs a solo game"),
        (shortest, "minesweeper", {}, "has secrets"),
        (count_positions, "2048", {}, "draws a random number"),
        (count_positions, "hex", {"depth": -1}, "depth"),
        (solve, "hex", {"seconds": 0}, "seconds"),
        (solve, "hex", {"memory_mb": "1 GB"}, "memory_mb"),
        (solve, "hex", {"progress": 1}, "progress must be a function"),
        (solve, "hex", {"backend": "fast"}, "backend"),
        (solve, "hex", {"symmetries": "mirror"}, "no symmetry"),
    ],
)
def test_what_cannot_be_searched_is_refused_with_the_reason(search, name, arguments, reason):
    with pytest.raises(OptionsError, match=reason):
        search(gridkit.create(name), **arguments)


def test_a_name_is_not_a_game():
    with pytest.raises(OptionsError, match="needs a Game"):
        solve("hex")


@needs_numba
def test_ordinary_rules_have_no_compiled_search():
    with pytest.raises(OptionsError, match="no compiled search"):
        solve(gridkit.create("tic-tac-toe"), backend="compiled")


@backends
@pytest.mark.parametrize("search", [solve, count_positions])
def test_chance_and_faults_in_the_rules_stop_a_search(backend, search):
    with pytest.raises(OptionsError, match="draws a random number"):
        search(Game(Maze(has_luck=True)), backend=backend)
    with pytest.raises(PluginError, match=r"rules of maze .*IndexError"):
        search(Game(Maze(is_faulty=True)), backend=backend)
    stuck = ArrayMap((1, 2), (1, *(NO_MOVE,) * 5), (-1, -1))
    with pytest.raises(PluginError, match="no move is legal"):
        search(Game(stuck), backend=backend)


def test_a_game_that_both_players_can_lose_has_no_value():
    class Doomed(PlainMap):
        def apply(self, turn, move):
            return Step({}, outcome=Outcome(None, "both crashed"))

    with pytest.raises(OptionsError, match="both can lose"):
        solve(Game(Doomed()))


# Limits


@backends
@pytest.mark.parametrize("search", [solve, move_values, count_positions])
def test_out_of_time_is_an_error_and_progress_is_reported_until_then(backend, search):
    reports = []
    with pytest.raises(BudgetError, match=r"within seconds=0\.02"):
        search(
            gridkit.create("connect-four"), seconds=0.02, backend=backend, progress=reports.append
        )
    assert all(type(count) is int and count > 0 for count in reports)


@backends
def test_progress_adds_up_to_the_moves_that_were_tried(backend):
    reports = []
    count_positions(gridkit.create("connect-four"), 3, backend=backend, progress=reports.append)
    assert sum(reports) == 7 * (1 + 7 + 49)


def test_an_error_in_a_progress_function_is_the_caller_s_own():
    with pytest.raises(ZeroDivisionError):
        solve(gridkit.create("hex"), progress=lambda _: 1 / 0)


@backends
def test_a_search_stays_within_its_memory_or_says_that_it_cannot(backend):
    """It is measured in a new process, since tracemalloc counts all that a process allocates."""
    limit = 2 if backend == "python" else 8
    code = f"""if True:
        import tracemalloc, gridkit, pytest
        from gridkit.analysis import count_positions
        game = gridkit.create("connect-four")
        message = "within memory_mb={limit}: there are more than"
        count_positions(game, 1, backend={backend!r})
        tracemalloc.start()
        with pytest.raises(gridkit.BudgetError, match=message):
            count_positions(game, memory_mb={limit}, backend={backend!r})
        print(tracemalloc.get_traced_memory()[1])"""
    peak = int(run_python(code))
    assert 0.3 * limit < peak / 2**20 < 1.02 * limit


@backends
def test_a_table_that_overflows_changes_no_value(backend):
    cols, rows = (4, 3) if backend == "python" else (5, 4)
    game = gridkit.create("connect-four", cols=cols, rows=rows)
    assert set(move_values(game, memory_mb=1, backend=backend).values()) == {0} | {-(cols == 5)}


@backends
def test_an_endless_game_that_does_not_fit_in_memory_is_given_up(backend):
    with pytest.raises(BudgetError, match="memory_mb=1"):
        solve(Game(Maze(depth=-1)), memory_mb=1, backend=backend)


@backends
@pytest.mark.parametrize("search", [solve, count_positions])
def test_ctrl_c_stops_a_search(request, backend, search):
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    search(gridkit.create("connect-four", cols=2, rows=2), backend=backend)
    threading.Timer(0.05, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        search(gridkit.create("connect-four"), backend=backend)


@needs_numba
@pytest.mark.slow
def test_auto_loads_numba_only_once_a_search_proves_long():
    code = """if True:
        import sys, gridkit
        from gridkit.analysis import count_positions
        for depth in 4, 7:
            counts = count_positions(gridkit.create("connect-four"), depth)
            print(counts[-1], "numba" in sys.modules)"""
    assert run_python(code).split() == ["1120", "False", "54859", "True"]


@pytest.mark.parametrize("seconds", [None, 0.01])
def test_a_search_frees_its_tables_without_the_garbage_collector(monkeypatch, request, seconds):
    tables = []

    def tracked(*arguments):
        tables.append(weakref.ref(table := Table(*arguments)))
        return table

    monkeypatch.setattr("gridkit._search.backends.Table", tracked)
    gc.disable()
    request.addfinalizer(gc.enable)
    try:
        kept = solve(
            gridkit.create("hex", size=11 if seconds else 2), seconds=seconds, backend="python"
        )
    except BudgetError as error:
        kept = error
    assert isinstance(kept, BudgetError) == bool(seconds)
    assert [table() for table in tables] == [None]
