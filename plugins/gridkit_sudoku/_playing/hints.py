"""Hints: the next placement, with the steps that lead to it."""

import functools

import attrs

from gridkit import Board, Position
from gridkit_sudoku._playing.mistakes import compare, only_solution
from gridkit_sudoku._playing.moves import Cell, Erase, Move, Place
from gridkit_sudoku._playing.steps import SolutionStep, make_step, mistake_step, reveal
from gridkit_sudoku._puzzle import Puzzle, with_cells
from gridkit_sudoku._solving.bits import each_bit
from gridkit_sudoku._solving.solver import bits_of
from gridkit_sudoku._techniques import easiest_deduction
from gridkit_sudoku._techniques.grade import PathStep, rating_of, solving_path
from gridkit_sudoku._techniques.grid import Deduction, Grid
from gridkit_sudoku._techniques.singles import easiest_singles, explain_single


@attrs.frozen
class Hint:
    """What to do next, and why."""

    move: Move
    explanation: str
    """The explanations of all the steps, as one text."""
    cells: tuple[Position, ...]
    """The move's cell, then all those that the reasoning rests on."""
    technique: str
    """The hardest technique used; or "mistake", or "reveal"."""
    steps: tuple[SolutionStep, ...] = attrs.field(default=(), kw_only=True, eq=False, repr=False)
    """The eliminations that the move needs, in order, and last the step that makes the move."""
    nudge: str = attrs.field(default="", kw_only=True, eq=False)
    """What to look for and roughly where, without the cell or the digit."""


def hint_on(board: Board[Cell], puzzle: Puzzle) -> Hint:
    """The hint for an unfinished board, whose givens and rules are those of `puzzle`."""
    wrong, solution = compare(board, puzzle)
    played = with_cells(puzzle, tuple(cell.digit or 0 for _, cell in board.items()))
    if wrong:
        at = wrong[0]
        why = f"The {board[at]} in {at.notation} is wrong; erase it."
        step = mistake_step(puzzle, played, at.row * puzzle.size + at.col, why)
        nudge = f"There is a wrong digit in row {at.row + 1}."
        return Hint(Erase(at), why, (at,), "mistake", steps=(step,), nudge=nudge)

    bits = bits_of(puzzle)
    placed = bits.encode(played.cells)
    grid = Grid(bits, bits.place(bits.all, placed), placed)
    found = _next_placement(grid, _graded_path(puzzle), solution)
    nudge, steps = _nudge(grid, found), []
    for deduction in found:
        steps.append(make_step(puzzle, grid, deduction))
        grid = Grid(bits, grid.candidates ^ deduction.removes, placed)
    reasons = (step.roles.items() for step in reversed(steps))
    cells = (at for roles in reasons for role, part in roles if role not in _ASIDE for at in part)
    return Hint(
        Place(*steps[-1].placements[0]),
        " ".join(step.explanation for step in steps),
        tuple(dict.fromkeys(cells)),
        max(steps, key=lambda step: step.rating).technique,
        steps=tuple(steps),
        nudge=nudge,
    )


_ASIDE = ("unit", "elimination")


@functools.lru_cache(maxsize=16)
def _graded_path(puzzle: Puzzle) -> list[PathStep]:
    """How `grade` solves the puzzle; nothing if it has several solutions."""
    bits = bits_of(puzzle)
    return solving_path(bits, bits.encode(puzzle.cells)) if only_solution(puzzle) else []


def _next_placement(grid: Grid, path: list[PathStep], solution: Puzzle) -> list[Deduction]:
    """The eliminations that lead to a single, and that single."""
    bits, found = grid.bits, list[Deduction]()
    graded, hardest = {step.technique for step in path}, rating_of(path)
    is_graded = bool(path) and "" not in graded
    while True:
        name, rating, singles = easiest_singles(
            bits, grid.candidates, bits.area - grid.placed.bit_count()
        )
        if singles and (name in graded or not is_graded):
            ends = (explain_single(grid, bit, name, rating) for bit in sorted(each_bit(singles)))
            return min((_needed(found, single) for single in ends), key=len)
        if is_graded:
            deduction = easiest_deduction(grid, unique=True, hardest=hardest, among=graded)
            if deduction is None or deduction.rating > hardest:
                deduction = _recalled(grid, path)
        else:
            deduction = easiest_deduction(grid, unique=bool(path)) or _recalled(grid, path)
        if deduction is None:
            return [reveal(grid, solution)]
        found.append(deduction)
        grid = Grid(bits, grid.candidates ^ deduction.removes, grid.placed)


def _recalled(grid: Grid, path: list[PathStep]) -> Deduction | None:
    """The path's first deduction that still removes something.

    A digit entered since may have hidden its pattern, but what it ruled out stays ruled out.
    """
    for step in path:
        if step.deduction and (removes := step.removes & grid.candidates):
            possible = grid.candidates | grid.placed
            roles = tuple((role, mask & possible) for role, mask in step.deduction.roles)
            pattern = step.deduction.pattern & possible
            why = f"{step.deduction.why}. This was seen at an earlier point, and still holds"
            return step.deduction._replace(removes=removes, pattern=pattern, roles=roles, why=why)
    return None


def _needed(found: list[Deduction], single: Deduction) -> list[Deduction]:
    """Just the deductions and removals that the single rests on, and then the single."""
    kept, needs = [single], single.needs
    for deduction in reversed(found):
        if useful := deduction.removes & needs:
            kept.append(deduction._replace(removes=useful))
            needs |= deduction.needs
    return kept[::-1]


def _nudge(grid: Grid, found: list[Deduction]) -> str:
    first = found[0]
    if first.technique == "reveal":
        return "None of the known techniques applies here. The full hint reveals a cell."
    row = grid.cells(first.pattern or first.removes)[0] // grid.size
    where = grid.name_units(first.units) if first.units else f"row {row + 1}"
    if len(found) == 1:
        return f"Look for a {first.technique} in {where}."
    return f"Look at {where}, and try this technique: {first.technique}."
