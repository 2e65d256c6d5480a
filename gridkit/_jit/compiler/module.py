"""What the functions of one game's rules share while they are compiled.

A function is compiled once for each tuple of kinds that it is called with, and each such form is
a *routine*. The rules are compiled in passes, until one ends in which no `Site` grew too late.
"""

import dataclasses
import functools
import os
from collections.abc import Callable, Hashable
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple, TypeVar

from gridkit._arrays.packing import Field
from gridkit._jit.compiler.bytecode import Body
from gridkit._jit.compiler.errors import Place, RefusedError
from gridkit._jit.compiler.kinds import NEVER, Generator, Kind, Site, Struct, join

T = TypeVar("T", bound=Hashable)

_GRIDKIT = f"{Path(__file__).parents[2]}{os.sep}"
_LIBRARY = str(Path(__file__).with_name("library"))
_MOST_NESTED = 12  # Forms of one function that may be under way at once.


@dataclasses.dataclass(frozen=True)
class Source:
    """A function's code, and its globals."""

    code: CodeType
    scope: dict[str, Any]
    __name__ = "function"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Source) and self.code is other.code and self.scope is other.scope

    def __hash__(self) -> int:
        return id(self.code)

    @property
    def is_authors(self) -> bool:
        """Whether errors should name its lines."""
        return not self.code.co_filename.startswith(_GRIDKIT)

    @property
    def is_library(self) -> bool:
        """Whether it is in `library`, which never uses one iterator by two names."""
        return self.code.co_filename.startswith(_LIBRARY)


class Captured(NamedTuple):
    """Marks a `Struct` as the cell of a variable that closures capture by value."""

    source: Source | None
    name: str


class Call(NamedTuple):
    """A function, with the kinds of its parameters and then of its closure's cells."""

    source: Source
    arguments: Struct


class Effects(set[Kind | str]):
    """What some code may do: one of the four below, or enlarge a value of some kind."""


ALLOCATES, READS_STATE = "allocates", "reads the state"
WRITES, IS_SLOW = "writes to memory", "loops or calls out"


@dataclasses.dataclass
class Routine:
    """A compiled function, or the step of a generator."""

    name: str
    result: Kind = NEVER
    """What it returns, or yields."""
    text: str = ""
    """Its IR, which is empty while it is being compiled."""
    size: int = 0
    """Its lines, with those of the routines that are inlined into it."""
    is_inlined: bool = False
    frames_in_circle: int = 0
    """If it is recursive, how many of Python's frames each time round takes."""
    generator_width: int = 0
    effects: Effects = dataclasses.field(default_factory=Effects)
    refusal: RefusedError | None = None


class Module:
    """`translate` compiles a call, or a generator's step, into the routine that it is given."""

    def __init__(
        self,
        fields: tuple[Field, ...],
        classes: dict[tuple[str, ...], type],
        translate: Callable[["Module", Call | Generator, Routine], None],
        marks_lines: bool,
    ) -> None:
        self.fields, self.classes = {field.path: field for field in fields}, classes
        numbers = [field for field in fields if field.kind in ("int", "bool", "float")]
        self.number_words = len(numbers)
        self.table_words = max(f.slot for f in fields if f not in numbers) + 1
        self.marks_lines = marks_lines
        """Whether the code keeps its current line in a global, for the profiler."""
        self._translate = translate
        self._sites: dict[Hashable, Site] = {}
        self.shared_cells: set[Captured] = set()
        """The variables that change while a closure holds them. Others are captured by value."""
        self.body_of = functools.cache(lambda source: Body(source.code))
        self.start_pass()

    def start_pass(self) -> None:
        self.is_stale = False
        self.routines: dict[Call | Generator, Routine] = {}
        self.names: dict[str, str] = {}
        """The name of the first routine with each text."""
        self._under_way: list[Call | Generator] = []
        self.constants: dict[int, Any] = {}
        self.tables: dict[tuple[Any, ...], int] = {}
        self.regions: dict[str, int] = {}
        self.places: dict[Place | None, int] = {None: 0}
        self.hooks: dict[Hashable, int] = {None: 0}
        """What the machine code may ask Python to do: raise an error, or call a function."""
        self.catchers: dict[Any, int] = {}
        """The classes of each `except`."""
        self.declarations: dict[str, int] = {}
        for site in self._sites.values():
            site.was_read = False

    @property
    def is_at_top(self) -> bool:
        """Whether the routine being compiled is the one that the entry calls."""
        return len(self._under_way) == 1

    def mark_stale(self) -> None:
        self.is_stale = True

    def site(self, key: Hashable) -> Site:
        """The site with this key, which is the same in every pass."""
        return self._sites.setdefault(key, Site(self.mark_stale))

    def share(self, cell: Captured) -> None:
        self.is_stale |= cell not in self.shared_cells and cell.source is not None
        self.shared_cells.add(cell)

    def table(self, words: tuple[Any, ...]) -> str:
        """The address of some constant words."""
        return f"ptrtoint (ptr @table{number_in(self.tables, words)} to i64)"

    def settled(self, call: Call) -> Call:
        """The call, widened if it is part of a recursion whose arguments keep changing kind."""
        outer = [each for each in self._under_way if each.source == call.source]
        if call in self.routines or len(outer) < 2:
            return call
        if len(outer) > _MOST_NESTED:
            raise RefusedError("this recursion's arguments never settle on one type")
        if call.source.is_library or not isinstance(outer[-1], Call):
            return call
        wider = join(outer[-1].arguments, call.arguments)
        assert isinstance(wider, Struct)
        return Call(call.source, wider)

    def routine(self, key: Call | Generator) -> Routine:
        """The routine for a call or a generator's step, compiled if it is new."""
        if (routine := self.routines.get(key)) is None:
            routine = self.routines[key] = Routine(f"@routine{len(self.routines)}")
            self._under_way.append(key)
            try:
                self._translate(self, key, routine)
            except RefusedError as refusal:
                routine.refusal = refusal
            except RecursionError:
                routine.refusal = RefusedError("these calls are nested too deeply")
            self._under_way.pop()
        elif not routine.text and not routine.refusal:
            if isinstance(key, Generator):
                raise RefusedError("a generator cannot call itself; return a list instead")
            circle = self._under_way[self._under_way.index(key) :]
            frames = sum(not getattr(each.source, "is_library", False) for each in circle)
            routine.frames_in_circle, routine.result = max(frames, 1), self.site(key).read()
        if routine.refusal:
            raise routine.refusal
        return routine

    def generator_width(self, kind: Generator) -> int:
        return self.routine(kind).generator_width


def number_in(numbers: dict[T, int], key: T) -> int:
    """The number of a key, which is given the next if it is new."""
    return numbers.setdefault(key, len(numbers))
