"""What the service learns by trying moves on a copy of a game. None of it tells of a secret.

Undoing a move makes a game assisted if the move revealed something, drew a random number or ended
the game. That is how a trial finds such moves out, so it needs a game that is not yet assisted.
"""

import time
from collections.abc import Iterable, Sequence
from typing import Any

import gridkit
from gridkit import Gesture, Position

from .match import Game

Json = dict[str, Any]

_PREVIEW_SECONDS = 0.03
_ALWAYS_TRIED = 12  # Moves, however long they take.
_SPARSE = 0.3  # Of the board's cells.


def _is_open(game: Game) -> bool:
    """Whether a move's result depends on no secret, and on no other player's sealed move."""
    return not (game.rules.has_secrets or isinstance(game.rules, gridkit.SimultaneousRules))


def looks(game: Game, cells: Iterable[tuple[Position, Any]]) -> list[Json]:
    return [{"position": at, "look": game.rules.look(at, cell).to_json()} for at, cell in cells]


def previews(game: Game, moves: Sequence[Any] | None = None) -> Json:
    """The cells that each legal move would change, so that a client can show its move at once.

    A move is left out if it ends the game or draws a random number, or once time has run out.
    """
    if moves is None:
        moves = game.legal_moves() if _is_open(game) else ()
    shown, captures, trial = [], 0, game.copy()
    deadline = time.thread_time() + _PREVIEW_SECONDS
    for tried, move in enumerate(moves, 1):
        diff = trial.play(move)
        trial.undo()
        if trial.assisted:
            trial = game.copy()
        else:
            cells = looks(game, ((at, cell) for at, _, cell in diff))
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


def traits(game: Game) -> dict[str, bool]:
    """What a game's first position says of how it is played, the same for every device.

    `sparse`: moves start from few of the cells, so those are worth pointing out.
    `free_writing`: a keypad's symbols and marks go into a cell whatever the other cells hold.
    """
    start = game.copy()
    while start.can_undo:
        start.undo()
    if not _is_open(start):
        return {"sparse": False, "free_writing": False}
    firsts = {gesture.path[0] for gesture in _gestures(start) if gesture.path}
    return {
        "sparse": len(firsts) < _SPARSE * start.board.rows * start.board.cols,
        "free_writing": len(start.players) == 1 and _has_free_writing(start),
    }


def erasures(game: Game) -> list[Any]:
    """The legal moves that put none of the keypad's symbols in a cell."""
    writing = set(map(id, _writings(game).values()))
    return [move for move in game.legal_moves() if id(move) not in writing]


def _writings(game: Game) -> dict[Gesture, Any]:
    """The gestures that put one of the keypad's symbols in a cell, large or as a mark."""
    keys = {symbol.lower() for symbol in game.layout.keypad}
    ways = _gestures(game).items() if keys else ()
    return {way: move for way, move in ways if len(way.path) == 1 and (way.key in keys or way.mark)}


def _gestures(game: Game) -> dict[Gesture, Any]:
    return {gesture: move for move in game.legal_moves() for gesture in game.rules.gestures(move)}


def _has_free_writing(game: Game) -> bool:
    """Mark one cell, write the same symbol twice and then another, and watch the other cells."""
    writings = _writings(game)
    symbols = [way for way in writings if way.mark is None]
    if not symbols:
        return False
    first = symbols[0]
    alike = [way for way in writings if (way.mark or way.key or "").lower() == first.key]
    marks = [way for way in alike if way.mark and way.path != first.path]
    twins = [way for way in alike if not way.mark and way != first]
    others = [way for way in symbols if way.path == first.path and way != first]
    before = _by_cell(game)
    for way in (*marks[:1], first, *twins[:1], *others[:1]):
        if not game.can_play(writings[way]):
            return False
        game.play(writings[way])
        after, own = _by_cell(game), way.path
        text, pencilled, _ = after[own]
        is_shown = way.mark in pencilled if way.mark else text.lower() == way.key
        if not is_shown or after != before | {own: after[own]}:
            return False
        before = after
    return True


def _by_cell(game: Game) -> dict[tuple[Position, ...], tuple[str, tuple[str, ...], list[Gesture]]]:
    """For each path, the text and marks that are there, and the gestures that it takes."""
    shown = {(at,): game.rules.look(at, cell) for at, cell in game.board.items()}
    found: dict[Any, Any] = {path: (look.text, look.marks, []) for path, look in shown.items()}
    for move in game.legal_moves():
        for gesture in game.rules.gestures(move):
            found.setdefault(gesture.path, ("", (), []))[2].append(gesture)
    return found
