"""Beginning a game on a given board, with the same checks for every game.

The board is the caller's, so whatever goes wrong on it is an `OptionsError`, and no fault of the
plugin's.
"""

import contextlib
import functools
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from gridkit._rules.positions import PositionRules
from gridkit._rules.rules import Rules, check_size
from gridkit._rules.secrets import SimultaneousRules
from gridkit._rules.turn import Start, Turn
from gridkit._values.board import Board
from gridkit._values.declared import fits, spelled, type_argument
from gridkit._values.errors import GridkitError, OptionsError, quote, unknown
from gridkit._values.outcome import Outcome, checked_outcome
from gridkit._values.position import Position
from gridkit._values.random import Random

_MOST_TRIED = 2500  # Cells. On a larger board, listing and trying moves would take too long.
_MOST_BUTTONS = 32
Usual = Callable[[], Start[Any]]
"""Gives the rules' usual start, which may be costly, and is seldom needed."""


class Setup(NamedTuple):
    """A position to begin at."""

    board: Board[Any]
    player: str | None
    given: Mapping[str, Any]
    """Those of "state", "score", "status", "outcome" and "random" that the rules are not left to
    work out. The state is in the form that `written_state` gives."""


@functools.singledispatch
def written_state(rules: Rules[Any, Any], turn: Turn[Any]) -> Any:
    """What a position holds of the state. A kind of rules may register its own way.

    Unless it is the state itself, `None` means that nothing needs writing.
    """
    return rules.write_state(turn) if isinstance(rules, PositionRules) else turn.state


@functools.singledispatch
def start_at(rules: Rules[Any, Any], setup: Setup, random: Random) -> Start[Any]:
    """How the rules begin at a set-up. Rules that register a `written_state` register this too."""
    start = rules.start_from(setup.board, random)
    if "state" not in setup.given:
        return start
    state = setup.given["state"]
    if isinstance(rules, PositionRules):
        state = rules.read_state(start.board, setup.player or _first(rules, start), state)
    return _changed(start, state=state)


def checked_start(rules: Rules[Any, Any], setup: Setup, random: Random) -> Start[Any]:
    """The start of a game at `setup`, with its player filled in."""
    board, player, given = setup
    if not isinstance(board, Board):
        raise OptionsError(f"board must be a Board, not {quote(board)}; see Board.from_rows")
    if player is not None and player not in rules.players:
        raise OptionsError(unknown("player", player, rules.players))
    if (outcome := given.get("outcome")) is not None:
        checked_outcome(outcome, rules.players, board)
    usual = functools.cache(functools.partial(_usual_start, rules, random._state))
    _check_cells(rules, board, usual)
    with _blaming_the_board(rules):
        try:
            start = start_at(rules, setup, random)
        except OptionsError:
            if outcome is None:
                raise
            # Rules need not start on a finished board, such as one that has lost its king.
            check_size(rules, board, usual().board)
            start = _changed(usual(), board=board)
        fields = {key: given[key] for key in ("score", "status") if key in given}
        fields |= {"player": player or _first(rules, start), "outcome": outcome or start.outcome}
        start = _changed(start, **fields)
        random._state = given.get("random", random._state)
        if start.outcome is None and board.rows * board.cols <= _MOST_TRIED:
            if "outcome" not in given and type(rules).start_from is Rules.start_from:
                start.outcome = outcome_reached(rules, start, usual)
            if start.outcome is None:
                _check_playable(rules, start, usual)
    return start


def _usual_start(rules: Rules[Any, Any], seed: int) -> Start[Any]:
    return rules.start(Random(seed))


def _first(rules: Rules[Any, Any], start: Start[Any]) -> str:
    return start.player or rules.players[0]


def _changed(start: Start[Any], **fields: Any) -> Start[Any]:
    """A copy, as the rules may give one `Start` to every game."""
    return Start(**{name: getattr(start, name) for name in Start.__slots__} | fields)


