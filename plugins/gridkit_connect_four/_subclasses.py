"""Whether a subclass of the rules is still the game that the bitboards play."""

import inspect
from typing import Any

from gridkit import Rules, Turn

# What a subclass may override and still be the game that bitboards play.
_HARMLESS = frozenset({
    "all_moves", "board_layout", "cols", "compiled_search", "connect", "deal", "end_cells",
    "end_reason", "features", "finishing_move", "gestures", "is_custom", "look", "migrate", "name",
    "options", "parse", "presets", "refusal", "rows", "score_table", "status_of", "title",
    "version",
})  # fmt: skip
_STARTS = "start", "start_from"  # Harmless too, if they leave only discs that have been dropped.


def changed_rule(base: type, rules: Rules[Any, Any], turn: Turn[Any]) -> str | None:
    """A member by which a subclass of `base` may play another game, if it has one."""
    if type(rules) is base:
        return None
    for name in dir(base):
        own, usual = (inspect.getattr_static(cls, name) for cls in (type(rules), base))
        is_harmless = own is usual or name in _HARMLESS or name.startswith("_")
        if not (is_harmless or (name in _STARTS and _has_only_dropped_discs(rules, turn))):
            return name
    return None


def _has_only_dropped_discs(rules: Any, turn: Turn[Any]) -> bool:
    board = turn.board
    columns = zip(*board.to_rows(), strict=True)
    return (board.cols, board.rows) == (rules.cols, rules.rows) and all(
        set(column[column.count(None) :]) <= set(rules.players) for column in columns
    )
