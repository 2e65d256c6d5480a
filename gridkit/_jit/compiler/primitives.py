"""The unchecked operations from which `library` builds Python's. Rules never call them."""

import struct
from collections.abc import Callable
from types import CodeType
from typing import Any, NamedTuple, TypeVar

import numpy as np

from gridkit._jit.compiler import arithmetic, sequences
from gridkit._jit.compiler.builder import LIKELY, LOG, NONE, RANDOM, Builder, Value, integer
from gridkit._jit.compiler.errors import RefusedError
from gridkit._jit.compiler.kinds import (
    ANY_INT,
    ARENA,
    BOOL,
    FLOAT,
    INT,
    Const,
    Heap,
    Number,
    View,
    is_integer,
    is_subclass,
)
from gridkit._jit.compiler.module import IS_SLOW, READS_STATE, number_in
from gridkit._jit.compiler.values import Primitive, for_each_kind

F = TypeVar("F", bound=Callable[..., Any])

_NUMPY_SCALARS = np.integer, np.bool_, np.float64
OUT_OF_LINE: set[CodeType] = set()


def out_of_line(function: F) -> F:
    """Keep a long function from being copied into its callers."""
    OUT_OF_LINE.add(function.__code__)
    return function


def primitive(compile_it: Callable[..., Value]) -> Primitive:
    return Primitive(for_each_kind(compile_it))


def _object(value: Value) -> Any:
    assert isinstance(value.kind, Const)
    return value.kind.value


@primitive
def refuse(b: Builder, reason: Value) -> Value:
    raise RefusedError(_object(reason))


# Sequences


@primitive
def item_at(b: Builder, items: Value, index: Value) -> Value:
    return sequences.load(b, items, index.word)


@primitive
def put_at(b: Builder, items: Value, index: Value, value: Value) -> Value:
    sequences.store(b, items, index.word, value)
    return NONE


append = primitive(sequences.append)


@primitive
def resize(b: Builder, items: Value, count: Value) -> Value:
    return sequences.resize(b, items, count.word)


@primitive
def can_resize(b: Builder, items: Value) -> Value:
    return b.boolean(isinstance(items.kind, Heap))


@primitive
def list_for(b: Builder, items: Value, count: Value) -> Value:
    """A list with room for `count` items of a sequence. They are not yet set."""
    made = sequences.new_list(b, bytearray if items.kind.cls is bytearray else list)
    assert isinstance(made.kind, Heap)
    made.kind.site.widen(sequences.item_kind(items.kind))
    sequences.resize(b, made, count.word)
    return made


@primitive
def in_class_of(b: Builder, model: Value, made: Value) -> Value:
    """A new list as a sequence of the same class as `model`. The list must not change again."""
    if model.kind.cls in (list, bytearray):
        return made
    cls = tuple if issubclass(model.kind.cls, tuple) else model.kind.cls
    return Value(View(cls, sequences.item_kind(made.kind)), sequences.as_view(b, made).words)


@primitive
def is_same(b: Builder, first: Value, second: Value) -> Value:
    """Whether two sequences are in one place."""
    return b.boolean(b.compare("eq", first.words[0], second.words[0]))


@primitive
def is_packed(b: Builder, items: Value) -> Value:
    """Whether a sequence is one of the state's bytearrays, which `has_byte` can search."""
    return b.boolean(isinstance(items.kind, View) and sequences.is_narrow(items.kind))


@primitive
def has_byte(b: Builder, items: Value, byte: Value) -> Value:
    b.effects |= {IS_SLOW, READS_STATE}
    first, wanted = b.pointer(items.words[0]), b.get(f"trunc i64 {byte.word} to i32")
    found = b.external("ptr", "memchr", f"ptr {first}", f"i32 {wanted}", f"i64 {items.words[1]}")
    return b.boolean(b.get(f"icmp ne ptr {found}, null"))


