"""A game's rules in full, in a window of their own."""

import tkinter as tk
from tkinter import scrolledtext
from typing import Any

import gridkit

from .canvas import INK, PAPER


def show_rules(parent: tk.Misc, game: gridkit.Game[Any, Any]) -> None:
    window = tk.Toplevel(parent)
    window.title(f"The rules of {game.rules.title}")
    text = scrolledtext.ScrolledText(
        window, width=64, height=18, wrap="word", font=("Arial", 11), padx=16, pady=12
    )
    text.insert("1.0", game.layout.rules or game.layout.help or "This game states no rules.")
    text.configure(state="disabled", background=PAPER, foreground=INK, relief="flat")
    text.pack(fill="both", expand=True)
    window.bind("<Escape>", lambda _: window.destroy())
