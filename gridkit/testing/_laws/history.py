"""Laws about a game's history: diffs, undo, pickles and saves."""

import json
import pickle

from gridkit._engine.game import Game
from gridkit._saving.saves import dumps, loads
from gridkit._values.errors import GridkitError
from gridkit._values.position import as_position
from gridkit.testing._trials.comparing import require_same_future, require_same_whole
from gridkit.testing._trials.trial import BrokenLawError, Trial, random_moves, require


def diffs_are_exact(trial: Trial) -> None:
    """A diff has every cell that changed, once, and no other; and it has a JSON form."""
    for move in trial.moves(2):
        game = trial.game.copy()
        before, look = game.board.snapshot(), game.rules.look
        diff = game.play(move)
        true = {(at, before[at], cell) for at, cell in game.board.items() if cell != before[at]}
        is_exact = len(diff) == len(true) and set(diff) == true
        require(is_exact, f"the diff of {move} is not {true}", move)
        json.dumps(diff.to_json(), allow_nan=False)
        require(list(game.undo()) == [(p, b, a) for p, a, b in diff], "undo is not its reverse")
        for pair, cell in game.rules.apply(game.turn, move).cells.items():
            at, old = as_position(pair), before[pair]
            if cell == old and cell is not old and look(at, cell) != look(at, old):
                raise BrokenLawError(
                    f"{move} turns {old!r} into {cell!r}, which looks different but compares"
                    " equal, so the change is lost",
                    move,
                )


def undo_restores_everything(trial: Trial) -> None:
    """Undo and redo restore everything, as playing on shows."""
    game, steps = trial.game.copy(), 0
    for move in trial.within(random_moves(game, trial.random(), 3)):
        game.play(move)
        steps += 1
    ahead = game.copy()
    for _ in range(steps):
        game.undo()
    require_same_future(trial, trial.game.copy(), game.copy(), f"after undoing {steps} moves")
    for _ in range(steps):
        game.redo()
    require_same_future(trial, ahead, game, f"after undoing and redoing {steps} moves")


def pickles_round_trip(trial: Trial) -> None:
    """A pickled game plays on as the original does."""
    twin = pickle.loads(pickle.dumps(trial.game))
    require_same_future(trial, trial.game.copy(), twin, "after pickling")


def saves_round_trip(trial: Trial) -> None:
    """A saved game loads with its history and redo tail, and plays on as the original does."""
    game, subject = trial.game.copy(), trial.subject
    if subject.origin is not None or len(game.history) > 300:
        return
    if trial.is_start:
        again = Game(subject.info.configure(**game.options), seed=game.seed)
        require_same_whole(again, game, "in a game created from game.options and game.seed")
    for _ in range(len(game.history) // 2):
        game.undo()
    try:
        loaded = loads(dumps(game), registry=subject.registry)
    except GridkitError as error:
        raise BrokenLawError(error) from error
    require(loaded.history == game.history, "the loaded game has another history")
    require_same_future(trial, game.copy(), loaded.copy(), "after loading")
    while len(loaded.history) < len(trial.game.history):
        loaded.redo()
    require_same_whole(loaded, trial.game, "after loading and redoing")
