"""Every change to a match. Nothing that a client claims is believed."""

import hashlib
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any

from fastapi import HTTPException

import gridkit
from gridkit.scores import HighScores, Score

from .bodies import Entry
from .limits import Limits
from .match import Game, Match, Opponent, Stamp, reseat, seat
from .menu import Setup
from .moves import play_entry, play_list
from .store import Store, no_such_game

# Letters and symbols that are drawn as nothing: the Hangul fillers and the blank Braille pattern.
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800\U0001d159"
_KEPT_ENTRIES = 1000

Dealt = tuple[Game, Stamp]


def deal(setup: Setup, limits: Limits) -> Dealt:
    """A new game, with its clock stopped. This can take seconds, and is safe in any thread."""
    game = gridkit.Game(setup.rules(), name=setup.game, clock=(clock := Stamp(0)))
    if game.board.rows * game.board.cols > limits.cells:
        raise HTTPException(400, f"a board here has at most {limits.cells} cells")
    game.pause()
    return game, clock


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
        game = match.game.copy()
        game.play(move)
        return self._keep(match.changed(game))

    def finished(self, key: str) -> Match:
        """The match, if this key may ask for a rematch of it."""
        match = self.store.get(key)
        if not match.players_of(key):
            raise HTTPException(403, "this key only watches")
        if not match.game.is_over:
            raise HTTPException(409, "a rematch must wait until the game is over")
        return match

    def rematch(self, key: str, dealt: Dealt) -> Match:
        """Open the rematch, unless another player just has. Returns the finished match."""
        match = self.finished(key)
        if not match.seating.rematch:
            game, clock = self._start(dealt)
            seating, keys = reseat(match, game)
            match = match.changed(rematch=keys, rematch_by=match.seat_of(key))
            self.store.put(Match(game, clock, match.setup, seating), match)
        return match

    def rank(self, key: str, name: str) -> Score:
        match = self.store.get(key)
        if not (match.can_rank and match.players_of(key)):
            raise HTTPException(409, "a game ranks once it is won, alone or against the computer")
        if not any(unicodedata.category(c)[0] in "LNPS" and c not in _BLANKS for c in name):
            raise HTTPException(400, "a name needs a character that can be seen")
        score = self.scores.add(match.game, name, player=match.person)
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
