"""Numbers that are not just numbers: they name something, or the words after them change their value."""

import re
from fractions import Fraction

from rafs.derivation.checks.claim import NumericClaim
from rafs.maths import Node, close, size
from rafs.maths.words import CARDINALS, FUNCTION_WORDS, OPERATOR_WORDS, SCALES, UNITS, singular, word_set

_HEADINGS = word_set(
    "case day week month year step part option round game stage level item box question problem equation"
    " row column chapter page test task phase period quarter team group room section grade age version"
)
"""Words that a number after them may only label."""
_CLAUSE_WORDS = word_set("and or but so then is are was were which")
_PLURALS = {f"{word}{ending}" for word in (*CARDINALS, *SCALES) for ending in ("s", "es", "ths")}
_CHANGES_VALUE = OPERATOR_WORDS | _PLURALS | word_set("halves eighths ninths twelfths lots raised db")
_SHARES = word_set("part unit share portion")
_MONEY = word_set("dollar buck usd")
_RATES = word_set("each per every")
_SPANS = word_set("range ranges from between inclusive through ages pages numbers digits")
_DIMENSIONS = re.compile(r"\d+(?: ?[x×] ?\d+)+")
_RANGE = re.compile(r"[\d,.]+( ?)[-–] ?[\d,.]+")
_DATE = re.compile(r"\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])")
_PER_UNKNOWN = re.compile(r"/ ?[a-z] ([a-z]+)")
_GREEK = word_set("alpha beta gamma delta epsilon theta lambda mu sigma phi omega")
_COUNTS = word_set("number ways count probability")
_TOUCHING = re.compile(r"\d([a-z]{3,})")
_MEASURE = re.compile(r"\d ?([a-z]+)\.?,? (?:and )?$")
MAX_MEASURE = 24
"""Characters that hold a number's last digit, its unit and an `and`."""
_COUNTED = re.compile(r"\b(\d{1,9}) [a-z]+ (?:at|with|of) $")
_QUALIFIES = re.compile(r"[a-z] (?:in|after|before|with) $")
_GLOSSED = re.compile(r"\b(\d{1,9})(?: [a-z]+){1,3} $")
_QUANTITY = re.compile(r"(?:\\right\))? ?\\text\{ ?(?:[A-Z][a-z]|of )")
_LABELS = re.compile(r"\d(?:\.\d)?(?: ?\+ ?#?\d(?:\.\d)?)+|\(\d\)(?: ?[-+] ?\(\d\))+")


def has_named_numbers(claim: NumericClaim) -> bool:
    """Whether the words around the claim's numbers keep it from being plain arithmetic."""
    if _is_name(claim) or _ends_a_phrase(claim) or _scales_a_quantity(claim):
        return True
    return any(part.unit for part in claim.parts) and (
        _has_letter(claim)
        or _has_named_unknown(claim)
        or _follows_larger_unit(claim)
        or _has_operator_words(claim)
        or _has_unlike_units(claim)
        or _has_unpriced_term(claim)
    )


def follows_heading(claim: NumericClaim) -> bool:
    """Whether the claim's first number may only label something, as in `Day 1` or `#1`."""
    lead = claim.context.lead(claim.link.left)
    return lead.endswith("#") or any(singular(word) in _HEADINGS for word in lead.split()[-1:])


