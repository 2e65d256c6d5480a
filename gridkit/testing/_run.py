"""One run of the kit: how its work is shared out, and when it stops."""

import contextlib
import functools
import itertools
import math
import threading
from collections.abc import Callable, Collection, Iterator, Sequence

import attrs

from gridkit._values.random import Random
from gridkit.testing import _laws as laws
from gridkit.testing._coverage.probes import Probes
from gridkit.testing._coverage.work_meter import BUDGET, MOST_CALLS, Meter
from gridkit.testing._exploring.endings import check_endings
from gridkit.testing._exploring.examiner import Examiner
from gridkit.testing._exploring.explorer import LONGEST, Explorer, Line
from gridkit.testing._exploring.starts import Opening, presets_of, variations_of
from gridkit.testing._laws.compiled import as_python
from gridkit.testing._reporting.failure_store import FailureStore
from gridkit.testing._reporting.report import Report, coverage
from gridkit.testing._reporting.shrinking import shrink
from gridkit.testing._trials.failure import Failure
from gridkit.testing._trials.subject import Subject
from gridkit.testing._trials.trial import AnyGame, UncheckedError

_SLOW_MOVE = 4000  # Rules that take more steps over a move get more work, up to _STRETCH times.
_STRETCH = 3

_one_at_a_time = threading.RLock()  # A run replaces the code of the rules' functions.


@attrs.define
class _Source:
    """A supply of games, which gets a part of the work in proportion to its weight."""

    begin: Callable[[], Line | None]
    weight: float
    restarts: bool = False
    """Whether it is worth asking again after it gave no game."""
    line: Line | None = None
    spent: float = 0


