"""Laws about what rules tell views and learners that know no game."""

import json
from collections.abc import Hashable
from functools import partial
from typing import Any

from gridkit import draw
from gridkit._engine.internal import frame_of
from gridkit._rules.look import Gesture, Look
from gridkit._values.position import Position, as_position
from gridkit.testing._laws.values import require_color
from gridkit.testing._trials.trial import AnyGame, BrokenLawError, Trial, require

_NAMED_KEYS = "up", "down", "left", "right", "delete"
_INPUTS = "key", "label", "edge", "mark"


def any_view_can_play_it(trial: Trial) -> None:
    """Every cell has a valid look, and every move a gesture that means no other."""
    game, gestures = trial.game, trial.subject.memory.about(trial.game.rules).gestures
    is_thorough = game.is_over or trial.now_and_then(32)
    for position in game.board if is_thorough else frame_of(game).diff.positions:
        require_look(game, position, game.board[position])
    if clash := gestures.clash(game.legal_moves(), trial.listed, partial(_inputs, trial)):
        (path, (kind, value)), one, other = clash
        gesture = [as_position(at).notation for at in path]
        gesture += [] if kind == "click" else [f'{kind} "{value}"']
        raise BrokenLawError(f"the gesture ({', '.join(gesture)}) means both {one} and {other}")


def _inputs(trial: Trial, move: Any) -> list[Hashable]:
    """Each path of clicks for a move, with each input that completes it."""
    game, found, is_playable = trial.game, list[Hashable](), False
    gestures = list(game.rules.gestures(move))
    trial.meter.spent += 200  # A traced run would not see this, as each move is asked only once.
    for gesture in gestures:
        if not isinstance(gesture, Gesture):
            raise BrokenLawError(f"{gesture!r}, for {move}, is not a Gesture")
        if not all(at in game.board for at in gesture.path):
            raise BrokenLawError(f"{gesture} is off the board")
        inputs = [(name, x) for name in _INPUTS if (x := getattr(gesture, name)) is not None]
        if not (inputs or gesture.path):
            raise BrokenLawError(f"{move} has an empty gesture")
        for kind, value in inputs or [("click", "")]:
            found.append((gesture.path, (kind, value)))
            if _can_be_entered(game, kind, value):
                is_playable = True
            elif kind != "label":
                trial.advice.add(f"no view has the {kind} {value!r}; see Gesture.{kind}")
    if not is_playable:
        raise BrokenLawError(f"{move} has no gesture that a view can enter: {gestures}")
    return found


def _can_be_entered(game: AnyGame, kind: str, value: object) -> bool:
    if not isinstance(value, str):
        return False
    if kind == "key":
        return value in _NAMED_KEYS or (len(value) == 1 and value == value.lower())
    return value in game.layout.keypad if kind == "mark" else kind == "click" or bool(value)


def require_look(game: AnyGame, position: Position, cell: object) -> None:
    look = game.rules.look(position, cell)
    if not (isinstance(look, Look) and isinstance(look.text, str) and isinstance(look.name, str)):
        raise BrokenLawError(f"the look of {cell!r} is {look!r}, not a Look whose text is a str")
    for color in (look.color, look.disc, look.ink, *(color for _, color in look.edges)):
        require_color(color, "a cell's look")


def any_view_can_show_it(trial: Trial) -> None:
    """Each player's view has a JSON form, and `gridkit.draw` can draw and describe it."""
    game = trial.game.copy()
    view = game.view(game.player if trial.salt % 2 else trial.random().choice(game.players))
    json.dumps([game.to_json(), view.to_json()], allow_nan=False)
    draw.svg(view, status=True)
    draw.text(view)
    if not trial.is_large_variant:
        draw.describe(view)


def learning_hooks_are_complete(trial: Trial) -> None:
    """`all_moves` has every legal move, once; `features` are always as many, from 0 to 1."""
    game, rules, memory = trial.game, trial.game.rules, trial.subject.memory
    if (every := rules.all_moves() if not game.can_undo else None) is not None:
        require(len(set(every)) == len(every), "all_moves lists a move twice")
        require(list(every) == list(rules.all_moves() or ()), "all_moves changes its order")
    if memory.about(rules).all_moves is not None:
        missing = trial.listed - memory.about(rules).possible
        require(not missing, f"all_moves lacks {sorted(map(repr, missing))[:3]}")
    cells = {cell for _, old, new in frame_of(game).diff for cell in (old, new)}
    if trial.now_and_then(16):
        boards = [game.view(player).board for player in game.players]
        cells |= {cell for board in boards for _, cell in board.items()}
    features = {cell: rules.features(cell) for cell in (game.board[0, 0], *cells)}
    counts = {None if numbers is None else len(numbers) for numbers in features.values()}
    require(len(counts) == 1, "cells have different numbers of features")
    for cell, numbers in features.items():
        if numbers is not None and not all(0 <= number <= 1 for number in numbers):
            raise BrokenLawError(f"a feature of {cell!r} is outside 0 to 1")
