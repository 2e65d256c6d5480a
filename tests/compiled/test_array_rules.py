"""What array rules give an author, in plain Python."""

import pickle
import random

import attrs
import pytest

import gridkit
from gridkit import Board, FormatError, Game, IllegalMoveError, OptionsError
from gridkit._arrays import machine as _machine
from gridkit._arrays.packing import Packing
from gridkit.compiled import (
    EDGE,
    EMPTY,
    ArrayRules,
    Grid,
    Groups,
    NamedMove,
    Seen,
    State,
    set_backend,
)
from gridkit_connect_four import ConnectFour, Drop
from tests.compiled.games import random_game, transcript
from tests.compiled.strangers import STRANGERS, Race, Torus, Tour


@pytest.fixture(autouse=True)
def as_python():
    with set_backend("python"):
        yield


def test_the_grids_steps_are_the_boards():
    grid, board = Grid(4, 5), Board(4, 5, None)
    assert [grid.position(at) for at in grid] == list(board)
    names = {"orthogonal": "ORTHOGONAL", "diagonal": "DIAGONAL", "around": "AROUND"}
    for ours, theirs in (names | {"hexagonal": "HEX"}).items():
        for at in grid:
            near = [grid.position(at + step) for step in getattr(grid, ours) if at + step in grid]
            assert near == board.neighbors(grid.position(at), getattr(Board, theirs))


@pytest.mark.parametrize("border", [1, 2, 3])
def test_any_step_within_the_border_lands_on_a_cell_or_the_edge(border):
    state, reach = State(3, 2, border=border), range(-border, border + 1)
    for at in state.grid:
        row, col = state.grid.position(at)
        for down, right in ((down, right) for down in reach for right in reach):
            to, is_inside = at + down * state.grid.down + right, row + down in range(3)
            is_inside &= col + right in range(2)
            assert (to >= 0, state.cells[to]) == (True, EMPTY if is_inside else EDGE)


def test_rays_runs_lines_and_regions():
    state = State(3, 3)
    at = state.grid.at
    for cell in (at(0, 0), at(0, 1), at(1, 1), at(2, 2)):
        state.cells[cell] = 1
    assert list(state.ray(at(0, 0), state.grid.down)) == [at(1, 0), at(2, 0)]
    assert state.run(at(0, 2), state.grid.left, 1) == 2
    assert list(state.line_through(at(1, 1), 3)) == [at(0, 0), at(1, 1), at(2, 2)]
    assert not state.line_through(at(0, 1), 3)
    assert state.region(at(0, 0), state.grid.orthogonal) == [at(0, 0), at(0, 1), at(1, 1)]
    assert State(3, 3).position_hash() == 0 != state.position_hash()


def test_groups_agree_with_plain_sets():
    rng, groups, sets = random.Random(0), Groups(12), [{i} for i in range(12)]
    for _ in range(200):
        a, b = rng.randrange(12), rng.randrange(12)
        if rng.random() < 0.2:
            groups.split(a)
            sets = [{i} if a in group else group for i, group in enumerate(sets)]
        else:
            groups.join(a, b)
            sets = [sets[a] | sets[b] if {a, b} & group else group for group in sets]
        assert [set(groups.members(i)) for i in range(12)] == sets
        assert groups.connected(a, b) == (b in sets[a]) == (groups.root(a) == groups.root(b))


def test_seen_holds_its_capacity_and_says_when_it_is_full():
    seen = Seen(3)
    for key in (0, 8, 16, 8):
        seen.add(key)
    assert [key in seen for key in (0, 8, 16, 24)] == [True, True, True, False]
    with pytest.raises(IndexError, match="larger capacity"):
        seen.add(24)
    with pytest.raises(ValueError, match="negative"):
        seen.add(-1)


def test_default_moves_have_notation_gestures_and_features():
    game = Game(Torus(3))
    assert game.legal_moves()[1] == NamedMove("r1c2", [(0, 1)]) == game.rules.all_moves()[1]
    assert gridkit.choices(game, [(0, 1)]).move == game.play("R1C2").move
    assert game.rules.features(game.board[0, 1]) == (True, False, False)
    for wrong in ("r1c2", NamedMove("r1c2", [(0, 1)]), [], None):
        with pytest.raises(IllegalMoveError, match='not a legal move now; try "r1c1"'):
            game.play(wrong)
    tour = Game(Tour(), seed=0)
    assert tour.rules.all_moves() is None
    assert str(move := tour.legal_moves()[0]) == "-".join(at.notation for at in move.path)


def test_three_players_take_turns_and_endings_become_outcomes():
    game = Game(Torus())
    for move in ["r1c5", "r2c1", "r3c1", "r1c1", "r2c3", "r3c3"]:
        game.play(move)
    assert game.play("r1c2").outcome.winner == "red"
    assert game.returns() == {"red": 1, "green": -1, "blue": -1}
    loser = Game(STRANGERS[1], board=game.undo() and game.board)
    assert loser.play("r1c2").outcome.ranks == {"red": 3, "green": 1, "blue": 1}


def test_chance_comes_from_the_seed_and_undo_restores_it():
    assert transcript(Race(), 1) == transcript(Race(), 1, as_text=True) != transcript(Race(), 2)
    game = random_game(Race(), 1)
    last = game.history[-1]
    status = game.status
    game.undo()
    assert game.play(last).status == status


