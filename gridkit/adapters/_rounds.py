"""An episode in which all of a round's movers act in the same step."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gridkit._engine.game import Game
from gridkit._engine.internal import frame_of, sealed_moves
from gridkit._rules.secrets import SimultaneousRules
from gridkit._values.errors import IllegalMoveError, quote, unknown
from gridkit.adapters._actions import Mask
from gridkit.adapters._episode import Episode, Rewards


class RoundsEpisode(Episode):
    """A mover who has chosen waits for those who need more clicks, or whose action was ignored.

    In a game of turns, each round has one mover.
    """

    def _show(self, game: Game[Any, Any]) -> None:
        super()._show(game)
        self._chosen: dict[str, Any] = {}

    def _catch_up(self) -> None:
        super()._catch_up()
        self._chosen = {}

    def _movers(self) -> list[str]:
        """Who must still choose in this round."""
        game = self.game
        if frame_of(game) is not self._frame:
            self._catch_up()
        if game.player is None or self._forfeited:
            return []
        rules, done = game.rules, dict(sealed_moves(game.turn)) | self._chosen
        movers = rules.movers(game.turn) if isinstance(rules, SimultaneousRules) else [game.player]
        return [player for player in movers if player not in done]

    def mask(self, player: str) -> Mask:
        if player in self._movers():
            return self.choice(player).mask()
        return np.zeros(self.actions.count, np.int8)

    def step_together(self, actions: Mapping[str, Any]) -> tuple[list[str], Rewards]:
        """Who chose a masked action, and the rewards that are not 0."""
        self.begin_step()
        taken, score = self._checked(actions), self.game.score
        offenders = [mover for mover in taken if not self.choice(mover).allowed[taken[mover]]]
        for mover in offenders:
            self.check_masked(taken.pop(mover))
        if not (offenders and self.setup.illegal == "lose"):
            for mover, action in taken.items():
                if (move := self.choice(mover).take(action)) is not None:
                    self._chosen[mover] = move
        if not self._movers():
            chosen = self._chosen.copy()
            while chosen:
                self.play(chosen.pop(self.observer))
        return offenders, self.end_step(score, offenders)

    def _checked(self, actions: Mapping[str, Any]) -> dict[str, int]:
        if not isinstance(actions, Mapping):
            raise IllegalMoveError(f"step() needs a dict of actions by player: {quote(actions)}")
        for player in actions:
            if player not in self.setup.players:
                raise IllegalMoveError(unknown("player", player, self.setup.players))
        movers = self._movers()
        if missing := [mover for mover in movers if mover not in actions]:
            raise IllegalMoveError(f"step() needs an action for {' and '.join(missing)}")
        return {mover: self.actions.checked(actions[mover]) for mover in movers}
