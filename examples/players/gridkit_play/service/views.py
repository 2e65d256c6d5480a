"""What a key is shown. It comes from that key's view alone: never the seed, state or options."""

from collections.abc import Collection
from typing import Any

import attrs
from fastapi import HTTPException

from gridkit import Diff
from gridkit.scores import Score

from . import trials
from .match import Game, Match, is_resigned
from .moves import sealers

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

    if not match.traits:
        match.traits.update(trials.traits(game))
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
        "assisted": match.assisted,
        "can_leave": match.can_leave(key),
        "allows_undo": bool(players) and trials.allows_undo(game),
        "traits": match.traits,
        "entries": seating.entries.get(key, [])[-_RECENT:],
        **_picture(match, seat),
    }
    if match.unseated and seating.invite and key != seating.watch and not game.is_over:
        shown["invite"] = seating.invite
    if shown["allows_undo"]:
        match.foresight.update(match.foresight or _foresight(match))
        shown["foresight"] = match.foresight
    if len(players) > 1 and game.view(seat).board != game.board:
        shown["public"] = _picture(match, None)  # For while the device changes hands.
    return shown


def _foresight(match: Match) -> Json:
    """What a player alone can be shown with no more word from the service.

    `undo` has the cells that each undo in a row would put back. Where writing is free, `moves` has
    previews of the moves that write nothing, such as erasing.
    """
    game = match.game
    erasures = trials.erasures(game) if match.traits["free_writing"] else []
    recent = reversed(game.replay()[1][-_RECENT:])
    return {
        "undo": [trials.looks(game, ((at, cell) for at, cell, _ in diff)) for diff in recent],
        "moves": trials.previews(game, erasures)["moves"],
    }


def _picture(match: Match, seat: str | None) -> Json:
    if seat not in match.pictures:
        match.pictures[seat] = picture(match.game, seat)
    return match.pictures[seat]


def picture(game: Game, seat: str | None) -> Json:
    """A seat's view, and the last few moves as that seat saw them."""
    view, history = game.view(seat), game.history
    diffs = game.replay()[1][: len(history)]
    log = []
    recent = view.history[-_RECENT:], history[-_RECENT:], diffs[-_RECENT:]
    for mover, seen, move, diff in zip(_movers(game), *recent, strict=True):
        line = {"player": mover, "move": str(seen), "cells": sorted(diff.positions)}
        log.append(line | (_target(game, move, diff) if seen is move else {"hidden": True}))
    return {"view": view.to_json(), "log": log}


def _movers(game: Game) -> list[str]:
    """Who made each recent move. The history lists a round's moves in the order of their turns."""
    back, movers = game.copy(), list[str]()
    if is_resigned(back):
        back.undo()
    yet_to_move = back.waiting_for if sealers(back) else ()
    while back.can_undo and len(movers) < _RECENT:
        back.undo()
        if not sealers(back):
            movers[:0] = [player for player in back.waiting_for if player not in yet_to_move]
            yet_to_move = ()
    return movers[-_RECENT:]


def _target(game: Game, move: Any, diff: Diff[Any, Any]) -> Json:
    """The changed cell, or the side of one, that a click would make this move at.

    In a game with secrets, `found` is the name of what everyone then saw there, such as "hit".
    """
    cells = {at: after for at, _, after in diff}
    for gesture in game.rules.gestures(move):
        if gesture.path and (at := gesture.path[-1]) in cells:
            found = game.rules.has_secrets and game.rules.look(at, cells[at]).name
            extras = {"edge": gesture.edge, "found": found}
            return {"target": at} | {name: value for name, value in extras.items() if value}
    return {}


def earlier(match: Match, key: str, at: int) -> Json:
    """The picture that a key had after `at` moves. A shared device gets a spectator's."""
    game, players = match.game.copy(), match.players_of(key)
    if at > (played := len(game.history)):
        raise HTTPException(409, f"only {played} moves have been played")
    while len(game.history) > at:
        game.undo()
    shown = picture(game, players[0] if len(players) == 1 else None)
    return shown | {"at": at, "view": shown["view"] | {"moves": []}}


def score(entry: Score) -> Json:
    """Without the game's id, which is the key to the game."""
    return {"rank": entry.rank, "name": entry.name, "score": entry.score, "elapsed": entry.elapsed}
