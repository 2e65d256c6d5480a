"""The app: its routes for menus, puzzles and scores, its errors, and the page's files."""

import contextlib
import sqlite3
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import Field

import gridkit
import gridkit_sudoku as sudoku
from gridkit.scores import Table

from . import menu, views
from .bodies import KEY, Word
from .game_routes import game_routes
from .hall import Hall
from .limits import Gate, Limits
from .referee import Referee
from .seat_routes import seat_routes

PAGE = Path(__file__).parent / "page"
MEDIA = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def create_app(
    folder: Path,
    limits: Limits | None = None,
    now: Callable[[], float] = time.time,
    *,
    compiles: bool = False,
) -> FastAPI:
    """The service, with its data in `folder`.

    If it `compiles`, each game that the computer plays is compiled by another process.
    """
    limits = limits or Limits()
    hall = Hall(Referee(folder, limits, now), limits, compiles)

    @contextlib.asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        await hall.close()

    # FastAPI's pages of documentation load scripts from elsewhere; /openapi.json has it all.
    app = FastAPI(title="gridkit", lifespan=lifespan, docs_url=None, redoc_url=None)
    app.state.hall = hall
    app.add_middleware(Gate, limits=limits)
    app.include_router(seat_routes(hall))
    app.include_router(game_routes(hall))
    _explain_errors(app)
    _serve_page(app)

    @app.get("/api/catalogue")
    async def catalogue() -> list[views.Json]:
        """The installed games, with their presets, difficulties and variants."""
        return await hall.at_desk(menu.catalogue)

    @app.get("/api/pictures/{game}", include_in_schema=False)
    async def picture(game: str) -> Response:
        """For the page's menu."""
        info = await hall.at_desk(gridkit.default_registry.load, game)
        drawn = await hall.dealers.run("picture", lambda: menu.picture(info))
        headers = PAGE_HEADERS | {"Cache-Control": "max-age=86400"}
        return Response(drawn, media_type="image/svg+xml", headers=headers)

    @app.get("/api/puzzles")
    async def puzzle(
        size: int = 9,
        difficulty: Word = "easy",
        symmetric: bool = False,
        seed: int | None = None,
        variant: Word | None = None,
    ) -> views.Json:
        """A sudoku to play unranked."""
        if size not in (4, 6, 9, 12, 16) or (size > 9 and (variant or difficulty == "expert")):
            why = "the sizes are 4, 6, 9, 12 and 16, and expert and variants are up to 9"
            raise HTTPException(400, why)
        made = await hall.dealers.run(
            ("puzzle", size > 9),
            lambda: sudoku.generate(size, difficulty, seed, symmetric=symmetric, variant=variant),
        )
        return {"puzzle": str(made), "size": size, "difficulty": difficulty}

    @app.get("/api/scores")
    def scores(
        game: Word,
        preset: Word | None = None,
        difficulty: Word | None = None,
        variant: Word | None = None,
        assisted: bool = False,
        count: Annotated[int, Query(ge=1, le=100)] = 10,
        own: Annotated[list[Annotated[str, Field(pattern=KEY)]], Query(max_length=20)] = [],  # noqa: B006
    ) -> list[views.Json]:
        """A leaderboard. The rows of the games whose keys are in `own` are marked, and added if
        they are further down. Games that were played with hints are on the `assisted` one."""
        rules = menu.Setup(game, preset, difficulty, variant).rules()
        table = Table(game, rules.score_table(), rules_version=rules.version, assisted=assisted)
        found = filter(None, map(hall.referee.scores.find, own))
        rows = hall.referee.scores.top(table, max([count, *(row.rank for row in found)]))
        return [
            views.score(row) | ({"own": row.game_id} if row.game_id in own else {})
            for row in rows
            if row.rank <= count or row.game_id in own
        ]

    return app


def _explain_errors(app: FastAPI) -> None:
    """Every refusal is `{"detail": "why"}`."""

    def refusal(status: int, why: str) -> Response:
        return JSONResponse({"detail": why.encode(errors="replace").decode()}, status)

    @app.exception_handler(gridkit.UnknownGameError)
    async def unknown(request: Request, error: Exception) -> Response:
        return refusal(404, str(error))

    @app.exception_handler(gridkit.OptionsError)
    async def refused(request: Request, error: Exception) -> Response:
        return refusal(400, str(error))

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        first: dict[str, Any] = error.errors()[0]
        return refusal(422, f"{'.'.join(map(str, first['loc']))[:100]}: {first['msg']}")

    @app.exception_handler(Exception)
    async def failed(request: Request, error: Exception) -> Response:
        """The server logs the error. Its text is not sent, as a plugin's might hold a secret."""
        if any(isinstance(e, sqlite3.OperationalError) for e in (error, error.__cause__)):
            reply = refusal(503, "the service cannot write to its disk, which may be full")
        else:
            reply = refusal(500, "the service failed; its log has the cause")
        reply.headers["Connection"] = "close"
        return reply


def _serve_page(app: FastAPI) -> None:
    """The files are read once, now, so that no request opens one or waits for a thread."""

    def route(content: bytes, media: str) -> Callable[[], Awaitable[Response]]:
        async def send() -> Response:
            return Response(content, media_type=media, headers=PAGE_HEADERS)

        return send

    for file in PAGE.iterdir():
        if media := MEDIA.get(file.suffix):
            path = "/" if file.name == "index.html" else f"/{file.name}"
            app.get(path, include_in_schema=False)(route(file.read_bytes(), media))
