"""An answer, and the order in which its readings are tried."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

from rafs.maths.answers.keys import Key, real_value, unordered
from rafs.maths.answers.notations import choice_letter, choice_letters, notation_key
from rafs.maths.answers.question import MAX_QUESTION, Question
from rafs.maths.answers.spelling import answer_tokens, half_width, plain_text
from rafs.maths.answers.structures import structure_key
from rafs.maths.answers.units import units_differ
from rafs.maths.arithmetic import Real
from rafs.maths.atoms import MAX_DIGITS

MAX_LENGTH = 2_000
"""A longer answer is compared as text."""

_DECIMALS = re.compile(r"\.(\d{1,15})")


@dataclass(frozen=True, slots=True)
class Answer:
    """A final answer in canonical form. It is compared and hashed by `key`, so it can go in a `Counter`."""

    text: str = field(compare=False)
    """The answer as it was written."""
    key: Key = field(repr=False)

    @property
    def number(self) -> Real | None:
        """The value, when the answer is one real number."""
        return real_value(self.key)

    def __str__(self) -> str:
        return self.text


def canonical(text: str, problem: str = "") -> Answer:
    r"""The canonical form of an answer. What can't be read as maths equals only the same text.

    Args:
        text: The answer, in LaTeX or plain text.
        problem: The problem. It settles what the answer alone can't: a clock time or a ratio, a percent,
            a choice letter.

    Returns:
        A hashable `Answer` that equals every other way of writing the same answer.

    Example:
        >>> canonical(r"1\frac{1}{2} \text{ hours}").number
        Fraction(3, 2)
    """
    if text.isascii() and text.isdigit() and len(text) <= MAX_DIGITS:
        return Answer(text, int(text))
    if len(text) > MAX_LENGTH:
        return Answer(text, ("text", "".join(text.split())))
    return _read(text, problem[-MAX_QUESTION:])


def equivalent(a: str, b: str, problem: str = "") -> bool:
    r"""Whether two answers to the problem are the same.

    Args:
        a: One answer, in LaTeX or plain text.
        b: The other.
        problem: The problem, as for `canonical`.

    Returns:
        Whether their canonical forms are equal, and they state no units that differ. `5 cm` and `5 km` are
        both `5`, but not each other, so use `canonical` where equality must be transitive.

    Example:
        >>> equivalent(r"\frac{\sqrt{2}}{2}", "1/sqrt(2)")
        True
    """
    return canonical(a, problem) == canonical(b, problem) and not units_differ(a, b)


def plainly_differ(a: str, b: str, problem: str = "") -> bool:
    """Whether two answers are different numbers or different choices, and not two forms of one answer.

    Args:
        a: One answer, in LaTeX or plain text.
        b: The other.
        problem: The problem, as for `canonical`.

    Returns:
        `False` if they are equal, and also where one may be the other rounded, as a percent or in another
        unit, or is no single number.

    Example:
        >>> plainly_differ("42", "48"), plainly_differ("1/3", "0.33")
        (True, False)
    """
    first, second = canonical(a, problem), canonical(b, problem)
    if first == second or units_differ(a, b):
        return False
    if all(choice_letter(plain_text(text), Question(problem)) for text in (a, b)):
        return True
    if first.number is None or second.number is None:
        return False
    places = [len(digits) for digits in _DECIMALS.findall(f"{a} {b}")]
    if not places and "%" not in a + b:
        return True
    x, y = Fraction(first.number), Fraction(second.number)
    last_place = 1 if 1 in (x.denominator, y.denominator) else Fraction(1, 10 ** min(places, default=0))
    return all(abs(gap) >= last_place for gap in (x - y, 100 * x - y, x - 100 * y))


@lru_cache(maxsize=256)
def _read(text: str, problem: str) -> Answer:
    """Read an answer. It is cached because the samples of a problem mostly give the same few."""
    question, folded = Question(problem), half_width(text)
    plain = plain_text(folded)
    if letters := choice_letters(plain, question):
        return Answer(text, ("set", unordered(_choice_key(letter, question) for letter in letters)))
    letter = choice_letter(plain, question)
    return Answer(text, _choice_key(letter, question) if letter else _key(folded, question))


def _key(text: str, question: Question) -> Key:
    key = notation_key(plain_text(text), question)
    return structure_key(answer_tokens(text), question) if key is None else key


def _choice_key(letter: str, question: Question) -> Key:
    """A letter stands for its option, unless two options would then be one."""
    options = {name: _key(option, question) for name, option in question.options().items()}
    if letter in options and len(set(options.values())) == len(options):
        return options[letter]
    return _key(letter, question)
