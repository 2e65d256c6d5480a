"""A match is a game and the keys to it.

A *seat key* plays one player and sees that player's view, or plays every player from one device.
The *watch key* sees what a spectator sees. The *invite key* does too, and can also be exchanged
for a free seat, so the host never learns a guest's key.
"""

import secrets
from collections.abc import Mapping
from typing import Any, Literal

import attrs

import gridkit

from .menu import Setup

Game = gridkit.Game[Any, Any]
View = gridkit.View[Any, Any]
Opponent = Literal["computer", "here", "link"]
"""Who takes the other sides: the computer, people at the same device, or people sent a link."""


def new_key() -> str:
    return secrets.token_hex(16)


@attrs.define
class Stamp:
    """A game's clock. The store sets it, so that time also passes while a game is on the disk."""

    now: float

    def __call__(self) -> float:
        return self.now


@attrs.frozen(kw_only=True)
class Seating:
    """Who plays a game. It is stored as JSON beside the game's save."""

    opponent: Opponent
    seats: Mapping[str, str | None]
    """The player for each seat key; `None` for a key that plays them all."""
    watch: str = attrs.field(factory=new_key)
    invite: str | None = None
    entries: Mapping[str, list[str]] = attrs.field(factory=dict)
    """For each seat key that has moved or asked for this rematch, the ids of its last entries."""
    rematch: Mapping[str, str] = attrs.field(factory=dict)
    """For each key, the key that takes its place in the rematch."""
    rematch_by: str | None = None
    revision: int = 0
    """It rises with every change to the match, so a client can tell the later of two states."""

    @property
    def keys(self) -> list[str]:
        return [*self.seats, self.watch, *filter(None, [self.invite])]


@attrs.frozen
class Match:
    """Once stored, a match and its game never change: a move makes a new one from a copy."""

    game: Game
    clock: Stamp
    setup: Setup
    seating: Seating
    assisted: bool = False
    """Whether a hint was given. `game` is never marked, as `trials` needs that mark for itself."""
    traits: dict[str, bool] = attrs.field(factory=dict)
    """What `trials.traits` says of the game, once it has been asked. No move changes that."""
    pictures: dict[str | None, dict[str, Any]] = attrs.field(init=False, factory=dict)
    """Each seat's view as JSON, made when it is first asked for."""
    foresight: dict[str, Any] = attrs.field(init=False, factory=dict)
    """What a player alone is told of their next entries, likewise."""

    def changed(self, game: Game | None = None, **seating: Any) -> "Match":
        changed = attrs.evolve(self.seating, revision=self.seating.revision + 1, **seating)
        return Match(game or self.game, self.clock, self.setup, changed, self.assisted, self.traits)

    @property
    def record(self) -> Game:
        """The game as it is saved and ranked."""
        if not self.assisted:
            return self.game
        marked = self.game.copy()
        marked.mark_assisted()
        return marked

    def players_of(self, key: str) -> tuple[str, ...]:
        """The players that a key moves for."""
        if key not in self.seating.seats:
            return ()
        player = self.seating.seats[key]
        return self.game.players if player is None else (player,)

    def seat_of(self, key: str) -> str | None:
        """Whose view a key sees now. A device that people share shows that of the one to move."""
        players = self.players_of(key)
        return self.game.player if len(players) > 1 else next(iter(players), None)

    def is_taken_up(self, key: str) -> bool:
        """Whether a seat's holder has moved, or has offered or accepted this rematch."""
        return key in self.seating.entries

    def can_leave(self, key: str) -> bool:
        """A guest may give a seat back, so that someone who took it by mistake does no harm."""
        is_guest = key in list(self.seating.seats)[1:]
        return is_guest and not (self.is_taken_up(key) or self.game.is_over)

    @property
    def unseated(self) -> list[str]:
        """The players that no key moves for: the computer's, or those whose seats are free."""
        seated = {player for key in self.seating.seats for player in self.players_of(key)}
        return [player for player in self.game.players if player not in seated]

    @property
    def person(self) -> str | None:
        """The player who faces the computer, if there is one."""
        return self.seating.seats[self.game.id] if self.seating.opponent == "computer" else None

    @property
    def awaits_computer(self) -> bool:
        return self.person is not None and self.game.player not in (None, self.person)

    @property
    def can_rank(self) -> bool:
        """Whoever plays both sides, or picks the opponent, wins at will, so that never ranks."""
        game = self.game
        if game.outcome is None or (len(game.players) > 1 and self.person is None):
            return False
        if is_resigned(game):
            return False
        return game.score is not None or game.outcome.winner == (self.person or game.players[0])


def is_resigned(game: Game) -> bool:
    """Resigning adds a diff to a game's replay, and no move to its history."""
    return game.is_over and len(game.replay()[1]) > len(game.history)


def seat(game: Game, opponent: Opponent, side: str | None) -> Seating:
    """The keys to a new game. When there is only one seat, its key is the game's id."""
    if len(game.players) == 1 or opponent == "here":
        return Seating(opponent="here", seats={game.id: None})
    if opponent == "computer":
        return Seating(opponent=opponent, seats={game.id: side or game.players[0]})
    return Seating(opponent=opponent, seats={new_key(): side or game.players[0]}, invite=new_key())


def reseat(match: Match, game: Game) -> tuple[Seating, dict[str, str]]:
    """The seating for a rematch, with everyone one side along, and the new key for each old one."""
    old, players = match.seating, game.players
    along = dict(zip(players, players[1:] + players[:1], strict=True))
    keys = {key: game.id if key == match.game.id else new_key() for key in old.keys}
    seating = Seating(
        opponent=old.opponent,
        seats={keys[key]: player and along[player] for key, player in old.seats.items()},
        watch=keys[old.watch],
        invite=old.invite and keys[old.invite],
    )
    return seating, keys
