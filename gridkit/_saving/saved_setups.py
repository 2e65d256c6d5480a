"""A set-up as JSON values, for saves and for position text.

The board is one text: a character for each cell, and `/` between rows. `.` is `None`, a character
that is in the legend, `cells`, stands for its entry there, and any other stands for itself.
"""

import contextlib
import enum
import functools
import itertools
import json
import string
from collections.abc import Iterator, Mapping
from typing import Any

from gridkit._engine.setups import Setup
from gridkit._rules.rules import Rules
from gridkit._saving.tagged import Classes, UnwritableError, classes_in, tagged, untagged
from gridkit._values.board import Board
from gridkit._values.cell_limit import check_cells
from gridkit._values.declared import type_argument
from gridkit._values.diff import status_json
from gridkit._values.errors import GridkitError, OptionsError, quote
from gridkit._values.integers import as_integer
from gridkit._values.outcome import Outcome
from gridkit._values.plain import plain
from gridkit._values.random import Random

KEYS = "board", "player", "cells", "state", "score", "status", "outcome", "random"


def classes_of(rules: Rules[Any, Any]) -> Classes:
    """The classes that a text may name: those of the declared cell type, and of the usual start."""
    declared = classes_in(type_argument(type(rules), Rules))

    @functools.cache
    def at_the_start() -> dict[str, type]:
        start = rules.start(Random(0))
        return classes_in(Any, start.board, start.state, getattr(rules, "cell_values", None))

    return lambda name: declared.get(name) or at_the_start().get(name)


# Writing


def setup_json(rules: Rules[Any, Any], setup: Setup) -> dict[str, Any]:
    """Raises `GridkitError`, with advice for the game's author, if a value cannot be written."""
    classes, given = classes_of(rules), dict(setup.given)
    try:
        rows, legend = _board_text(setup.board, classes)
    except UnwritableError as error:
        raise GridkitError(
            f"the cells of {rules.name} cannot be written: they hold a {error}. Its author can make"
            " them text, numbers, tuples, enums or frozen attrs classes or dataclasses, and name"
            " their type in Rules[Cell, Move]"
        ) from None
    if "state" in given:
        try:
            given["state"] = _checked_tagged(given["state"], classes)
        except UnwritableError as error:
            raise GridkitError(
                f"the state of {rules.name} cannot be written: it holds a {error}. Its author can"
                " work the state out from the board in start_from, or subclass"
                " gridkit.PositionRules and return plain values from write_state"
            ) from None
    if "score" in given:
        given["score"] = plain(given["score"])
    if "status" in given:
        given["status"] = status_json(given["status"])
    if given.get("outcome") is not None:
        given["outcome"] = given["outcome"].to_json()
    if "random" in given:
        given["random"] = f"{given['random']:x}"  # As a number, some JSON tools would round it.
    written = {"board": rows, "player": setup.player, **({"cells": legend} if legend else {})}
    return written | {key: given[key] for key in KEYS if key in given}


def _checked_tagged(value: Any, classes: Classes) -> Any:
    form = tagged(value, classes)
    with contextlib.suppress(ValueError):
        if untagged(form, classes) == value:
            return form
    raise UnwritableError(type(value).__name__)


def _board_text(board: Board[Any], classes: Classes) -> tuple[str, dict[str, Any]]:
    rows = board.to_rows()
    cells = {id(cell): cell for row in rows for cell in row}  # Not by ==, as 1 == True.
    forms = {key: json.dumps(_checked_tagged(cell, classes)) for key, cell in cells.items()}
    distinct = {forms[key]: cell for key, cell in cells.items()}
    symbols = {form: cell for form, cell in distinct.items() if _is_symbol(cell)} | {"null": "."}
    taken, legend, spare = set(symbols.values()), {}, _spare_symbols()
    for form in sorted(distinct.keys() - symbols.keys()):
        wishes = itertools.chain(_initials(distinct[form]), spare)
        if (symbol := next((each for each in wishes if each not in taken), None)) is None:
            raise GridkitError(f"a board with {len(distinct)} different cells cannot be written")
        symbols[form], legend[symbol] = symbol, json.loads(form)
        taken.add(symbol)
    return "/".join("".join(symbols[forms[id(cell)]] for cell in row) for row in rows), legend


def _is_symbol(cell: object) -> bool:
    return type(cell) is str and len(cell) == 1 and cell.isprintable() and cell not in " ./{"


def _initials(cell: object) -> list[str]:
    """The symbols that would remind a reader of this cell."""
    text = cell.name or "" if isinstance(cell, enum.Enum) else str(cell)
    return [each for each in (text[:1], text[:1].swapcase()) if _is_symbol(each)]


def _spare_symbols() -> Iterator[str]:
    yield from string.ascii_letters + string.digits
    yield from filter(str.isalpha, map(chr, range(0xC0, 0x30000)))


# Reading


def read_setup(rules: Rules[Any, Any], written: Mapping[str, Any]) -> Setup:
    """Raises `OptionsError` for what `setup_json` could not have written."""
    classes, given = classes_of(rules), {}
    readers: dict[str, Any] = {
        "cells": lambda legend: {key: untagged(cell, classes) for key, cell in legend.items()},
        "state": lambda state: untagged(state, classes),
        "score": _score,
        "status": _status,
        "outcome": lambda outcome: None if outcome is None else read_outcome(outcome),
        "random": lambda text: as_integer(int(text, 16), "random", low=0, high=2**64 - 1),
    }
    for key, read in readers.items():
        if key in written:
            try:
                given[key] = read(written[key])
            except (AttributeError, TypeError, ValueError):
                raise OptionsError(f'"{key}" cannot be {quote(written[key])}') from None
    board = _board(written.get("board"), given.pop("cells", {}))
    return Setup(board, written.get("player"), given)


def read_outcome(written: Any) -> Outcome:
    """The reverse of `Outcome.to_json`."""
    try:
        return Outcome(**written)
    except (AttributeError, TypeError, ValueError):
        raise OptionsError(f"{quote(written)} is not an outcome") from None


def _score(written: Any) -> Any:
    if type(written) not in (int, float, type(None)):
        raise TypeError
    return written


def _status(written: Any) -> Any:
    if any(isinstance(value, dict) for value in written.values()):
        raise TypeError
    return written


def _board(text: Any, legend: dict[str, Any]) -> Board[Any]:
    if not isinstance(text, str):
        raise OptionsError(f'"board" cannot be {quote(text)}')
    rows = text.split("/", Board.MAX_SIDE)
    if max(len(rows), *map(len, rows)) > Board.MAX_SIDE:
        raise OptionsError(f"a board has at most {Board.MAX_SIDE} rows and columns")
    check_cells(len(rows), len(rows[0]))
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise OptionsError(f"row {number} has {len(row)} cells, but row 1 has {len(rows[0])}")
    cells = {".": None} | legend
    return Board.from_rows([[cells.get(symbol, symbol) for symbol in row] for row in rows])
