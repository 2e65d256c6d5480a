"""Monte Carlo tree search for any game of array rules: UCT, random rollouts, and proofs.

Nodes lie in one array, with the root first and the children of each side by side. A node's mean is
for the player who made its move. The tree grows ever more slowly as the array fills.

A move that draws a random number is a *chance node*. Its children are a linked list of the
positions that have come up, known by their hashes. A node is *solved* once its `best` move is
certain. The next simulation through it follows such moves to the end, which gives its exact value.
"""

from typing import Any

import numpy as np

from gridkit._jit.calls_kernel import (
    below,
    is_over,
    list_actions,
    mover,
    play,
    random_action,
    result,
    score,
)
from gridkit._jit.decorators import inline, jit
from gridkit._jit.keys_kernel import blank_program, copy

NODE = np.dtype(
    [
        ("action", "i8"),  # Or, below a chance node, the hash of the position.
        ("mean", "f8"),
        ("visits", "i8"),
        ("doubt", "f4"),  # One over the square root of the visits; 0 once the mean is exact.
        ("first", "i4"),  # The first child.
        ("count", "i4"),  # The number of children, or CHANCE.
        ("best", "i4"),  # The child that solves it, or 0.
        ("sibling", "i4"),  # The next position below the same chance node, or 0.
        ("proof", "i4"),  # The number of moves to the end, if the mean is exact; else 0.
    ]
)
CHANCE = -1
STEP = np.dtype([("node", "i8"), ("player", "i8")])  # The player is -1 where nobody chose.
SEARCH = np.dtype(
    [
        ("exploration", "f8"),
        ("is_scored", "i8"),
        ("cut", "i8"),  # The most moves in a rollout.
        ("endless_cut", "i8"),  # The cut from then on, if the first rollout reaches `cut`.
        ("low", "f8"),  # The range of the returns.
        ("high", "f8"),
        ("used", "i8"),  # Nodes.
        ("fuel", "i8"),  # About how many more moves this call may play.
        ("depth", "i8"),  # Of the path of a simulation that is under way; else 0.
        ("moves_left", "i8"),  # In its rollout.
    ]
)
_MOST_OUTCOMES = 64  # Further results of one chance move are rolled out, and get no node.
_FEW_MOVES = 8
_MOST_PROBED = 1 << 24  # Words copied to try every move of one position.


@inline
def _hash(state: Any) -> Any:
    key = np.uint64(0)
    for word in state:
        key = (key ^ np.uint64(word)) * np.uint64(0x9E3779B97F4A7C15)
        key ^= key >> np.uint64(29)
    return np.int64(key)


@inline
def _add_node(search: Any, nodes: Any, action: int) -> None:
    node = nodes[search.used]
    node.action, node.mean, node.visits, node.doubt = action, np.inf, 0, 0
    node.first = node.count = node.best = node.sibling = node.proof = 0
    search.used += 1


