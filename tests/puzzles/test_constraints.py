"""Each constraint's judge, encoding and narrowing, against a plain statement of its rule."""

import itertools
import operator

import pytest

from gridkit import Board, BudgetError, PluginError, Random
from gridkit.puzzles import (
    AllDifferent,
    Area,
    Border,
    Clues,
    Connected,
    Constraint,
    Count,
    Digits,
    Lines,
    Link,
    OneLoop,
    Problem,
    Runs,
    Scan,
    Shading,
    Sum,
    Table,
)
from gridkit.puzzles._deduction import Deducer
from gridkit.puzzles._network import Network
from gridkit.puzzles._solver import Solver
from gridkit.puzzles._solving import solutions

pytest.importorskip("pysat")

ROW, LONG, GRID = Clues(1, 4).positions, Clues(1, 7).positions, Clues(3, 3).positions
DIGITS, BORDERS, LINKS = Digits(ROW, range(1, 5)), Clues(1, 3).borders(), Clues(3, 3).links()


def groups(cells, joined):
    found = []
    for cell in cells:
        near = [group for group in found if any(joined(cell, other) for other in group)]
        found = [group for group in found if group not in near] + [{cell}.union(*near)]
    return found


def islands(values, value=1):
    cells = [at for at, each in zip(GRID, values, strict=True) if each == value]
    return groups(cells, lambda a, b: abs(a.row - b.row) + abs(a.col - b.col) == 1)


def is_loop(edges, values):
    lines = [edge.ends for edge, value in zip(edges, values, strict=True) if value]
    points = [point for ends in lines for point in ends]
    pieces = groups(lines, lambda a, b: set(a) & set(b))
    return len(pieces) == 1 and all(points.count(point) == 2 for point in points)


def runs(values):
    return [len(list(run)) for value, run in itertools.groupby(values) if value]


def look_past(seen, height):
    return (seen[0] + 1, height) if height > seen[1] else seen


class Palindrome(Constraint):
    def allows(self, values):
        return all(a == b or None in (a, b) for a, b in zip(values, values[::-1], strict=True))


