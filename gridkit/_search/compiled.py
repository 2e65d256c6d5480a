"""Runs the exact searches' kernels. Import it only once `native_of` has loaded them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gridkit._arrays.native import Native
from gridkit._jit import graph_kernel, proof_kernel, table_kernel
from gridkit._jit.keys_kernel import DONE, FULL, HAS_CHANCE, IS_STUCK, Keys
from gridkit._search.budget import Budget, Steps
from gridkit._search.expanding import refuse_chance
from gridkit._search.graph import Purpose
from gridkit._search.positions import stuck
from gridkit._search.prover import DEEPEST
from gridkit._search.state_position import StatePosition
from gridkit._values.minimax import WIN

_FUEL = 1 << 21  # Words of states copied in one call, which is then about a millisecond long.
_FIRST_TABLE = 1 << 16  # Words.
_FULLEST = 0.75  # The share of a graph's slots that may be used.


class Packed:
    """One game's packed states."""

    def __init__(self, native: Native, root: StatePosition) -> None:
        self.native, packing = native, root.machine.packing
        self.cells = range(native.cells_start, native.cells_start - (-len(root.cells()) // 8))
        self.keys = Keys.of(packing.key_spans(), self.cells)
        self.fuel = 1 + _FUEL // (native.words + 100)

    def state(self, position: Any) -> Any:
        return np.frombuffer(position.packed(), np.int64).copy()

    def check(self, status: int) -> None:
        """Raise if a kernel has found the game at fault."""
        if status == HAS_CHANCE:
            refuse_chance()
        if status == IS_STUCK:
            stuck()


class CompiledTable:
    """It starts small and doubles. The system provides the memory only as that is touched."""

    def __init__(self, memory: int) -> None:
        most = min(memory // 8, table_kernel.MOST_BUCKETS * table_kernel.BUCKET)
        room = np.zeros((1 << most.bit_length() - 1) + table_kernel.BUCKET, np.uint64)
        self._room = room[-room.ctypes.data % 64 // 8 :][: len(room) - table_kernel.BUCKET]
        self.words, self._stored = self._room[:_FIRST_TABLE], 0

    def note_stored(self, entries: int) -> None:
        self._stored += entries
        if 4 * self._stored > len(self.words) < len(self._room):
            self.words = self._room[: 2 * len(self.words)]
            table_kernel.spread(self.words)


class CompiledProver:
    def __init__(
        self,
        game: Packed,
        table: CompiledTable,
        aliases: Sequence[tuple[Any, Any]],
        budget: Budget,
        memory: int,
    ) -> None:
        self._game, self._table, self._budget, native = game, table, budget, game.native
        states = memory // (8 * native.words + proof_kernel.FRAME.itemsize)
        if states < 8:
            raise budget.out_of_memory("the positions are too large")
        self._stack = proof_kernel.Stack.blank(
            plies=min(DEEPEST, states // 3),
            children=min(DEEPEST * native.most_actions, memory // 2 // proof_kernel.CHILD.itemsize),
            spares=min(native.most_actions + 1, states // 6),
            words=native.words,
            most_actions=native.most_actions,
        )
        self._searches = np.zeros(1, proof_kernel.SEARCH)
        self._search = search = self._searches[0]
        search["cells_start"], search["cell_words"] = game.cells.start, len(game.cells)
        search["down"] = native.grid.down
        rows = sorted((self._hash(image)[0], *self._hash(kept)) for image, kept in aliases)
        self._aliases = np.array(rows, np.uint64).reshape(-1, 3)

    @property
    def met_cycle(self) -> bool:
        return bool(self._search["met_cycle"])

    def test(self, position: Any, goal: int) -> Steps[tuple[int, Any]]:
        game, search, stack, root = self._game, self._search, self._stack, self._stack.frames[0]
        stack.states[0], search["ply"] = game.state(position), 0
        root["check"], root["slot"] = self._hash(position)
        root["goal"], root["best"], root["next"], root["work"] = goal, -WIN, -1, search["work"]
        root["relies_on"] = proof_kernel.NO_PLY
        while True:
            before, search["stored"] = int(search["work"]), 0
            status = proof_kernel.prove(
                game.native.program, game.keys, self._aliases, self._table.words, self._searches,
                stack, game.fuel,
            )  # fmt: skip
            game.check(status)
            if status == FULL:
                raise self._budget.out_of_memory(f"a line is longer than {search['ply']:,} plies")
            self._table.note_stored(int(search["stored"]))
            yield int(search["work"]) - before
            if status == DONE:
                return int(root["best"]), game.native.move(root["action"])

    def _hash(self, position: Any) -> tuple[int, int]:
        check, slot = proof_kernel.position_hash(self._game.keys, self._game.state(position))
        return check, slot


class CompiledGraph:
    def __init__(
        self, game: Packed, root: StatePosition, purpose: Purpose, budget: Budget, memory: int
    ) -> None:
        self.counts = [1]
        self.solution: list[Any] | None = None
        self._game, self._budget, self._memory = game, budget, memory
        self._keeps_graph, native = purpose == "score", game.native
        self._searches = np.zeros(1, graph_kernel.SEARCH)
        self._search = search = self._searches[0]
        search["count"], search["seeks_win"], search["winning_parent"] = 1, purpose == "win", -1
        search["first_recent"] = 1
        self._scratch = graph_kernel.Scratch.blank(native.words, native.most_actions)
        self._scratch.states[0] = game.state(root)
        room = 2 * len(self._scratch.batch)
        self._store = graph_kernel.Store.blank(int(room / _FULLEST), room, self._keeps_graph)
        self._edges = np.zeros(room * self._keeps_graph, np.int32)
        graph_kernel.number_of(game.keys, self._store, self._scratch.states[0], True)

    def grow(self) -> Steps[bool]:
        game, search, status = self._game, self._search, None
        search["depth"], search["end"] = len(self.counts) - 1, search["count"]
        self._make_room_for_layer()
        while status != DONE:
            before = int(search["edges"])
            status = graph_kernel.expand(
                game.native.program, game.keys, self._searches, self._store, self._edges,
                self._scratch, game.fuel,
            )  # fmt: skip
            game.check(status)
            if status == FULL:
                self._enlarge()
            yield int(search["edges"]) - before
        if (number := search["winning_parent"]) >= 0:
            actions = [search["winning_action"]]
            while number:
                actions.append(self._store.actions[number])
                number = self._store.parents[number]
            self.solution = list(map(game.native.move, reversed(actions)))
            return False
        if found := int(search["count"] - search["end"]):
            self.counts.append(found)
        return found > 0

    def score_all(self) -> Steps[None]:
        self._search["next"], self._search["has_changed"], fuel = 0, True, 16 * self._game.fuel
        while graph_kernel.sweep(self._searches, self._store, self._edges, fuel) != DONE:
            yield self._game.fuel

    def score(self, position: Any) -> int:
        game = self._game
        number = graph_kernel.number_of(game.keys, self._store, game.state(position), False)
        return int(self._store.scores[number])

    def _free(self) -> int:
        return self._memory - _bytes_in([*self._store, *self._scratch, self._edges])

    def _full(self) -> Exception:
        return self._budget.out_of_memory(
            f"there are more than {self._search['count']:,} positions"
        )

    def _make_room_for_layer(self) -> None:
        scratch, words = self._scratch, self._game.native.words
        if (depth := len(scratch.path)) < len(self.counts):
            if 2 * _bytes_in([scratch.states, scratch.path]) > self._free():
                raise self._budget.out_of_memory(f"a line is longer than {depth:,} plies")
            scratch.states.resize((2 * depth, words), refcheck=False)
            scratch.path.resize(2 * depth, refcheck=False)
        wanted = 2 * (self.counts[-1] + len(scratch.batch))
        rows = min(wanted, min(self._memory // 16, self._free()) // (8 * words))
        if rows >= 2 * len(scratch.recent):
            scratch.recent.resize((1 << rows.bit_length() - 1, words), refcheck=False)
            self._search["first_recent"] = self._search["count"]

    def _enlarge(self) -> None:
        """Double whatever is full, or take as much as the memory allows."""
        search, old, batch = self._search, self._store, len(self._scratch.batch)
        if self._keeps_graph and search["edges"] + batch > len(self._edges):
            if (more := min(len(self._edges) // 2 + batch, self._free() // 4)) < batch:
                raise self._full()
            self._edges.resize(len(self._edges) + more, refcheck=False)
            return
        # The other arrays grow in place, after the old table has gone.
        table = _bytes_in([old.checks, old.numbers])
        rest, free = _bytes_in(old) - table, self._free()
        growth = min(2, free / table, 1 + free / (table + rest), 2**31 / len(old.checks))
        slots = int(len(old.checks) * growth)
        if growth < 1.1 or (positions := int(slots * _FULLEST)) < search["count"] + batch:
            raise self._full()
        numbers = np.zeros(slots * self._keeps_graph, np.int32)
        self._store = old._replace(checks=np.zeros(slots, np.uint64), numbers=numbers)
        graph_kernel.rehash(old, self._store)
        del old
        store = self._store
        for array in (store.parents, store.actions, store.scores, store.signs, store.edge_ends):
            array.resize(positions if len(array) else 0, refcheck=False)


def _bytes_in(arrays: Sequence[Any]) -> int:
    return sum(array.nbytes for array in arrays)
