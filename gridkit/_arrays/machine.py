"""Runs one rules object's `State` for the engine: as Python at first, and later compiled."""

import functools
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeVar, cast

from gridkit._arrays.nodes import LazyStatus, Node
from gridkit._arrays.packing import UnpackableError
from gridkit._arrays.programs import general_kernel, program_of, rules_kernel
from gridkit._arrays.state import State
from gridkit._arrays.tables import Tables
from gridkit._backend import policy
from gridkit._engine.frames import Frame
from gridkit._engine.moving import Effect, Mover, by_rules
from gridkit._rules.rules import Rules
from gridkit._rules.turn import Start, Step, Turn
from gridkit._values.board import Board, Change
from gridkit._values.cell_limit import check_cells
from gridkit._values.outcome import Outcome
from gridkit._values.random import Random

if TYPE_CHECKING:
    from gridkit._arrays.rules import ArrayRules

T = TypeVar("T")
Played = tuple[Node, tuple[Change[Any], ...], int | None, Outcome | None]
"""The next node, the changes, the score and the outcome."""

_MOST_COPIED = 4096  # Cells. A move copies a state up to this size, and changes a larger in place.
_KEEP_EVERY = 32  # Nodes, so that an undo replays fewer moves than this.

MOVE_KERNEL = general_kernel("move_kernel")


