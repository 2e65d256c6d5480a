"""The part of `Game` that changes it: moves, endings, undo and redo, and the clock."""

from typing import Any, Protocol, Self

from gridkit._engine.frames import (
    Frame,
    Undone,
)
from gridkit._engine.moving import Mover, by_rules
from gridkit._engine.standing import _Standing
from gridkit._engine.stopwatch import Stopwatch
from gridkit._values.board import Board, CellT, Change, new_tuple
from gridkit._values.diff import Diff, Kind, MoveT, make_diff
from gridkit._values.errors import (
    GridkitError,
    IllegalMoveError,
    quote,
)
from gridkit._values.outcome import Outcome, checked_outcome, resignation


class Listener(Protocol):
    def tell(self, public: Diff[Any, Any], left: Frame, moved: Frame) -> None:
        """The game has `left` a frame, by playing or taking back the move of `moved`."""


class _Timeline(_Standing[CellT, MoveT]):
    __slots__ = ("_audience", "_mover", "_undone", "_watch")

    _audience: Listener | None
    _mover: Mover
    _undone: Undone
    _watch: Stopwatch

    def copy(self) -> Self:
        raise NotImplementedError

    def play(self, move: MoveT | str) -> Diff[CellT, MoveT]:
        """Play a move, given as an object or in notation, and return what a spectator sees.

        A move that is refused changes nothing. After any other exception, Ctrl-C included, the game
        is wholly before the move or wholly after it.

        Raises:
            NotationError: It does not spell a move.
            IllegalMoveError: The move is not allowed now.
            PluginError: The rules raised.
        """
        # This is the hot path, where each call costs a twentieth of the move.
        last = self._frame
        if last.diff._outcome is not None:
            raise IllegalMoveError(f"the game is over: {last.diff._outcome.reason}")
        turn: Any = self._turn  # Final to rules, but the engine's to assign.
        frame, rules, mover = Frame(), self._rules, self._mover
        random, watch = turn.random, self._watch
        diff: Diff[CellT, MoveT] = Diff()
        random._state = undrawn = last.drawn
        try:
            (
                frame.move, diff._move, diff._changes, diff._player, diff._outcome, diff._score,
                diff._status, frame.state, reveals, frame.sealed, moves,
            ) = mover(rules, turn, last, move)  # fmt: skip
            frame.drawn = drawn = random._state
        except GridkitError:
            raise
        except Exception as error:
            raise self._fault(f"play {quote(move)}", error) from error
        finally:
            random._state = undrawn
        diff._kind, diff._rules = "play", rules
        frame.previous, frame.diff, frame.gave_away = last, diff, reveals or drawn is not undrawn

        if diff._outcome is not None or watch.since is None or self._undone is not None:
            watch = watch.set(running=diff._outcome is None)
            self._commit(frame, None, diff._changes, watch, self._assisted)
        else:
            try:  # The part of `_commit` that the usual move needs.
                turn.board._write(diff._changes)
                turn.player, turn.score, turn._moves = diff._player, diff._score, moves
                turn.state, turn._sealed, random._state = frame.state, frame.sealed, drawn
                self._frame = frame
            except BaseException:
                self._commit(frame, None, diff._changes, watch, self._assisted)
                raise
        if self._audience is not None:
            self._audience.tell(diff, last, frame)
        return diff

    def _play_as(self, player: str, move: MoveT | str) -> None:
        """Play `player`'s move. In a round of simultaneous moves, it need not be their turn."""
        if self.player in (player, None):
            self.play(move)
            return
        last, waiting = self._frame, self.waiting_for
        if player in dict(last.sealed):
            raise IllegalMoveError(f"{player} has chosen; it is the turn of {self.player}")
        if player not in waiting:
            raise IllegalMoveError(f"it is the turn of {self.player}, not of {player}")
        try:
            played, shown, *_, sealed, _ = by_rules(self._rules, self._turn_of(player), last, move)
        except GridkitError:
            raise
        except Exception as error:
            raise self._fault(f"play {quote(move)}", error) from error
        standing = self.player, None, self.score, last.diff._status
        diff: Diff[CellT, MoveT] = make_diff("play", shown, (), *standing, self._rules)
        self._add(Frame.of(last, played, diff, last.state, last.drawn, False, sealed, waiting))

    def end(self, outcome: Outcome) -> Diff[CellT, MoveT]:
        """End the game from outside its rules, as for an agreed draw or a loss on time.

        The diff has the kind "end", and no move or changes. It is saved, replayed and undone like
        a move. Such a game earns no high score.

        Raises:
            IllegalMoveError: The game is over.
            OptionsError: The outcome does not fit the game's players or board.
        """
        last = self._frame
        if last.diff._outcome is not None:
            raise IllegalMoveError(f"the game is over: {last.diff._outcome.reason}")
        outcome = checked_outcome(outcome, self.players, self.board)
        standing = None, outcome, self.score, last.diff._status
        diff: Diff[CellT, MoveT] = make_diff("end", None, (), *standing, self._rules)
        self._add(Frame.of(last, None, diff, last.state, last.drawn, False, last.sealed))
        return diff

    def resign(self, player: str) -> Diff[CellT, MoveT]:
        """End the game with a loss for `player`, who need not be the one to move. See `end`.

        With three or more players it ends for all of them: `player` is last, and the others share
        first place.

        Examples:
            >>> import gridkit
            >>> outcome = gridkit.create("connect-four").resign("X").outcome
            >>> outcome.winner, outcome.reason
            ('O', 'X resigned')
        """
        return self.end(resignation(player, self.players))

    def _add(self, frame: Frame) -> None:
        """Go on to a new frame that changes no cell."""
        last, watch = self._frame, self._watch.set(running=frame.diff._outcome is None)
        self._commit(frame, None, (), watch, self._assisted)
        if self._audience is not None:
            self._audience.tell(frame.diff, last, frame)

    def _commit(
        self,
        frame: Frame,
        undone: Undone,
        changes: tuple[Change[CellT], ...],
        watch: Stopwatch,
        assisted: bool,
    ) -> None:
        """Write `changes` to the board and make `frame` the present."""
        turn: Any = self._turn  # Final to rules, but the engine's to assign.
        try:
            turn.board._write(changes)
            diff, turn.state = frame.diff, frame.state
            turn.random._state, turn._sealed = frame.drawn, frame.sealed
            turn.player, turn.score, turn._moves = diff._player, diff._score, None
            self._position.outcome = diff._outcome
            self._frame, self._undone = frame, undone
            self._watch, self._assisted = watch, assisted
        except BaseException:  # Ctrl-C, say. Each write above can be repeated, so finish them.
            self._commit(frame, undone, changes, watch, assisted)
            raise

    # Going back and forth

    @property
    def can_undo(self) -> bool:
        """Whether there is a move to take back."""
        return self._frame.previous is not None

    @property
    def can_redo(self) -> bool:
        """Whether a move was taken back, and none played since."""
        return self._undone is not None

    def undo(self) -> Diff[CellT, MoveT]:
        """Take back the last move. Raises `IllegalMoveError` if there is none."""
        frame = self._frame
        if frame.previous is None:
            raise IllegalMoveError("there is no move to undo")
        changes = tuple([new_tuple(Change, (at, new, old)) for at, old, new in frame.diff._changes])
        assisted = self._assisted or frame.gave_away or self.is_over
        undone = frame, self._undone
        return self._go_to("undo", frame.previous, undone, frame, changes, self._watch, assisted)

    def redo(self) -> Diff[CellT, MoveT]:
        """Play again the move last taken back. Raises `IllegalMoveError` if there is none."""
        if self._undone is None:
            raise IllegalMoveError("there is no move to redo")
        frame, undone = self._undone
        changes = frame.diff._changes
        return self._go_to("redo", frame, undone, frame, changes, self._watch, self._assisted)

    def restart(self) -> Diff[CellT, MoveT]:
        """Go back to the start of the same game, with no history and the clock at 0."""
        first, changes = self._frame.chain()[0], self.board._changes_to(self._frame.first_cells())
        watch = Stopwatch(self._watch.clock, 0.0, False)
        return self._go_to("restart", first, None, first, changes, watch, True)

    def _go_to(
        self,
        kind: Kind,
        frame: Frame,
        undone: Undone,
        moved: Frame,
        changes: tuple[Change[CellT], ...],
        watch: Stopwatch,
        assisted: bool,
    ) -> Diff[CellT, MoveT]:
        """Go to an existing `frame`, by taking back or repeating the move of `moved`."""
        left, there = self._frame, frame.diff
        standing = there._player, there._outcome, there._score, there._status
        diff: Diff[CellT, MoveT] = make_diff(
            kind, moved.diff._move, changes, *standing, self._rules
        )
        self._commit(frame, undone, changes, watch.set(running=there._outcome is None), assisted)
        if self._audience is not None:
            self._audience.tell(diff, left, moved)
        return diff

    def replay(self) -> tuple[Board[CellT], tuple[Diff[CellT, MoveT], ...]]:
        """The first board, and the diff of each move and of an `end`, as a spectator saw them."""
        diffs = tuple(frame.diff for frame in self._frame.chain()[1:])
        return self._turn.board.replace(self._frame.first_cells()), diffs

    # The clock

    @property
    def elapsed(self) -> float:
        """The seconds played. Time stands still while paused, and once the game is over."""
        return self._watch.read()

    def pause(self) -> None:
        """Stop the clock, until `resume` or the next move."""
        self._watch = self._watch.set(running=False)

    def resume(self) -> None:
        """Start the clock again, unless the game is over."""
        self._watch = self._watch.set(running=not self.is_over)
