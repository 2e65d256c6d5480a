"""Array rules give the same game as Python and compiled."""

import contextlib
import gc
import pickle
import signal
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import attrs
import pytest

import gridkit
from gridkit import Game, IllegalMoveError, OptionsError, PluginError, Step
from gridkit._arrays.native import native_of
from gridkit.compiled import ArrayRules, NamedMove, State, compile_rules, set_backend
from gridkit_connect_four import ConnectFour, Drop
from tests.compiled.games import random_game, runs_compiled, transcript
from tests.compiled.strangers import STRANGERS
from tests.helpers import BACKENDS, needs_numba, run_python

slow = pytest.mark.slow
EXAMPLES = [
    ("connect-four", {}),
    ("connect-four", {"cols": 12, "rows": 3, "connect": 5}),
    *(pytest.param(name, {}, marks=slow) for name in ("reversi", "checkers", "breakthrough")),
    pytest.param("2048", {"size": 3, "goal": 64}, marks=slow),
    pytest.param("hex", {"size": 4, "swap": True}, marks=slow),
    pytest.param("go", {"size": 4}, marks=slow),
]


def assert_same_both_ways(rules):
    compile_rules(rules)
    for seed in range(6):
        with set_backend("python"):
            expected = transcript(rules, seed)
            assert not runs_compiled(random_game(rules, seed))
        with set_backend("compiled"):
            assert transcript(rules, seed, as_text=seed % 2) == expected
            assert runs_compiled(random_game(rules, seed))


@needs_numba
@pytest.mark.parametrize(("name", "options"), EXAMPLES)
def test_each_example_is_the_same_game_both_ways(name, options):
    assert_same_both_ways(gridkit.create(name, **options).rules)


@slow
@needs_numba
@pytest.mark.parametrize("rules", STRANGERS, ids=lambda rules: rules.name)
def test_ordinary_python_compiles_to_the_same_game(rules):
    assert_same_both_ways(rules)


@needs_numba
def test_the_back_end_can_change_in_the_middle_of_a_game():
    with set_backend("python"):
        whole = random_game(ConnectFour(connect=9), 1)
    game = Game(whole.rules, seed=1)
    for i, move in enumerate(whole.history):
        with set_backend("compiled" if i % 5 < 3 else "python"):
            game.play(move)
    assert (game.replay(), game.key()) == (whole.replay(), whole.key())


def test_games_play_with_neither_numba_nor_numpy():
    code = """if True:
        import sys
        sys.modules["numba"] = sys.modules["numpy"] = None
        import gridkit
        game = gridkit.create("connect-four")
        while not game.is_over:
            game.play(game.legal_moves()[0])
        print(game.outcome.reason)"""
    assert run_python(code) == "4 in a row"


def test_a_wrong_back_end_or_game_is_refused():
    with pytest.raises(OptionsError, match='must be "auto", "python" or "compiled"'):
        set_backend("fast")
    with pytest.raises(OptionsError, match="only array rules"):
        compile_rules(gridkit.create("clicker").rules)


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_listed_move_is_refused_once_it_is_illegal(backend):
    with set_backend(backend):
        game = Game(ConnectFour(rows=2))
        first = game.legal_moves()[0]
        game.play(first), game.play(first)
        with pytest.raises(IllegalMoveError, match="column 1 is full"):
            game.play(first)
        game.undo()
        assert len(game.play(first)) == 1


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_subclass_with_other_rules_never_plays_by_its_parents(backend):
    @attrs.frozen
    class Twice(ConnectFour):
        def apply(self, turn, move):
            step = super().apply(turn, move)
            return Step(step.cells, outcome=step.outcome, player="X")

    @attrs.frozen
    class NoMiddle(ConnectFour):
        def why_illegal(self, turn, move):
            return "not there" if move == Drop(3) else super().why_illegal(turn, move)

    with set_backend(backend):
        random_game(ConnectFour(), 0)
        game = Game(Twice())
        for _ in range(4):
            game.play(game.legal_moves()[0])
        assert game.outcome.winner == "X"
        with pytest.raises(IllegalMoveError, match="not there"):
            (game := Game(NoMiddle())).play(game.legal_moves()[3])
        assert native_of(Twice()) is native_of(NoMiddle()) is None


