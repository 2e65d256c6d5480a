"""A vector environment's games as packed states, which one call of a kernel steps."""

from typing import Any

import numpy as np

from gridkit._arrays.batch_tables import (
    SHOW,
    SKIP,
    ClickIndex,
    Description,
    Index,
    Results,
    Shared,
    Slots,
)
from gridkit._arrays.native import Native, native_of, plays_as_its_state
from gridkit._rules.rules import Rules
from gridkit._rules.secrets import SecretRules
from gridkit._values.board import Board
from gridkit._values.errors import PluginError
from gridkit.adapters._clues import clue_planes
from gridkit.adapters._setup import Setup


def obstacle(setup: Setup) -> str | None:
    """Why the kernel cannot play a game; `None` if it can, given that the rules compile."""
    rules: Any = setup.rules
    if not plays_as_its_state(rules):
        return "it is not played by array rules alone"
    if type(rules).deal is not Rules.deal:
        return "its deal() runs as Python for each game"
    if isinstance(rules, SecretRules):
        return "its players' views are made by Python"
    if any(rules.features(cell) is None for cell in rules.cell_values):
        return "its cells have no features()"
    if rules._overrides("all_moves") and not rules.new_state().actions:
        return "its state does not list the actions of its all_moves()"
    return None


class CompiledGames:
    """The slots of a batch, and the tables that tell the kernel what the game's integers mean."""

    def __init__(self, setup: Setup, native: Native, count: int) -> None:
        self._setup, self._native = setup, native
        self._paths: dict[int, list[tuple[int, ...]]] = {}
        self._describe()
        offers = setup.actions.count * setup.actions.are_clicks
        self._slots = Slots.blank(count, native.words, offers, native.most_actions)

    def _describe(self) -> None:
        setup, native = self._setup, self._native
        sample, planes, (rows, cols, depth) = setup.sample, setup.planes, setup.shape
        self._clues = clue_planes(sample.layout, rows, cols)
        # Any byte may be a code: a hole in the board is EDGE, and shows as the first value does.
        values = [*native.cell_values, *[native.cell_values[0]] * (256 - len(native.cell_values))]
        painted = planes.paint(Board.from_rows([values]), None)
        palette = np.zeros((len(setup.players), 256, depth), np.float32)
        for colors, player in zip(palette, setup.players, strict=True):
            colors[:, : painted.shape[2]] = planes.mark(painted.copy(), player, ())[0]
        actions = self._state_actions()
        self._game = Description(
            program=native.program,
            blank=native.blank,
            cells_start=native.cells_start,
            cells=np.array(list(native.grid), np.uint32),
            palette=palette,
            depth=depth,
            click_plane=planes.width if setup.actions.are_clicks else -1,
            actions=np.array([action or 0 for action in actions], np.int64),
            can_mark=native.lists_by_test and bool(actions) and tuple(actions) == native.actions,
            pays_score=len(setup.players) == 1 and sample.score is not None,
            illegal_loses=setup.illegal == "lose",
            max_steps=min(setup.max_steps or 0, 2**62),
        )
        numbers = {action: n for n, action in enumerate(actions) if action is not None}
        self._clicks = ClickIndex(self._paths)
        self._index = Index.of_numbers(numbers) if actions else self._clicks.index

    def _state_actions(self) -> list[int | None]:
        """The state's action for each of `all_moves`, which rules may order as they like."""
        by_move = {self._native.move(action): action for action in self._native.actions}
        return [by_move.get(move) for move in self._setup.actions.moves]

    def step(self, shared: Shared, jobs: Any, actions: Any, results: Results) -> None:
        from gridkit._jit.batch_kernel import step

        given = jobs
        while True:
            tables = self._game, self._index, self._slots, shared
            if not self._call(step, *tables, jobs, actions, results):
                break
            jobs = np.where(self._slots.unknown, np.int8(SHOW), np.int8(SKIP))
            self._learn_clicks()
        if self._clues is not None:
            shown = results.arrays.reshape(-1, *self._setup.shape)
            shown[given != SKIP, ..., -self._clues.shape[2] :] = self._clues

    def _learn_clicks(self) -> None:
        """Ask the rules for the gestures of actions that the kernel has met for the first time."""
        from gridkit._jit.batch_kernel import list_actions

        slots, native = self._slots, self._native
        for state in slots.states[slots.unknown]:
            count = self._call(list_actions, native.program, state, slots.legal)
            for action in slots.legal[:count].tolist():
                if action not in self._paths:
                    self._paths[action] = self._setup.actions.paths(native.move(action))
                    self._clicks.add(action, self._paths[action])
        slots.unknown[:] = False
        self._index = self._clicks.index
        more = self._index.paths.shape[1] - slots.clicks.shape[1]
        self._slots = slots._replace(clicks=np.pad(slots.clicks, [(0, 0), (0, more)]))

    def _call(self, kernel: Any, *arguments: Any) -> int:
        try:
            return int(kernel(*arguments))
        except Exception as error:
            raise PluginError(
                f'the rules of {self._setup.name} failed: {error!r}; backend="python" shows where'
            ) from error

    def __getstate__(self) -> tuple[Any, ...]:
        return self._setup, self._paths, self._slots

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._setup, self._paths, slots = state
        # The address of the compiled rules differs from one process to another.
        native = native_of(self._setup.rules, backend="compiled", kernel="batch_kernel")
        assert native is not None
        self._native, self._slots = native, Slots(*map(np.array, slots))  # Copies can be written.
        self._describe()
