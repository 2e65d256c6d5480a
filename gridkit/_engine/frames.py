"""A game's history: a chain of immutable frames, which copies of the game share."""

from collections.abc import Iterable
from typing import Any, ClassVar, TypeAlias

from gridkit._rules.turn import Sealed
from gridkit._values.diff import Diff
from gridkit._values.position import Position


class Frame:
    """One point in a game: everything but the board, which the diffs give."""

    __slots__ = ("diff", "drawn", "gave_away", "move", "previous", "sealed", "state")

    previous: "Frame | None"
    move: Any
    """The move that led here, even if it is private."""
    diff: Diff[Any, Any]
    """What a spectator saw of it, with the player, outcome, score and status afterwards."""
    state: Any
    drawn: int
    """The state of the random generator."""
    gave_away: bool
    """Whether the move revealed a secret or drew a random number."""
    sealed: Sealed
    is_early: ClassVar[bool] = False
    """Whether the move was sealed before its player's turn."""

    @staticmethod
    def of(previous: "Frame | None", *fields: Any) -> "Frame":
        """A frame with these fields, in the order above. With `waiting` too, an `EarlyFrame`."""
        frame = EarlyFrame(fields[6]) if len(fields) > 6 else Frame()
        frame.previous = previous
        frame.move, frame.diff, frame.state, frame.drawn, frame.gave_away, frame.sealed = fields[:6]
        return frame

    def fields(self) -> tuple[Any, ...]:
        """What `of` takes after `previous`."""
        return self.move, self.diff, self.state, self.drawn, self.gave_away, self.sealed

    @property
    def is_ending(self) -> bool:
        """Whether `Game.end` led here, rather than a move."""
        return self.diff._kind == "end"

    @property
    def mover(self) -> str | None:
        """Who made the move."""
        return None if self.previous is None else self.previous.diff._player

    def chain(self) -> "list[Frame]":
        """Every frame from the start of the game to this one."""
        frames = [self]
        while (previous := frames[-1].previous) is not None:
            frames.append(previous)
        return frames[::-1]

    def first_cells(self) -> dict[Position, Any]:
        """What each cell that has changed held at the start."""
        return {at: before for frame in reversed(self.chain()) for at, before, _ in frame.diff}

    def move_seen_by(self, seat: str | None) -> Any:
        """The move itself if `seat` made it, or else what a spectator was shown."""
        return self.move if self.mover == seat else self.diff.move


class EarlyFrame(Frame):
    """The frame after a simultaneous move that was sealed before its player's turn."""

    __slots__ = ("waiting",)

    is_early = True

    def __init__(self, waiting: tuple[str, ...] = ()) -> None:
        self.waiting = waiting
        """Who had yet to choose before this move, in the order of their turns."""

    def fields(self) -> tuple[Any, ...]:
        return *super().fields(), self.waiting

    @property
    def mover(self) -> str:
        return self.sealed[-1][0]


Undone: TypeAlias = "tuple[Frame, Undone] | None"
"""The frames to redo, as a linked list with the next one first."""


def unstack(undone: Undone) -> list[Frame]:
    frames = []
    while undone is not None:
        frame, undone = undone
        frames.append(frame)
    return frames


def flatten(frame: Frame, undone: Undone) -> tuple[list[tuple[Any, ...]], int]:
    """The frames without their links, which are too deep to pickle, and the present's index."""
    played = frame.chain()
    frames = played + unstack(undone)
    return [each.fields() for each in frames], len(played) - 1


def relink(flat: Iterable[tuple[Any, ...]], present: int) -> tuple[Frame, Undone]:
    frames: list[Frame] = []
    for fields in flat:
        frames.append(Frame.of(frames[-1] if frames else None, *fields))
    undone: Undone = None
    for frame in reversed(frames[present + 1 :]):
        undone = frame, undone
    return frames[present], undone


def in_turn_order(last: Frame) -> list[Frame]:
    """The frames of the moves played, with each round in the order that `Game.play` takes it."""
    frames = last.chain()[1 : -1 if last.is_ending else None]
    if EarlyFrame in map(type, frames):
        for start, frame in reversed(list(enumerate(frames))):
            if isinstance(frame, EarlyFrame):
                rest = slice(start, start + len(frame.waiting))
                turns: dict[str | None, int] = {who: n for n, who in enumerate(frame.waiting)}
                frames[rest] = sorted(frames[rest], key=lambda each: turns[each.mover])
    return frames


def history_seen_by(last: Frame, seat: str | None) -> tuple[Any, ...]:
    """The moves as `seat` knows them. Sealed moves are shown once their round is resolved."""
    seen, is_revealed = {}, False
    for frame in reversed(last.chain()[1:]):
        if not (frame.sealed or frame.is_ending):
            is_revealed = frame.move == frame.diff.move
        seen[frame] = frame.move if is_revealed else frame.move_seen_by(seat)
    return tuple([seen[frame] for frame in in_turn_order(last)])
