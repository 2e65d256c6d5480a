"""The errors that gridkit raises, and the wording that they share."""

from collections.abc import Iterable


class GridkitError(Exception):
    """The base of every error that gridkit raises on purpose."""


class IllegalMoveError(GridkitError, ValueError):
    """A well-formed move, an undo or a redo that the game does not allow now."""


class NotationError(GridkitError, ValueError):
    """Text, or another value, that does not spell a move."""


class OptionsError(GridkitError, ValueError):
    """An unknown preset or option, or a value that an option or argument cannot have."""


class UnknownGameError(GridkitError, LookupError):
    """No game of that name is installed or registered."""


class PluginError(GridkitError):
    """A plugin cannot be loaded, or its rules broke their contract."""


class FormatError(GridkitError, ValueError):
    """A file or text is damaged, ambiguous, too large or from a newer release."""


class BudgetError(GridkitError):
    """A search ran out of its budget before it had an answer."""


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """Say that there is no `kind` called `name`, and offer the nearest or all that there are."""
    import difflib  # Here, to keep it out of start-up.

    names = sorted(known)
    start = f"no {kind} {quote(name)}"
    if near := difflib.get_close_matches(str(name)[:100].lower(), names, n=1):
        return f'{start}; did you mean "{near[0]}"?'
    if not names:
        return f"{start}; there are none"
    return f"{start}; choose from {', '.join(map(quote, names))}"


def quote(value: object) -> str:
    """Show a caller's value in a message, cut short if it is long."""
    try:
        text = f'"{repr(value[:70])[1:-1]}"' if isinstance(value, str) else repr(value)
    except Exception:  # An integer of thousands of digits, or a broken __repr__.
        return f"an unprintable {type(value).__name__}"
    return text if len(text) <= 60 else f"{text[:57]}..."


def quote_move(move: object) -> str:
    """Show a move in a message: by its notation, or as `quote` does if it has none."""
    try:
        return quote(move if type(move).__str__ is object.__str__ else str(move))
    except Exception:  # A move with nonsense in its fields.
        return quote(move)


def missing_extra(feature: str, extra: str) -> ImportError:
    """The error for a feature whose optional dependencies are not installed."""
    import importlib.metadata

    # The project is on no index, so the command names the extra's own packages.
    try:
        needs = importlib.metadata.requires("gridkit-games") or []
    except importlib.metadata.PackageNotFoundError:
        needs = []
    marker = f"extra == '{extra}'"
    packages = [f'"{n.split(";")[0].strip()}"' for n in needs if marker in n.replace('"', "'")]
    command = f"python -m pip install {' '.join(packages)}"
    if not packages:
        command = f'in a clone of the project, pip install ".[{extra}]"'
    return ImportError(
        f'{feature} needs the "{extra}" extra: {command}\n'
        f'Once gridkit is installed, pip install "gridkit-games[{extra}]" does the same.'
    )
