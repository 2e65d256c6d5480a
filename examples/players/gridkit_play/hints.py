"""Hints for the desktop and the terminal, as steps to show one at a time."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import attrs

import gridkit
import gridkit_sudoku as sudoku
from gridkit import Position

Game = gridkit.Game[Any, Any]


@attrs.frozen
class Advice:
    """A sentence, and what to draw with it: the arguments of `gridkit.draw.svg`."""

    text: str
    highlights: Mapping[str, Iterable[Any]] = attrs.field(factory=dict)
    marks: Mapping[Position, Iterable[object]] = attrs.field(factory=dict)
    links: Sequence[Any] = ()
    cursor: Position | None = None
    edge: tuple[Position, Any] | None = None
    """A cell and one of its sides, for a move that is made there."""


def advice(game: Game, think: Callable[[Game], Any]) -> list[Advice]:
    """A sudoku's reasoning; in any other game, a good move. `think` finds one against opponents."""
    if isinstance(game.rules, sudoku.Sudoku):
        return _reasoning(sudoku.hint(game))
    move = game.rules.finishing_move(game.turn) if len(game.players) == 1 else None
    return [_pointing_at(game, think(game) if move is None else move)]


def _pointing_at(game: Game, move: Any) -> Advice:
    text, gestures = f"Try {move}.", list(game.rules.gestures(move))
    if edges := [(gesture.path[-1], gesture.edge) for gesture in gestures if gesture.edge]:
        return Advice(text, edge=edges[0])
    paths = [gesture.path for gesture in gestures if gesture.path] or [()]
    if len(paths) > 1:  # Any cell of a column drops a disc: point at where it would land.
        changed = game.copy().play(move).positions
        paths.sort(key=lambda path: path[-1] not in changed)
    return Advice(text, {"placement": paths[0]} if paths[0] else {})


def _reasoning(hint: sudoku.Hint) -> list[Advice]:
    """A nudge comes first, so that the player can still find the move alone."""
    steps = [Advice(step.explanation, **step.overlay()) for step in hint.steps]
    steps[-1] = attrs.evolve(steps[-1], cursor=hint.move.position)
    pages = [Advice(hint.nudge), *steps]
    return [
        attrs.evolve(page, text=f"Step {number} of {len(pages)}. {page.text}")
        for number, page in enumerate(pages, 1)
    ]
