"""What an author can claim of a game: a reference, invariants and symmetries."""

import attrs
import pytest

import gridkit
from gridkit import Board, Game, OptionsError, Outcome, Position, Start, Step, option
from gridkit.testing import check_game
from gridkit_example_pack.tron import Tron
from gridkit_example_pack.twenty48 import LEFT, Twenty48, Twenty48State
from tests.testing.broken import Sound, Take
from tests.testing.games.chess import Chess
from tests.testing.games.quoridor import Quoridor
from tests.testing.games.race import Race
from tests.testing.games.tricks import Tricks
from tests.testing.mistakes import ShowsTheMoversHand, but
from tests.testing.trial_games import ataxx, kalah, lines_of_action, pente

light = pytest.mark.usefixtures("light_effort")
TRIAL_GAMES = ataxx, kalah, lines_of_action, pente


def failure(rules, **arguments):
    """The message, and the game that its code reaches."""
    with pytest.raises(AssertionError) as caught:
        check_game(rules, laws=[], **arguments)
    exec(str(caught.value).split("To see it:")[1], names := {"starts": arguments.get("starts")})
    return str(caught.value), names["game"]


class NoDiagonals(Sound):
    def ending(self, turn, move):
        outcome = super().ending(turn, move)
        rows, cols = zip(*(outcome and outcome.positions) or [(0, 0)], strict=True)
        if len(set(rows)) > 1 < len(set(cols)):
            return Outcome.draw("full") if len(self.legal_moves(turn)) == 1 else None
        return outcome


class NoLastCorner(Sound):
    def legal_moves(self, turn):
        moves = super().legal_moves(turn)
        return moves[:-1] if len(moves) == 7 and moves[-1].position == (2, 2) else moves


class ShowsTheMover(Sound):
    def apply(self, turn, move):
        return but(super().apply(turn, move), status={"last": turn.player})


class MarksWithX(Sound):
    def cell(self, turn):
        return "X"


class MovesTwice(Sound):
    def apply(self, turn, move):
        return but(super().apply(turn, move), player=turn.player)


class Crashes(Sound):
    def cell(self, turn):
        return turn.player if turn.board[0, 0] is None else 1 // 0


@pytest.mark.parametrize(
    ("rules", "complaint", "moves"),
    [
        (NoDiagonals, "the result is undecided, but {'X': ", 5),
        (NoLastCorner, "only the reference allows r3c3", 2),
        (ShowsTheMover, "the status is {'last': 'X'}, but {} in the reference", 1),
        (MarksWithX, "which holds 'X' and not 'O'", 2),
        (MovesTwice, "the player to move is X, but O in the reference", 1),
    ],
)
def test_a_difference_from_the_reference_is_named_and_shrunk(rules, complaint, moves):
    message, game = failure(rules, reference=Sound)
    assert 'breaks the claim "agrees-with-reference"' in message
    assert complaint in message
    assert moves <= len(game.history) <= moves + 1


def test_a_crash_in_the_reference_is_not_put_down_to_the_game():
    message, _ = failure(Sound, reference=Crashes)
    assert "the reference fails to play" in message


def test_each_players_view_must_agree_with_the_reference():
    assert "sees differs from the reference's" in failure(ShowsTheMoversHand, reference=Tricks)[0]


@light
@pytest.mark.parametrize("reference", ["tic-tac-toe", Sound, Sound()])
def test_a_reference_is_a_name_a_class_or_an_object_and_sees_every_position(reference):
    report = check_game(Sound, laws=[], reference=reference)
    assert report.checks["agrees-with-reference"] >= report.positions > 20


@light
def test_cells_of_the_references_own_classes_agree_if_they_print_alike():
    class Piece(tuple):
        def __str__(self):
            return self[0]

    class Wordy(Sound):
        def apply(self, turn, move):
            cells = {at: cell and str(cell) for at, cell in turn.board.items()}
            plain = gridkit.Turn(turn.board.replace(cells), turn.player, None, None, turn.random)
            step = super().apply(plain, move)
            return Step(
                {move.position: Piece(turn.player)}, player=step.player, outcome=step.outcome
            )

    assert check_game(Sound, laws=[], reference=Wordy).positions > 20


