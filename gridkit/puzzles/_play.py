"""Playing a puzzle. It needs the constraints' judges, and no solver.

The board holds the entries. The state holds the broken constraints, each with the cells that it
flags, so that a move judges only the constraints on what it changes.
"""

import functools
from collections.abc import Iterable, Iterator
from typing import Any

import attrs

from gridkit._rules.layout import Layout
from gridkit._rules.look import SIDES, Side
from gridkit._rules.turn import Start, Step
from gridkit._values.board import Board, new_tuple
from gridkit._values.errors import OptionsError, quote
from gridkit._values.outcome import Outcome
from gridkit._values.position import Position
from gridkit.puzzles._clues import Clues
from gridkit.puzzles._constraints import Constraint
from gridkit.puzzles._moves import Cell, Move
from gridkit.puzzles._problem import Problem
from gridkit.puzzles._unknowns import Digits, Edge, Shading, Unknown, cell_of, is_cell

Broken = tuple[tuple[int, tuple[Position, ...]], ...]
_blank = functools.lru_cache(maxsize=4096)(Cell)


class Sheet:
    """One puzzle, ready to play."""

    def __init__(self, clues: Clues, problem: Problem, player: str) -> None:
        self.clues, self.problem = clues, problem
        self.digits = problem._in_cells.values if isinstance(problem._in_cells, Digits) else ()
        self.has_shading = isinstance(problem._in_cells, Shading)
        edges = problem._lines.unknowns if problem._lines else ()
        self.edge: Any = type(edges[0]) if edges else None
        self._won = Outcome(player, "solved")

    # The board

    def sides(self, edge: Edge) -> list[tuple[Position, Side]]:
        """The cells of the board that show an edge. The first one names it in moves."""
        rows, cols = self.clues.rows, self.clues.cols
        return [(at, s) for at, s in edge.sides if 0 <= at.row < rows and 0 <= at.col < cols]

    @functools.cached_property
    def homes(self) -> dict[Unknown, tuple[Position, Side | None]]:
        """Where on the board each unknown is read."""
        return {unknown: self._home(unknown) for unknown in self.problem._asked}

    def _home(self, unknown: Any) -> tuple[Position, Side | None]:
        at = unknown if type(unknown) is Position else new_tuple(Position, unknown[:2])
        if len(unknown) == 2:
            return at, None
        is_on_board = at[0] < self.clues.rows and at[1] < self.clues.cols
        return (at, unknown[2]) if is_on_board else self.sides(unknown)[0]

    def entry(self, board: Board[Cell], unknown: Unknown) -> int | None:
        if (home := self.homes.get(unknown)) is None:
            return 0
        cell, side = board[home[0]], home[1]
        if side is None:
            return cell.value
        return 1 if side in cell.lines else 0 if side in cell.crosses else None

    def entries(self, board: Board[Cell]) -> dict[Unknown, int]:
        entries: dict[Unknown, int] = {}
        for at, cell in board.items():
            if cell.value is not None:
                entries[at] = cell.value
            if self.edge and (cell.lines or cell.crosses):
                sides = cell.lines + cell.crosses
                entries |= {self.edge(at, side): int(side in cell.lines) for side in sides}
        return {unknown: entries[unknown] for unknown in entries if unknown in self.problem._asked}

    def start(self, layout: Layout, given: Board[Cell] | None = None) -> Start[Cell]:
        """The start of the game, or of one that has the entries and marks of a given board."""
        clues, problem = self.clues, self.problem
        cells = {at: _blank(text) for at, text in clues.cells.items()}
        board = Board(clues.rows, clues.cols, _blank()).replace(cells)
        entries = dict(problem._givens)
        if given is not None:
            board = board.replace(self._pencilled(board, given))
            entries = self.entries(given) | entries
        for unknown, value in entries.items():
            board = board.replace(self._written(board, unknown, value))
        touched = {number for unknown in entries for number in problem._watchers[unknown]}
        flags, broken = self._judged(board, (), touched)
        is_won = not broken and all(
            self._is_met(each, problem._values(each, entries))
            for each in reversed(problem._constraints)
        )
        is_full = not self.digits or entries.keys() >= set(
            filter(problem._is_digit, problem._asked)
        )
        return Start(
            board.replace(flags),
            state=broken,
            status=self._status(broken),
            outcome=self._won if is_won and is_full else None,
            layout=layout,
        )

    def _pencilled(self, blank: Board[Cell], given: Board[Cell]) -> dict[Position, Cell]:
        """The pencil marks of a given board, which is refused if it is not of this puzzle."""
        if (given.rows, given.cols) != (blank.rows, blank.cols):
            raise OptionsError(f"the puzzle has {blank.rows} rows and {blank.cols} columns")
        values = None, *(self.digits or (0, 1))
        for at, cell in given.items():
            if cell.clue != blank[at].clue:
                raise OptionsError(f"the puzzle's clue at {at.notation} is not {quote(cell.clue)}")
            is_entered = cell.value is not None or cell.marks
            if is_entered and not (
                at in self.problem._asked
                and cell.value in values
                and set(cell.marks) <= set(self.digits)
            ):
                raise OptionsError(f"{at.notation} cannot hold {quote(cell)}")
        return {at: Cell(cell.clue, marks=cell.marks) for at, cell in given.items() if cell.marks}

    def _written(
        self, board: Board[Cell], unknown: Unknown, value: int | None
    ) -> dict[Position, Cell]:
        if not isinstance(unknown, Edge):
            return {cell_of(unknown): attrs.evolve(board[unknown], value=value)}
        cells = {}
        for at, side in self.sides(unknown):
            cell = board[at]
            lines = tuple(s for s in SIDES if (value == 1 if s == side else s in cell.lines))
            crosses = tuple(s for s in SIDES if (value == 0 if s == side else s in cell.crosses))
            cells[at] = attrs.evolve(cell, lines=lines, crosses=crosses)
        return cells

    # Moves

    def unknown_of(self, move: Move) -> Unknown:
        return move.position if move.side is None else self.edge(move.position, move.side)

    def move_for(self, board: Board[Cell], unknown: Unknown, value: int | None) -> Move:
        at, side = self._home(unknown)
        if self.digits and side is None:
            return Move("erase", at) if value is None else Move("place", at, digit=value)
        toggled = self.entry(board, unknown) if value is None else value
        return Move("draw" if toggled else "cross", at, side=side)

    def moves_for(self, at: Position, side: Side | None) -> list[Move]:
        """Every move on one unknown."""
        if side is not None or not self.digits:
            return [Move("draw", at, side=side), Move("cross", at, side=side)]
        places = [Move("place", at, digit=digit) for digit in self.digits]
        return [*places, *(Move("mark", at, digit=d) for d in self.digits), Move("erase", at)]

    @functools.cached_property
    def _moves(self) -> list[list[Move]]:
        givens = self.problem._givens
        return [self.moves_for(*home) for u, home in self.homes.items() if u not in givens]

    def legal_moves(self, board: Board[Cell]) -> Iterator[Move]:
        for moves in self._moves:
            if moves[0].action == "draw":
                yield from moves
            elif (cell := board[moves[0].position]).value is None:
                yield from moves if cell.marks else moves[:-1]
            else:
                yield from (move for move in moves[: len(self.digits)] if move.digit != cell.value)
                yield moves[-1]

    @functools.cached_property
    def examples(self) -> str:
        digits = [f"r2c3={self.digits[-1]}", f"r2c3~{self.digits[-1]}"] if self.digits else []
        shading = ["r2c3", "cross r2c3"] * self.has_shading
        lines = ["r2c3 top", "cross r2c3 top"] * bool(self.edge)
        return " or ".join(map(quote, [*digits, *shading, *lines]))

    def why_illegal(self, board: Board[Cell], move: object) -> str | None:
        if not isinstance(move, Move) or not self._is_of_this_genre(move):
            shown = quote(str(move) if isinstance(move, Move) else move)
            return f"{shown} is not a move of this puzzle; write one like {self.examples}"
        where, unknown = move.position.notation, self.unknown_of(move)
        if move.position not in board:
            return f"{where} is off the board, which runs from r1c1 to r{board.rows}c{board.cols}"
        if unknown in self.problem._givens:
            return f"{where} is a given"
        if unknown not in self.homes:
            return f"{where} {move.side} can have no line" if move.side else f"{where} is fixed"
        if (home := self.homes[unknown]) != (move.position, move.side):
            return f"that side is written {home[0].notation} {home[1]}"
        cell = board[move.position]
        if move.action == "erase" and cell.value is None and not cell.marks:
            return f"{where} is already empty"
        if move.digit is not None and move.digit not in self.digits:
            return f"the digits run from {self.digits[0]} to {self.digits[-1]}, not {move.digit}"
        if move.action == "mark" and cell.value is not None:
            return f"{where} has a digit; erase it to mark the cell"
        if move.action == "place" and cell.value == move.digit:
            return f"{where} is already {move.digit}"
        return None

    def _is_of_this_genre(self, move: Move) -> bool:
        if move.action in ("draw", "cross"):
            is_known = self.has_shading if move.side is None else self.edge and move.side in SIDES
            return bool(is_known) and move.digit is None
        wanted = {"place": int, "mark": int, "erase": type(None)}.get(move.action)
        return bool(self.digits) and move.side is None and type(move.digit) is wanted

    def play(self, board: Board[Cell], broken: Broken, move: Move) -> Step[Cell]:
        unknown, cell = self.unknown_of(move), board[move.position]
        if move.action == "mark" or (move.action == "erase" and cell.value is None):
            marks = () if move.digit is None else tuple(sorted({move.digit} ^ set(cell.marks)))
            return Step({move.position: attrs.evolve(cell, marks=marks)})
        value = move.digit
        if move.action in ("draw", "cross"):
            value = int(move.action == "draw")
            value = None if self.entry(board, unknown) == value else value
        after = board.replace(cells := self._written(board, unknown, value))
        touched = self.problem._watchers[unknown]
        flags, broken = self._judged(after, broken, touched)
        outcome = None if broken else self._outcome(after, touched)
        return Step(cells | flags, state=broken, status=self._status(broken), outcome=outcome)

    # Judging

    def _values(self, board: Board[Cell], constraint: Constraint) -> list[int | None]:
        return [self.entry(board, unknown) for unknown in constraint.unknowns]

    def _is_met(self, constraint: Constraint, values: list[int | None]) -> bool:
        """Whether it holds if nothing more is entered."""
        if self.digits and None in values:
            pairs = zip(constraint.unknowns, values, strict=True)
            if any(value is None and self.problem._is_digit(u) for u, value in pairs):
                return False
        return constraint.allows([value or 0 for value in values])

    def _is_begun(self, constraint: Constraint, values: list[int | None]) -> bool:
        pairs = zip(constraint.unknowns, values, strict=True)
        return any(value is not None and u in self.problem._asked for u, value in pairs)

    @functools.cached_property
    def _shown_at(self) -> dict[Position, list[Constraint]]:
        shown: dict[Position, list[Constraint]] = {}
        for constraint in self.problem._constraints:
            if is_cell(constraint.at):
                shown.setdefault(cell_of(constraint.at), []).append(constraint)
        return shown

    def _judged(
        self, board: Board[Cell], before: Broken, touched: Iterable[int]
    ) -> tuple[dict[Position, Cell], Broken]:
        """The cells whose flags change when these constraints are judged again, and the state."""
        broken, clued = dict(before), set()
        for number in touched:
            constraint = self.problem._constraints[number]
            values, at = self._values(board, constraint), constraint.at
            clue = {cell_of(at)} if is_cell(at) else set()
            clued |= clue
            broken.pop(number, None)
            seen = constraint._as_seen(values)
            if not constraint.allows(seen) and self._is_begun(constraint, values):
                homes = [self.homes.get(unknown) for unknown in constraint._culprits(seen)]
                broken[number] = tuple(sorted(clue.union(home[0] for home in homes if home)))
        was, now = ({at for _, cells in each for at in cells} for each in (before, broken.items()))
        flags = {at: attrs.evolve(board[at], is_broken=at in now) for at in sorted(was ^ now)}
        for at in sorted(clued):
            shown = [(each, self._values(board, each)) for each in self._shown_at[at]]
            is_met = all(self._is_met(*each) and self._is_begun(*each) for each in shown)
            if is_met != board[at].is_met:
                flags[at] = attrs.evolve(flags.get(at, board[at]), is_met=is_met)
        return flags, tuple(sorted(broken.items()))

    def _status(self, broken: Broken) -> dict[str, str]:
        said = list(dict.fromkeys(self.problem._constraints[number].says for number, _ in broken))
        more = f" (and {len(said) - 1} more)" * (len(said) > 1)
        return {"broken": said[0] + more} if said else {}

    def _outcome(self, board: Board[Cell], likeliest: Iterable[int]) -> Outcome | None:
        constraints, problem = self.problem._constraints, self.problem
        cells = problem._in_cells.unknowns if self.digits and problem._in_cells else ()
        if any(board[at[0], at[1]].value is None for at in cells):
            return None
        for each in (*(constraints[number] for number in likeliest), *reversed(constraints)):
            if not self._is_met(each, self._values(board, each)):
                return None
        return self._won
