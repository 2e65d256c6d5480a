"""Nonograms: the clues stand outside the grid, and give the runs of filled cells in each line.

A generated puzzle can be solved one line at a time, so it has exactly one solution. The rules have
cells and moves of their own, and state their constraints for solving and hints.
"""

import functools
import itertools
import re
from collections.abc import Callable, Iterable, Sequence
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
    Start,
    Step,
    Turn,
    as_position,
    hookimpl,
    option,
)
from gridkit.puzzles import ConstrainedRules, Problem, Runs, Shading
from gridkit_example_pack.nonogram_files import MAX_SIDE, Clue, read_puzzle, write_clue

Cell = Literal["#", "x"] | None
Clues = tuple[Clue, ...]  # For each row, and then for each column.

RULES = """\
Each row and column has a clue, which lists in order the lengths of its runs of filled cells. \
There is at least one empty cell between two runs. You win when every row and column fits its \
clue.

To fill a cell or clear it again, write its row and column, such as r2c3. "cross r2c3" notes \
that a cell is empty, or takes the note back. Crosses are not needed to win."""

LOOKS = {
    None: Look(),
    "#": Look(color=0x2A3347, name="filled"),
    "x": Look(disc=0x9AA4B5, shape="cross", name="crossed out"),
}


@attrs.frozen
class Fill:
    """Fill a cell, or clear it if it is filled: `r2c3`."""

    position: Position = attrs.field(converter=as_position)

    def __str__(self) -> str:
        return self.position.notation


@attrs.frozen
class Cross:
    """Note that a cell is empty, or take the note back: `cross r2c3`."""

    position: Position = attrs.field(converter=as_position)

    def __str__(self) -> str:
        return f"cross {self.position.notation}"


Move = Fill | Cross


@attrs.frozen
class Nonogram(ConstrainedRules[Cell, Move]):
    """The state is the clues. The solution follows from them, so there is no secret."""

    rows: int = option(10, low=1, high=MAX_SIDE)
    cols: int = option(10, low=1, high=MAX_SIDE)
    puzzle: str | None = None
    """The clues as plain text, .non or webpbn XML. They decide the rows and columns."""

    presets: ClassVar = {f"{n}x{n}": Preset(f"{n} x {n}", rows=n, cols=n) for n in (5, 10, 15)}

    def __attrs_post_init__(self) -> None:
        if self.puzzle is not None:
            if not isinstance(self.puzzle, str):
                raise OptionsError(f"puzzle must be text, not {type(self.puzzle).__name__}")
            puzzle = read_puzzle(self.puzzle)
            object.__setattr__(self, "rows", len(puzzle.rows))
            object.__setattr__(self, "cols", len(puzzle.cols))
            object.__setattr__(self, "puzzle", str(puzzle))

    @property
    def is_custom(self) -> bool:
        return self.puzzle is not None

    def start(self, random: Random) -> Start[Cell]:
        return self.start_from(Board[Cell](self.rows, self.cols, None), random)

    def start_from(self, board: Board[Cell], random: Random) -> Start[Cell]:
        if (board.rows, board.cols) != (self.rows, self.cols):
            raise OptionsError(f"the board must have {self.rows} rows and {self.cols} columns")
        clues = sum(read_puzzle(self.puzzle), ()) if self.puzzle else generate(board, random)
        texts = list(map(write_clue, clues))
        layout = Layout(
            labels={"left": texts[: self.rows], "top": texts[self.rows :]},
            regions=blocks(board),
            help="Fill in cells so that each row and column has the runs that its clue lists.",
            rules=RULES,
        )
        outcome = self._outcome(clues, board.__getitem__, Position(0, 0))
        return Start(board, state=clues, outcome=outcome, layout=layout)

    def legal_moves(self, turn: Turn[Cell]) -> Sequence[Move]:
        return self.all_moves()

    def why_illegal(self, turn: Turn[Cell], move: object) -> str | None:
        if isinstance(move, Move) and move.position in turn.board:
            return None
        return f"a move fills or crosses a cell from r1c1 to r{self.rows}c{self.cols}"

    def parse(self, turn: Turn[Cell], text: str) -> Move:
        if found := re.fullmatch("(cross )?(r[0-9]+c[0-9]+)", text.strip().lower()):
            return (Cross if found[1] else Fill)(Position.parse(found[2]))
        return super().parse(turn, text)

    def apply(self, turn: Turn[Cell], move: Move) -> Step[Cell]:
        mark: Cell = "#" if isinstance(move, Fill) else "x"
        board, at = turn.board, move.position
        cells = {at: None if board[at] == mark else mark}
        return Step(cells, outcome=self._outcome(turn.state, lambda p: cells.get(p, board[p]), at))

    def _outcome(
        self, clues: Clues, cell: Callable[[Position], Cell], changed: Position
    ) -> Outcome | None:
        """The changed cell's row and column come first, as they usually settle it."""
        every = lines(self.rows, self.cols)
        for number in (changed.row, self.rows + changed.col, *range(len(clues))):
            if runs(cell(at) == "#" for at in every[number]) != clues[number]:
                return None
        return Outcome(self.players[0], "every clue is met")

    def problem(self, turn: Turn[Cell]) -> Problem:
        return problem_for(self.rows, turn.state)

    def entries(self, turn: Turn[Cell]) -> dict[Position, int]:
        return {at: int(cell == "#") for at, cell in turn.board.items() if cell}

    def move_for(self, turn: Turn[Cell], unknown: Position, value: int | None) -> Move:
        is_fill = turn.board[unknown] == "#" if value is None else value == 1
        return Fill(unknown) if is_fill else Cross(unknown)

    def all_moves(self) -> Sequence[Move]:
        return every_move(self.rows, self.cols)

    def features(self, cell: Cell) -> Sequence[float]:
        return cell == "#", cell == "x"

    def look(self, position: Position, cell: Cell) -> Look:
        return LOOKS[cell]

    def gestures(self, move: Move) -> list[Gesture]:
        if isinstance(move, Cross):
            return [Gesture(path=(move.position,), key="x", label="Cross")]
        return [Gesture(path=(move.position,))]


