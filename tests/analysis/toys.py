"""Games on a random graph, with cycles, passes and repeated turns, and plain searches of them."""

import itertools

import attrs

from gridkit import Board, Outcome, Rules, Start, Step
from gridkit.compiled import EMPTY, ArrayRules, NamedMove, State, pair, unpair

ACTIONS = 3
NO_MOVE = -1


@attrs.frozen
class Map:
    """Each node has a mover and successors, or else an end: who wins there, with 0 for a draw."""

    movers: tuple[int, ...] = (1,)
    successors: tuple[int, ...] = (0, NO_MOVE, NO_MOVE)
    """`ACTIONS` for each node."""
    ends: tuple[int, ...] = (-1,)
    """-1 where the game goes on. In a solo game, 2 is a loss."""
    seats: int = 2
    root: int = 0

    @property
    def players(self):
        return tuple("ab"[: self.seats])

    def moves(self, node):
        row = self.successors[ACTIONS * node : ACTIONS * (node + 1)]
        return {str(a): to for a, to in enumerate(row) if to != NO_MOVE and self.ends[node] < 0}


def random_map(random, size, seats=2, cycles=True):
    """The options of a game in which about a fifth of the nodes are ends."""
    ends = [
        random.below(3) if node and (random.below(5) == 0 or node == size - 1) else -1
        for node in range(size)
    ]
    successors = []
    for node, action in itertools.product(range(size), range(ACTIONS)):
        low = max(node - 4, 0) if cycles and random.below(2) else min(node + 1, size - 1)
        to = low + random.below(min(6, size - low))
        successors.append(NO_MOVE if action and random.below(4) == 0 else to)
    movers = tuple(1 + random.below(seats) for _ in range(size))
    return {"movers": movers, "successors": tuple(successors), "ends": tuple(ends), "seats": seats}


@attrs.frozen
class PlainMap(Map, Rules):
    def start(self, random):
        player = self.players[self.movers[self.root] - 1]
        return Start(Board(1, 1, None), state=self.root, player=player)

    def legal_moves(self, turn):
        return [NamedMove(text) for text in self.moves(turn.state)]

    def apply(self, turn, move):
        node = self.moves(turn.state)[move.text]
        if (end := self.ends[node]) < 0:
            return Step({}, state=node, player=self.players[self.movers[node] - 1])
        winner = self.players[end - 1] if 0 < end <= self.seats else None
        return Step({}, state=node, outcome=Outcome(winner, "the end", is_draw=not end))


class MapState(State):
    def __init__(self, rules):
        super().__init__(1, 1, players=rules.seats)
        self.actions = tuple(range(ACTIONS))
        self.movers, self.successors, self.ends = rules.movers, rules.successors, rules.ends
        self.node, self.player, self.seats = rules.root, rules.movers[rules.root], rules.seats

    def is_legal(self, action):
        return self.successors[ACTIONS * self.node + action] != NO_MOVE

    def play(self, action):
        self.node = self.successors[ACTIONS * self.node + action]
        self.player, end = self.movers[self.node], self.ends[self.node]
        if end == 0:
            self.draw()
        elif end > self.seats:
            self.lose()
        elif end > 0:
            self.win(end)


@attrs.frozen
class ArrayMap(Map, ArrayRules):
    def new_state(self):
        return MapState(self)

    def move_for(self, grid, action):
        return NamedMove(str(action))


def winning_distances(rules, player):
    """For each node from which `player` can force a win, the plies that it takes."""
    found = {node: 0 for node, end in enumerate(rules.ends) if end == player}
    for plies in itertools.count(1):
        more = {
            node: plies
            for node, mover in enumerate(rules.movers)
            if node not in found and rules.ends[node] < 0
            if (any if mover == player else all)(to in found for to in rules.moves(node).values())
        }
        if not more:
            break
        found |= more
    return found


def values_for(rules, player):
    wins, losses = winning_distances(rules, player), winning_distances(rules, 3 - player)
    return [(node in wins) - (node in losses) for node in range(len(rules.ends))]


def plain_counts(game, depth=None):
    """Breadth-first search by the public API alone."""

    def key(game):
        if not game.is_over:
            return game.key()
        return game.board.snapshot(), game.score, tuple(game.returns().values())

    counts, layer, seen = [], [game], {key(game)}
    while layer and (depth is None or len(counts) <= depth):
        counts.append(len(layer))
        parents, layer = layer if len(counts) - 1 != depth else [], []
        for parent in parents:
            for move in parent.legal_moves():
                (child := parent.copy()).play(move)
                if (found := key(child)) not in seen:
                    seen.add(found)
                    layer.append(child)
    return counts


def plain_value(game, known):
    """Minimax for the first player, in a game without cycles."""
    if game.is_over:
        return game.returns()[game.players[0]]
    if (key := game.key()) not in known:
        values = []
        for move in game.legal_moves():
            (child := game.copy()).play(move)
            values.append(plain_value(child, known))
        known[key] = (max if game.player == game.players[0] else min)(values)
    return known[key]


class ClobberState(State):
    """A stone captures a rival beside it. Whoever cannot move loses."""

    def __init__(self, rows, cols):
        super().__init__(rows, cols)
        grid = self.grid
        for at in grid:
            self.cells[at] = 1 + (grid.row(at) + grid.col(at)) % 2
        sides = ((at, at + step) for at in grid for step in grid.orthogonal)
        self.actions = tuple(pair(source, target) for source, target in sides if target in grid)

    def is_legal(self, action):
        source, target = unpair(action)
        return self.cells[source] == self.player and self.cells[target] == self.opponent

    def play(self, action):
        source, target = unpair(action)
        self.cells[source], self.cells[target] = EMPTY, self.player
        self.end_turn()
        if not any(self.is_legal(each) for each in self.actions):
            self.lose()


@attrs.frozen
class Clobber(ArrayRules):
    rows: int = 4
    cols: int = 5

    players = ("black", "white")

    def new_state(self):
        return ClobberState(self.rows, self.cols)
