"""Converting a value to a wider kind, and branching on the kind that it really has."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from gridkit._jit.compiler.builder import Block, Builder, Clue, Value, Word, sized, struct
from gridkit._jit.compiler.errors import DeadEnd, RefusedError
from gridkit._jit.compiler.kinds import ARENA, BOOL, Kind, Struct, Union, View, fits, join

Path = tuple[Block, Value]  # A block that is still open, and the value that it has reached.


class Primitive(NamedTuple):
    """An operation that is written in IR. Compiled code calls it like a function."""

    compile: Callable[..., Value]

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        raise TypeError(f"only compiled code can call {self.compile.__name__}")


def converted(b: Builder, value: Value, target: Kind) -> Value:
    """The value as one of a kind that it `fits`."""
    kind = value.kind
    if kind == target:
        return value
    if isinstance(kind, Union):
        return each(b, lambda member: converted(b, member, target), value)
    if isinstance(target, Union):
        options = [i for i, member in enumerate(target.members) if fits(kind, member)]
        tag = target.members.index(kind) if kind in target.members else options[0]
        return sized(target, (tag, *converted(b, value, target.members[tag]).words))
    if isinstance(target, Struct):
        pairs = zip(value.items, target.items, strict=True)
        return struct(target.cls, *(converted(b, item, wanted) for item, wanted in pairs))
    assert isinstance(target, View)
    if isinstance(kind, View):
        return Value(target, value.words)
    return view_of(b, target.cls, value.items, target.item)


def view_of(b: Builder, cls: Any, items: Sequence[Value], kind: Kind | None = None) -> Value:
    """Some values as a sequence: a table if they are all constant, or else in the arena."""
    kind = join(*(item.kind for item in items)) if kind is None else kind
    words = tuple(word for item in items for word in converted(b, item, kind).words)
    if is_constant(words):
        return Value(View(cls, kind), (b.module.table(words), len(items)))
    address = b.allocate(len(words))
    for i, word in enumerate(words):
        b.write(ARENA, address, i, word)
    return Value(View(cls, kind), (address, len(items)))


def is_constant(words: Iterable[Word]) -> bool:
    return not any(isinstance(word, str) and word.startswith("%") for word in words)


class Junction:
    """A block that several paths lead to, each with a value. More may be added after it is used."""

    def __init__(self, b: Builder, kind: Kind) -> None:
        self._b, self.block = b, b.new_block()
        self.value = Value(kind, tuple(b.name() for _ in range(kind.width)))
        self.block.lines += [f"{name} = phi i64" for name in self.value.words]
        self._separator = ""

    def enter(self, value: Value) -> None:
        """Jump here from the current block."""
        words = sized(self.value.kind, converted(self._b, value, self.value.kind).words).words
        for i, word in enumerate(words):
            self.block.lines[i] += f"{self._separator} [{word}, %{self._b.block.label}]"
        self._separator = ","
        self._b.jump(self.block)


def merged(b: Builder, paths: Sequence[Path]) -> Value:
    """Bring some paths together, and go on from there."""
    if not paths:
        raise DeadEnd
    if len(paths) == 1:
        b.block, value = paths[0]
        return value
    kind, arrivals, after = join(*(value.kind for _, value in paths)), [], b.new_block()
    for b.block, value in paths:
        arrivals.append((sized(kind, converted(b, value, kind).words).words, b.block.label))
        b.jump(after)
    b.block, words = after, []
    for column in zip(*(own for own, _ in arrivals), strict=True):
        pairs = (f"[{word}, %{label}]" for word, (_, label) in zip(column, arrivals, strict=True))
        words.append(column[0] if len(set(column)) == 1 else b.get(f"phi i64 {', '.join(pairs)}"))
    return Value(kind, tuple(words))


def choose(
    b: Builder, condition: Word, yes: Callable[[], Value], no: Callable[[], Value], hint: str = ""
) -> Value:
    """`yes() if condition else no()`."""
    if isinstance(condition, int):
        return yes() if condition else no()
    paths = []
    for block, action in zip(b.fork(condition, hint), (yes, no), strict=True):
        b.block = block
        try:
            value = action()
        except DeadEnd:
            continue
        paths.append((b.block, value))
    return merged(b, paths)


def each(b: Builder, action: Callable[..., Value], *values: Value) -> Value:
    """`action(*values)`, compiled once for each kind that the values may really have.

    If only some of those kinds are refused, such as the `None` of an optional number, the rules
    compile, and stop if a value ever has one.
    """
    index = next((i for i, value in enumerate(values) if isinstance(value.kind, Union)), None)
    if index is None:
        return action(*values)
    (tag, *words), kinds = values[index].words, list(values[index].kind.parts)

    def attempt(kind: Kind) -> Value:
        return each(b, action, *values[:index], sized(kind, words), *values[index + 1 :])

    if isinstance(tag, int):
        return attempt(kinds[tag])
    blocks, paths, refusals, results = [b.new_block() for _ in kinds], [], [], {}
    cases = " ".join(f"i64 {i}, label %{block.label}" for i, block in enumerate(blocks[1:], 1))
    b.do(f"switch i64 {tag}, label %{blocks[0].label} [{cases}]")
    for b.block, kind in zip(blocks, kinds, strict=True):
        try:
            try:
                with b.all_or_nothing():
                    value = attempt(kind)
            except RefusedError as refusal:
                refusals.append(refusal)
                b.fail(NotImplementedError, refusal.reason)
        except DeadEnd:
            continue
        paths.append((b.block, value))
        results[kind] = value
    if len(refusals) == len(kinds):
        raise refusals[0]
    result = merged(b, paths)
    if result.kind == BOOL and len(set(results.values())) > 1:
        false, true = ({k for k, v in results.items() if v.word == word} for word in (0, 1))
        b.clues[result.word] = Clue(values[index], false, true)
    return result


def without(b: Builder, value: Value, impossible: set[Kind]) -> Value:
    """A union, less some kinds that it is known not to have."""

    def possible(one: Value) -> Value:
        if one.kind in impossible:
            raise DeadEnd
        return one

    return each(b, possible, value)


def for_each_kind(action: Callable[..., Value]) -> Callable[..., Value]:
    """Make `action(b, *values)` safe to call with unions."""

    @functools.wraps(action)
    def split(b: Builder, *values: Value) -> Value:
        return each(b, functools.partial(action, b), *values)

    return split
