"""The example games on array rules: beside OpenSpiel, beside release 1.0, and their fine points."""

import hashlib
import json
import random

import pytest

import gridkit
from gridkit import Board, Game, IllegalMoveError, OptionsError, Random
from gridkit.compiled import set_backend
from gridkit_example_pack import checkers, reversi, twenty48
from gridkit_example_pack.breakthrough import Breakthrough
from gridkit_example_pack.go import Go
from gridkit_example_pack.hex import Hex
from tests.helpers import played

STONES = {"b": "black", "w": "white", ".": None}


@pytest.fixture(autouse=True)
def as_python():
    """tests/compiled shows that the compiled games are the same."""
    with set_backend("python"):
        yield


def board(*rows):
    return Board.from_rows([[STONES[mark] for mark in row] for row in rows])


def released_digest(name, options):
    """A hash of all that release 1.0 showed of four random games."""
    seen = []
    for seed in range(4):
        game, choice = gridkit.create(name, seed=seed, **options), random.Random(seed).choice
        seen += [game.options, list(map(str, game.rules.all_moves() or ()))]
        while not game.is_over:
            diff = game.play(choice(moves := game.legal_moves()))
            changes = [(at, repr(old), repr(new)) for at, old, new in diff]
            features = [list(map(float, game.rules.features(change.after))) for change in diff]
            seen.append([list(map(repr, moves)), str(diff.move), changes, features, diff.score])
        seen.append([game.outcome.winner, game.outcome.reason, game.outcome.positions])
    return hashlib.sha256(json.dumps(seen).encode()).hexdigest()[:16]


RELEASED = [
    ("connect-four", {}, "6bb1298c34225e36"),
    ("connect-four", {"cols": 70, "rows": 70, "connect": 3}, "a28197a23b936d43"),
    ("reversi", {}, "2dd33c06dbfcd69f"),
    ("reversi", {"size": 4}, "f4f8b259473e0862"),
    ("checkers", {}, "787df6c3e686b3e5"),
    ("checkers", {"draw_after": 2}, "a45181288919565c"),
    ("2048", {}, "b2e936bee47451f5"),
    ("2048", {"size": 3, "goal": 16}, "90e67c8b90fde167"),
]


@pytest.mark.parametrize(("name", "options", "digest"), RELEASED)
def test_moves_diffs_seeds_and_outcomes_are_as_released(name, options, digest):
    assert released_digest(name, options) == digest


def test_the_functions_on_boards_agree_with_the_games():
    choice = random.Random(0).choice
    game = gridkit.create("reversi", "small")
    while not game.is_over and (places := reversi.openings(game.board, game.player)):
        assert places == [move.position for move in game.legal_moves()]
        flips = list(reversi.flips(game.board, at := choice(places), game.player))
        assert game.play(reversi.Place(at)).positions == (at, *flips)
    game = gridkit.create("checkers")
    while not game.is_over:
        assert checkers.moves(game.board, game.player) == list(game.legal_moves())
        game.play(choice(game.legal_moves()))
    game = gridkit.create("2048", seed=0)
    while not game.is_over:
        cells, points = twenty48.shift(game.board, slide := choice(game.legal_moves()))
        slid, score = game.board.replace(cells), game.score + points
        tile = twenty48.new_tile(slid, Random(game.turn.random._state))
        assert (game.play(slide).score, game.board) == (score, slid.replace(tile))
    assert not hasattr(reversi, "shift")


def test_statuses_count_what_players_count():
    assert played("reversi", "d3").status == {"black": 4, "white": 1}
    assert played("2048", "", seed=0).status == {"highest tile": 2}
    game = played("checkers", "11-15 22-18")
    assert game.status == {"black": 12, "white": 12, "capture": "forced"}
    with pytest.raises(IllegalMoveError, match="a capture must be taken"):
        game.play(checkers.Move([(2, 1), (3, 0)]))


# Hex


def test_hex_is_won_by_joining_ones_own_sides():
    game = played("hex", "b1 a1 a2 c1 a3", size=3)
    assert (game.outcome.winner, game.outcome.reason) == ("black", "black joined top and bottom")
    assert game.outcome.positions == ((0, 1), (1, 0), (2, 0))
    assert not played("hex", "a1 a2 b1 a3 c1", size=3).is_over
    assert Game(Hex(2), board=board("b.", "ww")).outcome.reason == "white joined left and right"


def test_the_swap_mirrors_the_first_stone_and_is_offered_once():
    game = played("hex", "c1", size=3, swap=True)
    assert list(game.play("swap")) == [((0, 2), "black", None), ((2, 0), None, "white")]
    assert (game.player, game.can_play("swap"), game.can_play("c1")) == ("black", False, True)
    assert not played("hex", "c1", size=3).can_play("swap")


