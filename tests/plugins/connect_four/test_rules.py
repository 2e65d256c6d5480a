import pickle
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridkit
from gridkit import Board, Game, IllegalMoveError, NotationError, OptionsError, Outcome
from gridkit_clicker import Click
from gridkit_connect_four import ConnectFour, Drop
from tests.helpers import needs_numba, played, standing
from tests.reference import needs_data, read_table

PRESETS = {"classic": (7, 6), "small": (8, 5), "medium": (10, 6), "large": (12, 7)}


def after(moves, **options):
    return played("connect-four", list(moves), **options)


def test_x_starts_and_turns_alternate():
    assert [after("123"[:count]).player for count in range(3)] == ["X", "O", "X"]


def test_a_disc_falls_to_the_lowest_empty_cell_of_its_column():
    game = gridkit.create("connect-four")
    assert list(game.play(Drop(3))) == [((5, 3), None, "X")]
    assert list(game.play(" 4 ")) == [((4, 3), None, "O")]


def test_a_click_anywhere_in_a_column_means_that_column():
    game = after("44", cols=12)
    assert {gridkit.choices(game, [(row, 3)]).move for row in range(6)} == {Drop(3)}
    assert gridkit.choices(game).keys == {str(col + 1): Drop(col) for col in range(9)}


def test_a_full_column_is_refused():
    game = after("444444")
    assert game.legal_moves() == tuple(map(Drop, [0, 1, 2, 4, 5, 6]))
    with pytest.raises(IllegalMoveError, match=r"^column 4 is full$"):
        game.play("4")


@pytest.mark.parametrize("move", ["0", "8", Drop(-1), Drop(7)])
def test_a_column_off_the_board_is_illegal(move):
    with pytest.raises(IllegalMoveError, match="they run from 1 to 7"):
        after("").play(move)


def test_malformed_moves_are_notation_errors():
    for text in ("", "a", "-1", "1.0", "1 2", "\N{SUPERSCRIPT TWO}"):
        with pytest.raises(NotationError, match="not a column"):
            after("").play(text)
    for col in (True, "3", 3.0):
        with pytest.raises(NotationError, match="counted from 0, must be an integer"):
            Drop(col)
    with pytest.raises(IllegalMoveError, match="a Click is not a connect-four move"):
        after("").play(Click((0, 0)))


@pytest.mark.parametrize(
    ("moves", "winner", "line"),
    [
        ("1122443", "X", [(5, 0), (5, 1), (5, 2), (5, 3)]),
        ("17172737", "O", [(2, 6), (3, 6), (4, 6), (5, 6)]),
        ("12233434464", "X", [(2, 3), (3, 2), (4, 1), (5, 0)]),
        ("76655454424", "X", [(2, 3), (3, 4), (4, 5), (5, 6)]),
        ("112244553", "X", [(5, 0), (5, 1), (5, 2), (5, 3), (5, 4)]),
    ],
)
def test_four_across_down_or_diagonally_win_and_the_outcome_names_the_line(moves, winner, line):
    assert after(moves).outcome == Outcome(winner, "4 in a row", line)


def test_a_full_board_is_a_draw():
    game = after("1234", cols=4, rows=1)
    assert game.outcome == Outcome(None, "the board is full", is_draw=True)
    assert after("1", cols=1, rows=1).outcome.is_draw


def test_last_disc_making_four_is_a_win_not_a_draw():
    game = after("1526374", rows=1)
    assert None not in game.board.to_rows()[0]
    assert (game.outcome.winner, game.outcome.is_draw) == ("X", False)


def has_line(board, player, connect):
    return any(
        all(
            (row + i * down, col + i * right) in board
            and board[row + i * down, col + i * right] == player
            for i in range(connect)
        )
        for (row, col), cell in board.items()
        if cell == player
        for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
    )


@given(
    st.sampled_from([1, 2, 3, 4, 7, 8, 29, 40, 99]),
    st.integers(1, 9),
    st.integers(1, 9),
    st.randoms(),
)
def test_any_board_size_and_line_length_agree_with_a_plain_search(cols, rows, connect, rng):
    game = gridkit.create("connect-four", cols=cols, rows=rows, connect=connect)
    window = rng.choice([slice(9), slice(-9, None)])
    while not game.is_over and len(game.history) < 80:
        player, top = game.player, game.board.to_rows()[0]
        assert game.legal_moves() == tuple(Drop(col) for col in range(cols) if top[col] is None)
        game.play(rng.choice(game.legal_moves()[window]))
        has_won = has_line(game.board, player, connect)
        assert game.is_over == (has_won or len(game.history) == cols * rows)
        assert has_won == bool(game.outcome and game.outcome.winner == player)


def test_a_board_at_the_limit_plays():
    game = after(["1000", "1"] * 3 + ["1000"], cols=1000, rows=1000)
    assert game.outcome.positions == ((996, 999), (997, 999), (998, 999), (999, 999))
    tall = after("1" * 1000, cols=5, rows=1000)
    for col in "2345":
        for _ in range(1000):
            tall.can_play(col) and tall.play(col)
    assert tall.is_over


