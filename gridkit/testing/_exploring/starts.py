"""What the kit plays: the default options, the presets, other allowed options, and given starts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import attrs

from gridkit._engine.game import Game
from gridkit._engine.internal import frame_of, is_seeded
from gridkit._rules.options import Option
from gridkit._values.board import Board
from gridkit._values.errors import IllegalMoveError, NotationError, OptionsError, quote
from gridkit._values.random import Random
from gridkit.testing._trials.memory import Memory
from gridkit.testing._trials.subject import Subject
from gridkit.testing._trials.trial import AnyGame

Given = AnyGame | Board[Any] | Sequence[Any]

_MOST_VARIED = 24
_MIXTURES = 6


class Opening(NamedTuple):
    """A way to a position that the author supplied."""

    subject: Subject
    seed: int
    moves: Sequence[Any]


def presets_of(subject: Subject) -> list[Subject]:
    """A subject for each preset that differs from the defaults."""
    defaults = {name: option.default for name, option in subject.info.options.items()}
    return [
        attrs.evolve(subject, preset=preset, memory=Memory())
        for preset, options in subject.info.presets.items()
        if defaults | dict(options) != defaults
    ]


def variations_of(subject: Subject, random: Random) -> list[Subject]:
    """Subjects from the ranges that the options declare: one changed at a time, and mixtures."""
    values = {name: _values(option) for name, option in subject.info.options.items()}
    values = {name: each for name, each in values.items() if each}
    singles = [{name: value} for name, each in values.items() for value in each]
    random.shuffle(singles)
    singles.sort(key=lambda one: next(values[name].index(v) for name, v in one.items()))
    near = {
        name: [v for v in each if not _is_far(v, subject, name)] for name, each in values.items()
    }
    near = {name: each for name, each in near.items() if each}
    mixtures = [{name: each[0] for name, each in near.items()}]
    for _ in range(_MIXTURES):
        mixtures.append(
            {name: random.choice(each) for name, each in near.items() if random.below(4)}
        )
    chosen = {repr(options): options for options in (*singles[:_MOST_VARIED], *mixtures) if options}
    return [
        attrs.evolve(subject, options=options, is_usual=False, memory=Memory())
        for options in chosen.values()
    ]


def _values(option: Option) -> list[Any]:
    """The values worth trying, the likeliest to go wrong first."""
    default, low, high = option.default, option.low, option.high
    if option.choices is not None:
        values = list(option.choices)
    elif isinstance(default, bool):
        values = [not default]
    elif low is None and high is None:
        values = []
    else:
        middle = next(each for each in (default, low, high) if each is not None)
        values = [low, high, middle + 1, middle - 1, None if low is None else low + 1, 2 * middle]
        least = min(middle, 0) if low is None else low
        values = [
            v for v in values if v is not None and least <= v <= (v if high is None else high)
        ]
    return [value for at, value in enumerate(values) if value not in (default, *values[:at])]


def _is_far(value: Any, subject: Subject, name: str) -> bool:
    """Two such values together, such as 1000 rows and 1000 columns, would be too slow."""
    default = subject.info.options[name].default
    return type(value) is int and value > max(16, 2 * default if type(default) is int else 0)


def openings_of(subject: Subject, starts: Iterable[Given], seed: int) -> Iterator[Opening]:
    if isinstance(starts, str | Game | Board) or not isinstance(starts, Iterable):
        raise OptionsError(f"starts must be a list of games, boards or move lists: {quote(starts)}")
    for number, start in enumerate(starts):
        name = f"starts[{number}]"
        if isinstance(start, Board):
            game = Game(subject.create(seed).rules, seed=seed, board=start, name=subject.info.name)
            call = f"gridkit.Game({subject.call(seed)}.rules, seed={seed}, board={name})"
            yield Opening(attrs.evolve(subject, origin=game, origin_code=call), seed, ())
        elif isinstance(start, Game):
            yield _from_game(subject, start, name)
        elif isinstance(start, Sequence) and not isinstance(start, str):
            yield Opening(subject, seed, _checked(subject.create(seed), start, name))
        else:
            raise OptionsError(f"{name} must be a game, a board or a list of moves: {quote(start)}")


def _from_game(subject: Subject, game: AnyGame, name: str) -> Opening:
    if type(game.rules) is not subject.info.rules_class:
        raise OptionsError(f"{name} is a game of {game.name}, not of {subject.info.name}")
    options: Mapping[str, Any] = game.options
    if options != subject.info.configure(**subject.options).options:
        subject = attrs.evolve(subject, options=options, memory=Memory())
    if is_seeded(game):
        return Opening(subject, game.seed, game.history)
    origin = attrs.evolve(subject, origin=game.copy(), origin_code=f"{name}.copy()")
    return Opening(origin, game.seed, ())


def _checked(game: AnyGame, moves: Sequence[Any], name: str) -> list[Any]:
    """The moves as objects. A listed move that the rules refuse is left for the laws to report."""
    found: list[Any] = []
    for given in moves:
        listed = (move for move in game.legal_moves() if given in (move, str(move)))
        move = next(listed, None)
        try:
            game.play(given if move is None else move)
        except Exception as error:
            if move is not None:
                return [*found, move]
            if isinstance(error, IllegalMoveError | NotationError):
                raise OptionsError(f"move {len(found) + 1} of {name} is refused: {error}") from None
            raise
        found.append(frame_of(game).move)
    return found
