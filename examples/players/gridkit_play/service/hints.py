"""A hint as JSON: its move, and steps that say what to draw."""

from collections.abc import Mapping
from typing import Any

from fastapi import HTTPException

import gridkit
from gridkit import agents

from .match import Game

Json = dict[str, Any]

_SIDES = "top", "right", "bottom", "left"


def hint(game: Game) -> Json:
    """A hint for the player to move. It can take a second, so give it a copy of the game."""
    try:
        found = agents.hint(game)
    except gridkit.PluginError:  # Its text might hold a secret.
        raise
    except gridkit.GridkitError as error:
        raise HTTPException(400, f"there is no hint: {error}") from None
    steps = [{"explanation": step.explanation, **_overlay(step.overlay)} for step in found.steps]
    return {"at": len(game.history), "move": str(found.move), "steps": steps}


def _overlay(overlay: Mapping[str, Any]) -> Json:
    roles, marks = overlay.get("highlights") or {}, overlay.get("marks") or {}
    return {
        "highlights": [{"role": role, **_target(each)} for role in roles for each in roles[role]],
        "marks": [{"position": tuple(at), "marks": list(map(str, marks[at]))} for at in marks],
        "links": [[_target(start), _target(end)] for start, end in overlay.get("links") or ()],
    }


def _target(target: Any) -> Json:
    """A cell, or a cell and one of its sides or small marks."""
    first, second = target
    if not isinstance(first, tuple | list):
        return {"position": (first, second)}
    return {"position": tuple(first), "edge" if second in _SIDES else "mark": str(second)}
