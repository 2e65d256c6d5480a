"""A view's cells and moves as JSON. Equal cells, and cells with equal inputs, are written once."""

from collections.abc import Iterable
from typing import Any

from gridkit._rules.rules import Rules
from gridkit._values.board import Board
from gridkit._values.plain import plain
from gridkit._values.position import Position, as_position

_INPUT_FIELDS = "key", "label", "edge", "mark"


def cells_json(rules: Rules[Any, Any], board: Board[Any]) -> dict[str, Any]:
    palette: list[dict[str, Any]] = []
    numbers: dict[str, int] = {}
    grid: list[list[int]] = [[] for _ in range(board.rows)]
    for position, cell in board.items():
        entry = {"cell": plain(cell), "look": rules.look(position, cell).to_json()}
        number = numbers.setdefault(repr(entry), len(palette))
        if number == len(palette):
            palette.append(entry)
        grid[position.row].append(number)
    return {"palette": palette, "grid": grid}


def moves_json(rules: Rules[Any, Any], moves: Iterable[Any]) -> list[dict[str, Any]]:
    """Groups of paths, each with the inputs that complete all of them."""
    inputs: dict[tuple[Position, ...], list[tuple[Any, ...]]] = {}
    for move in moves:
        notation = str(move)
        for gesture in rules.gestures(move):
            path = tuple(map(as_position, gesture.path))
            parts = tuple(notation.split(path[-1].notation)) if path else (notation,)
            fields = gesture.key, gesture.label, gesture.edge, gesture.mark
            inputs.setdefault(path, []).append((parts, *fields))
    groups: dict[tuple[Any, ...], list[tuple[Position, ...]]] = {}
    for path, completions in inputs.items():
        groups.setdefault(tuple(completions), []).append(path)
    return [
        {"paths": plain(paths), "inputs": [_input(*completion) for completion in completions]}
        for completions, paths in groups.items()
    ]


def _input(parts: tuple[str, ...], *fields: str | None) -> dict[str, Any]:
    named = zip(_INPUT_FIELDS, fields, strict=True)
    return {"move": list(parts), **{name: value for name, value in named if value is not None}}
