"""Other readings of an equality that is false as written. If one holds, the claim is only doubted."""

import math
import re
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise

from rafs.derivation.checks.context import Context
from rafs.derivation.checks.conventions import integers_in, names_a_base
from rafs.derivation.passage import Link
from rafs.maths import Node, Number, close, is_exact, rerun, size
from rafs.maths.arithmetic import NOISE, apply
from rafs.maths.words import FUNCTION_WORDS, OPERATOR_WORDS, SCALES, UNITS, singular, word_set

ROUGH = 0.1
"""An `≈` that is off by less than this share is rough, not wrong."""
MAX_DECIMALS = 12
"""With more decimals than this in one claim, any gap is put down to their rounding."""
SEARCH_COST = 100
"""What it takes from the work budget to try each base, or each modulus, that is named."""
MAX_SEARCHED = 300
"""Characters of the sentence that are searched for the name of a base."""
ROUGH_CONSTANT = 0.005
"""The share by which a result may be off when π is taken for 3.14, or √2 for 1.41."""
SCALE_ERROR = 0.02
"""The share by which a converted number may be off, having been rounded to two or three digits."""
_DEGREES = 180 / math.pi
_CLAUSE_WORDS = word_set("and or but so then is are was were which")
_NAMED_BASES = frozenset([2, 3, 8, 16])
_ESTIMATES = word_set("about approximately around roughly nearest estimate estimated round rounded rounding")
_COLUMN_WORDS = word_set("carry carrying carried borrow borrowing regroup regrouping digit")
_HEADINGS = word_set("case day week month year step part option round game stage level")
_DIMENSIONS = re.compile(r"\d+(?: ?[x×] ?\d+)+")


class _Claim:
    """`worked = stated`, with the values that every reading needs."""

    def __init__(self, link: Link, worked: Node, stated: Node, context: Context) -> None:
        assert worked.value is not None and stated.value is not None
        self.link, self.worked, self.stated, self.context = link, worked, stated, context
        self.value: Number = worked.value
        self.claimed: Number = stated.value
        self.gap = size(self.value - self.claimed)
        self.ratio = apply("/", (self.claimed, self.value))
        self.parts = [*worked.walk(), *stated.walk()]
        self.words = link.sentence.words

    def is_scaled(self, *scales: float) -> bool:
        """Whether the stated number is about one of these times the worked one."""
        ratio = self.ratio
        return ratio is not None and any(size(ratio / scale - 1) < SCALE_ERROR for scale in scales)

    def numbers_around(self) -> set[int]:
        """Those that might be the base or the modulus in use."""
        return self.context.conventions.integers | integers_in(self.link.sentence.lower)


def _running_total(claim: _Claim) -> bool:
    """`5 + 3 = 8 + 2 = 10`: the right side carries on from the left."""
    left, right = claim.link.left, claim.link.right
    assert left.value is not None
    carried = [node for node in _operands(right) if node is not right]
    leading = (node for node in carried if node.start == right.start)
    return any(node.value == left.value for node in carried) or any(
        _is_rounded(left.value, node) for node in leading
    )


def _operands(side: Node) -> list[Node]:
    """The stated numbers and fractions that the side's operators join. `2√3` has none."""
    is_stated = side.literal or (side.op == "/" and side.args[0].literal)
    is_written = side.op in ("+", "-", "*", "/") and side.args[0].end < side.args[1].start
    inner = [node for arg in side.args for node in _operands(arg)] if is_written and not side.literal else []
    return [side, *inner] if is_stated else inner


def _aside(claim: _Claim) -> bool:
    """In the midst of a chain, one piece is worked out: `9 + 2 * 4 = 8 + 1 = 18`, `1 + 2 + 9 = 1 + 2 = 3`."""
    link, sides = claim.link, claim.link.chain.sides
    if len(sides) < 3:
        return False
    for whole, piece in pairwise(sides[max(link.position - 1, 0) : link.position + 3]):
        if whole.op in ("+", "-") and not whole.literal and not whole.args[1].literal:
            leading = [node.value for node in _operands(piece) if node.start == piece.start]
            if whole.args[1].value in leading:
                return True
    old, new = (
        Counter(part.value for part in side.walk() if not part.args) for side in (link.left, link.right)
    )
    return link.right is not sides[-1] and not link.right.literal and new < old


