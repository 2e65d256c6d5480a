"""What passes between the engine and a game's rules: a `Start`, then a `Turn` in, a `Step` out."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final, Generic

from gridkit._values.board import Board, Cells, CellT
from gridkit._values.diff import Status
from gridkit._values.outcome import Outcome
from gridkit._values.random import Random

if TYPE_CHECKING:
    from gridkit._rules.layout import Layout

Sealed = tuple[tuple[str, Any], ...]
"""The players who have chosen so far in a round of simultaneous moves, with their moves."""


class _Keep:
    def __repr__(self) -> str:
        return "KEEP"


KEEP: Any = _Keep()


class Turn(Generic[CellT]):
    """A game as its rules see it. It is live, like the board: read it, and never assign to it.

    Attributes:
        board: The board.
        player: Who is to move.
        state: What the rules keep besides cells, such as counters and secrets. An immutable value.
        score: The score so far: an integer, or `None` in a game that has none.
        random: The only source of chance. Draw from it in `apply` and `redeal` alone.
    """

    __slots__ = ("_moves", "_rules", "_sealed", "board", "player", "random", "score", "state")

    def __init__(
        self, board: Board[CellT], player: str, state: Any, score: Any, random: Random
    ) -> None:
        self.board: Final = board
        self.player: Final = player
        self.state: Final = state
        self.score: Final = score
        self.random: Final = random
        self._sealed: Sealed = ()
        # The engine lists a position's legal moves once, for the rules that it is playing.
        self._rules: object = None
        self._moves: tuple[Any, ...] | None = None


class Start(Generic[CellT]):
    """How a game begins.

    Args:
        board: The first board. The engine copies it, so one board can start every game.
        state: The first `Turn.state`.
        player: Who moves first; by default, the first of the players.
        score: 0, say, in a game that keeps a score. Such games rank by score rather than time.
        outcome: For a position that is over before it begins.
        status: What players see beside the board, as labels with text or numbers.
        layout: The shape of the board, if it is more than a plain grid of squares.
        fixed_size: Refuse a given board of another size, as in `Game(rules, board=...)`.
    """

    __slots__ = ("board", "fixed_size", "layout", "outcome", "player", "score", "state", "status")

    def __init__(
        self,
        board: Board[CellT],
        *,
        state: Any = None,
        player: str | None = None,
        score: int | None = None,
        outcome: Outcome | None = None,
        status: Status | None = None,
        layout: "Layout | None" = None,
        fixed_size: bool = False,
    ) -> None:
        self.board = board
        self.state = state
        self.player = player
        self.score = score
        self.outcome = outcome
        self.status = status
        self.layout = layout
        self.fixed_size = fixed_size


class Step(Generic[CellT]):
    """What a move does. Whatever is left out stays as it was, including the player to move.

    Args:
        cells: The new cell for each position. Those that equal the old are left out of the diff.
        state: The next `Turn.state`.
        update: Instead of `state`, a function from the state to the next state.
        player: Who moves next.
        score: The new total.
        outcome: Ends the game.
        reveals: The move shows a secret, so undoing it makes the game assisted.
        status: The whole new status.
        announce: Makes the move private. All but the mover are shown this text instead of the move.
    """

    __slots__ = (
        "_sealed", "announce", "cells", "outcome", "player", "reveals", "score", "state", "status",
        "update",
    )  # fmt: skip

    def __init__(
        self,
        cells: Cells[CellT],
        *,
        state: Any = KEEP,
        update: Callable[[Any], Any] | None = None,
        player: str | None = None,
        score: int | None = None,
        outcome: Outcome | None = None,
        reveals: bool = False,
        status: Status | None = None,
        announce: str | None = None,
    ) -> None:
        self.cells: Final = cells
        self.state: Final = state
        self.update: Final = update
        self.player: Final = player
        self.score: Final = score
        self.outcome: Final = outcome
        self.reveals: Final = reveals
        self.status: Final = status
        self.announce: Final = announce
        self._sealed: Sealed = ()
