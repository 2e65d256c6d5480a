"""High scores for any game, in an SQLite file that several processes can share."""

import contextlib
import json
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, Self

import attrs
import platformdirs

from gridkit._engine.game import Game
from gridkit._engine.internal import frame_of
from gridkit._registry.registry import Registry, default_registry
from gridkit._saving.saves import dumps, loads
from gridkit._saving.score_options import TableOptions, completed, same_table
from gridkit._values.errors import FormatError, GridkitError, OptionsError, quote, unknown
from gridkit._values.integers import as_integer
from gridkit._values.plain import plain

__all__ = ["HighScores", "Score", "Table"]

MAX_NAME = 64

_APPLICATION_ID = int.from_bytes(b"GRID")
# The statements that lead from each version of the schema to the next. Only ever add to the list.
_MIGRATIONS = [
    [
        """CREATE TABLE tables (
            id INTEGER PRIMARY KEY,
            game TEXT NOT NULL, options TEXT NOT NULL, rules_version INTEGER NOT NULL,
            assisted INTEGER NOT NULL, custom INTEGER NOT NULL,
            UNIQUE (game, options, rules_version, assisted, custom))""",
        """CREATE TABLE scores (
            id INTEGER PRIMARY KEY, table_id INTEGER NOT NULL REFERENCES tables,
            game_id TEXT NOT NULL UNIQUE, name TEXT NOT NULL, score INTEGER, elapsed REAL NOT NULL,
            recorded REAL NOT NULL, save TEXT NOT NULL)""",
        "CREATE INDEX ranking ON scores (table_id, score DESC, elapsed)",
    ],
]
_TABLES = """SELECT id, options FROM tables
    WHERE (game, rules_version, assisted, custom) = (?, ?, ?, ?) ORDER BY id"""
# A rank is one more than the higher scores, and the equal ones that were quicker or came first.
_RANKED = """SELECT name, score, elapsed, recorded, game_id, 1
    + (SELECT count(*) FROM scores s WHERE s.table_id IN ({ids}) AND s.score > own.score)
    + (SELECT count(*) FROM scores s WHERE s.table_id IN ({ids}) AND s.score IS own.score
        AND s.elapsed <= own.elapsed AND (s.elapsed < own.elapsed OR s.id < own.id))
    FROM scores own WHERE game_id = ?"""
_TABLE_OF = """SELECT tables.* FROM tables JOIN scores ON table_id = tables.id WHERE game_id = ?"""


@attrs.frozen(unsafe_hash=True)
class Table:
    """Which scores compare: those of one game, option set and rules version, in one category.

    An option that is left out counts as its default, so scores survive a game's new options.
    """

    game: str
    options: Mapping[str, Any] = attrs.field(hash=False)
    """What the rules' `score_table` gives, such as size and difficulty."""
    rules_version: int = attrs.field(default=1, kw_only=True)
    assisted: bool = attrs.field(default=False, kw_only=True)
    custom: bool = attrs.field(default=False, kw_only=True)
    """For puzzles that the player supplied."""

    @staticmethod
    def of(game: Game[Any, Any]) -> "Table":
        """The table that a game belongs in, as it stands."""
        return Table(
            game.name,
            TableOptions(game.rules.score_table(), type(game.rules)),
            rules_version=game.rules.version,
            assisted=game.assisted,
            custom=game.rules.is_custom,
        )

    def _key(self) -> tuple[object, ...]:
        options = json.dumps(dict(self.options), sort_keys=True)
        return self.game, options, self.rules_version, self.assisted, self.custom


@attrs.frozen
class Score:
    """One line of a table. Only `HighScores` makes these."""

    name: str
    score: int | None
    """The game's own score; `None` in a game that ranks by time."""
    elapsed: float
    recorded: float
    """When it was added, in seconds since 1970."""
    game_id: str
    rank: int
    """Its place in its table when it was read, from 1."""


