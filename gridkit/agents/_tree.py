"""The tree that Monte Carlo searches grow, in Python. Subclasses select moves and value leaves.

A node is a position as the players see it, and keeps its moves' totals for the player to move,
which takes care of passes, repeated turns and any number of players.

- A move that draws a random number has a child for each result that has come up.
- With secrets, each simulation plays a fresh determinization (information set MCTS).
- In a round of simultaneous moves each player has one node, whatever the others chose (decoupled).
- Any other move is *sure*. Exact values pass up through sure moves (MCTS-Solver).
"""

import abc
import math
import random
import time
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from gridkit._engine.game import Game
from gridkit._engine.internal import board_key, random_state, sealed_moves
from gridkit._rules.secrets import SimultaneousRules
from gridkit._search.positions import Steppable, is_scored, may_end, stuck
from gridkit._values.random import Random
from gridkit.agents._analysis import Analysis, Candidate, best_of, summarize
from gridkit.agents._evaluating import Returns

_KEPT_CELLS = 2_000_000  # Nodes keep their positions, to save replaying, up to about this size.
_MOST_PROBED = 1 << 22  # Cells copied to try every move of one position.
_FEW_MOVES = 8
_WANDER = 0.1  # The share of simultaneous moves that are random, lest players fall into step.


class Proof(NamedTuple):
    returns: Returns
    line: tuple[Any, ...]


class Node:
    __slots__ = (
        "children", "counts", "moves", "open", "player", "position", "priors", "proof", "proofs",
        "total", "totals", "tried", "visits",
    )  # fmt: skip

    def __init__(self, position: Steppable) -> None:
        self.player, self.moves = position.turn.player, list(position.legal_moves() or stuck())
        size = len(self.moves)
        self.counts, self.totals = [0] * size, [0.0] * size
        self.visits, self.total = 0, 0.0
        self.open = list(range(size))  # The moves that are not proven to lose.
        self.tried: list[int] = []  # In the order of their first visits, which breaks ties.
        self.priors: list[float] = []
        self.children: dict[Hashable, Node] = {}  # A sure move's child is under its index.
        self.proofs: dict[int, Proof] = {}
        self.proof: Proof | None = None
        self.position: Steppable | None = None

    def indexes(self, moves: Sequence[Any]) -> list[int]:
        """The indexes of the moves that a determinization allows. New moves are added."""
        if list(moves) == self.moves:
            return self.open
        known = {move: index for index, move in enumerate(self.moves)}
        for move in moves:
            if known.setdefault(move, len(self.moves)) == len(self.moves):
                self.open.append(len(self.moves))
                self.moves.append(move)
                self.counts.append(0)
                self.totals.append(0.0)
                self.priors.append(1 / len(moves))
        return [known[move] for move in moves]

    def candidates(self) -> list[Candidate]:
        """By index: the moves that were tried or proven, and one of the others."""
        untried = [self.counts.index(0)] if 0 in self.counts else []
        found = []
        for index in dict.fromkeys([*self.tried, *self.proofs, *untried]):
            count, proof = self.counts[index], self.proofs.get(index)
            value = proof.returns[self.player] if proof else self.totals[index] / (count or 1)
            found.append(Candidate(index, count, value, len(proof.line) if proof else 0))
        return found


