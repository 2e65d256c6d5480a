"""Tournaments in which every agent meets every other."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from typing import Any

import attrs

from gridkit._registry.registry import AnyRules, Registry
from gridkit._values.errors import OptionsError
from gridkit._values.integers import as_integer
from gridkit._values.random import Random, checked_seed
from gridkit.agents._agents import Agent
from gridkit.agents._match import Match, fixtures
from gridkit.agents._ratings import fit
from gridkit.agents._results import MatchResult, Z, identity


@attrs.frozen(kw_only=True)
class Standings:
    """The result of a round-robin, which prints as a table. Only `round_robin` makes these."""

    ratings: dict[str, float]
    """Each agent's Elo rating, best first. They average 0."""
    intervals: dict[str, tuple[float, float]]
    """The 95% confidence interval of each rating. It counts only distinct games."""
    results: dict[tuple[str, str], MatchResult]
    """How the first of any two agents did against the second: it wins by finishing ahead."""

    def __str__(self) -> str:
        width = max(len("agent"), *(len(str(name)) for name in self.ratings))
        lines = [f"{'agent':<{width}}    Elo    95% interval   points"]
        for name, rating in self.ratings.items():
            own = [result for (first, _), result in self.results.items() if first == name]
            points = sum(result.points for result in own) / len(own)
            low, high = map(round, self.intervals[name])
            lines.append(
                f"{name!s:<{width}}  {round(rating):>+5}  {low:>+5} to {high:>+5}  {points:>7.1%}"
            )
        return "\n".join(lines)


def round_robin(
    name: AnyRules,
    agents: Mapping[str, Agent],
    *,
    games: int = 100,
    options: Mapping[str, Any] | None = None,
    seed: int | None = None,
    max_moves: int = 10_000,
    opening_moves: int = 0,
    registry: Registry | None = None,
    executor: Executor | None = None,
    progress: Callable[[int], object] | None = None,
) -> Standings:
    """Play a match of `games` between every two of the named agents, and rate them.

    In a game for more players, every group that fills the seats plays a match. All matches have the
    same deals and openings. The other arguments are as for `play_games`.

    Examples:
        >>> from gridkit.agents import AlphaBetaAgent, RandomAgent
        >>> agents = {"random": RandomAgent(), "two-ply": AlphaBetaAgent(depth=2)}
        >>> list(round_robin("connect-four", agents, games=10, seed=1).ratings)
        ['two-ply', 'random']
    """
    if not isinstance(agents, Mapping):
        raise OptionsError('agents must map names to agents, as in {"random": RandomAgent()}')
    match = Match.checked(name, agents.values(), options, max_moves, opening_moves, registry)
    names, seats = list(agents), len(match.rules.players)
    if seats == 1:
        raise OptionsError(
            f"{match.name} is a solo game; give each agent a play_match with one seed"
        )
    if len(names) < seats:
        raise OptionsError(f"a round-robin of {match.name} needs at least {seats} agents")
    games, seed = as_integer(games, "games", low=1), checked_seed(seed)
    groups = list(itertools.combinations(range(len(names)), seats))
    every = (each for group in groups for each in fixtures(Random(seed), games, group))

    counts: dict[tuple[int, int], list[int]] = defaultdict(lambda: [0, 0, 0])
    seen: dict[tuple[int, int], set[int]] = defaultdict(set)
    played = match.play(every, games * len(groups), executor, progress)
    for number, (record, *_) in enumerate(played):
        group = groups[number // games]
        for (a, ours), (b, theirs) in itertools.permutations(
            zip(group, record.returns, strict=True), 2
        ):
            counts[a, b][0 if ours > theirs else 1 if ours == theirs else 2] += 1
            seen[a, b].add(hash((group, identity(record))))
    results = {pair: MatchResult(*counts[pair], distinct=len(seen[pair])) for pair in counts}

    # One game compares an agent with each of its rivals, but is still only one game's evidence.
    evidence = {
        (a, b): (result.points, result.distinct / (seats - 1))
        for (a, b), result in results.items()
        if a < b
    }
    rated = sorted(zip(names, fit(len(names), evidence), strict=True), key=lambda x: -x[1][0])
    return Standings(
        ratings={agent: elo for agent, (elo, _) in rated},
        intervals={agent: (elo - Z * error, elo + Z * error) for agent, (elo, error) in rated},
        results={(names[a], names[b]): result for (a, b), result in results.items()},
    )
