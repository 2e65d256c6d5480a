"""Arithmetic that gives Python's result, or stops.

Integers have 64 bits. An operation that needs more stops, unless a mask drops the extra bits first:
`+`, `-`, `*`, `<<`, `|`, `^` and `&` give a `Wrapped` value, which `exact` checks when it is used.
No float is ever NaN, as lists and sets compare those by identity.
"""

import enum
import operator
import struct
from collections.abc import Callable
from typing import Any

import numpy as np

from gridkit._jit.compiler.builder import Builder, Value, Word, integer
from gridkit._jit.compiler.errors import RefusedError
from gridkit._jit.compiler.kinds import (
    ANY_INT,
    BOOL,
    FLOAT,
    INT,
    Kind,
    Number,
    Wrapped,
    is_flag,
    is_integer,
    is_subclass,
)
from gridkit._jit.compiler.values import each

LOWEST, HIGHEST = -(1 << 63), (1 << 63) - 1
TOO_LARGE = "an integer does not fit in 64 bits"
COMPARISONS = {
    operator.eq: "eq", operator.ne: "ne", operator.lt: "lt", operator.le: "le",
    operator.gt: "gt", operator.ge: "ge",
}  # fmt: skip
_CHECKED = {operator.add: "add", operator.sub: "sub", operator.mul: "mul"}
_BITWISE = {operator.and_: "and", operator.or_: "or", operator.xor: "xor"}
WRAPPING = {*_CHECKED, *_BITWISE, operator.lshift}
_EXACT_IN_A_FLOAT = 1 << 53

Operator = Callable[..., Any]


def number(value: Any) -> Value:
    """A constant."""
    if isinstance(value, float):
        if value != value:
            raise RefusedError("NaN does not compile")
        return Value(Number(type(value)), struct.unpack("q", struct.pack("d", value)))
    if LOWEST <= int(value) <= HIGHEST:
        return Value(Number(type(value)), (int(value),))
    return Value(Wrapped(int(value)), ((int(value) - LOWEST) % (1 << 64) + LOWEST, 1))


def exact(b: Builder, value: Value) -> Value:
    """The value itself, unless it is `Wrapped`."""
    if not isinstance(value.kind, Wrapped):
        return value
    if value.words[1] == 1:
        raise RefusedError(TOO_LARGE)
    b.require(b.negated(value.words[1]), OverflowError, TOO_LARGE)
    return integer(value.words[0])


def index_word(b: Builder, value: Value) -> Word:
    """The word of a value that must be an integer."""

    def checked(one: Value) -> Value:
        if not is_integer(one.kind) or one.kind.cls is np.bool_:
            raise RefusedError(f"an integer is needed here, not {one.kind}")
        return integer(one.word)

    return each(b, checked, value).word


def double(b: Builder, value: Value) -> str:
    """A number as an operand of type double."""
    how = "sitofp" if is_integer(value.kind) else "bitcast"
    return b.get(f"{how} i64 {value.word} to double")


def from_double(b: Builder, operand: str) -> Value:
    is_a_number = b.get(f"fcmp ord double {operand}, 0.0")
    b.require(is_a_number, NotImplementedError, "a float is NaN, which compiled rules cannot hold")
    return Value(FLOAT, (b.get(f"bitcast double {operand} to i64"),))


def require_exact_float(b: Builder, value: Value, unless: Word = 0) -> None:
    if is_integer(value.kind):
        shifted = b.op("add", value.word, _EXACT_IN_A_FLOAT)
        is_small = b.either(unless, b.compare("ule", shifted, 2 * _EXACT_IN_A_FLOAT))
        b.require(is_small, OverflowError, "an integer above 2**53 is mixed with floats")


def truth(b: Builder, value: Value) -> Word:
    if is_integer(value.kind):
        return b.is_set(value.word)
    return b.get(f"fcmp one double {double(b, value)}, 0.0")


