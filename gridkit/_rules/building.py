"""Building a rules object from options, which may be in their JSON form."""

import contextlib
from collections.abc import Mapping
from typing import Any

from gridkit._rules.options import Option, checked_option, option_fields
from gridkit._values.errors import GridkitError, OptionsError


def build(
    rules: type,
    name: str,
    options: Mapping[str, Any],
    exact: Mapping[str, Any] | None = None,
) -> Any:
    """Rules from `options`, which may be in their JSON form, on top of `exact`, which are not."""
    fields, exact = option_fields(rules), exact or {}

    def attempt(values: Mapping[str, Any]) -> Any:
        chosen = dict(exact)
        for key, value in values.items():
            # None is left to rules that take it, as the JSON for an option that is not set.
            is_unset = value is None and fields[key].default is None
            chosen[key] = None if is_unset else checked_option(key, value, fields[key])
        try:
            return rules(**chosen)
        except GridkitError:
            raise
        except Exception as error:  # An attrs validator puts its message first, then the field.
            cause = error.args[0] if error.args else repr(error)
            raise OptionsError(f"{name} refuses these options: {cause}") from error

    if unsure := [key for key, value in options.items() if _may_be_json(value, fields[key])]:
        from gridkit._rules.option_types import restored  # Here, to keep it out of start-up.

        typed = {key: restored(rules, key, options[key]) for key in unsure}
        if any(typed[key] is not options[key] for key in unsure):
            with contextlib.suppress(GridkitError):  # A converter may take only the JSON form.
                return attempt({**options, **typed})
    return attempt(options)


def _may_be_json(value: Any, declared: Option) -> bool:
    return type(value) in (list, dict, str, int, float) and (
        type(value) is not type(declared.default) or isinstance(value, list | dict)
    )
