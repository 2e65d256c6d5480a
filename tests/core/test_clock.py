import pickle

import pytest

from tests.core.toys import WIN, puppet, put
from tests.helpers import FakeClock


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def game(clock):
    game = puppet(clock=clock)
    game.play(put({}))
    game.play(put({}))
    game.undo()
    clock.now += 3
    return game


def test_time_stands_still_while_paused(game, clock):
    for step, elapsed in [(game.resume, 4), (game.pause, 4), (game.pause, 4), (game.resume, 5)]:
        step()
        clock.now += 1
        assert game.elapsed == elapsed


@pytest.mark.parametrize(
    "move", [lambda g: g.play(put({})), lambda g: g.undo(), lambda g: g.redo()]
)
def test_a_move_resumes_a_paused_clock_and_undo_gives_no_time_back(game, clock, move):
    game.pause()
    clock.now += 100
    move(game)
    clock.now += 1
    assert game.elapsed == 4


def test_time_stops_at_the_end_and_runs_again_if_that_is_undone(game, clock):
    for step, elapsed in [
        (lambda: game.play(WIN), 3),
        (game.resume, 3),
        (game.undo, 4),
        (game.redo, 4),
    ]:
        step()
        clock.now += 1
        assert game.elapsed == elapsed


def test_a_restart_starts_the_clock_from_zero(game, clock):
    game.restart()
    clock.now += 1
    assert game.elapsed == 1


def test_a_copy_has_its_own_watch_on_the_same_clock(game, clock):
    twin = game.copy()
    game.pause()
    paused = game.copy()
    clock.now += 1
    assert (game.elapsed, twin.elapsed, paused.elapsed) == (3, 4, 3)


@pytest.mark.parametrize(("is_paused", "elapsed"), [(False, 4), (True, 3)])
def test_a_pickle_carries_the_time_and_the_clock(clock, is_paused, elapsed):
    game = puppet(clock=clock)
    clock.now += 3
    if is_paused:
        game.pause()
    twin, twin_clock = pickle.loads(pickle.dumps((game, clock)))
    twin_clock.now += 1
    assert twin.elapsed == elapsed


def test_a_clock_that_cannot_be_pickled_gives_way_to_the_real_one(clock):
    game = puppet(clock=lambda: clock.now)
    clock.now += 300
    assert 300 <= pickle.loads(pickle.dumps(game)).elapsed < 360
