"""A broken law, as the kit passes it from where it is found to where it is reported."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from gridkit.testing._trials.subject import Subject


class Failure(NamedTuple):
    """A broken law, and the way to the position that shows it."""

    law: str
    subject: Subject
    seed: int
    moves: Sequence[Any]
    error: BaseException
    salt: int = 0
    found_by: str | None = None
    """The law whose check ran into the error; `None` if playing the moves did."""
