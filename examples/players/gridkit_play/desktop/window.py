"""The window as one game's table sees it: its panels, and its slow work."""

import abc
import tkinter as tk

from . import wording
from .background import Errand
from .opponent import DEFAULT_STRENGTH
from .panels import Panels
from .shelf import Sitting


class Window(tk.Tk, abc.ABC):
    def __init__(self) -> None:
        super().__init__(className="gridkit")
        self.title("gridkit")
        self.geometry(f"760x{min(820, self.winfo_screenheight() - 80)}")
        self.minsize(420, 480)
        self.dealing, self.thinking, self.hinting, self.errands = (
            Errand(self, self.complain) for _ in range(4)
        )
        self.strength = tk.StringVar(self, DEFAULT_STRENGTH)
        self.panels = panels = Panels(self, self.uncover)
        self.status, self.clock, self.note = panels.status, panels.clock, panels.note
        self.buttons = panels.buttons

    def complain(self, error: BaseException) -> None:
        self.note.set(wording.capital(error))

    @abc.abstractmethod
    def uncover(self) -> None:
        """The cover over the board was clicked."""

    @abc.abstractmethod
    def again(self) -> None:
        """Start another game like the present one."""

    @abc.abstractmethod
    def keep_soon(self) -> None:
        """The game has changed, and is to be written down."""

    @abc.abstractmethod
    def finish(self, sitting: Sitting) -> None:
        """A move has ended the game."""
