"""When the searches that run in Python ask for compiled moves."""

import math
import time
from collections.abc import Iterable
from typing import Any

from gridkit._arrays.native import native_of
from gridkit._backend.policy import seconds_left
from gridkit._engine.game import Game
from gridkit._search.limits import WORTH_SECONDS


class Workload:
    """Counts an agent's time. Its moves are the same on either back end, and only get faster."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._spent, self._began = seconds, 0.0, 0.0

    def deadline(self, games: Iterable[Game[Any, Any]]) -> float:
        """Begin a search of these games, and say by when it must end."""
        began, limit = time.monotonic(), None if math.isinf(self._seconds) else self._seconds
        if self._spent >= WORTH_SECONDS:
            for rules in {id(game.rules): game.rules for game in games}.values():
                native_of(rules, kernel="move_kernel", seconds=limit)
        self._began = time.monotonic()
        return self._began + seconds_left(self._seconds, began)

    def finish(self) -> None:
        self._spent += time.monotonic() - self._began
