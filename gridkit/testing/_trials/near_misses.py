"""Things that are nearly moves, to try a game's legality check and parser with."""

import contextlib
import enum
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from gridkit._values.position import Position
from gridkit._values.random import Random
from gridkit.testing._trials.immutability import fields_of, with_fields
from gridkit.testing._trials.memory import Memory
from gridkit.testing._trials.trial import AnyGame, sample

JUNK_TEXT = "", " ", "?", "no such move", "-1", "0", "r0c0", "r999c999", "\0", "9" * 50
JUNK: tuple[object, ...] = (None, 1.5, (), [], object())
_LETTERS = "0123456789abcdefghijklmnopqrstuvwxyz -"


def illegal_moves_of(game: AnyGame, random: Random, memory: Memory | None = None) -> list[Any]:
    """Earlier moves, moves of other positions, legal ones slightly altered, and junk."""
    legal, memory = game.legal_moves(), memory or Memory()
    models = [*sample(legal, 4, random), *game.history[-2:], *sample(game.history, 3, random)]
    candidates = [*models, *sample(memory.about(game.rules).all_moves or (), 20, random)]
    for model in models:
        candidates += near_misses_of(model, game, memory, random, 8)
    moves = unlisted(candidates, game)
    texts = [*sample((*JUNK_TEXT, *JUNK), 6, random), *notations(sample(moves, 6, random))]
    return moves + [text for text in texts if not spells_a_legal_move(text, game)]


def unlisted(moves: Iterable[Any], game: AnyGame) -> list[Any]:
    listed = set(game.legal_moves())
    return [move for move in dict.fromkeys(moves) if move not in listed]


def notations(moves: Iterable[Any]) -> Iterator[str]:
    for move in moves:
        with contextlib.suppress(Exception):  # An altered move may have no notation.
            yield str(move)


def spells_a_legal_move(text: object, game: AnyGame) -> bool:
    try:
        return isinstance(text, str) and game.rules.parse(game.turn, text) in game.legal_moves()
    except Exception:
        return False


def misspelt(text: str, random: Random) -> list[str]:
    """A notation cut short, made longer, and with a character dropped, changed or moved on."""
    at, letter = random.below(len(text) or 1), random.choice(_LETTERS)
    head, old, tail = text[:at], text[at : at + 1] or "a", text[at + 1 :]
    others = ["", letter, "0", "9", chr(ord(old) + 1), chr(max(ord(old) - 1, 32))]
    return [head, text[:-1], text + letter, *(head + other + tail for other in others)]


def near_misses_of(
    move: Any, game: AnyGame, memory: Memory, random: Random, count: int
) -> list[Any]:
    """Up to `count` moves that differ from `move` in one field."""
    if isinstance(move, enum.Enum):
        return sample(list(type(move)), count, random)
    near, far = [], []
    for name, value in fields_of(move).items():
        near += [{name: other} for other in _nearby(value, game, random)]
        known = list(memory.values.get((type(move), name), ()))
        if isinstance(value, Position):
            known = list(game.board.positions())
        far += [{name: other} for other in sample(known, count, random)]
    changes = sample(near, max(count // 2, count - len(far)), random)
    moves = []
    for change in changes + sample(far, count - len(changes), random):
        with contextlib.suppress(Exception):  # The move's class may refuse it, which is fine.
            moves.append(with_fields(move, change))
    return moves


def _nearby(value: Any, game: AnyGame, random: Random) -> Sequence[Any]:
    rows, cols = game.board.rows, game.board.cols
    if isinstance(value, Position):
        row, col = value
        around = [(row + down, col + right) for down, right in game.board.AROUND]
        # A negative index wraps round, and in a flat list so does a column past the edge.
        wrapped = [(row - rows, col), (row, col - cols), (row - 1, col + cols)]
        outside = [(row, -1), (-1, col), (rows, col), (row, cols)]
        return [*map(Position._make, around + wrapped + outside)]
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, enum.Enum):
        return list(type(value))
    if type(value) is int:
        wraps = value - rows, value - cols, value - rows * cols, rows * cols
        return [value - 1, value + 1, -1, 0, rows, cols, max(rows, cols) + 1, *wraps]
    if type(value) is tuple and value:
        at = random.below(len(value))
        changed = [(*value[:at], x, *value[at + 1 :]) for x in _nearby(value[at], game, random)]
        ends = [(*value[:-1], end) for end in _nearby(value[-1], game, random)]
        return [value[:-1], value[::-1], *ends, *changed]
    return []


def lookalikes(move: Any) -> Iterator[Any]:
    """Moves that a caller might build for this one, with plain pairs in place of positions."""
    for name, value in fields_of(move).items():
        if (pairs := _as_pairs(value)) is not value:
            with contextlib.suppress(Exception):
                yield with_fields(move, {name: pairs})


def _as_pairs(value: Any) -> Any:
    if isinstance(value, Position):
        return tuple(value)
    if type(value) is tuple and any(isinstance(part, Position) for part in value):
        return tuple(map(_as_pairs, value))
    return value