@primitive
def matching_bytes(b: Builder, items: Value, start: Value, byte: Value) -> Value:
    """A bit for each of 32 items of a packed bytearray, which is set if the item is `byte`."""
    assert isinstance(items.kind, View)
    pointer = b.pointer(items.words[0], start.word, "i8")
    found = b.get(f"load <32 x i8>, ptr {pointer}, align 1, {b.tag(items.kind.region)}")
    one = b.get(
        f"insertelement <32 x i8> poison, i8 {b.get(f'trunc i64 {byte.word} to i8')}, i32 0"
    )
    wanted = b.get(f"shufflevector <32 x i8> {one}, <32 x i8> poison, <32 x i32> zeroinitializer")
    bits = b.get(f"bitcast <32 x i1> {b.get(f'icmp eq <32 x i8> {found}, {wanted}')} to i32")
    return integer(b.get(f"zext i32 {bits} to i64"))


@primitive
def has_run(b: Builder, bits: Value, length: Value, *steps: Value) -> Value:
    """Whether `length` bits are set, each one step from the last, for any of four steps."""
    vector = "poison"
    for i, step in enumerate(steps):
        vector = b.get(f"insertelement <4 x i64> {vector}, i64 {step.word}, i32 {i}")
    arguments = f"i64 {bits.word}, i64 {length.word}, <4 x i64> {vector}"
    return b.boolean(b.get(f"call i1 @has_run({arguments})"))


# Numbers


def _wrapping(name: str) -> Primitive:
    return primitive(lambda b, x, y: integer(b.op(name, x.word, y.word)))


wrapping_add, wrapping_multiply = _wrapping("add"), _wrapping("mul")
wrapping_left, unsigned_right = _wrapping("shl"), _wrapping("lshr")
unsigned_remainder = _wrapping("urem")


@primitive
def unsigned_less(b: Builder, x: Value, y: Value) -> Value:
    return b.boolean(b.compare("ult", x.word, y.word))


@primitive
def is_likely(b: Builder, flag: Value) -> Value:
    return Value(BOOL, (b.external("i64", "llvm.expect.i64", f"i64 {flag.word}", "i64 1"),))


@primitive
def high_product(b: Builder, x: Value, y: Value) -> Value:
    """The top 64 bits of an unsigned product."""
    first, second = (b.get(f"zext i64 {value.word} to i128") for value in (x, y))
    high = b.get(f"lshr i128 {b.get(f'mul i128 {first}, {second}')}, 64")
    return integer(b.get(f"trunc i128 {high} to i64"))


@primitive
def count_ones(b: Builder, x: Value) -> Value:
    return integer(b.external("i64", "llvm.ctpop.i64", f"i64 {x.word}"))


@primitive
def leading_zeros(b: Builder, x: Value) -> Value:
    return integer(b.external("i64", "llvm.ctlz.i64", f"i64 {x.word}", "i1 0"))


@primitive
def word_of(b: Builder, x: Value) -> Value:
    """An integer as a plain `int`, or a float's bits."""
    return integer(x.word)


@primitive
def as_index(b: Builder, x: Value) -> Value:
    return integer(arithmetic.index_word(b, x))


@primitive
def as_class(b: Builder, x: Value, cls: Value) -> Value:
    if not isinstance(cls.kind, Const) or not is_subclass(cls.kind.value, _NUMPY_SCALARS):
        raise RefusedError(f"the dtype {cls.kind} does not compile")
    return arithmetic.as_class(b, x, cls.kind.value)


@primitive
def as_float(b: Builder, x: Value) -> Value:
    if not isinstance(x.kind, Number):
        raise RefusedError(f"a number is needed here, not {x.kind}")
    return arithmetic.from_double(b, arithmetic.double(b, x))


@primitive
def truncated(b: Builder, x: Value) -> Value:
    """A float as an integer, towards zero."""
    operand = arithmetic.double(b, x)
    size = b.external("double", "llvm.fabs.f64", f"double {operand}")
    b.require(b.get(f"fcmp olt double {size}, {2.0**63:.1f}"), OverflowError, arithmetic.TOO_LARGE)
    return integer(b.get(f"fptosi double {operand} to i64"))


@primitive
def from_c(b: Builder, name: Value, *floats: Value) -> Value:
    """What a function of C's math library gives. It may be NaN."""
    arguments = [f"double {arithmetic.double(b, value)}" for value in floats]
    result = b.external("double", _object(name), *arguments)
    b.block.lines[-1] += " nobuiltin" * (not _object(name).startswith("llvm"))
    return Value(FLOAT, (b.get(f"bitcast double {result} to i64"),))


