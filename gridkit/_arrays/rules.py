"""`Rules` derived from a `State`."""

import abc
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Generic, TypeVar

import attrs

from gridkit._arrays.grid import PASS, Grid, unpair
from gridkit._arrays.machine import machine_for
from gridkit._arrays.nodes import Node
from gridkit._arrays.positions import start_at_setup, start_on, written_fields
from gridkit._arrays.runner import Runner
from gridkit._arrays.state import State, given_reason
from gridkit._engine.internal import start_at, written_state
from gridkit._rules.layout import Layout
from gridkit._rules.look import Gesture
from gridkit._rules.rules import Rules, not_legal
from gridkit._rules.turn import Start, Step, Turn
from gridkit._values.board import Board, CellT, Pair
from gridkit._values.diff import MoveT
from gridkit._values.errors import IllegalMoveError, quote_move
from gridkit._values.position import Position, as_position
from gridkit._values.random import Random

StateT = TypeVar("StateT", bound=State)


def _as_path(cells: Iterable[Pair]) -> tuple[Position, ...]:
    return tuple(map(as_position, cells))


@attrs.frozen
class NamedMove:
    """A ready-made move for array rules. One with no `path` is entered with a button."""

    text: str
    """The notation."""
    path: tuple[Position, ...] = attrs.field(default=(), converter=_as_path, repr=False)
    """The cells to click, in order."""

    def __str__(self) -> str:
        return self.text


