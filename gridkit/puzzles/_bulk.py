"""Generating many puzzles."""

import functools
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from gridkit._registry.registry import Registry, game_info
from gridkit._values.errors import OptionsError
from gridkit._values.integers import as_integer
from gridkit._values.random import Random
from gridkit.bulk import map_chunks
from gridkit.puzzles._genre import Genre

if TYPE_CHECKING:
    from concurrent.futures import Executor


def generate_many(
    genre: str | type[Genre] | Genre,
    count: int,
    *,
    seed: int | None = None,
    executor: "Executor | None" = None,
    progress: Callable[[int], object] | None = None,
    registry: Registry | None = None,
    **options: Any,
) -> Iterator[str]:
    """The texts of `count` puzzles, for `puzzle=`. A seed gives the same ones on any executor.

    Args:
        genre: A name, a class, or rules with their options.
        count: How many.
        seed: By default, a fresh one.
        executor: Where to do the work, such as a process pool. By default, in this thread.
        progress: Called with the number of puzzles that have just been made.
        registry: Where to look up the name.
        **options: `size`, `difficulty`, and any others that the genre has.
    """
    info = game_info(genre, registry)
    rules = info.configure(**options)
    if not isinstance(rules, Genre):
        raise OptionsError(f"{info.name} is not a Genre, so its puzzles cannot be generated here")
    if rules.puzzle is not None:
        raise OptionsError("puzzle= gives a puzzle, so there is nothing to generate")
    random = Random(seed)
    seeds = (random.below(2**64) for _ in range(as_integer(count, "count", low=0)))
    work = functools.partial(_generate, rules)
    return map_chunks(work, seeds, chunk_size=1, executor=executor, progress=progress)


def _generate(rules: Genre, seeds: list[int]) -> list[str]:
    return [str(rules.deal(seed).puzzle) for seed in seeds]
