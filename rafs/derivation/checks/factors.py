"""Claims in words about factors: those that several numbers share, and those that one number has."""

import math

from rafs.derivation.checks.integers import MAX_FACTORED, least_factor
from rafs.derivation.checks.phrases import END, START, PhraseResult, integer_value, phrase
from rafs.maths import Chain


def whole_numbers(chains: list[Chain] | Chain) -> list[int]:
    """The value of each chain, or nothing unless all are whole numbers that are plainly written."""
    listed = chains if isinstance(chains, list) else [chains]
    values = [value for chain in listed if (value := integer_value(chain)) is not None]
    may_be_two = len(listed) > 1 and any("," in chain.sides[-1].name for chain in listed)
    return values if len(values) == len(listed) and not may_be_two else []


def _prime_factors(n: int) -> list[int]:
    factors = []
    while factor := least_factor(n):
        factors.append(factor)
        n //= factor
    return factors


def _all_divisible(subjects: list[Chain] | Chain, divisors: list[Chain] | Chain) -> PhraseResult | None:
    pairs = [(n, d) for n in whole_numbers(subjects) for d in whole_numbers(divisors)]
    if len(pairs) < 2 or not all(d for _, d in pairs):
        return None
    wrong = next((f"{n} = {d} * {n // d} + {n % d}" for n, d in pairs if n % d), None)
    return PhraseResult(wrong is None, wrong)


def _share_nothing(subjects: list[Chain], exception: Chain | str) -> PhraseResult | None:
    """`No common factor but 3` may speak of primes alone, so only an exception of 1 is judged."""
    if isinstance(exception, Chain) and integer_value(exception) != 1:
        return None
    common = math.gcd(*whole_numbers(subjects))
    return PhraseResult(common == 1, f"their gcd is {common}") if common else None


def _in_lowest_terms(fraction: Chain) -> PhraseResult | None:
    last = fraction.sides[-1]
    terms = [arg.value for arg in last.args if arg.literal and isinstance(arg.value, int)]
    if last.op != "/" or len(terms) != 2:
        return None
    return PhraseResult(math.gcd(*terms) == 1, f"their gcd is {math.gcd(*terms)}")


def _extreme_factor(which: str, subject: Chain, result: Chain) -> PhraseResult | None:
    if not (factors := _prime_factors(integer_value(subject) or 0)):
        return None
    right = factors[0 if which in ("smallest", "least") else -1]
    return PhraseResult(right == result.sides[-1].value, right)


def _divisor_count(subject: Chain, result: Chain, which: str) -> PhraseResult | None:
    """Unless they are called positive, the negative divisors may be counted too."""
    n, stated = integer_value(subject), integer_value(result)
    if n is None or stated is None or not 1 < n <= MAX_FACTORED:
        return None
    factors = _prime_factors(n)
    right = math.prod(factors.count(prime) + 1 for prime in set(factors))
    if not which and stated in (2 * right, right - 1, len(factors), len(set(factors))):
        return None
    return PhraseResult(stated == right, right)


_CLAUSE = rf"(?:{START}|(?<=\bthat ))"
_SUBJECTS = rf"(?=#|both ){_CLAUSE}(?:both )?(#+)"

PHRASES = (
    phrase(
        "divisibility",
        "divisible by|multiples of",
        rf"{_SUBJECTS} are (?:both |all )?(?:divisible by|multiples of) (#)(?!, #){END}",
        _all_divisible,
    ),
    phrase(
        "divisibility",
        "divisible by",
        rf"(?=#){_CLAUSE}(#) is divisible by (?:both )?(#+){END}",
        _all_divisible,
    ),
    phrase(
        "divisibility",
        "a common factor",
        rf"{_SUBJECTS} (?:have|share) a common factor of (#){END}",
        _all_divisible,
    ),
    phrase(
        "gcd",
        "no common|any common|other common",
        rf"{_SUBJECTS} (?:(?:have|share) no|(?:do not|don't) (?:have|share) any)(?: other)? common"
        rf" (?:factors?|divisors?)(?: (?:other than|besides|except) (#))?{END}",
        _share_nothing,
    ),
    phrase(
        "gcd",
        "simplest form|lowest terms|be simplified|be reduced",
        rf"(?=#)(?:{_CLAUSE}|(?<=\bfraction ))(#) "
        r"(?:is (?:already )?in (?:its )?(?:simplest form|lowest terms)"
        rf"|cannot be (?:simplified|reduced)(?: any)?(?: further)?){END}",
        _in_lowest_terms,
    ),
    phrase(
        "divisors",
        "prime factor of|prime divisor of",
        rf"(?=the ){_CLAUSE}the (largest|greatest|smallest|least)"
        rf" prime (?:factor|divisor) of (#) is (#){END}",
        _extreme_factor,
    ),
    phrase(
        "divisors",
        "divisors.|factors.|divisors,|factors,|divisors (|factors (|divisors:|factors:",
        rf"(?=#){_CLAUSE}(#) has (?:exactly |a total of )?(#) (positive )?(?:divisors|factors){END}",
        _divisor_count,
    ),
)
