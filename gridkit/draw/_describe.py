"""A game in words, for a chat, a screen reader or a language model."""

import json
from collections.abc import Iterator
from typing import Any

from gridkit._engine.game import Game
from gridkit._engine.view import View
from gridkit._rules.look import Look
from gridkit._values.errors import OptionsError, quote
from gridkit._values.integers import as_integer
from gridkit._values.position import Position
from gridkit.draw._figures import printable
from gridkit.draw._glyphs import glyphs, is_bare
from gridkit.draw._subject import Subject
from gridkit.draw._text import text

_LONGEST_OPTION = 120
_MOST_PLACES = 200  # For one line of the legend.


def describe(source: Game[Any, Any] | View[Any, Any], *, max_moves: int = 2000) -> str:
    """All that a player needs, as plain text: rules, options, position, legend and legal moves.

    It tells no secret. A game is described as a spectator sees it, or as its only player does, so
    pass `game.view(player)` if players know different things.

    Args:
        source: A game or a view.
        max_moves: The most legal moves to list.

    Examples:
        >>> import gridkit
        >>> print(describe(gridkit.create("connect-four")).splitlines()[-1])
        Legal moves: 1, 2, 3, 4, 5, 6, 7
    """
    if not isinstance(source, Game | View):
        raise OptionsError(f"only a game or a view can be described, not {quote(source)}")
    max_moves = as_integer(max_moves, "max_moves", low=0)
    view = source
    if isinstance(view, Game):
        view = view.view(view.players[0] if len(view.players) == 1 else None)
    subject, layout = Subject(view), view.layout
    paragraphs = [
        [view.rules.title],
        (layout.rules or layout.help).strip().splitlines(),
        list(_setting(view)),
        text(view, last_move=False).splitlines(),
        [*_legend(subject, view.players), *_clues(subject)],
        [*_last_move(view), *subject.standing(), *_moves(view, max_moves)],
    ]
    return "\n\n".join("\n".join(map(printable, lines)) for lines in paragraphs if lines)


def _setting(view: View[Any, Any]) -> Iterator[str]:
    options = [
        f"{name}={written}"
        for name, value in view.rules.options.items()
        if value is not None
        and len(written := json.dumps(value, ensure_ascii=False)) <= _LONGEST_OPTION
    ]
    if options:
        yield f"Options: {', '.join(options)}"
    if len(view.players) > 1:
        you = "" if view.seat is None else f". You are {view.seat}."
        yield f"Players: {', '.join(view.players)}{you}"


def _legend(subject: Subject, players: tuple[str, ...]) -> Iterator[str]:
    """What each symbol of the picture stands for, and where it is."""
    looks = {at: subject.look(at) for at in subject.positions}
    places: dict[tuple[str, str], list[Position]] = {}
    for at, glyph in glyphs(subject, looks, in_color=False).items():
        look = looks[at]
        if not look.marks:
            places.setdefault((glyph.strip(), _meaning(look, subject.board[at])), []).append(at)
    yield "Legend:"
    commonest = max(places.values(), key=len, default=None)
    for (glyph, meaning), cells in sorted(places.items()):
        is_background = meaning == "empty" or (cells is commonest and is_bare(looks[cells[0]]))
        if meaning == glyph and glyph in players:
            meaning = f"player {glyph}"
        line = glyph if meaning == glyph else f"{glyph or '(blank)'} = {meaning}"
        if not is_background and len(cells) <= _MOST_PLACES:
            line += f", at {' '.join(_place(subject, at) for at in cells)}"
        yield f"  {line}"
    if any(look.marks for look in looks.values()):
        yield "  { } = pencil marks"
    if any(look.alert for look in looks.values()):
        yield "  ! = breaks a rule"


def _meaning(look: Look, cell: object) -> str:
    if look.name:
        return look.name
    if cell is None:
        return look.text or "empty"
    if isinstance(cell, str):
        return cell
    return look.text or ("empty" if is_bare(look) and look.color is None else str(cell))


def _place(subject: Subject, at: Position) -> str:
    """A cell's name: by lettered coordinates, by a number in its corner, or else like `r2c3`."""
    layout = subject.layout
    if layout.row_names and layout.col_names:
        row, col = layout.row_names[at.row], layout.col_names[at.col]
        if row and col and row.isdigit() != col.isdigit():
            return row + col if col.isdigit() else col + row
    if not (layout.coordinates or layout.cages):
        return dict(layout.corners).get(at, at.notation)
    return at.notation


def _clues(subject: Subject) -> Iterator[str]:
    """The layout's clues again, for a reader who cannot follow them across the picture."""
    for side, labels in subject.layout.labels:
        order = "from the left" if side in ("top", "bottom") else "from the top"
        yield f"Clues at the {side}, {order}: {' | '.join(labels)}"
    corners = dict(subject.layout.corners)
    for cage in subject.layout.cages:
        title = " ".join(["Cage", *(corners[at] for at in cage if at in corners)])
        yield f"{title}: {' '.join(_place(subject, at) for at in cage)}"


def _last_move(view: View[Any, Any]) -> Iterator[str]:
    if history := view.history:
        yield f"Last move: {history[-1]}"


def _moves(view: View[Any, Any], most: int) -> Iterator[str]:
    if len(view.waiting_for) > 1:
        yield f"Yet to choose, at the same time: {', '.join(view.waiting_for)}"
    if moves := view.legal_moves():
        listed = [str(move) for move in moves[:most]]
        if len(moves) > most:
            listed.append(f"and {len(moves) - most} more" if most else f"{len(moves)} in all")
        is_own = view.seat is not None or len(view.waiting_for) == 1
        whose = "" if is_own else f" of {view.player}"
        separator = "; " if any("," in move for move in listed) else ", "
        yield f"Legal moves{whose}: {separator.join(listed)}"
    elif not view.is_over:
        yield "A spectator is not shown the legal moves." if view.seat is None else "You must wait."
