"""Questions about a game in play: its regions, its mistakes, and a hint."""

from typing import Any

import attrs

from gridkit import Game, IllegalMoveError, OptionsError, Position, as_integer
from gridkit_sudoku._playing.hints import Hint, hint_on
from gridkit_sudoku._playing.mistakes import compare
from gridkit_sudoku._playing.moves import Cell, Move
from gridkit_sudoku._playing.opening import puzzle_on
from gridkit_sudoku._playing.rules import Sudoku
from gridkit_sudoku._puzzle import Puzzle, geometry_of


@attrs.frozen
class Region:
    """Some cells of a game, as they stand when asked. `region` makes one."""

    _game: Game[Cell, Move] = attrs.field(repr=False)
    positions: tuple[Position, ...]

    @property
    def is_valid(self) -> bool:
        """None of its cells clashes with another, inside it or outside."""
        return all(self._game.board[at].is_valid for at in self.positions)

    @property
    def is_complete(self) -> bool:
        """Every cell has a digit."""
        return all(self._game.board[at].is_complete for at in self.positions)

    @property
    def is_editable(self) -> bool:
        """Some cell is not a given."""
        return any(self._game.board[at].is_editable for at in self.positions)

    def mistakes(self) -> tuple[Position, ...]:
        """The cells whose digits are not the solution's. Asking makes a live game assisted."""
        wrong, _ = compare(self._game.board, puzzle_of(self._game))
        if not self._game.is_over:
            self._game.mark_assisted()
        return tuple(at for at in self.positions if at in wrong)


def region(
    game: Game[Any, Any], *, row: int | None = None, col: int | None = None, box: int | None = None
) -> Region:
    """The whole board; a `row`, `col` or `box`, from 0; or with `row` and `col`, one cell.

    In a jigsaw, `box` is an index into `puzzle.regions`.
    """
    shape, positions = geometry_of(puzzle_of(game)), game.board.positions()
    cells = set(range(len(positions)))
    for name, index, units in (
        ("row", row, shape.rows),
        ("col", col, shape.cols),
        ("box", box, shape.boxes),
    ):
        if index is not None:
            if not 0 <= as_integer(index, name) < len(units):
                raise IndexError(f"there is no {name} {index}: the grid has {len(units)}, from 0")
            cells &= set(units[index])
    return Region(game, tuple(positions[cell] for cell in sorted(cells)))


def hint(game: Game[Any, Any]) -> Hint:
    """Point out a wrong digit, or else the easiest next placement. The game becomes assisted.

    It works from the digits alone, never from the player's marks. Unless the puzzle is beyond the
    techniques, it uses only those that `grade` lists.

    Raises:
        IllegalMoveError: The game is over.
    """
    puzzle = puzzle_of(game)
    if game.is_over:
        raise IllegalMoveError("the puzzle is solved, so there is nothing to hint")
    found = hint_on(game.board, puzzle)
    game.mark_assisted()
    return found


def puzzle_of(game: Game[Any, Any]) -> Puzzle:
    rules = getattr(game, "rules", None)
    if not isinstance(rules, Sudoku) or rules.puzzle is None:
        raise OptionsError(f"expected a game of sudoku, not {game!r}")
    return puzzle_on(game.board, rules.puzzle)
