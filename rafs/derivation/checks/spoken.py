"""Arithmetic and comparisons in words, such as `half of 10 is 6`."""

from collections.abc import Callable
from fractions import Fraction

from rafs.derivation.checks.phrases import END, START, PhraseResult, phrase
from rafs.maths import Chain, Number, Real, close, size
from rafs.maths.arithmetic import apply

ROUNDED_OPERANDS = 0.02
"""The share by which a result may be off when its decimals are short for longer ones."""
_OF_ONE: dict[str, Callable[[Number], Number | None]] = {
    "half of": lambda x: apply("/", (x, 2)),
    "a third of": lambda x: apply("/", (x, 3)),
    "a quarter of": lambda x: apply("/", (x, 4)),
    "twice": lambda x: apply("*", (x, 2)),
    "the square of": lambda x: apply("^", (x, 2)),
    "the cube of": lambda x: apply("^", (x, 3)),
    "the square root of": lambda x: apply("sqrt", (x,)),
    "the cube root of": lambda x: apply("root", (x, 3)),
    "the reciprocal of": lambda x: apply("/", (1, x)),
}


_OF_TWO = {
    ("add", "to"): "+",
    ("add", "and"): "+",
    ("subtract", "from"): "-",
    ("multipl", "by"): "*",
    ("multipl", "and"): "*",
    ("divid", "by"): "/",
}
"""A verb's stem and the word between its operands, and the operation that they name."""


def states(right: Number | None, operands: list[Chain], result: Chain) -> PhraseResult | None:
    """Judge a stated result. One that is rounded up or down, or mixes in a percentage, is left alone."""
    stated = result.sides[0]
    if right is None or stated.value is None or any(chain.relations for chain in operands):
        return None
    gap, last_place = size(right - stated.value), Fraction(1, 10**stated.places)
    if close(right, stated.value) or (stated.literal and stated.places and gap <= last_place / 2):
        return PhraseResult(True)
    parts = [part for chain in (*operands, result) for part in chain.sides[0].walk()]
    if (stated.literal and gap < last_place) or any(part.op == "%" for part in parts):
        return None
    is_rough = any(part.places for part in parts) and gap < ROUNDED_OPERANDS * size(right)
    return PhraseResult(False, right, proved=not is_rough and not any(part.ambiguous for part in parts))


def _of_two(verb: str, first: Chain, word: str, second: Chain, result: Chain) -> PhraseResult | None:
    """`Subtracting 8 from 30 leaves 22`. A result that is still a formula may hold further terms."""
    op, (a, b) = _OF_TWO.get((verb, word)), (first.sides[0].value or 0, second.sides[0].value or 0)
    verdict = states(apply(op, (b, a) if op == "-" else (a, b)), [first, second], result) if op else None
    return verdict if verdict and (verdict.holds or result.sides[0].is_stated) else None


def _power(base: Chain, name: str, result: Chain) -> PhraseResult | None:
    return states(apply("^", (base.sides[0].value or 0, 2 if name == "squared" else 3)), [base], result)


def _difference(first: Chain, second: Chain, result: Chain) -> PhraseResult | None:
    gap = apply("-", (first.sides[0].value or 0, second.sides[0].value or 0))
    verdicts = [states(one, [first, second], result) for one in ((size(gap), -size(gap)) if gap else ())]
    return next((one for one in verdicts if not one or one.holds), verdicts[0] if verdicts else None)


def _offset(subject: Chain, amount: Chain, word: str, other: Chain) -> PhraseResult | None:
    """`12 is 3 more than 9`."""
    right = apply("+" if word == "more" else "-", (other.sides[0].value or 0, amount.sides[0].value or 0))
    return None if subject.relations else states(right, [amount, other], subject)


def _rewritten(first: Chain, result: Chain) -> PhraseResult | None:
    """`12/18 can be reduced to 2/3`."""
    if not result.whole_end:
        return None
    if first.sides[0].places and not result.relations:  # It is the decimal that may be rounded.
        first, result = result, first
    return states(first.sides[0].value, [first], result)


def _factorised(number: Chain, result: Chain) -> PhraseResult | None:
    """`The prime factorisation of 12 is 2^2 * 3`. A right product alone does not confirm it."""
    verdict = _rewritten(number, result)
    return None if verdict and verdict.holds else verdict


def _which(subject: Chain, result: Chain) -> PhraseResult | None:
    """`The mean is (4 + 6) / 2, which simplifies to 5`."""
    last = subject.sides[-1]
    if not (subject.whole_start and result.whole_end) or any(part.unit for part in last.walk()):
        return None
    stated = result.sides[0]
    if last.literal and (stated.literal or last.value in [part.value for part in stated.walk()]):
        return None  # `15, which is 15/21 of them` says what the number stands for.
    return _rewritten(Chain([last]), result)


