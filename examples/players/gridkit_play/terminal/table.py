"""One game, the people at the keyboard and the computer. It prints nothing but players' views."""

import shutil
import textwrap
from collections.abc import Sequence
from typing import Any

import gridkit
from gridkit import draw
from gridkit.agents import Agent, RandomAgent

from .. import hints

CLEAR = "\x1b[H\x1b[2J\x1b[3J"  # The screen, and what has scrolled off it.
COMMANDS = "Commands: moves, hint, undo, resign, rules, save FILE, help, quit."
MOST_MOVES_LISTED = 120


class Table:
    def __init__(
        self, game: gridkit.Game[Any, Any], people: Sequence[str], computer: Agent, color: bool
    ) -> None:
        self.game, self.computer, self.color = game, computer, color
        self.views = {person: game.view(person) for person in people}
        is_secret = isinstance(game.rules, gridkit.SimultaneousRules) or game.rules.has_secrets
        self.hides = is_secret and len(self.views) > 1
        self.seat: str | None = None if self.hides else people[0]
        """Whose view the screen holds."""
        self.told = dict.fromkeys(people, len(game.history))
        """How many of the moves each person has heard of."""
        self.movers: dict[int, str] = {}
        self.steps: list[hints.Advice] = []
        """The steps of a hint that are still to come."""

    def run(self) -> None:
        game = self.game
        game.resume()
        say(f"{game.rules.title}. {game.layout.help}".strip())
        say(COMMANDS)
        while (player := game.player) is not None:
            if player not in self.views:
                say(f"{player} is thinking...")
                self.play(self.best_move(game))
                continue
            self.hand_over(player)
            self.show(player)
            if not self.take_turn(player):
                self.clear()
                return
            if self.hides and game.player not in (player, None):
                if isinstance(game.rules, gridkit.SecretRules):
                    self.show(player)
                    input("Press Enter to hide this. ")
                self.clear()
        self.clear()
        self.show(self.seat)

    def clear(self) -> None:
        if self.hides and self.seat is not None:
            print(CLEAR, end="", flush=True)
            self.seat = None

    def hand_over(self, player: str) -> None:
        if self.hides and self.seat != player:
            self.clear()
            say(f"Pass the keyboard to {player}.")
            input("Press Enter when nobody else can see. ")
        self.seat = player

    def show(self, seat: str | None) -> None:
        view = self.game.view(seat)
        history = view.history
        print()
        for number in range(self.told.get(seat or "", len(history)), len(history)):
            if (mover := self.movers[number]) != seat:
                say(f"{mover}: {history[number]}")
        if seat is not None:
            self.told[seat] = len(history)
        print(draw.text(view, status=True, color=self.color))
        if view.is_over and len(self.views) == 1 < len(view.players):
            payoff = self.game.returns()[str(seat)]
            if abs(payoff) == 1:
                say("You win." if payoff > 0 else "You lost.")

    def take_turn(self, player: str) -> bool:
        """Read lines until the game changes. False means that the person wants to stop."""
        view = self.views[player]
        moves, self.steps = view.legal_moves(), []
        if len(moves) == 1:
            say(f"Your only move is {moves[0]}.")
        elif len(self.game.history) < len(view.players):
            say(examples(moves))
        while True:
            line = input(f"{printable(player)}> ").strip()
            # A game's own move comes first, so a slash marks a command that has the same name.
            word, _, rest = ("", "", "") if self.game.can_play(line) else line.partition(" ")
            try:
                match word.lower().removeprefix("/"):
                    case "quit" | "exit":
                        return False
                    case "help" | "?":
                        say(f"{view.layout.help} {examples(moves)}".strip())
                        say(COMMANDS)
                    case "rules":
                        for paragraph in (view.layout.rules or view.layout.help).split("\n\n"):
                            say(" ".join(paragraph.split()) or "This game states no rules.")
                            print()
                    case "resign":
                        self.game.resign(player)
                        return True
                    case "moves":
                        self.list_moves(moves, rest.strip())
                    case "hint":
                        self.hint(view)
                    case "save":
                        self.save(rest.strip())
                    case "undo":
                        self.undo()
                        return True
                    case _ if line:
                        self.play(line)
                        return True
            except (gridkit.GridkitError, ImportError, OSError) as error:
                say(str(error))

    def play(self, move: Any) -> None:
        number, mover = len(self.game.history), str(self.game.player)
        self.game.play(move)
        self.movers[number] = mover

    def best_move(self, game: gridkit.Game[Any, Any]) -> Any:
        try:
            return self.computer.choose(game)
        except gridkit.GridkitError:  # It has secrets, and cannot be searched fairly.
            return RandomAgent().choose(game)

    def hint(self, view: gridkit.View[Any, Any]) -> None:
        """Each call shows the next step of a hint."""
        step, *self.steps = self.steps or hints.advice(self.game)
        if step.highlights:
            print(self.picture(view, step))
        say(step.text + " Type hint for the next step." * bool(self.steps))

    def picture(self, view: gridkit.View[Any, Any], step: hints.Advice) -> str:
        """With as many of the step's small marks as fit the terminal."""
        cells = {it for role, its in step.highlights.items() if role != "unit" for it in its}
        cells |= {it[0] for it in cells}  # A pair of a cell and a mark.
        needed = {at: marks for at, marks in step.marks.items() if at in cells}
        for marks in (step.marks, needed, {}):
            lines = draw.text(view, highlights=step.highlights, marks=marks).splitlines()
            if max(map(len, lines)) <= shutil.get_terminal_size().columns:
                break
        return draw.text(view, highlights=step.highlights, marks=marks, color=self.color)

    def list_moves(self, moves: Sequence[Any], start: str) -> None:
        names = [name for name in map(str, moves) if name.lower().startswith(start.lower())]
        say(", ".join(names[:MOST_MOVES_LISTED]) or f"No move starts with {start}.")
        if len(names) > MOST_MOVES_LISTED:
            say(f"There are {len(names)} in all; `moves TEXT` lists those that start with TEXT.")

    def save(self, path: str) -> None:
        if not path:
            say("Name a file: save game.json")
            return
        gridkit.save(self.game, path)
        say(f"Saved. Carry on later with --load {path}")

    def undo(self) -> None:
        """Go back to a person's turn."""
        self.game.undo()
        while self.game.can_undo and self.game.player not in self.views:
            self.game.undo()
        self.told = {seat: min(told, len(self.game.history)) for seat, told in self.told.items()}


def examples(moves: Sequence[Any]) -> str:
    names = dict.fromkeys((str(moves[0]), str(moves[len(moves) // 2])))
    return f"Type a move, such as {' or '.join(names)}."


def printable(text: str) -> str:
    """Names and notation come from plugins and saves, so they may not steer the terminal."""
    return "".join(c if c.isprintable() else "?" for c in text)


def say(text: str) -> None:
    width = shutil.get_terminal_size().columns - 1
    print(
        textwrap.fill(
            printable(text), max(width, 20), break_long_words=False, break_on_hyphens=False
        )
    )
