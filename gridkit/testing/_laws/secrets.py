"""Laws about secrets: they are declared, and stay off the board and out of views."""

import itertools
import re
from typing import Any

from gridkit._engine.internal import altered, frame_of, put_cells, random_state
from gridkit._values.errors import GridkitError, PluginError
from gridkit._values.position import as_position
from gridkit.testing._coverage.work_meter import TooLong
from gridkit.testing._laws.interface import require_look
from gridkit.testing._laws.values import require_status, require_value
from gridkit.testing._trials.comparing import difference
from gridkit.testing._trials.indistinguishable_games import (
    Fork,
    Twins,
    after,
    differ_within,
    drawn_as,
    forks,
    is_private,
    parting,
    seats_of,
    seen,
    shown,
    side_by_side,
    twins_in,
)
from gridkit.testing._trials.trial import AnyGame, BrokenLawError, Trial, overrides, require, sample


def secrets_are_declared(trial: Trial) -> None:
    """Whatever the board and the status do not show is declared with `has_secrets`."""
    advice = "show it in the status, or set has_secrets"
    for fork in forks(trial):
        states = [game.turn.state for game in fork.games]
        if all(g.turn.state == states[0] and g.rules == trial.game.rules for g in fork.games):
            continue
        alike = list(twins_in(fork, trial.random()))
        hidden = [twins for twins in alike if differ_within(twins)]
        all_alike = 2 * len(alike) == len(states) * (len(states) - 1) > 12
        if all_alike and not fork.games[0].can_undo and states.count(states[0]) < len(states):
            raise BrokenLawError(f"all seeds look alike, but differ in state; {advice}")
        for twins in hidden[:2]:
            if end := parting(trial, twins):
                raise BrokenLawError(f"{end.story}, and they differ; {advice}")


def cells_hide_nothing(trial: Trial) -> None:
    """No secret is kept in a cell and hidden only by its look, since every view gets the cells."""
    for fork in forks(trial, 3):
        for twins, is_certain in _masked(trial, fork):
            try:
                end = parting(trial, twins, drawn_as)
            except GridkitError:  # Cells from two games need not make a third.
                continue
            if end and (is_certain or frame_of(end.one).gave_away):
                one, other = twins.one.board, twins.other.board
                at = next(at for at, cell in one.items() if cell != other[at])
                raise BrokenLawError(
                    f"{end.story}, and they differ. The cell at {at.notation} was {one[at]!r} in"
                    f" one and {other[at]!r} in the other; keep that in the state"
                )


def _masked(trial: Trial, fork: Fork) -> list[tuple[Twins, bool]]:
    """Games that look alike with other cells, and whether a later difference proves a secret."""
    one, look = fork.games[0], trial.game.rules.look
    for other, cause in zip(fork.games[1:], fork.causes[1:], strict=False):
        if one.is_over or not fork.seats or other.board.positions() != one.board.positions():
            continue
        cells = {at: cell for at, cell in other.board.items() if cell != one.board[at]}
        masked = {
            at: cell for at, cell in cells.items() if look(at, cell) == look(at, one.board[at])
        }
        if masked and len(masked) == len(cells):
            pair = Fork([one, other], [fork.causes[0], cause], fork.seats)
            return [(twins, True) for twins in twins_in(pair, trial.random(), drawn_as)]
        if one.can_undo:  # A piece that has just appeared may be drawn with little detail.
            before = trial.game.board
            masked = {at: c for at, c in masked.items() if look(at, c) == look(at, before[at])}
        if masked and other.layout == one.layout and other.rules == one.rules:
            mixed = altered(one)
            put_cells(mixed.board, masked)
            story = f"{fork.causes[0]} looks the same with some cells from {cause}"
            is_certain = one.can_undo or one.rules.has_secrets
            return [(Twins(one, mixed, fork.seats[0], story), is_certain)]
    return []


def views_are_valid(trial: Trial) -> None:
    """Private cells and status are valid values, and a view's diffs keep a copy of it exact."""
    game = trial.game.copy()
    rules: Any = game.rules
    before = game.turn.state, random_state(game.turn.random)
    for seat in game.players:
        cells = dict(rules.private_cells(game.turn, seat))
        require(
            cells == dict(rules.private_cells(game.turn, seat)), "private_cells does not repeat"
        )
        for at in cells:
            is_there = at in game.board and at not in game.layout.missing
            require(is_there, f"{seat}'s private cell {tuple(at)} is off the board")
        for at, cell in {id(cell): (as_position(at), cell) for at, cell in cells.items()}.values():
            require_value(cell, f"{seat}'s private cell at {at.notation}")
            require_look(game, at, cell)
        require_status(rules.private_status(game.turn, seat), f"{seat}'s private status")
    require(
        (game.turn.state, random_state(game.turn.random)) == before,
        "showing a view changed the turn",
    )
    if trial.now_and_then(4):
        view = game.view(trial.random().choice(game.players))
        first, mirror = shown(game, view.seat), dict(view.board.items())
        view.subscribe(lambda diff: mirror.update((at, cell) for at, _, cell in diff))
        for move in trial.moves(1):
            game.play(move)
            true = dict(game.copy().view(view.seat).board.items())
            require(mirror == true, f"after {move}, {view.seat}'s diffs give another board", move)
            game.undo()
        what = difference(shown(game, view.seat), first)
        require(what is None, f"after undo, {view.seat} sees a difference in {what}")


