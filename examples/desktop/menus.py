"""The menus, and the files and windows that they open."""

import functools
import itertools
import tkinter as tk
from collections.abc import Callable, Iterable
from tkinter import filedialog, simpledialog
from typing import Any

import gridkit
import gridkit_sudoku as sudoku

from . import online
from .app import App, Game
from .score_window import show_scores

SAVES = [("Saved games", "*.json"), ("All files", "*")]
EXPORTS = [
    ("One line", "*.txt"),
    ("Grid", "*.ss"),
    ("SadMan", "*.sdk"),
    ("OpenSudoku", "*.opensudoku"),
]


class Menus(tk.Menu):
    def __init__(self, app: App) -> None:
        super().__init__(app, tearoff=False, relief="flat", background="white")
        self.app = app
        self._add_games(self.submenu(self, "New"))

        file = self.submenu(self, "File")
        self.item(file, "Open\N{HORIZONTAL ELLIPSIS}", self.open_game, "o")
        self.item(file, "Save\N{HORIZONTAL ELLIPSIS}", self.save_game, "s")
        file.add_separator()
        self.item(file, "Open a sudoku file\N{HORIZONTAL ELLIPSIS}", self.open_sudoku)
        self.item(file, "Export this sudoku\N{HORIZONTAL ELLIPSIS}", self.export_sudoku)
        file.add_separator()
        self.item(file, "Quit", app.destroy, "q")

        game = self.submenu(self, "Game")
        self.item(game, "Another like this", app.resume_choices, "n")
        self.item(game, "Undo", app.undo, "z")
        self.item(game, "Redo", app.redo, "y")
        self.item(game, "Hint", app.hint, "h")
        game.add_separator()
        game.add_checkbutton(
            label="Against the computer",
            variable=app.against_computer,
            command=self._opponent_changed,
        )
        self._add_providers(self.submenu(game, "Sudokus from"))
        self.item(
            game,
            "Your name\N{HORIZONTAL ELLIPSIS}",
            functools.partial(self.ask, "name", "Your name", "Player"),
        )
        self.item(game, "High scores", self.high_scores)

        if online.DEFAULT_URL:
            self._add_online(self.submenu(self, "Online"))
        app.configure(menu=self)

    def submenu(self, parent: tk.Menu, label: str) -> tk.Menu:
        parent.add_cascade(
            label=label, menu=(menu := tk.Menu(parent, tearoff=False, background="white"))
        )
        return menu

    def item(self, menu: tk.Menu, label: str, action: Callable[[], object], key: str = "") -> None:
        menu.add_command(label=label, command=action, accelerator=key and f"Ctrl+{key.upper()}")
        if key:
            self.app.bind(f"<Control-{key}>", lambda _: action())

    def _add_games(self, menu: tk.Menu) -> None:
        for name, info in gridkit.games().items():
            presets = self.submenu(menu, info.title) if info.presets else menu
            for preset in info.presets or [None]:
                start = functools.partial(self.app.new_game, name, preset)
                self._add_levels(
                    presets,
                    preset.capitalize() if preset else info.title,
                    info.choices("difficulty", preset),
                    start,
                )
        for name in gridkit.default_registry.problems():
            self.item(
                menu, f"{name} (broken)", functools.partial(self.app.new_game, name, None, None)
            )

    def _add_levels(
        self, menu: tk.Menu, label: str, levels: Iterable[Any], start: Callable[[Any], object]
    ) -> None:
        if not levels:
            self.item(menu, label, functools.partial(start, None))
            return
        menu = self.submenu(menu, label)
        for level in levels:
            self.item(menu, str(level).capitalize(), functools.partial(start, level))

    def _add_providers(self, menu: tk.Menu) -> None:
        self._provider = tk.StringVar(self, self.app.choice("provider", "generator"))
        self._provider.trace_add(
            "write", lambda *_: self.app.settings.update(provider=self._provider.get())
        )
        for name in sudoku.providers.names():
            if name != "file":
                menu.add_radiobutton(label=name.capitalize(), variable=self._provider, value=name)

    def _add_online(self, menu: tk.Menu) -> None:
        info = gridkit.games()["sudoku"]
        for label, action in (
            ("Ranked sudoku", online.play_ranked),
            ("Shared scores", online.shared_scores),
        ):
            presets = self.submenu(menu, label)
            for preset in info.presets:
                start = functools.partial(action, self.app, preset)
                self._add_levels(
                    presets, preset.capitalize(), info.choices("difficulty", preset), start
                )
        self.item(menu, "Send my result again", functools.partial(online.send_again, self.app))
        address = functools.partial(
            self.ask, "service", "The service's address", online.DEFAULT_URL
        )
        self.item(menu, "Address\N{HORIZONTAL ELLIPSIS}", address)

    def _opponent_changed(self) -> None:
        self.app.settings["computer"] = self.app.against_computer.get()
        if self.app.game and self.app.game.can_undo and len(self.app.game.players) > 1:
            self.app.game.mark_assisted()  # The person may have played both sides.
        self.app.carry_on()

    def ask(self, key: str, prompt: str, default: str) -> None:
        answer = simpledialog.askstring(
            "gridkit", prompt, initialvalue=self.app.choice(key, default), parent=self.app
        )
        if answer and answer.strip():
            self.app.settings[key] = answer.strip()[:64] if key == "name" else answer.strip()

    def open_game(self) -> None:
        if path := filedialog.askopenfilename(filetypes=SAVES):
            self.app.deal(lambda: gridkit.load(path), self.app.begin)

    def save_game(self) -> None:
        if (game := self.app.game) and (
            path := filedialog.asksaveasfilename(filetypes=SAVES, defaultextension=".json")
        ):
            self._write(path, lambda: gridkit.save(game, path))

    def open_sudoku(self) -> None:
        def choose() -> tuple[Game, int]:
            puzzles = list(itertools.islice(sudoku.read(str(path)), 10_000))
            return gridkit.create(
                "sudoku", puzzle=gridkit.Random().choice(puzzles), clear_marks=True
            ), len(puzzles)

        def begin(found: tuple[Game, int]) -> None:
            self.app.begin(found[0])
            if found[1] > 1:
                self.app.note.set(f"One of {found[1]} puzzles in the file, chosen at random.")

        if path := filedialog.askopenfilename():
            self.app.deal(choose, begin)

    def export_sudoku(self) -> None:
        puzzle = self.app.game and getattr(self.app.game.rules, "puzzle", None)
        if not isinstance(puzzle, sudoku.Puzzle):
            self.app.note.set("Only a sudoku can be exported.")
        elif path := filedialog.asksaveasfilename(filetypes=EXPORTS, defaultextension=".txt"):
            self._write(path, lambda: sudoku.write(puzzle, path))

    def _write(self, path: str, write: Callable[[], None]) -> None:
        try:
            write()
            self.app.note.set(f"Wrote {path}")
        except (OSError, gridkit.GridkitError) as error:
            self.app.complain(error)

    def high_scores(self) -> None:
        if game := self.app.game:
            title = game.rules.title + (", assisted" if game.assisted else "")
            rows = [(s.rank, s.name, s.score, s.elapsed) for s in self.app.scores.top(game)]
            show_scores(self.app, title, rows)
