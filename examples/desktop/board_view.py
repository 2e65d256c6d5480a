"""The board of any game, on one canvas."""

import functools
import tkinter as tk
from collections.abc import Callable, Iterable
from typing import Any

import gridkit
from gridkit import Position

INK, PAPER, LINE, AMBER, GREEN = "#1c2333", "#f3f5f9", "#c9cfdb", "#ffb300", "#2ee68a"
ARROWS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}

Control = tuple[str, Callable[[], object]]  # A button's label, and what it does.


def mix(rgb: int, share: float) -> str:
    """A colour as Tk writes it, darkened by a share."""
    return "#" + bytes(round(part * (1 - share)) for part in rgb.to_bytes(3)).hex()


class BoardView(tk.Canvas):
    """It paints diffs, and turns clicks and keys into moves for `play`.

    The cursor and other highlights lie over the cells, so they never cause a cell to be painted.
    """

    help = "Play with the mouse, or with the arrow keys and Enter."

    def __init__(
        self,
        parent: tk.Misc,
        game: gridkit.Game[Any, Any],
        play: Callable[[Any], object],
        show_controls: Callable[[list[Control]], object],
    ) -> None:
        super().__init__(parent, background=PAPER, highlightthickness=0, takefocus=True)
        self.game, self.play, self.show_controls = game, play, show_controls
        self.path: tuple[Position, ...] = ()
        self.cursor, self.shows_cursor = Position(0, 0), False
        self.hinted: tuple[Position, ...] = ()
        self.side, self.left, self.top = 1, 0, 0
        self.pointer = (0, 0)
        self._items: dict[Position, list[int]] = {}
        self.bind("<Configure>", lambda _: self.paint_all())
        self.bind("<Key>", self._on_key)
        self.bind("<Button-1>", lambda event: self.on_pointer(event, self.click))
        for other in ("<Button-2>", "<Button-3>"):
            self.bind(other, lambda event: self.on_pointer(event, self.other_click))

    # Painting

    def paint_all(self) -> None:
        """For a new game or a new size."""
        rows, cols = self.game.board.rows, self.game.board.cols
        width, height = self.winfo_width(), self.winfo_height()
        self.side = max(min((width - 24) // cols, (height - 24) // rows, 150), 2)
        self.left, self.top = (width - cols * self.side) // 2, (height - rows * self.side) // 2
        self.delete("all")
        for position, cell in self.game.board.items():
            self.paint_cell(position, cell)
        self.draw_frame()
        self.refresh()

    def paint_diff(self, diff: gridkit.Diff[Any, Any]) -> None:
        for change in diff:
            self.paint_cell(change.position, change.after)
        self.path = self.hinted = ()
        self.refresh()

    def paint_cell(self, position: Position, cell: Any) -> None:
        self.delete(*self._items.get(position, ()))
        self._items[position] = self.draw(position, cell)

    def draw(self, position: Position, cell: Any) -> list[int]:
        """The canvas items of one cell."""
        look = self.game.rules.look(position, cell)
        square = 0xFFFFFF if look.color is None else look.color
        items = [
            self.create_rectangle(
                self.box(position), fill=mix(square, 0), outline=mix(square, 0.14)
            )
        ]
        if look.disc is not None:
            disc = self.box(position, inset=0.1)
            items.append(
                self.create_oval(
                    disc, fill=mix(look.disc, 0), outline=mix(look.disc, 0.25), width=2
                )
            )
        if look.text:
            red, green, blue = (square if look.disc is None else look.disc).to_bytes(3)
            readable = "white" if 0.3 * red + 0.59 * green + 0.11 * blue < 140 else INK
            ink = readable if look.ink is None else mix(look.ink, 0)
            items.append(
                self.write(
                    self.middle(position), look.text, min(0.45, 1.1 / len(look.text)), ink, "bold"
                )
            )
        return items

    def draw_frame(self) -> None:
        last = self.game.board.positions()[-1]
        corners = self.left, self.top, *self.box(last)[2:]
        self.create_rectangle(corners, outline=INK, width=2, tags="frame")

    def write(
        self, point: tuple[float, float], text: str, scale: float, ink: str, style: str
    ) -> int:
        font = "Helvetica", -max(round(self.side * scale), 1), style
        return self.create_text(point, text=text, fill=ink, font=font)

    def box(self, position: Position, inset: float = 0) -> tuple[float, float, float, float]:
        x, y = self.middle(position)
        reach = self.side * (0.5 - inset)
        return x - reach, y - reach, x + reach, y + reach

    def middle(self, position: Position) -> tuple[float, float]:
        return self.left + (position.col + 0.5) * self.side, self.top + (
            position.row + 0.5
        ) * self.side

    def refresh(self) -> None:
        """Draw the highlights afresh, and offer the buttons that apply."""
        self.delete("highlight")
        self.tag_raise("frame")
        if self.game.outcome:
            for at in self.game.outcome.positions:
                self.create_oval(
                    self.box(at, 0.06), outline=GREEN, width=5, tags=("highlight", "line")
                )
            self.show_controls([])
            return
        for at in self.hinted:
            self.create_rectangle(
                self.box(at, 0.07),
                outline="#12a150",
                width=2,
                dash=(5, 3),
                tags=("highlight", "hint"),
            )
        for at in {*self.path, *[self.cursor] * self.shows_cursor}:
            self.create_rectangle(self.box(at, 0.03), outline=AMBER, width=3, tags="highlight")
        dots, controls = self.offers()
        for at in dots:
            self.create_oval(self.box(at, 0.4), fill=AMBER, outline="", tags="highlight")
        self.show_controls(controls)

    def offers(self) -> tuple[Iterable[Position], list[Control]]:
        """The cells to point out, and the buttons."""
        now = gridkit.choices(self.game, self.path)
        moves = dict(now.buttons) | ({str(now.move): now.move} if now.move is not None else {})
        is_worth_showing = self.path or 4 * len(now.cells) <= len(self.game.board.positions())
        controls: list[Control] = [
            (label, functools.partial(self.play, move)) for label, move in moves.items()
        ]
        return now.cells if is_worth_showing else (), controls

    # Input

    def on_pointer(self, event: "tk.Event[Any]", handle: Callable[[Position], object]) -> None:
        self.focus_set()
        at = Position((event.y - self.top) // self.side, (event.x - self.left) // self.side)
        if at in self.game.board and not self.game.is_over:
            self.cursor, self.pointer = at, (event.x, event.y)
            handle(at)
            self.refresh()

    def click(self, position: Position) -> None:
        """Go on with the path of clicks, or else begin a new one, or else do nothing."""
        for path in ((*self.path, position), (position,)):
            if now := gridkit.choices(self.game, path):
                self.path = path
                if now.move is not None and not now.cells:
                    self.path = ()
                    self.play(now.move)
                return
        self.path = ()

    def other_click(self, position: Position) -> None:
        """A cell's labelled move, such as a flag."""
        if buttons := gridkit.choices(self.game, [position]).buttons:
            self.play(next(iter(buttons.values())))

    def _on_key(self, event: "tk.Event[Any]") -> None:
        is_shortcut = int(event.state) & 0x4
        name = event.keysym.lower().removeprefix("kp_").replace("backspace", "delete")
        if not is_shortcut and not self.game.is_over:
            self.press(event.char.lower() if event.char and event.char.isprintable() else name)
            self.refresh()

    def press(self, key: str) -> None:
        for path in (self.path, (self.cursor,), ()):
            if (move := gridkit.choices(self.game, path).keys.get(key)) is not None:
                self.play(move)
                return
        if key in ("return", "enter", " "):
            self.shows_cursor = True
            self.click(self.cursor)
        elif key == "escape":
            self.path = ()
        elif key in ARROWS and gridkit.choices(self.game).cells:
            self.move_cursor(*ARROWS[key])

    def move_cursor(self, down: int, right: int) -> None:
        board, (row, col) = self.game.board, self.cursor
        self.cursor = Position((row + down) % board.rows, (col + right) % board.cols)
        self.shows_cursor = True
