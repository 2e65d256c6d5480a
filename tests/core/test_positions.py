"""Given boards, their saves, and position text."""

import enum
import json
import random
from typing import NamedTuple

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridkit
from gridkit import (
    Board,
    FormatError,
    Game,
    GridkitError,
    OptionsError,
    Outcome,
    Position,
    PositionRules,
    Rules,
    Start,
    Step,
    dumps,
    dumps_position,
    loads,
    loads_position,
)
from tests.helpers import played, standing

GAMES = gridkit.games()
OPEN_GAMES = [name for name, info in GAMES.items() if not info.rules_class.has_secrets]
# Go's position leaves out the earlier boards, which a later move might repeat.
FORGETFUL = {"go"}


def after_random_moves(name, seed, count):
    game, choice = gridkit.create(name, seed=seed), random.Random(seed).choice
    while not game.is_over and (len(game.history) < count or "sealed" in game.view().history[-1:]):
        game.play(choice(game.legal_moves()))
    return game


def shown(game):
    return *standing(game), game.status, game.layout


def assert_play_alike(game, twin, count=8):
    choice = random.Random(0).choice
    for _ in range(count):
        assert shown(twin) == shown(game)
        if not game.is_over:
            move = str(choice(game.legal_moves()))
            assert twin.play(move) == game.play(move)


def round_trip(name, seed, count):
    game = after_random_moves(name, seed, count)
    text = dumps_position(game)
    twin = loads_position(text)
    assert (dumps_position(twin), len(text.splitlines())) == (text, 1)
    assert_play_alike(game, twin, 1 if name in FORGETFUL else 8)
    assert_play_alike(twin, loads(dumps(twin)), 2)


@pytest.mark.parametrize("name", OPEN_GAMES)
@settings(max_examples=2)
@given(seed=st.integers(0, 99), count=st.integers(5, 60))
def test_a_position_reads_back_plays_alike_and_can_be_saved(name, seed, count):
    round_trip(name, seed, count)


@pytest.mark.slow
@pytest.mark.parametrize("name", OPEN_GAMES)
@settings(max_examples=12)
@given(seed=st.integers(0, 2**64 - 1), count=st.integers(0, 250))
def test_so_does_a_position_from_anywhere_in_a_game(name, seed, count):
    round_trip(name, seed, count)


@pytest.mark.parametrize("name", GAMES)
def test_a_game_begun_on_a_board_is_saved_and_a_wrong_board_is_refused(name):
    source = after_random_moves(name, 3, 0 if GAMES[name].rules_class.has_secrets else 4)
    rules, board = source.rules, source.board
    game = Game(rules, board=board, player=source.player, seed=3, name=name)
    game.play(game.legal_moves()[0])
    twin = loads(dumps(game))
    assert (twin.assisted, twin.id, twin.replay()[0]) == (True, game.id, board)
    assert_play_alike(game, twin, 4)
    wrong_boards = [Board(board.rows, board.cols, "?"), "X../.O."]
    if name != "tron":  # Its rules play on a board of any size.
        wrong_boards.append(Board.from_rows(board.to_rows()[1:]))
    for wrong in wrong_boards:
        with pytest.raises(OptionsError):
            Game(rules, board=wrong)


@pytest.mark.parametrize(
    ("rows", "winner", "reason"),
    [
        ("XXX/OO./...", "X", "three in a row"),
        ("XX./OOO/X..", "O", "three in a row"),
        ("XOX/OXO/OXX", "X", "three in a row"),
        ("XOX/XOO/OXX", None, "the board is full"),
    ],
)
def test_a_finished_board_is_over_though_the_rules_have_no_start_from(rows, winner, reason):
    on_board = Game(GAMES["tic-tac-toe"].configure(), board=Board.from_rows(rows.split("/")))
    for game in (on_board, loads_position(f"tic-tac-toe {rows} O"), loads(dumps(on_board))):
        assert (game.outcome.winner, game.outcome.reason) == (winner, reason)


def test_a_cell_of_another_kind_is_named_with_its_place():
    with pytest.raises(
        OptionsError, match='r1c2 holds "1", but a cell of clicker is Splash or None'
    ):
        Game(GAMES["clicker"].configure(size=2), board=Board.from_rows([".1", "2."]))


class Suit(enum.Enum):
    RED = 1
    BLACK = 2


class Card(NamedTuple):
    suit: Suit
    rank: int = 1


@attrs.frozen
class Tally(Rules):
    """A stranger's game, whose cells and state come from the test."""

    players = ("first player", "-")

    def start(self, random):
        return Start(Board(1, 3, None), state=0, score=0, status={"moves": 0})

    def legal_moves(self, turn):
        return [1, 2]

    def apply(self, turn, move):
        cell, state = self.after
        return Step({(0, move): cell}, state=state, player="-", score=7, status={"moves": 1})


