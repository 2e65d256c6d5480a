"""A Tk widget that shows and plays any game, for use in your own program."""

import tkinter as tk
from collections.abc import Callable
from tkinter import ttk
from typing import Any

import gridkit

from .desktop.board_view import BoardView
from .desktop.buttons import ButtonRows, Control

__all__ = ["BoardWidget"]


class BoardWidget(ttk.Frame):
    """A board that follows a game, with buttons for the moves that need no cell.

    Args:
        parent: The widget to put it in.
        source: A player's view takes only that player's moves. A game takes everyone's in turn,
            and shows what the player to move may see.
        on_move: Called with each move that the person enters. By default the move is played.
    """

    def __init__(
        self,
        parent: tk.Misc,
        source: gridkit.Game[Any, Any] | gridkit.View[Any, Any],
        on_move: Callable[[Any], object] | None = None,
    ) -> None:
        super().__init__(parent)
        self._source, self._on_move = source, on_move
        self._buttons = ButtonRows(self)
        self._buttons.pack(side="bottom", fill="x")
        self.canvas = BoardView(self, self._view_to_show(), _Host(self._enter, self._buttons))
        self.canvas.configure(width=420, height=420)
        self.canvas.pack(fill="both", expand=True)
        self._unsubscribe = self.canvas.view.subscribe(self._on_diff)

    def _view_to_show(self) -> gridkit.View[Any, Any]:
        source = self._source
        if isinstance(source, gridkit.View):
            return source
        if len(source.players) == 1:
            return source.view(source.players[0])
        has_seats = source.rules.has_secrets or isinstance(source.rules, gridkit.SimultaneousRules)
        return source.view(source.player if has_seats else None)

    def _enter(self, move: Any) -> None:
        (self._on_move or self._source.play)(move)

    def _on_diff(self, diff: gridkit.Diff[Any, Any]) -> None:
        if (view := self._view_to_show()).seat == self.canvas.view.seat:
            self.canvas.paint_diff(diff)
        else:
            self._unsubscribe()
            self._unsubscribe = view.subscribe(self._on_diff)
            self.canvas.show(view)

    def destroy(self) -> None:
        self._unsubscribe()
        super().destroy()


class _Host:
    """What a board asks of its window, where the window is not ours."""

    def __init__(self, enter: Callable[[Any], None], buttons: ButtonRows) -> None:
        self._enter, self._buttons = enter, buttons

    def play(self, move: Any) -> None:
        self._enter(move)

    def take_back(self, move: Any) -> None:
        """The host's own undo is not ours to call, and entering a mark again removes it."""
        self._enter(move)

    def refuse(self, path: tuple[gridkit.Position, ...]) -> None:
        self._buttons.bell()

    def show_controls(self, controls: list[Control]) -> None:
        self._buttons.show(controls)

    def intercept(self, key: str) -> bool:
        return False
