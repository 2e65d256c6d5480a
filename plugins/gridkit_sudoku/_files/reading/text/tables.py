"""A grid that is written row by row."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from gridkit import FormatError
from gridkit_sudoku._files.reading.records import Grid, Record
from gridkit_sudoku._files.reading.soundness import ambiguity, clashes, is_proper, soundest
from gridkit_sudoku._files.reading.symbols import fits, is_numbering
from gridkit_sudoku._files.reading.text.frames import Frame, frames, is_margin
from gridkit_sudoku._files.reading.text.one_line import on_line
from gridkit_sudoku._files.reading.text.page import WIDEST_ROW, Kind, Line, Page
from gridkit_sudoku._files.reading.text.rows import MARKS
from gridkit_sudoku._geometry import MAX_SIZE, Box
from gridkit_sudoku._puzzle import Puzzle

_LOOKAHEAD = 8 * MAX_SIZE  # Lines enough for two of the largest grids, with gaps and rules.
_WITHIN = (Kind.ROW, Kind.RULE, Kind.GAP)
_IN_PROGRESS = re.compile(r"saved|current|progress|state\b", re.IGNORECASE)
_COUNTS = re.compile(r"\d{1,7}([ ,;\tx]+\d{1,7}){0,3}[ ,;\t]*")
_WORD = re.compile(r"\w*[A-Za-z][a-z]{2}\w*")


def rows(page: Page, first: Line) -> list[Record] | None:
    """The grid that begins at a row, unless that only looks like one."""
    if first.kind not in (Kind.ROW, Kind.RULE) or not 0 < len(first.cells) <= WIDEST_ROW:
        return None
    if (block := _Block(page, len(first.cells))).places[:1] != [0]:
        return None
    if _is_small_puzzle(page, first, block.rows):
        return on_line(page, first, [first.cells])
    if _is_count(page, first, block.rows):
        page.skip()
        return []
    if _is_title(page, first, block.rows):
        return None
    found = block.grid()
    page.skip(found.length)
    page.had_labels, numbers = found.has_labels, [row.number for row in found.rows]
    notes = " ".join(row.notes for row in found.rows if row.notes)
    is_played = found.has_marks or bool(_IN_PROGRESS.search(page.title))
    grid = Grid((), numbers, notes=notes, is_played=is_played, puzzle=found.puzzle)
    return [Record(numbers[0], [grid], source="rows", is_new=bool(found.rows[-1].box))]


def _is_small_puzzle(page: Page, first: Line, rows: list[Line]) -> bool:
    """Whether 9, 16 or 25 cells are a whole puzzle rather than a row."""
    width, stated = len(first.cells), page.decoder.size
    size = math.isqrt(width)
    if size * size != width or size < 3:
        return False
    if first.box or stated is not None:
        return (math.prod(first.box) if first.box else stated) == size
    if first.notes:
        return fits(first.cells, size)
    if not all(fits(row.cells, size) for row in rows[:width]):
        return False
    givens = [[c for c in row.cells if c.isdigit() and c != "0"] for row in rows[:width]]
    if len(rows) < width or page.last_grids or any(len(set(g)) < len(g) for g in givens):
        return len(rows) == 1 or first.group in (0, width)
    if any(givens) and first.group in (0, width):
        raise FormatError(
            f"line {first.number}: this is either one {width}x{width} grid or"
            f" {size}x{size} puzzles; state size="
        )
    return False


def _is_count(page: Page, first: Line, rows: list[Line]) -> bool:
    """Whether what passed for a row is a count, a size or a serial number above puzzles."""
    after = page.peek(len(rows))
    if after is None or len(rows) > 2 or any(row.kind is not Kind.ROW for row in rows):
        return False
    if len(rows) == 1 and re.fullmatch(r"\d{3,4}\.?|\d\d\.", first.text):
        return True
    if page.last_kind is Kind.GAP and re.fullmatch(r"\d{8,14}", first.text):
        return len(rows) == 1 and after.kind in (Kind.BATCH, Kind.PUZZLES, Kind.PROGRAM)
    is_cut = page.last_kind is not Kind.GAP and page.last_grids and re.search(r"\d{5}", first.text)
    return not is_cut and all(_COUNTS.fullmatch(row.text) for row in rows)


def _is_title(page: Page, first: Line, rows: list[Line]) -> bool:
    """Whether what passed for a row is a word, a list in a title, or the columns' numbers."""
    if first.tentative and len(rows) <= 2 and len(rows) < len(first.cells):
        return True
    if len(rows) > 1 or first.kind is not Kind.ROW:
        return False
    after = next((line for line in page.ahead(4, 1) if line.kind is Kind.ROW), None)
    has_grid = page.had_labels or (after and len(after.cells) > len(first.cells))
    return bool(_WORD.fullmatch(first.text) or (has_grid and is_margin(first.cells)))


