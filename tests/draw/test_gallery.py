"""The manual's pictures are what the code draws today."""

import pytest

import gridkit
from tests import gallery

pytest.importorskip("gridkit_example_pack")
pytest.importorskip("gridkit_tic_tac_toe")


def test_the_gallery_has_every_game_and_every_variant_of_sudoku():
    assert {entry["game"] for entry in gallery.ENTRIES.values()} == set(gridkit.games())
    sudokus = [gallery.position(e) for e in gallery.ENTRIES.values() if e["game"] == "sudoku"]
    variants = gridkit.games()["sudoku"].choices("variant")
    assert {view.rules.puzzle.variant for view in sudokus} == set(variants)


def test_the_pictures_are_up_to_date():
    wanted = gallery.files()
    paths = [*gallery.DOCS.rglob("*.svg"), gallery.PAGE, gallery.AS_TEXT]
    written = {path: path.read_text("utf-8") for path in paths}
    stale = [p.name for p in written.keys() | wanted.keys() if written.get(p) != wanted.get(p)]
    assert stale == [], "run `python -m tests.gallery`, and look at the pictures that change"


def test_drawing_code_names_no_game():
    examples = gallery.DOCS.parent / "examples/players/gridkit_play/desktop"
    files = [*gallery.DOCS.parent.glob("gridkit/draw/*.py"), examples / "canvas.py"]
    for file in [*files, examples / "board_view.py"]:
        code = [line for line in file.read_text("utf-8").splitlines() if ">>>" not in line]
        assert not [line for line in code for name in gridkit.games() if f'"{name}"' in line]