CASES = {
    "count": (Shading(LONG), Count("", LONG, 3), lambda v: sum(v) == 3),
    "count of none": (Shading(ROW), Count("", ROW, 0), lambda v: not any(v)),
    "count too high": (Shading(ROW), Count("", ROW, 5), lambda v: False),
    "counts": (Shading(LONG), Count("", LONG, [0, 2, 5]), lambda v: sum(v) in (0, 2, 5)),
    "count range": (
        Shading(LONG),
        Count("", LONG, at_least=2, at_most=4),
        lambda v: 1 < sum(v) < 5,
    ),
    "count of blanks": (Shading(ROW), Count("", ROW, at_least=1, value=0), lambda v: 0 in v),
    "count of a digit": (DIGITS, Count("", ROW, 2, value=3), lambda v: v.count(3) == 2),
    "count with a wall": (Shading(ROW[:3]), Count("", ROW, 2, value=0), lambda v: sum(v) == 2),
    "permutation": (DIGITS, AllDifferent("", ROW), lambda v: len(set(v)) == 4),
    "different": (DIGITS, AllDifferent("", ROW[:3]), lambda v: len(set(v[:3])) == 3),
    "too few digits": (Digits(ROW, [1, 2, 3]), AllDifferent("", ROW), lambda v: False),
    "sum": (DIGITS, Sum("", ROW, 9), lambda v: sum(v) == 9),
    "sum too high": (DIGITS, Sum("", ROW, 17), lambda v: False),
    "sum with a wall": (Digits(ROW[:3], range(4)), Sum("", ROW, 5), lambda v: sum(v) == 5),
    "different sum": (
        Digits(ROW[:3], range(1, 7)),
        Sum("", ROW[:3], 10, different=True),
        lambda v: sum(v) == 10 and len(set(v)) == 3,
    ),
    "table": (DIGITS, Table("", ROW[:2], operator.lt), lambda v: v[0] < v[1]),
    "table in any order": (
        DIGITS,
        Table("", ROW, lambda a, b, c, d: a + b == d, any_order=True),
        lambda v: sum(sorted(v)[:2]) == max(v),
    ),
    "any order with a wall": (
        Digits(ROW[:3], [1, 2, 3]),
        Table("", ROW, lambda *values: sum(values) == 5, any_order=True),
        lambda v: sum(v) == 5,
    ),
    "scan": (
        DIGITS,
        Scan("", ROW, (0, 0), look_past, lambda seen: seen[0] == 2),
        lambda v: len(set(itertools.accumulate(v, max))) == 2,
    ),
    "scan that refuses": (
        Shading(LONG),
        Scan("", LONG, 0, lambda run, value: None if run + value > 2 else (run + 1) * value),
        lambda v: max(runs(v), default=0) < 3,
    ),
    **{
        f"runs {clue}": (Shading(LONG), Runs("", LONG, clue), lambda v, c=clue: runs(v) == c)
        for clue in ([], [1], [7], [2, 1], [1, 1, 1], [3, 3], [4, 3])
    },
    "connected": (Shading(GRID), Connected("", GRID), lambda v: len(islands(v)) < 2),
    "rooted": (
        Shading(GRID),
        Connected("", GRID, value=0, roots=[(0, 0), (2, 1)]),
        lambda v: all(len(each & {(0, 0), (2, 1)}) == 1 for each in islands(v, 0)),
    ),
    **{
        f"area {size}": (
            Shading(GRID),
            Area("", GRID, (0, 1), size),
            lambda v, n=size: any((0, 1) in each and len(each) == n for each in islands(v)),
        )
        for size in (1, 4, 10)
    },
    "loop of borders": (Lines(BORDERS), OneLoop("", BORDERS), lambda v: is_loop(BORDERS, v)),
    "loop of links": (Lines(LINKS), OneLoop("", LINKS), lambda v: is_loop(LINKS, v)),
    "a judge alone": (DIGITS, Palindrome("", ROW), lambda v: v == v[::-1]),
}


@pytest.fixture(params=CASES, scope="module")
def case(request):
    unknowns, constraint, rule = CASES[request.param]
    rows = list(itertools.product(unknowns.values, repeat=len(unknowns.unknowns)))
    return unknowns.unknowns, Problem(unknowns, [constraint]), rows, set(filter(rule, rows))


def test_the_judge_allows_just_what_the_rule_does(case):
    unknowns, problem, rows, right = case
    for row in rows:
        entries = dict(zip(unknowns, row, strict=True))
        verdicts = [each.allows(problem._values(each, entries)) for each in problem._constraints]
        assert all(verdicts) == (row in right), row


def test_the_solver_finds_just_what_the_rule_allows(case):
    unknowns, problem, _, right = case
    found = [tuple(each[u] for u in unknowns) for each in solutions(problem, 10_000)]
    assert sorted(found) == sorted(right)


def test_a_switched_constraint_applies_only_when_it_is_assumed(case):
    unknowns, problem, rows, right = case
    with Solver(problem._domains) as solver:
        switches = [solver.add_switched(each) for each in problem._constraints]
        for row in Random(1).sample(rows, min(len(rows), 20)) + sorted(right)[:5]:
            literals = solver.literals(dict(zip(unknowns, row, strict=True)))
            assert (solver.solve(literals + switches) is not None) == (row in right)
            assert solver.solve(literals) is not None


def test_neither_judge_nor_deduction_loses_a_solution(case):
    unknowns, problem, _, right = case
    random, network = Random(2), Network(problem)
    for row in random.sample(sorted(right), min(len(right), 12)):
        entries = {u: value for u, value in zip(unknowns, row, strict=True) if random.below(2)}
        assert all(each.allows(problem._values(each, entries)) for each in problem._constraints)
        deducer = Deducer(network, state=network.state(entries))
        deducer.run(3)
        for other in right:
            values = dict(zip(unknowns, other, strict=True))
            if entries.items() <= values.items():
                assert all(network.mask(deducer.state, u) >> v & 1 for u, v in values.items())


