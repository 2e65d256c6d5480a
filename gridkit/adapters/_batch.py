"""The games of a vector environment, each in a slot.

The kernel plays a slot's episode if it can. Otherwise an `Episode` does, as in a single
environment: for other rules, against an opponent, and for an episode begun with options.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gridkit._arrays.batch_tables import BEGIN, PLAY, SHOW, SKIP, Results, Shared
from gridkit._arrays.native import native_of
from gridkit._engine.internal import random_state
from gridkit._engine.view import View
from gridkit._values.errors import OptionsError
from gridkit._values.random import Random
from gridkit.adapters._compiled import CompiledGames, obstacle
from gridkit.adapters._episode import Episode
from gridkit.adapters._opponent import new_episode
from gridkit.adapters._seeds import SPAN, narrowed
from gridkit.adapters._setup import Setup
from gridkit.agents import Agent
from gridkit.bulk import Backend, use_compiled


class Batch:
    def __init__(
        self,
        setup: Setup,
        count: int,
        opponent: Agent | None,
        player: str | Sequence[str] | None,
        backend: Backend,
        is_rendered: bool,
    ) -> None:
        self._setup, self._count, self._seating = setup, count, (opponent, player)
        new_episode(setup, opponent, player)  # It checks the arguments.
        why = "an opponent plays as Python" if opponent is not None else obstacle(setup)
        why = why or ("a game is drawn by Python" if is_rendered else None)
        use_compiled(backend, worthwhile=False)
        native = None if why else native_of(setup.rules, backend=backend, kernel="batch_kernel")
        if native is None and backend == "compiled":
            why = why or "its rules cannot be compiled"
            raise OptionsError(f'{setup.name} cannot be stepped with backend="compiled": {why}')
        self._compiled = None if native is None else CompiledGames(setup, native, count)
        self._episodes: dict[int, Episode] = {}
        self.shared = Shared.blank(count, setup.actions.count)
        self.is_seeded = False

    @property
    def is_compiled(self) -> bool:
        return self._compiled is not None

    def views(self) -> list[View[Any, Any]]:
        episodes = (self._episodes[slot] for slot in range(self._count))
        return [episode.game.view(episode.observer) for episode in episodes]

    def seed(self, seeds: Mapping[int, int | None]) -> None:
        """Start these slots' seeds afresh, as `Seeds` does, except where the seed is `None`."""
        for slot, seed in seeds.items():
            if seed is not None or not self.is_seeded:
                self.shared.seeds[slot] = self.shared.streams[slot] = narrowed(seed)
        self.is_seeded = True

    def reset(self, chosen: Any, options: Mapping[str, Any]) -> Results:
        """Begin the chosen slots' games, and show all. If the options are refused, none begins."""
        if options:
            slots = chosen.nonzero()[0].tolist()
            self._episodes |= {slot: self._begun(slot, options) for slot in slots}
        jobs = np.where(chosen, np.int8(SHOW if options else BEGIN), np.int8(SHOW))
        return self.run(jobs, np.zeros(self._count, np.int64))

    def run(self, jobs: Any, actions: Any, results: Results | None = None) -> Results:
        """Do each slot's job. The `results` are new unless they are given."""
        rows, cols, depth = self._setup.shape
        results = results or Results.blank(
            self._count, rows * cols * depth, len(self._setup.players)
        )
        if self._compiled is None:
            for slot in (jobs == BEGIN).nonzero()[0].tolist():
                self._episodes[slot] = self._begun(slot, None)
        elif self._episodes:
            self._episodes = {s: each for s, each in self._episodes.items() if jobs[s] != BEGIN}
        if self._episodes:
            self._run_episodes(jobs.tolist(), actions.tolist(), results)
            jobs = jobs.copy()
            jobs[list(self._episodes)] = SKIP
        if self._compiled is not None:
            self._compiled.step(self.shared, jobs, actions, results)
        return results

    def _begun(self, slot: int, options: Mapping[str, Any] | None) -> Episode:
        seed, stream = int(self.shared.seeds[slot]), Random(int(self.shared.streams[slot, 0]))
        episode = None if options else self._episodes.get(slot)
        episode = episode or new_episode(self._setup, *self._seating)
        episode.reset(seed, options)
        self.shared.seeds[slot] = stream.below(SPAN)
        self.shared.streams[slot] = random_state(stream)
        return episode

    def _run_episodes(self, jobs: list[int], actions: list[int], results: Results) -> None:
        players, arrays = self._setup.players, results.arrays.reshape(-1, *self._setup.shape)
        for slot, episode in self._episodes.items():
            if jobs[slot] == SKIP:
                continue
            if jobs[slot] == PLAY:
                actor = episode.observer
                is_legal, rewards = episode.step(actions[slot])
                if rewards:
                    results.rewards[slot] = [rewards.get(player, 0) for player in players]
                    results.own_rewards[slot] = rewards.get(actor, 0)
                results.illegal[slot] = not is_legal
                results.terminated[slot] = episode.terminated
                results.truncated[slot] = episode.truncated
            observer = episode.observer
            arrays[slot] = episode.array(observer)
            self.shared.masks[slot] = episode.mask(observer)
            self.shared.players[slot] = players.index(observer)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.shared = Shared(*map(np.array, self.shared))  # Pickle's buffers may be read-only.
