"""An author's mistakes: each is an error that names it, and none corrupts a game."""

import runpy

import pytest

from gridkit import Game, PluginError
from gridkit.compiled import ArrayRules, NamedMove, State, compile_rules, set_backend
from tests.compiled.games import runs_compiled
from tests.helpers import needs_numba

TEMPLATE = """\
from gridkit.compiled import ArrayRules, State

def helper():
    return len(repr(object()))

class Probe(State):
    def __init__(self):
        super().__init__(2, 2)
        self.actions = range(9)
        self.n, self.items, self.table, self.notes = 0, [3, 1, 2], [[1, 2], [3]], {{}}

    def is_legal(self, action):
        return True

    def play(self, action):
        at = self.grid.at(0, 0)
        {}

class Faulty(ArrayRules):
    players = ("a", "b")

    def new_state(self):
        return Probe()

    def move_for(self, grid, action):
        return chr(ord("a") + action).encode()

    def status_of(self, state):
        return {{"n": state.n, "items": str(state.items)}}
"""
LINE = 17


def rules_with(folder, *lines):
    (path := folder / "faulty.py").write_text(TEMPLATE.format("\n        ".join(lines)))
    return runpy.run_path(str(path))["Faulty"]()


def cases(statements):
    return [f"if action == {i}: {statement}" for i, statement in enumerate(statements)]


BAD = {
    "self.items[3] = 1": IndexError,
    "self.n = self.items[-4]": IndexError,
    "self.n = self.cells[at + 1000]": IndexError,
    "self.n = self.table[1][1]": IndexError,
    "self.cells[at - 1] = 1": IndexError,
    "self.cells[at] = 3": ValueError,
    "self.n = 1 // self.n": ZeroDivisionError,
    "self.player = 3": ValueError,
    "self.win(0)": ValueError,
}


@pytest.mark.parametrize(
    "backend", ["python", pytest.param("compiled", marks=[needs_numba, pytest.mark.slow])]
)
def test_a_bad_index_or_value_is_an_error_and_changes_nothing(backend, tmp_path):
    game = Game(rules_with(tmp_path, "self.cells[at + 1] = 1", *cases(BAD)))
    before = game.key()
    with set_backend(backend):
        for move, kind in zip(game.legal_moves(), BAD.values(), strict=True):
            with pytest.raises(PluginError, match="the rules of faulty failed to play") as caught:
                game.play(move)
            cause = caught.value.__cause__
            assert type(cause) is kind
            # With compiled rules it is raised twice: by them, then by Python with the line.
            assert type(cause.__context__) is (kind if backend == "compiled" else type(None))
            assert game.key() == before


@pytest.mark.slow
@needs_numba
@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("self.notes[at] = 1", "the field notes does not start as a number"),
        ("self.extra = 1", "Probe.__init__ sets no field extra"),
        ("self.n = action / 2", "the field n began as int, and cannot hold float"),
        ("self.items = [0, 0, 0]", "the field items is not a number, so it cannot be replaced"),
        ("self.items.append(1)", "the field items must keep its length"),
        ("self.table[0][0] = 5", "keep what changes in one flat list"),
        ("import math", "import does not compile"),
        ("self.n = helper()", "calling the class object does not compile"),
    ],
)
def test_rules_that_do_not_compile_name_the_line_and_still_play(statement, reason, tmp_path):
    rules = rules_with(tmp_path, statement, "self.cells[at] = self.player; self.end_turn()")
    line, source = (4, "return len(repr(object()))") if "helper" in statement else (LINE, statement)
    with pytest.raises(PluginError, match=reason) as caught:
        compile_rules(rules)
    assert str(caught.value).endswith(f'faulty.py", line {line}\n    {source}')
    game = Game(rules)
    with set_backend("compiled"), pytest.warns(RuntimeWarning, match=f"line {line}") as warned:
        cells = [[change.after for change in game.play(game.legal_moves()[1])] for _ in range(3)]
    assert (cells, len(warned)) == ([["a"], ["b"], ["a"]], 1)