@attrs.frozen
class Sized(Sound):
    size: int = option(3, low=3, high=4)


@attrs.frozen
class WrongWhenLarge(Sized):
    def cell(self, turn):
        return "X" if self.size == 4 else turn.player


@light
def test_the_reference_gets_the_options_that_it_has_and_sits_out_the_others():
    assert failure(WrongWhenLarge, reference=Sized)[1].board.rows == 4
    assert failure(WrongWhenLarge, reference=Sized())[1].board.rows == 4
    check_game(WrongWhenLarge, laws=[], reference="tic-tac-toe")
    with pytest.raises(OptionsError, match="the reference cannot take the game's options"):
        check_game(Sound(size=9), reference=Sized)


@light
def test_the_reference_starts_on_an_authors_board_too():
    board = Board.from_rows(["XX.", "OO.", "..."])
    message, _ = failure(MovesTwice, reference=Sound, starts=[board])
    assert "the player to move" in message
    start = Game(Race(), seed=1, board=Game(Race()).board.snapshot())
    with pytest.warns(UserWarning, match="the reference cannot start on a given board"):
        check_game(Race, laws=[], reference=Race, starts=[start])


def centre_is_free(game):
    assert game.board[1, 1] is None, "it is taken"


@pytest.mark.parametrize(
    ("invariant", "complaint"),
    [
        (centre_is_free, "centre_is_free raises AssertionError"),
        (lambda game: game.board[1, 1] is None, "invariants[1] returns False"),
        (lambda game: game.is_over or game.play("r2c2") is not None, "raises IllegalMoveError"),
    ],
)
def test_an_invariant_fails_by_raising_or_returning_false(invariant, complaint):
    message, game = failure(Sound, invariants=[lambda game: None, invariant])
    assert 'breaks the claim "invariants-hold"' in message
    assert complaint in message
    assert game.history == (Take(Position(1, 1)),)


@light
def test_an_invariant_sees_every_position_and_cannot_change_it():
    report = check_game(Sound, laws=["games-end"], invariants=lambda game: game.restart() and None)
    assert report.checks["invariants-hold"] >= report.positions > report.games * 3


@light
@pytest.mark.parametrize(
    "claim",
    [{"invariants": [centre_is_free]}, {"reference": Sound}, {"symmetries": ["quarter-turn"]}],
)
def test_a_claims_failure_is_kept_and_replayed_first(tmp_path, claim):
    _, first = failure(NoLastCorner, failures=tmp_path, **claim)
    _, again = failure(NoLastCorner, failures=tmp_path, seed=9, **claim)
    assert first.seed == again.seed
    check_game(NoLastCorner, laws=["moves-are-distinct"], failures=tmp_path)
    assert (tmp_path / "no-last-corner.json").exists()


@light
def test_only_a_report_without_claims_says_what_laws_cannot_know():
    laws = ["moves-are-distinct"]
    assert "Laws alone cannot know" in str(check_game(Sound, laws=laws)).splitlines()[-1]
    assert "Laws alone" not in str(check_game(Sound, laws=laws, symmetries="half-turn"))


class Digits(Sound):
    """Nothing in its cells tells whose they are."""

    def apply(self, turn, move):
        own = self.players.index(turn.player)
        line = turn.board.line_through(move.position, own, 3)
        ending = Outcome(turn.player, "three") if line else self.ending(turn, move)
        return Step({move.position: own}, player=self.players[1 - own], outcome=ending)


class DrawsGoToO(Sound):
    def ending(self, turn, move):
        outcome = super().ending(turn, move)
        return Outcome("O", "full") if outcome and outcome.is_draw else outcome


