"""The Gymnasium environment."""

from collections.abc import Mapping
from typing import Any

import gymnasium

from gridkit._engine.game import Game
from gridkit.adapters._episode import Episode
from gridkit.adapters._rendering import checked_mode, render
from gridkit.adapters._seeds import SPAN, Seeds, checked

ASSIGNED = -1  # Gymnasium's `np_random_seed` once a generator has been assigned to `np_random`.


class GameEnv(gymnasium.Env[Any, Any]):
    """What `gymnasium_env` gives."""

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}  # noqa: RUF012

    def __init__(self, episode: Episode, render_mode: str | None) -> None:
        self._episode, self._seeds = episode, Seeds()
        self.render_mode = checked_mode(render_mode, self.metadata["render_modes"])
        self.action_space = episode.setup.action_space()
        self.observation_space = episode.setup.array_space()

    @property
    def game(self) -> Game[Any, Any]:
        """The game in play. Each `reset` makes a new one."""
        return self._episode.game

    @property
    def player(self) -> str:
        """The seat that the actions play in this episode."""
        return self._episode.observer

    def action_masks(self) -> Any:
        """The action mask, by the name that sb3-contrib looks for."""
        return self._episode.mask(self.player)

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Begin an episode. `options` has the game's options and a `"start"`, for this one only."""
        super().reset(seed=(seed := checked(seed)))
        if seed is None and self.np_random_seed == ASSIGNED:
            seed = int(self.np_random.integers(SPAN))
        elif not self._seeds.is_started:
            seed = self.np_random_seed
        self._episode.reset(self._seeds.next(seed), options)
        info = {"action_mask": self.action_masks(), "illegal": False}
        return self._episode.array(self.player), info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Take an action, and then the opponent's replies."""
        episode, player = self._episode, self.player
        is_legal, rewards = episode.step(action)
        info = {"action_mask": episode.mask(player), "illegal": not is_legal}
        reward = rewards.get(player, 0.0)
        return episode.array(player), reward, episode.terminated, episode.truncated, info

    def render(self) -> Any:
        """The player's view, as text or as an array of pixels."""
        return render(self.game.view(self.player), self.render_mode, self._episode.setup)
