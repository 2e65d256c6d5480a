"""Reading and writing the items of lists, tuples and the state's arrays.

A list that the rules make is three words in the arena: its length, the room for its items in
words, and their address. It starts with room for a few, straight after those three.
"""

from typing import Any

import numpy as np

from gridkit._arrays.grid import EDGE
from gridkit._arrays.packing import CODES
from gridkit._jit.compiler import arithmetic
from gridkit._jit.compiler.builder import (
    ARENA_OR_CONTEXT,
    COUNT,
    LIKELY,
    LOG,
    NONE,
    SMALL,
    UNLIKELY,
    Builder,
    Value,
    Word,
    integer,
)
from gridkit._jit.compiler.errors import DeadEnd, RefusedError
from gridkit._jit.compiler.kinds import (
    ANY_INT,
    ARENA,
    CELLS,
    INT,
    NEVER,
    PROGRAM,
    Heap,
    Kind,
    Number,
    Struct,
    Union,
    View,
    is_integer,
    is_subclass,
    join,
    uses_arena,
)
from gridkit._jit.compiler.module import ALLOCATES, READS_STATE, WRITES
from gridkit._jit.compiler.values import choose, converted, each, view_of

LENGTH, ROOM, ITEMS = range(3)
_FIRST_ROOM = 21
_MOST_ITEMS = 1 << 27


def is_tuple(kind: Kind) -> bool:
    """Whether it is a tuple whose length is known."""
    return isinstance(kind, Struct) and is_subclass(kind.cls, tuple)


def is_sequence(kind: Kind) -> bool:
    return isinstance(kind, View | Heap) or is_tuple(kind)


def item_kind(kind: Kind) -> Kind:
    return kind.item if isinstance(kind, View | Heap) else join(*kind.parts)


def _header(b: Builder, items: Value, index: int) -> Word:
    return b.read(f"header {index}", items.word, index, "" if index == ITEMS else COUNT)


def _set_header(b: Builder, address: Word, index: int, word: Word) -> None:
    b.write(f"header {index}", address, index, word)


def length(b: Builder, items: Value) -> Word:
    if isinstance(items.kind, Struct):
        return len(items.kind.items)
    return _header(b, items, LENGTH) if isinstance(items.kind, Heap) else items.words[1]


def as_view(b: Builder, items: Value) -> Value:
    """Any sequence as a view. A list's is good until the list next changes."""
    kind = items.kind
    if isinstance(kind, Heap):
        return Value(View(kind.cls, kind.item), (_header(b, items, ITEMS), length(b, items)))
    return view_of(b, tuple, items.items) if isinstance(kind, Struct) else items


def checked_index(b: Builder, items: Value, index: Word) -> Word:
    """One comparison for the usual index. A negative one takes the cold branch."""
    count = length(b, items)

    def from_the_end() -> Value:
        wrapped = b.op("add", index, count)
        b.require(b.compare("ult", wrapped, count), IndexError, "index out of range")
        return integer(wrapped)

    if isinstance(index, int) and index < 0:
        return from_the_end().word
    is_inside = b.compare("ult", index, count)
    return choose(b, is_inside, lambda: integer(index), from_the_end, LIKELY).word


def is_narrow(kind: View) -> bool:
    return kind.cls is bytearray and kind.region != ARENA


def load(b: Builder, items: Value, index: Word) -> Value:
    """An item, whose index is known to be in range."""
    kind, (first, _) = as_view(b, items) if not isinstance(items.kind, View) else items
    assert isinstance(kind, View)
    if kind.item is NEVER:
        raise DeadEnd
    if kind.region == PROGRAM and isinstance(kind.item, View):
        row = b.op("shl", index, 1)  # Where it starts in the table, and its length.
        start = b.address(b.pointer(first, b.read(PROGRAM, first, row)))
        return Value(kind.item, (start, b.read(PROGRAM, first, b.op("or", row, 1), COUNT)))
    if kind.region == PROGRAM:
        return Value(kind.item, (b.read(PROGRAM, first, index, SMALL * kind.is_small),))
    if kind.region.startswith("field"):
        b.effects.add(READS_STATE)
        if is_narrow(kind):
            byte = b.get(f"load i8, ptr {b.pointer(first, index, 'i8')}, {b.tag(kind.region)}")
            return integer(b.get(f"zext i8 {byte} to i64"))
        return Value(field_kind(b, kind.region, kind.item), (b.read(kind.region, first, index),))
    return read_value(b, kind.item, first, b.op("mul", index, kind.item.width))


def read_value(b: Builder, kind: Kind, address: Word, start: Word) -> Value:
    indexes = [b.op("add", start, i) if i else start for i in range(kind.width)]
    return Value(kind, tuple(b.read(ARENA, address, index) for index in indexes))


def write_value(b: Builder, value: Value, address: Word, start: Word) -> None:
    for i, word in enumerate(value.words):
        b.write(ARENA, address, b.op("add", start, i) if i else start, word)


def admitted(b: Builder, holder: Heap, value: Value) -> Value:
    """A value as a list or cell will hold it."""
    if holder.cls is bytearray:
        value = integer(require_byte(b, arithmetic.index_word(b, value)))
    value = b.kept(value)
    holder.site.widen(value.kind)
    if uses_arena(holder.item):
        b.effects.add(holder)
    return converted(b, value, holder.item)


def require_byte(b: Builder, word: Word) -> Word:
    b.require(b.compare("ult", word, 256), ValueError, "byte must be in range(0, 256)")
    return word


