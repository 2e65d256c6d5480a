"""The wording of a failure."""

import inspect
import traceback
from pathlib import Path

from gridkit._values.errors import GridkitError
from gridkit.testing import _laws as laws
from gridkit.testing._trials.failure import Failure
from gridkit.testing._trials.trial import BrokenLawError, written

_KIT = Path(__file__).parents[1]


def message(failure: Failure) -> str:
    law, subject, seed, moves, error, *_ = failure
    what = error if isinstance(error, BrokenLawError | GridkitError) else repr(error)
    frames = traceback.extract_tb(error.__traceback__)
    if what is not error and frames and Path(frames[-1].filename).is_relative_to(_KIT):
        what = (
            f"{what}\nThe kit itself raised that, at {frames[-1].filename}:{frames[-1].lineno}."
            " Unless the rules gave it an odd value, the fault is gridkit's."
        )
    kind = "claim" if law in laws.CLAIMS else "law"
    return (
        f'{subject.info.name} breaks the {kind} "{law}": {what}\n\n'
        f"The {kind}: {inspect.getdoc(laws.ALL[law].check)}\n\n"
        f"To see it:\n\n{subject.script(seed, written(moves))}\n"
    )
