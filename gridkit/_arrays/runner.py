"""What the engine asks of a node, whichever way its state is kept."""

from collections.abc import Callable, Hashable
from operator import methodcaller
from typing import Any, TypeVar

from gridkit._arrays.nodes import LazyStatus, Node
from gridkit._arrays.state import State
from gridkit._arrays.tables import Tables
from gridkit._engine.internal import Effect, Frame, Mover, by_rules, stored_status
from gridkit._rules.rules import Rules
from gridkit._rules.turn import Step, Turn
from gridkit._values.board import Change
from gridkit._values.outcome import Outcome
from gridkit._values.random import Random

T = TypeVar("T")
Played = tuple[Node, tuple[Change[Any], ...], int | None, Outcome | None]
"""The next node, the changes, the score and the outcome."""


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

    def advance(self, node: Node, action: int, random: Random, check: bool) -> Played | None:
        """Play an action. If it is to `check` it first, an illegal one gives `None`."""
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
        return _move if is_own else None

    def step(self, node: Node, action: int, random: Random) -> Step[Any]:
        """Play an action that the caller has checked."""
        played = self.advance(node, action, random, False)
        assert played is not None
        child, changes, score, outcome = played
        player = child.player
        if not self.is_trusted:
            child.player = None
        return Step(
            {change.position: change.after for change in changes},
            state=child,
            player=player,
            score=score,
            outcome=outcome,
            status=LazyStatus(child) if self.has_status else None,
        )


def _move(rules: Rules[Any, Any], turn: Turn[Any], last: Frame, move: Any) -> Effect:
    """The engine's mover for array rules. It leaves text, and moves to refuse, to the usual one."""
    node = turn.state
    machine = node.machine
    action = machine.action_by_id.get(id(move))
    if action is None or node.player != turn.player:
        return by_rules(rules, turn, last, move)
    if (played := machine.advance(node, action, turn.random, True)) is None:
        return by_rules(rules, turn, last, move)
    child, changes, score, outcome = played
    status = LazyStatus(child) if machine.has_status else stored_status(last.diff)
    return move, move, changes, child.player, outcome, score, status, child, False, (), child.moves
