"""Games written straight from their rules, with lists wherever they came to mind, and left so."""

from gridkit.compiled import EMPTY, ArrayRules, NamedMove, State, pair, unpair


class ClobberState(State):
    """Take a neighbouring stone of your opponent's. The last to move wins."""

    def __init__(self):
        super().__init__(5, 6)
        grid = self.grid
        for at in grid:
            self.cells[at] = 1 + (grid.row(at) + grid.col(at)) % 2
        self.actions = [pair(at, at + s) for at in grid for s in grid.orthogonal if at + s in grid]

    def captures(self):
        mine = [at for at in self.grid if self.cells[at] == self.player]
        steps = self.grid.orthogonal
        return [
            pair(at, at + s) for at in mine for s in steps if self.cells[at + s] == self.opponent
        ]

    def list_actions(self, legal):
        legal.extend(self.captures())

    def play(self, action):
        source, target = unpair(action)
        self.cells[source], self.cells[target] = EMPTY, self.player
        self.end_turn()
        if not self.captures():
            self.win(self.opponent)


class Clobber(ArrayRules):
    players = ("white", "black")

    def new_state(self):
        return ClobberState()


class MancalaState(State):
    """Kalah, with six pits a side and four seeds in each."""

    def __init__(self):
        super().__init__(2, 7)
        self.seeds = ([4] * 6 + [0]) * 2
        self.actions = range(6)

    def side(self, player):
        return self.seeds[7 * player - 7 : 7 * player - 1]

    def is_legal(self, pit):
        return self.side(self.player)[pit] > 0

    def play(self, pit):
        at, store = 7 * self.player - 7 + pit, 7 * self.player - 1
        hand, self.seeds[at] = self.seeds[at], 0
        path = [i % 14 for i in range(at + 1, at + 2 * hand + 2) if i % 14 != 7 * self.opponent - 1]
        for at in path[:hand]:
            self.seeds[at] += 1
        if at in range(store - 6, store) and self.seeds[at] == 1 and self.seeds[12 - at]:
            self.seeds[store] += 1 + self.seeds[12 - at]
            self.seeds[at] = self.seeds[12 - at] = 0
        if not any(self.side(1)) or not any(self.side(2)):
            self.rank([sum(self.seeds[:7]), sum(self.seeds[7:])])
        elif at != store:
            self.end_turn()


class Mancala(ArrayRules):
    players = ("south", "north")

    def new_state(self):
        return MancalaState()

    def move_for(self, grid, action):
        return NamedMove(str(action + 1))


class GomokuState(State):
    """Five in a row, on 15 by 15."""

    def is_legal(self, at):
        return self.cells[at] == EMPTY

    def play(self, at):
        self.cells[at] = self.player
        for step in self.grid.axes:
            line = [*reversed(list(self.ray(at, -step))), at, *self.ray(at, step)]
            codes = [self.cells[cell] for cell in line]
            if any(codes[i : i + 5] == [self.player] * 5 for i in range(len(codes) - 4)):
                self.win(self.player)
        if not self.is_over and EMPTY not in self.cells:
            self.draw()
        self.end_turn()


class Gomoku(ArrayRules):
    players = ("black", "white")

    def new_state(self):
        return GomokuState(15, 15)