_ERRORS = {
    ValueError: "a number is outside the domain of {}",
    ZeroDivisionError: "{} divides by zero",
    OverflowError: "the result of {} is out of range",
    NotImplementedError: "the result of {} is complex",
    TypeError: "{} does not take these numbers",
}


class PythonCall(NamedTuple):
    """A function of numbers that the machine code asks Python to call, in `struct`'s formats."""

    function: Any
    arguments: str
    result: str

    def run(self, memory: Any) -> None:
        """The numbers follow a word that will say which of `_ERRORS` was raised, from 1."""
        try:
            result = self.function(*struct.unpack_from(self.arguments, memory, 8))
            if result != result or (self.result == "q" and abs(result) > arithmetic.HIGHEST):
                raise OverflowError
        except tuple(_ERRORS) as error:
            struct.pack_into("q", memory, 0, 1 + list(_ERRORS).index(type(error)))
        else:
            struct.pack_into(f"q{self.result}", memory, 0, 0, result)


@primitive
def from_python(b: Builder, function: Value, cls: Value, *numbers: Value) -> Value:
    """Take the GIL, and call a function whose result is of class `cls`. It is slow, but exact."""
    memory, result = b.scratch(len(numbers) + 2), Number(_object(cls))
    for i, number in enumerate(numbers, 1):
        as_float.compile(b, number)
        b.do(f"store i64 {number.word}, ptr {b.slot(memory, i)}")
    formats = "".join("q" if is_integer(number.kind) else "d" for number in numbers)
    call = PythonCall(_object(function), formats, "d" if result == FLOAT else "q")
    hook, place = number_in(b.module.hooks, call), number_in(b.module.places, b.place)
    b.effects.add(IS_SLOW)
    is_done = b.get(f"call i1 @run_hook(i64 {hook}, i64 {place}, ptr {memory})")
    b.go_on_if(is_done, b.failure(0, may_land=False), LIKELY)
    status, name = b.get(f"load i64, ptr {memory}"), call.function.__name__.strip("_")
    for i, (error, message) in enumerate(_ERRORS.items(), 1):
        b.require(b.compare("ne", status, i), error, message.format(name))
    return Value(result, (b.get(f"load i64, ptr {b.slot(memory, 1)}"),))


@primitive
def hash_of_constant(b: Builder, value: Value) -> Value:
    if not isinstance(value.kind, Const):
        raise RefusedError(f"a {value.kind} cannot be hashed")
    try:
        return integer(hash(value.kind.value))
    except TypeError as error:
        raise RefusedError(str(error)) from None


@primitive
def is_plain_int(b: Builder, value: Value) -> Value:
    """Whether it is of a class for which `sum` has a fast path."""
    return b.boolean(value.kind in (INT, BOOL, ANY_INT))


# What a job is given


@primitive
def word_at(b: Builder, address: Value, index: Value) -> Value:
    """A word of the caller's buffer. That counts as the arena, since `list_at` puts items in it."""
    return integer(b.read(ARENA, address.word, index.word))


@primitive
def put_word(b: Builder, address: Value, index: Value, word: Value) -> Value:
    b.write(ARENA, address.word, index.word, word.word)
    return NONE


@primitive
def list_at(b: Builder, address: Value, room: Value) -> Value:
    """An empty list, whose items lie at an address for as long as they fit in its words."""
    made = sequences.new_list(b, list)
    sequences.place_list(b, made.word, address.word, room.word)
    return made


@primitive
def lies_at(b: Builder, items: Value, address: Value) -> Value:
    """Whether a list's items are plain words at an address."""
    view = sequences.as_view(b, items)
    kind = sequences.item_kind(view.kind)
    is_plain = is_integer(kind) and kind.width == 1
    return b.boolean(b.both(int(is_plain), b.compare("eq", view.words[0], address.word)))


@primitive
def allow_moving(b: Builder, random: Value, log: Value) -> Value:
    b.write_context(RANDOM, random.word)
    b.write_context(LOG, log.word)
    return NONE


@primitive
def random_address(b: Builder) -> Value:
    return integer(b.read_context(RANDOM))


@primitive
def next_counter(b: Builder, address: Value, step: Value) -> Value:
    """Add to a random generator's state, and give the sum."""
    b.effects.add(READS_STATE)
    b.write(
        "random", address.word, 0, word := b.op("add", b.read("random", address.word), step.word)
    )
    return integer(word)
