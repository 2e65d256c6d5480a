"""Iterators. One is a value like any other, and a step gives its item and its next value.

So a loop's iterator lives in registers, even if it is a generator. That is sound only while
nothing else refers to it, and one that is given a name moves to the arena: see `shared`.
"""

from gridkit._jit.compiler import sequences
from gridkit._jit.compiler.builder import Block, Builder, Value, integer, sized, struct
from gridkit._jit.compiler.errors import DeadEnd, RefusedError
from gridkit._jit.compiler.kinds import (
    ARENA,
    NEVER,
    Generator,
    Kind,
    Shared,
    Struct,
    is_subclass,
    join,
    members,
)
from gridkit._jit.compiler.module import IS_SLOW, READS_STATE, WRITES
from gridkit._jit.compiler.values import converted, each, is_constant

_MOST_IN_REGISTERS = 16  # Words of a tuple that is being iterated over.


class Iterator:
    """The base of the classes that mark a `Struct` as an iterator."""


class OverRange(Iterator):
    """The next number, the stop and the step."""


class OverSequence(Iterator):
    """A sequence, and the next index."""


class OverTuple(Iterator):
    """How many items are left, then those items. They move down one place at each step."""


class OverZip(Iterator):
    """Several iterators."""


def is_iterator(kind: Kind) -> bool:
    return isinstance(kind, Generator | Shared) or is_subclass(kind.cls, Iterator)


def over_sequence(b: Builder, items: Value) -> Value:
    kind = items.kind
    if isinstance(kind, Struct):
        if kind.items and kind.width <= _MOST_IN_REGISTERS and not is_constant(items.words):
            item = join(*kind.items)
            alike = [converted(b, one, item) for one in items.items]
            return struct(OverTuple, integer(len(alike)), *alike)
        items = sequences.as_view(b, items)
    return struct(OverSequence, items, integer(0))


def shared(b: Builder, value: Value) -> Value:
    """A value that may be copied. An iterator moves to the arena, after a word for its end."""

    def moved(one: Value) -> Value:
        if not is_iterator(one.kind) or isinstance(one.kind, Shared):
            return one
        address = b.allocate(1 + one.kind.width)
        b.write(ARENA, address, 0, 0)
        sequences.write_value(b, one, address, 1)
        return Value(Shared(one.kind), (address,))

    return each(b, moved, value) if any(map(is_iterator, members(value.kind))) else value


def step(b: Builder, iterator: Value, ended: Block) -> tuple[Value, Value]:
    """The next item, and the iterator after it. If there is none, the code jumps to `ended`."""
    item, after = each(b, lambda one: struct(Iterator, *_step(b, one, ended)), iterator).items
    return item, converted(b, after, iterator.kind)


def _step(b: Builder, iterator: Value, ended: Block) -> tuple[Value, Value]:
    kind = iterator.kind
    if isinstance(kind, Generator):
        return _step_generator(b, iterator, kind, ended)
    if isinstance(kind, Shared):
        return _step_shared(b, iterator, kind, ended), iterator
    if kind.cls is OverRange:
        at, stop, stride = iterator.words
        is_rising = b.compare("sgt", stride, 0)
        low, high = b.select(is_rising, at, stop), b.select(is_rising, stop, at)
        b.go_on_if(b.compare("slt", low, high), ended)
        return integer(at), Value(kind, (b.op("add nsw", at, stride), stop, stride))
    if kind.cls is OverSequence:
        items, index = iterator.items

        def next_item(one: Value) -> Value:
            b.go_on_if(b.compare("slt", index.word, sequences.length(b, one)), ended)
            return sequences.load(b, one, index.word)

        item = each(b, next_item, items)
        return item, struct(OverSequence, items, integer(b.op("add nsw", index.word, 1)))
    if kind.cls is OverTuple:
        left, first, *rest = iterator.items
        b.go_on_if(b.is_set(left.word), ended)
        return first, struct(OverTuple, integer(b.op("sub", left.word, 1)), *rest, first)
    if kind.cls is OverZip:
        b.go_on_if(int(bool(iterator.items)), ended)
        found, after = zip(*(step(b, inner, ended) for inner in iterator.items), strict=True)
        return struct(tuple, *(shared(b, item) for item in found)), struct(OverZip, *after)
    raise RefusedError(f"{kind} is not an iterator")


def _step_generator(
    b: Builder, iterator: Value, kind: Generator, ended: Block
) -> tuple[Value, Value]:
    """Its routine gives whether it yielded, its next words, and the item."""
    routine, width = b.module.routine(kind), kind.width
    words = b.run(routine, sized(kind, iterator.words).words, 1 + width + routine.result.width)
    if routine.effects - {IS_SLOW, READS_STATE, WRITES}:
        b.effects.add(kind)
    b.go_on_if(0 if routine.result is NEVER else b.is_set(words[0]), ended)
    return sized(routine.result, words[1 + width :]), sized(kind, words[1:])


def _step_shared(b: Builder, iterator: Value, kind: Shared, ended: Block) -> Value:
    address, ending = iterator.word, b.new_block()
    current, b.block = b.block, ending
    b.write(ARENA, address, 0, 1)
    b.jump(ended)
    b.block = current
    b.go_on_if(b.compare("eq", b.read(ARENA, address), 0), ended)
    item, after = step(b, sequences.read_value(b, kind.iterator, address, 1), ending)
    sequences.write_value(b, after, address, 1)
    return item


def attempt_step(b: Builder, iterator: Value) -> tuple[Block, tuple[Value, Value] | None]:
    """The block in which the iterator has ended, and what `step` gives, if it can give anything."""
    ended = b.new_block()
    try:
        return ended, step(b, iterator, ended)
    except DeadEnd:
        return ended, None
