"""Writes one routine's LLVM IR, as text.

Every routine takes the packed state, the program, the context (see `runtime`), a place for its
result, and its arguments' words. It returns whether it failed, and if so the context says why.

A *word* is an operand of type i64, and a *condition* one of type i1. Either is a Python integer if
its value is known, and that is how branches on kinds vanish before their other side is compiled.
"""

import contextlib
import dataclasses
import functools
import operator
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, NoReturn

from gridkit._jit.compiler.errors import DeadEnd, Place, RefusedError
from gridkit._jit.compiler.kinds import BOOL, INT, Const, Kind, Struct
from gridkit._jit.compiler.module import (
    ALLOCATES,
    IS_SLOW,
    WRITES,
    Effects,
    Module,
    Routine,
    number_in,
)

Word = int | str

# The words of the context.
RANDOM, LOG, TOP, END, CHUNK, DEPTH, HOOK, PLACE, CONTEXT_WORDS = range(9)
LIKELY, UNLIKELY, INVARIANT = "!prof !0", "!prof !1", "!invariant.load !2"
UNPREDICTABLE = "!unpredictable !2"
ARENA_OR_CONTEXT = "!tbaa !7"  # For a call that touches no other region.
COUNT, SMALL = "!range !5", "!range !6"
FIRST_REGION = 9  # The number of the first metadata node that describes a region.

_COMPARISONS = {
    "eq": operator.eq, "ne": operator.ne, "slt": operator.lt, "sle": operator.le,
    "sgt": operator.gt, "sge": operator.ge,
}  # fmt: skip


class Value(NamedTuple):
    kind: Kind
    words: tuple[Word, ...] = ()

    @property
    def word(self) -> Word:
        """A number's word. In a union of numbers, it follows the tag."""
        return self.words[-1]

    @property
    def items(self) -> list["Value"]:
        """The values in a `Struct`."""
        found, start = [], 0
        for kind in self.kind.parts:
            found.append(sized(kind, self.words[start:]))
            start += kind.width
        return found


NONE = Value(Const(None))


def sized(kind: Kind, words: Sequence[Word]) -> Value:
    """A value from its words, which are cut or padded to its width."""
    width = kind.width
    return Value(kind, (*words[:width], *[0] * (width - len(words))))


def integer(word: Word) -> Value:
    return Value(INT, (word,))


def struct(cls: Any, *items: Value) -> Value:
    words = tuple(word for item in items for word in item.words)
    return Value(Struct(cls, tuple(item.kind for item in items)), words)


class Failure(NamedTuple):
    """An error that the machine code may raise."""

    cls: type[BaseException]
    message: str
    is_stop: bool
    """Whether Python might have done otherwise, so that the rules must not catch it."""

    def is_caught_by(self, classes: Any) -> bool:
        return not self.is_stop and issubclass(self.cls, classes)


STOPS = OverflowError, NotImplementedError, MemoryError, RecursionError


class Clue(NamedTuple):
    """The kinds that a value cannot have if a condition is true, and if it is false."""

    value: Value
    not_if_true: set[Kind]
    not_if_false: set[Kind]


@dataclasses.dataclass(eq=False)
class Block:
    label: str
    lines: list[str] = dataclasses.field(default_factory=list)


