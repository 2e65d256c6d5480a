"""Each game's id in Gymnasium's registry."""

import re
from typing import Any

from gridkit._registry.registry import AnyRules, default_registry, game_info
from gridkit._values.errors import missing_extra
from gridkit.adapters._makers import gymnasium_env, vector_env


def register_envs() -> None:
    """Give each game of the default registry a Gymnasium id, such as `gridkit/connect-four-v0`.

    Importing `gridkit.adapters` does this, so call it only after registering a game of your own.
    `gymnasium.make` takes the keywords of `gymnasium_env`, and the opponent is by default random.
    """
    try:
        import gymnasium
    except ImportError as error:
        raise missing_extra("register_envs", "rl") from error
    for name in default_registry.names():
        id = f"gridkit/{re.sub(r'[^A-Za-z0-9_.-]', '_', name)}-v0"
        if id not in gymnasium.registry:
            gymnasium.register(
                id,
                entry_point=f"{__name__}:make",
                vector_entry_point=f"{__name__}:make_vec",
                kwargs={"name": name},
            )


def make(**arguments: Any) -> Any:
    return gymnasium_env(**_with_opponent(**arguments))


vars(make)["metadata"] = vars(gymnasium_env)["metadata"]


def make_vec(max_episode_steps: int | None = None, **arguments: Any) -> Any:
    return vector_env(**_with_opponent(**{"max_steps": max_episode_steps, **arguments}))


def _with_opponent(name: AnyRules, **arguments: Any) -> dict[str, Any]:
    from gridkit.agents import RandomAgent

    info = game_info(name, arguments.get("registry"))
    rules = info.configure(
        **{"preset": arguments.get("preset"), **(arguments.get("options") or {})}
    )
    return {"name": name, "opponent": RandomAgent() if len(rules.players) > 1 else None} | arguments
