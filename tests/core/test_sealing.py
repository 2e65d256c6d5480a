"""Simultaneous moves, sealed through the players' views in any order."""

import itertools
import pickle

import attrs
import pytest

import gridkit
from gridkit import Board, Game, IllegalMoveError, Start, Step
from tests.helpers import standing


@attrs.frozen
class Bids(gridkit.SimultaneousRules):
    players = ("a", "b", "c", "idle")

    def start(self, random):
        return Start(Board(1, 3, ""), player="c")

    def movers(self, turn):
        return "c", "a", "b"

    def legal_moves(self, turn):
        return [f"{turn.player}{bid}" for bid in (1, 2)]

    def resolve(self, turn, moves):
        return Step({(0, n): turn.board[0, n] + moves[who] for n, who in enumerate("abc")})


REGISTRY = gridkit.Registry()
REGISTRY.register(Bids)


@pytest.mark.parametrize("order", list(itertools.permutations("abc")), ids="".join)
def test_any_order_gives_the_game_that_play_gives(order):
    game, in_turn, seen = Game(Bids(), seed=1), Game(Bids(), seed=1), []
    for bid, players in ((1, order), (2, order[::-1])):
        for player in players:
            seen.append((game.waiting_for, game.view("a").history))
            assert game.view(player).play(f"{player}{bid}").move == f"{player}{bid}"
            loaded = gridkit.loads(gridkit.dumps(game), registry=REGISTRY)
            for twin in (loaded, pickle.loads(pickle.dumps(game))):
                assert (twin.key(), twin.history) == (game.key(), game.history)
    for move in game.history:
        in_turn.play(move)
    assert game.history == game.view().history == ("c1", "a1", "b1", "c2", "a2", "b2")
    assert standing(game) == standing(in_turn)
    for before in reversed(seen):
        game.undo()
        assert (game.waiting_for, game.view("a").history) == before
    loaded = gridkit.loads(gridkit.dumps(game), registry=REGISTRY)
    while loaded.can_redo:
        loaded.redo()
    assert standing(loaded) == standing(in_turn)


def test_an_early_move_stays_secret_and_is_made_once():
    game, heard = Game(Bids()), []
    game.view("c").subscribe(heard.append)
    early = game.view("b")
    assert early.legal_moves() == ("b1", "b2")
    with pytest.raises(IllegalMoveError, match="not a legal move"):
        early.play("c1")
    early.play("b2")
    assert [diff.move for diff in heard] == ["sealed"]
    assert (game.player, game.waiting_for, early.legal_moves()) == ("c", ("c", "a"), ())
    assert (game.view("c").history, early.history) == (("sealed",), ("b2",))
    assert "b2" not in str(game.view("c").to_json()) + gridkit.draw.describe(game.view("c"))
    with pytest.raises(IllegalMoveError, match="b has chosen"):
        early.play("b1")
    with pytest.raises(IllegalMoveError, match="turn of c, not of idle"):
        game.view("idle").play("idle1")
    game.play("c1")
    game.play("a1")
    assert game.board.to_rows() == [["a1", "b2", "c1"]]