def store(b: Builder, items: Value, index: Word, value: Value) -> None:
    """Assign to an item, whose index is known to be in range."""
    kind = items.kind
    if isinstance(kind, View):
        b.effects.add(READS_STATE)
    if isinstance(kind, Heap):
        value = admitted(b, kind, value)
        write_value(b, value, _header(b, items, ITEMS), b.op("mul", index, value.kind.width))
    elif not isinstance(kind, View) or not kind.region.startswith("field"):
        raise unchangeable(kind)
    elif is_narrow(kind):
        _store_byte(b, kind.region, items.words[0], index, arithmetic.index_word(b, value))
    else:
        b.write(kind.region, items.words[0], index, field_word(b, kind.region, kind.item, value))


def unchangeable(kind: Kind) -> RefusedError:
    region = getattr(kind, "region", "")
    if region.startswith("field"):
        return RefusedError(f"the {region} must keep its length")
    if region == PROGRAM:
        advice = "keep what changes in one flat list"
        return RefusedError(f"a tuple, or a list of lists, is a constant; {advice}")
    return RefusedError(f"this {kind} is a constant, and cannot be changed")


def _store_byte(b: Builder, region: str, first: Word, index: Word, code: Word) -> None:
    pointer = b.pointer(first, index, "i8")
    b.effects.add(WRITES)
    if region == CELLS:
        before = b.get(f"load i8, ptr {pointer}, {b.tag(region)}")
        b.require(b.get(f"icmp ne i8 {before}, {EDGE}"), IndexError, "that cell is off the board")
        is_code = b.compare("ult", code, b.read(PROGRAM, "%program", CODES))
        b.require(is_code, ValueError, "that is not the code of a cell")
        with b.when(b.is_set(log := b.read_context(LOG)), UNLIKELY):
            _note(b, log, index)
    else:
        require_byte(b, code)
    b.do(f"store i8 {b.get(f'trunc i64 {code} to i8')}, ptr {pointer}, {b.tag(region)}")


def _note(b: Builder, log: Word, cell: Word) -> None:
    """Link a cell into the log, unless it is there. The log starts as zeros.

    Cell 0 is never on the board, so `log[0]` is free to be the cell that was first written most
    recently. `log[cell]` is the one before it, plus 1.
    """
    with b.when(b.compare("eq", b.read("log", log, cell), 0)):
        b.write("log", log, cell, b.op("add", b.read("log", log), 1))
        b.write("log", log, 0, cell)


def field_kind(b: Builder, region: str, first: Kind) -> Kind:
    """The kind of a field or its items. Only their values are kept, and not their classes."""
    (site := b.module.site(region)).widen(first)
    return ANY_INT if isinstance(site.read(), Union) else first


def field_word(b: Builder, region: str, first: Kind, value: Value) -> Word:
    """A value as the word that a field will hold. `first` is the kind that the field began with."""

    def checked(one: Value) -> Value:
        is_small = is_subclass(one.kind.cls, np.integer) and one.kind.cls is not np.int64
        if (
            not isinstance(one.kind, Number)
            or is_small
            or (is_integer(first) and one.kind.is_float)
        ):
            raise RefusedError(f"the {region} began as {first}, and cannot hold {one.kind}")
        if is_integer(first):
            b.module.site(region).widen(one.kind)
            return integer(one.word)
        arithmetic.require_exact_float(b, one)
        return integer(arithmetic.from_double(b, arithmetic.double(b, one)).word)

    return each(b, checked, value).word


def new_list(b: Builder, cls: Any, role: int = 0) -> Value:
    """An empty list or bytearray. `role` tells apart those that one instruction makes."""
    kind = Heap(cls, b.module.site((b.position, cls, role)))
    if cls is bytearray:
        kind.site.widen(INT)
    address = b.allocate(ITEMS + 1 + _FIRST_ROOM)
    place_list(b, address, b.op("add", address, 8 * (ITEMS + 1)), _FIRST_ROOM)
    return Value(kind, (address,))


def place_list(b: Builder, header: Word, first: Word, room: Word) -> None:
    """Make a list empty, with its items at `first`."""
    for index, word in ((LENGTH, 0), (ROOM, room), (ITEMS, first)):
        _set_header(b, header, index, word)


def resize(b: Builder, items: Value, count: Word) -> Value:
    """Change a list's length. New items are not set."""
    if not isinstance(items.kind, Heap):
        raise unchangeable(items.kind)
    b.require(b.compare("ule", count, _MOST_ITEMS), MemoryError, "a list is too long")
    _set_length(b, items, items.kind, count)
    return NONE


def _set_length(b: Builder, items: Value, kind: Heap, count: Word) -> None:
    b.effects |= {ALLOCATES, kind}
    needed, room = b.op("mul", count, kind.item.width), _header(b, items, ROOM)
    with b.when(b.compare("ugt", needed, room), UNLIKELY):
        wider, old = b.op("add", needed, room), _header(b, items, ITEMS)
        arguments = f"ptr %context, i64 {old}, i64 {room}, i64 {wider}"
        first = b.get(f"call i64 @move({arguments}), {ARENA_OR_CONTEXT}")
        b.require(b.is_set(first), MemoryError, "the rules' lists take more than 1 GiB")
        _set_header(b, items.word, ITEMS, first)
        _set_header(b, items.word, ROOM, wider)
    _set_header(b, items.word, LENGTH, count)


def append_if(b: Builder, condition: Word, items: Value, value: Value) -> None:
    """Append without a branch, by taking the item off again."""
    before = length(b, items)
    append(b, items, value)
    _set_header(b, items.word, LENGTH, b.op("add", before, b.boolean(condition).word))


def append(b: Builder, items: Value, value: Value) -> Value:
    if not isinstance(items.kind, Heap):
        raise unchangeable(items.kind)
    value, index = admitted(b, items.kind, value), length(b, items)
    _set_length(b, items, items.kind, b.op("add", index, 1))
    write_value(b, value, _header(b, items, ITEMS), b.op("mul", index, value.kind.width))
    return NONE
