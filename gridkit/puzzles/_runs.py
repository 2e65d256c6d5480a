"""The runs of shaded cells in a line, as a nonogram's clue gives them."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

from gridkit.puzzles._constraints import Constraint, Values
from gridkit.puzzles._formula import TRUE, Formula
from gridkit.puzzles._packed import Fields, Remover, unpacking
from gridkit.puzzles._unknowns import Unknown


class Runs(Constraint):
    """The shaded cells form runs of these `lengths`, in order, with gaps between them.

    Examples:
        >>> clue = Runs("row 1 needs runs of 2 and 1", [(0, col) for col in range(5)], [2, 1])
        >>> clue.allows([1, 1, 0, 0, 1]), clue.allows([1, 0, None, None, None])
        (True, False)
    """

    def __init__(
        self, says: str, unknowns: Iterable[Unknown], lengths: Iterable[int], *, at: Any = None
    ) -> None:
        super().__init__(says, unknowns, at=at)
        self._lengths = [length for length in lengths if length]
        self._slack = len(self.unknowns) + 1 - sum(self._lengths) - len(self._lengths)

    def allows(self, values: Values) -> bool:
        return self.forced(values) is not None

    def forced(self, values: Values) -> list[int | None] | None:
        """`values` with every cell filled in that all placings agree on; `None` if none fits."""
        masks = self._narrow(tuple([3 if value is None else 1 << value for value in values]))
        return None if masks is None else [None if mask == 3 else mask >> 1 for mask in masks]

    def encode(self, formula: Formula) -> None:
        """`late[s]` says that a run starts at least `s` cells after its earliest place."""
        if (slack := self._slack) < 0:
            return formula.clause([])
        shaded = [formula.literal(unknown, 1) for unknown in self.unknowns]
        earliest, before = 0, [-TRUE] * (slack + 2)
        for length in self._lengths:
            late = [TRUE, *(formula.variable() for _ in range(slack)), -TRUE]
            for shift in range(1, slack + 1):
                formula.clause([-late[shift + 1], late[shift]])
                formula.clause([-before[shift], late[shift]])
            for place in range(slack + length):  # Covered, unless the run is too early or late.
                first, last = max(place - length + 1, 0), min(place, slack)
                formula.clause([-late[first], late[last + 1], shaded[earliest + place]])
            for shift in range(0 if earliest else 1, slack + 1):  # In the gap before the run.
                formula.clause([before[shift + 1], -late[shift], -shaded[earliest + shift - 1]])
            earliest, before = earliest + length + 1, late
        for shift in range(0 if earliest else 1, slack):  # After the last run.
            formula.clause([before[shift + 1], -shaded[earliest + shift - 1]])
        return None

    def _remover(self, fields: Fields) -> Remover:
        return unpacking(self._narrow, fields)

    def _narrow(self, masks: tuple[int, ...]) -> Sequence[int] | None:
        """Follow every placing at once. The line is a pattern such as `.##.#.`, in which each dot
        stands for one or more gaps, and a set of places in that pattern is the bits of a number."""
        if self._slack < 0:
            return None
        ends = list(itertools.accumulate([length + 1 for length in self._lengths], initial=0))
        gaps, last = sum(1 << end for end in ends), 1 << ends[-1]
        runs = (2 * last - 1) ^ gaps
        fitting = 0, gaps, runs, gaps | runs
        places, forward = 1, []
        for mask in masks:
            forward.append(places := (places << 1 | places & gaps) & fitting[mask & 3])
        if not places & (back := last | last >> 1):
            return None
        left = []
        for places in reversed(forward):
            places &= back
            left.append((1 if places & gaps else 0) | (2 if places & runs else 0))
            back = places >> 1 | places & gaps
        return left[::-1]
