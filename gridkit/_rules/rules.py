"""The interface that a game implements."""

import abc
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Protocol, Self, TypeVar

from gridkit._rules.look import Gesture, Look
from gridkit._rules.options import json_option, option_fields
from gridkit._rules.turn import Start, Step, Turn
from gridkit._values.board import Board, CellT
from gridkit._values.diff import Move, MoveT
from gridkit._values.errors import (
    FormatError,
    GridkitError,
    IllegalMoveError,
    NotationError,
    OptionsError,
    quote,
    quote_move,
)
from gridkit._values.position import Position, as_position
from gridkit._values.random import Random

_MoveT_co = TypeVar("_MoveT_co", bound=Move, covariant=True)


def _overridable(method: Callable[[Any], Sequence[str]]) -> Sequence[str] | Any:
    """A property, typed so that mypy and pyright both let a class attribute override it."""
    return property(method)


class Search(Protocol[_MoveT_co]):
    """A search for one move, which its caller runs a slice at a time."""

    def run(self, simulations: int) -> None:
        """Search on. The result must depend on the total alone, not on how it is sliced."""

    def best(self) -> _MoveT_co:
        """The best move so far."""


class UnlistedMoveError(NotationError, IllegalMoveError):
    """Text that matches no move that the rules have listed, which need not be all that exist."""


class Rules(abc.ABC, Generic[CellT, MoveT]):
    """A game: subclass `Rules[Cell, Move]`, and write `start`, `legal_moves` and `apply`.

    A rules object is immutable, and shared between games. Make it a frozen attrs class or
    dataclass; its fields, which all need defaults, are the game's options. The other members have
    defaults, and are overridden for speed or looks.
    """

    __slots__ = ()

    name: ClassVar[str]
    """The name in saves and scores. By default from the class: `TicTacToe` is "tic-tac-toe"."""
    title: ClassVar[str]
    """The name for people. By default from the class: "Tic Tac Toe"."""
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """Named sets of options."""
    version: ClassVar[int] = 1
    """Raise it when a seed and moves would give another game than before; see `migrate`."""
    has_secrets: ClassVar[bool] = False
    """Whether the state holds something that players must not know; see `redeal`."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        words = re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", cls.__name__).strip("_")
        if "name" not in vars(cls):
            cls.name = words.lower().replace(" ", "-")
        if "title" not in vars(cls):
            cls.title = words

    if TYPE_CHECKING:

        @_overridable
        def players(self) -> Sequence[str]:
            return ()
    else:

        @property
        def players(self) -> Sequence[str]:
            """The players' names. A class attribute will do: `players = ("X", "O")`."""
            return ("player",)

    @property
    def options(self) -> dict[str, Any]:
        """The fields, as JSON values that build equal rules."""
        return {name: json_option(getattr(self, name)) for name in option_fields(type(self))}

    @abc.abstractmethod
    def start(self, random: Random) -> Start[CellT]:
        """The first board, and whatever else the game begins with."""

    @abc.abstractmethod
    def legal_moves(self, turn: Turn[CellT]) -> Iterable[MoveT]:
        """Every move allowed now, in an order that depends on nothing but `turn`."""

    @abc.abstractmethod
    def apply(self, turn: Turn[CellT], move: MoveT) -> Step[CellT]:
        """What a legal `move` does. It describes the change; the engine makes it."""

    # Speed and clear errors

    def why_illegal(self, turn: Turn[CellT], move: object) -> str | None:
        """Why `move`, which may be any object, cannot be played now; `None` if it can.

        By default it searches `legal_moves`.
        """
        if find_listed(self, turn, move) is not None:
            return None
        return not_legal(self, turn, move)

    def parse(self, turn: Turn[CellT], text: str) -> MoveT:
        """The move that `text` spells, legal or not. Raises `NotationError`.

        By default it searches `legal_moves`: for the exact text, or else in any letter case.
        """
        text, near = text.strip(), []
        for move in listed(self, turn):
            if (notation := str(move)) == text:
                return move
            if notation.casefold() == text.casefold():
                near.append(move)
        if len(near) == 1:
            return near[0]
        raise UnlistedMoveError(not_legal(self, turn, text))

    # Views

    def look(self, position: Position, cell: CellT) -> Look:
        """How to draw `cell`. By default as its `str()`, and `None` as an empty square."""
        return Look("" if cell is None else str(cell))

    def gestures(self, move: MoveT) -> Iterable[Gesture]:
        """The ways to enter `move`. By default a click on its `position`, or else a button."""
        position = getattr(move, "position", None)
        if position is None:
            return [Gesture(label=str(move))]
        return [Gesture(path=(as_position(position),))]

    # Agents and learning

    def all_moves(self) -> Sequence[MoveT] | None:
        """Every move that can ever be legal, in a fixed order; `None` if there is no such list."""
        return None

    def features(self, cell: CellT) -> Sequence[float] | None:
        """A cell as numbers from 0 to 1, always as many, for learning; `None` to use its look."""
        return None

    def redeal(self, turn: Turn[CellT]) -> Any:
        """A state in which all that `turn.player` does not know is drawn anew from `turn.random`.

        It must fit everything that the player has seen. Agents search such guesses (this is called
        determinization) rather than the truth. Only a game that `has_secrets` needs it.
        """
        raise GridkitError(
            f"{self.name} cannot be searched fairly: it has secrets, and its rules have no redeal()"
        )

    def compiled_search(self, turn: Turn[CellT]) -> "Search[MoveT] | None":
        """A tree search of the game's own, faster than the general one; `None` if it has none.

        `MonteCarloAgent` asks for it for large jobs, when the `fast` extra is installed. The turn
        is an imagined one, whose `random` seeds the search.
        """
        return None

    # Tests

    def start_from(self, board: Board[CellT], random: Random) -> Start[CellT]:
        """How a game begins on a given board. Override it if the state depends on the cells.

        By default it is the usual start with the board swapped. A board of another size has no
        layout, and is refused if the start has `fixed_size`. Raise `OptionsError` for a board that
        will not do.
        """
        usual = self.start(random)
        if usual.fixed_size:
            check_size(self, board, usual.board)
        is_usual_size = (board.rows, board.cols) == (usual.board.rows, usual.board.cols)
        return Start(
            board,
            state=usual.state,
            player=usual.player,
            score=usual.score,
            status=usual.status,
            layout=usual.layout if is_usual_size else None,
        )

    def finishing_move(self, turn: Turn[CellT]) -> MoveT | None:
        """A move that leads towards the end, for a puzzle that random play never finishes."""
        return None

    # Saves and scores

    def deal(self, seed: int) -> Self:
        """These rules with all that comes from outside, such as a puzzle, fixed in the options.

        It runs for a new game, never for a loaded one: the only place to open a file or an address.
        """
        return self

    def score_table(self) -> dict[str, Any]:
        """The options that two games must share for their scores to compare. By default, all."""
        return self.options

    @property
    def is_custom(self) -> bool:
        """Whether the player supplied the puzzle. Such games rank apart."""
        return False

    @classmethod
    def migrate(
        cls, version: int, options: dict[str, Any], moves: list[str]
    ) -> "tuple[Rules[Any, Any], list[str]]":
        """The rules and moves that replay a save from an older `version`.

        Return the old rules, kept as another class, or today's with the options and moves
        translated. It is called for the moves played, and again with those to redo added.
        """
        raise FormatError(
            f"the rules of {cls.name} have changed: the save has version {version},"
            f" and the installed version {cls.version} does not migrate it"
        )


