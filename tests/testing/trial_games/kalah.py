"""Kalah: sow seeds anticlockwise. Each player has a row of six pits, with a store at its end."""

import attrs

from gridkit import Board, Layout, Outcome, Position, Rules, Start, Step, as_position

SIDES = {
    "first": [Position(1, col) for col in range(1, 8)],
    "second": [Position(0, col) for col in range(6, -1, -1)],
}
OTHER = {"first": "second", "second": "first"}


@attrs.frozen
class Sow:
    position: Position = attrs.field(converter=as_position)

    def __str__(self):
        return self.position.notation


@attrs.frozen
class Kalah(Rules):
    players = ("first", "second")

    def start(self, random):
        board = Board.from_rows([[0, *[4] * 6, None], [None, *[4] * 6, 0]])
        return Start(board, layout=Layout(missing=[(0, 7), (1, 0)]))

    def legal_moves(self, turn):
        return [Sow(at) for at in SIDES[turn.player][:6] if turn.board[at]]

    def apply(self, turn, move):
        seeds, player = dict(turn.board.items()), turn.player
        *pits, store = SIDES[player]
        ring, last = self.ring(player), move.position
        held, seeds[last] = seeds[last], 0
        for _ in range(held):
            last = ring[(ring.index(last) + 1) % len(ring)]
            seeds[last] += 1
        opposite = Position(1 - last.row, last.col)
        if last in pits and self.captures(seeds[last], seeds[opposite]):
            seeds[store] += seeds[last] + seeds[opposite]
            seeds[last] = seeds[opposite] = 0
        if all(any(seeds[at] for at in side[:6]) for side in SIDES.values()):
            return Step(seeds, player=player if last == store else OTHER[player])
        self.sweep(seeds, player)
        stores = {name: seeds[side[6]] for name, side in SIDES.items()}
        return Step(seeds, outcome=Outcome.ranked(stores, "more seeds"))

    def ring(self, player):
        return SIDES[player] + SIDES[OTHER[player]][:6]

    def captures(self, landed, opposite):
        return landed == 1 and opposite > 0

    def sweep(self, seeds, mover):
        for *pits, store in SIDES.values():
            seeds[store] += sum(seeds[at] for at in pits)
            seeds |= dict.fromkeys(pits, 0)


class SowsInBothStores(Kalah):
    def ring(self, player):
        return SIDES[player] + SIDES[OTHER[player]]


class CapturesNothing(Kalah):
    def captures(self, landed, opposite):
        return landed == 1


class SweepsOneSide(Kalah):
    """It takes it that the mover's side is the empty one, but a capture can empty the other."""

    def sweep(self, seeds, mover):
        *pits, store = SIDES[OTHER[mover]]
        seeds[store] += sum(seeds[at] for at in pits)
        seeds |= {at: 0 for side in SIDES.values() for at in side[:6]}


def no_seed_is_lost(game):
    return sum(cell or 0 for _, cell in game.board.items()) == 48


GAME, MISTAKES = Kalah, [SowsInBothStores, CapturesNothing, SweepsOneSide]
CLAIMS = {
    "reference": Kalah,
    "invariants": [no_seed_is_lost],
    "symmetries": ["half-turn + exchange-players"],
}
