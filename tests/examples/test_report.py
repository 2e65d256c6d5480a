"""The example that reports on a game."""

import runpy
from pathlib import Path

import pytest

from tests.helpers import counted_time

SCRIPT = Path(__file__).parents[2] / "examples/report.py"


@pytest.fixture
def report(monkeypatch, capsys):
    def run(*arguments):
        quick = "--games=2", "--simulations=2", "--seconds=0.3"
        monkeypatch.setattr("sys.argv", ["report.py", *quick, *arguments])
        with counted_time():
            runpy.run_path(str(SCRIPT), run_name="__main__")
        return capsys.readouterr().out

    return run


@pytest.mark.slow
def test_it_surveys_solves_small_boards_and_plots(report, tmp_path):
    pytest.importorskip("matplotlib")
    output = report("hex", "--preset=small", f"--plot={tmp_path / 'hex.png'}")
    assert output.count("branching") == 2
    assert "2 rows, 2 columns: black wins" in output
    assert (tmp_path / "hex.png").read_bytes().startswith(b"\x89PNG")


def test_it_says_why_a_game_cannot_be_solved(report):
    assert "simultaneous moves" in report("tron")


def test_an_unknown_game_is_a_message(report, capsys):
    with pytest.raises(SystemExit):
        report("hexx")
    assert 'did you mean "hex"' in capsys.readouterr().err
