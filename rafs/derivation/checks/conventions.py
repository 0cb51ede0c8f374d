"""What the problem says about the arithmetic in use: another base, a modulus, an operator of its own."""

import re
from functools import cached_property

from rafs.derivation.passage import Passage
from rafs.maths import Number
from rafs.maths.words import CARDINALS, word_set

_MODULAR_WORDS = word_set(
    "mod modulo modular pmod bmod residue residues congruent congruence equiv"
    " clock remainder remainders parity"
)
_BASE = re.compile(
    r"\d_\{?\w|binary|ternary|octal|hexadecimal|\bhex\b|radix|two.s complement"
    r"|(?:what|which|number|another|some|that|this|same) base"
    rf"|bases?[\s${{}}\\(-]{{1,5}}(?:\d|[b-z]\b|{'|'.join(CARDINALS)})"
)
_STAR = re.compile(r"[a-zA-Z] ?(?:\*|\\ast) ?[a-zA-Z] ?=")
_OPERATOR = re.compile(r"[a-zA-Z)] ?(?:\*|\\ast|\\times) ?[a-zA-Z(][^$]{0,12}=")
_REDEFINED = re.compile(
    r"([-+*×/÷])(?: ?[a-z])?['\"’”$ ]{1,3}(?:means?|stands for|denotes?|represents?|is defined)\b"
)
_UNIT_GROUP = r"\b(?:in|group) [$\\( ]{0,3}u[_(]"
"""`U(8)` and `U_8` are the units modulo 8."""
_FINITE_RING = re.compile(
    r"(?:\\mathbb ?\{?[zf]\}?|ℤ|𝔽) ?[_/] ?\{?[\dnp]|\bz ?/ ?\d+ ?z"
    r"|\b(?:in|over|ring|field|group) [$\\( ]{0,3}[zf](?:_?\{?\d|[₂-₉])"
    rf"|{_UNIT_GROUP}\{{?\d"
    r"|\bgf ?\(|(?:finite|galois) field|characteristic \d"
)
_RING_OR_UNKNOWN = re.compile(r"\bz(?:_\{?\d|[₂-₉])")
_ASKS_FOR_I = re.compile(
    r"\b(?:[Ss]olve for|[Ff]ind|value of) [$\\( ]{0,3}i[$\\) ]{0,3}(?:[:.,?]|in\b|that\b|if\b|$)"
)
_INTEGER = re.compile(r"\d{1,9}")
_STATED_MODULUS = re.compile(
    rf"(?:{_UNIT_GROUP}|"
    r"mod(?:ulo|ulus)?|\bgf|\bz\}?[_/]|characteristic)[\s${}\\(]{0,6}(\d{1,9})"
)
_MODULUS = re.compile(r"(?:mod(?:ulo)?|divided by)[\s${}\\(]{0,6}(\d{1,9})")
MAX_MODULI = 20
"""Numbers that are tried as a base or a modulus. Each one more costs work, and may explain an error away."""
MAX_SEARCHED = 2000
"""Characters of a text that are searched, since a very long sentence is searched once for each claim."""


class Conventions:
    """The notation that a problem sets up. It is read on first use, which is when a claim looks false."""

    def __init__(self, problem: Passage) -> None:
        self._problem = problem
        self.is_complex = "complex" in problem.words or "i" in problem.words

    @cached_property
    def has_bases(self) -> bool:
        return names_a_base(self._problem.text.lower())

    @cached_property
    def is_modular(self) -> bool:
        words = self._problem.words
        return "digit" in words or "digits" in words or self.has_modulus

    @cached_property
    def has_modulus(self) -> bool:
        return speaks_of_a_modulus(self._problem.text.lower(), self._problem.words)

    @cached_property
    def has_finite_ring(self) -> bool:
        return names_a_finite_ring(self._problem.text.lower())

    @cached_property
    def has_own_star(self) -> bool:
        words, text = self._problem.words, self._problem.text
        defines = not words.isdisjoint({"operation", "define", "defined"})
        return bool(_STAR.search(text) or (defines and _OPERATOR.search(text)))

    @cached_property
    def solves_for_i(self) -> bool:
        """Whether `i` is the problem's unknown, and not the imaginary unit."""
        return bool(_ASKS_FOR_I.search(self._problem.text))

    @cached_property
    def integers(self) -> set[int]:
        return integers_in(self._problem.text)

    @cached_property
    def moduli(self) -> set[int]:
        return moduli_in(self._problem.text) | stated_moduli(self._problem.text.lower())

    @cached_property
    def packed(self) -> str:
        """The problem without its spaces, in which `2 x 4` and `2x4` are the same."""
        return self._problem.text.replace(" ", "")

    @cached_property
    def givens(self) -> frozenset[Number]:
        """The problem's numbers, and the factors that its percentages stand for: 0.15, 0.85 and 1.15."""
        chains = (chain for sentence in self._problem.sentences for chain in sentence.chains)
        parts = (part for chain in chains for side in chain.sides for part in side.walk())
        found: set[Number] = set()
        for part in parts:
            if part.literal and part.value is not None:
                found |= {part.value, 1 + part.value, 1 - part.value} if part.op == "%" else {part.value}
        return frozenset(found)

    @cached_property
    def own_operators(self) -> frozenset[str]:
        """Those that the problem defines, or uses in equations that are false, as in `2 + 5 = 12`."""
        problem = self._problem
        found = {sign.translate({ord("×"): "*", ord("÷"): "/"}) for sign in _REDEFINED.findall(problem.text)}
        for link in (link for sentence in problem.sentences for link in problem.links(sentence)):
            left, right = link.left.value, link.right.value
            if link.relation == "=" and link.whole and isinstance(left, int) and isinstance(right, int):
                found |= {link.left.op} if left != right and link.left.args else set()
        return frozenset(found | ({"*"} if self.has_own_star else set()))


def names_a_base(lower: str) -> bool:
    """Whether the text speaks of a number base, as against the base of a triangle."""
    return bool(_BASE.search(lower))


def speaks_of_a_modulus(lower: str, words: frozenset[str]) -> bool:
    """Whether the text mentions remainders, or a ring such as that of the integers modulo 5."""
    may_be_ring = names_a_finite_ring(lower) or bool(_RING_OR_UNKNOWN.search(lower, 0, MAX_SEARCHED))
    return may_be_ring or not _MODULAR_WORDS.isdisjoint(words)


def names_a_finite_ring(lower: str) -> bool:
    """Whether the text says `in Z_5`, `GF(4)` or the like. A bare `z_5` may be an unknown."""
    return bool(_FINITE_RING.search(lower, 0, MAX_SEARCHED))


def moduli_in(text: str) -> set[int]:
    """The first few numbers that the text takes remainders by."""
    return {int(digits) for digits in _MODULUS.findall(text)[:MAX_MODULI]} - {0, 1}


def stated_moduli(lower: str) -> set[int]:
    """The first few numbers that the text says it works modulo, as in `mod 7`, `Z_7` or `GF(7)`."""
    return {int(digits) for digits in _STATED_MODULUS.findall(lower, 0, MAX_SEARCHED)[:MAX_MODULI]} - {0, 1}


def integers_in(text: str) -> set[int]:
    """The first few whole numbers above 1, any of which might be a base or a modulus."""
    return {int(digits) for digits in _INTEGER.findall(text, 0, MAX_SEARCHED)[:MAX_MODULI]} - {0, 1}
