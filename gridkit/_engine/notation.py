"""Reading what a caller hands to `play`, and saying what is wrong with it."""

import contextlib
import enum
import itertools
import operator
import re
from collections.abc import Iterator
from typing import Any

import attrs

from gridkit._engine.frames import Frame
from gridkit._rules.rules import Rules, UnlistedMoveError, find_listed, listed, offer
from gridkit._rules.turn import Turn
from gridkit._values.board import CellT
from gridkit._values.diff import MoveT
from gridkit._values.errors import GridkitError, IllegalMoveError, NotationError, quote
from gridkit._values.integers import is_integer
from gridkit._values.position import Position

MAX_NOTATION = 1000
_MAX_GUESSES = 20_000


def read_move(rules: Rules[CellT, MoveT], turn: Turn[CellT], text: str) -> MoveT:
    if len(text) > MAX_NOTATION:
        raise NotationError(f"a move has at most {MAX_NOTATION} characters, not {len(text)}")
    return rules.parse(turn, text)


def spelled_move(rules: Rules[CellT, MoveT], turn: Turn[CellT], text: str, last: Frame) -> MoveT:
    """The move that `text` spells, legal or not. It raises a plain `NotationError` if none."""
    if not isinstance(text, str):
        raise NotationError(f"notation is text, not {quote(text)}")
    try:
        return read_move(rules, turn, text)
    except UnlistedMoveError:
        if (move := _unlisted_move(rules, turn, text, last)) is None:
            raise NotationError(_unreadable(rules, turn, text)) from None
        return move


def legal_move(rules: Rules[CellT, MoveT], turn: Turn[CellT], given: Any, last: Frame) -> MoveT:
    """The legal move that `given` is or spells. Otherwise it raises the error that says why not."""
    move = given
    if isinstance(given, str):
        try:
            move = read_move(rules, turn, given)
        except UnlistedMoveError as error:
            if (move := _unlisted_move(rules, turn, given, last)) is not None:
                reason = str(error)
                with contextlib.suppress(Exception):  # The rules may never have expected it.
                    reason = rules.why_illegal(turn, move) or reason
                raise IllegalMoveError(reason) from None
            if rules.all_moves():
                raise NotationError(_unreadable(rules, turn, given)) from None
            raise
    # The listed move is preferred to an equal one, which may have a tuple for a Position, say.
    if not checks_moves(rules) and (found := find_listed(rules, turn, move)) is not None:
        return found
    if (why := rules.why_illegal(turn, move)) is not None:
        raise refusal(rules, turn, given, why)
    legal: MoveT = move
    return legal


def checks_moves(rules: Rules[Any, Any]) -> bool:
    """Whether the rules have a `why_illegal` of their own."""
    return type(rules).why_illegal is not Rules.why_illegal


def refusal(rules: Rules[CellT, MoveT], turn: Turn[CellT], move: Any, why: str) -> GridkitError:
    """The error for a move that the rules refuse. A bare number gets both of its readings."""
    if not is_integer(move):
        return IllegalMoveError(why)
    readings = []
    for origin in (1, 0):
        with contextlib.suppress(ValueError):
            text = str(operator.index(move) + 1 - origin)
            readings.append(
                f'"{text}" or {read_move(rules, turn, text)!r} if you count from {origin}'
            )
    advice = ", ".join(readings) or "a move object, or its notation as text"
    return NotationError(f"a bare {quote(move)} is not a move; write {advice}")


def _unreadable(rules: Rules[Any, Any], turn: Turn[Any], text: str) -> str:
    return f"{quote(text)} is not a move; {offer(rules, turn)}"


def _unlisted_move(
    rules: Rules[CellT, MoveT], turn: Turn[CellT], text: str, last: Frame
) -> MoveT | None:
    """A move that is written as `text`, for rules that have no parser and do not list it now."""
    played = [
        frame.move
        for frame in last.chain()[1:]
        if frame.move == frame.diff.move and not frame.is_ending
    ]
    one_of_each_type = {type(move): move for move in (*played, *listed(rules, turn))}.values()
    guesses = itertools.chain(*(variations(move, turn, text) for move in one_of_each_type))
    wanted, near = text.strip(), []
    move: MoveT
    for move in itertools.chain(
        played, rules.all_moves() or itertools.islice(guesses, _MAX_GUESSES)
    ):
        try:
            notation = str(move)
        except Exception:  # A guess may be a move that the rules never expected.
            continue
        if notation == wanted:
            return move
        if notation.casefold() == wanted.casefold() and move not in near:
            near.append(move)
    return near[0] if len(near) == 1 else None


def variations(move: Any, turn: Turn[Any], text: str) -> Iterator[Any]:
    """`move` with other cells and numbers in its fields."""
    kind: Any = type(move)
    if isinstance(move, enum.Enum):
        yield from kind
        return
    if attrs.has(kind):
        names = [field.name for field in attrs.fields(kind)]
    elif hasattr(kind, "__dataclass_fields__"):
        import dataclasses  # Here, to keep it out of start-up.

        names = [field.name for field in dataclasses.fields(kind)]
    else:
        return
    named = [Position.parse(cell) for cell in re.findall(r"r\d{1,9}c\d{1,9}", text, re.A | re.I)]
    written = [int(number) for number in re.findall(r"\d{1,9}", text, re.A)]
    numbers = sorted({*written, *(n - 1 for n in written), *range(min(turn.board.cols, 26))})
    values = [getattr(move, name) for name in names]
    candidates = [
        (named or turn.board.positions())
        if isinstance(value, Position)
        else (numbers if is_integer(value) else [value])
        for value in values
    ]
    for fields in itertools.islice(itertools.product(*candidates), _MAX_GUESSES):
        try:
            guess = kind(**dict(zip(names, fields, strict=True)))
        except Exception:
            continue
        yield guess
