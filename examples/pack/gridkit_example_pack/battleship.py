"""Battleship: each player sees their own fleet, and only the shots fired at the other's.

The two seas lie side by side, with a missing column between them. The board holds what everyone
knows. The fleets are in the state, and `private_cells` shows each to its owner.
"""

import functools
import re
from collections.abc import Sequence
from string import ascii_lowercase
from typing import ClassVar, Literal

import attrs

from gridkit import (
    Board,
    Gesture,
    Layout,
    Look,
    OptionsError,
    Outcome,
    Position,
    Preset,
    Random,
    SecretRules,
    Start,
    Step,
    Turn,
    as_position,
    hookimpl,
    option,
)

Cell = Literal["ship", "miss", "hit", "sunk"] | None
Ship = frozenset[Position]
Fleets = tuple[frozenset[Ship], ...]

LENGTHS = (5, 4, 3, 3, 2)
RULES = """\
Each player has a sea: red's is on the left, and blue's on the right. First red and then blue \
places a fleet in secret, one ship at a time, with lengths {lengths}. A ship lies across or down, \
inside its owner's sea. Ships may touch, but not overlap.

Then the players take turns to shoot at one cell of the other sea, red first. Both learn whether \
the shot is a hit or a miss. A ship is sunk when all its cells are hit, and is then shown whole. \
The first to sink the other fleet wins.

A ship is written as its two ends, such as a1-a{longest}, and a shot as one cell, such as {shot}."""
WATER = 0xD6E9F8
LOOKS = {
    None: Look(color=WATER, name="water"),
    "ship": Look(color=0x66748A, name="ship"),
    "miss": Look(color=WATER, disc=0x3B6EA8, shape="dot", name="miss"),
    "hit": Look(color=0xFBD9C9, disc=0xD93636, shape="cross", name="hit"),
    "sunk": Look(color=0x39414F, disc=0xFF8A70, shape="cross", name="sunk ship"),
}


def square(position: Position) -> str:
    return f"{chr(ord('a') + position.col)}{position.row + 1}"


@attrs.frozen
class Place:
    """A ship, by its top or left end and then the other: `a1-a5`."""

    bow: Position = attrs.field(converter=as_position)
    stern: Position = attrs.field(converter=as_position)

    def __str__(self) -> str:
        return f"{square(self.bow)}-{square(self.stern)}"


@attrs.frozen
class Shoot:
    position: Position = attrs.field(converter=as_position)

    def __str__(self) -> str:
        return square(self.position)


Move = Place | Shoot


@functools.cache
def sea(size: int, seat: int) -> tuple[Position, ...]:
    return tuple(Position(r, seat * (size + 1) + c) for r in range(size) for c in range(size))


@functools.cache
def berths(size: int, seat: int, length: int) -> dict[Place, Ship]:
    """Every way to put a ship of this length in an empty sea."""
    cells = sea(size, seat)
    ships = (
        [Position(row + down * i, col + right * i) for i in range(length)]
        for row, col in cells
        for down, right in ((0, 1), (1, 0))
    )
    return {Place(ship[0], ship[-1]): frozenset(ship) for ship in ships if ship[-1] in cells}


