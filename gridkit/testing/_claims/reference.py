"""The claim that other rules, with the same notation, play the same game."""

import contextlib
from collections.abc import Iterator
from functools import partial
from typing import Any

from gridkit._engine.game import Game
from gridkit._engine.internal import frame_of, is_seeded
from gridkit._rules.rules import Rules
from gridkit._rules.secrets import SecretRules
from gridkit._symmetry import can_set_up
from gridkit._values.board import Board
from gridkit._values.errors import GridkitError, OptionsError
from gridkit.testing._claims.following import follow
from gridkit.testing._trials.indistinguishable_games import after, drew
from gridkit.testing._trials.subject import Subject
from gridkit.testing._trials.trial import AnyGame, BrokenLawError, Trial

_LOOK_AHEAD = 2  # The moves tried at each position, besides the one that is played.


def agrees_with_reference(trial: Trial) -> None:
    """The reference has the same legal moves, boards, status and results."""
    reference = follow(trial, "reference", partial(_begin, trial), _advance)
    for move in trial.moves(_LOOK_AHEAD) if reference is not None else ():
        ahead = after(trial.game, move)
        try:
            _advance(reference, trial.game, ahead)
        except BrokenLawError as error:
            error.suspects = (move,)
            raise error.at(ahead) from error.__cause__


def reference_rules(subject: Subject) -> Rules[Any, Any] | None:
    """The reference with the subject's options; `None` if the kit changed one that it lacks."""
    info, asked = subject.claims.reference, subject.info.configure(**subject.asked).options
    assert info is not None
    options = subject.rules().options
    changed = {name: value for name, value in options.items() if value != asked[name]}
    if not changed.keys() <= info.options.keys():
        return None
    given = changed if subject.claims.keeps_its_options else options
    try:
        return info.configure(**{name: given[name] for name in given if name in info.options})
    except OptionsError as error:
        if changed:
            return None
        raise OptionsError(f"the reference cannot take the game's options: {error}") from error


def _begin(trial: Trial, game: AnyGame) -> AnyGame | None:
    if (rules := reference_rules(trial.subject)) is None:
        return None
    reference = None
    if is_seeded(game):
        with _blaming_the_reference("start"):
            try:
                reference = Game(rules, seed=game.seed, clock=float)
            except OptionsError:
                if not trial.subject.is_plain:
                    return None
                raise
    else:
        with contextlib.suppress(GridkitError):
            board = game.board.snapshot()
            reference = Game(rules, seed=game.seed, board=board, player=game.player)
        if reference is None or not can_set_up(reference):
            trial.advice.add("the reference cannot start on a given board, so is not checked there")
            return None
    _require_agreement(game, reference)
    return reference


def _advance(reference: AnyGame | None, before: AnyGame, game: AnyGame) -> AnyGame | None:
    if reference is None:
        return None
    text = str(frame_of(game).move)
    with _blaming_the_reference(f"play {text}"):
        reference = after(reference, next(m for m in reference.legal_moves() if str(m) == text))
    _require_agreement(game, reference)
    return reference


@contextlib.contextmanager
def _blaming_the_reference(doing: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        cause = error.__cause__ or error
        raise BrokenLawError(f"the reference fails to {doing}: {cause!r}") from cause


def _require_agreement(game: AnyGame, reference: AnyGame) -> None:
    own = _facts(game, game)
    with _blaming_the_reference("show its position"):
        other = _facts(reference, game)
    for name, value in own.items():
        if value != other[name] and (what := _difference(name, value, other[name])):
            if drew(game) or drew(reference):
                what += "\nWith chance, the two must draw from turn.random in the same way."
            raise BrokenLawError(what)


def _facts(game: AnyGame, like: AnyGame) -> dict[str, Any]:
    facts = {
        "board": game.board,
        "result": game.returns() if game.is_over else "undecided",
        "player to move": game.player,
        "score": game.score,
        "status": dict(game.status),
        "legal moves": set(map(str, game.legal_moves())),
    }
    for seat in game.players if isinstance(like.rules, SecretRules) else ():
        view = game.view(seat)
        facts |= {f"board that {seat} sees": view.board, f"status of {seat}": dict(view.status)}
    return {"list of players": game.players} | facts


def _difference(name: str, own: Any, other: Any) -> str | None:
    if isinstance(own, Board):
        return _board_difference(name, own, other)
    if name == "legal moves":
        sides = ("the game", own - other), ("the reference", other - own)
        return "; ".join(f"only {who} allows {_some(moves)}" for who, moves in sides if moves)
    return f"the {name} is {own}, but {other} in the reference"


def _board_difference(name: str, own: Board[Any], other: Board[Any]) -> str | None:
    """A reference may have cell classes of its own, so cells that print alike agree too."""
    where = "in size"
    if (own.rows, own.cols) == (other.rows, other.cols):
        at = next((at for at, cell in own.items() if not _agree(cell, other[at])), None)
        if at is None:
            return None
        where = f"at {at.notation}, which holds {own[at]!r} and not {other[at]!r}"
    return f"the {name} differs from the reference's {where}:\n{own}\nnot\n{other}"


def _agree(cell: Any, other: Any) -> bool:
    return bool(cell == other or (type(cell) is not type(other) and str(cell) == str(other)))


def _some(moves: set[str]) -> str:
    return ", ".join(sorted(moves)[:5]) + f" and {len(moves) - 5} more" * (len(moves) > 5)
