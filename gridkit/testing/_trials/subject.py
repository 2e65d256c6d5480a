"""A game with one set of options: how to start it, and code to paste that does the same."""

import contextlib
import copy
from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from gridkit._engine.game import Game
from gridkit._engine.internal import restore
from gridkit._registry.registry import AnyRules, GameInfo, Registry, default_registry, game_info
from gridkit._rules.options import json_option
from gridkit._rules.rules import Rules
from gridkit._values.errors import PluginError
from gridkit.testing._coverage.work_meter import BUDGET
from gridkit.testing._trials.claims import Claims
from gridkit.testing._trials.memory import Memory

_SLOW_DEAL = BUDGET // 200


@attrs.frozen(eq=False)
class Subject:
    """A game with one set of options, or from one position that its author supplied."""

    info: GameInfo
    registry: Registry
    options: Mapping[str, Any]
    preset: str | None = None
    is_usual: bool = True
    """False for options that the kit made up, from the ranges that the rules declare."""
    origin: Game[Any, Any] | None = None
    """The supplied position, with `origin_code` that makes it."""
    origin_code: str = ""
    asked: Mapping[str, Any] = attrs.field(factory=dict)
    """The options that the caller gave."""
    claims: Claims = attrs.field(factory=Claims)
    memory: Memory = attrs.field(factory=Memory)

    @property
    def is_plain(self) -> bool:
        """Whether it has the options that were asked for, and so gets most of the work."""
        return self.is_usual and self.preset is None

    def rules(self) -> Rules[Any, Any]:
        """A new rules object, so that a fault cannot carry from game to game."""
        if self.options:
            return self.info.configure(**self.options)
        return self.info.rules_class(**self.info.presets.get(self.preset or "", {}))

    @property
    def deals(self) -> bool:
        return self.origin is None and self.info.rules_class.deal is not Rules.deal

    @property
    def deals_slowly(self) -> bool:
        return (self.memory.deal_cost or 0) > _SLOW_DEAL

    def seed_for(self, seed: int) -> int:
        """This seed, or one that has been dealt if dealing is slow and has had its share."""
        known, cost = list(self.memory.dealt), self.memory.deal_cost or 0
        is_enough = cost * len(known) >= (BUDGET // 4 if self.is_plain else _SLOW_DEAL)
        return known[seed % len(known)] if self.deals_slowly and known and is_enough else seed

    def create(self, seed: int, *, deals_anew: bool = False) -> Game[Any, Any]:
        """A game at its start. A seed is dealt only once, as that may generate a whole puzzle."""
        if self.origin is not None:
            return self.origin.copy()
        if (dealt := self.memory.dealt.get(seed)) is not None and not deals_anew:
            return restore(
                copy.copy(dealt), self.info.name, seed, None, lambda game: None,
                id=None, assisted=False, elapsed=0.0, paused=False, clock=float,
            )  # fmt: skip
        game = Game(self.rules(), seed=seed, name=self.info.name, clock=float)
        if self.deals:
            self.memory.dealt.setdefault(seed, game.rules)
        return game

    def moves_in(self, game: Game[Any, Any]) -> tuple[Any, ...]:
        """The moves that lead from `create` to a game."""
        return game.history[0 if self.origin is None else len(self.origin.history) :]

    def call(self, seed: int) -> str:
        """The expression that starts a game, after the first lines of `script`."""
        if self.origin_code:
            return self.origin_code
        options = json_option(dict(self.options))
        if not self._is_installed() and (direct := self._direct_options()) is not None:
            rules = f"{self._class_name()}({', '.join(_keywords(direct))})"
            return f"gridkit.Game({rules}, seed={seed})"
        arguments = [repr(name) for name in (self.info.name, self.preset) if name is not None]
        arguments += _keywords({"seed": seed, **options})
        arguments += ["registry=registry"] * (not self._is_installed())
        return f"gridkit.create({', '.join(arguments)})"

    def script(self, seed: int, moves: Sequence[str]) -> str:
        """Code to paste that reaches a position."""
        lines, kind, call = ["import gridkit"], self.info.rules_class, self.call(seed)
        if not self._is_installed() and "<locals>" not in kind.__qualname__:
            lines.append(f"from {kind.__module__} import {kind.__qualname__.partition('.')[0]}")
        if "registry=registry" in call:
            lines.append("registry = gridkit.Registry()")
            lines.append(f"registry.register({self._class_name()}, {self.info.name!r})")
        lines.append(f"game = {call}")
        if moves:
            lines.append(f"for move in {list(moves)}:\n    game.play(move)")
        return "\n".join(lines)

    def _is_installed(self) -> bool:
        """Whether its name finds it in any process."""
        return self.registry is default_registry and self.info.distribution is not None

    def _class_name(self) -> str:
        return self.info.rules_class.__qualname__.rpartition("<locals>.")[2]

    def _direct_options(self) -> dict[str, Any] | None:
        """The options as JSON values, if the class itself takes them in that form."""
        options: dict[str, Any] = json_option(
            dict(self.options or self.info.presets.get(self.preset or "", {}))
        )
        with contextlib.suppress(Exception):
            if not options or self.info.rules_class(**options) == self.rules():
                return options
        return None


def _keywords(values: Mapping[str, Any]) -> list[str]:
    return [f"{name}={value!r}" for name, value in values.items()]


def subject_for(
    game: AnyRules, options: Mapping[str, Any] | None = None, registry: Registry | None = None
) -> Subject:
    """The subject for a name, a rules class or a rules object, with `options` on top."""
    __tracebackhide__ = True
    name, given = getattr(game, "name", game), dict(options or {})
    if not isinstance(game, str | type | Rules):
        game_info(game)  # It says what is wrong.
    try:
        if not isinstance(game, str):
            registry = Registry()
            registry.register(game if isinstance(game, type) else type(game))
        registry = registry or default_registry
        info = registry.load(str(name))
    except PluginError as error:
        raise AssertionError(f'{name} breaks the law "every-preset-starts": {error}') from error
    if isinstance(game, Rules):
        own = [name for name, value in game.options.items() if value != info.options[name].default]
        given = {name: getattr(game, name) for name in own} | given
    info.configure(**given)
    return Subject(info, registry, given, asked=given)
