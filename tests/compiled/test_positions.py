"""Array rules on a given board, and in position text."""

import warnings

import attrs
import pytest

import gridkit
from gridkit import Board, FormatError, Game, GridkitError, OptionsError
from gridkit.compiled import EMPTY, PASS, ArrayRules, Groups, NamedMove, Seen, State, zobrist
from gridkit_connect_four import ConnectFour
from tests.compiled.games import random_game
from tests.compiled.strangers import STRANGERS
from tests.helpers import standing


class Stacks(State):
    """Its author forgot `load`."""

    def __init__(self):
        super().__init__(2, 2)
        self.actions, self.heights, self.most, self.last_player = (0, 1), [0, 0], 2, 0

    def is_legal(self, col):
        return self.heights[col] < self.most

    def play(self, col):
        self.cells[self.grid.at(1 - self.heights[col], col)] = self.player
        self.heights[col] += 1
        if EMPTY not in self.cells:
            self.last_player = self.player
            self.draw()
        self.end_turn()


class Passing(State):
    def __init__(self):
        super().__init__(2, 2)
        self.actions, self.passes = (*self.grid, PASS), 0

    def is_legal(self, at):
        return at == PASS or self.cells[at] == EMPTY

    def play(self, at):
        self.passes = self.passes + 1 if at == PASS else 0
        if at != PASS:
            self.cells[at] = self.player
        if self.passes == 2:
            self.draw()
        self.end_turn()


class Linking(Passing):
    """It has a `Groups` and no `load`."""

    def __init__(self):
        super().__init__()
        self.groups = Groups(len(self.cells))

    def play(self, at):
        super().play(at)
        self.groups.join(0, at)


class Pairs(State):
    def __init__(self):
        super().__init__(2, 2)

    def is_legal(self, at):
        return self.cells[at] == EMPTY

    def play(self, at):
        self.cells[at] = self.player
        if self.run(at, 1, self.player) or self.run(at, -1, self.player):
            self.win(self.player, "a row")
        self.end_turn()


class Toggles(State):
    """A move flips a cell, and may not repeat a board."""

    def __init__(self):
        super().__init__(2, 2)
        self.seen = Seen(16)
        self.seen.add(0)

    def is_legal(self, at):
        return self.position_hash() ^ zobrist(at, 1) not in self.seen

    def play(self, at):
        self.cells[at] ^= 1
        self.seen.add(self.position_hash())
        self.end_turn()

    def load(self):
        self.seen.add(self.position_hash())


def rules_of(state_class):
    @attrs.frozen
    class Given(ArrayRules):
        players = ("X", "O")

        def new_state(self):
            return state_class()

        def move_for(self, grid, action):
            return NamedMove(str(action))

    return Given()


def started_on_a_board(state_class, rows=("..", "X.")):
    return Game(rules_of(state_class), board=Board.from_rows(rows))


def read_back(game, edit=str):
    (registry := gridkit.Registry()).register(type(game.rules), game.name)
    return gridkit.loads_position(edit(gridkit.dumps_position(game)), registry=registry)


def test_a_state_that_needs_load_and_has_none_is_refused_on_a_given_board():
    with pytest.raises(OptionsError, match=r"change self.heights: Stacks needs a load\(\) method"):
        started_on_a_board(Stacks)
    assert started_on_a_board(Stacks, ("..", "..")).play("0").positions == ((1, 0),)


def test_a_field_that_may_have_its_first_value_on_any_board_only_warns():
    class Confirmed(Passing):
        def load(self):
            pass

    with pytest.warns(RuntimeWarning, match="with self.passes as in a new game"):
        assert len(started_on_a_board(Passing).legal_moves()) == 4
    with warnings.catch_warnings(action="error"):
        started_on_a_board(Confirmed)


def test_a_board_that_is_won_does_not_play_on_for_want_of_load():
    assert started_on_a_board(Pairs, ("XX", "O.")).outcome.reason == "a row"
    assert started_on_a_board(Pairs, ("X.", "XO")).outcome is None


def test_load_is_told_the_player_to_move():
    class Noting(Passing):
        def load(self):
            told.append(self.player)

    told = []
    game = Game(rules_of(Noting), board=Board.from_rows(["..", "X."]), player="O")
    assert (game.play("-1").player, told) == ("X", [2])


@pytest.mark.parametrize(
    "rules",
    [ConnectFour(4, 4), *map(rules_of, (Stacks, Passing)), *STRANGERS],
    ids=lambda rules: type(rules.new_state()).__name__,
)
@pytest.mark.filterwarnings("error")
def test_a_position_plays_on_as_its_game_did_with_no_work_by_the_author(rules):
    for seed in range(4):
        whole, game = random_game(rules, seed, most=30), random_game(rules, seed, most=seed + 1)
        twin = read_back(game)
        for move in whole.history[len(game.history) :]:
            assert standing(twin) == standing(game)
            assert twin.play(str(move)) == game.play(move)


def test_connect_fours_position_is_its_board_alone():
    text = gridkit.dumps_position(random_game(ConnectFour(), 0, most=9))
    assert text.endswith(' O {"options":{"cols":7,"rows":6,"connect":4}}')


def test_a_position_keeps_only_the_earlier_boards_that_forbid_a_move_now():
    game = Game(rules_of(Toggles))
    a, b, c, _ = map(str, game.legal_moves())
    for move in (a, b, c):
        game.play(move)
    twin = read_back(game)
    assert (twin.legal_moves(), twin.can_play(c)) == (game.legal_moves(), False)
    for each in (game, twin):
        each.play(b)
    assert (game.can_play(c), twin.can_play(c)) == (False, True)


def test_groups_that_nothing_rebuilds_are_refused_with_advice():
    (game := Game(rules_of(Linking))).play(game.legal_moves()[0])
    with pytest.raises(GridkitError, match=r"needs a load\(\) method that builds self.groups"):
        gridkit.dumps_position(game)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"heights"', '"height"', 'no field "height"; did you mean "heights"'),
        ('"heights"', '"cells"', 'no field "cells"'),
        ('"heights"', '"most"', '"most" is a constant'),
        ("[1,0]", "[1,0,0]", '"heights" cannot be'),
        ("[1,0]", '[1,"0"]', '"heights" cannot be'),
        ("[1,0]", "[1,0.5]", '"heights" cannot be'),
        ("[1,0]", f"[1,{2**63}]", '"heights" cannot be'),
    ],
)
def test_an_edited_state_is_checked(old, new, message):
    (game := Game(rules_of(Stacks))).play("0")
    with pytest.raises(FormatError, match=message):
        read_back(game, lambda text: text.replace(old, new))


def test_a_set_up_game_saves_with_its_fields():
    (game := Game(rules_of(Stacks))).play("0")
    (twin := read_back(game)).play("0")
    (registry := gridkit.Registry()).register(type(game.rules))
    assert gridkit.loads(gridkit.dumps(twin), registry=registry).legal_moves() == (NamedMove("1"),)
