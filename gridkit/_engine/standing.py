"""The part of `Game` that only reads: what the game is, and how it stands."""

from collections.abc import Hashable
from typing import Any, Generic

from gridkit._engine.bare import BarePosition
from gridkit._engine.frames import (
    Frame,
    in_turn_order,
)
from gridkit._engine.notation import read_move, spelled_move
from gridkit._rules.layout import Layout
from gridkit._rules.rules import Rules
from gridkit._rules.secrets import SimultaneousRules
from gridkit._rules.turn import Turn
from gridkit._values.board import Board, CellT
from gridkit._values.diff import MoveT, Status, cell_json
from gridkit._values.errors import (
    GridkitError,
    PluginError,
    quote,
)
from gridkit._values.outcome import Outcome
from gridkit._values.random import Random


class _Standing(Generic[CellT, MoveT]):
    __slots__ = (
        "__weakref__", "_assisted", "_frame", "_id", "_layout", "_name", "_position", "_rules",
        "_seed", "_setting", "_turn",
    )  # fmt: skip

    _name: str
    _id: str
    _seed: int
    _assisted: bool
    _rules: Rules[CellT, MoveT]
    _layout: Layout
    _position: BarePosition[CellT, MoveT]
    _turn: Turn[CellT]
    _frame: Frame
    _setting: str | None  # The name and options, once `key` has needed them.

    def _fault(self, doing: str, error: Exception) -> PluginError:
        return PluginError(f"the rules of {self._name} failed to {doing}: {error!r}")

    # What it is

    @property
    def name(self) -> str:
        """The name that `create` takes."""
        return self._name

    @property
    def rules(self) -> Rules[CellT, MoveT]:
        """The rules object."""
        return self._rules

    @property
    def options(self) -> dict[str, Any]:
        """Every option as a JSON value. With the name and seed, they create the same game again."""
        return self._rules.options

    @property
    def seed(self) -> int:
        """The seed, given or drawn. It reveals a game's secrets."""
        return self._seed

    @property
    def id(self) -> str:
        """A unique text, which copies and saves keep, so that one game ranks once."""
        return self._id

    @property
    def players(self) -> tuple[str, ...]:
        """The players' names."""
        return tuple(self._rules.players)

    @property
    def layout(self) -> Layout:
        """The shape of the board."""
        return self._layout

    # How it stands

    @property
    def board(self) -> Board[CellT]:
        """The board as a spectator sees it. It is read-only, and changes with each move."""
        return self._turn.board

    @property
    def player(self) -> str | None:
        """Who is to move; `None` once the game is over."""
        return self._turn.player

    @property
    def waiting_for(self) -> tuple[str, ...]:
        """Who may move now: `player`, then any others who have yet to choose in this round."""
        turn, rules = self._turn, self._rules
        if self._position.outcome is not None:
            return ()
        if not isinstance(rules, SimultaneousRules):
            return (turn.player,)
        try:
            movers = tuple(rules.movers(turn))
        except Exception as error:
            raise self._fault("name the movers", error) from error
        listed = {turn.player, *dict(turn._sealed)}
        return turn.player, *(mover for mover in movers if mover not in listed)

    @property
    def turn(self) -> Turn[CellT]:
        """What the rules see, secrets included: for a plugin's own functions, not for views."""
        return self._turn

    @property
    def outcome(self) -> Outcome | None:
        """How the game ended; `None` until it has."""
        return self._position.outcome

    @property
    def is_over(self) -> bool:
        """Whether there is an outcome."""
        return self._position.outcome is not None

    @property
    def score(self) -> int | None:
        """The game's own score; `None` if it keeps none."""
        return self._frame.diff.score

    @property
    def status(self) -> Status:
        """What everyone sees beside the board, such as captures: labels with text or numbers."""
        return self._frame.diff.status

    @property
    def history(self) -> tuple[MoveT, ...]:
        """The moves played and not undone, private ones included.

        Simultaneous moves are listed in the order that `play` takes them. A resignation is not a
        move, and is not listed.
        """
        return tuple([frame.move for frame in in_turn_order(self._frame)])

    def returns(self) -> dict[str, float]:
        """Each player's result: 1 for a win, -1 for a loss and 0 for a draw.

        With ranks, it is the number of players behind less the number ahead, divided by the sum
        of the two. In a solo game that keeps a score, it is the score. Raises `GridkitError` if
        the game is not over.
        """
        return self._position.returns()

    def key(self) -> Hashable:
        """A key for transposition tables: games with equal keys have the same future.

        It covers the options, the board, the player, the state and the score, and so holds secrets.
        It covers the random generator too, once the game has drawn from it or if it has secrets.
        """
        if self._setting is None:
            self._setting = f"{self._name} {self._rules.options!r}"
        is_random = self._rules.has_secrets or self._frame.drawn != self._position.undrawn
        return self._setting, self._position.key(), self._frame.drawn if is_random else None

    @property
    def assisted(self) -> bool:
        """Whether the player had help, which undo never takes back.

        Help is a hint, a restart, or undoing a move that revealed a secret, drew a random number
        or ended the game.
        """
        return self._assisted

    def mark_assisted(self) -> None:
        """Record that the player had help, such as a hint."""
        self._assisted = True

    def to_json(self) -> dict[str, Any]:
        """The board as a spectator sees it, as JSON values, which diffs then keep up to date.

        It has `rows`, `cols`, `player`, `outcome`, `score`, `status` if the game has one, and
        `cells` in the form of a diff's changes, without `before`. A view's JSON has more.
        """
        board, last = self.board, self._frame.diff.to_json()
        cells = [cell_json(self._rules, position, cell) for position, cell in board.items()]
        standing = {key: last[key] for key in last if key not in ("kind", "move", "changes")}
        return {"rows": board.rows, "cols": board.cols, **standing, "cells": cells}

    # Moves

    def legal_moves(self) -> tuple[MoveT, ...]:
        """The moves allowed now, in a stable order; none once the game is over."""
        if self._position.outcome is not None:
            return ()
        turn = self._turn
        try:
            if (moves := turn._moves) is None:
                moves = turn._moves = tuple(self._rules.legal_moves(turn))
            return moves
        except Exception as error:
            raise self._fault("list the moves", error) from error

    def can_play(self, move: object) -> bool:
        """Whether `play` would accept `move`. It never raises."""
        try:
            chosen = read_move(self._rules, self._turn, move) if isinstance(move, str) else move
            return not self.is_over and self._rules.why_illegal(self._turn, chosen) is None
        except Exception:
            return False

    def parse(self, text: str) -> MoveT:
        """The move that `text` spells, whether or not it is legal now.

        Examples:
            >>> import gridkit
            >>> gridkit.create("connect-four").parse("4")
            Drop(3)

        Raises:
            NotationError: It does not spell a move.
        """
        return self._parse_as(self.player or self._rules.players[0], text)

    def _parse_as(self, player: str, text: str) -> MoveT:
        try:
            return spelled_move(self._rules, self._turn_of(player), text, self._frame)
        except GridkitError:
            raise
        except Exception as error:
            raise self._fault(f"read {quote(text)}", error) from error

    def _turn_of(self, player: str) -> Turn[CellT]:
        """The turn as it would be if `player` were to move."""
        now = self._turn
        if player == now.player:
            return now
        turn = Turn(now.board, player, now.state, now.score, Random(self._frame.drawn))
        turn._rules, turn._sealed = self._rules, now._sealed
        return turn

    def _moves_of(self, player: str) -> tuple[MoveT, ...]:
        """The moves that `player` may make now, in turn or by sealing one early."""
        if player == self.player:
            return self.legal_moves()
        try:
            return self._position.moves_of(player) if player in self.waiting_for else ()
        except GridkitError:
            raise
        except Exception as error:
            raise self._fault("list the moves", error) from error
