"""Plays single moves on packed states, through `_jit.move_kernel`.

The kernel handles only integers, in a *workspace* that one thread at a time borrows. Python turns
them into moves and changes. A workspace is an array of words:

    settings | results | state | state before | log | changes | actions | actions before

It still holds the last position that it played, so a game that goes on from there copies nothing
in. Of the next legal actions, the kernel says how many at each end are as before, and only those
between are looked up.
"""

import struct
from operator import itemgetter
from typing import Any

from gridkit._arrays.tables import Tables

# The settings. From STATE on, each is where a part of the workspace starts.
PROGRAM, SIZE, CELLS_START, CELLS, ROOM, STATE, BEFORE, LOG, CHANGES, LEGAL, LEGAL_BEFORE = range(
    11
)
# The results. MOVER is 0 if the game is over, and CHANGE is the first of the changes.
MOVER, POINTS, RANDOM, CHANGED, CHANGE, LISTED, SAME_FIRST, SAME_LAST, HEADER = range(11, 20)


class _Workspace:
    __slots__ = ("address", "holds", "memory", "state", "words")

    def __init__(self, settings: list[int], length: int) -> None:
        import numpy as np

        array = np.zeros(length, np.int64)
        array[: len(settings)] = settings
        self.address: int = array.ctypes.data
        self.memory = array.data.cast("B")
        self.words = self.memory.cast("q")
        self.state = self.memory[8 * HEADER : 8 * settings[BEFORE]]
        self.holds: bytes | None = None


class CompiledMoves:
    """If the rules raise, the error propagates, and the workspace is dropped."""

    def __init__(self, tables: Tables, program: Any, kernel: Any) -> None:
        size, cells, room = tables.packing.words, len(tables.blank.cells), tables.most_actions
        settings = [program.ctypes.data, size, tables.packing.cells_start, cells, room, HEADER]
        for length in (size, size, cells, cells, room):
            settings.append(settings[-1] + length)
        self._settings, self._length = settings, settings[-1] + room
        self._changes_at, self._legal_at = settings[CHANGES], settings[LEGAL]
        self._tables, self._program = tables, program
        self._play, self._list = kernel.entry_points()
        self._results = struct.Struct(f"={8 * MOVER}x2qQ5q{8 * size}s").unpack_from
        self._names = (None, *tables.players)
        self._has_score = tables.blank._has_score
        self._spare: list[_Workspace] = []
        # Plain dicts, which are read faster than the tables' own.
        self._moves = tables.known_moves
        self._changes: dict[int, Any] = {}
        self._single_changes: dict[int, tuple[Any]] = {}

    def legal_moves(self, data: bytes) -> tuple[Any, ...]:
        space = self._borrow()
        space.state[:] = space.holds = data
        count = self._list(space.address)
        moves = self._moves_of(space.words[self._legal_at : self._legal_at + count])
        self._spare.append(space)
        return moves

    def play(self, data: bytes, moves: tuple[Any, ...], action: int, seed: int) -> Any:
        """The next packed state, the changes, and the next moves, player, score and random state.

        `moves` are those of `data`. If the action is not among them, the result is `None`.
        """
        try:
            space = self._spare.pop()
        except IndexError:
            space = self._borrow()
        if space.holds is not data:
            space.state[:] = space.holds = data
            self._list(space.address)
        if not self._play(space.address, action, seed):
            self._spare.append(space)
            return None
        player, score, seed, changed, key, listed, first, last, data = self._results(space.memory)
        if changed == 1:
            changes = self._single_changes.get(key) or self._changes_of([key])
        else:
            keys = space.words[self._changes_at : self._changes_at + changed].tolist()
            try:
                changes = itemgetter(*keys)(self._changes) if keys else ()
            except KeyError:
                changes = self._changes_of(keys)
        if first + last < listed:
            start = self._legal_at
            new = self._moves_of(space.words[start + first : start + listed - last])
            moves = moves[:first] + new + moves[len(moves) - last :] if first or last else new
        elif listed < len(moves):
            moves = moves[:first] + moves[len(moves) - last :]
        space.holds = data
        self._spare.append(space)
        return data, changes, moves, self._names[player], score if self._has_score else None, seed

    def _borrow(self) -> _Workspace:
        try:
            return self._spare.pop()
        except IndexError:
            return _Workspace(self._settings, self._length)

    def _moves_of(self, actions: Any) -> tuple[Any, ...]:
        if len(actions) > 1:
            try:
                return itemgetter(*actions.tolist())(self._moves)  # type: ignore[no-any-return]
            except KeyError:
                pass
        return tuple(map(self._tables.moves.__getitem__, actions))

    def _changes_of(self, keys: list[int]) -> tuple[Any, ...]:
        """Look them up the slow way. Some may be no change, as two codes can be equal cells."""
        found = {key: change for key in keys if (change := self._tables.changes[key])}
        self._changes.update(found)
        self._single_changes.update({key: (change,) for key, change in found.items()})
        return tuple(found.values())
