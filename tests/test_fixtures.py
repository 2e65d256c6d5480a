import json

import attrs
import pytest

import gridkit
import gridkit_sudoku
from gridkit.testing import check_playthrough
from gridkit_play.desktop.shelf import Shelf
from tests.core.toys import Puppet
from tests.helpers import FIXTURES, FakeClock
from tests.record_saves import record
from tests.surface import records

FORMATS = FIXTURES / "formats-1.1"


def check(path):
    """Loading checks the digest. Saving again shows that nothing was dropped."""
    game, stored = gridkit.load(path, clock=FakeClock()), json.loads(path.read_text())
    assert (game.elapsed, game.can_redo) == (12.5, True)
    again = json.loads(gridkit.dumps(game))
    if again["rules_version"] == stored["rules_version"]:
        assert stored.pop("options").items() <= again["options"].items()
        del stored["digest"]  # Cells may have gained fields.
        stored.pop("checksum", None)  # So may the options.
        assert stored.items() <= again.items()


def test_every_recorded_save_opens_whole():
    saves = [*FIXTURES.glob("saves-*/*.json"), *FIXTURES.glob("v1/*.json")]
    assert len(saves) >= 8
    for path in saves:
        if path.name != "settings.json":
            check(path)


def test_every_recorded_position_opens_as_the_board_of_its_save():
    paths = sorted(FIXTURES.glob("saves-*/*.position.txt"))
    assert len(paths) >= 18
    for path in paths:
        game = gridkit.loads_position(path.read_text())
        saved = gridkit.load(path.with_name(f"{game.name}.json"))
        assert (game.board, game.score, game.status) == (saved.board, saved.score, saved.status)


@pytest.mark.parametrize("release", records.releases())
def test_every_released_game_has_a_fixture(release):
    facts = records.read(release)["facts"]
    released = {fact.split()[1] for fact in facts if fact.startswith("game ")}
    kept = {path.stem for path in FIXTURES.glob("*/*.json")}
    assert released <= kept, f"run `python -m tests.record_saves {release}`"


def test_recording_covers_each_variant_and_changes_no_file(tmp_path):
    (kept := tmp_path / "sudoku.difficulty-expert.json").write_text("kept")
    record(tmp_path, [gridkit.games()["sudoku"]])
    assert kept.read_text() == "kept"
    check(tmp_path / "sudoku.json")
    check(tmp_path / "sudoku.symmetric-true.json")


def test_a_save_with_typed_options_opens_with_its_types():
    @attrs.frozen
    class Walled(Puppet):
        walls: object = None

    (registry := gridkit.Registry()).register(Walled)
    game = gridkit.load(FORMATS / "typed-options.json", registry=registry)
    assert game.rules.walls == ((0, 0), frozenset({1}))


def test_a_recorded_playthrough_is_read_and_still_holds():
    recorded = (path := FORMATS / "tron.jsonl").read_bytes()
    check_playthrough("tron", path)
    assert path.read_bytes() == recorded


def test_the_desktops_unfinished_game_opens():
    shelf = Shelf(FORMATS / "unfinished")
    sitting = shelf.take(*shelf.paths())
    assert (sitting.person, [*map(str, sitting.game.history)]) == ("O", ["4", "4", "5"])


def test_written_sudoku_variants_read_back():
    lines = (FORMATS / "variants.txt").read_text().splitlines()
    for name in ("variants.txt", "variants.json"):
        puzzles = list(gridkit_sudoku.read(FORMATS / name))
        assert [puzzle.variant for puzzle in puzzles] == ["x", "jigsaw", "killer"]
        assert [*map(str, puzzles)] == lines
