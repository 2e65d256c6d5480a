"""Go, with area scoring, no suicide, and positional superko or the simple ko rule.

Two passes in a row end the game, as does a limit of two moves for each point of the board. Every
stone on the board then counts as alive, so capture dead stones before you pass.
"""

from typing import ClassVar

import attrs

from gridkit import Layout, Look, OptionsError, Position, Preset, hookimpl, option
from gridkit.compiled import EDGE, EMPTY, PASS, ArrayRules, Groups, NamedMove, Seen, State, zobrist

BLACK, WHITE = 1, 2
STONES = {"black": 0x1B1D22, "white": 0xF7F7F2}
COLUMNS = "abcdefghjklmnopqrstuvwxyz"  # By custom, there is no i.
WOOD = 0xDCB46A
RULES = """\
Black and white take turns to put a stone on an empty point, or to pass. Black moves first. \
Stones of one colour that touch along the lines form a chain, and the empty points beside a \
chain are its liberties. A move that takes the last liberty of an enemy chain captures it, and \
it leaves the board. A move may not leave its own chain with no liberty once its captures are \
made. {ko}

Two passes in a row end the game, and so does move {limit}. Every stone on the board then counts \
as alive, so capture dead stones before you pass. Each side has a point for each of its stones, \
and for its territory: each empty point that reaches only its stones. White adds {komi:g} points \
of komi. The side with more points wins.

A move is a column letter and a row number, such as d4, or "pass". a1 is the bottom left, and \
there is no column i."""
KO_RULES = {
    "superko": "The ko rule is positional superko: no stone may bring back any earlier board.",
    "simple": "The ko rule is simple: no stone may bring back the board of one move ago.",
}


class GoState(State):
    caches = ("liberties",)
    from_history = ("moves_left", "passes", "captures", "seen", "ko")

    def __init__(self, size: int, komi: float, ko: str = "superko") -> None:
        super().__init__(size, size)
        self.actions = (*self.grid, PASS)
        self.komi = float(komi)
        self.moves_left = 2 * size * size
        self.passes = 0
        self.captures = [0, 0]
        self.area = [0, 0]  # It is counted at the end.
        self.chains = Groups(len(self.cells))
        # By a chain's root. An empty point counts once for each of the chain's stones beside it.
        self.liberties = [0] * len(self.cells)
        self.hash = 0
        self.has_superko = ko == "superko"
        self.seen = Seen(self.moves_left + 1 if self.has_superko else 1)
        self.ko = PASS  # Under the simple rule, the point that may not be retaken at once.

    def is_legal(self, at: int) -> bool:
        if at == PASS:
            return True
        if self.cells[at] != EMPTY or not self.breathes(at):
            return False
        return self.hash_after(at) not in self.seen if self.has_superko else at != self.ko

    def breathes(self, at: int) -> bool:
        """Whether a stone at an empty point would have a liberty, after any capture."""
        for step in self.grid.orthogonal:
            near = self.cells[at + step]
            if near == EMPTY:
                return True
            if near != EDGE and self.is_last_liberty(at, at + step) == (near == self.opponent):
                return True
        return False

    def is_last_liberty(self, at: int, stone: int) -> bool:
        contacts = 0
        for step in self.grid.orthogonal:
            contacts += self.chains.connected(at + step, stone)
        return contacts == self.liberties[self.chains.root(stone)]

    def hash_after(self, at: int) -> int:
        result, taken = self.hash ^ zobrist(at, self.player), (0, 0, 0)
        for step in self.grid.orthogonal:
            chain = self.chains.root(at + step)
            is_enemy = self.cells[chain] == self.opponent
            if is_enemy and self.is_last_liberty(at, chain) and chain not in taken:
                taken = chain, taken[0], taken[1]
                for stone in self.chains.members(chain):
                    result ^= zobrist(stone, self.opponent)
        return result

    def play(self, at: int) -> None:
        self.passes = self.passes + 1 if at == PASS else 0
        self.ko = PASS
        if at != PASS:
            before = self.hash
            self.put(at, self.player)
            for step in self.grid.orthogonal:
                chain = self.chains.root(at + step)
                if self.cells[chain] == self.opponent and self.liberties[chain] == 0:
                    self.capture(chain)
            if self.has_superko:
                self.seen.add(self.hash)
            else:
                self.find_ko(at, before)
        self.moves_left -= 1
        if self.passes == 2 or self.moves_left == 0:
            self.count_area()
            black, white = self.area[0], self.area[1] + self.komi
            self.rank((black > white, white > black))
        self.end_turn()

    def find_ko(self, at: int, before: int) -> None:
        """Note the point where the reply to `at` would bring back the board with hash `before`."""
        self.end_turn()
        for step in self.grid.orthogonal:
            if self.cells[at + step] == EMPTY and self.hash_after(at + step) == before:
                self.ko = at + step
        self.end_turn()

    def put(self, at: int, owner: int) -> None:
        chains, liberties = self.chains, self.liberties
        self.cells[at] = owner
        self.hash ^= zobrist(at, owner)
        gained = 0
        for step in self.grid.orthogonal:
            near = at + step
            liberties[chains.root(near)] -= 1
            gained += self.cells[near] == EMPTY
        for step in self.grid.orthogonal:
            near = at + step
            if self.cells[near] == owner and not chains.connected(at, near):
                gained += liberties[chains.root(near)]
                chains.join(at, near)
        liberties[chains.root(at)] = gained

    def capture(self, chain: int) -> None:
        for stone in self.chains.members(chain):
            self.cells[stone] = EMPTY
            self.hash ^= zobrist(stone, self.opponent)
            self.captures[self.player - 1] += 1
            for step in self.grid.orthogonal:
                self.liberties[self.chains.root(stone + step)] += 1
        self.chains.split(chain)

    def count_area(self) -> None:
        """Count each side's stones, and the empty points that reach its stones alone."""
        reach = [EMPTY if code == EDGE else code for code in self.cells]  # BLACK | WHITE is both.
        is_spreading = True
        while is_spreading:
            is_spreading = False
            for at in self.grid:
                if self.cells[at] == EMPTY:
                    before = reach[at]
                    for step in self.grid.orthogonal:
                        reach[at] |= reach[at + step]
                    is_spreading |= reach[at] != before
        self.area[0], self.area[1] = reach.count(BLACK), reach.count(WHITE)

    def load(self) -> None:
        stones = {at: self.cells[at] for at in self.grid if self.cells[at] != EMPTY}
        for at in stones:
            self.cells[at] = EMPTY
        for at, owner in stones.items():
            self.put(at, owner)
        for at in stones:
            if self.liberties[self.chains.root(at)] == 0:
                raise OptionsError(f"the stone at {self.grid.position(at).notation} has no liberty")
        if self.has_superko:
            self.seen.add(self.hash)


