"""Matches: many seeded games between agents, who take turns at the seats."""

import functools
import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any, NamedTuple

from gridkit._engine.game import Game
from gridkit._engine.internal import frame_of, random_state
from gridkit._registry.registry import AnyRules, Registry, game_info
from gridkit._rules.rules import Rules
from gridkit._search.positions import is_scored
from gridkit._values.errors import GridkitError, OptionsError
from gridkit._values.integers import as_integer
from gridkit._values.random import Random
from gridkit.agents._agents import Agent
from gridkit.agents._copies import Copier, is_large
from gridkit.agents._results import GameRecord, MatchResult
from gridkit.bulk import map_chunks

_OPENING_TRIES = 100


def play_games(
    name: AnyRules,
    agents: Sequence[Agent],
    *,
    games: int = 100,
    options: Mapping[str, Any] | None = None,
    seed: int | None = None,
    max_moves: int = 10_000,
    opening_moves: int = 0,
    registry: Registry | None = None,
    executor: Executor | None = None,
    progress: Callable[[int], object] | None = None,
) -> Iterator[GameRecord]:
    """Stream the games of a match, in order. The records are the same on any executor.

    `name` is a game's name, rules class or rules object.

    The agents, one for each player, move round one seat each game, and each deal is played from
    every seat. A deal begins with `opening_moves` random moves, so that deterministic agents play
    different games. `executor` and `progress` are as for `gridkit.bulk.map_chunks`.

    Each game has its own copies of the agents, reseeded from `seed`. The copies share any attribute
    that is larger than a megabyte or cannot be copied, such as a model or a connection.
    """
    match = Match.checked(name, agents, options, max_moves, opening_moves, registry)
    if len(agents) != (seats := len(match.rules.players)):
        raise OptionsError(f"{match.name} needs {seats} agents, each with a choose(game)")
    games = as_integer(games, "games", low=1)
    results = match.play(fixtures(Random(seed), games, range(seats)), games, executor, progress)
    return (played.record for played in results)


def play_match(name: AnyRules, agents: Sequence[Agent], **arguments: Any) -> MatchResult:
    """The result of `play_games`, which takes the same arguments.

    Examples:
        >>> from gridkit.agents import RandomAgent
        >>> play_match("connect-four", [RandomAgent(), RandomAgent()], games=10, seed=1).games
        10
    """
    return MatchResult.of(play_games(name, agents, **arguments))


class Fixture(NamedTuple):
    """One game to be played."""

    deal: int
    entrants: Sequence[int]
    """The indexes of the agents that play."""
    seat: int
    """Where the first of them sits."""
    seeds: list[int]


def fixtures(random: Random, games: int, entrants: Sequence[int]) -> Iterator[Fixture]:
    seats = len(entrants)
    for number in range(games):
        if number % seats == 0:
            deal = random.below(2**53)
        yield Fixture(deal, entrants, number % seats, [random.below(2**53) for _ in entrants])


class Played(NamedTuple):
    record: GameRecord
    is_finished: bool
    choices: int
    """The legal moves that the agents had in all, if the match counts them."""


class Match(NamedTuple):
    """All that a worker needs to play fixtures."""

    rules: Rules[Any, Any]
    name: str
    agents: tuple[Agent, ...]
    max_moves: int
    opening_moves: int
    start: Game[Any, Any] | None = None
    """A position to play on from, in place of new deals."""
    counts_choices: bool = False

    @staticmethod
    def checked(
        game: AnyRules,
        agents: Iterable[Agent],
        options: Mapping[str, Any] | None,
        max_moves: int,
        opening_moves: int,
        registry: Registry | None,
    ) -> "Match":
        info = game_info(game, registry)
        rules, name = info.configure(**(options or {})), info.name
        agents = tuple(agents)
        if not all(hasattr(agent, "choose") and not isinstance(agent, type) for agent in agents):
            raise OptionsError(
                f"{name} needs {len(rules.players)} agents, each with a choose(game)"
            )
        max_moves = as_integer(max_moves, "max_moves", low=1)
        opening_moves = as_integer(opening_moves, "opening_moves", low=0, high=max_moves - 1)
        return Match(rules, name, agents, max_moves, opening_moves)

    def play(
        self,
        fixtures: Iterable[Fixture],
        count: int,
        executor: Executor | None,
        progress: Callable[[int], object] | None,
    ) -> Iterator[Played]:
        size = min(max(count // 32, 1), 100)
        if executor is None:
            work = functools.partial(self._play_chunk, copiers=list(map(Copier, self.agents)))
        else:
            work = functools.partial(self._play_chunk)
            if is_large(self.agents):  # A process pool pickles the agents for each chunk.
                size = max(size, math.ceil(count / (2 * (os.cpu_count() or 1))))
        return map_chunks(work, fixtures, chunk_size=size, executor=executor, progress=progress)

    def _play_chunk(self, chunk: list[Fixture], copiers: Sequence[Copier] = ()) -> list[Played]:
        copiers = copiers or list(map(Copier, self.agents))
        return [self._play(each, [copiers[i]() for i in each.entrants]) for each in chunk]

    def _play(self, fixture: Fixture, agents: list[Any]) -> Played:
        game, choices = self._open(fixture.deal), 0
        players = game.players[fixture.seat :] + game.players[: fixture.seat]
        for agent, seed in zip(agents, fixture.seeds, strict=True):
            if hasattr(agent, "reseed"):
                agent.reseed(seed)
        seated: dict[str | None, Agent] = dict(zip(players, agents, strict=True))
        for _ in range(self.max_moves - self.opening_moves):
            if game.is_over:
                break
            agent, frame = seated[game.player], frame_of(game)
            choices += len(game.legal_moves()) if self.counts_choices else 0
            move = agent.choose(game)
            if frame_of(game) is not frame:
                raise GridkitError(
                    f"{type(agent).__name__}.choose changed the game; it must only return a move,"
                    " and try moves on game.imagine()"
                )
            game.play(move)
        outcome, stopped = game.outcome, float(game.score or 0) if is_scored(game) else 0.0
        returns = game.returns() if outcome else dict.fromkeys(players, stopped)
        record = GameRecord(
            fixture.deal,
            players,
            tuple(map(str, game.history)),
            players.index(outcome.winner) if outcome and outcome.winner else None,
            outcome is None or outcome.is_draw,
            game.score,
            returns=tuple(returns[player] for player in players),
            used_seed=random_state(game.turn.random) != fixture.deal or game.rules != self.rules,
        )
        return Played(record, outcome is not None, choices)

    def _open(self, deal: int) -> Game[Any, Any]:
        """A new game after a random opening that does not end it."""
        random = Random(Random(deal).below(2**64))  # Not the game's own stream of numbers.
        for _ in range(_OPENING_TRIES):
            if self.start is None:
                game = Game(self.rules, seed=deal, name=self.name)
            else:
                game = self.start.imagine(deal)
            for _ in range(self.opening_moves):
                if not game.is_over:
                    game.play(random.choice(game.legal_moves()))
            if not (game.is_over and game.can_undo):
                return game
        raise OptionsError(
            f"{self.name} is nearly always over within opening_moves={self.opening_moves};"
            " give fewer"
        )
