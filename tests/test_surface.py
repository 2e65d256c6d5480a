import ast
import json

import pytest

from tests import surface


def test_the_public_surface_is_the_recorded_one():
    pytest.importorskip("fastapi")
    recorded, now = json.loads(surface.RECORD.read_text()), surface.current()
    assert surface.broken(recorded, now) == {}, "this would break programs"
    assert now.keys() - recorded.keys() == set(), "new promises: run `python -m tests.surface`"


@pytest.mark.parametrize(
    ("later", "breaks"),
    [
        (lambda a, b=1, c=2, *, d=3: 0, False),
        (lambda a: 0, True),
        (lambda a, c=2, b=1: 0, True),
        (lambda a, b=2: 0, True),
        (lambda a, *, b=1: 0, True),
        (lambda a, b=1, *, c: 0, True),
    ],
)
def test_a_signature_may_grow_but_not_shrink_or_shift(later, breaks):
    recorded = surface.describe("f", lambda a, b=1: 0)
    assert bool(surface.broken(recorded, surface.describe("f", later))) is breaks


def test_games_and_examples_import_public_names_only():
    files = [*surface.ROOT.glob("plugins/**/*.py"), *surface.ROOT.glob("examples/**/*.py")]
    assert len(files) > 50
    for file in files:
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for package, *rest in ((prefix + alias.name).split(".") for alias in node.names):
                    if (
                        package.startswith("gridkit")
                        and package not in file.parts[len(surface.ROOT.parts) :]
                    ):
                        assert not any(part.startswith("_") for part in rest), file
