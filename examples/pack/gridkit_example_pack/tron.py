"""Tron: both players steer at the same time, and each leaves a wall behind."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal

import attrs

from gridkit import (
    Board,
    Gesture,
    Layout,
    Look,
    OptionsError,
    Outcome,
    Position,
    Preset,
    Random,
    SimultaneousRules,
    Start,
    Step,
    Turn,
    hookimpl,
    option,
)
from gridkit_example_pack.arrows import ARROWS, Arrow

Cell = Literal["red rider", "red wall", "blue rider", "blue wall", "crash"] | None

FLOOR = 0xEEF1F6
LOOKS = {
    None: Look(color=FLOOR),
    "red rider": Look("R", color=0xF2A6A0, disc=0xC62828, name="red rider"),
    "red wall": Look(color=0xF2A6A0, name="red wall"),
    "blue rider": Look("B", color=0x9DBEF0, disc=0x2456B3, name="blue rider"),
    "blue wall": Look(color=0x9DBEF0, name="blue wall"),
    "crash": Look(color=0xFFE08A, disc=0x1C2333, shape="cross", name="crash"),
}
GOAL = "Steer at the same time as the other rider, and be the last to crash."
RULES = """\
In each round both riders choose a direction in secret, and then move one cell at the same time. A \
move is written up, down, left or right. Each rider leaves a wall on the cell behind it.

A rider crashes by going off the board, or into a wall or the other rider's cell, and may do so \
only when there is nowhere else to go. Both crash if they enter the same cell. A rider who crashes \
alone loses. If both crash in one round, the game is a draw."""
LAYOUT = Layout(coordinates=False, help=GOAL, rules=RULES)


@attrs.frozen
class Tron(SimultaneousRules[Cell, Arrow]):
    """The state is where the two riders are."""

    size: int = option(11, low=3, high=50)

    players = ("red", "blue")
    presets: ClassVar = {
        "small": Preset("7 x 7", size=7),
        "classic": Preset("11 x 11", size=11),
    }

    def start(self, random: Random) -> Start[Cell]:
        near, far = self.size // 4, self.size - 1 - self.size // 4
        riders: dict[tuple[int, int], Cell] = {(far, near): "red rider", (near, far): "blue rider"}
        return self.start_from(Board[Cell](self.size, self.size, None).replace(riders), random)

    def start_from(self, board: Board[Cell], random: Random) -> Start[Cell]:
        riders = [[at for at in board if board[at] == f"{p} rider"] for p in self.players]
        has_crash = any(cell == "crash" for _, cell in board.items())
        if any(len(found) != 1 and (found or not has_crash) for found in riders):
            raise OptionsError('the board needs one "red rider" and one "blue rider"')
        riding = [player for player, found in zip(self.players, riders, strict=True) if found]
        state = tuple(at for found in riders for at in found)
        return Start(board, state=state, outcome=self._outcome(riding), layout=LAYOUT)

    def legal_moves(self, turn: Turn[Cell]) -> Sequence[Arrow]:
        """A rider may not steer into a wall, unless there is nowhere else to go."""
        rider = turn.state[self.players.index(turn.player)]
        return [arrow for arrow in ARROWS if is_free(turn.board, arrow.after(rider))] or ARROWS

    def resolve(self, turn: Turn[Cell], moves: Mapping[str, Arrow]) -> Step[Cell]:
        ahead = [moves[p].after(at) for p, at in zip(self.players, turn.state, strict=True)]
        cells: dict[Position, Any] = {}
        riding = []
        for player, old, new in zip(self.players, turn.state, ahead, strict=True):
            if not is_free(turn.board, new):
                cells[old] = "crash"
            elif ahead.count(new) > 1:
                cells |= {old: f"{player} wall", new: "crash"}
            else:
                cells |= {old: f"{player} wall", new: f"{player} rider"}
                riding.append(player)
        if outcome := self._outcome(riding):
            return Step(cells, outcome=outcome)
        return Step(cells, state=tuple(ahead))

    def _outcome(self, riding: list[str]) -> Outcome | None:
        crashed = [player for player in self.players if player not in riding]
        if not riding:
            return Outcome.draw("both riders crashed")
        return Outcome(riding[0], f"{crashed[0]} crashed") if crashed else None

    def all_moves(self) -> Sequence[Arrow]:
        return ARROWS

    def features(self, cell: Cell) -> Sequence[float]:
        return cell == "red rider", cell == "blue rider", cell is not None

    def look(self, position: Position, cell: Cell) -> Look:
        return LOOKS[cell]

    def gestures(self, move: Arrow) -> list[Gesture]:
        return [move.gesture]


def is_free(board: Board[Cell], position: Position) -> bool:
    return position in board and board[position] is None


@hookimpl
def gridkit_game() -> type[Tron]:
    return Tron
