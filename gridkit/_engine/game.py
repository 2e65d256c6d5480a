"""A game in play: how it begins, its views, and its copies. Its base classes hold the rest."""

import os
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from gridkit._engine.bare import BarePosition
from gridkit._engine.frames import Frame, Undone, flatten, relink, unstack
from gridkit._engine.moving import checked_status, mover_for
from gridkit._engine.stopwatch import Clock, Stopwatch
from gridkit._engine.timeline import _Timeline
from gridkit._rules.layout import Layout
from gridkit._rules.rules import Rules
from gridkit._values.board import Board, CellT, notebook_picture
from gridkit._values.diff import Diff, MoveT, Status, make_diff
from gridkit._values.errors import (
    GridkitError,
    OptionsError,
    quote,
    unknown,
)
from gridkit._values.random import Random, checked_seed

if TYPE_CHECKING:
    from gridkit._engine.setups import Setup
    from gridkit._engine.view import View

_PLAIN_GRID = Layout()
# What a copy keeps besides the position and the history.
_IDENTITY = "_name", "_seed", "_id", "_assisted", "_replayable", "_setup", "_watch"


class Record(NamedTuple):
    """What a save needs besides the game's public properties."""

    setup: "Setup | None"
    played: list[Frame]
    undone: list[Frame]
    """The frames to redo, the next one first."""
    paused: bool


