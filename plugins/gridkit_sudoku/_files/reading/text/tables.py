"""A grid that is written row by row."""

import math
import re
from collections.abc import Iterator

from gridkit import FormatError
from gridkit_sudoku._files.reading.records import Record
from gridkit_sudoku._files.reading.soundness import ambiguity, clashes, is_proper, soundest
from gridkit_sudoku._files.reading.symbols import AtLine, fits, is_numbering
from gridkit_sudoku._files.reading.text.frames import Frame, frames, is_margin
from gridkit_sudoku._files.reading.text.one_line import on_line
from gridkit_sudoku._files.reading.text.page import WIDEST_ROW, Kind, Line, Page
from gridkit_sudoku._files.reading.text.rows import MARKS
from gridkit_sudoku._geometry import MAX_SIZE, Box
from gridkit_sudoku._notes import with_notes
from gridkit_sudoku._puzzle import Puzzle

_LOOKAHEAD = 8 * MAX_SIZE  # Lines enough for two of the largest grids, with gaps and rules.
_BETWEEN = (Kind.RULE, Kind.GAP)  # What may stand between rows.
_WITHIN = (Kind.ROW, *_BETWEEN)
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
    if _is_count(page, first, block.rows) or _is_title(page, first, block.rows):
        return None
    puzzle, frame = block.grid()
    lines, page.had_labels = [block.rows[index] for index in frame.rows], frame.has_labels
    if notes := " ".join(row.notes for row in lines if row.notes):
        with AtLine(lines[-1].number):
            puzzle = with_notes(puzzle, notes)
    is_played = frame in block.marked or bool(_IN_PROGRESS.search(page.title))
    return page.take(lines[-1], puzzle, is_played=is_played, is_new=bool(lines[-1].box))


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
        raise ambiguity([f"one {width}x{width} grid", f"{size}x{size} puzzles"], "state size=")
    return False


def _is_count(page: Page, first: Line, rows: list[Line]) -> bool:
    """Whether what passed for a row is a count, a size or a serial number above puzzles."""
    after = page.peek(len(rows))
    if after is None or len(rows) > 2 or any(row.kind is not Kind.ROW for row in rows):
        return False
    if len(rows) == 1 and re.fullmatch(r"\d{3,4}\.?|\d\d\.", first.text):
        return True
    if page.last_kind is Kind.GAP and re.fullmatch(r"\d{8,14}", first.text):
        return len(rows) == 1 and after.kind in (Kind.PUZZLES, Kind.PROGRAM)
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


