"""A state's fields: how they are copied and compared, and where compiled code finds each.

Compiled code sees two arrays of 64-bit words. The *packed state* has the numbers, then `cells`, the
other arrays, and last the players' points. The *program* has what no move changes: `HEADER` words,
a table with the grid's numbers and the start and length of every array, then the constant tuples.
Only the table's order is compiled in, so one compilation serves every size of board.
"""

import copy
import enum
import operator
import struct
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from gridkit._arrays.grid import EDGE, Grid
from gridkit._arrays.parts import Groups, Part, Seen
from gridkit._arrays.state import State

PLAYER, IS_OVER, SCORE, PLAYERS, HAS_SCORE = range(5)  # Words of a packed state.
ENTRY, CODES, HEADER = range(3)  # Words of a program: the rules' address; how many cell codes.

SMALL_BITS = 50

Kind = Literal["int", "bool", "float", "cells", "bytes", "list", "tuple", "fixed", "other"]
Path = tuple[str, ...]

_NUMBERS = {"int": "q", "bool": "q", "float": "d"}
_GRID_FIELDS = ("rows", "cols", "up", "down", "_first", "_reciprocal", "_indexes")
_overwrite: Any = bytearray.__setitem__


def bad_code(code: int, codes: int) -> ValueError:
    return ValueError(
        f"a cell cannot hold {code}: the codes are 0 to {codes - 1},"
        " one for each item of the rules' cell_values"
    )


class Cells(bytearray):
    """`State.cells` during a move. It checks each write as compiled code does, and notes it."""

    __slots__ = ("codes", "written")
    codes: int
    written: dict[int, int]
    """Each cell's code before the move, in the order of their first writes."""

    def __setitem__(self, at: Any, code: Any) -> None:
        if type(at) is slice:
            for each, its_code in zip(range(len(self))[at], list(code), strict=True):
                self[each] = its_code
            return
        before = self[at]
        if before == EDGE:
            raise IndexError(f"cell {at} is off the board")
        if not 0 <= code < self.codes:
            raise bad_code(code, self.codes)
        self.written.setdefault(at % len(self), before)
        _overwrite(self, at, code)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return bytearray, (bytes(self),)


class Field(NamedTuple):
    """`slot` is a number's word in the packed state, or else an entry in the program's table."""

    path: Path
    kind: Kind
    slot: int
    classes: tuple[Any, ...] = ()
    """Its class, that of its items, and so on down to the numbers. Where they are mixed, it is
    `Sequence` for containers and `None` for integers."""

    is_small: bool = False
    """Whether it is a constant whose numbers fit in 50 bits, so that few sums can overflow."""


class UnpackableError(Exception):
    """A state's fields no longer have the types and lengths that they began with."""


