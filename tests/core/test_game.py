import copy
import inspect
import itertools
import json
import pickle
import random

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridkit
from gridkit import (
    Board,
    Change,
    Game,
    GridkitError,
    IllegalMoveError,
    NotationError,
    OptionsError,
    Outcome,
    PluginError,
    Position,
    Start,
    Step,
)
from tests.core.toys import ROLL, WIN, Do, Puppet, puppet, put
from tests.helpers import BUNDLED, play_on, played, run_python, standing

# Diffs


def test_a_diff_has_only_the_cells_that_really_changed():
    game, move = puppet(), put({(0, 1): 5, (0, 2): 0, Position(1, 2): 6}, player="b", score=3)
    diff = game.play(move)
    assert list(diff) == [Change((0, 1), 0, 5), Change((1, 2), 0, 6)]
    assert [type(position) for position in diff.positions] == [Position, Position]
    assert (diff.kind, diff.move, diff.player, diff.outcome, diff.score) == (
        "play",
        move,
        "b",
        None,
        3,
    )
    assert game.board.to_rows() == [[0, 5, 0], [0, 0, 6]]
    assert repr(diff) == "<Diff play do: 2 changed>"


def test_a_pass_has_no_changes_and_is_still_true():
    diff = puppet().play(put({}))
    assert (len(diff), bool(diff)) == (0, True)


def test_diffs_are_immutable_values():
    one, other, different = (gridkit.create("connect-four").play(m) for m in "445")
    with pytest.raises(AttributeError):
        one.kind = "undo"
    assert one == other == pickle.loads(pickle.dumps(one)) != different
    assert one != "4"
    assert len({one, other, different}) == 2


def test_the_json_of_a_diff_is_all_that_a_remote_view_needs():
    game = played("connect-four", "1 1", connect=2)
    assert json.loads(json.dumps(game.play("2").to_json())) == {
        "kind": "play",
        "move": "2",
        "player": None,
        "score": None,
        "outcome": {
            "winner": "X",
            "reason": "2 in a row",
            "positions": [[5, 0], [5, 1]],
            "is_draw": False,
        },
        "changes": [
            {
                "position": [5, 1],
                "before": None,
                "after": "X",
                "look": {"text": "X", "color": 0x2456B3, "disc": 0xD93636, "ink": None},
            }
        ],
    }
    picture = game.to_json()
    assert picture.pop("cells")[36].items() <= game.replay()[1][-1].to_json()["changes"][0].items()
    assert picture == {
        "rows": 6,
        "cols": 7,
        "player": None,
        "score": None,
        "outcome": game.outcome.to_json(),
    }
    restart = game.restart()
    assert (restart.to_json()["move"], restart.to_json()["outcome"]) == (None, None)
    assert repr(restart) == "<Diff restart: 3 changed>"


@pytest.mark.parametrize("name", BUNDLED)
@given(seed=st.integers(0, 20), actions=st.lists(st.integers(-3, 500), max_size=40))
def test_a_mirror_fed_only_diffs_always_equals_the_board(name, seed, actions):
    game = gridkit.create(name, seed=seed, **({} if name == "connect-four" else {"size": 4}))
    mirror = dict(game.board.items())

    def repaint(diff):
        assert len(set(diff.positions)) == len(diff)
        for position, before, after in diff:
            assert mirror[position] == before != after
            mirror[position] = after
        assert (diff.player, diff.outcome) == (game.player, game.outcome)

    game.subscribe(repaint)
    for action in actions:
        if action == -1 and game.can_undo:
            game.undo()
        elif action == -2 and game.can_redo:
            game.redo()
        elif action == -3:
            game.restart()
        elif moves := game.legal_moves():
            game.play(moves[action % len(moves)])
        assert mirror == dict(game.board.items())


# Steps


def test_turns_do_not_alternate_and_what_a_step_omits_stays():
    game = Game(Puppet(first_score=0))
    game.play(put({}, player="b", state=None, score=7))
    game.play(put({(0, 0): 1}))
    assert (game.player, game.turn.state, game.score, game.turn.score) == ("b", None, 7, 7)
    game.play(put({}, score=0, update=lambda state: [state]))
    assert (game.score, game.turn.state) == (0, [None])


def fails_half_way(turn):
    turn.random.below(9)
    raise KeyError("oops")


@pytest.mark.parametrize(
    "move",
    [
        Do(fails_half_way),
        Do(None),
        put({(0, 0): 1, (2, 0): 1}),
        put({(0, 0): 1, (0, 3): 1}),
        put({(0, 0): 1, (-1, 0): 1}),
        put({(0, 0): 1, (0, -1): 1}),
        put({(0, 0): 1}, outcome="won"),
        put({(0, 0): 1}, update=lambda state: 1 / 0),
    ],
)
def test_a_move_applies_whole_or_not_at_all(move):
    game, twin = puppet(seed=1), puppet(seed=1)
    with pytest.raises(PluginError, match="the rules of puppet failed to play") as caught:
        game.play(move)
    assert caught.value.__cause__ is not None
    assert (standing(game), game.history) == (standing(twin), ())
    assert list(game.play(ROLL)) == list(twin.play(ROLL))