def test_hex_positions_reached_in_another_order_have_equal_keys():
    assert played("hex", "a1 c3 b1 c2 a2").key() == played("hex", "a2 c2 b1 c3 a1").key()


# Go


def test_go_captures_and_refuses_suicide_and_ko():
    game = Game(Go(4), board=board(".bw.", "bw.w", ".bw.", "...."))
    assert len(game.play("c3")) == 2
    assert game.status == {"black captures": 1, "white captures": 0, "komi": "7.5"}
    for move, why in {"b3": "would repeat", "a4": "would be suicide", "b4": "is taken"}.items():
        with pytest.raises(IllegalMoveError, match=f"{move} {why}"):
            game.play(move)
    game.play("d1"), game.play("a1")
    assert len(game.play("b3")) == 2


def test_go_counts_area_with_komi_after_two_passes():
    rows = [".bw..", ".bw..", ".b.w.", ".bw..", ".bw.."]
    for komi, winner, reason in [
        (0.5, "white", "14.5 points to 10"),
        (-4, None, "10 points to 10"),
    ]:
        game = Game(Go(5, komi), board=board(*rows))
        assert game.play("pass").status["last move"] == "pass"
        assert "every stone counts as alive" in game.status["another pass"]
        count = f"black: stones 5, territory 5; white: stones 5, territory 9, komi {komi}"
        assert game.play("pass").outcome.winner == winner
        assert game.outcome.reason == f"{reason} ({count})"


def test_the_simple_ko_rule_forbids_only_the_immediate_recapture():
    game = Game(Go(4, ko="simple"), board=board(".bw.", "bw.w", ".bw.", "...."))
    game.play("c3")
    with pytest.raises(IllegalMoveError, match="ko"):
        game.play("b3")
    game.play("d1"), game.play("a1")
    assert len(game.play("b3")) == 2


def test_a_longer_repetition_is_legal_under_the_simple_ko_rule_alone():
    cycle = "a1 b2 b1 a2 a1 b1"
    assert played("go", cycle, size=2, ko="simple").can_play("a1")
    assert not played("go", cycle, size=2).can_play("a1")


def test_go_refuses_a_board_with_a_dead_stone():
    with pytest.raises(OptionsError, match="r1c1 has no liberty"):
        Game(Go(2), board=board("bw", "w."))


# Breakthrough


def test_breakthrough_captures_only_diagonally_and_is_won_by_the_last_piece_too():
    rows = ["........"] * 3, ["...b....", "..ww...."], ["........"] * 3
    game = Game(Breakthrough(), board=board(*rows[0], *rows[1], *rows[2]))
    assert list(map(str, game.legal_moves())) == ["d5-c4", "d5-e4"]
    game = Game(Breakthrough(), board=game.board.replace({(4, 3): None}))
    assert game.play("d5-c4").outcome.reason == "black captured every piece"


# OpenSpiel


def spiel_name(name, state, action):
    text = state.action_to_string(action).lower()
    if name == "breakthrough":
        return f"{text[:2]}-{text[2:4]}"
    return text.split()[-1]


def would_repeat(game, text):
    try:
        game.copy().play(text)
    except IllegalMoveError as error:
        return "repeat an earlier position" in str(error)
    return False


@pytest.mark.parametrize(
    ("name", "options", "peer", "games"),
    [
        ("hex", {}, "hex(board_size=11)", 5),
        ("hex", {"size": 3, "swap": True}, "hex(board_size=3,swap=true)", 60),
        ("breakthrough", {}, "breakthrough", 15),
        ("go", {}, "go(board_size=9,komi=7.5)", 6),
        ("go", {"size": 5, "komi": 0.5}, "go(board_size=5,komi=0.5)", 40),
        ("go", {"size": 5, "komi": 0.5, "ko": "simple"}, "go(board_size=5,komi=0.5)", 40),
    ],
)
def test_random_games_agree_with_openspiel_move_by_move(name, options, peer, games):
    peer, choice = pytest.importorskip("pyspiel").load_game(peer), random.Random(0).choice
    for _ in range(games):
        game, state = gridkit.create(name, **options), peer.new_initial_state()
        while not state.is_terminal():
            theirs = {spiel_name(name, state, action): action for action in state.legal_actions()}
            ours = set(map(str, game.legal_moves()))
            assert ours <= theirs.keys()
            # Its go allows a repetition longer than a ko, and calls it a draw.
            assert all(would_repeat(game, text) for text in theirs.keys() - ours)
            assert "ko" not in options or ours == theirs.keys()
            assert game.player == game.players[state.current_player()]
            state.apply_action(theirs[str(game.play(choice(game.legal_moves())).move)])
        assert list(game.returns().values()) == state.returns()