@functools.lru_cache(maxsize=16)
def every_move(rows: int, cols: int) -> tuple[Move, ...]:
    return tuple(kind(at) for kind in (Fill, Cross) for at in Board(rows, cols, None))


@functools.lru_cache(maxsize=16)
def lines(rows: int, cols: int) -> tuple[tuple[Position, ...], ...]:
    """The cells of each row, and then of each column."""
    across = [tuple(Position(row, col) for col in range(cols)) for row in range(rows)]
    return *across, *zip(*across, strict=True)


def blocks(board: Board[Cell]) -> list[list[Position]]:
    """Squares of five by five, whose borders make cells easy to count."""
    squares: dict[tuple[int, int], list[Position]] = {}
    for at in board:
        squares.setdefault((at.row // 5, at.col // 5), []).append(at)
    return list(squares.values())


def runs(filled: Iterable[bool]) -> Clue:
    return tuple(len(list(run)) for is_filled, run in itertools.groupby(filled) if is_filled)


def constraints(rows: int, clues: Clues) -> list[Runs]:
    found = []
    for number, (line, clue) in enumerate(zip(lines(rows, len(clues) - rows), clues, strict=True)):
        name = f"row {number + 1}" if number < rows else f"column {number - rows + 1}"
        lengths = f"a run of {clue[0]}" if len(clue) == 1 else f"runs of {write_clue(clue)}"
        found.append(Runs(f"{name} needs {lengths if clue else 'no filled cell'}", line, clue))
    return found


@functools.lru_cache(maxsize=16)
def problem_for(rows: int, clues: Clues) -> Problem:
    cells = Board(rows, len(clues) - rows, None).positions()
    return Problem(Shading(cells), constraints(rows, clues))


def generate(board: Board[Cell], random: Random) -> Clues:
    """Fill in cells that the clues leave open, until they leave none.

    On a large board, one cell at a time would take minutes. A save replays this from its seed, so
    the draws must never change.
    """
    filled = {at for at in board if random.below(100) < 58} | {random.choice(board.positions())}
    while True:
        clues = tuple(runs(at in filled for at in line) for line in lines(board.rows, board.cols))
        known = solve(board.rows, clues)
        if not (doubtful := [at for at in board if at not in known and at not in filled]):
            return clues
        if max(board.rows, board.cols) <= 20:
            filled.add(random.choice(doubtful))
        else:
            filled.update(random.sample(doubtful, 1 + len(doubtful) // 5))


@functools.lru_cache(maxsize=16)
def solve(rows: int, clues: Clues) -> dict[Position, bool]:
    """The cells that can be worked out one line at a time, and whether each is filled."""
    known: dict[Position, bool] = {}
    every, each_line = constraints(rows, clues), lines(rows, len(clues) - rows)
    waiting = set(range(len(every)))
    while waiting:
        line = each_line[number := waiting.pop()]
        forced = every[number].forced([known.get(at) for at in line]) or ()
        for at, value in zip(line, forced, strict=True):
            if value is not None and at not in known:
                known[at] = bool(value)
                waiting.add(rows + at.col if number < rows else at.row)
    return known


@hookimpl
def gridkit_game() -> type[Nonogram]:
    return Nonogram
