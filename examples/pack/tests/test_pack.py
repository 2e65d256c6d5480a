import pytest

from gridkit.testing import check_game

SQUARE = ["quarter-turn", "mirror-left-right"]
SYMMETRIES = {
    "2048": SQUARE,
    "battleship": [],  # Games with secrets can claim none.
    "breakthrough": ["mirror-left-right", "mirror-top-bottom + exchange-players"],
    "checkers": ["half-turn + exchange-players"],
    "dots-and-boxes": [*SQUARE, "exchange-players"],
    "go": SQUARE,  # Komi tells the players apart.
    "hex": ["half-turn"],
    "minesweeper": [],
    "nonogram": [],
    "reversi": [*SQUARE, "exchange-players"],
    "sokoban": [],  # A level's walls are not symmetric.
    "tron": ["mirror-antidiagonal", "half-turn + exchange-players"],
}


@pytest.mark.parametrize("name", SYMMETRIES)
def test_game_keeps_every_law_and_has_its_symmetries(name):
    check_game(name, symmetries=SYMMETRIES[name])


def test_hex_is_the_same_for_both_players_without_the_swap_rule():
    symmetry = "mirror-diagonal + exchange-players"
    check_game("hex", options={"size": 5, "swap": False}, laws=[], symmetries=[symmetry])
