"""The records of games, and what they add up to."""

import math
import statistics
from collections.abc import Hashable, Iterable, Sequence

import attrs

Z = 1.959964  # 95% of a normal distribution lies within this many standard deviations.


@attrs.frozen
class GameRecord:
    """One game of a match. Only `play_games` makes these."""

    seed: int
    players: tuple[str, ...]
    """The player that each agent was, in the order that the agents were given."""
    moves: tuple[str, ...]
    """Every move, those of a random opening included."""
    winner: int | None
    """Which agent won, from 0."""
    is_draw: bool
    """True too for a game stopped at `max_moves`."""
    score: int | None
    returns: tuple[float, ...] = attrs.field(default=(), kw_only=True)
    """Each agent's result, as `game.returns()` gives it. A stopped game gives 0, or its score."""
    used_seed: bool = attrs.field(default=True, kw_only=True)
    """Whether chance had a part. If not, games with the same seats and moves are the same game."""


def identity(record: GameRecord) -> Hashable:
    return record.players, record.moves, record.seed if record.used_seed else None


@attrs.frozen
class MatchResult:
    """How the first agent did.

    Examples:
        >>> print(MatchResult(wins=60, draws=10, losses=30))
        60 won, 10 drawn, 30 lost: 65.0% of the points (95% interval 55.3% to 73.6%)
    """

    wins: int
    draws: int
    losses: int
    distinct: int = attrs.field(kw_only=True, eq=False, repr=False)
    """How many different games there were. The intervals count only these."""
    scores: tuple[int, ...] = attrs.field(default=(), kw_only=True, eq=False, repr=False)
    """The score of each game, if it is a solo game that keeps one."""
    _points: float | None = attrs.field(default=None, init=False, eq=False, repr=False)

    @distinct.default
    def _all_games(self) -> int:
        return self.games

    @staticmethod
    def of(records: Iterable[GameRecord]) -> "MatchResult":
        """Add up games."""
        counts, points, seen, scores = [0, 0, 0], 0.0, set(), []
        for record in records:
            returns = record.returns if len(record.returns) > 1 else ()
            shares_first = record.is_draw and (not returns or returns[0] == max(returns))
            result = 0 if record.winner == 0 else 1 if shares_first else 2
            counts[result] += 1
            points += (returns[0] + 1) / 2 if returns else 1 - result / 2
            seen.add(hash(identity(record)))
            if len(record.players) == 1 and record.score is not None:
                scores.append(record.score)
        total = MatchResult(*counts, distinct=len(seen), scores=tuple(scores))
        object.__setattr__(total, "_points", points)
        return total

    @property
    def games(self) -> int:
        """How many were played."""
        return self.wins + self.draws + self.losses

    @property
    def points(self) -> float:
        """The share of the points, from 0 to 1: a half for a draw, and a part for a middle rank."""
        points = self.wins + self.draws / 2 if self._points is None else self._points
        return points / self.games if self.games else 0.5

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% confidence interval for `points`. Draws make it err on the wide side."""
        return share_interval(self.points, self.distinct)

    @property
    def mean_score(self) -> float | None:
        """The mean of `scores`; `None` if there are none."""
        return statistics.fmean(self.scores) if self.scores else None

    @property
    def score_interval(self) -> tuple[float, float] | None:
        """Student's 95% confidence interval for `mean_score`; `None` without two distinct games."""
        return mean_interval(self.scores, self.distinct)

    def __str__(self) -> str:
        if self.scores:
            text = f"{self.games} played, {self.wins} won: mean score {self.mean_score:.1f}"
            if interval := self.score_interval:
                text += f" (95% interval {interval[0]:.1f} to {interval[1]:.1f})"
            text += f", lowest {min(self.scores)}, highest {max(self.scores)}"
        else:
            low, high = self.interval
            text = (
                f"{self.wins} won, {self.draws} drawn, {self.losses} lost: {self.points:.1%} of the"
                f" points (95% interval {low:.1%} to {high:.1%})"
            )
        if self.distinct < self.games:
            text += f"; only {self.distinct} distinct"
        return text


def share_interval(share: float, games: int) -> tuple[float, float]:
    """Wilson's 95% confidence interval."""
    middle, reach = games * share + Z**2 / 2, Z * math.sqrt(games * share * (1 - share) + Z**2 / 4)
    low, high = (middle - reach) / (games + Z**2), (middle + reach) / (games + Z**2)
    return max(0.0, min(low, share)), min(1.0, max(high, share))


def mean_interval(values: Sequence[float], distinct: int) -> tuple[float, float] | None:
    """Student's 95% confidence interval; `None` without two distinct games."""
    if len(values) < 2 or distinct < 2:
        return None
    error = statistics.stdev(values) / math.sqrt(distinct)
    mean, reach = statistics.fmean(values), _student(distinct - 1) * error
    return mean - reach, mean + reach


def _student(freedom: int) -> float:
    """The 97.5% point of Student's t: tabled, then by Fisher's expansion, to within 0.3%."""
    if freedom <= 4:
        return (12.706, 4.303, 3.182, 2.776)[freedom - 1]
    terms = [Z, (Z**3 + Z) / 4, (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96]
    terms.append((3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384)
    return sum(term / freedom**power for power, term in enumerate(terms))
