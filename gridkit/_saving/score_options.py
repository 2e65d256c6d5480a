"""Recognising a table of high scores that was stored before its game gained an option."""

import contextlib
import json
from collections.abc import Callable, Mapping
from typing import Any

from gridkit._rules.building import build
from gridkit._rules.options import option_fields


class TableOptions(dict[str, Any]):
    """A table's options, with the rules class that knows their defaults. It pickles as a dict."""

    def __init__(self, options: Any = (), rules_class: type | None = None) -> None:
        super().__init__(options)
        self.rules_class = rules_class

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def completed(options: Mapping[str, Any], rules: type | None) -> dict[str, Any]:
    """`options`, with a default for each key that `score_table` has gained since."""
    if rules is not None:
        known = {key: value for key, value in options.items() if key in option_fields(rules)}
        for given in (known, {}):  # With the others if possible, as a default may depend on them.
            with contextlib.suppress(Exception):  # Scores stay readable whatever a plugin does.
                defaults = json.loads(_text(build(rules, "", given).score_table()))
                return {**defaults, **options}
    return dict(options)


def same_table(
    one: Mapping[str, Any], other: Mapping[str, Any], find_rules: Callable[[], type | None]
) -> bool:
    """Whether two different sets of options differ only in defaults that one leaves out."""
    if one.keys() == other.keys() or any(one[key] != other[key] for key in one if key in other):
        return False
    rules = find_rules()
    return _text(completed(one, rules)) == _text(completed(other, rules))


def _text(options: Mapping[str, Any]) -> str:
    return json.dumps(dict(options), sort_keys=True)
