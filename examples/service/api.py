"""The routes."""

import contextlib
import time
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Annotated, Any

import fastapi
from fastapi import FastAPI, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field

import gridkit
import gridkit_sudoku as sudoku
from gridkit.scores import Table

from . import views
from .limits import Gate, Limits
from .referee import Referee, choose_rules

GameId = Annotated[str, fastapi.Path(pattern="^[0-9a-f]{32}$")]
Word = Annotated[str, Field(max_length=64)]

PAGE = Path(__file__).parent / "page"
MEDIA = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
SAFETY = {"Content-Security-Policy": "default-src 'self'", "X-Content-Type-Options": "nosniff"}


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Deal(Body):
    game: Word
    preset: Word | None = None
    difficulty: Word | None = None
    computer: bool = False


class Moves(Body):
    at: Annotated[int, Field(ge=0, description="How many moves the client knows to be played.")]
    moves: list[Word]


class Claim(Body):
    name: Word


def create_app(
    folder: Path, limits: Limits | None = None, now: Callable[[], float] = time.time
) -> FastAPI:
    limits = limits or Limits()
    referee = Referee(folder, limits, now)

    @contextlib.asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        referee.close()

    # FastAPI's pages of documentation load scripts from elsewhere; /openapi.json has it all.
    app = FastAPI(title="gridkit", lifespan=lifespan, docs_url=None, redoc_url=None)
    app.add_middleware(Gate, limits=limits)
    _explain_errors(app)
    _serve_page(app)

    @app.get("/api/catalogue")
    def catalogue() -> list[views.Json]:
        """The installed games, with their presets and difficulties."""
        return views.catalogue()

    @app.get("/api/puzzles")
    def puzzle(
        size: int = 9, difficulty: Word = "easy", symmetric: bool = False, seed: int | None = None
    ) -> views.Json:
        """A sudoku to play unranked."""
        if size not in (4, 6, 9, 12, 16) or (size > 9 and difficulty == "expert"):
            raise HTTPException(400, "the sizes are 4, 6, 9, 12 and 16, and expert is up to 9")
        with referee.worker():
            made = sudoku.generate(size, difficulty, seed, symmetric=symmetric)
        return {"puzzle": str(made), "size": size, "difficulty": difficulty}

    @app.post("/api/games", status_code=201)
    def deal(body: Deal) -> views.Json:
        """Deal a game, and start its clock."""
        rules = choose_rules(body.game, body.preset, body.difficulty)
        return views.whole(referee.deal(body.game, rules, body.computer))

    @app.get("/api/games/{game_id}")
    def look(game_id: GameId) -> views.Json:
        """A game as it stands."""
        return views.whole(referee.look(game_id))

    @app.post("/api/games/{game_id}/moves")
    def play(game_id: GameId, body: Moves) -> views.Json:
        """Play moves, all or none, and get every diff since `at`. It is safe to send again."""
        seat, diffs = referee.play(game_id, body.at, body.moves)
        return views.status(seat) | {"diffs": [diff.to_json() for diff in diffs]}

    @app.post("/api/games/{game_id}/score")
    def rank(game_id: GameId, body: Claim) -> views.Json:
        """Put a name to a finished game. A second try gets the first record."""
        return views.score(referee.rank(game_id, body.name))

    @app.get("/api/scores")
    def scores(
        game: Word,
        preset: Word | None = None,
        difficulty: Word | None = None,
        count: Annotated[int, Query(ge=1, le=100)] = 10,
    ) -> list[views.Json]:
        """A leaderboard."""
        rules = choose_rules(game, preset, difficulty)
        table = Table(game, rules.score_table(), rules_version=rules.version)
        return [views.score(entry) for entry in referee.scores.top(table, count)]

    return app


def _explain_errors(app: FastAPI) -> None:
    """Every refusal is `{"detail": "why"}`."""

    def refusal(status: int, why: str) -> Response:
        return JSONResponse({"detail": why.encode(errors="replace").decode()}, status)

    @app.exception_handler(gridkit.GridkitError)
    def refused(request: Request, error: gridkit.GridkitError) -> Response:
        statuses: dict[type, int] = {gridkit.UnknownGameError: 404, gridkit.OptionsError: 400}
        if status := next((s for kind, s in statuses.items() if isinstance(error, kind)), None):
            return refusal(status, str(error))
        raise error  # A fault of ours or a plugin's, whose text might hold a secret.

    @app.exception_handler(RequestValidationError)
    def invalid(request: Request, error: RequestValidationError) -> Response:
        first: dict[str, Any] = error.errors()[0]
        return refusal(422, f"{'.'.join(map(str, first['loc']))[:100]}: {first['msg']}")


def _serve_page(app: FastAPI) -> None:
    """The files are read once, now, so that no request opens one."""

    def route(content: bytes, media: str) -> Callable[[], Response]:
        return lambda: Response(content, media_type=media, headers=SAFETY)

    for file in PAGE.iterdir():
        if media := MEDIA.get(file.suffix):
            path = "/" if file.name == "index.html" else f"/{file.name}"
            app.get(path, include_in_schema=False)(route(file.read_bytes(), media))
