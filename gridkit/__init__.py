"""Grid games for Python programs: every move reports exactly which cells it changed.

Examples:
    >>> import gridkit
    >>> game = gridkit.create("connect-four")
    >>> list(game.play("4"))
    [Change(position=Position(row=5, col=3), before=None, after='X')]
"""

from typing import TYPE_CHECKING

from gridkit._engine.game import Game
from gridkit._registry.registry import GameInfo, Registry, create, default_registry, games, hookimpl
from gridkit._rules.layout import Layout, Preset
from gridkit._rules.look import Gesture, Look
from gridkit._rules.options import Option, option
from gridkit._rules.rules import Rules
from gridkit._rules.secrets import SecretRules, SimultaneousRules
from gridkit._rules.turn import Start, Step, Turn
from gridkit._values.board import Board, Change
from gridkit._values.diff import Diff, Move
from gridkit._values.errors import (
    BudgetError,
    FormatError,
    GridkitError,
    IllegalMoveError,
    NotationError,
    OptionsError,
    PluginError,
    UnknownGameError,
)
from gridkit._values.integers import as_integer
from gridkit._values.outcome import Outcome
from gridkit._values.position import Position, as_position
from gridkit._values.random import Random

if TYPE_CHECKING:
    from gridkit._engine.choices import Choices, choices
    from gridkit._engine.finding import find_move
    from gridkit._engine.view import View
    from gridkit._rules.hints import ExplainedRules, Hint, HintStep
    from gridkit._rules.positions import PositionRules
    from gridkit._saving.positions import dumps_position, loads_position
    from gridkit._saving.saves import dumps, load, loads, save

__all__ = [
    "Board",
    "BudgetError",
    "Change",
    "Choices",
    "Diff",
    "ExplainedRules",
    "FormatError",
    "Game",
    "GameInfo",
    "Gesture",
    "GridkitError",
    "Hint",
    "HintStep",
    "IllegalMoveError",
    "Layout",
    "Look",
    "Move",
    "NotationError",
    "Option",
    "OptionsError",
    "Outcome",
    "PluginError",
    "Position",
    "PositionRules",
    "Preset",
    "Random",
    "Registry",
    "Rules",
    "SecretRules",
    "SimultaneousRules",
    "Start",
    "Step",
    "Turn",
    "UnknownGameError",
    "View",
    "as_integer",
    "as_position",
    "choices",
    "create",
    "default_registry",
    "dumps",
    "dumps_position",
    "find_move",
    "games",
    "hookimpl",
    "load",
    "loads",
    "loads_position",
    "option",
    "save",
]

# Without this mark, pytest warns if the package was imported before `pytest.main()` was called.
__doc__ = f"{__doc__}\n\nPYTEST_DONT_REWRITE"


if not TYPE_CHECKING:
    _MODULES = (
        "adapters", "agents", "analysis", "bulk", "compiled", "draw", "files", "puzzles", "scores",
        "settings", "testing",
    )  # fmt: skip
    _NAMES = {
        "_engine.choices": ("Choices", "choices"),
        "_engine.finding": ("find_move",),
        "_engine.view": ("View",),
        "_rules.hints": ("ExplainedRules", "Hint", "HintStep"),
        "_rules.positions": ("PositionRules",),
        "_saving.positions": ("dumps_position", "loads_position"),
        "_saving.saves": ("dumps", "load", "loads", "save"),
    }

    def __getattr__(name: str) -> object:
        """Import these on first use, so that `import gridkit` does not pay for them."""
        import importlib

        if name in _MODULES:
            return importlib.import_module(f"gridkit.{name}")
        for module, names in _NAMES.items():
            if name in names:
                value = getattr(importlib.import_module(f"gridkit.{module}"), name)
                return globals().setdefault(name, value)
        raise AttributeError(f"module 'gridkit' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
