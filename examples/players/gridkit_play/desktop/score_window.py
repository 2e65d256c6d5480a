"""A table of scores, local or shared."""

import tkinter as tk
from collections.abc import Sequence
from tkinter import ttk

from .wording import minutes


def show_scores(
    parent: tk.Tk, title: str, rows: Sequence[tuple[int, str, int | None, float]]
) -> None:
    """Each row is a rank, a name, a score or `None`, and seconds."""
    window = tk.Toplevel(parent)
    window.title("High scores")
    window.bind("<Escape>", lambda _: window.destroy())
    table = ttk.Frame(window, padding=20)
    table.pack(fill="both", expand=True)
    table.columnconfigure(1, minsize=200, weight=1)
    ttk.Label(table, text=title, font=("Arial", 14, "bold")).grid(
        columnspan=4, sticky="w", pady=(0, 8)
    )
    for row, (rank, name, score, elapsed) in enumerate(rows, 1):
        for col, text in enumerate(
            (rank, " ".join(name.split()), "" if score is None else score, minutes(elapsed))
        ):
            ttk.Label(table, text=text).grid(
                row=row, column=col, padx=6, pady=2, sticky="w" if col == 1 else "e"
            )
    if not rows:
        ttk.Label(table, text="No scores yet.").grid(columnspan=4, sticky="w")
