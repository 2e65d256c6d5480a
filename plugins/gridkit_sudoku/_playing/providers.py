"""Where puzzles come from: the generator, a file, or a third party's plugin."""

import itertools
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import attrs
import pluggy

from gridkit import BudgetError, OptionsError, PluginError, Random
from gridkit.plugins import PluginGroup
from gridkit_sudoku._difficulty import HARDEST
from gridkit_sudoku._generating.generate import generate
from gridkit_sudoku._geometry import Box, checked_box
from gridkit_sudoku._puzzle import Puzzle
from gridkit_sudoku._solving.solver import prompt_budget

_SAMPLE = 200


@attrs.frozen
class Request:
    """What a provider is asked for. Only gridkit makes these."""

    size: int
    box: Box
    difficulty: str | None
    """`None` for any."""
    symmetric: bool
    seed: int
    """The game's. The same seed should give the same puzzle, where that can be done."""
    argument: str
    """What follows the colon in `provider="name:argument"`, or nothing."""
    variant: str | None = None
    """`None` for classic sudoku, or "x", "jigsaw" or "killer". A jigsaw's `box` is (1, size)."""


Provider = Callable[[Request], Puzzle | None]

hookimpl = pluggy.HookimplMarker("gridkit_sudoku")
"""Marks a plugin module's hook, `gridkit_sudoku_provider`, which returns a provider.

A provider takes a `Request` and returns a `Puzzle`, or `None` to leave it to the generator.
"""


def _accept(name: str, provider: Any, distribution: str | None) -> Provider:
    if not callable(provider):
        raise PluginError(f"{provider!r} is no provider: it must be a function of a Request")
    return provider  # type: ignore[no-any-return]


providers = PluginGroup(
    "gridkit_sudoku", "gridkit_sudoku_provider", kind="sudoku provider", accept=_accept
)
"""The two built-in providers, those that are installed, and those that the program has added."""


def provider_option(provider: object) -> str:
    if isinstance(provider, os.PathLike):
        return f"file:{os.fsdecode(provider)}"
    if not isinstance(provider, str):
        raise OptionsError(f'provider must be a name, "file:PATH" or a path, not {provider!r}')
    return provider


def provide(name: str, request: Request) -> tuple[Puzzle, str | None, str]:
    """A puzzle, its true difficulty if it has one, and the provider that it came from."""
    provider = providers.load(name)
    puzzle = None if provider is _from_generator else provider(request)  # Its own need no grading.
    if puzzle is None:
        return _from_generator(request), request.difficulty or "easy", "generator"
    if isinstance(puzzle, Puzzle) and puzzle.variant != request.variant:
        raise PluginError(
            f'the provider "{name}" gave a puzzle of variant={puzzle.variant!r}, but'
            f" variant={request.variant!r} was asked; it may not serve that kind"
        )
    if not isinstance(puzzle, Puzzle) or puzzle.box != request.box:
        raise PluginError(
            f'the provider "{name}" gave {puzzle!r}, not a puzzle of box={request.box}'
        )
    return puzzle, _difficulty(puzzle), name


def _difficulty(puzzle: Puzzle) -> str | None:
    from gridkit_sudoku._techniques.grade import grade  # Here, to keep it out of start-up.

    try:
        difficulty = grade(puzzle, budget=prompt_budget(puzzle)).difficulty
    except (OptionsError, BudgetError):
        return None
    return difficulty if difficulty in HARDEST else None


def _from_generator(request: Request) -> Puzzle:
    difficulty = request.difficulty or "easy"
    return generate(
        request.size,
        difficulty,
        request.seed,
        box=None if request.variant == "jigsaw" else request.box,
        symmetric=request.symmetric,
        variant=request.variant,
    )


def _from_file(request: Request) -> Puzzle:
    """Choose by the seed among the file's puzzles of the size, variant and any difficulty asked."""
    if not (path := request.argument):
        raise OptionsError('the file provider needs a path: provider="file:puzzles.txt"')
    try:
        sample = _sample(request)
    except OSError as error:
        raise OptionsError(f"cannot read puzzles from {path}: {error.strerror}") from error
    for puzzle in sample:
        if request.difficulty is None or _difficulty(puzzle) == request.difficulty:
            return puzzle
    if not sample:
        raise OptionsError(
            f"{path} has no puzzle of size {request.size} that is {request.variant or 'classic'};"
            " state size= or variant="
        )
    raise OptionsError(f"{path} has no {request.difficulty} puzzle among the {len(sample)} tried")


def _sample(request: Request) -> list[Puzzle]:
    """A uniform sample of the file's puzzles of the shape asked for. Only those are decoded."""
    # Imported here, to keep the reader out of start-up.
    from gridkit_sudoku._files.reading import scan
    from gridkit_sudoku._files.reading.records import Batch, from_grids
    from gridkit_sudoku._files.reading.symbols import Decoder

    shape, below = (request.box, request.variant), Random(request.seed).below
    is_usual = request.variant == "jigsaw" or request.box == checked_box(request.size)
    decoder = Decoder(None, None if is_usual else request.box, None)
    sample: list[Puzzle | str] = []
    count = itertools.count(1)
    for found in scan(Path(request.argument), decoder):
        if shape != (((3, 3), None) if isinstance(found, Batch) else (found.box, found.variant)):
            continue
        items: Sequence[Puzzle | str] = found.grids if isinstance(found, Batch) else [found]
        for item, slot in zip(items, map(below, count), strict=False):
            if slot < _SAMPLE:
                sample[slot : slot + (len(sample) == _SAMPLE)] = [item]  # Insert, until it is full.
    return [next(from_grids([item])) if isinstance(item, str) else item for item in sample]


# Not entry points, so that a game does not wait for a look through everything that is installed.
providers.register(_from_generator, "generator", replace=True)
providers.register(_from_file, "file", replace=True)