def test_move_orders_that_reach_one_position_share_a_key():
    def key(moves):
        game = Game(ConnectFour())
        for move in moves:
            game.play(move)
        return game.key()

    assert key("123") == key("321") != key("132")


def test_a_board_with_a_wrong_size_or_cell_is_refused():
    with pytest.raises(OptionsError, match="must have 3 rows and 3 columns"):
        Game(Torus(3), board=Board(2, 3, None))
    with pytest.raises(OptionsError, match='r1c1 is not a cell of torus: "pink"'):
        Game(Torus(3), board=Board(3, 3, "pink"))


def test_a_given_player_moves_first_on_a_given_board():
    game = Game(Torus(3), board=Board(3, 3, None), player="blue")
    assert [game.play(game.legal_moves()[0]).player for _ in range(2)] == ["red", "green"]
    assert game.board.to_rows()[0] == ["blue", "red", None]


def test_a_move_takes_over_the_state_until_a_game_turns_back(monkeypatch):
    monkeypatch.setattr(_machine, "_shared", _machine.Machine)
    game, copies, copy = random_game(ConnectFour(connect=9), 0, most=2), [], Packing.copy
    monkeypatch.setattr(Packing, "copy", lambda *given: copies.append(1) or copy(*given))
    twin = game.copy()
    for move in "1234567":
        game.play(move)
    assert not copies
    assert twin.key() == random_game(game.rules, 0, most=2).key()
    game.undo(), game.play("1"), copies.clear()
    for move in "1234567":
        game.play(move), game.undo()
    assert len(copies) == 7


class Tally(State):
    """It has fields that only Python can run, and two codes for one cell."""

    def __init__(self):
        super().__init__(1, 3, players=1)
        self.played, self.rows, self.trail = {}, [[0], [0]], []

    def is_legal(self, at):
        return self.played.get(at, 0) < 2 and len(self.trail) == self.rows[0][0]

    def play(self, at):
        self.played[at] = self.cells[at] = self.played.get(at, 0) + 1
        self.rows[0][0] += 1
        self.trail = [*self.trail, at]
        if len(self.trail) == 6:
            self.win(1)


@attrs.frozen
class Tallies(ArrayRules):
    cell_values = (None, "x", "x")

    def new_state(self):
        return Tally()


def test_any_field_is_undone_and_an_equal_cell_is_no_change():
    game = Game(Tallies())
    assert [len(game.play("r1c1")) for _ in range(2)] == [1, 0]
    assert not game.can_play("r1c1")
    game.undo()
    assert game.can_play("r1c1")


@pytest.mark.parametrize("rules", [ConnectFour(), *STRANGERS, Tallies()], ids=lambda r: r.name)
def test_a_state_changed_in_place_gives_the_same_game_as_copies(rules, monkeypatch):
    expected = [transcript(rules, seed) for seed in range(4)]
    monkeypatch.setattr(_machine, "_MOST_COPIED", 0)
    monkeypatch.setattr(_machine, "_shared", _machine.Machine)
    assert type(Game(rules).turn.state.machine).__name__ == "InPlaceMachine"
    assert [transcript(rules, seed) for seed in range(4)] == expected


def test_copies_of_a_large_game_go_their_own_ways():
    game = random_game(ConnectFour(100, 100), 0, most=20)
    twin = game.copy()
    for _ in range(3):
        game.play("1"), twin.play("2")
    fresh = Game(game.rules, board=twin.board)
    assert list(twin.play("2")) == list(fresh.play("2"))
    assert game.key() != twin.key()


def test_a_long_game_on_the_largest_board_pickles_small():
    game = Game(ConnectFour(1000, 1000, 1000))
    empty = len(pickle.dumps(game))
    for i in range(6000):
        game.play(Drop(i * 7 % 999))
    data = pickle.dumps(game)
    assert len(data) - empty < 200 * 6000
    twin = pickle.loads(data)
    assert twin.undo() == game.undo()
    assert twin.play("1") == game.play("1")


def test_loads_refuses_a_large_state_before_it_is_made(monkeypatch):
    save = gridkit.dumps(Game(ConnectFour(3, 3))).replace(": 3", ": 777").replace(":3", ":777")
    monkeypatch.setattr(Grid, "_empty_cells", lambda self: pytest.fail("it was allocated"))
    with pytest.raises(FormatError, match="more than max_cells=100"):
        gridkit.loads(save, max_cells=100)


def test_an_interrupted_trial_move_is_taken_back():
    class Trying(State):
        def is_legal(self, at):
            self.cells[at] += 1
            if stop:
                raise stop.pop()
            self.cells[at] -= 1
            return self.cells[at] == EMPTY

        def play(self, at):
            self.cells[at] = 1

    class Trial(ArrayRules):
        cell_values = (None, "x", "trial")

        def new_state(self):
            return Trying(1, 3, players=1)

    game, stop = Game(Trial()), []
    for left in (3, 2):
        stop.append(KeyboardInterrupt)
        with pytest.raises(KeyboardInterrupt):
            game.legal_moves()
        assert len(game.legal_moves()) == left
        game.play(game.legal_moves()[0])
