"""The solver and the searches keep to their rules, their time and their memory."""

import contextlib
import sys

import attrs
import pytest

import gridkit
from gridkit import Board, BudgetError, Game, Look, OptionsError, Outcome, Start, Step
from gridkit.agents import AlphaBetaAgent, MonteCarloAgent, PUCTAgent
from gridkit.compiled import set_backend
from gridkit_connect_four import ConnectFour, Drop, PerfectAgent, score_moves, solve
from tests.helpers import BACKENDS, counted_time, needs_numba, played, run_python


def after(rules, moves):
    game = Game(rules)
    for move in moves:
        game.play(move)
    return game


@attrs.frozen
class Misere(ConnectFour):
    """Who makes a line loses."""

    def apply(self, turn, move):
        step = ConnectFour.apply(self, turn, move)
        if step.outcome is None or step.outcome.is_draw:
            return step
        return Step(step.cells, outcome=Outcome("O" if turn.player == "X" else "X", "a line"))


@attrs.frozen
class NoFirstColumn(ConnectFour):
    def legal_moves(self, turn):
        moves = ConnectFour.legal_moves(self, turn)
        return moves[1:] if turn.board[3, 0] and moves[1:] else moves


@attrs.frozen
class Begun(ConnectFour):
    bottom_row: str = "...XO.."

    def start(self, random):
        return Start(Board.from_rows(["......."] * 5 + [self.bottom_row]))


@attrs.frozen
class Plain(ConnectFour):
    title = "Plain"

    def look(self, position, cell):
        return Look(cell or "")

    def end_reason(self, state):
        return "over"


@pytest.mark.parametrize(
    ("rules", "member"),
    [(Misere(), "apply"), (NoFirstColumn(), "legal_moves"), (Begun(bottom_row="##....."), "start")],
)
def test_the_solver_and_the_bitboard_search_refuse_a_subclass_with_other_rules(rules, member):
    game = Game(rules)
    assert rules.compiled_search(game.turn) is None
    for search in (solve, score_moves, PerfectAgent(backend="python").choose):
        with pytest.raises(OptionsError, match=f"usual rules.*overrides {member}"):
            search(game)


@pytest.mark.parametrize("rules", [Misere(), NoFirstColumn()])
def test_a_search_that_is_worth_compiling_plays_by_a_subclass_s_rules(rules):
    game = after(rules, "121212")  # By the usual rules, the first column wins.
    with set_backend("python"):  # For single moves alone, as a subclass is not searched on arrays.
        assert MonteCarloAgent(simulations=400, seed=1).choose(game) != Drop(0)


def test_a_subclass_with_other_looks_or_another_opening_is_solved():
    assert solve(after(Plain(), "4455"), backend="python") == 18
    assert solve(after(Begun(), "3425"), backend="python") == 18


@needs_numba
@pytest.mark.skipif(sys.platform != "linux", reason="it limits the address space")
def test_a_table_that_does_not_fit_in_memory_is_explained():
    code = """if True:
        import resource, gridkit, gridkit_connect_four as c4
        resource.setrlimit(resource.RLIMIT_AS, (32 << 30, 32 << 30))
        try:
            c4.solve(gridkit.create("connect-four"), table_mb=65536, backend="compiled")
        except gridkit.OptionsError as error:
            print(error)"""
    assert "not enough memory for table_mb=65536" in run_python(code)


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_table_past_the_documented_size_is_refused(backend):
    with pytest.raises(OptionsError, match="table_mb must be"):
        solve(gridkit.create("connect-four"), table_mb=10**9, backend=backend)


@needs_numba
def test_sums_and_products_in_the_kernels_wrap():
    from gridkit.compiled.kernels import inline
    from gridkit_connect_four._bit_kernels import add, multiply

    # LLVM turns both comparisons into True if it may assume that nothing overflows.
    grows = inline(lambda x: (add(x, 1) > x, multiply(x, 2) > x or x <= 0))
    assert (grows(5), grows(2**63 - 1)) == ((True, True), (False, False))


@pytest.mark.parametrize(
    "search",
    [
        lambda game: solve(game, seconds=0.02),
        lambda game: score_moves(game, seconds=0.02),
        lambda game: PerfectAgent(seconds=0.02, seed=1).choose(game),
        lambda game: MonteCarloAgent(seconds=0.02, seed=1).choose(game),
        lambda game: AlphaBetaAgent(seconds=0.02, seed=1).choose(game),
        lambda game: PUCTAgent(lambda g: [(None, 0)] * len(g), seconds=0.02, seed=1).choose(game),
    ],
    ids=["solve", "score_moves", "perfect", "monte-carlo", "alpha-beta", "puct"],
)
def test_a_time_limit_holds_on_the_largest_board(search):
    game = played("connect-four", "500 500", cols=1000, rows=1000)
    with counted_time() as clock, contextlib.suppress(BudgetError):
        search(game)
    assert 0.02 <= clock.now < 0.03
