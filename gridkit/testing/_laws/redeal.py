"""Laws about `redeal`, on which it rests that an agent cannot cheat."""

import itertools
from collections import Counter
from typing import Any

from gridkit._engine.internal import altered, frame_of
from gridkit._rules.secrets import SecretRules, SimultaneousRules
from gridkit._values.errors import GridkitError
from gridkit.testing._coverage.work_meter import BUDGET
from gridkit.testing._laws.secrets import imagine
from gridkit.testing._trials.comparing import difference
from gridkit.testing._trials.immutability import mutable_part
from gridkit.testing._trials.indistinguishable_games import (
    Twins,
    after,
    differ_within,
    drew,
    forks,
    is_private,
    parting,
    seats_of,
    seen,
    shown,
    side_by_side,
    twins_in,
)
from gridkit.testing._trials.state_parts import Path, differing, facts, name_of, part_at, with_part
from gridkit.testing._trials.trial import (
    AnyGame,
    BrokenLawError,
    Trial,
    random_moves,
    require,
    written,
)

# By chance, a fact is so much commoner in one of two samples about once in 10**11 tries.
_SAMPLE, _GAP = 32, 26


def imagined_games_play_on(trial: Trial) -> None:
    """The state from `redeal` is immutable, repeats with its seed, and plays on with no error."""
    if not (seats := seats_of(trial.game)):
        return
    random, moves = trial.random(), []
    seed, seat = random.below(1000), random.choice(seats)
    game, call = imagine(trial.game, seed, seat), f"game.imagine({seed}, player={seat!r})"
    part = mutable_part(game.turn.state)
    require(part is None, f"the state of {call} is, or holds, a {part}")
    again = imagine(trial.game, seed, seat).turn.state
    require(set(facts(again)) == set(facts(game.turn.state)), f"{call} does not repeat")
    finishes = random.below(2)
    try:
        for _ in trial.within(range(200 if trial.now_and_then(2) else 10)):
            if game.is_over:
                return
            move = game.rules.finishing_move(game.turn) if finishes else None
            require(move is not None or game.legal_moves(), "there is no move, and no outcome")
            moves.append(random.choice(game.legal_moves()) if move is None else move)
            game.play(moves[-1])
    except Exception as error:
        raise BrokenLawError(f"{call}, after {written(moves)}, fails: {error!r}") from error


def redeal_fits_what_was_seen(trial: Trial) -> None:
    """The secrets from `redeal` could have been dealt, and would have shown the same so far."""
    game, random = trial.game, trial.random()
    for seat in seats_of(game):
        seed = random.below(1000)
        state, call = imagine(game, seed, seat).turn.state, f"game.imagine({seed}, player={seat!r})"
        if paths := list(differing(game.turn.state, state)):
            first = _rewound(game, paths, seat)
            _require_same_past(trial, first, state, paths, seat, call)
            _require_sizes(trial, first, state, paths, call)
            if isinstance(game.rules, SecretRules):
                _require_public_moves_kept(trial, state, seat, call)


def _rewound(game: AnyGame, paths: list[Path], seat: str) -> AnyGame:
    """Go back for as long as the parts that were redealt stay as they are."""
    secrets = [part_at(game.turn.state, path) for path in paths]
    past = game.copy()
    while (previous := frame_of(past).previous) is not None:
        is_unknown = drew(past) or (is_private(past) and previous.diff.player != seat)
        if is_unknown or [part_at(previous.state, path) for path in paths] != secrets:
            break
        past.undo()
    return past


def _require_same_past(
    trial: Trial, first: AnyGame, state: Any, paths: list[Path], seat: str, call: str
) -> None:
    """Put the new secrets into each earlier position, and play the same move."""
    secrets, real = [part_at(state, path) for path in paths], first.copy()
    for _ in range(len(trial.game.history) - len(first.history)):
        planted = real.turn.state
        for path, secret in zip(paths, secrets, strict=True):
            planted = with_part(planted, path, secret)
        other = altered(real, state=planted)
        real.redo()
        move = frame_of(real).move
        try:
            other.play(move)
        except GridkitError:  # Few redeals reason from the moves that an opponent chose.
            continue
        if drew(other):  # The guess leaves to chance what the true state had settled.
            continue
        if [part_at(other.turn.state, path) for path in paths] != secrets:
            return  # Moves do change these parts, so they only seemed to stay.
        if what := difference(shown(other, seat), shown(real, seat)):
            names = ", ".join(name_of(state, path) for path in paths[:3])
            raise BrokenLawError(f"with {names} from {call}, {move} would have changed {what}")


def _require_sizes(trial: Trial, first: AnyGame, state: Any, paths: list[Path], call: str) -> None:
    """A set that is always dealt with one size, such as the mines, must keep it."""
    for path in paths:
        true, new = part_at(trial.game.turn.state, path), part_at(state, path)
        if not (isinstance(true, frozenset) and isinstance(new, frozenset)) or len(true) == len(
            new
        ):
            continue
        random, deals = trial.random(), []
        if drew(first):
            before, move = first.copy(), frame_of(first).move
            before.undo()
            deals = [after(altered(before, drawn=random.below(2**64)), move) for _ in range(60)]
        elif not first.can_undo and trial.subject.origin is None:
            deals = [trial.subject.create(seed) for seed in trial.within(range(60))]
        sets = {part_at(deal.turn.state, path) for deal in deals}
        is_fixed = all(isinstance(each, frozenset) and len(each) == len(true) for each in sets)
        # A redeal may leave out what is in plain sight, so only one made before any of it counts.
        is_fresh = frame_of(first) is frame_of(trial.game)
        if len(deals) == 60 and len(sets) > 1 and is_fixed and is_fresh:
            name = name_of(state, path)
            raise BrokenLawError(
                f"{name} is always dealt {len(true)} items, but {len(new)} in {call}"
            )