class Game(_Timeline[CellT, MoveT]):
    """One game in play, for one thread at a time. `create` makes one by name.

    Built from a rules object, as `Game(ConnectFour(cols=8))`, it has the rules' cell and move
    types for a type checker.

    Args:
        rules: The game, with its options.
        seed: From 0 to 2**64 - 1; by default a fresh one.
        clock: A monotonic clock, in seconds.
        name: The name for saves and scores, if it is not the rules' own.
        board: A position to start from, such as a set problem. Such a game is assisted.
        player: Who moves first on that board.
    """

    __slots__ = ("_replayable", "_setup")

    def __init__(
        self,
        rules: Rules[CellT, MoveT],
        *,
        seed: int | None = None,
        clock: Clock = time.monotonic,
        name: str | None = None,
        board: Board[CellT] | None = None,
        player: str | None = None,
    ) -> None:
        if not hasattr(rules, "deal") or isinstance(rules, type):
            raise OptionsError(f"Game needs a rules object, not {quote(rules)}; or use create()")
        if board is None and player is not None:
            raise OptionsError("player= goes with board=; otherwise the rules say who starts")
        setup = None
        if board is not None:
            from gridkit._engine.setups import Setup  # Here, to keep it out of start-up.

            setup = Setup(board.snapshot() if isinstance(board, Board) else board, player, {})
        self._begin(rules, name or rules.name, checked_seed(seed), clock, True, setup)

    def _begin(
        self,
        rules: Rules[CellT, MoveT],
        name: str,
        seed: int,
        clock: Clock,
        deal: bool,
        setup: "Setup | None",
    ) -> None:
        if not callable(clock):
            raise OptionsError(f"clock must be a function that gives seconds, not {quote(clock)}")
        self._name, self._seed, self._assisted = name, seed, setup is not None
        self._replayable, self._setup = setup is None, setup
        self._id = _new_id()
        random = Random(seed)
        try:
            rules = rules.deal(seed) if deal else rules
            if setup is None:
                start = rules.start(random)
            else:
                from gridkit._engine.setups import checked_start

                start = checked_start(rules, setup, random)
            player = None if start.outcome else start.player or rules.players[0]
            position = BarePosition(
                rules, start.board, player, start.state, start.score, random, start.outcome
            )
            status, position.undrawn = checked_status(start.status or {}), seed
            self._start_at(position, status, start.layout or _PLAIN_GRID)
        except GridkitError:
            raise
        except Exception as error:
            raise self._fault("start", error) from error
        self._watch = Stopwatch(clock, 0.0, start.outcome is None)

    def _start_at(self, at: BarePosition[CellT, MoveT], status: Status, layout: Layout) -> None:
        turn, at.status = at.turn, status
        standing = turn.player, at.outcome, turn.score, status
        diff: Diff[CellT, MoveT] = make_diff("restart", None, (), *standing, at.rules)
        frame = Frame.of(None, None, diff, turn.state, turn.random._state, False, turn._sealed)
        self._set_up(at, layout, frame, None)

    def _set_up(
        self, position: BarePosition[CellT, MoveT], layout: Layout, frame: Frame, undone: Undone
    ) -> None:
        self._position, self._rules, self._turn = position, position.rules, position.turn
        self._layout, self._frame, self._undone = layout, frame, undone
        self._mover = mover_for(position.rules, position.turn)
        self._audience = self._setting = None

    def view(self, player: str | None = None) -> "View[CellT, MoveT]":
        """The game as `player` knows it, or by default as a spectator does. It follows the game."""
        if player is not None and player not in self._rules.players:
            raise OptionsError(unknown("player", player, self._rules.players))
        audience: Any = self._audience
        if audience is None:
            from gridkit._engine.view import audience_of  # Here, to keep it out of start-up.

            audience = audience_of(self)
        view: View[CellT, MoveT] = audience.view(player)
        return view

    def subscribe(self, callback: Callable[[Diff[CellT, MoveT]], object]) -> Callable[[], None]:
        """Call `callback` with every diff from now on, in order. Returns a function that stops it.

        A callback may play a move. That move's diff is sent once every subscriber has had the
        present one. If a callback raises, the move stands, the other subscribers are still called,
        and then the error propagates.
        """
        return self.view().subscribe(callback)

    # Copies

    def copy(self) -> Self:
        """An independent game at the same point, with the same id and no subscribers."""
        twin = object.__new__(type(self))
        twin._assume(self._identity())
        twin._set_up(self._position.copy(), self._layout, self._frame, self._undone)
        return twin

    def imagine(self, seed: int | None = None, *, player: str | None = None) -> Self:
        """A game that looks the same to `player`, with other secrets and future random draws.

        `player` is by default the one to move. An agent that searches such games cannot cheat.
        They have no history, cannot be saved, and count as assisted. Raises `GridkitError` if the
        rules have secrets and no `redeal`.
        """
        if player is not None and player not in self._rules.players:
            raise OptionsError(unknown("player", player, self._rules.players))
        self._position.status = self._frame.diff._status
        return self._at(self._position.imagine(Random(checked_seed(seed)), player))

    def _at(self, position: BarePosition[CellT, MoveT]) -> Self:
        """An imagined game like this one, which takes over `position`."""
        twin = object.__new__(type(self))
        twin._start_at(position, {} if position.status is None else position.status, self._layout)
        twin._name, twin._seed, twin._id = self._name, 0, _new_id()
        twin._assisted, twin._replayable, twin._setup = True, False, None
        twin._watch = Stopwatch(float, 0.0, False)  # float() is a clock that stands at 0.
        return twin

    def _identity(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _IDENTITY}

    def _assume(self, identity: dict[str, Any]) -> None:
        for name, value in identity.items():
            setattr(self, name, value)

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __getstate__(self) -> tuple[Any, ...]:
        frames = flatten(self._frame, self._undone)
        identity = self._identity() | {"_undrawn": self._position.undrawn}
        return identity, self._rules, self._layout, self.board, frames

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        identity, rules, layout, board, frames = state
        identity = {"_setup": None} | identity
        undrawn = identity.pop("_undrawn")
        self._assume(identity)
        frame, undone = relink(*frames)
        diff, random = frame.diff, Random(frame.drawn)
        position = BarePosition(
            rules, board, diff.player, frame.state, diff.score, random, diff.outcome, frame.sealed,
            diff._status, undrawn,
        )  # fmt: skip
        self._set_up(position, layout, frame, undone)

    # Saves

    def _record(self) -> Record:
        if not self._replayable and self._setup is None:
            raise GridkitError("an imagined game cannot be saved, as no moves lead to it")
        played, undone = self._frame.chain()[1:], unstack(self._undone)
        return Record(self._setup, played, undone, self._watch.since is None)

    @classmethod
    def _restore(
        cls,
        rules: Rules[CellT, MoveT],
        name: str,
        seed: int,
        setup: "Setup | None",
        replay: Callable[[Self], object],
        *,
        id: str | None,
        assisted: bool,
        elapsed: float,
        paused: bool,
        clock: Clock,
    ) -> Self:
        """A saved game. Its rules are not dealt again, and `replay` plays its moves."""
        game = object.__new__(cls)
        game._begin(rules, name, checked_seed(seed), float, False, setup)
        replay(game)
        game._id, game._assisted = id or game._id, assisted or setup is not None
        game._watch = Stopwatch(clock, elapsed, not (paused or game.is_over))
        return game

    def _repr_svg_(self) -> str | None:
        return notebook_picture(self, self.board)

    def __repr__(self) -> str:
        standing = self.outcome.reason if self.outcome else f"{self.player} to move"
        return f"<Game {self._name}: {len(self.history)} played, {standing}>"


def _new_id() -> str:
    return os.urandom(16).hex()
