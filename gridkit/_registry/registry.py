"""Games by name: the registry, and the factory over it."""

import contextlib
import inspect
import time
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, TypeAlias

import attrs
import pluggy

from gridkit._engine.game import Game
from gridkit._engine.stopwatch import Clock
from gridkit._rules.building import build
from gridkit._rules.options import Option, checked_option, option_fields
from gridkit._rules.rules import Rules
from gridkit._values.errors import (
    OptionsError,
    PluginError,
    UnknownGameError,
    quote,
    unknown,
)
from gridkit.plugins import PluginGroup

hookimpl = pluggy.HookimplMarker("gridkit")
"""Marks a plugin module's hook, `gridkit_game`, which returns the game's rules class."""

AnyRules: TypeAlias = str | type[Rules[Any, Any]] | Rules[Any, Any]
"""A game's name, its rules class, or a rules object."""

# No option can have these names. The sets never grow, as a released game may use any other.
_CREATE_KEYWORDS = {"name", "preset", "seed", "clock", "registry"}
_RULES_MEMBERS = {
    "all_moves", "apply", "compiled_search", "deal", "features", "finishing_move", "gestures",
    "has_secrets", "is_custom", "legal_moves", "look", "migrate", "options", "parse", "players",
    "presets", "redeal", "score_table", "start", "start_from", "version", "why_illegal",
}  # fmt: skip


@attrs.frozen(eq=False)
class GameInfo:
    """What a menu needs to know of a game. Only a registry makes these."""

    name: str
    title: str
    presets: Mapping[str, Mapping[str, Any]]
    """The options of each preset."""
    options: Mapping[str, Option]
    distribution: str | None
    """The installed package that has the game; `None` if a program registered it."""
    rules_class: type[Rules[Any, Any]] = attrs.field(repr=False)
    preset_titles: Mapping[str, str] = attrs.field(kw_only=True, factory=dict, repr=False)
    """What a menu calls each preset: its title, or else its name."""
    _shared: dict[str | None, Rules[Any, Any]] = attrs.field(init=False, factory=dict, repr=False)
    _given: dict[str, Any] = attrs.field(init=False, factory=dict, repr=False)

    def configure(self, /, preset: str | None = None, **options: Any) -> Rules[Any, Any]:
        """The rules for a preset, with `options` on top. It checks them without starting a game."""
        if preset is not None and (not isinstance(preset, str) or preset not in self.presets):
            raise OptionsError(unknown(f"{self.name} preset", preset, self.presets))
        if not options and preset in self._shared:
            return self._shared[preset]
        fields = option_fields(self.rules_class)
        for name in options:
            if name not in fields:
                raise OptionsError(unknown(f"{self.name} option", name, fields))
        chosen = self._given | dict({} if preset is None else self.presets[preset])
        rules: Rules[Any, Any] = build(self.rules_class, self.name, options, chosen)
        return rules if options else self._shared.setdefault(preset, rules)

    def choices(self, option: str, preset: str | None = None) -> tuple[Any, ...]:
        """Those of an option's declared choices that go with a preset; `()` if it has none.

        Examples:
            >>> games()["sudoku"].choices("difficulty", "mini")
            ('easy', 'medium', 'hard', 'expert')
        """
        self.configure(preset)
        allowed = []
        for value in (option in self.options and self.options[option].choices) or ():
            with contextlib.suppress(OptionsError):
                self.configure(preset, **{option: value})
                allowed.append(value)
        return tuple(allowed)


