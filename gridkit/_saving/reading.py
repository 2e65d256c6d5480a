"""What reading a save and reading a position share: the caller's limits, and finding the rules."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from gridkit._registry.registry import GameInfo, Registry, default_registry
from gridkit._rules.rules import Rules
from gridkit._saving.saved_options import exact_options, retyped, saved_rules
from gridkit._values.cell_limit import MAX_CELLS
from gridkit._values.errors import (
    FormatError,
    GridkitError,
    OptionsError,
    PluginError,
    UnknownGameError,
    quote,
)
from gridkit._values.integers import as_integer

Accept = Callable[[str, dict[str, Any]], bool]


class Limits:
    """The arguments that say which games a text may ask for."""

    def __init__(
        self, max_cells: int | None, accept: Accept | None, registry: Registry | None
    ) -> None:
        self._max_cells = None if max_cells is None else as_integer(max_cells, "max_cells", low=0)
        if not (accept is None or callable(accept)):
            raise OptionsError(f"accept must be a function, not {quote(accept)}")
        self._accept, self._registry = accept, registry or default_registry

    @contextlib.contextmanager
    def game_for(self, written: Mapping[str, Any], what: str) -> Iterator[GameInfo]:
        """Give the game that a text names. Until the block ends, no board can pass `max_cells`."""
        name, options = written["game"], written["options"]
        if self._accept is not None and not self._accept(name, dict(options)):
            raise FormatError(f"a {what} of {quote(name)} with {quote(options)} is not accepted")
        try:
            info = self._registry.load(name)
        except UnknownGameError as error:
            message = f"the {what} needs a plugin that is not installed: {error}"
            raise UnknownGameError(message) from None
        limit = MAX_CELLS.set(self._max_cells)
        try:
            yield info
        finally:
            MAX_CELLS.reset(limit)


def rules_and_moves(
    info: GameInfo, written: Mapping[str, Any], what: str
) -> tuple[Rules[Any, Any], list[str], list[str]]:
    """The rules, the moves played and those to redo, migrated if they are of an older version."""
    saved, installed = written["rules_version"], info.rules_class.version
    options, typed = written["options"], written.get("typed_options", {})
    moves, redo = written.get("moves", []), written.get("redo", [])
    if saved == installed:
        return saved_rules(info.rules_class, written["game"], options, typed), moves, redo
    if saved > installed:
        raise FormatError(
            f"the {what} has version {quote(saved)} of the rules of {info.name}, newer than the"
            f" installed version {installed}; upgrade {info.distribution or 'the game'}"
        )
    try:
        rules, played = info.rules_class.migrate(saved, dict(options), list(moves))
        _, with_redo = info.rules_class.migrate(saved, dict(options), moves + redo)
    except GridkitError:
        raise
    except Exception as error:
        raise PluginError(f"{info.name} failed to migrate version {saved}: {error!r}") from error
    return retyped(rules, exact_options(options, typed)), played, with_redo[len(played) :]
