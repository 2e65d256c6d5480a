"""Playing games for the laws to examine, and steering them towards what is new.

A *feature* of a position is a branch of the rules that ran on the way into it, a kind of move that
it offers, or its outcome. A position with a feature that has seldom been seen is *rare*: the laws
spend more on it, and later games go on from it.
"""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import partial
from typing import Any

import attrs

from gridkit._engine.internal import board_key
from gridkit._values.cell_limit import MAX_CELLS
from gridkit._values.errors import FormatError, OptionsError
from gridkit._values.random import Random
from gridkit.testing import _laws as laws
from gridkit.testing._coverage.work_meter import BUDGET, TooLong
from gridkit.testing._exploring.examiner import Examiner, blame, size_class
from gridkit.testing._exploring.styles import Style
from gridkit.testing._trials.failure import Failure
from gridkit.testing._trials.memory import Kind
from gridkit.testing._trials.subject import Subject
from gridkit.testing._trials.trial import AnyGame, BrokenLawError, Trial, sample

CIRCLING = 4  # So many moves in a row that reach no new board may be the start of a trap.
_STALE = 40  # A game is left after this many moves in a row that reach no new board.
LONGEST = 600
_BRANCH = 8  # The moves played on from a rare position.
_MOVES_SEEN = 96  # Of a position's legal moves, the most that are remembered and chosen from.
_MOST_CELLS = 2500  # Options of the kit's own that give a larger board are only started.
_MOST_STARTED = 40_000
_RARE = 3


@attrs.define(eq=False)
class Line:
    """A game in progress."""

    subject: Subject
    game: AnyGame
    style: Style
    most: int
    """How many positions it may have."""
    length: int = 0
    stale: int = 0
    boards: set[int] = attrs.field(factory=set)
    moves: Sequence[Any] = ()
    kinds: Sequence[Kind] = ()
    earlier: Sequence[Any] = ()
    """The moves on offer a move ago."""

    @property
    def goes_on(self) -> bool:
        return bool(self.moves) and self.stale < _STALE and self.length < min(self.most, LONGEST)


