"""`turn.state` in a game of array rules: an immutable node, which records how it was reached.

A node holds its parent, an action and the random state before that action. Its position (`data`)
and legal moves are only caches. A move clears them in most older nodes, and a replay from an
ancestor restores them, so history and pickles cost a few words a move on any board.
"""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any, Self

from gridkit._engine.internal import Mover, SelfMoving
from gridkit._rules.rules import Rules
from gridkit._rules.turn import Turn


class Node(SelfMoving):
    __slots__ = ("action", "data", "depth", "machine", "moves", "parent", "player", "seed")

    machine: Any
    """The `Runner` that plays it."""
    parent: Any
    depth: int
    action: int
    seed: int
    player: str | None
    """Who is to move. It is `None` too if the node must be checked against the board before use."""
    data: Any
    moves: tuple[Any, ...] | None

    @staticmethod
    def root(machine: Any, player: str | None, data: Any) -> "Node":
        node = Node()
        node.machine, node.parent, node.depth, node.action, node.seed = machine, None, 0, 0, 0
        node.player, node.data, node.moves = player, data, None
        return node

    def child(self, action: int, seed: int, player: str | None, data: Any, moves: Any) -> "Node":
        node = Node()  # An __init__ would take twice as long.
        node.machine, node.parent, node.depth = self.machine, self, self.depth + 1
        node.action, node.seed, node.player = action, seed, player
        node.data, node.moves = data, moves
        return node

    def mover_for(self, rules: Rules[Any, Any], turn: Turn[Any]) -> Mover | None:
        mover: Mover | None = self.machine.mover_for(rules)
        return mover

    def key(self) -> Hashable:
        key: Hashable = self.machine.key(self)
        return key

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is Node and self.key() == other.key())

    def __hash__(self) -> int:
        return hash(self.key())

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        if self.parent is None:
            return tuple(self.machine.reduce_root(self))
        # Pickle would recurse once for each ancestor. Naming those 1, 2, 4... moves back, up to the
        # lowest set bit of the depth, has it meet them oldest first, and recurse by halves.
        ancestors, node = [], self
        for distance in range(1, (self.depth & -self.depth) + 1):
            node = node.parent
            if distance.bit_count() == 1:
                ancestors.append(node)
        return _child, (self.action, self.seed, self.player, *reversed(ancestors))

    def __repr__(self) -> str:
        return f"<state of {self.machine.rules.name}>"


def _child(action: int, seed: int, player: str | None, *ancestors: Node) -> Node:
    return ancestors[-1].child(action, seed, player, None, None)


class LazyStatus(Mapping[str, Any]):
    """A node's status, worked out only if someone looks."""

    __slots__ = ("_node", "_status")

    def __init__(self, node: Node) -> None:
        self._node = node
        self._status: Mapping[str, Any] | None = None

    def _read(self) -> Mapping[str, Any]:
        if (status := self._status) is None:
            machine = self._node.machine
            status = self._status = machine.read(self._node, machine.rules.status_of)
        return status

    def __getitem__(self, label: str) -> Any:
        return self._read()[label]

    def __iter__(self) -> Iterator[str]:
        return iter(self._read())

    def __len__(self) -> int:
        return len(self._read())

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)
