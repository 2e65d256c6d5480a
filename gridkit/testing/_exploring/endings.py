"""The law that games end, which is checked by playing on those that the explorer left."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

from gridkit._engine.internal import board_key
from gridkit._values.random import Random
from gridkit.testing import _laws as laws
from gridkit.testing._coverage.work_meter import BUDGET, TooLong
from gridkit.testing._exploring.examiner import Examiner, blame
from gridkit.testing._exploring.explorer import CIRCLING, Explorer, Line
from gridkit.testing._trials.failure import Failure
from gridkit.testing._trials.subject import Subject
from gridkit.testing._trials.trial import MAX_MOVES, AnyGame, BrokenLawError, overrides

_FEW = 30  # A game that keeps to so few positions for so many moves is in a trap.
_TRAP_MOVES = 1000


def check_endings(
    subjects: list[Subject], explorer: Explorer, examiner: Examiner, random: Random
) -> None:
    """Play on each subject that has never ended, and each game that seems to be in a trap."""
    meter, left = examiner.meter, BUDGET // 6  # For all but a first subject that must end.
    for number, subject in enumerate(subjects):
        line = explorer.unfinished.get(subject)
        examiner.checks[laws.ENDS] += len(explorer.finished.get(subject, ()))
        if line is None or laws.ENDS not in examiner.open:
            continue
        must_end = subject.is_usual and subject not in explorer.finished
        is_guided = overrides(line.game.rules, "finishing_move")
        if not must_end and (is_guided or line.stale < CIRCLING):
            continue
        before, is_main = meter.spent, must_end and number == 0
        play = _Playout(subject, line.game, examiner, random)
        if is_guided:  # Random moves may have spoilt a puzzle, so go without them.
            play.game.restart()
        for count in play.moves():
            if count == MAX_MOVES or (count == _TRAP_MOVES and len(play.keys) <= _FEW):
                examiner.fail(_failure(line, play.game, count))
                break
            if meter.spent > before + (2 * BUDGET if is_main else left):
                if is_main:
                    examiner.advice.add(f'"{laws.ENDS}" is not checked: no game ended in time')
                break
            if not must_end and len(play.boards) > _FEW:
                break
        left -= 0 if is_main else meter.spent - before
        if play.game.is_over:
            examiner.checks[laws.ENDS] += 1
            examiner.examine(subject, play.game, 10)


class _Playout:
    """Follows `finishing_move`, and plays at random where there is none or it goes in a circle."""

    def __init__(self, subject: Subject, game: AnyGame, examiner: Examiner, random: Random) -> None:
        self.game = game.copy()
        self.boards: set[int] = set()
        self.keys: set[int] = set()
        self._subject, self._examiner, self._random = subject, examiner, random

    def moves(self) -> Iterator[int]:
        """Play until the end or an error, giving the number of moves so far."""
        subject, run, stale = self._subject, self._examiner.meter.run, 0
        for count in range(1, MAX_MOVES + 1):
            game, played = self.game, list[Any]()
            job = partial(_advance, game, self._random.below(2**32), stale >= CIRCLING, played)
            try:
                self.game = run(("playout", subject), job, BUDGET)
                board, key = hash(board_key(self.game.board)), hash(self.game.key())
            except TooLong:
                return
            except Exception as error:
                moves = [*subject.moves_in(game), *played[:1]]
                law = blame(error, laws.NEVER_RAISE)
                self._examiner.fail(Failure(law, subject, game.seed, moves, error))
                return
            if self.game.is_over:
                return
            if self.game is game:  # There is no move, which another law reports.
                self._examiner.examine(subject, game, math.inf)
                return
            stale = stale + 1 if board in self.boards else 0
            self.boards.add(board)
            self.keys.add(key)
            yield count


def _advance(game: AnyGame, salt: int, is_circling: bool, played: list[Any]) -> AnyGame:
    twin = game.copy()
    move = None if is_circling and salt % 8 == 0 else game.rules.finishing_move(twin.turn)
    if move is None or not twin.can_play(move):
        if not (legal := twin.legal_moves()):
            return game
        move = legal[salt % len(legal)]
    played.append(move)
    twin.play(move)
    return twin


def _failure(line: Line, last: AnyGame, count: int) -> Failure:
    if overrides(last.rules, "finishing_move"):
        why = f"finishing_move begins with these moves, and is not done after {count:,}"
        moves = last.history[:20]
    else:
        why = (
            f"after these moves, {count:,} random ones bring no outcome; if this is a puzzle, show"
            " the way with finishing_move()"
        )
        moves = line.game.history[: -line.stale if line.stale >= CIRCLING else 20]
        moves = moves or last.history[:5]
    return Failure(laws.ENDS, line.subject, last.seed, moves, BrokenLawError(why))
