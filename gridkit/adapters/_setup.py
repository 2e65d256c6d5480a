"""An environment's checked arguments, its spaces, and the games that it deals."""

import functools
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from gridkit._engine.game import Game
from gridkit._registry.registry import AnyRules, Registry, game_info
from gridkit._rules.options import option_fields
from gridkit._rules.rules import Rules
from gridkit._values.board import Board
from gridkit._values.errors import OptionsError, quote, unknown
from gridkit._values.integers import as_integer
from gridkit.adapters._actions import Actions
from gridkit.adapters._clues import Array
from gridkit.adapters._encoding import encoding_of
from gridkit.adapters._planes import Planes
from gridkit.draw import pixels


class Setup:
    """It never changes, so the episodes of a vector environment share one."""

    def __init__(
        self,
        game: AnyRules,
        preset: str | None,
        options: Mapping[str, Any] | None,
        illegal: str,
        max_steps: int | None,
        registry: Registry | None,
    ) -> None:
        if illegal not in ("ignore", "lose", "raise"):
            raise OptionsError(f'illegal must be "ignore", "lose" or "raise", not {quote(illegal)}')
        if max_steps is not None:
            max_steps = as_integer(max_steps, "max_steps", low=1)
        info = game_info(game, registry)
        self.name, self.illegal, self.max_steps = info.name, illegal, max_steps
        self._game = info.rules_class if isinstance(game, str) else game  # `info` does not pickle.
        self._options = as_dict(options) | ({} if preset is None else {"preset": preset})
        self.rules = info.configure(**self._options)
        self.sample: Game[Any, Any] = Game(self.rules, seed=0, name=self.name)
        self.players = self.sample.players
        self.actions, self.planes = encoding_of(self.sample)
        self._array = self.planes.paint(self.sample.board, self.sample.layout)
        self.shape = self._array.shape
        self.actions.choice(self.sample.legal_moves())  # It refuses moves that have no action.

    @functools.cached_property
    def frame_shape(self) -> tuple[int, ...]:
        """Of every rendered frame. Pictures differ in size, as with the clues of a nonogram."""
        return tuple(pixels(self.sample.view()).shape)

    def action_space(self) -> "spaces.Discrete[Any]":
        return spaces.Discrete(self.actions.count)

    def array_space(self) -> spaces.Box:
        return spaces.Box(0, 1, self.shape, np.float32)

    def encode(self, game: Game[Any, Any]) -> tuple[Actions, Planes, Array]:
        """A game's actions, planes and public array. It must fit the spaces."""
        sample = self.sample
        if game.rules is sample.rules and (game.board, game.layout) == (
            sample.board,
            sample.layout,
        ):
            return self.actions, self.planes, self._array.copy()  # Most games begin alike.
        actions, planes = encoding_of(game)
        array = planes.paint(game.board, game.layout)
        found = array.shape, actions.count, game.players
        if found != (needed := (self.shape, self.actions.count, self.players)):
            raise OptionsError(
                f"an environment's spaces cannot change: this one has {_describe(*needed)}, and"
                f" that game of {self.name} has {_describe(*found)}"
            )
        return actions, planes, array

    def deal(self, seed: int, options: Mapping[str, Any] | None) -> Game[Any, Any]:
        """The game for one episode, given the arguments of `reset`."""
        if options is None or not (options := as_dict(options)):
            return Game(self.rules, seed=seed, name=self.name)
        start = options.pop("start", None)  # No game can have an option of this name, or "preset".
        known = [*option_fields(type(self.rules)), "preset", "start"]
        for key in [key for key in options if key not in known]:
            # Not an error: wrappers, and PettingZoo's own tests, pass keys of their own.
            problem = unknown(f"{self.name} option", key, known)
            warnings.warn(f"reset() ignores an option: {problem}", stacklevel=4)
            del options[key]
        game = self._start(seed, options, start)
        if start is not None and game.outcome is not None:
            raise OptionsError(f"the game to start from is over: {game.outcome.reason}")
        return game

    def _start(self, seed: int, options: dict[str, Any], start: Any) -> Game[Any, Any]:
        if isinstance(start, Game):
            if options:
                raise OptionsError("a game to start from has its own options; give no others")
            if type(start.rules) is not type(self.sample.rules):
                raise OptionsError(f"an environment of {self.name} cannot start from {start!r}")
            return start.copy()
        rules = self._configured(options)
        if start is None or isinstance(start, Board):
            return Game(rules, seed=seed, name=self.name, board=start)
        if isinstance(start, str | bytes) or not isinstance(start, Sequence):
            raise OptionsError(f"start must be a game, a board or a list of moves: {quote(start)}")
        game = Game(rules, seed=seed, name=self.name)
        for move in start:
            game.play(move)
        return game

    def _configured(self, options: dict[str, Any]) -> Rules[Any, Any]:
        if not options:
            return self.rules
        return game_info(self._game, name=self.name).configure(**self._options | options)


def _describe(shape: tuple[int, ...], actions: int, players: tuple[str, ...]) -> str:
    return f"observations of {shape}, {actions} actions and the players {', '.join(players)}"


def as_dict(options: Any) -> dict[str, Any]:
    if options is not None and not isinstance(options, Mapping):
        raise OptionsError(f"options must be a dict, not {quote(options)}")
    return dict(options or {})