def views_keep_secrets(trial: Trial) -> None:
    """A player's view, legal moves and refusals are the same in a game imagined for that player."""
    game, random = trial.game, trial.random()
    _require_discreet_announcement(trial)
    for seat in seats_of(game) if overrides(game.rules, "redeal") else ():
        seed = random.below(1000)
        imagined, call = imagine(game, seed, seat), f"game.imagine({seed}, player={seat!r})"
        if what := difference(seen(imagined, seat), seen(game, seat)):
            raise BrokenLawError(
                f"either {seat} is shown a secret, or redeal changes what {seat} knows:"
                f" {call} has a difference in {what}"
            )
        if seat == game.player and overrides(game.rules, "why_illegal"):
            moves = trial.unlisted(sample(trial.subject.memory.moves, 24, random))
            for move in trial.within([*trial.suspects, *moves]):
                one, other = (g.rules.why_illegal(g.turn, move) for g in (game, imagined))
                if one != other:
                    message = f"refusing {move} tells of a secret: {one!r}, but {other!r} in {call}"
                    raise BrokenLawError(message, move)


def imagine(game: AnyGame, seed: int, seat: str) -> AnyGame:
    try:
        return game.imagine(seed, player=seat)
    except TooLong:
        raise TooLong(f"game.imagine({seed}, player={seat!r}) never returns") from None
    except Exception as error:
        raise BrokenLawError(f"game.imagine({seed}, player={seat!r}) raises {error!r}") from error


def _require_discreet_announcement(trial: Trial) -> None:
    game, texts = trial.game, []
    for move in trial.moves(8):
        played = after(game, move)
        if not is_private(played) or frame_of(played).sealed:
            return
        text: Any = frame_of(played).diff.move
        require(isinstance(text, str), f"{move} is announced as {text!r}, which is not text", move)
        texts.append((move, text))
    named = [
        (m, text) for m, text in texts if re.search(rf"(?<!\w){re.escape(str(m))}(?!\w)", text)
    ]
    if len({text for _, text in named}) > 1 or len({text for _, text in texts}) == 8:
        move, text = (named or texts)[0]
        raise BrokenLawError(f'"{text}" gives away the private move {move}', move)


def reveals_are_marked(trial: Trial) -> None:
    """A move whose result depends on a secret has `reveals=True`, so that undoing it is help."""
    game, random = trial.game, trial.random()
    if game.player is None:
        return
    has_redeal = overrides(game.rules, "redeal")
    if has_redeal:
        seed = random.below(1000)
        state = imagine(game, seed, game.player).turn.state
        story = f"game.imagine({seed}) looks the same"
        _require_marks(trial, Twins(game, altered(game, state=state), game.player, story))
    # Plain rules do not say what each of several players knows, but their redeal does.
    if not has_redeal or (trial.now_and_then(8) and len(seats_of(game)) == len(game.players)):
        for fork in forks(trial):
            for twins in itertools.islice(filter(differ_within, twins_in(fork, random)), 2):
                _require_marks(trial, twins)
                for pair, is_alike in itertools.islice(side_by_side(trial, twins), 4):
                    if is_alike:
                        _require_marks(trial, pair)


def _require_marks(trial: Trial, twins: Twins) -> None:
    one, other, seat, story = twins
    if one.player != seat or frame_of(one).sealed:
        return
    legal = set(other.legal_moves())
    moves = [*trial.suspects, *sample(one.legal_moves(), 6, trial.random())]
    for move in trial.within([move for move in moves if move in legal and one.can_play(move)]):
        played = after(one, move)
        if frame_of(played).gave_away or played.is_over:
            continue
        try:
            what = difference(shown(after(other, move), seat), shown(played, seat))
        except PluginError:  # imagined-games-play-on reports it.
            continue
        if what:
            message = (
                f"{story}, but {move} then makes a difference in {what}\nSo it reveals a secret."
            )
            raise BrokenLawError(message, move)