def _is_rounded(value: Number, stated: Node) -> bool:
    """Whether the value lies strictly between the stated number and a neighbour in its last place."""
    plain = stated.literal and stated.op != "+" and stated.value is not None
    return plain and size(value - (stated.value or 0)) * 10**stated.places < 1 - NOISE


def _rounding(claim: _Claim) -> bool:
    """`7 / 2 = 4` buses, or `= 3` full boxes; a last place that is rounded up; a rough `≈`."""
    if _is_rounded(claim.value, claim.stated):
        return True
    if claim.link.relation == "≈" and not (claim.link.left.literal or claim.link.right.literal):
        return True  # An estimate, with numbers that are easier to work with.
    by_hand = is_exact(claim.value) and not any(part.places for part in claim.worked.walk())
    precise = by_hand and claim.stated.literal and claim.stated.places >= 2 and size(claim.claimed) >= 1
    return claim.link.relation == "≈" and not precise and claim.gap <= ROUGH * size(claim.value)


def _estimate(claim: _Claim) -> bool:
    """`about 365 * 3 = 1100`, which is rounded at its last digit but 0; `π * 100^2 = 31400`."""
    if not claim.stated.literal:
        return False
    if not is_exact(claim.value) and claim.gap <= ROUGH_CONSTANT * size(claim.value):
        return claim.stated.places <= 2 and claim.link.relation not in "<>≤≥≠"
    if not isinstance(claim.claimed, int) or _ESTIMATES.isdisjoint(claim.words):
        return False
    digits = str(claim.claimed)
    return bool(2 * claim.gap <= 10 ** (len(digits) - len(digits.rstrip("0"))))


def _rounded_operands(claim: _Claim) -> bool:
    """`0.33 * 90 = 30`: decimals may be short for longer numbers."""
    decimals = [part for part in claim.parts if part.op == "number" and part.places]
    if "≈" not in claim.link.chain.relations and all(part.places == 1 for part in decimals):
        return False
    if len(decimals) > MAX_DECIMALS:
        return True
    slack = 0.0
    for part in decimals:
        side = claim.worked if claim.worked.start <= part.start < claim.worked.end else claim.stated
        moved = rerun(side, {part: (part.value or 0) + Fraction(1, 10**part.places)})
        if moved is not None and side.value and size(moved - side.value) < ROUGH * size(side.value):
            slack += size(moved - side.value)
    return claim.gap <= slack


def _percent(claim: _Claim) -> bool:
    """`1/4 * 100 = 25%`, `80 + 10% = 88`, `20% = 3/15 * 100`, and `25% = 12` of something."""
    if not any(part.op == "%" for part in claim.parts) and not claim.words & {
        "percent",
        "percentage",
        "cents",
    }:
        return False
    added = (part for part in claim.parts if part.op in ("+", "-"))
    mixed = any((part.args[0].op == "%") != (part.args[1].op == "%") for part in added)
    return mixed or claim.is_scaled(100, 0.01, 1e4)


def _is_stated(node: Node) -> bool:
    return node.literal or (node.op == "/" and all(part.literal for part in node.args))


def _label(claim: _Claim) -> bool:
    """`4 subjects = 186 + 62`, `1/4 cup = 16 / 4`: the left side names what is counted."""
    left, right = claim.link.left, claim.link.right
    if right.literal or not any(part.unit.strip("$°") for part in left.walk()):
        return False
    only_counts = all(part.op in ("+", "number") for part in left.walk())  # `1 red + 2 blue = 20 + 40`
    return _is_stated(left) or (only_counts and not any(part.unit for part in right.walk()))


def _dimensions(claim: _Claim) -> bool:
    """`2x4x10 boards = 5 * $16`: the left side is a size, which names a thing."""
    left, right = claim.link.left, claim.link.right
    found = _DIMENSIONS.match(claim.context.trace.source(left))
    if (
        not found
        or claim.link.position
        or any(part.start >= left.start + found.end() for part in left.walk())
    ):
        return False
    is_named = any(part.unit for part in left.walk()) and not right.literal
    return is_named or found[0].replace(" ", "") in claim.context.conventions.packed


