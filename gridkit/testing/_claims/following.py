"""Keeping a second game, the *companion*, in step with each game that is explored."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from gridkit._engine.internal import frame_of
from gridkit.testing._trials.trial import AnyGame, BrokenLawError, Trial

T = TypeVar("T")

_MOST_KEPT = 5000


def follow(
    trial: Trial,
    name: Hashable,
    begin: Callable[[AnyGame], T],
    advance: Callable[[T, AnyGame, AnyGame], T],
) -> T:
    """The companion of the trial's game, from that of the nearest earlier position that has one.

    `begin` makes the companion of a first position. `advance` is given a companion and the game
    before and after a move, and returns the next without changing any of them.
    """
    known: dict[int, tuple[Any, T]] = trial.subject.memory.companions.setdefault(name, {})
    games = [trial.game]
    while games[-1].can_undo and (len(games) == 1 or id(frame_of(games[-1])) not in known):
        games.append(games[-1].copy())
        games[-1].undo()
    game = games.pop()
    try:
        entry = known.get(id(frame_of(game))) if games else None
        companion = begin(game) if entry is None else entry[1]
        while True:
            known[id(frame_of(game))] = frame_of(game), companion  # The frame keeps its id its own.
            if len(known) > _MOST_KEPT:
                del known[next(iter(known))]
            if not games or frame_of(games[-1]).is_ending:
                return companion
            before, game = game, games.pop()
            companion = advance(companion, before, game)
    except BrokenLawError as error:
        raise error.at(game) from error.__cause__
