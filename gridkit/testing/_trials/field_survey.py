"""Finding out, from random games, whether a field of the state follows from the board.

Two games with one board and different values prove that a field depends on history. The opposite
cannot be proved, but a count of pieces, a column's height and a king's square are all sums over the
cells. So the survey writes each move's change to the field as an equation in a weight for each
cell, and sees whether one set of weights fits them all.
"""

import contextlib
import itertools
from collections import Counter
from collections.abc import Callable, Hashable
from typing import Any, Literal, NamedTuple

from gridkit._engine.internal import frame_of
from gridkit._values.board import Change
from gridkit._values.random import Random
from gridkit.testing._trials.reordering import reorderings
from gridkit.testing._trials.subject import Subject
from gridkit.testing._trials.trial import random_moves
from gridkit.testing._trials.whole_states import state_fields

Source = Literal["board", "history", "unknown"]

_GAMES, _MOVES_A_GAME, _MOVES = 30, 150, 1000
_CONFIRMATIONS = 20  # Changes that the weights must predict, besides those that fixed them.
_PRIME = 2**61 - 1  # The equations are solved modulo this, which keeps the numbers small.


class _Step(NamedTuple):
    changes: tuple[Change[Any], ...]
    before: Any
    after: Any


def source_of(subject: Subject, name: str) -> Source:
    """What the field `name` depends on. It is surveyed once."""
    known = subject.memory.field_sources
    if name not in known:
        known[name] = _survey(subject, name)
    source: Source = known[name]
    return source


def is_numeric(value: Any) -> bool:
    """Whether a field is an integer, or a list of them."""
    return type(value) is int or (type(value) is tuple and {*map(type, value)} == {int})


def _survey(subject: Subject, name: str) -> Source:
    steps, comes_back = list[_Step](), False
    for seed in range(_GAMES):
        game, random = subject.create(subject.seed_for(seed)), Random(seed)
        first = value = state_fields(game).get(name)
        for move in random_moves(game, random, min(_MOVES_A_GAME, _MOVES - len(steps))):
            game.play(move)
            if game.is_over:
                break
            before, value = value, state_fields(game).get(name)
            steps.append(_Step(tuple(frame_of(game).diff), before, value))
            comes_back |= before != first == value
            for other in reorderings(game, random) if len(steps) % 16 == 0 else ():
                is_same = (other.board, other.player) == (game.board, game.player)
                if is_same and state_fields(other).get(name) != value:
                    return "history"
    if _is_sum(steps, lambda at, cell: cell) or _is_sum(steps, lambda at, cell: (at, cell)):
        return "board"
    with contextlib.suppress(TypeError):
        if len({step.after - step.before for step in steps}) == 1:  # It counts the moves.
            return "history"
    return "history" if comes_back else "unknown"


def _is_sum(steps: list[_Step], term: Callable[[Any, Any], Hashable]) -> bool:
    """Whether the field is a weighted sum of each cell's `term`, by Gaussian elimination."""
    if not all(is_numeric(step.before) and is_numeric(step.after) for step in steps):
        return False
    solved: dict[Hashable, dict[Hashable, int]] = {}  # By the weight that each equation gives.
    confirmations = 0
    for changes, before, after in steps:
        equation = Counter[Hashable]()
        for at, old, new in changes:
            equation["weight", term(at, new)] += 1
            equation["weight", term(at, old)] -= 1
        olds, news = (each if type(each) is tuple else (each,) for each in (before, after))
        for index, (a, b) in enumerate(itertools.zip_longest(olds, news, fillvalue=0)):
            equation["item", index] = a - b
        for weight, known in solved.items():
            if factor := equation.get(weight, 0) % _PRIME:
                equation.subtract({key: factor * n % _PRIME for key, n in known.items()})
        rest: dict[Any, int] = {key: n % _PRIME for key, n in equation.items() if n % _PRIME}
        if (free := next((key for key in rest if key[0] == "weight"), None)) is not None:
            inverse = pow(rest[free], -1, _PRIME)
            solved[free] = {key: n * inverse % _PRIME for key, n in rest.items()}
        elif rest:
            return False
        else:
            confirmations += before != after
    return confirmations >= _CONFIRMATIONS
