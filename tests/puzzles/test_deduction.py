"""Deduction on packed bits, with all that it remembers and skips, against plain versions."""

import itertools

import pytest

import gridkit
from gridkit import Random
from gridkit.puzzles import AllDifferent, Clues, Digits, Problem, Table
from gridkit.puzzles._deduction import Deducer
from gridkit.puzzles._network import Network
from gridkit.puzzles._packed import BROKEN
from gridkit.puzzles._solving import solutions

pytest.importorskip("pysat")

ROW = Clues(1, 3).positions


def every_state(network, digits):
    """Each way to leave candidates in the three cells, as masks and packed."""
    subsets = [mask for mask in range(2 << max(digits)) if not mask & ~network.domains[ROW[0]]]
    for masks in itertools.product(subsets, repeat=3):
        yield masks, network._packed(zip(ROW, masks, strict=True))


def left_by(network, state):
    removed = network.removed_by(0, state)
    return None if removed == BROKEN else [network.mask(state ^ removed, at) for at in ROW]


@pytest.mark.parametrize("digits", [(0, 1, 2), (1, 2, 3), (2, 3, 5)])
def test_packed_singles_are_those_of_one_cell_at_a_time(digits):
    network = Network(Problem(Digits(ROW, digits), [AllDifferent("", ROW)]))
    for masks, state in every_state(network, digits):
        expected = all(masks) and AllDifferent._singles(masks)
        assert left_by(network, state) == (list(expected) if expected else None), masks


def test_a_table_leaves_just_the_values_of_the_rows_that_still_fit():
    digits = range(1, 5)
    rows = [(a, b, a + b) for a in digits for b in digits if a + b in digits]
    network = Network(Problem(Digits(ROW, digits), [Table("", ROW, lambda *row: row in rows)]))
    for masks, state in every_state(network, digits):
        fitting = [row for row in rows if all(m >> v & 1 for m, v in zip(masks, row, strict=True))]
        expected = [sum({1 << value for value in column}) for column in zip(*fitting, strict=True)]
        assert left_by(network, state) == (expected or None), masks


def after_waves(network, state, waves):
    """Every constraint is asked in every wave. The result is 0 if one breaks."""
    for _ in range(waves):
        removals = [network.removed_by(number, state) for number in network.narrow]
        if BROKEN in removals:
            return 0
        if not any(removals):
            break
        for removed in removals:
            state &= ~removed
    return state


def plainly_deduced(network, depth):
    state, before = network.start, None
    while state != before:
        before = state = after_waves(network, state, 1000)
        for bit in range(state.bit_length()):
            if state >> bit & 1 and not after_waves(network, network.supposing(state, bit), depth):
                state = after_waves(network, state ^ 1 << bit, 1000)
    return state


def generated(name, seed):
    game = gridkit.create(name, size=6, difficulty="medium", seed=seed)
    return game.rules.problem(game.turn)


@pytest.mark.parametrize("depth", [2, 3])
@pytest.mark.parametrize("name", ["hitori", "kenken", "light-up", "slitherlink", "star-battle"])
def test_deductions_as_constraints_arrive_are_those_of_asking_every_constraint(name, depth):
    problem = generated(name, 1)
    network = Network(problem, earlier := Network(generated(name, 2)))
    Deducer(earlier).run(depth)  # The constraints that they share now hold its results.
    late = Random(1).sample(sorted(network.narrow), 4)
    deducer = Deducer(network, solutions(problem)[0], without=[*late, *network.wide])
    for number in late:
        deducer.run(depth)
        deducer.add([number])
    deducer.run(depth)
    assert deducer.state == plainly_deduced(Network(problem), depth)