def test_rules_that_fail_to_start_or_list_raise_plugin_error():
    class Broken(Puppet):
        def legal_moves(self, turn):
            raise KeyError

    class Stillborn(Puppet):
        def start(self, random):
            return Board(1, 1, 0)

    with pytest.raises(PluginError, match="broken failed to list the moves: KeyError"):
        Game(Broken()).legal_moves()
    with pytest.raises(PluginError, match="stillborn failed to start"):
        Game(Stillborn())


def test_numpy_positions_from_rules_become_plain_ones():
    numpy = pytest.importorskip("numpy")
    for position in ((numpy.int8(99), 98), (99, numpy.int8(98))):
        (change,) = Game(Puppet(100, 100)).play(put({position: 1}))
        assert (change.position, *map(type, change.position)) == ((99, 98), int, int)


def test_a_reused_step_gives_a_true_diff_wherever_it_is_played():
    step = Step({(1, 0): 5}, player="b")
    move, game = Do(step), puppet()
    game.play(move)
    game.undo()
    assert list(game.play(move)) == [((1, 0), 0, 5)]
    assert game.board[1, 0] == 5
    assert list(game.play(move)) == []
    game.play(put({(1, 0): 4}))
    assert list(game.play(move)) == [((1, 0), 4, 5)]

    shared = Board(2, 3, 0)

    @attrs.frozen
    class OneBoard(Puppet):
        def start(self, random):
            return Start(shared)

        def look(self, position, cell):
            return gridkit.Look(str(self.rows))

    def first_diff(rules=None, move=move, **options):
        Game(OneBoard()).play(Do(step))
        return Game(rules or OneBoard(), **options).play(move)

    assert first_diff() == first_diff()
    assert first_diff(move=(other := Do(lambda turn: step))).move == other
    assert first_diff(OneBoard(rows=9)).to_json()["changes"][0]["look"]["text"] == "9"
    Game(OneBoard()).play(move)
    wide = Game(OneBoard(), board=Board(2, 9, 0))
    wide.play(move)
    assert wide.board == Board(2, 9, 0).replace({(1, 0): 5})
    Game(OneBoard()).play(move)
    scored = Game(OneBoard())
    scored.play(put({}, score=3))
    assert scored.play(move).score == 3
    assert Game(OneBoard()).play(move).score is None


@pytest.mark.parametrize("cells", [{(0, 0): 1}, {(0, 0): 1, (0, 1): 0}, {(0, 0): 1, (0, 1): 2}])
@pytest.mark.parametrize("player", [None, "a"])
def test_a_reused_step_follows_the_game_that_it_is_in(cells, player):
    game, move = puppet(), put(cells, player=player)
    game.play(move)
    game.undo()
    game.play(put({(0, 1): 7}, player="b"))
    assert game.play(move).player == (player or "b")
    assert game.board.to_rows()[0] == [1, cells.get((0, 1), 7), 0]


# Refusals


@pytest.mark.parametrize("name", BUNDLED)
@pytest.mark.parametrize(
    "junk",
    [None, 4, True, 1.5, (0, 0), [], {}, object(), b"4", "", "?", "9" * 5000, 10**5000],
    ids=type,
)
def test_can_play_never_raises_and_play_refuses_with_a_reason(name, junk):
    game = gridkit.create(name, seed=1)
    before = standing(game)
    assert game.can_play(junk) is False
    with pytest.raises((IllegalMoveError, NotationError), match=r"\w+"):
        game.play(junk)
    assert (standing(game), game.history) == (before, ())


def test_a_bare_number_is_refused_with_both_spellings():
    with pytest.raises(NotationError) as caught:
        gridkit.create("connect-four").play(4)
    assert str(caught.value) == (
        'a bare 4 is not a move; write "4" or Drop(3) if you count from 1,'
        ' "5" or Drop(4) if you count from 0'
    )
    with pytest.raises(NotationError, match="a move object, or its notation"):
        gridkit.create("clicker").play(4)


def test_notation_past_the_limit_is_refused():
    game = gridkit.create("connect-four")
    assert game.can_play("4".rjust(1000))
    with pytest.raises(NotationError, match="at most 1000 characters, not 1001"):
        game.play("4".rjust(1001))


