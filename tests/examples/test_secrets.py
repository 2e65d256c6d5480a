"""Two games that differ only in what a player may not know are the same to that player.

The pairs are built by play alone, so the test does not rely on any `redeal`.
"""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import gridkit
from gridkit import GridkitError, Random
from gridkit.agents import MonteCarloAgent
from tests.helpers import played


def battleship_pair(random):
    """Blue's last ship lies elsewhere, and red never shoots where the two fleets differ."""
    game = gridkit.create("battleship", "small")
    for _ in range(5):
        game.play(random.choice(game.legal_moves()))
    games = game, game.copy()
    for each, place in zip(games, random.sample(game.legal_moves(), 2), strict=True):
        each.play(place)
    boards = [each.view("blue").board.snapshot() for each in games]
    for _ in range(2 * random.below(20)):
        moves = [m for m in game.legal_moves() if boards[0][m.position] == boards[1][m.position]]
        move = random.choice(moves)
        for each in games:
            each.play(move)
    return "red", games


def tron_pair(random):
    game = gridkit.create("tron")
    for _ in range(2 * random.below(3)):
        game.play(random.choice(game.legal_moves()))
    games = game, game.copy()
    for each, move in zip(games, random.sample(game.legal_moves(), 2), strict=True):
        each.play(move)
    return "blue", games


def minesweeper_pair(random):
    """Two seeds whose first click shows the same cells."""
    seen = {}
    while True:
        game = played("minesweeper", "r1c1", rows=4, cols=4, mines=6, seed=random.below(2**32))
        other = seen.setdefault(game.board.snapshot(), game)
        if other.turn.state != game.turn.state and not game.is_over:
            return "player", (game, other)


def clicker_pair(random):
    return "player", [gridkit.create("clicker", size=4, seed=random.below(2**32)) for _ in "ab"]


def all_that_is_shown(game, seat):
    view, heard = game.view(seat), []
    shown = [view.to_json(), view.board.snapshot(), view.status, view.history, view.replay()]
    shown += [view.legal_moves(), game.to_json(), game.view().to_json(), gridkit.draw.svg(view)]
    shown.append(MonteCarloAgent(simulations=15, seed=1).choose(game))
    for text in ("junk", "r1c1", "a1", "h1-h2", "r9c9"):
        if not game.can_play(text):
            with pytest.raises(GridkitError) as caught:
                view.play(text)
            shown.append(str(caught.value))
    view.subscribe(heard.append)
    while game.can_undo:
        shown.append(game.undo().to_json())
    while game.can_redo:
        shown.append(game.redo().to_json())
    return shown, heard


PAIRS = [battleship_pair, tron_pair, minesweeper_pair, clicker_pair]


@pytest.mark.parametrize("pair", PAIRS)
@settings(max_examples=10)
@given(seed=st.integers(0, 2**32))
def test_a_player_cannot_tell_apart_games_that_differ_only_in_secrets(pair, seed):
    seat, (one, other) = pair(Random(seed))
    assert one.key() != other.key()
    assert all_that_is_shown(one, seat) == all_that_is_shown(other, seat)


def all_that_is_observed(game, seat):
    from gridkit import adapters

    arrays = [adapters.observation(game, seat), adapters.action_mask(game.view(seat))]
    given, start = {"name": game.name, "options": game.options}, {"start": game}
    in_turn, together = adapters.pettingzoo_env(**given), adapters.parallel_env(**given)
    in_turn.reset(options=start)
    arrays += [*in_turn.observe(seat).values(), *together.reset(options=start)[0][seat].values()]
    seen, info = adapters.vector_env(num_envs=1, **given).reset(options=start)
    return [array.tolist() for array in (*arrays, seen, *info.values())]


@pytest.mark.parametrize("pair", PAIRS)
@settings(max_examples=10)
@given(seed=st.integers(0, 2**32))
def test_nor_do_a_players_observations_and_masks_differ(pair, seed):
    pytest.importorskip("pettingzoo")
    seat, (one, other) = pair(Random(seed))
    assume(not one.is_over)
    assert all_that_is_observed(one, seat) == all_that_is_observed(other, seat)


def test_a_player_sees_their_own_fleet_and_a_sunk_ship_is_public():
    game = played("battleship", "a1-b1 h1-h2 h1 c3", size=6, ships=1)
    assert [game.view(seat).board[0, 0] for seat in ("red", "blue", None)] == ["ship", None, None]
    assert (game.board[0, 7], game.board[2, 2]) == ("hit", "miss")
    assert list(game.play("h2")) == [((0, 7), "hit", "sunk"), ((1, 7), None, "sunk")]
    assert (game.outcome.winner, game.outcome.reason) == ("red", "blue's fleet is sunk")
    assert game.status == {"red ships": 1, "blue ships": 0, "last shot": "red at h2, sunk"}


def test_the_end_shows_the_loser_the_winners_fleet():
    game = played("battleship", "b1-a1 h1-h2 h1 c3", size=6, ships=1)
    assert (game.view("blue").board[0, 0], game.status["last shot"]) == (None, "blue at c3, miss")
    game.play("h2")
    assert game.view("blue").board[0, 0] == "ship"
    game.undo()
    assert game.view("blue").board[0, 0] is None


@pytest.mark.parametrize(
    ("moves", "why"),
    [
        ("a1", "first place a ship of length 3 by its ends, such as a1-c1"),
        ("a1-a4", "a1-a4 has length 4, and the next ship has length 3"),
        ("a1-b2", "not straight"),
        ("a5-a7", "not inside red's sea, a1 to f6"),
        ("a3-a1 a2-b2", "a2-b2 overlaps your ship at a2"),
        ("a1-a3 b1-b2 h1-h3 i1-i2 c1-c2", "your fleet is placed"),
        ("a1-a3 b1-b2 h1-h3 i1-i2 c1", "c1 is not in blue's sea, h1 to m6"),
        ("a1-a3 b1-b2 h1-h3 i1-i2 m6 f6 m6", "m6 was shot at already"),
    ],
)
def test_battleship_says_why_a_move_is_refused(moves, why):
    *before, last = moves.split()
    with pytest.raises(gridkit.IllegalMoveError, match=why):
        played("battleship", before, size=6, ships=2).play(last)


@pytest.mark.parametrize(("rows", "cols", "mines"), [(9, 9, 10), (9, 9, 35), (16, 30, 99)])
def test_a_guessed_minefield_fits_every_number_and_the_total(rows, cols, mines):
    game = played("minesweeper", "r5c5", rows=rows, cols=cols, mines=mines, seed=1)
    safe = [at for at in game.board if at not in game.turn.state.mines]
    Random(1).shuffle(safe)
    for number, at in enumerate(safe):
        if game.board[at] is None and not game.play(at.notation).outcome and number % 3 == 0:
            guess = game.imagine(number).turn.state.mines
            assert len(guess) == mines
            for near, cell in game.board.items():
                if cell is not None:
                    assert near not in guess
                    assert len(guess.intersection(game.board.neighbors(near))) == cell


def test_mines_left_counts_flags_even_those_that_a_flood_clears():
    game = played("minesweeper", ["flag r5c4", "flag r1c1", "flag r1c1"], seed=1)
    assert game.status == {"mines left": 9}
    assert game.play("r5c5").status == {"mines left": 10}
