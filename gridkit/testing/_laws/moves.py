"""Laws about moves: the list, the legality check and the notation all agree."""

import contextlib
import copy
from typing import Any

from gridkit._engine.internal import MAX_NOTATION, frame_of
from gridkit._values.errors import GridkitError, IllegalMoveError, NotationError, PluginError
from gridkit.testing._trials import near_misses as near
from gridkit.testing._trials.comparing import require_same_future
from gridkit.testing._trials.indistinguishable_games import after
from gridkit.testing._trials.trial import AnyGame, BrokenLawError, Trial, overrides, require, sample

_REFUSALS = IllegalMoveError, NotationError


def moves_are_distinct(trial: Trial) -> None:
    """No move is listed twice."""
    moves = trial.game.legal_moves()
    if len(trial.listed) < len(moves):
        raise BrokenLawError(f"{next(m for m in moves if moves.count(m) > 1)} is listed twice")


def listed_moves_play(trial: Trial) -> None:
    """`can_play` and `play` accept every move that `legal_moves` lists."""
    game = trial.game
    rules, turn = game.rules, game.turn
    for move in trial.moves(128 if overrides(rules, "why_illegal") else 2):
        try:
            why = rules.why_illegal(turn, move)
        except Exception as error:
            raise BrokenLawError(f"{move} is listed, but why_illegal raises", move) from error
        if why is not None:
            raise BrokenLawError(f"{move} is listed, but refused: {why}", move)


def notation_round_trips(trial: Trial) -> None:
    """Each legal move has a notation of its own, which `game.parse` reads back as that move."""
    game, notations = trial.game, trial.subject.memory.notations
    legal, has_parser = game.legal_moves(), overrides(game.rules, "parse")
    new = sample(notations.new(legal, trial.listed), 64, trial.random()) if has_parser else []
    if clash := notations.clash(legal, trial.listed, lambda move: [str(move)]):
        raise BrokenLawError(f'{clash[1]!r} and {clash[2]!r} are both written "{clash[0]}"')
    for move in trial.within([*new, *trial.moves(12 if has_parser else 1)]):
        if len(text := str(move)) > MAX_NOTATION:
            raise BrokenLawError(f"a move is written with {len(text)} characters", move)
        try:
            read = game.parse(text)
        except PluginError as error:
            message = f'{move!r} is written "{text}", on which parse raises {error.__cause__!r}'
            raise BrokenLawError(message, move) from error.__cause__
        except GridkitError as error:
            message = f'{move!r} is written "{text}", which is refused: {error}'
            raise BrokenLawError(message, move) from None
        if read != move:
            raise BrokenLawError(f'{move!r} is written "{text}", which reads as {read!r}', move)


def unlisted_moves_are_refused(trial: Trial) -> None:
    """`can_play` and `play` refuse, with a reason and no crash, whatever is not a legal move."""
    game, random, memory = trial.game, trial.random(), trial.subject.memory
    if game.is_over:
        return
    candidates = [move for move in trial.suspects if not _is_junk(move)]
    if overrides(game.rules, "why_illegal"):
        plausible = trial.unlisted(sample(memory.plausible(game), 200, random))
        candidates += [*sample(trial.recent, 40, random), *plausible]
        candidates += sample(memory.moves, 30 if len(memory.moves) <= 30 else 10, random)
        for model in (*trial.moves(1), *sample(plausible, 1, random)):
            candidates += near.near_misses_of(model, game, memory, random, 12)
        if trial.now_and_then(8):
            candidates += sample(memory.about(game.rules).all_moves or (), 100, random)
            for model in trial.moves(2):
                candidates += near.near_misses_of(model, game, memory, random, 160)
    moves = trial.unlisted(candidates)
    for move in trial.within(moves):
        _require_reason(game, move)

    texts = [text for text in trial.suspects if _is_junk(text)]
    if overrides(game.rules, "parse"):
        texts += near.notations(sample(moves, 1, random))
        for move in trial.moves(1) if trial.now_and_then(4) else ():
            texts += near.misspelt(str(move), random)
    if trial.salt % 16 == 0 or (trial.is_start and trial.salt % 4 == 0) or not memory.played:
        texts += [
            *near.JUNK,
            *near.JUNK_TEXT,
            *sample(near.illegal_moves_of(game, random, memory), 8, random),
        ]
    for text in trial.within(texts):
        if not near.spells_a_legal_move(text, game):
            _require_refusal(game, text)


def _is_junk(move: object) -> bool:
    return type(move) is str or any(move is junk for junk in near.JUNK)


def _require_reason(game: AnyGame, move: object) -> None:
    """Ask the rules alone, which is many times faster than `play`."""
    try:
        why = game.rules.why_illegal(game.turn, move)
    except Exception:
        why = None
    if not (why and isinstance(why, str)):
        require(why is None, f"why_illegal gives {why!r} for {move!r}, which is no reason", move)
        _require_refusal(game, move)


def _require_refusal(game: AnyGame, move: Any) -> None:
    if game.can_play(move):
        raise BrokenLawError(f"can_play accepts {move!r}, which is not listed", move)
    try:
        after(game, move)
    except _REFUSALS as error:
        require(str(error), f"{move!r} is refused without a reason", move)
    except GridkitError as error:
        raise BrokenLawError(f"{move!r} is not refused, but crashes: {error}", move) from error
    else:
        raise BrokenLawError(f"play accepts {move!r}, which is not listed", move)


def refusal_changes_nothing(trial: Trial) -> None:
    """After a refused move, the game plays on as if it had not been tried."""
    tried, random = trial.game.copy(), trial.random()
    for move in trial.within(
        sample(near.illegal_moves_of(tried, random, trial.subject.memory), 4, random)
    ):
        if not tried.can_play(move):
            with contextlib.suppress(GridkitError):
                tried.play(move)
    require(frame_of(tried) is frame_of(trial.game), "a refused move entered the history")
    require_same_future(trial, trial.game.copy(), tried, "after a refused move")


def equal_moves_play_alike(trial: Trial) -> None:
    """A move that equals a listed one does the same and can be saved, or else it is refused."""
    game = trial.game
    for move in trial.moves(2):
        expected = game.copy().play(move)
        try:
            diff = game.copy().play(copy.deepcopy(move))
        except GridkitError as error:
            raise BrokenLawError(f"a copy of {move!r} does not play: {error}", move) from error
        require(diff == expected, f"a copy of {move!r} does something else; use ==, not is", move)
        for twin in near.lookalikes(move):
            try:
                played = after(game, twin)
            except GridkitError:
                continue
            fix = "give its position the converter as_position"
            is_same = twin != move or frame_of(played).diff == expected
            require(is_same, f"{twin!r} does something other than {move!r}; {fix}", move)
            for text in near.notations([frame_of(played).move]):
                require(text == str(move), f'{twin!r} plays, but is saved as "{text}"; {fix}', move)
                break
            else:  # The save fails loudly, and the game is sound for callers who use Position.
                name = type(move).__name__
                trial.advice.add(
                    f"with a plain pair, the move {name} plays but cannot be saved; {fix}"
                )
