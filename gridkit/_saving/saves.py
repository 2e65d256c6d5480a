"""Saved games. A save is a seed and moves, and loading is replaying them through the rules."""

import contextlib
import json
import os
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from gridkit._engine.game import Game
from gridkit._engine.internal import Frame, record_of, restore
from gridkit._engine.stopwatch import Clock
from gridkit._registry.registry import GameInfo, Registry
from gridkit._rules.rules import Rules
from gridkit._saving.digests import checksum, digest, has_digest
from gridkit._saving.json_text import check_size, parse_object, read_bytes
from gridkit._saving.reading import Limits, rules_and_moves
from gridkit._saving.saved_options import (
    saved_rules,
    typed_options,
    untyped_rules,
)
from gridkit._saving.saved_setups import read_outcome, read_setup, setup_json
from gridkit._values.cell_limit import check_cells
from gridkit._values.errors import (
    FormatError,
    GridkitError,
    IllegalMoveError,
    NotationError,
    OptionsError,
    PluginError,
    quote,
)
from gridkit._values.integers import as_integer
from gridkit.files import replacing

__all__ = ["digest", "dumps", "load", "loads", "save"]

FORMAT, VERSION = "gridkit-save", 1

_FIELDS: dict[str, tuple[type, ...]] = {
    "game": (str,),
    "id": (str,),
    "rules_version": (int,),
    "options": (dict,),
    "seed": (int,),
    "moves": (list,),
    "redo": (list,),
    "elapsed": (float, int),
    "paused": (bool,),
    "assisted": (bool,),
    "digest": (str,),
}
_OPTIONAL_FIELDS = {"start": dict, "movers": dict, "end": dict, "redo_end": dict, "checksum": str}
_OTHER_FORMATS = {
    ".csv", ".fen", ".gif", ".ipuz", ".pdf", ".pdn", ".pgn", ".png", ".sdk", ".sdm", ".sgf", ".slc",
    ".sok", ".svg", ".xml", ".xsb",
}  # fmt: skip


class _IllegalSavedMoveError(FormatError, IllegalMoveError):
    """A save with a move that the rules refuse."""


def dumps(game: Game[Any, Any]) -> str:
    """Return a game as JSON text, with its history and the moves to redo. `loads` restores it.

    Raises:
        OptionsError: An option would load as another value, and the game would differ.
        GridkitError: It was imagined, or began on a board whose cells cannot be written.
    """
    if not isinstance(game, Game):
        raise OptionsError(f"only a Game can be saved, not {quote(game)}")
    record, (typed, changing) = record_of(game), typed_options(game.rules)
    save = {
        "format": FORMAT,
        "version": VERSION,
        "game": game.name,
        "id": game.id,
        "rules_version": game.rules.version,
        "options": game.options,
        **({"typed_options": typed} if typed else {}),
        "seed": game.seed,
        **({"start": setup_json(game.rules, record.setup)} if record.setup else {}),
        **_moves_json(record.played, record.undone),
        "elapsed": max(float(game.elapsed), 0.0),
        "paused": record.paused,
        "assisted": game.assisted,
        "digest": digest(game),
    }
    save["checksum"] = checksum(save)
    fields = (f'  "{key}": {json.dumps(value, allow_nan=False)}' for key, value in save.items())
    text = "{\n" + ",\n".join(fields) + "\n}\n"
    check_size(text, "the save")  # Never write what would not load.
    if changing:
        _check_survives(game, parse_object(text, "the save"), changing[0])
    return text


def _moves_json(played: list[Frame], undone: list[Frame]) -> dict[str, Any]:
    written: dict[str, Any] = {}
    for key, end, frames in (("moves", "end", played), ("redo", "redo_end", undone)):
        written[key] = [str(frame.move) for frame in frames if not frame.is_ending]
        if frames and frames[-1].is_ending and (outcome := frames[-1].diff.outcome):
            written[end] = outcome.to_json()
    early = {str(n): f.mover for n, f in enumerate(played + undone, 1) if f.is_early}
    return written | ({"movers": early} if early else {})