class Tree(abc.ABC):
    def __init__(self, game: Game[Any, Any], start: Steppable, deadline: float) -> None:
        """`game` is a determinization, whose random numbers seed the search from its `start`."""
        self._chance = Random(game.turn.random.below(2**64))
        self._random = random.Random(self._chance.below(2**64))
        self.game, self._deadline, self._seat = game, deadline, game.turn.player
        self._is_hidden, self._is_scored = game.rules.has_secrets, is_scored(game)
        self._is_simultaneous = isinstance(game.rules, SimultaneousRules)
        self._can_prove = not (self._is_hidden or self._is_simultaneous)
        self._has_rivals = len(game.players) > 1
        self._low, self._high = (math.inf, -math.inf) if self._is_scored else (-1.0, 1.0)
        self._cells = game.board.rows * game.board.cols
        self._positions_left = _KEPT_CELLS // (self._cells + 100)
        self._path: list[tuple[Node, int]] = []
        self._leaf: tuple[Node, Hashable]
        self._shortest_game = math.inf  # In moves from the root, of those that were rolled out.

        self.root = Node(start)
        self.root.position = start
        if self._can_prove and (win := self._immediate_win(start)):
            self._path = [(self.root, self.root.moves.index(win.line[0]))]
            self._prove(Proof(win.returns, ()))

    @abc.abstractmethod
    def _select(self, node: Node, choices: list[int]) -> int:
        """The index of the move to try."""

    @abc.abstractmethod
    def _grows_at_once(self, node: Node, index: int) -> bool:
        """Whether a position new to the tree, after that move, gets a node without a value."""

    def descend(self) -> Steppable | None:
        """Go down to a leaf, for the caller to value and `back_up`; `None` if that is done."""
        node = round_start = self.root
        path = self._path = []
        # It stays None for as long as the nodes have their own positions.
        position: Any = self._copy(node) if self._is_hidden else None
        while node.proof is None:
            choices = node.indexes(position.legal_moves()) if self._is_hidden else node.open
            if self._is_simultaneous and self._random.random() < _WANDER:
                index = choices[int(self._random.random() * len(choices))]
            else:
                index = self._select(node, choices)
            path.append((node, index))
            if index in node.proofs:
                self.back_up(node.proofs[index].returns)
                return None
            child = node.children.get(index)
            if position is None:
                if child is not None and child.position is not None:
                    node = child
                    continue
                position = self._copy(node)
            drawn = random_state(position.turn.random)
            position.advance(node.moves[index])
            if child is None:
                is_sure = self._can_prove and random_state(position.turn.random) == drawn
                if self._settles(position, is_sure):
                    return None
                if sealed_moves(position.turn):
                    self._leaf = round_start, position.turn.player
                else:
                    self._leaf = node, index if is_sure else (index, self._seen(position))
                child = self._leaf[0].children.get(self._leaf[1])
                if child is None:
                    if not self._grows_at_once(node, index):
                        return position  # type: ignore[no-any-return]
                    child = self.grow(position.copy())
            node = child
            if not sealed_moves(position.turn):
                round_start = node
        self.back_up(node.proof.returns)
        return None

    def grow(self, position: Steppable) -> Node:
        """Give the leaf a node, which may keep the position."""
        parent, key = self._leaf
        node = parent.children[key] = Node(position)
        if self._positions_left > 0 and parent.position is not None and type(key) is int:
            self._positions_left -= 1
            node.position = position
        return node

    def back_up(self, returns: Returns) -> None:
        if self._is_scored:
            value = returns[self._seat]
            self._low, self._high = min(self._low, value), max(self._high, value)
        for node, index in self._path:
            value = returns[node.player]
            node.visits += 1
            node.total += value
            if not node.counts[index]:
                node.tried.append(index)
            node.counts[index] += 1
            node.totals[index] += value

    def _best(self, node: Node) -> int:
        index: int = best_of(node.candidates(), self._is_scored).move
        return index

    def best(self, game: Game[Any, Any]) -> Any:
        """The move for the real game."""
        move = self.root.moves[self._best(self.root)]
        if self._is_hidden and not game.can_play(move):  # It was legal only in a determinization.
            return self.analysis(game.legal_moves()).move
        return move

    def analysis(self, moves: Sequence[Any]) -> Analysis[Any]:
        line: list[Any] = []
        node: Node | None = self.root
        while node is not None and (node.visits or node.proofs):
            index = self._best(node)
            if index in node.proofs:
                line += node.proofs[index].line
                break
            line.append(node.moves[index])
            node = node.children.get(index)
        tried = (each._replace(move=self.root.moves[each.move]) for each in self.root.candidates())
        return summarize(moves, tried, line, self._is_scored)

    def _copy(self, node: Node) -> Steppable:
        assert node.position is not None
        return node.position.imagine(self._chance, self._seat if self._is_hidden else None)

    def _seen(self, position: Steppable) -> int:
        """What tells one result of a move from another, leaving secrets out."""
        turn = position.turn
        if self._is_hidden:
            return hash((board_key(turn.board), turn.player, turn.score))
        return hash(position.key())

    def _settles(self, position: Steppable, is_sure: bool) -> bool:
        """Back up the value of the position after the path's last move, if it is known already."""
        if position.outcome is not None:
            proof: Proof | None = Proof(position.returns(), ())
        else:
            proof = self._immediate_win(position) if is_sure and self._is_worth_a_look() else None
        if proof is None:
            return False
        self.back_up(proof.returns)
        if is_sure:
            self._prove(proof)
        return True

    def _is_worth_a_look(self) -> bool:
        """Whether to try every move of the leaf for a win, which costs about one rollout.

        After the root's moves, that rules out the worst blunders however short the search is.
        Deeper down it pays where moves are few, and games have been seen to end so soon.
        """
        node, index = self._path[-1]
        if node.counts[index] or not self._has_rivals:
            return False
        is_late = len(self._path) + 1 >= self._shortest_game
        return node is self.root or (is_late and len(node.moves) <= _FEW_MOVES)

    def _immediate_win(self, start: Steppable) -> Proof | None:
        now, undrawn = time.monotonic(), random_state(start.turn.random)
        if self._is_scored or len(moves := start.legal_moves()) * self._cells > _MOST_PROBED:
            return None
        stop = now + (self._deadline - now) / 2
        for move in moves:
            if time.monotonic() > stop:
                break
            if not may_end(start, move):
                continue
            after = start.copy()
            after.advance(move)
            is_sure_end = after.outcome and random_state(after.turn.random) == undrawn
            if is_sure_end and (returns := after.returns())[start.turn.player] == 1:
                return Proof(returns, (move,))
        return None

    def _prove(self, proof: Proof) -> None:
        """Record the proof of the position after the path's last move, and all that follows."""
        below = None
        for node, index in reversed(self._path):
            if below is not None and node.children.get(index) is not below:
                return
            node.proofs[index] = Proof(proof.returns, (node.moves[index], *proof.line))
            result = 0 if self._is_scored else proof.returns[node.player]
            if result == -1:
                node.open.remove(index)
            if result != 1 and len(node.proofs) < len(node.moves):
                return
            below, proof = node, node.proofs[self._best(node)]
            node.proof = proof
