"""The PettingZoo environments."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv, ParallelEnv

from gridkit._engine.game import Game
from gridkit._values.errors import OptionsError, unknown
from gridkit.adapters._episode import ENDED, NOT_STARTED, Episode, ResetNeededError
from gridkit.adapters._rendering import checked_mode, render
from gridkit.adapters._rounds import RoundsEpisode
from gridkit.adapters._seeds import Seeds

_RENDER_MODES = "ansi", "rgb_array", "human"


class _Table:
    """What the two kinds of environment have in common."""

    def __init__(self, episode: Episode, render_mode: str | None) -> None:
        setup = episode.setup
        self._episode, self._seeds = episode, Seeds()
        self.render_mode = checked_mode(render_mode, _RENDER_MODES)
        self.metadata = {
            "name": setup.name,
            "render_modes": list(_RENDER_MODES),
            "render_fps": 4,
            "is_parallelizable": False,
        }
        self.possible_agents = list(setup.players)
        self.agents: list[str] = []
        self.action_spaces = {agent: setup.action_space() for agent in setup.players}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=setup.array_space(),
                action_mask=spaces.Box(0, 1, (setup.actions.count,), np.int8),
            )
            for agent in setup.players
        }

    @property
    def game(self) -> Game[Any, Any]:
        """The game in play. Each `reset` makes a new one."""
        return self._episode.game

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def observe(self, agent: str) -> dict[str, Any]:
        """The agent's `observation` and `action_mask`."""
        if agent not in self.action_spaces:
            raise OptionsError(unknown("player", agent, self.possible_agents))
        return {"observation": self._episode.array(agent), "action_mask": self._episode.mask(agent)}

    def render(self) -> Any:
        """A spectator's view, as text or as an array of pixels. "human" prints the text."""
        return render(self.game.view(), self.render_mode, self._episode.setup)

    def close(self) -> None:
        """There is nothing to release."""


class GameAECEnv(_Table, AECEnv):  # type: ignore[misc]
    """What `pettingzoo_env` gives. Its `game` is the one in play."""

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Begin an episode. `options` has the game's options and a `"start"`, for this one only."""
        self._episode.reset(self._seeds.next(seed), options)
        self.agents = self.possible_agents.copy()
        self.agent_selection = self._episode.observer
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, self.game.is_over)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        if self.render_mode == "human":
            self.render()

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        """The agent to act, again and again until all are done."""
        if not self._episode.is_started:
            raise ResetNeededError(NOT_STARTED)
        return super().agent_iter(max_iter)

    def last(self, observe: bool = True) -> Any:
        """The selected agent's observation, reward, termination, truncation and info."""
        if not self.agents:
            raise self._no_episode()
        agent = self.agent_selection
        seen, reward = self.observe(agent) if observe else None, self._cumulative_rewards[agent]
        return seen, reward, self.terminations[agent], self.truncations[agent], self.infos[agent]

    def step(self, action: Any) -> None:
        """Take the selected agent's action, which is `None` once the episode is over."""
        if not self.agents:
            raise self._no_episode()
        agent, episode = self.agent_selection, self._episode
        if self.terminations[agent] or self.truncations[agent]:
            if action is not None:
                raise ResetNeededError(f"{ENDED}, or step(None) to let {agent} leave")
            self._was_dead_step(action)
            return
        is_legal, rewards = episode.step(action)
        self.infos[agent] = {} if is_legal else {"illegal": True}
        self._cumulative_rewards[agent] = 0.0
        self.rewards = dict.fromkeys(self.agents, 0.0)
        if rewards:
            self.rewards |= rewards
            self._accumulate_rewards()
        if episode.terminated:
            self.terminations = dict.fromkeys(self.agents, True)
        elif episode.truncated:
            self.truncations = dict.fromkeys(self.agents, True)
        self.agent_selection = episode.observer
        if self.render_mode == "human":
            self.render()

    def _no_episode(self) -> ResetNeededError:
        return ResetNeededError(ENDED if self._episode.is_started else NOT_STARTED)


class GameParallelEnv(_Table, ParallelEnv):  # type: ignore[misc]
    """What `parallel_env` gives. Its `game` is the one in play."""

    _episode: RoundsEpisode

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """Begin an episode. `options` has the game's options and a `"start"`, for this one only."""
        self._episode.reset(self._seeds.next(seed), options)
        self.agents = self.possible_agents.copy()
        return self._observations(), {agent: {} for agent in self.agents}

    def step(self, actions: Mapping[str, Any]) -> tuple[dict[str, Any], ...]:
        """Take each agent's action. That of an agent whose mask is all 0 is not needed, or used."""
        episode, agents = self._episode, self.possible_agents
        offenders, rewards = episode.step_together(actions)
        if episode.terminated or episode.truncated:
            self.agents = []
        return (
            self._observations(),
            dict.fromkeys(agents, 0.0) | rewards,
            dict.fromkeys(agents, episode.terminated),
            dict.fromkeys(agents, episode.truncated),
            {agent: {"illegal": True} if agent in offenders else {} for agent in agents},
        )

    def _observations(self) -> dict[str, Any]:
        if self.render_mode == "human":
            self.render()
        return {agent: self.observe(agent) for agent in self.possible_agents}
