"""`pytest --gridkit NAME`: each law of the conformance kit as a test, with no test file.

Every pytest run loads this module, so it imports nothing more until the option is given.
"""

from typing import Any

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("gridkit")
    group.addoption(
        "--gridkit",
        action="append",
        default=[],
        metavar="NAME",
        help="check that an installed game keeps gridkit's laws; 'all' for every game",
    )
    group.addoption(
        "--gridkit-effort", type=int, default=1, metavar="N", help="play N times as many games"
    )


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    if not config.getoption("gridkit"):
        return
    import gridkit

    try:
        import gridkit.testing

        for name in set(config.getoption("gridkit")) - {"all", *gridkit.default_registry.names()}:
            gridkit.default_registry.load(name)
    except (ImportError, gridkit.UnknownGameError) as error:
        raise pytest.UsageError(f"--gridkit: {error}") from None
    if config.args_source is not pytest.Config.ArgsSource.ARGS:
        config.args = []  # With no path given, the laws are all there is to run.


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(session: pytest.Session, items: list[pytest.Item]) -> None:
    if not (asked := session.config.getoption("gridkit")):
        return
    import gridkit

    for name in gridkit.default_registry.names() if "all" in asked else dict.fromkeys(asked):
        game = _Game.from_parent(session, name=name, nodeid=f"gridkit::{name}")
        items += session.genitems(game)


class _Game(pytest.Collector):
    def collect(self) -> list["_Law"]:
        from gridkit.testing import LAWS

        return [_Law.from_parent(self, name=law) for law in LAWS]


class _Law(pytest.Item):
    def runtest(self) -> None:
        from gridkit.testing import check_game

        assert self.parent is not None
        effort = self.config.getoption("gridkit_effort")
        check_game(self.parent.name, laws=[self.name], effort=effort)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if not isinstance(excinfo.value, AssertionError):
            return super().repr_failure(excinfo, style)
        import traceback

        # If the rules crashed, show where. The kit's own frames would only be noise.
        cause = excinfo.value.__cause__
        crash = (
            "".join(traceback.format_exception(cause.__cause__))
            if cause and cause.__cause__
            else ""
        )
        return f"{excinfo.value}\n{crash}"

    def reportinfo(self) -> tuple[Any, None, str]:
        return self.path, None, self.nodeid
