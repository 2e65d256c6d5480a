"""A state's fields: how they are copied and compared, and where compiled code finds each.

Compiled code sees two arrays of 64-bit words. The *packed state* has the numbers, then `cells`, the
other arrays, and last the players' points. The *program* has what no move changes: `HEADER` words,
a table with the grid's numbers and the start and length of every array, then the constant tuples.
Only the table's order is compiled in, so one compilation serves every size of board.
"""

import copy
import operator
import struct
from collections.abc import Hashable, Iterator
from typing import Any, Literal, NamedTuple

from gridkit._arrays.grid import EDGE, Grid
from gridkit._arrays.parts import Part
from gridkit._arrays.state import State

PLAYER, IS_OVER, SCORE, PLAYERS, HAS_SCORE = range(5)  # Words of a packed state.
ENTRY, CODES, HEADER = range(3)  # Words of a program: the rules' address; how many cell codes.

Kind = Literal["int", "bool", "float", "cells", "bytes", "list", "tuple", "fixed", "other"]
Path = tuple[str, ...]

_NUMBERS = {"int": "q", "bool": "?7x", "float": "d"}
_GRID_FIELDS = ("rows", "cols", "up", "down", "_first", "_indexes")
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
    depth: int = 1
    """2 for a tuple of tuples, and so on."""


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
        self.cells_start = self._starts["cells",]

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
        if any(now[n] is not first[n] and now[n] != first[n] for n in self._constants):
            raise UnpackableError
        values: list[Any] = []
        for _, kind, get in self._packed:
            values += get(state) if kind == "list" else (get(state),)
        try:
            return self._struct.pack(*values)
        except struct.error:
            raise UnpackableError from None

    def unpack(self, data: Any) -> State:
        state, values = self.copy(self.blank), self._struct.unpack(data)
        vars(state).update(zip(self._numbers, values, strict=False))
        done = len(self._numbers)
        for _, kind, get in self._arrays:
            items = get(state)
            if kind == "list":
                items[:] = values[done : (done := done + len(items))]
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
        first = vars(self.blank)
        return tuple(
            None if value is first.get(name) and name in self._constants else _frozen(value)
            for name, value in vars(state).items()
            if name not in state.caches and not isinstance(value, Grid)
        )

    def layout(self) -> tuple[tuple[Field, ...], list[int]]:
        """Where compiled code finds each field, and the program with its header left blank."""
        fields, program, constants = [], [0] * HEADER, []
        for path, kind in self._found.items():
            if kind in _NUMBERS or kind == "other":
                fields.append(Field(path, kind, self._starts.get(path, 0)))
                continue
            value = _getter(path)(self.blank)
            fields.append(Field(path, kind, len(program), _depth(value) or 1))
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
    if depth := _depth(value):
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


def _frozen(value: Any) -> Any:
    if isinstance(value, Part):
        return value._meaning()
    if isinstance(value, bytearray):
        return bytes(value)
    if isinstance(value, set):
        return frozenset(value)
    if isinstance(value, dict):
        return frozenset((key, _frozen(item)) for key, item in value.items())
    if isinstance(value, list) and set(map(type, value)) <= {int, bool}:
        return tuple(value)
    if _is_hashable(value):
        return value
    if hasattr(value, "__iter__"):
        return tuple(map(_frozen, value))
    return _frozen(value.__getstate__())
