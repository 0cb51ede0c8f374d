"""Tells whether a formula is the whole of what was claimed, from the tokens on either side of it.

`3 + 4 = 14` is false, but `twice 3 + 4 = 14` is not. Tokens are padded, so no index here is out of range.
"""

import re
from collections.abc import Sequence

from rafs.maths.tokens import Token
from rafs.maths.words import LEADING_WORDS, OPERATOR_WORDS, UNITS, singular, word_set

LAYOUT = frozenset(["\n", "\\\\"])

# `a total of 3 + 4` is just the sum, where `half of 3 + 4` and `the square of 3 + 4` are not.
_PLAIN_BEFORE_OF = word_set(
    "total cost price profit rate speed area volume perimeter distance weight length discount amount value"
    " probability"
)
_BEFORE_A_CLAUSE = word_set("but so since because then thus hence therefore now that have get is")
_BEFORE_A_CLAIM = _BEFORE_A_CLAUSE | word_set("and as write")
_JOINS_CLAUSES = word_set("and so because since")
# After `2^10 is 4`, these describe the number and do not state it.
_DESCRIBES = OPERATOR_WORDS | word_set(
    "digits places bits bytes less more long away apart short steps terms numbers factors zeros zeroes"
    " figures degrees radians units parts groups"
)
MAX_PHRASE = 40
"""Characters before a formula that may name something to be done to it."""
_TAKES_OPERAND = re.compile(
    r"\b(?:up to|plus another|abs|(?:twice|half|double|triple) (?:of )?the \w+"
    r"|(?:digits?|zeroe?s|exponent|power|coefficient|remainder|divisors|factors|terms"
    r"|numerator|denominator|bits) (?:in|for|at|on)|ways to \w+|(?:probability|chance|odds) (?:for|that))$"
)
_LEADS_TO_OPERAND = word_set("of to away above below")
_JOINS_OPERANDS = word_set("by from to")
_BINDING_WORDS = OPERATOR_WORDS | word_set("of by from x")


def neighbour(tokens: Sequence[Token], at: int, direction: int) -> int:
    """The nearest token that is not a maths delimiter."""
    while tokens[at].kind == "delimiter":
        at += direction
    return at


def is_enclosed(tokens: Sequence[Token], before: int, after: int) -> bool:
    """Whether the formula fills a bracket or a box."""
    closer = tokens[after]
    if closer.kind != "close":
        return False
    return tokens[before].text + closer.text in ("()", "[]") or tokens[before - 1].text == "boxed"


def starts_cleanly(tokens: Sequence[Token], before: int, first: int) -> bool:
    """Whether the token `before` leaves alone the formula that starts at token `first`."""
    token, earlier = tokens[before], tokens[before - 1]
    if token.kind == "words":
        phrase, _, word = token.text.rpartition(" ")
        word = word.lower()
        if token.maths and before == first - 1 and word not in LEADING_WORDS and word[-1] not in ":,.":
            return False  # Perhaps a function, as in `\text{ord} 3 = 6`.
        if earlier.text == "+" and not phrase and tokens[first].text == "(":
            return False  # The last term of `salt (2x) + oil (4x)`.
        if token.end == tokens[first].start:  # `Term2`, `floor(7/2)`
            return token.maths
        return word not in _BINDING_WORDS or (
            word == "of" and phrase.rpartition(" ")[2].lower() in _PLAIN_BEFORE_OF
        )
    if token.text in LAYOUT:  # A formula may be broken over lines.
        carries_on = token.maths and tokens[first].kind == "operator"
        return not carries_on and tokens[_past_layout(tokens, before, -1)].kind != "operator"
    is_after_group = (
        token.text == "," and earlier.kind == "number" and not earlier.text[-4:].rjust(4).isdigit()
    )
    if is_after_group and len(tokens[first].text) == 3 and not token.maths:
        return False  # `14, 400`, but not `1140, 304`
    if token.text in (":", ",") and earlier.kind != "words":  # A ratio, a time, a list or grouped digits.
        is_spaced = token.text == ":" and earlier.kind == "number" and earlier.end < token.start
        divides = is_spaced and tokens[before - 2].kind != "words"  # `12 : 4`, but not `Step 1 : 4`
        is_tight = token.maths or token.end == tokens[before + 1].start
        return _parts_formulas(tokens, before, 1) or not (is_tight or divides)
    if token.kind in ("break", "relation"):
        return not (earlier.kind == "operator" and earlier.end == token.start and token.text == "=")  # `+=`
    is_bullet = token.text in ("-", "*") and not token.maths and earlier.text in ("", "\n")
    return is_bullet or _parts_formulas(tokens, before, 1)


def is_last_factor(tokens: Sequence[Token], first: int, end: int) -> bool:
    """Whether a side fills a formula of its own, straight after another: `$2^3$ $3^2$ = 72`."""
    if not tokens[end].kind == tokens[first - 1].kind == tokens[first - 2].kind == "delimiter":
        return False
    return tokens[first - 3].kind in ("number", "letter", "close")


def is_last_line(tokens: Sequence[Token], first: int, end: int) -> bool:
    """Whether a side after a dash ends a sum over several lines: a formula is above it, and its `=` below."""
    if tokens[first - 1].text != "-":
        return False
    is_alone = tokens[first - 2].text == tokens[end].text == "\n" and tokens[end + 1].kind == "relation"
    return is_alone and tokens[first - 3].kind in ("number", "letter", "close")


