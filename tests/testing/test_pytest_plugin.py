import os
import re
from pathlib import Path

import pytest

from gridkit.testing import LAWS
from tests.helpers import ALL_GAMES, run_python

ROOT = Path(__file__).parents[2]
# The plugin is under test here, and not how much the kit finds.
LIGHT = """import gridkit.testing._run as run
run.BUDGET //= 40
"""
CONFTEST = """import gridkit, tests.testing.broken as broken
gridkit.default_registry.register(broken.ListsTwice, "mine")
"""


def pytest_in(folder, *arguments, prelude=LIGHT, cache=False):
    code = f"""import sys, pytest\n{prelude}
print("exit", int(pytest.main(sys.argv[1:])))
print("gridkit" in sys.modules)"""
    flags = () if cache else ("-p", "no:cacheprovider")
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return run_python(code, "-p", "pytest_gridkit", *flags, *arguments, cwd=folder, env=environment)


def test_pytest_reports_each_law_as_a_test_with_no_test_file(tmp_path):
    (tmp_path / "test_other.py").write_text("def test_other(): assert False")
    output = pytest_in(tmp_path, "--gridkit", "tic-tac-toe", "-v")
    assert re.findall(r"gridkit::tic-tac-toe::(\S+) .*PASSED", output) == list(LAWS)
    assert re.search(r"tic-tac-toe: \d+ positions of \d+ games; \d+ of \d+ lines", output)
    assert "exit 0" in output
    listed = pytest_in(tmp_path, "--gridkit", "all", "--collect-only", "-q", "-k", "games-end", ".")
    assert set(re.findall(r"gridkit::(\S+)::games-end", listed)) >= set(ALL_GAMES)


def test_in_addopts_the_laws_are_added_to_the_projects_own_tests(tmp_path):
    (tmp_path / "pytest.ini").write_text("[pytest]\naddopts = --gridkit tic-tac-toe")
    (tmp_path / "test_own.py").write_text("def test_own(): assert False")
    output = pytest_in(tmp_path)
    assert f"1 failed, {len(LAWS)} passed" in output
    assert "exit 1" in output


@pytest.mark.parametrize("folder", [pytest.param(".", marks=pytest.mark.slow), "src/checks"])
def test_a_game_from_conftest_fails_one_law_whose_node_id_reruns(tmp_path, folder):
    (tmp_path / folder).mkdir(parents=True, exist_ok=True)
    (tmp_path / folder / "conftest.py").write_text(CONFTEST)
    (tmp_path / folder / "test_own.py").write_text("raise SystemExit('it was imported')")
    output = pytest_in(tmp_path, "--gridkit", "mine", cache=True)
    assert f"1 failed, {len(LAWS) - 1} passed" in output
    (node,) = re.findall(r"^FAILED (\S+)", output, re.M)
    assert node == "gridkit::mine::moves-are-distinct"
    assert (tmp_path / ".pytest_cache/d/gridkit/mine.json").exists()
    assert "1 failed in" in pytest_in(tmp_path, node, cache=True)


CLAIMS = """def pytest_gridkit_claims(name):
    if name == "connect-four":
        return {"options": {"cols": 4}, "invariants": [lambda game: not game.board[4, 0]], %s}
"""


@pytest.mark.slow
def test_claims_from_a_conftest_are_tests_of_their_own(tmp_path):
    (tmp_path / "checks").mkdir()
    (tmp_path / "checks/conftest.py").write_text(CLAIMS % '"symmetries": "mirror-left-right"')
    output = pytest_in(tmp_path, "--gridkit", "connect-four", "-v", "-k", "hold")
    assert re.findall(r"gridkit::connect-four::(\S+) .*(PASSED|FAILED)", output) == [
        ("invariants-hold", "FAILED"),
        ("symmetries-hold", "PASSED"),
    ]


@pytest.mark.slow
@pytest.mark.parametrize("claim", ['"symmetries": "quarter-turn"', '"symmetry": "half-turn"'])
def test_a_claim_that_cannot_apply_is_a_usage_error(tmp_path, claim):
    (tmp_path / "conftest.py").write_text(CLAIMS % claim)
    assert "exit 4" in pytest_in(tmp_path, "--gridkit", "connect-four")


@pytest.mark.slow
def test_pytest_shows_where_the_rules_crashed(tmp_path):
    prelude = """import gridkit, tests.testing.broken as b
gridkit.default_registry.register(b.RareCrashNearTheEnd, "rare")"""
    output = pytest_in(tmp_path, "--gridkit", "rare", "-k", "never-raise", prelude=prelude)
    assert all(part in output for part in ("1 // 0", "Game(RareCrashNearTheEnd()", "exit 1"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments",
    [
        "--gridkit nonsense",
        "gridkit::tic-tac-toe::no-law",
        "--gridkit all --gridkit-effort 0",
        "--gridkit all --gridkit-seed -1",
    ],
)
def test_what_cannot_be_checked_is_a_usage_error(tmp_path, arguments):
    assert "exit 4" in pytest_in(tmp_path, *arguments.split())


def test_a_pytest_run_that_does_not_ask_pays_nothing_even_without_hypothesis(tmp_path):
    (tmp_path / "test_it.py").write_text("def test_it(): pass")
    (tmp_path / "hypothesis.py").write_text("raise ModuleNotFoundError('hypothesis')")
    assert pytest_in(tmp_path, prelude="").endswith("exit 0\nFalse")
    assert "exit 4" in pytest_in(tmp_path, "--gridkit", "all", prelude="")