def _dash(claim: _Claim) -> bool:
    """In `Day 1 - 5 + 3 = 8` the dash is no minus sign, and in the line `- 5 + 3 = -2` it is one."""
    link, context = claim.link, claim.context
    if (signed := context.signed(link)) and signed.left.value == link.right.value:
        return True
    if _HEADINGS.isdisjoint(context.lead(link.left).split()[-1:]):
        return False
    leading = (part for part in link.left.walk() if part.op == "-" and part.start == link.left.start)
    readings = (rerun(link.left, {part: part.args[1].value or 0}) for part in leading if part.args[0].literal)
    return link.right.value in readings


def _column(claim: _Claim) -> bool:
    """`9 + 8 = 7, carry the 1`: one column of a written sum."""
    is_digit = claim.link.whole and isinstance(claim.claimed, int) and 0 <= claim.claimed < 10
    return is_digit and claim.gap % 10 == 0 and not _COLUMN_WORDS.isdisjoint(claim.words)


def _share(claim: _Claim) -> bool:
    """`3/4 = 12` and `1% = 40 / 100`: a share of something that is left unsaid."""
    left, right = claim.link.left, claim.link.right
    if claim.link.position or left.value is None or right.value is None:
        return False
    is_share = _is_stated(left) and left.op in ("/", "%") and size(left.value) < 1
    return is_share and (left.op == "%" or size(right.value) >= 1)


def _scale(claim: _Claim) -> bool:
    """`5 * 3 = $15,000` where the work is in thousands, and `3 * 25 = $0.75` where it is in cents."""
    if not SCALES.keys().isdisjoint(map(singular, claim.words)) and claim.is_scaled(*SCALES.values()):
        return True
    in_dollars = [any("$" in part.unit for part in side.walk()) for side in (claim.worked, claim.stated)]
    return in_dollars == [False, True] and claim.ratio == Fraction(1, 100)


def _converted(claim: _Claim) -> bool:
    """`3 * 50 = 2.5 hours`, `500 * 4 = 2 kg`: the work is in a smaller unit that is left unsaid."""
    is_measure = any(singular(word) in UNITS for word in claim.stated.unit.split()[:1])
    is_bare = not any(part.unit for part in claim.worked.walk())
    return is_measure and is_bare and claim.ratio in (Fraction(1, 60), Fraction(1, 1000))


def _letter(claim: _Claim) -> bool:
    """In `5 m + 3 = 13`, the `m` may be an unknown and no unit."""
    letters = {part.unit[0] for part in claim.parts if len(part.unit.partition(" ")[0]) == 1} - {
        "$",
        "°",
        "(",
        "/",
    }
    return bool(letters) and not (claim.stated.unit[:1] in letters and len(letters) == 1)


def _operator_words(claim: _Claim) -> bool:
    """Words that change a number: `2 dozen`, `3 more than Ann`, `1/4 of the oranges`."""
    for part in claim.parts:
        words = part.unit.removeprefix("$").split()
        if not words or words[0] == "(":
            continue
        is_last = part.end == claim.link.right.end  # Its words run on into the rest of the sentence.
        if not OPERATOR_WORDS.isdisjoint(words[:3] if is_last else words):
            return True
        # `$50 and the rest = 2 * 90`
        is_clause = claim.link.relation != "is" and not _CLAUSE_WORDS.isdisjoint(words)
        if not is_last and (is_clause or words[0] in ("of", "more", "less", "fewer")):
            return True
    return False


def _units(claim: _Claim) -> bool:
    """Words that convert (`2 feet + 6 inches`), or name unknowns (`2 shirts + 3 hats = $50`)."""
    phrases = [words for part in claim.parts if (words := part.unit.split()) and words[0] != "("]
    nouns = [_noun(words) for words in phrases]
    measures = {UNITS[stem] for words in phrases for stem in map(singular, words[:4]) if stem in UNITS}
    kinds = {kind for kind, _ in measures}
    if len(kinds) < len(measures) or "speed" in kinds:
        return True
    if len(set(nouns)) < 2:
        return False
    only_adds = all(part.op not in ("*", "/") for part in claim.worked.walk())
    if (only_adds and (measures or len(set(nouns)) > 2)) or claim.claimed == 1:
        return True
    # `3 cars + 2 cars = 20 wheels`: a factor is left unsaid.
    is_new = nouns.count(_noun(claim.stated.unit.split())) == 1
    ratio = claim.ratio
    return is_new and isinstance(ratio, int | Fraction) and 1 in (ratio.numerator, ratio.denominator)


