"""Symmetries that a caller claims for a game, and where they send its cells, players and moves.

A claim is a name, or several joined by "+", such as "mirror-top-bottom + exchange-players". What a
symmetry makes of something is its *image*. Nothing here knows any one game: a cell's image is found
by rewriting the positions, players' names and words of direction inside it, and a move's image is
the move that has the matching effect.
"""

import contextlib
import dataclasses
import enum
import functools
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import attrs

from gridkit._engine.game import Game
from gridkit._rules.rules import Rules
from gridkit._values.board import Board, Pair
from gridkit._values.errors import GridkitError, OptionsError, quote
from gridkit._values.position import Position

Matrix = tuple[int, int, int, int]
"""With (a, b, c, d), a step of (row, col) becomes (a * row + b * col, c * row + d * col)."""

EXCHANGE = "exchange-players"
_IDENTITY: Matrix = 1, 0, 0, 1
_MATRICES: dict[str, Matrix] = {
    "mirror-left-right": (1, 0, 0, -1),
    "mirror-top-bottom": (-1, 0, 0, 1),
    "mirror-diagonal": (0, 1, 1, 0),  # The diagonal from the top left corner stays in place.
    "mirror-antidiagonal": (0, -1, -1, 0),
    "quarter-turn": (0, 1, -1, 0),  # Clockwise.
    "half-turn": (-1, 0, 0, -1),
    EXCHANGE: _IDENTITY,
}
_STEPS = (-1, 0), (0, 1), (1, 0), (0, -1)
_SIDES = "top", "right", "bottom", "left"
_ARROWS = "up", "right", "down", "left"
_COMPASSES = _ARROWS, ("north", "east", "south", "west"), _SIDES  # "left" is a side, in a cell.


