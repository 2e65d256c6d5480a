"""The window's sentences about a game."""

from typing import Any

import gridkit

DOT = " \N{MIDDLE DOT} "


def capital(text: object) -> str:
    return str(text)[:1].upper() + str(text)[1:]


def minutes(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"


def headline(game: gridkit.Game[Any, Any], person: str | None) -> str:
    """Whose turn it is, or the result. `person` is whom one person plays against the computer."""
    outcome, is_solo = game.outcome, len(game.players) == 1
    if outcome is None:
        if is_solo:
            return "Your move"
        if person is None:
            return f"{capital(game.player)} to move"
        if game.player == person:
            return f"Your move ({person})"
        return f"{capital(game.player)} is thinking\N{HORIZONTAL ELLIPSIS}"
    if outcome.is_draw:
        result = "Draw"
    elif outcome.winner is not None and (is_solo or outcome.winner == person):
        result = "You win"
    elif person is not None and outcome.ranks and len(game.players) > 2:
        result = f"You finished in place {outcome.ranks[person]} of {len(game.players)}"
    elif person is not None:
        result = "You lost"
    elif outcome.winner is not None:
        result = f"{capital(outcome.winner)} wins"
    elif outcome.ranks:
        result = capital(" and ".join(p for p, rank in outcome.ranks.items() if rank == 1)) + " win"
    else:
        result = "Game over"
    return f"{result}: {outcome.reason}"


def told(mover: str | None, move: object) -> str:
    """A private move comes as the text that announces it."""
    return f"{capital(mover)}{':' if isinstance(move, str) else ' played'} {move}."


def facts(view: gridkit.View[Any, Any]) -> str:
    return DOT.join(f"{capital(label)}: {value}" for label, value in view.status.items())


def refusal(game: gridkit.Game[Any, Any], path: tuple[gridkit.Position, ...]) -> str:
    """Why clicking these cells makes no move: in the rules' words, if it can be told which."""
    clicks = gridkit.Gesture(path=path)
    for move in game.rules.all_moves() or ():
        if clicks in game.rules.gestures(move) and (why := game.rules.why_illegal(game.turn, move)):
            return f"{capital(why)}."
    return "No move goes there." if len(path) > 1 else "No move starts there."


def introduction(game: gridkit.Game[Any, Any]) -> str:
    layout, how = game.layout, "Play with the mouse or the keyboard."
    if layout.keypad:
        how = (
            "Type into the selected cell, or double-click a spot in it. The space bar turns the"
            " pencil on, and then a click or a key makes a small mark."
        )
    else:
        gestures = (g for move in game.rules.all_moves() or () for g in game.rules.gestures(move))
        if label := next((g.label for g in gestures if g.path and g.label and not g.edge), None):
            place = "an edge" if label.endswith(" top") else "a cell"
            how += f" A right click on {place} is {label.removesuffix(' top')}."
    return f"{layout.help} {how}".strip()
