"""Laws about play: rules that depend on the turn alone, and games that go on until they end."""

import random as global_random
from typing import Any

from gridkit._engine.game import Game
from gridkit._engine.internal import altered, bare_position, frame_of, random_state
from gridkit._rules.turn import KEEP, Step, Turn
from gridkit._values.random import Random
from gridkit.testing._trials.comparing import require_same, require_same_whole, standing
from gridkit.testing._trials.indistinguishable_games import after
from gridkit.testing._trials.trial import (
    Trial,
    random_moves,
    require,
    written,
)
from gridkit.testing._trials.whole_states import unequal_fields


def _contents(turn: Turn[Any]) -> tuple[object, ...]:
    return turn.player, turn.state, turn.score, turn.board.snapshot()


def asking_changes_nothing(trial: Trial) -> None:
    """`legal_moves` and `can_play` draw no random number and change nothing, not even the order."""
    game = altered(trial.game)  # It has not listed its moves yet.
    turn = game.turn
    before = _contents(turn), random_state(turn.random), hash(game.key())
    moves = game.legal_moves()
    for move in trial.moves(3):
        game.can_play(move)
    require(moves == trial.game.legal_moves(), "asked twice, legal_moves gives two answers")
    is_same = (_contents(turn), random_state(turn.random), hash(game.key())) == before
    require(is_same, "asking drew from turn.random, or changed the turn or its state")


def seed_decides_the_game(trial: Trial) -> None:
    """The same seed and moves give the same game, and the global `random` is left alone."""
    untouched = global_random.getstate()
    for move in trial.moves(1):
        after(trial.game, move)
    if trial.game.is_over or trial.suspects or trial.now_and_then(16):
        subject, seed = trial.subject, trial.game.seed
        # A slow deal is repeated by same-in-another-process.
        one, other = subject.create(seed), subject.create(seed, deals_anew=not subject.deals_slowly)
        first, diffs = standing(one), []
        for move in trial.within([*trial.subject.moves_in(trial.game), *trial.moves(1)]):
            if not one.can_play(move):
                break
            diffs.append((move, one.play(move)))
        require(global_random.getstate() == untouched, "the rules used the global random", None)
        require_same(other, first, "at the start of a second game")
        for move, diff in diffs:
            require(other.can_play(move), f"in a second game, {move} is no longer legal", None)
            require(other.play(move) == diff, f"in a second game, {move} does something else", None)
        require_same_whole(other, one, "in a second game")
    require(global_random.getstate() == untouched, "the rules used the global random")


def games_share_nothing(trial: Trial) -> None:
    """A game is unaffected by its copies, and by other games on the same rules object."""
    seed, random = trial.game.seed, trial.random()
    alone, crowded = trial.subject.create(seed), trial.subject.create(seed)
    moves = trial.subject.moves_in(trial.game)
    if not trial.now_and_then(4):  # Go on from the position, to reach the rules' rarer parts.
        alone, crowded = trial.game.copy(), trial.game.copy()
        moves = tuple(trial.moves(1))
    diffs = []
    for move in trial.within(moves[:40]):
        if not alone.can_play(move):  # Another law reports it.
            break
        diffs.append((move, alone.play(move)))
    rival = Game(crowded.rules, seed=seed ^ 1)
    for move, diff in diffs:
        for game in (rival, crowded.copy()):
            for other in random_moves(game, random, 1):
                game.play(other)
        require(crowded.can_play(move), f"with other games in play, {move} is no longer legal")
        require(crowded.play(move) == diff, f"with other games in play, {move} does something else")
    require_same_whole(crowded, alone, "with other games in play")


def apply_only_describes(trial: Trial) -> None:
    """`apply` returns a `Step`, assigns nothing to the turn, and gives the same step each time."""
    for move in trial.moves(2):
        steps = []
        for _ in range(2):
            turn = trial.game.copy().turn
            before = _contents(turn)
            try:
                step = trial.game.rules.apply(turn, move)
            except Exception:  # rules-never-raise reports it.
                return
            require(isinstance(step, Step), f"apply returns {step!r} for {move}", move)
            require(_contents(turn) == before, f"applying {move} changed the turn", move)
            steps.append(_effects(step))
            is_clear = step.update is None or step.state is KEEP
            require(is_clear, f"the step for {move} has both a state and an update", move)
        require(steps[0] == steps[1], f"applied twice, {move} gives two steps", move)
        is_one_state = not unequal_fields(after(trial.game, move), after(trial.game, move))
        require(is_one_state, f"applied twice, {move} gives two states", move)


def _effects(step: Step[Any]) -> tuple[object, ...]:
    status = None if step.status is None else dict(step.status)
    return dict(step.cells), step.player, step.score, step.outcome, status, step.announce


def a_live_game_has_a_move(trial: Trial) -> None:
    """A game that is not over has a legal move, if only a pass; a finished one has none."""
    game = trial.game
    require(bool(game.legal_moves()) != game.is_over, "there is no move, but no outcome either")


def rules_never_raise(trial: Trial) -> None:
    """Whole games play without an error from the rules."""
    # Reaching the position is most of the test. Moves that the game did not take are tried here.
    game = trial.game
    if game.is_over and game.can_undo:
        game = game.copy()
        game.undo()
        trial = Trial(trial.subject, game, trial.meter, trial.salt)
    for move in trial.moves(8 if trial.game is not game or len(game.legal_moves()) < 4 else 3):
        after(game, move)


def finishing_moves_are_legal(trial: Trial) -> None:
    """`finishing_move` gives a legal move, or `None` at a dead end, and draws no random number."""
    if not trial.game.is_over:
        game = trial.game.copy()
        move = game.rules.finishing_move(game.turn)
        require(move is None or game.can_play(move), f"finishing_move gives {move!r}, not legal")
        require(
            random_state(game.turn.random) == frame_of(game).drawn,
            "finishing_move drew a random number",
        )


def rounds_are_simultaneous(trial: Trial) -> None:
    """The movers of a round are players who have a move, and `turn.player` affects nothing."""
    game, random = trial.game, trial.random()
    rules: Any = game.rules
    if game.is_over:
        return

    def turn_of(player: str) -> Turn[Any]:
        turn = game.turn
        return Turn(turn.board, player, turn.state, turn.score, Random(trial.salt))

    movers = list(rules.movers(game.turn))
    is_real = len(set(movers)) == len(movers) and set(movers) <= set(game.players)
    require(is_real, f"the movers {movers} are not different players")
    require(game.player in movers, f"{game.player} is to move, but the movers are {movers}")
    moves = {}
    for player in movers:
        asked = list(rules.movers(turn_of(player)))
        require(asked == movers, f"the movers are {movers}, but {asked} in {player}'s turn")
        legal = bare_position(game).moves_of(player)
        require(legal, f"{player} is a mover, but has no move")
        moves[player] = random.choice(legal)
    results = []
    for player in (movers[0], movers[-1]):
        step = rules.resolve(turn_of(player), dict(moves))
        state = step.update(game.turn.state) if step.update else step.state
        cells, _, *rest = _effects(step)  # The engine chooses who moves next.
        results.append((cells, repr(state), *rest))
    chosen = dict(zip(moves, written(moves.values()), strict=True))
    require(results[0] == results[1], f"how {chosen} is resolved depends on turn.player")
