"""Laws about what a program that hosts a game asks of it: endings, descriptions and hints."""

import itertools

from gridkit import draw
from gridkit._engine.internal import altered, frame_of, random_state, sealed_moves
from gridkit._rules.hints import ExplainedRules, Hint
from gridkit._saving.saves import dumps, loads
from gridkit._values.errors import GridkitError, PluginError
from gridkit._values.outcome import Outcome
from gridkit.testing._laws.secrets import imagine
from gridkit.testing._trials.comparing import require_same, require_same_future, standing
from gridkit.testing._trials.indistinguishable_games import (
    differ_within,
    forks,
    seats_of,
    twins_in,
)
from gridkit.testing._trials.trial import BrokenLawError, Trial, overrides, require, sample


def games_can_be_ended(trial: Trial) -> None:
    """`resign` and `end` stop a game at any point, and the ending can be saved and undone."""
    game, random = trial.game.copy(), trial.random()
    if game.is_over:
        return
    seat = random.choice(game.players)
    diff = game.resign(seat) if random.below(2) else game.end(Outcome.draw("by agreement"))
    require(game.is_over and not game.legal_moves() and not len(diff), "the game goes on")
    try:
        game.view(seat).to_json()
    except PluginError as error:  # The game is sound for a program that never ends it early.
        trial.advice.add(f"a game that is ended early cannot be shown: {error}")
    if trial.subject.origin is None and len(game.history) < 50:
        try:
            loaded = loads(dumps(game), registry=trial.subject.registry)
        except GridkitError as error:
            raise BrokenLawError(f"a game that is ended early does not load: {error}") from error
        require_same(loaded, standing(game), "in a save of a game that is ended early")
    game.undo()
    require_same_future(trial, trial.game.copy(), game, "after undoing an early end")


def moves_seal_in_any_order(trial: Trial) -> None:
    """A round of simultaneous moves has the same result whichever player seals a move first."""
    game, random = trial.game, trial.random()
    if game.is_over or sealed_moves(game.turn):
        return
    moves = {seat: random.choice(game.view(seat).legal_moves()) for seat in game.waiting_for}
    in_turn, reordered = game.copy(), game.copy()
    for seat, move in moves.items():
        require(move in in_turn.legal_moves(), f"{seat} has {move} only before the others choose")
        in_turn.play(move)
    for seat in reversed(moves):
        reordered.view(seat).play(moves[seat])
    chosen = {seat: str(move) for seat, move in moves.items()}
    require_same_future(trial, in_turn, reordered, f"after sealing {chosen} in reverse")


def descriptions_keep_secrets(trial: Trial) -> None:
    """`draw.describe` gives a player the same text in games that the player cannot tell apart."""
    game, random = trial.game, trial.random()
    if trial.is_large_variant:
        return
    for seat in sample(seats_of(game), 1, random) if overrides(game.rules, "redeal") else ():
        seed = random.below(1000)
        other = altered(game, state=imagine(game, seed, seat).turn.state)
        if line := _first_difference(*(draw.describe(g.view(seat)) for g in (game, other))):
            call = f"game.imagine({seed}, player={seat!r})"
            raise BrokenLawError(f"{seat} is told {line!r}, but not with the secrets of {call}")
    for fork in forks(trial, 2):
        for one, other, seat, story in itertools.islice(
            filter(differ_within, twins_in(fork, random)), 1
        ):
            if line := _first_difference(*(draw.describe(g.view(seat)) for g in (one, other))):
                if one.rules == other.rules:
                    raise BrokenLawError(f"{story}, but only in one is {seat} told {line!r}")
                trial.advice.add("deal puts a secret in the options, which draw.describe shows")


def _first_difference(one: str, other: str) -> str | None:
    pairs = itertools.zip_longest(one.splitlines(), other.splitlines(), fillvalue="")
    return next((own or "nothing" for own, line in pairs if own != line), None)


def hints_are_legal(trial: Trial) -> None:
    """`explain` gives `None` or a hint with a legal move, whose steps are text and can be drawn."""
    game = trial.game.copy()
    if game.is_over or not isinstance(game.rules, ExplainedRules):
        return
    hint = game.rules.explain(game.turn)
    require(random_state(game.turn.random) == frame_of(game).drawn, "explain drew a random number")
    if hint is None:
        return
    require(isinstance(hint, Hint), f"explain returns {hint!r}, not a Hint")
    require(game.can_play(hint.move), f"the hint's move, {hint.move}, is not legal")
    for step in hint.steps:
        is_text = isinstance(step.explanation, str) and step.explanation.strip()
        require(is_text, f"a step of the hint for {hint.move} has no explanation")
    for step in hint.steps[-1:] + hint.steps[:-1][-1:]:
        try:
            draw.svg(game, **step.overlay)
        except Exception as error:
            raise BrokenLawError(f"the hint's overlay cannot be drawn: {error!r}") from error