class Lopsided(Sound):
    def start(self, random):
        return Start(Board(3, 3, None).replace({(0, 0): "X"}), state=Position(0, 0))


class ScoresLessLeftwards(Twenty48):
    class Sliding(Twenty48State):
        def play(self, slide):
            self.score -= slide == LEFT
            super().play(slide)

    def new_state(self):
        return self.Sliding(self.size, self.goal)


class RedSurvivesACollision(Tron):
    def resolve(self, turn, moves):
        step = super().resolve(turn, moves)
        return but(step, outcome=Outcome("red", "")) if step.outcome else step


@light
@pytest.mark.parametrize(
    ("rules", "claims"),
    [
        (Digits, ["exchange-players", "quarter-turn + exchange-players"]),
        (Twenty48(size=3), ["quarter-turn"]),
        (Tron(size=5), ["half-turn + exchange-players"]),
        (Chess, ["mirror-top-bottom + exchange-players"]),
        ("connect-four", ["mirror-left-right", "exchange-players"]),
    ],
    ids=["unnamed owners", "chance", "rounds", "chess", "columns"],
)
def test_a_true_symmetry_holds_at_every_position(rules, claims):
    report = check_game(rules, laws=[], symmetries=claims)
    assert report.checks["symmetries-hold"] >= report.positions > 10


@pytest.mark.parametrize(
    ("rules", "claim", "complaint"),
    [
        (NoLastCorner, "mirror-left-right", "legal moves"),
        (DrawsGoToO, "exchange-players", "the result should be"),
        (MarksWithX, "exchange-players", "should hold 'O'"),
        (ScoresLessLeftwards(size=3), "mirror-left-right", "no move matches"),
        (RedSurvivesACollision(size=3), "half-turn + exchange-players", "the result should be"),
        ("connect-four", "mirror-top-bottom", "no move matches"),
    ],
    ids=["moves", "result", "cells", "chance", "rounds", "gravity"],
)
def test_a_false_symmetry_fails_with_both_boards(rules, claim, complaint):
    message, _ = failure(rules, symmetries=[claim])
    assert f'breaks the claim "symmetries-hold": under "{claim}"' in message
    assert complaint in message
    assert "Its image" in message


@pytest.mark.slow
@light
def test_moves_that_the_board_does_not_show_leave_a_symmetry_unchecked():
    with pytest.warns(UserWarning, match="name a place but change no cell"):
        check_game(Quoridor(size=5), laws=[], symmetries=["mirror-left-right"])


@pytest.mark.parametrize(
    ("rules", "claim", "reason"),
    [
        ("connect-four", {"symmetries": ["quarter-turn"]}, "needs a square board"),
        (Lopsided, {"symmetries": ["half-turn"]}, "keep a state but have no start_from"),
        (Sound, {"invariants": ["centre"]}, "an invariant is a function of a game"),
        (Sound, {"invariants": 3}, "an invariant is a function of a game"),
        (Sound, {"reference": 3}, "a name, a rules class or a rules object"),
    ],
)
def test_a_claim_that_does_not_apply_is_refused_before_any_play(rules, claim, reason):
    with pytest.raises(gridkit.GridkitError, match=reason):
        check_game(rules, **claim)


@pytest.mark.slow
@light
@pytest.mark.parametrize("module", TRIAL_GAMES, ids=lambda module: module.GAME.name)
def test_the_trial_games_keep_their_claims(module):
    assert check_game(module.GAME, laws=[], **module.CLAIMS).positions > 10


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "reference"),
    [(rules, module.CLAIMS["reference"]) for module in TRIAL_GAMES for rules in module.MISTAKES],
    ids=lambda rules: rules.name,
)
def test_each_mistake_in_the_trial_games_is_caught_given_a_reference(rules, reference):
    laws = ["equal-keys-have-one-future"] if rules is pente.WrongCache else []
    with pytest.raises(AssertionError, match=(laws or ["agrees-with-reference"])[0]):
        check_game(rules, laws=laws, reference=reference)
