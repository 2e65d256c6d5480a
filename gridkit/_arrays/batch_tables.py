"""The arrays that `_jit.batch_kernel` reads and writes. Each game of a batch has a slot in them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

SKIP, SHOW, PLAY, BEGIN = range(4)  # A slot's job. Every job but SKIP ends by showing the game.
SEED_SPAN = 2**53
GOLDEN = 0x61C8864680B583EB  # Spreads actions over a hash table.
UNKNOWN = END = -1  # In `Index.rows`; in `Index.paths`.
MORE = -(2**63)  # In `Slots.offers`, for a click that completes no move.
UNLISTED = "a legal move is not among all_moves()"
NO_CELL = "a click on any cell would continue a move, so none can confirm it; use all_moves()"


class Description(NamedTuple):
    """What all the games share."""

    program: Any
    blank: Any
    cells_start: int
    cells: Any
    """Where each cell's code is in `State.cells`, row by row."""
    palette: Any
    """A cell's planes, by observer and code."""
    depth: int
    click_plane: int
    """-1 if actions are not clicks."""
    actions: Any
    """The state's action for each of the environment's, if these are not clicks."""
    can_mark: bool
    """Whether `mark_actions` gives the mask."""
    pays_score: bool
    illegal_loses: bool
    max_steps: int


class Index(NamedTuple):
    """A hash table from a state's action to a row: its number, or else its first row of `paths`."""

    keys: Any
    rows: Any
    shift: int
    paths: Any
    """Each way to click an action has a row, padded with `END`. A row of `END` follows its last."""

    @staticmethod
    def of_numbers(row_by_action: Mapping[int, int], paths: Any = None) -> "Index":
        bits = (4 * len(row_by_action) + 1).bit_length()
        keys, rows = np.zeros(2**bits, np.int64), np.full(2**bits, UNKNOWN, np.int64)
        paths = np.full((1, 1), END, np.int64) if paths is None else paths
        index = Index(keys, rows, 64 - bits, paths)
        for action, row in row_by_action.items():
            index.put(action, row)
        return index

    def put(self, action: int, row: int) -> None:
        """Enter a new action. The table must have room to spare."""
        slot = action * GOLDEN % 2**64 >> self.shift
        while self.rows[slot] != UNKNOWN:
            slot = (slot + 1) % len(self.rows)
        self.keys[slot], self.rows[slot] = action, row


class ClickIndex:
    """An `Index` of paths that grows as actions are met, which may go on for a whole run.

    Its arrays at least double when they fill, so an action costs the same however many are known.
    """

    def __init__(self, paths_by_action: Mapping[int, Sequence[tuple[int, ...]]]) -> None:
        self.index = Index.of_numbers({})
        self._starts: dict[int, int] = {}
        self._used = 0
        for action, paths in paths_by_action.items():
            self.add(action, paths)

    def add(self, action: int, paths: Sequence[tuple[int, ...]]) -> None:
        start = self._starts[action] = self._used
        self._used += len(paths) + 1
        self._make_room(self._used, 1 + max(map(len, paths)))
        for row, path in enumerate(paths, start):
            self.index.paths[row, : len(path)] = path
        if 2 * len(self._starts) > len(self.index.keys):
            self.index = Index.of_numbers(self._starts, self.index.paths)
        else:
            self.index.put(action, start)

    def _make_room(self, rows: int, width: int) -> None:
        has_rows, has_width = self.index.paths.shape
        if rows > has_rows or width > has_width:
            more = [(0, rows if rows > has_rows else 0), (0, max(0, width - has_width))]
            paths = np.pad(self.index.paths, more, constant_values=END)
            self.index = self.index._replace(paths=paths)


class Shared(NamedTuple):
    """What is kept of each slot, whether the kernel plays it or Python does."""

    seeds: Any
    """Of each slot's next game."""
    streams: Any
    """The generators of the seeds after that."""
    players: Any
    """The observers."""
    masks: Any

    @staticmethod
    def blank(count: int, actions: int) -> "Shared":
        seeds, streams = np.zeros(count, np.uint64), np.zeros((count, 1), np.uint64)
        return Shared(
            seeds, streams, np.zeros(count, np.int64), np.zeros((count, actions), np.int8)
        )


class Slots(NamedTuple):
    """How the kernel's own games stand between steps."""

    states: Any
    randoms: Any
    steps: Any
    forfeited: Any
    offers: Any
    """The state's action that each click in the mask completes, or `MORE`."""
    clicks: Any
    click_counts: Any
    unknown: Any
    """Whether the slot has a legal action that the index lacks."""
    legal: Any
    """Room to list one game's actions."""

    @staticmethod
    def blank(count: int, words: int, offers: int, most_actions: int) -> "Slots":
        return Slots(
            states=np.zeros((count, words), np.int64),
            randoms=np.zeros((count, 1), np.uint64),
            steps=np.zeros(count, np.int64),
            forfeited=np.zeros(count, np.bool_),
            offers=np.zeros((count, offers), np.int64),
            clicks=np.zeros((count, 0), np.int64),
            click_counts=np.zeros(count, np.int64),
            unknown=np.zeros(count, np.bool_),
            legal=np.zeros(most_actions, np.int64),
        )


class Results(NamedTuple):
    """What one step gives."""

    arrays: Any
    """Each observation, flattened."""
    rewards: Any
    """By slot and player."""
    own_rewards: Any
    """Of the players who acted."""
    terminated: Any
    truncated: Any
    illegal: Any

    @staticmethod
    def blank(count: int, size: int, players: int) -> "Results":
        flags = (np.zeros(count, np.bool_) for _ in range(3))
        arrays = np.empty((count, size), np.float32)
        return Results(arrays, np.zeros((count, players)), np.zeros(count), *flags)
