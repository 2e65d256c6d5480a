import pytest

from gridkit.testing import check_game


@pytest.mark.parametrize("name", ["reversi", "minesweeper", "checkers", "2048"])
def test_game_keeps_every_law(name):
    check_game(name)
