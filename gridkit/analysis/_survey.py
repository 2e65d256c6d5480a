"""What a game is like in play: who wins from which seat, how long it lasts, and how it branches."""

import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

import attrs

from gridkit._engine.game import Game
from gridkit._engine.internal import is_seeded
from gridkit._registry.registry import AnyRules, Registry
from gridkit._search.positions import legal_moves
from gridkit._values.errors import OptionsError
from gridkit._values.integers import as_integer
from gridkit._values.random import Random
from gridkit.agents._agents import Agent
from gridkit.agents._match import Fixture, Match, Played
from gridkit.agents._results import identity, mean_interval, share_interval


@attrs.frozen
class Estimate:
    """A mean or a share, as a sample of games shows it."""

    value: float
    """The figure in the sample."""
    interval: tuple[float, float]
    """Its 95% confidence interval, which counts only distinct games."""


@attrs.frozen(kw_only=True)
class Survey:
    """What `survey` found, which prints as a table. Shares are of all the games, from 0 to 1."""

    games: int
    """How many were played."""
    distinct: int
    """How many different games there were."""
    wins: dict[str, Estimate]
    """The share that each player won, alone or in a shared first place."""
    draws: Estimate
    """The share in which all the players finished level."""
    unfinished: Estimate
    """The share that were stopped at `max_moves`."""
    length: Estimate
    """The mean number of moves in a game."""
    lengths: tuple[int, ...] = attrs.field(repr=False)
    """The number of moves in each game."""
    branching: Estimate
    """The mean number of legal moves that the agent chose from."""
    score: Estimate | None
    """The mean final score; `None` if the game keeps none."""

    def __str__(self) -> str:
        shares = {f"{player} wins": share for player, share in self.wins.items()}
        shares |= {"draws": self.draws, "unfinished": self.unfinished}
        means = {"length": self.length, "branching": self.branching, "score": self.score}
        rows = [(label, share, ".1%") for label, share in shares.items()]
        rows += [(label, mean, ".1f") for label, mean in means.items() if mean is not None]
        width = max(len(label) for label, _, _ in rows)
        lines = [f"{self.games} games, {self.distinct} distinct, with 95% intervals"]
        for label, estimate, style in rows:
            value, low, high = (format(x, style) for x in (estimate.value, *estimate.interval))
            lines.append(f"{label:<{width}}  {value:>7}  ({low} to {high})")
        return "\n".join(lines)


def survey(
    game: Game[Any, Any] | AnyRules,
    agent: Agent,
    *,
    games: int = 100,
    options: Mapping[str, Any] | None = None,
    seed: int | None = None,
    max_moves: int = 10_000,
    opening_moves: int = 0,
    registry: Registry | None = None,
    executor: Executor | None = None,
    progress: Callable[[int], object] | None = None,
) -> Survey:
    """Let copies of one agent play any game from every seat, and report on the game.

    `game` is a name, a rules class or object, or a new `Game`: each game is then a fresh deal. A
    `Game` that is under way, or began on a given board, is played on from `game.imagine()`. The
    other arguments are as for `agents.play_games`, and the result is the same on any executor.

    Examples:
        >>> from gridkit.agents import RandomAgent
        >>> found = survey("connect-four", RandomAgent(), games=200, seed=1)
        >>> found.wins["X"].value > found.wins["O"].value
        True
    """
    start = None
    if isinstance(game, Game):
        if options:
            raise OptionsError("options= goes with a name or rules; a Game has its own")
        if game.can_undo or not is_seeded(game):
            legal_moves(game)
            start = game.imagine(0)  # It has no history or subscribers to send to a worker.
        game = game.rules
    match = Match.checked(game, [agent], options, max_moves, opening_moves, registry)
    match = match._replace(start=start, counts_choices=True)
    games, random = as_integer(games, "games", low=1), Random(seed)
    seats = [0] * len(match.rules.players)
    every = (
        Fixture(random.below(2**53), seats, 0, [random.below(2**53) for _ in seats])
        for _ in range(games)
    )
    return _summary(match.play(every, games, executor, progress), match)


def _summary(results: Iterable[Played], match: Match) -> Survey:
    wins = dict.fromkeys(match.rules.players, 0)
    draws = unfinished = 0
    seen, lengths, choices, scores = set(), [], [], []
    for record, is_finished, choice_count in results:
        seen.add(hash(identity(record)))
        lengths.append(len(record.moves))
        choices.append(choice_count)
        scores += [] if record.score is None else [record.score]
        unfinished += not is_finished
        draws += is_finished and record.is_draw
        for seat, player in enumerate(record.players):
            is_first = len(wins) > 1 and record.returns[seat] == max(record.returns) > 0
            wins[player] += is_first or record.winner == seat

    def share(count: int) -> Estimate:
        return Estimate(count / len(lengths), share_interval(count / len(lengths), len(seen)))

    def mean(values: Sequence[float]) -> Estimate:
        value = statistics.fmean(values)
        return Estimate(value, mean_interval(values, len(seen)) or (value, value))

    # Branching is a ratio of two sums. These terms have its mean and error (the delta method).
    turns = [max(length - match.opening_moves, 0) for length in lengths]
    ratio, usual = sum(choices) / (sum(turns) or 1), statistics.fmean(turns) or 1
    terms = [ratio + (count - ratio * n) / usual for count, n in zip(choices, turns, strict=True)]
    return Survey(
        games=len(lengths),
        distinct=len(seen),
        wins={player: share(count) for player, count in wins.items()},
        draws=share(draws),
        unfinished=share(unfinished),
        length=mean(lengths),
        lengths=tuple(lengths),
        branching=mean(terms),
        score=mean(scores) if scores else None,
    )
