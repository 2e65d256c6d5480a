"""Ways to choose moves. Each game has one of its own, since uniform play misses much."""

from collections.abc import Hashable, Sequence
from typing import Any

from gridkit._engine.internal import frame_of
from gridkit._values.random import Random
from gridkit.testing._trials.memory import Kind, Memory
from gridkit.testing._trials.trial import AnyGame, overrides


class Style:
    """One game's way of playing.

    - *uniform* takes any move.
    - *curious* takes the kind of move that has been played least.
    - *biased* favours some kinds and shuns others throughout, as in swarm testing. A game of chess
      that leaves king and rook alone comes to castle, and one that pushes pawns to promote.
    - *local* answers near the last move, which leads to fights such as a ko.

    After a while, most styles follow the rules' `finishing_move` if there is one.
    """

    def __init__(self, random: Random) -> None:
        self._random = random
        self._way = random.choice(("uniform", "curious", "biased", "biased", "local"))
        self._tastes: dict[Hashable, int] = {}
        self._wander = random.choice((0, 3, 10, 40, 120))
        self._slips = random.choice((8, 8, 1000))

    def wants_to_finish(self, game: AnyGame) -> bool:
        """Whether the next move should be the rules' own."""
        self._wander -= 1
        is_time = self._wander < 0 and self._random.below(self._slips)
        return bool(is_time) and overrides(game.rules, "finishing_move")

    def choose(
        self, game: AnyGame, moves: Sequence[Any], kinds: Sequence[Kind], memory: Memory
    ) -> int:
        """The index of one of `moves`, which are in random order."""
        random, indexes = self._random, range(len(moves))
        if self._way == "uniform" or not random.below(8):
            return random.below(len(moves))
        rarest = min(indexes, key=lambda at: memory.played[kinds[at]])
        if self._way == "curious" or not (memory.played[kinds[rarest]] or random.below(3)):
            return rarest if random.below(3) else random.below(len(moves))
        if self._way == "local":
            return self._nearby(game, moves, memory)
        weights = [self._taste(kind[1:3]) * self._taste(kind[0]) for kind in kinds]
        mark = random.below(sum(weights))
        return next(at for at in indexes if (mark := mark - weights[at]) < 0)

    def _taste(self, trait: Hashable) -> int:
        if trait not in self._tastes:
            choices = (1, 60, 60, 400) if isinstance(trait, tuple) else (1, 2, 6)
            self._tastes[trait] = self._random.choice(choices)
        return self._tastes[trait]

    def _nearby(self, game: AnyGame, moves: Sequence[Any], memory: Memory) -> int:
        last = memory.places(frame_of(game).move)[-1:] or frame_of(game).diff.positions[-1:]
        if not last:
            return self._random.below(len(moves))
        row, col = last[0]

        def distance(at: int) -> int:
            places = memory.places(moves[at])
            return abs(places[-1][0] - row) + abs(places[-1][1] - col) if places else 3

        return self._random.choice(sorted(range(len(moves)), key=distance)[:4])