def _between(subject: Chain, first: Chain, second: Chain) -> PhraseResult | None:
    """A decimal may be looked up in a table, and lie between two of its headings."""
    x, a, b = (chain.sides[-1].value for chain in (subject, first, second))
    if not (isinstance(x, Real) and isinstance(a, Real) and isinstance(b, Real)):
        return None
    return PhraseResult(
        min(a, b) <= x <= max(a, b) or close(x, a) or close(x, b), x, proved=not subject.sides[-1].places
    )


def _rounded(name: str, operand: Chain, result: Chain | str) -> PhraseResult | None:
    """`The floor of 7/2 is 3`, which the grammar reads as one chain or as two."""
    is_joined = operand.relations[-1:] == ["is"]
    if is_joined == isinstance(result, Chain) or (value := operand.sides[-1 - is_joined].value) is None:
        return None
    right = apply(name.removesuffix("ing"), (value,))
    stated = (result if isinstance(result, Chain) else operand).sides[-1].value
    return None if right is None else PhraseResult(right == stated, right)


def _of_one(name: str, operand: Chain, result: Chain) -> PhraseResult | None:
    return states(_OF_ONE[name](operand.sides[0].value or 0), [operand], result)


def _of_many(name: str, operands: list[Chain], result: Chain) -> PhraseResult | None:
    total: Number | None = 1 if name == "product" else 0
    for chain in operands:
        total = (
            None
            if total is None
            else apply("*" if name == "product" else "+", (total, chain.sides[0].value or 0))
        )
    if total is not None and name in ("average", "mean"):
        total = apply("/", (total, len(operands)))
    return states(total, operands, result)


def _compares(first: Chain, negated: str, word: str, second: Chain) -> PhraseResult | None:
    a, b = first.sides[-1].value, second.sides[0].value
    if a is None or b is None or isinstance(a, complex) or isinstance(b, complex):
        return None
    holds = a < b if word in ("less", "smaller") else a > b
    return PhraseResult(
        holds != bool(negated), f"it is {'less' if a < b else 'more' if a > b else 'the same'}"
    )


_YIELDS = r",? (?:gives|yields|equals|results in|(?:to|and|we|i|you)(?: will)? (?:get|obtain))(?: us| me)?:?"

PHRASES = (
    phrase(
        "spoken",
        ", which is|which equals|which simplifies|which reduces|which evaluates|which can be",
        r"(?=#)(?:(?<=\bis )|(?<=\bget )|(?<=: )|(?<=\bhave )|(?<=\bgives ))(#), which"
        r" (?:is(?: equal to)?|equals|(?:simplifies|reduces|evaluates) to"
        rf"|can be (?:written|simplified) (?:as|to)):? (#){END}",
        _which,
    ),
    phrase(
        "comparison",
        "is between|lies between",
        rf"(?=#){START}(#) (?:is|lies) between (#) and (#){END}",
        _between,
    ),
    phrase(
        "spoken",
        "adding|we add|i add|subtracting|we subtract|i subtract|multiplying|we multiply|i multiply|dividing"
        "|we divide|i divide",
        rf"(?=[asmd])(?:{START}|(?<=\bwe )|(?<=\bi ))(add|subtract|multipl|divid)(?:e|y|y?ing)?"
        rf" (#) (to|and|from|by) (#)(?:{_YIELDS}|(?:(?<=from #) leaves(?: us with)?)) (#){END}",
        _of_two,
    ),
    phrase("spoken", "squared|cubed", rf"(?=#){START}(#) (squared|cubed) (?:is|equals) (#){END}", _power),
    phrase(
        "spoken",
        "difference between",
        rf"(?=the ){START}the difference between (#) and (#) is:? (#){END}",
        _difference,
    ),
    phrase("spoken", "more than|less than", rf"(?=#){START}(#) is (#) (more|less) than (#){END}", _offset),
    phrase(
        "spoken",
        "written as|rewritten as|expressed as|factored as|simplified to|reduced to|reduces to",
        rf"(?=#){START}(#) (?:can be (?:(?:re)?written|expressed|factored|simplified|reduced)|reduces)"
        rf" (?:as|to):? (#){END}",
        _rewritten,
    ),
    phrase(
        "spoken",
        "factorization of|factorisation of",
        rf"(?=the ){START}the prime factori[sz]ation of (#) is:? (#){END}",
        _factorised,
    ),
    phrase(
        "spoken",
        "floor of|ceiling of",
        rf"\bthe (floor|ceiling) of (#)(?:(?:, which)? is (#))?{END}",
        _rounded,
    ),
    phrase(
        "spoken",
        "|".join(_OF_ONE),
        rf"\b{START}({'|'.join(_OF_ONE)}) (#) is:? (#){END}",
        _of_one,
    ),
    phrase(
        "spoken",
        "the sum of|product of|average of|mean of",
        rf"(?=the ){START}the (sum|product|average|mean) of (#+) is:? (#){END}",
        _of_many,
    ),
    phrase(
        "comparison",
        "is less than|is more than|not less than|not more than|smaller than|greater than|larger than",
        rf"(?=#){START}(#) is( not)? (less|smaller|greater|larger|more) than (#){END}",
        _compares,
    ),
)
