"""When the searches that run in Python ask for compiled moves, which change only their speed."""

import contextlib
import math
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from gridkit._arrays.native import native_of
from gridkit._backend.policy import seconds_left
from gridkit._engine.game import Game
from gridkit._search.limits import WORTH_SECONDS
from gridkit._search.positions import legal_moves

# Seconds for each class of rules. An agent's own count would start afresh in each game of a match.
_searched: defaultdict[type, float] = defaultdict(float)


@contextlib.contextmanager
def searching(games: Iterable[Game[Any, Any]], seconds: float) -> Iterator[float]:
    """Check the games, load their compiled moves if that pays by now, and give the deadline."""
    began, kinds = time.monotonic(), {}
    for game in games:
        legal_moves(game)
        kinds[type(game.rules)] = game.rules
    for kind, rules in kinds.items():
        if _searched[kind] >= WORTH_SECONDS:
            native_of(rules, kernel="move_kernel", seconds=seconds if seconds < math.inf else None)
    start = time.monotonic()
    yield start + seconds_left(seconds, began)
    for kind in kinds:
        _searched[kind] += time.monotonic() - start
