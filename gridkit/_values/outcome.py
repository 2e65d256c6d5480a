"""How a game ended, and what that is worth to each player."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import attrs

from gridkit._values.board import Board, Pair
from gridkit._values.errors import OptionsError, quote, unknown
from gridkit._values.integers import as_integer
from gridkit._values.position import Position, as_position


class _Ranks(Mapping[str, int]):
    """An immutable mapping from player to place, so that an outcome stays hashable."""

    def __init__(self, places: Mapping[str, int]) -> None:
        self._places = {name: as_integer(place, "a rank", low=1) for name, place in places.items()}

    def __getitem__(self, player: str) -> int:
        return self._places[player]

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def __hash__(self) -> int:
        return hash(frozenset(self._places.items()))

    def __repr__(self) -> str:
        return repr(self._places)


def _as_positions(pairs: Iterable[Pair]) -> tuple[Position, ...]:
    return tuple([pair if type(pair) is Position else as_position(pair) for pair in pairs])


def _as_ranks(places: Mapping[str, int] | None) -> Mapping[str, int] | None:
    return None if places is None else _Ranks(places)


@attrs.frozen
class Outcome:
    """How a game ended.

    Examples:
        >>> Outcome("X", "three in a row").is_draw, Outcome.draw("full board").is_draw
        (False, True)
        >>> Outcome.ranked({"red": 4, "blue": 7, "green": 4}, "most boxes").ranks
        {'red': 2, 'blue': 1, 'green': 2}
    """

    winner: str | None
    """The sole winner. It is `None` for a draw, a solo player's loss or a shared first place."""
    reason: str
    """A few words that read rightly to every player, such as "four in a row"."""
    positions: tuple[Position, ...] = attrs.field(default=(), converter=_as_positions)
    """The cells that decided the game, such as the winning line."""
    is_draw: bool = attrs.field(default=False, kw_only=True)
    """Whether all the players finished level."""
    ranks: Mapping[str, int] | None = attrs.field(
        default=None, kw_only=True, converter=_as_ranks, repr=False
    )
    """Each player's place, from 1, if the game ranks them. Teammates share a place."""

    @staticmethod
    def draw(reason: str) -> "Outcome":
        """A draw. For a solo player's loss, write `Outcome(None, reason)`."""
        return Outcome(None, reason, is_draw=True)

    @staticmethod
    def ranked(
        points: Mapping[str, float], reason: str, positions: Iterable[Pair] = ()
    ) -> "Outcome":
        """Rank the players by `points`, highest first. Give teammates equal points.

        Players who tie share a place. If all of them tie, the game is a draw.
        """
        ranks = {p: 1 + sum(other > points[p] for other in points.values()) for p in points}
        first = [player for player, place in ranks.items() if place == 1]
        winner = first[0] if len(first) == 1 else None
        return Outcome(winner, reason, positions, is_draw=1 < len(first) == len(ranks), ranks=ranks)

    def to_json(self) -> dict[str, Any]:
        """The fields as JSON values. A position is `[row, col]`, and unset `ranks` are left out."""
        return {
            "winner": self.winner,
            "reason": self.reason,
            "positions": [list(position) for position in self.positions],
            "is_draw": self.is_draw,
            **({} if self.ranks is None else {"ranks": dict(self.ranks)}),
        }


def resignation(player: str, players: Sequence[str]) -> Outcome:
    """The outcome when `player` resigns; see `Game.resign`."""
    if player not in players:
        raise OptionsError(unknown("player", player, players))
    others = [other for other in players if other != player]
    if not others:
        return Outcome(None, "resigned")
    if len(others) == 1:
        return Outcome(others[0], f"{player} resigned")
    return Outcome.ranked({each: each != player for each in players}, f"{player} resigned")


def checked_outcome(outcome: object, players: Sequence[str], board: Board[Any]) -> Outcome:
    """An outcome that comes from outside the rules, if it fits these players and this board."""
    if not isinstance(outcome, Outcome):
        raise OptionsError(f'give an Outcome, like Outcome.draw("agreed"), not {quote(outcome)}')
    winners = [] if outcome.winner is None else [outcome.winner]
    for player in (*winners, *(outcome.ranks or ())):
        if player not in players:
            raise OptionsError(unknown("player", player, players))
    if not isinstance(outcome.reason, str):
        raise OptionsError(f"an outcome's reason is text, not {quote(outcome.reason)}")
    if not isinstance(outcome.is_draw, bool) or (outcome.is_draw and winners):
        raise OptionsError("an outcome has a winner or is_draw=True, and never both")
    for position in outcome.positions:
        if position not in board:
            raise OptionsError(f"the outcome's position {tuple(position)} is off the board")
    return outcome


def payoffs(outcome: Outcome, players: Sequence[str], score: int | None) -> dict[str, float]:
    """Each player's return; see `Game.returns`."""
    if len(players) == 1 and score is not None:
        return {players[0]: float(score)}
    if outcome.is_draw:
        return dict.fromkeys(players, 0.0)
    if outcome.ranks is None or len(players) == 1:
        return {player: 1.0 if player == outcome.winner else -1.0 for player in players}
    places = {player: outcome.ranks.get(player, len(players) + 1) for player in players}
    returns = {}
    for player, place in places.items():
        behind = sum(other > place for other in places.values())
        ahead = sum(other < place for other in places.values())
        returns[player] = (behind - ahead) / (behind + ahead or 1)
    return returns
