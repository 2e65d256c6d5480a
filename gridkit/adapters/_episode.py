"""A game as numbered actions, arrays and rewards: what both kinds of environment share.

An action is an index into the rules' `all_moves`. Without that list it is a click on a cell,
numbered row by row, and a move of several clicks takes as many steps.
"""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from gridkit._choices import choices
from gridkit._errors import IllegalMoveError, OptionsError, quote
from gridkit._game import Game
from gridkit._integers import as_integer
from gridkit._position import Position
from gridkit._random import Random
from gridkit._registry import Registry, default_registry


class Episode:
    def __init__(
        self,
        name: str,
        options: Mapping[str, Any] | None,
        illegal: str,
        max_steps: int | None,
        registry: Registry | None,
    ) -> None:
        if illegal not in ("ignore", "lose", "raise"):
            raise OptionsError(f'illegal must be "ignore", "lose" or "raise", not {quote(illegal)}')
        if max_steps is not None:
            max_steps = as_integer(max_steps, "max_steps", low=1)
        self._rules = (registry or default_registry).load(name).configure(**(options or {}))
        self._name, self._illegal, self._max_steps = name, illegal, max_steps
        self._seeds = Random()
        self.game: Game[Any, Any] = Game(self._rules, seed=0, name=name)
        self.players = self.game.players
        board = self.game.board
        self.moves = self.game.rules.all_moves()
        self._numbers = {move: number for number, move in enumerate(self.moves or ())}
        self._actions = len(self.moves or board.positions())
        # The planes: a cell's features, the clicks so far if any, and who observes if several may.
        self._width = len(self._features(Position(0, 0), board[0, 0]))
        self._observer = self._width + (self.moves is None)
        self._shape = (
            board.rows,
            board.cols,
            self._observer + len(self.players) * (len(self.players) > 1),
        )
        self._blank: tuple[Any, NDArray[np.float32]] | None = None
        self._begin()

    def action_space(self) -> "spaces.Discrete[Any]":
        return spaces.Discrete(self._actions)

    def array_space(self) -> spaces.Box:
        return spaces.Box(0, 1, self._shape, np.float32)

    def reset(self, seed: int | None) -> None:
        """A seed gives the game that `create` gives, and decides those that follow."""
        if seed is None:
            seed = self._seeds.below(2**53)
        else:
            self._seeds = Random(seed)
        self.game = Game(self._rules, seed=seed, name=self._name)
        self._begin()

    def _begin(self) -> None:
        board = self.game.board
        if self._blank is None or self._blank[0] != board:
            array = np.zeros(self._shape, np.float32)
            for at, cell in board.items():
                array[at.row, at.col, : self._width] = self._features(at, cell)
            self._blank = board.snapshot(), array
        self._array = self._blank[1].copy()
        self._clicks: list[Position] = []
        self._steps, self._forfeited = 0, False
        self._listed: object = None
        self._update_mask()
        self.game.subscribe(self._repaint)

    def _repaint(self, diff: Any) -> None:
        for at, _, cell in diff:
            self._array[at.row, at.col, : self._width] = self._features(at, cell)
        if self._clicks:
            self._clicks.clear()
            self._array[..., self._width] = 0
        self._update_mask()

    def _features(self, position: Position, cell: Any) -> Sequence[float]:
        if (features := self.game.rules.features(cell)) is not None:
            return features
        # The look's three colours, and 16 bits of a hash of its text.
        look = self.game.rules.look(position, cell)
        colors = b"".join((color or 0).to_bytes(3) for color in (look.color, look.disc, look.ink))
        text = zlib.crc32(look.text.encode())
        return [*(byte / 255 for byte in colors), *(text >> bit & 1 for bit in range(16))]

    def _update_mask(self) -> None:
        legal = self.game.legal_moves()
        if self.moves is not None:
            if legal is self._listed:
                return
            numbers = [self._numbers[move] for move in legal]
        else:
            offered = choices(self.game, self._clicks)
            if offered.buttons or offered.keys:
                raise OptionsError(
                    f"{self._name} has moves that are not clicks; it needs all_moves()"
                )
            numbers = [row * self._shape[1] + col for row, col in offered.cells]
        self._listed, self._mask = legal, np.zeros(self._actions, np.int8)
        self._mask[numbers] = 1

    @property
    def terminated(self) -> bool:
        return self._forfeited or self.game.is_over

    @property
    def truncated(self) -> bool:
        return self._steps == self._max_steps and not self.terminated

    def observe(self, player: str) -> tuple[NDArray[np.float32], NDArray[np.int8]]:
        array = self._array.copy()
        if len(self.players) > 1:
            array[..., self._observer + self.players.index(player)] = 1
        is_to_move = player == self.game.player and not self._forfeited
        return array, self._mask.copy() if is_to_move else np.zeros_like(self._mask)

    def step(self, action: Any) -> tuple[bool, dict[str, float]]:
        """Whether the action was legal, and the rewards that are not 0."""
        action = as_integer(
            action, "an action", low=0, high=self._actions - 1, error=IllegalMoveError
        )
        game, player = self.game, self.game.player
        if player is None or self._forfeited or self._steps == self._max_steps:
            raise IllegalMoveError("the episode is over; call reset()")
        if not self._mask[action] and self._illegal == "raise":
            raise IllegalMoveError(f"action {action} is masked out now")
        self._steps += 1
        if not self._mask[action]:
            self._forfeited = self._illegal == "lose"
            return False, {player: -1.0} if self._forfeited else {}
        move = self._click(action) if self.moves is None else self.moves[action]
        if move is None:
            return True, {}
        before, diff = game.score, game.play(move)
        if before is not None and len(self.players) == 1:
            return True, {player: float((diff.score or 0) - before)}
        if diff.outcome is None or diff.outcome.is_draw:
            return True, {}
        return True, {p: 1.0 if p == diff.outcome.winner else -1.0 for p in self.players}

    def _click(self, action: int) -> Any:
        self._clicks.append(at := self.game.board.positions()[action])
        if (move := choices(self.game, self._clicks).move) is None:
            self._array[at.row, at.col, self._width] = 1
            self._update_mask()
        return move

    def render(self, mode: str | None) -> str | None:
        return str(self.game.board) if mode == "ansi" else None

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.game.subscribe(self._repaint)  # A copied game leaves its subscribers behind.
