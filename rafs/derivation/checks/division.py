"""Quotients and remainders."""

from rafs.derivation.checks.phrases import END, START, PhraseResult, integer_value, phrase
from rafs.maths import Chain


def _operands(chain: Chain, position: int) -> tuple[int, int] | None:
    """The dividend and the divisor, if that side of the chain divides two whole numbers."""
    if len(chain.sides) < -position or chain.sides[position].op != "/":
        return None
    n, d = (arg.value for arg in chain.sides[position].args)
    return (n, d) if isinstance(n, int) and isinstance(d, int) and n >= 0 < d else None


def _with_remainder(division: Chain, remainder: Chain) -> PhraseResult | None:
    """`17 ÷ 5 = 3 remainder 2`, or with no quotient, `17 divided by 5 leaves a remainder of 2`."""
    operands = _operands(division, -2) if division.relations else _operands(division, -1)
    left = remainder.sides[0].value
    if operands is None or not isinstance(left, int) or not division.whole_start:
        return None
    if division.relations and not division.sides[-1].literal:  # `25 / 6 = 4 * 6 + 1, remainder 1`
        return None
    n, d = operands
    quotient = integer_value(division) if division.relations else n // d
    return None if quotient is None else PhraseResult(quotient * d + left == n, f"{n // d} remainder {n % d}")


def _remainder(dividend: Chain, divisor: Chain, remainder: Chain) -> PhraseResult | None:
    n, d, r = integer_value(dividend), integer_value(divisor), integer_value(remainder)
    if n is None or r is None or d is None or d < 2:
        return None
    return PhraseResult((n - r) % d == 0, n % d)


def _leaves(dividend: Chain, remainder: Chain, divisor: Chain) -> PhraseResult | None:
    return _remainder(dividend, divisor, remainder)


_A_REMAINDER = r"(?:a )?remainder(?: of| is)?"

PHRASES = (
    phrase(
        "remainder",
        "remainder| r |{r}",
        rf"(#)(?:,? \(?(?:with |and |leaves |gives |has |leaving )?{_A_REMAINDER}| r| @) (#){END}",
        _with_remainder,
    ),
    phrase(
        "remainder",
        "remainder",
        rf"remainder (?:when|of) (#) (?:is |when )?divided by (#) is:? (#){END}",
        _remainder,
    ),
    phrase(
        "remainder",
        "remainder",
        rf"(?=#)(?:{START}|(?=#, which))(#)(?:, which)? (?:leaves|has|gives)"
        rf" {_A_REMAINDER} (#) when divided by (#){END}",
        _leaves,
    ),
)
