"""The static types of compiled values. Every value is a fixed number of 64-bit words, its width."""

import dataclasses
import enum
import functools
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any

from gridkit._jit.compiler.errors import RefusedError

_LARGEST = 500  # The most `size` for the kind of a variable, or of a list's items.


class Kind:
    """What is known of a value when it is compiled."""

    cls: Any = None
    """The value's class in Python, if that is known."""

    @property
    def width(self) -> int:
        return 0

    @property
    def parts(self) -> Iterable["Kind"]:
        """The kinds of the values that it holds."""
        return ()

    @functools.cached_property
    def size(self) -> int:
        """How many kinds that have parts lie within it, with repeats. It stops at a list."""
        parts = () if isinstance(self, Heap) else self.parts
        return bool(parts) + sum(part.size for part in parts)

    def __str__(self) -> str:
        return getattr(getattr(self.cls, "stands_for", self.cls), "__name__", "value")


NEVER = Kind()
"""The kind of no value, such as an item of a list that is always empty."""


@dataclasses.dataclass(frozen=True)
class Number(Kind):
    """An int, bool, float, `IntEnum` member or NumPy scalar. A float's word holds its bits.

    `cls` is `None` for an integer from a field that is given integers of several classes.
    """

    cls: Any = dataclasses.field()
    width = 1

    @property
    def is_float(self) -> bool:
        return self.cls is not None and issubclass(self.cls, float)

    def __str__(self) -> str:
        return self.cls.__name__ if self.cls else "an integer that may be a bool or an enum"


INT, BOOL, FLOAT, ANY_INT = Number(int), Number(bool), Number(float), Number(None)


@dataclasses.dataclass(frozen=True)
class Wrapped(Kind):
    """An integer's low 64 bits, and whether it has more. A mask may yet make it exact."""

    literal: int = dataclasses.field(default=0, compare=False)
    """The whole integer, if it is a constant."""
    cls = int
    width = 2


class Const(Kind):
    """One particular object, such as `None`, a string, a function or a module."""

    def __init__(self, value: Any) -> None:
        self.value, self.cls = value, type(value)
        self._key = value if type(value) is str else id(value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Const) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __str__(self) -> str:
        return "None" if self.value is None else getattr(self.value, "__name__", super().__str__())


@dataclasses.dataclass(frozen=True)
class Instance(Kind):
    """The state, or an object that it holds at `path`: its grid, a `Groups`, its `random`."""

    cls: Any = dataclasses.field()
    path: tuple[str, ...]


@dataclasses.dataclass(frozen=True)
class Struct(Kind):
    """Values side by side: a tuple of known length, a range, a set, a closure, an iterator."""

    cls: Any = dataclasses.field()
    items: tuple[Kind, ...]

    @functools.cached_property
    def width(self) -> int:
        return sum(item.width for item in self.items)

    @property
    def parts(self) -> Iterable[Kind]:
        return self.items


ARENA, PROGRAM, CELLS = "arena", "program", "field cells"


@dataclasses.dataclass(frozen=True)
class View(Kind):
    """A sequence whose length cannot change: an address and a count.

    Its `region` is `ARENA` (or a table of constants), `PROGRAM`, or "field" and a field's name.
    Only a field's items can be assigned to.
    """

    cls: Any = dataclasses.field()
    item: Kind
    region: str = ARENA
    is_small: bool = False
    """See `Field.is_small`."""
    width = 2

    @property
    def parts(self) -> Iterable[Kind]:
        return (self.item,)


class Site:
    """A kind that grows as more of the rules are seen, such as that of a new list's items.

    Code that was written for a narrower kind is wrong, so `on_stale` asks for another pass. Lists
    that meet in one variable share a site from then on.
    """

    def __init__(self, on_stale: Callable[[], None]) -> None:
        self._kind, self._parent, self._on_stale = NEVER, self, on_stale
        self.was_read = False

    @property
    def root(self) -> "Site":
        return self if self._parent is self else self._parent.root

    def read(self) -> Kind:
        self.root.was_read = True
        return self.root._kind

    def widen(self, kind: Kind) -> None:
        wider, root = bounded(join(self.root._kind, kind)), self.root
        if wider != root._kind:
            root._kind = join(root._kind, wider)
            if root.was_read:
                self._on_stale()

    def unite(self, other: "Site") -> None:
        root, other = self.root, other.root
        if root is not other:
            other._parent = root
            root.widen(other._kind)
            if other.was_read and other._kind != root.root._kind:
                self._on_stale()
            root.root.was_read |= other.was_read


class Heap(Kind):
    """The address of a list or bytearray that the rules made, or of a variable's cell."""

    width = 1

    def __init__(self, cls: Any, site: Site) -> None:
        self.cls, self.site = cls, site

    @property
    def item(self) -> Kind:
        return self.site.read()

    @property
    def parts(self) -> Iterable[Kind]:
        return (self.item,)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Heap) and (self.cls, self.site.root) == (
            other.cls,
            other.site.root,
        )

    def __hash__(self) -> int:
        return hash(self.cls)  # Not the site's, which may be united with another.


@dataclasses.dataclass(frozen=True)
class Shared(Kind):
    """The address of an iterator that has a name, so that all its users see it advance."""

    iterator: Kind
    width = 1

    @property
    def parts(self) -> Iterable[Kind]:
        return (self.iterator,)

    def __str__(self) -> str:
        return "iterator"


