"""The four exact searches that `gridkit.analysis` offers."""

from collections.abc import Iterable
from typing import Any, Generic

import attrs

from gridkit._backend.policy import Backend, use_compiled
from gridkit._engine.game import Game
from gridkit._rules.secrets import SimultaneousRules
from gridkit._search.backends import Searches, run
from gridkit._search.budget import Budget, Progress, Steps
from gridkit._search.expanding import children, result_for
from gridkit._search.mirrors import alike_lines, usable_symmetries
from gridkit._search.positions import Steppable, check_game, legal_moves
from gridkit._search.solver import Solver
from gridkit._symmetry import Symmetry
from gridkit._values.diff import MoveT
from gridkit._values.errors import OptionsError
from gridkit._values.integers import as_integer

_GRAPH_KERNELS = ("graph_kernel",)
_SOLVER_KERNELS = ("proof_kernel", "graph_kernel")


@attrs.frozen(kw_only=True)
class Solution(Generic[MoveT]):
    """A position's result under perfect play. Only `solve` makes these."""

    value: float
    """The return of the player to move: 1, 0 or -1. Endless play is a draw."""
    move: MoveT
    """A move that keeps that value. Playing such moves wins a won game."""
    line: tuple[MoveT, ...]
    """That move and perfect replies, until the game ends or a position comes again."""


def solve(
    game: Game[Any, MoveT],
    *,
    seconds: float | None = None,
    memory_mb: float = 1024,
    symmetries: str | Iterable[str] = (),
    backend: Backend = "auto",
    progress: Progress | None = None,
) -> Solution[MoveT]:
    """Who wins a game of two players without chance or secrets, and how.

    Args:
        game: The position to solve. It is not changed.
        seconds: The most time. By default there is no limit.
        memory_mb: The most memory for the search's tables.
        symmetries: Names of symmetries that the game has, as `check_game` takes and tests them.
        backend: "auto" compiles array rules once a search proves long.
        progress: Called about ten times a second with how many more positions were searched.

    Raises:
        BudgetError: The time or the memory ran out.
        OptionsError: It is not such a game.
        IllegalMoveError: The game is over.

    Examples:
        >>> import gridkit
        >>> solve(gridkit.create("connect-four", cols=4, rows=3, connect=3)).value
        1.0
    """
    budget = Budget(seconds, memory_mb, progress)
    mirrors = _check_for_solving(game, backend, symmetries)
    legal_moves(game)

    def job(searches: Searches) -> Steps[Solution[MoveT]]:
        solver, root = (yield from _solver(game, searches, mirrors)), searches.root
        verdict = yield from solver.solve(root, _has_repeated(game))
        line = yield from solver.line(root, verdict)
        return Solution(value=float(verdict.value), move=verdict.move, line=tuple(line))

    return run(job, game, budget, backend, _SOLVER_KERNELS)


def move_values(
    game: Game[Any, MoveT],
    *,
    seconds: float | None = None,
    memory_mb: float = 1024,
    symmetries: str | Iterable[str] = (),
    backend: Backend = "auto",
    progress: Progress | None = None,
) -> dict[MoveT, float]:
    """Each legal move's value for the player who makes it: 1, 0 or -1.

    It takes the same games and arguments as `solve`. A game that is over has no moves.

    Examples:
        >>> import gridkit
        >>> values = move_values(gridkit.create("connect-four", cols=3, rows=3, connect=3))
        >>> list(values.values())
        [0.0, 0.0, 0.0]
    """
    budget = Budget(seconds, memory_mb, progress)
    mirrors = _check_for_solving(game, backend, symmetries)

    def job(searches: Searches) -> Steps[dict[MoveT, float]]:
        solver, player = (yield from _solver(game, searches, mirrors)), game.turn.player
        values = {}
        for move, child in children(searches.root):
            if child.outcome is not None:
                values[move] = float(result_for(player, child))
            else:
                value = yield from solver.value(child)
                values[move] = float(value if child.turn.player == player else -value)
        return values

    return {} if game.is_over else run(job, game, budget, backend, _SOLVER_KERNELS)