def tally(cell, state, *bases, **members):
    kind = type("Tally", (Tally, *bases), {"after": (cell, state), **members})
    registry = gridkit.Registry()
    registry.register(kind)
    game = Game(kind())
    game.play("1")
    return game, registry


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=2) | st.just(Position(1, 2)),
    lambda inner: st.tuples(inner, inner) | st.frozensets(inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=60)
@given(
    cell=VALUES | st.sampled_from("./ {\n%"),
    state=VALUES | st.sampled_from([Board(1, 1, "x"), {"a": [1], "b": {2: 3}}]),
)
def test_plain_cells_and_state_need_no_work(cell, state):
    game, registry = tally(cell, state)
    text = dumps_position(game)
    twin = loads_position(text.encode("utf-16"), registry=registry)
    assert (shown(twin), twin.turn.state, len(text.splitlines())) == (shown(game), state, 1)
    assert type(twin.board[0, 1]) is type(cell)


def test_a_record_is_built_only_if_the_game_declares_its_class():
    card = Card(Suit.RED, 5)
    with pytest.raises(GridkitError, match=r"hold a Card.*Rules\[Cell, Move\]"):
        dumps_position(tally(card, 0)[0])

    class Typed(Tally, Rules[Card | None, int]):
        after = card, (Suit.BLACK,)

    game, registry = Game(Typed()), gridkit.Registry()
    registry.register(Typed)
    game.play("1")
    text = dumps_position(game)
    assert loads_position(text, registry=registry).key() == game.key()
    for old, new in (("Card", "Path"), ("RED", "__class__"), ("5", '"5"'), ("rank", "other")):
        with pytest.raises(FormatError, match='"cells" cannot be'):
            loads_position(text.replace(old, new), registry=registry)


def test_a_state_of_other_objects_needs_position_rules():
    with pytest.raises(GridkitError, match=r"holds a complex.*PositionRules"):
        dumps_position(tally("x", 1 + 2j)[0])
    game, registry = tally(
        "x",
        1 + 2j,
        PositionRules,
        write_state=lambda self, turn: (turn.state.real, turn.state.imag),
        read_state=lambda self, board, player, written: complex(*written),
    )
    text = dumps_position(game)
    assert loads_position(text, registry=registry).turn.state == 1 + 2j
    with pytest.raises(FormatError, match="not a position of tally"):
        loads_position(text.replace("2.0", "null"), registry=registry)


def test_a_position_that_would_play_otherwise_is_not_written():
    game, _ = tally(
        "x",
        5,
        PositionRules,
        legal_moves=lambda self, turn: [1, 2][: 1 + (turn.state == 0)],
        write_state=lambda self, turn: None,
        read_state=lambda self, board, player, written: 0,
    )
    with pytest.raises(GridkitError, match="another set of legal moves"):
        dumps_position(game)


def test_a_board_that_the_rules_refuse_is_written_only_if_the_game_is_over():
    def start_from(self, board, random):
        raise OptionsError("no thanks")

    game, registry = tally("x", 1, start_from=start_from)
    with pytest.raises(GridkitError, match="would not read back: no thanks"):
        dumps_position(game)
    game.resign("-")
    assert shown(loads_position(dumps_position(game), registry=registry)) == shown(game)


def test_a_board_with_no_move_and_no_outcome_is_refused():
    game, _ = tally("x", 1, legal_moves=lambda self, turn: [1] * (turn.board[0, 0] is None))
    with pytest.raises(OptionsError, match="has no legal move on that board"):
        Game(game.rules, board=Board(1, 3, "x"))


def test_secrets_have_no_position_and_an_imagined_game_no_save():
    for game in (gridkit.create("minesweeper"), played("tron", "up")):
        with pytest.raises(GridkitError, match="secret"):
            dumps_position(game)
    with pytest.raises(FormatError, match="has secrets"):
        loads_position('clicker . player {"options":{"size":1}}')
    with pytest.raises(GridkitError, match="imagined"):
        dumps(gridkit.create("connect-four").imagine())


def test_the_text_has_a_fixed_form_that_does_not_depend_on_the_way_there():
    one, other = played("tic-tac-toe", "r1c1 r2c2 r3c3"), played("tic-tac-toe", "r3c3 r2c2 r1c1")
    assert dumps_position(one) == dumps_position(other) == "tic-tac-toe X../.O./..X O"
    one.resign("O")
    assert loads_position(dumps_position(one)).outcome == Outcome("X", "O resigned")
    for typed in (
        "\ufefftic-tac-toe  X../.O./..X\tO\r\n",
        b"\xef\xbb\xbftic-tac-toe X../.O./..X O",
    ):
        assert loads_position(typed).key() == other.key()