class Packing:
    """The fields of one game's states, found from its `blank` state, which never changes."""

    def __init__(self, blank: State, codes: int) -> None:
        self.blank, self._codes = blank, codes
        found = {path: _kind(path, value) for path, value in _leaves(blank, ())}
        order = [*_NUMBERS, "cells", "bytes", "list"]
        packed = [path for path, kind in found.items() if kind in order]
        packed.sort(key=lambda p: (p == ("_points",), max(order.index(found[p]) - 2, 0)))
        self._found, self._starts = found, {}
        self._packed = [(path, found[path], _getter(path)) for path in packed]
        self._formats = [_format(kind, get(blank)) for _, kind, get in self._packed]
        self.words = 0
        for path, text in zip(packed, self._formats, strict=True):
            self._starts[path] = self.words
            self.words += struct.calcsize(f"={text}") // 8
        self._struct = struct.Struct("=" + "".join(self._formats))
        self._numbers = [path[0] for path in packed if found[path] in _NUMBERS]
        self._arrays = self._packed[len(self._numbers) :]
        self._lengths = [len(get(blank)) for _, _, get in self._arrays]
        self.cells_start = self._starts["cells",]
        # A word keeps only an integer's value. These say which bool or enum member it stands for.
        self._members = {
            path: members
            for path, _, get in self._packed
            if (members := _Members.of(_classes(get(blank))[-1])) is not None
        }
        self._typed_numbers = [
            (n, self._members[n,]) for n in self._numbers if (n,) in self._members
        ]

        own = {name: value for name, value in vars(blank).items() if name != "cells"}
        own = {name: value for name, value in own.items() if not isinstance(value, Grid)}
        self._shallow = [name for name, value in own.items() if is_flat(value)]
        self._deep = [n for n in own if n not in self._shallow and not _is_hashable(own[n])]
        self._constants = [n for n in own if found.get((n,)) in ("tuple", "other")]
        has_parts = any(isinstance(value, Part) for value in own.values())
        self.is_key = not has_parts and not blank.caches
        """Whether packed states are equal whenever the positions are."""

    def copy(self, state: State) -> State:
        twin = object.__new__(type(state))
        fields = twin.__dict__ = state.__dict__.copy()
        for name in self._shallow:
            fields[name] = fields[name].copy()
        if self._deep:
            fields.update(self.deep_copies(state))
        cells = fields["cells"] = Cells(fields["cells"])
        cells.codes, cells.written = self._codes, {}
        return twin

    def deep_copies(self, state: State) -> dict[str, Any]:
        """Copies of the fields, such as dicts, that only Python can change."""
        return {name: copy.deepcopy(getattr(state, name)) for name in self._deep}

    def pack(self, state: State) -> bytes:
        now, first = vars(state), vars(self.blank)
        if now.keys() != first.keys():
            raise UnpackableError
        if any(
            now[n] is not first[n] and not self._is_as_first(n, now[n]) for n in self._constants
        ):
            raise UnpackableError
        values: list[Any] = [now[name] for name in self._numbers]
        for (_, kind, get), length in zip(self._arrays, self._lengths, strict=True):
            items = get(state)
            if not isinstance(items, list if kind == "list" else bytearray) or len(items) != length:
                raise UnpackableError
            values += items if kind == "list" else (items,)
        try:
            return self._struct.pack(*values)
        except struct.error:
            raise UnpackableError from None

    def _is_as_first(self, name: str, value: Any) -> bool:
        first = getattr(self.blank, name)
        if value is first or self._found[name,] == "tuple":
            return value is first or (isinstance(value, Sequence) and value == first)
        return bool(frozen(value) == frozen(first))

    def unpack(self, data: Any) -> State:
        state, values = self.copy(self.blank), self._struct.unpack(data)
        fields = vars(state)
        fields.update(zip(self._numbers, values, strict=False))
        for name, members in self._typed_numbers:
            fields[name] = members[fields[name]]
        done = len(self._numbers)
        for path, kind, get in self._arrays:
            items = get(state)
            if kind == "list":
                items[:] = values[done : (done := done + len(items))]
                if path in self._members:
                    items[:] = map(self._members[path].__getitem__, items)
            else:
                _overwrite(items, slice(None), values[done])
                done += 1
        return state

    def key(self, state: State) -> Hashable:
        """A value that is equal for states with the same future."""
        if self.is_key:
            try:
                return self.pack(state)
            except UnpackableError:
                pass
        return tuple(
            (name, frozen(value))
            for name, value in sorted(vars(state).items())
            if name not in state.caches
            and not isinstance(value, Grid)
            and not (name in self._constants and self._is_as_first(name, value))
        )

    def key_spans(self) -> list[tuple[str, int, int]]:
        """The words of a packed state on which `key` depends: how, the first, and how many.

        "words" are compared as they are. Of "groups" only the partition counts, and of a "set" only
        the members.
        """
        meanings = {(Groups, "_root"): "groups", (Seen, "_slots"): "set"}
        spans = []
        for (path, _, _), text in zip(self._packed, self._formats, strict=True):
            owner = getattr(self.blank, path[0])
            found = (
                how
                for (cls, name), how in meanings.items()
                if isinstance(owner, cls) and name == path[-1]
            )
            how = next(found, None) if isinstance(owner, Part) else "words"
            if how and path[0] not in self.blank.caches:
                spans.append((how, self._starts[path], struct.calcsize(f"={text}") // 8))
        return spans

    def layout(self) -> tuple[tuple[Field, ...], list[int]]:
        """Where compiled code finds each field, and the program with its header left blank."""
        fields, program, constants = [], [0] * HEADER, []
        for path, kind in self._found.items():
            value = _getter(path)(self.blank)
            classes = () if kind == "other" else _classes(value)
            if kind in _NUMBERS or kind == "other":
                fields.append(Field(path, kind, self._starts.get(path, 0), classes))
                continue
            is_small = kind in ("fixed", "tuple") and _fits(value, _depth(value) or 0, SMALL_BITS)
            fields.append(Field(path, kind, len(program), classes, is_small))
            if kind == "tuple":
                constants.append((len(program), value))
            program += [value] if kind == "fixed" else [self._starts.get(path, 0), len(value)]
        placed: dict[int, int] = {}
        for slot, value in constants:
            if id(value) not in placed:
                placed[id(value)] = len(program)
                program += _flattened(value)
            program[slot] = placed[id(value)]
        return tuple(fields), program


class _Members(dict[int, int]):
    """The member of a class for each word. A word that has none stays a plain integer."""

    def __init__(self, cls: Any) -> None:
        self._cls = cls
        super().__init__(
            (int(member), member) for member in ((False, True) if cls is bool else cls)
        )

    @classmethod
    def of(cls, kind: Any) -> "_Members | None":
        return cls(kind) if kind is bool or isinstance(kind, enum.EnumType) else None

    def __missing__(self, word: int) -> Any:
        return self._cls(word) if issubclass(self._cls, enum.IntFlag) and word >= 0 else word


def _classes(value: Any) -> tuple[Any, ...]:
    """See `Field.classes`."""
    if isinstance(value, bytearray | float):
        return (float,) if isinstance(value, float) else (bytearray, int)
    found: list[Any] = []
    level = [value]
    for _ in range(_depth(value) or 0):
        kinds = {tuple if issubclass(kind, tuple) else kind for kind in set(map(type, level))}
        found.append(kinds.pop() if len(kinds) == 1 and kinds <= {list, tuple, range} else Sequence)
        level = [item for row in level for item in row]
    kind, *others = set(map(type, level)) or {int}
    is_known = not others and (kind in (int, bool) or issubclass(kind, enum.Enum))
    return *found, kind if is_known else None


def _fits(value: Any, depth: int, bits: int) -> bool:
    if depth > 1:
        return all(_fits(row, depth - 1, bits) for row in value)
    items = value if depth else (value,)
    return not items or (min(items) >= -(1 << bits) and max(items) < 1 << bits)


def _depth(value: Any) -> int | None:
    """How deeply integers are nested in lists and tuples; `None` if there is anything else."""
    if not isinstance(value, list | tuple | range):
        return None
    if all(issubclass(kind, int) for kind in set(map(type, value))):
        return 1
    depths = {
        _depth(row) for row in value if not (isinstance(row, list | tuple | range) and not row)
    }
    depth = depths.pop() if len(depths) == 1 else None if depths else 1
    return depth and depth + 1


def _flattened(value: Any) -> list[int]:
    """A constant as words. A table starts with the start and length of each row."""
    if _depth(value) == 1:
        return list(value)
    words = [0] * (2 * len(value))
    for i, row in enumerate(value):
        words[2 * i : 2 * i + 2] = len(words), len(row)
        words += _flattened(row)
    return words


def _leaves(owner: object, path: Path) -> Iterator[tuple[Path, Any]]:
    for name, value in vars(owner).items():
        if isinstance(value, Grid):  # Its `_indexes` are built only if they are read.
            yield from (((*path, name, field), value) for field in _GRID_FIELDS)
        elif isinstance(value, Part):
            yield from _leaves(value, (*path, name))
        else:
            yield (*path, name), value


def _kind(path: Path, value: Any) -> Kind:
    if isinstance(value, Grid):
        return "tuple" if path[-1] == "_indexes" else "fixed"
    if isinstance(value, bytearray):
        return "cells" if path == ("cells",) else "bytes"
    depth = _depth(value) or 0
    if (depth or isinstance(value, int)) and not _fits(value, depth, 63):
        return "other"
    if depth:
        return "list" if isinstance(value, list) and depth == 1 else "tuple"
    if isinstance(value, int):
        return "bool" if isinstance(value, bool) else "int"
    return "float" if isinstance(value, float) else "other"


def _format(kind: Kind, value: Any) -> str:
    if kind in _NUMBERS:
        return _NUMBERS[kind]
    return f"{len(value)}q" if kind == "list" else f"{len(value)}s{-len(value) % 8}x"


def _getter(path: Path) -> "operator.attrgetter[Any]":
    return operator.attrgetter(".".join(path))


def is_flat(value: object) -> bool:
    """Whether it is a container that its own `copy` method makes independent."""
    if isinstance(value, list):
        return _depth(value) == 1 or all(map(_is_hashable, value))
    return isinstance(value, bytearray | Part)


def _is_hashable(value: object) -> bool:
    """Whether it is hashed by value, and so is taken to be immutable."""
    try:
        hash(value)
    except TypeError:
        return False
    return value is None or callable(value) or type(value).__hash__ is not object.__hash__


def frozen(value: Any) -> Any:
    """A hashable value that is equal for fields that hold the same."""
    if isinstance(value, Part):
        return value._meaning()
    if isinstance(value, bytearray):
        return bytes(value)
    if isinstance(value, set):
        return frozenset(value)
    if isinstance(value, dict):
        return frozenset((key, frozen(item)) for key, item in value.items())
    if isinstance(value, list) and set(map(type, value)) <= {int, bool}:
        return tuple(value)
    if _is_hashable(value):
        return value
    if hasattr(value, "__iter__"):
        return tuple(map(frozen, value))
    return frozen(value.__getstate__())
