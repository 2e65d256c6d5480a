"""The matches in play: each is a gridkit save in SQLite, and the recent ones are kept in memory.

Schema version 2 has two tables. `games` has each match's `id`, the time it was last `touched`, its
`setup` and `seating` as JSON, and its `save`. `keys` has each `key` and the `game_id` it opens.
Version 1 had only `games`, with the `person` who faced the computer for `setup` and `seating`.
"""

import json
import sqlite3
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path

import attrs
from fastapi import HTTPException

import gridkit

from .limits import Limits
from .match import Match, Seating, Stamp
from .menu import Setup

_KEPT_IN_MEMORY = 512


def _create(db: sqlite3.Connection) -> None:
    db.execute(
        """CREATE TABLE IF NOT EXISTS games (
            id TEXT PRIMARY KEY, touched REAL NOT NULL, person TEXT, save TEXT NOT NULL)"""
    )


def _add_seats(db: sqlite3.Connection) -> None:
    """A game's id was its only key, and stays the key to its one seat."""
    db.execute("ALTER TABLE games RENAME TO old_games")
    db.execute(
        """CREATE TABLE games (id TEXT PRIMARY KEY, touched REAL NOT NULL,
            setup TEXT, seating TEXT NOT NULL, save TEXT NOT NULL)"""
    )
    db.execute(
        """CREATE TABLE keys (
            key TEXT PRIMARY KEY, game_id TEXT NOT NULL REFERENCES games ON DELETE CASCADE)"""
    )
    for game_id, touched, person, save in db.execute("SELECT * FROM old_games"):
        seating = Seating(opponent="computer" if person else "here", seats={game_id: person})
        row = game_id, touched, _json(seating), save
        db.execute("INSERT INTO games VALUES (?, ?, NULL, ?, ?)", row)
        db.executemany("INSERT INTO keys VALUES (?, ?)", [(key, game_id) for key in seating.keys])
    db.execute("DROP TABLE old_games")
    db.execute("CREATE INDEX idle ON games (touched)")
    db.execute("CREATE INDEX keys_of_game ON keys (game_id)")


# What leads from each version of the schema to the next. Only ever add to the list.
_MIGRATIONS = [_create, _add_seats]


def _json(value: Setup | Seating) -> str:
    return json.dumps(attrs.asdict(value, recurse=False))


def no_such_game() -> HTTPException:
    return HTTPException(404, "there is no such game; it may have been idle too long")


class Store:
    """For one thread at a time."""

    def __init__(self, path: Path, limits: Limits, now: Callable[[], float]) -> None:
        self._limits, self._now = limits, now
        self._recent: OrderedDict[str, Match] = OrderedDict()
        self._db = sqlite3.connect(path, check_same_thread=False)
        try:
            self._migrate()
        except sqlite3.DatabaseError as error:
            self._db.close()
            raise gridkit.FormatError(f"cannot use the games in {path}: {error}") from None

    def _migrate(self) -> None:
        db = self._db
        if (version := db.execute("PRAGMA user_version").fetchone()[0]) > len(_MIGRATIONS):
            raise sqlite3.DatabaseError(f"it has the newer schema version {version}; upgrade")
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON")
        if version < len(_MIGRATIONS):
            with db:
                db.execute("BEGIN IMMEDIATE")
                for migration in _MIGRATIONS[version:]:
                    migration(db)
                db.execute(f"PRAGMA user_version = {len(_MIGRATIONS)}")

    def make_room(self) -> None:
        """Drop abandoned games, and refuse a new one if there are still too many."""
        with self._db:
            self._db.execute("DELETE FROM games WHERE touched < ?", [self._oldest()])
        if self._db.execute("SELECT count(*) FROM games").fetchone()[0] >= self._limits.games:
            raise HTTPException(503, "too many games are in play; try later")

    def get(self, key: str) -> Match:
        """The match that a key opens."""
        query = "SELECT id FROM keys JOIN games ON id = game_id WHERE key = ? AND touched >= ?"
        if (row := self._db.execute(query, [key, self._oldest()]).fetchone()) is None:
            raise no_such_game()
        match = self._recent.get(row[0]) or self._load(row[0])
        match.clock.now = max(match.clock.now, self._now())
        self._remember(match)
        return match

    def put(self, *matches: Match) -> None:
        """Store all of the matches or none. Once this returns, they are on the disk."""
        with self._db:
            for match in matches:
                game, seating = match.game, match.seating
                self._db.execute(
                    """INSERT INTO games VALUES (?, ?, ?, ?, ?) ON CONFLICT (id)
                    DO UPDATE SET (touched, setup, seating, save)
                    = (excluded.touched, excluded.setup, excluded.seating, excluded.save)""",
                    (
                        game.id,
                        match.clock(),
                        _json(match.setup),
                        _json(seating),
                        gridkit.dumps(match.record),
                    ),
                )
                self._put_keys(game.id, set(seating.keys))
        for match in matches:
            self._remember(match)

    def close(self) -> None:
        self._db.close()

    def _put_keys(self, game_id: str, keys: set[str]) -> None:
        db = self._db
        kept = {key for (key,) in db.execute("SELECT key FROM keys WHERE game_id = ?", [game_id])}
        db.executemany("DELETE FROM keys WHERE key = ?", [[key] for key in kept - keys])
        db.executemany("INSERT INTO keys VALUES (?, ?)", [(key, game_id) for key in keys - kept])

    def _load(self, game_id: str) -> Match:
        query = "SELECT touched, setup, seating, save FROM games WHERE id = ?"
        touched, setup, seating, save = self._db.execute(query, [game_id]).fetchone()
        fields = json.loads(save)
        unmarked = json.dumps(fields | {"assisted": False}) if fields["assisted"] else save
        game = gridkit.loads(unmarked, clock=(clock := Stamp(touched)))
        chosen = Setup(**json.loads(setup)) if setup else Setup.of(game)
        return Match(game, clock, chosen, Seating(**json.loads(seating)), fields["assisted"])

    def _remember(self, match: Match) -> None:
        self._recent[match.game.id] = match
        self._recent.move_to_end(match.game.id)
        if len(self._recent) > _KEPT_IN_MEMORY:
            self._recent.popitem(last=False)

    def _oldest(self) -> float:
        return self._now() - self._limits.idle_seconds
