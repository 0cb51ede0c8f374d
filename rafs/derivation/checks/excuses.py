"""Fair readings of an equality that is false to the letter. If one holds, the claim is not refuted."""

import re
from collections.abc import Callable
from fractions import Fraction

from rafs.derivation.checks.finding import Context
from rafs.derivation.passage import Link
from rafs.maths import Node, Number, close, rerun
from rafs.maths.arithmetic import apply
from rafs.maths.words import FUNCTION_WORDS, OPERATOR_WORDS, UNITS, singular, word_set

ROUGH = 0.1
"""An `≈` that is off by less than this share is rough, not wrong."""
_OTHER_NUMBERS = word_set(
    "base binary octal hexadecimal ternary mod modulo pmod residue residues congruent units clock"
)
_OWN_OPERATOR = re.compile(r"(?:[a-zA-Z]|\)) ?(?:\*|\\ast|\\times|\^) ?(?:[a-zA-Z]|\()[^$]{0,12}=|operation")


class _Claim:
    """`worked = stated`, with the values that every excuse needs."""

    def __init__(self, link: Link, worked: Node, stated: Node, context: Context) -> None:
        assert worked.value is not None and stated.value is not None
        self.link, self.worked, self.stated, self.context = link, worked, stated, context
        self.value: Number = worked.value
        self.claimed: Number = stated.value
        self.gap = abs(self.value - self.claimed)
        self.ratio = apply("/", (self.claimed, self.value))
        self.parts = [*worked.walk(), *stated.walk()]


def _running_total(claim: _Claim) -> bool:
    """`5 + 3 = 8 + 2 = 10`: the right side carries on from the left."""
    left, right = claim.link.left.value, claim.link.right
    assert left is not None
    carried = (part for part in right.walk() if part is not right and part.value is not None)
    return any(abs(part.value - left) < 10**-part.places for part in carried if part.value is not None)


def _whole_number(claim: _Claim) -> bool:
    """`7 / 2 = 4` buses, or `= 3` full boxes; and a last decimal place that is rounded up."""
    if claim.link.relation == "≈" and claim.gap <= ROUGH * abs(claim.value):
        return True
    return claim.stated.literal and claim.gap < Fraction(1, 10**claim.stated.places)


def _rounded_operands(claim: _Claim) -> bool:
    """`0.33 * 90 = 30`: decimals may be short for longer numbers."""
    slack = 0.0
    for side in (claim.worked, claim.stated):
        for part in side.walk():
            if part.op == "number" and part.places and part.value and side.value is not None:
                short = (
                    part.places > 1
                    or not all(other.places <= 1 for other in claim.parts)
                    or "≈" in claim.link.chain.relations
                )
                moved = rerun(side, {part: part.value + Fraction(1, 10**part.places)})
                if short and moved is not None and abs(moved - side.value) < ROUGH * abs(side.value):
                    slack += abs(moved - side.value)
    return claim.gap <= slack


def _percent(claim: _Claim) -> bool:
    """`1/4 * 100 = 25%`, `80 + 10% = 88`, `20% = 3/15 * 100`, and `25% = 12` of something."""
    percents = [part for part in claim.parts if part.op == "%"]
    if not percents and not claim.link.sentence.words & {"percent", "percentage", "cents"}:
        return False
    if claim.ratio is not None and any(abs(claim.ratio / scale - 1) < 0.02 for scale in (100, 0.01, 1e4)):
        return True
    added = (part for part in claim.parts if part.op in ("+", "-"))
    return any((part.args[0].op == "%") != (part.args[1].op == "%") for part in added)


def _share(claim: _Claim) -> bool:
    """`3/4 = 12`: three quarters of something that is left unsaid."""
    is_fraction = claim.worked.op == "/" and all(part.literal for part in claim.worked.args)
    return is_fraction and claim.stated.literal and abs(claim.value) < 1 <= abs(claim.claimed)


def _units(claim: _Claim) -> bool:
    """Words that change a number (`2 dozen`), name an unknown (`2 shirts + 3 hats = $50`) or convert."""
    phrases = [part.unit.split() for part in claim.parts if part.unit]
    if not phrases:
        return False
    stated = claim.stated.unit.split()
    for words in phrases:
        near = words[:3] if words == stated else words
        if not OPERATOR_WORDS.isdisjoint(near) or (
            words != stated and words[0] in ("of", "more", "less", "fewer")
        ):
            return True
    nouns = {_noun(words) for words in phrases}
    measures = {UNITS[stem] for words in phrases for stem in map(singular, words[:4]) if stem in UNITS}
    if len({kind for kind, _ in measures}) < len(measures) or any(kind == "speed" for kind, _ in measures):
        return True
    added = claim.worked.op in ("+", "-") and all(part.op not in "*/" for part in claim.worked.walk())
    if added and len(nouns) > 1 and (measures or len(nouns) > 2):
        return True
    # `3 cars + 2 cars = 20 wheels`: a factor is left unsaid.
    new_noun = len(nouns) > 1 and sum(_noun(words) == _noun(stated) for words in phrases) == 1
    ratio = claim.ratio
    return new_noun and isinstance(ratio, int | Fraction) and 1 in (ratio.numerator, ratio.denominator)


def _noun(words: list[str]) -> str:
    word = next((singular(word) for word in words if word not in FUNCTION_WORDS), "")
    return UNITS[word][1] if word in UNITS else word


def _angle(claim: _Claim) -> bool:
    """Degrees against radians, or angles a whole turn apart."""
    if not any(part.unit.startswith(("°", "deg", "rad")) or part.name == "pi" for part in claim.parts):
        return False
    converts = claim.ratio is not None and any(
        abs(abs(claim.ratio) - r) < r / 100 for r in (57.2958, 0.0174533)
    )
    return converts or close(claim.gap, 360)


def _left_to_right(claim: _Claim) -> bool:
    """`10 + 20 / 2 = 15` as typed on a calculator: the brackets are missing, the sum is right."""
    if claim.worked.op not in ("+", "-") or claim.worked.args[1].op not in ("*", "/"):
        return False
    first, product = claim.worked.args
    if first.value is None or product.start != product.args[0].start:
        return False
    head, tail = (arg.value for arg in product.args)
    total = None if head is None else apply(claim.worked.op, (first.value, head))
    return total is not None and tail is not None and apply(product.op, (total, tail)) == claim.claimed


def _other_arithmetic(claim: _Claim) -> bool:
    """The problem works in another base, modulo something, or with an operator of its own."""
    problem, words = claim.context.problem, claim.link.sentence.words
    if "remainder" in words and claim.worked.op == "/":
        return True
    if not (_OTHER_NUMBERS.isdisjoint(words) and _OTHER_NUMBERS.isdisjoint(problem.words)):
        return True
    if any(part.name == "i" for part in claim.parts) and not {"complex", "i"} & problem.words:
        return True
    return bool(re.search(r"\d_\{?\d", problem.text) or _OWN_OPERATOR.search(problem.text))


_EXCUSES: tuple[Callable[[_Claim], bool], ...] = (
    _running_total,
    _whole_number,
    _rounded_operands,
    _percent,
    _share,
    _units,
    _angle,
    _left_to_right,
    _other_arithmetic,
)


def is_excused(link: Link, worked: Node, stated: Node, context: Context) -> bool:
    """Whether a careful reader could take the false `worked = stated` for a true statement."""
    claim = _Claim(link, worked, stated, context)
    return any(excuse(claim) for excuse in _EXCUSES)