def takes_operand(token: Token) -> bool:
    """Whether these words name something to be done to the formula after them: `the zeros in 100! = 24`."""
    return token.kind == "words" and bool(_TAKES_OPERAND.search(token.text[-MAX_PHRASE:].lower()))


def is_second_operand(tokens: Sequence[Token], first: int) -> bool:
    """Whether what starts at `first` is the second operand of a verb, as in `multiply 60 pens by 2/5`."""
    before = neighbour(tokens, first - 1, -1)
    *unit, joint = tokens[before].text.split() or [""]
    follows_number = tokens[neighbour(tokens, before - 1, -1)].kind in ("number", "close")
    return joint in _JOINS_OPERANDS and len(unit) <= 1 and follows_number


def opens_clause(tokens: Sequence[Token], before: int) -> bool:
    """Whether a clause starts after this token."""
    token = tokens[before]
    if token.kind == "words":
        return token.text == "And" or token.text.rpartition(" ")[2].lower() in _BEFORE_A_CLAUSE
    return token.kind == "break" and (token.text != "," or tokens[before - 1].kind == "words")


def closes_clause(tokens: Sequence[Token], end: int, unit: str) -> bool:
    """Whether a clause ends with the number before token `end`, or with the noun that is its `unit`."""
    words = unit.removeprefix("$").split()
    if words[:1] and words[0] in _JOINS_CLAUSES:
        return words[0] != "and" or len(words) > 2  # Not `17/3 is 5 and 2/3`.
    is_noun = not words or (len(words) <= 3 and words[0].endswith("s") and _DESCRIBES.isdisjoint(words))
    return is_noun and tokens[neighbour(tokens, end, 1)].kind == "break"


def is_label(tokens: Sequence[Token], first: int) -> bool:
    """Whether the number at `first` may only name something, as in `Week 2 = 35 + 35`."""
    token = tokens[first - 1]
    return token.kind == "words" and token.text.rpartition(" ")[2].lower() not in _BEFORE_A_CLAIM


def ends_cleanly(tokens: Sequence[Token], end: int, after: int) -> bool:
    """Whether the token `after` leaves alone the formula that stops short of token `end`."""
    last, token, following = tokens[end - 1], tokens[after], tokens[after + 1]
    if last.kind == "words" and after == end and not token.maths:
        is_compound = token.text == "," and following.kind == "number" and _alike(last, tokens[after + 2])
        opens_a_claim = last.text in ("and", "or") and following.kind == "relation"  # `2 * 4 and 9 = 3 * 3`
        return opens_a_claim or not (is_compound or _ties(last.text, token))
    if token.kind == "words":
        if last.kind == "letter" and following.text in ("/", "*", "+") and " " not in token.text:
            return token.text in LEADING_WORDS  # The unknown has a unit, as in `x girls / 0.6`.
        return token.text.split(maxsplit=1)[0].lower() not in OPERATOR_WORDS
    if token.text in LAYOUT:
        following = tokens[_past_layout(tokens, after, 1)]
        return not (following.kind == "operator" and (following.maths or following.text == "+"))
    if token.text in (":", ",", "."):
        runs_on = following.start == token.end or (token.text == ":" and after == end)
        is_grouped = token.text == "," and "," in last.text and len(following.text) == 3  # `4,322, 241`
        return not (following.kind == "number" and (runs_on or is_grouped))
    if token.text == "<" and following.text == "sup":  # An exponent in HTML.
        return False
    if token.kind in ("break", "relation") or token.text == "!":
        return True
    if token.text == ")" and not token.maths and following.kind in ("break", "words"):
        return True  # It closes a remark, as in `(since 3 + 4 = 7)`.
    if token.text == "(":
        if token.start == last.end and tokens[after + 2].kind == "operator":
            return False  # `2(length + width)`
        if token.maths and _parts_formulas(tokens, after, -1) and tokens[end].text != "$":
            return True  # The next of several formulas in a row.
        return following.kind == "words" or (not token.maths and token.start > last.end and after > end)
    return _parts_formulas(tokens, after, -1) or (last.kind == "words" and last.text in ("or", "and"))


def _past_layout(tokens: Sequence[Token], at: int, direction: int) -> int:
    while tokens[at].text in LAYOUT:
        at += direction
    return at


def _ties(unit: str, token: Token) -> bool:
    """Whether a unit that ran on into prose ties its number to the next: `2 hours and 5`, `2 feet 5`."""
    if token.kind == "number":
        _, *rest = unit.split()
        return not rest or rest[-1] == "and" or (len(rest) == 1 and rest[0] in _LEADS_TO_OPERAND)
    return token.kind == "operator"


def _alike(first: Token, second: Token) -> bool:
    """Whether two units measure the same thing, as in `6 feet, 3 inches`."""
    larger, smaller = (UNITS.get(singular(token.text.partition(" ")[0].lower())) for token in (first, second))
    return bool(larger and smaller and larger != smaller and larger[0] == smaller[0])


def _parts_formulas(tokens: Sequence[Token], at: int, direction: int) -> bool:
    """Whether one formula closes and another opens between token `at` and the chain."""
    near, far = tokens[at + direction], tokens[at + 2 * direction]
    return near.kind == far.kind == "delimiter" and tokens[at].kind != "operator"
