"""A position of array rules, stepped in Python on its own `State`, with no board or steps."""

import time
from collections.abc import Callable, Hashable
from typing import Any

from gridkit._arrays.grid import Grid
from gridkit._arrays.machine import Machine, machine_for
from gridkit._arrays.native import plays_as_its_state
from gridkit._arrays.state import State
from gridkit._engine.game import Game
from gridkit._engine.internal import bare_position, random_state
from gridkit._rules.turn import Turn
from gridkit._search.positions import Steppable, stuck
from gridkit._values.outcome import Outcome, payoffs
from gridkit._values.random import Random

_FEW_ACTIONS = 4  # Up to so many, listing the legal actions is as quick as guessing at them.


def is_plain_array_game(game: Game[Any, Any]) -> bool:
    """Whether its `State` is the whole of its rules, so that a search needs nothing else."""
    return plays_as_its_state(game.rules) and not game.rules.has_secrets


def position_of(game: Game[Any, Any]) -> Steppable:
    """The game's position, in the form that is quickest to step. Copy it before you step it."""
    if is_plain_array_game(game):
        return StatePosition.of(game.rules, game.turn)
    return bare_position(game)


class StatePosition:
    """It is `Steppable`, and stands in for its own turn. It never loads Numba."""

    __slots__ = ("_state", "machine", "outcome", "player", "random")
    _sealed = ()

    def __init__(self, machine: Machine, state: State, random: Random) -> None:
        self.machine, self.random = machine, random
        self._state = _copied(machine, state)
        self._settle()

    @staticmethod
    def of(rules: Any, turn: Turn[Any]) -> "StatePosition":
        machine, node = machine_for(rules), turn.state
        if node.player != turn.player:
            node = machine.node_for(turn)
        found: StatePosition = node.machine.read(
            node, lambda state: StatePosition(machine, state, turn.random)
        )
        return found

    def _settle(self) -> None:
        self.player = self.machine.player(self._state)
        self.outcome: Outcome | None = self.machine.outcome(self._state)

    @property
    def turn(self) -> Any:
        return self

    @property
    def score(self) -> int | None:
        return self._state.score if self._state._has_score else None

    def legal_moves(self) -> tuple[Any, ...]:
        return tuple(map(self.machine.moves.__getitem__, _listed(self._state)))

    def advance(self, move: Any) -> None:
        state = self._state
        state.random = self.random
        state.play(self.machine.action_by_id[id(move)])
        del state.random
        self._settle()

    def roll_out(self, most: int, uniform: Callable[[], float], deadline: float) -> int:
        """Play up to `most` random moves, and return their number."""
        state, clock = self._state, time.monotonic
        pool = state.actions._indexes if isinstance(state.actions, Grid) else state.actions
        size, is_legal, play = len(pool), state.is_legal, state.play
        # Drawing until an action is legal is uniform, and mostly far cheaper than listing them.
        guesses = range(size if size > _FEW_ACTIONS and _has_test(state) else 0)
        state.random = self.random
        played = 0
        while played < most and not state.is_over and clock() <= deadline:
            played += 1
            for _ in guesses:
                if is_legal(action := pool[int(uniform() * size)]):
                    break
            else:
                legal = _listed(state)
                action = legal[int(uniform() * len(legal))]
            play(action)
        del state.random
        self._settle()
        return played

    def copy(self) -> "StatePosition":
        return self.imagine(Random(random_state(self.random)))

    def imagine(self, random: Random, player: str | None = None) -> "StatePosition":
        twin = object.__new__(StatePosition)
        twin.machine, twin.random = self.machine, random
        twin.player, twin.outcome = self.player, self.outcome
        twin._state = _copied(self.machine, self._state)
        return twin

    def key(self) -> Hashable:
        return self.machine.packing.key(self._state)

    def cells(self) -> bytes:
        return bytes(self._state.cells)

    def packed(self) -> bytes:
        return self.machine.packing.pack(self._state)

    def returns(self) -> dict[str, float]:
        assert self.outcome is not None
        return payoffs(self.outcome, self.machine.players, self.score)


def _copied(machine: Machine, state: State) -> State:
    twin = machine.packing.copy(state)
    twin.cells = bytearray(twin.cells)  # No diff is made, so writes need not be noted.
    return twin


def _has_test(state: State) -> bool:
    return type(state).is_legal is not State.is_legal


def _listed(state: State) -> list[int]:
    legal: list[int] = []
    state.list_actions(legal)
    return legal or stuck()