def check_size(rules: Rules[Any, Any], board: Board[Any], usual: Board[Any]) -> None:
    if (board.rows, board.cols) != (usual.rows, usual.cols):
        raise OptionsError(
            f"that board has {board.rows} rows and {board.cols} columns, but {rules.name}"
            f"{' with these options' * bool(rules.options)} has {usual.rows} and {usual.cols}"
        )


def listed(rules: Rules[CellT, MoveT], turn: Turn[CellT]) -> tuple[MoveT, ...]:
    """The legal moves. In a game that is being played, they are listed once for each position."""
    if turn._rules is not rules:
        return tuple(rules.legal_moves(turn))
    if turn._moves is None:
        turn._moves = tuple(rules.legal_moves(turn))
    return turn._moves


def not_legal(rules: Rules[CellT, MoveT], turn: Turn[CellT], move: object) -> str:
    """The refusal of a move for which the rules give no reason of their own."""
    name = quote_move(move)
    if not isinstance(move, str) and name in map(quote_move, listed(rules, turn)):
        name = f"this {type(move).__name__}"  # Only its notation is that of a legal move.
    return f"{name} is not a legal move now; {offer(rules, turn)}"


def offer(rules: Rules[CellT, MoveT], turn: Turn[CellT]) -> str:
    some = [quote(str(move)) for move in listed(rules, turn)[:4]]
    return f"try {', '.join(some[:3])}{', ...' * (len(some) > 3)}"


def find_listed(rules: Rules[CellT, MoveT], turn: Turn[CellT], move: Any) -> MoveT | None:
    """The legal move that equals `move`, as the rules themselves wrote it; `None` if none does."""
    moves = listed(rules, turn)
    found: MoveT = move
    if id(move) in map(id, moves):  # The usual case, and it calls no __eq__.
        return found
    return next((legal for legal in moves if type(legal) is type(move) and legal == move), None)