def unary(b: Builder, op: Operator, value: Value) -> Value:
    kind = value.kind
    if not is_integer(kind):
        sign = {operator.neg: ("xor", LOWEST), abs: ("and", HIGHEST), operator.pos: ("or", 0)}
        if op not in sign:
            raise RefusedError("a float has no ~")
        return Value(kind, (b.op(sign[op][0], value.word, sign[op][1]),))
    if kind.cls is np.bool_ or (op is operator.invert and (kind == ANY_INT or is_flag(kind))):
        raise RefusedError(f"this operator does not compile for {kind}")
    word = value.word
    if op is operator.invert:
        word = b.op("xor", word, -1)
    elif op is not operator.pos:
        negative = exact(b, wrapping(b, operator.sub, integer(0), integer(word))).word
        word = (
            negative if op is operator.neg else b.select(b.compare("slt", word, 0), negative, word)
        )
    return as_class(b, integer(word), kind.cls if _is_numpy(kind) else int)


def binary(b: Builder, op: Operator, left: Value, right: Value) -> Value | None:
    """`op` of two numbers; `None` if the library has it."""
    if is_integer(left.kind) and is_integer(right.kind) and op is not operator.truediv:
        result = _of_integers(b, op, left, right)
    else:
        result = _of_floats(b, op, left, right)
    if result is None:
        if _is_numpy(left.kind) or _is_numpy(right.kind):
            raise RefusedError("this operator does not compile for NumPy's numbers")
        return None
    return as_class(b, result, _result_class(op, left.kind, right.kind, result.kind))


def compare(b: Builder, op: Operator, left: Value, right: Value) -> Value:
    result = b.boolean(_compared(b, COMPARISONS[op], left, right))
    return as_class(b, result, _result_class(op, left.kind, right.kind, BOOL))


def _is_numpy(kind: Kind) -> bool:
    return is_subclass(kind.cls, np.generic)


def _result_class(op: Operator, left: Kind, right: Kind, plain: Kind) -> Any:
    """Bools, flags and NumPy's numbers each have rules of their own for a result's class."""
    if _is_numpy(left) or _is_numpy(right):
        cls = type(
            op(*((k.cls if _is_numpy(k) or k in (BOOL, FLOAT) else int)(1) for k in (left, right)))
        )
        is_logical = op in COMPARISONS or op in _BITWISE
        if (cls is np.bool_ and not is_logical) or issubclass(cls, float) != (plain == FLOAT):
            raise RefusedError(f"this operator does not compile for {left} and {right}")
        return cls
    if op not in _BITWISE or left == right == BOOL:
        return left.cls if op in _BITWISE else plain.cls
    if ANY_INT in (left, right):
        return None
    return left.cls if is_flag(left) else right.cls if is_flag(right) and left != BOOL else int


def as_class(b: Builder, value: Value, cls: Any) -> Value:
    """The same word as a number of another class, which must be able to hold it."""
    if is_subclass(cls, enum.Flag | np.integer):
        limits = np.iinfo(cls if issubclass(cls, np.integer) else np.uint64)
        is_inside = b.both(
            b.compare("sge", value.word, int(limits.min)),
            b.compare("sle", value.word, min(int(limits.max), HIGHEST)),
        )
        b.require(is_inside, OverflowError, f"a result is out of the range of {cls.__name__}")
    return Value(Number(cls), value.words)


def _compared(b: Builder, how: str, left: Value, right: Value) -> Word:
    if is_integer(left.kind) and is_integer(right.kind):
        return b.compare(how if how in ("eq", "ne") else f"s{how}", left.word, right.word)
    operands = f"double {double(b, left)}, {double(b, right)}"
    for value in (left, right):  # Rounding an integer matters only if it makes the two equal.
        require_exact_float(b, value, unless=b.get(f"fcmp one {operands}"))
    return b.get(f"fcmp o{how} {operands}")