@inline
def _has_a_win(program: Any, search: Any, states: Any, out: Any, count: int, random: Any) -> Any:
    """Whether one of the `count` actions in `out` is sure to win at once. It is put first."""
    state, spare = states[1], states[2]
    if search.is_scored or count * len(state) > _MOST_PROBED:
        return False
    search.fuel -= count * (1 + len(state) // 64)
    for i in range(count):
        drawn = random[0]
        copy(state, spare)
        play(program, spare, out[i], random)
        if is_over(spare) and random[0] == drawn and result(spare, mover(state)) == 1:
            out[0] = out[i]
            return True
    return False


@inline
def _is_due(search: Any, nodes: Any, node: Any, siblings: int) -> Any:
    """Whether a leaf has earned children. Most are seen only a few times, and never need any.

    The bar rises as the array fills, which keeps the last of the room for the best lines.
    """
    free = 1 - search.used / len(nodes)
    return node.visits * free * free > 1 + siblings / 8


@inline
def _expand(search: Any, nodes: Any, node: Any, out: Any, count: int, random: Any) -> None:
    """Give a node its children, in a random order, if there is room."""
    if not count:
        raise ValueError("no action is legal, but the game is not over")
    if search.used + count <= len(nodes):
        node.first, node.count = search.used, count
        for left in range(count, 0, -1):
            i = below(random, left)
            _add_node(search, nodes, out[i])
            out[i] = out[left - 1]


@inline
def _select(search: Any, nodes: Any, node: Any) -> Any:
    if node.best:
        return np.int64(node.best)
    if node.count == 1:
        return np.int64(node.first)
    spread = search.high - search.low if search.high > search.low else 1.0
    reach = search.exploration * spread * np.sqrt(np.log(np.float32(node.visits + 1)))
    best, most = int(node.first), -np.inf
    for index in range(node.first, node.first + node.count):
        child = nodes[np.uint64(index)]
        promise = child.mean + reach * child.doubt
        best, most = (index if promise > most else best), max(promise, most)
    return best


@inline
def _outcome(search: Any, nodes: Any, chance: Any, key: int) -> Any:
    """The child of a chance node for the position with this hash; 0 if there is no room for it."""
    index, count = np.int64(chance.first), 0
    while index and nodes[index].action != key:
        index, count = np.int64(nodes[index].sibling), count + 1
    if not index and count < _MOST_OUTCOMES and search.used < len(nodes):
        index = search.used
        _add_node(search, nodes, key)
        nodes[index].sibling, chance.first = chance.first, index
    return index


@inline
def _descend(
    program: Any, search: Any, nodes: Any, path: Any, states: Any, out: Any, random: Any
) -> Any:
    """Play down the tree, and return the length of the path."""
    depth, node, siblings, state = 1, nodes[0], 0, states[1]
    while not is_over(state) and depth + 2 < len(path):
        if not node.count:
            is_due = depth == 1 or _is_due(search, nodes, node, siblings)
            # A new leaf is searched for a win if it follows the root, or if moves are few.
            if not is_due and (node.visits or (depth > 2 and siblings > _FEW_MOVES)):
                break
            count = list_actions(program, state, out)
            if _has_a_win(program, search, states, out, count, random):
                count, is_due = 1, True
            if is_due:
                _expand(search, nodes, node, out, count, random)
            if not node.count:
                break
        index, siblings, drawn = _select(search, nodes, node), node.count, random[0]
        path[depth].node, path[depth].player = index, mover(state)
        depth, node = depth + 1, nodes[index]
        play(program, state, node.action, random)
        if random[0] != drawn:
            node.count = CHANCE
            if is_over(state):
                break
            index = _outcome(search, nodes, node, _hash(state))
            if not index:
                break
            path[depth].node, path[depth].player = index, -1
            depth, node = depth + 1, nodes[index]
    return depth


@inline
def _solve(nodes: Any, parent: Any) -> None:
    """If every child is exact, mark the best: the quickest to gain, or the slowest to lose."""
    best = parent.first
    for index in range(parent.first, parent.first + parent.count):
        child, rival = nodes[index], nodes[best]
        if not child.proof:
            return
        is_better_timed = (child.proof < rival.proof) == (child.mean > 0)
        if child.mean > rival.mean or (child.mean == rival.mean and is_better_timed):
            best = index
    parent.best = best


@inline
def _back_up(search: Any, nodes: Any, path: Any, state: Any, is_exact: bool) -> None:
    if search.is_scored:
        search.low, search.high = min(search.low, score(state)), max(search.high, score(state))
    nodes[0].visits += 1
    for level in range(search.depth - 1, 0, -1):
        index, player = path[level].node, path[level].player
        node = nodes[index]
        node.visits += 1
        is_exact = is_exact and player >= 0 and node.count != CHANCE
        if player < 0:
            continue
        value = result(state, player) if is_over(state) or search.is_scored else 0.0
        if is_exact:
            parent = nodes[path[level - 1].node]
            node.mean, node.doubt, node.proof = value, 0, search.depth - level
            if value == 1 and not search.is_scored:
                parent.best = index
            elif not parent.best:
                _solve(nodes, parent)
            is_exact = parent.best == index
        else:
            share = 1 / node.visits
            node.mean = value if node.visits == 1 else node.mean + (value - node.mean) * share
            node.doubt = np.sqrt(np.float32(share))


def _simulate(
    program: Any,
    searches: Any,
    nodes: Any,
    path: Any,
    states: Any,
    out: Any,
    random: Any,
    simulations: int,
    fuel: int,
) -> None:
    """Search until the root is solved or has `simulations` visits, or for about `fuel` moves.

    It can stop within a rollout and go on in the next call, so slicing changes nothing.
    `states` has three rows: the root's, the simulation's, and a spare one.
    """
    search, root, state = searches[0], nodes[0], states[1]
    search.fuel = fuel
    while search.fuel > 0 and root.visits < simulations and not root.best:
        if not search.depth:
            copy(states[0], state)
            search.depth = _descend(program, search, nodes, path, states, out, random)
            search.moves_left = search.cut
            search.fuel -= search.depth + len(state) // 64
            if is_over(state):
                _back_up(search, nodes, path, state, True)
                search.depth = 0
                continue
        played, most = 0, min(search.moves_left, max(search.fuel, 1))
        while played < most and not is_over(state):
            play(program, state, random_action(program, state, out, random), random)
            played += 1
        search.moves_left -= played
        search.fuel -= played
        if is_over(state) or not search.moves_left:
            search.cut = search.endless_cut = search.cut if is_over(state) else search.endless_cut
            _back_up(search, nodes, path, state, False)
            search.depth = 0


simulate = jit(_simulate, _nrt=False)  # It allocates nothing, so it needs no reference counts.


def warm_up() -> None:
    """Compile the kernel, by a call with no fuel."""
    tables = np.zeros(1, SEARCH), np.zeros(1, NODE), np.zeros(1, STEP)
    rooms = np.zeros((3, 1), np.int64), np.zeros(1, np.int64), np.zeros(1, np.uint64)
    simulate(blank_program(), *tables, *rooms, 0, 0)
