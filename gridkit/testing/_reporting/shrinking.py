"""Making a failure short."""

from functools import partial
from typing import Any

from gridkit.testing import _laws as laws
from gridkit.testing._coverage.work_meter import BUDGET, Meter, TooLong
from gridkit.testing._exploring.examiner import blame
from gridkit.testing._trials.failure import Failure
from gridkit.testing._trials.trial import Trial


def shrink(failure: Failure, meter: Meter) -> Failure:
    """Drop runs of moves, longest first, for as long as the same law fails in the same way."""
    if failure.found_by is None and failure.law not in (laws.LISTED, laws.NEVER_RAISE):
        return failure
    limit, length = meter.spent + BUDGET // 2, len(failure.moves)
    while length:
        for start in reversed(range(0, len(failure.moves) - length + 1, max(1, length // 4))):
            moves = [*failure.moves[:start], *failure.moves[start + length :]]
            try:
                shorter = meter.run("shrink", partial(_retry, failure, moves, meter), BUDGET // 2)
            except TooLong:
                return failure
            if shorter:
                failure, length = shorter, min(length, len(shorter.moves))
            if meter.spent > limit:
                return failure
            if shorter:
                break
        else:
            length = length - 1 if length <= 4 else length // 2
    return failure


def _retry(failure: Failure, moves: list[Any], meter: Meter) -> Failure | None:
    """Play those of the moves that are legal, and see whether the law still fails."""
    played, law = [], laws.NEVER_RAISE
    try:
        game = failure.subject.create(failure.seed)
        for move in moves:
            if move in game.legal_moves():
                played.append(move)
                game.play(move)
        game.legal_moves()
        if failure.found_by is not None:
            law, suspects = failure.found_by, getattr(failure.error, "suspects", ())
            laws.ALL[law].check(Trial(failure.subject, game, meter, failure.salt, (), suspects))
    except Exception as error:
        if type(error) is type(failure.error) and blame(error, law) == failure.law:
            if (shown := getattr(error, "game", None)) is not None:
                played = list(failure.subject.moves_in(shown))
            if len(played) < len(failure.moves):
                return failure._replace(moves=played, error=error)
    return None
