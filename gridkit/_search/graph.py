"""Breadth-first search in Python, and retrograde analysis of the graph that it finds."""

from array import array
from collections.abc import Hashable
from typing import Any, Literal, Protocol

from gridkit._search.budget import Budget, Scale, Steps
from gridkit._search.expanding import children, identity, result_for
from gridkit._search.positions import Steppable
from gridkit._values.minimax import GRAPH_WIN, later

Purpose = Literal["count", "win", "score"]
"""To count the positions, to find a solo game's nearest win, or to score every position."""

_PAUSE_EVERY = 64  # Moves.
_ENTRY_BYTES = (
    160  # A position's share of the dict while that grows, of the arrays, and its number.
)


class Graph(Protocol):
    """The positions that can follow a root which is not over, found a layer at a time."""

    counts: list[int]
    """How many positions each layer has."""
    solution: list[Any] | None
    """The moves to the first win that was found, if that is the purpose."""

    def grow(self) -> Steps[bool]:
        """Add a layer. It is false once there is no more to look for."""

    def score_all(self) -> Steps[None]:
        """Score every position of the whole graph."""

    def score(self, position: Steppable) -> int:
        """A position's score for the first player."""


class PythonGraph:
    def __init__(
        self, root: Steppable, first_player: str, purpose: Purpose, budget: Budget, memory: int
    ) -> None:
        self.counts = [1]
        self.solution: list[Any] | None = None
        self._first_player, self._purpose = first_player, purpose
        self._budget, self._memory, self._scale = budget, memory, Scale(root)
        self._key_bytes = self._position_bytes = 0
        self._numbers: dict[Hashable, int] = {}
        self._layer: dict[int, Steppable] = {}  # Its positions that are not over, by number.
        self._parents, self._scores, self._signs = array("q"), array("q"), array("b")
        self._moves: list[Any] = []
        self._edges: dict[int, array[int]] = {}
        self._edge_bytes = 0
        self._add(root, identity(root), -1, None)

    def grow(self) -> Steps[bool]:
        layer, self._layer, numbers = self._layer, {}, self._numbers
        known, work = len(numbers), 0
        for parent in list(layer):
            edges = array("i")
            for move, child in children(layer.pop(parent)):
                if (number := numbers.get(key := identity(child))) is None:
                    number = self._add(child, key, parent, move)
                    self._check_memory(child, key, len(layer) + len(self._layer))
                if self._purpose == "win" and child.outcome and child.outcome.winner:
                    self.solution = [*self._moves_to(parent), move]
                    return False
                edges.append(number)
                if (work := work + 1) == _PAUSE_EVERY:
                    yield work
                    work = 0
            if self._purpose == "score":
                self._edges[parent] = edges
                self._edge_bytes += _ENTRY_BYTES + 4 * len(edges)
        yield work
        if len(numbers) > known:
            self.counts.append(len(numbers) - known)
        return bool(self._layer)

    def _add(self, position: Steppable, key: Hashable, parent: int, move: Any) -> int:
        number = self._numbers[key] = len(self._numbers)
        if position.outcome is None:
            self._layer[number] = position
        if self._purpose == "win":
            self._parents.append(parent)
            self._moves.append(move)
        elif self._purpose == "score":
            result = 0 if position.outcome is None else result_for(self._first_player, position)
            self._scores.append(GRAPH_WIN * result)
            self._signs.append(1 if position.turn.player == self._first_player else -1)
        return number

    def _check_memory(self, position: Steppable, key: Hashable, held: int) -> None:
        count = len(self._numbers)
        if count.bit_count() <= 2:  # Weighing is slow, so it is done ever more seldom.
            kept = key, self._moves[-1:]
            self._key_bytes = max(self._key_bytes, _ENTRY_BYTES + self._scale.bytes_in(kept))
            self._position_bytes = max(self._position_bytes, self._scale.bytes_in(position))
        if count * self._key_bytes + held * self._position_bytes + self._edge_bytes > self._memory:
            raise self._budget.out_of_memory(f"there are more than {count - 1:,} positions")

    def _moves_to(self, number: int) -> list[Any]:
        moves = []
        while number:
            moves.append(self._moves[number])
            number = self._parents[number]
        return moves[::-1]

    def score_all(self) -> Steps[None]:
        """Scores start at 0 and only ever move away from it, so endless play stays a draw."""
        scores, has_changed = self._scores, True
        while has_changed:
            has_changed = False
            for number, edges in reversed(self._edges.items()):
                sign = self._signs[number]
                score = sign * later(max([sign * scores[child] for child in edges]))
                has_changed |= score != scores[number]
                scores[number] = score
                yield 1

    def score(self, position: Steppable) -> int:
        return self._scores[self._numbers[identity(position)]]
