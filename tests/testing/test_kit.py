import enum

import attrs
import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import invariant, run_state_machine_as_test

import gridkit
from gridkit import OptionsError, Registry, testing
from gridkit.testing import GameMachine, check_game
from tests.helpers import ALL_GAMES, NEW_GAMES
from tests.testing import broken
from tests.testing.symmetries import SYMMETRIES

QUICK_GAMES = ["connect-four", "minesweeper", "tron"]
EVERY_GAME = [
    pytest.param(name, marks=[pytest.mark.slow] * (name not in QUICK_GAMES))
    for name in ALL_GAMES + NEW_GAMES
]


@pytest.mark.slow
@pytest.mark.parametrize("name", ALL_GAMES + NEW_GAMES)
def test_every_game_keeps_every_law(name, light_effort):
    report = check_game(name, symmetries=SYMMETRIES.get(name, ()))
    assert report.checks["unlisted-moves-are-refused"] > 0
    assert report.lines[0] > report.lines[1] / 3


def test_the_game_that_the_mistakes_are_made_on_is_sound(light_effort):
    check_game(broken.Sound, options={"size": 4})


def marked(rules):
    is_slow = rules in (broken.NeverEnds, broken.StringHash, broken.Calendar)
    return pytest.param(rules, marks=[pytest.mark.slow] * is_slow, id=rules.name)


@pytest.mark.parametrize("rules", list(map(marked, broken.BROKEN)))
def test_each_mistake_is_caught_by_the_right_law(rules, request):
    if broken.BROKEN[rules] == "same-in-another-process":  # It comes after a whole run.
        request.getfixturevalue("light_effort")
    with pytest.raises(
        AssertionError, match=f'{rules.name} breaks the law "{broken.BROKEN[rules]}"'
    ):
        check_game(rules)


@pytest.mark.parametrize(
    "law", ["undo-restores-everything", "refusal-changes-nothing", "games-can-be-ended"]
)
def test_laws_that_the_engine_upholds_fail_for_rules_that_go_round_it(law):
    with pytest.raises(AssertionError, match=law):
        check_game(broken.StateOnRules, laws=[law])


def test_the_law_of_diffs_fails_for_rules_that_write_to_the_board():
    class Vandal(broken.Sound):
        def cell(self, turn):
            turn.board._cells[0] = len(self.legal_moves(turn))
            return turn.player

    with pytest.raises(AssertionError, match="diffs-are-exact"):
        check_game(Vandal, laws=["diffs-are-exact"])


def test_a_failure_shrinks_to_code_that_can_be_pasted():
    registry = Registry()
    registry.register(broken.MisspeltWinner)
    with pytest.raises(AssertionError) as caught:
        check_game("misspelt-winner", options={"size": 6}, registry=registry)
    exec(str(caught.value).split("To see it:")[1], names := {})
    assert names["game"].outcome.winner == "x"
    assert len(names["game"].history) == 5


@pytest.mark.parametrize(
    "given",
    [
        {"name": broken.MisspeltWinner, "options": {"size": 4}},
        {"name": broken.MisspeltWinner(size=4)},
        {"name": broken.MisspeltWinner(size=5), "options": {"size": 4}},
    ],
)
def test_a_class_and_an_object_are_checked_alike_and_their_code_runs(given):
    with pytest.raises(AssertionError) as caught:
        check_game(**given, laws=["players-are-real"])
    exec(str(caught.value).split("To see it:")[1], names := {})
    assert (names["game"].outcome.winner, names["game"].board.rows) == ("x", 4)


class Mark(enum.Enum):
    CROSS, STAR = "cross", "star"


@attrs.frozen
class Marked(broken.MisspeltWinner):
    mark: Mark = Mark.CROSS


def test_the_code_to_paste_runs_with_an_option_that_is_no_json_value():
    with pytest.raises(AssertionError) as caught:
        check_game(Marked(mark=Mark.STAR), laws=["players-are-real"])
    exec(str(caught.value).split("To see it:")[1], names := {})
    assert (names["game"].outcome.winner, names["game"].rules.mark) == ("x", Mark.STAR)


def test_what_is_no_game_is_refused():
    with pytest.raises(gridkit.UnknownGameError, match=r"pass its \.rules"):
        check_game(gridkit.create("clicker"))


def test_games_are_played_to_their_end_however_long():
    class LateCrash(broken.Sound):
        def ending(self, turn, move):
            return None if len(self.legal_moves(turn)) > 1 else 1 // 0

    with pytest.raises(AssertionError, match=r"rules-never-raise.*ZeroDivisionError"):
        check_game(LateCrash, options={"size": 8}, laws=["rules-never-raise"])


def test_rules_that_another_process_cannot_import_say_what_went_unchecked(light_effort):
    class Local(broken.Sound):
        pass

    with pytest.warns(UserWarning, match="is not checked") as warned:
        check_game(Local)
    laws = [str(warning.message).split('"')[1] for warning in warned]
    assert laws == ["pickles-round-trip", "same-in-another-process"]


def test_asking_for_no_check_is_an_error():
    with pytest.raises(OptionsError, match='did you mean "games-end"'):
        check_game("clicker", laws=["game-ends"])
    with pytest.raises(OptionsError, match="check nothing"):
        check_game("clicker", laws=[])
    with pytest.raises(OptionsError, match="effort must be an integer from 1"):
        check_game("clicker", effort=0)


@pytest.mark.parametrize("name", EVERY_GAME)
@settings(max_examples=8)
@given(data=st.data())
def test_the_strategies_give_what_they_say(name, data):
    options = st.just({"size": 4}) if name == "sudoku" else testing.options(name)
    game = data.draw(testing.games(name, options=options, max_moves=10))
    assert data.draw(testing.positions(game.board)) in game.board
    assert not game.can_play(data.draw(testing.illegal_moves(game)))
    assert game.is_over or game.can_play(data.draw(testing.legal_moves(game)))


def test_rare_games_reach_what_short_random_ones_do_not(light_effort):
    drawn = find(
        testing.rare_games(broken.Sound), lambda game: game.outcome and game.outcome.is_draw
    )
    assert len(drawn.history) == 9


def test_a_test_may_play_on_in_a_rare_game_without_changing_the_next(light_effort):
    @given(testing.rare_games(broken.Sound(size=4)))
    def play_on(game):
        assert (game.board.rows, game.can_redo) == (4, False)
        if game.can_undo:
            game.undo()

    play_on()


def test_rare_games_report_rules_that_crash(light_effort):
    with pytest.raises(AssertionError, match="rules-never-raise"):
        find(testing.rare_games(broken.WritesOffTheBoard), bool)


@given(testing.options("sudoku"))
def test_drawn_options_are_valid(options):
    assert gridkit.games()["sudoku"].configure(**options).size >= 3


QUICK = settings(max_examples=5, stateful_step_count=20)


@pytest.mark.parametrize("name", EVERY_GAME)
def test_every_game_survives_the_state_machine(name):
    run_state_machine_as_test(type("Machine", (GameMachine,), {"name": name}), settings=QUICK)


def test_an_author_can_extend_the_state_machine():
    class NoTowers(GameMachine):
        name = "connect-four"

        @invariant()
        def second_row_is_empty(self):
            assert set(self.game.board.to_rows()[4]) == {None}, "a tower"

    with pytest.raises(AssertionError, match="a tower"):
        run_state_machine_as_test(NoTowers, settings=settings(QUICK, max_examples=30))
