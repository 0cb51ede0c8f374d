"""Claims in words about the digits of a whole number, in base ten or in a base that they name."""

from rafs.derivation.checks.phrases import END, START, PhraseResult, integer_value, phrase
from rafs.maths import Chain
from rafs.maths.arithmetic import apply

_PLACES = {"units": 0, "unit": 0, "ones": 0, "last": 0, "tens": 1, "hundreds": 2, "thousands": 3}
_NAMED_BASES = {"binary": 2, "ternary": 3, "octal": 8}
_DECIMAL = 10


def _digits_and_claim(subject: Chain, result: Chain | str) -> tuple[str, int] | None:
    """The subject's digits and the number stated. The grammar reads `2^10 is 4` as one chain."""
    is_joined = subject.relations[-1:] == ["is"]
    if is_joined == isinstance(result, Chain) or subject.sides[0].op == "base":
        return None
    number, stated = subject.sides[0].value, integer_value(result if isinstance(result, Chain) else subject)
    return (str(abs(number)), stated) if isinstance(number, int) and stated is not None else None


def _digit(place: str, subject: Chain, result: Chain | str) -> PhraseResult | None:
    if not (found := _digits_and_claim(subject, result)):
        return None
    right = int(found[0]) // _DECIMAL ** _PLACES[place] % _DECIMAL
    return PhraseResult(right == found[1], right) if found[1] < _DECIMAL else None


def _digit_sum(subject: Chain, result: Chain | str) -> PhraseResult | None:
    if not (found := _digits_and_claim(subject, result)):
        return None
    right = sum(map(int, found[0]))
    return PhraseResult(right == found[1], right)


def _length(subject: Chain, result: Chain) -> PhraseResult | None:
    found = _digits_and_claim(subject, result)
    return found and PhraseResult(len(found[0]) == found[1], len(found[0]))


def _numeral(number: int, base: int) -> str:
    rest, digit = divmod(number, base)
    return (_numeral(rest, base) if rest else "") + str(digit)


def _in_base(subject: Chain, base: Chain | str, result: Chain) -> PhraseResult | None:
    """`13 in base 2 is 1101`. It is as fair to write `1101 in base 2 is 13`."""
    radix = integer_value(base) if isinstance(base, Chain) else _NAMED_BASES[base]
    first, second = subject.sides[0], result.sides[-1]
    if not (radix and 1 < radix < _DECIMAL and first.name.isdigit() and isinstance(first.value, int)):
        return None
    if subject.relations or not isinstance(second.value, int) or first.value.bit_length() > 64:
        return None
    if second.op == "*":  # Its digits may be set apart, as in `(1)(1)(0)`.
        return None
    right = _numeral(first.value, radix)
    holds = second.value in (int(right), apply("base", (first.value, radix)))
    return PhraseResult(holds or (second.op == "base" and second.value == first.value), right)


def _base_first(base: Chain | str, subject: Chain, result: Chain) -> PhraseResult | None:
    return _in_base(subject, base, result)


_THE = rf"(?=the )(?:{START}|(?<=\bthat )|(?<=\band ))the"
_IS = rf"(?:(?:, which)? is (#))?{END}"
_BASE = rf"(?:base[ -])?(#|{'|'.join(_NAMED_BASES)})"
_WRITTEN = r"(?:is|can be)(?: (?:written|expressed|represented) as)?"

PHRASES = (
    phrase("digits", "digit of", rf"{_THE} ({'|'.join(_PLACES)}) digit of (#){_IS}", _digit),
    phrase(
        "digits", "digits of|digit sum", rf"{_THE} (?:sum of the digits|digit sum) of (#){_IS}", _digit_sum
    ),
    phrase(
        "digits", "digits.|digits,|digits and|digits so", rf"(?=#){START}(#) has (#) digits{END}", _length
    ),
    phrase(
        "numeral",
        "in base|in binary|in ternary|in octal",
        rf"(?=#){START}(#) in {_BASE} {_WRITTEN} (#)(?=[.,]|$)",
        _in_base,
    ),
    phrase(
        "numeral",
        "in base|in binary|in ternary|in octal",
        rf"\bin {_BASE}, (#) (?:is|can be) (?:written|expressed|represented) as (#)(?=[.,]|$)",
        _base_first,
    ),
)
