import pytest

import gridkit
import gridkit_sudoku as sudoku
from gridkit import OptionsError, PluginError
from tests.plugins.sudoku.samples import EASY, HARD, SMALL


@pytest.fixture
def bank(tmp_path):
    sudoku.write([EASY, sudoku.parse(SMALL), HARD], tmp_path / "bank.txt")
    return tmp_path / "bank.txt"


@pytest.fixture
def provide(monkeypatch):
    monkeypatch.setattr(sudoku.providers, "_registered", dict(sudoku.providers._registered))
    return lambda provider: sudoku.providers.register(provider, "mine")


def test_the_generator_is_the_default():
    game = gridkit.create("sudoku", seed=1)
    assert game.options == {
        "size": 9,
        "box": [3, 3],
        "difficulty": "easy",
        "puzzle": str(EASY),
        "provider": "generator",
        "symmetric": False,
        "clear_marks": False,
    }
    assert (game.rules.is_custom, game.rules.score_table()) == (
        False,
        {"size": 9, "box": [3, 3], "difficulty": "easy"},
    )
    shaped = gridkit.create("sudoku", seed=2, box=(3, 2), symmetric=True)
    assert shaped.rules.puzzle == sudoku.generate(6, seed=2, box=(3, 2), symmetric=True)


def test_a_supplied_puzzle_is_custom_whatever_it_claims():
    game = gridkit.create("sudoku", puzzle=EASY, provider="generator", difficulty="expert")
    assert (game.rules.is_custom, game.options["provider"]) == (True, None)


def test_a_file_provides_by_seed_size_and_true_difficulty(bank):
    games = [gridkit.create("sudoku", provider=bank, seed=seed) for seed in range(12)]
    assert {(game.rules.puzzle, game.options["difficulty"]) for game in games} == {
        (EASY, "easy"),
        (HARD, "hard"),
    }
    assert gridkit.create("sudoku", provider=f"file:{bank}", seed=3).board == games[3].board
    assert gridkit.create("sudoku", provider=bank, difficulty="hard").rules.puzzle == HARD
    assert str(gridkit.create("sudoku", provider=bank, size=4).rules.puzzle) == SMALL
    assert (games[0].options["provider"], games[0].rules.is_custom) == ("file", True)


def test_every_part_of_a_long_file_gets_its_turn(bank):
    sudoku.write([EASY] * 300 + [HARD] * 300, bank)
    picks = [gridkit.create("sudoku", provider=bank, seed=seed).rules.puzzle for seed in range(30)]
    assert 7 < picks.count(HARD) < 23


def test_a_file_that_cannot_provide_says_why(bank):
    for options, message in [
        ({"provider": bank, "size": 6}, "no puzzle of size 6"),
        ({"provider": bank, "difficulty": "expert"}, "no expert puzzle"),
        ({"provider": bank.parent / "none"}, "cannot read puzzles"),
        ({"provider": "file"}, "needs a path"),
        ({"provider": "generater"}, 'did you mean "generator"'),
    ]:
        with pytest.raises(OptionsError, match=message):
            gridkit.create("sudoku", **options)


def test_a_third_party_gets_the_request_and_its_puzzle_gets_an_honest_grade(provide):
    requests = []
    provide(lambda request: requests.append(request) or HARD)
    game = gridkit.create("sudoku", provider="mine:a:b", difficulty="easy", seed=5)
    assert requests == [sudoku.Request(9, (3, 3), "easy", False, 5, "a:b")]
    assert (game.options["difficulty"], game.options["provider"], game.rules.is_custom) == (
        "hard",
        "mine",
        False,
    )


def test_a_provider_may_leave_it_to_the_generator(provide):
    provide(lambda request: None)
    game = gridkit.create("sudoku", provider="mine", seed=1)
    assert game.options == gridkit.create("sudoku", seed=1).options


def test_the_default_provider_can_be_replaced(provide):
    sudoku.providers.register(lambda request: HARD, "generator", replace=True)
    game = gridkit.create("sudoku")
    assert (game.rules.puzzle, game.options["difficulty"]) == (HARD, "hard")


@pytest.mark.parametrize(
    "provider",
    [lambda request: str(EASY), lambda request: sudoku.parse(SMALL), lambda request: 1 / 0],
)
def test_a_faulty_provider_raises_plugin_error(provide, provider):
    with pytest.raises(PluginError, match="no provider"):
        provide(5)
    provide(provider)
    with pytest.raises(PluginError):
        gridkit.create("sudoku", provider="mine")
