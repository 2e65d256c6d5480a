"""What a picture shows, read in the same way from a game, a view or a bare board."""

import functools
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import attrs

from gridkit._engine.game import Game
from gridkit._engine.internal import Frame, frame_of, game_of
from gridkit._engine.view import View
from gridkit._rules.layout import Layout, misfit
from gridkit._rules.look import SIDES, Look, Side, texts
from gridkit._values.board import Board, Pair
from gridkit._values.errors import NotationError, OptionsError, quote
from gridkit._values.outcome import Outcome
from gridkit._values.position import Position, as_position

Source: TypeAlias = Game[Any, Any] | View[Any, Any] | Board[Any]
Target: TypeAlias = Pair | tuple[Pair, object]
"""A cell, or a cell and one of its sides or small marks."""
Highlights: TypeAlias = Mapping[str, Iterable[Target]]
Marks: TypeAlias = Mapping[Any, Iterable[object]]
Link: TypeAlias = tuple[Target, Target]


class Subject:
    """It is live: the board and the outcome follow the source's moves."""

    def __init__(self, source: Source, layout: Layout | None = None) -> None:
        if not isinstance(source, Game | View | Board):
            raise OptionsError(f"only a game, a view or a board can be drawn, not {quote(source)}")
        if not isinstance(layout, Layout | None):
            raise OptionsError(f"layout must be a Layout, not {quote(layout)}")
        self._source = source
        self.game = None if isinstance(source, Board) else source
        self.layout: Layout = layout or (self.game and self.game.layout) or Layout()
        if why := misfit(self.layout, self.board.rows, self.board.cols):
            raise OptionsError(why)
        self.is_flipped = isinstance(source, View) and source.seat in self.layout.flipped

    @functools.cached_property
    def positions(self) -> list[Position]:
        return [at for at in self.board if at not in self.layout.missing]

    @property
    def board(self) -> Board[Any]:
        return self._source if isinstance(self._source, Board) else self._source.board

    @property
    def title(self) -> str:
        return "Board" if self.game is None else self.game.rules.title

    @property
    def outcome(self) -> Outcome | None:
        return None if self.game is None else self.game.outcome

    def turned(self, at: Position) -> Position:
        """The row and column where a cell is shown, and the other way round."""
        if self.is_flipped:
            return Position(self.board.rows - 1 - at.row, self.board.cols - 1 - at.col)
        return at

    def look_of(self, position: Position, cell: object) -> Look:
        look = cell if self.game is None else self.game.rules.look(position, cell)
        if not isinstance(look, Look):
            return Look(_text(look))
        return look if isinstance(look.text, str) else attrs.evolve(look, text=_text(look.text))

    def look(self, position: Position, marks: Iterable[object] | None = None) -> Look:
        """A cell's look now, with `marks` in place of its own if they are given."""
        look = self.look_of(position, self.board[position])
        if marks is None:
            return look
        return attrs.evolve(look, marks=texts(marks), text="" if look.marks else look.text)

    def position(self, pair: object) -> Position:
        if (position := as_position(pair)) not in self.board:
            raise OptionsError(f"{tuple(position)} is off the board, and cannot be drawn")
        return position

    def marks(self, marks: Marks | None) -> dict[Position, tuple[str, ...]]:
        return {self.position(at): texts(symbols) for at, symbols in (marks or {}).items()}

    def target(self, target: Any) -> tuple[Position, str | None]:
        try:
            return self.position(target), None
        except NotationError:
            if not isinstance(target, tuple | list) or len(target) != 2:
                raise
        return self.position(target[0]), str(target[1])

    def side(self, look: Look, symbol: str | None) -> Side | None:
        """The side that a target's symbol names, unless it is a small mark of that name."""
        is_mark = symbol in look.marks or symbol in self.layout.keypad
        return next((side for side in SIDES if side == symbol and not is_mark), None)

    def roles(self, highlights: Highlights | None) -> dict[str, list[tuple[Position, str | None]]]:
        if not isinstance(highlights, Mapping | None):
            raise OptionsError(
                'highlights maps a role to its cells, like {"pattern": [(0, 0)]},'
                f" and is not {quote(highlights)}"
            )
        return {role: list(map(self.target, cells)) for role, cells in (highlights or {}).items()}

    def last_move(self) -> list[tuple[Position, Side | None]]:
        if self.game is None:
            return []
        frame = frame_of(game_of(self.game))
        if frame.is_ending and frame.previous is not None:
            frame = frame.previous
        return [] if frame.previous is None else self.played_in(frame, frame.diff.positions)

    def played_in(
        self, frame: Frame, changed: tuple[Position, ...]
    ) -> list[tuple[Position, Side | None]]:
        """Where a move was made, which is seldom all that it changed: cells, or an edge."""
        assert self.game is not None
        move = frame.move_seen_by(self.game.seat if isinstance(self.game, View) else None)
        is_announced = isinstance(move, str) and move is not frame.move
        gestures = () if is_announced else self.game.rules.gestures(move)
        clicks = [gesture for gesture in gestures if gesture.path]
        if not clicks:
            return [(changed[0], None)] if len(changed) == 1 else []
        # Any cell of a column drops a disc: the one to mark is where it landed.
        click = next((click for click in clicks if click.path[-1] in changed), clicks[0])
        if click.edge is not None:
            return [(as_position(click.path[-1]), click.edge)]
        return [(as_position(at), None) for at in click.path]

    def standing(self) -> list[str]:
        """Whose turn it is or how the game ended, then the score and each line of the status."""
        if (game := self.game) is None:
            return []
        if game.outcome is not None:
            parts = [result(game.outcome, len(game.players))]
        else:
            parts = [f"{capitalized(str(game.player))} to move"] if len(game.players) > 1 else []
        if game.score is not None:
            parts.append(f"Score: {game.score}")
        return parts + [f"{capitalized(label)}: {value}" for label, value in game.status.items()]


def _text(value: object) -> str:
    return "" if value is None else str(value)


def result(outcome: Outcome, player_count: int) -> str:
    if outcome.winner is None:
        return f"{'Draw' if outcome.is_draw else 'Game over'}: {outcome.reason}"
    who = "Won" if player_count == 1 else f"{capitalized(outcome.winner)} wins"
    return f"{who}: {outcome.reason}"


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def coordinates_of(layout: Layout, board: Board[Any]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The names of the rows and columns: the layout's, or else the numbers of `r2c3`."""
    if not layout.coordinates:
        return (), ()
    if layout.row_names or layout.col_names:
        return layout.row_names, layout.col_names
    return texts(range(1, board.rows + 1)), texts(range(1, board.cols + 1))
