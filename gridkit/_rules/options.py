"""A game's options: the fields of its rules class, declared, checked and written as JSON."""

import enum
import functools
import operator
from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from gridkit._values.errors import OptionsError, quote
from gridkit._values.integers import bounds, is_integer

_KINDS = {bool: "true or false", int: "an integer", float: "a number", str: "text"}


@attrs.frozen
class Option:
    """What `games()` tells of one option. A bound or list that was not declared is `None`."""

    default: Any
    low: int | None = None
    high: int | None = None
    choices: tuple[Any, ...] | None = None


def option(
    default: Any,
    *,
    low: int | None = None,
    high: int | None = None,
    choices: Sequence[Any] | None = None,
) -> Any:
    """A field of an attrs rules class that checks its value and tells menus what it allows.

    The value must be of the default's type, from `low` to `high`, and among `choices`.

    Examples:
        >>> @attrs.frozen
        ... class Lights:
        ...     size: int = option(5, low=2, high=9)
        >>> Lights(size=True)
        Traceback (most recent call last):
        gridkit._values.errors.OptionsError: size must be an integer from 2 to 9, not True
    """
    declared = Option(default, low, high, None if choices is None else tuple(choices))

    def convert(value: Any, field: "attrs.Attribute[Any]") -> Any:
        return checked_option(field.name, value, declared)

    converter = attrs.Converter(convert, takes_field=True)
    return attrs.field(default=default, converter=converter, metadata={Option: declared})


def checked_option(name: str, value: Any, declared: Option) -> Any:
    """`value` as a built-in type, if `declared` allows it."""
    low, high = declared.low, declared.high
    kind = type(declared.default)
    if declared.default is None and (low, high) != (None, None):
        kind = int
    if type(value) is not kind and not isinstance(value, bool):
        if hasattr(value, "tolist"):  # NumPy.
            value = value.tolist()
        if is_integer(value):
            value = operator.index(value)
        elif isinstance(value, str):
            value = str.__str__(value)
    fits = kind not in _KINDS or type(value) is kind or (kind, type(value)) == (float, int)
    if (
        fits
        and (low is None or low <= value)
        and (high is None or value <= high)
        and (declared.choices is None or value in declared.choices)
    ):
        return value
    if declared.choices is not None:
        allowed = f"one of {', '.join(map(quote, declared.choices))}"
    else:
        allowed = _KINDS.get(kind, "a value") + bounds(low, high)
    raise OptionsError(f"{name} must be {allowed}, not {quote(value)}")


@functools.lru_cache(maxsize=256)
def option_fields(rules: type) -> dict[str, Option]:
    """The options of an attrs class or dataclass: what `option()` declared, or else the default."""
    if attrs.has(rules):
        fields = [field for field in attrs.fields(rules) if field.init]
        # A field with a converter of its own may take other types than its default's.
        return {
            f.name: f.metadata.get(Option) or Option(None if f.converter else f.default)
            for f in fields
        }
    if hasattr(rules, "__dataclass_fields__"):
        import dataclasses  # Here, to keep it out of start-up.

        return {f.name: Option(f.default) for f in dataclasses.fields(rules) if f.init}
    return {}


def json_option(value: Any) -> Any:
    """An option's value as JSON. Any other object is its `str()`, which its field must accept."""
    if isinstance(value, enum.Enum):
        return json_option(value.value)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, tuple | list):
        return [json_option(item) for item in value]
    if isinstance(value, frozenset | set):
        return sorted(map(json_option, value), key=repr)
    if isinstance(value, Mapping):
        return {str(key): json_option(item) for key, item in value.items()}
    return value.tolist() if hasattr(value, "tolist") else str(value)
