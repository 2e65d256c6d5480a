"""Mutate a seeded sample of the games' checks, and count those that the kit catches.

Each mutant that the oracle shows to break a law gets a run of the kit at its default effort and
seed, which stops at its first failure.
"""

import argparse
import contextlib
import random
from collections import Counter

from gridkit._arrays.machine import _shared
from gridkit.compiled import set_backend
from gridkit.testing import LAWS
from gridkit.testing._run import Run
from gridkit.testing._trials.subject import subject_for
from tests.testing.mutation.oracle import Oracle
from tests.testing.mutation.targets import TARGETS

# A mutant exists only in this process's Python, so these two would see the unchanged game.
CHECKED = [law for law in LAWS if law not in ("same-in-another-process", "same-when-compiled")]


class CaughtError(Exception):
    pass


def why_broken(oracle, part):
    try:
        return getattr(oracle, f"broken_{part}")()
    except Exception as error:
        return f"it raises {error!r}"


def law_broken(rules):
    """The first law that the kit finds broken, or `None`."""
    run = Run(subject_for(rules), CHECKED, 0, 1, stops=True)

    def stop_at_a_failure(done):
        if run.examiner.failures:
            raise CaughtError

    with contextlib.suppress(CaughtError):
        run.go([], None, stop_at_a_failure)
    return next(iter(run.examiner.failures), None)


def outcomes(name, count, seed):
    """For each sampled mutant: its part, itself, the oracle's reason and the kit's law."""
    target = TARGETS[name]
    oracle = Oracle([target.rules(**options) for options in target.variants], target.fits)
    moves = dict.fromkeys(type(move) for game in oracle.lists for move in game.legal_moves())
    mutants = list(target.mutants(moves))
    for part in {part for part, _ in mutants}:
        assert (why := why_broken(oracle, part)) is None, f"the unchanged {name} fails: {why}"
    assert (law := law_broken(target.rules)) is None, f"the unchanged {name} breaks {law}"
    for part, mutant in random.Random(seed).sample(mutants, min(count, len(mutants))):
        with mutant.installed():
            why = why_broken(oracle, part)
            law = why and law_broken(target.rules)
        _shared.cache_clear()  # Array rules keep each move's notation.
        yield part, mutant, why, law


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(TARGETS))
    parser.add_argument("--each", type=int, default=1000, help="the most mutants of each game")
    parser.add_argument("--seed", type=int, default=0, help="which mutants to take")
    arguments = parser.parse_args()
    set_backend("python")
    made, broken, caught, laws = Counter(), Counter(), Counter(), Counter()
    for name in arguments.games:
        for part, mutant, why, law in outcomes(name, arguments.each, arguments.seed):
            for key in (name, part, "all"):
                made[key] += 1
                broken[key] += bool(why)
                caught[key] += bool(law)
            laws[law] += bool(law)
            if why and not law:
                print(f"  survives ({mutant.kind}) {mutant.description}  [{why}]", flush=True)
        print(f"{name}: {caught[name]} of {broken[name]} caught, of {made[name]}", flush=True)
    for key in sorted(made.keys() - {*arguments.games, "all"}):
        print(f"{key}: {caught[key]} of {broken[key]} caught, of {made[key]}")
    print("by law:", ", ".join(f"{law} {count}" for law, count in (+laws).most_common()))
    share = caught["all"] / max(broken["all"], 1)
    print(f"all: {caught['all']} of {broken['all']} caught ({share:.1%}), of {made['all']} mutants")


if __name__ == "__main__":
    main()
