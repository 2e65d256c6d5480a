"""A position that can be stepped, with no diff, clock or history. Searches play on these."""

from collections.abc import Hashable
from typing import Any, Generic

from gridkit._rules.rules import Rules, listed
from gridkit._rules.turn import KEEP, Sealed, Turn
from gridkit._values.board import Board, CellT
from gridkit._values.diff import MoveT, Status
from gridkit._values.errors import GridkitError
from gridkit._values.outcome import Outcome, payoffs
from gridkit._values.plain import plain
from gridkit._values.random import Random


class BarePosition(Generic[CellT, MoveT]):
    """The rules, the turn that they see, and the outcome. It has its own copy of the board."""

    __slots__ = ("outcome", "rules", "status", "turn", "undrawn")

    def __init__(
        self,
        rules: Rules[CellT, MoveT],
        board: Board[CellT],
        player: Any,
        state: Any,
        score: int | None,
        random: Random,
        outcome: Outcome | None,
        sealed: Sealed = (),
        status: Status | None = None,
        undrawn: int = -1,
    ) -> None:
        self.rules, self.outcome = rules, outcome
        self.status = status
        """As the rules last gave it. `Game.play` leaves that of the game's own position stale."""
        self.undrawn = undrawn
        """What `turn.random` would be at if the game had drawn nothing; -1 if that is unknown."""
        self.turn: Turn[CellT] = Turn(board._live_copy(), player, state, score, random)
        self.turn._rules, self.turn._sealed = rules, sealed

    def legal_moves(self) -> tuple[MoveT, ...]:
        return () if self.outcome is not None else listed(self.rules, self.turn)

    def moves_of(self, player: str) -> tuple[MoveT, ...]:
        """What `player` may choose in this round of simultaneous moves."""
        turn = self.turn
        as_mover = Turn(turn.board, player, turn.state, turn.score, turn.random)
        return tuple(self.rules.legal_moves(as_mover))

    def advance(self, move: MoveT) -> None:
        """Play a legal move in place, unchecked. If it raises, the position is of no more use."""
        turn: Any = self.turn  # Final to rules, but the engine's to assign.
        step = self.rules.apply(turn, move)
        if step.update is not None:
            turn.state = step.update(turn.state)
        elif step.state is not KEEP:
            turn.state = step.state
        turn.board._put(step.cells)
        turn._moves, turn._sealed = None, step._sealed
        if step.score is not None:
            turn.score = step.score
        if step.status is not None:
            self.status = step.status
        if step.outcome is not None:
            self.outcome, turn.player = step.outcome, None
        elif step.player:
            turn.player = step.player

    def copy(self) -> "BarePosition[CellT, MoveT]":
        """The same position, with the same secrets and future random draws."""
        turn = self.turn
        twin = self._with(turn.state, Random(turn.random._state), turn._sealed, self.undrawn)
        twin.turn._moves = turn._moves
        return twin

    def imagine(self, random: Random, player: str | None = None) -> "BarePosition[CellT, MoveT]":
        """A position that looks the same to `player`, who is by default the one to move.

        What they cannot know is drawn from `random`, which the new position goes on to use.
        """
        turn, rules = self.turn, self.rules
        player, state = player or turn.player, turn.state
        undrawn = random._state if turn.random._state == self.undrawn else -1
        if rules.has_secrets and self.outcome is None:
            state = rules.redeal(Turn(turn.board, player, state, turn.score, random))
        twin = self._with(state, random, (), undrawn)
        if turn._sealed:
            twin.turn._sealed = tuple(
                (mover, move if mover == player else random.choice(twin.moves_of(mover)))
                for mover, move in turn._sealed
            )
        elif state is turn.state:
            twin.turn._moves = turn._moves
        return twin

    def _with(
        self, state: Any, random: Random, sealed: Sealed, undrawn: int
    ) -> "BarePosition[CellT, MoveT]":
        turn = self.turn
        return BarePosition(
            self.rules, turn.board, turn.player, state, turn.score, random, self.outcome, sealed,
            self.status, undrawn,
        )  # fmt: skip

    def key(self) -> Hashable:
        """All that the rules can see, apart from the random numbers to come."""
        turn, state = self.turn, self.turn.state
        try:
            hash(state)
        except TypeError:  # Rules may keep a dict or a list that they never change.
            state = repr(plain(state))
        return turn.board._key(), turn.player, state, turn.score, turn._sealed, self.outcome

    def returns(self) -> dict[str, float]:
        if self.outcome is None:
            raise GridkitError("the game has no returns until it is over")
        return payoffs(self.outcome, self.rules.players, self.turn.score)