class Run:
    """Plays one game's subjects, and holds them to the chosen laws.

    With `stops`, a failure ends the run once the laws that come before it have had a chance to name
    its cause. Otherwise every law gets its own verdict.
    """

    def __init__(
        self, main: Subject, chosen: Collection[str], seed: int, effort: float, *, stops: bool
    ) -> None:
        rules = main.info.rules_class
        self._main, self._effort, self._stops = main, effort, stops
        self._random = Random(seed)
        reference = main.claims.reference.rules_class if main.claims.reference else None
        self._meter = Meter(Probes(rules, reference))
        self._chosen = [law for law in laws.ALL if law in chosen]
        self.unchecked = {law: why for law in self._chosen if (why := _why_unchecked(law, rules))}
        """Why each law that could not be checked was not."""
        due = [law for law in self._chosen if laws.ALL[law].applies(rules)]
        self._due = [law for law in due if law not in self.unchecked]
        self.examiner = Examiner(self._due, self._meter, Random(seed ^ 1), stops=stops)
        self._explorer = Explorer(self.examiner, self._random)
        self.failures: dict[str, Failure] = {}
        """By the chosen law that each breaks, or keeps from being checked at all."""

    def go(
        self,
        openings: Sequence[Opening],
        kept: FailureStore | None,
        progress: Callable[[float], object],
    ) -> Report:
        main, explorer, examiner = self._main, self._explorer, self.examiner
        with self._probed():
            if kept is not None:
                kept.replay(main, explorer, examiner)
            subjects = self._explore(openings, progress)
            if not self._has_stopped():
                check_endings(subjects, explorer, examiner, self._random)
            explorer.reached |= self._meter.probes.hits
        for law in laws.REPLAYED:
            if law in examiner.open and (games := self._samples()):
                try:
                    if failure := laws.ALL[law].check(games, self._effort):
                        examiner.fail(failure)
                    examiner.checks[law] += failure is None
                except UncheckedError as error:
                    self.unchecked[law] = str(error)
        self._settle()
        if kept is not None:
            kept.update(self.failures[law] for law in self.failures if law in examiner.failures)
        progress(1.0)
        checks = {law: examiner.checks[law] for law in self._chosen}
        covered = coverage(self._meter.probes.own_sites(explorer.reached), explorer.reached)
        return Report(main.info.name, explorer.games, explorer.positions, checks, *covered)

    def rare_games(self) -> list[AnyGame]:
        """The rare positions that it found with the options asked for, shortest game first."""
        found = {id(g): g for subject, g in self._explorer.rare.values() if subject.is_plain}
        return sorted(found.values(), key=lambda game: len(game.history))

    @contextlib.contextmanager
    def _probed(self) -> Iterator[None]:
        with _one_at_a_time, as_python(), self._meter.probes.installed():
            yield

    def _explore(
        self, openings: Sequence[Opening], progress: Callable[[float], object]
    ) -> list[Subject]:
        main, meter = self._main, self._meter
        presets = [] if main.options else presets_of(main)
        varied = [] if main.options else variations_of(main, self._random)
        sources = [
            _Source(self._starter(main, math.inf, 8, 8), 26),
            _Source(self._starter(main, moves=40), 16),
            *(_Source(self._starter(each, 2), 10 / len(presets)) for each in presets),
            *(source for each in openings for source in self._sources_from(each, len(openings))),
            _Source(functools.partial(next, self._in_turn(varied), None), 18),
            _Source(self._explorer.branch, 34, restarts=True),
        ]
        waiting = sources[::-1]  # Each gets one turn, however little work is left.
        while not self._has_stopped() and (waiting or self._done() < 1):
            source = waiting.pop() if waiting else min(sources, key=lambda s: s.spent / s.weight)
            if source.spent == math.inf:
                break
            before = meter.spent
            if (line := source.line or source.begin()) is None:
                source.spent += BUDGET // 100 if source.restarts else math.inf
            else:
                goes_on = self._explorer.play(line, 8 if source.spent else 2)
                source.line = line if goes_on else None
            source.spent += meter.spent - before + 1
            if not self._explorer.positions and not waiting:
                break
            progress(min(self._done(), 0.99))
        return [main, *presets, *varied]

    def _starter(
        self, subject: Subject, *first: float, moves: int = LONGEST
    ) -> Callable[[], Line | None]:
        """Begins games. Some laws look only at starts, so the `first` are more urgent."""
        urgencies, begin = iter(first), self._explorer.begin
        return lambda: begin(subject, self._seed_for(subject), next(urgencies, 1.2), moves)

    def _seed_for(self, subject: Subject) -> int:
        return subject.seed_for(self._random.below(1000))

    def _in_turn(self, subjects: list[Subject]) -> Iterator[Line]:
        """A few moves with each of the subjects, and then longer games with the small ones."""
        cells = dict.fromkeys(subjects, 1000)
        for lap in itertools.count(1):
            for subject in tuple(cells):
                moves = 2 + 1000 * lap // cells[subject]
                if line := self._explorer.begin(subject, self._seed_for(subject), 1.5, moves):
                    cells[subject] = len(line.game.board.positions())
                    yield line
                else:
                    del cells[subject]
            if not cells:
                return

    def _sources_from(self, opening: Opening, count: int) -> Iterator[_Source]:
        explorer, (subject, seed, moves) = self._explorer, opening
        line = explorer.begin(subject, seed, 2)
        if line is not None and explorer.follow(line, moves, 4):
            game = line.game
            self.examiner.examine(subject, game, math.inf)
            if len(game.legal_moves()) <= 100:
                for move in game.legal_moves():
                    explorer.follow(attrs.evolve(line, boards=set()), [move], 8)
            yield _Source(lambda: explorer.resume(subject, game), 40 / count)

    def _done(self) -> float:
        """The part of the work that is done."""
        meter, effort = self._meter, self._effort
        costs = self._explorer.move_costs
        stretch = min(max(sum(costs) / (len(costs) + 20) / _SLOW_MOVE, 1), _STRETCH)
        if laws.COMPILED in self._due:  # That law's replays come afterwards, and are not metered.
            stretch *= 0.75
        if laws.REFERENCE in self._due:  # Every game is played twice.
            effort *= 1.5
        return max(meter.spent / (BUDGET * stretch), meter.calls / MOST_CALLS) / effort

    def _has_stopped(self) -> bool:
        failed_at, is_open = self.examiner.failed_at, self.examiner.open
        if not is_open:
            return True
        return (
            self._stops and failed_at is not None and self._meter.spent > failed_at + BUDGET // 20
        )

    def _samples(self) -> list[tuple[Subject, AnyGame]]:
        """Games to replay another way: whole ones of each subject in turn, then rare positions."""
        explorer = self._explorer
        whole = [
            (subject, games[at])
            for at in range(20)
            for subject, games in explorer.finished.items()
            if at < len(games)
        ]
        whole += [(subject, line.game) for subject, line in explorer.unfinished.items()]
        own = [pair for pair in whole if pair[0] is self._main][:3]
        rare = list(explorer.rare.values())[::-1]
        mixed = [pair for pairs in zip(whole, rare, strict=False) for pair in pairs]
        unique = {id(game): (subject, game) for subject, game in (*own, *mixed, *whole, *rare)}
        return [pair for pair in unique.values() if pair[0].origin is None]

    def _settle(self) -> None:
        """Decide what to report for each chosen law, and shrink it."""
        found = self.examiner.failures
        own = [law for law in self._chosen if law in found]
        with self._probed():
            for law in own[:1] if self._stops else own:
                self.failures[law] = shrink(found[law], self._meter)
        obstacle = next((found[law] for law in laws.ALL if law in found), None)
        for law in self._due if obstacle and not (self._stops and own) else ():
            if obstacle and not self.examiner.checks[law] and law not in self.unchecked:
                self.failures.setdefault(law, self.failures.get(obstacle.law, obstacle))


def _why_unchecked(law: str, rules: type) -> str | None:
    """Some laws need to import the rules, and where a class is made is no fault of its game."""
    if law in (laws.ELSEWHERE, "pickles-round-trip") and "<locals>" in rules.__qualname__:
        return f"{rules.__name__} is made inside a function"
    if law == laws.ELSEWHERE and rules.__module__ == "__main__":
        return f"{rules.__name__} is not in a module that another process can import"
    return None