def shortest(
    game: Game[Any, MoveT],
    *,
    seconds: float | None = None,
    memory_mb: float = 1024,
    backend: Backend = "auto",
    progress: Progress | None = None,
) -> list[MoveT] | None:
    """The fewest moves that win a solo game without chance or secrets; `None` if no moves do.

    Of equally short solutions, it is the first in the order of the legal moves. A game that is won
    already needs no moves. The arguments and errors are those of `solve`.
    """
    budget = Budget(seconds, memory_mb, progress)
    _check(game, backend)
    if len(game.players) > 1:
        raise OptionsError(f"shortest needs a solo game, and {game.name} is not one; try solve")
    if game.outcome is not None:
        return [] if game.outcome.winner else None

    def job(searches: Searches) -> Steps[list[MoveT] | None]:
        graph = searches.graph("win", budget.memory)
        while (yield from graph.grow()):
            pass
        return graph.solution

    return run(job, game, budget, backend, _GRAPH_KERNELS)


def count_positions(
    game: Game[Any, Any],
    depth: int | None = None,
    *,
    seconds: float | None = None,
    memory_mb: float = 1024,
    backend: Backend = "auto",
    progress: Progress | None = None,
) -> list[int]:
    """How many distinct positions are first reached at each ply, from 1 at ply 0.

    The list ends at `depth`, or at the last ply that has any. Positions differ as `game.key()`
    does, but finished games only by their boards, scores and returns. It takes any game without
    chance or secrets. The other arguments and the errors are those of `solve`.

    Examples:
        >>> import gridkit
        >>> count_positions(gridkit.create("connect-four"), 4)
        [1, 7, 49, 238, 1120]
    """
    budget = Budget(seconds, memory_mb, progress)
    _check(game, backend, allows_rounds=True)
    deepest = float("inf") if depth is None else as_integer(depth, "depth", low=0)

    def job(searches: Searches) -> Steps[list[int]]:
        graph = searches.graph("count", budget.memory)
        while len(graph.counts) <= deepest and (yield from graph.grow()):
            pass
        return graph.counts

    return [1] if game.is_over else run(job, game, budget, backend, _GRAPH_KERNELS)


def _check(game: Game[Any, Any], backend: Backend, allows_rounds: bool = False) -> None:
    check_game(game)
    use_compiled(backend, worthwhile=False)
    advice = "; try analysis.survey, or an agent's analyze"
    if game.rules.has_secrets:
        raise OptionsError(f"{game.name} has secrets, so it has no exact answer{advice}")
    if isinstance(game.rules, SimultaneousRules) and not allows_rounds:
        raise OptionsError(f"{game.name} has simultaneous moves, so it has no exact answer{advice}")


def _check_for_solving(
    game: Game[Any, Any], backend: Backend, symmetries: str | Iterable[str]
) -> list[Symmetry]:
    _check(game, backend)
    if (seats := len(game.players)) != 2:
        advice = "shortest" if seats == 1 else "analysis.survey"
        raise OptionsError(
            f"only a game of two players can be solved, and {game.name} has {seats}; try {advice}"
        )
    return usable_symmetries(game, symmetries)


def _solver(game: Game[Any, Any], searches: Searches, mirrors: list[Symmetry]) -> Steps[Solver]:
    def after(line: Iterable[Any]) -> Steppable:
        position = searches.root.copy()
        for move in line:
            position.advance(move)
        return position

    pairs = (yield from alike_lines(game, mirrors)) if mirrors else []
    return Solver(searches, [(after(skipped), after(kept)) for skipped, kept in pairs])


def _has_repeated(game: Game[Any, Any]) -> bool:
    """Whether the game has been in its present position before."""
    earlier = game.copy()
    while earlier.can_undo:
        earlier.undo()
        if earlier.board == game.board and earlier.key() == game.key():
            return True
    return False
