from gridkit._errors import (
    BudgetError,
    FormatError,
    GridkitError,
    IllegalMoveError,
    NotationError,
    OptionsError,
    PluginError,
    UnknownGameError,
)
from gridkit._random import Random

__all__ = [
    "BudgetError",
    "FormatError",
    "GridkitError",
    "IllegalMoveError",
    "NotationError",
    "OptionsError",
    "PluginError",
    "Random",
    "UnknownGameError",
]
