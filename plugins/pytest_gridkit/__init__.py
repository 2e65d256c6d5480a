"""`pytest --gridkit NAME`: each law of the conformance kit as a test, with no test file.

Every pytest run loads this module, so it imports nothing more until a game is asked for.
"""

import importlib
from collections.abc import Generator, Mapping
from typing import Any

import pytest

_PREFIX = "gridkit::"


class _Hooks:
    @pytest.hookspec(firstresult=True)
    def pytest_gridkit_claims(self, name: str) -> Mapping[str, Any] | None:
        """What the project claims of the game `name`, as keyword arguments of `check_game`.

        The keys are "reference", "invariants", "symmetries", "options" and "starts".
        """


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.add_hookspecs(_Hooks)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("gridkit")
    group.addoption(
        "--gridkit",
        action="append",
        default=[],
        metavar="NAME",
        help="check that a game keeps gridkit's laws; 'all' for every game",
    )
    group.addoption(
        "--gridkit-effort", type=int, default=1, metavar="N", help="do N times the usual work"
    )
    group.addoption(
        "--gridkit-seed", type=int, default=0, metavar="N", help="play the games of another seed"
    )


@pytest.hookimpl(wrapper=True)
def pytest_collection(session: pytest.Session) -> Generator[None, object, object]:
    config = session.config
    ids = [each for each in config.args if each.startswith(_PREFIX)]
    if ids or config.getoption("gridkit"):
        if ids:  # They narrow the run to themselves, as paths do.
            config.option.gridkit = [each.removeprefix(_PREFIX) for each in ids]
        try:
            plugin = importlib.import_module("gridkit.testing._pytest")
        except ImportError as error:
            raise pytest.UsageError(f"--gridkit: {error}") from None
        config.pluginmanager.register(plugin)
        config.args = (
            [each for each in config.args if each not in ids] if _has_paths(config) else []
        )
    return (yield)


def _has_paths(config: pytest.Config) -> bool:
    """Whether to collect the project's own tests: always, unless only the laws were asked for.

    `--gridkit` in `addopts` or `PYTEST_ADDOPTS` adds the laws to the tests. Typed with no path, it
    asks for the laws alone.
    """
    typed = map(str, config.invocation_params.args)
    is_typed = any(each.partition("=")[0] == "--gridkit" for each in typed)
    return config.args_source is pytest.Config.ArgsSource.ARGS or not is_typed
