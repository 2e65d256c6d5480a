"""The games to mutate, and what a guess at each one's secrets must satisfy."""

import inspect
from typing import NamedTuple

import gridkit
from gridkit_example_pack import battleship, minefields
from tests.testing.games import chess, ko, quoridor, race, tricks
from tests.testing.mutation.mutants import mutants_of

PARTS = {
    "legality": "why_",
    "notation": "parse",
    "gestures": "gestures",
    "redeal": "redeal",
    "views": "private_",
}


class Target(NamedTuple):
    rules: type
    variants: list
    """The options of the oracle's games."""
    fits: object = None
    helpers: tuple = ()
    """Pairs of a part, and a function that only it uses."""

    def mutants(self, moves):
        """Pairs of a part and a mutant. `moves` are the game's classes of move."""
        functions = [
            (part, function)
            for name, function in vars(self.rules).items()
            for part, prefix in PARTS.items()
            if name.startswith(prefix) and inspect.isfunction(function)
        ]
        functions += [("notation", kind.__str__) for kind in moves]
        for part, function in [*functions, *self.helpers]:
            yield from ((part, mutant) for mutant in mutants_of(function))
        if self.fits:
            yield from (("views", mutant) for mutant in mutants_of(self.rules.apply, ["reveals"]))


def mines_fit(game, seat, field):
    true = game.turn.state
    numbers = [(at, cell) for at, cell in game.board.items() if isinstance(cell, int)]
    return (
        (len(field.mines), *field[1:]) == (len(true.mines), *true[1:])
        and all(at in game.board for at in field.mines)
        and all(at not in field.mines for at, _ in numbers)
        and all(len(field.mines & set(game.board.neighbors(at))) == n for at, n in numbers)
    )


def fleets_fit(game, seat, fleets):
    own, true, board = game.players.index(seat), game.turn.state, game.board
    enemy, sea = fleets[1 - own], battleship.sea(game.rules.size, 1 - own)
    cells = [at for ship in enemy for at in ship]
    marks = [{board[at] for at in ship} for ship in enemy]
    return (
        fleets[own] == true[own]
        and sorted(map(len, enemy)) == sorted(map(len, true[1 - own]))
        and len(set(cells) & set(sea)) == len(cells)
        and all(board[at] is None or (at in cells) == (board[at] != "miss") for at in sea)
        and all(m == {"sunk"} or (None in m and "sunk" not in m) for m in marks)
    )


def cards_fit(game, seat, deal):
    own, true = game.players.index(seat), game.turn.state

    def known(each):
        sizes = [len(part) for part in (*each.hands, each.stock, each.discards)]
        return each.hands[own], each.discards[own : own + 1], each.played, each.tricks, sizes

    cards = [*deal.hands[0], *deal.hands[1], *deal.stock, *deal.discards, *deal.played]
    return known(deal) == known(true) and sorted(cards) == sorted(tricks.DECK)


def example(name, *variants, **more):
    return Target(gridkit.games()[name].rules_class, [{}, *variants], **more)


TARGETS = {
    "chess": Target(chess.Chess, [{"fen": fen} for fen in chess.PERFT]),
    "quoridor": Target(quoridor.Quoridor, [{}, {"size": 5}, {"size": 5, "walls": 4}]),
    "ko": Target(ko.Ko, [{}, {"size": 4}]),
    "race": Target(race.Race, [{}]),
    "tricks": Target(tricks.Tricks, [{}], cards_fit),
    "minesweeper": example(
        "minesweeper",
        {"rows": 5, "cols": 6, "mines": 9},
        fits=mines_fit,
        helpers=[("redeal", minefields.guess_mines)],
    ),
    "battleship": example(
        "battleship",
        {"size": 6, "ships": 3},
        fits=fleets_fit,
        helpers=[("redeal", battleship.guess_fleet)],
    ),
    "sudoku": Target(gridkit.games()["sudoku"].rules_class, [{"size": 4}, {"size": 6}]),
    **{
        name: example(name)
        for name in ("clicker", "connect-four", "checkers", "dots-and-boxes", "nonogram")
    },
}
