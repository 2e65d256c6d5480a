import os
from pathlib import Path

import pytest


@pytest.fixture
def service(tmp_path):
    pytest.importorskip("fastapi")
    from tests.examples.serving import serving

    with serving(tmp_path / "service") as url:
        yield url


@pytest.fixture
def screenshot_path(request):
    """With SCREENSHOTS=folder, the tests of both apps leave pictures there."""
    if folder := os.environ.get("SCREENSHOTS"):
        return lambda name: Path(folder, f"{name}.png")
    return lambda name: None
