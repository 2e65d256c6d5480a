import contextlib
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


@pytest.fixture(scope="module")
def launch():
    """It lasts one module, as Playwright's event loop keeps any other from running."""
    pytest.importorskip("fastapi")
    pytest.importorskip("playwright")
    from tests.examples.browsing import chromium

    with chromium() as launcher:
        yield launcher


@pytest.fixture
def browser(launch):
    """Each test has its own, so a browser that crashes as it closes a page fails no later test."""
    with contextlib.closing(launch()) as launched:
        yield launched


@pytest.fixture
def person(browser, service, screenshot_path):
    """Makes a person at a device of their own, or in another tab `beside` someone."""
    from tests.examples.browsing import DEVICES, Person

    people = []

    def new(device="desktop", url=service, beside=None, **options):
        if beside is None:
            context = browser.new_context(
                **DEVICES[device], **{"service_workers": "block"} | options
            )
            contexts.enter_context(context).set_default_timeout(60_000)
        else:
            context = beside.page.context
        people.append(Person(context, url, device, screenshot_path))
        return people[-1]

    with contextlib.ExitStack() as contexts:
        yield new
        assert [error for someone in people for error in someone.errors] == []
