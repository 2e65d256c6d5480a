"""Rows of buttons that wrap like words."""

import functools
import tkinter as tk
from collections.abc import Callable
from tkinter import ttk

Control = tuple[str, Callable[[], object] | None]
"""A button's label, and what it does; `None` greys it out."""

MOST_BUTTONS, GAP = 30, 6


class ButtonRows(ttk.Frame):
    def __init__(self, parent: tk.Misc) -> None:
        super().__init__(parent)
        self.bind("<Configure>", self._arrange)
        self._overflow = tk.Menu(parent, tearoff=False, background="white")

    def show(self, controls: list[Control]) -> None:
        """If there are too many, the last button opens a menu of the others."""
        if len(controls) > MOST_BUTTONS:
            more = functools.partial(self._show_overflow, controls[MOST_BUTTONS - 1 :])
            controls = [*controls[: MOST_BUTTONS - 1], ("More\N{HORIZONTAL ELLIPSIS}", more)]
        buttons = self.winfo_children()
        for surplus in buttons[len(controls) :]:
            surplus.destroy()
        buttons += [ttk.Button(self, takefocus=False) for _ in controls[len(buttons) :]]
        for button, (label, action) in zip(buttons, controls, strict=False):
            state = "normal" if action else "disabled"
            button.configure({"text": label, "command": action or "", "state": state})
        self._arrange()

    def _arrange(self, *_: object) -> None:
        x = y = height = 0
        for button in self.winfo_children():
            assert isinstance(button, ttk.Button)
            width, height = button.winfo_reqwidth(), button.winfo_reqheight() + GAP
            if x > 0 and x + width > self.winfo_width() > 1:
                x, y = 0, y + height
            button.place(x=x, y=y)
            x += width + GAP
        self.configure(height=y + height)

    def _show_overflow(self, controls: list[Control]) -> None:
        self._overflow.delete(0, "end")
        offered = [(label, action) for label, action in controls if action]
        for number, (label, action) in enumerate(offered, 1):
            is_first = number > 1 and number % MOST_BUTTONS == 1
            self._overflow.add_command(label=label, command=action, columnbreak=is_first)
        self._overflow.tk_popup(*self.winfo_pointerxy())