def _noun(words: list[str]) -> str:
    word = next((singular(word) for word in words if word not in FUNCTION_WORDS), "")
    return UNITS[word][1] if word in UNITS else word


def _angle(claim: _Claim) -> bool:
    """Degrees against radians, or angles whole turns apart."""
    in_degrees = any(part.unit.startswith(("°", "deg")) for part in claim.parts)
    in_radians = any(part.unit.startswith("rad") or part.name == "pi" for part in claim.parts)
    if not (in_degrees or in_radians):
        return False
    turns = claim.gap / (360 if in_degrees else 2 * math.pi)
    is_turned = close(turns, round(turns) if in_degrees else 1)
    return is_turned or claim.is_scaled(_DEGREES, 1 / _DEGREES)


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


def _other_base(claim: _Claim) -> bool:
    """The problem works in another base, and the claim holds with one side, or both, read in it."""
    if not claim.context.conventions.has_bases and not names_a_base(claim.link.sentence.lower[:MAX_SEARCHED]):
        return False
    if any(part.places for part in claim.parts) or not claim.context.try_spend(SEARCH_COST):
        return True
    is_marked = any(part.op == "base" for part in claim.parts)
    for base in claim.numbers_around() | (frozenset() if is_marked else _NAMED_BASES):
        worked = {claim.value, _read_in(claim.worked, base)} - {None}
        if worked & {claim.claimed, _read_in(claim.stated, base)}:
            return True
    # The base may be the unknown, or a column's carry may be left unsaid.
    return not any(part.op in ("base", "^") for part in claim.parts)


def _read_in(side: Node, base: int) -> Number | None:
    marked = {arg for part in side.walk() if part.op == "base" for arg in part.args}
    numbers = [part for part in side.walk() if part.op == "number" and part not in marked]
    values = {part: apply("base", (part.value or 0, base)) for part in numbers}
    return rerun(side, {part: value for part, value in values.items() if value is not None})


def _modular(claim: _Claim) -> bool:
    """The work is modulo something, and the two sides agree modulo a number that is named."""
    if not claim.context.is_modular(claim.link.sentence):
        return False
    if not isinstance(claim.gap, int):  # An inverse, or a quotient with its remainder dropped.
        return is_exact(claim.gap) and isinstance(claim.claimed, int)
    if stated := [part.args[1].value for part in claim.parts if part.op == "mod"]:
        return any(isinstance(m, int) and m and claim.gap % m == 0 for m in stated)
    if not claim.context.try_spend(SEARCH_COST):
        return True
    moduli = claim.numbers_around() | {2, 10, 12, 100, 1000}
    is_reduced = [m for m in moduli if claim.gap % m == 0 and min(size(claim.value), size(claim.claimed)) < m]
    return bool(is_reduced) or any(claim.gap % m == 0 for m in claim.context.moduli(claim.link.sentence))


def _own_notation(claim: _Claim) -> bool:
    """The problem defines `*` for itself, or `i` is an index."""
    conventions = claim.context.conventions
    if any(part.value == 1j and part.name == "i" for part in claim.parts) and not conventions.is_complex:
        return True
    return conventions.has_own_star and any(part.op == "*" for part in claim.parts)


_READINGS: dict[Callable[[_Claim], bool], str] = {
    _running_total: "running total",
    _aside: "running total",
    _rounding: "rounding",
    _estimate: "rounding",
    _rounded_operands: "rounding",
    _percent: "percent",
    _label: "units",
    _dimensions: "units",
    _scale: "units",
    _converted: "units",
    _letter: "units",
    _share: "units",
    _operator_words: "units",
    _units: "units",
    _angle: "units",
    _left_to_right: "notation",
    _dash: "notation",
    _column: "notation",
    _other_base: "notation",
    _modular: "notation",
    _own_notation: "notation",
}


def alternative_reading(link: Link, worked: Node, stated: Node, context: Context) -> str | None:
    """The kind of reading on which the false `worked = stated` would be true, if there is one."""
    claim = _Claim(link, worked, stated, context)
    return next((kind for holds, kind in _READINGS.items() if holds(claim)), None)
