"""A Hypothesis state machine that drives a game as a user might."""

import pickle
from collections.abc import Mapping
from typing import Any, ClassVar

from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from gridkit._engine.game import Game
from gridkit._registry.registry import AnyRules, Registry
from gridkit._saving.saves import dumps, loads
from gridkit._values.diff import Diff
from gridkit._values.errors import IllegalMoveError, NotationError
from gridkit.testing._strategies.strategies import illegal_moves, legal_moves, seeds
from gridkit.testing._trials.comparing import require_same, standing
from gridkit.testing._trials.subject import subject_for
from gridkit.testing._trials.trial import BrokenLawError, require


class GameMachine(RuleBasedStateMachine):
    """Plays, refuses, undoes, redoes, restarts, copies, pickles and saves, in any order.

    After each step, a mirror fed only diffs must equal the board, and the position must be what it
    was when the same moves were first played. Subclass it, set `name`, and add rules and
    invariants of your own about `self.game`. Its `TestCase` is the test.
    """

    name: ClassVar[AnyRules]
    options: ClassVar[Mapping[str, Any]] = {}
    registry: ClassVar[Registry | None] = None

    game: Game[Any, Any]

    @initialize(seed=seeds)
    def create_game(self, seed: int) -> None:
        subject = subject_for(self.name, self.options, self.registry)
        game, self._registry = (
            Game(subject.rules(), seed=seed, name=subject.info.name),
            subject.registry,
        )
        self._mirror = dict(game.board.items())
        self._seen: dict[tuple[Any, ...], dict[str, object]] = {}
        self._adopt(game)

    def _adopt(self, game: Game[Any, Any]) -> None:
        self.game = game
        game.subscribe(self._repaint)

    def _repaint(self, diff: Diff[Any, Any]) -> None:
        for position, before, after in diff:
            require(self._mirror[position] == before != after, f"{diff} is wrong at {position}")
            self._mirror[position] = after

    @precondition(lambda self: not self.game.is_over)
    @rule(data=st.data(), count=st.integers(1, 8))
    def play_moves(self, data: st.DataObject, count: int) -> None:
        for _ in range(count):
            if not self.game.is_over:
                self.game.play(data.draw(legal_moves(self.game), label="move"))
                self.same_moves_give_the_same_position()

    @rule(data=st.data())
    def try_an_illegal_move(self, data: st.DataObject) -> None:
        move = data.draw(illegal_moves(self.game), label="illegal move")
        try:
            self.game.play(move)
        except (IllegalMoveError, NotationError) as error:
            note(f"refused: {error}")
        else:
            raise BrokenLawError(f"play accepts {move!r}, which is not listed")

    @precondition(lambda self: self.game.can_undo)
    @rule()
    def undo_a_move(self) -> None:
        self.game.undo()

    @precondition(lambda self: self.game.can_redo)
    @rule()
    def redo_a_move(self) -> None:
        self.game.redo()

    @rule(way=st.sampled_from(["copy", "pickle", "save", "restart"]))
    def carry_on_after(self, way: str) -> None:
        if way == "restart":
            self.game.restart()
        elif way == "save":
            self._adopt(loads(dumps(self.game), registry=self._registry))
        else:
            self._adopt(
                self.game.copy() if way == "copy" else pickle.loads(pickle.dumps(self.game))
            )

    @invariant()
    def mirror_equals_the_board(self) -> None:
        require(self._mirror == dict(self.game.board.items()), "the mirror differs from the board")

    @invariant()
    def same_moves_give_the_same_position(self) -> None:
        first = self._seen.setdefault(self.game.history, standing(self.game))
        require_same(self.game, first, "on coming back to the same moves")
