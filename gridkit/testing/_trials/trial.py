"""What the laws share: a game under trial, ways to play it on, and ways to compare games."""

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import attrs

from gridkit._engine.game import Game
from gridkit._registry.registry import GameInfo, Registry
from gridkit._rules.rules import Rules
from gridkit._values.random import Random
from gridkit.testing._coverage.work_meter import BUDGET, Meter
from gridkit.testing._trials.memory import Memory

T = TypeVar("T")
AnyGame = Game[Any, Any]

MAX_MOVES = 10_000


class BrokenLawError(AssertionError):
    """Raised by a law, with what it saw and the move or text that shows it."""

    def __init__(self, message: object, *suspects: object) -> None:
        super().__init__(message)
        self.suspects = suspects


class UncheckedError(Exception):
    """A law cannot be checked here, through no fault of the game."""


def require(holds: object, otherwise: str, *suspects: object) -> None:
    if not holds:
        raise BrokenLawError(otherwise, *suspects)


def overrides(rules: object, method: str) -> bool:
    """Whether rules, or their class, have a method of their own in place of the default."""
    kind = rules if isinstance(rules, type) else type(rules)
    return getattr(kind, method) is not getattr(Rules, method)


@attrs.frozen(eq=False)
class Subject:
    """A game with one set of options, or from one position that its author supplied."""

    info: GameInfo
    registry: Registry
    options: Mapping[str, Any]
    preset: str | None = None
    is_usual: bool = True
    """False for options that the kit made up, from the ranges that the rules declare."""
    origin: AnyGame | None = None
    """The supplied position, with `origin_code` that makes it."""
    origin_code: str = ""
    memory: Memory = attrs.field(factory=Memory)

    @property
    def is_plain(self) -> bool:
        """Whether it has the options that were asked for, and so gets most of the work."""
        return self.is_usual and self.preset is None

    def create(self, seed: int) -> AnyGame:
        """A game on a rules object of its own, so that a fault cannot carry from game to game."""
        if self.origin is not None:
            return self.origin.copy()
        if self.options:
            rules = self.info.configure(**self.options)
        else:
            rules = self.info.rules_class(**self.info.presets.get(self.preset or "", {}))
        return Game(rules, seed=seed, name=self.info.name, clock=float)

    def moves_in(self, game: AnyGame) -> tuple[Any, ...]:
        """The moves that lead from `create` to a game."""
        return game.history[0 if self.origin is None else len(self.origin.history) :]

    def call(self, seed: int) -> str:
        """The code that starts a game."""
        arguments = [repr(name) for name in (self.info.name, self.preset) if name is not None]
        arguments += [f"{name}={value!r}" for name, value in {"seed": seed, **self.options}.items()]
        return self.origin_code or f"gridkit.create({', '.join(arguments)})"

    def script(self, seed: int, moves: Sequence[str]) -> str:
        """Code to paste that reaches a position."""
        loop = f"\nfor move in {list(moves)}:\n    game.play(move)" if moves else ""
        return f"game = {self.call(seed)}{loop}"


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


def sample(items: Sequence[T], count: int, random: Random) -> list[T]:
    """Up to `count` items, evenly spread from a random one on. It draws only two numbers."""
    size = len(items)
    if size < 2:
        return list(items[:count])
    first, stride = random.below(size), 1 if size <= count else _STRIDES[random.below(4)]
    return [items[(first + i * stride) % size] for i in range(min(count, size))]


_STRIDES = 1_000_003, 1_299_709, 15_485_863, 32_452_843  # Primes, so that no item comes twice.


def standing(game: AnyGame) -> dict[str, object]:
    """All that a player can tell of a position."""
    return {
        "board": game.board.snapshot(),
        "player": game.player,
        "outcome": game.outcome,
        "score": game.score,
        "status": dict(game.status),
        "legal moves": game.legal_moves(),
    }


def difference(found: Mapping[str, object], expected: Mapping[str, object]) -> str | None:
    """Say what differs first between two standings."""
    for name, value in expected.items():
        if found[name] != value:
            if name == "board":
                return f"the board\n{found[name]}\nnot\n{value}"
            is_short = name != "legal moves" and len(f"{found[name]}{value}") < 200
            return f"the {name}: {found[name]}, not {value}" if is_short else f"the {name}"
    return None


def require_same(game: AnyGame, expected: Mapping[str, object], when: str) -> None:
    if what := difference(standing(game), expected):
        raise BrokenLawError(f"{when}, there is a difference in {what}")


def random_moves(game: AnyGame, random: Random, count: int) -> Iterator[Any]:
    """Up to `count` random moves. The caller plays each before asking for the next."""
    for _ in range(count):
        if moves := game.legal_moves():
            yield random.choice(moves)


def require_same_future(trial: Trial, one: AnyGame, other: AnyGame, when: str) -> None:
    """Play both on with the same moves: hidden state that differs shows sooner or later."""
    require_same(other, standing(one), when)
    for move in trial.within(random_moves(one, trial.random(), 4)):
        one.play(move)
        other.play(move)
        require_same(other, standing(one), f"{when} and playing on to {move}")


def written(moves: Iterable[Any]) -> list[str]:
    """Moves in notation, for a message. A notation that raises has a law of its own."""
    try:
        return [str(move) for move in moves]
    except Exception:
        return [repr(move) for move in moves]
