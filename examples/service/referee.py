"""Dealing games, checking moves and ranking results. Nothing that a client claims is believed."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from fastapi import HTTPException

import gridkit
from gridkit.agents import MonteCarloAgent, RandomAgent
from gridkit.scores import HighScores, Score

from .limits import Limits
from .store import Seat, Stamp, Store

Diff = gridkit.Diff[Any, Any]


def difficulties(info: gridkit.GameInfo, preset: str | None) -> list[str]:
    """The difficulties on offer: a large expert sudoku takes too long to make on demand."""
    levels = info.choices("difficulty", preset)
    is_large = info.name == "sudoku" and info.configure(preset).options["size"] > 9
    return [level for level in levels if not (is_large and level == "expert")]


def choose_rules(name: str, preset: str | None, difficulty: str | None) -> gridkit.Rules[Any, Any]:
    """A client picks only a preset and difficulty, so it can name no size, file or address."""
    info = gridkit.default_registry.load(name)
    if difficulty is None:
        return info.configure(preset)
    if difficulty not in (offered := difficulties(info, preset)):
        raise HTTPException(400, f"the difficulties on offer are: {', '.join(offered) or 'none'}")
    return info.configure(preset, difficulty=difficulty)


class Referee:
    def __init__(self, folder: Path, limits: Limits, now: Callable[[], float]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._store = Store(folder / "games.sqlite", limits, now)
        self.scores = HighScores(folder / "scores.sqlite", now=now)
        self._limits, self._now = limits, now
        self._workers = threading.Semaphore(limits.workers)

    @contextlib.contextmanager
    def worker(self) -> Iterator[None]:
        """Wait for a turn at heavy work."""
        if not self._workers.acquire(timeout=self._limits.wait_seconds):
            raise HTTPException(503, "the service is busy; try again")
        try:
            yield
        finally:
            self._workers.release()

    def deal(self, name: str, rules: gridkit.Rules[Any, Any], computer: bool) -> Seat:
        self._store.make_room()
        with self.worker():
            game = gridkit.Game(rules, name=name, clock=(clock := Stamp(0)))
        if game.board.rows * game.board.cols > self._limits.cells:
            raise HTTPException(400, f"a board here has at most {self._limits.cells} cells")
        game.pause()  # The time spent dealing is not the player's.
        clock.now = self._now()
        game.resume()
        seat = Seat(game, clock, game.players[0] if computer and len(game.players) > 1 else None)
        self._reply(seat)
        self._store.put(seat)
        return seat

    def look(self, game_id: str) -> Seat:
        with self._store.lock(game_id):
            return self._store.get(game_id)

    def play(self, game_id: str, at: int, moves: list[str]) -> tuple[Seat, tuple[Diff, ...]]:
        """Play all of the moves or none, from the point where `at` moves had been played.

        Those that were played there already are skipped, so a request is safe to send again.
        """
        with self._store.lock(game_id):
            seat = self._store.get(game_id)
            game, (_, diffs) = seat.game, seat.game.replay()
            if at > len(diffs):
                raise HTTPException(409, f"only {len(diffs)} moves have been played")
            if seat.person and len(moves) > 1:
                raise HTTPException(400, "against the computer, send one move at a time")
            if not all(_is_same(diff, move) for diff, move in zip(diffs[at:], moves, strict=False)):
                raise HTTPException(409, "other moves were played there; fetch the game again")
            if fresh := moves[len(diffs) - at :]:
                if len(diffs) + len(fresh) > self._limits.moves:
                    raise HTTPException(400, f"a game has at most {self._limits.moves} moves")
                for number, move in enumerate(fresh, len(diffs) + 1):
                    try:
                        game.play(move)
                    except (gridkit.IllegalMoveError, gridkit.NotationError) as error:
                        raise HTTPException(400, f"move {number}: {error}") from None
                self._reply(seat)
                self._store.put(seat)
            return seat, game.replay()[1][at:]

    def _reply(self, seat: Seat) -> None:
        game = seat.game
        while seat.person and game.player not in (None, seat.person):
            with self.worker():
                agent = MonteCarloAgent(simulations=2000, seconds=0.25, backend="python")
                try:
                    move = agent.choose(game)
                except gridkit.GridkitError:  # It has secrets, and cannot be searched fairly.
                    move = RandomAgent().choose(game)
            game.play(move)

    def rank(self, game_id: str, name: str) -> Score:
        seat = self.look(game_id)
        if not can_rank(seat):
            raise HTTPException(409, "a game ranks once it is won, alone or against the computer")
        score = self.scores.add(seat.game, name, player=seat.person)
        assert score is not None
        return score

    def close(self) -> None:
        self.scores.close()
        self._store.close()


def can_rank(seat: Seat) -> bool:
    """Whoever plays both sides wins at will, so that never ranks."""
    game = seat.game
    if game.outcome is None or (len(game.players) > 1 and seat.person is None):
        return False
    return game.score is not None or game.outcome.winner == (seat.person or game.players[0])


def _is_same(diff: Diff, move: str) -> bool:
    return str(diff.move).casefold() == move.strip().casefold()
