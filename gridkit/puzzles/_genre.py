"""The base class of a genre, which turns unknowns and constraints into a whole game."""

import abc
import functools
import inspect
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Self

import attrs

from gridkit._rules.layout import Layout
from gridkit._rules.look import Gesture, Look
from gridkit._rules.options import Option, checked_option, option
from gridkit._rules.turn import Start, Step, Turn
from gridkit._values.board import Board
from gridkit._values.errors import OptionsError
from gridkit._values.position import Position
from gridkit._values.random import Random
from gridkit.puzzles import _looks as looks
from gridkit.puzzles import _text as text_form
from gridkit.puzzles._clues import Clues
from gridkit.puzzles._constrained import ConstrainedRules
from gridkit.puzzles._constraints import Constraint
from gridkit.puzzles._generating import Generator, first_broken, problem_of
from gridkit.puzzles._moves import Cell, Move, cell_gesture, parse_move, side_gestures
from gridkit.puzzles._play import Sheet
from gridkit.puzzles._problem import Problem
from gridkit.puzzles._solving import DIFFICULTIES
from gridkit.puzzles._text import Form, PuzzleTextError
from gridkit.puzzles._unknowns import SYMBOLS, Border, Link, Shading, Unknowns

_DIFFICULTY = Option(None, choices=DIFFICULTIES)


@attrs.frozen(kw_only=True)
class Genre(ConstrainedRules[Cell, Move]):
    """A kind of puzzle: subclass it, and write `unknowns`, `constraints` and `derive`.

    The subclass's docstring is its rule sheet, which players are shown. Its first sentence should
    give the goal.

    Args:
        size: The side of a generated puzzle. A genre declares it again, with its own range.
        difficulty: Of a generated puzzle: "easy", which is the default, "medium" or "hard".
        puzzle: The text of a puzzle to play instead. A game's options always hold its puzzle.
    """

    size: int = option(7, low=4, high=12)
    difficulty: str | None = attrs.field(default=None, metadata={Option: _DIFFICULTY})
    puzzle: str | None = None
    _read: Clues | None = attrs.field(default=None, init=False, eq=False, repr=False)

    form: ClassVar[Form] = Form(cells="[0-9]{1,2}")
    """The kinds of clue that it has. By default, numbers in cells."""
    is_sparse: ClassVar[bool] = True
    """Whether the generator drops the clues that are not needed."""

    def __attrs_post_init__(self) -> None:
        if self.difficulty is not None:
            checked_option("difficulty", self.difficulty, _DIFFICULTY)
        if self.puzzle is not None:
            clues = text_form.read(self.puzzle, self.form)
            if (fault := self.why_invalid(clues)) is not None:
                raise PuzzleTextError(f"the puzzle is no {self.title}: {fault}")
            object.__setattr__(self, "_read", clues)
            object.__setattr__(self, "puzzle", text_form.write(clues, self.form))
        elif self.difficulty is None:
            object.__setattr__(self, "difficulty", "easy")

    # What a genre writes

    @property
    def depths(self) -> tuple[int, int, int]:
        """How deep a deduction may be in an easy, a medium and a generated hard puzzle. A class
        attribute will do: `depths = (2, 3, 5)`."""
        return 1, 2, 5

    @abc.abstractmethod
    def unknowns(self, clues: Clues) -> Unknowns | Sequence[Unknowns]:
        """What the player fills in: `Digits`, `Shading` or `Lines`."""

    @abc.abstractmethod
    def constraints(self, clues: Clues) -> Iterable[Constraint]:
        """What a solution must meet. It is also called for a `blank`, which lacks most clues."""

    @abc.abstractmethod
    def derive(self, blank: Clues, solution: Mapping[Any, int], random: Random) -> Clues | None:
        """All the clues that follow from a solution of `blank`; `None` to ask for another."""

    def blank(self, random: Random) -> Clues:
        """The grid that the generator fills. By default it has no clues; add any walls here."""
        return Clues(self.size, self.size)

    def wish(self, blank: Clues, unknown: Any, random: Random) -> Sequence[int]:
        """The values for the generator to try first for an unknown. It tries the rest at random."""
        return ()

    def without(self, clues: Clues, clue: Any) -> Clues:
        """The clues with one dropped, so that only the constraints `at` it are gone."""
        return clues.without(clue)

    def mend(
        self, clues: Clues, solution: Mapping[Any, int], unknown: Any, random: Random
    ) -> Clues | None:
        """Slightly other clues for the same solution, as deductions leave `unknown` in doubt.

        If it gives `None`, the generator changes the solution there instead. That is the default,
        unless regions are the only clues: then a cell at or beside the doubt joins another region.
        """
        if not clues.regions or clues.cells or clues.labels or clues.paths:
            return None
        sizes = {at: len(cells) for cells in clues.regions for at in cells}
        near = [at for at in (unknown[:2], *clues.neighbors(unknown[:2])) if sizes.get(at, 0) > 1]
        for at in near:
            moved = clues.handed_over(at, random)
            is_other_puzzle = moved != clues and not self.why_invalid(moved)
            if is_other_puzzle and first_broken(self.constraints(moved), solution) is None:
                return moved
        return clues

    def why_invalid(self, clues: Clues) -> str | None:
        """Why a text that fits the `form` is still no puzzle of this genre; `None` if it is one."""
        return None

    def clue_look(self, position: Position, cell: Cell) -> Look:
        """How a cell looks without the player's entries. By default it shows its clue."""
        return Look(cell.clue or "")

    def layout(self, clues: Clues) -> Layout:
        """What is printed on and around the grid: by default, its regions, labels and paths."""
        sheet, rule_sheet = _sheet(self), inspect.cleandoc(_rule_sheet(type(self)))
        paragraphs = [" ".join(part.split()) for part in rule_sheet.split("\n\n")]
        goal = paragraphs[0].partition(". ")[0].removesuffix(".")
        return Layout(
            grid="dots" if sheet.edge is Border and not sheet.problem._in_cells else "squares",
            regions=clues.regions,
            labels=text_form.labels_by_side(clues),
            lines=clues.paths,
            spokes=sheet.edge is Link,
            row_names=range(1, clues.rows + 1),
            col_names=range(1, clues.cols + 1),
            keypad=[SYMBOLS[digit] for digit in sheet.digits],
            help=f"{goal}.",
            rules="\n\n".join([*paragraphs, _notation(sheet)]),
        )

    # What follows from that

    @property
    def clues(self) -> Clues:
        """The clues of a game's puzzle."""
        return _dealt(self).clues

    def deal(self, seed: int) -> Self:
        if self.puzzle is not None:  # Whatever grade it claims, the caller supplied it.
            return self if self.difficulty is None else attrs.evolve(self, difficulty=None)
        clues = Generator(self, self.difficulty or "easy", seed).puzzle()
        return attrs.evolve(self, puzzle=text_form.write(clues, self.form))

    @property
    def is_custom(self) -> bool:
        return self.difficulty is None

    def score_table(self) -> dict[str, Any]:
        options = self.options
        if self.is_custom:
            return {name: value for name, value in options.items() if name != "size"}
        return {name: value for name, value in options.items() if name != "puzzle"}

    def start(self, random: Random) -> Start[Cell]:
        return _dealt(self).start(self.layout(self.clues))

    def start_from(self, board: Board[Cell], random: Random) -> Start[Cell]:
        return _dealt(self).start(self.layout(self.clues), board)

    def legal_moves(self, turn: Turn[Cell]) -> Iterator[Move]:
        return _sheet(self).legal_moves(turn.board)

    def why_illegal(self, turn: Turn[Cell], move: object) -> str | None:
        return _sheet(self).why_illegal(turn.board, move)

    def apply(self, turn: Turn[Cell], move: Move) -> Step[Cell]:
        return _sheet(self).play(turn.board, turn.state, move)

    def parse(self, turn: Turn[Cell], text: str) -> Move:
        sheet = _sheet(self)
        move = parse_move(text, sheet.examples)
        if move.side and sheet.edge and move.position in turn.board:
            at, side = sheet.sides(sheet.edge(move.position, move.side))[0]
            return Move(move.action, at, side=side)
        return move

    def all_moves(self) -> Sequence[Move]:
        """Those of any puzzle of this size, so that they do not depend on the seed."""
        sheet = _sheet(self)
        cells = sheet.clues.positions
        edges = [edge for at in cells for edge in sheet.edge.around(at)] if sheet.edge else []
        homes: list[tuple[Position, Any]] = [(at, None) for at in cells if sheet.problem._in_cells]
        homes += [sheet.sides(edge)[0] for edge in dict.fromkeys(edges)]
        return [move for home in homes for move in sheet.moves_for(*home)]

    def look(self, position: Position, cell: Cell) -> Look:
        sheet = _sheet(self)
        is_given = position in sheet.problem._givens
        return looks.look(sheet, cell, self.clue_look(position, cell), is_given)

    def gestures(self, move: Move) -> list[Gesture]:
        if move.side is None:
            return [cell_gesture(move)]
        sheet = _sheet(self)
        return list(side_gestures(move, sheet.sides(sheet.edge(move.position, move.side))))

    def problem(self, turn: Turn[Cell]) -> Problem:
        return _sheet(self).problem

    def entries(self, turn: Turn[Cell]) -> Mapping[Any, int]:
        return _sheet(self).entries(turn.board)

    def move_for(self, turn: Turn[Cell], unknown: Any, value: int | None) -> Move:
        return _sheet(self).move_for(turn.board, unknown, value)