def test_deduction_settles_the_last_blank(case):
    unknowns, problem, _, right = case
    network = Network(problem)
    for row in sorted(right)[:10]:
        if sum(other[1:] == row[1:] for other in right) == 1:
            entries = dict(zip(unknowns[1:], row[1:], strict=True))
            deducer = Deducer(network, state=network.state(entries))
            assert deducer.run(1)
            assert deducer.solution()[unknowns[0]] == row[0]


def test_a_sum_with_too_many_rows_to_list_still_narrows():
    network = Network(Problem(Digits(LONG, range(1, 10)), [Sum("", LONG, 35)]))
    state = network.state(dict(zip(LONG, [9, 9, 9, 3, 1], strict=False)))
    assert network.mask(Deducer(network, state=state).state, LONG[-1]) == 0b1110
    assert Deducer(network, state=network.state(dict.fromkeys(LONG[:4], 9))).state == 0


def test_runs_force_what_all_placings_agree_on():
    clue = Runs("", LONG, [3, 1])
    assert clue.forced([None] * 7) == [None, None, 1, None, None, None, None]
    assert clue.forced([1, *[None] * 5, 1]) == [1, 1, 1, 0, 0, 0, 1]
    assert clue.forced([None, None, 0, *[None] * 4]) is None


def test_runs_scale_to_a_side_of_100():
    random, grid = Random(3), Clues(100, 100)
    picture = {at: int(random.below(100) < 80) for at in grid.positions}
    clues = [Runs("", line, runs(map(picture.get, line))) for line in grid.lines().values()]
    [found] = solutions(Problem(Shading(grid.positions), clues), 1)
    assert all(clue.allows([found[at] for at in clue.unknowns]) for clue in clues)


def test_an_edge_has_one_name_from_either_side():
    assert Border((0, 0), "bottom") == Border((1, 0), "top") != Link((1, 0), "top")
    assert Link.around((1, 1)) == [Link((1, 1), s) for s in ("top", "right", "bottom", "left")]
    assert repr(Border((0, 0), "right")) == "Border((0, 1), 'left')"


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda: Border((0, 0), "up"), ValueError, "a side is one of"),
        (lambda: Digits(ROW, [40]), ValueError, "digits run from 0 to 35"),
        (lambda: Lines([*BORDERS, *LINKS]), ValueError, "all borders or all links"),
        (lambda: Count("", ROW), TypeError, "needs a count"),
        (lambda: Problem([DIGITS, Shading(ROW)], []), PluginError, "unknowns are Digits"),
        (lambda: Problem(DIGITS, [Count("x", ROW * 2, 1)]), PluginError, "names an unknown twice"),
    ],
)
def test_an_authors_mistake_is_named(mistake, error, message):
    with pytest.raises(error, match=message):
        mistake()


def test_a_table_too_large_to_list_is_refused_at_once():
    cells = Board(3, 4, None).positions()
    with pytest.raises(BudgetError, match="split it up"):
        solutions(Problem(Digits(cells, range(9)), [Table("", cells, max)]))


def test_the_solver_stops_at_its_budget():
    cells = Clues(1, 12).positions
    pigeons = [AllDifferent("", pair) for pair in itertools.combinations(cells, 2)]
    problem = Problem(Digits(cells, range(11)), pigeons)
    with Solver(problem._domains, pigeons, budget=100) as solver, pytest.raises(BudgetError):
        solver.solve()


def test_more_unknowns_than_values_cannot_all_differ_and_the_solver_needs_no_search_to_say_so():
    cells = [(0, col) for col in range(12)]
    problem = Problem(Digits(cells, range(1, 12)), [AllDifferent("all differ", cells)])
    with Solver(problem._domains, problem._constraints, budget=10) as solver:
        assert solver.solve() is None
