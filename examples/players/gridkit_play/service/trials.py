"""What the service learns by trying moves on a copy of a game. None of it tells of a secret."""

import time
from typing import Any

import gridkit

from .match import Game

_PREVIEW_SECONDS = 0.03
_ALWAYS_TRIED = 12  # Moves, however long they take.


def _is_open(game: Game) -> bool:
    """Whether a move's result depends on no secret, and on no other player's sealed move."""
    return not (game.rules.has_secrets or isinstance(game.rules, gridkit.SimultaneousRules))


def previews(game: Game) -> dict[str, Any]:
    """The cells that each legal move would change, so that a client can show its move at once.

    A move is left out if it ends the game or draws a random number, or once time has run out.
    """
    moves = game.legal_moves() if _is_open(game) else ()
    shown, captures, trial = [], 0, game.copy()
    deadline = time.thread_time() + _PREVIEW_SECONDS
    for tried, move in enumerate(moves, 1):
        diff = trial.play(move)
        trial.undo()
        if trial.assisted:
            trial = game.copy()
        else:
            looks = ((at, game.rules.look(at, cell).to_json()) for at, _, cell in diff)
            cells = [{"position": at, "look": look} for at, look in looks]
            shown.append({"move": str(move), "cells": cells})
        captures += _is_jump(game, move, diff)
        if tried >= _ALWAYS_TRIED and time.thread_time() > deadline:
            break
    return {"moves": shown, "must_capture": 0 < captures == len(moves)}


def _is_jump(game: Game, move: Any, diff: gridkit.Diff[Any, Any]) -> bool:
    """Whether a piece moves, and empties a cell that it does not stand on."""
    paths = [gesture.path for gesture in game.rules.gestures(move) if len(gesture.path) > 1]
    return bool(paths) and any(cell is None and at not in paths[0] for at, _, cell in diff)


def allows_undo(game: Game) -> bool:
    """A player alone may take a move back unless that counts as help, so every game still ranks."""
    if len(game.players) > 1 or game.is_over or not _is_open(game):
        return False
    trial = game.copy()
    if not trial.can_undo:  # Before the first move, say what will hold after it.
        trial.play(game.legal_moves()[0])
    trial.undo()
    return not trial.assisted


def has_surprises(before: Game, after: Game) -> bool:
    """Whether the game has secrets or draws random numbers, which undoing its moves finds out."""
    back = before.copy()
    # Undoing the ending would count as help in any game, so it is left out.
    for move in after.history[len(before.history) : -1 if after.is_over else None]:
        back.play(move)
    while back.can_undo:
        back.undo()
    return back.assisted or back.rules.has_secrets
