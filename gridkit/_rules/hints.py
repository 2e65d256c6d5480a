"""Hints, and the base class for rules that explain their own."""

import abc
from collections.abc import Mapping
from typing import Any, Generic, Literal

import attrs

from gridkit._rules.rules import Rules
from gridkit._rules.turn import Turn
from gridkit._values.board import CellT
from gridkit._values.diff import MoveT


@attrs.frozen
class HintStep:
    """One piece of a hint's reasoning."""

    explanation: str
    """A few plain sentences."""
    overlay: Mapping[str, Any] = attrs.field(factory=dict, hash=False)
    """What to draw with them: `highlights`, `marks` and `links`, as `draw.svg` takes them."""


@attrs.frozen
class Hint(Generic[MoveT]):
    """A move to play next, and why."""

    move: MoveT
    """A legal move."""
    steps: tuple[HintStep, ...] = attrs.field(converter=tuple[HintStep, ...])
    """The reasoning, in order. The last step leads to the move."""
    source: Literal["rules", "exact", "search"] = attrs.field(default="rules", kw_only=True)
    """Where the move came from: the game's own rules, an exact solution, or the tree search."""


class ExplainedRules(Rules[CellT, MoveT]):
    """Rules that give their own hints, which `agents.hint` prefers to a search."""

    __slots__ = ()

    @abc.abstractmethod
    def explain(self, turn: Turn[CellT]) -> Hint[MoveT] | None:
        """A hint for the player to move in a game that is not over; `None` to search."""
