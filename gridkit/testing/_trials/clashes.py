"""Finding two legal moves that share a notation or a gesture, cheaply enough to look everywhere."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any


class Clashes:
    """Which moves each text or gesture stands for. Each move is asked only once."""

    def __init__(self) -> None:
        self._asked: set[Any] = set()
        self._owners: dict[Hashable, list[Any]] = {}
        self._contested: dict[Any, list[Hashable]] = {}

    def new(self, moves: Sequence[Any], listed: frozenset[Any]) -> list[Any]:
        """Those of the moves that have not been asked, in order. `listed` is the same as a set."""
        fresh = listed - self._asked
        return [move for move in moves if move in fresh] if fresh else []

    def clash(
        self, moves: Sequence[Any], listed: frozenset[Any], ask: Callable[[Any], Iterable[Hashable]]
    ) -> tuple[Any, Any, Any] | None:
        """A text or gesture that two of the moves share, and those moves."""
        for move in self.new(moves, listed):
            for name in dict.fromkeys(ask(move)):
                owners = self._owners.setdefault(name, [])
                owners.append(move)
                for owner in owners if len(owners) == 2 else owners[2:][-1:]:
                    self._contested.setdefault(owner, []).append(name)
            self._asked.add(move)
        taken: dict[Hashable, Any] = {}
        for move in moves if self._contested else ():
            for name in self._contested.get(move, ()):
                if (first := taken.setdefault(name, move)) != move:
                    return name, first, move
        return None
