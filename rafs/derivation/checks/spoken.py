"""Arithmetic and comparisons in words, such as `half of 10 is 6`."""

from collections.abc import Callable
from fractions import Fraction

from rafs.derivation.checks.phrases import END, START, PhraseResult, phrase
from rafs.maths import Chain, Number, close, size
from rafs.maths.arithmetic import apply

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


def _states(right: Number | None, operands: list[Chain], result: Chain) -> PhraseResult | None:
    """A result may be rounded, and a number with words after it may not be the whole operand."""
    stated = result.sides[0]
    if right is None or stated.value is None or any(chain.relations for chain in operands):
        return None
    near = size(right - stated.value) < Fraction(1, 10**stated.places) and stated.literal
    return PhraseResult(near or close(right, stated.value), right)


def _of_one(name: str, operand: Chain, result: Chain) -> PhraseResult | None:
    return _states(_OF_ONE[name](operand.sides[0].value or 0), [operand], result)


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
    return _states(total, operands, result)


def _compares(first: Chain, negated: str, word: str, second: Chain) -> PhraseResult | None:
    a, b = first.sides[-1].value, second.sides[0].value
    if a is None or b is None or isinstance(a, complex) or isinstance(b, complex):
        return None
    holds = a < b if word in ("less", "smaller") else a > b
    return PhraseResult(
        holds != bool(negated), f"it is {'less' if a < b else 'more' if a > b else 'the same'}"
    )


PHRASES = (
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
        "than",
        rf"(?=#){START}(#) is( not)? (less|smaller|greater|larger|more) than (#){END}",
        _compares,
    ),
)
