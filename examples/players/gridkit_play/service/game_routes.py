"""The routes for a program that plays by cells and diffs, with a game's id as its only key.

They reach only a game with one seat. Cells and diffs are a spectator's.
"""

import functools
from collections.abc import Callable
from typing import Any

from fastapi import APIRouter
from fastapi.responses import JSONResponse

import gridkit
import gridkit_sudoku as sudoku

from . import views
from .bodies import Claim, Deal, Key, Moves
from .hall import Hall
from .match import Match
from .menu import Setup


def game_routes(hall: Hall) -> APIRouter:
    routes = APIRouter(prefix="/api/games")

    @routes.post("", status_code=201)
    async def deal(body: Deal) -> JSONResponse:
        """Deal a game, and start its clock."""
        setup = Setup(body.game, body.preset, body.difficulty, body.variant)
        match = await hall.open(setup, "computer" if body.computer else "here")
        return await _reply(hall, _whole, match, 201)

    @routes.get("/{game_id}")
    async def look(game_id: Key) -> JSONResponse:
        """A game as it stands."""
        match = await hall.at_desk(hall.referee.by_id, game_id)
        return await _reply(hall, _whole, match)

    @routes.post("/{game_id}/moves")
    async def play(game_id: Key, body: Moves) -> JSONResponse:
        """Play moves, all or none, and get every diff since `at`. It is safe to send again."""
        match, refusal = await hall.at_desk(hall.referee.play, game_id, body.at, body.moves)
        hall.publish(match)
        if refusal:
            raise refusal
        return await _reply(hall, functools.partial(_since, body.at), match)

    @routes.post("/{game_id}/score")
    async def rank(game_id: Key, body: Claim) -> views.Json:
        """Put a name to a finished game. A second try gets the first record."""
        await hall.at_desk(hall.referee.by_id, game_id)
        return views.score(await hall.at_desk(hall.referee.rank, game_id, body.name))

    return routes


async def _reply(
    hall: Hall, show: Callable[[Match], views.Json], match: Match, status: int = 200
) -> JSONResponse:
    """Show the match once the computer has made its moves."""
    return JSONResponse(await hall.at_desk(show, await hall.after_computer(match)), status)


def _whole(match: Match) -> views.Json:
    game, rules = match.game, match.game.rules
    return (
        game.to_json()
        | _standing(match)
        | {
            "id": game.id,
            "game": game.name,
            "players": game.players,
            "person": match.person,
            "box": rules.box if isinstance(rules, sudoku.Sudoku) else None,
        }
    )


def _since(at: int, match: Match) -> views.Json:
    diffs = match.game.replay()[1][at:]
    return _standing(match) | {"diffs": [diff.to_json() for diff in diffs]}


def _standing(match: Match) -> views.Json:
    game = match.game
    # A client knows sudoku's thousands of moves by their notation, so they are not listed.
    is_listed = not isinstance(game.rules, sudoku.Sudoku)
    moves = game.view(match.seat_of(game.id)).legal_moves() if is_listed else ()
    return {
        "at": len(game.history),
        "player": game.player,
        "outcome": game.outcome and game.outcome.to_json(),
        "score": game.score,
        "elapsed": game.elapsed,
        "can_rank": match.can_rank,
        "gestures": [_gesture(move, g) for move in moves for g in game.rules.gestures(move)],
    }


def _gesture(move: Any, gesture: gridkit.Gesture) -> views.Json:
    shown = {"move": str(move), "path": gesture.path, "key": gesture.key, "label": gesture.label}
    extras = {"edge": gesture.edge, "mark": gesture.mark}
    return shown | {name: value for name, value in extras.items() if value}
