"""What the problem says about the arithmetic in use: another base, a modulus, an operator of its own."""

import re

from rafs.derivation.passage import Passage
from rafs.maths.words import CARDINALS, word_set

_MODULAR_WORDS = word_set(
    "mod modulo pmod bmod residue residues congruent congruence equiv clock remainder remainders parity"
)
_BASE = re.compile(
    r"\d_\{?\w|binary|ternary|octal|hexadecimal|(?:what|which|number|another|some|that|this|same) base"
    rf"|bases?[\s${{}}\\(-]{{1,5}}(?:\d|[b-z]\b|{'|'.join(CARDINALS)})"
)
_STAR = re.compile(r"[a-zA-Z] ?(?:\*|\\ast) ?[a-zA-Z] ?=")
_OPERATOR = re.compile(r"[a-zA-Z)] ?(?:\*|\\ast|\\times) ?[a-zA-Z(][^$]{0,12}=")
_FINITE_RING = re.compile(r"(?:\\mathbb ?\{?[zf]\}?|ℤ) ?[_/] ?\{?[\dnp]")
_INTEGER = re.compile(r"\d{1,9}")
_MODULUS = re.compile(r"(?:mod(?:ulo)?|divided by)[\s${}\\(]{0,6}(\d{1,9})")
MAX_MODULI = 20
"""Numbers that are tried as a base or a modulus. Each one more costs work, and may explain an error away."""
MAX_SEARCHED = 2000
"""Characters of a text that are searched, since a very long sentence is searched once for each claim."""


class Conventions:
    """The notation that a problem sets up. It is read on first use, which is when a claim looks false."""

    def __init__(self, problem: Passage) -> None:
        words, text = problem.words, problem.text
        self.has_bases = names_a_base(text.lower())
        self.is_modular = speaks_of_a_modulus(text.lower(), words) or "digit" in words or "digits" in words
        self.has_own_star = bool(
            _STAR.search(text) or ({"operation", "define", "defined"} & words and _OPERATOR.search(text))
        )
        self.is_complex = "complex" in words or "i" in words
        self.integers = integers_in(text)
        self.moduli = moduli_in(text)
        self.packed = text.replace(" ", "")
        """The problem without its spaces, in which `2 x 4` and `2x4` are the same."""


def names_a_base(lower: str) -> bool:
    """Whether the text speaks of a number base, as against the base of a triangle."""
    return bool(_BASE.search(lower))


def speaks_of_a_modulus(lower: str, words: frozenset[str]) -> bool:
    """Whether the text mentions remainders, or a ring such as that of the integers modulo 5."""
    return not _MODULAR_WORDS.isdisjoint(words) or bool(_FINITE_RING.search(lower, 0, MAX_SEARCHED))


def moduli_in(text: str) -> set[int]:
    """The first few numbers that the text takes remainders by."""
    return {int(digits) for digits in _MODULUS.findall(text)[:MAX_MODULI]} - {0, 1}


def integers_in(text: str) -> set[int]:
    """The first few whole numbers above 1, any of which might be a base or a modulus."""
    return {int(digits) for digits in _INTEGER.findall(text, 0, MAX_SEARCHED)[:MAX_MODULI]} - {0, 1}
