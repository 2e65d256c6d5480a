"""The operations on numbers that take more than an instruction or two, and `math`."""

import math
import operator
from typing import Any

from gridkit._jit.compiler import primitives as raw

_EXPONENT = 0x7FF << 52
_IN_C = (
    "acos", "asin", "atan", "atan2", "cos", "cosh", "exp", "expm1", "fmod", "log10", "log2", "pow",
    "sin", "sinh", "tan", "tanh",
)  # fmt: skip
_IN_PYTHON = {
    float: (
        "acosh", "asinh", "atanh", "cbrt", "degrees", "erf", "erfc", "exp2", "gamma", "hypot",
        "ldexp", "lgamma", "log1p", "nextafter", "radians", "remainder",
    ),
    int: ("comb", "factorial", "perm"),
    bool: ("isclose",),
}  # fmt: skip


class Number:
    def __floordiv__(self: Any, other: Any) -> Any:
        return _divide_floats(raw.as_float(self), raw.as_float(other))[0]

    def __mod__(self: Any, other: Any) -> Any:
        return _divide_floats(raw.as_float(self), raw.as_float(other))[1]

    def __pow__(self: Any, exponent: Any) -> Any:
        if isinstance(self, float) or isinstance(exponent, float):
            result = raw.from_c("pow", raw.as_float(self), raw.as_float(exponent))
            return result if is_finite(result) else raw.from_python(_power, float, self, exponent)
        base, left, result = raw.as_index(self), raw.as_index(exponent), 1
        if left < 0:
            raise NotImplementedError("a negative power of an integer is a float; write 2.0 ** n")
        while left:
            if left & 1:
                result *= base
            if left := left >> 1:
                base *= base
        return result

    def bit_count(self: Any) -> Any:
        return raw.count_ones(abs(self))

    def bit_length(self: Any) -> Any:
        return 64 - raw.leading_zeros(abs(self))

    def is_integer(self: Any) -> Any:
        return is_finite(self) and raw.from_c("llvm.floor.f64", raw.as_float(self)) == self


def _power(base: float, exponent: float) -> float:
    """It runs as Python, for the errors."""
    if isinstance(result := base**exponent, complex):
        raise NotImplementedError
    return float(result)


def _divide_floats(x: float, y: float) -> tuple[float, float]:
    if y == 0:
        raise ZeroDivisionError("float division or modulo by zero")
    remainder = raw.as_float(raw.from_c("fmod", x, y))
    quotient = (x - remainder) / y
    if remainder == 0:
        remainder = _copysign(0.0, y)
    elif (y < 0) != (remainder < 0):
        quotient, remainder = quotient - 1, remainder + y
    if quotient == 0:
        return _copysign(0.0, x / y), remainder
    whole = raw.from_c("llvm.floor.f64", quotient)
    return whole + 1 if quotient - whole > 0.5 else whole, remainder


def is_finite(x: Any) -> Any:
    return not isinstance(x, float) or raw.word_of(x) & _EXPONENT != _EXPONENT


def _copysign(x: Any, y: Any) -> Any:
    return raw.from_c("llvm.copysign.f64", raw.as_float(x), raw.as_float(y))


def _rounding(name: str) -> Any:
    def rounded(x: Any) -> Any:
        return raw.truncated(raw.from_c(name, x)) if isinstance(x, float) else raw.as_index(x)

    return rounded


_nearest, _towards_zero = _rounding("llvm.rint.f64"), _rounding("llvm.trunc.f64")


def _round(number: Any, ndigits: Any = None) -> Any:
    if ndigits is None:
        return _nearest(number)
    return raw.from_python(round, float if isinstance(number, float) else int, number, ndigits)


def _int(x: Any = 0) -> Any:
    if isinstance(x, float):
        return raw.truncated(x)
    raw.as_float(x)  # It refuses anything but a number.
    return raw.word_of(x)


def _pow(base: Any, exp: Any, mod: Any = None) -> Any:
    return base**exp if mod is None else raw.from_python(pow, int, base, exp, mod)


def _gcd(*integers: Any) -> int:
    a = 0
    for integer in integers:
        b = abs(raw.as_index(integer))
        while b:
            a, b = b, a % b
    return a


def _lcm(*integers: Any) -> int:
    multiple = 1
    for integer in integers:
        multiple = abs(integer) // _gcd(multiple, integer) * multiple if multiple and integer else 0
    return multiple


def _isqrt(n: int) -> int:
    root = int(math.sqrt(raw.as_index(n)))
    while root and root > n // root:
        root -= 1
    return root + (root + 1 <= n // (root + 1))


def _from_c(name: str, function: Any) -> Any:
    """A result that is not finite is left to Python, which knows whether it is an error."""

    def one(x: Any) -> Any:
        result = raw.from_c(name, raw.as_float(x))
        return result if is_finite(result) else raw.from_python(function, float, x)

    def two(x: Any, y: Any) -> Any:
        result = raw.from_c(name, raw.as_float(x), raw.as_float(y))
        return result if is_finite(result) else raw.from_python(function, float, x, y)

    return two if name in ("atan2", "fmod", "pow") else one


def _from_python(function: Any, cls: type) -> Any:
    return lambda *numbers: raw.from_python(function, cls, *numbers)


_natural_log = _from_c("log", math.log)

REPLACEMENTS: dict[Any, Any] = {
    int: _int,
    float: lambda x=0.0: raw.as_float(x),
    round: _round,
    pow: _pow,
    divmod: lambda x, y: (x // y, x % y),
    operator.index: raw.as_index,
    math.floor: _rounding("llvm.floor.f64"),
    math.ceil: _rounding("llvm.ceil.f64"),
    math.trunc: _towards_zero,
    math.copysign: _copysign,
    math.fabs: lambda x: abs(raw.as_float(x)),
    math.gcd: _gcd,
    math.lcm: _lcm,
    math.isqrt: _isqrt,
    math.isfinite: lambda x: is_finite(raw.as_float(x)),
    math.isinf: lambda x: not is_finite(raw.as_float(x)),
    math.isnan: lambda x: raw.as_float(x) != raw.as_float(x),
    math.sqrt: _from_c("llvm.sqrt.f64", math.sqrt),
    math.log: lambda x, base=None: (
        _natural_log(x) if base is None else _natural_log(x) / _natural_log(base)
    ),
    **{getattr(math, name): _from_c(name, getattr(math, name)) for name in _IN_C},
    **{
        getattr(math, name): _from_python(getattr(math, name), cls)
        for cls, names in _IN_PYTHON.items()
        for name in names
    },
}