@attrs.frozen
class Symmetry:
    """One symmetry of one game's board and players. `symmetries_of` makes them."""

    name: str = attrs.field(eq=False)
    rows: int
    cols: int
    players: tuple[str, ...]
    matrix: Matrix = _IDENTITY
    seats_on: int = 0
    """Each player becomes the one who sits so many seats later."""

    def then(self, other: "Symmetry") -> "Symmetry":
        """This symmetry followed by another."""
        (a, c), (b, d) = (other.step(self.step(unit)) for unit in ((1, 0), (0, 1)))
        return attrs.evolve(
            self,
            name=" + ".join(filter(None, (self.name, other.name))),
            matrix=(a, b, c, d),
            seats_on=(self.seats_on + other.seats_on) % len(self.players),
        )

    def step(self, step: Pair) -> Pair:
        (a, b, c, d), (down, right) = self.matrix, step
        return a * down + b * right, c * down + d * right

    def position(self, position: Pair) -> Position:
        (a, b, c, d), (row, col) = self.matrix, self.step(position)
        return Position(row + (self.rows - 1) * (a + b < 0), col + (self.cols - 1) * (c + d < 0))

    def player(self, player: Any) -> Any:
        """The image of a player's name. `None` stays `None`."""
        players = self.players
        return player and players[(players.index(player) + self.seats_on) % len(players)]

    def cell(self, cell: Any) -> Any:
        """The image of a cell, or of any other immutable value, such as a move or a state.

        A part that names no position, player or direction, such as 2 or "K", stays as it is.
        """
        if isinstance(cell, Position):
            return self.position(cell)
        if isinstance(cell, enum.Enum):
            return type(cell).__members__.get(self._text(cell.name), cell)
        if isinstance(cell, str):
            return self._text(cell)
        if isinstance(cell, frozenset):
            return frozenset(map(self.cell, cell))
        if isinstance(cell, tuple):
            return tuple.__new__(type(cell), map(self.cell, cell))
        kind: Any = type(cell)
        if attrs.has(kind):
            names = {field.name: field.alias for field in attrs.fields(kind) if field.init}
        elif dataclasses.is_dataclass(kind):
            names = {field.name: field.name for field in dataclasses.fields(kind) if field.init}
        else:
            return cell
        with contextlib.suppress(Exception):  # The class may refuse the image's fields.
            return kind(**{alias: self.cell(getattr(cell, n)) for n, alias in names.items()})
        return cell

    def board(self, board: Board[Any], cells: Mapping[Any, Any] | None = None) -> Board[Any]:
        """The image of a board. `cells` has images that are known better than `cell` knows them."""
        images = {cell: self.cell(cell) for cell in {cell for _, cell in board.items()}}
        images.update(cells or {})
        return board.replace({self.position(at): images[cell] for at, cell in board.items()})

    def start(self, game: Game[Any, Any], cells: Mapping[Any, Any] | None = None) -> Game[Any, Any]:
        """The image of a game in which no move has been played. Raises `OptionsError`."""
        board, player = self.board(game.board, cells), self.player(game.player)
        if (board, player) == (game.board, game.player):
            return game.copy()
        if board != game.board and not can_set_up(game):
            why = "it changes the first board, and the rules keep a state but have no start_from"
            raise self.refusal(game, why)
        try:
            return Game(game.rules, seed=game.seed, name=game.name, board=board, player=player)
        except GridkitError as error:
            raise self.refusal(game, f"the image of its first board is refused: {error}") from error

    def move(self, move: Any, game: Game[Any, Any], image: Game[Any, Any]) -> Any:
        """The legal move of `image` that does what `move` does in `game`; `None` if none does."""
        played = _after(game, move)
        wanted = self.board(played.board), self.player(played.player)
        for candidate in self.likely_moves(move, game.rules, image.legal_moves()):
            if ((found := _after(image, candidate)).board, found.player) == wanted:
                return candidate
        return None

    def likely_moves(
        self,
        move: Any,
        rules: Rules[Any, Any],
        legal: Sequence[Any],
        inputs: dict[Any, set[Hashable]] | None = None,
    ) -> list[Any]:
        """All the `legal` moves, with those that look most like the image of `move` first.

        `inputs` is a cache of the moves' gestures, for a caller that asks often.
        """
        rewritten, wanted = self.cell(move), self._inputs(rules, move)
        identity = Symmetry("", self.rows, self.cols, self.players)
        known = {} if inputs is None else inputs
        known.update({each: identity._inputs(rules, each) for each in legal if each not in known})
        return sorted(legal, key=lambda each: (-len(wanted & known[each]), each != rewritten))

    def refusal(self, game: Game[Any, Any], why: str) -> OptionsError:
        return OptionsError(f'the symmetry "{self.name}" does not apply to {game.name}: {why}')

    def _inputs(self, rules: Rules[Any, Any], move: Any) -> set[Hashable]:
        """The images of a move's gestures: each path, alone and with its keys."""
        inputs: set[Hashable] = set()
        for gesture in rules.gestures(move):
            path = tuple(map(self.position, gesture.path))
            edge = gesture.edge and _SIDES[self._turned(_SIDES.index(gesture.edge))]
            key = gesture.key
            key = _ARROWS[self._turned(_ARROWS.index(key))] if key in _ARROWS else key
            texts = [self.cell(text) for text in (gesture.label, gesture.mark)]
            inputs |= {(path, edge), (path, edge, key), (path, edge, *texts)}
        return inputs

    def _turned(self, direction: int) -> int:
        return _STEPS.index(self.step(_STEPS[direction]))

    def _text(self, text: str) -> str:
        return _rewritten(self, text)

    def _words(self) -> dict[str, str]:
        """The image of each word, in lower case."""
        words: dict[str, str] = {}
        for compass in _COMPASSES:
            words |= {word: compass[self._turned(at)] for at, word in enumerate(compass)}
        return words | {player.lower(): self.player(player).lower() for player in self.players}