@pytest.mark.parametrize("backend", BACKENDS)
def test_copies_of_one_game_play_in_several_threads(backend):
    def finish(game):
        while not game.is_over:
            game.play(game.legal_moves()[len(game.history) % len(game.legal_moves())])
        return game.replay()

    with set_backend(backend), ThreadPoolExecutor(4) as pool:
        start = random_game(ConnectFour(connect=9), 0, most=5)
        ends = list(pool.map(finish, [start.copy() for _ in range(40)]))
    assert ends == [finish(start)] * 40


@needs_numba
def test_compiled_moves_keep_no_references():
    with set_backend("compiled"):
        watched = random_game(ConnectFour(), 0, most=1).legal_moves()[0]
        random_game(ConnectFour(), 0)
        before = sys.getrefcount(watched)
        for _ in range(50):
            random_game(ConnectFour(), 0)
        assert sys.getrefcount(watched) == before


class Pile(State):
    """Action 0 raises, 1 to 5 end the game, 6 leads to 4,096 actions, and 7 to one more."""

    def __init__(self):
        super().__init__(1, 1)
        self.actions, self.count = (), 8

    def list_actions(self, legal):
        for action in range(self.count):
            legal.append(action)

    def play(self, action):
        self.count = 4090 + action if action > 5 else self.count // action
        if action == 1:
            self.win(2, reason="the pile fell")
        elif action == 2:
            self.draw(f"{self.count} left")
        elif action == 3:
            self.lose(reason="too greedy")
        elif action == 4:
            self.rank([1, 2], reason="most points")
        elif action == 5:
            self.win(1)


@attrs.frozen
class Piles(ArrayRules):
    players = ("a", "b")

    def new_state(self):
        return Pile()

    def move_for(self, grid, action):
        return NamedMove(str(action))


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_state_gives_the_reason_where_it_ends_the_game(backend):
    with set_backend("python"):
        keys = [(game := Game(Piles())).play(move) and game.key() for move in "12345"]
    with set_backend(backend):
        game, seen = Game(Piles()), []
        for move, key in zip("12345", keys, strict=True):
            outcome = game.play(move).outcome
            seen.append((outcome.winner, outcome.reason))
            assert game.key() == key == pickle.loads(pickle.dumps(game)).key()
            assert runs_compiled(game) == (backend == "compiled")
            game.undo()
    assert seen == [
        ("b", "the pile fell"), (None, "4 left"), ("b", "too greedy"), ("b", "most points"),
        ("a", "the game has ended"),
    ]  # fmt: skip


def test_end_reason_has_the_last_word():
    class Loud(Piles):
        def end_reason(self, state):
            return super().end_reason(state).upper()

    assert Game(Loud()).play("1").outcome.reason == "THE PILE FELL"


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_position_has_at_most_4096_actions(backend):
    with set_backend(backend):
        (game := Game(Piles())).play("6")
        assert len(game.legal_moves()) == 4096
        game.undo()
        with pytest.raises(PluginError, match=r"4,?096"):
            game.play("7") and game.legal_moves()


