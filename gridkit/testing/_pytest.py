"""The laws as pytest items. A game is played once, and each law's item reports its own verdict.

`pytest_gridkit` loads this plugin in a run that asks for laws.
"""

import functools
import time
import traceback
import warnings
from collections.abc import Callable
from typing import Any

import pytest

from gridkit._registry.registry import default_registry
from gridkit._values.errors import GridkitError, unknown
from gridkit.testing._check import Verdict, claimed, judge, with_claims
from gridkit.testing._laws import CLAIMS, LAWS
from gridkit.testing._trials.subject import Subject, subject_for

_QUIET_SECONDS = 5
_CHECKS = *LAWS, *CLAIMS
_ARGUMENTS = "reference", "invariants", "symmetries", "options", "starts"


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(_Laws(config))


class _Laws:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        if config.getoption("gridkit_effort") < 1:
            raise pytest.UsageError("--gridkit-effort must be 1 or more")
        if not 0 <= config.getoption("gridkit_seed") < 2**64:
            raise pytest.UsageError("--gridkit-seed must be from 0 to 2**64 - 1")

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[Any]) -> None:
        for name, laws in self._asked(session).items():
            game = _Game.from_parent(session, name=name, nodeid=f"gridkit::{name}")
            game.read_claims()
            items += [item for item in session.genitems(game) if item.name in laws]

    def _asked(self, session: pytest.Session) -> dict[str, set[str]]:
        """The laws for each game."""
        asked: dict[str, set[str]] = {}
        _load_conftests(session)
        for each in self._config.getoption("gridkit"):
            name, _, law = each.partition("::")
            if law and law not in _CHECKS:
                raise pytest.UsageError(f"--gridkit: {unknown('law', law, _CHECKS)}")
            names = default_registry.names()
            if name != "all" and name not in names:
                raise pytest.UsageError(f"--gridkit: {unknown('game', name, names)}")
            for game in names if name == "all" else [name]:
                asked.setdefault(game, set()).update([law] if law else _CHECKS)
        return asked

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        reports = (report for group in terminalreporter.stats.values() for report in group)
        notes = (note for report in reports for note in getattr(report, "user_properties", ()))
        texts = sorted({text for key, text in notes if key == "gridkit"})
        if texts and self._config.get_verbosity() >= 0:
            terminalreporter.section("gridkit: what the laws reached")
            for text in texts:
                terminalreporter.line(text)


def _load_conftests(session: pytest.Session) -> None:
    """Load the project's `conftest.py` files, for their games and claims. No test is imported."""
    if not session.config.args:
        root = session.config.rootpath
        _visit(session.ihook.pytest_collect_directory(path=root, parent=session))


def _visit(folder: Any) -> None:
    if isinstance(folder, pytest.Directory):
        report = folder.ihook.pytest_make_collect_report(collector=folder)
        for child in report.result:
            _visit(child)


class _Game(pytest.Collector):
    is_reported = False
    subject: Subject | None = None
    starts: Any = ()

    def read_claims(self) -> None:
        """Ask the project's `pytest_gridkit_claims` for this game."""
        given = dict(self.config.hook.pytest_gridkit_claims(name=self.name) or {})
        for key in given:
            if key not in _ARGUMENTS:
                raise pytest.UsageError(f"pytest_gridkit_claims: {unknown('key', key, _ARGUMENTS)}")
        if given:
            self.starts, seed = given.pop("starts", ()), self.config.getoption("gridkit_seed")
            try:
                subject = subject_for(self.name, given.pop("options", None))
                self.subject = with_claims(subject, None, seed, **given)
            except (GridkitError, AssertionError) as error:
                raise pytest.UsageError(f"pytest_gridkit_claims: {error}") from None

    def collect(self) -> list["_Law"]:
        claims = [] if self.subject is None else claimed(self.subject)
        return [_Law.from_parent(self, name=law) for law in (*LAWS, *claims)]

    @functools.cached_property
    def verdict(self) -> Verdict:
        config = self.config
        cache = getattr(config, "cache", None)
        verdict = judge(
            self.subject or subject_for(self.name),
            starts=self.starts,
            seed=config.getoption("gridkit_seed"),
            effort=config.getoption("gridkit_effort"),
            failures=cache and cache.mkdir("gridkit"),
            progress=self._progress(),
            stops=False,
        )
        for advice in verdict.advice:
            warnings.warn(advice, stacklevel=1)
        return verdict

    def _progress(self) -> Callable[[float], None]:
        """A function that writes a line to the terminal every few seconds."""
        plugins, shown = self.config.pluginmanager, time.monotonic()
        terminal, capture = map(plugins.get_plugin, ("terminalreporter", "capturemanager"))

        def show(done: float) -> None:
            nonlocal shown
            if terminal and capture and done < 1 and time.monotonic() > shown + _QUIET_SECONDS:
                shown = time.monotonic()
                with capture.global_and_fixture_disabled():
                    terminal.write(f" ({self.name}: {done:.0%}) ", flush=True)

        return show


class _Law(pytest.Item):
    def runtest(self) -> None:
        assert isinstance(self.parent, _Game)
        verdict = self.parent.verdict
        if self.name in verdict.errors:
            raise verdict.errors[self.name]
        if why := verdict.unchecked.get(self.name):
            warnings.warn(f'"{self.name}" is not checked: {why}', stacklevel=1)
        if not verdict.errors and not self.parent.is_reported:
            self.parent.is_reported = True
            self.user_properties.append(("gridkit", str(verdict.report)))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if not isinstance(excinfo.value, AssertionError):
            return super().repr_failure(excinfo, style)
        # If the rules crashed, show where. The kit's own frames would only be noise.
        crash = excinfo.value.__cause__ and excinfo.value.__cause__.__cause__
        return f"{excinfo.value}\n{''.join(traceback.format_exception(crash)) if crash else ''}"

    def reportinfo(self) -> tuple[Any, None, str]:
        return self.path, None, self.nodeid
