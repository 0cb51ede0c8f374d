"""The operations, exact wherever the result is rational, and each with a bound on its work.

Work is bounded and time is not, because signals fail in threads. What is too large, or undefined,
is `None`: it is never a value, so nothing can be confirmed or refuted with it.
"""

import cmath
import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

Exact = int | Fraction
Real = int | Fraction | float
Number = int | Fraction | float | complex

MAX_BITS = 1000
"""Under the range of a float, so that any value can be compared with an inexact one."""
MAX_FACTORIAL = 160
"""160! has 946 bits, which is within `MAX_BITS`."""
MAX_BASE = 64
"""The largest base that has a notation in common use."""
NOISE = 1e-9
"""Relative error that floating point is allowed."""

RESIDUE = 1e-14
"""What is left of a sum that cancels, or of a sine that vanishes, is under this share of what went in."""

_HALF = Fraction(1, 2)
_INEXACT = (float, complex)

size: Callable[[Any], Real] = abs
"""The absolute value, with a type that can be compared."""


def is_exact(value: Number) -> bool:
    """Whether the value carries no floating-point error."""
    return not isinstance(value, _INEXACT)


def plain(value: Exact) -> Exact:
    """The value as an `int` if it is whole, since that is many times as fast as a `Fraction`."""
    return value.numerator if value.denominator == 1 else value


def close(a: Any, b: Any, tolerance: float = NOISE) -> bool:
    """Equality: exact for rationals, and up to floating-point noise for the rest."""
    if isinstance(a, _INEXACT) or isinstance(b, _INEXACT):
        return bool(abs(a - b) <= tolerance * max(abs(a), abs(b), 1e-3))
    return bool(a == b)


def _add(a: Any, b: Any) -> Any:
    total = a + b
    if not isinstance(total, _INEXACT):
        return total
    if abs(a) > 1e6 and abs(total) < abs(a) * 1e-6:
        raise ArithmeticError("cancellation has left only noise")
    return total if abs(total) > RESIDUE * abs(a) else 0.0


def _wave(function: Callable[[Any], float]) -> Callable[[Any], float]:
    """A sine or cosine that is 0, and not 6e-17, where it vanishes."""
    return lambda x: value if abs(value := function(x)) > RESIDUE * min(abs(x), 1e6) else 0.0


def _divide(a: Number, b: Number) -> Number:
    if type(a) is int and type(b) is int:
        return Fraction(a, b) if a % b else a // b
    if isinstance(b, _INEXACT) and abs(b) < 1e-13:
        raise ZeroDivisionError
    return a / b


def _power(base: Any, exponent: Any) -> Any:
    if base is None or exponent is None or not (base or exponent):
        raise ArithmeticError("undefined")
    if is_exact(base) and is_exact(exponent):
        (top, bottom), (power, degree) = base.as_integer_ratio(), exponent.as_integer_ratio()
        if (max(abs(top), bottom).bit_length() - 1) * abs(power) > MAX_BITS * degree:
            raise OverflowError
        if degree == 1:
            return base**power if power >= 0 else Fraction(base) ** power
        if top < 0 and degree % 2:
            return (-1) ** (power % 2) * _power(-base, exponent)
        if top >= 0 and degree <= MAX_BITS:
            upper, lower = round(top ** (1 / degree)), round(bottom ** (1 / degree))
            if upper**degree == top and lower**degree == bottom:
                return Fraction(upper, lower) ** power
    if isinstance(base, complex):
        exponent = exponent % 4 if base in (1j, -1j) and isinstance(exponent, int) else exponent
        return base ** complex(exponent)
    if base < 0 and isinstance(exponent, Fraction) and exponent.denominator % 2:
        return (-1) ** (exponent.numerator % 2) * (-base) ** float(exponent)
    result = float(base) ** exponent
    if result == 0 and base != 0:
        raise ArithmeticError("underflow")
    return result


def _factorial(n: int) -> int:
    if n > MAX_FACTORIAL:
        raise OverflowError
    return math.factorial(n)


