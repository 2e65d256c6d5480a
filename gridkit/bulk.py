"""What a plugin needs for heavy work: spreading it over workers, and choosing a back end."""

import itertools
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from gridkit._backend.policy import Backend, Kernels, use_compiled
from gridkit._values.integers import as_integer

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

__all__ = ["Backend", "Kernels", "map_chunks", "use_compiled"]

T = TypeVar("T")
R = TypeVar("R")


def map_chunks(
    work: Callable[[list[T]], Iterable[R]],
    items: Iterable[T],
    *,
    chunk_size: int,
    executor: "Executor | None" = None,
    progress: Callable[[int], object] | None = None,
) -> Iterator[R]:
    """Stream the results of `work` on successive chunks of `items`, in order.

    Chunks do not depend on the executor, so neither do results. Only a bounded number of chunks is
    in flight, so `items` may be endless; closing the iterator cancels those not yet begun.
    `progress` is called in the caller's thread with the number of items in each finished chunk,
    which suits `tqdm().update`. For a process pool, `work` must pickle and return a list.

    Examples:
        >>> list(map_chunks(lambda chunk: [n * n for n in chunk], range(5), chunk_size=2))
        [0, 1, 4, 9, 16]
    """
    chunk_size = as_integer(chunk_size, "chunk_size", low=1)
    rest = iter(items)
    chunks = iter(lambda: list(itertools.islice(rest, chunk_size)), [])

    def stream() -> Iterator[R]:
        if executor is None:
            finished = ((len(chunk), work(chunk)) for chunk in chunks)
            yield from _report(finished, progress)
        else:
            yield from _report(_run_ahead(work, chunks, executor), progress)

    return stream()


def _report(
    finished: Iterable[tuple[int, Iterable[R]]], progress: Callable[[int], object] | None
) -> Iterator[R]:
    for count, results in finished:
        if progress is not None:
            progress(count)
        yield from results


def _run_ahead(
    work: Callable[[list[T]], Iterable[R]], chunks: Iterator[list[T]], executor: "Executor"
) -> Iterator[tuple[int, Iterable[R]]]:
    # An executor does not tell its size, and a cluster may be larger than this machine.
    window = max(64, 4 * (os.cpu_count() or 1))
    pending: deque[tuple[int, Future[Iterable[R]]]] = deque()
    try:
        while True:
            for chunk in itertools.islice(chunks, window - len(pending)):
                pending.append((len(chunk), executor.submit(work, chunk)))
            if not pending:
                return
            count, future = pending.popleft()
            yield count, future.result()
    finally:
        for _, future in pending:
            future.cancel()
