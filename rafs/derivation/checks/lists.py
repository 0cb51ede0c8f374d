"""Lists of divisors, multiples and primes, and listed cases against their count."""

import math

from rafs.derivation.checks.integers import MAX_FACTORED, least_factor
from rafs.derivation.checks.phrases import PhraseResult, integer_value, phrase
from rafs.maths import Chain


def _numbers(chains: list[Chain]) -> list[int]:
    values = [value for chain in chains if (value := integer_value(chain)) is not None]
    has_grouped_digits = any("," in chain.sides[-1].name for chain in chains)  # `1,2,100` is not 1 and 2100.
    return values if len(values) == len(chains) and not has_grouped_digits else []


def _divisors(which: str, number: Chain, items: list[Chain], ending: str) -> PhraseResult | None:
    n, listed = number.sides[0].value, _numbers(items)
    if not (isinstance(n, int) and 0 < n <= MAX_FACTORED and listed and all(listed)):
        return None
    small = [d for d in range(1, math.isqrt(n) + 1) if n % d == 0]
    divisors = sorted({*small, *(n // d for d in small)})
    if which == "prime ":
        divisors = [d for d in divisors if least_factor(d) == d]
    right = ", ".join(map(str, divisors))
    if any(n % d for d in listed):
        return PhraseResult(False, right)
    is_offered_whole = ending == "." and which in ("", "positive ") and {1, n} <= set(listed)
    return PhraseResult(set(divisors) <= set(listed), right) if is_offered_whole else None


def _multiples(number: Chain, items: list[Chain]) -> PhraseResult | None:
    d, listed = integer_value(number), _numbers(items)
    if not d or not listed:
        return None
    return _all_of(listed, [n for n in listed if n % d == 0])


def _all_of(listed: list[int], right: list[int]) -> PhraseResult:
    """The claim that every listed number belongs. If one doesn't, the right list is the one without it."""
    return PhraseResult(listed == right, ", ".join(map(str, right)) or None)


def _primes(items: list[Chain]) -> PhraseResult | None:
    listed = _numbers(items)
    return _all_of(listed, [n for n in listed if least_factor(n) in (n, None)]) if listed else None


def _count_first(count: Chain, items: list[Chain]) -> PhraseResult | None:
    stated = integer_value(count)
    if stated is None or len(items) < 3 or not _numbers(items) or abs(stated - len(items)) > 3:
        return None
    return PhraseResult(stated == len(items), len(items), proved=False)


def _count_last(items: list[Chain], count: Chain) -> PhraseResult | None:
    return _count_first(count, items)


def _factorisation(chain: Chain) -> PhraseResult | None:
    """The last side of a prime factorisation has only primes for its bases."""
    factors, bases = [chain.sides[-1]], []
    while factors:
        node = factors.pop()
        if node.op == "*":
            factors += node.args
        else:
            bases.append((node.args[0] if node.op == "^" else node).value)
    if len(bases) < 2 or not all(isinstance(base, int) for base in bases):
        return None
    wrong = [n for n in bases if isinstance(n, int) and least_factor(n) not in (n, None)]
    return PhraseResult(not wrong, f"{wrong[0]} is not prime" if wrong else None, proved=False)


_ARE = r"(?:,? which)? are:?"
_BOUND = (
    r"(?: that are| which are)?(?: strictly)?"
    r" (?:(?:less|smaller|greater|larger) than(?: or equal to)?|between|from|up to|below|under"
    r"|within|in the range(?: of| from)?|not exceeding)"
)
_RANGE = rf"(?:{_BOUND} #(?: (?:and|to) #)?)?"
_LIST_ENDS = r"(?=[.)]|$|, (?:so|which|and so|etc)|, \\[lc]?dots|, \.\.)"

PHRASES = (
    phrase(
        "divisors",
        "divisors of|factors of",
        rf"\bthe (positive |prime |)(?:divisors|factors) of (#){_ARE} (#+){_LIST_ENDS}(\.(?!\.)|)",
        _divisors,
    ),
    phrase("divisors", "multiples of", rf"\bmultiples of (#){_RANGE}{_ARE} (#+){_LIST_ENDS}", _multiples),
    phrase(
        "primes",
        "the primes|the prime numbers",
        rf"\bthe (?:primes|prime numbers){_RANGE}{_ARE} (#+){_LIST_ENDS}",
        _primes,
    ),
    phrase(
        "count",
        "there are",
        r"\bthere are (#)(?: [a-z]+){1,6}(?::| \(|, namely) ?(#+)(?=\)|\.$|$)",
        _count_first,
    ),
    phrase(
        "count",
        "for a total of|so there are|, which gives",
        r"(?:are|:) (#+),? (?:for a total of|so there are|which gives) (#) [a-z]",
        _count_last,
    ),
    phrase(
        "factorisation",
        "factorization|factorisation",
        r"prime factori[sz]ation[^.]{0,60}?(#)\.?$",
        _factorisation,
    ),
)