def _is_name(claim: NumericClaim) -> bool:
    """Whether the left side names what the right side counts."""
    link, left, right = claim.link, claim.link.left, claim.link.right
    assert left.value is not None and right.value is not None
    has_noun = any(part.unit.strip("$°") for part in left.walk())
    if has_noun and not right.literal:  # `4 subjects = 186 + 62`, `1 red + 2 blue = 20 + 40`
        only_counts = all(part.op in ("+", "number") for part in left.walk())
        if left.is_stated or (only_counts and not any(part.unit for part in right.walk())):
            return True
    following = link.chain.sides[link.position + 2 : link.position + 3]
    results = [side.value for side in following if side.is_stated]
    if left.literal and results == [right.value]:  # `those with both 4 and 12 = 64 - 16 = 48`
        return True
    if link.position:  # `the number of subsets with b = 2 = 2^15 - 2^12`
        is_condition = link.position == 1 and link.chain.sides[0].op == "variable" and left.literal
        return is_condition and not right.literal and claim.says(_COUNTS)
    source = claim.source(left)
    if _DATE.fullmatch(source):  # `from 2031-04-20 to 2031-05-02 = 12 days`
        return True
    if _is_share(left, right) or "#" in source:  # `#4 - #8` counts the fours and the eights.
        return True
    if (found := _DIMENSIONS.match(source)) and all(p.start < left.start + found.end() for p in left.walk()):
        is_given = found[0].replace(" ", "") in claim.context.conventions.packed
        return is_given or (has_noun and not right.literal)  # `2x4x10 boards = 5 * $16`
    is_headed = follows_heading(claim)
    if (
        found := _RANGE.fullmatch(source)
    ) and left.value.real < 0 <= right.value.real:  # `10-99 = 180 digits`
        counts = bool(right.unit.strip("$")) or right.op == "%"
        return is_headed or claim.says(_SPANS) or (not found[1] and (counts or "–" in source))
    if right.value == 1 and right.op == "%" and left.op == "/" and left.args[1].op == "%":
        return left.args[0].op != "%"  # `$60 / 40% = 100%` finds the whole.
    if right.value == 1 and not has_noun and right.unit.strip("$") and left.op == "*":
        return size(left.value) > 1  # `4 * 90 = 1 full turn` names a unit.
    return is_headed and bool(_LABELS.fullmatch(source))  # `Weeks 1 + 2 = 50 miles`


def _ends_a_phrase(claim: NumericClaim) -> bool:
    """Whether the first number belongs to the words before it.

    As in `3 hours at 2 * $10 = $60`, `his age after 5 years - 5 years = 40 - 5`, or a bracket that explains
    a label: `9 years old (4 + 5) = 2 * 30`.
    """
    link, text = claim.link, claim.context.trace.text
    if link.position or link.left.literal:
        return False
    start = max(link.left.start - MAX_MEASURE, 0)
    glossed = _GLOSSED.search(text, start, link.left.start)
    if glossed and claim.source(link.left)[0] == "(" and int(glossed[1]) == link.left.value:
        return True
    if count := _COUNTED.search(text, start, link.left.start):
        firsts = [part.value for part in link.left.walk() if part.literal and part.start == link.left.start]
        total = int(count[1]) * (link.left.value or 0)
        return any(close(total, (link.right.value or 0) * scale) for scale in (1, *firsts) if scale)
    has_noun = any(part.unit[:1].isalpha() for part in link.left.walk() if part.start == link.left.start)
    return has_noun and not link.right.literal and bool(_QUALIFIES.search(text, start, link.left.start))


def _scales_a_quantity(claim: NumericClaim) -> bool:
    """Whether just one side is the coefficient of a quantity in words, as in `(1 - 1/4) \\text{Area}`."""
    text, sides = claim.context.trace.text, (claim.link.left, claim.link.right)
    scaled = [side for side in sides if _QUANTITY.match(text, side.end)]
    return len(scaled) == 1 and not scaled[0].literal


def _is_share(left: Node, right: Node) -> bool:
    """`3/4 = 12`, `1/2 + 1/4 = 18 students` and `1% = 40 / 100`: a share of something that is left unsaid."""
    terms = left.args if left.op == "+" and right.unit and isinstance(right.value, int) else [left]
    if not all(term.is_stated and term.op in ("/", "%") for term in terms) or size(left.value) >= 1:
        return False
    return left.op == "%" or size(right.value) >= len(terms)


def _has_letter(claim: NumericClaim) -> bool:
    """In `5 m + 3 = 13` and `$6 / n cups * 4 cups`, the letter may be an unknown and no unit."""
    if not {part.unit for part in claim.parts}.isdisjoint(_PER_UNKNOWN.findall(claim.source(claim.worked))):
        return True
    firsts = (part.unit.partition(" ")[0] for part in claim.parts)
    letters = {word for word in firsts if (len(word) == 1 and word.isalpha()) or word in _GREEK}
    return bool(letters) and not (claim.stated.unit[:1] in letters and len(letters) == 1)


def _has_named_unknown(claim: NumericClaim) -> bool:
    """In `3Ann + 1 = 85`, a word that touches its number is an unknown, unless the result counts it too."""
    names = {singular(word) for word in _TOUCHING.findall(claim.source(claim.worked).lower())}
    names &= {singular(part.unit.partition(" ")[0]) for part in claim.parts}
    return claim.worked.op in ("+", "-") and bool(names - UNITS.keys() - {_noun(claim.stated.unit.split())})


