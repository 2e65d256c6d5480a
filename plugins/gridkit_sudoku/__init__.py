"""Sudoku and its variants: the game, a solver, a generator, a grader, hints and files."""

import importlib
from typing import TYPE_CHECKING

import gridkit
from gridkit_sudoku import _kernels  # noqa: F401  # So that `warm_up` finds them.
from gridkit_sudoku._difficulty import difficulties
from gridkit_sudoku._generating.generate import generate
from gridkit_sudoku._playing.moves import Cell, Erase, Mark, Place
from gridkit_sudoku._playing.providers import Request, hookimpl, providers
from gridkit_sudoku._playing.rules import Sudoku
from gridkit_sudoku._puzzle import Puzzle
from gridkit_sudoku._solving.solver import count_solutions, solve

if TYPE_CHECKING:
    from gridkit_sudoku._bulk import Solved, generate_many, solve_many
    from gridkit_sudoku._canonical import canonical
    from gridkit_sudoku._files.reading import parse, read
    from gridkit_sudoku._files.writing import write
    from gridkit_sudoku._playing.checks import Region, hint, region
    from gridkit_sudoku._playing.hints import Hint
    from gridkit_sudoku._playing.steps import SolutionStep, steps
    from gridkit_sudoku._techniques.grade import Grade, grade

__all__ = [
    "Cell",
    "Erase",
    "Grade",
    "Hint",
    "Mark",
    "Place",
    "Puzzle",
    "Region",
    "Request",
    "SolutionStep",
    "Solved",
    "Sudoku",
    "canonical",
    "count_solutions",
    "difficulties",
    "generate",
    "generate_many",
    "grade",
    "hint",
    "hookimpl",
    "parse",
    "providers",
    "read",
    "region",
    "solve",
    "solve_many",
    "steps",
    "write",
]

# Without this mark, pytest warns if the package was imported before `pytest.main()` was called.
__doc__ = f"{__doc__}\n\nPYTEST_DONT_REWRITE"


@gridkit.hookimpl
def gridkit_game() -> type[Sudoku]:
    return Sudoku


if not TYPE_CHECKING:
    _LAZY = {
        "_bulk": ("Solved", "generate_many", "solve_many"),
        "_canonical": ("canonical",),
        "_files.reading": ("parse", "read"),
        "_files.writing": ("write",),
        "_playing.checks": ("Region", "hint", "region"),
        "_playing.hints": ("Hint",),
        "_techniques.grade": ("Grade", "grade"),
        "_playing.steps": ("SolutionStep", "steps"),
    }

    def __getattr__(name: str) -> object:
        """Import the rest on first use, so that starting a game does not pay for it."""
        for path, names in _LAZY.items():
            if name in names:
                module = importlib.import_module(f"gridkit_sudoku.{path}")
                return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module 'gridkit_sudoku' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
