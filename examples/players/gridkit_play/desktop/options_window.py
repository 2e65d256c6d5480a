"""A form for a game's options, made from what its rules declare."""

import tkinter as tk
from collections.abc import Callable
from tkinter import ttk
from typing import Any

import gridkit

from .app import App, Game
from .wording import capital


def ask_options(app: App, game: Game) -> None:
    """It starts from the present game's values, and stays open if the rules refuse new ones."""
    if (info := gridkit.games().get(game.name)) is None:
        app.note.set("Only an installed game has options to choose.")
        return
    window = tk.Toplevel(app)
    window.title(f"New {info.title}")
    form = ttk.Frame(window, padding=20)
    form.pack(fill="both", expand=True)
    readers: dict[str, Callable[[], Any]] = {}
    now = game.options
    for name, option in info.options.items():
        if field := _field(form, option, now.get(name)):
            row = len(readers)
            label = ttk.Label(form, text=capital(name.replace("_", " ")))
            label.grid(row=row, column=0, sticky="w", padx=(0, 16), pady=3)
            field[0].grid(row=row, column=1, sticky="w")
            readers[name] = field[1]
    problem = ttk.Label(form, foreground="#c62828", wraplength=300)
    problem.grid(columnspan=2, pady=6, sticky="w")

    def start() -> None:
        try:
            chosen = {name: read() for name, read in readers.items()}
            info.configure(**chosen)
        except (gridkit.GridkitError, ValueError) as error:
            problem.configure(text=capital(error))
        else:
            window.destroy()
            app.new_game(info.name, None, None, chosen)

    ttk.Button(form, text="Start", command=start).grid(columnspan=2)
    window.bind("<Return>", lambda _: start())
    window.bind("<Escape>", lambda _: window.destroy())


def _field(
    form: ttk.Frame, option: gridkit.Option, value: Any
) -> tuple[ttk.Widget, Callable[[], Any]] | None:
    """A widget and the way to read it; `None` for an option such as a puzzle's text."""
    if choices := option.choices:
        box = ttk.Combobox(form, values=[str(choice) for choice in choices], state="readonly")
        shown = value if value in choices else option.default
        box.current(choices.index(shown) if shown in choices else 0)
        return box, lambda: choices[box.current()]
    if isinstance(value, bool):
        flag = tk.BooleanVar(form, value)
        return ttk.Checkbutton(form, variable=flag), flag.get
    if isinstance(value, int | float):
        high = 10**6 if option.high is None else option.high
        spin = ttk.Spinbox(form, from_=option.low or 0, to=high, width=8)
        spin.set(value)
        return spin, lambda: _number(spin.get())
    return None


def _number(text: str) -> int | float:
    try:
        number = float(text)
    except ValueError:
        raise ValueError(f"{text!r} is not a number") from None
    return int(number) if number.is_integer() else number
