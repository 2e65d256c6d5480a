"""The games in play: each is a gridkit save in SQLite, and the recent ones are kept in memory."""

import sqlite3
import threading
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import attrs
from fastapi import HTTPException

import gridkit

from .limits import Limits

_VERSION = 1
_KEPT_IN_MEMORY = 256


@attrs.define
class Stamp:
    """A game's clock. The store sets it, so that time also passes while a game is on the disk."""

    now: float

    def __call__(self) -> float:
        return self.now


@attrs.frozen
class Seat:
    """A game, and who is playing it."""

    game: gridkit.Game[Any, Any]
    clock: Stamp
    person: str | None
    """The player whom the person plays against the computer; `None` if they play every side."""


class Store:
    def __init__(self, path: Path, limits: Limits, now: Callable[[], float]) -> None:
        self._limits, self._now = limits, now
        self._db = sqlite3.connect(path, check_same_thread=False)
        try:
            if (version := self._db.execute("PRAGMA user_version").fetchone()[0]) > _VERSION:
                raise sqlite3.DatabaseError(f"it has the newer schema version {version}; upgrade")
        except sqlite3.DatabaseError as error:
            self._db.close()
            raise gridkit.FormatError(f"cannot use the games in {path}: {error}") from None
        self._db.executescript(
            f"""PRAGMA journal_mode = WAL;
            CREATE TABLE IF NOT EXISTS games (
                id TEXT PRIMARY KEY, touched REAL NOT NULL, person TEXT, save TEXT NOT NULL);
            CREATE INDEX IF NOT EXISTS idle ON games (touched);
            PRAGMA user_version = {_VERSION}"""
        )
        self._recent: OrderedDict[str, Seat] = OrderedDict()
        self._lock = threading.Lock()
        self._game_locks = [threading.Lock() for _ in range(256)]

    def lock(self, game_id: str) -> threading.Lock:
        """Hold this from `get` to `put`."""
        return self._game_locks[hash(game_id) % len(self._game_locks)]

    def make_room(self) -> None:
        """Drop abandoned games, and refuse a new one if there are still too many."""
        with self._lock, self._db:
            self._db.execute("DELETE FROM games WHERE touched < ?", [self._oldest()])
            if self._db.execute("SELECT count(*) FROM games").fetchone()[0] >= self._limits.games:
                raise HTTPException(503, "too many games are in play; try later")

    def get(self, game_id: str) -> Seat:
        """A copy, so a request that fails half-way has changed nothing."""
        with self._lock:
            query = "SELECT touched, person, save FROM games WHERE id = ? AND touched >= ?"
            row = self._db.execute(query, [game_id, self._oldest()]).fetchone()
            seat = self._recent.get(game_id)
        if row is None:
            raise HTTPException(404, "there is no such game; it may have been idle too long")
        if seat is None:
            clock = Stamp(row[0])
            seat = Seat(gridkit.loads(row[2], clock=clock), clock, row[1])
            self._remember(seat)
        seat.clock.now = max(seat.clock.now, self._now())
        return attrs.evolve(seat, game=seat.game.copy())

    def put(self, seat: Seat) -> None:
        """Once this returns, the game is on the disk."""
        row = seat.game.id, seat.clock.now, seat.person, gridkit.dumps(seat.game)
        with self._lock, self._db:
            self._db.execute("REPLACE INTO games VALUES (?, ?, ?, ?)", row)
        self._remember(seat)

    def close(self) -> None:
        self._db.close()

    def _remember(self, seat: Seat) -> None:
        with self._lock:
            self._recent[seat.game.id] = seat
            self._recent.move_to_end(seat.game.id)
            if len(self._recent) > _KEPT_IN_MEMORY:
                self._recent.popitem(last=False)

    def _oldest(self) -> float:
        return self._now() - self._limits.idle_seconds
