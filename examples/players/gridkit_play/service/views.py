"""What a key is shown. It comes from that key's view alone: never the seed, state or options."""

from collections.abc import Collection
from typing import Any

import attrs
from fastapi import HTTPException

from gridkit import Position
from gridkit.scores import Score

from .match import Game, Match
from .trials import allows_undo

Json = dict[str, Any]

_RECENT = 16  # Of a game's moves, and of a seat's entries.


def state(match: Match, key: str, listening: Collection[str]) -> Json:
    """A match as one key knows it. `listening` has the keys that are connected."""
    game, seating = match.game, match.seating
    players, seat = match.players_of(key), match.seat_of(key)
    present = {player for other in listening for player in match.players_of(other)}

    def holder(player: str) -> str:
        if player in players:
            return "you"
        if player in match.unseated:
            return "computer" if seating.opponent == "computer" else "free"
        return "present" if player in present else "away"

    shown: Json = {
        "key": key,
        "watch": seating.watch,
        "revision": seating.revision,
        "at": len(game.history),
        "setup": attrs.asdict(match.setup),
        "title": game.rules.title,
        "opponent": seating.opponent,
        "seats": [{"player": player, "holder": holder(player)} for player in game.players],
        "elapsed": game.elapsed,
        "can_rank": bool(players) and match.can_rank,
        "allows_undo": bool(players) and allows_undo(game),
        "entries": seating.entries.get(key, [])[-_RECENT:],
        **_picture(match, seat),
    }
    if match.unseated and seating.invite and key != seating.watch and not game.is_over:
        shown["invite"] = seating.invite
    if key in seating.rematch:
        shown["rematch"] = {"key": seating.rematch[key], "by": seating.rematch_by}
    if len(players) > 1 and game.view(seat).board != game.board:
        shown["public"] = _picture(match, None)  # For while the device changes hands.
    return shown


def _picture(match: Match, seat: str | None) -> Json:
    if seat not in match.pictures:
        match.pictures[seat] = picture(match.game, seat)
    return match.pictures[seat]


def picture(game: Game, seat: str | None) -> Json:
    """A seat's view, and the last few moves as that seat saw them."""
    view, diffs = game.view(seat), game.replay()[1]
    movers = [diff.player for diff in diffs[-_RECENT - 1 : -1]]
    if 0 < len(diffs) <= _RECENT:
        movers.insert(0, game.copy().restart().player)
    log = []
    recent = view.history[-_RECENT:], game.history[-_RECENT:], diffs[-_RECENT:]
    for mover, seen, move, diff in zip(movers, *recent, strict=True):
        line = {"player": mover, "move": str(seen), "cells": sorted(diff.positions)}
        log.append(
            line | (_target(game, move, diff.positions) if seen is move else {"hidden": True})
        )
    return {"view": view.to_json(), "log": log}


def _target(game: Game, move: Any, changed: Collection[Position]) -> Json:
    """The changed cell, or the side of one, that a click would make this move at."""
    for gesture in game.rules.gestures(move):
        if gesture.path and gesture.path[-1] in changed:
            return {"target": gesture.path[-1]} | ({"edge": gesture.edge} if gesture.edge else {})
    return {}


def earlier(match: Match, key: str, at: int) -> Json:
    """The picture that a key had after `at` moves. A shared device gets a spectator's."""
    game, players = match.game.copy(), match.players_of(key)
    if at > (played := len(game.history)):
        raise HTTPException(409, f"only {played} moves have been played")
    for _ in range(played - at):
        game.undo()
    shown = picture(game, players[0] if len(players) == 1 else None)
    return shown | {"at": at, "view": shown["view"] | {"moves": []}}


def score(entry: Score) -> Json:
    """Without the game's id, which is the key to the game."""
    return {"rank": entry.rank, "name": entry.name, "score": entry.score, "elapsed": entry.elapsed}