def _check_survives(game: Game[Any, Any], save: dict[str, Any], option: str) -> None:
    """Refuse a save that a changed option spoils already. Warn of one that it may spoil later."""
    problem = (
        f"the option {quote(option)} of {game.name} would not load as"
        f" {quote(getattr(game.rules, option))}: give its field an annotation that names its"
        " type, or a converter that builds it from its str()"
    )
    try:
        rules = _saved_rules(type(game.rules), save)
        twin = _restore(save, rules, save["moves"], save["redo"], float)
        is_same = [*map(str, twin.legal_moves())] == [*map(str, game.legal_moves())]
    except GridkitError as error:
        raise OptionsError(problem) from error
    if not is_same:
        raise OptionsError(problem)
    warnings.warn(problem, RuntimeWarning, stacklevel=3)


def save(game: Game[Any, Any], path: str | os.PathLike[str]) -> None:
    """Write `dumps(game)` to a file. A crash or a full disk leaves the previous file whole.

    It is JSON whatever the file is called, so a name such as "game.sgf" gives a warning.
    """
    text = dumps(game)
    if (suffix := Path(path).suffix).lower() in _OTHER_FORMATS:
        message = f"save() writes gridkit's own JSON, not the {suffix} format; name the file .json"
        warnings.warn(message, stacklevel=2)
    with replacing(path) as file:
        file.write(text)


def load(
    path: str | os.PathLike[str],
    *,
    clock: Clock = time.monotonic,
    registry: Registry | None = None,
    max_cells: int | None = None,
    max_moves: int | None = None,
    accept: Callable[[str, dict[str, Any]], bool] | None = None,
) -> Game[Any, Any]:
    """Restore the game in a file. The other arguments are those of `loads`."""
    return loads(
        read_bytes(path),
        clock=clock,
        registry=registry,
        max_cells=max_cells,
        max_moves=max_moves,
        accept=accept,
    )


def loads(
    text: str | bytes,
    *,
    clock: Clock = time.monotonic,
    registry: Registry | None = None,
    max_cells: int | None = None,
    max_moves: int | None = None,
    accept: Callable[[str, dict[str, Any]], bool] | None = None,
) -> Game[Any, Any]:
    """Restore a game by replaying it. Nothing that the text names is run, opened or fetched.

    A short save can ask for a lot of work, so set limits on one that you do not trust.

    Args:
        text: What `dumps` returned.
        clock: A monotonic clock, in seconds.
        registry: Where to find the game.
        max_cells: Refuse the save as soon as its rules ask for a board of more cells.
        max_moves: Refuse a save with more moves, counting those to redo, before playing any.
        accept: Called with the game's name and its options as JSON values, before any of the
            game's code runs. The save is refused unless it returns true.

    Examples:
        >>> import gridkit
        >>> game = gridkit.create("connect-four")
        >>> _ = game.play("4")
        >>> loads(dumps(game)).history
        (Drop(3),)

    Raises:
        FormatError: It is damaged, past a limit, from a newer release, or from other rules.
        UnknownGameError: Its game is not installed.
        PluginError: Its game's plugin is broken.
    """
    limits = Limits(max_cells, accept, registry)
    if max_moves is not None:
        max_moves = as_integer(max_moves, "max_moves", low=0)
    save = _checked(parse_object(text, "the save"))
    count = len(save["moves"]) + len(save["redo"])
    if max_moves is not None and count > max_moves:
        raise FormatError(f"the save has {count} moves, more than max_moves={max_moves}")
    try:
        with limits.game_for(save, "save") as info:
            return _loaded(info, save, clock)
    except OptionsError as error:
        parts = "options, seed or start" if "start" in save else "options or seed"
        raise FormatError(f"the save's {parts} are not valid: {error}") from None


def _loaded(info: GameInfo, save: dict[str, Any], clock: Clock) -> Game[Any, Any]:
    rules, moves, redo = rules_and_moves(info, save, "save")
    try:
        return _restore(save, rules, moves, redo, clock)
    except (FormatError, PluginError):
        # Release 1.0 passed a caller's lists to the rules as they were, and did not record that.
        if (other := untyped_rules(rules, save["options"])) is not None:
            with contextlib.suppress(GridkitError):
                return _restore(save, other, moves, redo, clock)
        raise


