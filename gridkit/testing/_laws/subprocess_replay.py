"""The law that another process, with other hashes, addresses and clocks, gets the same games."""

import inspect
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from gridkit._rules.options import json_option
from gridkit.testing._laws import subprocess_script
from gridkit.testing._laws.compiled import as_python
from gridkit.testing._trials.failure import Failure
from gridkit.testing._trials.subject import Subject
from gridkit.testing._trials.trial import AnyGame, BrokenLawError, UncheckedError, written

_NAME = "same-in-another-process"
_MOVES, _MOVES_A_GAME, _START = 400, 100, 20  # A start is counted as so many moves.
_PARTS = "the position", "the status or a view", "the order of changes", "the order of moves"
# The script goes through standard input, since in a zipapp it is no file.
_LOADER = "import json, sys; job = json.load(sys.stdin); exec(job['script']); main(job)"


def same_in_another_process(
    games: Sequence[tuple[Subject, AnyGame]], effort: float
) -> Failure | None:
    """A process with other hashes and clocks gets the same game and views, in the same order."""
    cases: list[dict[str, Any]] = []
    expected, left = [], _MOVES * effort
    for subject, game in games:
        moves = written(game.history[:_MOVES_A_GAME])
        is_large = game.board.rows * game.board.cols > 200 and subject is not games[0][0]
        if cases and (is_large or subject.deals_slowly):  # A puzzle may take long to generate.
            continue
        try:
            with as_python():
                here = subprocess_script.transcript(subject.create(game.seed), moves)
        except Exception:  # Another law reports it.
            continue
        options, preset = json_option(subject.options), subject.preset
        cases.append({"options": options, "preset": preset, "seed": game.seed, "moves": moves})
        expected.append((subject, game.seed, moves, here))
        if (left := left - len(moves) - _START) < 0:
            break
    try:
        with ThreadPoolExecutor() as pool:
            runs = list(pool.map(partial(_replay, games[0][0].info.rules_class, cases), (1, 2)))
    except BrokenLawError as error:
        return Failure(_NAME, games[0][0], games[0][1].seed, (), error)
    for found in runs:
        for (subject, seed, moves, here), there in zip(expected, found, strict=True):
            for count, (own, other) in enumerate(zip(here, there, strict=False)):
                if own != other:
                    parts = zip(_PARTS, own.split(), other.split(), strict=False)
                    what = next((name for name, a, b in parts if a != b), _PARTS[0])
                    why = f"{what} differs there; look for a set's order, hash(), id() or a clock"
                    return Failure(_NAME, subject, seed, moves[:count], BrokenLawError(why))
    return None


def _replay(rules: type, games: list[dict[str, Any]], hash_seed: int) -> list[list[str]]:
    """The transcript of each game in a new interpreter."""
    if getattr(sys, "frozen", False) or not sys.executable:
        raise UncheckedError("this program has no Python interpreter to start")
    source = getattr(sys.modules.get(rules.__module__), "__file__", None)
    try:
        job = {
            "script": inspect.getsource(subprocess_script),
            "path": list(map(os.fspath, sys.path)),
            "rules": [rules.__module__, source, rules.__qualname__],
            "games": games,
        }
        child = subprocess.run(
            [sys.executable, "-P", "-c", _LOADER],
            input=json.dumps(job),
            env=os.environ | {"PYTHONHASHSEED": str(hash_seed)},
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
    except OSError as error:
        raise UncheckedError(f"another process cannot be started: {error}") from error
    lines = child.stdout.splitlines()
    if subprocess_script.READY not in lines:
        why = "".join(child.stderr.splitlines()[-1:]) or f"it exits with {child.returncode}"
        raise UncheckedError(f"another process cannot import {rules.__name__}: {why}")
    if child.returncode:
        raise BrokenLawError(f"the other process failed:\n{child.stderr[-2000:]}")
    found: list[list[str]] = json.loads(lines[-1])
    return found