def test_a_finished_game_has_no_player_and_no_moves():
    game = played("connect-four", "1 2 1 2 1 2 1")
    assert (game.is_over, game.player, game.legal_moves()) == (True, None, ())
    assert game.can_play("3") is False
    with pytest.raises(IllegalMoveError, match="the game is over: 4 in a row"):
        game.play("3")
    assert repr(game) == "<Game connect-four: 7 played, 4 in a row>"
    assert repr(puppet()) == "<Game puppet: 0 played, a to move>"


# Undo, redo, restart


@pytest.mark.parametrize("name", BUNDLED)
@given(seed=st.integers(0, 20), picks=st.lists(st.integers(0, 500), max_size=20))
def test_undo_restores_everything(name, seed, picks):
    game = gridkit.create(name, seed=seed, **({} if name == "connect-four" else {"size": 4}))
    trail = []
    for pick in picks:
        if moves := game.legal_moves():
            trail.append((standing(game), game.turn.state, game.play(moves[pick % len(moves)])))
    for before, state, diff in reversed(trail):
        assert game.undo().move == diff.move
        assert (standing(game), game.turn.state) == (before, state)
        assert game.copy().play(diff.move) == diff
    for _, _, diff in trail:
        assert list(game.redo()) == list(diff)


def test_undo_and_redo_say_what_they_are():
    game = Game(Puppet(first_score=0))
    game.play(move := put({(0, 0): 1}, player="b", score=5))
    undo, redo = game.undo(), game.redo()
    assert (undo.kind, undo.move, undo.player, undo.score) == ("undo", move, "a", 0)
    assert (redo.kind, redo.move, redo.player, redo.score) == ("redo", move, "b", 5)


def test_nothing_to_undo_or_redo_is_an_error():
    game = puppet()
    assert (game.can_undo, game.can_redo) == (False, False)
    for step in (game.undo, game.redo):
        with pytest.raises(IllegalMoveError, match=f"no move to {step.__name__}"):
            step()


def test_a_new_move_drops_the_redo_tail_and_a_refused_one_does_not():
    game = played("connect-four", "1")
    assert game.can_undo
    game.undo()
    with pytest.raises(IllegalMoveError):
        game.play("9")
    assert game.can_redo
    game.play("2")
    assert not game.can_redo


def test_restart_is_the_same_game_from_the_start_in_one_diff():
    game = gridkit.create("clicker", seed=3)
    start, first, id_ = standing(game), game.play("r1c1"), game.id
    play_on(game, 2).undo()
    diff = game.restart()
    assert (diff.kind, diff.move, len(diff)) == ("restart", None, 10)
    assert (standing(game), game.history, game.can_redo, game.id) == (start, (), False, id_)
    assert game.play("r1c1") == first


def test_restart_leaves_out_a_cell_that_changed_back():
    game = puppet()
    for cells in ({(0, 0): 1, (0, 1): 1}, {(0, 0): 0, (0, 1): 2}):
        game.play(put(cells))
    assert list(game.restart()) == [((0, 1), 2, 0)]


def test_a_game_replays_diff_by_diff():
    game = gridkit.create("clicker", "5x5")
    diffs = game.play("r1c1"), game.play(game.legal_moves()[0])
    assert game.replay() == (Board(5, 5, None), diffs)


@pytest.mark.parametrize(
    ("move", "helps"),
    [(put({(0, 0): 1}), False), (ROLL, True), (WIN, True), (put({}, reveals=True), True)],
)
def test_undoing_a_secret_a_draw_or_the_end_is_help_for_good(move, helps):
    game = puppet()
    game.play(ROLL)
    game.play(move)
    assert game.assisted is False
    game.undo()
    game.redo()
    assert game.assisted is helps


def test_a_restart_or_a_hint_is_help():
    restarted, hinted = puppet(), puppet()
    restarted.restart()
    hinted.mark_assisted()
    assert restarted.assisted is hinted.assisted is True


# Seeds


def test_an_unseeded_game_draws_a_seed_and_shows_it():
    game = play_on(gridkit.create("clicker"), 5)
    assert played("clicker", game.history, seed=game.seed).board == game.board
    seeds = {puppet().seed for _ in range(60)}
    assert len(seeds) == 60
    assert 2**52 <= max(seeds) < 2**53


def test_each_move_draws_on_from_the_last():
    game, random = puppet(seed=2**64 - 1), gridkit.Random(2**64 - 1)
    for _ in range(3):
        game.play(ROLL)
        assert game.board[0, 0] == 1 + random.below(10**9)


@pytest.mark.parametrize("name", BUNDLED)
def test_global_random_state_is_never_touched(name):
    before = random.getstate()
    play_on(gridkit.create(name), 20)
    assert random.getstate() == before


# Copies


