"""The board of any game: it turns clicks and keys into moves, and shows what can be done."""

import functools
import tkinter as tk
from collections.abc import Callable, Iterator
from typing import Any, Protocol

import gridkit
from gridkit import Position
from gridkit.draw import Drawing, Figure

from ..hints import Advice
from .buttons import Control
from .canvas import BoardCanvas, View

AMBER, FAINT, BLUE = 0xFFB300, 0xB3BAC9, 0x2456B3
ON_TOP = 100
ARROWS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
ENTER = "return", "enter", " "

Point = tuple[float, float]


class Host(Protocol):
    """What a board needs of its window."""

    def play(self, move: Any) -> None: ...
    def take_back(self, move: Any) -> None: ...
    def refuse(self, path: tuple[Position, ...]) -> None: ...
    def show_controls(self, controls: list[Control]) -> None: ...
    def intercept(self, key: str) -> bool:
        """Whether the window has used a key, or a "click", for something of its own."""


class BoardView(BoardCanvas):
    def __init__(self, parent: tk.Misc, view: View, host: Host) -> None:
        super().__init__(parent, view)
        self.host = host
        self.path: tuple[Position, ...] = ()
        self.cursor = next(
            (at for at in view.board if at not in view.layout.missing), Position(0, 0)
        )
        self.keypad = {symbol.lower(): symbol for symbol in view.layout.keypad}
        self.shows_cursor, self.is_pencil = bool(self.keypad), False
        self.advice: Advice | None = None
        self._choices: dict[tuple[Position, ...], gridkit.Choices[Any]] = {}
        self._first_click: tuple[Position, Any] | None = None
        # Buttons that need no cell keep their places, whether or not their moves are legal.
        moves = () if self.keypad else view.rules.all_moves() or ()
        gestures = (gesture for move in moves for gesture in view.rules.gestures(move))
        self._labels = dict.fromkeys(g.label for g in gestures if g.label and not g.path)
        self.bind("<Configure>", lambda _: self.paint_all())
        self.bind("<Key>", self._on_key)
        self.bind("<Motion>", lambda event: self.hover(self.to_point(event.x, event.y)))
        self.bind("<Leave>", lambda _: self.paint_group("spot", ()))
        self.bind("<Button-1>", functools.partial(self._on_pointer, self.click))
        for other in ("<Button-2>", "<Button-3>"):
            self.bind(other, functools.partial(self._on_pointer, self.other_click))
        if self.keypad:
            self.bind("<Double-Button-1>", functools.partial(self._on_pointer, self.double_click))

    def choices(self, *path: Position) -> gridkit.Choices[Any]:
        if path not in self._choices:
            self._choices[path] = gridkit.choices(self.view, path)
        return self._choices[path]

    # Showing

    def show(self, view: View) -> None:
        """Turn to another player's view of the game."""
        self.view, self.drawing = view, Drawing(view)
        self.path, self.advice, self.marks, self._choices = (), None, {}, {}
        self.shows_cursor = bool(self.keypad)
        self.cursor = self.drawing.cell_at(self.drawing.point((0, 0))) or Position(0, 0)
        self.paint_all()

    def paint_all(self) -> None:
        super().paint_all()
        self.refresh()

    def paint_diff(self, diff: gridkit.Diff[Any, Any]) -> None:
        self.path, self.advice, self._choices = (), None, {}
        self.show_marks({})
        for position in diff.positions:
            self.paint_cell(position, None)
        self.refresh()

    def advise(self, advice: Advice | None) -> None:
        self.advice, self.cursor = advice, (advice and advice.cursor) or self.cursor
        self.show_marks(advice.marks if advice else {})
        self.refresh()

    def refresh(self) -> None:
        """Draw the highlights afresh, and offer the buttons that apply."""
        is_over = self.view.is_over
        self.paint_group("spot", ())
        # Where a cursor is always shown, it is already on the last move.
        self.paint_group("last", () if self.keypad and not is_over else self.drawing.last_move())
        self.paint_group("line", self.drawing.outcome())
        self.paint_group("hint", self._hinted(self.advice) if self.advice else ())
        self.paint_group("selected", () if is_over else self._selected())
        self.paint_group("target", self._targets())
        self.host.show_controls([] if is_over else self._controls())

    def _selected(self) -> Iterator[Figure]:
        """Blue with a white lining, so that it shows on any board and is not the last move."""
        for at in {*self.path, *[self.cursor] * self.shows_cursor}:
            for scale, stroke, width in ((0.91, 0xFFFFFF, 0.03), (0.97, BLUE, 0.05)):
                outline = self.drawing.outline(at, scale)
                yield Figure("polygon", ON_TOP, outline, stroke=stroke, width=width)

    def _hinted(self, advice: Advice) -> Iterator[Figure]:
        yield from self.drawing.highlights(advice.highlights, advice.links, advice.marks)

    def _targets(self) -> Iterator[Figure]:
        """Mark the cells that can be clicked, unless nearly every cell of their kind can be."""
        if self.keypad or self.view.layout.grid == "dots":
            return
        board, cells = self.view.board, self.choices(*self.path).cells
        if not self.path:
            kinds = {board[at] for at in cells}
            alike = sum(cell in kinds for _, cell in board.items())
            if 4 * alike < 5 * len(cells) or 3 * len(cells) > board.rows * board.cols:
                return
        for at in cells:
            look, middle = self.view.rules.look(at, board[at]), (self.drawing.point(at),)
            if look.text or (look.disc is not None and look.shape != "dot"):  # Leave it in sight.
                yield Figure("circle", ON_TOP, middle, size=0.44, stroke=AMBER, width=0.04)
            else:
                yield Figure("circle", ON_TOP, middle, size=0.1, fill=AMBER)

    def _controls(self) -> list[Control]:
        def control(label: str, move: Any) -> Control:
            return label, None if move is None else functools.partial(self.host.play, move)

        anywhere = self.choices().buttons
        self._labels |= dict.fromkeys(anywhere)
        controls = [control(label, anywhere.get(label)) for label in self._labels]
        if self.keypad:
            pencil = "Pencil: on" if self.is_pencil else "Pencil: off"
            keys = {"Erase": "delete", pencil: " "}
            return controls + [(text, functools.partial(self.press, keys[text])) for text in keys]
        if self.path:
            here = self.choices(*self.path)
            moves = dict(here.buttons) | ({} if here.move is None else {str(here.move): here.move})
            controls += [control(label, move) for label, move in moves.items()]
        return controls

    def hover(self, point: Point) -> None:
        self.paint_group("spot", self._under(point))

    def _under(self, point: Point) -> Iterator[Figure]:
        """The spots of the keypad in the cell under the pointer, or the edge that it is near."""
        if (at := self._cell_at(point)) is None:
            return
        here = self.choices(at)
        if (side := self.drawing.edge_at(at, point)) in here.edges:
            yield Figure("line", ON_TOP, self.drawing.edge(at, side), stroke=FAINT, width=0.08)
        if self.keypad and (here.keys or here.marks):
            pointed = self.drawing.symbol_at(at, point)
            look = self.view.rules.look(at, self.view.board[at])
            written = tuple(map(str, self.marks.get(at, look.marks)))
            for figure in self.drawing.cell(at, self.keypad.values()):
                if figure.kind == "text" and (figure.text == pointed or figure.text not in written):
                    fill = BLUE if figure.text == pointed else FAINT
                    yield Figure(
                        "text", ON_TOP, figure.points, fill=fill, size=figure.size, text=figure.text
                    )

    # The mouse

    def _cell_at(self, point: Point) -> Position | None:
        """The outer edges of a board of dots can be clicked from outside too."""
        return self.drawing.cell_at(point, reach=0.3 if self.view.layout.grid == "dots" else 0)

    def _on_pointer(self, handle: Callable[[Position, Point], None], event: Any) -> None:
        self.focus_set()
        point = self.to_point(event.x, event.y)
        if not self.host.intercept("click") and (at := self._cell_at(point)) is not None:
            self.cursor = at
            handle(at, point)
            self.refresh()
            self.hover(point)

    def click(self, at: Position, point: Point) -> None:
        here = self.choices(at)
        if self.keypad:
            symbol = self.drawing.symbol_at(at, point)
            self._first_click = at, here.marks.get(symbol or "") if self.is_pencil else None
            self._play(self._first_click[1])
        elif here.edges and here.move is None:
            self._play(here.edges.get(self.drawing.edge_at(at, point)))
        else:
            self.choose(at)

    def double_click(self, at: Position, point: Point) -> None:
        """Enter the symbol of a spot, and take back the mark that the first click made there."""
        first, self._first_click = self._first_click, None
        if first is None or first[0] != at:  # Two quick clicks, either side of a line.
            self.click(at, point)
            return
        if first[1] is not None:
            self.host.take_back(first[1])
        self._play(self.choices(at).keys.get(str(self.drawing.symbol_at(at, point)).lower()))

    def other_click(self, at: Position, point: Point) -> None:
        """Erase, or else make the labelled move of a cell or its side, such as "Cross top"."""
        here = self.choices(at)
        ending = f" {self.drawing.edge_at(at, point)}" if here.edges else ""
        labelled = (move for label, move in here.buttons.items() if label.endswith(ending))
        self._play(here.keys.get("delete", None if self.keypad else next(labelled, None)))

    def choose(self, at: Position) -> None:
        """Go on with the path of clicks, or else begin a new one, or else say why not."""
        for path in ((*self.path, at), (at,)):
            if now := self.choices(*path):
                self.path = path
                if now.move is not None and not now.cells:
                    self.path = ()
                    self.host.play(now.move)
                return
        self.host.refuse((*self.path, at))
        self.path = ()

    def _play(self, move: Any) -> None:
        if move is not None:
            self.host.play(move)

    # The keyboard

    def _on_key(self, event: "tk.Event[Any]") -> None:
        name = event.keysym.lower().removeprefix("kp_").replace("backspace", "delete")
        if not int(event.state) & 0x4:  # With Ctrl, it is a menu's shortcut.
            self.press(event.char.lower() if event.char and event.char.isprintable() else name)

    def press(self, key: str) -> None:
        if self.host.intercept(key):
            return
        if self.keypad and key in ("0", ".") and key not in self.keypad:
            key = "delete"
        paths = self.path, (self.cursor,), ()
        moves = [self.choices(*path).keys[key] for path in paths if key in self.choices(*path).keys]
        if self.is_pencil and key in self.keypad:
            self._play(self.choices(self.cursor).marks.get(self.keypad[key]))
        elif moves:
            self.host.play(moves[0])
        elif self.keypad and key == " ":
            self.is_pencil = not self.is_pencil
        elif key in ENTER and not self.keypad:
            self.shows_cursor = True
            self.choose(self.cursor)
        elif key == "escape":
            self.path = ()
        elif key in ARROWS and self.choices().cells:
            self._move_cursor(*ARROWS[key])
        if self.winfo_exists():
            self.refresh()

    def _move_cursor(self, down: int, right: int) -> None:
        board, layout = self.view.board, self.view.layout
        sign = -1 if self.view.seat in layout.flipped else 1
        for _ in range(max(board.rows, board.cols)):
            row, col = self.cursor
            self.cursor = Position(
                (row + sign * down) % board.rows, (col + sign * right) % board.cols
            )
            if self.cursor not in layout.missing:
                break
        self.shows_cursor = True
