"""A hint in any game: the rules' own, an exact move, or the tree search's."""

import time
from typing import Any

from gridkit._engine.game import Game
from gridkit._rules.hints import ExplainedRules, Hint, HintStep
from gridkit._rules.rules import Rules
from gridkit._values.diff import MoveT
from gridkit._values.random import Random
from gridkit.agents._agents import MonteCarloAgent
from gridkit.agents._limits import checked_seconds
from gridkit.agents._positions import guess, legal_moves


def hint(game: Game[Any, MoveT], *, seconds: float = 1.0, seed: int | None = None) -> Hint[MoveT]:
    """A good move for the player to move, with steps that explain and draw it.

    It is the rules' own hint if they have one, else an exact move if that takes under half of
    `seconds`, else the tree search's. It uses only what that player knows, and marks the game as
    assisted. Raises `IllegalMoveError` if the game is over.
    """
    deadline, random = time.monotonic() + checked_seconds(seconds), Random(seed)
    legal_moves(game)
    found = _from_the_rules(game, random)
    if found is None:
        left = max(deadline - time.monotonic(), 0.001)
        move = MonteCarloAgent(seconds=left, seed=random.below(2**64)).choose(game)
        step = _step(guess(game, random), move, "It did best in a short search.")
        found = Hint(move, [step], source="search")
    game.mark_assisted()
    return found


def _from_the_rules(game: Game[Any, MoveT], random: Random) -> Hint[MoveT] | None:
    rules = game.rules
    if isinstance(rules, ExplainedRules):
        can_redeal = rules.has_secrets and type(rules).redeal is not Rules.redeal
        explained: Hint[MoveT] | None = rules.explain(
            (guess(game, random) if can_redeal else game).turn
        )
        if explained is not None:
            return explained
    if len(game.players) == 1 and not rules.has_secrets:
        imagined = guess(game, random)
        if (move := rules.finishing_move(imagined.turn)) is not None:
            return Hint(move, [_step(imagined, move, "It leads towards the solution.")])
    return None


def _step(imagined: Game[Any, Any], move: Any, reason: str) -> HintStep:
    cells = _cells_of(imagined, move)
    return HintStep(f"Try {move}. {reason}", {"highlights": {"placement": cells}} if cells else {})


def _cells_of(imagined: Game[Any, Any], move: Any) -> tuple[Any, ...]:
    paths = [gesture.path for gesture in imagined.rules.gestures(move) if gesture.path]
    if len(paths) == 1 or not imagined.can_play(move):
        return paths[0] if paths else ()
    changed = imagined.copy().play(move).positions
    return min(paths, key=lambda path: path[-1] not in changed, default=())