def _choose(n: int, k: int) -> int:
    n, k = operator.index(n), operator.index(k)
    if min(k, n - k) * (n.bit_length() - min(k, n - k).bit_length() + 1) > MAX_BITS or n > 10**9:
        raise OverflowError
    return math.comb(n, k)


def _rounding(function: Callable[[Any], int]) -> Callable[[Any], int]:
    """A float within noise of a whole number is taken for that number."""
    return lambda x: round(x) if close(x, round(x)) else function(x)


def _logarithm(x: Any, base: Any) -> float:
    return math.log(x) / math.log(base)


def _numeral(digits: int, base: Any) -> Any:
    """The value of `101_2`. The base can be an unknown's value, and then any digit will do."""
    if isinstance(base, int) and not int(max(str(digits))) < base <= MAX_BASE:
        raise ValueError("no such numeral")
    return reduce(lambda total, digit: total * base + int(digit), str(digits), 0)


_sin, _cos = _wave(math.sin), _wave(math.cos)

OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": _add,
    "-": lambda a, b: _add(a, -b),
    "*": operator.mul,
    "/": _divide,
    "^": _power,
    "neg": operator.neg,
    "%": lambda x: _divide(x, 100),
    "!": _factorial,
    "binom": _choose,
    "base": _numeral,
    "mod": lambda a, m: operator.index(a) % operator.index(m),
    "sqrt": lambda x: _power(x, _HALF),
    "root": lambda x, degree: _power(x, _divide(1, degree)),
    "abs": abs,
    "floor": _rounding(math.floor),
    "ceil": _rounding(math.ceil),
    "gcd": math.gcd,
    "lcm": lambda *numbers: reduce(math.lcm, numbers),
    "min": min,
    "max": max,
    "radians": math.radians,
    "sin": _sin,
    "cos": _cos,
    "tan": lambda x: _divide(_sin(x), _cos(x)),
    "cot": lambda x: _divide(_cos(x), _sin(x)),
    "sec": lambda x: _divide(1, math.cos(x)),
    "csc": lambda x: _divide(1, math.sin(x)),
    "cis": lambda x: cmath.rect(1, x),
    "arcsin": math.asin,
    "arccos": math.acos,
    "arctan": math.atan,
    "exp": math.exp,
    "ln": math.log,
    "log": _logarithm,
}


def apply(name: str, arguments: Sequence[Number]) -> Number | None:
    """The operation's value, or `None` where it is unknown, undefined or too large."""
    try:
        value: Number = OPERATIONS[name](*arguments)
    except (
        ArithmeticError,
        KeyError,
        TypeError,
        ValueError,
    ):  # TypeError: such as the factorial of a fraction, or an argument that is itself undefined.
        return None
    if isinstance(value, int):
        return value if value.bit_length() <= MAX_BITS else None
    if isinstance(value, float):
        return value if abs(value) < 1e300 else None
    if isinstance(value, complex):
        if not (cmath.isfinite(value) and max(abs(value.real), abs(value.imag)) < 1e300):
            return None
        if abs(value.imag) <= 1e-13 * abs(value.real):
            return value.real
        return value if abs(value.real) > 1e-13 * abs(value.imag) else complex(0, value.imag)
    if max(value.numerator.bit_length(), value.denominator.bit_length()) > MAX_BITS:
        return None
    return plain(value)


def simplest(value: Number) -> Number:
    """The plain fraction that a float stands for, if there is one."""
    if not isinstance(value, float) or abs(value) > 1e12:
        return value
    fraction = Fraction(value).limit_denominator(1000)
    if not close(fraction, value, 1e-12):
        return value
    return plain(fraction)


def show(value: Number) -> str:
    """A value as a person would write it: `12`, `2.75`, `1/3`, `1.41421`."""
    if isinstance(value, complex):
        return f"{value.real:.6g}{value.imag:+.6g}i"
    if isinstance(value, float):
        return f"{value:.6g}" if abs(value) < 1e5 else f"{value:.12g}"
    if value.denominator > 1 and 10**6 % value.denominator == 0 and size(value) < 10**9:
        return f"{float(value):.6f}".rstrip("0")
    return str(value)
