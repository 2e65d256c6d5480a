"""The window: one game at a time, its status line and clock, and the computer's turns."""

import functools
import tkinter as tk
from collections.abc import Callable
from tkinter import ttk
from typing import Any

import gridkit
import gridkit_connect_four as connect_four
import gridkit_sudoku as sudoku
from gridkit.agents import MonteCarloAgent, RandomAgent
from gridkit.scores import HighScores, Score
from gridkit.settings import Settings

from .background import Errand
from .board_view import INK, PAPER, BoardView, Control
from .sudoku_view import SudokuView

Game = gridkit.Game[Any, Any]

THINKING_SECONDS = 0.6
NEXT_GAME_MS = 4000


def minutes(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"


class App(tk.Tk):
    def __init__(self, settings: Settings, scores: HighScores) -> None:
        super().__init__(className="gridkit")
        self.settings, self.scores = settings, scores
        self.game: Game | None = None
        self.view: BoardView | None = None
        self.on_finish: Callable[[Game], object] | None = None
        self.dealing, self.thinking, self.hinting, self.errands = (
            Errand(self, self.complain) for _ in range(4)
        )
        self._timers: dict[str, str] = {}
        self.status, self.clock, self.note = (
            tk.StringVar(self),
            tk.StringVar(self),
            tk.StringVar(self),
        )
        self.against_computer = tk.BooleanVar(self, self.choice("computer", True))
        self._lay_out()

    def _lay_out(self) -> None:
        self.title("gridkit")
        self.geometry("720x800")
        self.minsize(360, 440)
        self.configure(background=PAPER)
        style = ttk.Style(self)
        style.theme_use("clam")
        style.configure(".", background=PAPER, foreground=INK, font=("Helvetica", 11))
        style.configure(
            "TButton",
            background="white",
            bordercolor="#c9cfdb",
            relief="solid",
            width=-4,
            padding=(10, 5),
        )
        top = ttk.Frame(self, padding=(16, 12, 16, 0))
        top.pack(fill="x")
        ttk.Label(top, textvariable=self.clock, font=("Helvetica", 14)).pack(side="right")
        ttk.Label(top, textvariable=self.status, font=("Helvetica", 14, "bold")).pack(side="left")
        # This keeps its height whatever it holds, so a move never resizes the board.
        bottom = ttk.Frame(self, height=112, padding=(16, 0, 16, 6))
        bottom.pack(side="bottom", fill="x")
        bottom.pack_propagate(False)
        self.buttons = ttk.Frame(bottom)
        self.buttons.pack()
        note = tk.Text(
            bottom,
            wrap="word",
            font=("Helvetica", 10),
            background=PAPER,
            foreground=INK,
            relief="flat",
            highlightthickness=0,
            takefocus=False,
            state="disabled",
        )
        note.pack(fill="both", expand=True, pady=(6, 0))

        def show_note(*_: object) -> None:
            note.configure(state="normal")
            note.replace("1.0", "end", self.note.get())
            note.configure(state="disabled")

        self.note.trace_add("write", show_note)

    def choice(self, key: str, default: Any) -> Any:
        """A setting, unless it has been edited into something of another type."""
        value = self.settings.get(key, default)
        return value if isinstance(value, type(default)) else default

    def complain(self, error: BaseException) -> None:
        self.note.set(str(error)[:1].upper() + str(error)[1:])
        self._show_status()

    # Starting games

    def resume_choices(self) -> None:
        name, games = self.choice("game", "connect-four"), gridkit.games()
        info = games.get(name) or next(iter(games.values()))
        preset = self.choice("preset", "") if self.choice("preset", "") in info.presets else None
        level = self.choice("difficulty", "")
        self.new_game(
            info.name, preset, level if level in info.choices("difficulty", preset) else None
        )

    def new_game(self, name: str, preset: str | None, difficulty: str | None) -> None:
        self.settings.update(game=name, preset=preset, difficulty=difficulty)
        options: dict[str, Any] = {"difficulty": difficulty} if difficulty else {}
        source = self.choice("provider", "generator")
        if name == "sudoku":
            address = f":{self.choice('service', '')}" if source == "service" else ""
            options |= {"provider": source + address, "clear_marks": True}

        def begin(game: Game) -> None:
            self.begin(game)
            if name == "sudoku" and game.options["provider"] != source.partition(":")[0]:
                self.note.set(f"No puzzle came from the {source}, so this one was made here.")

        self.deal(lambda: gridkit.create(name, preset, **options), begin)

    def deal(self, make: Callable[[], Any], then: Callable[[Any], object]) -> None:
        """The present game stays until the new one is ready, and for good if that fails."""
        self._set_timer("next game", None)
        self.status.set("Dealing\N{HORIZONTAL ELLIPSIS}")
        self.dealing.start(make, then)

    def begin(self, game: Game, on_finish: Callable[[Game], object] | None = None) -> None:
        for errand in (self.dealing, self.thinking, self.hinting):
            errand.cancel()
        if self.view is not None:
            self.view.destroy()
        kind = SudokuView if isinstance(game.rules, sudoku.Sudoku) else BoardView
        self.game, self.on_finish = game, on_finish
        self.view = kind(self, game, self.play, self._show_controls)
        self.view.pack(fill="both", expand=True)
        self.view.focus_set()
        game.subscribe(self._on_diff)
        game.resume()
        self.title(f"{game.rules.title} \N{EM DASH} gridkit")
        self.note.set(self.view.help)
        self.carry_on()
        self._tick()

    # Playing

    @property
    def person(self) -> str | None:
        """Whom the person plays against the computer, if they do."""
        is_versus = self.game is not None and len(self.game.players) > 1
        return (
            self.game.players[0]
            if self.game and is_versus and self.against_computer.get()
            else None
        )

    @property
    def is_computers_turn(self) -> bool:
        return (
            self.game is not None
            and self.person is not None
            and self.game.player not in (None, self.person)
        )

    def play(self, move: Any) -> None:
        """A person's move. One that is not legal, or not theirs to make, does nothing."""
        if self.game and not self.is_computers_turn and self.game.can_play(move):
            self.game.play(move)

    def undo(self) -> None:
        """Against the computer, go back to the person's turn."""
        while self.game and self.game.can_undo and self.game.undo() and self.is_computers_turn:
            pass

    def redo(self) -> None:
        while self.game and self.game.can_redo and self.game.redo() and self.is_computers_turn:
            pass

    def hint(self) -> None:
        if not isinstance(view := self.view, SudokuView) or view.game.is_over:
            return

        def show(hint: sudoku.Hint) -> None:
            view.game.mark_assisted()
            view.cursor, view.hinted = hint.move.position, hint.cells
            view.refresh()
            self.note.set(hint.explanation)

        self.hinting.start(functools.partial(sudoku.hint, view.game.copy()), show)

    def _on_diff(self, diff: gridkit.Diff[Any, Any]) -> None:
        assert self.game is not None
        assert self.view is not None
        self.view.paint_diff(diff)
        self.hinting.cancel()
        self.note.set("")
        self.carry_on()
        if diff.outcome and diff.kind == "play":
            self._finish(self.game)

    def carry_on(self) -> None:
        """Whatever has changed, show it, and let the computer move if it is to."""
        self._set_timer("next game", None)
        self.thinking.cancel()
        if self.game and self.is_computers_turn:
            self.thinking.start(functools.partial(_think, self.game.copy()), self.game.play)
        self._show_status()

    def _finish(self, game: Game) -> None:
        if game.name == "connect-four" and not self.dealing.is_running:
            self._set_timer("next game", NEXT_GAME_MS, lambda: self.begin(gridkit.Game(game.rules)))
        if self.on_finish is not None:
            self.on_finish(game)
        elif len(game.players) == 1 or self.person:
            record = functools.partial(
                self.scores.add, game.copy(), self.choice("name", "Player"), player=self.person
            )
            self.errands.start(record, functools.partial(self._show_rank, game.assisted))

    def _show_rank(self, is_assisted: bool, score: Score | None) -> None:
        if score is not None:
            among = "assisted games" if is_assisted else "your high scores"
            self.note.set(f"Number {score.rank} among {among}.")

    # Showing

    def _show_status(self) -> None:
        if (game := self.game) is None:
            self.status.set("Choose a game from the New menu")
        elif (outcome := game.outcome) is None:
            turn = (
                "Your move"
                if len(game.players) == 1
                else f"{str(game.player).capitalize()} to move"
            )
            self.status.set(
                turn + (" (thinking\N{HORIZONTAL ELLIPSIS})" if self.thinking.is_running else "")
            )
        elif outcome.winner is None:
            self.status.set(f"{'Draw' if outcome.is_draw else 'Game over'}: {outcome.reason}")
        else:
            is_you = len(game.players) == 1 or outcome.winner == self.person
            who = "You win" if is_you else f"{outcome.winner.capitalize()} wins"
            self.status.set(f"{who}: {outcome.reason}")

    def _tick(self) -> None:
        if self.game is not None:
            points = "" if self.game.score is None else f"{self.game.score} points \N{MIDDLE DOT} "
            self.clock.set(points + minutes(self.game.elapsed))
        self._set_timer("clock", 100, self._tick)

    def _show_controls(self, controls: list[Control]) -> None:
        controls = [("Undo", self.undo), ("Redo", self.redo), *controls]
        if isinstance(self.view, SudokuView):
            controls.append(("Hint", self.hint))
        old = self.buttons.winfo_children()
        for surplus in old[len(controls) :]:
            surplus.destroy()
        for number, (label, action) in enumerate(controls):
            button: Any = (
                old[number] if number < len(old) else ttk.Button(self.buttons, takefocus=False)
            )
            button.configure(text=label, command=action)
            button.grid(row=number // 10, column=number % 10, padx=3)

    def _set_timer(
        self, name: str, delay: int | None, action: Callable[[], object] = object
    ) -> None:
        """Stop the timer of that name and, given a delay, start it anew."""
        if name in self._timers:
            self.after_cancel(self._timers.pop(name))
        if delay is not None:
            self._timers[name] = self.after(delay, action)

    def destroy(self) -> None:
        for pending in self.tk.splitlist(self.tk.call("after", "info")):
            self.after_cancel(pending)
        super().destroy()


def _think(game: Game) -> Any:
    if isinstance(game.rules, connect_four.ConnectFour):
        return connect_four.PerfectAgent(seconds=THINKING_SECONDS).choose(game)
    try:
        return MonteCarloAgent(seconds=THINKING_SECONDS).choose(game)
    except gridkit.GridkitError:  # It has secrets, and cannot be searched fairly.
        return RandomAgent().choose(game)