class Builder:
    """`place` is the author's line that is being compiled, and `position` tells sites apart."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.is_library = False
        self.place: Place | None = None
        self.position: Hashable = None
        self.effects = Effects()
        self.size = 0
        """The lines so far, with those of the routines that will be inlined."""
        self.blocks: list[Block] = []
        self.entry = self.block = self.new_block()
        self._count = 0
        self._allocas: list[str] = []
        self._failures: dict[tuple[int, int, Block | None], Block] = {}
        self.landing: Block | None = None
        """Where errors go, inside a `try`."""
        self.bail_out: Block | None = None
        """Where every failure goes while a block is run ahead: see `speculation`."""
        self._conditions: dict[Word, Word] = {}
        self.clues: dict[Word, Clue] = {}
        """What a condition, or a bool's word, says about the kind of a union."""

    def call(self, function: Value, *arguments: Value) -> Value:
        """Compile a call of any value."""
        raise NotImplementedError

    def apply(self, function: Any, *arguments: Value) -> Value:
        """Compile a call of a Python function."""
        return self.call(Value(Const(function)), *arguments)

    def kept(self, value: Value) -> Value:
        """A value, made fit to keep where the function that made it cannot see it."""
        raise NotImplementedError

    # Instructions

    def name(self) -> str:
        self._count += 1
        return f"%v{self._count}"

    def do(self, text: str) -> None:
        self.block.lines.append(text)
        self.size += 1

    def get(self, text: str) -> str:
        self.do(f"{(name := self.name())} = {text}")
        return name

    def op(self, name: str, a: Word, b: Word) -> str:
        """An instruction on two words, which wraps."""
        return self.get(f"{name} i64 {a}, {b}")

    def compare(self, how: str, a: Word, b: Word) -> Word:
        if isinstance(a, int) and isinstance(b, int) and how in _COMPARISONS:
            return int(_COMPARISONS[how](a, b))
        return self.get(f"icmp {how} i64 {a}, {b}")

    def both(self, a: Word, b: Word) -> Word:
        if isinstance(a, int) or isinstance(b, int):
            return b if a == 1 else a if b == 1 else 0
        return self.get(f"and i1 {a}, {b}")

    def any_of(self, conditions: Iterable[Word]) -> Word:
        none: Word = 0
        return functools.reduce(self.either, conditions, none)

    def either(self, a: Word, b: Word) -> Word:
        if isinstance(a, int) or isinstance(b, int):
            return b if a == 0 else a if b == 0 else 1
        return self.get(f"or i1 {a}, {b}")

    def negated(self, condition: Word) -> Word:
        if isinstance(condition, int):
            return 1 - condition
        opposite = self.get(f"xor i1 {condition}, 1")
        if clue := self.clues.get(condition):
            self.clues[opposite] = Clue(clue.value, clue.not_if_false, clue.not_if_true)
        return opposite

    def select(self, condition: Word, a: Word, b: Word, hint: str = "") -> Word:
        if isinstance(condition, int) or a == b:
            return a if condition else b
        return self.get(f"select i1 {condition}, i64 {a}, i64 {b}{hint and ', '}{hint}")

    def boolean(self, condition: Word) -> Value:
        if isinstance(condition, int):
            return Value(BOOL, (int(condition),))
        self._conditions[word := self.get(f"zext i1 {condition} to i64")] = condition
        return Value(BOOL, (word,))

    def is_set(self, word: Word) -> Word:
        condition = self._conditions.get(word) or self.compare("ne", word, 0)
        if word in self.clues:
            self.clues[condition] = self.clues[word]
        return condition

    def external(self, returned: str, name: str, *arguments: str) -> str:
        """Call a function of LLVM's or C's. Each argument is a type and an operand."""
        types = ", ".join(argument.split()[0] for argument in arguments)
        number_in(self.module.declarations, f"declare {returned} @{name}({types})")
        return self.get(f"call {returned} @{name}({', '.join(arguments)})")

    # Memory. Accesses to different regions are known not to overlap.

    def pointer(self, address: Word, index: Word = 0, unit: str = "i64") -> str:
        is_pointer = address in ("%data", "%program", "%context")
        base = address if is_pointer else self.get(f"inttoptr i64 {address} to ptr")
        return self.get(f"getelementptr inbounds {unit}, ptr {base}, i64 {index}")

    def address(self, pointer: str) -> str:
        return self.get(f"ptrtoint ptr {pointer} to i64")

    def tag(self, region: str) -> str:
        return f"!tbaa !{FIRST_REGION + 2 * number_in(self.module.regions, region)}"

    def read(self, region: str, address: Word, index: Word = 0, bounds: str = "") -> str:
        """`bounds` is `COUNT` or `SMALL`, which spare LLVM checks for overflow and wrapping."""
        note = INVARIANT if region == "program" else self.tag(region)
        note += bounds and f", {bounds}"
        return self.get(f"load i64, ptr {self.pointer(address, index)}, align 8, {note}")

    def write(self, region: str, address: Word, index: Word, word: Word) -> None:
        self.effects.add(WRITES)
        self.do(
            f"store i64 {word}, ptr {self.pointer(address, index)}, align 8, {self.tag(region)}"
        )

    def read_context(self, index: int) -> str:
        return self.read("context", "%context", index)

    def write_context(self, index: int, word: Word) -> None:
        self.write("context", "%context", index, word)

    def scratch(self, count: int) -> str:
        """A pointer to some words in the routine's stack frame."""
        self._allocas.append(f"{(name := self.name())} = alloca [{count} x i64], align 8")
        return name

    def allocate(self, count: Word) -> Word:
        """The address of some new words in the arena. The caller bounds `count`."""
        self.effects.add(ALLOCATES)
        address = self.get(f"call i64 @allocate(ptr %context, i64 {count})")
        self.require(self.is_set(address), MemoryError, "the rules' lists take more than 1 GiB")
        return address

    # Control

    def new_block(self) -> Block:
        self.blocks.append(Block(f"b{len(self.blocks)}"))
        return self.blocks[-1]

    def jump(self, target: Block) -> None:
        self.do(f"br label %{target.label}")

    def fork(self, condition: Word, hint: str = "") -> tuple[Block, Block]:
        """End the block, and return the new ones for a true and a false condition."""
        yes, no = self.new_block(), self.new_block()
        self.do(f"br i1 {condition}, label %{yes.label}, label %{no.label}{hint and ', '}{hint}")
        return yes, no

    def go_on_if(self, condition: Word, otherwise: Block, hint: str = "") -> None:
        if condition == 0:
            self.jump(otherwise)
            raise DeadEnd
        if condition != 1:
            then = self.new_block()
            targets = f"label %{then.label}, label %{otherwise.label}"
            self.do(f"br i1 {condition}, {targets}{hint and ', '}{hint}")
            self.block = then

    @contextlib.contextmanager
    def when(self, condition: Word, hint: str = "") -> Iterator[None]:
        """What is written inside runs only if the condition holds."""
        self.block, after = self.fork(condition, hint)
        with contextlib.suppress(DeadEnd):
            yield
            self.jump(after)
        self.block = after

    @contextlib.contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """If what is written inside is refused, it is taken back."""
        block, lines, blocks = self.block, len(self.block.lines), len(self.blocks)
        size = self.size
        try:
            yield
        except RefusedError:
            del self.blocks[blocks:], block.lines[lines:]
            self.block, self.size = block, size
            raise

    # Failing

    def require(self, condition: Word, error: type[BaseException], message: str) -> None:
        if condition != 1:
            self.go_on_if(condition, self.failing(error, message), LIKELY)

    def failing(self, error: type[BaseException], message: str, is_stop: bool = False) -> Block:
        failure = Failure(error, message, is_stop or issubclass(error, STOPS))
        return self.failure(number_in(self.module.hooks, failure), may_land=not failure.is_stop)

    def fail(self, error: type[BaseException], message: str) -> NoReturn:
        self.require(0, error, message)
        raise DeadEnd

    def failure(self, hook: int | None, may_land: bool = True) -> Block:
        """The block that fails with a hook, or passes on a callee's failure with this line."""
        if self.bail_out:
            return self.bail_out
        landing = self.landing if may_land else None
        key = -1 if hook is None else hook, number_in(self.module.places, self.place), landing
        if key not in self._failures:
            current, self.block = self.block, Block(f"failure{len(self._failures)}")
            place: Word = key[1]
            effects, self.effects = self.effects, Effects()
            if hook is None:
                inner = self.read_context(PLACE)
                place = self.select(self.is_set(inner), inner, place)
            else:
                self.write_context(HOOK, hook)
            self.write_context(PLACE, place)
            self.do(f"br label %{landing.label}" if landing else "ret i1 1")
            self._failures[key], self.block, self.effects = self.block, current, effects
        return self._failures[key]

    def is_used(self, landing: Block) -> bool:
        return any(key[2] is landing for key in self._failures)

    def is_caught(self, hook: Word, classes: Any) -> Word:
        """Whether `except classes` catches the error of a hook. `runtime` writes the table."""
        table = f"@catches{number_in(self.module.catchers, classes)}"
        return self.get(f"load i1, ptr {self.get(f'getelementptr i1, ptr {table}, i64 {hook}')}")

    # Routines

    def run(self, routine: Routine, words: Sequence[Word], width: int) -> list[Word]:
        """Call a routine, and return `width` words of its result."""
        out = self.scratch(width)
        arguments = "".join(f", i64 {word}" for word in words)
        common = f"ptr %data, ptr %program, ptr %context, ptr {out}"
        failed = self.get(f"call i1 {routine.name}({common}{arguments})")
        self.go_on_if(self.negated(failed), self.failure(None), LIKELY)
        self.effects |= routine.effects
        if routine.is_inlined:
            self.size += routine.size
        else:
            self.effects.add(IS_SLOW)
        if self.module.marks_lines:
            self.mark_line()
        return [self.get(f"load i64, ptr {self.slot(out, i)}") for i in range(width)]

    def slot(self, pointer: str, index: int) -> str:
        return self.get(f"getelementptr inbounds i64, ptr {pointer}, i64 {index}")

    def store_out(self, words: Sequence[Word], start: int = 0) -> None:
        for i, word in enumerate(words, start):
            self.do(f"store i64 {word}, ptr {self.slot('%out', i)}")

    def give_back(self, words: Sequence[Word], start: int = 0) -> None:
        self.store_out(words, start)
        self.do("ret i1 0")

    def mark_line(self) -> None:
        if (
            self.place or self.module.is_at_top
        ):  # The library's time goes to the line that called it.
            self.do(f"store volatile i64 {number_in(self.module.places, self.place)}, ptr @line")

    def body_lines(self) -> list[str]:
        lines = ["start:", *self._allocas, f"br label %{self.entry.label}"]
        for block in (*self.blocks, *self._failures.values()):
            is_closed = block.lines and block.lines[-1].startswith(("br ", "ret ", "switch "))
            lines += [f"{block.label}:", *block.lines, *([] if is_closed else ["unreachable"])]
        return lines

    def definition(self, width: int, attributes: str, lines: list[str]) -> str:
        """The routine's IR, from after its name."""
        # Knowing that the fields can be read lets LLVM read them before a loop's first test.
        pointers = (
            f"ptr align 8 dereferenceable({8 * self.module.number_words}) %data",
            f"ptr align 8 dereferenceable({8 * self.module.table_words}) %program",
            f"ptr align 8 dereferenceable({8 * CONTEXT_WORDS}) %context",
            "ptr noalias %out",
        )
        parameters = ", ".join([*pointers, *(f"i64 %a{i}" for i in range(width))])
        head = f"({parameters}) nounwind {attributes} {{"
        return "\n".join([head, *lines, "}"])
