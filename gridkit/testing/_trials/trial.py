"""What the laws share: a position under trial, ways to play on from it, and how a law fails."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

import attrs

from gridkit._engine.game import Game
from gridkit._rules.rules import Rules
from gridkit._values.random import Random
from gridkit.testing._coverage.work_meter import BUDGET, Meter
from gridkit.testing._trials.subject import Subject

T = TypeVar("T")
AnyGame = Game[Any, Any]

MAX_MOVES = 10_000
_LONGEST_GAME = 300
_STEPS_A_MOVE = 100  # To list a legal move and compare it, which the probes do not all see.


class BrokenLawError(AssertionError):
    """Raised by a law, with what it saw and the move or text that shows it."""

    def __init__(self, message: object, *suspects: object) -> None:
        super().__init__(message)
        self.suspects = suspects
        self.game: AnyGame | None = None
        """The position that shows it, if that is not the one that was examined."""

    def at(self, game: AnyGame) -> "BrokenLawError":
        self.game = game
        return self


class UncheckedError(Exception):
    """A law cannot be checked here, through no fault of the game."""


def require(holds: object, otherwise: str, *suspects: object) -> None:
    if not holds:
        raise BrokenLawError(otherwise, *suspects)


def overrides(rules: object, method: str) -> bool:
    """Whether rules, or their class, have a method of their own in place of the default."""
    kind = rules if isinstance(rules, type) else type(rules)
    return getattr(kind, method) is not getattr(Rules, method)


@attrs.frozen
class Trial:
    """A position for a law to examine. A law leaves `game` as it is, and plays on copies."""

    subject: Subject
    game: AnyGame
    meter: Meter
    salt: int
    """Seeds what the law chooses, so that a failure repeats and a second visit tries more."""
    recent: Sequence[Any] = ()
    """Moves that were legal a move or two ago."""
    suspects: Sequence[Any] = ()
    """Moves or texts that broke the law before, to try first."""
    advice: set[str] = attrs.field(factory=set)
    """Where a law puts a fault that is worth a warning but no failure."""

    @property
    def is_start(self) -> bool:
        """Whether this is the first position of a game that a seed made."""
        return self.subject.origin is None and not self.game.can_undo

    @property
    def is_large_variant(self) -> bool:
        """Whether it is a large board that the caller did not ask for. Slow laws skip it."""
        return not self.subject.is_plain and self.game.board.rows * self.game.board.cols > 64

    @functools.cached_property
    def listed(self) -> frozenset[Any]:
        """The legal moves, as a set."""
        return frozenset(self.game.legal_moves())

    def unlisted(self, moves: Iterable[Any]) -> list[Any]:
        return [move for move in dict.fromkeys(moves) if move not in self.listed]

    def random(self) -> Random:
        return Random(self.salt)

    def now_and_then(self, times: int) -> bool:
        """True at the start, and at about one position in `times`."""
        return not self.game.can_undo or self.salt % times == 0

    def moves(self, count: int) -> Iterator[Any]:
        """Up to `count` legal moves, and fewer if the rules are slow: rare kinds, and any."""
        legal, random = self.game.legal_moves(), self.random()
        chosen = [move for move in self.suspects if move in legal]
        some = sample(legal, max(count, 32), random)
        if len(some) > count and self.salt % 4:
            some[count // 2 :] = self.subject.memory.rarest_first(self.game, some[count // 2 :])
        return self.within([*chosen, *reversed(some[:count])])

    def within(self, items: Iterable[T]) -> Iterator[T]:
        """As many of the items as one check can afford."""
        return self.meter.within(items, BUDGET // 300)

    def long_game(self, game: AnyGame) -> Iterator[Any]:
        """Random moves to the end of a game, if that is affordable. The caller plays each."""
        listed = 0
        for move in random_moves(game, self.random(), _LONGEST_GAME):
            yield move
            listed += len(game.legal_moves())
            if self.meter.used() + _STEPS_A_MOVE * listed > BUDGET // 50:
                return


def sample(items: Sequence[T], count: int, random: Random) -> list[T]:
    """Up to `count` items, evenly spread from a random one on. It draws only two numbers."""
    size = len(items)
    if size < 2:
        return list(items[:count])
    first, stride = random.below(size), 1 if size <= count else _STRIDES[random.below(4)]
    return [items[(first + i * stride) % size] for i in range(min(count, size))]


_STRIDES = 1_000_003, 1_299_709, 15_485_863, 32_452_843  # Primes, so that no item comes twice.


def random_moves(game: AnyGame, random: Random, count: int) -> Iterator[Any]:
    """Up to `count` random moves. The caller plays each before asking for the next."""
    for _ in range(count):
        if moves := game.legal_moves():
            yield random.choice(moves)


def written(moves: Iterable[Any]) -> list[str]:
    """Moves in notation, for a message. A notation that raises has a law of its own."""
    try:
        return [str(move) for move in moves]
    except Exception:
        return [repr(move) for move in moves]
