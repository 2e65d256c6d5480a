"""Options in a save, which must come back as the values that they were.

`options` holds their JSON forms. Where the field's annotation would not bring back the same
containers, `typed_options` also holds the value with each container named: `{"tuple": [1, 2]}`.
"""

from collections.abc import Mapping
from typing import Any, cast

from gridkit._rules.building import build
from gridkit._rules.option_types import restored
from gridkit._rules.options import json_option, option_fields
from gridkit._rules.rules import Rules
from gridkit._saving.tagged import SCALARS, scalar, tagged, untagged
from gridkit._values.errors import GridkitError, OptionsError, quote, unknown


def typed_options(rules: Rules[Any, Any]) -> tuple[dict[str, Any], list[str]]:
    """The options that need their containers named, and the names of those that will change."""
    kind, typed, objects = type(rules), {}, {}
    for name in option_fields(kind):
        value = getattr(rules, name)
        if not _is_same(value, restored(kind, name, json_option(value))):
            try:
                typed[name] = tagged(value)
            except TypeError:
                objects[name] = value
    if not objects:
        return typed, []
    try:  # The class may build them from their JSON forms itself.
        again = saved_rules(kind, "", rules.options, typed)
    except GridkitError:
        return typed, list(objects)
    return typed, [
        name for name, value in objects.items() if not _is_same(value, getattr(again, name))
    ]


def saved_rules(rules: type, name: str, options: Mapping[str, Any], typed: Any) -> Rules[Any, Any]:
    """The rules with a save's options."""
    fields = option_fields(rules)
    for key in options:
        if key not in fields:
            raise OptionsError(unknown(f"{name} option", key, fields))
    exact = exact_options(options, typed)
    others = {key: value for key, value in options.items() if key not in exact}
    try:
        made: Rules[Any, Any] = build(rules, name, others, exact)
    except OptionsError:
        if not exact:
            raise
        made = cast("Rules[Any, Any]", build(rules, name, options))  # For a JSON-only converter.
    return made


def exact_options(options: Mapping[str, Any], typed: Any) -> dict[str, Any]:
    """The typed options that still agree with `options`, which someone may have edited."""
    try:
        exact = {key: untagged(value) for key, value in typed.items() if key in options}
    except (AttributeError, KeyError, TypeError, ValueError):
        raise OptionsError(f'"typed_options" cannot be {quote(typed)}') from None
    return {
        key: value
        for key, value in exact.items()
        if type(value) not in SCALARS and json_option(value) == options[key]
    }


def retyped(rules: Rules[Any, Any], exact: Mapping[str, Any]) -> Rules[Any, Any]:
    """Rules that `migrate` built from JSON forms, with the types put back."""
    kind: type = type(rules)
    values = {name: getattr(rules, name) for name in option_fields(kind)}
    typed = {
        name: exact[name]
        if name in exact and json_option(exact[name]) == json_option(value)
        else restored(kind, name, value)
        for name, value in values.items()
    }
    if all(_is_same(values[name], typed[name]) for name in values):
        return rules
    try:
        rebuilt: Rules[Any, Any] = kind(**typed)
    except Exception:
        return rules
    return rebuilt


def untyped_rules(rules: Rules[Any, Any], options: Mapping[str, Any]) -> Rules[Any, Any] | None:
    """`rules` with their options left in JSON form; `None` if that makes no difference."""
    kind = type(rules)
    try:
        other: Rules[Any, Any] = build(kind, "", {}, options)
    except GridkitError:
        return None
    if other.options != rules.options or all(
        _is_same(getattr(rules, name), getattr(other, name)) for name in option_fields(kind)
    ):
        return None
    return other


def _is_same(one: Any, other: Any) -> bool:
    """Whether two values have the same JSON form, and the same types throughout."""
    one, other = scalar(one), scalar(other)
    if isinstance(one, Mapping) and isinstance(other, Mapping):
        return _is_same([*one.items()], [*other.items()])
    if type(one) is not type(other):
        return False
    if isinstance(one, set | frozenset):
        return _is_same(sorted(one, key=repr), sorted(other, key=repr))
    if isinstance(one, tuple | list):
        return len(one) == len(other) and all(map(_is_same, one, other))
    return one is other or bool(json_option(one) == json_option(other))
