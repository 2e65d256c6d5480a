"""Null-window alpha-beta in Python: does a position's score reach a goal?

A goal of 1 asks for any win, and 0 for at least a draw. Such a search counts a repetition of a
position on its path as a draw. A draw that relies on the repetition of an ancestor holds only on
that path, so it is not stored until the search is back at that ancestor. Any other goal asks for a
win within so many plies, which ends every line by itself. So all bounds in the table are true,
whatever search stored them, and by whatever path.
"""

import math
from collections.abc import Generator, Hashable, Mapping
from typing import Any, NamedTuple, Protocol

from gridkit._search.budget import Budget, Scale, Steps
from gridkit._search.expanding import children, result_for
from gridkit._search.ordering import Child, MoveOrder
from gridkit._search.positions import Steppable
from gridkit._values.minimax import WIN, later, needed

DEEPEST = 2048  # Plies.
_UNKNOWN = 1 - WIN, WIN - 1
_ENTRY_BYTES = 200  # An entry's bounds, and its share of a dict while that grows.


class Prover(Protocol):
    met_cycle: bool
    """Whether any line so far has repeated a position."""

    def test(self, position: Steppable, goal: int) -> Steps[tuple[int, Any]]:
        """A lower bound on the score that reaches `goal`, or else an upper bound below it.

        With it comes the move that gave that bound. Raises `BudgetError` if a line is too long.
        """


class Table:
    """Bounds on scores. When it is full, it forgets the half that was stored first."""

    def __init__(self, root: Steppable, memory: int) -> None:
        self.scale, self._memory = Scale(root), memory
        self._new: dict[Hashable, tuple[int, int]] = {}
        self._old: dict[Hashable, tuple[int, int]] = {}
        self._entry_bytes = 0

    def bounds(self, key: Hashable) -> tuple[int, int]:
        return self._new.get(key) or self._old.get(key, _UNKNOWN)

    def store(self, key: Hashable, low: int, high: int) -> None:
        known = self.bounds(key)
        if len(self._new).bit_count() == 1:
            self._entry_bytes = max(self._entry_bytes, _ENTRY_BYTES + self.scale.bytes_in(key))
        if 2 * len(self._new) * self._entry_bytes > self._memory:
            self._new, self._old = {}, self._new
        self._new[key] = max(low, known[0]), min(high, known[1])


class _Found(NamedTuple):
    score: int
    move: Any
    relies_on: float
    """The first ply of the path whose repetition was taken for a draw."""


_Node = Generator["int | _Node", Any, _Found]
"""The search of one position. It yields its work, or a child's search for the caller to run."""


class PythonProver:
    def __init__(
        self, table: Table, aliases: Mapping[Hashable, Hashable], budget: Budget, memory: int
    ) -> None:
        self.met_cycle = False
        self._table, self._aliases, self._budget, self._memory = table, aliases, budget, memory
        self._path: dict[Hashable, int] = {}  # The ply of each position.
        self._killers: dict[int, Any] = {}  # The last move to win at once at each ply.
        self._order, self._work, self._position_bytes = MoveOrder(), 0, 0

    def test(self, position: Steppable, goal: int) -> Steps[tuple[int, Any]]:
        self._path.clear()
        stack = [self._search(Child(None, position, position.key(), 1), goal, 0, 0)]
        found: Any = None
        while stack:  # A loop in place of recursion, as lines may outgrow Python's stack.
            try:
                wanted, found = stack[-1].send(found), None
            except StopIteration as stop:
                stack.pop()
                found = stop.value
                continue
            if isinstance(wanted, int):
                self._work += wanted
                yield wanted
            else:
                stack.append(wanted)
        return found.score, found.move

    def _search(self, node: Child, goal: int, ply: int, held: int) -> _Node:
        """`held` is the number of children that its ancestors hold."""
        player, best, best_move, relies_on = node.position.turn.player, -WIN, None, math.inf
        waiting, work = [], 0
        for move, position in children(node.position, first=self._killers.get(ply)):
            if (work := work + 1) % 64 == 0:
                yield 64
            if position.outcome is not None:
                score: int | None = later(WIN * result_for(player, position))
                if score == WIN - 1:
                    self._killers[ply] = move
            else:
                key = position.key()
                key = self._aliases.get(key, key) if self._aliases else key
                child = Child(move, position, key, 1 if position.turn.player == player else -1)
                if (score := self._known_score(child, goal)) is None:
                    waiting.append(child)
                    self._check_memory(child, ply, held + len(waiting))
            if score is not None and score > best:
                best, best_move = score, move
                if best >= goal:
                    waiting = []
                    break
        yield work % 64

        self._path.setdefault(node.key, ply)
        choices = self._order.choices(player, node.move, waiting, ply)
        while choices.untried:
            child, began = choices.take(), self._work
            if (score := self._known_score(child, goal)) is None:
                self.met_cycle |= child.key in self._path
                if child.key in self._path and 0 <= goal <= 1:
                    found = _Found(0, None, self._path[child.key])
                else:
                    its_goal = needed(goal) if child.sign > 0 else 1 - needed(goal)
                    found = yield self._search(child, its_goal, ply + 1, held + len(waiting))
                score, relies_on = later(child.sign * found.score), min(relies_on, found.relies_on)
            if score > best:
                best, best_move = score, child.move
            choices.learn(self._work - began, has_succeeded=best >= goal)
        if self._path.get(node.key) == ply:
            del self._path[node.key]

        if best == 0 and relies_on < ply:
            return _Found(best, best_move, relies_on)
        self._table.store(node.key, *((best, WIN - 1) if best >= goal else (1 - WIN, best)))
        return _Found(best, best_move, math.inf)

    def _known_score(self, child: Child, goal: int) -> int | None:
        """A bound on the move's score, if the table shows on which side of the goal it is."""
        low, high = self._table.bounds(child.key)
        low, high = (later(low), later(high)) if child.sign > 0 else (-later(high), -later(low))
        return low if low >= goal else high if high < goal else None

    def _check_memory(self, child: Child, ply: int, held: int) -> None:
        self._position_bytes = self._position_bytes or self._table.scale.bytes_in(child)
        if ply >= DEEPEST or held * self._position_bytes > self._memory:
            raise self._budget.out_of_memory(f"a line is longer than {ply:,} plies")