class Explorer:
    """Plays the games. Every position that it reaches goes to the examiner.

    Attributes:
        rare: For each feature, a position that has it.
        finished: A few games of each subject that reached their end.
        unfinished: For each subject, the game that looked least likely to end.
        move_costs: The steps that the rules took over each move, with the options asked for.
        reached: The probes that have run.
    """

    def __init__(self, examiner: Examiner, random: Random) -> None:
        self._examiner, self._random, self._meter = examiner, random, examiner.meter
        self.games = self.positions = 0
        self.rare: dict[Hashable, tuple[Subject, AnyGame]] = {}
        self.finished: dict[Subject, list[AnyGame]] = {}
        self.unfinished: dict[Subject, Line] = {}
        self.move_costs: list[int] = []
        self.reached: set[int] = set()
        self._counts = Counter[Hashable]()
        self._visits = Counter[Hashable]()

    def begin(
        self, subject: Subject, seed: int, urgency: float, moves: int = LONGEST
    ) -> Line | None:
        """A new game; `None` if it cannot start, or is not worth playing."""
        try:
            limit = 20 * BUDGET if subject.is_usual else BUDGET // 20
            self._deal(subject, seed, limit)
            game = self._meter.run(("start", subject), partial(_start, subject, seed), limit)
        except TooLong:
            if subject.is_usual:
                self._examiner.advice.add(f"{subject.call(seed)} took too long, and is not checked")
            return None
        except Exception as error:
            if subject.is_usual or not isinstance(error, OptionsError | FormatError):  # A refusal.
                self._examiner.fail(Failure(laws.STARTS, subject, seed, (), error))
            return None
        self._examiner.check(laws.STARTS, Trial(subject, game, self._meter, seed))
        if not subject.is_usual and game.board.rows * game.board.cols > _MOST_CELLS:
            return None
        self.games += 1
        line = Line(subject, game, Style(self._random), moves)
        return line if self._arrive(line, None, urgency) else None

    def _deal(self, subject: Subject, seed: int, limit: int) -> None:
        """Pay for a new seed's deal. Most of a generator's work may lie outside the probed code."""
        memory, meter = subject.memory, self._meter
        if not subject.deals or seed in memory.dealt:
            return
        if memory.deal_cost is None:
            try:
                job = partial(_start, subject, seed)
                memory.deal_cost = meter.estimate(job, limit, stops=not subject.is_usual)
            except TooLong:
                meter.spent += BUDGET // 15
                raise
        meter.spent += memory.deal_cost

    def branch(self) -> Line | None:
        """A game that goes on from the rarest of a few positions, or from just before it."""
        random = self._random
        features = sample(list(self.rare), 24, random)
        if not features:
            return None
        feature = min(features, key=lambda each: self._counts[each] + 4 * self._visits[each])
        self._visits[feature] += 1
        return self.resume(*self.rare[feature], back=random.choice((0, 0, 1, 2)))

    def resume(self, subject: Subject, game: AnyGame, back: int = 0) -> Line | None:
        game = game.copy()
        for _ in range(min(back or game.is_over, len(subject.moves_in(game)))):
            game.undo()
        line = Line(subject, game, Style(self._random), 1 + _BRANCH)
        return line if self._arrive(line, None, 1 if back else 2) else None

    def play(self, line: Line, count: int) -> bool:
        """Play up to `count` moves, and fewer if they are slow. Returns whether it goes on."""
        limit = self._meter.spent + BUDGET // 100
        for _ in range(count):
            if not line.goes_on or not self._arrive(line, self._choose(line), 1):
                return False
            if self._meter.spent > limit:
                break
        return line.goes_on

    def follow(self, line: Line, moves: Iterable[Any], urgency: float) -> bool:
        """Play these moves. Returns whether they all played."""
        return all(self._arrive(line, move, urgency) for move in moves)

    def _choose(self, line: Line) -> Any:
        game, memory = line.game, line.subject.memory
        if line.style.wants_to_finish(game):
            try:
                job = partial(_finishing_move, game)
                move = self._meter.run(("finish", size_class(game)), job, _limit(line.subject))
            except (Exception, TooLong):  # A law looks at finishing moves.
                move = None
            if move is not None:
                return move
        self._meter.spent += 60 + 6 * len(line.moves)
        if not line.kinds:
            return self._random.choice(line.moves)
        at = line.style.choose(game, line.moves, line.kinds, memory)
        memory.played[line.kinds[at]] += 1
        return line.moves[at]

    def _arrive(self, line: Line, move: Any, urgency: float) -> bool:
        """Play a move, if there is one, and examine the position. False if the rules failed."""
        subject, hits, before = line.subject, self._meter.probes.hits, line.game
        self.reached |= hits
        hits.clear()
        spent = self._meter.useful
        try:
            job = partial(_step, before, move)
            line.game = self._meter.run(
                ("step", size_class(before), move is None), job, _limit(subject)
            )
        except (Exception, TooLong) as error:
            self._blame(subject, before, move, error)
            return False
        self.positions += 1
        if subject.is_plain and move is not None:
            self.move_costs.append(self._meter.last)
        line.length += 1
        recent = [*line.earlier, *line.moves, *([] if move is None else [move])]
        line.earlier = line.moves
        line.moves = sample(line.game.legal_moves(), _MOVES_SEEN, self._random)
        try:
            features = self._features(line)
        except Exception:  # A value that is no value, such as a list for a cell. A law will say so.
            features, line.kinds, urgency = [], (), math.inf
        if move is not None:
            urgency *= max(3 * self._note(list(hits), line), 1.5 * self._note(features, line), 1)
        self._examiner.earn(subject, self._meter.useful - spent)
        self.reached |= hits
        hits.clear()
        self._examiner.examine(subject, line.game, urgency, recent)
        self._note([(None, hit) for hit in hits], line)  # Branches of why_illegal, say.
        self._keep(line)
        return True

    def _features(self, line: Line) -> list[Hashable]:
        game, memory = line.game, line.subject.memory
        job = partial(memory.record, game, line.moves)
        line.kinds = self._meter.run(("record", size_class(game)), job, BUDGET)
        board = hash(board_key(game.board))
        line.stale = line.stale + 1 if board in line.boards else 0
        line.boards.add(board)
        features: list[Hashable] = [("moves", game.player, len(line.moves).bit_length())]
        if (outcome := game.outcome) is not None:
            words = "".join(letter for letter in outcome.reason if not letter.isdigit())
            features.append((outcome.winner, outcome.is_draw, words))
        if line.subject.is_plain:
            features += [(memory, kind) for kind in dict.fromkeys(line.kinds)]
        return features

    def _note(self, features: Sequence[Hashable], line: Line) -> bool:
        """Count the features. Returns whether any is rare."""
        counts, is_rare, often = self._counts, False, _RARE + self.positions // 200
        self._meter.spent += 40 + 3 * len(features)
        for feature in features:
            count = counts[feature] = counts[feature] + 1
            if count <= often:
                is_rare = True
                if feature not in self.rare or (line.subject.is_plain and count % 2):
                    self.rare[feature] = line.subject, line.game
        return is_rare

    def _keep(self, line: Line) -> None:
        subject = line.subject
        worst = self.unfinished.get(subject)
        if line.game.is_over:
            if len(games := self.finished.setdefault(subject, [])) < 20:
                games.append(line.game)
            if worst is line:
                del self.unfinished[subject]
        elif worst is None or _hopelessness(line) > _hopelessness(worst):
            self.unfinished[subject] = line

    def _blame(self, subject: Subject, game: AnyGame, move: Any, error: BaseException) -> None:
        if isinstance(error, TooLong):
            if not subject.is_usual:
                return
            law, error = laws.ENDS, BrokenLawError("the rules never finish working out a move")
        else:
            law = blame(error, laws.NEVER_RAISE)
        moves = [*subject.moves_in(game), *([] if move is None else [move])]
        self._examiner.fail(Failure(law, subject, game.seed, moves, error))
        if move is not None and self._examiner.failures[law].error is error:
            self._examiner.examine(subject, game, math.inf)  # An earlier law may name the cause.


def _start(subject: Subject, seed: int) -> AnyGame:
    """Options of the kit's own must not fill the memory, however wide their range is."""
    token = MAX_CELLS.set(None if subject.is_usual else _MOST_STARTED)
    try:
        return subject.create(seed)
    finally:
        MAX_CELLS.reset(token)


def _step(game: AnyGame, move: Any) -> AnyGame:
    game = game.copy()
    if move is not None:
        game.play(move)
    game.legal_moves()
    return game


def _finishing_move(game: AnyGame) -> Any:
    move = game.rules.finishing_move(game.copy().turn)
    return move if move is not None and game.can_play(move) else None


def _limit(subject: Subject) -> int:
    return 2 * BUDGET if subject.is_usual else BUDGET // 20


def _hopelessness(line: Line) -> tuple[int, int]:
    return line.stale * (line.stale >= CIRCLING), line.length
