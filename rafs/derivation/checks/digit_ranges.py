"""Claims in words about the numbers with so many digits: that one is among them, or is the first or last."""

from rafs.derivation.checks.enumeration import members
from rafs.derivation.checks.phrases import END, START, PhraseResult, integer_value, phrase
from rafs.maths import Chain

MAX_GAP = 100
"""From an end of the range, the first prime, square or cube of up to five digits is looked for this far."""
_LENGTHS = ("one", "two", "three", "four", "five", "six")


def _has_length(number: Chain, length: str) -> PhraseResult | None:
    if (n := integer_value(number)) is None or n < 0 or not number.sides[-1].name.isdigit():
        return None
    digits = number.sides[-1].name
    if digits.startswith("0"):  # A code, whose zeros may or may not count.
        return None
    return PhraseResult(len(digits) == _LENGTHS.index(length) + 1, len(digits))


def _extreme(which: str, length: str, kind: str | Chain, result: Chain) -> PhraseResult | None:
    """`The smallest three-digit multiple of 7 is 105`."""
    low, stated = 10 ** _LENGTHS.index(length), integer_value(result)
    high, is_least = 10 * low - 1, which in ("smallest", "least")
    if not isinstance(kind, Chain):
        low, high = (low, min(high, low + MAX_GAP)) if is_least else (max(low, high - MAX_GAP), high)
    if stated is None or stated < 0 or not (found := members(kind, low, high)):
        return None
    right = found[0 if is_least else -1]
    return PhraseResult(stated == right, right)


_LENGTH = rf"({'|'.join(_LENGTHS)})[- ]digit"
_KIND = (
    r"(prime(?: number)?|perfect (?:square|cube)"
    r"|(?:multiple of|(?:number|integer) (?:that is )?(?:divisible by|a multiple of)) #)"
)
_CUES = "-digit| digit "

PHRASES = (
    phrase("digits", _CUES, rf"(?=#){START}(#) is a {_LENGTH} (?:number|integer){END}", _has_length),
    phrase(
        "digits",
        _CUES,
        rf"(?=the )(?:{START}|(?<=\bthat )|(?<=\band ))the (largest|greatest|smallest|least) (?:positive )?"
        rf"{_LENGTH} (?:positive )?{_KIND} is (#){END}",
        _extreme,
    ),
)
