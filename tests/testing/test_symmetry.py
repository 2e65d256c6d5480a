import pytest

import gridkit
from gridkit import OptionsError, Position, Random
from gridkit._symmetry import group, symmetries_of


def one(name, claim, **options):
    game = gridkit.create(name, seed=0, **options)
    return game, symmetries_of(game, claim)[0]


@pytest.mark.parametrize(
    ("claim", "image"),
    [
        ("mirror-left-right", (0, 2)),
        ("mirror-top-bottom", (3, 1)),
        ("mirror-diagonal", (1, 0)),
        ("mirror-antidiagonal", (2, 3)),
        ("quarter-turn", (1, 3)),
        ("half-turn", (3, 2)),
        ("exchange-players", (0, 1)),
        ("Quarter Turn+quarter_turn", (3, 2)),
        ("quarter-turn + mirror-left-right", (1, 0)),
    ],
)
def test_each_name_sends_a_position_where_it_says(claim, image):
    _, symmetry = one("connect-four", claim, rows=4, cols=4)
    assert symmetry.position((0, 1)) == image


def test_a_turn_and_a_mirror_make_seven_symmetries_and_an_exchange_doubles_them():
    game = gridkit.create("connect-four", rows=4, cols=4)
    claims = ["quarter-turn", "mirror-left-right"]
    assert len(group(symmetries_of(game, claims))) == 7
    assert len(group(symmetries_of(game, [*claims, "exchange-players"]))) == 15


def test_positions_players_and_directions_inside_a_cell_are_rewritten():
    _, symmetry = one("connect-four", "mirror-left-right + exchange-players")
    cell = ("X king", frozenset({"left", "top"}), Position(0, 0), "EAST", "Xerxes", 2)
    image = ("O king", frozenset({"right", "top"}), Position(0, 6), "WEST", "Xerxes", 2)
    assert symmetry.cell(cell) == image


@pytest.mark.parametrize(
    ("name", "claim"),
    [
        ("connect-four", "mirror-left-right + exchange-players"),
        ("hex", "mirror-diagonal + exchange-players"),
        ("checkers", "half-turn + exchange-players"),
        ("breakthrough", "mirror-top-bottom + exchange-players"),
        ("reversi", "quarter-turn"),
        ("dots-and-boxes", "quarter-turn"),
    ],
)
def test_every_move_of_a_game_has_an_image(name, claim):
    game, symmetry = one(name, claim)
    image, random = symmetry.start(game), Random(1)
    while not game.is_over and len(game.history) < 40:
        move = random.choice(game.legal_moves())
        image.play(symmetry.move(move, game, image))
        game.play(move)
    assert image.board == symmetry.board(game.board) != game.board


@pytest.mark.parametrize(
    ("name", "claim", "reason"),
    [
        ("connect-four", "quarter-turn", "needs a square board"),
        ("connect-four", "mirror", 'choose from "mirror-left-right"'),
        ("connect-four", "half-turn + half-turn", "changes nothing"),
        ("connect-four", [3], "is a name"),
        ("connect-four", 3, "list of names"),
        ("clicker", "exchange-players", "only one player"),
        ("hex", "mirror-left-right", "on hexagons"),
        ("minesweeper", "half-turn", "has secrets"),
    ],
)
def test_a_claim_that_cannot_apply_is_refused_with_the_reason(name, claim, reason):
    with pytest.raises(OptionsError, match=reason):
        one(name, claim)
