"""A hint in any game: the rules' own, an exact move, or a search's."""

import contextlib
import time
from collections import Counter
from typing import Any

from gridkit._engine.game import Game
from gridkit._engine.internal import random_state
from gridkit._rules.hints import ExplainedRules, Hint, HintStep
from gridkit._rules.rules import Rules
from gridkit._search.exact import shortest, solve
from gridkit._search.limits import checked_seconds
from gridkit._search.positions import guess, is_scored, legal_moves
from gridkit._values.diff import MoveT
from gridkit._values.errors import BudgetError, OptionsError
from gridkit._values.random import Random
from gridkit.agents._agents import MonteCarloAgent

_MEMORY_MB = 128
_MOST_GUESSES = 200
_VERDICTS = {
    1: "With best play, it wins.",
    0: "With best play, it draws, and no move does better.",
    -1: "Against best play, every move loses.",
}


def hint(game: Game[Any, MoveT], *, seconds: float = 1.0, seed: int | None = None) -> Hint[MoveT]:
    """A good move for the player to move, with steps that explain and draw it.

    It is the rules' own hint if they have one, else an exact move if that takes under half of
    `seconds`, else a search's. It uses only what that player knows, and marks the game as assisted.

    Raises:
        IllegalMoveError: The game is over.
        GridkitError: The game has secrets that its rules cannot deal afresh.

    Examples:
        >>> import gridkit
        >>> game = gridkit.create("connect-four")
        >>> for move in "121212":
        ...     _ = game.play(move)
        >>> found = hint(game, seconds=10)
        >>> found.source, found.steps[-1].explanation
        ('exact', 'Try 1. It wins at once.')
    """
    deadline, random = time.monotonic() + checked_seconds(seconds), Random(seed)
    legal_moves(game)
    found = _explained(game, random)
    if found is None:
        imagined = guess(game, random)
        move, reason, source = (
            _finishing(imagined, random, deadline)
            or _exact(game, _left(deadline) / 2)
            or _searched(game, random, _left(deadline))
        )
        marked = _targets(imagined, move)
        step = HintStep(
            reason.format(move), {"highlights": {"placement": marked}} if marked else {}
        )
        found = Hint(move, [step], source=source)
    game.mark_assisted()
    return found


_Advice = tuple[Any, str, Any]
"""A move, a text with a place for it, and the source."""


def _left(deadline: float) -> float:
    return max(deadline - time.monotonic(), 0.001)


def _explained(game: Game[Any, MoveT], random: Random) -> Hint[MoveT] | None:
    if not isinstance(rules := game.rules, ExplainedRules):
        return None
    can_hide = not rules.has_secrets or type(rules).redeal is not Rules.redeal
    found: Hint[MoveT] | None = rules.explain((guess(game, random) if can_hide else game).turn)
    return found


def _finishing(imagined: Game[Any, Any], random: Random, deadline: float) -> _Advice | None:
    """A solo game's `finishing_move`, which is right only for the secrets that it is shown."""
    if len(imagined.players) > 1 or (move := imagined.rules.finishing_move(imagined.turn)) is None:
        return None
    if not imagined.rules.has_secrets:
        return move, "Try {}. It leads towards the solution.", "rules"
    halfway, solved = deadline - _left(deadline) / 2, imagined.copy()
    moves: list[Any] = []
    while move is not None and (not moves or time.monotonic() < halfway):
        moves += [move] * imagined.can_play(move)
        solved.play(move)
        move = None if solved.is_over else solved.rules.finishing_move(solved.turn)
    # Of the moves that solve one guess at the secrets, take the safest in others.
    losses: Counter[Any] = Counter()
    for _ in range(_MOST_GUESSES):
        other = guess(imagined, random)
        losses.update(move for move in moves if _loses(other, move))
        if time.monotonic() > deadline:
            break
    move = min(moves, key=losses.__getitem__)
    reason = "It is a guess, but the safest found" if losses[move] else "It looks safe"
    return move, f"Try {{}}. {reason}.", "search"


def _loses(game: Game[Any, Any], move: Any) -> bool:
    outcome = game.copy().play(move).outcome if game.can_play(move) else None
    return outcome is not None and outcome.winner is None


def _exact(game: Game[Any, Any], seconds: float) -> _Advice | None:
    """The exact searches refuse a game with secrets, and stop at the first random draw."""
    with contextlib.suppress(BudgetError, OptionsError):
        if len(game.players) > 1:
            solution = solve(game, seconds=seconds, memory_mb=_MEMORY_MB)
            is_last = solution.value > 0 and len(solution.line) == 1
            reason = "It wins at once." if is_last else _VERDICTS[int(solution.value)]
            return solution.move, f"Try {{}}. {reason}", "exact"
        if not is_scored(game):  # Where there is a score, the quickest win is seldom the best.
            moves = shortest(game, seconds=seconds, memory_mb=_MEMORY_MB)
            if not moves:
                reason = "This position cannot be won, by {} or any other move. Undo some moves."
                return game.legal_moves()[0], reason, "exact"
            reason = f"The shortest solution has {len(moves)} moves." if moves[1:] else "It wins."
            return moves[0], f"Try {{}}. {reason}", "exact"
    return None


def _searched(game: Game[Any, Any], random: Random, seconds: float) -> _Advice:
    move = MonteCarloAgent(seconds=seconds, seed=random.below(2**64)).choose(game)
    return move, "Try {}. It did best in a short search.", "search"


def _targets(imagined: Game[Any, Any], move: Any) -> tuple[Any, ...]:
    """Where a move is made: the cells to click, a side, a small mark, or what a key changes."""
    changed: tuple[Any, ...] = ()
    if imagined.can_play(move):
        after = imagined.copy()
        changed = tuple(after.play(move).positions)
        if random_state(after.turn.random) != random_state(imagined.turn.random):
            changed = ()  # The real game would change other cells.
    clicks = [gesture for gesture in imagined.rules.gestures(move) if gesture.path]
    if not clicks:
        return () if imagined.rules.has_secrets else changed
    # Any cell of a column drops a disc, so point at the one where it lands.
    click = min(clicks, key=lambda gesture: gesture.path[-1] not in changed)
    part = click.edge or click.mark
    return ((click.path[-1], part),) if part else click.path