def _turn(start: Start[Any], player: Any, board: Board[Any] | None = None) -> Turn[Any]:
    return Turn(board or start.board, player, start.state, start.score, Random(0))


@contextlib.contextmanager
def _blaming_the_board(rules: Rules[Any, Any]) -> Iterator[None]:
    try:
        yield
    except (GridkitError, MemoryError):
        raise
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise OptionsError(f"that is not a position of {rules.name} ({cause})") from error


def _check_cells(rules: Rules[Any, Any], board: Board[Any], usual: Usual) -> None:
    """Refuse a cell that is not of the type in `Rules[Cell, Move]`, if the rules keep to it."""
    declared = type_argument(type(rules), Rules)
    distinct = {id(cell): (at, cell) for at, cell in reversed([*board.items()])}
    for at, cell in sorted(distinct.values(), key=lambda pair: pair[0]):
        if not fits(cell, declared):
            if any(each == cell for _, each in usual().board.items()):
                continue
            raise OptionsError(
                f"{at.notation} holds {quote(cell)}, but a cell of {rules.name} is"
                f" {spelled(declared)}"
            )


def _check_playable(rules: Rules[Any, Any], start: Start[Any], usual: Usual) -> None:
    """Meet now the errors that drawing the board, or listing its moves, would raise later."""
    for at, cell in start.board.items():
        rules.look(at, cell)
    if not _has_moves(rules, start, start.player) and _has_moves(rules, usual(), None):
        raise OptionsError(f"{start.player} has no legal move on that board, yet nobody has won")


def _has_moves(rules: Rules[Any, Any], start: Start[Any], player: str | None) -> bool:
    return any(True for _ in rules.legal_moves(_turn(start, player or _first(rules, start))))


def outcome_reached(rules: Rules[Any, Any], start: Start[Any], usual: Usual) -> Outcome | None:
    """The outcome of a board that a game-ending move has just made, for rules that do not say.

    Each cell in turn is put back as it was at the usual start. If a legal move then changes just
    that cell, restores the board and ends the game, the board is a finished one.
    """
    is_large = start.board.rows * start.board.cols > _MOST_TRIED
    if is_large or rules.has_secrets or isinstance(rules, SimultaneousRules):
        return None
    first, draw = usual(), None
    if first.board.positions() != start.board.positions():
        return None
    # A mover who wins by leaving the others no move has not won yet, if it is still their turn.
    others = [player for player in rules.players if player != start.player]
    is_blocked = not all(_has_moves(rules, start, other) for other in others)
    is_blocked = is_blocked and _has_moves(rules, start, start.player)
    for player in others if is_blocked else (*others, start.player):
        for at, move in _last_moves(rules, first, start.board, player):
            turn = _turn(start, player, start.board.replace({at: first.board[at]}))
            with contextlib.suppress(Exception):  # The rules never expected an illegal move.
                step = rules.apply(turn, move)
                if (
                    step.outcome is not None
                    and turn.board.replace(step.cells) == start.board
                    and rules.why_illegal(turn, move) is None
                ):
                    if not step.outcome.is_draw:
                        return step.outcome
                    draw = step.outcome  # A full board may still hold a line.
    return draw


def _last_moves(
    rules: Rules[Any, Any], first: Start[Any], board: Board[Any], player: Any
) -> Iterator[tuple[Position, Any]]:
    """Each cell that has changed since `first`, with each move that may have changed it."""
    moves: dict[Position, list[Any]] = {}
    buttons = []
    for move in rules.legal_moves(_turn(first, player)):
        paths = [gesture.path for gesture in rules.gestures(move) if gesture.path]
        for at in {path[-1] for path in paths}:
            moves.setdefault(at, []).append(move)
        if not paths:
            buttons.append(move)
    for at, cell in board.items():
        if cell != first.board[at]:
            for move in moves.get(at) or (buttons if len(buttons) <= _MOST_BUTTONS else ()):
                yield at, move
