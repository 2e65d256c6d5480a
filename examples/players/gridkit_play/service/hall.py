"""The live side of the service: who is listening to each match, and the computer's turns.

The *desk* is the one thread that uses the referee and the stored games, so they need no locks.
Dealing, thinking, hints and previews run in other threads, on games of their own. The rest is on
the event loop.
"""

import asyncio
import contextlib
import functools
import json
import logging
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import attrs
from fastapi import HTTPException

import gridkit
from gridkit.agents import MonteCarloAgent, RandomAgent
from gridkit_play import warming

from . import hints, rematches, trials, views
from .limits import Limits
from .match import Game, Match, Opponent
from .menu import Setup
from .referee import Dealt, Referee, deal
from .workers import Workers

T = TypeVar("T")


@attrs.define(eq=False)
class Listener:
    key: str
    has_news: asyncio.Event = attrs.field(factory=asyncio.Event)


def computer_move(game: Game) -> Any:
    """A search this short uses kernels that are compiled already, and never waits for others."""
    try:
        return MonteCarloAgent(seconds=0.4).choose(game)
    except gridkit.GridkitError:  # It has secrets, and cannot be searched fairly.
        return RandomAgent().choose(game)


class Hall:
    def __init__(self, referee: Referee, limits: Limits, compiles: bool) -> None:
        self.referee, self.limits, self._compiles = referee, limits, compiles
        self.dealers = Workers(limits.workers, limits.wait_seconds)
        self._thinkers = Workers(limits.workers, None)
        self._previewers = Workers(1, limits.wait_seconds)
        self._hinters = Workers(1, limits.wait_seconds)
        self._desk = ThreadPoolExecutor(1)
        self._listeners: dict[str, set[Listener]] = {}
        self._thinking: dict[str, asyncio.Task[None]] = {}
        self._is_closing = False

    async def at_desk(self, job: Callable[..., T], *arguments: Any) -> T:
        return await asyncio.wrap_future(self._desk.submit(job, *arguments))

    async def look(self, key: str) -> Match:
        """The match that a key opens. After a restart, this is what sets the computer going."""
        match = await self.at_desk(self.referee.store.get, key)
        self._prompt_computer(match)
        return match

    async def deal(self, setup: Setup) -> Dealt:
        await self.at_desk(self.referee.store.make_room)  # Rather than deal a game in vain.
        return await self.dealers.run((setup.game, setup.preset), lambda: deal(setup, self.limits))

    async def open(self, setup: Setup, opponent: Opponent, side: str | None = None) -> Match:
        players = (await self.at_desk(setup.rules)).players
        if side not in (None, *players):
            raise HTTPException(400, f"the sides are: {', '.join(players)}")
        dealt = await self.deal(setup)
        return await self.at_desk(self.referee.open, dealt, setup, opponent, side)

    async def state(self, game_id: str, key: str) -> views.Json:
        """A key's state as it is now, in one visit to the desk."""
        listening = {listener.key for listener in self._listeners.get(game_id, ())}

        def shown() -> tuple[Match, views.Json]:
            match = self.referee.store.get(key)
            offer = rematches.offer(self.referee.store, match, key)
            return match, views.state(match, key, listening) | ({"rematch": offer} if offer else {})

        match, state = await self.at_desk(shown)
        self._prompt_computer(match)
        return state

    async def previews(self, key: str) -> views.Json:
        def copy_if_to_move() -> tuple[int, Game | None]:
            game = (match := self.referee.store.get(key)).game
            return len(game.history), game.copy() if game.player in match.players_of(key) else None

        at, game = await self.at_desk(copy_if_to_move)
        if game is None:
            return {"at": at, "moves": [], "must_capture": False}
        return {"at": at} | await self._previewers.run(None, lambda: trials.previews(game))

    async def hint(self, key: str) -> views.Json:
        """The game is stored as assisted before the hint is given out."""
        game = await self.at_desk(self.referee.game_to_hint, key)
        found = await self._hinters.run(None, lambda: hints.hint(game))
        self.publish(await self.at_desk(self.referee.mark_assisted, key))
        return found

    async def rematch(self, key: str) -> str:
        """Offer or accept a rematch. Returns the key to the seat in it."""
        asked, dealt = await self.look(key), None
        before, _ = await self.at_desk(rematches.latest, self.referee.store, key)
        while (own := await self.at_desk(self.referee.rematch, key, dealt)) is None:
            dealt = await self.deal(asked.setup)
        self.publish(asked)
        self.publish(before)
        return own

    # Push

    def publish(self, match: Match) -> None:
        """Tell the listeners that a match has changed."""
        for listener in self._listeners.get(match.game.id, ()):
            listener.has_news.set()

    async def events(self, match: Match, key: str) -> AsyncIterator[str]:
        """Server-sent events: the key's state now, and after each change.

        Each is a whole state, so a client that was away or slow has nothing to catch up on.
        """
        listeners, listener = self._listeners.setdefault(match.game.id, set()), Listener(key)
        listeners.add(listener)
        listener.has_news.set()
        is_seated = key in match.seating.seats
        try:
            if is_seated:
                self.publish(match)
            while not self._is_closing:
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(self.limits.heartbeat_seconds):
                        await listener.has_news.wait()
                if listener.has_news.is_set():
                    listener.has_news.clear()
                    state = await self.state(match.game.id, key)
                    yield f"data: {json.dumps(state, separators=(',', ':'))}\n\n"
                else:
                    await self.look(key)
                    yield "event: ping\ndata:\n\n"
        except HTTPException:  # It has expired, as the client learns when it connects again.
            return
        finally:
            listeners.remove(listener)
            if not listeners:
                del self._listeners[match.game.id]
            if is_seated:
                self.publish(match)

    def end_streams(self) -> None:
        self._is_closing = True
        for listeners in self._listeners.values():
            for listener in listeners:
                listener.has_news.set()

    # The computer

    async def after_computer(self, match: Match) -> Match:
        """The match once the computer has made its moves."""
        if not match.awaits_computer:
            return match
        self._prompt_computer(match, is_paced=False)
        await asyncio.wait([self._thinking[match.game.id]], timeout=self.limits.wait_seconds)
        if (match := await self.look(match.game.id)).awaits_computer:
            raise HTTPException(503, "the computer has not moved yet; try again")
        return match

    def _prompt_computer(self, match: Match, *, is_paced: bool = True) -> None:
        if self._compiles and match.person:
            warming.warm_up_soon(match.game)
        if match.awaits_computer and match.game.id not in self._thinking:
            task = asyncio.create_task(self._think(match.game.id, is_paced))
            self._thinking[match.game.id] = task

    async def _think(self, key: str, is_paced: bool) -> None:
        """Play while it is the computer's turn. After a failure, the next look tries again."""
        try:
            while (match := await self.look(key)).awaits_computer:
                game = await self.at_desk(match.game.copy)
                move, _ = await asyncio.gather(
                    self._thinkers.run(game.name, functools.partial(computer_move, game)),
                    asyncio.sleep(self.limits.pace_seconds * is_paced),
                )
                match = await self.at_desk(self.referee.play_for_computer, key, move)
                self.publish(match)
        except Exception:
            logging.getLogger(__name__).exception("the computer could not move")
        finally:
            del self._thinking[key]

    async def close(self) -> None:
        for task in (tasks := list(self._thinking.values())):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        for workers in (self.dealers, self._thinkers, self._previewers, self._hinters):
            workers.close()
        self._desk.shutdown()
        self.referee.close()
