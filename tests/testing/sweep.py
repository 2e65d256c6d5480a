"""Check that no sound game is rejected over many seeds: `python -m tests.testing.sweep`."""

import argparse
import sys

import gridkit
from gridkit.testing import LAWS
from gridkit.testing._check import judge, with_claims
from gridkit.testing._trials.subject import subject_for
from tests.testing.games import chess, ko, quoridor, race, tricks
from tests.testing.symmetries import SYMMETRIES

SOUND = [*gridkit.games(), chess.Chess, quoridor.Quoridor, ko.Ko, race.Race, tricks.Tricks]


def main():
    subjects = {subject.info.name: subject for subject in map(subject_for, SOUND)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(subjects))
    parser.add_argument("--seeds", type=int, nargs=2, default=(0, 20), metavar=("FIRST", "STOP"))
    parser.add_argument("--effort", type=float, default=1, help="it may be less than 1")
    parser.add_argument("--without", action="append", default=[], metavar="LAW")
    arguments, rejections = parser.parse_args(), 0
    laws = [law for law in LAWS if law not in arguments.without]
    for seed in range(*arguments.seeds):
        for name in arguments.games:
            subject = subject_for(name, registry=subjects[name].registry)
            subject = with_claims(subject, symmetries=SYMMETRIES.get(name, ()))
            verdict = judge(subject, laws, seed, arguments.effort)
            rejections += bool(verdict.errors)
            print(f"seed {seed}: {verdict.report!r}", flush=True)
            for note in (*verdict.errors.values(), *verdict.advice, *verdict.unchecked.values()):
                print(f"seed {seed}: {note}", flush=True)
        print(f"after seed {seed}: {rejections} rejections", flush=True)
    sys.exit(bool(rejections))


if __name__ == "__main__":
    main()