@attrs.frozen
class Battleship(SecretRules[Cell, Move]):
    """Each player places `ships` ships, longest first, and then they shoot in turn."""

    size: int = option(10, low=6, high=12)
    ships: int = option(5, low=1, high=len(LENGTHS))

    players = ("red", "blue")
    presets: ClassVar = {
        "small": Preset("6 x 6, three ships", size=6, ships=3),
        "classic": Preset("10 x 10, five ships", size=10, ships=5),
    }

    @property
    def lengths(self) -> tuple[int, ...]:
        return LENGTHS[-self.ships :]

    def start(self, random: Random) -> Start[Cell]:
        size, fleets = self.size, (frozenset[Ship](),) * 2
        layout = Layout(
            missing=[(row, size) for row in range(size)],
            regions=[sea(size, 0), sea(size, 1)],
            captions={(0, 0): "Red's sea", (0, size + 1): "Blue's sea"},
            row_names=range(1, size + 1),
            col_names=["" if c == size else ascii_lowercase[c] for c in range(2 * size + 1)],
            help="Place each ship in your sea by its two ends, then shoot to sink the other fleet.",
            rules=RULES.format(
                lengths=", ".join(map(str, self.lengths)),
                longest=self.lengths[0],
                shot=square(sea(size, 1)[0]),
            ),
        )
        board = Board[Cell](size, 2 * size + 1, None)
        return Start(board, state=fleets, status=self._status(board, fleets), layout=layout)

    def start_from(self, board: Board[Cell], random: Random) -> Start[Cell]:
        if board != (start := self.start(random)).board:
            raise OptionsError(
                "battleship starts on empty seas, as a board does not show the fleets"
            )
        return start

    def legal_moves(self, turn: Turn[Cell]) -> Sequence[Move]:
        seat = self.players.index(turn.player)
        fleet = turn.state[seat]
        if len(fleet) == self.ships:
            return [Shoot(at) for at in sea(self.size, 1 - seat) if turn.board[at] is None]
        taken = frozenset[Position]().union(*fleet)
        ways = berths(self.size, seat, self.lengths[len(fleet)])
        return [place for place, ship in ways.items() if taken.isdisjoint(ship)]

    def parse(self, turn: Turn[Cell], text: str) -> Move:
        if not re.fullmatch(r"\s*[a-z][1-9][0-9]?(\s*-\s*[a-z][1-9][0-9]?)?\s*", text.lower()):
            return super().parse(turn, text)
        squares = re.findall("([a-z])([0-9]+)", text.lower())
        ends = sorted(Position(int(row) - 1, ord(col) - ord("a")) for col, row in squares)
        return Place(*ends) if len(ends) == 2 else Shoot(*ends)

    def why_illegal(self, turn: Turn[Cell], move: object) -> str | None:
        seat = self.players.index(turn.player)
        fleet = turn.state[seat]
        if not isinstance(move, Move):
            return super().why_illegal(turn, move)
        if len(fleet) < self.ships:
            return self._why_not_placed(seat, fleet, move)
        if isinstance(move, Place):
            return f"your fleet is placed; shoot at one cell of {self._name_sea(1 - seat)}"
        if move.position not in sea(self.size, 1 - seat):
            return f"{move} is not in {self._name_sea(1 - seat)}"
        return None if turn.board[move.position] is None else f"{move} was shot at already"

    def _why_not_placed(self, seat: int, fleet: frozenset[Ship], move: Move) -> str | None:
        length = self.lengths[len(fleet)]
        ways = berths(self.size, seat, length)
        if isinstance(move, Shoot):
            return f"first place a ship of length {length} by its ends, such as {next(iter(ways))}"
        if not {move.bow, move.stern} <= set(sea(self.size, seat)):
            return f"{move} is not inside {self._name_sea(seat)}"
        down, across = move.stern.row - move.bow.row, move.stern.col - move.bow.col
        if down and across:
            return f"{move} is not straight: a ship lies across or down"
        if down + across < 0:
            return f"a Place has its top or left end first: {Place(move.stern, move.bow)}"
        if move not in ways:
            return f"{move} has length {down + across + 1}, and the next ship has length {length}"
        if shared := ways[move] & frozenset[Position]().union(*fleet):
            return f"{move} overlaps your ship at {square(min(shared))}"
        return None

    def _name_sea(self, seat: int) -> str:
        cells = sea(self.size, seat)
        return f"{self.players[seat]}'s sea, {square(cells[0])} to {square(cells[-1])}"

    def apply(self, turn: Turn[Cell], move: Move) -> Step[Cell]:
        seat = self.players.index(turn.player)
        if isinstance(move, Place):
            return self._place(turn, seat, move)
        board, at, enemy = turn.board, move.position, self.players[1 - seat]
        afloat = self._afloat(board, turn.state[1 - seat])
        ship = next((ship for ship in afloat if at in ship), None)
        if ship is None or any(board[part] is None for part in ship - {at}):
            cells: dict[Position, Cell] = {at: "hit" if ship else "miss"}
        else:
            cells = dict.fromkeys(sorted(ship), "sunk")
        counts = self._status(board.replace(cells), turn.state)
        status: dict[str, int | str] = {
            **counts,
            "last shot": f"{turn.player} at {move}, {cells[at]}",
        }
        won = None if counts[f"{enemy} ships"] else Outcome(turn.player, f"{enemy}'s fleet is sunk")
        return Step(cells, player=enemy, status=status, outcome=won, reveals=True)

    def _place(self, turn: Turn[Cell], seat: int, move: Place) -> Step[Cell]:
        fleets = list(turn.state)
        fleets[seat] |= {berths(self.size, seat, self.lengths[len(fleets[seat])])[move]}
        return Step(
            {},
            state=tuple(fleets),
            player=self.players[1 - seat] if len(fleets[seat]) == self.ships else turn.player,
            status=self._status(turn.board, tuple(fleets)),
            announce="places a ship",
        )

    def _afloat(self, board: Board[Cell], fleet: frozenset[Ship]) -> frozenset[Ship]:
        return frozenset(ship for ship in fleet if board[min(ship)] != "sunk")

    def _status(self, board: Board[Cell], fleets: Fleets) -> dict[str, int]:
        pairs = zip(self.players, fleets, strict=True)
        return {f"{player} ships": len(self._afloat(board, fleet)) for player, fleet in pairs}

    def private_cells(self, turn: Turn[Cell], player: str) -> dict[Position, Cell]:
        """A player's own fleet, and once the game is over the other one too."""
        fleets = turn.state if turn.player is None else [turn.state[self.players.index(player)]]
        ships = (ship for fleet in fleets for ship in fleet)
        return {at: "ship" for ship in ships for at in ship if turn.board[at] is None}

    def private_status(self, turn: Turn[Cell], player: str) -> dict[str, int]:
        placed = len(turn.state[self.players.index(player)])
        return {"length of next ship": self.lengths[placed]} if placed < self.ships else {}

    def redeal(self, turn: Turn[Cell]) -> Fleets:
        enemy, fleets = 1 - self.players.index(turn.player), list(turn.state)
        sunk = fleets[enemy] - self._afloat(turn.board, fleets[enemy])
        lengths = list(self.lengths[: len(fleets[enemy])])
        for ship in sunk:
            lengths.remove(len(ship))
        cells = sea(self.size, enemy)
        hits = frozenset(at for at in cells if turn.board[at] == "hit")
        free = hits | {at for at in cells if turn.board[at] is None}
        ways = {
            length: [s for s in berths(self.size, enemy, length).values() if s <= free and s - hits]
            for length in lengths
        }
        fleets[enemy] = sunk.union(guess_fleet(lengths, ways, hits, free, turn.random) or ())
        return tuple(fleets)

    def all_moves(self) -> list[Move]:
        lengths = sorted(set(self.lengths), reverse=True)
        places = [p for seat in (0, 1) for n in lengths for p in berths(self.size, seat, n)]
        return [*map(Shoot, sea(self.size, 0) + sea(self.size, 1)), *places]

    def features(self, cell: Cell) -> Sequence[float]:
        return [cell == kind for kind in ("ship", "miss", "hit", "sunk")]

    def look(self, position: Position, cell: Cell) -> Look:
        return LOOKS[cell]

    def gestures(self, move: Move) -> list[Gesture]:
        if isinstance(move, Shoot):
            return [Gesture(path=(move.position,))]
        return [Gesture(path=(move.bow, move.stern)), Gesture(path=(move.stern, move.bow))]


def guess_fleet(
    lengths: list[int],
    ways: dict[int, list[Ship]],
    hits: frozenset[Position],
    free: frozenset[Position],
    random: Random,
) -> list[Ship] | None:
    """Ships of these lengths that cover all the hits, by backtracking; `None` if there are none."""
    if len(hits) > sum(lengths) - len(lengths):  # A ship afloat has a cell that is not hit.
        return None
    if not lengths:
        return []
    if hits:
        first = min(hits)
        ships = [s for n in sorted(set(lengths)) for s in ways[n] if first in s and s <= free]
    else:
        ships = [ship for ship in ways[lengths[0]] if ship <= free]
    while ships:
        ship, others = ships.pop(random.below(len(ships))), lengths.copy()
        others.remove(len(ship))
        if (rest := guess_fleet(others, ways, hits - ship, free - ship, random)) is not None:
            return [ship, *rest]
    return None


@hookimpl
def gridkit_game() -> type[Battleship]:
    return Battleship
