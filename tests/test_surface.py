import ast
import json
import os
import re
import shutil

import pytest

from tests.helpers import run_python
from tests.surface import ROOT

pytest.importorskip("fastapi")
pytest.importorskip("griffe")

from tests.surface import facts, records, signatures

needs_history = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a git clone")


@pytest.fixture(scope="module")
def now():
    return facts.current()


@pytest.mark.parametrize("release", records.releases())
def test_every_recorded_fact_still_holds(release, now):
    assert records.broken(records.read(release)["facts"], now) == {}, "this would break programs"


def test_a_record_that_is_still_open_has_every_fact(now):
    """Once the newest record names its released commit, additions wait for the next record."""
    record = records.read(release := records.releases()[-1])
    added = now.keys() - record["facts"].keys()
    assert record["commit"] or not added, f"new promises: run `python -m tests.surface {release}`"


@needs_history
@pytest.mark.parametrize("release", records.releases())
def test_griffe_finds_no_break_since_the_released_commit(release, tmp_path):
    old = signatures.extract(records.commit_of(release) or "HEAD", tmp_path / "old")
    assert signatures.breaks(signatures.load(old), signatures.load(ROOT)) == []


# The guard is tried on edits to the source of 1.0, which stays as it is.

CAUGHT_BY_GRIFFE = {
    "Game.is_over: Public object points to a different kind of object": (
        "gridkit/_game.py", "@property\n    def is_over", "def is_over"
    ),
    "Diff.__eq__: Public object was removed": ("gridkit/_diff.py", "def __eq__", "def _same"),
    "Game.play: Parameter kind was changed": (
        "gridkit/_game.py", "move: MoveT | str)", "move: MoveT | str, /)"
    ),
}  # fmt: skip
CAUGHT_BY_THE_RECORD = {
    "game clicker option size at most": (
        "plugins/gridkit_clicker/_rules.py", "high=Board.MAX_SIDE)", "high=999)"
    ),
    "json of a diff: .changes[].before": ("gridkit/_diff.py", '"before": plain', '"was": plain'),
    "route get /api/scores reply: [].rank": ("examples/service/views.py", '"rank":', '"place":'),
    "gridkit.Look.__eq__": ("gridkit/_look.py", "@attrs.frozen", "@attrs.frozen(eq=False)"),
    "gridkit.Rules gains no member": (
        "gridkit/_rules.py", "    # Views", "    def status(self): ..."
    ),
}  # fmt: skip
HARMLESS = [
    ("gridkit/_game.py", "move: MoveT | str)", "move: MoveT | str, quietly: bool = False)"),
    ("plugins/gridkit_clicker/_rules.py", "high=Board.MAX_SIDE**2", "high=None"),
    ("gridkit/_diff.py", '"kind": self._kind,', '"kind": self._kind, "note": 1,'),
    ("examples/service/views.py", '"rank":', '"note": 1, "rank":'),
]


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    return signatures.extract(records.commit_of("1.0"), tmp_path_factory.mktemp("1.0") / "source")


def edited(source, folder, edits):
    shutil.copytree(source, folder)
    for name, old, new in edits:
        text = (folder / name).read_text()
        assert old in text
        (folder / name).write_text(text.replace(old, new, 1))
    return folder


def facts_of(source):
    """The facts of another source tree, which comes before the installed one on the path."""
    folders = [
        "",
        "plugins",
        "examples/pack",
        "examples/players",
        "examples/puzzles",
        "examples/tic-tac-toe",
    ]
    path = os.pathsep.join(map(str, [*(source / folder for folder in folders), ROOT]))
    code = "import json; from tests.surface import facts; print(json.dumps(facts.current()))"
    return json.loads(run_python(code, cwd=source, env=os.environ | {"PYTHONPATH": path}))


@needs_history
def test_griffe_catches_each_break_of_a_signature(first, tmp_path):
    later = edited(first, tmp_path / "later", CAUGHT_BY_GRIFFE.values())
    found = signatures.breaks(signatures.load(first), signatures.load(later))
    assert {line.split(".", 2)[2] for line in found} == set(CAUGHT_BY_GRIFFE)


@needs_history
def test_griffe_follows_a_class_to_the_private_module_that_it_has_moved_to(first):
    today = signatures.load(ROOT)
    del today["gridkit"]["Diff"].final_target.members["__eq__"]
    found = signatures.breaks(signatures.load(first), today)
    assert [line.split(".", 2)[2] for line in found] == ["Diff.__eq__: Public object was removed"]


@needs_history
@pytest.mark.slow
def test_the_record_catches_each_break_that_griffe_cannot_see(first, tmp_path):
    later = edited(first, tmp_path / "later", CAUGHT_BY_THE_RECORD.values())
    found = records.broken(records.read("1.0")["facts"], facts_of(later))
    assert set(CAUGHT_BY_THE_RECORD) <= set(found)


@needs_history
@pytest.mark.slow
def test_a_new_default_argument_a_wider_range_and_new_keys_break_nothing(first, tmp_path):
    later = edited(first, tmp_path / "later", HARMLESS)
    assert signatures.breaks(signatures.load(first), signatures.load(later)) == []
    assert records.broken(records.read("1.0")["facts"], facts_of(later)) == {}


@pytest.mark.parametrize(
    ("later", "breaks"),
    [
        (lambda a, b=1, c=2, *, d=3: 0, False),
        (lambda a=0, b=1: 0, False),
        (lambda a: 0, True),
        (lambda a, c=2, b=1: 0, True),
        (lambda a, b=2: 0, True),
        (lambda a, *, b=1: 0, True),
        (lambda a, /, b=1: 0, True),
        (lambda a, b=1, *, c: 0, True),
    ],
)
def test_a_signature_may_grow_but_not_shrink_or_shift(later, breaks):
    recorded = facts.describe("f", lambda a, b=1: 0)
    assert bool(records.broken(recorded, facts.describe("f", later))) is breaks


def test_games_and_examples_import_public_names_only():
    files = [*ROOT.glob("plugins/**/*.py"), *ROOT.glob("examples/**/*.py")]
    assert len(files) > 50
    for file in files:
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for package, *rest in ((prefix + alias.name).split(".") for alias in node.names):
                    if (
                        package.startswith("gridkit")
                        and package not in file.parts[len(ROOT.parts) :]
                    ):
                        assert not any(part.startswith("_") for part in rest), file


def private_names(files):
    """The private attributes and methods that these files' own classes have."""
    pattern = r'(?:self\.|def |")(_[a-z]\w*)'
    return {name for file in files for name in re.findall(pattern, file.read_text())}


def test_outer_layers_reach_the_engine_only_through_its_interface():
    """A name that a layer's own classes have too, or the `Grid`, is taken to be theirs."""
    found, package = {}, ROOT / "gridkit"
    core = [package / name for name in ("_values", "_rules", "_engine")]
    private = private_names(file for folder in core for file in folder.glob("*.py"))
    assert {"_frame", "_moves", "_state", "_changes", "_put"} <= private
    for layer in set(package.iterdir()) - set(core):
        files = [layer] if layer.suffix == ".py" else list(layer.rglob("*.py"))
        foreign = private - private_names([*files, package / "_arrays/grid.py"])
        for file in files:
            nodes = ast.walk(ast.parse(file.read_text()))
            if reached := foreign & {node.attr for node in nodes if type(node) is ast.Attribute}:
                found[str(file.relative_to(package))] = sorted(reached)
    assert found == {}
