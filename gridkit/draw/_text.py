"""Pictures as lines of text. A row or column of walls is left out if it is blank throughout."""

from collections.abc import Iterable, Iterator

from gridkit._rules.layout import Layout
from gridkit._rules.look import SIDES, Look, Side
from gridkit._values.position import Position
from gridkit.draw._cells import square_color
from gridkit.draw._figures import blend, printable, readable_on
from gridkit.draw._glyphs import SHADES, glyphs, is_bare, painted, side_glyph, visible_width
from gridkit.draw._highlights import WON, role_colors
from gridkit.draw._subject import Highlights, Marks, Source, Subject, coordinates_of
from gridkit.draw._walls import NO_WALL, Walls, spokes_joint


def text(
    source: Source,
    *,
    highlights: Highlights | None = None,
    marks: Marks | None = None,
    coordinates: bool = True,
    last_move: bool = True,
    status: bool = False,
    color: bool = False,
    layout: Layout | None = None,
) -> str:
    """Draw a game, a view or a board for a terminal. The arguments are as for `svg`.

    The last move is in `( )`, the winning line in `[ ]`, a highlight in `< >`, and small marks in
    `{ }`. A highlighted side has a `?`. With `color`, the text has escape sequences for 24-bit
    colour. Without, a coloured disc with no text is the initial of its colour.

    Examples:
        >>> import gridkit
        >>> print(text(gridkit.Board.from_rows(["XO", "OX"]), highlights={"corner": [(0, 0)]}))
           1  2
        1 <X> O
        2  O  X
    """
    subject = Subject(source, layout)
    sheet = _Sheet(subject, subject.marks(marks), coordinates, color)
    roles = subject.roles(highlights)
    for role, tint in role_colors(roles).items():
        for at, symbol in roles[role]:
            if side := subject.side(subject.look(at), symbol):
                sheet.walls.write(at, side, "?", tint)
            else:
                sheet.point_out([at], "  " if role == "unit" else "<>", tint)
    if last_move:
        for at, edge in subject.last_move():
            if edge is None:
                sheet.point_out([at], "()", None)
            else:
                sheet.walls.thicken(at, edge)
        sheet.point_out(subject.outcome.positions if subject.outcome else (), "[]", WON)
    lines = list(sheet.lines())
    if status and (standing := subject.standing()):
        lines += ["", printable(" \N{MIDDLE DOT} ".join(standing))]
    return "\n".join(line.rstrip() for line in lines)