ORDINARY = [
    "self.n = max(self.items) + min(self.items) + sum(self.items) + sorted(self.items)[0]",
    "self.n = any(self.items) + 2 * all(self.cells) + 4 * any([i > 2 for i in self.items])",
    "self.n = sum((a * b for a, b in zip(self.items, self.items[1:]) if a != 9), 100)",
    "self.n = sum(x for row in self.table for x in row) + next(i for i in self.items if i < 3)",
    "self.items[:2] = reversed(range(2)); self.random.shuffle(self.items)",
    "self.n = self.random.choice(range(3, 99)) + self.items.index(2) + (7 in self.items)",
    "self.n = (-at).bit_length() + 10 * at.bit_count() + (-7 // at) * (-7 % at) * len(self.grid)",
    "self.cells[at : at + 2] = [1, 1]; self.n = len(self.region(at, self.grid.around))",
    "self.n = self.position_hash() + len(list(self.ray(at, 1))) + len(self.line_through(at, 2))",
]


@pytest.mark.slow
@needs_numba
def test_builtins_and_the_vocabulary_mean_the_same_compiled(tmp_path):
    rules, seen = rules_with(tmp_path, *cases(ORDINARY)), {}
    compile_rules(rules)
    for backend in ("python", "compiled"):
        with set_backend(backend):
            game = Game(rules, seed=5)
            seen[backend] = [game.play(move).to_json() for move in game.legal_moves()]
    assert runs_compiled(game)
    assert seen["compiled"] == seen["python"]


@pytest.mark.slow
@needs_numba
def test_a_fault_that_only_compiled_rules_have_is_raised_only_if_they_were_chosen(tmp_path):
    rules = rules_with(tmp_path, "self.n = self.items[0 if 3 << (58 + at) > 0 else 9]")
    compile_rules(rules)
    move = Game(rules).legal_moves()[0]
    with set_backend("compiled"), pytest.raises(PluginError, match="OverflowError"):
        Game(rules).play(move)
    with set_backend("auto"):
        assert Game(rules).play(move).status["n"] == 3


class Bare(State):
    pass


class Open(State):
    def is_legal(self, action):
        return True


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: None, "new_state must give a State"),
        (lambda: Bare(2, 2, players=1), "Bare needs an is_legal or a list_actions method"),
        (lambda: Open(2, 2), "Open has players=2, but the rules name 1"),
        (lambda: Open(2, 2, players=1), "Open needs a play method"),
    ],
)
def test_an_incomplete_state_says_what_it_lacks(make, message):
    class Incomplete(ArrayRules):
        def new_state(self):
            return make()

    with set_backend("python"), pytest.raises(PluginError, match=message):
        Game(Incomplete()).play("r1c1")


@pytest.mark.parametrize(
    ("move_for", "message"),
    [
        (ArrayRules.move_for, "action 0 is no cell, pair or PASS, so write move_for"),
        (lambda *_: NamedMove("go"), "for both actions 0 and 1"),
    ],
)
def test_each_action_needs_a_move_of_its_own(move_for, message, tmp_path):
    rules = rules_with(tmp_path, "pass")
    type(rules).move_for = move_for
    with pytest.raises(PluginError, match=message):
        Game(rules).legal_moves()


class Plain(State):
    def is_legal(self, action):
        return True

    def play(self, action):
        self.cells[action] = 3


class ReturnsActions(Plain):
    def list_actions(self, legal):
        return list(self.grid)


class YieldsActions(Plain):
    def list_actions(self, legal):
        yield from self.grid


class TupleActions(Plain):
    def __init__(self, rows, cols):
        super().__init__(rows, cols)
        self.actions = [(0, 1)]


class StartsWithAThirdKind(Plain):
    def __init__(self, rows, cols):
        super().__init__(rows, cols)
        self.cells[self.grid.at(0, 0)] = 3


@pytest.mark.parametrize(
    ("kind", "advice"),
    [
        (ReturnsActions, "must append to `legal`"),
        (YieldsActions, "must append to `legal`"),
        (TupleActions, r"an action is an integer, not \(0, 1\)"),
        (StartsWithAThirdKind, "cannot hold 3: the codes are 0 to 2, .* cell_values"),
        (Plain, r"play NamedMove\(text='r1c1'\): .*cannot hold 3: the codes are 0 to 2"),
    ],
)
def test_a_first_slip_is_told_the_way_out(kind, advice):
    class Slip(ArrayRules):
        players = ("a", "b")

        def new_state(self):
            return kind(2, 2)

    def play_one_move():
        game = Game(Slip())
        game.play(game.legal_moves()[0])

    with set_backend("python"), pytest.raises(PluginError, match=advice):
        play_one_move()