@pytest.mark.parametrize("name", ["cols", "rows", "connect"])
@pytest.mark.parametrize("value", [0, 1001])
def test_options_have_limits(name, value):
    with pytest.raises(OptionsError, match="from 1 to 1000"):
        ConnectFour(**{name: value})


@given(st.randoms(), st.integers(0, 12))
def test_a_game_from_a_board_plays_as_the_game_that_made_it(rng, count):
    game = after("", cols=4, rows=3, connect=3)
    while len(game.history) < count and not game.is_over:
        game.play(rng.choice(game.legal_moves()))
    twin = Game(game.rules, board=game.board)
    assert (twin.player, twin.is_over) == (game.player, game.is_over)
    while not game.is_over:
        assert standing(twin) == standing(game)
        twin.play(game.play(rng.choice(game.legal_moves())).move)
    assert (twin.outcome.winner, twin.outcome.is_draw) == (
        game.outcome.winner,
        game.outcome.is_draw,
    )


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["X.", ".."], "r1c1 is not"),
        (["..", ".Z"], 'r2c2 holds "Z"'),
        ([".."], "rows=1"),
        (["XO", "XO"], "both players have 2"),
    ],
)
def test_an_impossible_board_is_refused(rows, message):
    with pytest.raises(OptionsError, match=message):
        Game(ConnectFour(2, 2, 2), board=Board.from_rows(rows))


def test_views_and_learners_tell_the_players_apart():
    rules = ConnectFour()
    assert [rules.features(cell) for cell in (None, "X", "O")] == [(0, 0), (1, 0), (0, 1)]
    for cell, disc in {None: 0xF3F5F9, "X": 0xD93636, "O": 0xF6C628}.items():
        assert rules.look((0, 0), cell) == gridkit.Look(cell or "", color=0x2456B3, disc=disc)
    assert rules.all_moves() == tuple(map(Drop, range(7)))


def test_presets_are_columns_by_rows():
    boards = {
        preset: gridkit.create("connect-four", preset).board for preset in ConnectFour.presets
    }
    assert {preset: (board.cols, board.rows) for preset, board in boards.items()} == PRESETS


def test_rules_are_a_value_of_their_three_options():
    rules = ConnectFour()
    assert rules == ConnectFour() == pickle.loads(pickle.dumps(rules))
    assert repr((rules, Drop(3))) == "(ConnectFour(cols=7, rows=6, connect=4), Drop(3))"
    assert list(rules.options) == ["cols", "rows", "connect"]


def test_a_full_board_with_no_line_starts_as_a_draw():
    full = Board.from_rows(["XOX"])
    assert Game(ConnectFour(3, 1, 2), board=full).outcome.is_draw
    assert Game(ConnectFour(3, 1, 2), board=Board.from_rows(["XXO"])).outcome.winner == "X"


def test_the_rules_in_full_follow_the_options():
    rules = after("", cols=9, connect=5).layout.rules
    assert ("5 or more discs" in rules, "to 9 on the right" in rules) == (True, True)


@needs_numba
def test_boards_that_fit_64_bits_offer_a_compiled_search():
    small, large = after("1", cols=8, rows=7, connect=2), after("", cols=9, rows=7)
    assert large.rules.compiled_search(large.turn) is None
    small.play("1")
    assert small.rules.compiled_search(small.turn).best() == Drop(1)


@needs_data
def test_positions_per_ply_are_the_published_ones_to_ply_seven():
    game, seen = after(""), [set() for _ in range(8)]

    def visit(ply):
        if (board := game.board.snapshot()) not in seen[ply]:
            seen[ply].add(board)
            for move in game.legal_moves() if ply < 7 else ():
                game.play(move)
                visit(ply + 1)
                game.undo()

    visit(0)
    published = [
        int(row["positions"]) for row in read_table("connect-four/positions_per_ply_7x6.tsv")
    ]
    assert list(map(len, seen)) == published[:8]


@pytest.mark.parametrize("preset", PRESETS)
def test_random_games_agree_with_openspiel_move_by_move(preset):
    pyspiel = pytest.importorskip("pyspiel")
    (cols, rows), rng = PRESETS[preset], random.Random(0)
    peer = pyspiel.load_game("connect_four", {"columns": cols, "rows": rows})
    for _ in range(150):
        game, state = gridkit.create("connect-four", preset), peer.new_initial_state()
        while not state.is_terminal():
            assert [move.col for move in game.legal_moves()] == state.legal_actions()
            assert game.player == game.players[state.current_player()]
            state.apply_action(game.play(rng.choice(game.legal_moves())).move.col)
            assert str(game.board).replace(" ", "").lower() == str(state).strip()
        assert game.outcome.winner == {1: "X", -1: "O", 0: None}[state.returns()[0]]