@functools.lru_cache(maxsize=4096)
def _rewritten(symmetry: Symmetry, text: str) -> str:
    if text in symmetry.players:
        return str(symmetry.player(text))
    words = symmetry._words()

    def image(match: re.Match[str]) -> str:
        old, new = match[0], words.get(match[0].lower(), match[0])
        return new.upper() if old.isupper() else new.title() if old.istitle() else new

    names = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return re.sub(rf"(?<![^\W_])(?:{names})(?![^\W_])", image, text, flags=re.IGNORECASE)


def claimed_names(claims: str | Iterable[str]) -> list[str]:
    """The claims as a list, each spelt in the usual way. Raises `OptionsError` for a bad name."""
    if not isinstance(claims, Iterable):
        raise OptionsError(f"symmetries must be a list of names, not {quote(claims)}")
    found = []
    for claim in [claims] if isinstance(claims, str) else claims:
        if not isinstance(claim, str):
            raise OptionsError(f'a symmetry is a name, such as "half-turn", not {quote(claim)}')
        parts = [re.sub(r"[\s_]+", "-", part.strip().lower()) for part in claim.split("+")]
        for part in parts:
            if part not in _MATRICES:
                names = ", ".join(map(quote, _MATRICES))
                raise OptionsError(f'no symmetry {quote(part)}; choose from {names}, joined by "+"')
        found.append(" + ".join(parts))
    return list(dict.fromkeys(found))


def symmetries_of(game: Game[Any, Any], claims: str | Iterable[str]) -> list[Symmetry]:
    """The symmetries that `claims` name. Raises `OptionsError` for one that cannot apply.

    That a claim applies does not make it true: `check_game` tests that.
    """
    found = []
    for name in claimed_names(claims):
        symmetry = identity = Symmetry("", game.board.rows, game.board.cols, game.players)
        for part in name.split(" + "):
            named = attrs.evolve(identity, matrix=_MATRICES[part], seats_on=int(part == EXCHANGE))
            symmetry = symmetry.then(named)
        symmetry = attrs.evolve(symmetry, name=name)
        if EXCHANGE in name and len(game.players) == 1:
            raise symmetry.refusal(game, "it has only one player")
        if why := "it changes nothing" if symmetry == identity else _misfit(symmetry, game):
            raise symmetry.refusal(game, why)
        found.append(symmetry)
    return found


def group(symmetries: Iterable[Symmetry]) -> list[Symmetry]:
    """Every symmetry that these make together, once each, without the one that changes nothing."""
    given = list(dict.fromkeys(symmetries))
    found = given.copy()
    for symmetry in found:  # The list grows as it is read.
        found += [each for other in given if (each := symmetry.then(other)) not in found]
    return [each for each in found if (each.matrix, each.seats_on) != (_IDENTITY, 0)]


def _misfit(symmetry: Symmetry, game: Game[Any, Any]) -> str | None:
    layout, rows, cols = game.layout, symmetry.rows, symmetry.cols
    if game.rules.has_secrets:
        return "it has secrets, which are not on the board"
    if symmetry.matrix[0] == 0 and rows != cols:
        return f"it needs a square board, and this one has {rows} rows and {cols} columns"
    if layout.grid == "hexagons" and set(map(symmetry.step, Board.HEX)) != set(Board.HEX):
        return "on hexagons, only a half turn and the diagonal mirrors keep neighbours together"
    if symmetry.cell(layout.missing) != layout.missing:
        return "it does not keep the shape of the board"
    for name in ("regions", "cages", "lines"):
        groups = frozenset(map(frozenset, getattr(layout, name)))
        if symmetry.cell(groups) != groups:
            return f"it does not keep the layout's {name}"
    if layout.labels and symmetry.matrix != _IDENTITY:
        return "the clues beside the board would have to move too"
    return None


def can_set_up(game: Game[Any, Any]) -> bool:
    """Whether the rules can be trusted on a given board: they keep no state, or work it out."""
    works_it_out = type(game.rules).start_from is not Rules.start_from
    return not game.rules.has_secrets and (game.turn.state is None or works_it_out)


def _after(game: Game[Any, Any], move: Any) -> Game[Any, Any]:
    twin = game.copy()
    twin.play(move)
    return twin
