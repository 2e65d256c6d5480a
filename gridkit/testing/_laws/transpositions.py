"""The law that a game's key covers all that its future depends on.

A *transposition* is a position that two orders of moves both reach. Exploring meets few by itself,
so the law also makes them, by reordering a game's last moves.
"""

from collections.abc import Iterator
from typing import Any

from gridkit._engine.internal import altered, frame_of
from gridkit._values.random import Random
from gridkit.testing._trials.comparing import difference, standing
from gridkit.testing._trials.indistinguishable_games import after, drew
from gridkit.testing._trials.trial import AnyGame, BrokenLawError, Trial, random_moves, written
from gridkit.testing._trials.whole_states import differing_fields, spelt

_REORDERINGS = 6
_LONGEST_FUTURE = 300


def equal_keys_have_one_future(trial: Trial) -> None:
    """Two games with the same `key()` look the same, and play on in the same way."""
    game, key = trial.game, trial.game.key()
    known = trial.subject.memory.games.get(key, game)
    if frame_of(known) is not frame_of(game):
        _require_one_future(trial, known)
    for other in trial.within(reorderings(game, trial.random())):
        if other.key() == key:
            _require_one_future(trial, other)


def reorderings(game: AnyGame, random: Random) -> Iterator[AnyGame]:
    """Games with the same last few moves in other orders. They may end on another board."""
    history = game.history
    for _ in range(_REORDERINGS if len(history) > 1 else 0):
        count = min(len(history), random.choice((2, 3, 3, 4, 5, 8)))
        other, moves, movers = game.copy(), list(history[-count:]), list[Any]()
        for _ in moves:
            other.undo()
            movers.insert(0, other.player)
        # Each player keeps their own moves. Half the time, only the first and last change places.
        hands = {p: [m for m, by in zip(moves, movers, strict=True) if by == p] for p in movers}
        for hand in hands.values():
            if random.below(2):
                random.shuffle(hand)
            else:
                hand[0], hand[-1] = hand[-1], hand[0]
        while (move := _first_legal(other, hands.get(other.player, []))) is not None:
            hands[other.player].remove(move)
            other.play(move)
        if len(other.history) == len(history) and other.history != history:
            yield other


def _first_legal(game: AnyGame, moves: list[Any]) -> Any:
    return next((move for move in moves if move in game.legal_moves()), None)


def _require_one_future(trial: Trial, other: AnyGame) -> None:
    story = f"the moves {written(other.history)} from seed {other.seed} give the same key"
    if hidden := differing_fields(trial.game, other):
        story += f", which leaves out a difference in {spelt(hidden)}"
    one, other = trial.game.copy(), altered(other, drawn=frame_of(trial.game).drawn)
    _require_alike(one, other, story, [])
    for move in trial.moves(8) if hidden else ():
        if not drew(ahead := after(one, move)):
            _require_alike(ahead, after(other, move), story, [move])
    # A difference that the key hides, such as a count of captures, may tell only at the very end.
    played = []
    for move in random_moves(one, trial.random(), _LONGEST_FUTURE if hidden else 3):
        one.play(move)
        other.play(move)
        if drew(one):  # Equal sets may list their members in other orders, for chance to pick from.
            return
        played.append(move)
        _require_alike(one, other, story, played)
        if trial.is_long() or (len(played) % 8 == 3 and not differing_fields(one, other)):
            return


def _require_alike(one: AnyGame, other: AnyGame, story: str, played: list[Any]) -> None:
    # A step that leaves the status out keeps the last one, which may tell of the way there.
    found, expected = (
        standing(game) | {"status": None, "legal moves": set(game.legal_moves())}
        for game in (other, one)
    )
    if what := difference(found, expected):
        later = f" after {written(played)}" * bool(played)
        raise BrokenLawError(f"{story}, but{later} there is a difference in {what}")
