"""Moves on a large board, where a copy of the state would cost far more than the move.

A game and its copies share one working `State`. Each node's `data` is a journal of the values that
its move overwrote, so the working state can be wound back to any ancestor and played on.
"""

import threading
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

from gridkit._arrays.nodes import LazyStatus, Node
from gridkit._arrays.packing import Cells, is_flat
from gridkit._arrays.parts import Part
from gridkit._arrays.runner import Runner
from gridkit._arrays.state import State, forget_reason
from gridkit._arrays.tables import Memo
from gridkit._engine.internal import Effect, by_rules, random_state, stored_status
from gridkit._rules.turn import Turn
from gridkit._values.random import Random

T = TypeVar("T")
Journal = list[tuple[Any, Any, Any]]  # A container, a key, and the value that it had.


class _Journalled:
    """An array that notes what each assignment overwrites."""

    journal: Journal

    def __setitem__(self, index: Any, value: Any) -> None:
        self.journal.append((self, index, self[index]))  # type: ignore[index]
        super().__setitem__(index, value)  # type: ignore[misc]

    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError("on a large board, change a state's list only by assigning to its items")

    append = clear = extend = insert = pop = remove = reverse = sort = _refuse
    __delitem__ = __iadd__ = _refuse


class _List(_Journalled, list[int]):  # type: ignore[misc]
    pass


class _Bytes(_Journalled, bytearray):
    pass


class _Cells(_Journalled, Cells):
    pass


_WATCHED: dict[type, Any] = {list: _List, bytearray: _Bytes, Cells: _Cells}


class InPlaceMachine(Runner):
    """The machine for one root and its descendants. It shares its tables with `machine`."""

    def __init__(self, machine: Runner, reduce_root: Callable[[Node], Any]) -> None:
        vars(self).update(vars(machine))
        self.reduce_root = reduce_root
        self.changes = Memo(self._new_change)  # They may be many, so they go with the game.
        self._lock = threading.RLock()
        self._journal: Journal = []
        self._state: Any = None
        self._at: Node | None = None  # None while the state changes, in case that is interrupted.

    def read(self, node: Node, function: Callable[[Any], T]) -> T:
        with self._lock:
            try:
                return function(self._seek(node))
            except BaseException:  # It may have been trying a move, which it never took back.
                self._at = None
                raise

    def move(self, rules: Any, turn: Turn[Any], last: Any, move: Any) -> Effect:
        node, random, action = turn.state, turn.random, self.action_by_id.get(id(move))
        is_foreign = last and (node.machine is not self or node.player != turn.player)
        if action is None or is_foreign or (last and not self.allows(node, action)):
            return by_rules(rules, turn, last, move)
        with self._lock:
            state = self._seek(node)
            child = node.child(action, random_state(random), None, None, None)
            self._play(child, random)
            node.moves, child.player = None, self.player(state)
            score = state.score if state._has_score else None
            changes, outcome = self.changes_in(state.cells), self.outcome(state)
        status = LazyStatus(child) if self.has_status else last and stored_status(last.diff)
        return move, move, changes, child.player, outcome, score, status, child, False, (), None

    def _seek(self, node: Node) -> State:
        if self._at is None:
            root = node
            while root.parent is not None:
                root = root.parent
            self._state = self._journalled(self.packing.copy(root.data))
            self._at = root
        ahead = []
        while node is not self._at:
            if node.depth > self._at.depth:
                ahead.append(node)
                node = node.parent
            else:
                self._take_back(self._at)
        for node in reversed(ahead):
            self._play(node, Random(node.seed))
            forget_reason(self._state)
        state: State = self._state
        return state

    def _play(self, node: Node, random: Random) -> None:
        state, journal, self._at = self._state, self._journal, None
        journal.clear()
        state.cells.written.clear()
        before = vars(state) | self.packing.deep_copies(state)
        self.play(state, node.action, random)
        fields = vars(state)
        for name, value in before.items():
            if fields[name] is not value:
                journal.append((fields, name, value))
                fields[name] = self._watched(fields[name])
        node.data, self._at = tuple(journal), node

    def _take_back(self, node: Node) -> None:
        self._at = None
        for container, key, value in reversed(node.data):
            container[key] = value
        self._at = node.parent

    def _journalled(self, owner: Any) -> Any:
        owner.__dict__ = {name: self._watched(value) for name, value in vars(owner).items()}
        return owner

    def _watched(self, value: Any) -> Any:
        if isinstance(value, Part):
            return self._journalled(value)
        kind = _WATCHED.get(type(value))
        if kind is None or not is_flat(value):
            return value
        watched = kind(value)
        watched.journal = self._journal
        if kind is _Cells:
            watched.codes, watched.written = value.codes, {}
        return watched
