"""The lighter of the published answers. The benchmark checks all of them."""

import itertools

import pytest

from gridkit.analysis import count_positions, move_values, shortest, solve
from tests.analysis import published
from tests.helpers import needs_numba
from tests.reference import needs_data

pytestmark = needs_data


def backends(python, compiled):
    heavy = pytest.param("compiled", compiled, marks=[needs_numba, pytest.mark.slow])
    return pytest.mark.parametrize(("backend", "most"), [("python", python), heavy])


@backends(6000, 2_000_000)
def test_connect_four_has_tromp_s_number_of_positions(backend, most):
    counts = {size: n for size, n in published.connect_four_counts().items() if n <= most}
    assert len(counts) >= 20
    for size, count in counts.items():
        assert sum(count_positions(published.connect_four(size), backend=backend)) == count


@pytest.mark.slow
@backends(16, 24)
def test_connect_four_has_tromp_s_values(backend, most):
    values = {s: v for s, v in published.connect_four_values().items() if s[0] * s[1] <= most}
    assert (4, 4) in values
    for size, value in values.items():
        game = published.connect_four(size)
        assert solve(game, symmetries="mirror-left-right", backend=backend).value == value


@pytest.mark.slow
@needs_numba
def test_every_move_of_a_reversi_endgame_has_the_sign_of_its_published_margin():
    for game, signs in itertools.islice(published.reversi_endgames(), 7):
        values = move_values(game, backend="compiled")
        assert {str(move): value for move, value in values.items()} == signs


@pytest.mark.slow
@needs_numba
def test_boxoban_levels_are_won_in_the_fewest_moves():
    for game, fewest in itertools.islice(published.boxoban_levels(), 5):
        for move in (moves := shortest(game, backend="compiled")):
            game.play(move)
        assert (len(moves), game.outcome.winner) == (fewest, game.players[0])
