"""The routes that the page uses: a key for each seat, views, and push."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import JSONResponse, StreamingResponse

from . import views
from .bodies import Claim, Entry, Gesture, Join, Key, NewMatch
from .hall import Hall
from .match import Match
from .menu import Setup

_UNSTORED = {"Cache-Control": "no-store"}
_UNBUFFERED = _UNSTORED | {"X-Accel-Buffering": "no"}  # A proxy is to pass each event on at once.


def seat_routes(hall: Hall) -> APIRouter:
    routes, referee = APIRouter(prefix="/api"), hall.referee

    async def state(match: Match, key: str, status: int = 200) -> JSONResponse:
        return JSONResponse(await hall.state(match.game.id, key), status, _UNSTORED)

    @routes.post("/matches", status_code=201)
    async def start(body: NewMatch) -> JSONResponse:
        """Deal a game, start its clock, and get the state of the first seat."""
        setup = Setup(body.game, body.preset, body.difficulty, body.variant)
        match = await hall.open(setup, body.opponent, body.side)
        return await state(match, next(iter(match.seating.seats)), 201)

    @routes.get("/seats/{key}")
    async def look(key: Key) -> JSONResponse:
        """The match as this key knows it."""
        return await state(await hall.look(key), key)

    @routes.get("/seats/{key}/events")
    async def events(key: Key) -> StreamingResponse:
        """Server-sent events: the state now, and after every change."""
        stream = hall.events(await hall.look(key), key)
        return StreamingResponse(stream, headers=_UNBUFFERED, media_type="text/event-stream")

    @routes.post("/seats/{key}/join")
    async def join(key: Key, body: Join) -> JSONResponse:
        """Exchange an invitation for a free seat, and get that seat's state."""
        match, own = await hall.at_desk(referee.join, key, body.token)
        hall.publish(match)
        return await state(match, own)

    @routes.post("/seats/{key}/leave")
    async def leave(key: Key) -> JSONResponse:
        """Give back a guest's seat before its first move, and get the invitation's state."""
        match = await hall.at_desk(referee.leave, key)
        hall.publish(match)
        return await state(match, match.seating.invite or match.seating.watch)

    @routes.post("/seats/{key}/moves")
    async def enter(key: Key, body: Entry) -> JSONResponse:
        """Play one move. It is safe to send again. The computer's answer comes as an event."""
        match = await hall.at_desk(referee.enter, key, body)
        hall.publish(match)
        return await state(match, key)

    @routes.post("/seats/{key}/check")
    async def check(key: Key, body: Gesture) -> views.Json:
        """The move that a gesture would make, or the reason that it is none. Nothing is played."""
        return {"move": await hall.at_desk(referee.check, key, body)}

    @routes.post("/seats/{key}/hint")
    async def hint(key: Key) -> JSONResponse:
        """A move for this seat, with steps that explain it. The game counts as assisted."""
        return JSONResponse(await hall.hint(key))

    @routes.get("/seats/{key}/previews")
    async def previews(key: Key) -> JSONResponse:
        """How the board would look after each of the seat's moves, where that is no secret."""
        return JSONResponse(await hall.previews(key))

    @routes.get("/seats/{key}/replay")
    async def replay(key: Key, at: Annotated[int, Query(ge=0)]) -> JSONResponse:
        """This key's view as it was after `at` moves."""
        return JSONResponse(await hall.at_desk(views.earlier, await hall.look(key), key, at))

    @routes.post("/seats/{key}/rematch")
    async def rematch(key: Key) -> JSONResponse:
        """Offer or accept another game with the sides changed, and get the new seat's state."""
        own = await hall.rematch(key)
        return await state(await hall.look(own), own)

    @routes.post("/seats/{key}/score")
    async def rank(key: Key, body: Claim) -> views.Json:
        """Put a name to a finished game. A second try gets the first record."""
        return views.score(await hall.at_desk(referee.rank, key, body.name))

    return routes