class ArrayRules(Rules[CellT, MoveT], Generic[CellT, MoveT, StateT]):
    """A game whose rules are a `State`. Subclass it, name the `players`, and write `new_state`.

    It is an ordinary `Rules`, with `start`, `legal_moves` and `apply` written for you. Its other
    methods say what the state's integers stand for. They all have defaults, and run as Python.
    """

    __slots__ = ()

    @abc.abstractmethod
    def new_state(self) -> StateT:
        """The first position for these options, before `State.set_up`."""

    @property
    def cell_values(self) -> Sequence[CellT]:
        """The cell that each code stands for. By default `None`, then the players' names.

        A class attribute will do: `cell_values = (None, "white", "black", "arrow")`.
        """
        values: Any = (None, *self.players)
        return tuple(values)

    def board_layout(self) -> Layout | None:
        """The shape of the board, if it is more than a plain grid of squares."""
        return None

    def move_for(self, grid: Grid, action: int) -> MoveT:
        """The move that an action stands for. Different actions must give different moves.

        By default it is a `NamedMove` for a cell, a `pair` of cells or `PASS`. A cell is written as
        the layout names its column and row, or else like `r2c3`.
        """
        move: Any = NamedMove("pass")
        if action != PASS:
            source, target = unpair(action)
            cells = (source, target) if source else (target,)
            if not all(at in grid for at in cells):
                raise TypeError(f"action {action} is no cell, pair or PASS, so write move_for")
            path = tuple(map(grid.position, cells))
            layout = machine_for(self).layout
            if layout is not None and layout.col_names and layout.row_names:
                names = [layout.col_names[col] + layout.row_names[row] for row, col in path]
            else:
                names = [position.notation for position in path]
            move = NamedMove("-".join(names), path)
        made: MoveT = move
        return made

    def status_of(self, state: StateT) -> Mapping[str, Any]:
        """What players see beside the board. It is worked out only when someone looks."""
        return {}

    def end_reason(self, state: StateT) -> str:
        """A few words for the outcome of a game that is over.

        By default, the `reason` that the state gave to `win`, `draw`, `lose` or `rank`.
        """
        return given_reason(state) or "the game has ended"

    def end_cells(self, state: StateT) -> Iterable[int]:
        """The cells that decided a game that is over, such as the winning line."""
        return ()

    def refusal(self, state: StateT, move: object) -> str | None:
        """The reason to give for a `move` that is not legal, and which may be any object.

        With `None`, the error lists some of the legal moves.
        """
        return None

    # The members of `Rules` that follow from these

    def start(self, random: Random) -> Start[CellT]:
        return machine_for(self).start(random)

    def start_from(self, board: Board[CellT], random: Random) -> Start[CellT]:
        return start_on(machine_for(self), board, random)

    def legal_moves(self, turn: Turn[CellT]) -> tuple[MoveT, ...]:
        node = turn.state
        if type(node) is not Node or node.player != turn.player:
            node = machine_for(self).node_for(turn)
        return node.moves or node.machine.legal_moves(node)

    def why_illegal(self, turn: Turn[CellT], move: object) -> str | None:
        node = turn.state
        if type(node) is not Node or node.player != turn.player:
            node = machine_for(self).node_for(turn)
        if self._lists_its_own_moves:
            if (why := super().why_illegal(turn, move)) is None:
                return None
        elif _is_allowed(node, move):
            return None
        else:
            why = not_legal(self, turn, move)
        return node.machine.read(node, lambda state: self.refusal(state, move)) or why

    def apply(self, turn: Turn[CellT], move: MoveT) -> Step[CellT]:
        node = turn.state
        if type(node) is not Node or node.player != turn.player:
            return self._apply_to_board(turn, move)
        machine: Runner = node.machine
        if (action := machine.action_by_id.get(id(move))) is None:
            action = _action(node, move)
        return machine.step(turn, action)

    def _apply_to_board(self, turn: Turn[CellT], move: MoveT) -> Step[CellT]:
        """`apply`, where a subclass or `Game(player=...)` may have left the state behind."""
        node = machine_for(self).node_for(turn)
        true = Turn(turn.board, turn.player, node, turn.score, turn.random)
        step: Any = node.machine.step(true, _action(node, move))
        if turn.state is not None and type(turn.state) is not Node:
            step.state = turn.state  # It is the subclass's own.
        played: Step[CellT] = step
        return played

    def parse(self, turn: Turn[CellT], text: str) -> MoveT:
        node = turn.state
        if type(node) is Node and (action := node.machine.action_by_text.get(text)) is not None:
            move: MoveT = node.machine.moves[action]
            if self.why_illegal(turn, move) is None:
                return move
        return super().parse(turn, text)

    def all_moves(self) -> Sequence[MoveT] | None:
        return machine_for(self).all_moves() or None

    def features(self, cell: CellT) -> Sequence[float]:
        return tuple([cell == value for value in self.cell_values[1:]])

    def gestures(self, move: MoveT) -> Iterable[Gesture]:
        if not isinstance(move, NamedMove):
            return super().gestures(move)
        if move.path:
            return [Gesture(path=move.path)]
        return [Gesture(key="p" if move.text == "pass" else None, label=move.text.capitalize())]

    _lists_its_own_moves = False

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if cls._overrides("legal_moves"):
            cls._lists_its_own_moves = True

    @classmethod
    def _overrides(cls, *names: str) -> bool:
        return any(getattr(cls, name) is not getattr(ArrayRules, name) for name in names)

    @classmethod
    def _plays_as_its_state(cls) -> bool:
        """Whether no subclass has put rules of its own on top of the state's."""
        return (
            cls.start is ArrayRules.start
            and cls.legal_moves is ArrayRules.legal_moves
            and cls.why_illegal is ArrayRules.why_illegal
            and cls.apply is ArrayRules.apply
        )


start_at.register(ArrayRules, start_at_setup)
written_state.register(ArrayRules, written_fields)


def _is_allowed(node: Node, move: object) -> bool:
    action = node.machine.action_of(node, move)
    return action is not None and node.machine.allows(node, action)


def _action(node: Node, move: object) -> int:
    action: int | None = node.machine.action_of(node, move)
    if action is None and node.machine.all_moves():  # A subclass may allow more than the state.
        action = node.machine.known_action(move)
    if action is None:
        raise IllegalMoveError(f"{quote_move(move)} is not a legal move now")
    return action
