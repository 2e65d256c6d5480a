import warnings

import attrs
import pytest

from gridkit import Board, Outcome, Position, Rules, Start, Step, option
from gridkit._engine.internal import game_of
from gridkit.compiled import State, compile_rules
from gridkit.testing import LAWS, check_game
from gridkit.testing._check import judge
from gridkit.testing._trials.subject import subject_for
from tests.helpers import needs_numba
from tests.testing import broken, mistakes
from tests.testing.games import chess, ko, quoridor, race, tricks
from tests.testing.trial_games import pente

IN_THIS_PROCESS = [law for law in LAWS if not law.startswith("same-")]
SOUND = [chess.Chess, quoridor.Quoridor, ko.Ko, tricks.Tricks, race.Race]
SOUND += [
    mistakes.Hunt,
    mistakes.Meet,
    mistakes.Fill,
    mistakes.Eat,
    mistakes.Shun,
    mistakes.Scribble,
]


def assert_caught(rules):
    with pytest.raises(AssertionError, match=f'the law "({"|".join(mistakes.MISTAKES[rules])})"'):
        check_game(rules, laws=IN_THIS_PROCESS, effort=4)  # It stops at the failure.


@pytest.mark.slow
@pytest.mark.parametrize("rules", mistakes.MISTAKES, ids=lambda rules: rules.name)
def test_each_subtle_mistake_is_caught_by_its_law(rules):
    assert_caught(rules)


@pytest.mark.slow
@pytest.mark.parametrize("rules", SOUND, ids=lambda rules: rules.name)
def test_the_games_that_they_are_made_on_are_sound(rules):
    verdict = judge(subject_for(rules), IN_THIS_PROCESS, effort=0.3)
    assert (verdict.errors, verdict.advice) == ({}, [])
    assert verdict.report.positions > 20


@pytest.mark.parametrize("rules", [mistakes.KnowsTheTreasure, mistakes.ShowsTheMoversHand])
def test_a_leaked_secret_is_caught(rules):
    assert_caught(rules)


@pytest.mark.slow
@needs_numba
def test_array_rules_must_play_the_same_when_compiled(light_effort):
    assert check_game(mistakes.Scribble, laws=["same-when-compiled"]).checks["same-when-compiled"]
    with pytest.raises(AssertionError, match=r'"same-when-compiled": compiled, .*64 bits'):
        check_game(mistakes.Overflows, laws=["same-when-compiled"])


@pytest.mark.slow
@needs_numba
def test_a_field_that_no_move_shows_must_be_the_same_when_compiled(light_effort, monkeypatch):
    def compile_and_change_a_global(rules):
        compile_rules(rules)
        monkeypatch.setattr(mistakes, "FACTOR", 7)

    monkeypatch.setattr("gridkit.testing._laws.compiled.compile_rules", compile_and_change_a_global)
    with pytest.raises(AssertionError, match="compiled, there is a difference in the field hash"):
        check_game(mistakes.Hashes, laws=["same-when-compiled"])


@pytest.mark.parametrize(
    ("rules", "law"),
    [
        (mistakes.EncodesTooLittle, "judge-and-encoding-agree"),
        (mistakes.LeavesACellOpen, "generated-puzzles-are-unique"),
    ],
)
def test_a_puzzles_constraints_are_checked(rules, law, light_effort):
    pytest.importorskip("pysat")
    assert check_game(mistakes.Copy, laws=[law]).checks[law]
    with pytest.raises(AssertionError, match=law):
        check_game(rules, laws=[law])


def test_a_description_that_tells_a_secret_is_caught(monkeypatch, light_effort):
    laws = ["descriptions-keep-secrets"]
    assert check_game(mistakes.Hunt, laws=laws).checks[laws[0]]
    monkeypatch.setattr("gridkit.draw.describe", lambda view: str(game_of(view).turn.state))
    with pytest.raises(AssertionError, match="player is told 'Position"):
        check_game(mistakes.Hunt, laws=laws)


