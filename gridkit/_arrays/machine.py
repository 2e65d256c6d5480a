"""Runs one rules object's `State` for the engine: as Python, or compiled if that is loaded."""

import contextlib
import functools
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from gridkit._arrays.compiled_moves import CompiledMoves
from gridkit._arrays.in_place import InPlaceMachine
from gridkit._arrays.nodes import LazyStatus, Node
from gridkit._arrays.packing import UnpackableError
from gridkit._arrays.programs import general_kernel, program_of, rules_kernel
from gridkit._arrays.runner import Runner
from gridkit._arrays.state import State, forget_reason
from gridkit._backend import policy
from gridkit._engine.internal import Effect, by_rules, random_state, set_random_state, stored_status
from gridkit._rules.turn import Start, Turn
from gridkit._values.board import Board
from gridkit._values.cell_limit import check_cells
from gridkit._values.outcome import Outcome
from gridkit._values.random import Random

T = TypeVar("T")

MOVE_KERNEL = general_kernel("move_kernel")
_MOST_COPIED = 4096  # Cells. A move copies a state up to this size, and changes a larger in place.
_KEEP_EVERY = 32  # Nodes, so that an undo replays fewer moves than this.
_COPIES_AFTER_REPLAY = 2000  # Moves. A search or an analysis is likely to turn back again.


