"""Array rules give the same game as Python and compiled, and are compiled only when it pays."""

import pickle
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import attrs
import pytest

import gridkit
from gridkit import Game, IllegalMoveError, OptionsError, Step
from gridkit._arrays.native import native_of
from gridkit.compiled import compile_rules, set_backend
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


PLAY = """
import sys, gridkit
from gridkit.compiled import set_backend
set_backend(sys.argv[1])
for _ in range(int(sys.argv[2])):
    game = gridkit.create("connect-four")
    while not game.is_over:
        game.play(game.legal_moves()[0])
print(*(sys.modules.get(name) is not None for name in ("numba", "numpy")))
"""


@pytest.mark.parametrize(("backend", "games"), [("auto", 100), ("python", 200)])
def test_a_few_moves_load_neither_numba_nor_numpy(backend, games):
    assert run_python(PLAY, backend, games) == "False False"


@slow
@needs_numba
@pytest.mark.parametrize(("backend", "games"), [("auto", 200), ("compiled", 1)])
def test_many_moves_or_a_choice_turn_to_the_compiled_rules(backend, games):
    code = PLAY + "print(type(game.turn.state.data))"
    assert run_python(code, backend, games).split("\n") == ["True True", "<class 'bytes'>"]


def test_many_moves_play_on_without_numba():
    hidden = "import sys; sys.modules['numba'] = sys.modules['numpy'] = None"
    assert run_python(hidden + PLAY, "auto", 200) == "False False"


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
