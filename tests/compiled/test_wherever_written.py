"""Rules compile wherever they were written, and their fields come back as they went in."""

import enum
import functools
import linecache
import pickle
import random
import sys

import pytest

import gridkit
from gridkit import Game, OptionsError, PluginError
from gridkit.agents import MonteCarloAgent
from gridkit.compiled import EMPTY, ArrayRules, State, compile_rules, profile_rules, set_backend
from tests.compiled.games import runs_compiled
from tests.compiled.programs import Programs
from tests.helpers import BACKENDS, needs_numba


class Phase(enum.IntEnum):
    PLACE, MOVE = 1, 2


class Open(State):
    def is_legal(self, at):
        return self.cells[at] == EMPTY


def rules_of(state_class):
    class Small(ArrayRules):
        players = ("a", "b")

        def new_state(self):
            return state_class(2, 2)

        def status_of(self, state):
            return {name: repr(getattr(state, name)) for name in getattr(state, "shown", ())}

    return Small()


def played(state_class, backend="compiled"):
    with set_backend(backend):
        game = Game(rules_of(state_class))
        game.play("r1c1")
    assert runs_compiled(game) == (backend == "compiled")
    return game


class Asserting(Open):
    def play(self, at):
        assert self.cells[at] == EMPTY and any(self.is_legal(at) for at in self.grid)  # noqa: PT018
        assert self.grid.col(at) == 0, f"{at} is on the right"
        self.cells[at] = 1


@needs_numba
def test_an_assert_that_pytest_has_rewritten_compiles_and_still_fails():
    assert "@pytest_ar" in Asserting.play.__code__.co_names
    game = played(Asserting)
    with pytest.raises(PluginError, match=r"AssertionError(.|\n)*col\(at\) == 0"):
        MonteCarloAgent(simulations=9, backend="compiled").choose(game)


CELL = """import math
class Typed(Open):
    def play(self, at: {0}) -> {0}:
        def twice(n: {0}) -> {0}:
            return 2 * n
        self.cells[at] = super().is_legal(at) and twice(sum(math.floor(n / 2) for n in range(3)))
"""


@needs_numba
def test_a_notebooks_cell_compiles_though_each_statement_was_compiled_alone(monkeypatch):
    text = CELL.format("Undefined" if sys.version_info >= (3, 14) else "int")
    monkeypatch.setitem(
        linecache.cache, "<cell>", (len(text), None, text.splitlines(True), "<cell>")
    )
    scope = {"Open": Open, "__name__": "__main__"}
    for statement in ("import math", text.removeprefix("import math")):
        exec(compile(statement, "<cell>", "exec"), scope)
    assert played(scope["Typed"]).board[0, 0] == "b"


class Phased(Open):
    shown = "phase", "phases", "flags"

    def __init__(self, rows, cols):
        super().__init__(rows, cols)
        self.phase, self.phases, self.flags = Phase.PLACE, [Phase.PLACE] * 2, [False] * 2

    def play(self, at):
        self.flags[0] = self.phase is Phase.PLACE
        self.phase = self.phases[1] = Phase.MOVE


@pytest.mark.parametrize("backend", BACKENDS)
def test_enum_and_bool_fields_keep_their_class(backend):
    assert played(Phased, backend).status == {
        "phase": repr(Phase.MOVE),
        "phases": repr([Phase.PLACE, Phase.MOVE]),
        "flags": "[True, False]",
    }


class Endless(Open):
    def play(self, at):
        self.play(at)


@needs_numba
def test_endless_recursion_is_an_error_in_a_move_and_in_a_search():
    game = Game(rules_of(Endless))
    with set_backend("compiled"), pytest.raises(PluginError, match="RecursionError"):
        game.play("r1c1")
    with pytest.raises(PluginError, match="RecursionError"):
        MonteCarloAgent(simulations=9, backend="compiled").choose(game)


class Stale(Open):
    @functools.cached_property
    def empty(self):
        return self.cells.count(EMPTY)

    def play(self, at):
        self.cells[at] = self.empty % 2


class Unseeded(Open):
    def play(self, at):
        self.cells[at] = random.randint(1, 2)


@needs_numba
@pytest.mark.parametrize(
    ("state_class", "reason"), [(Stale, "empty is cached, but"), (Unseeded, "randint does not")]
)
def test_what_would_differ_unseen_is_refused(state_class, reason):
    with pytest.raises(PluginError, match=rf"{reason}(.|\n)*self.cells\[at\] ="):
        compile_rules(rules_of(state_class))


@pytest.mark.slow
@needs_numba
def test_a_line_is_found_alike_on_boards_of_every_shape():
    body = """
    for at in self.grid:
        self.cells[at] = self.random.below(3) * (self.random.below(9) > a % 5)
    return [line[:2] for at in self.grid if (line := self.line_through(at, b % 5 + 1))]
    """
    for rows, cols in [(6, 7), (8, 7), (5, 5), (30, 1), (9, 9), (4, 4), (1, 1), (1, 40)]:
        assert list(Programs(body, rows=rows, cols=cols).compile().differences()) == []


class Hands(Open):
    def __init__(self, rows, cols):
        super().__init__(rows, cols)
        self.deck, self.left, self.right, self.table, self.note = [7], [], [], [[1], [2]], "new"

    def play(self, at):
        (self.right if self.grid.col(at) else self.left).append(self.deck.pop())
        self.note = None if self.grid.row(at) else self.note


class HandsRules(ArrayRules):
    players = ("a", "b")

    def new_state(self):
        return Hands(2, 2)


def test_a_key_tells_which_field_holds_an_item_and_survives_pickling():
    games = [Game(HandsRules()) for _ in range(4)]
    for game, move in zip(games, ("r1c1", "r1c2", "r2c1", "r2c2"), strict=True):
        game.play(move)
        assert pickle.loads(pickle.dumps(game)).key() == game.key()
        assert pickle.loads(pickle.dumps(key := game.turn.state.key())) == key
    assert len({game.key() for game in games}) == 4


class Wasteful(Open):
    def play(self, at):
        self.cells[at] = self.player
        self.score = len(sorted(n * at % 101 for n in range(2000)))
        if EMPTY not in self.cells:
            self.draw()


@pytest.mark.slow
@needs_numba
def test_a_profile_puts_the_costliest_line_first():
    share, place, *source = profile_rules(rules_of(Wasteful), seconds=0.5).splitlines()[0].split()
    assert int(share.strip("%")) > 80
    assert place == f"test_wherever_written.py:{Wasteful.play.__code__.co_firstlineno + 2}"
    assert source[0] == "self.score"
    with pytest.raises(PluginError, match="randint does not compile"):
        profile_rules(rules_of(Unseeded))


def test_only_array_rules_are_profiled_and_for_some_time():
    with pytest.raises(OptionsError, match="only array rules"):
        profile_rules(gridkit.create("clicker").rules)
    with pytest.raises(OptionsError, match="seconds must be a positive number"):
        profile_rules(HandsRules(), seconds=0)
