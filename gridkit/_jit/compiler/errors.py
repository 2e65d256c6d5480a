"""How the compiler says no. Importing this loads neither Numba nor LLVM."""

import linecache
from typing import NamedTuple


class Place(NamedTuple):
    """A line of the author's."""

    file: str
    line: int

    @property
    def source(self) -> str:
        """The line's text, or nothing if the file is not at hand."""
        return linecache.getline(self.file, self.line).strip()

    def __str__(self) -> str:
        return f'  File "{self.file}", line {self.line}\n    {self.source}'.rstrip()


class RefusedError(Exception):
    """The rules do something that does not compile."""

    def __init__(self, reason: str, place: Place | None = None) -> None:
        super().__init__(reason if place is None else f"{reason}\n{place}")
        self.reason, self.place = reason, place


class DeadEnd(Exception):  # noqa: N818
    """The code being written always fails, so nothing that follows it can run."""
