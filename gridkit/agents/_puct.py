"""Tree search guided by an evaluator, as in AlphaZero."""

import math
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, cast

from gridkit._engine.game import Game
from gridkit._engine.internal import bare_position, frame_of, game_at
from gridkit._search.limits import check_function, checked_seconds, is_number
from gridkit._search.positions import blaming_the_rules, guess
from gridkit._values.diff import MoveT
from gridkit._values.errors import OptionsError, quote
from gridkit._values.integers import as_integer
from gridkit._values.random import Random
from gridkit.agents._analysis import Analysis
from gridkit.agents._compiling import searching
from gridkit.agents._evaluating import as_estimate
from gridkit.agents._tree import Node, Tree

Evaluator = Callable[[list[Game[Any, Any]]], Iterable[tuple[Any, Any]]]


class PUCTAgent:
    """Tree search guided by an evaluator's priors and values (PUCT), as in AlphaZero.

    It searches what the player to move knows, and proves wins and losses where it can.

    Args:
        evaluator: Takes a list of unfinished games, which it must not change, and gives a pair
            `(priors, value)` for each. `priors` are weights for `game.legal_moves()`: a sequence in
            that order, a mapping from move to weight, or `None` for equal weights. `value` is the
            expected return of the player to move, or a mapping with each player's.
        simulations: The most for a move; 200 if neither limit is given.
        seconds: The most time for a move, or for a call of `analyze_many`.
        exploration: The weight of the priors against the values.
        noise: The share of Dirichlet noise in the root's priors, from 0 to 1. Self-play uses 0.25.
        seed: By default a fresh one.

    Examples:
        >>> import gridkit
        >>> game = gridkit.create("connect-four")
        >>> for move in "12121":
        ...     _ = game.play(move)
        >>> PUCTAgent(lambda games: [(None, 0.0) for _ in games], simulations=50).choose(game)
        Drop(0)
    """

    def __init__(
        self,
        evaluator: Evaluator,
        *,
        simulations: int | None = None,
        seconds: float | None = None,
        exploration: float = 1.5,
        noise: float = 0.0,
        seed: int | None = None,
    ) -> None:
        check_function(evaluator, "evaluator")
        if simulations is None:
            simulations = 200 if seconds is None else sys.maxsize
        if not (is_number(exploration) and 0 < exploration < math.inf):
            raise OptionsError(f"exploration must be a number above 0, not {quote(exploration)}")
        if not (is_number(noise) and 0 <= noise <= 1):
            raise OptionsError(f"noise must be a number from 0 to 1, not {quote(noise)}")
        self._simulations = as_integer(simulations, "simulations", low=1)
        self._evaluator, self._seconds = evaluator, checked_seconds(seconds)
        self._exploration, self._noise = float(exploration), float(noise)
        self.reseed(seed)

    def reseed(self, seed: int | None) -> None:
        """Start afresh, as an agent made with this seed."""
        self._random = Random(seed)

    def choose(self, game: Game[Any, MoveT]) -> MoveT:
        """The best move. Raises `IllegalMoveError` if the game is over."""
        move: MoveT = self._search([game])[0].best(game)
        return move

    def analyze(self, game: Game[Any, MoveT]) -> Analysis[MoveT]:
        """Search the game, and report the visits, values and best line."""
        return self.analyze_many([game])[0]

    def analyze_many(self, games: Iterable[Game[Any, MoveT]]) -> list[Analysis[MoveT]]:
        """Search several games side by side. Each call of the evaluator gets a leaf from each.

        The results are those of calling `analyze` on each game in turn.
        """
        games = list(games)
        pairs = zip(self._search(games), games, strict=True)
        return [tree.analysis(game.legal_moves()) for tree, game in pairs]

    def _search(self, games: list[Game[Any, Any]]) -> "list[_Guided]":
        with searching(games, self._seconds) as deadline:
            trees = [self._plant(guess(game, self._random), deadline) for game in games]
            self._grow(trees)
        return trees

    def _plant(self, imagined: Game[Any, Any], deadline: float) -> "_Guided":
        with blaming_the_rules(imagined):
            return _Guided(imagined, self._exploration, deadline)

    def _grow(self, trees: "list[_Guided]") -> None:
        roots = [(tree, tree.game) for tree in trees if not tree.root.proof]
        for (tree, root), (priors, value) in zip(roots, self._evaluate(roots), strict=True):
            tree.start(priors, as_estimate(value, root)[tree.root.player], self._noise)
        while leaves := [
            (tree, leaf) for tree in trees if (leaf := tree.next_leaf(self._simulations))
        ]:
            for (tree, leaf), (priors, value) in zip(leaves, self._evaluate(leaves), strict=True):
                tree.expand(leaf, priors, value)

    def _evaluate(self, leaves: Sequence[tuple[Tree, Game[Any, Any]]]) -> list[tuple[Any, Any]]:
        frames = [frame_of(leaf) for _, leaf in leaves]
        answers = self._evaluator([leaf for _, leaf in leaves]) if leaves else []
        answers = list(answers) if isinstance(answers, Iterable) else []
        if any(frame_of(leaf) is not was for (_, leaf), was in zip(leaves, frames, strict=True)):
            raise OptionsError("the evaluator changed a game; it may try moves on game.copy()")
        are_pairs = all(isinstance(each, tuple | list) and len(each) == 2 for each in answers)
        if len(answers) != len(leaves) or not are_pairs:
            raise OptionsError(
                f"the evaluator must give one pair (priors, value) for each of its {len(leaves)}"
                " games; for two arrays, return zip(priors, values)"
            )
        return answers


