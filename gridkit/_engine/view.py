"""A game as one player, or a spectator, knows it."""

from collections.abc import Callable, Iterable
from typing import Any, Generic, NoReturn

from gridkit._engine.frames import Frame, history_seen_by
from gridkit._engine.subscribers import Subscribers
from gridkit._engine.timeline import _Timeline
from gridkit._engine.view_json import cells_json, moves_json
from gridkit._rules.layout import Layout
from gridkit._rules.rules import Rules
from gridkit._rules.secrets import SecretRules
from gridkit._values.board import Board, CellT, Change, notebook_picture
from gridkit._values.diff import Diff, MoveT, Status, make_diff, status_json
from gridkit._values.errors import IllegalMoveError, OptionsError, PluginError, quote
from gridkit._values.outcome import Outcome
from gridkit._values.plain import plain
from gridkit._values.position import Position, as_position


class View(Generic[CellT, MoveT]):
    """A game as one player, or a spectator, knows it. `game.view(player)` gives one.

    It follows the game, and nothing that it shows depends on what its player may not know.

    Examples:
        >>> import gridkit
        >>> game = gridkit.create("connect-four")
        >>> len(game.view("X").legal_moves()), game.view("O").legal_moves()
        (7, ())
    """

    __slots__ = ("_game", "_overlay", "_played", "_seat")

    def __init__(self, game: _Timeline[CellT, MoveT], seat: str | None) -> None:
        self._game, self._seat = game, seat
        has_overlay = seat is not None and isinstance(game.rules, SecretRules)
        self._overlay = _Overlay(game, seat) if has_overlay else None
        self._played: list[Diff[CellT, MoveT]] | None = None

    @property
    def seat(self) -> str | None:
        """Whose view this is; `None` for a spectator's."""
        return self._seat

    @property
    def name(self) -> str:
        """The game's name."""
        return self._game.name

    @property
    def rules(self) -> Rules[CellT, MoveT]:
        """The rules, for their looks and gestures. Their options are not hidden from the view."""
        return self._game.rules

    @property
    def players(self) -> tuple[str, ...]:
        """The players' names."""
        return self._game.players

    @property
    def layout(self) -> Layout:
        """The shape of the board."""
        return self._game.layout

    @property
    def board(self) -> Board[CellT]:
        """The board with the seat's private cells. It is read-only, and changes with each move."""
        return self._game.board if self._overlay is None else self._overlay.current().board

    @property
    def status(self) -> Status:
        """The game's status, with the seat's private entries."""
        return self._game.status if self._overlay is None else dict(self._overlay.current().status)

    @property
    def player(self) -> str | None:
        """Who is to move; `None` once the game is over."""
        return self._game.player

    @property
    def waiting_for(self) -> tuple[str, ...]:
        """Who may move now: `player`, then any others who have yet to choose in this round."""
        return self._game.waiting_for

    @property
    def outcome(self) -> Outcome | None:
        """How the game ended; `None` until it has."""
        return self._game.outcome

    @property
    def is_over(self) -> bool:
        """Whether there is an outcome."""
        return self._game.is_over

    @property
    def score(self) -> int | None:
        """The game's own score; `None` if it keeps none."""
        return self._game.score

    @property
    def history(self) -> tuple[MoveT | str, ...]:
        """The moves played. Another player's private move is the text that announced it."""
        return history_seen_by(self._game._frame, self._seat)

    def legal_moves(self) -> tuple[MoveT, ...]:
        """The seat's legal moves; none unless the game is waiting for it.

        A spectator is shown the moves of whoever is to move, unless the game has secrets.
        """
        if self._seat is None:
            return () if self.rules.has_secrets else self._game.legal_moves()
        return self._game._moves_of(self._seat)

    def play(self, move: MoveT | str) -> Diff[CellT, MoveT]:
        """Play the seat's move, as `Game.play` does, and return the diff that the seat sees.

        In a round of simultaneous moves, the players' views may seal theirs in any order.
        """
        if self._seat is None:
            raise IllegalMoveError("a spectator cannot move")
        outer = self._played  # A subscriber may play through this view in turn.
        played: list[Diff[CellT, MoveT]] = []
        self._played = played
        try:
            self._game._play_as(self._seat, move)
        finally:
            self._played = outer
        return played[0]

    def subscribe(self, callback: Callable[[Diff[CellT, MoveT]], object]) -> Callable[[], None]:
        """Call `callback` with every diff of this view from now on, as `Game.subscribe` does."""
        if not callable(callback):
            raise OptionsError(f"subscribe needs a function, not {quote(callback)}")
        seat = self._seat
        return audience_of(self._game).subscribers.add(lambda diffs: callback(diffs[seat]))

    def replay(self) -> tuple[Board[CellT], tuple[Diff[CellT, MoveT], ...]]:
        """The first board, and the diff of each move and of an `end`, as the seat saw them."""
        twin, diffs = self._game.copy(), list[Diff[CellT, MoveT]]()
        frames = twin._frame.chain()[1:]
        for _ in frames:
            twin.undo()
        view = audience_of(twin).view(self._seat)
        first = view.board.snapshot()
        view.subscribe(diffs.append)
        for _ in frames:
            twin.redo()
        for diff, frame in zip(diffs, frames, strict=True):
            diff._kind = frame.diff._kind
        return first, tuple(diffs)

    def to_json(self) -> dict[str, Any]:
        """All that a remote client needs to draw the game and to enter moves, as JSON values."""
        last = self._last_move()
        return {
            "game": self.name,
            "seat": self.seat,
            "players": list(self.players),
            "player": self.player,
            "waiting_for": list(self.waiting_for),
            "outcome": self.outcome and self.outcome.to_json(),
            "score": plain(self.score),
            "status": status_json(self.status),
            "rows": self.board.rows,
            "cols": self.board.cols,
            "layout": self.layout.to_json(),
            **cells_json(self.rules, self.board),
            "last": last and {"move": str(last[0]), "positions": plain(sorted(last[1]))},
            "moves": moves_json(self.rules, self.legal_moves()),
        }

    def _last_move(self) -> tuple[Any, tuple[Position, ...]] | None:
        """The last move as the seat knows it, and the public cells that it changed."""
        frame = self._game._frame
        if frame.is_ending and frame.previous is not None:
            frame = frame.previous
        if frame.previous is None:
            return None
        return frame.move_seen_by(self._seat), frame.diff.positions

    def _follow(self, public: Diff[CellT, MoveT], left: Frame, moved: Frame) -> Diff[CellT, MoveT]:
        """Catch up with the game, which has just left a frame, and give the seat's diff."""
        diff, move = public, moved.move_seen_by(self._seat)
        if self._overlay is not None or move is not public._move:
            changes, status = public._changes, public._status
            if self._overlay is not None:
                changes, status = self._overlay.update(public.positions, left), self._overlay.status
            standing = public.player, public.outcome, public.score
            diff = make_diff(public.kind, move, changes, *standing, status, self.rules)
        if self._played is not None:
            self._played.append(diff)
        return diff

    def __reduce__(self) -> NoReturn:
        raise TypeError("a view cannot be copied or pickled: its game has secrets; use to_json()")

    def _repr_svg_(self) -> str | None:
        return notebook_picture(self, self.board)

    def __repr__(self) -> str:
        return f"<View of {self.name} for {self._seat or 'a spectator'}>"


