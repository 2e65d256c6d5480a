"""Checks against a record: published counts of moves, and a game's own earlier behaviour."""

import json
import os
import warnings
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gridkit._engine.game import Game
from gridkit._engine.internal import BarePosition, bare_position
from gridkit._registry.registry import AnyRules, Registry
from gridkit._saving.digests import digest, has_digest
from gridkit._values.errors import FormatError, GridkitError, OptionsError, quote
from gridkit._values.integers import as_integer
from gridkit._values.random import Random
from gridkit.files import replacing
from gridkit.testing._exploring.starts import presets_of
from gridkit.testing._trials.subject import Subject, subject_for
from gridkit.testing._trials.trial import AnyGame

_FORMAT = "gridkit-playthrough/1"
_GAMES, _MOVES, _LONGEST = 8, 600, 300  # With the first options: games until there are the moves.


def perft(game: Game[Any, Any], depth: int) -> int:
    """Count the sequences of `depth` legal moves from a position, to compare with known counts.

    A game that ends sooner adds nothing, and chance follows the game's seed. `game` is unchanged.

    Examples:
        >>> import gridkit
        >>> perft(gridkit.create("connect-four"), 3)
        343
    """
    if not isinstance(game, Game):
        raise OptionsError(f"perft needs a game, not {quote(game)}")
    return _count(bare_position(game).copy(), as_integer(depth, "depth", low=0))


def _count(position: BarePosition[Any, Any], depth: int) -> int:
    if depth <= 1:
        return len(position.legal_moves()) if depth else 1
    total = 0
    for move in position.legal_moves():
        child = position.copy()
        child.advance(move)
        total += _count(child, depth - 1)
    return total


def check_playthrough(
    name: AnyRules,
    path: str | os.PathLike[str],
    *,
    options: Mapping[str, Any] | None = None,
    registry: Registry | None = None,
) -> None:
    """Fail if a game plays otherwise than in the record at `path`, and has the same `version`.

    If there is no file, or the version has been raised, it records seeded games there and warns.
    Commit the file. It holds each move, and a digest of the position and of the legal moves.

    Args:
        name: A game's name, a rules class or a rules object.
        path: The record.
        options: Record these alone. By default it records the default options and each preset.
        registry: Where to find the name.

    Raises:
        AssertionError: The game has changed. It names the first move that differs.
        FormatError: The file is not a playthrough of this game. It is left as it is.
    """
    __tracebackhide__ = True
    subject, path = subject_for(name, options, registry), Path(path)
    version = subject.info.rules_class.version
    recorded, games = _read(path, subject.info.name) if path.exists() else (None, [])
    if recorded is None or recorded < version:
        _write(path, subject)
        warnings.warn(f"recorded version {version} of {subject.info.name} in {path}", stacklevel=2)
        return
    if recorded > version:
        raise AssertionError(f"{path} is of version {recorded}, and the rules have only {version}")
    for start, *steps in games:
        each = Subject(subject.info, subject.registry, start["options"])
        if change := _first_change(each, start, steps):
            moves = [step["move"] for step in steps[: change[0]]]
            raise AssertionError(
                f"{subject.info.name} has changed, but its version is still {version}: {change[1]}"
                f"\n\nIf that is meant, raise `version`; if no release has these rules, delete"
                f" {path}.\n\nTo see it:\n\n{each.script(start['seed'], moves)}\n"
            )


def _first_change(
    subject: Subject, start: dict[str, Any], steps: list[dict[str, Any]]
) -> tuple[int, str] | None:
    """After how many moves the game first differs from its record, and how."""
    count = 0
    try:
        game = subject.create(start["seed"])
        for count, step in enumerate([start, *steps]):
            if count:
                game.play(step["move"])
            if not has_digest(game, step["position"]):
                return count, "the board, the player, the score or the outcome differs"
            if _moves_digest(game) != step["legal"]:
                return count, "the legal moves or their notation differ"
    except GridkitError as error:
        return count, str(error)
    return None


def _moves_digest(game: AnyGame) -> str:
    texts = sorted(map(str, game.legal_moves()))
    return f"{len(texts)}:{zlib.crc32(json.dumps(texts).encode()):08x}"


def _write(path: Path, main: Subject) -> None:
    rules = main.info.rules_class
    lines: list[dict[str, Any]] = [
        {"format": _FORMAT, "game": main.info.name, "version": rules.version}
    ]
    for seed in range(10 * _GAMES):
        if seed < _GAMES or len(lines) < _MOVES:
            lines += _played(main, seed)
    for subject in [] if main.options else presets_of(main):
        lines += _played(subject, 0)
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.writelines(json.dumps(line) + "\n" for line in lines)


def _played(subject: Subject, seed: int) -> list[dict[str, Any]]:
    game, random = subject.create(seed), Random(seed)
    options = subject.info.configure(subject.preset, **subject.options).options
    lines, line = [], {"options": options, "seed": seed}
    while True:
        lines.append(line | {"position": digest(game), "legal": _moves_digest(game)})
        if not game.legal_moves() or len(lines) > _LONGEST:
            return lines
        move = game.rules.finishing_move(game.turn) if len(lines) > 4 * seed else None
        move = random.choice(game.legal_moves()) if move is None else move
        game.play(move)
        line = {"move": str(move)}


def _read(path: Path, name: str) -> tuple[int, list[list[dict[str, Any]]]]:
    """The version, and each game's start and steps."""
    games: list[list[dict[str, Any]]] = []
    try:
        texts = path.read_text(encoding="utf-8-sig").splitlines()
        head, *lines = map(json.loads, filter(str.strip, texts))
        if (head["format"], head["game"], type(head["version"])) != (_FORMAT, name, int):
            raise ValueError(f"it begins with {quote(head)}")
        for line in lines:
            kinds = {"options": dict, "seed": int} if "seed" in line else {"move": str}
            for key, kind in (kinds | {"position": str, "legal": str}).items():
                if type(line[key]) is not kind:
                    raise ValueError(f"a {key} is {quote(line[key])}")
            games += [[]] * ("seed" in line)
            games[-1].append(line)
        if not games:
            raise ValueError("it has no games")
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise FormatError(f"{path} is not a playthrough of {name}: {error!r}") from error
    return head["version"], games