class Machine(Tables):
    """A node's `data` is a `State` that is never changed, its packed bytes, or `None`."""

    def __init__(self, rules: "ArrayRules[Any, Any, Any]") -> None:
        super().__init__(rules)
        self.has_status = rules._overrides("status_of")
        # A subclass with an `apply` of its own may change the board behind the state's back.
        self.is_trusted = not rules._overrides("start", "apply")
        self.native: Any = None  # Kept here by `native_of`.
        self._kernel: Any = None  # A `MoveKernel`, once the rules are compiled.
        self._is_large = self.grid.rows * self.grid.cols > _MOST_COPIED
        self._has_test = type(self.blank).is_legal is not State.is_legal
        self._fixed_start: Start[Any] | None = None

    @functools.cached_property
    def rules_kernel(self) -> policy.Kernels[int]:
        return rules_kernel(self)

    # Starting

    def start(self, random: Random) -> Start[Any]:
        check_cells(self.grid.rows, self.grid.cols)
        if self._fixed_start is not None:
            return self._fixed_start
        state = self.packing.copy(self.blank)
        state.random = random
        state.set_up()
        del state.random
        start = self._start_at(state, self.board(state))
        if type(state).set_up is State.set_up and not self._is_large:
            self._fixed_start = start
        return start

    def start_from(self, board: Board[Any], random: Random) -> Start[Any]:
        self.start(random)  # It draws what a usual start does.
        state = self._loaded(self.codes(board, strict=self.is_trusted), self.blank.player)
        return self._start_at(state, board)

    def _start_at(self, state: State, board: Board[Any]) -> Start[Any]:
        node = self.root(state)
        return Start(
            board,
            state=node,
            player=self.player(state),
            score=state.score if state._has_score else None,
            outcome=self.outcome(state),
            status=self.rules.status_of(state),
            layout=self.layout,
        )

    def _loaded(self, cells: bytearray, player: int) -> State:
        state = self.packing.copy(self.blank)
        bytearray.__setitem__(state.cells, slice(None), cells)
        state.player = player
        state.load()
        return state

    def root(self, state: State) -> Node:
        machine = self
        if self._is_large:
            from gridkit._arrays.in_place import InPlaceMachine

            machine = InPlaceMachine(self)
        return Node.root(machine, self.player(state) if self.is_trusted else None, state)

    def reduce_root(self, node: Node) -> tuple[Any, ...]:
        state, blank = self._as_state(node.data), vars(self.blank)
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
        state = self._loaded(cells, player)
        state.player, state.is_over, state.score = player, False, turn.score or 0
        return self.root(state)

    # Reading a node

    def read(self, node: Node, function: Callable[[Any], T]) -> T:
        """Call `function` with the node's `State`. It must not keep it, or leave it changed."""
        data = node.data or self._replayed(node)
        if type(data) is bytes:
            return function(self.packing.unpack(data))
        try:
            return function(data if node.depth else self.packing.copy(data))
        except BaseException:  # It may have been trying a move, which it never took back.
            node.data = None if node.depth else data
            raise

    def _as_state(self, data: Any) -> State:
        return self.packing.unpack(data) if type(data) is bytes else data

    def key(self, node: Node) -> Hashable:
        data = node.data or self._replayed(node)
        if type(data) is bytes and self.packing.is_key:
            return data
        return self.packing.key(self._as_state(data))

    def legal_moves(self, node: Node) -> tuple[Any, ...]:
        if (moves := node.moves) is None:
            data = node.data or self._replayed(node)
            moves = node.moves  # A compiled replay lists them too.
            if moves is None and type(data) is bytes and self._runs_compiled():
                moves = self._kernel.legal_moves(data)
            if moves is None:
                moves = self.read(node, self._list_moves)
            node.moves = moves
        return moves

    def _list_moves(self, state: State) -> tuple[Any, ...]:
        legal: list[int] = []
        returned = cast("Any", state).list_actions(legal)
        if returned is not None and not legal:
            raise TypeError("list_actions must append to `legal`, not return or yield the actions")
        return tuple(map(self.moves.__getitem__, legal))

    def action_of(self, node: Node, move: object) -> int | None:
        """The action of a move that is legal now, or that was listed before."""
        if (action := self.known_action(move)) is None:
            self.legal_moves(node)
            action = self.known_action(move)
        return action

    def allows(self, node: Node, move: object) -> bool:
        action = self.action_by_id.get(id(move))
        if action is None and (action := self.action_of(node, move)) is None:
            return False
        if node.moves is None and self._has_test and type(node.data) is not bytes:
            return self.read(node, lambda state: bool(state.is_legal(action)))
        return id(self.moves[action]) in map(id, self.legal_moves(node))

    # Moving

    def mover_for(self, rules: Rules[Any, Any]) -> Mover | None:
        is_own = type(rules) is type(self.rules) and self.rules._plays_as_its_state()
        return _move if is_own else None

    def step(self, node: Node, action: int, random: Random) -> Step[Any]:
        """Play an action that the caller has checked."""
        played = self.advance(node, action, random, None)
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

    def advance(self, node: Node, action: int, random: Random, move: object) -> Played | None:
        """Play an action. Given its `move`, check it first, and return `None` if it is illegal."""
        data, seed = node.data or self._replayed(node), random._state
        if type(data) is not bytes or policy.chosen == "python":
            data = self._to_compile(node, data)
        played, moves = None, node.moves
        if data is not None:
            kernel, moves = self._kernel, moves or self.legal_moves(node)
            try:
                played = kernel.move(kernel.tables, data, moves, move, action, seed)
            except Exception:
                self._explain(data, action, seed)
        if played is not None:
            data, changes, moves, player, score, drawn = played
            if drawn is not None:
                random._state = drawn
            outcome = None if player else self.outcome(self.packing.unpack(data))
        elif move is None or self.allows(node, move):
            data, moves = self._played(node.data or self._replayed(node), action, random), None
            changes, player = self.changes_in(data.cells), self.player(data)
            score = data.score if data._has_score else None
            outcome = None if player else self.outcome(data)
        else:
            return None
        # The node itself keeps its caches, for an undo or for the next move that a search tries.
        if node.depth and (node.depth - 1) % _KEEP_EVERY:
            node.parent.data = node.parent.moves = None
        return node.child(action, seed, player, data, moves), changes, score, outcome

    def _explain(self, data: bytes, action: int, seed: int) -> None:
        """Compiled rules have raised. Python will play the move, and name the line if it fails too.

        But whoever chose the compiled back end is told of a fault that it alone has.
        """
        if policy.chosen == "compiled":
            if self.player(state := self._played(data, action, Random(seed))):
                self._list_moves(state)
            raise

    def _played(self, data: Any, action: int, random: Random) -> State:
        state = self.packing.unpack(data) if type(data) is bytes else self.packing.copy(data)
        state.random = random
        state.play(action)
        del state.random
        return state

    def _replayed(self, node: Node) -> Any:
        """Restore the data of `node`, and of its ancestors back to one that has its own."""
        path = []
        while (data := node.data) is None:
            path.append(node)
            node = node.parent
        for node in reversed(path):
            played = None
            if type(data) is bytes and self._runs_compiled():
                played = self._kernel.replay(data, node.action, node.seed)
            if played is None:
                data = self._played(data, node.action, Random(node.seed))
            else:
                data, _, node.moves, *_ = played
            node.data = data
        return data

    def _runs_compiled(self) -> bool:
        return self._kernel is not None and policy.chosen != "python"

    def _to_compile(self, node: Node, data: Any) -> bytes | None:
        """The packed state, if this move is to be compiled. The rules are compiled when due."""
        if policy.chosen == "python":
            return None
        if self._kernel is None:
            if policy.chosen == "auto" and not policy.is_loaded(MOVE_KERNEL):
                return None
            address = self.rules_kernel.get(worthwhile=False)
            if address is None or (module := MOVE_KERNEL.get(worthwhile=False)) is None:
                return None
            self._kernel = module.MoveKernel(self, program_of(self, address))
        try:
            packed = self.packing.pack(data)
        except UnpackableError:
            return None
        node.data = packed
        return packed


def _move(rules: Rules[Any, Any], turn: Turn[Any], last: Frame, move: Any) -> Effect:
    """The engine's mover for array rules. It leaves text, and moves to refuse, to the usual one."""
    node = turn.state
    machine = node.machine
    action = machine.action_by_id.get(id(move))
    if action is None or node.player != turn.player:
        return by_rules(rules, turn, last, move)
    if (played := machine.advance(node, action, turn.random, move)) is None:
        return by_rules(rules, turn, last, move)
    child, changes, score, outcome = played
    status = LazyStatus(child) if machine.has_status else last.diff._status
    return move, move, changes, child.player, outcome, score, status, child, False, (), child.moves


_shared = functools.lru_cache(maxsize=32)(Machine)


def machine_for(rules: Any) -> Machine:
    """The machine that equal rules share."""
    try:
        return _shared(rules)
    except TypeError:  # An option may be a list. If the fault is another, it will recur.
        pass
    return Machine(rules)


def _restored_root(rules: "ArrayRules[Any, Any, Any]", fields: dict[str, Any]) -> Node:
    machine = machine_for(rules)
    state = machine.packing.copy(machine.blank)
    vars(state).update(fields)
    return machine.root(state)