@needs_numba
def test_an_error_in_a_compiled_move_leaks_nothing():
    def fail(times):
        for _ in range(times):
            with contextlib.suppress(PluginError):
                game.play(move)
        gc.collect()
        # The type cache keeps the names that C code has looked up.
        (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
        return tracemalloc.get_traced_memory()[0]

    with set_backend("compiled"):
        move = (game := Game(Piles())).legal_moves()[0]
        fail(5)
        tracemalloc.start()
        try:
            grown = -fail(50) + fail(500)
        finally:
            tracemalloc.stop()
    assert (game.history, grown < 500 * 16) == ((), True)


@pytest.mark.parametrize("backend", BACKENDS)
def test_games_that_take_turns_in_threads_each_get_their_own_diffs(backend):
    rules = ConnectFour(9, 9, 6)
    with set_backend("python"):
        expected = [transcript(rules, seed) for seed in range(8)]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with set_backend(backend), ThreadPoolExecutor(4) as pool:
            assert list(pool.map(transcript, [rules] * 8, range(8))) == expected
    finally:
        sys.setswitchinterval(interval)


def test_a_move_that_one_thread_is_trying_does_not_show_in_a_copy():
    trying, done = threading.Event(), threading.Event()

    class Trying(State):
        def is_legal(self, at):
            was, self.cells[at] = self.cells[at], 1
            if not was and threading.current_thread() is other:
                trying.set(), done.wait(60)
            self.cells[at] = was
            return not was

        def play(self, at):
            self.cells[at] = 1

    class Trial(ArrayRules):
        def new_state(self):
            return Trying(1, 3, players=1)

    with set_backend("python"):
        other, game = None, Game(Trial())
        game.play("r1c1")
        (other := threading.Thread(target=game.copy().legal_moves)).start()
        trying.wait(60)
        seen = list(map(str, game.legal_moves()))
        done.set(), other.join()
    assert seen == ["r1c2", "r1c3"]


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_pickled_game_plays_on_and_undoes(backend):
    with set_backend(backend):
        game = random_game(ConnectFour(cols=9, rows=9, connect=10), 3, most=70)
        twin = pickle.loads(pickle.dumps(game))
        for step in [*["undo"] * 70, *["redo"] * 35]:
            assert getattr(twin, step)() == getattr(game, step)()
            assert (twin.key(), twin.legal_moves()) == (game.key(), game.legal_moves())


RULES = """
import attrs, helper
from gridkit.compiled import ArrayRules, State

class Counting(State):
    def is_legal(self, at):
        return True

    def play(self, at):
        self.score += helper.gain() + helper.Bonus.POINTS + helper.TABLE[1] + helper.remembered()

@attrs.frozen
class Count(ArrayRules):
    def new_state(self):
        return Counting(1, 1, players=1, score=0)
"""
DEEPER = {
    "gain": "def gain(): return {}",
    "Bonus": "class Bonus: POINTS = {}",
    "TABLE": "TABLE = {{1: {}}}",
    "remembered": "import functools\n@functools.cache\ndef remembered(): return {}",
}
SCORE = """
import gridkit, rules
gridkit.compiled.set_backend("compiled")
game = gridkit.Game(rules.Count())
game.play("r1c1")
print(game.score, type(game.turn.state.data).__name__)
"""


@slow
@needs_numba
def test_the_cache_is_used_and_follows_edits_to_whatever_the_rules_reach(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    (tmp_path / "rules.py").write_text(RULES)
    (tmp_path / "helper.py").write_text("".join(f"from m_{n} import {n}\n" for n in DEEPER))
    for name, text in DEEPER.items():
        (tmp_path / f"m_{name}.py").write_text(text.format(0))

    def files():
        return {path: path.stat().st_mtime_ns for path in tmp_path.glob("cache/**/*.nbk")}

    assert run_python(SCORE, cwd=tmp_path) == "0 bytes"
    first = files()
    assert run_python(SCORE, cwd=tmp_path) == "0 bytes"
    assert files() == first != {}
    for total, (name, text) in enumerate(DEEPER.items(), 1):
        (tmp_path / f"m_{name}.py").write_text(text.format(1))
        assert run_python(SCORE, cwd=tmp_path) == f"{total} bytes", name


@slow
@needs_numba
@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="no interval timer")
def test_real_signals_leave_a_compiled_game_whole():
    code = """if True:
        import random, signal, gridkit
        from gridkit.compiled import set_backend
        set_backend("compiled")
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        game, whole = gridkit.create("2048", seed=1), 0
        game.play(game.legal_moves()[0]), game.undo(), gridkit.loads(gridkit.dumps(game))
        for _ in range(150):
            try:
                signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-5, 1e-3))
                while True:
                    while not game.is_over:
                        game.play(game.legal_moves()[0])
                    game.undo(), game.undo(), game.redo(), game.restart()
            except KeyboardInterrupt:
                whole += gridkit.loads(gridkit.dumps(game)).key() == game.key()
        print(whole)"""
    assert run_python(code) == "150"
