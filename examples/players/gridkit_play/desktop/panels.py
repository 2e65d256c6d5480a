"""The window's widgets around the board."""

import tkinter as tk
from collections.abc import Callable
from tkinter import ttk

from .buttons import ButtonRows
from .canvas import INK, PAPER

NOTE_LINES = 3, 12  # The fewest and the most.


class Panels:
    """Each has room for what a move puts in it. Only a long hint takes room from the board."""

    def __init__(self, window: tk.Tk, on_uncover: Callable[[], object]) -> None:
        self.status, self.clock, self.facts, self.note = (tk.StringVar(window) for _ in range(4))
        window.configure(background=PAPER)
        style = ttk.Style(window)
        style.theme_use("clam")
        style.configure(".", background=PAPER, foreground=INK, font=("Arial", 11))
        style.configure(
            "TButton",
            background="white",
            bordercolor="#c9cfdb",
            relief="solid",
            width=-7,
            padding=(10, 5),
        )
        top = ttk.Frame(window, padding=(16, 12, 16, 0))
        top.pack(fill="x")
        facts = ttk.Label(top, textvariable=self.facts, foreground="#4a5368")
        facts.pack(side="bottom", fill="x")
        ttk.Label(top, textvariable=self.clock, font=("Arial", 14)).pack(side="right")
        status = ttk.Label(top, textvariable=self.status, font=("Arial", 14, "bold"))
        status.pack(side="left", fill="x", expand=True)
        for label in (facts, status):
            label.bind("<Configure>", lambda event: event.widget.configure(wraplength=event.width))

        bottom = ttk.Frame(window, padding=(16, 6, 16, 8))
        bottom.pack(side="bottom", fill="x")
        self.buttons = ButtonRows(bottom)
        self.buttons.pack(fill="x")
        self._note = tk.Text(
            bottom,
            height=NOTE_LINES[0],
            wrap="word",
            font=("Arial", 11),
            background=PAPER,
            foreground=INK,
            relief="flat",
            highlightthickness=0,
            takefocus=False,
            state="disabled",
        )
        self._note.pack(fill="x", pady=(4, 0))
        self._note.bind("<Configure>", self._fit_note)
        self._note.bind("<Button-1>", lambda _: "break")  # The board keeps the keyboard.
        self.note.trace_add("write", self._show_note)

        self.curtain = tk.Label(
            window, background=INK, foreground="white", font=("Arial", 15), wraplength=320
        )
        self.curtain.bind("<Button-1>", lambda _: on_uncover())

    def _show_note(self, *_: object) -> None:
        self._note.configure(state="normal")
        self._note.replace("1.0", "end", self.note.get())
        self._note.configure(state="disabled")
        self._fit_note()

    def _fit_note(self, *_: object) -> None:
        if self._note.winfo_width() > 1:  # Until it is shown, every letter takes a line.
            lines = self._note.tk.call(self._note, "count", "-displaylines", "1.0", "end")
            self._note.configure(height=min(max(lines, NOTE_LINES[0]), NOTE_LINES[1]))

    def cover(self, board: tk.Widget, text: str | None) -> None:
        """Hide the board behind a text or, with `None`, show it again."""
        if text is None:
            self.curtain.place_forget()
        else:
            self.curtain.configure(text=text)
            self.curtain.place(in_=board, relwidth=1, relheight=1)
            self.curtain.lift()