class Machine(Runner):
    """Each move gives its node a state. A node's `data` is one of these:

    - the packed state, as `bytes`, where moves are compiled;
    - in a root, a `State` that is only ever copied;
    - a list with the node's `State`. Copies of a game share nodes, and `is_legal` may try a move
      on the state, so a thread takes it out of the list while it uses it;
    - `None`, or an empty list. The state is then replayed from an ancestor's.
    """

    def __init__(self, rules: Any) -> None:
        super().__init__(rules)
        self.native: Any = None  # Kept here by `native_of`.
        self._compiled: CompiledMoves | None = None
        self._is_large = self.grid.rows * self.grid.cols > _MOST_COPIED
        self._fixed_start: Start[Any] | None = None
        self._copies_to_make = 0

    @functools.cached_property
    def rules_kernel(self) -> policy.Kernels[int]:
        return rules_kernel(self)

    # Starting

    def start(self, random: Random) -> Start[Any]:
        check_cells(self.grid.rows, self.grid.cols)
        if self._fixed_start is not None:
            return self._fixed_start
        state = self.set_up(random)
        start = self.start_at(state, self.board(state))
        if type(state).set_up is State.set_up and not self._is_large:
            self._fixed_start = start
        return start

    def start_at(self, state: State, board: Board[Any]) -> Start[Any]:
        outcome = self.outcome(state)
        return Start(
            board,
            state=self.root(state),
            player=self.player(state),
            score=state.score if state._has_score else None,
            outcome=outcome,
            status=self.rules.status_of(state),
            layout=self.layout,
        )

    def loaded(self, cells: bytearray, player: int) -> State:
        state = self.packing.copy(self.blank)
        bytearray.__setitem__(state.cells, slice(None), cells)
        state.player = player
        state.load()
        return state

    def root(self, state: State) -> Node:
        machine = InPlaceMachine(self, self.reduce_root) if self._is_large else self
        return Node.root(machine, self.player(state) if self.is_trusted else None, state)

    def reduce_root(self, node: Node) -> tuple[Any, ...]:
        data, blank = node.data, vars(self.blank)
        state = self.packing.unpack(data) if type(data) is bytes else data
        changed = {name: v for name, v in vars(state).items() if v is not blank.get(name, self)}
        return _restored_root, (self.rules, changed)

    def node_for(self, turn: Turn[Any]) -> Node:
        """The turn's own node if it is true to the board and player, or else a new one."""
        node, player = turn.state, self.players.index(turn.player) + 1
        cells = self.codes(turn.board, strict=False)
        if type(node) is Node and node.machine.read(
            node, lambda state: (state.cells, state.player, state.is_over) == (cells, player, False)
        ):
            return node
        state = self.loaded(cells, player)
        state.player, state.is_over, state.score = player, False, turn.score or 0
        forget_reason(state)
        return self.root(state)

    # Reading a node

    def read(self, node: Node, function: Callable[[Any], T]) -> T:
        if type(held := node.data) is list:
            try:
                state = held.pop()
            except IndexError:
                pass
            else:
                result = function(state)  # If it raises, it may have left a trial move behind.
                held.append(state)
                return result
        return function(self._unpacked(self._position(node)))

    def key(self, node: Node) -> Hashable:
        if type(data := node.data) is bytes and self.packing.is_key:
            return data
        return self.read(node, self.packing.key)

    def legal_moves(self, node: Node) -> tuple[Any, ...]:
        if (moves := node.moves) is not None:
            return moves
        if type(held := node.data) is list:  # What `read` does, without its calls.
            try:
                state = held.pop()
            except IndexError:
                pass
            else:
                moves = node.moves = self.list_moves(state)
                held.append(state)
                return moves
        position = self._position(node)
        if type(position) is bytes and self._compiled is not None and policy.chosen != "python":
            with contextlib.suppress(Exception):  # Python will list them, or name the line.
                moves = node.moves or self._compiled.legal_moves(position)
        moves = node.moves = moves or self.list_moves(self._unpacked(position))
        return moves

    def _unpacked(self, position: Any) -> State:
        return self.packing.unpack(position) if type(position) is bytes else position

    def _position(self, node: Node) -> Any:
        """The node's packed state, or else a `State` that the caller may change.

        If it has to be replayed, the nodes on the way keep their own again.
        """
        path = []
        while (position := self._kept(node)) is None:
            path.append(node)
            node = node.parent
        for node in reversed(path):
            if type(position) is bytes and (played := self._replayed(node, position)):
                node.data, _, node.moves, *_ = played
                position = played[0]
            else:
                position, self._copies_to_make = self._unpacked(position), _COPIES_AFTER_REPLAY
                self.play(position, node.action, Random(node.seed))
                forget_reason(position)
                node.data, position = [position], self.packing.copy(position)
        return position

    def _kept(self, node: Node) -> Any:
        held = node.data
        if type(held) is not list:
            return held if held is None or type(held) is bytes else self.packing.copy(held)
        try:
            state = held.pop()
        except IndexError:
            return None
        twin = self.packing.copy(state)
        held.append(state)
        return twin

    def _replayed(self, node: Node, before: bytes) -> Any:
        """What `CompiledMoves.play` gives for the move that led to `node`, if it can play it."""
        if (compiled := self._compiled) is not None and policy.chosen != "python":
            with contextlib.suppress(Exception):
                moves = node.parent.moves or compiled.legal_moves(before)
                return compiled.play(before, moves, node.action, node.seed)
        return None

    # Moving

    def move(self, rules: Any, turn: Turn[Any], last: Any, move: Any) -> Effect:
        # This is the hot path, where each call costs a fiftieth of the move.
        node, random, action = turn.state, turn.random, self.action_by_id.get(id(move))
        if action is None or (last and (node.machine is not self or node.player != turn.player)):
            return by_rules(rules, turn, last, move)
        data, seed, played = node.data, last.drawn if last else random_state(random), None
        if (chosen := policy.chosen) == "python":
            data = None
        elif type(data) is not bytes:
            is_wanted = chosen == "compiled" or MOVE_KERNEL in policy.loaded
            data = self._packed(node) if is_wanted else None
        if data is not None:
            moves: Any = node.moves or self.legal_moves(node)
            try:
                played = self._compiled.play(data, moves, action, seed)  # type: ignore[union-attr]
            except Exception:
                self._explain(node, action, seed, check=bool(last))
        if played is not None:
            after, changes, moves, player, score, drawn = played
            if drawn != seed:
                set_random_state(random, drawn)
            outcome = None if player else self._ending(data, action, seed, after)
        elif not last or self.allows(node, action):
            state = self._to_play_on(node)
            state.random = random
            state.play(action)
            del state.random
            changes, player = self.changes_in(state.cells), self.player(state)
            score = state.score if state._has_score else None
            after, moves, outcome = [state], None, None if player else self.outcome(state)
        else:
            return by_rules(rules, turn, last, move)

        child, depth = Node(), node.depth
        child.machine, child.parent, child.depth = self, node, depth + 1
        child.action, child.seed, child.player = action, seed, player
        child.data, child.moves = after, moves
        # The node itself keeps its caches, for an undo or for the next move that a search tries.
        if depth and (depth - 1) % _KEEP_EVERY:
            node.parent.data = node.parent.moves = None
        status = LazyStatus(child) if self.has_status else last and stored_status(last.diff)
        return move, move, changes, player, outcome, score, status, child, False, (), moves

    def _to_play_on(self, node: Node) -> Any:
        """The node's own state, which it gives up, or a copy if games have lately turned back."""
        if self._copies_to_make > 0:
            self._copies_to_make -= 1
        elif type(held := node.data) is list and node.depth % _KEEP_EVERY:
            try:
                state = held.pop()
            except IndexError:
                pass
            else:
                state.cells.written.clear()
                return state
        return self._unpacked(self._position(node))

    def _packed(self, node: Node) -> bytes | None:
        """The packed state, if the policy has this move compiled."""
        if self._compiled is None:
            address = self.rules_kernel.get(worthwhile=False)
            if address is None or (kernel := MOVE_KERNEL.get(worthwhile=False)) is None:
                return None
            self._compiled = CompiledMoves(self, program_of(self, address), kernel)
        position = self._position(node)
        try:
            packed = position if type(position) is bytes else self.packing.pack(position)
        except UnpackableError:
            return None
        node.data = packed
        return packed

    def _ending(self, before: Any, action: int, seed: int, after: bytes) -> Outcome | None:
        """The outcome of a compiled move. Compiled code keeps no text, so Python finds a reason."""
        state = self.packing.unpack(after)
        if state._gave_reason:
            self.play(state := self.packing.unpack(before), action, Random(seed))
        return self.outcome(state)

    def _explain(self, node: Node, action: int, seed: int, check: bool) -> None:
        """Compiled rules have raised. Python will play the move, and name the line if it fails too.

        But whoever chose the compiled back end is told of a fault that it alone has.
        """
        if policy.chosen == "compiled" and (not check or self.allows(node, action)):
            self.play(state := self._unpacked(self._position(node)), action, Random(seed))
            if self.player(state):
                self.list_moves(state)
            raise


_shared = functools.lru_cache(maxsize=32)(Machine)


def machine_for(rules: Any) -> Machine:
    """The machine that equal rules share."""
    try:
        return _shared(rules)
    except TypeError:  # An option may be a list. If the fault is another, it will recur.
        pass
    return Machine(rules)


def _restored_root(rules: Any, fields: dict[str, Any]) -> Node:
    machine = machine_for(rules)
    state = machine.packing.copy(machine.blank)
    vars(state).update(fields)
    return machine.root(state)
