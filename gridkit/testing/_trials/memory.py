"""What the kit has seen of a game: its moves, their kinds, and its positions.

A move's *kind* is what it has in common with moves elsewhere on the board: its class, its fields
that are not places, how far it goes, and the cells that it touches. In chess, castling, en passant
and each promotion are kinds of their own, though the kit knows nothing of chess.
"""

import contextlib
import enum
import functools
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from gridkit._engine.game import Game
from gridkit._rules.rules import Rules
from gridkit._values.position import Position
from gridkit.testing._trials.clashes import Clashes
from gridkit.testing._trials.immutability import fields_of

Kind = tuple[int, ...]
"""A move's shape, its class, and the cells where it starts and ends, each as a number."""

_CELLS = 40  # Cells after so many different ones, such as random colours, count as one kind.
_POSITIONS = 20_000


class _Shape(NamedTuple):
    number: int  # Stands for the move's class, its other fields and how far it goes.
    family: int  # Stands for its class.
    places: tuple[Position, ...]


class RulesFacts:
    """What depends on the rules object alone."""

    def __init__(self, rules: Rules[Any, Any]) -> None:
        self.rules, self.gestures = rules, Clashes()
        self.matchers: dict[str, Any] = {}
        """What has been learnt of each claimed symmetry."""

    @functools.cached_property
    def all_moves(self) -> Sequence[Any] | None:
        return self.rules.all_moves()

    @functools.cached_property
    def possible(self) -> frozenset[Any]:
        return frozenset(self.all_moves or ())


class Memory:
    """What has been seen under one set of options. Laws read it, and the explorer writes it."""

    def __init__(self) -> None:
        self.moves: list[Any] = []
        self.values: dict[tuple[type, str], dict[Any, None]] = {}
        """The values that each field of each class of move has had."""
        self.played = Counter[Hashable]()
        """How often each kind of move has been played."""
        self.games: dict[Hashable, Game[Any, Any]] = {}
        """The first game that had each key."""
        self.notations = Clashes()
        self.dealt: dict[int, Rules[Any, Any]] = {}
        """What `deal` has made of each seed."""
        self.deal_cost: int | None = None
        """The steps that a deal takes, roughly, once one has been counted."""
        self.companions: dict[Hashable, dict[int, Any]] = {}
        """For each claim, the games that are played beside those explored."""
        self.field_sources: dict[str, Any] = {}
        """What each field of the state has been found to depend on."""
        self._facts: RulesFacts | None = None
        self._shapes: dict[Any, _Shape] = {}
        self._numbers: dict[Hashable, int] = {}
        self._cells: dict[Hashable, int] = {}
        self._offered: dict[Hashable, dict[Any, None]] = {}

    def record(self, game: Game[Any, Any], moves: Sequence[Any]) -> list[Kind]:
        """Remember a position and some of its legal moves. Returns the kind of each."""
        if len(self.games) < _POSITIONS:
            self.games.setdefault(game.key(), game)
        rows, player, kinds = game.board.to_rows(), game.player, []
        for move in moves:
            shape = self._shapes.get(move) or self._learn(game, move)
            kinds.append(kind := self._kind(shape, rows))
            origin = (player, shape.places[0], kind[2]) if len(kind) > 2 else player
            self._offered.setdefault(origin, {})[move] = None
        return kinds

    def rarest_first(self, game: Game[Any, Any], moves: Sequence[Any]) -> list[Any]:
        rows = game.board.to_rows()

        def times_played(move: Any) -> int:
            shape = self._shapes.get(move)
            return 0 if shape is None else self.played[self._kind(shape, rows)]

        return sorted(moves, key=times_played)

    def places(self, move: Any) -> tuple[Position, ...]:
        """The first and last cells that a move names, if it has been recorded."""
        shape = self._shapes.get(move)
        return () if shape is None else shape.places

    def plausible(self, game: Game[Any, Any]) -> list[Any]:
        """The moves that this player has had before, from cells that held what they hold now."""
        player, offered, cells = game.player, self._offered, self._cells
        found = list(offered.get(player, ()))
        for position, cell in game.board.items():
            found += offered.get((player, position, cells.get(cell, -1)), ())
        return found

    def about(self, rules: Rules[Any, Any]) -> "RulesFacts":
        """What is known of these rules. A game that `deal`s has other rules for each seed."""
        if self._facts is None or (rules is not self._facts.rules and rules != self._facts.rules):
            self._facts = RulesFacts(rules)
        return self._facts

    def cell_kind(self, cell: Hashable) -> int:
        cells = self._cells
        return cells.setdefault(cell, len(cells)) if len(cells) < _CELLS else cells.get(cell, -1)

    def _kind(self, shape: _Shape, rows: list[list[Any]]) -> Kind:
        try:
            cells = [self.cell_kind(rows[row][col]) for row, col in shape.places]
        except IndexError:  # A move may name a place off the board, such as an exit.
            cells = []
        return shape.number, shape.family, *cells

    def _learn(self, game: Game[Any, Any], move: Any) -> _Shape:
        fields = fields_of(move)
        for name, value in fields.items():
            self.values.setdefault((type(move), name), {})[value] = None
        parts = list(_flat(tuple(fields.values()) if fields else (move,)))
        places = [part for part in parts if isinstance(part, Position)]
        if not places:
            with contextlib.suppress(Exception):  # A law looks at gestures.
                path = next(iter(game.rules.gestures(move))).path
                places = [Position(*at) for at in path]
        others = [part for part in parts if isinstance(part, str | bool | enum.Enum | None)]
        distance = None
        if len(places) > 1:
            places = [places[0], places[-1]]
            distance = tuple(min(abs(a - b), 3) for a, b in zip(*places, strict=True))
        family: Any = type(move) if places else (type(move), *others[:1])
        shape: Any = type(move), *others[:3], min(len(parts), 6), distance
        number, family_number = (
            self._numbers.setdefault(each, len(self._numbers)) for each in (shape, family)
        )
        self.moves.append(move)
        return self._shapes.setdefault(move, _Shape(number, family_number, tuple(places)))


def _flat(values: tuple[Any, ...]) -> Iterator[Any]:
    for value in values:
        if type(value) is tuple:
            yield from _flat(value)
        else:
            yield value
