"""What a client is shown. It comes from the board alone: never the seed, state or options."""

from typing import Any

import gridkit
import gridkit_sudoku as sudoku
from gridkit.scores import Score

from .referee import can_rank, difficulties
from .store import Seat

Json = dict[str, Any]


def catalogue() -> list[Json]:
    return [
        {
            "name": name,
            "title": info.title,
            "players": list(info.configure().players),
            "presets": [
                {
                    "name": preset,
                    "difficulties": difficulties(info, preset),
                    "is_default": _is_default(info, preset),
                }
                for preset in info.presets or [None]
            ],
        }
        for name, info in gridkit.games().items()
    ]


def _is_default(info: gridkit.GameInfo, preset: str | None) -> bool:
    return info.configure(preset) == info.configure()


def whole(seat: Seat) -> Json:
    """A game, with every cell."""
    game, rules = seat.game, seat.game.rules
    return (
        game.to_json()
        | status(seat)
        | {
            "id": game.id,
            "game": game.name,
            "players": game.players,
            "person": seat.person,
            "box": rules.box if isinstance(rules, sudoku.Sudoku) else None,
        }
    )


def status(seat: Seat) -> Json:
    game = seat.game
    # The page knows sudoku's thousands of moves by their notation, so they are not listed.
    moves = () if isinstance(game.rules, sudoku.Sudoku) else game.legal_moves()
    return {
        "at": len(game.history),
        "player": game.player,
        "outcome": game.outcome and game.outcome.to_json(),
        "score": game.score,
        "elapsed": game.elapsed,
        "can_rank": can_rank(seat),
        "gestures": [
            {"move": str(move), "path": gesture.path, "key": gesture.key, "label": gesture.label}
            for move in moves
            for gesture in game.rules.gestures(move)
        ],
    }


def score(entry: Score) -> Json:
    """Without the game's id, which is the key to the game."""
    return {"rank": entry.rank, "name": entry.name, "score": entry.score, "elapsed": entry.elapsed}
