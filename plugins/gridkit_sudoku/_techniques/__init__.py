"""The techniques that people use, easiest first, rated on the scale of Sudoku Explainer."""

from collections.abc import Callable, Iterator

from gridkit_sudoku._techniques.chains import alternating_chains, x_chains, xy_chains
from gridkit_sudoku._techniques.fish import fish
from gridkit_sudoku._techniques.grid import Deduction, Grid
from gridkit_sudoku._techniques.locked import locked_candidates
from gridkit_sudoku._techniques.subsets import hidden_subsets, naked_subsets
from gridkit_sudoku._techniques.uniqueness import graves, unique_loops
from gridkit_sudoku._techniques.wings import wings

# The name, the rating, the finder, and the size of pattern that the finder is to look for.
TECHNIQUES: list[tuple[str, float, Callable[..., Iterator[Deduction]], tuple[int, ...]]] = [
    ("pointing", 2.6, locked_candidates, ()),
    ("claiming", 2.8, locked_candidates, ()),
    ("naked pair", 3.0, naked_subsets, (2,)),
    ("X-wing", 3.2, fish, (2,)),
    ("hidden pair", 3.4, hidden_subsets, (2,)),
    ("naked triple", 3.6, naked_subsets, (3,)),
    ("swordfish", 3.8, fish, (3,)),
    ("hidden triple", 4.0, hidden_subsets, (3,)),
    ("turbot fish", 4.1, x_chains, (2,)),
    ("XY-wing", 4.2, wings, (2,)),
    ("XYZ-wing", 4.4, wings, (2,)),
    ("unique rectangle", 4.5, unique_loops, (4,)),
    ("unique loop", 4.6, unique_loops, (6,)),
    ("naked quad", 5.0, naked_subsets, (4,)),
    ("jellyfish", 5.2, fish, (4,)),
    ("hidden quad", 5.4, hidden_subsets, (4,)),
    ("short X-chain", 5.4, x_chains, (3,)),
    ("WXYZ-wing", 5.5, wings, (3,)),
    ("bivalue grave", 5.6, graves, ()),
    ("VWXYZ-wing", 6.3, wings, (4,)),
    ("X-chain", 6.6, x_chains, ()),
    ("XY-chain", 6.8, xy_chains, ()),
    ("alternating chain", 7.0, alternating_chains, ()),
]


def easiest_deduction(grid: Grid, *, unique: bool, hardest: float = 10.0) -> Deduction | None:
    """The easiest deduction up to a rating. Uniqueness patterns need a `unique` solution."""
    for name, rating, find, arguments in TECHNIQUES:
        if rating > hardest:
            break
        if unique or find not in (unique_loops, graves):
            for deduction in find(grid, name, rating, *arguments):
                return deduction
    return None
