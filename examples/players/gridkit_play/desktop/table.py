"""One game in the window: whose view is shown, the computer's turns, hints and pauses."""

import functools
from collections.abc import Callable
from tkinter import messagebox
from typing import Any

import gridkit

from .. import hints, warming
from . import opponent, wording
from .board_view import ENTER, BoardView
from .buttons import Control
from .rules_window import show_rules
from .shelf import Sitting
from .window import Window


class Table:
    def __init__(self, app: Window, sitting: Sitting) -> None:
        self.app, self.sitting, self.game = app, sitting, sitting.game
        rules = self.game.rules
        self._has_private_views = isinstance(rules, gridkit.SecretRules)
        self._has_secrets = rules.has_secrets or isinstance(rules, gridkit.SimultaneousRules)
        self.is_paused = self.is_covered = False
        self._mover = self.game.player
        self._steps: list[hints.Advice] = []  # Of the hint on show, those still to come.
        self.board = BoardView(app, self.game.view(), self)
        self.board.pack(fill="both", expand=True)
        self.board.focus_set()
        self._unsubscribe: Callable[[], None] = self.board.view.subscribe(self._on_diff)
        self.game.resume()
        self.reseat(sitting.person)

    def close(self) -> None:
        self._unsubscribe()
        self.app.thinking.cancel()
        self.app.hinting.cancel()
        self.game.pause()
        self.app.panels.cover(self.board, None)
        self.app.buttons.show([])
        self.board.destroy()

    # Who plays, and who sees

    @property
    def is_computers_turn(self) -> bool:
        return self.sitting.person is not None and self.game.player not in (
            None,
            self.sitting.person,
        )

    @property
    def is_shared(self) -> bool:
        """Whether several people use the one window."""
        return self.sitting.person is None and len(self.game.players) > 1

    @property
    def must_hand_over(self) -> bool:
        """Whether the window still shows the secrets of a person who has finished their turn."""
        return self.is_shared and self._seat() != self.board.view.seat

    def _seat(self) -> str | None:
        """People who share a game with no secrets share a spectator's view, which never turns."""
        if self.is_shared:
            return self.game.player if self._has_secrets else None
        return self.sitting.person or self.game.players[0]

    def reseat(self, person: str | None) -> None:
        if person != self.sitting.person and self.game.can_undo:
            self.game.mark_assisted()  # The person has played, or seen, another side.
        self.sitting.person = person
        if person is not None:
            warming.warm_up_soon(self.game)
        self._turn_to_seat()
        self.carry_on()

    def _turn_to_seat(self) -> None:
        self.app.hinting.cancel()
        seat = self._seat()
        self.is_covered = self.is_shared and self._has_private_views and seat is not None
        self._unsubscribe()
        self._unsubscribe = self.game.view(seat).subscribe(self._on_diff)
        self.show_status()
        self.board.show(self.game.view(seat))

    def hand_over(self) -> None:
        self.app.note.set("")
        self._turn_to_seat()
        self.carry_on()

    def pause(self) -> None:
        """Stop the clock and the computer and hide the board, or else carry on."""
        if not self.game.is_over:
            self.is_paused = not self.is_paused
            self.game.pause() if self.is_paused else self.game.resume()
            self.carry_on()

    def intercept(self, key: str) -> bool:
        is_go_on = key in (*ENTER, "escape", "click")
        if self.is_paused:
            if is_go_on:
                self.pause()
        elif self.is_covered:
            self.is_covered = not is_go_on
            self.carry_on()
        elif self.game.is_over:
            if is_go_on and key != "click":  # A click too many must not wipe the result.
                self.app.again()
        elif self.must_hand_over:
            if is_go_on and key != "click":
                self.hand_over()
        elif key == "escape" and self.board.advice is not None:
            self._advise([])
        else:
            return False
        return True

    # Moves

    @property
    def _is_hidden(self) -> bool:
        return self.is_paused or self.is_covered

    @property
    def _may_move(self) -> bool:
        is_waiting = self.is_computers_turn or self.must_hand_over
        return not (is_waiting or self._is_hidden or self.game.is_over)

    def play(self, move: Any) -> None:
        """A person's move. One that is not legal, or not theirs to make, does nothing."""
        if self._may_move and self.game.can_play(move):
            self.game.play(move)

    def refuse(self, path: tuple[gridkit.Position, ...]) -> None:
        if self._may_move:
            self.say(wording.refusal(self.game, path))

    def take_back(self, move: Any) -> None:
        if self.game.history[-1:] == (move,):
            self.game.undo()

    def resign(self) -> None:
        """For the person who plays the computer, or else for the player to move."""
        player = self.sitting.person or self.game.player
        if player is None or self.game.is_over or self._is_hidden:
            return
        question = f"Resign for {player}?" if self.is_shared else "Resign this game?"
        confirmed = messagebox.askokcancel("gridkit", question, default="cancel", parent=self.app)
        if confirmed and not self.game.is_over:  # The computer may have moved meanwhile.
            self.game.resign(player)

    def show_rules(self) -> None:
        show_rules(self.app, self.game)

    def undo(self) -> None:
        """Against the computer, go back to the person's turn."""
        while not self._is_hidden and self.game.can_undo:
            if self.game.undo() and not self.is_computers_turn:
                break

    def redo(self) -> None:
        while not self._is_hidden and self.game.can_redo:
            if self.game.redo() and not self.is_computers_turn:
                break

    def _on_diff(self, diff: gridkit.Diff[Any, Any]) -> None:
        mover, self._mover = self._mover, diff.player
        self.app.hinting.cancel()
        self.board.paint_diff(diff)
        was_computer = diff.kind == "play" and self.sitting.person not in (None, mover)
        self.say(wording.told(mover, diff.move) if was_computer else "")
        if self.must_hand_over and (self.game.is_over or not self._has_private_views):
            self._turn_to_seat()
            if diff.kind == "play" and not diff.positions and not self.game.is_over:
                self.say(f"{wording.capital(mover)} has chosen.")
        self.carry_on()
        self.app.keep_soon()
        if self.game.is_over:
            self.say(f"{self.app.note.get()} Press Enter to play again.".strip())
            if diff.kind == "play":
                self.app.finish(self.sitting)
        elif self._may_move and len(moves := self.board.view.legal_moves()) == 1:
            self.say(f"{self.app.note.get()} The only move is {moves[0]}.".strip())

    def carry_on(self) -> None:
        """Whatever has changed, show it, and let the computer move if it is to."""
        self.app.thinking.cancel()
        if self.is_computers_turn and not self.is_paused:
            strength = self.app.strength.get()
            if opponent.is_handicap(strength):
                self.game.mark_assisted()
            work = functools.partial(opponent.think, self.game.copy(), strength)
            self.app.thinking.start(work, self.game.play)
        self.show_status()
        self.board.refresh()

    def hint(self) -> None:
        """Show a hint's next step. After its last, put it away."""
        if not self._may_move:
            return
        if self.board.advice is not None:
            self._advise(self._steps)
        else:
            self.say("Looking for a hint\N{HORIZONTAL ELLIPSIS}")
            work = functools.partial(hints.advice, self.game.copy())
            self.app.hinting.start(work, self._advise)

    def _advise(self, steps: list[hints.Advice]) -> None:
        self.game.mark_assisted()
        step, self._steps = next(iter(steps), None), steps[1:]
        self.say(step.text if step else "")
        self.board.advise(step)

    # Showing

    def say(self, text: str) -> None:
        self.app.note.set(text)

    def show_status(self) -> None:
        panels, curtain = self.app.panels, None
        if self.is_paused:
            curtain = "Paused\n\nClick or press Enter to carry on."
        elif self.is_covered:
            name = wording.capital(self.game.player)
            curtain = f"{name}'s turn\n\nClick or press Enter when nobody else can see."
        panels.cover(self.board, curtain)
        headline = wording.headline(self.game, self.sitting.person)
        is_exposed = self.must_hand_over and self._has_private_views and not self.game.is_over
        panels.status.set(
            f"Press Enter before {self.game.player} looks" if is_exposed else headline
        )
        panels.facts.set("" if curtain else wording.facts(self.board.view))

    def show_controls(self, controls: list[Control]) -> None:
        game, is_shown = self.game, not self._is_hidden
        hint = "Hint" if self.board.advice is None else "Next step" if self._steps else "Hide hint"
        own: list[Control] = [
            ("Undo", self.undo if game.can_undo and is_shown else None),
            ("Redo", self.redo if game.can_redo and is_shown else None),
            (hint, self.hint if self._may_move else None),
            ("Resume" if self.is_paused else "Pause", None if game.is_over else self.pause),
        ]
        if game.is_over:
            controls = [("Play again", self.app.again)]
        elif not is_shown:
            controls = []
        elif self.must_hand_over:
            controls = [(f"Hide, and pass to {game.player}", self.hand_over)]
        self.app.buttons.show(own + controls)