class _Reading(NamedTuple):
    puzzle: Puzzle
    length: int  # In lines, from the first that is still ahead.
    rows: Sequence[Line]
    has_marks: bool = False
    has_labels: bool = False
    first_column: int = 0


class _Block:
    """The rows ahead that are as wide as the first line: enough of them for two grids."""

    def __init__(self, page: Page, width: int) -> None:
        self._page, self._decoder, self.width = page, page.decoder, width
        ahead = []
        for place, line in enumerate(page.ahead(_LOOKAHEAD)):
            if line.kind not in _WITHIN or (line.kind is Kind.ROW and len(line.cells) != width):
                break
            if len(line.cells) == width:
                ahead.append((place, line))
                if line.kind is Kind.ROW and len(ahead) >= 3 * width:
                    break
        # A line of dashes is a row if the rows have dashes for blanks; likewise empty fields.
        used = {cell for _, line in ahead if line.kind is Kind.ROW for cell in line.cells}
        ahead = [(place, line) for place, line in ahead if used.issuperset(line.cells)]
        self.rows = [line for _, line in ahead]
        self.places = [place for place, _ in ahead]  # How far ahead each row is.

    def grid(self) -> _Reading:
        """The first grid: the rows as they stand, or what is left without labels and margins."""
        framed, errors = self._framed()
        try:
            plain = self._plain()
        except FormatError as error:
            if not framed:
                raise (errors or [error])[0] from None
            plain = None
        if plain and (not framed or self._is_boxed(plain)):
            return plain
        grids = {grid.puzzle: grid for grid in [*framed, plain] if grid}
        best = [grids[puzzle] for puzzle in soundest(grids)]
        best = best or [grid for grid in framed if grid.has_labels][:1] or [plain or framed[0]]
        if plain and plain in best:
            rivals = [grid for grid in best if grid.puzzle.size != plain.puzzle.size]
            if not any(grid.has_labels or grid.puzzle.size == 9 for grid in rivals):
                return plain
        if len(best) > 1:
            best.sort(key=lambda grid: -grid.puzzle.size)
            names = {grid.puzzle: _described(grid) for grid in best[:2]}
            raise ambiguity(self.rows[0].number, names, "state size=, or remove the margins")
        return best[0]

    def _framed(self) -> tuple[list[_Reading], list[FormatError]]:
        """The grids within margins, and why those with labels that are no grids are not."""
        grids: list[_Reading] = []
        errors: list[FormatError] = []
        is_noted = any(row.box for row in self.rows[: self.width])  # As gridkit writes it.
        for frame in [] if is_noted else frames([row.cells for row in self.rows]):
            end = frame.rows[-1] + 1
            rest = self.rows[end:]
            if len(rest) >= len(frame.cols) or self._is_break(end) or is_margin(rest[0].cells):
                try:
                    grids.append(self._decode(frame))
                except FormatError as error:
                    errors += [error] * frame.has_labels
        return grids, errors

    def _is_break(self, index: int) -> bool:
        """Whether the rows end, or a line stands between them, before row `index`."""
        return index >= len(self.rows) or self.places[index] > self.places[index - 1] + 1

    def _is_boxed(self, grid: _Reading) -> bool:
        """Whether its bars and its end leave no room for labels."""
        size, wide = grid.puzzle.size, grid.puzzle.box[1]
        return self._is_break(size) and wide < size and {row.group for row in grid.rows} == {wide}

    def _plain(self) -> _Reading:
        size = self.width
        self._check_complete(size)
        grid = self._decode(Frame(range(size), range(size)))
        if self._decoder.size is None and not grid.rows[-1].box and _hides_labels(grid):
            raise FormatError(
                f"line {self.rows[0].number}: this is either a {size}x{size} grid that is no sound"
                " puzzle, or a smaller one with labels, some damaged; if the first, state size="
            )
        return grid

    def _check_complete(self, size: int) -> None:
        rows, start = self.rows, self.rows[0].number
        if len(rows) < size:
            for line in self._page.ahead(_LOOKAHEAD, self.places[-1] + 1):
                if line.kind is Kind.ROW:
                    odd, usual = (rows[0], line) if len(rows) == 1 else (line, rows[0])
                    found = (
                        f"{len(odd.cells)} cells, but line {usual.number} has {len(usual.cells)}"
                    )
                    raise FormatError(f"line {odd.number}: a row of {found}")
                if line.kind not in _WITHIN:
                    break
            raise FormatError(
                f"line {rows[-1].number}: the grid from line {start} has {size} cells a row, but"
                f" ends after {len(rows)}"
            )
        if not self._is_break(size):
            # Rows go straight on, so they must make a second grid, and the first must be sound.
            gaps = list(filter(self._is_break, range(1, size)))
            if len(rows) < 2 * size or (gaps and size % gaps[0]):
                raise FormatError(
                    f"line {start}: the rows from here on do not divide into grids of {size};"
                    " one is missing, or there is one too many"
                )

    def _decode(self, frame: Frame) -> _Reading:
        rows = [self.rows[index] for index in frame.rows]
        cells = [row.cells[col] for row in rows for col in frame.cols]
        has_marks = len(rows) <= 9 and _are_marks(cells)
        if has_marks:
            cells = _givens_among_marks(cells)
        box = rows[-1].box or self._drawn_box(frame)
        puzzle = self._decoder.decode(cells, [row.number for row in rows], box)
        length = self.places[frame.rows[-1]] + 1
        return _Reading(puzzle, length, rows, has_marks, frame.has_labels, frame.cols[0])

    def _drawn_box(self, frame: Frame) -> Box | None:
        """The box that bars, or else rules, mark out."""
        if self._decoder.box is not None:
            return None
        size = len(frame.rows)
        widths = {self.rows[index].group for index in frame.rows}
        if len(widths) == 1 and 1 < (wide := widths.pop()) < size:
            return size // wide, wide
        gaps = [n for n in range(1, size) if self._is_break(frame.rows[n])]
        high = gaps[0] if gaps else 1
        if high > 1 and size % high == 0 and gaps == list(range(high, size, high)):
            return high, size // high
        return None


