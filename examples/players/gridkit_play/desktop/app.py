"""The window: it starts, keeps and resumes games, and records their results."""

import functools
import tkinter as tk
from collections.abc import Callable
from pathlib import Path
from tkinter import messagebox
from typing import Any

import gridkit
from gridkit.scores import HighScores, Score
from gridkit.settings import Settings

from . import wording
from .background import Timers
from .board_view import BoardView
from .opponent import DEFAULT_STRENGTH, STRENGTHS
from .shelf import Shelf, Sitting
from .table import Table
from .window import Window

Game = gridkit.Game[Any, Any]

KEEP_AFTER_MS = 700


class App(Window):
    def __init__(self, settings: Settings, scores: HighScores) -> None:
        super().__init__()
        self.settings, self.scores = settings, scores
        self.shelf = Shelf(settings.path.with_name("unfinished"))
        self.table: Table | None = None
        self.send_ranked: Callable[[Sitting], object] | None = None
        self._again: Callable[[], object] = self.resume_choices
        self._timers = Timers(self)
        self.against_computer = tk.BooleanVar(self, self.choice("computer", True))
        strength = self.choice("strength", DEFAULT_STRENGTH)
        self.strength.set(strength if strength in STRENGTHS else DEFAULT_STRENGTH)
        self.protocol("WM_DELETE_WINDOW", self.close)

    @property
    def game(self) -> Game | None:
        return self.table.game if self.table else None

    @property
    def view(self) -> BoardView | None:
        return self.table.board if self.table else None

    def choice(self, key: str, default: Any) -> Any:
        """A setting, unless it has been edited into something of another type."""
        value = self.settings.get(key, default)
        return value if isinstance(value, type(default)) else default

    def complain(self, error: BaseException) -> None:
        super().complain(error)
        if self.table is None:
            self.status.set("Choose a game from the New menu")
        else:
            self.table.show_status()

    def uncover(self) -> None:
        if self.table is not None:
            self.table.intercept("click")

    # Starting games

    def launch(self) -> None:
        """Resume the latest unfinished game, or else start one like the last."""
        if not (paths := self.shelf.paths()):
            self.resume_choices()
        else:
            self.resume(paths[0])

    def resume(self, path: Path) -> None:
        def begin(sitting: Sitting) -> None:
            self.sit(sitting)
            if not sitting.game.is_over:
                self.note.set(f"Your unfinished game is back. {self.note.get()}")

        self.deal(functools.partial(self.shelf.take, path), begin)

    def resume_choices(self) -> None:
        name, games = self.choice("game", "connect-four"), gridkit.games()
        info = games.get(name) or next(iter(games.values()))
        preset = self.choice("preset", "") if self.choice("preset", "") in info.presets else None
        level = self.choice("difficulty", "")
        level = level if level in info.choices("difficulty", preset) else None
        options = self.choice("options", {}) if info.name == name else {}
        self.new_game(info.name, preset, level, options)

    def new_game(
        self,
        name: str,
        preset: str | None,
        difficulty: str | None,
        chosen: dict[str, Any] | None = None,
    ) -> None:
        options = self._preferences(name) | (chosen or {})
        if difficulty:
            options["difficulty"] = difficulty

        def begin(game: Game) -> None:
            self.settings.update(game=name, preset=preset, difficulty=difficulty, options=chosen)
            self.begin(game, self.resume_choices)
            source = str(options.get("provider")).partition(":")[0]
            if name == "sudoku" and game.options["provider"] != source:
                self.note.set(f"No puzzle came from the {source}, so this one was made here.")

        self.deal(lambda: gridkit.create(name, preset, **options), begin)

    def _preferences(self, name: str) -> dict[str, Any]:
        """The options that every new game of this name gets."""
        source = self.choice("provider", "generator")
        address = f":{self.choice('service', '')}" if source == "service" else ""
        return {"provider": source + address, "clear_marks": True} if name == "sudoku" else {}

    def _deal_like(self, game: Game) -> None:
        """A new deal for the same score table. The game's own options might fix the same puzzle."""
        if (info := gridkit.games().get(game.name)) is None:
            self.deal(lambda: gridkit.Game(game.rules), self.begin)
            return
        table = {key: it for key, it in game.rules.score_table().items() if key in info.options}
        options = self._preferences(game.name) | table
        self.deal(lambda: gridkit.create(game.name, **options), self.begin)

    def again(self) -> None:
        self._again()

    def deal(self, make: Callable[[], Any], then: Callable[[Any], object]) -> None:
        """The present game stays until the new one is ready, and for good if that fails."""
        self.status.set("Dealing\N{HORIZONTAL ELLIPSIS}")
        self.dealing.start(make, then)

    def begin(self, game: Game, again: Callable[[], object] | None = None) -> None:
        self.sit(Sitting(game, self.person_in(game)), again)

    def person_in(self, game: Game) -> str | None:
        """Whom the person is to play against the computer, if they are to."""
        if len(game.players) == 1 or not self.against_computer.get():
            return None
        return str(game.players[self.choice("side", 0) % len(game.players)])

    def sit(self, sitting: Sitting, again: Callable[[], object] | None = None) -> None:
        if not self._leave():
            return
        game = sitting.game
        if len(game.players) > 1:
            self.against_computer.set(sitting.person is not None)
        self._again = again or functools.partial(self._deal_like, game)
        self.title(f"{game.rules.title} \N{EM DASH} gridkit")
        self.note.set(wording.introduction(game))
        self.table = Table(self, sitting)
        self._tick()

    def _tick(self) -> None:
        if (game := self.game) is not None:
            points = "" if game.score is None else f"{game.score} points{wording.DOT}"
            self.clock.set(points + wording.minutes(game.elapsed))
        self._timers.start("clock", 100, self._tick)

    # Keeping games

    def keep_soon(self) -> None:
        """A burst of moves is written once, so a slow disk never holds up the board."""
        self._timers.start("keep", KEEP_AFTER_MS, self.keep)

    def keep(self) -> bool:
        self._timers.stop("keep")
        try:
            if self.table is not None:
                self.shelf.keep(self.table.sitting)
        except (OSError, gridkit.GridkitError) as error:
            self.note.set(f"This game could not be kept: {error}")
            return False
        return True

    def _leave(self) -> bool:
        """Put the present game on the shelf. If that fails, the person may choose to stay."""
        if self.table is None:
            return True
        if not self.keep() and not messagebox.askokcancel(
            "gridkit", f"{self.note.get()}\n\nLeave it all the same?", default="cancel", parent=self
        ):
            self.table.show_status()
            return False
        self.dealing.cancel()
        self.table.close()
        self.table = None
        return True

    def discard(self) -> None:
        """Give the present game up for good, and start another."""
        if (table := self.table) and messagebox.askokcancel(
            "gridkit", "Discard this game?", default="cancel", parent=self
        ):
            self._timers.stop("keep")
            self.shelf.discard(table.sitting)
            table.close()
            self.table = None
            self.again()

    def close(self) -> None:
        if self._leave():
            self.destroy()

    def destroy(self) -> None:
        self.keep()
        for pending in self.tk.splitlist(self.tk.call("after", "info")):
            self.after_cancel(pending)
        super().destroy()

    # Playing

    def play(self, move: Any) -> None:
        if self.table is not None:
            self.table.play(move)

    def finish(self, sitting: Sitting) -> None:
        game = sitting.game
        if sitting.ticket is not None and self.send_ranked is not None:
            self.send_ranked(sitting)
        elif len(game.players) == 1 or sitting.person:
            name = self.choice("name", "Player")
            record = functools.partial(self.scores.add, game.copy(), name, player=sitting.person)
            self.errands.start(record, functools.partial(self._show_rank, game.assisted))

    def _show_rank(self, is_assisted: bool, score: Score | None) -> None:
        if score is not None:
            among = "assisted games" if is_assisted else "your high scores"
            self.note.set(f"Number {score.rank} among {among}.")
