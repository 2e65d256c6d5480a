"""Failures kept in a folder, one JSON file for each game, to replay first in the next run."""

import contextlib
import json
import math
import os
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

import attrs

from gridkit._engine.internal import variations
from gridkit._rules.options import json_option
from gridkit.files import replacing
from gridkit.testing import _laws as laws
from gridkit.testing._exploring.examiner import Examiner
from gridkit.testing._exploring.explorer import Explorer, Line
from gridkit.testing._trials.failure import Failure
from gridkit.testing._trials.memory import Memory
from gridkit.testing._trials.near_misses import notations
from gridkit.testing._trials.subject import Subject
from gridkit.testing._trials.trial import Trial, written

_SALTS = 16
_FIELDS = {
    "law": str, "preset": str | None, "options": dict, "usual": bool, "seed": int, "moves": list,
    "salt": int, "suspects": list,
}  # fmt: skip


class FailureStore:
    """The failures of one game."""

    def __init__(self, folder: str | os.PathLike[str], name: str) -> None:
        self._path = Path(folder, f"{quote(name, safe='')}.json")
        self._cases: list[dict[str, Any]] = []
        try:
            cases = json.loads(self._path.read_text(encoding="utf-8-sig"))
            if not isinstance(cases, list) or not all(map(_is_case, cases)):
                raise ValueError("it is not a list of failures")
            self._cases = cases
        except FileNotFoundError:
            pass
        except (ValueError, RecursionError) as error:
            warnings.warn(f"{self._path} is not replayed: {error}", stacklevel=4)
        self._replayed: list[dict[str, Any]] = []

    def replay(self, main: Subject, explorer: Explorer, examiner: Examiner) -> None:
        """Go to each kept position that this run covers, and examine it."""
        chosen = list(examiner.open)
        for case in self._cases:
            options, preset = case["options"], case["preset"]
            if case["law"] not in chosen or (main.options and json_option(main.options) != options):
                continue
            self._replayed.append(case)
            with contextlib.suppress(ValueError):  # The option or the preset is no more.
                main.info.configure(preset, **options)
                subject = attrs.evolve(
                    main, options=options, preset=preset, is_usual=case["usual"], memory=Memory()
                )
                line = explorer.begin(subject, case["seed"], 2)
                if line and explorer.follow(line, _moves(line, case["moves"]), 1):
                    _examine(line, case, examiner)
            if case["law"] not in examiner.open and case["law"] not in examiner.failures:
                self._replayed.pop()  # An earlier law stopped the run.

    def update(self, failures: Iterable[Failure]) -> None:
        """Keep these failures, in place of those that were replayed."""
        cases = [case for case in self._cases if case not in self._replayed]
        new = [_as_case(failure) for failure in failures if failure.subject.origin is None]
        cases = [case for case in new if case not in cases] + cases
        if cases and cases != self._cases:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self._path) as file:
                file.write("[\n" + ",\n".join(map(json.dumps, cases)) + "\n]\n")
        elif self._cases and not cases:
            self._path.unlink(missing_ok=True)


def _is_case(case: Any) -> bool:
    return (
        isinstance(case, dict)
        and all(isinstance(case.get(key, ...), kind) for key, kind in _FIELDS.items())
        and all(isinstance(text, str) for text in case["moves"] + case["suspects"])
        and all(0 <= case[key] < 2**63 for key in ("seed", "salt"))
    )


def _as_case(failure: Failure) -> dict[str, Any]:
    subject = failure.subject
    return {
        "law": failure.law,
        "preset": subject.preset,
        "options": json_option(subject.options),
        "usual": subject.is_usual,
        "seed": failure.seed,
        "moves": written(failure.moves),
        "salt": failure.salt,
        "suspects": list(notations(getattr(failure.error, "suspects", ()))),
    }


def _moves(line: Line, texts: list[str]) -> Iterator[Any]:
    """The listed moves with these notations. The parser is not asked, as it may be at fault."""
    for text in texts:
        legal = line.game.legal_moves()
        if text not in (spelt := written(legal)):
            return
        yield legal[spelt.index(text)]


def _examine(line: Line, case: dict[str, Any], examiner: Examiner) -> None:
    game, texts = line.game, case["suspects"]
    known = [*game.legal_moves(), *line.subject.memory.moves]
    suspects = list(texts)
    for text in texts:
        with contextlib.suppress(Exception):
            suspects.append(game.rules.parse(game.turn, text))
        with contextlib.suppress(Exception):
            guesses = [*known, *(game.rules.all_moves() or ())]
            for model in {type(move): move for move in known}.values():
                guesses += variations(model, game.turn, text)
            suspects += [move for move in guesses if text in notations([move])][:4]
    for salt in range(case["salt"], case["salt"] + _SALTS):
        if laws.ALL[case["law"]].share:
            examiner.check(
                case["law"], Trial(line.subject, game, examiner.meter, salt, (), suspects)
            )
    examiner.examine(line.subject, game, math.inf)
