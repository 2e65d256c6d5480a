"""The script that replays games in another process. It moves its clocks before any import."""

import datetime
import importlib
import importlib.util
import json
import sys
import time
import zlib
from collections.abc import Callable
from typing import Any

READY = "gridkit: the rules are imported"
_LATER = 9_876_543.21  # Seconds: another second, minute, hour, weekday and month.


def transcript(game: Any, moves: list[str]) -> list[str]:
    """Play the moves, and describe every position on the way."""
    from gridkit._saving.saves import digest
    from gridkit._values.plain import plain

    lines: list[str] = []
    for move in [None, *moves]:
        if move is not None and not game.can_play(move):
            return [*lines, "refused"]
        changed = [] if move is None else game.play(move).positions
        seats = game.players if game.rules.has_secrets else ()
        shown = [plain(dict(game.status))]
        shown += [plain([v.board.to_rows(), dict(v.status)]) for v in map(game.view, seats)]
        hashes = (_hash_of(map(str, part)) for part in (shown, changed, game.legal_moves()))
        lines.append(" ".join([digest(game), *map(str, hashes)]))
    return lines


def _hash_of(texts: Any) -> int:
    return zlib.crc32("\n".join(texts).encode(errors="replace"))


def _move_clocks() -> None:
    def later(clock: Callable[[], Any], unit: float) -> Callable[[], Any]:
        return lambda: clock() + type(clock())(_LATER * unit)

    for name in ("time", "monotonic", "perf_counter"):
        setattr(time, name, later(getattr(time, name), 1))
        setattr(time, f"{name}_ns", later(getattr(time, f"{name}_ns"), 1e9))

    class Later(datetime.datetime):
        @classmethod
        def now(cls, tz: datetime.tzinfo | None = None) -> "Later":
            return cls.fromtimestamp(time.time(), tz)

    datetime.datetime = Later  # type: ignore[misc]


def main(job: dict[str, Any]) -> None:
    sys.path[:] = job["path"]
    _move_clocks()
    name, source, qualified = job["rules"]
    try:
        rules: Any = importlib.import_module(name)
    except ModuleNotFoundError:  # A test file that pytest imported by its path.
        spec: Any = importlib.util.spec_from_file_location(name, source)
        rules = sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(rules)
    for part in qualified.split("."):
        rules = getattr(rules, part)
    from gridkit import Game
    from gridkit._rules.building import build

    print(f"\n{READY}", flush=True)
    found = []
    for case in job["games"]:
        preset = rules.presets.get(case["preset"], {})
        game = Game(build(rules, rules.name, case["options"], preset), seed=case["seed"])
        found.append(transcript(game, case["moves"]))
    print("\n" + json.dumps(found))
