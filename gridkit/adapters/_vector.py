"""The Gymnasium vector environment."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from gridkit._arrays.batch_tables import BEGIN, PLAY, SKIP, Results
from gridkit._values.errors import IllegalMoveError, OptionsError, quote
from gridkit._values.integers import as_integer, is_integer
from gridkit.adapters._batch import Batch
from gridkit.adapters._episode import NOT_STARTED, ResetNeededError
from gridkit.adapters._gymnasium import ASSIGNED, GameEnv
from gridkit.adapters._rendering import checked_mode, render
from gridkit.adapters._seeds import SPAN, checked
from gridkit.adapters._setup import Setup, as_dict
from gridkit.agents import Agent
from gridkit.bulk import Backend

Info = dict[str, Any]


class GameVectorEnv(VectorEnv[Any, Any, Any]):
    """What `vector_env` gives."""

    def __init__(
        self,
        setup: Setup,
        num_envs: int,
        opponent: Agent | None,
        player: str | Sequence[str] | None,
        autoreset_mode: Any,
        backend: Backend,
        render_mode: str | None,
    ) -> None:
        self.num_envs = as_integer(num_envs, "num_envs", low=1)
        self.render_mode = checked_mode(render_mode, GameEnv.metadata["render_modes"])
        self.autoreset_mode = _checked_autoreset(autoreset_mode)
        self.metadata = GameEnv.metadata | {"autoreset_mode": self.autoreset_mode}
        self.single_action_space = setup.action_space()
        self.single_observation_space = setup.array_space()
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self._setup, self._is_self_play = setup, opponent is None and len(setup.players) > 1
        self._batch = Batch(
            setup, self.num_envs, opponent, player, backend, render_mode is not None
        )
        self._is_started = False
        self._ended = np.zeros(self.num_envs, np.bool_)

    @property
    def is_compiled(self) -> bool:
        """Whether a step is one compiled call."""
        return self._batch.is_compiled

    def action_masks(self) -> Any:
        """The same array as the last `info["action_mask"]`."""
        if not self._is_started:
            raise ResetNeededError(NOT_STARTED)
        return self._batch.shared.masks.copy()

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> tuple[Any, Info]:
        """Begin every game, or those in the boolean array `options["reset_mask"]`.

        One seed `s` stands for `s`, `s + 1` and so on. The other options are those of a single
        environment's `reset`, and do not apply to the episodes that begin by autoreset.
        """
        options = as_dict(options)
        chosen = self._checked_reset_mask(options.pop("reset_mask", None))
        seeds = self._seeds(seed)
        self._batch.seed({slot: seeds[slot] for slot in chosen.nonzero()[0].tolist()})
        results = self._batch.reset(chosen, options)
        self._is_started, self._ended = True, self._ended & ~chosen
        return self._observations(results), self._info(results, chosen)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        """Take one action in each game. If any action is refused, no game moves."""
        if not self._is_started:
            raise ResetNeededError(NOT_STARTED)
        if self.autoreset_mode is AutoresetMode.DISABLED and self._ended.any():
            raise ResetNeededError(
                f"the episode of environment {self._ended.argmax()} is over; call"
                ' reset(options={"reset_mask": terminated | truncated})'
            )
        actions, jobs = self._checked(actions), np.where(self._ended, np.int8(BEGIN), np.int8(PLAY))
        self._is_started = False  # If the rules or an opponent raise, only some games have moved.
        results = self._batch.run(jobs, actions)
        self._ended, info = results.terminated | results.truncated, self._info(results)
        steps = results.own_rewards, results.terminated, results.truncated
        if self.autoreset_mode is AutoresetMode.SAME_STEP and self._ended.any():
            info = self._begin_again(results, actions)
        self._is_started = True
        return self._observations(results), *steps, info

    def render(self) -> tuple[Any, ...] | None:
        """A frame for each game, as its observer sees it."""
        if self.render_mode is None:
            return None
        if not self._is_started:
            raise ResetNeededError(NOT_STARTED)
        return tuple(render(view, self.render_mode, self._setup) for view in self._batch.views())

    def _begin_again(self, results: Results, actions: Any) -> Info:
        """Replace the finished games at once, and keep their last observations in the info."""
        ended, self._ended = self._ended, np.zeros(self.num_envs, np.bool_)
        final = np.full(self.num_envs, None, object)
        for i in ended.nonzero()[0]:
            final[i] = self._observations(results)[i].copy()
        final_info = self._info(results, ended)
        results.illegal[ended] = results.rewards[ended] = 0
        self._batch.run(np.where(ended, np.int8(BEGIN), np.int8(SKIP)), actions, results)
        finals = {"final_obs": final, "final_info": final_info}
        return self._info(results) | finals | {f"_{key}": ended.copy() for key in finals}

    def _observations(self, results: Results) -> Any:
        return results.arrays.reshape(self.num_envs, *self._setup.shape)

    def _info(self, results: Results, present: Any = None) -> Info:
        """Gymnasium pairs each key with a `_key` that says which games have it; others have 0."""
        info = {"action_mask": self._batch.shared.masks.copy(), "illegal": results.illegal.copy()}
        if self._is_self_play:
            info |= {"player": self._batch.shared.players.copy(), "rewards": results.rewards.copy()}
        if present is None:
            present = np.ones(self.num_envs, np.bool_)
        else:
            for array in info.values():
                array[~present] = 0
        return info | {f"_{key}": present.copy() for key in info}

    def _seeds(self, seed: Any) -> list[int | None]:
        """A seed for each slot, or `None` where it goes on from its last."""
        count = self.num_envs
        if seed is None or is_integer(seed):
            super().reset(seed=(seed := checked(seed)))
            if seed is None and self.np_random_seed == ASSIGNED:
                return list(self.np_random.integers(SPAN, size=count).tolist())
            if seed is None and not self._batch.is_seeded:
                seed = self.np_random_seed
            return [None if seed is None else seed + i for i in range(count)]
        if not isinstance(seed, Sequence | np.ndarray) or len(seed) != count:
            raise OptionsError(f"seed must be an integer or a list of {count}, not {quote(seed)}")
        return [checked(each) for each in seed]

    def _checked_reset_mask(self, mask: Any) -> Any:
        if mask is None:
            return np.ones(self.num_envs, np.bool_)
        if (mask := np.array(mask)).dtype != np.bool_ or mask.shape != (self.num_envs,):
            raise OptionsError(f"reset_mask must be an array of {self.num_envs} booleans")
        if not (self._is_started or mask.all()):
            raise ResetNeededError("reset() every game before using a reset_mask")
        return mask

    def _checked(self, actions: Any) -> Any:
        """A new array of the actions, with 0 for each game that is about to begin again."""
        given, count = np.asarray(actions), self._setup.actions.count
        if given.shape != (self.num_envs,) or given.dtype.kind not in "iu":
            raise IllegalMoveError(
                f"step() needs {self.num_envs} integer actions, not {given.dtype} of shape"
                f" {given.shape}"
            )
        chosen = given.astype(np.int64)
        chosen[self._ended] = 0
        if chosen.view(np.uint64).max() >= count:
            i = chosen.view(np.uint64).argmax()
            raise IllegalMoveError(
                f"an action must be from 0 to {count - 1}, not {given[i]} in environment {i}"
            )
        if self._setup.illegal == "raise":
            masks = self._batch.shared.masks
            refused = (masks[np.arange(self.num_envs), chosen] == 0) & masks.any(1) & ~self._ended
            if refused[i := refused.argmax()]:
                raise IllegalMoveError(f"action {chosen[i]} is masked out now in environment {i}")
        return chosen


def _checked_autoreset(mode: Any) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        modes = ", ".join(f'"{each.value}"' for each in AutoresetMode)
        raise OptionsError(f"autoreset_mode must be one of {modes}, not {quote(mode)}") from None
