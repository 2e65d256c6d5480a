"""Rematches. Each finished match may lead to another, so a key stands at the start of a series."""

from typing import Any

from fastapi import HTTPException

from .match import Match
from .store import Store


def latest(store: Store, key: str) -> tuple[Match, str]:
    """The last match of a key's series that is still kept, and the key that follows it there."""
    match = store.get(key)
    while following := match.seating.rematch.get(key):
        try:
            match, key = store.get(following), following
        except HTTPException:
            break
    return match, key


def offer(store: Store, match: Match, key: str) -> dict[str, Any] | None:
    """The rematch that a key can go on to: its key there, and whose offer of it still stands.

    A player is not led to a finished game, as asking for a rematch then deals a new one.
    """
    if key not in match.seating.rematch:
        return None
    last, own = latest(store, key)
    if own == key or (last.game.is_over and match.players_of(key)):
        return None
    seats, by = last.seating.seats, match.seating.rematch_by
    awaited = [own] if own in seats and match.seat_of(key) != by else seats
    stands = own == match.seating.rematch[key] and not all(map(last.is_taken_up, awaited))
    return {"key": own, "by": by if stands and not last.game.is_over else None}
