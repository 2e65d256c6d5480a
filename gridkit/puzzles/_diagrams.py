"""Decision diagrams: every row of values that a constraint allows, as paths through layers.

Layer `i` has an arc `(source, value, target)` for each way to go on at the `i`th unknown. Every arc
lies on a path from node 0 to the last layer, so the arcs that candidates leave open give exactly
the values that are still possible.
"""

import functools
import itertools
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from gridkit._values.errors import BudgetError
from gridkit.puzzles._formula import TRUE, Formula, members
from gridkit.puzzles._packed import Fields, Remover, supported, unpacking
from gridkit.puzzles._unknowns import Unknown

MOST_ROWS = 1_000_000
_FEW_ROWS = 2000

Layer = list[tuple[Any, int, Any]]


class Diagram:
    def __init__(self, layers: list[Layer], accepted: set[Any]) -> None:
        """Keep the arcs that lead to an accepted state, and number the states in each layer."""
        self.layers: list[Layer] = []
        self.is_empty = not accepted
        numbers = dict.fromkeys(accepted, 0)
        for layer in reversed(layers):
            futures: dict[Any, list[tuple[int, int]]] = {}
            for source, value, target in layer:
                if target in numbers:
                    futures.setdefault(source, []).append((value, numbers[target]))
            nodes: dict[Any, int] = {}  # States with the same future become one node.
            numbers = {
                source: nodes.setdefault(tuple(sorted(arcs)), len(nodes))
                for source, arcs in futures.items()
            }
            self.layers.insert(0, [(n, v, t) for arcs, n in nodes.items() for v, t in arcs])

    @functools.cached_property
    def _rows_with(self) -> list[list[tuple[int, int]]] | None:
        """For each unknown, each value's bit and a bit for each row that has it; `None` if the
        rows are many."""
        paths: dict[int, list[tuple[int, ...]]] = {0: [()]}
        for layer in self.layers:
            before, paths = paths, {}
            for source, value, target in layer:
                paths.setdefault(target, []).extend([(*path, value) for path in before[source]])
            if sum(map(len, paths.values())) > _FEW_ROWS:
                return None
        columns: list[dict[int, int]] = [{} for _ in self.layers]
        for number, row in enumerate(paths.get(0, ())):
            for column, value in zip(columns, row, strict=True):
                column[1 << value] = column.get(1 << value, 0) | 1 << number
        return [list(column.items()) for column in columns]

    def remover(self, fields: Fields) -> Remover:
        if columns := self._rows_with:
            return supported(columns, fields)
        return unpacking(self._narrow_by_arcs, fields)

    def _narrow_by_arcs(self, masks: tuple[int, ...]) -> Sequence[int] | None:
        reached, open_arcs = {0}, []
        for layer, mask in zip(self.layers, masks, strict=True):
            open_arcs.append(arcs := [a for a in layer if mask >> a[1] & 1 and a[0] in reached])
            reached = {arc[2] for arc in arcs}
        if self.is_empty or not reached:
            return None
        left = []
        for arcs in reversed(open_arcs):
            mask, sources = 0, set()
            for source, value, target in arcs:
                if target in reached:
                    mask |= 1 << value
                    sources.add(source)
            left.append(mask)
            reached = sources
        return left[::-1]

    def encode(self, formula: Formula, unknowns: Sequence[Unknown]) -> None:
        """A variable for each node, true on the path that the values take."""
        if self.is_empty:
            return formula.clause([])
        literals = [0, TRUE, *(formula.variable() for _ in range(self._template.nodes))]
        for unknown, values in zip(unknowns, self._template.values, strict=True):
            known = formula._literals[unknown]
            literals += [known[value] for value in values]
            formula.at_most([x for v, x in enumerate(known) if x != -TRUE and v not in values], 0)
        literals += [-literal for literal in reversed(literals[1:])]  # For negative indexes.
        formula._clauses += [[literals[i] for i in clause] for clause in self._template.clauses]
        return None

    @functools.cached_property
    def _template(self) -> "_Template":
        """Two unknowns need no nodes: each value lists its partners."""
        values = [sorted({arc[1] for arc in layer}) for layer in self.layers]
        widths = [1 + max(arc[2] for arc in layer) for layer in self.layers]
        nodes = 0 if len(widths) == 2 else sum(width for width in widths if width > 1)
        fresh, indexes = itertools.count(2), itertools.count(2 + nodes)
        literals = [{value: next(indexes) for value in each} for each in values]
        if len(widths) == 2:
            pairs = [
                (literals[0][first], literals[1][second])
                for _, first, middle in self.layers[0]
                for source, second, _ in self.layers[1]
                if source == middle
            ]
            partners: dict[int, list[int]] = {}
            for one, other in pairs:
                partners.setdefault(one, [-one]).append(other)
                partners.setdefault(other, [-other]).append(one)
            return _Template(0, values, list(partners.values()))
        sources, clauses = [TRUE], []
        for layer, width, has in zip(self.layers, widths, literals, strict=True):
            targets = [next(fresh) for _ in range(width)] if width > 1 else [TRUE]
            ways_out = [[-source] for source in sources]
            ways_in = [[-target] for target in targets]
            before = {value: [-literal] for value, literal in has.items()}
            after = {value: [-literal] for value, literal in has.items()}
            for source, value, target in layer:
                ways_out[source].append(has[value])
                ways_in[target].append(sources[source])
                before[value].append(sources[source])
                after[value].append(targets[target])
                clauses.append([-sources[source], -has[value], targets[target]])
            clauses += [*ways_out, *ways_in, *before.values(), *after.values()]
            sources = targets
        return _Template(nodes, values, [clause for clause in clauses if TRUE not in clause])


