"""What one rules object's integers stand for: moves, cells, players and outcomes."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

from gridkit._arrays.grid import EDGE
from gridkit._arrays.packing import Packing, bad_code
from gridkit._arrays.state import State, forget_reason
from gridkit._values.board import Board, Change
from gridkit._values.errors import OptionsError, quote
from gridkit._values.outcome import Outcome
from gridkit._values.random import Random

V = TypeVar("V")

MOST_LISTED = 4096
"""The most legal actions in one position, if the state does not have them all in `actions`."""
TOO_MANY_ACTIONS = f"a position can have at most {MOST_LISTED} legal actions"


class Memo(dict[int, V]):
    """A table that fills itself as it is read."""

    def __init__(self, make: Callable[[int], V]) -> None:
        self._make = make

    def __missing__(self, key: int) -> V:
        return self.setdefault(key, self._make(key))


def _unshare_keys(owner: object) -> None:
    """Give an object a dict with keys of its own, which its copies then have too.

    Once `vars` has been called on an object, CPython reads its attributes about a third faster so.
    """
    owner.__dict__ = dict(vars(owner).items())


class Tables:
    def __init__(self, rules: Any) -> None:
        self.rules: Any = rules
        self.blank: State = rules.new_state()
        self.values = tuple(rules.cell_values)
        self.players: tuple[str, ...] = tuple(rules.players)
        self._player_by_number = dict(enumerate(self.players, 1))
        self._check()
        for owner in (self, self.blank, self.blank.grid):
            _unshare_keys(owner)
        self.grid = self.blank.grid
        self.packing = Packing(self.blank, len(self.values))
        self.layout = rules.board_layout()
        self.positions = Memo(self.grid.position)
        self.changes = Memo(self._new_change)
        self.moves: Memo[Any] = Memo(self._new_move)
        self.known_moves: dict[int, Any] = {}  # The same in a plain dict, which is read faster.
        # Each action has one move object, so its id finds the action without hashing the move.
        self.action_by_id: dict[int, int] = {}
        self.action_by_move: dict[Any, int] = {}
        self.action_by_text: dict[str, int] = {}
        self._recent_outcome = functools.lru_cache(maxsize=256)(self._outcome)
        self._all_moves: tuple[Any, ...] | None = None
        has_own_listing = type(self.blank).list_actions is not State.list_actions
        self._tested_actions = None if has_own_listing else self.blank.actions
        count = len(self.blank.actions)
        self.most_actions = max(count, MOST_LISTED) if has_own_listing else count

    def _check(self) -> None:
        state, name = self.blank, type(self.blank).__name__
        if not isinstance(state, State) or "cells" not in vars(state):
            raise TypeError(f"new_state must give a State that called super().__init__, not {name}")
        kind = type(state)
        if kind.is_legal is State.is_legal and kind.list_actions is State.list_actions:
            raise TypeError(f"{name} needs an is_legal or a list_actions method")
        if state._players != len(self.players):
            raise TypeError(
                f"{name} has players={state._players}, but the rules name {len(self.players)}"
            )
        if not 0 < len(self.values) < EDGE:
            raise TypeError(f"cell_values must have 1 to {EDGE - 1} items, not {len(self.values)}")
        if isinstance(state.actions, list | range):
            state.actions = tuple(state.actions)
        if isinstance(state.actions, tuple):
            for action in state.actions:
                if not hasattr(action, "__index__"):
                    raise TypeError(
                        f"an action is an integer, not {quote(action)}; pair() packs two cells"
                    )

    def _new_move(self, action: int) -> Any:
        move = self.rules.move_for(self.grid, action)
        if (other := self.action_by_move.setdefault(move, action)) != action:
            raise TypeError(f"move_for gives {quote(move)} for both actions {other} and {action}")
        move = self.known_moves.setdefault(action, move)  # Two threads may have made one each.
        self.action_by_id[id(move)] = action
        self.action_by_text[str(move)] = action
        return move

    def _new_change(self, key: int) -> Change[Any] | None:
        """`key` has the cell, then a byte for each code. Two codes may stand for equal cells."""
        before, after = self.values[(key >> 8) & 255], self.values[key & 255]
        return Change(self.grid.position(key >> 16), before, after) if before != after else None

    def set_up(self, random: Random) -> State:
        """A new first position."""
        state = self.packing.copy(self.blank)
        state.random = random
        state.set_up()
        del state.random
        return state

    @staticmethod
    def play(state: State, action: int, random: Random) -> None:
        state.random = random
        state.play(action)
        del state.random

    def list_actions(self, state: Any) -> list[int]:
        legal: list[int] = []
        if state.list_actions(legal) is not None and not legal:
            raise TypeError("list_actions must append to `legal`, not return or yield the actions")
        if len(legal) > MOST_LISTED and len(legal) > self.most_actions:
            raise IndexError(TOO_MANY_ACTIONS)
        return legal

    def list_moves(self, state: State) -> tuple[Any, ...]:
        if state.actions is not self._tested_actions:
            return tuple(map(self.moves.__getitem__, self.list_actions(state)))
        # What State.list_actions does, but quicker.
        moves, is_legal, known = [], state.is_legal, self.known_moves
        for action in state.actions:
            if is_legal(action):
                moves.append(known[action] if action in known else self.moves[action])
        return tuple(moves)

    def changes_in(self, cells: Any) -> tuple[Change[Any], ...]:
        """What the move in hand has done to `State.cells`."""
        changes, known = [], self.changes
        for at, before in cells.written.items():
            if change := known[(at << 16) | (before << 8) | cells[at]]:
                changes.append(change)
        return tuple(changes)

    def all_moves(self) -> tuple[Any, ...]:
        if self._all_moves is None:
            self._all_moves = tuple(map(self.moves.__getitem__, self.blank.actions))
        return self._all_moves

    def known_action(self, move: object) -> int | None:
        """The action of a move that equals one made before."""
        try:
            action = self.action_by_move.get(move)
        except TypeError:  # It cannot be hashed.
            return None
        return action if action is not None and type(self.moves[action]) is type(move) else None

    def board(self, state: State) -> Board[Any]:
        values = [*self.values, *[self.values[0]] * (EDGE + 1 - len(self.values))]
        if (code := max(state.cells.replace(bytes([EDGE]), b"\0"))) >= len(self.values):
            raise bad_code(code, len(self.values))
        starts = (self.grid.at(row, 0) for row in range(self.grid.rows))
        rows = (state.cells[start : start + self.grid.cols] for start in starts)
        return Board.from_rows([values[code] for code in row] for row in rows)

    def codes(self, board: Board[Any], *, strict: bool) -> bytearray:
        """A board as `State.cells`. Unless `strict`, a cell that has no code is a wall."""
        grid, cells = self.grid, bytearray(self.blank.cells)
        if (board.rows, board.cols) != (grid.rows, grid.cols):
            raise OptionsError(f"the board must have {grid.rows} rows and {grid.cols} columns")
        code_of = {value: code for code, value in reversed(list(enumerate(self.values)))}
        for row, line in enumerate(board.to_rows()):
            for at, cell in enumerate(line, grid.at(row, 0)):
                if strict and cell not in code_of:
                    where = grid.position(at).notation
                    raise OptionsError(f"{where} is not a cell of {self.rules.name}: {quote(cell)}")
                if cells[at] != EDGE:
                    cells[at] = code_of.get(cell, EDGE)
        return cells

    def player(self, state: State) -> str | None:
        if state.is_over:
            return None
        if (player := self._player_by_number.get(state.player)) is None:
            raise ValueError(f"there is no player {state.player}; they are numbered from 1")
        return player

    def outcome(self, state: State) -> Outcome | None:
        """The outcome, if the game is over. Ask once: it takes the reason out of the state."""
        if not state.is_over:
            return None
        reason, cells = self.rules.end_reason(state), tuple(self.rules.end_cells(state))
        forget_reason(state)
        return self._recent_outcome(tuple(state._points), reason, cells)

    def _outcome(self, points: tuple[int, ...], reason: str, ats: tuple[int, ...]) -> Outcome:
        cells = map(self.positions.__getitem__, ats)
        most, least = max(points), min(points)
        if len(points) == 1:
            return Outcome(self.players[0] if most > 0 else None, reason, cells, is_draw=most == 0)
        if most == least:
            return Outcome(None, reason, cells, is_draw=True)
        if points.count(least) == len(points) - 1:
            return Outcome(self.players[points.index(most)], reason, cells)
        return Outcome.ranked(dict(zip(self.players, points, strict=True)), reason, cells)
