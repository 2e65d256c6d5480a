"""A game as numbered actions, arrays and rewards: what every kind of environment shares."""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np

from gridkit._engine.game import Game
from gridkit._engine.internal import bare_position, changes_of, frame_of
from gridkit._rules.secrets import SecretRules, SimultaneousRules
from gridkit._values.errors import IllegalMoveError
from gridkit.adapters._actions import Choice, Mask
from gridkit.adapters._clues import Array
from gridkit.adapters._planes import Canvas
from gridkit.adapters._setup import Setup

Rewards = dict[str, float]


class ResetNeededError(IllegalMoveError, gymnasium.error.ResetNeeded):
    """There is no episode to step."""


NOT_STARTED = "no episode has begun; call reset() before step()"
ENDED = "the episode is over; call reset()"


class Episode:
    """Each step plays for whoever is to move.

    The game is public, so its owner may play or undo a move behind the episode's back. Whatever is
    read therefore first catches up with the game's present frame.
    """

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self._show(setup.sample.copy())
        self.is_started = False

    def reset(self, seed: int, options: Mapping[str, Any] | None) -> None:
        self._show(self.setup.deal(seed, options))

    def _show(self, game: Game[Any, Any]) -> None:
        """Begin an episode. If the game does not fit the spaces, nothing changes."""
        self.actions, self._planes, array = self.setup.encode(game)
        self.game, self._canvas, self._frame = game, Canvas(self._planes, array), frame_of(game)
        self._has_private_cells = isinstance(game.rules, SecretRules)
        self._choices: dict[str, Choice] = {}
        self._mover = game.player
        self._last_player = self._mover or game.players[0]
        self._steps, self._forfeited = 0, False
        self.is_started, self.terminated, self.truncated = True, False, False

    def _catch_up(self) -> None:
        frame = frame_of(self.game)
        diff = frame.diff
        if frame.previous is self._frame:
            self._canvas.repaint(changes_of(diff))
        else:
            self._canvas = self._painted()
        self._frame, self._choices, self._mover = frame, {}, diff.player
        self._last_player = diff.player or self._last_player

    def _painted(self) -> Canvas:
        return Canvas(self._planes, self._planes.paint(self.game.board, self.game.layout))

    # What the players see

    @property
    def observer(self) -> str:
        """The player to move, or at the end the one who moved last."""
        return self.game.player or self._last_player

    def choice(self, player: str) -> Choice:
        """The choice of the player to move, or of another mover in a simultaneous round."""
        if (choice := self._choices.get(player)) is None:
            game = self.game
            is_mover = player == self._mover
            legal = game.legal_moves() if is_mover else bare_position(game).moves_of(player)
            choice = self._choices[player] = Choice(self.actions, legal)
        return choice

    def mask(self, player: str) -> Mask:
        if frame_of(self.game) is not self._frame:
            self._catch_up()
        if player == self._mover and not self._forfeited:
            return self.choice(player).mask()
        return np.zeros(self.actions.count, np.int8)

    def array(self, player: str) -> Array:
        game = self.game
        if frame_of(game) is not self._frame:
            self._catch_up()
        if self._has_private_cells:
            array = self._planes.paint(game.view(player).board, game.layout)
        else:
            array = self._canvas.array.copy()
        clicks = self._clicks_seen_by(player) if self.actions.are_clicks else ()
        return self._planes.mark(array, player, clicks)

    def _clicks_seen_by(self, player: str) -> tuple[int, ...]:
        """Everyone sees the mover's clicks, unless the game may keep a move from them."""
        rules = self.game.rules
        is_private = rules.has_secrets or isinstance(rules, SimultaneousRules)
        choice = self._choices.get(player if is_private else self._last_player)
        return () if choice is None else choice.clicks

    # Stepping

    def begin_step(self) -> None:
        if frame_of(self.game) is not self._frame:
            self._catch_up()
        if not self.is_started:
            raise ResetNeededError(NOT_STARTED)
        if self.truncated or self._forfeited or (self.terminated and self._mover is None):
            raise ResetNeededError(ENDED)

    def step(self, action: Any) -> tuple[bool, Rewards]:
        """Whether the action was legal, and the rewards that are not 0.

        If the game was over before anyone could act, the first step ends the episode.
        """
        self.begin_step()
        action, player, score = self.actions.checked(action), self._mover, self._frame.diff.score
        if player is not None:
            choice = self._choices.get(player) or self.choice(player)
            if not choice.allowed[action]:
                self.check_masked(action)
                return False, self.end_step(score, [player])
            if (move := choice.take(action)) is not None:
                self.play(move)
        return True, self.end_step(score, ())

    def check_masked(self, action: int) -> None:
        if self.setup.illegal == "raise":
            raise IllegalMoveError(f"action {action} is masked out now")

    def play(self, move: Any) -> None:
        self.game.play(move)
        self._catch_up()

    def end_step(self, score: int | None, offenders: Sequence[str]) -> Rewards:
        """Finish a step, given the score before it and who chose a masked action."""
        game, rewards = self.game, {}
        is_over = self._mover is None
        self._steps += 1
        if offenders and self.setup.illegal == "lose":
            self._forfeited, rewards = True, dict.fromkeys(offenders, -1.0)
        elif score is not None and len(self.setup.players) == 1:
            rewards = {self._last_player: float((game.score or 0) - score)}
        elif is_over:
            rewards = game.returns()
        self.terminated = is_over or self._forfeited
        self.truncated = self._steps == self.setup.max_steps and not self.terminated
        return rewards

    def __getstate__(self) -> dict[str, Any]:
        if frame_of(self.game) is not self._frame:
            self._catch_up()
        return vars(self) | {"_frame": None, "_canvas": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._frame, self._canvas = frame_of(self.game), self._painted()
