"""Compiling ahead of time, so that no move or search has to wait."""

import importlib.util
import pkgutil
from typing import Any

from gridkit._arrays.machine import MOVE_KERNEL, machine_for
from gridkit._arrays.native import own_search, plays_as_its_state
from gridkit._arrays.programs import general_kernel
from gridkit._arrays.rules import ArrayRules
from gridkit._backend import policy
from gridkit._engine.game import Game
from gridkit._registry.registry import AnyRules, Registry, game_info
from gridkit._registry.registry import games as installed
from gridkit._rules.rules import Rules
from gridkit._values.errors import OptionsError, quote


def compile_rules(rules: Rules[Any, Any]) -> None:
    """Compile array rules now, or load them from the cache. Their games then use the compiled form.

    Raises:
        ImportError: Numba is missing or does not work.
        PluginError: The rules cannot be compiled. The message names the line at fault.
    """
    if not isinstance(rules, ArrayRules):
        raise OptionsError(f"only array rules can be compiled, not {quote(rules)}")
    machine_for(rules).rules_kernel.get("compiled", worthwhile=True)
    MOVE_KERNEL.get("compiled", worthwhile=True)


def warm_up(*games: AnyRules, registry: Registry | None = None) -> None:
    """Compile all that these games can use, or load it from the cache: call it at start-up.

    That is their rules, the kernels for moves, searches, analysis and vector environments, and
    their own kernels, such as a solver. Without Numba, or after `set_backend("python")`, it does
    nothing. What cannot be compiled gives a warning, and runs as Python.

    Args:
        *games: Names, rules classes or rules objects. By default, every installed game that loads.
        registry: Where to find the names.
    """
    infos = [game_info(game, registry) for game in games]
    if not policy.use_compiled("auto", worthwhile=True):
        return
    for info in infos or installed(registry=registry).values():
        _warm_up_game(info.configure())


def _warm_up_game(rules: Rules[Any, Any]) -> None:
    if plays_as_its_state(rules) and machine_for(rules).rules_kernel.get(worthwhile=True):
        for name in _general_kernels():
            general_kernel(name).get(worthwhile=True)
    if type(rules).compiled_search is not Rules.compiled_search:
        game = Game(rules, seed=0)
        own_search(game.rules, game.turn)
    packages = {cls.__module__.partition(".")[0] for cls in type(rules).__mro__}
    for kernels in list(policy.declared):
        if policy.package_of(kernels) in packages:
            kernels.get(worthwhile=True)


def _general_kernels() -> list[str]:
    spec = importlib.util.find_spec("gridkit._jit")
    assert spec is not None
    modules = pkgutil.iter_modules(spec.submodule_search_locations)
    return [module.name for module in modules if module.name.endswith("_kernel")]