class _Overlay(Generic[CellT]):
    """One player's board and status, in a game with private cells or status."""

    def __init__(self, game: _Timeline[CellT, Any], seat: Any) -> None:
        self._game, self._seat = game, seat
        self.board: Board[CellT] = game.board._live_copy()
        self.status: Status = {}
        self._private: dict[Position, CellT] = {}
        self._frame: Frame | None = game._frame  # The frame shown; None while it is half written.
        self.update((), game._frame)

    def current(self) -> "_Overlay[CellT]":
        if self._frame is not self._game._frame:  # The last update was interrupted.
            self.update((), self._game._frame)
        return self

    def update(self, changed: Iterable[Position], since: Frame) -> tuple[Change[CellT], ...]:
        """Show the game as it is now, given the public cells that have `changed` since a frame."""
        game, public = self._game, self._game.board
        rules: Any = game.rules
        if self._frame is not since:
            changed = public.positions()
        try:
            cells = rules.private_cells(game.turn, self._seat)
            private = {as_position(position): cell for position, cell in cells.items()}
            status = {**game.status, **rules.private_status(game.turn, self._seat)}
            # In reading order, since the order of the rules' own cells might tell of a secret.
            touched = sorted({*changed, *self._private, *private})
            changes = self.board._changes_to({at: private.get(at, public[at]) for at in touched})
        except Exception as error:
            # The error's own text stays out of the message, as it might quote a secret.
            message = f"the rules of {game.name} failed to show {self._seat}'s view"
            raise PluginError(f"{message}: {type(error).__name__}") from error
        self._frame = None
        self.board._write(changes)
        self._private, self.status = private, status
        self._frame = game._frame
        return changes


class Audience(Generic[CellT, MoveT]):
    """A game's views and their subscribers. A game that has none pays nothing for them."""

    def __init__(self, game: _Timeline[CellT, MoveT]) -> None:
        self._game = game
        self._views: dict[str | None, View[CellT, MoveT]] = {}
        self.subscribers: Subscribers[dict[str | None, Diff[CellT, MoveT]]] = Subscribers()

    def view(self, seat: str | None) -> View[CellT, MoveT]:
        if seat not in self._views:
            self._views[seat] = View(self._game, seat)
        return self._views[seat]

    def tell(self, public: Diff[CellT, MoveT], left: Frame, moved: Frame) -> None:
        """Bring every view up to date, and only then call the subscribers."""
        diffs = {seat: view._follow(public, left, moved) for seat, view in self._views.items()}
        self.subscribers.tell(diffs)


def audience_of(game: _Timeline[CellT, MoveT]) -> Audience[CellT, MoveT]:
    if not isinstance(game._audience, Audience):
        game._audience = Audience(game)
    return game._audience
