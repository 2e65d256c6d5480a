"""Sudoku's rules: its options, its start, and which moves are legal."""

import contextlib
import functools
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Self

import attrs

from gridkit import (
    Board,
    BudgetError,
    ExplainedRules,
    FormatError,
    Gesture,
    Hint,
    HintStep,
    Look,
    Option,
    OptionsError,
    Position,
    Preset,
    Random,
    Start,
    Step,
    Turn,
    option,
)
from gridkit_sudoku._difficulty import (
    HARDEST,
    USUAL_SIZE,
    VARIANTS,
    box_for,
    check_difficulty,
    check_variant,
)
from gridkit_sudoku._geometry import MAX_SIZE, MIN_SIZE, Box, checked_box
from gridkit_sudoku._playing import looks
from gridkit_sudoku._playing.moves import Cell, Erase, Mark, Move, Place, parse_move
from gridkit_sudoku._playing.opening import opening, puzzle_on, refusal, start_on
from gridkit_sudoku._playing.play import play
from gridkit_sudoku._playing.providers import Request, provide, provider_option
from gridkit_sudoku._puzzle import Puzzle
from gridkit_sudoku._solving.solver import BUDGET, prompt_budget, solve


@attrs.frozen(init=False)
class Sudoku(ExplainedRules[Cell, Move]):
    """Sudoku at any size, from a given puzzle or from a provider.

    Args:
        size: From 3 to 25. By default the puzzle's or the box's, or else 9.
        box: (rows, cols). By default the squarest; a prime size is a plain Latin square.
        difficulty: By default "easy" from the generator, and any from another provider.
        puzzle: A `Puzzle`, or any text that `parse` takes. A game's options hold its puzzle.
        provider: Where puzzles come from: "generator", "file:PATH" or a path, or a plugin's name.
        symmetric: Whether generated givens keep their pattern under a half turn.
        clear_marks: Whether a digit that clashes with none clears its mark from its peers.
        variant: "x", "jigsaw" or "killer". By default the puzzle's, or else classic sudoku.
            With "x", a `puzzle` gains the diagonals if its text does not mention them.
    """

    size: int = attrs.field(metadata={Option: Option(None, low=MIN_SIZE, high=MAX_SIZE)})
    box: Box
    difficulty: str | None = attrs.field(metadata={Option: Option(None, choices=tuple(HARDEST))})
    puzzle: Puzzle | None
    provider: str | None
    symmetric: bool = option(False)
    clear_marks: bool = option(False)
    variant: str | None = attrs.field(
        default=None, metadata={Option: Option(None, choices=(None, *VARIANTS))}
    )
    _is_new: bool = attrs.field(default=False, init=False, eq=False, repr=False)  # Not loaded.

    presets: ClassVar = {
        "mini": Preset("6 x 6", size=6),
        "classic": Preset("9 x 9", size=9),
        "monster": Preset("16 x 16", size=16),
    }

    def __init__(
        self,
        *,
        size: int | None = None,
        box: Box | None = None,
        difficulty: str | None = None,
        puzzle: Puzzle | str | None = None,
        provider: Any = None,
        symmetric: bool = False,
        clear_marks: bool = False,
        variant: str | None = None,
    ) -> None:
        if puzzle is None:
            box = box_for(USUAL_SIZE if size is None else size, box, variant)
        else:
            puzzle, variant = _with_variant(_puzzle_option(puzzle, size, box), variant)
            box = puzzle.box
        if provider is not None:
            provider = provider_option(provider)
        if puzzle is None and provider in (None, "generator"):
            provider, difficulty = "generator", "easy" if difficulty is None else difficulty
            check_difficulty(box, difficulty, variant)
        elif difficulty not in (None, *HARDEST):
            raise OptionsError(
                f"difficulty must be one of {', '.join(HARDEST)}, not {difficulty!r}"
            )
        size = box[0] * box[1]
        self.__attrs_init__(
            size, box, difficulty, puzzle, provider, symmetric, clear_marks, variant
        )

    def deal(self, seed: int) -> Self:
        if self.puzzle is not None:
            dealt = attrs.evolve(self, provider=None)  # Whatever it claims, the caller supplied it.
        else:
            name, _, argument = str(self.provider).partition(":")
            request = Request(
                self.size, self.box, self.difficulty, self.symmetric, seed, argument, self.variant
            )
            puzzle, difficulty, name = provide(name, request)
            # Only the provider's name is kept, so a save holds no path or address.
            dealt = attrs.evolve(self, puzzle=puzzle, difficulty=difficulty, provider=name)
        object.__setattr__(dealt, "_is_new", True)
        return dealt

    @property
    def options(self) -> dict[str, Any]:
        """The options as JSON values. A classic puzzle's have no `variant`, as in release 1.0."""
        options = super().options
        if self.puzzle is not None and self.variant is None:
            del options["variant"]
        return options

    @property
    def is_custom(self) -> bool:
        return self.provider in (None, "file")

    def score_table(self) -> dict[str, Any]:
        table = {name: self.options[name] for name in ("size", "box", "difficulty")}
        variant = self.puzzle.variant if self.puzzle else self.variant
        return table | {"variant": variant} if variant else table

    def start(self, random: Random) -> Start[Cell]:
        start = opening(puzzle := self._dealt)
        # A save opens without this search, as its game may have begun under a shorter one.
        if self._is_new and self.provider != "generator":
            with contextlib.suppress(BudgetError):  # Too hard to decide promptly: let it be played.
                if _solution(puzzle, prompt_budget(puzzle)) is None:
                    raise refusal("the puzzle has no solution", puzzle)
        return start

    def start_from(self, board: Board[Cell], random: Random) -> Start[Cell]:
        if (board.rows, board.cols) != (self.size, self.size):
            raise OptionsError(f"that board is not of size {self.size}")
        digits = range(1, self.size + 1)
        for at, cell in board.items():
            if cell.digit not in (None, *digits) or not set(cell.marks).issubset(digits):
                raise OptionsError(f"{at.notation} has a digit or mark outside 1 to {self.size}")
            if cell.given and cell.digit is None:
                raise OptionsError(f"{at.notation} is a given with no digit")
        return start_on(board, self._dealt)

    @property
    def _dealt(self) -> Puzzle:
        if self.puzzle is not None:
            return self.puzzle
        raise OptionsError("there is no puzzle to start from")

    def legal_moves(self, turn: Turn[Cell]) -> Iterator[Move]:
        size = self.size
        for (_, cell), moves in zip(turn.board.items(), _moves(size), strict=True):
            if cell.digit is None:
                yield from moves if cell.marks else moves[:-1]
            elif not cell.given:
                yield from moves[: cell.digit - 1] + moves[cell.digit : size] + moves[-1:]

    def why_illegal(self, turn: Turn[Cell], move: object) -> str | None:
        if not isinstance(move, Move):
            return f'a {type(move).__name__} is not a sudoku move; write one like "r2c3=5"'
        where = move.position.notation
        if move.position not in turn.board:
            return f"{where} is off the board, which runs from r1c1 to r{self.size}c{self.size}"
        cell = turn.board[move.position]
        if cell.given:
            return f"{where} is a given"
        if isinstance(move, Erase):
            return None if cell.digit or cell.marks else f"{where} is already empty"
        if not 1 <= move.digit <= self.size:
            return f"there is no digit {move.digit}; they run from 1 to {self.size}"
        if isinstance(move, Mark):
            return f"{where} has a digit; erase it to mark the cell" if cell.digit else None
        return f"{where} is already {move.digit}" if cell.digit == move.digit else None

    def apply(self, turn: Turn[Cell], move: Move) -> Step[Cell]:
        return play(turn.board, turn.state, move, self._dealt, self.clear_marks)

    def parse(self, turn: Turn[Cell], text: str) -> Move:
        return parse_move(text)

    def finishing_move(self, turn: Turn[Cell]) -> Move | None:
        own = puzzle_on(turn.board, self._dealt)
        solution = _solution(own if any(own.cells) else self._dealt, BUDGET)
        pairs = zip(turn.board.items(), solution.cells if solution else (), strict=False)
        return next((Place(at, true) for (at, cell), true in pairs if cell.digit != true), None)

    def explain(self, turn: Turn[Cell]) -> Hint[Move]:
        """The steps of `gridkit_sudoku.hint`, after a nudge that leaves the move to be found."""
        from gridkit_sudoku._playing.hints import hint_on  # Kept out of start-up.

        found = hint_on(turn.board, puzzle_on(turn.board, self._dealt))
        steps = (HintStep(step.explanation, step.overlay()) for step in found.steps)
        return Hint(found.move, (HintStep(found.nudge), *steps))

    def all_moves(self) -> Sequence[Move]:
        return [move for moves in _moves(self.size) for move in moves]

    def features(self, cell: Cell) -> Sequence[float]:
        digits = range(1, self.size + 1)
        marks = (digit in cell.marks for digit in digits)
        return *(cell.digit == digit for digit in digits), *marks, cell.given, cell.conflict

    def look(self, position: Position, cell: Cell) -> Look:
        diagonals = self.puzzle.diagonals if self.puzzle else self.variant == "x"
        return looks.look(position, cell, self.box, diagonals)

    def gestures(self, move: Move) -> list[Gesture]:
        return [looks.gesture(move)]