class _Template(NamedTuple):
    """A diagram's clauses, over 1 for truth, then its nodes, then each unknown's usable values."""

    nodes: int
    values: list[list[int]]
    clauses: list[list[int]]


def from_steps(
    domains: tuple[int, ...],
    start: Hashable,
    step: Callable[[Any, int, int], Hashable | None],
    accepts: Callable[[Any], object],
) -> Diagram:
    states, layers = {start: None}, []
    for index, domain in enumerate(domains):
        values = members(domain)
        check_size(len(states) * len(values))
        arcs = ((state, value, step(state, index, value)) for state in states for value in values)
        layers.append(layer := [arc for arc in arcs if arc[2] is not None])
        states = dict.fromkeys(arc[2] for arc in layer)
    return Diagram(layers, set(filter(accepts, states)))


@functools.lru_cache(maxsize=1024)
def from_rows(size: int, rows: tuple[tuple[int, ...], ...]) -> Diagram:
    layers: list[Layer] = [
        list(dict.fromkeys((row[:i], row[i], row[: i + 1]) for row in rows)) for i in range(size)
    ]
    return Diagram(layers, set(rows))


@functools.lru_cache(maxsize=1024)
def from_combinations(domains: tuple[int, ...], rows: tuple[tuple[int, ...], ...]) -> Diagram:
    """Every order of the sorted `rows`. A state is the values so far, sorted."""
    layers: list[Layer] = []
    states: Iterable[tuple[int, ...]] = rows
    for domain in reversed(domains):
        arcs = ((s[:i] + s[i + 1 :], v, s) for s in states for i, v in enumerate(s))
        layers.insert(0, layer := [arc for arc in dict.fromkeys(arcs) if domain >> arc[1] & 1])
        states = dict.fromkeys(arc[0] for arc in layer)
    reached: set[tuple[int, ...]] = {()}
    for layer in layers:  # Unequal domains leave some arcs with no way in.
        layer[:] = [arc for arc in layer if arc[0] in reached]
        reached = {arc[2] for arc in layer}
    return Diagram(layers, reached & set(rows))


def check_size(rows: int) -> None:
    if rows > MOST_ROWS:
        raise BudgetError(f"a constraint has over {MOST_ROWS:,} cases to list; split it up")
