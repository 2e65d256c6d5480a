"""The law that a game's key covers all that its future depends on.

A *transposition* is a position that two orders of moves both reach. Exploring meets few by itself,
so the law also makes them, by reordering a game's last moves, and by setting up its board anew.
"""

from typing import Any

from gridkit._engine.internal import altered, frame_of, is_seeded
from gridkit.testing._trials.comparing import difference, standing
from gridkit.testing._trials.indistinguishable_games import after, drew
from gridkit.testing._trials.reordering import lacks_load, reorderings, set_up_again
from gridkit.testing._trials.trial import AnyGame, BrokenLawError, Trial, random_moves, written
from gridkit.testing._trials.whole_states import array_state, differing_fields, spelt


def equal_keys_have_one_future(trial: Trial) -> None:
    """Two games with the same `key()` look the same, and play on in the same way."""
    game, key = trial.game, trial.game.key()
    known = trial.subject.memory.games.get(key, game)
    if frame_of(known) is not frame_of(game):
        _require_one_future(trial, known)
    for other in trial.within(reorderings(game, trial.random())):
        if other.key() == key:
            _require_one_future(trial, other)
    state = array_state(game)
    if state is not None and state.caches and not (game.is_over or lacks_load(game)):
        twin = set_up_again(game, game.seed)
        if twin is not None and twin.key() == key:
            _require_one_future(trial, twin)


def _require_one_future(trial: Trial, other: AnyGame) -> None:
    story = f"the moves {written(other.history)} from seed {other.seed} give the same key"
    if not is_seeded(other):
        story = "a game that is set up on this board has the same key"
    if hidden := differing_fields(trial.game, other):
        story += f", which leaves out a difference in {spelt(hidden)}"
    one, other = trial.game.copy(), altered(other, drawn=frame_of(trial.game).drawn)
    _require_alike(one, other, story, [])
    for move in trial.moves(8) if hidden else ():
        if not drew(ahead := after(one, move)):
            _require_alike(ahead, after(other, move), story, [move])
    # A difference that the key hides, such as a count of captures, may tell only at the very end.
    played = []
    for move in trial.long_game(one) if hidden else random_moves(one, trial.random(), 3):
        one.play(move)
        other.play(move)
        if drew(one):  # Equal sets may list their members in other orders, for chance to pick from.
            return
        played.append(move)
        _require_alike(one, other, story, played)
        if len(played) % 8 == 3 and not differing_fields(one, other):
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
