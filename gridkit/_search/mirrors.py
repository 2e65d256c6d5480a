"""Finds the positions that claimed symmetries make alike, so that a solver searches only one.

Only a board can be mirrored, and not the state that rules keep beside it. So a position counts as
symmetric only if the game's start is, and each move since has been its own image. The other moves
of such a position come in sets of images, and a move is known by the board and player it leads to.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any

from gridkit._engine.game import Game
from gridkit._engine.internal import bare_position, board_key, is_seeded
from gridkit._search.budget import Steps
from gridkit._search.expanding import children
from gridkit._symmetry import Symmetry, group, symmetries_of

Path = tuple[Any, ...]

_MOST_SYMMETRIC = 16  # Positions whose moves are compared, from the root down.


def usable_symmetries(game: Game[Any, Any], claims: str | Iterable[str]) -> list[Symmetry]:
    """Those of the claimed symmetries and their products that leave the game as it is."""
    found = [each for each in group(symmetries_of(game, claims)) if not each.seats_on]
    if not found or not is_seeded(game):
        return []
    earlier = game.copy()
    while found := [each for each in found if each.board(earlier.board) == earlier.board]:
        if not earlier.can_undo:
            break
        effect = _effect(bare_position(earlier))
        earlier.undo()
        if [_effect(child) for _, child in children(bare_position(earlier))].count(effect) > 1:
            return []
    return found


def alike_lines(game: Game[Any, Any], symmetries: list[Symmetry]) -> Steps[list[tuple[Path, Path]]]:
    """Pairs of lines that lead to images of one position: one to skip, and one to search."""
    pairs: list[tuple[Path, Path]] = []
    waiting: list[tuple[Any, Path, list[Symmetry]]] = [(bare_position(game), (), symmetries)]
    for position, path, keeping in waiting:  # It grows as it is read.
        after = [(move, child, _effect(child)) for move, child in children(position)]
        counts = Counter(effect for _, _, effect in after)
        firsts: dict[Hashable, Path] = {}
        for move, child, effect in after:
            line = (*path, move)
            if counts[effect] > 1 or child.outcome is not None:
                continue
            if effect in firsts:
                pairs.append((line, firsts[effect]))
                continue
            turn = child.turn
            images = {each: (board_key(each.board(turn.board)), turn.player) for each in keeping}
            firsts.update(dict.fromkeys(images.values(), line))
            still = [each for each in keeping if images[each] == effect]
            if still and len(waiting) < _MOST_SYMMETRIC:
                waiting.append((child, line, still))
            yield 1
    return pairs


def _effect(position: Any) -> Hashable:
    return board_key(position.turn.board), position.turn.player
