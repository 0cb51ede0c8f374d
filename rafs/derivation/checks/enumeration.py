"""Counts, lists and extremes of a kind of number in a range, checked by listing the range.

`There are 9 primes between 1 and 20` names a kind, a range and a count. A range may or may not take in
its ends, so the claim is false only if it fails on every reading.
"""

import math
import re
from collections.abc import Callable
from itertools import product

from rafs.derivation.checks.factors import whole_numbers
from rafs.derivation.checks.finding import Finding
from rafs.derivation.checks.integers import least_factor
from rafs.derivation.checks.phrases import END, START, PhraseResult, integer_value, phrase
from rafs.derivation.passage import Passage
from rafs.maths import Chain

MAX_LISTED = 1000
"""Numbers that are tested for one claim. Multiples, odd and even numbers are counted without a limit."""
MAX_BOUND = 10**5
"""It keeps the trial division of `MAX_LISTED` numbers to a few milliseconds."""
_TESTS: dict[str, Callable[[int], bool]] = {
    "prime": lambda n: least_factor(n) == n,
    "square": lambda n: math.isqrt(n) ** 2 == n,
    "cube": lambda n: round(n ** (1 / 3)) ** 3 == n,
}
_NO_MEMBER = "not one of them"
_OBJECTS = frozenset(["however", "but"])
_KIND_WORD = re.compile("prime|square|cube|odd|even")

Members = range | list[int]
Bounds = list[Chain] | Chain


def members(kind: str | Chain, low: int, high: int) -> Members | None:
    """The numbers of a kind from `low` to `high`. A chain stands for the multiples of its value."""
    if not 0 <= low <= high <= MAX_BOUND:
        return None
    name = _KIND_WORD.findall(kind)[0] if isinstance(kind, str) else ""
    if name in _TESTS:
        return list(filter(_TESTS[name], range(low, high + 1))) if high - low <= MAX_LISTED else None
    step = integer_value(kind) if isinstance(kind, Chain) else 2
    return range(low + ((name == "odd") - low) % step, high + 1, step) if step and step > 0 else None


def _readings(kind: str | Chain, bounds: Bounds) -> list[Members]:
    """The members for each way of reading the range's ends, the widest first. One bound is an upper one."""
    if not (ends := whole_numbers(bounds)):
        return []
    low, high = ends if len(ends) == 2 else (0, ends[0])
    if (widest := members(kind, low, high)) is None:
        return []
    cuts = product((0, int(low in widest)), (0, int(high in widest)))
    readings = [widest[first : len(widest) - last] for first, last in cuts]
    return readings if low else readings[2:] + readings[:2]


def _count(stated: Chain, kind: str | Chain, bounds: Bounds) -> PhraseResult | None:
    counts, claimed = [len(one) for one in _readings(kind, bounds)], integer_value(stated)
    return PhraseResult(claimed in counts, counts[0]) if counts and claimed is not None else None


def _list(kind: str | Chain, bounds: Bounds, items: list[Chain]) -> PhraseResult | None:
    readings, listed = _readings(kind, bounds), sorted(whole_numbers(items))
    if not readings or not listed or len(readings[0]) > MAX_LISTED:
        return None
    wrong = sorted(set(listed) ^ set(readings[0]))
    right = f"{wrong[0]} is {_NO_MEMBER if wrong[0] in listed else 'left out'}" if wrong else None
    return PhraseResult(listed in map(list, readings), right)


def is_struck_out(finding: Finding, trace: Passage) -> bool:
    """Whether a list runs past its bound, and the next sentence says so: `However, 45 is too large.`"""
    number, _, fault = (finding.expected or "").partition(" is ")
    following = trace.sentences[finding.sentence.index + 1 : finding.sentence.index + 2]
    return fault == _NO_MEMBER and any(
        not _OBJECTS.isdisjoint(sentence.words) and chain.sides[0].name == number
        for sentence in following
        for chain in sentence.chains
    )


def _nearest(
    which: str, kind: str | Chain, side: str, equal: str, bound: Chain, result: Chain
) -> PhraseResult | None:
    """`The largest prime less than 100 is 97`."""
    limit, stated = bound.sides[-1].value, integer_value(result)
    is_below = which in ("largest", "greatest")
    if not isinstance(limit, int) or stated is None or is_below != (side in ("less", "smaller")):
        return None
    edge = limit if equal else limit - 1 if is_below else limit + 1
    listed = members(kind, *sorted((edge, stated)))
    if listed is None or not result.sides[-1].literal:
        return None
    if (stated > edge) if is_below else (stated < edge):
        return PhraseResult(False, f"{stated} is not {side} than {limit}")
    if listed and (nearest := listed[-1 if is_below else 0]) != stated:
        return PhraseResult(False, nearest)
    return PhraseResult(stated in listed, f"{stated} is {_NO_MEMBER}")


_NUMBERS = "(?:numbers?|integers?)"
_KIND = (
    rf"(?:positive )?(primes?(?: numbers?)?|perfect (?:squares?|cubes?)|(?:odd|even) {_NUMBERS}"
    r"|multiples? of #)"
)
_RANGE = (
    r"(?: that are)? ((?:between|from) # (?:and|to|through) #|(?:less than(?: or equal to)?|up to|below) #)"
    r"(?:,? \(?(?:in|ex)clusive\)?)?"
)

_CUES = "primes|prime numbers|perfect squares|perfect cubes|multiples of|odd |even "

PHRASES = (
    phrase("enumeration", _CUES, rf"(?=there ){START}there are (#) {_KIND}{_RANGE}(?! and){END}", _count),
    phrase(
        "enumeration",
        _CUES,
        rf"\bthe {_KIND}{_RANGE}(?: are:?|:) (#+)(?=\.(?!\.)|$)",
        _list,
    ),
    phrase(
        "enumeration",
        "less than|smaller than|greater than|larger than",
        rf"(?=the ){START}the (largest|greatest|smallest|least) {_KIND}(?: that is)?"
        rf" (less|smaller|greater|larger) than( or equal to)? (#) is (#)(?:{END}| itself)",
        _nearest,
    ),
)