def _has_unpriced_term(claim: NumericClaim) -> bool:
    """In `2 pens + 3 pads * $4 = $16`, the `2 pens` stands for what they cost."""
    terms, rest = [], claim.worked
    while rest.op == "+" and not rest.literal:
        rest, last = rest.args
        terms.append(last)
    if not terms or not claim.stated.unit.startswith("$"):
        return False
    is_priced = any(part.unit.startswith("$") for part in claim.worked.walk())
    return is_priced and any(
        term.literal and term.unit[:1].isalpha() and _noun(term.unit.split()) not in _MONEY
        for term in (rest, *terms)
    )


def _follows_larger_unit(claim: NumericClaim) -> bool:
    """In `1 hour 30 minutes + 15 minutes`, the first number is only the end of a measure."""
    left = claim.link.left
    before = _MEASURE.search(claim.context.trace.text, max(left.start - MAX_MEASURE, 0), left.start)
    if not (before and (larger := UNITS.get(singular(before[1])))):
        return False
    units = (UNITS.get(_noun(part.unit.split())) for part in left.walk() if part.start == left.start)
    return any(unit and unit != larger and unit[0] == larger[0] for unit in units)


def _has_operator_words(claim: NumericClaim) -> bool:
    """Words that change a number: `2 dozen`, `3 fives`, `3 more than Ann`, `1/4 of the oranges`."""
    for part in claim.parts:
        words = part.unit.removeprefix("$").split()
        if words[:1] == ["("] and "each" in words and claim.worked.op == "+":  # `2 + 1 (from each neutron)`
            return True
        is_rate = not _RATES.isdisjoint(words[:2]) and not claim.stated.literal
        if is_rate and claim.worked.op == "+" and part is claim.worked.args[1]:
            return True  # `$50 + $2 for each mile = $50 + $2 * 10`
        if not words or words[0] == "(":
            continue
        is_last = part.end == claim.link.chain.sides[-1].end  # Its words run on into the sentence.
        if not _CHANGES_VALUE.isdisjoint(words[:3] if is_last else words):
            return True
        # `$50 and the rest = 2 * 90`
        is_clause = claim.link.relation != "is" and not _CLAUSE_WORDS.isdisjoint(words)
        if not is_last and (is_clause or words[0] in ("of", "more", "less", "fewer")):
            return True
    return False


def _has_unlike_units(claim: NumericClaim) -> bool:
    """Words that convert (`2 feet + 6 inches`), or name unknowns (`2 shirts + 3 hats = $50`)."""
    phrases = [words for part in claim.parts if (words := part.unit.split()) and words[0] != "("]
    nouns = [_noun(words) for words in phrases]
    result = _noun(claim.stated.unit.split())
    if result not in _SHARES and not _SHARES.isdisjoint(nouns) and claim.worked.op == "+":
        return True  # `3 parts + 5 parts = 64`
    measures = {UNITS[stem] for words in phrases for stem in map(singular, words[:4]) if stem in UNITS}
    if measures and claim.link.relation not in ("=", "≈", "is") and len(set(nouns)) + (not result) != 1:
        return True
    kinds = {kind for kind, _ in measures}
    only_adds = all(part.op not in ("*", "/") for part in claim.worked.walk())
    is_one_unit = only_adds and len(set(nouns)) == 1
    if len(phrases) > 1 and not is_one_unit and (len(kinds) < len(measures) or "speed" in kinds):
        return True
    if len(set(nouns)) < 2:
        return False
    if (only_adds and (measures or len(set(nouns)) > 2)) or claim.claimed == 1:
        return True
    # `3 cars + 2 cars = 20 wheels`: a factor is left unsaid.
    if not (
        isinstance(claim.value, int | Fraction) and isinstance(claim.claimed, int | Fraction) and claim.value
    ):
        return False
    ratio = Fraction(claim.claimed, claim.value)
    return nouns.count(result) == 1 and 1 in (ratio.numerator, ratio.denominator)


def _noun(words: list[str]) -> str:
    word = next((singular(word) for word in words if word not in FUNCTION_WORDS), "")
    return UNITS[word][1] if word in UNITS else word
