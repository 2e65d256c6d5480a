"""The bands of difficulty, and which sizes have them."""

from gridkit import OptionsError
from gridkit_sudoku._geometry import Box, checked_box

HARDEST = {"easy": 2.3, "medium": 3.0, "hard": 4.4, "expert": 8.9}
"""The highest rating of each difficulty."""


def difficulty_of(rating: float) -> str:
    return next((name for name, top in HARDEST.items() if rating <= top), "beyond")


def difficulties(size: int = 9, box: Box | None = None) -> tuple[str, ...]:
    """The difficulties that `generate` has for a shape of grid, easiest first.

    Examples:
        >>> difficulties(4), difficulties(9)
        (('easy',), ('easy', 'medium', 'hard', 'expert'))
    """
    box = checked_box(size, box)
    # Singles solve every tiny puzzle, and on a huge one each harder step takes too long to find.
    return tuple(HARDEST) if 6 <= size <= 16 else ("easy",)


def check_difficulty(box: Box, difficulty: object) -> None:
    size = box[0] * box[1]
    if difficulty not in (offered := difficulties(size, box)):
        names = ", ".join(f'"{name}"' for name in offered)
        raise OptionsError(f"difficulty at size {size} must be one of {names}, not {difficulty!r}")
