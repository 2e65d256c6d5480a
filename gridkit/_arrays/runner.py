"""What the engine asks of a node, whichever way its state is kept."""

from collections.abc import Callable, Hashable
from operator import methodcaller
from typing import Any, TypeVar

from gridkit._arrays.nodes import Node
from gridkit._arrays.state import State
from gridkit._arrays.tables import Tables
from gridkit._engine.internal import Effect, Mover
from gridkit._rules.rules import Rules
from gridkit._rules.turn import Step, Turn

T = TypeVar("T")


class Runner(Tables):
    """Plays moves on nodes. A subclass decides what a node's `data` is."""

    def __init__(self, rules: Any) -> None:
        super().__init__(rules)
        self.has_status = rules._overrides("status_of")
        # A subclass with an `apply` of its own may change the board behind the state's back.
        self.is_trusted = not rules._overrides("start", "apply")
        self._has_test = type(self.blank).is_legal is not State.is_legal

    def read(self, node: Node, function: Callable[[Any], T]) -> T:
        """Call `function` with the node's `State`. It must not keep it, or leave it changed."""
        raise NotImplementedError

    def move(self, rules: Any, turn: Turn[Any], last: Any, move: Any) -> Effect:
        """The engine's mover. It leaves text, and moves to refuse, to the usual one.

        With no `last` frame, the caller has checked both the move and the turn's node.
        """
        raise NotImplementedError

    def key(self, node: Node) -> Hashable:
        return self.read(node, self.packing.key)

    def legal_moves(self, node: Node) -> tuple[Any, ...]:
        if (moves := node.moves) is None:
            moves = node.moves = self.read(node, self.list_moves)
        return moves

    def action_of(self, node: Node, move: object) -> int | None:
        """The action of a move that is legal now, or that was listed before."""
        if (action := self.action_by_id.get(id(move))) is not None:
            return action
        if (action := self.known_action(move)) is None:
            self.legal_moves(node)
            action = self.known_action(move)
        return action

    def allows(self, node: Node, action: int) -> bool:
        if (moves := node.moves) is None:
            if self._has_test and type(node.data) is not bytes:
                return bool(self.read(node, methodcaller("is_legal", action)))
            moves = self.legal_moves(node)
        wanted = self.known_moves[action]
        for move in moves:  # noqa: SIM110 (any() is slower)
            if move is wanted:
                return True
        return False

    def mover_for(self, rules: Rules[Any, Any]) -> Mover | None:
        is_own = self.rules._plays_as_its_state() and type(rules) is type(self.rules)
        return self.move if is_own else None

    def step(self, turn: Turn[Any], action: int) -> Step[Any]:
        """Play an action that the caller has checked, on the turn's node."""
        effect = self.move(self.rules, turn, None, self.moves[action])
        _, _, changes, player, outcome, score, status, child, _, _, _ = effect
        if not self.is_trusted:
            child.player = None
        return Step(
            {change.position: change.after for change in changes},
            state=child,
            player=player,
            score=score,
            outcome=outcome,
            status=status,
        )
