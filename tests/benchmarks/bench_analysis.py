"""The exact searches, beside OpenSpiel's `MinimaxSolver`. Every answer is checked.

A unit is the time that the peer takes for 4x4 connect-four, all of whose positions it visits.
"""

import importlib.util
import time
import tracemalloc

import gridkit
from gridkit.analysis import count_positions, move_values, shortest, solve
from gridkit.compiled import warm_up
from tests.analysis import published
from tests.analysis.toys import Clobber
from tests.benchmarks.harness import best_times, report, skipped
from tests.reference import DATA, NO_DATA


def peer():
    from open_spiel.python.algorithms.minimax_solver import MinimaxSolver

    MinimaxSolver("connect_four(rows=4,columns=4)").solve()


def timed(unit, work, job, at_most=None):
    """`job` takes a function for its progress."""
    counts, start = [], time.process_time()
    job(counts.append)
    seconds = time.process_time() - start
    detail = f"{seconds:.2f} s, {sum(counts):,} positions"
    report(f"{work}, units", seconds / unit, detail, at_most=at_most)


def counting(sizes, backend):
    def job(progress=None):
        for size in sizes:
            found = count_positions(
                published.connect_four(size), backend=backend, progress=progress
            )
            assert sum(found) == counts[size], size

    counts = published.connect_four_counts()
    return job


def solving(cases, backend, **claims):
    def job(progress):
        for game, value in cases:
            assert solve(game, backend=backend, progress=progress, **claims).value == value, game

    return job


def grading(endgames, backend):
    def job(progress):
        for game, signs in endgames:
            values = move_values(game, backend=backend, progress=progress)
            assert {str(move): value for move, value in values.items()} == signs

    return job


def pushing(levels, backend):
    def job(progress):
        for game, fewest in levels:
            assert len(shortest(game, backend=backend, progress=progress)) == fewest

    return job


def boards(*sizes):
    values = published.connect_four_values()
    return [(published.connect_four(size), values[size]) for size in sizes]


def hex_board(size):
    """The first player wins hex on any board."""
    return [(gridkit.create("hex", size=size), 1)]


def compiled(unit):
    warm_up("connect-four", "hex", "reversi", "sokoban", Clobber)
    own, theirs = best_times(counting([(4, 4)], "compiled"), peer, clock=time.process_time)
    detail = f"{own:.3f} and {theirs:.2f} s"
    report("count 4x4 connect-four: speed / the peer's", theirs / own, detail, at_least=30)
    sizes = [size for size, count in published.connect_four_counts().items() if count < 2e7]
    timed(unit, f"count {len(sizes)} boards, up to 4x6", counting(sizes, "compiled"))

    smaller = boards((4, 4), (4, 5), (4, 6), (5, 4), (5, 5), (6, 4))
    timed(unit, "solve connect-four from 4x4 to 6x4", solving(smaller, "compiled"))
    timed(unit, "solve 6x5 connect-four", solving(boards((6, 5)), "compiled"), at_most=8)
    mirrored = solving(boards((6, 5)), "compiled", symmetries="mirror-left-right")
    timed(unit, "solve 6x5 connect-four, with its mirror claimed", mirrored)
    for size in (4, 5):
        timed(unit, f"solve {size}x{size} hex", solving(hex_board(size), "compiled"))
    timed(unit, "solve 4x5 clobber", solving([(gridkit.Game(Clobber()), 1)], "compiled"))
    endgames = list(published.reversi_endgames())
    timed(unit, "every move of 19 reversi endgames", grading(endgames, "compiled"))

    levels = list(published.boxoban_levels())
    tracemalloc.start()  # NumPy reports its arrays to it.
    timed(unit, "shortest in 100 Boxoban levels", pushing(levels, "compiled"), at_most=30)
    report("their most memory, MB", tracemalloc.get_traced_memory()[1] / 2**20, at_most=1024)
    tracemalloc.stop()


def in_python(unit):
    timed(unit, "Python: count 4x4 connect-four", counting([(4, 4)], "python"))
    timed(unit, "Python: solve 4x4 connect-four", solving(boards((4, 4)), "python"))
    timed(unit, "Python: solve 4x4 hex", solving(hex_board(4), "python"))
    endgames, levels = list(published.reversi_endgames()), list(published.boxoban_levels())
    timed(unit, "Python: every move of the first reversi endgame", grading(endgames[:1], "python"))
    timed(unit, "Python: shortest in the first Boxoban level", pushing(levels[:1], "python"))


def run():
    if not DATA.is_dir():
        return skipped("the exact searches", NO_DATA)
    if not importlib.util.find_spec("pyspiel"):
        return skipped("the exact searches", "no OpenSpiel")
    (unit,) = best_times(peer, rounds=2, clock=time.process_time)
    report("a unit: seconds for MinimaxSolver on 4x4 connect-four", unit)
    if importlib.util.find_spec("numba"):
        compiled(unit)
    else:
        skipped("the compiled exact searches", "no Numba")
    return in_python(unit)
