"""Unfinished games, a file each, so that neither New nor Quit loses one."""

import contextlib
import json
import uuid
from pathlib import Path
from typing import Any

import attrs

import gridkit
from gridkit.files import replacing


@attrs.define
class Sitting:
    """A game, and how it is being played."""

    game: gridkit.Game[Any, Any]
    person: str | None = None
    """Whom the person plays against the computer; `None` if people play every side."""
    ticket: dict[str, str] | None = None
    """The service's address and id for a ranked game."""
    is_settled: bool = False
    """Whether a ranked game has no result left to send."""
    path: Path | None = None
    written: bytes = b""
    """What its file held when this window last read or wrote it."""

    @property
    def is_worth_keeping(self) -> bool:
        game = self.game
        if self.ticket is not None and not self.is_settled:
            return True
        return not game.is_over and (game.can_undo or game.can_redo)


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def keep(self, sitting: Sitting) -> None:
        """Write the game down, or take it off the shelf if there is nothing to come back to."""
        game = sitting.game
        if not sitting.is_worth_keeping:
            self.discard(sitting)
            return
        count = len(game.history)
        record = {
            "title": f"{game.rules.title}, {count} move{'s' * (count != 1)}",
            "person": sitting.person,
            "ticket": sitting.ticket,
            "save": gridkit.dumps(game),
        }
        self.folder.mkdir(parents=True, exist_ok=True)
        path = _own_file(sitting) or self.folder / f"{uuid.uuid4().hex}.json"
        with replacing(path) as file:
            file.write(text := json.dumps(record))
        sitting.path, sitting.written = path, text.encode()

    def discard(self, sitting: Sitting) -> None:
        if path := _own_file(sitting):
            path.unlink()

    def paths(self) -> list[Path]:
        """The latest first."""
        return sorted(self.folder.glob("*.json"), key=lambda p: p.stat().st_mtime_ns, reverse=True)

    def title(self, path: Path) -> str:
        try:
            return str(_parse(path.read_bytes(), path)["title"])
        except (gridkit.FormatError, OSError):
            return f"{path.name} (damaged)"

    def take(self, path: Path) -> Sitting:
        record = _parse(written := path.read_bytes(), path)
        game = gridkit.loads(record["save"])
        person = record["person"] if record["person"] in game.players else None
        return Sitting(game, person, record["ticket"], path=path, written=written)


def _own_file(sitting: Sitting) -> Path | None:
    """Its file, unless another window has played on from there. Then both games are kept."""
    with contextlib.suppress(FileNotFoundError):
        if sitting.path is not None and sitting.path.read_bytes() == sitting.written:
            return sitting.path
    return None


def _parse(data: bytes, path: Path) -> dict[str, Any]:
    with contextlib.suppress(ValueError, RecursionError):
        match record := json.loads(data):
            case {"title": str(), "save": str(), "person": _, "ticket": None | {"url": _, "id": _}}:
                return dict(record)
    raise gridkit.FormatError(f"the unfinished game {path} is damaged")
