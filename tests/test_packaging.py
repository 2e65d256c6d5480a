"""Real installs with pip, in clean environments outside the checkout."""

import os
import re
import subprocess
import sys
import tomllib

import pytest

from tests.test_docs import ROOT, blocks

BUNDLED = ["clicker", "connect-four", "sudoku"]

pytestmark = pytest.mark.slow

PLAY = """
import gridkit
for name in gridkit.games():
    game = gridkit.create(name)
    game.play(game.legal_moves()[0])
    assert gridkit.loads(gridkit.dumps(game)).history == game.history != ()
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
    assert len(list(run.folder.parent.glob("env/lib/*/site-packages/*gridkit*/py.typed"))) == 5
    message = run("python", "-c", "import gridkit.testing", fails=True)
    command = re.search(r'needs the "testing" extra: (.*)', message)[1]
    assert "gridkit" not in command  # No index has it.
    run("sh", "-ec", command)
    run("python", "-c", "import gridkit.testing")


def test_example_games_come_and_go_with_pip(built, run):
    run("pip", "install", built["wheel"], ROOT / "examples/tic-tac-toe", ROOT / "examples/pack")
    pack = tomllib.loads((ROOT / "examples/pack/pyproject.toml").read_text())
    expected = [*BUNDLED, "tic-tac-toe", *pack["project"]["entry-points"]["gridkit"]]
    assert run("python", "-c", PLAY) == sorted(expected)
    run("pip", "uninstall", "--yes", "gridkit-example-pack")
    assert run("python", "-c", PLAY) == ["clicker", "connect-four", "sudoku", "tic-tac-toe"]


def test_the_command_plays_a_strangers_game_outside_the_clone(built, run):
    examples = [ROOT / f"examples/{name}" for name in ("players", "puzzles", "tic-tac-toe")]
    run("pip", "install", "-c", ROOT / "constraints.txt", f"{built['wheel']}[puzzles]", *examples)
    assert "resigned" in run("sh", "-c", "echo resign | gridkit-play tic-tac-toe")
    assert "cage" in run("sh", "-c", "echo rules | gridkit-play kenken")
    assert "--port" in run("gridkit-play", "--serve", "--help")
    assert list(run.folder.parent.glob("env/lib/*/*/gridkit_play/service/page/index.html"))


def test_an_app_frozen_by_pyinstaller_has_the_games_that_were_installed(built, run):
    packages = built["wheel"], ROOT / "examples/tic-tac-toe", "pyinstaller"
    run("pip", "install", "-c", ROOT / "constraints.txt", *packages)
    lazy = "gridkit.scores.HighScores('s').close(); gridkit.draw.svg(game)\n"
    settings = "with gridkit.settings.Settings('t') as settings: settings['a'] = 1"
    (run.folder / "app.py").write_text(PLAY + lazy + settings)
    run("pyinstaller", "app.py")
    run("pip", "uninstall", "--yes", "gridkit-games", "gridkit-tic-tac-toe")
    assert run(run.folder / "dist/app/app") == [*BUNDLED, "tic-tac-toe"]


@pytest.mark.parametrize(
    ("page", "extras", "game", "test_runs"),
    [("writing-a-game", "testing", "domineering", 2), ("compiled", "fast,testing", "pawns", 1)],
)
def test_a_tutorial_leads_to_an_installed_tested_game(built, run, page, extras, game, test_runs):
    run("pip", "install", "-c", ROOT / "constraints.txt", f"{built['wheel']}[{extras}]")
    output = []
    for language, title, text in blocks(ROOT / f"docs/{page}.md"):
        if language == "sh":
            output += run("sh", "-ec", text)
        elif title:
            (run.folder / title).write_text(text)
    assert output.count("passed") == test_runs
    assert game in run("python", "-c", PLAY)
