"""Hints for the window and the terminal, as steps to show one at a time."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs

import gridkit
from gridkit import Position, agents


@attrs.frozen
class Advice:
    """A sentence, and what to draw with it: the arguments of `gridkit.draw.svg`."""

    text: str
    highlights: Mapping[str, Iterable[Any]] = attrs.field(factory=dict)
    marks: Mapping[Position, Iterable[object]] = attrs.field(factory=dict)
    links: Sequence[Any] = ()
    cursor: Position | None = None
    """The cell to select, so that the player can type the move."""


def advice(game: gridkit.Game[Any, Any], seconds: float = 1.0) -> list[Advice]:
    hint = agents.hint(game, seconds=seconds)
    steps = []
    for number, step in enumerate(hint.steps, 1):
        place = f"Step {number} of {len(hint.steps)}. " if len(hint.steps) > 1 else ""
        drawn = {key: it for key, it in step.overlay.items() if key in attrs.fields_dict(Advice)}
        steps.append(Advice(place + step.explanation, **drawn))
    paths = (gesture.path for gesture in game.rules.gestures(hint.move) if gesture.path)
    *first, last = steps or [Advice(f"Try {hint.move}.")]
    return [*first, attrs.evolve(last, cursor=next((path[0] for path in paths), None))]