def test_a_seed_replaces_the_draws_to_come():
    text = dumps_position(gridkit.create("2048", seed=1))
    keys = [loads_position(text, seed=seed).key() for seed in (None, None, 5, 5, 6)]
    assert keys[0] == keys[1] != keys[2] == keys[3] != keys[4]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is not a position; write a game"),
        ('{"format": "gridkit-save"}', "read a save with loads"),
        ("tic-tac-toe .../... X", "has 2 rows and 3 columns"),
        ("tic-tac-toe .../../... X", "row 2 has 2 cells"),
        ("tic-tac-toe .../.Q./... X", 'r2c2 holds "Q"'),
        ("tic-tac-toe .../.../... Z", 'no player "Z"'),
        ("tic-tac-toe .../.../... -", "nobody is to move"),
        ("tic-tac-toe .../.../... X 7", "not a JSON object"),
        ('tic-tac-toe .../.../... X {"sate":1}', 'did you mean "state"'),
        ('tic-tac-toe .../.../... X {"options":[]}', '"options" cannot be'),
        ('tic-tac-toe .../.../... X {"score":"a"}', '"score" cannot be'),
        ('tic-tac-toe .../.../... X {"status":{"a":{}}}', '"status" cannot be'),
        ('tic-tac-toe .../.../... X {"random":"-1"}', '"random" cannot be'),
        ('tic-tac-toe .../.../... X {"state":{"os.system":"ls"}}', '"state" cannot be'),
        ('tic-tac-toe .../.../... X {"rules_version":2}', "newer than the installed"),
        (f"tic-tac-toe {'.' * 1001} X", "at most 1000"),
    ],
)
def test_a_damaged_position_is_refused_with_its_cause(text, message):
    with pytest.raises(FormatError, match=message):
        loads_position(text)


def test_a_position_keeps_to_the_callers_limits():
    text = 'connect-four . X {"options":{"cols":1000,"rows":1000}}'
    with pytest.raises(FormatError, match="not accepted"):
        loads_position(text, accept=lambda name, options: not options)
    with pytest.raises(FormatError, match="max_cells=4"):
        loads_position("tic-tac-toe .../.../... X", max_cells=4)
    with pytest.raises(FormatError, match=r"max_cells=100|needs cols=1"):
        loads_position(text, max_cells=100)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["", "X", "tuple", "red"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["tuple", "Box", "winner", "reason", "X", "0"]), inner)
    ),
    max_leaves=4,
)
KEYS = st.sampled_from(["cells", "state", "score", "status", "outcome", "random", "seed", "player"])


@settings(max_examples=80)
@given(name=st.sampled_from(["tic-tac-toe", "dots-and-boxes", "reversi"]), key=KEYS, value=JSON)
def test_any_edit_of_a_start_gives_a_game_or_a_format_error(name, key, value):
    save = json.loads(dumps(loads_position(dumps_position(gridkit.create(name)))))
    del save["checksum"]
    save["start"][key] = value
    try:
        game = loads(json.dumps(save))
    except FormatError:
        return
    assert loads(dumps(game)).board == game.board


SET_UP_SAVE = """{
  "format": "gridkit-save",
  "version": 1,
  "game": "go",
  "id": "94298daeb440faca3250b61657b826aa",
  "rules_version": 1,
  "options": {"size": 3, "komi": 7.5, "ko": "superko"},
  "seed": 3720566654186901,
  "start": {"board": ".b./.../w..", "player": "black", "cells": {"b": "black", "w": "white"}},
  "moves": ["b2"],
  "end": {"winner": "black", "reason": "white resigned", "positions": [], "is_draw": false},
  "redo": [],
  "elapsed": 1.5,
  "paused": true,
  "assisted": true,
  "digest": "sha256:a806037c23a796e390c76d4876cc9ac71f21f14a62a44bb032a8fa3e85155736",
  "checksum": "sha256:2fe4c805e53cebe3535ca8737d8e17df24ff9028777fdf17d4fc3c3ef0e4d506"
}
"""


def test_a_save_with_a_start_an_ending_and_a_checksum_has_a_fixed_form():
    game = loads(SET_UP_SAVE)
    assert game.replay()[0].to_rows()[0] == [None, "black", None]
    assert (game.board[1, 1], game.outcome) == ("black", Outcome("black", "white resigned"))
    assert json.loads(dumps(game)) == json.loads(SET_UP_SAVE)
