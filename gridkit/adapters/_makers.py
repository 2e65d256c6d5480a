"""The functions that make environments. They import Gymnasium and PettingZoo only when called."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from gridkit._registry.registry import AnyRules, Registry
from gridkit._values.errors import OptionsError, missing_extra

if TYPE_CHECKING:
    from gridkit.agents import Agent
    from gridkit.bulk import Backend

OnIllegal = Literal["ignore", "lose", "raise"]


def pettingzoo_env(
    name: AnyRules,
    preset: str | None = None,
    *,
    options: Mapping[str, Any] | None = None,
    illegal: OnIllegal = "lose",
    max_steps: int | None = None,
    render_mode: Literal["ansi", "rgb_array", "human"] | None = None,
    registry: Registry | None = None,
) -> Any:
    """A `pettingzoo.AECEnv` whose agents are the game's players. Its `game` is the one in play.

    An observation has the keys `observation` (float32; rows, columns, planes) and `action_mask`
    (int8). The last step pays `game.returns()`; a solo game with a score pays its points as they
    come instead.

    Args:
        name: The game: its name, its rules class or a rules object.
        preset: One of its presets.
        options: Its options, on top of the preset.
        illegal: What a masked action does: nothing, lose the episode with -1, or raise
            `IllegalMoveError`.
        max_steps: Truncate an episode after this many.
        render_mode: `render()` gives the board as text for "ansi", and as pixels for "rgb_array".
            "human" prints it after each step.
        registry: Where to find the name.
    """
    with _importing("pettingzoo_env"):
        from gridkit.adapters._episode import Episode
        from gridkit.adapters._pettingzoo import GameAECEnv
        from gridkit.adapters._setup import Setup
    setup = Setup(name, preset, options, illegal, max_steps, registry)
    return GameAECEnv(Episode(setup), render_mode)


def parallel_env(
    name: AnyRules,
    preset: str | None = None,
    *,
    options: Mapping[str, Any] | None = None,
    illegal: OnIllegal = "lose",
    max_steps: int | None = None,
    render_mode: Literal["ansi", "rgb_array", "human"] | None = None,
    registry: Registry | None = None,
) -> Any:
    """A `pettingzoo.ParallelEnv`, with the arguments, observations and rewards of `pettingzoo_env`.

    A step plays a whole round of a game with simultaneous moves. A player who has nothing to
    choose, as when it is another's turn, has a mask of 0s, and their action is not used.
    """
    with _importing("parallel_env"):
        from gridkit.adapters._pettingzoo import GameParallelEnv
        from gridkit.adapters._rounds import RoundsEpisode
        from gridkit.adapters._setup import Setup
    setup = Setup(name, preset, options, illegal, max_steps, registry)
    return GameParallelEnv(RoundsEpisode(setup), render_mode)


def gymnasium_env(
    name: AnyRules,
    preset: str | None = None,
    *,
    options: Mapping[str, Any] | None = None,
    opponent: "Agent | None" = None,
    player: str | Sequence[str] | None = None,
    illegal: OnIllegal = "ignore",
    max_steps: int | None = None,
    render_mode: Literal["ansi", "rgb_array", "ansi_list", "rgb_array_list"] | None = None,
    registry: Registry | None = None,
) -> Any:
    """A `gymnasium.Env` for a solo game, or for one seat of a game against an `opponent`.

    The observation is the array alone. The mask is `info["action_mask"]`, and `action_masks()`.
    Gymnasium's tools do not read masks, so by default a masked action does nothing: its reward is
    0, and `info["illegal"]` is true. The rewards and other arguments are those of `pettingzoo_env`.

    Args:
        opponent: An agent that plays every other seat. If it has a `reseed`, the environment
            keeps a shallow copy of it, and reseeds that for each episode.
        player: The seat that the actions play, or a list to draw it from for each episode. By
            default, the first.
    """
    with _importing("gymnasium_env"):
        from gymnasium.wrappers import RenderCollection

        from gridkit.adapters._episode import Episode
        from gridkit.adapters._gymnasium import GameEnv
        from gridkit.adapters._opponent import new_episode
        from gridkit.adapters._setup import Setup
    setup = Setup(name, preset, options, illegal, max_steps, registry)
    if opponent is None and len(setup.players) > 1:
        raise OptionsError(
            f"{setup.name} has several players; give an opponent=, or use pettingzoo_env"
        )
    episode: Episode = new_episode(setup, opponent, player)
    if render_mode in ("ansi_list", "rgb_array_list"):
        return RenderCollection(GameEnv(episode, render_mode.removesuffix("_list")))
    return GameEnv(episode, render_mode)


# `gymnasium.make` reads this from an entry point, to add "human" and the lists of frames.
vars(gymnasium_env)["metadata"] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}


def vector_env(
    name: AnyRules,
    num_envs: int,
    preset: str | None = None,
    *,
    options: Mapping[str, Any] | None = None,
    opponent: "Agent | None" = None,
    player: str | Sequence[str] | None = None,
    illegal: OnIllegal = "ignore",
    max_steps: int | None = None,
    autoreset_mode: Any = "NextStep",
    backend: "Backend" = "auto",
    render_mode: Literal["ansi", "rgb_array"] | None = None,
    registry: Registry | None = None,
) -> Any:
    """A `gymnasium.vector.VectorEnv` of `num_envs` games. For array rules, a step is compiled.

    Each step plays for whoever is to move in each game, and gives that player's reward. The
    observation and `info["action_mask"]` are for the next to move. With several players,
    `info["player"]` is that player's index, and `info["rewards"]` has every player's reward. With
    an `opponent`, each game is played from one seat instead. The other arguments are those of
    `gymnasium_env`.

    Args:
        autoreset_mode: A `gymnasium.vector.AutoresetMode`, or its value.
        backend: "auto" compiles the steps if it can, and "compiled" raises an error if it cannot.
            The results are the same either way.
    """
    with _importing("vector_env"):
        from gridkit.adapters._setup import Setup
        from gridkit.adapters._vector import GameVectorEnv
    setup = Setup(name, preset, options, illegal, max_steps, registry)
    return GameVectorEnv(setup, num_envs, opponent, player, autoreset_mode, backend, render_mode)


@contextlib.contextmanager
def _importing(feature: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise missing_extra(feature, "rl") from error