def _require_public_moves_kept(trial: Trial, state: Any, seat: str, call: str) -> None:
    """With no chance and no private move so far, every player knows everything."""
    game = trial.game
    frames = frame_of(game).chain()
    is_open = all(f.drawn == game.seed and f.move == f.diff.move for f in frames)
    if (
        not is_open
        or trial.subject.origin
        or game.rules != trial.subject.create(game.seed ^ 1).rules
    ):
        return
    for player in game.players:
        if difference(shown(altered(game, state=state), player), shown(game, player)):
            raise BrokenLawError(
                f"{call} changes what {player} sees, though every move was public;"
                " a private move needs Step(announce=...)"
            )


def redeal_ignores_the_truth(trial: Trial) -> None:
    """`redeal` gives the same guesses in games that a player cannot tell apart."""
    game, random = trial.game, trial.random()
    if game.player is None:
        return
    if trial.is_start and trial.subject.is_usual:
        _require_some_doubt(trial)
    pairs = [
        twins
        for fork in forks(trial)
        for twins in itertools.islice(filter(differ_within, twins_in(fork, random)), 1)
    ]
    seat, seed = random.choice(seats_of(game)), random.below(1000)
    other = altered(game, state=imagine(game, seed, seat).turn.state)
    pairs.append(Twins(game, other, seat, f"game.imagine({seed}, player={seat!r}) looks the same"))
    for twins in filter(differ_within, pairs):
        line = [twins, *(pair for pair, alike in side_by_side(trial, twins) if alike)]
        line = [pair for pair in line if not pair.one.is_over]
        if len(seats_of(game)) == len(game.players):
            leaks = ((pair, _leaks(trial, pair, pair.seat)) for pair in line[:1] + line[1:][-1:])
            found = next(((pair, paths) for pair, paths in leaks if paths), None)
        else:
            found = _leaks_to_all(trial, line)
        if found:
            pair, paths = found
            name = name_of(pair.one.turn.state, min(paths, key=repr))
            raise BrokenLawError(f"{pair.story}, but redeal keeps the true {name} of each")
        _require_rules_keep_no_secret(trial, twins)


def _leaks_to_all(trial: Trial, line: list[Twins]) -> tuple[Twins, set[Path]] | None:
    """Plain rules may keep the mover's own secrets. So a leak is what every mover keeps."""
    turns = {
        pair.one.player: pair
        for pair in line
        if pair.one.player and seen(pair.one, pair.one.player) == seen(pair.other, pair.one.player)
    }
    if len(turns) < len(trial.game.players):
        return None
    paths = set.intersection(*(_leaks(trial, pair, mover) for mover, pair in turns.items()))
    return (list(turns.values())[-1], paths) if paths else None


def _leaks(trial: Trial, twins: Twins, seat: str) -> set[Path]:
    """The parts of the state in which the guesses made in each twin follow that twin's truth."""
    games = twins.one, twins.other
    counts = Counter[Any](), Counter[Any]()
    for seed in range(_SAMPLE):
        states = [imagine(game, seed + trial.salt, seat).turn.state for game in games]
        for count, state in zip(counts, states, strict=True):
            count.update(set(facts(state)))
        if (seed == 2 and counts[0] == counts[1]) or trial.meter.used() > BUDGET // 8:
            return set()
    truths = set(facts(twins.one.turn.state)) ^ set(facts(twins.other.turn.state))
    return {fact[0] for fact in truths if abs(counts[0][fact] - counts[1][fact]) >= _GAP}


def _require_rules_keep_no_secret(trial: Trial, twins: Twins) -> None:
    if twins.one.rules != twins.other.rules and twins.seat in seats_of(twins.one):
        one, other = (imagine(game, trial.salt, twins.seat) for game in twins[:2])
        if one.turn.state == other.turn.state and parting(trial, Twins(one, other, *twins[2:])):
            raise BrokenLawError(
                f"{twins.story}, but the games imagined from them differ: deal has put a secret in"
                " the options, where redeal cannot replace it"
            )


def _require_some_doubt(trial: Trial) -> None:
    """Twins can be too rare to find. But if moves reveal something, it was once in doubt."""
    random, revealed = trial.random(), None
    for _ in range(8):
        game = trial.subject.create(random.below(1000))
        for move in random_moves(game, random, 12):
            for seat in seats_of(game):
                if imagine(game, random.below(1000), seat).turn.state != game.turn.state:
                    return
            game.play(move)
            if frame_of(game).gave_away and not (game.is_over or drew(game) or is_private(game)):
                revealed = None if isinstance(game.rules, SimultaneousRules) else move
    require(revealed is None, f"redeal always returns the true state, though {revealed} reveals")
