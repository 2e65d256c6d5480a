"""Every exact search, on each back end, against plain exhaustive search of small random games."""

import attrs
import pytest

from gridkit import BudgetError, Game, Random
from gridkit._search import backends, solver
from gridkit._search.budget import Budget
from gridkit._values.minimax import WIN
from gridkit.analysis import count_positions, move_values, shortest, solve
from tests.analysis.toys import (
    ArrayMap,
    PlainMap,
    plain_counts,
    random_map,
    values_for,
    winning_distances,
)
from tests.helpers import needs_numba

kinds = pytest.mark.parametrize(
    ("kind", "backend"),
    [
        (PlainMap, "python"),
        (ArrayMap, "python"),
        pytest.param(ArrayMap, "compiled", marks=[needs_numba, pytest.mark.slow]),
    ],
)


def maps(kind, count, seats=2):
    """Half of them have cycles."""
    for seed in range(count):
        random = Random(seed)
        yield kind(**random_map(random, 4 + random.below(40), seats, cycles=seed % 2 == 0))


def nodes_on(rules, line):
    nodes = [rules.root]
    for move in line:
        nodes.append(rules.moves(nodes[-1])[str(move)])
    return nodes


@pytest.fixture(params=["together", "deep", "graph"])
def searches(request, monkeypatch):
    """The deepening search would solve games as small as these before the others had a turn."""

    def give_up(*_):
        yield 0
        raise BudgetError

    if request.param != "together":
        monkeypatch.setattr(solver.Solver, "_by_depth", give_up)
    if request.param == "graph":
        monkeypatch.setattr(solver.Solver, "_by_sign", give_up)


@kinds
def test_a_solution_has_the_value_and_a_line_that_keeps_it(kind, backend, searches):
    seen = set()
    for rules in maps(kind, 60):
        found, values = solve(Game(rules), backend=backend), values_for(rules, rules.movers[0])
        nodes = nodes_on(rules, found.line)
        assert {values[node] for node in nodes} == {found.value}
        assert found.move == found.line[0]
        is_endless = nodes[-1] in nodes[:-1]
        assert rules.ends[nodes[-1]] >= 0 or (is_endless and found.value == 0)
        seen.add((found.value, is_endless))
    assert seen == {(1, False), (-1, False), (0, False), (0, True)}


@kinds
def test_every_move_has_its_exact_value(kind, backend, searches):
    for rules in maps(kind, 30):
        values = values_for(rules, rules.movers[0])
        found = move_values(Game(rules), backend=backend)
        assert {str(move): value for move, value in found.items()} == {
            move: values[node] for move, node in rules.moves(0).items()
        }


@kinds
def test_no_bound_depends_on_the_path_by_which_a_position_was_first_met(kind, backend):
    """One table serves every node, in a random order: first for its sign, then for distances."""

    def job(searches):
        prover, random = searches.provers((), 1 << 20, 1 << 20)[0], Random(1)
        nodes = [node for node, end in enumerate(rules.ends) if end < 0]
        starts = {n: backends.position_of(Game(attrs.evolve(rules, root=n))) for n in nodes}
        for goals in [1], [0], [1], [*range(WIN - 6, WIN), *range(2 - WIN, 8 - WIN)]:
            for node in random.sample(nodes, len(nodes)):
                wins, losses = distances[rules.movers[node]], distances[3 - rules.movers[node]]
                true = WIN - wins[node] if node in wins else losses.get(node, WIN) - WIN
                bound, _ = yield from prover.test(starts[node], goal := random.choice(goals))
                assert goal <= bound <= true or true <= bound < goal

    for seed in range(30):
        options = random_map(Random(seed), 20)
        # With one player mostly to move, and one end, most lines that repeat are won all the same.
        ends = (-1,) * 19 + (1 + seed % 2,)
        movers = tuple(
            ends[-1] if node % 4 else mover for node, mover in enumerate(options["movers"])
        )
        rules = kind(**options | {"ends": ends, "movers": movers})
        distances = {player: winning_distances(rules, player) for player in (1, 2)}
        backends.run(job, Game(rules), Budget(None, 8, None), backend, ["proof_kernel"])


@kinds
def test_a_won_game_gets_won_against_the_longest_defence(kind, backend, searches):
    wins = 0
    for rules in maps(kind, 40):
        player, game = rules.movers[0], Game(rules)
        distances = winning_distances(rules, player)
        while 0 in distances and not game.is_over:
            node = nodes_on(rules, game.history)[-1]
            if rules.movers[node] == player:
                game.play(solve(game, backend=backend).move)
            else:
                game.play(max((moves := rules.moves(node)), key=lambda m: distances[moves[m]]))
            assert len(game.history) <= 2 * len(rules.ends)
        if game.is_over:
            assert game.outcome.winner == rules.players[player - 1]
            wins += 1
    assert wins >= 8


@kinds
def test_the_shortest_solution_is_the_first_of_the_shortest(kind, backend):
    solved = 0
    for rules in maps(kind, 80, seats=1):
        distances, node, moves = winning_distances(rules, 1), 0, []
        while distances.get(node):
            steps = rules.moves(node).items()
            move, node = next(s for s in steps if distances.get(s[1]) == distances[node] - 1)
            moves.append(move)
        found = shortest(Game(rules), backend=backend)
        assert (found and list(map(str, found))) == (moves or None)
        solved += bool(moves)
    assert 20 < solved < 80


@kinds
@pytest.mark.parametrize("seats", [1, 2])
def test_each_position_is_counted_at_the_ply_that_first_reaches_it(kind, backend, seats):
    for rules in maps(kind, 30, seats):
        counts = plain_counts(Game(PlainMap(**attrs.asdict(rules, recurse=False))))
        assert count_positions(Game(rules), backend=backend) == counts
        assert count_positions(Game(rules), 2, backend=backend) == counts[:3]
