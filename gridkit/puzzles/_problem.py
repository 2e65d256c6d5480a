"""One puzzle as unknowns and constraints."""

import functools
from collections.abc import Iterable, Sequence

from gridkit._rules.look import Side
from gridkit._values.errors import PluginError, quote
from gridkit._values.position import Position
from gridkit.puzzles._constraints import Constraint, Given
from gridkit.puzzles._unknowns import (
    Digits,
    Edge,
    Lines,
    Shading,
    Solution,
    Unknown,
    Unknowns,
    cell_of,
)


class Problem:
    """A puzzle's unknowns, and the constraints on them.

    Args:
        unknowns: `Digits`, `Shading` or `Lines`; or a list of `Lines` and one of the others.
        constraints: What a solution must meet.
        depths: How deep a deduction may be in an easy, a medium and a generated hard puzzle.
    """

    def __init__(
        self,
        unknowns: Unknowns | Sequence[Unknowns],
        constraints: Iterable[Constraint],
        *,
        depths: tuple[int, int, int] = (1, 2, 5),
    ) -> None:
        kinds = list(unknowns) if isinstance(unknowns, Sequence) else [unknowns]
        in_cells = [kind for kind in kinds if isinstance(kind, Digits | Shading)]
        lines = [kind for kind in kinds if isinstance(kind, Lines)]
        if not kinds or len(in_cells[:1] + lines[:1]) < len(kinds):
            raise PluginError(
                "a puzzle's unknowns are Digits, Shading or Lines, or a list of Lines and one of"
                f" the others, not {quote(unknowns)}"
            )
        self._in_cells = in_cells[0] if in_cells else None
        self._lines = lines[0] if lines else None
        self._depths = depths
        self._solutions: list[Solution] | None = None  # The first two, once they are known.
        self._constraints = [part for each in constraints for part in each._parts()]
        self._domains: dict[Unknown, int] = {}  # As masks.
        for kind in kinds:
            self._domains |= dict.fromkeys(kind.unknowns, sum(1 << value for value in kind.values))
        self._asked = dict.fromkeys(self._domains)  # The others are always 0.
        asked = set(self._asked)
        for constraint in self._constraints:
            if len(named := set(constraint.unknowns)) < len(constraint.unknowns):
                raise PluginError(f"{constraint!r} names an unknown twice")
            if not named <= asked:
                for unknown in constraint.unknowns:
                    self._domains.setdefault(unknown, 1)
        self._givens = {
            each.unknowns[0]: each._value for each in self._constraints if type(each) is Given
        }

    @functools.cached_property
    def _watchers(self) -> dict[Unknown, list[int]]:
        """The numbers of the constraints on each unknown."""
        watchers: dict[Unknown, list[int]] = {unknown: [] for unknown in self._domains}
        for number, constraint in enumerate(self._constraints):
            for unknown in constraint.unknowns:
                watchers[unknown].append(number)
        return watchers

    def _is_digit(self, unknown: Unknown) -> bool:
        return isinstance(self._in_cells, Digits) and not isinstance(unknown, Edge)

    def _values(self, constraint: Constraint, entries: Solution) -> list[int | None]:
        """What the constraint's judge is shown."""
        asked = self._asked
        return [entries.get(unknown) if unknown in asked else 0 for unknown in constraint.unknowns]

    @functools.cached_property
    def _cells(self) -> frozenset[Position]:
        """The cells that have an unknown in them, or in whose middles or round which lines go."""
        cells = {cell_of(unknown) for unknown in self._asked if not isinstance(unknown, Edge)}
        for edge in self._asked:
            if isinstance(edge, Edge):
                cells.update(
                    at
                    for at, _ in edge.sides
                    if edge[3] == "Link" or all(e in self._asked for e in edge.around(at))
                )
        return frozenset(cells)

    def _sides(self, edge: Edge) -> list[tuple[Position, Side]]:
        """The edge as a side of each cell of the puzzle that it lies beside."""
        return [(at, side) for at, side in edge.sides if at in self._cells] or [edge.sides[0]]