def _restore(
    save: dict[str, Any], rules: Rules[Any, Any], moves: list[str], redo: list[str], clock: Clock
) -> Game[Any, Any]:
    movers = save.get("movers", {})

    def replay(game: Game[Any, Any]) -> None:
        check_cells(game.board.rows, game.board.cols)  # The rules may have had it in a cache.
        _check_checksum(save, rules)
        if movers and len(moves) + len(redo) != len(save["moves"]) + len(save["redo"]):
            raise FormatError("the save's moves were sealed out of turn, and cannot be migrated")
        _replay(game, moves, "move", movers, 0)
        _end(game, save, "end")
        if rules.version == save["rules_version"] and not has_digest(game, save["digest"]):
            raise FormatError(
                "the save's moves do not reach the position that was saved: either it was altered,"
                f" or the rules of {game.name} changed without a new version"
            )
        _replay(game, redo, "redo move", movers, len(moves))
        _end(game, save, "redo_end")
        for _ in range(len(redo) + ("redo_end" in save)):
            game.undo()

    return restore(
        rules,
        save["game"],
        save["seed"],
        read_setup(rules, save["start"]) if "start" in save else None,
        replay,
        id=save["id"],
        assisted=save["assisted"],
        elapsed=float(save["elapsed"]),
        paused=save["paused"],
        clock=clock,
    )


def _check_checksum(save: dict[str, Any], rules: Rules[Any, Any]) -> None:
    """An option that was removed does no harm if its default is the same."""
    if "checksum" not in save or save["checksum"] == checksum(save):
        return
    if save["checksum"] != checksum(save | {"options": rules.options}):
        raise FormatError(
            "the save is damaged: its seed, options, start or ending were altered, and no longer"
            ' match its "checksum"'
        )


def _saved_rules(kind: type, save: dict[str, Any]) -> Rules[Any, Any]:
    return saved_rules(kind, save["game"], save["options"], save.get("typed_options", {}))


def _checked(save: dict[str, Any]) -> dict[str, Any]:
    if save.get("format") != FORMAT:
        raise FormatError(f'this is not a gridkit save: it lacks "format": "{FORMAT}"')
    version = save.get("version")
    if type(version) is not int or version < 1:
        raise FormatError(f"the save is damaged: its format version is {quote(version)}")
    if version > VERSION:
        raise FormatError(
            f"the save has the newer format version {quote(version)}, and this gridkit reads up to"
            f" {VERSION}; upgrade gridkit-games"
        )
    for key, kinds in _FIELDS.items():
        if key not in save:
            raise FormatError(f'the save is damaged: it lacks "{key}"')
        value = save[key]
        if (
            type(value) not in kinds
            or (key in ("moves", "redo") and any(type(move) is not str for move in value))
            or (key == "elapsed" and not 0 <= value < 1e300)
            or (key == "id" and not (0 < len(value) <= 64 and value.isprintable()))
        ):
            raise FormatError(f'the save is damaged: "{key}" cannot be {quote(value)}')
    for key, kind in _OPTIONAL_FIELDS.items():
        if key in save and type(save[key]) is not kind:
            raise FormatError(f'the save is damaged: "{key}" cannot be {quote(save[key])}')
    return save


def _replay(
    game: Game[Any, Any], moves: list[str], kind: str, movers: dict[str, Any], before: int
) -> None:
    for number, move in enumerate(moves, 1):
        try:
            if movers and (mover := movers.get(str(before + number))) is not None:
                game.view(mover).play(move)
            else:
                game.play(move)
        except (IllegalMoveError, NotationError, OptionsError) as error:
            raise _IllegalSavedMoveError(
                f"the save's {kind} {number}, {quote(move)}, is illegal: {error}"
            ) from None


def _end(game: Game[Any, Any], save: dict[str, Any], key: str) -> None:
    if key in save:
        try:
            game.end(read_outcome(save[key]))
        except (IllegalMoveError, OptionsError) as error:
            raise FormatError(f'the save is damaged: its "{key}" is refused: {error}') from None