@pytest.mark.parametrize("name", BUNDLED)
@pytest.mark.parametrize(
    "clone", [Game.copy, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_copy_plays_on_alike_and_leaves_subscribers_behind(name, clone):
    game, told = play_on(gridkit.create(name, seed=1, clock=lambda: 5.0), 4), []
    game.undo()
    game.subscribe(lambda diff: told.append(diff))
    before, twin = standing(game), clone(game)
    assert (twin.id, twin.seed, twin.name, twin.assisted) == (game.id, 1, name, game.assisted)
    twin.redo()
    play_on(twin, 3)
    assert (standing(game), game.can_redo, told) == (before, True, [])
    game.redo()
    assert (standing(play_on(game, 3)), game.history) == (standing(twin), twin.history)
    with pytest.raises(TypeError):
        hash(twin.board)


def test_each_game_has_its_own_id():
    assert len({puppet(seed=1).id for _ in range(3)}) == 3
    assert len(puppet().id) == 32


def test_a_long_game_pickles():
    game = gridkit.create("sudoku", puzzle="." * 16)
    for _ in range(5000):
        game.play("r1c1~1")
    assert len(pickle.loads(pickle.dumps(game)).history) == 5000


def test_an_imagined_game_looks_the_same_but_knows_neither_secrets_nor_draws():
    game = played("clicker", ["r1c1"], seed=1)
    move, guess = game.legal_moves()[0], game.imagine(5)
    assert (standing(guess), guess.name, guess.seed) == (standing(game), "clicker", 0)
    assert (guess.history, guess.can_redo, guess.assisted, guess.elapsed) == ((), False, True, 0)
    assert guess.id != game.id
    diff = guess.play(move)
    assert diff == game.imagine(5).play(move)
    real = game.play(move)
    assert diff.positions != real.positions
    assert guess.board[move.position] != game.board[move.position]
    assert guess.board[move.position].number == 2
    with pytest.raises(GridkitError, match="imagined"):
        gridkit.dumps(guess)


def test_secrets_that_cannot_be_dealt_again_cannot_be_imagined():
    class Secretive(Puppet):
        has_secrets = True

    game = Game(Secretive())
    with pytest.raises(GridkitError, match="secretive cannot be searched fairly"):
        game.imagine()
    game.play(WIN)
    assert game.imagine().outcome == game.outcome
    assert puppet().imagine().turn.state == "first"


# Starting


def test_rules_can_be_tested_from_any_position():
    board = Board.from_rows([[1, 2]])
    game = Game(Puppet(first_score=4), board=board, player="b", name="other")
    assert (game.board, game.player, game.score, game.turn.state) == (board, "b", 4, "first")
    assert (game.name, game.assisted, game.players) == ("other", True, ("a", "b"))


@pytest.mark.parametrize(
    ("rules", "arguments", "message"),
    [
        ("clicker", {}, "needs a rules object"),
        (Puppet, {}, "needs a rules object"),
        (Puppet(), {"player": "a"}, "goes with board="),
        (Puppet(), {"board": Board(1, 1, 0), "player": "c"}, 'no player "c"'),
        (Puppet(), {"clock": 5}, "clock must be a function"),
    ],
)
def test_wrong_arguments_to_game_are_named(rules, arguments, message):
    with pytest.raises(OptionsError, match=message):
        Game(rules, **arguments)


def test_a_game_may_be_over_before_it_begins():
    class Done(Puppet):
        def start(self, random):
            return Start(Board(1, 1, 0), outcome=Outcome.draw("nothing to do"))

    game = Game(Done(), clock=itertools.count().__next__)
    assert game.elapsed == 0
    game.restart()
    assert (game.is_over, game.player, game.elapsed) == (True, None, 0)
    assert game.outcome.is_draw


def test_the_library_prints_nothing_starts_no_thread_and_loads_little():
    code = """if True:
        import sys, threading
        before = set(sys.modules)
        import gridkit
        gridkit.create("connect-four").play("4")
        heavy = {"numpy", "numba", "sqlite3", "hypothesis", "tkinter", "gridkit_sudoku"}
        loaded = heavy & set(sys.modules) - before
        print(threading.active_count(), loaded, gridkit.scores.__name__)"""
    assert run_python(code) == "1 set() gridkit.scores"
    assert not hasattr(gridkit, "nonsense")


def test_an_outcome_holds_positions_and_a_draw_is_asked_for_by_name():
    assert Outcome("a", "won", [(0, 1)]).positions[0].notation == "r1c2"
    with pytest.raises(TypeError):
        Outcome(None, "level", (), True)
    assert "state: Any = KEEP" in str(inspect.signature(Step))


@pytest.mark.parametrize("name", ["clicker", "connect-four", "sudoku"])
def test_a_key_equals_its_own_pickle(name):
    game = gridkit.create(name, seed=1)
    game.play(game.legal_moves()[0])
    assert pickle.loads(pickle.dumps(game.key())) == game.key()