@functools.lru_cache(maxsize=32)
def _sheet(genre: Genre) -> Sheet:
    """Rules that have not been dealt have a blank one, which tells what moves there can be."""
    clues = genre._read or genre.blank(Random(0))
    return Sheet(clues, problem_of(genre, clues), genre.players[0])


def _dealt(genre: Genre) -> Sheet:
    if genre.puzzle is None:
        raise OptionsError(f"these {genre.name} rules have no puzzle yet; start a game with them")
    return _sheet(genre)


def _rule_sheet(genre: type) -> str:
    own = genre.__mro__[: genre.__mro__.index(Genre)]
    return next((each.__doc__ for each in own if each.__doc__), "Meet every clue.")


def _notation(sheet: Sheet) -> str:
    kind, said = sheet.problem._in_cells, ['The cell in row 2 and column 3 is "r2c3".']
    if isinstance(kind, Shading):
        does = f"puts the {kind.name} there" if kind.name else "shades it"
        said.append(f'The move "r2c3" {does}, and "cross r2c3" notes that it stays clear.')
    elif kind is not None:
        digit = kind.values[-1]
        said.append(
            f'"r2c3={digit}" writes a {digit} there, "r2c3=." erases it, and "r2c3~{digit}" adds or'
            " removes a pencil mark."
        )
    if sheet.edge:
        where = "along" if sheet.edge is Border else "from its middle across"
        said.append(
            f'"r2c3 top" draws a line {where} its top, and "cross r2c3 top" notes that there is'
            " none. The other sides are right, bottom and left."
        )
    if sheet.edge or sheet.has_shading:
        said.append("Playing such a move again takes it back. Crosses are not needed to win.")
    return " ".join(said)