class _Block:
    """The rows ahead that are as wide as the first line: enough of them for two grids."""

    def __init__(self, page: Page, width: int) -> None:
        self._page, self._decoder, self.width = page, page.decoder, width
        ahead = []
        for place, line in enumerate(page.ahead(_LOOKAHEAD)):
            if len(line.cells) == width and line.kind in _WITHIN:
                ahead.append((place, line))
                if len(ahead) >= 3 * width and line.kind is Kind.ROW:
                    break
            elif line.kind not in _BETWEEN:
                break
        # A line of dashes is a row if the rows have dashes for blanks; likewise empty fields.
        used = {cell for _, line in ahead if line.kind is Kind.ROW for cell in line.cells}
        ahead = [(place, line) for place, line in ahead if used.issuperset(line.cells)]
        self.rows = [line for _, line in ahead]
        self.places = [place for place, _ in ahead]  # How far ahead each row is.
        self.marked: list[Frame] = []  # Those that turned out to hold pencil marks.

    def grid(self) -> tuple[Puzzle, Frame]:
        """The first grid: the rows as they stand, or what is left without labels and margins."""
        whole, readings, errors = Frame(range(self.width), range(self.width)), {}, []
        for frame in [*self._frames(), whole]:
            try:
                readings[self._plain(whole) if frame is whole else self._decode(frame)] = frame
            except FormatError as error:
                errors += [error] * (frame.has_labels or frame is whole)
        if not readings:
            raise errors[0]
        plain = [puzzle for puzzle, frame in readings.items() if frame is whole]
        labelled = [puzzle for puzzle, frame in readings.items() if frame.has_labels]
        best = (len(readings) > 1 and soundest(readings)) or [*labelled, *plain, *readings][:1]
        rivals = [p for p in best if p.size != self.width and (p in labelled or p.size == 9)]
        if plain and plain[0] in best and not rivals:
            best = plain
        if len(best) > 1:
            best.sort(key=lambda puzzle: -puzzle.size)
            names = [self._described(readings[puzzle]) for puzzle in best[:2]]
            raise ambiguity(names, "state size=, or remove the margins")
        return best[0], readings[best[0]]

    def _frames(self) -> Iterator[Frame]:
        """The frames that end where a grid could. Boxes that fill the rows leave room for none."""
        rows, wide = self.rows[: self.width], self.rows[0].group
        is_boxed = 1 < wide < len(rows) == self.width and len(rows) % wide == 0
        if any(row.box for row in rows) or (is_boxed and self._is_break(self.width)):
            return
        for frame in frames([row.cells for row in self.rows]):
            rest = self.rows[(end := frame.rows[-1] + 1) :]
            if len(rest) >= len(frame.cols) or self._is_break(end) or is_margin(rest[0].cells):
                yield frame

    def _is_break(self, index: int) -> bool:
        """Whether the rows end, or a line stands between them, before row `index`."""
        return index >= len(self.rows) or self.places[index] > self.places[index - 1] + 1

    def _plain(self, whole: Frame) -> Puzzle:
        self._check_complete(size := self.width)
        puzzle, rows = self._decode(whole), self.rows[:size]
        if self._decoder.size is None and not rows[-1].box and _hides_labels(puzzle, rows):
            plain = f"a {size}x{size} grid that is no sound puzzle"
            damaged = "a smaller one with labels, some damaged"
            raise ambiguity([plain, damaged], "if the first, state size=")
        return puzzle

    def _check_complete(self, size: int) -> None:
        rows, start = self.rows, self.rows[0].number
        if len(rows) < size:
            below = self._page.ahead(_LOOKAHEAD, self.places[-1] + 1)
            line = next((at for at in below if at.kind not in _BETWEEN), None)
            if line and line.kind is Kind.ROW:
                odd, usual = (rows[0], line) if len(rows) == 1 else (line, rows[0])
                found = f"{len(odd.cells)} cells, but line {usual.number} has {len(usual.cells)}"
                raise FormatError(f"line {odd.number}: a row of {found}")
            raise FormatError(
                f"line {rows[-1].number}: the grid from line {start} has {size} cells a row, but"
                f" ends after {len(rows)}"
            )
        # If rows go straight on, they must make a second grid, in step with any gaps.
        band = next(filter(self._is_break, range(1, size)), size)
        if not self._is_break(size) and (len(rows) < 2 * size or size % band):
            raise FormatError(
                f"the rows from here on do not divide into grids of {size}; one is missing, or"
                " there is one too many"
            )

    def _decode(self, frame: Frame) -> Puzzle:
        rows = [self.rows[index] for index in frame.rows]
        cells = [row.cells[col] for row in rows for col in frame.cols]
        if len(rows) <= 9 and (givens := _givens_among_marks(cells)):
            self.marked.append(frame)
            cells = givens
        box = rows[-1].box or self._drawn_box(frame)
        return self._decoder.decode(cells, box, [row.number for row in rows])

    def _described(self, frame: Frame) -> str:
        size, labels = len(frame.rows), " with labels" * frame.has_labels
        corner = f"line {self.rows[frame.rows[0]].number}, column {frame.cols[0] + 1}"
        return f"a {size}x{size} grid{labels} from {corner}"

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


def _hides_labels(puzzle: Puzzle, rows: list[Line]) -> bool:
    """Whether a table is likelier to be a grid with labels, or two grids, than what it seems."""
    written = {cell for row in rows for cell in row.cells}
    if written.isdisjoint(("", "0")):
        return False  # Not from a spreadsheet or an array.
    if puzzle.size > 9 and "9" in written and fits(list(written), 9):
        return not is_proper(puzzle)
    edges = rows[0].cells, [row.cells[0] for row in rows]
    return any(map(is_numbering, edges)) and clashes(puzzle)


def _givens_among_marks(cells: list[str]) -> list[str] | None:
    """If the cells are pencil marks: those with a dot, or else all that have a single digit."""
    long = [cell for cell in cells if len(cell) > 1]  # One long number among blanks is a slip.
    is_telling = len(long) >= 4 or any(cell[0] in "uU" for cell in long)
    if not (is_telling and all(cell and MARKS.fullmatch(cell) for cell in cells)):
        return None
    given = re.compile(r"\d\." if any(cell.endswith(".") for cell in cells) else r"\d")
    return [cell[0] if given.fullmatch(cell) else "" for cell in cells]