def test_every_law_is_shown_to_fail():
    planted = {
        *broken.BROKEN.values(),
        *(law for laws in mistakes.MISTAKES.values() for law in laws),
    }
    assert set(LAWS) - planted == {  # Each of these has a test of its own.
        "descriptions-keep-secrets", "diffs-are-exact", "games-can-be-ended",
        "generated-puzzles-are-unique", "judge-and-encoding-agree", "refusal-changes-nothing",
        "same-when-compiled", "undo-restores-everything",
    }  # fmt: skip


@pytest.mark.slow
def test_history_that_may_be_a_mistake_is_a_warning_until_the_game_names_it(light_effort):
    class Unnamed(pente.PenteState):
        load = State.load

    class Named(Unnamed):
        from_history = ("pairs",)

    laws = ["own-boards-start"]
    with pytest.warns(UserWarning, match="another pairs.* name it in `from_history`"):
        check_game(type("Pente", (pente.Pente,), {"state": Unnamed}), laws=laws, effort=4)
    with warnings.catch_warnings(action="error"):
        check_game(type("Pente", (pente.Pente,), {"state": Named}), laws=laws, effort=4)


class ChecksItsMoves(broken.Sound):
    def why_illegal(self, turn, move):
        return None if move in self.legal_moves(turn) else "that cell is not free"

    def apply(self, turn, move):
        return super().apply(turn, type(move)(Position(*move.position)))


def test_a_move_that_plays_but_cannot_be_saved_is_a_warning(light_effort):
    with pytest.warns(UserWarning, match="plain pair, the move Take plays but cannot be saved"):
        check_game(ChecksItsMoves, laws=["equal-moves-play-alike"])


def test_a_move_that_would_be_saved_as_other_text_is_a_failure(light_effort):
    class Plain(broken.Take):
        def __str__(self):
            return str(self.position)

    class Misspelt(ChecksItsMoves):
        def legal_moves(self, turn):
            return [Plain(move.position) for move in super().legal_moves(turn)]

    with pytest.raises(AssertionError, match=r'plays, but is saved as "\(\d, \d\)"'):
        check_game(Misspelt, laws=["equal-moves-play-alike"])


class Corridor(Rules):
    """A puzzle with a dead end: one step left, and the way right is closed for good."""

    def start(self, random):
        return Start(Board(1, 30, None), state=0)

    def legal_moves(self, turn):
        return [race.Advance(0), race.Advance(1)]

    def apply(self, turn, move):
        at = turn.state + 1 if move.col and turn.state >= 0 else -1
        return Step(
            {(0, max(at, 0)): at}, state=at, outcome=Outcome("player", "out") if at == 29 else None
        )

    def finishing_move(self, turn):
        return race.Advance(1) if turn.state >= 0 else None


def test_a_puzzle_with_dead_ends_passes(light_effort):
    assert check_game(Corridor, laws=IN_THIS_PROCESS).checks["games-end"] > 0


def test_a_game_that_never_ends_fails_that_law_alone_and_shows_moves(light_effort):
    class Lost(Corridor):
        finishing_move = Rules.finishing_move

    with pytest.raises(AssertionError, match=r"(?s)games-end.*for move in \['"):
        check_game(Lost, laws=["games-end"])
    assert check_game(Lost, laws=["moves-are-distinct"]).checks["moves-are-distinct"] > 50


def test_a_law_that_no_position_reaches_does_not_pass(light_effort):
    class NeverStarts(broken.Sound):
        def start(self, random):
            raise KeyError("board")

    with pytest.raises(AssertionError, match="every-preset-starts"):
        check_game(NeverStarts, laws=["moves-are-distinct"])


def test_an_option_with_a_vast_range_is_not_tried_at_its_top(light_effort):
    @attrs.frozen
    class Vast(broken.Sound):
        size: int = option(3, low=3, high=10**6)

    assert check_game(Vast, laws=["every-preset-starts"]).checks["every-preset-starts"] > 3


def test_an_error_in_the_kit_is_not_put_down_to_the_game(monkeypatch):
    monkeypatch.setattr("gridkit.testing._laws.moves.overrides", None)
    with pytest.raises(AssertionError, match="The kit itself raised that"):
        check_game(broken.Sound, laws=["unlisted-moves-are-refused"])
