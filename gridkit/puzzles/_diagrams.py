"""Decision diagrams: every row of values that a constraint allows, as paths through layers.

Layer `i` has an arc `(source, value, target)` for each way to go on at the `i`th unknown. Every arc
lies on a path from node 0 to the last layer, so the arcs that candidates leave open give exactly
the values that are still possible.
"""

import functools
import itertools
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

from gridkit._values.errors import BudgetError
from gridkit.puzzles._formula import Formula, members
from gridkit.puzzles._unknowns import Unknown

MOST_ROWS = 1_000_000
_MOST_REMEMBERED = 2000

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
        self._known: dict[tuple[int, ...], Sequence[int] | None] = {}

    def narrow(self, masks: tuple[int, ...]) -> Sequence[int] | None:
        if masks not in (known := self._known):
            if len(known) > _MOST_REMEMBERED:
                known = self._known = {}
            known[masks] = self._narrow(masks)
        return known[masks]

    def _narrow(self, masks: tuple[int, ...]) -> Sequence[int] | None:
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
        sources = [1]
        for layer, unknown in zip(self.layers, unknowns, strict=True):
            width = 1 + max(arc[2] for arc in layer)
            targets = [formula.variable() for _ in range(width)] if width > 1 else [1]
            literals = {value: formula.literal(unknown, value) for value in formula.values(unknown)}
            ways_out = [[-source] for source in sources]
            ways_in = [[-target] for target in targets]
            before = {value: [-literal] for value, literal in literals.items()}
            after = {value: [-literal] for value, literal in literals.items()}
            for source, value, target in layer:
                ways_out[source].append(literals[value])
                ways_in[target].append(sources[source])
                before[value].append(sources[source])
                after[value].append(targets[target])
                if width > 1:
                    formula.clause([-sources[source], -literals[value], targets[target]])
            for clause in itertools.chain(ways_out, ways_in, before.values(), after.values()):
                if 1 not in clause:
                    formula.clause(clause)
            if width > 1:
                formula.at_most(targets, 1)
            sources = targets
        return None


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