def _puzzle_option(puzzle: Puzzle | str, size: int | None, box: Box | None) -> Puzzle:
    if isinstance(puzzle, str):
        from gridkit_sudoku._files.reading import parse  # Kept out of start-up.

        try:
            return parse(puzzle, size=size, box=box)
        except FormatError as error:
            raise _BadPuzzleError(f"puzzle: {error}") from None
    if not isinstance(puzzle, Puzzle):
        raise OptionsError(f"puzzle must be a Puzzle or text, not a {type(puzzle).__name__}")
    asked = puzzle.size if size is None else size, puzzle.box if box is None else box
    if checked_box(*asked) != puzzle.box:
        raise OptionsError(f"the puzzle has box={puzzle.box}, not {box}")
    return puzzle


def _with_variant(puzzle: Puzzle, variant: str | None) -> tuple[Puzzle, str | None]:
    """The puzzle and the `variant` option. Of a mixture's variants, the option names the last."""
    check_variant(variant)
    if variant == "x" and not puzzle.diagonals:
        puzzle = attrs.evolve(puzzle, diagonals=True)
    named = puzzle.variant.split("+") if puzzle.variant else []
    if variant is not None and variant not in named:
        lacking = "regions" if variant == "jigsaw" else "cages"
        raise OptionsError(f"the puzzle is no {variant}: it has no {lacking}")
    return puzzle, named[-1] if named else None


class _BadPuzzleError(OptionsError, FormatError):
    """Text that is no puzzle, given as an option."""


@functools.lru_cache(maxsize=64)
def _solution(puzzle: Puzzle, budget: int) -> Puzzle | None:
    return solve(puzzle, budget=budget)


@functools.lru_cache(maxsize=8)
def _moves(size: int) -> list[list[Move]]:
    """For each cell: every placement, every mark, and the erasure."""
    digits = range(1, size + 1)
    return [
        [*(Place(at, digit) for digit in digits), *(Mark(at, digit) for digit in digits), Erase(at)]
        for at in Board(size, size, None)
    ]
