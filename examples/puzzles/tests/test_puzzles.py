import pytest

from gridkit.testing import check_game


@pytest.mark.parametrize(
    "name", ["hitori", "kakuro", "kenken", "light-up", "slitherlink", "star-battle"]
)
def test_genre_keeps_every_law(name):
    check_game(name)
