"""Claims in words about whole numbers: divisibility, primes, squares, and gcd and lcm."""

import math
from collections.abc import Callable

from rafs.derivation.checks.phrases import END, START, PhraseResult, integer_value, phrase
from rafs.maths import Chain

MAX_FACTORED = 10**7
"""Trial division stops at the square root of this."""


def least_factor(n: int) -> int | None:
    """The least prime factor of `n`, or `None` if `n` is under 2 or too large."""
    if not 2 <= n <= MAX_FACTORED:
        return None
    return next((d for d in range(2, math.isqrt(n) + 1) if n % d == 0), n)


def _is_prime(n: int) -> bool | None:
    return None if n > MAX_FACTORED or n < 0 else least_factor(n) == n


_PROPERTIES: dict[str, Callable[[int], bool | None]] = {
    "prime": _is_prime,
    "composite": lambda n: None if _is_prime(n) is None else n > 1 and not _is_prime(n),
    "even": lambda n: n % 2 == 0,
    "odd": lambda n: n % 2 == 1,
    "perfect square": lambda n: n >= 0 and math.isqrt(n) ** 2 == n,
    "perfect cube": lambda n: round(abs(n) ** (1 / 3)) ** 3 == abs(n) if abs(n) < 10**30 else None,
}


def _subject(chain: Chain, which: str) -> int | None:
    """`Which` refers to the 7 in `3 + 4 = 7, which`, but not to the 4 in `the sum of 3 and 4, which`."""
    return integer_value(chain) if chain.relations or not which else None


def _has_property(subject: Chain, which: str, negated: str, name: str) -> PhraseResult | None:
    n = _subject(subject, which)
    if n is None or (has := _PROPERTIES[name](n)) is None:
        return None
    return PhraseResult(has != bool(negated), _witness(n, name))


def _witness(n: int, name: str) -> str | None:
    """An equation that shows whether `n` has the property."""
    if name in ("even", "odd"):
        return _divided(n, 2)
    if name == "perfect square" and n >= 0:
        root = math.isqrt(n)
        return f"{n} = {root}^2" + (f" + {n - root**2}" if n > root**2 else "")
    factor = least_factor(n) if name in ("prime", "composite") else None
    return _divided(n, factor) if factor and factor < n else None


def _divided(n: int, d: int) -> str:
    return f"{n} = {d} * {n // d}" + (f" + {n % d}" if n % d else "")


def _divisible(subject: Chain, which: str, negated: str, relation: str, other: Chain) -> PhraseResult | None:
    n, d = _subject(subject, which), integer_value(other)
    if "factor" in relation or "divisor" in relation or "divide" in relation:
        n, d = d, n
    if n is None or not d or (relation == "divides" and d > n):  # `25 divides 2` of the numbers.
        return None
    return PhraseResult((n % d == 0) != bool(negated), _divided(n, d))


def _common(name: str, numbers: list[Chain], result: Chain) -> PhraseResult | None:
    values = [value for chain in numbers if (value := integer_value(chain))]
    if len(values) < len(numbers) or any(abs(value) > MAX_FACTORED for value in values):
        return None
    right = math.lcm(*values) if name[0] == "l" else math.gcd(*values)
    return PhraseResult(right in [side.value for side in result.sides], right)


def _coprime(first: Chain, second: Chain, negated: str) -> PhraseResult | None:
    a, b = integer_value(first), integer_value(second)
    if a is None or b is None:
        return None
    return PhraseResult((math.gcd(a, b) == 1) != bool(negated), f"gcd({a}, {b}) = {math.gcd(a, b)}")


_SUBJECT = rf"(?=#)(?:{START}|(?=#,? \(?which))(#)(,? \(?which)?"
_IS = r" is(?: indeed| also| clearly)?( not|n't)?"

PHRASES = (
    phrase(
        "property",
        "is prime|a prime|not prime|composite|is even|an even|not even|is odd|an odd|not odd|a perfect",
        rf"{_SUBJECT}{_IS}(?: an?)? ({'|'.join(_PROPERTIES)})(?: number| integer)?{END}",
        _has_property,
    ),
    phrase(
        "divisibility",
        "divisible by|a multiple|a factor of|a divisor",
        rf"{_SUBJECT}{_IS}(?: evenly)? (divisible by|a multiple of|a factor of|a divisor of) (#){END}",
        _divisible,
    ),
    phrase(
        "divisibility",
        "divides|t divide",
        rf"{_SUBJECT}( does not| doesn't)? (divides?) (#){END}",
        _divisible,
    ),
    phrase(
        "gcd",
        "gcd|gcf|lcm|common divisor|common factor|common multiple",
        r"(?=[gl])(?<!and the )(?<!of the )(?<!by the )(?<!times the )"
        r"\b(gc[df]|lcm|greatest common (?:divisor|factor)|least common multiple)(?: \(\w+\))?"
        rf" of (#+),? (?:which )?is:? (#){END}",
        _common,
    ),
    phrase(
        "gcd",
        "coprime|relatively",
        rf"(?=#){START}(#) and (#) are( not)? (?:coprime|relatively prime){END}",
        _coprime,
    ),
)
