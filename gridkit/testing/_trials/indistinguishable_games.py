"""Games that a player cannot tell apart, which is how the kit finds out what is secret.

A *fork* is a few games that went the same way but for one thing: the seed, one move's random
draws, or one private move. Two of them that a player cannot tell apart are *twins*.
"""

import itertools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from gridkit._engine.internal import altered, frame_of
from gridkit._rules.secrets import SecretRules
from gridkit._values.random import Random
from gridkit.testing._trials.trial import AnyGame, Trial, sample

Sight = Callable[[AnyGame, str | None], dict[str, object]]


class Fork(NamedTuple):
    games: list[AnyGame]
    causes: list[str]
    """What set each game apart, such as "seed 4"."""
    seats: list[str]
    """The players who were not told."""


class Twins(NamedTuple):
    one: AnyGame
    other: AnyGame
    seat: str
    story: str
    """How they came about, for a message."""


def after(game: AnyGame, move: Any) -> AnyGame:
    twin = game.copy()
    twin.play(move)
    return twin


def is_private(game: AnyGame) -> bool:
    """Whether the last move was announced rather than shown."""
    return bool(frame_of(game).move != frame_of(game).diff.move)


def drew(game: AnyGame) -> bool:
    """Whether the last move drew a random number."""
    frame = frame_of(game)
    return frame.previous is not None and frame.drawn != frame.previous.drawn


def shown(game: AnyGame, seat: str | None) -> dict[str, object]:
    """What a view displays."""
    view = game.view(seat)
    return {
        "board": view.board.snapshot(),
        "status": dict(view.status),
        "score": game.score,
        "outcome": game.outcome,
    }


def seen(game: AnyGame, seat: str | None) -> dict[str, object]:
    """All that a player is told in a position."""
    is_told = seat == game.player or not game.rules.has_secrets
    return shown(game, seat) | {
        "player": game.player,
        "legal moves": frozenset(game.legal_moves() if is_told else ()),
        "layout": game.layout,
    }


def drawn_as(game: AnyGame, seat: str | None) -> dict[str, object]:
    """What a player is told, with looks in place of cells."""
    looks = [game.rules.look(at, cell) for at, cell in game.view(seat).board.items()]
    return seen(game, seat) | {"board": looks}


def forks(trial: Trial, width: int = 8) -> Iterator[Fork]:
    """The forks at a position: by seed if it is the first, and then by one of its moves."""
    game, random, players = trial.game, trial.random(), list(trial.game.players)
    if trial.is_start:
        seeds = [game.seed, *trial.within(random.below(1000) for _ in range(width - 1))]
        if trial.subject.deals_slowly:
            seeds = list(dict.fromkeys([game.seed, *trial.subject.memory.dealt]))[:width]
        games = [game, *trial.within(map(trial.subject.create, seeds[1:]))]
        yield Fork(games, [f"seed {seed}" for seed in seeds], players)
    for move in trial.moves(1):
        first = after(game, move)
        if drew(first):
            others = (after(altered(game, drawn=random.below(2**64)), move) for _ in "." * width)
            games = [first, *trial.within(others)]
            yield Fork(games, [f"{move}", *["the same with other draws"] * width], players)
        if is_private(first) and not frame_of(first).sealed:
            moves = [move, *sample(game.legal_moves(), width, random)]
            games = [after(game, each) for each in trial.within(moves)]
            yield Fork(games, list(map(str, moves)), [p for p in players if p != game.player])


def twins_in(fork: Fork, random: Random, sight: Sight = seen) -> Iterator[Twins]:
    """The pairs in a fork that one player cannot tell apart, with the same draws to come."""
    if not fork.seats:
        return
    seat = random.choice(fork.seats)
    sights = [(sight(game, seat), frame_of(game).move_seen_by(seat)) for game in fork.games]
    for i, j in itertools.combinations(range(len(sights)), 2):
        one, other = fork.games[i], fork.games[j]
        if sights[i] == sights[j] and not one.is_over:
            story = f"{fork.causes[i]} and {fork.causes[j]} look the same to {seat}"
            story += " (play each on a copy of the game below)" * one.can_undo
            yield Twins(one, altered(other, drawn=frame_of(one).drawn), seat, story)


def differ_within(twins: Twins) -> bool:
    return bool(
        twins.one.turn.state != twins.other.turn.state or twins.one.rules != twins.other.rules
    )


def side_by_side(trial: Trial, twins: Twins, sight: Sight = seen) -> Iterator[tuple[Twins, bool]]:
    """Play twins on with the same moves. Gives each pair, and whether they still look alike."""
    random, (one, other, seat, story) = trial.random(), twins
    for count in trial.within(range(30)):
        legal = set(other.legal_moves())
        moves = [move for move in one.legal_moves() if move in legal]
        if not moves:
            return
        move = random.choice(moves)
        one, other = after(one, move), after(other, move)
        story += f", {move}" if count else f"; then come {move}"
        is_alike = sight(one, seat) == sight(other, seat)
        yield Twins(one, other, seat, story), is_alike
        if not is_alike:
            return


def parting(trial: Trial, twins: Twins, sight: Sight = seen) -> Twins | None:
    """The twins at the point where they first look different, if they do."""
    return next((pair for pair, alike in side_by_side(trial, twins, sight) if not alike), None)


def seats_of(game: AnyGame) -> list[str]:
    """The players for whom the rules can imagine a game. Plain rules know only the mover."""
    if game.player is None:
        return []
    return list(game.players) if isinstance(game.rules, SecretRules) else [game.player]