def _hides_labels(grid: _Reading) -> bool:
    """Whether a table is likelier to be a grid with labels, or two grids, than what it seems."""
    puzzle, rows = grid.puzzle, [row.cells for row in grid.rows]
    written = {cell for row in rows for cell in row}
    if written.isdisjoint(("", "0")):
        return False  # Not from a spreadsheet or an array.
    if puzzle.size > 9 and "9" in written and fits(list(written), 9):
        return not is_proper(puzzle)
    edges = rows[0], [row[0] for row in rows]
    return any(map(is_numbering, edges)) and clashes(puzzle)


def _described(grid: _Reading) -> str:
    size, labels = grid.puzzle.size, " with labels" * grid.has_labels
    corner = f"line {grid.rows[0].number}, column {grid.first_column + 1}"
    return f"a {size}x{size} grid{labels} from {corner}"


def _are_marks(cells: list[str]) -> bool:
    """Pencil marks fill every cell. One long number among blanks is a slip."""
    long = [cell for cell in cells if len(cell) > 1]
    is_telling = len(long) >= 4 or any(cell[0] in "uU" for cell in long)
    return is_telling and all(cell and MARKS.fullmatch(cell) for cell in cells)


def _givens_among_marks(cells: list[str]) -> list[str]:
    """Those with a dot, if any has one; otherwise every cell with a single digit."""
    if any(cell.endswith(".") for cell in cells):
        return [cell[0] if cell.endswith(".") else "" for cell in cells]
    return [cell if len(cell) == 1 else "" for cell in cells]