@dataclasses.dataclass(frozen=True)
class Generator(Kind):
    """A generator that starts at instruction `start` of `source`, with those `variables`."""

    source: Hashable
    start: int
    variables: Struct
    measure: Callable[["Generator"], int] = dataclasses.field(compare=False)

    @property
    def width(self) -> int:
        return self.measure(self)

    @property
    def parts(self) -> Iterable[Kind]:
        return (self.variables,)

    def __str__(self) -> str:
        return "generator"


@dataclasses.dataclass(frozen=True)
class Union(Kind):
    """A value of one of several kinds: the index of its kind, then its words."""

    members: tuple[Kind, ...]

    @property
    def width(self) -> int:
        return 1 + max(member.width for member in self.members)

    @property
    def parts(self) -> Iterable[Kind]:
        return self.members

    def __str__(self) -> str:
        return " or ".join(map(str, self.members))


def bounded(kind: Kind) -> Kind:
    """Refuse a value that keeps being wrapped in another, before its kind doubles too often."""
    if kind.size > _LARGEST:
        raise RefusedError("these tuples, iterators or functions are nested too deeply")
    return kind


def members(kind: Kind) -> tuple[Kind, ...]:
    """The kinds that a value of this kind may really have."""
    return kind.members if isinstance(kind, Union) else () if kind is NEVER else (kind,)


def within(kind: Kind) -> Iterator[Kind]:
    """A kind, and the kinds of all that can be reached from it."""
    waiting, seen = [kind], set()
    while waiting:
        if (each := waiting.pop()) not in seen:
            seen.add(each)
            yield each
            waiting += each.parts


def uses_arena(kind: Kind) -> bool:
    """Whether a value may hold the address of something that the rules made."""
    return any(
        isinstance(each, Heap | Shared | Generator) or getattr(each, "region", "") == ARENA
        for each in within(kind)
    )


def is_subclass(cls: Any, bases: Any) -> bool:
    """`issubclass`, for a kind's `cls`, which need not be a class."""
    return isinstance(cls, type) and issubclass(cls, bases)


def is_integer(kind: Kind) -> bool:
    return all(isinstance(each, Number) and not each.is_float for each in members(kind))


def is_flag(kind: Kind) -> bool:
    return is_subclass(kind.cls, enum.Flag)


def join(*kinds: Kind) -> Kind:
    """The narrowest kind that holds them all. It is the first, if that will do."""
    distinct = list(dict.fromkeys(member for kind in kinds for member in members(kind)))
    families: dict[Hashable, Kind] = {}
    for kind in distinct:
        first = families.setdefault(_family(kind), kind)
        if isinstance(first, Heap) and isinstance(kind, Heap):
            first.site.unite(kind.site)
        elif isinstance(first, Struct) and isinstance(kind, Struct) and first is not kind:
            items = tuple(map(join, first.items, kind.items))
            families[_family(kind)] = Struct(kind.cls, items)
    found = _with_one_sort_of_tuple(list(families.values()))
    found = [
        k for k in found if not any(k != other and _is_empty_view(k, other) for other in found)
    ]
    return Union(tuple(found)) if len(found) > 1 else found[0] if found else NEVER


def _family(kind: Kind) -> Hashable:
    """Kinds of one family are joined part by part. Others stand side by side in a union."""
    if isinstance(kind, Struct):
        return kind.cls, len(kind.items)
    return kind.cls if isinstance(kind, Heap) else kind


def _with_one_sort_of_tuple(kinds: list[Kind]) -> list[Kind]:
    """Tuples of several lengths become views, or a tuple that grows would never settle."""
    fixed = [kind for kind in kinds if isinstance(kind, Struct) and kind.cls is tuple]
    views = [kind for kind in kinds if _is_made_tuple(kind)]
    if not fixed or len(fixed) + len(views) == 1:
        return kinds
    loose = [kind for kind in fixed if not any(fits(kind, view) for view in views)]
    rest = [kind for kind in kinds if kind not in fixed]
    if loose:
        rest.append(View(tuple, join(*(item for kind in loose for item in kind.items))))
    return rest


def _is_made_tuple(kind: Kind) -> bool:
    return isinstance(kind, View) and kind.cls is tuple and kind.region == ARENA


def _is_empty_view(kind: Kind, target: Kind) -> bool:
    """Whether it never has items, and is otherwise like the target."""
    return isinstance(target, View) and kind == dataclasses.replace(target, item=NEVER)


def fits(kind: Kind, target: Kind) -> bool:
    """Whether every value of a kind can be converted to the target."""
    if kind == target or kind is NEVER or _is_empty_view(kind, target):
        return True
    if isinstance(kind, Union):
        return all(fits(member, target) for member in kind.members)
    if isinstance(target, Union):
        return any(fits(kind, member) for member in target.members)
    if not isinstance(kind, Struct):
        return False
    if isinstance(target, View):
        is_tuple = kind.cls is tuple and _is_made_tuple(target)
        return is_tuple and all(fits(item, target.item) for item in kind.items)
    is_alike = isinstance(target, Struct) and _family(kind) == _family(target)
    return is_alike and all(map(fits, kind.items, target.parts))