class _Guided(Tree):
    def __init__(self, game: Game[Any, Any], exploration: float, deadline: float) -> None:
        super().__init__(game, bare_position(game).copy(), deadline)
        self._exploration, self._grown = exploration, self.root

    def start(self, priors: Any, value: float, noise: float) -> None:
        root = self.root
        root.priors, root.total = _normalized(priors, root.moves), value
        if noise:
            alpha = min(10 / len(root.moves), 1.0)
            draws = [self._random.gammavariate(alpha, 1.0) for _ in root.moves]
            pairs = zip(root.priors, _normalized(draws, root.moves), strict=True)
            root.priors = [(1 - noise) * prior + noise * draw for prior, draw in pairs]

    def next_leaf(self, simulations: int) -> Game[Any, Any] | None:
        """The next position to evaluate; `None` once the search is done."""
        root = self.root
        while root.proof is None and root.visits < simulations:
            if time.monotonic() > self._deadline:
                root.tried = root.tried or [root.priors.index(max(root.priors))]
                break
            with blaming_the_rules(self.game):
                if (leaf := self.descend()) is not None:
                    self._grown = self.grow(leaf)
                    return game_at(cast("Any", leaf.copy()), self.game)
        return None

    def expand(self, leaf: Game[Any, Any], priors: Any, value: Any) -> None:
        node, returns = self._grown, as_estimate(value, leaf)
        node.priors, node.total = _normalized(priors, node.moves), returns[node.player]
        self.back_up(returns)

    def _grows_at_once(self, node: Node, index: int) -> bool:
        return False

    def _select(self, node: Node, choices: list[int]) -> int:
        counts, totals, priors = node.counts, node.totals, node.priors
        scale = (self._high - self._low) / 2 if self._high > self._low else 1.0
        reach = self._exploration * scale * math.sqrt(node.visits + 1)
        untried = node.total / (node.visits + 1)  # The node's mean, with its own evaluation.
        best, most = choices[0], -math.inf
        for index in choices:
            count = counts[index]
            value = totals[index] / count if count else untried
            if (promise := value + reach * priors[index] / (count + 1)) > most:
                best, most = index, promise
        return best


def _normalized(priors: Any, moves: Sequence[Any]) -> list[float]:
    """Weights that sum to 1. If all are 0, they are made equal."""
    if priors is None:
        return [1 / len(moves)] * len(moves)
    if isinstance(priors, Mapping):
        if priors and not any(move in priors for move in moves):
            raise OptionsError(f"priors must have legal moves as keys, unlike {quote(priors)}")
        priors = [priors.get(move, 0.0) for move in moves]
    try:
        weights = list(map(float, priors.tolist() if hasattr(priors, "tolist") else priors))
    except (TypeError, ValueError):
        raise OptionsError(f"priors must be numbers, not {quote(priors)}") from None
    if len(weights) != len(moves):
        raise OptionsError(f"the evaluator gave {len(weights)} priors for {len(moves)} legal moves")
    if not 0 <= (total := sum(weights)) < math.inf or min(weights) < 0:
        raise OptionsError(f"priors must be finite and not negative, unlike {quote(weights)}")
    return [weight / total if total else 1 / len(moves) for weight in weights]
