"""Hypothesis strategies, for the properties of a game's own."""

from collections.abc import Mapping
from typing import Any

import attrs
from hypothesis import currently_in_test_context, note
from hypothesis import strategies as st

from gridkit._engine.game import Game
from gridkit._registry.registry import AnyRules, Registry, game_info
from gridkit._rules.options import Option
from gridkit._values.board import Board
from gridkit._values.errors import OptionsError
from gridkit._values.integers import as_integer
from gridkit._values.position import Position
from gridkit._values.random import Random, checked_seed
from gridkit.testing._laws import NEVER_RAISE
from gridkit.testing._reporting.messages import message
from gridkit.testing._run import Run
from gridkit.testing._trials.near_misses import illegal_moves_of
from gridkit.testing._trials.subject import subject_for
from gridkit.testing._trials.trial import written

seeds = st.integers(0, 2**32)
_EXPLORING = 0.5  # With no laws to check, this part of a run's work reaches as many positions.


def positions(board: Board[Any]) -> st.SearchStrategy[Position]:
    """Positions on a board."""
    return st.builds(Position, st.integers(0, board.rows - 1), st.integers(0, board.cols - 1))


def options(
    name: AnyRules, *, registry: Registry | None = None
) -> st.SearchStrategy[dict[str, Any]]:
    """Valid options for a game: its presets, and small values of what `option()` declares."""
    info = game_info(name, registry)
    values = {key: each for key, o in info.options.items() if (each := _values(o)) is not None}

    def is_valid(chosen: dict[str, Any]) -> bool:
        try:
            info.configure(**chosen)
        except OptionsError:
            return False
        return True

    presets = st.sampled_from([{}, *info.presets.values()]).map(dict)
    return presets | st.fixed_dictionaries({}, optional=values).filter(is_valid)


def _values(option: Option) -> st.SearchStrategy[Any] | None:
    if option.choices is not None:
        return st.sampled_from(option.choices)
    if isinstance(option.default, bool):
        return st.booleans()
    if option.low is None:
        return None
    high = int(max(option.default or 0, option.low)) + 3
    return st.integers(option.low, high if option.high is None else min(high, option.high))


@st.composite
def _games(
    draw: st.DrawFn, name: AnyRules, chosen: Any, max_moves: int, registry: Registry | None
) -> Game[Any, Any]:
    info, seed = game_info(name, registry), draw(seeds)
    game = Game(info.configure(**draw(chosen)), seed=seed, name=info.name)
    for _ in range(draw(st.integers(0, max_moves))):
        if not game.is_over:
            game.play(draw(legal_moves(game)))
    return game


def games(
    name: AnyRules,
    *,
    options: Mapping[str, Any] | st.SearchStrategy[dict[str, Any]] | None = None,
    max_moves: int = 50,
    registry: Registry | None = None,
) -> st.SearchStrategy[Game[Any, Any]]:
    """Games in mid-play, some of them over. `options` are fixed ones, or a strategy."""
    chosen = options if isinstance(options, st.SearchStrategy) else st.just(options or {})
    return _games(name, chosen, max_moves, registry)


def rare_games(
    name: AnyRules,
    *,
    options: Mapping[str, Any] | None = None,
    seed: int = 0,
    effort: int = 1,
    registry: Registry | None = None,
) -> st.SearchStrategy[Game[Any, Any]]:
    """Games at the rare positions that `check_game` steers towards, such as a ko or a promotion.

    It explores once, when a test first needs it, and shrinks towards shorter games. `seed` and
    `effort` are as for `check_game`.
    """
    subject = subject_for(name, options, registry)
    subject = attrs.evolve(subject, options=subject.options or subject.rules().options)
    seed, effort = checked_seed(seed), as_integer(effort, "effort", low=1)

    def noted(game: Game[Any, Any]) -> Game[Any, Any]:
        if currently_in_test_context():
            note(subject.script(game.seed, written(game.history)))
        return game.copy()

    def explore() -> st.SearchStrategy[Game[Any, Any]]:
        run = Run(subject, [NEVER_RAISE], seed, effort * _EXPLORING, stops=True)
        run.go([], None, lambda done: None)
        for failure in run.failures.values():
            raise AssertionError(message(failure)) from failure.error
        found = run.rare_games() or [subject.create(seed)]
        return st.sampled_from(found).map(noted)

    return st.deferred(explore)


def legal_moves(game: Game[Any, Any]) -> st.SearchStrategy[Any]:
    """The moves that a game allows now; nothing, once it is over."""
    moves = game.legal_moves()
    return st.integers(0, len(moves) - 1).map(lambda index: moves[index]) if moves else st.nothing()


def illegal_moves(game: Game[Any, Any]) -> st.SearchStrategy[Any]:
    """What a game must refuse now: near misses of real moves, as objects and text, and junk."""
    now = game.copy()
    return seeds.flatmap(lambda seed: st.sampled_from(illegal_moves_of(now, Random(seed))))
