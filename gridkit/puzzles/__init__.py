"""Logic puzzles from constraints: state a genre's rules once, and get play, solving, generating,
grading and hints.

Playing a given or saved puzzle needs nothing more. Solving and generating need the `puzzles` extra.
"""

from gridkit.puzzles._bulk import generate_many
from gridkit.puzzles._clues import Clues
from gridkit.puzzles._connectivity import Area, Connected, OneLoop
from gridkit.puzzles._constrained import ConstrainedRules, count_solutions, grade, solve
from gridkit.puzzles._constraints import AllDifferent, Constraint, Count, Given
from gridkit.puzzles._formula import Formula
from gridkit.puzzles._genre import Genre
from gridkit.puzzles._moves import Cell, Move
from gridkit.puzzles._problem import Problem
from gridkit.puzzles._runs import Runs
from gridkit.puzzles._solving import Grade
from gridkit.puzzles._tables import Scan, Sum, Table
from gridkit.puzzles._text import Form
from gridkit.puzzles._unknowns import Border, Digits, Lines, Link, Shading

__all__ = [
    "AllDifferent", "Area", "Border", "Cell", "Clues", "Connected", "ConstrainedRules",
    "Constraint", "Count", "Digits", "Form", "Formula", "Genre", "Given", "Grade", "Lines", "Link",
    "Move", "OneLoop", "Problem", "Runs", "Scan", "Shading", "Sum", "Table", "count_solutions",
    "generate_many", "grade", "solve",
]  # fmt: skip
