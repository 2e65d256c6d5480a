"""Holding positions to the laws, each within its share of the work."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from functools import partial
from typing import Any

import attrs

from gridkit._values.errors import IllegalMoveError, PluginError
from gridkit._values.random import Random
from gridkit.testing import _laws as laws
from gridkit.testing._coverage.work_meter import BUDGET, Meter, TooLong
from gridkit.testing._trials.failure import Failure
from gridkit.testing._trials.subject import Subject
from gridkit.testing._trials.trial import AnyGame, BrokenLawError, Trial

_PLAYING = 30  # The share of the work that goes to playing, beside the shares of the laws.
# Calls are limited in case the rules are slow in ways that cannot be counted. Claims make several
# at every position, which would leave quick rules few positions, so theirs count for less.
_CLAIMS_CALLS = 0.2
_PARTS = {"start": 0.15, "rare": 0.4, "common": 0.6}  # Of a share, for each sort of position.


def blame(error: BaseException, otherwise: str) -> str:
    """The law that an error breaks. A crash or a refusal has its own, whichever law met it."""
    if isinstance(error, PluginError) and otherwise not in laws.OWN_THEIR_CRASHES:
        return laws.VIEWS if "failed to show" in str(error) else laws.NEVER_RAISE
    return laws.LISTED if isinstance(error, IllegalMoveError) else otherwise


def size_class(game: AnyGame) -> int:
    """Jobs on boards of one class are taken to cost the same."""
    return (game.board.rows * game.board.cols).bit_length()


class Examiner:
    """Runs the chosen laws, and keeps the first failure of each.

    Attributes:
        open: The laws that are still being checked.
        checks: How many positions each law has passed.
        failures: By law. Playing may find one of a law that was not chosen.
        advice: Faults that are worth a warning, and what could not be checked.
    """

    def __init__(
        self, chosen: Collection[str], meter: Meter, random: Random, *, stops: bool
    ) -> None:
        self.meter, self._random, self._stops = meter, random, stops
        self.open = [law for law in laws.ALL if law in chosen]
        self.checks = Counter[str]()
        self.failures: dict[str, Failure] = {}
        self.advice: set[str] = set()
        self.failed_at: int | None = None
        """The work done when a chosen law last failed."""
        # Each law has an account for each sort of position, so that no sort can starve another.
        self._spent = Counter[tuple[str, Hashable]]()
        self._account: Hashable = None
        self._played = {True: BUDGET // 100, False: BUDGET // 400}
        # With few laws chosen, they get the work that the others would have had.
        shares = [min(laws.ALL[law].share, 25) for law in chosen if law in laws.LAWS]
        self._scale = max(1, 80 / (sum(shares) or 1))

    def earn(self, subject: Subject, steps: int) -> None:
        """Note work that went on playing. The laws may spend in proportion to it."""
        self._played[subject.is_plain] += steps

    def examine(
        self, subject: Subject, game: AnyGame, urgency: float, recent: Sequence[Any] = ()
    ) -> None:
        """Check each law that has used no more than `urgency` times its share so far."""
        is_plain = subject.is_plain
        sort = "start" if not game.can_undo else "rare" if urgency > 1 else "common"
        self._account = account = is_plain, sort
        allowance = urgency * _PARTS[sort] * self._scale * self._played[is_plain] / _PLAYING
        least = 0 if is_plain else 100 * (len(game.board.positions()) + len(game.legal_moves()))
        salt = self._random.below(2**32)
        trial = Trial(subject, game, self.meter, salt, recent, advice=self.advice)
        for law in tuple(self.open):
            share = laws.ALL[law].share
            is_due = share and self._spent[law, account] + least <= share * allowance
            if is_due and not self.check(law, trial):
                self._examine_causes(trial)

    def _examine_causes(self, trial: Trial) -> None:
        """Try the earlier laws where one has failed. A salt of 0 makes each look at everything."""
        if self._stops and self.failed_at is not None:
            for each in (trial, attrs.evolve(trial, salt=0)):
                for law in [law for law in self.open if laws.ALL[law].share]:
                    self.check(law, each)

    def check(self, law: str, trial: Trial) -> bool:
        """Whether the position passes."""
        if law not in self.open or (laws.ALL[law].at_starts and trial.game.can_undo):
            return True
        subject, game, before = trial.subject, trial.game, self.meter.useful
        job = partial(laws.ALL[law].check, trial)
        try:
            limit = BUDGET if subject.is_usual else BUDGET // 20
            kind = law, size_class(game), trial.is_start
            self.meter.run(kind, job, limit, _CLAIMS_CALLS if law in laws.CLAIMS else 1)
            self.checks[law] += 1
        except TooLong as error:
            if subject.is_plain and error.args:  # It names the redeal that hung.
                hang = BrokenLawError(error)
                self.fail(Failure(laws.IMAGINED, subject, game.seed, subject.moves_in(game), hang))
            elif subject.is_usual:
                self.advice.add(f'"{law}" is not fully checked: the rules took too long over it')
        except Exception as error:
            moves = subject.moves_in(getattr(error, "game", None) or game)
            self.fail(Failure(blame(error, law), subject, game.seed, moves, error, trial.salt, law))
            return False
        finally:
            self._spent[law, self._account] += self.meter.useful - before
        return True

    def fail(self, failure: Failure) -> None:
        """Record a failure. In a run that stops, only the laws before it stay open: its causes."""
        self.failures.setdefault(failure.law, failure)
        if failure.law in self.open:
            at = self.open.index(failure.law)
            del self.open[at : None if self._stops else at + 1]
            self.failed_at = self.meter.spent
