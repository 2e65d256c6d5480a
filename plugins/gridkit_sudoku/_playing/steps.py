"""A solution as a list of steps that a person can follow."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import attrs

from gridkit import Game, Position
from gridkit_sudoku._playing.diagram import Diagram
from gridkit_sudoku._puzzle import SYMBOLS, Puzzle, with_cells
from gridkit_sudoku._solving.bits import Bits, each_bit
from gridkit_sudoku._solving.solver import BUDGET, bits_of
from gridkit_sudoku._techniques.grade import BEYOND, proper_solution, solving_path
from gridkit_sudoku._techniques.grid import Deduction, Grid
from gridkit_sudoku._techniques.singles import explain_single


class Candidate(NamedTuple):
    """A digit in a cell. `Place(*candidate)` is the move that enters it."""

    position: Position
    digit: int


@attrs.frozen(kw_only=True)
class SolutionStep:
    """One deduction: it places a digit, or it eliminates candidates. Only gridkit makes these."""

    technique: str
    """Its name, as in `Grade.techniques`; or, in a step that is no deduction, "reveal" or
    "mistake"."""
    rating: float
    """How hard it is, on the scale of `Grade.rating`."""
    placements: tuple[Candidate, ...]
    eliminations: tuple[Candidate, ...]
    explanation: str
    """The reasoning, in fewer than 120 words."""
    puzzle: Puzzle = attrs.field(repr=False)
    """The grid before the step, with every digit that is known by then."""
    _givens: Puzzle = attrs.field(repr=False, eq=False)
    _candidates: int = attrs.field(repr=False)
    _roles: tuple[tuple[str, int], ...] = attrs.field(repr=False)
    _links: tuple[tuple[int, int], ...] = attrs.field(repr=False)

    @property
    def roles(self) -> Mapping[str, tuple[Position, ...]]:
        """The cells of the step by their role, such as "pivot", "pincer" and "elimination"."""
        return {
            role: tuple(dict.fromkeys(at for at, _ in self._decode(mask)))
            for role, mask in self._roles
        }

    @property
    def candidates(self) -> Mapping[Position, frozenset[int]]:
        """The digits that each blank cell could still have, before the step."""
        found: dict[Position, frozenset[int]] = {}
        for at, digit in self._decode(self._candidates):
            found[at] = found.get(at, frozenset()) | {digit}
        return found

    def overlay(self) -> dict[str, Any]:
        """The `highlights`, `marks` and `links` that show the step on a game in play.

        Pass them on as `gridkit.draw.svg(game, **step.overlay())`.
        """

        def spots(mask: int) -> list[tuple[Position, str]]:
            return [(at, SYMBOLS[digit]) for at, digit in self._decode(mask)]

        cells, highlights = self.roles, dict[str, list[Any]]()
        for role, mask in self._roles:
            small = [] if role == "unit" else spots(mask & self._candidates)
            is_small = role in ("elimination", "on", "off")
            highlights[role] = small if is_small else [*cells[role], *small]
        marks = {
            at: "".join(SYMBOLS[digit] for digit in sorted(digits))
            for at, digits in self.candidates.items()
        }
        links = [(spots(start)[0], spots(end)[0]) for start, end in self._links]
        return {"highlights": highlights, "marks": marks, "links": links}

    def svg(self, **options: Any) -> str:
        """A picture of the step. `options` are those of `gridkit.draw.svg`."""
        from gridkit import draw

        game = Game(Diagram(self._givens, self.puzzle))
        return draw.svg(game, **self.overlay() | options)

    def _repr_svg_(self) -> str:
        return self.svg()

    def _decode(self, mask: int) -> tuple[Candidate, ...]:
        return _decode(mask, self.puzzle.size)


def steps(puzzle: Puzzle, *, budget: int = BUDGET) -> tuple[SolutionStep, ...]:
    """The whole solution of a proper puzzle, by the steps that `grade` takes.

    Where the techniques run out, a step reveals one cell, and the solution goes on from there.

    Raises:
        OptionsError: The puzzle has no solution, or several.
        BudgetError: Finding that out took more than `budget` guesses.

    Examples:
        >>> steps(Puzzle([1, 0, 0, 0, 0, 0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 4]))[0].explanation
        'r1c2 is the only place for 2 in box 1.'
    """
    solution = proper_solution(puzzle, budget, "steps")
    found = _deductions(bits_of(puzzle), puzzle, solution)
    return tuple(make_step(puzzle, grid, deduction) for grid, deduction in found)


def _deductions(bits: Bits, puzzle: Puzzle, solution: Puzzle) -> Iterator[tuple[Grid, Deduction]]:
    path = solving_path(bits, bits.encode(puzzle.cells))
    for step in path:
        grid = step.grid
        for bit in sorted(each_bit(step.singles)):
            yield grid, explain_single(grid, bit, step.technique, step.rating)
            grid = Grid(bits, bits.place(grid.candidates, 1 << bit), grid.placed | 1 << bit)
        if step.deduction:
            yield grid, step.deduction
        elif not step.technique:
            yield grid, (revealed := reveal(grid, solution))
            path += solving_path(bits, grid.placed | revealed.pattern, grid.candidates)


def reveal(grid: Grid, solution: Puzzle) -> Deduction:
    """The true digit of a cell that has the fewest candidates."""
    blanks = (cell for cell, digits in enumerate(grid.digits) if digits)
    cell = min(blanks, key=lambda cell: grid.digits[cell].bit_count())
    true = 1 << cell * grid.width + solution.cells[cell] - 1
    why = (
        f"No technique applies, so this reveals a cell: {grid.name_cells(true)} is"
        f" {grid.name_digits(true)}"
    )
    return Deduction("reveal", BEYOND, 0, true, 0, why)


def make_step(puzzle: Puzzle, grid: Grid, found: Deduction) -> SolutionStep:
    """A deduction as a step. One that removes nothing places its pattern."""
    bits, area = grid.bits, 0
    for unit in found.units:
        area |= bits.units[unit]
    if found.removes:
        label = found.technique[0].upper() + found.technique[1:]
        words = f"{label}: {found.why}. That removes {grid.name_removal(found.removes)}."
        roles = [*(found.roles or [("pattern", found.pattern)]), ("elimination", found.removes)]
    else:
        words, roles = f"{found.why}.", [("placement", found.pattern), *found.roles]
    return SolutionStep(
        technique=found.technique,
        rating=found.rating,
        placements=() if found.removes else _decode(found.pattern, grid.size),
        eliminations=_decode(found.removes, grid.size),
        explanation=words,
        puzzle=with_cells(puzzle, bits.decode(grid.placed)),
        givens=puzzle,
        candidates=grid.candidates,
        roles=tuple((role, mask) for role, mask in [*roles, ("unit", area)] if mask),
        links=found.links,
    )


def mistake_step(puzzle: Puzzle, played: Puzzle, cell: int, words: str) -> SolutionStep:
    """The step that takes the wrong digit out of `cell`."""
    wrong = 1 << cell * (puzzle.size + 1) + played.cells[cell] - 1
    return SolutionStep(
        technique="mistake",
        rating=0.0,
        placements=(),
        eliminations=_decode(wrong, puzzle.size),
        explanation=words,
        puzzle=played,
        givens=puzzle,
        candidates=0,
        roles=(("mistake", wrong),),
        links=(),
    )


def _decode(mask: int, size: int) -> tuple[Candidate, ...]:
    pairs = (divmod(bit, size + 1) for bit in sorted(each_bit(mask)))
    return tuple(Candidate(Position(*divmod(cell, size)), digit + 1) for cell, digit in pairs)