class _Sheet:
    """`y` and `x` count the slots of `Walls`; `row` and `col` count cells as they are shown."""

    def __init__(
        self,
        subject: Subject,
        marks: dict[Position, tuple[str, ...]],
        coordinates: bool,
        in_color: bool,
    ) -> None:
        self.subject, self.layout, self.in_color = subject, subject.layout, in_color
        self.rows, self.cols = subject.board.rows, subject.board.cols
        self.is_dotted = self.layout.grid == "dots"
        looks = {at: subject.look(at, marks.get(at)) for at in subject.positions}
        self.walls, self.labels = Walls(subject, looks), _labels(subject, coordinates, in_color)
        turned = subject.turned
        self.looks = {turned(at): look for at, look in looks.items()}
        self.glyphs = {turned(at): text for at, text in glyphs(subject, looks, in_color).items()}
        self.clues = {turned(at): printable(clue) for at, clue in self.layout.corners}
        self.pointed: dict[Position, tuple[str, int | None]] = {}
        self.kept: list[int] = []
        self.widths: list[int] = []

    def point_out(self, positions: Iterable[Position], brackets: str, tint: int | None) -> None:
        self.pointed |= dict.fromkeys(map(self.subject.turned, positions), (brackets, tint))

    def _measure(self) -> None:
        """Columns are equally wide, except that small marks widen only their own."""
        walled = {x for _, x in self.walls}
        self.kept = [x for x in range(2 * self.cols + 1) if x % 2 or self.is_dotted or x in walled]
        ends = (*self.labels.get("top", ()), *self.labels.get("bottom", ()))
        needs = [3, *(visible_width(word) + 1 for words in ends for word in words)]
        needs += map(visible_width, self.clues.values())
        marked = [0] * self.cols
        for at, text in self.glyphs.items():
            if self.looks[at].marks:
                marked[at.col] = max(marked[at.col], visible_width(text) + 2 * (at in self.pointed))
            else:
                needs.append(
                    visible_width(text if self.looks[at].text else text.lstrip("".join(SHADES))) + 2
                )
        least = max(needs)
        self.widths = [max(least, width) for width in marked]
        if self.layout.grid == "hexagons":  # Even, so that a row can move by half a cell.
            self.widths = [(widest := max(self.widths)) + widest % 2] * self.cols

    def lines(self) -> Iterator[str]:
        self._measure()
        labels, is_flipped = self.labels, self.subject.is_flipped
        ruled = {y for y, _ in self.walls} | {2 * at.row for at in self.clues}
        left = [" ".join(words) for words in labels.get("left", [[]] * self.rows)]
        right = [" ".join(words) for words in labels.get("right", [[]] * self.rows)]
        margin = max(map(visible_width, left)) + any(left)
        shift = self.widths[0] // 2 * (self.layout.grid == "hexagons")

        for row in range(self.rows + 1):
            indent = " " * (margin + shift * min(row, self.rows - 1))
            if not is_flipped:
                yield from (indent + line for line in self._captions(row))
            if row == 0:
                yield from (indent + line for line in self._stack("top"))
            if self.is_dotted or 2 * row in ruled:
                yield indent + "".join(self._between_rows(2 * row, x) for x in self.kept)
            if row == self.rows:
                yield from (indent + " " * shift + line for line in self._stack("bottom"))
            if is_flipped:
                yield from (indent + line for line in self._captions(row))
            if row < self.rows:
                label = " " * (len(indent) - any(left) - visible_width(left[row])) + left[row]
                cells = "".join(self._in_row(row, x) for x in self.kept)
                yield f"{label}{' ' * any(left)}{cells} {right[row]}"

    def _captions(self, row: int) -> Iterator[str]:
        line = ""
        for at, caption in self.layout.captions[:: -1 if self.subject.is_flipped else 1]:
            shown = self.subject.turned(at)
            if shown.row + self.subject.is_flipped == row:
                before = (x for x in self.kept if x <= 2 * shown.col)
                start = sum(self.widths[x // 2] if x % 2 else 1 for x in before)
                line += " " * max(start + 1 - visible_width(line), 1) + printable(caption)
        yield from [line] if line else []

    def _stack(self, side: Side) -> Iterator[str]:
        labels = self.labels.get(side, [])
        depth = max(map(len, labels), default=0)
        padded = [
            [""] * (depth - len(words)) + words if side == "top" else words + [""] * depth
            for words in labels
        ]
        for level in range(depth):
            yield "".join(
                _centred(padded[x // 2][level], self.widths[x // 2]) if x % 2 else " "
                for x in self.kept
            )

    def _between_rows(self, y: int, x: int) -> str:
        if x % 2 == 0:
            dot = "•" if self._beside(y, x) else " "
            return self._wall(dot if self.is_dotted else self.walls.joint(y, x), y, x)
        clue, wall = self.clues.get(Position(y // 2, x // 2), ""), self.walls.get((y, x), NO_WALL)
        width = self.widths[x // 2] - visible_width(clue)
        return self._wall(clue + self.walls.sign(y, x)[:width].center(width, wall.strokes[0]), y, x)

    def _in_row(self, row: int, x: int) -> str:
        if x % 2:
            return self._cell(Position(row, x // 2))
        wall = self.walls.get((2 * row + 1, x), NO_WALL)
        return self._wall(self.walls.sign(2 * row + 1, x) or wall.strokes[1], 2 * row + 1, x)

    def _beside(self, y: int, x: int) -> list[Look]:
        """The looks of the cells that a slot touches, in reading order."""
        around = (Position((y + i) // 2, (x + j) // 2) for i in (-1, 0) for j in (-1, 0))
        return [self.looks[at] for at in dict.fromkeys(around) if at in self.looks]

    def _wall(self, text: str, y: int, x: int) -> str:
        if not (self.in_color and (beside := self._beside(y, x))):
            return text
        papers = [square_color(look, self.layout) for look in beside]
        # With no walls, this is a line of corner clues, which is the top of the cells below it.
        is_clue_line = not (self.walls or self.is_dotted)
        is_inside = len(papers) > 1 and len(set(papers)) == 1
        paper = papers[-1] if is_clue_line or is_inside else square_color(Look(), self.layout)
        ink = self.walls.get((y, x), NO_WALL).color
        return painted(text, readable_on(paper) if ink is None else ink, paper)

    def _cell(self, at: Position) -> str:
        width = self.widths[at.col]
        if (look := self.looks.get(at)) is None:
            return " " * width
        text, (brackets, tint) = self.glyphs[at], self.pointed.get(at, ("", None))
        if not look.text and text.startswith(SHADES):
            text = (text[1:] or text).center(width - len(brackets), text[0])
        left = right = " "
        if look.spokes:
            left, joint, right = spokes_joint(look, self.subject.is_flipped)
            text = joint if is_bare(look) else text
        body = _centred(brackets[:1] + text + brackets[1:], width, left, right)
        if not self.in_color:
            return body
        paper = square_color(look, self.layout)
        if look.disc is not None and look.text:
            paper = look.disc
        elif tint is not None:
            paper = blend(paper, tint, 0.4)
        ink = readable_on(paper)
        if look.text or look.marks or look.split:
            ink = ink if look.ink is None else look.ink
        else:
            faint = ink if brackets or look.spokes else blend(paper, ink, 0.45)
            ink = faint if look.disc is None else look.disc
        style = "4" if look.alert else "" if look.marks else "3" if look.italic else "1"
        return painted(body, ink, paper, style)


def _labels(subject: Subject, coordinates: bool, in_color: bool) -> dict[Side, list[list[str]]]:
    """For each side of the picture and each line that meets it, words in reading order."""
    layout, is_flipped, board = subject.layout, subject.is_flipped, subject.board
    rings: dict[Side, list[list[str]]] = {}

    def shown(side: Side) -> Side:
        return SIDES[SIDES.index(side) - 2 * is_flipped]

    def add(side: Side, words: list[list[str]]) -> None:
        if is_flipped:
            words = [line[::-1] for line in words[::-1]]
        pairs = zip(words, rings.get(side, [[]] * len(words)), strict=True)
        rings[side] = [new + old if side in ("top", "left") else old + new for new, old in pairs]

    for side, color in layout.sides:
        letter = side_glyph(color, in_color)
        add(shown(side), [[letter]] * (board.cols if side in ("top", "bottom") else board.rows))
    for side, labels in layout.labels:
        if labels:
            add(shown(side), [printable(label).split() for label in labels])
    clued = {shown(side) for side, _ in layout.labels}
    rows, cols = coordinates_of(layout, board) if coordinates else ((), ())
    if rows:
        add("right" if "left" in clued else "left", [[printable(name)] for name in rows])
    if cols:
        add("bottom" if "top" in clued else "top", [[printable(name)] for name in cols])
    return rings


def _centred(text: str, width: int, left: str = " ", right: str = " ") -> str:
    room = width - visible_width(text)
    return left * (room // 2) + text + right * (room - room // 2)