def _describe(name: str, rules: Any, distribution: str | None, given: Any = None) -> GameInfo:
    if not (isinstance(rules, type) and issubclass(rules, Rules)):
        raise PluginError(f"{quote(rules)} is no game: it must be a subclass of gridkit.Rules")
    if inspect.isabstract(rules):
        raise PluginError(f"{rules.__name__} lacks {', '.join(sorted(rules.__abstractmethods__))}")
    fields = option_fields(rules)
    for field in fields:
        if field in _CREATE_KEYWORDS or field in _RULES_MEMBERS or _hides_method(rules, field):
            raise PluginError(f'an option cannot be called "{field}": gridkit uses that name')
    try:
        defaults = (rules() if given is None else given).options
    except Exception as error:
        raise PluginError(f"{rules.__name__}() needs to work with no options: {error}") from error
    options = {f: attrs.evolve(declared, default=defaults[f]) for f, declared in fields.items()}
    presets = {preset: MappingProxyType(dict(values)) for preset, values in rules.presets.items()}
    for preset, values in presets.items():  # So that no menu offers one that cannot start.
        for option, value in values.items():
            if option not in fields:
                raise PluginError(f'its preset "{preset}" has {unknown("option", option, fields)}')
            checked_option(option, value, fields[option])
    titles = {preset: getattr(values, "title", preset) for preset, values in rules.presets.items()}
    return GameInfo(
        name,
        rules.title,
        MappingProxyType(presets),
        MappingProxyType(options),
        distribution,
        rules,
        preset_titles=MappingProxyType(titles),
    )


def _hides_method(rules: type, option: str) -> bool:
    """Whether an option would hide a method of a base class that the game opted into.

    Games that did not opt in are free to use the name. A released base class gains no members.
    """
    return any(
        base is not Rules
        and base.__module__.startswith("gridkit.")
        and inspect.isroutine(vars(base).get(option))
        for base in rules.__mro__
    )


class Registry(PluginGroup[GameInfo]):
    """A set of games: empty, or with `discover=True` those that are installed.

    `default_registry` is the one that every function uses unless it is given another.
    """

    def __init__(self, *, discover: bool = False) -> None:
        super().__init__(
            "gridkit",
            "gridkit_game",
            kind="game",
            accept=_describe,
            discover=discover,
            missing=UnknownGameError,
        )


default_registry = Registry(discover=True)
"""The installed games, and those that the program has registered."""


def game_info(
    game: AnyRules, registry: Registry | None = None, name: str | None = None
) -> GameInfo:
    """What is known of a game given as a name, a rules class or a rules object.

    `Game(info.configure(preset, **options), name=info.name)` then starts it. A rules object's
    options take the place of the defaults, so `info.configure()` is that object. `name` renames a
    class or an object.
    """
    if isinstance(game, str):
        return (registry or default_registry).load(game)
    if isinstance(game, type) and issubclass(game, Rules):
        return _describe(name or game.name, game, None)
    if not isinstance(game, Rules):
        advice = "; pass its .rules" if isinstance(game, Game) else ""
        raise UnknownGameError(
            f"a game is given as a name, a rules class or a rules object, not {quote(game)}{advice}"
        )
    info = _describe(name or game.name, type(game), None, game)
    info._given.update({option: getattr(game, option) for option in info.options})
    info._shared[None] = game
    return info


def games(*, registry: Registry | None = None) -> Mapping[str, GameInfo]:
    """Every game that works, by name. It imports them all; `Registry.problems` has the others.

    Examples:
        >>> games()["connect-four"].options["cols"]
        Option(default=7, low=1, high=1000, choices=None)
    """
    registry = registry or default_registry
    found = {}
    for name in registry.names():
        with contextlib.suppress(PluginError):
            found[name] = registry.load(name)
    return found


def create(
    name: str,
    preset: str | None = None,
    *,
    seed: int | None = None,
    clock: Clock = time.monotonic,
    registry: Registry | None = None,
    **options: Any,
) -> Game[Any, Any]:
    """Start a game by name, from a preset, options, or a preset with options on top.

    Examples:
        >>> create("connect-four", "small", connect=5).options
        {'cols': 8, 'rows': 5, 'connect': 5}

    Raises:
        UnknownGameError: No game has that name.
        PluginError: Its plugin is broken, or two claim the name.
        OptionsError: The preset, an option or the seed is wrong.
    """
    rules = (registry or default_registry).load(name).configure(preset, **options)
    return Game(rules, seed=seed, clock=clock, name=name)
