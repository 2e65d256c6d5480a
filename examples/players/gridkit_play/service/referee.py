"""Every change to a match. Nothing that a client claims is believed."""

import hashlib
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any

import attrs
from fastapi import HTTPException

import gridkit
from gridkit.scores import HighScores, Score

from . import rematches
from .bodies import Entry, Gesture
from .limits import Limits
from .match import Game, Match, Opponent, Stamp, reseat, seat
from .menu import Setup
from .moves import check_turn, move_for, play_entry, play_list, seated_player
from .store import Store, no_such_game

# Letters and symbols that are drawn as nothing: the Hangul fillers and the blank Braille pattern.
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800\U0001d159"
_LINE_BREAKS_AND_CONTROLS = "Cc", "Zl", "Zp"  # Unicode's general categories.
_DIRECTION_CONTROLS = "LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"
_KEPT_ENTRIES = 1000

Dealt = tuple[Game, Stamp]


def deal(setup: Setup, limits: Limits) -> Dealt:
    """A new game, with its clock stopped. This can take seconds, and is safe in any thread."""
    game = gridkit.Game(setup.rules(), name=setup.game, clock=(clock := Stamp(0)))
    if game.board.rows * game.board.cols > limits.cells:
        raise HTTPException(400, f"a board here has at most {limits.cells} cells")
    game.pause()
    return game, clock


def check_name(name: str) -> None:
    """Joiners are let through, as emoji and several scripts need them."""
    if not any(unicodedata.category(c)[0] in "LNPS" and c not in _BLANKS for c in name):
        raise HTTPException(400, "a name needs a character that can be seen")
    for c in name:
        category, direction = unicodedata.category(c), unicodedata.bidirectional(c)
        if category in _LINE_BREAKS_AND_CONTROLS or direction in _DIRECTION_CONTROLS:
            raise HTTPException(400, f"a name cannot have the control character U+{ord(c):04X}")


class Referee:
    """For one thread at a time, which makes each method atomic."""

    def __init__(self, folder: Path, limits: Limits, now: Callable[[], float]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.store = Store(folder / "games.sqlite", limits, now)
        self.scores = HighScores(folder / "scores.sqlite", now=now)
        self._limits, self._now = limits, now

    def open(self, dealt: Dealt, setup: Setup, opponent: Opponent, side: str | None) -> Match:
        game, clock = self._start(dealt)
        return self._keep(Match(game, clock, setup, seat(game, opponent, side)))

    def join(self, invite: str, token: str) -> tuple[Match, str]:
        """Take the next free seat. Its key comes from the token, so a retry gets the same one."""
        match = self.store.get(invite)
        if invite != match.seating.invite:
            raise HTTPException(403, "this key is not an invitation")
        key = hashlib.sha256(f"{match.game.id} {token}".encode()).hexdigest()[:32]
        if key in match.seating.seats:
            return match, key
        if not match.unseated or match.game.is_over:
            raise HTTPException(409, "every seat is taken, but you can watch")
        return self._keep(match.changed(seats={**match.seating.seats, key: match.unseated[0]})), key

    def leave(self, key: str) -> Match:
        """Free a guest's seat. Its key opens nothing from then on."""
        match = self.store.get(key)
        if not match.can_leave(key):
            raise HTTPException(409, "only a guest who has yet to move can give a seat back")
        seats = {other: player for other, player in match.seating.seats.items() if other != key}
        return self._keep(match.changed(seats=seats))

    def check(self, key: str, gesture: Gesture) -> str:
        """The notation of the move that a gesture would make. It is not played."""
        match = self.store.get(key)
        check_turn(match.game, player := seated_player(match, key))
        return str(move_for(match.game, player, gesture))

    def game_to_hint(self, key: str) -> Game:
        """A copy of the game, if the key is to move in it."""
        match = self.store.get(key)
        if seated_player(match, key) != match.game.player:
            raise HTTPException(409, f"a hint must wait until {match.game.player} has moved")
        return match.game.copy()

    def mark_assisted(self, key: str) -> Match:
        match = self.store.get(key)
        if match.assisted:
            return match
        if match.game.is_over:  # It may have been ranked already.
            raise HTTPException(409, "the game ended before the hint was ready")
        return self._keep(attrs.evolve(match.changed(), assisted=True))

    def enter(self, key: str, entry: Entry) -> Match:
        match = self.store.get(key)
        entries = match.seating.entries
        if entry.id in (own := entries.get(key, [])):
            return match
        game = self._bounded(play_entry(match, key, entry))
        own = [*own, entry.id][-_KEPT_ENTRIES:]
        return self._keep(match.changed(game, entries={**entries, key: own}))

    def by_id(self, game_id: str) -> Match:
        """A match with one seat. No other key than its id is taken."""
        if (match := self.store.get(game_id)).game.id != game_id:
            raise no_such_game()
        return match

    def play(self, game_id: str, at: int, moves: list[str]) -> tuple[Match, HTTPException | None]:
        match = self.by_id(game_id)
        if at + len(moves) > max(self._limits.moves, len(match.game.history)):
            raise HTTPException(400, f"a game has at most {self._limits.moves} moves")
        game, refusal = play_list(match, at, moves)
        if len(game.history) > len(match.game.history):
            match = self._keep(match.changed(game))
        return match, refusal

    def play_for_computer(self, key: str, move: Any) -> Match:
        match = self.store.get(key)
        if not match.awaits_computer:  # The person has resigned meanwhile.
            return match
        game = match.game.copy()
        game.play(move)
        return self._keep(match.changed(game))

    def rematch(self, key: str, dealt: Dealt | None) -> str | None:
        """Take up the rematch that is in play, or else open one with `dealt`. Returns the new key.

        It is `None` if a game has to be dealt first.
        """
        match = self.store.get(key)
        if not match.players_of(key):
            raise HTTPException(403, "this key only watches")
        if not match.game.is_over:
            raise HTTPException(409, "a rematch must wait until the game is over")
        match, key = rematches.latest(self.store, key)
        if not match.game.is_over:
            if not match.is_taken_up(key):
                self._keep(match.changed(entries={**match.seating.entries, key: []}))
            return key
        if dealt is None:
            return None
        game, clock = self._start(dealt)
        seating, keys = reseat(match, game)
        opened = Match(game, clock, match.setup, attrs.evolve(seating, entries={keys[key]: []}))
        self.store.put(opened, match.changed(rematch=keys, rematch_by=match.seat_of(key)))
        return keys[key]

    def rank(self, key: str, name: str) -> Score:
        match = self.store.get(key)
        if not (match.can_rank and match.players_of(key)):
            raise HTTPException(409, "a game ranks once it is won, alone or against the computer")
        check_name(name)
        score = self.scores.add(match.record, name, player=match.person)
        assert score is not None
        return score

    def close(self) -> None:
        self.scores.close()
        self.store.close()

    def _start(self, dealt: Dealt) -> Dealt:
        """Start the clock only now, as the time spent dealing is not the player's."""
        self.store.make_room()
        game, clock = dealt
        clock.now = self._now()
        game.resume()
        return dealt

    def _bounded(self, game: Game) -> Game:
        if len(game.history) > self._limits.moves:
            raise HTTPException(400, f"a game has at most {self._limits.moves} moves")
        return game

    def _keep(self, match: Match) -> Match:
        self.store.put(match)
        return match