def _of_floats(b: Builder, op: Operator, left: Value, right: Value) -> Value | None:
    if op is operator.truediv:
        b.require(truth(b, right), ZeroDivisionError, "division by zero")
        if is_integer(left.kind) and is_integer(right.kind):
            require_exact_float(b, left)
            require_exact_float(b, right)
    elif op not in _CHECKED:
        return None
    name = _CHECKED.get(op, "div")
    return from_double(b, b.get(f"f{name} double {double(b, left)}, {double(b, right)}"))


def _of_integers(b: Builder, op: Operator, left: Value, right: Value) -> Value | None:
    x, y = left.word, right.word
    if op in WRAPPING:
        return exact(b, wrapping(b, op, integer(x), integer(y)))
    if op is operator.rshift:
        b.require(b.compare("sge", y, 0), ValueError, "negative shift count")
        return integer(b.op("ashr", x, b.select(b.compare("slt", y, 63), y, 63)))
    if op not in (operator.floordiv, operator.mod):
        return None
    b.require(b.is_set(y), ZeroDivisionError, "integer division or modulo by zero")
    if isinstance(y, int) and y > 0 and not y & (y - 1):
        is_mod = op is operator.mod
        return integer(b.op("and", x, y - 1) if is_mod else b.op("ashr", x, y.bit_length() - 1))
    result = b.get(f"call {{i64, i1}} @{op.__name__}(i64 {x}, i64 {y})")
    return exact(b, _with_overflow(b, result, 0))


def _with_overflow(b: Builder, pair: str, earlier: Word) -> Value:
    low, overflowed = (b.get(f"extractvalue {{i64, i1}} {pair}, {i}") for i in range(2))
    return Value(Wrapped(), (low, b.either(earlier, overflowed)))


def _modulus(value: Value) -> int:
    if isinstance(value.kind, Wrapped):
        return value.kind.literal
    return value.word if value.kind == INT and isinstance(value.word, int) else 0


def can_wrap(op: Operator, left: Value, right: Value) -> bool:
    """Whether `wrapping` can do this."""
    if op is operator.mod:
        modulus = _modulus(right)
        is_mask = modulus > 0 and not modulus & (modulus - 1)
        return is_mask and can_wrap(operator.and_, left, number(modulus - 1))
    kinds = {left.kind, right.kind}
    return (
        op in WRAPPING
        and kinds <= {INT, Wrapped(), BOOL, ANY_INT}
        and (op not in _BITWISE or Wrapped() in kinds or kinds == {INT})
    )


def wrapping(b: Builder, op: Operator, left: Value, right: Value) -> Value:
    """An operation whose low 64 bits depend only on those of its operands."""
    if op is operator.mod:
        return wrapping(b, operator.and_, left, number(_modulus(right) - 1))
    if op is operator.lshift:
        right = exact(b, right)
    (x, x_is_cut), (y, y_is_cut) = ((*value.words, 0)[:2] for value in (left, right))
    is_cut = b.either(x_is_cut, y_is_cut)
    if isinstance(x, int) and isinstance(y, int) and is_cut == 0 and op is not operator.lshift:
        return number(op(x, y))
    if op in _CHECKED:
        name = f"llvm.s{_CHECKED[op]}.with.overflow.i64"
        return _with_overflow(b, b.external("{i64, i1}", name, f"i64 {x}", f"i64 {y}"), is_cut)
    if op is operator.lshift:
        b.require(b.compare("sge", y, 0), ValueError, "negative shift count")
        return _with_overflow(b, b.get(f"call {{i64, i1}} @lshift(i64 {x}, i64 {y})"), is_cut)
    if op is operator.and_ and is_cut != 0:
        for word, its_cut in ((x, x_is_cut), (y, y_is_cut)):
            is_cut = b.both(is_cut, b.either(its_cut, b.compare("slt", word, 0)))
    low = b.op(_BITWISE[op], x, y)
    return integer(low) if is_cut == 0 else Value(Wrapped(), (low, is_cut))
