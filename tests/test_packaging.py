"""Real installs with pip, in clean environments outside the checkout."""

import os
import subprocess
import sys

import pytest

from tests.test_docs import ROOT, blocks

pytestmark = pytest.mark.slow

PLAY = """
import gridkit
for name in gridkit.games():
    game = gridkit.create(name)
    assert game.play(game.legal_moves()[0]).positions
    print(name)
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run(
        [sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True, capture_output=True
    )
    return {
        "wheel": next(folder.glob("*.whl")),
        "sdist": next(folder.glob("*.tar.gz")),
        "git": f"git+{ROOT.as_uri()}",
    }


@pytest.fixture
def run(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    (folder := tmp_path / "work").mkdir()
    env = os.environ | {"PATH": f"{tmp_path}/env/bin{os.pathsep}{os.environ['PATH']}"}

    def run(*command, fails=False):
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
        assert bool(done.returncode) == fails, done.stdout + done.stderr
        return done.stderr if fails else done.stdout.split()

    run.folder = folder
    return run


@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
def test_all_three_games_are_found_and_play(built, run, source):
    run("pip", "install", "-c", ROOT / "constraints.txt", built[source])
    assert run("python", "-c", PLAY) == ["clicker", "connect-four", "sudoku"]
    assert '"gridkit-games[testing]"' in run("python", "-c", "import gridkit.testing", fails=True)
    assert len(list(run.folder.parent.glob("env/lib/*/site-packages/*gridkit*/py.typed"))) == 5


def test_example_games_come_and_go_with_pip(built, run):
    run("pip", "install", built["wheel"], ROOT / "examples/tic-tac-toe", ROOT / "examples/pack")
    assert len(run("python", "-c", PLAY)) == 8
    run("pip", "uninstall", "--yes", "gridkit-example-pack")
    assert run("python", "-c", PLAY) == ["clicker", "connect-four", "sudoku", "tic-tac-toe"]


def test_the_tutorial_leads_to_an_installed_tested_game(built, run):
    run("pip", "install", "-c", ROOT / "constraints.txt", f"{built['wheel']}[testing]")
    output = []
    for language, title, text in blocks(ROOT / "docs/writing-a-game.md"):
        if language == "sh":
            output += run("sh", "-ec", text)
        elif title:
            (run.folder / title).write_text(text)
    assert output.count("passed") == 2
    assert "lights-out" in run("python", "-c", PLAY)
