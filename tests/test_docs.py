import re
from pathlib import Path

import pytest

from gridkit.testing import LAWS
from tests.helpers import run_python

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def blocks(page):
    """The language, title and text of each block of code."""
    return re.findall(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```', page.read_text(), re.M | re.S)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```python" in p.read_text()], ids=lambda p: p.name
)
def test_every_python_example_runs(page, tmp_path):
    run_examples(page, tmp_path)


@pytest.mark.slow
@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a git clone")
@pytest.mark.parametrize("release", ["1.0", "1.1"])
def test_the_examples_of_a_released_manual_run_unchanged(release, tmp_path):
    pytest.importorskip("griffe")
    from tests.surface import records, signatures

    old = signatures.extract(records.commit_of(release), tmp_path / "old", ["README.md", "docs"])
    pages = [page for page in sorted(old.glob("**/*.md")) if "```python" in page.read_text()]
    assert len(pages) > 5
    for number, page in enumerate(pages):
        (folder := tmp_path / f"{number}-{page.stem}").mkdir()
        run_examples(page, folder)


def run_examples(page, tmp_path):
    """A block with a title is a file. The others make one script; test_packaging does the rest."""
    script = []
    for language, title, text in blocks(page):
        if language == "python" and title:
            (tmp_path / title).write_text(text)
        elif language == "python":
            script.append(text)
    if "gridkit.adapters" in "".join(script):
        pytest.importorskip("pettingzoo")
    run_python("\n".join(script), cwd=tmp_path)


def test_the_reference_is_what_the_source_says():
    for package in ("griffe", "numba"):
        pytest.importorskip(package)
    from tests.api_reference import pages

    written = {p: p.read_text("utf-8") for p in PAGES if "reference" in (p.stem, p.parent.name)}
    wanted = pages()
    stale = [p.name for p in written.keys() | wanted.keys() if written.get(p) != wanted.get(p)]
    assert stale == [], "run `python -m tests.api_reference`"


def test_the_reference_has_every_name_and_member_that_a_program_can_see():
    pytest.importorskip("numba")
    from tests.surface import public_modules

    modules = public_modules()
    exported = [getattr(module, name) for module in modules for name in module.__all__]
    for module in modules:
        text = (ROOT / f"docs/reference/{module.__name__}.md").read_text("utf-8")
        for name in module.__all__:
            assert f"## `{name}`" in text
            if isinstance(value := getattr(module, name), type):
                bases = [base for base in value.__mro__[1:] if any(base is e for e in exported)]
                for member in vars(value).keys() - {"count", "index", "name", "title"}:
                    if not member.startswith("_") and not any(hasattr(b, member) for b in bases):
                        assert f"`{value.__name__}.{member}`" in text


@pytest.mark.parametrize(
    ("module", "text"),
    [
        ("gridkit", "Look(\n    text: str = ''"),
        ("gridkit", "def snapshot() -> Board[CellT]"),
        ("gridkit", "Outcome.draw"),
        ("gridkit.adapters", "def action_masks("),
        ("gridkit.draw", "def svg("),
    ],
)
def test_the_reference_has_signatures_as_plain_text(module, text):
    assert text in (ROOT / f"docs/reference/{module}.md").read_text("utf-8")


def test_every_law_is_documented_in_its_own_words():
    table = re.findall(r"^\| `([a-z-]+)` \| (.*) \|$", (ROOT / "docs/testing.md").read_text(), re.M)
    assert table == list(LAWS.items())


@pytest.mark.parametrize("game", ["clicker", "connect-four", "sudoku"])
def test_each_rule_names_real_code_and_a_real_test(game):
    rules = re.findall(
        r"^\| \d+ \|.*\| `(\w+)` \| `(\w+)` \|$", (ROOT / f"docs/games/{game}.md").read_text(), re.M
    )
    folder = game.replace("-", "_")
    code = "".join(file.read_text() for file in ROOT.glob(f"plugins/gridkit_{folder}/**/*.py"))
    tests = (ROOT / f"tests/plugins/{folder}/test_rules.py").read_text()
    assert len(rules) >= 5
    for function, test in rules:
        assert f"def {function}(" in code
        assert f"def {test}(" in tests
