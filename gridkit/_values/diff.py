"""What a move changed."""

from collections.abc import Iterator, Mapping
from typing import Any, Generic, Literal, Protocol, TypeAlias, TypeVar

from gridkit._values.board import CellT, Change
from gridkit._values.outcome import Outcome
from gridkit._values.plain import plain
from gridkit._values.position import Position


class Move(Protocol):
    """An immutable, hashable value whose `str()` is its notation.

    Moves of different types must not compare equal, so use a frozen attrs class or dataclass
    rather than a tuple.
    """

    def __hash__(self) -> int: ...
    def __str__(self) -> str: ...


MoveT = TypeVar("MoveT", bound=Move)
Kind = Literal["play", "undo", "redo", "restart", "end"]
Status: TypeAlias = Mapping[str, str | int | float]


class Diff(Generic[CellT, MoveT]):
    """What one play, end, undo, redo or restart did. Only a game makes these; they are immutable.

    Iterate over it for its changes, at most one for each position. A pass changes no cells; its
    diff is empty but still truthy.
    """

    # Read-only properties over slots: a frozen attrs class would make each move a quarter slower.
    __slots__ = ("_changes", "_kind", "_move", "_outcome", "_player", "_rules", "_score", "_status")

    _changes: tuple[Change[CellT], ...]
    _kind: Kind
    _move: MoveT | None
    _player: str | None
    _outcome: Outcome | None
    _score: int | None
    _status: Status
    _rules: Any  # For the look of its cells.

    @property
    def kind(self) -> Kind:
        """One of "play", "undo", "redo", "restart" and "end"."""
        return self._kind

    @property
    def move(self) -> MoveT | None:
        """The move played or taken back; `None` for a restart, and for `Game.end` or its undo.

        For a move that the viewer may not know, it is the text that the rules announce instead.
        """
        return self._move

    @property
    def player(self) -> str | None:
        """Who is to move afterwards; `None` if the game is then over."""
        return self._player

    @property
    def outcome(self) -> Outcome | None:
        """The game's outcome afterwards."""
        return self._outcome

    @property
    def score(self) -> int | None:
        """The game's score afterwards."""
        return self._score

    @property
    def status(self) -> Status:
        """The game's whole status afterwards."""
        return dict(self._status)

    @property
    def positions(self) -> tuple[Position, ...]:
        """The positions that changed."""
        return tuple(change.position for change in self._changes)

    def to_json(self) -> dict[str, Any]:
        """The diff as JSON values, with each change's `look`, and `status` if the game has one."""
        return {
            "kind": self._kind,
            "move": None if self._move is None else str(self._move),
            "player": self._player,
            "outcome": None if self._outcome is None else self._outcome.to_json(),
            "score": plain(self._score),
            **({"status": status_json(self._status)} if self._status else {}),
            "changes": [
                {**cell_json(self._rules, position, after), "before": plain(before)}
                for position, before, after in self._changes
            ],
        }

    def __iter__(self) -> Iterator[Change[CellT]]:
        return iter(self._changes)

    def __len__(self) -> int:
        return len(self._changes)

    def __bool__(self) -> bool:
        return True

    def _key(self) -> tuple[object, ...]:
        return self._kind, self._move, self._changes, self._player, self._outcome, self._score

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Diff):
            return NotImplemented
        return self._key() == other._key() and self.status == other.status

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[Any, ...]:
        return make_diff, (*self._key(), self.status, self._rules)

    def __repr__(self) -> str:
        move = "" if self._move is None else f" {self._move}"
        return f"<Diff {self._kind}{move}: {len(self)} changed>"


def status_json(status: Status) -> dict[str, Any]:
    """A status as JSON, in the order that the rules gave its labels."""
    return {str(label): plain(value) for label, value in status.items()}


def cell_json(rules: Any, position: Position, cell: object) -> dict[str, Any]:
    look = rules.look(position, cell)
    return {"position": list(position), "after": plain(cell), "look": look.to_json()}


def make_diff(
    kind: Kind,
    move: Any,
    changes: tuple[Change[CellT], ...],
    player: str | None,
    outcome: Outcome | None,
    score: int | None,
    status: Status,
    rules: object,
) -> Diff[CellT, MoveT]:
    diff: Diff[CellT, MoveT] = Diff()
    diff._kind = kind
    diff._move = move
    diff._changes = changes
    diff._player = player
    diff._outcome = outcome
    diff._score = score
    diff._status = status
    diff._rules = rules
    return diff
