"""The menus, and the files and windows that they open."""

import functools
import itertools
import time
import tkinter as tk
from collections.abc import Callable
from tkinter import filedialog, simpledialog
from typing import Any

import gridkit
import gridkit_sudoku as sudoku

from . import online
from .app import App, Game
from .opponent import STRENGTHS
from .options_window import ask_options
from .score_window import show_scores
from .table import Table
from .wording import capital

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
        self.submenu(file, "Unfinished games", self._list_unfinished)
        self.item(file, "Discard this game", app.discard)
        file.add_separator()
        self.item(file, "Open a sudoku file\N{HORIZONTAL ELLIPSIS}", self.open_sudoku)
        self.item(file, "Export this sudoku\N{HORIZONTAL ELLIPSIS}", self.export_sudoku)
        file.add_separator()
        self.item(file, "Quit", app.close, "q")

        game = self.submenu(self, "Game")
        self.item(game, "Another like this", app.again, "n")
        self.item(game, "With other options\N{HORIZONTAL ELLIPSIS}", self.other_options)
        self.item(game, "Undo", self.at_table(Table.undo), "z")
        self.item(game, "Redo", self.at_table(Table.redo), "y")
        self.item(game, "Hint", self.at_table(Table.hint), "h")
        self.item(game, "Pause", self.at_table(Table.pause), "p")
        self.item(game, "Resign\N{HORIZONTAL ELLIPSIS}", self.at_table(Table.resign))
        self.item(game, "Rules", self.at_table(Table.show_rules), "r")
        game.add_separator()
        game.add_checkbutton(
            label="Against the computer", variable=app.against_computer, command=self._reseat
        )
        self._add_strengths(self.submenu(game, "Its strength"))
        self._side = tk.IntVar(self)
        self.submenu(game, "Your side", self._list_sides)
        game.add_separator()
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

    def submenu(
        self, parent: tk.Menu, label: str, fill: Callable[[tk.Menu], None] | None = None
    ) -> tk.Menu:
        """`fill` lists its items afresh each time that it opens."""
        menu = tk.Menu(parent, tearoff=False, background="white")
        parent.add_cascade(label=label, menu=menu)

        def refill() -> None:
            if fill is not None:
                menu.delete(0, "end")
                fill(menu)

        menu.configure(postcommand=refill)
        return menu

    def at_table(self, action: Callable[[Table], None]) -> Callable[[], None]:
        return lambda: action(self.app.table) if self.app.table else None

    def item(self, menu: tk.Menu, label: str, action: Callable[[], object], key: str = "") -> None:
        menu.add_command(label=label, command=action, accelerator=key and f"Ctrl+{key.upper()}")
        if key:
            self.app.bind(f"<Control-{key}>", lambda _: action())

    def _add_games(self, menu: tk.Menu) -> None:
        for info in gridkit.games().values():
            presets = self.submenu(menu, info.title) if info.presets else menu
            self._add_presets(presets, info, {})
            for variant in filter(None, info.choices("variant") if info.presets else ()):
                label = f"{capital(variant)} variant"
                self._add_presets(self.submenu(presets, label), info, {"variant": variant})
        for name in gridkit.default_registry.problems():
            self.item(
                menu, f"{name} (broken)", functools.partial(self.app.new_game, name, None, None)
            )

    def _add_presets(self, menu: tk.Menu, info: gridkit.GameInfo, chosen: dict[str, Any]) -> None:
        for preset in info.presets or [None]:
            if _allows(info, preset, chosen):
                start = functools.partial(self.app.new_game, info.name, preset, chosen=chosen)
                self._add_levels(menu, info, preset, start, **chosen)

    def _add_levels(
        self,
        menu: tk.Menu,
        info: gridkit.GameInfo,
        preset: str | None,
        start: Callable[[Any], object],
        **chosen: Any,
    ) -> None:
        """A preset's title, such as its size, stands at the right of its items."""
        label = capital(preset or info.title)
        title = "" if preset is None else info.preset_titles[preset]
        title = "" if title.replace(" ", "").lower() == label.lower() else title
        offered = info.choices("difficulty", preset)
        if levels := [it for it in offered if _allows(info, preset, chosen | {"difficulty": it})]:
            menu = self.submenu(menu, label)
        for level in levels or [None]:
            action = functools.partial(start, level)
            menu.add_command(label=capital(level or label), command=action, accelerator=title)

    def _add_strengths(self, menu: tk.Menu) -> None:
        strength = self.app.strength
        strength.trace_add("write", lambda *_: self.app.settings.update(strength=strength.get()))
        for name in STRENGTHS:
            menu.add_radiobutton(label=capital(name), variable=strength, value=name)

    def _list_sides(self, menu: tk.Menu) -> None:
        table = self.app.table
        if table is None or len(players := table.game.players) == 1:
            menu.add_command(label="This game has one player", state="disabled")
            return
        self._side.set(players.index(table.sitting.person) if table.sitting.person else -1)
        for index, player in enumerate(players):
            action = functools.partial(self._take_side, index)
            menu.add_radiobutton(
                label=capital(player), variable=self._side, value=index, command=action
            )

    def _list_unfinished(self, menu: tk.Menu) -> None:
        shelf, table = self.app.shelf, self.app.table
        paths = [path for path in shelf.paths() if table is None or path != table.sitting.path]
        for number, path in enumerate(paths):
            menu.add_command(
                label=shelf.title(path),
                accelerator=time.strftime("%d %b %H:%M", time.localtime(path.stat().st_mtime)),
                command=functools.partial(self.app.resume, path),
                columnbreak=number > 0 and number % 25 == 0,
            )
        if not paths:
            menu.add_command(label="There are no others", state="disabled")

    def _add_providers(self, menu: tk.Menu) -> None:
        self._provider = tk.StringVar(self, self.app.choice("provider", "generator"))
        self._provider.trace_add(
            "write", lambda *_: self.app.settings.update(provider=self._provider.get())
        )
        for name in sudoku.providers.names():
            if name != "file":
                menu.add_radiobutton(label=name.capitalize(), variable=self._provider, value=name)

    def _add_online(self, menu: tk.Menu) -> None:
        self.app.send_ranked = functools.partial(online.submit, self.app)
        info = gridkit.games()["sudoku"]
        for label, action in (
            ("Ranked sudoku", online.play_ranked),
            ("Shared scores", online.shared_scores),
        ):
            presets = self.submenu(menu, label)
            for preset in info.presets:
                start = functools.partial(action, self.app, preset)
                self._add_levels(presets, info, preset, start)
        self.item(menu, "Send my result again", functools.partial(online.send_again, self.app))
        address = functools.partial(
            self.ask, "service", "The service's address", online.DEFAULT_URL
        )
        self.item(menu, "Address\N{HORIZONTAL ELLIPSIS}", address)

    def _take_side(self, index: int) -> None:
        self.app.settings["side"] = index
        self.app.against_computer.set(True)
        self._reseat()

    def _reseat(self) -> None:
        self.app.settings["computer"] = self.app.against_computer.get()
        if (table := self.app.table) and len(table.game.players) > 1:
            table.reseat(self.app.person_in(table.game))

    def other_options(self) -> None:
        if game := self.app.game:
            ask_options(self.app, game)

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


def _allows(info: gridkit.GameInfo, preset: str | None, options: dict[str, Any]) -> bool:
    try:
        info.configure(preset, **options)
    except gridkit.OptionsError:
        return False
    return True
