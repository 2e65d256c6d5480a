"""Playing what a client sent. Each function works on a copy, so a refusal changes nothing."""

from collections.abc import Iterable
from typing import Any

from fastapi import HTTPException

import gridkit

from .bodies import Entry, Gesture
from .match import Game, Match
from .trials import allows_undo, has_surprises

_REFUSALS = (gridkit.IllegalMoveError, gridkit.NotationError)
_INPUTS = ("key", "label", "edge", "mark")


def play_entry(match: Match, key: str, entry: Entry) -> Game:
    """The game after a seat's entry."""
    game, player = match.game.copy(), seated_player(match, key)
    if entry.at is not None and not _round_start(game) <= entry.at <= len(game.history):
        raise HTTPException(409, "the game moved on before this move arrived")
    if entry.resign:
        game.resign(player)
        return game
    check_turn(game, player)
    if entry.undo or entry.restart:
        if not (game.can_undo and allows_undo(game)):
            raise HTTPException(400, "there is no move that may be taken back")
        for _ in range(len(game.history) if entry.restart else 1):
            game.undo()
        return game
    try:
        game.view(player).play(move_for(game, player, entry) if entry.move is None else entry.move)
    except _REFUSALS as error:
        raise HTTPException(400, str(error)) from None
    return game


def seated_player(match: Match, key: str) -> str:
    """The player that a key acts for, in a game that is not over."""
    if not match.players_of(key):
        raise HTTPException(403, "this key only watches")
    if match.game.outcome:
        raise HTTPException(409, f"the game is over: {match.game.outcome.reason}")
    player = match.seat_of(key)
    assert player is not None
    return player


def check_turn(game: Game, player: str) -> None:
    """This comes before the rules are asked, as their answer would be about the other's secrets."""
    if player not in game.waiting_for:
        raise HTTPException(409, f"it is {game.player}'s turn")


def sealers(game: Game) -> list[str]:
    """The players whose moves are sealed in this round of a game of simultaneous moves."""
    if game.is_over or not isinstance(game.rules, gridkit.SimultaneousRules):
        return []
    return [player for player in game.rules.movers(game.turn) if player not in game.waiting_for]


def _round_start(game: Game) -> int:
    """A sealed move changes nothing that another player's choice depends on."""
    return len(game.history) - len(sealers(game))


def move_for(game: Game, player: str, gesture: Gesture) -> Any:
    """The legal move with this gesture. If there is none, the rules are asked for the reason."""
    path = [tuple(cell) for cell in gesture.path]
    sent = {name: value for name in _INPUTS if (value := getattr(gesture, name)) is not None}

    def fits(way: gridkit.Gesture) -> bool:
        if list(way.path) != path:
            return False
        if not sent:
            return all(getattr(way, name) is None for name in _INPUTS)
        return all(getattr(way, name) == value for name, value in sent.items())

    def fitting(moves: Iterable[Any]) -> list[Any]:
        return [move for move in moves if any(map(fits, game.rules.gestures(move)))]

    if legal := fitting(game.view(player).legal_moves()):
        return legal[0]
    rules, turn = game.rules, game.turn
    if player == game.player and len(meant := fitting(rules.all_moves() or ())) == 1:
        why = rules.why_illegal(turn, meant[0])
        if why and why != gridkit.Rules.why_illegal(rules, turn, meant[0]):  # That lists notation.
            raise HTTPException(400, why)
    if sent or not path:
        raise HTTPException(400, "that is not a move now")
    raise HTTPException(400, "you cannot play there" if len(path) == 1 else "no move goes there")


def play_list(match: Match, at: int, moves: list[str]) -> tuple[Game, HTTPException | None]:
    """The game after moves that start where `at` had been played, and the refusal if one fails.

    Moves that were played there already are skipped. If a move is refused, so are those before
    it, unless the game has secrets or chance: there, taking them back would be a free look.
    """
    # Against the computer, its private moves must not be compared with guesses.
    history = match.game.view(match.person).history if match.person else match.game.history
    if at > len(history):
        raise HTTPException(409, f"only {len(history)} moves have been played")
    if match.person and len(moves) > 1:
        raise HTTPException(400, "against the computer, send one move at a time")
    for played, move in zip(history[at:], moves, strict=False):
        if str(played).casefold() != move.strip().casefold():
            raise HTTPException(409, "other moves were played there; fetch the game again")
    if (fresh := moves[len(history) - at :]) and match.awaits_computer:
        raise HTTPException(409, "the computer is to move; fetch the game again")
    game = match.game.copy()
    for number, move in enumerate(fresh, len(history) + 1):
        try:
            game.play(move)
        except _REFUSALS as error:
            why = f"move {number}: {error}"
            if number - 1 == len(history) or not has_surprises(match.game, game):
                raise HTTPException(400, why) from None
            return game, HTTPException(400, f"{why}; the moves before it stand")
    return game, None