@attrs.frozen
class Go(ArrayRules[str | None, NamedMove, GoState]):
    size: int = option(9, low=2, high=len(COLUMNS))
    komi: float = option(7.5, low=-1000, high=1000)
    """The points that white is given for moving second."""
    ko: str = option("superko", choices=tuple(KO_RULES))
    """Whether a move may repeat no earlier board, or just not the last but one."""

    players = ("black", "white")
    presets: ClassVar = {
        name: Preset(f"{size} x {size}", size=size)
        for name, size in (("small", 9), ("medium", 13), ("full", 19))
    }

    def new_state(self) -> GoState:
        return GoState(self.size, self.komi, self.ko)

    def refusal(self, state: GoState, move: object) -> str | None:
        if move not in (self.all_moves() or ()) or not isinstance(move, NamedMove):
            return None
        at = state.grid.index(move.path[0])
        if state.cells[at] != EMPTY:
            return f"{move} is taken"
        if not state.breathes(at):
            return f"{move} would be suicide"
        return f"{move} would repeat an earlier position (ko)"

    def status_of(self, state: GoState) -> dict[str, int | str]:
        black, white = state.captures
        status: dict[str, int | str] = {"black captures": black, "white captures": white}
        status["komi"] = f"{self.komi:g}"
        if state.passes == 1 and not state.is_over:
            status["last move"] = "pass"
            status["another pass"] = "ends the game, and every stone counts as alive"
        return status

    def end_reason(self, state: GoState) -> str:
        fewer, more = sorted((state.area[0], state.area[1] + state.komi))
        limit = "" if state.passes == 2 else " at the move limit"
        black, white = (
            f"stones {state.cells.count(side)}, territory {area - state.cells.count(side)}"
            for side, area in zip((BLACK, WHITE), state.area, strict=True)
        )
        count = f"black: {black}; white: {white}, komi {self.komi:g}"
        return f"{more:g} points to {fewer:g}{limit} ({count})"

    def board_layout(self) -> Layout:
        return Layout(
            grid="crossings",
            col_names=COLUMNS[: self.size],
            row_names=range(self.size, 0, -1),
            help="Surround more of the board than your opponent. Two passes end the game.",
            rules=RULES.format(ko=KO_RULES[self.ko], limit=2 * self.size**2, komi=self.komi),
        )

    def look(self, position: Position, cell: str | None) -> Look:
        if cell is None and self.is_star_point(position):
            return Look(color=WOOD, disc=STONES["black"], shape="dot")
        return Look(color=WOOD, disc=STONES.get(cell or ""), name=cell or "")

    def is_star_point(self, position: Position) -> bool:
        near, middle = 3 if self.size > 11 else 2, (self.size - 1) / 2
        corners = {near, self.size - 1 - near} if self.size > 6 else set()
        lines = {*corners, middle} if self.size > 13 else corners
        return set(position) <= lines or position == (middle, middle)


@hookimpl
def gridkit_game() -> type[Go]:
    return Go
