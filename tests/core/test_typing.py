import subprocess
import sys

import pytest

PROGRAM = """
from gridkit import Game
from gridkit_connect_four import ConnectFour
from gridkit_clicker import Click

game = Game(ConnectFour(cols=8))
reveal_type(game.board[0, 0])
reveal_type(game.legal_moves()[0])
reveal_type(next(iter(game.play("4"))).after)
game.play(Click((0, 0)))
game.play(4)
"""


@pytest.mark.slow
def test_a_type_checker_knows_the_cell_and_move_types(tmp_path):
    from mypy import api

    lines = api.run(["--config-file=", "--strict", f"--cache-dir={tmp_path}", "-c", PROGRAM])[
        0
    ].splitlines()
    assert "Literal['X'] | Literal['O'] | None" in lines[0]
    assert "Drop" in lines[1]
    assert "Literal['X']" in lines[2]
    assert [line.split(":")[1] for line in lines if "[arg-type]" in line] == ["10", "11"]


@pytest.mark.slow
def test_players_may_be_an_attribute_or_a_property_under_pyright(pytestconfig):
    pytest.importorskip("pyright")
    files = ["tic-tac-toe/gridkit_tic_tac_toe.py", "pack/gridkit_example_pack/dots_and_boxes.py"]
    command = [sys.executable, "-m", "pyright", "--pythonpath", sys.executable, *files]
    done = subprocess.run(command, cwd=pytestconfig.rootpath / "examples", capture_output=True)
    assert b"errors, " in done.stdout or b"error, " in done.stdout
    assert b'"players"' not in done.stdout


def test_pytest_is_told_not_to_warn_that_gridkit_was_imported_first():
    from _pytest.assertion.rewrite import AssertionRewriter

    for package in ("gridkit", "gridkit_clicker"):
        assert AssertionRewriter.is_rewrite_disabled(__import__(package).__doc__)