class HighScores:
    """Tables ranked by the game's own score, highest first, then by time. Threads may share it.

    Args:
        path: The database; by default `scores.sqlite` in the user's data folder for `app`.
        app: The program's name.
        now: The wall clock, for `Score.recorded`.

    Raises:
        FormatError: The file is damaged, is no score database, or is from a newer release.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        app: str = "gridkit",
        now: Callable[[], float] = time.time,
    ) -> None:
        if path is None:
            path = platformdirs.user_data_path(app, appauthor=False) / "scores.sqlite"
        self._path, self._now, self._lock = Path(path), now, threading.Lock()
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._clear_errors():
            self._db = sqlite3.connect(
                path, timeout=60, isolation_level=None, check_same_thread=False
            )
        try:
            with self._clear_errors():
                # A commit is the journal's deletion, which only EXTRA waits for the disk to record.
                self._db.execute("PRAGMA synchronous = EXTRA")
                self._db.execute("PRAGMA fullfsync = ON")  # For macOS.
            self._migrate()
        except BaseException:
            self._db.close()
            raise

    def add(self, game: Game[Any, Any], name: str, *, player: str | None = None) -> Score | None:
        """Record a finished game, with its replay. Once this returns, the score is on the disk.

        A game is recorded once: adding it again returns the first record. A game that ranks by time
        must be won, by `player` if one is named; otherwise nothing is recorded, and this is `None`.
        Nor is a game that was resigned, or ended by `Game.end`.

        Raises:
            OptionsError: The game is not over, or the name is blank or over 64 characters.
        """
        _check_name(name)
        if player is not None and player not in game.players:
            raise OptionsError(unknown("player", player, game.players))
        if game.outcome is None:
            raise OptionsError("the game is not over, so it has no score to record")
        winner = game.outcome.winner
        if frame_of(game).is_ending:
            return None
        if game.score is None and (winner is None or player not in (None, winner)):
            return None
        table, save = Table.of(game), dumps(game)
        score = plain(game.score)  # SQLite would take a NumPy number for bytes.
        with self._transaction("IMMEDIATE") as db:
            if db.execute("SELECT 1 FROM scores WHERE game_id = ?", [game.id]).fetchone() is None:
                if not (ids := _ids(db, table, None)):
                    new = db.execute(
                        "INSERT INTO tables VALUES (NULL, ?, ?, ?, ?, ?)", table._key()
                    )
                    ids = [new.lastrowid]
                db.execute(
                    "INSERT INTO scores VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                    (ids[0], game.id, name, score, float(game.elapsed), self._now(), save),
                )
            return _ranked(db, game.id, type(game.rules), None)

    def find(self, game_id: str, *, registry: Registry | None = None) -> Score | None:
        """The score of the game with that id, with its rank now; `None` if it is not recorded."""
        if not isinstance(game_id, str):
            raise OptionsError(f"find needs a game's id, not {quote(game_id)}")
        with self._transaction() as db:
            return _ranked(db, game_id, None, registry) if game_id.isprintable() else None

    def top(
        self, table: Table | Game[Any, Any], count: int = 10, *, registry: Registry | None = None
    ) -> list[Score]:
        """The best scores of a table, or of the table that a game belongs in.

        `registry` supplies the defaults of options that a table built by hand leaves out.
        """
        count = as_integer(count, "count", low=0, high=2**63 - 1)
        if not isinstance(table, Table | Game):
            raise OptionsError(f"top needs a Table or a Game, not {quote(table)}")
        table = table if isinstance(table, Table) else Table.of(table)
        with self._transaction() as db:
            ids = ", ".join(map(str, _ids(db, table, registry)))
            rows = db.execute(
                f"""SELECT name, score, elapsed, recorded, game_id FROM scores
                WHERE table_id IN ({ids}) ORDER BY score DESC, elapsed, id LIMIT ?""",
                [count],
            )
            return [Score(*row, rank=rank) for rank, row in enumerate(rows, 1)]  # type: ignore[misc]

    def tables(self, *, registry: Registry | None = None) -> list[Table]:
        """Every table that has a score, with the options that its game has now."""
        with self._transaction() as db:
            rows = db.execute("SELECT * FROM tables ORDER BY 2, 3, 4, 5, 6").fetchall()
        found: dict[tuple[object, ...], Table] = {}
        for table in map(_table, rows):
            options = completed(table.options, _rules_class(table, registry))
            table = attrs.evolve(table, options=options)
            found.setdefault(table._key(), table)
        return list(found.values())

    def replay(self, score: Score, *, registry: Registry | None = None) -> Game[Any, Any]:
        """The game behind a score, as it ended."""
        with self._transaction() as db:
            row = db.execute(
                "SELECT save FROM scores WHERE game_id = ?", [score.game_id]
            ).fetchone()
        if row is None:
            raise OptionsError(f"{self._path} has no game {quote(score.game_id)}")
        return loads(row[0], registry=registry)

    def close(self) -> None:
        """Close the file. Leaving a `with` block does the same."""
        with self._lock:
            self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _migrate(self) -> None:
        with self._transaction() as db:
            if self._version(db) == len(_MIGRATIONS):
                return
        with self._transaction("IMMEDIATE") as db:
            for statements in _MIGRATIONS[self._version(db) :]:  # Another process may have done it.
                for statement in statements:
                    db.execute(statement)
            db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {len(_MIGRATIONS)}")

    def _version(self, db: sqlite3.Connection) -> int:
        version: int = db.execute("PRAGMA user_version").fetchone()[0]
        is_ours = db.execute("PRAGMA application_id").fetchone()[0] == _APPLICATION_ID
        if not is_ours and (version or db.execute("SELECT 1 FROM sqlite_master").fetchone()):
            raise FormatError(f"{self._path} is another program's database, not gridkit's scores")
        if version > len(_MIGRATIONS):
            raise FormatError(
                f"{self._path} has the newer schema version {version}, and this gridkit reads up to"
                f" {len(_MIGRATIONS)}; upgrade gridkit-games"
            )
        return version

    @contextlib.contextmanager
    def _transaction(self, mode: str = "DEFERRED") -> Iterator[sqlite3.Connection]:
        with self._lock, self._clear_errors(), self._db:
            self._db.execute(f"BEGIN {mode}")
            yield self._db

    @contextlib.contextmanager
    def _clear_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OverflowError) as error:
            if type(error) is sqlite3.DatabaseError:
                raise FormatError(f"{self._path} is damaged, or not a database: {error}") from error
            raise GridkitError(f"cannot use the scores in {self._path}: {error}") from error


def _table(row: tuple[Any, ...], rules: type | None = None) -> Table:
    _, game, text, version, assisted, custom = row
    options = json.loads(text) if rules is None else TableOptions(json.loads(text), rules)
    return Table(game, options, rules_version=version, assisted=bool(assisted), custom=bool(custom))


def _rules_class(table: Table, registry: Registry | None) -> type | None:
    """The rules that know the defaults of the table's options, if they can be found."""
    if isinstance(table.options, TableOptions):
        return table.options.rules_class
    try:
        rules = (registry or default_registry).load(table.game).rules_class
    except GridkitError:
        return None
    return rules if rules.version == table.rules_version else None


def _ids(db: sqlite3.Connection, table: Table, registry: Registry | None) -> list[Any]:
    """The stored tables that are `table`, from before and after its game gained options."""
    game, text, *category = table._key()
    wanted = json.loads(str(text))
    return [
        number
        for number, stored in db.execute(_TABLES, (game, *category)).fetchall()
        if stored == text
        or same_table(json.loads(stored), wanted, lambda: _rules_class(table, registry))
    ]


def _ranked(
    db: sqlite3.Connection, game_id: str, rules: type | None, registry: Registry | None
) -> Score | None:
    if (row := db.execute(_TABLE_OF, [game_id]).fetchone()) is None:
        return None
    ids = ", ".join(map(str, {row[0], *_ids(db, _table(row, rules), registry)}))
    return Score(*db.execute(_RANKED.format(ids=ids), [game_id]).fetchone())


def _check_name(name: object) -> None:
    if not isinstance(name, str) or not name.strip() or len(name) > MAX_NAME:
        raise OptionsError(f"a name must be text of 1 to {MAX_NAME} characters, not {quote(name)}")
    if any("\ud800" <= character <= "\udfff" for character in name):
        raise OptionsError(f"the name {quote(name)} has half a surrogate pair, which is not text")
